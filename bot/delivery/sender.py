"""Delivers one outbox row: its text in parts, then its files. What was sent is noted part by part."""

import asyncio
import logging
import shutil
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from bot.agents.problems import close_problem, open_problem
from bot.delivery import attachments
from bot.delivery.ports import ChatMoved, DeadAddress, MessageGone, Outlet, Rejected
from bot.delivery.splitter import split
from bot.messages import Address, Reply, Span, reply
from bot.outbox import address_of, content_of, reply_of
from bot.settings import Settings
from storage.database import Database
from storage.errors import StorageError
from storage.store import Store
from storage.tables import Json, Outgoing

log = logging.getLogger(__name__)

_FALLBACK_NOTE = "I can't post where this was asked for, so here it is.\n"


class Delivery:
    def __init__(self, settings: Settings, database: Database, outlet: Outlet, row: Outgoing) -> None:
        self._settings, self._database, self._outlet, self._row = settings, database, outlet, row
        self._to = address_of(row)
        self._folder = settings.home / "files" / row.key

    async def attempt(self, turn: Callable[[], Awaitable[None]]) -> None:
        """Send, or else change the row so that it can be sent. `turn` waits out the chat's pace.

        Raises only what is worth trying again unchanged.
        """
        try:
            message_id = self._row.message_id
            await (self._send(turn) if message_id is None else self._edit(message_id, turn))
        except MessageGone:
            await self._change(_post_afresh)
        except ChatMoved as moved:
            await self._database.write(partial(_follow, self._to, moved.new_chat))
        except DeadAddress as refusal:
            await self._change(partial(_divert, await self._requesters_address(), str(refusal)))
        except Rejected as refusal:
            await self._change(partial(_apologise, str(refusal)))

    async def _edit(self, message_id: str, turn: Callable[[], Awaitable[None]]) -> None:
        await turn()
        await self._outlet.edit(self._to, message_id, split(reply_of(self._row), self._outlet.fits)[-1])
        await self._change(self._settle)

    async def _send(self, turn: Callable[[], Awaitable[None]]) -> None:
        row = self._row
        parts = self._parts(await self._files(row.export) if row.export else [])
        for number in range(row.parts_sent, len(parts)):
            await turn()
            # Last before the call, since a process that has lost its platform to another gets no further.
            await self._change(_note_try)
            again = row.tried and number == row.parts_sent
            message_id = await self._outlet.send(self._to, parts[number], f"{row.key}-{number}", again=again)
            # A message found from an earlier try may show an older version.
            await self._change(partial(self._note_part, number + 1, len(parts), message_id, again and bool(row.topic)))
        if row.parts_sent >= len(parts):
            await self._change(self._settle)

    def _parts(self, files: list[Path]) -> list[Reply]:
        parts = split(reply_of(self._row), self._outlet.fits)
        if len(files) == 1 and not self._outlet.files_apart:
            return [*parts[:-1], replace(parts[-1], files=(files[0],))]
        return parts + [Reply(files=(file,)) for file in files]

    async def _files(self, order: Json) -> list[Path]:
        """Made once, so that a delivery that is taken up again sends the rest of the same export."""

        def make(store: Store) -> list[Path]:
            if not self._folder.exists():
                attachments.make(store, self._settings, order, self._folder, self._outlet.max_file_bytes)
            return sorted(self._folder.iterdir())

        try:
            return await self._database.read(make)
        except StorageError:
            raise
        except Exception as error:  # or it would hold up the chat's other messages for ever
            if shutil.disk_usage(self._settings.home).free < self._settings.min_free_bytes:
                raise StorageError("The disk is too full for a file, which is sent once there is room.") from error
            if isinstance(error, OSError):
                raise Rejected(f"the file could not be written ({error.strerror})") from error
            log.exception("Could not make a file")
            raise Rejected("it could not be made; the bot's log has the cause") from error

    async def _requesters_address(self) -> Address | None:
        requester = self._row.requester or ""
        if not requester.startswith(f"{self._to.platform}:"):
            return None
        try:
            direct = await self._outlet.direct_address(requester)
        except (DeadAddress, Rejected):
            return None
        return direct if direct != self._to else None

    async def _change(self, change: Callable[[Store, Outgoing], None]) -> None:
        """Waits out an outage, since a message that was sent and not noted would be sent again."""

        def commit(store: Store) -> bool:
            row = store.chats.outgoing(self._row.id)
            change(store, row)
            store.chats.posted |= row.chat != self._row.chat
            return bool(self._row.export and not (row.pending and row.export))

        if await self._database.write_patiently(commit, self._row.agent_id):
            await asyncio.to_thread(shutil.rmtree, self._folder, ignore_errors=True)

    def _note_part(self, sent: int, parts: int, message_id: str, stale: bool, store: Store, row: Outgoing) -> None:
        row.parts_sent = sent
        if sent == parts:
            row.message_id = message_id
            self._settle(store, row)
            row.pending |= stale

    def _settle(self, store: Store, row: Outgoing) -> None:
        row.pending = row.version != self._row.version
        close_problem(store, _dead(self._to))
        if self._row.export:
            close_problem(store, _rejected(self._to))


def _note_try(store: Store, row: Outgoing) -> None:
    row.tried = True


def _post_afresh(store: Store, row: Outgoing) -> None:
    row.start_over()


def _follow(old: Address, new_chat: str, store: Store) -> None:
    store.chats.move(old.platform, old.chat, new_chat)


def _divert(direct: Address | None, why: str, store: Store, row: Outgoing) -> None:
    dead = address_of(row)
    text = f"I can't post in {_name(dead)}: {why}. Its messages go to whoever asked, in private. Add me there again."
    open_problem(store, _dead(dead), text, row.agent_id)
    if direct is None:
        row.pending = False
        return
    row.chat, row.thread = direct.chat, direct.thread
    row.start_over()
    if not row.topic:
        original = reply_of(row)
        row.content = content_of(reply(_FALLBACK_NOTE, *original.spans, buttons=original.buttons))


def _apologise(why: str, store: Store, row: Outgoing) -> None:
    to = address_of(row)
    what = "a file" if row.export else "a message"
    open_problem(store, _rejected(to), f"I couldn't deliver {what} in {_name(to)}: {why}.", row.agent_id)
    if not row.export:
        row.pending = False
        return
    told = () if row.parts_sent else (*reply_of(row).spans, Span("\n"))
    row.content = content_of(reply(*told, f"I couldn't attach the file: {why}. Nothing is lost; ask for it again."))
    row.export = None
    row.start_over()


def _name(address: Address) -> str:
    return f"{address.platform} chat {address.chat}" + (f", thread {address.thread}" if address.thread else "")


def _dead(address: Address) -> str:
    return f"{_name(address)} is dead"


def _rejected(address: Address) -> str:
    return f"{_name(address)} rejects"
