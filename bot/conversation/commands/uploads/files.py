"""Files that users send. They are fetched and read before the transaction that answers them."""

import asyncio
from collections.abc import Callable
from functools import partial

from bot.agents.roles import Role
from bot.conversation.commands.flows import drafts
from bot.conversation.commands.uploads import imports
from bot.conversation.commands.uploads.spreadsheets import proposal_for
from bot.conversation.turn import Refusal, Turn
from bot.delivery.ports import DeliveryError
from bot.extraction.documents import UnreadableDocument
from bot.messages import Attachment, Message
from bot.settings import Settings
from bot.web.processes.converter import Converter
from bot.wording import shorten
from storage.database import Database
from storage.store import Store

MAX_FLOW_BYTES = 200_000
_SECONDS = 20
_FLOWS, _SHEETS = (".yaml", ".yml"), (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
_FILES_AT_ONCE = 2

Step = Callable[[Turn], None]


class Uploads:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._settings, self._database = settings, database
        self._converter = Converter(settings)
        self._slots = asyncio.Semaphore(_FILES_AT_ONCE)

    async def prepare(self, message: Message, turn_in: Callable[[Store], Turn]) -> Step | None:
        """None if the message has no file that its sender may send. Then nothing is downloaded."""
        files = [file for file in message.files if message.addressed and file.name.lower().endswith(_FLOWS + _SHEETS)]
        if not files:
            return None
        is_flow = files[0].name.lower().endswith(_FLOWS)
        if await self._database.read(partial(self._is_unwanted, turn_in, Role.MEMBER if is_flow else Role.VISITOR)):
            return None
        try:
            if is_flow:
                return partial(_save_flow, await _flow_text(files[0]))
            async with self._slots:
                return await self._spreadsheet(files, message.text, turn_in)
        except Refusal as refusal:
            return partial(_refuse, refusal)

    def _is_unwanted(self, turn_in: Callable[[Store], Turn], least: Role, store: Store) -> bool:
        turn = turn_in(store)
        origin, limit = turn.origin, self._settings.messages_per_minute
        is_repeat = store.chats.received(origin.address.platform, origin.delivery) is not None
        return is_repeat or turn.person.role < least or store.chats.count_received(origin.user, store.now - 60) > limit

    async def _spreadsheet(self, files: list[Attachment], caption: str, turn_in: Callable[[Store], Turn]) -> Step:
        file, settings, name = files[0], self._settings, shorten(files[0].name, 100)
        if name.lower().endswith((".ods", ".numbers")):
            raise Refusal(f"I can't read {name}. Save it as XLSX or CSV, and send that.")
        if file.size > settings.max_upload_bytes:
            limit = f"{settings.max_upload_bytes:,} bytes (SPADEWORK_MAX_UPLOAD_BYTES)"
            raise Refusal(f"{name} has {file.size:,} bytes, and I read up to {limit}. Send only the rows that matter.")
        data = await _download(file, settings.max_upload_bytes)
        try:
            sent = await self._converter.upload(data)
        except UnreadableDocument as reason:
            advice = "Mend that, save it as XLSX or as CSV in UTF-8, and send it again"
            raise Refusal(f"I can't read {name}: {reason}. {advice}.") from None
        sent.unread += [f"{shorten(other.name, 60)} (one file at a time)" for other in files[1:]]
        caption = caption[: settings.max_message_chars]
        proposal = await self._database.read(lambda store: proposal_for(turn_in(store), sent, name, caption))
        return partial(imports.offer, proposal=proposal)


async def _flow_text(file: Attachment) -> str:
    if file.size > MAX_FLOW_BYTES:
        raise Refusal(f"A flow file has up to {MAX_FLOW_BYTES:,} bytes, and this has {file.size:,}. Make it smaller.")
    try:
        return (await _download(file, MAX_FLOW_BYTES)).decode("utf-8-sig")
    except UnicodeError:
        raise Refusal("That file is not UTF-8 text. Save it as UTF-8, and send it again.") from None


async def _download(file: Attachment, max_bytes: int) -> bytes:
    try:
        return await asyncio.wait_for(file.download(max_bytes), _SECONDS + file.size / 500_000)
    except (DeliveryError, TimeoutError) as fault:
        cause = str(fault).rstrip(".") or "it took too long"
        raise Refusal(f"I couldn't get that file: {cause}. Send it again.") from None


def _save_flow(text: str, turn: Turn) -> None:
    drafts.upload(turn, text)


def _refuse(refusal: Refusal, turn: Turn) -> None:
    raise refusal
