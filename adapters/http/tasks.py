"""The handlers of the routes under /v1/tasks."""

import asyncio
import os
import re
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from aiohttp import web
from pydantic import BaseModel, ValidationError

from adapters.http.program import ProgramSession
from adapters.http.shapes import NewTask, RequestRefused, TaskProgress
from adapters.wiring import Bot
from bot.conversation.commands.help import REQUEST_EXAMPLE
from bot.conversation.interpretation.requests import brief_for
from bot.language.credentials import credential_fault
from bot.language.requests.parser import NoSubject
from bot.notebook.export.files import CardExport
from storage.store import Store

MEDIA_TYPES = {"xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", "csv": "text/csv"}
KEY = re.compile(r"[ -~]{1,200}")
_BODY_SECONDS = 10
_CHUNK_BYTES = 1 << 18


def secret_in(request: web.Request) -> str:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else ""


def answer(shape: BaseModel, status: int = 200, headers: dict[str, str] | None = None) -> web.Response:
    return web.json_response(text=shape.model_dump_json(), status=status, headers=headers)


class TaskHandlers:
    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._exporting = asyncio.Lock()  # more at once would take every database reader from the chats

    async def create(self, request: web.Request) -> web.Response:
        bot, text, key = self._bot, await self._text(request), request.headers.get("Idempotency-Key")
        if key is not None and not KEY.fullmatch(key):
            raise RequestRefused(
                400, "bad_request", "Give the Idempotency-Key 1 to 200 ASCII characters, such as a UUID."
            )
        if fault := credential_fault(f"{text} {key or ''}"):
            raise RequestRefused(422, "holds_secret", fault)
        if task := await bot.database.read_short(lambda store: self._program(request, store).repeated(text, key)):
            return answer(task, 200, {"Location": f"/v1/tasks/{task.id}"})  # with no second call of the model
        agent = await bot.database.read_short(lambda store: self._program(request, store).agent)
        try:
            brief = await brief_for(text, agent, bot.tools)
        except NoSubject:
            raise RequestRefused(
                422, "no_subject", f"I can't tell what to look for. Try a request like: {REQUEST_EXAMPLE}"
            ) from None
        task, is_new = await bot.database.write(lambda store: self._program(request, store).create(text, brief, key))
        return answer(task, 201 if is_new else 200, {"Location": f"/v1/tasks/{task.id}"})

    async def listing(self, request: web.Request) -> web.Response:
        return answer(await self._bot.database.read_short(lambda store: self._program(request, store).tasks()))

    async def progress(self, request: web.Request) -> web.Response:
        return answer(
            await self._bot.database.read_short(lambda store: self._program(request, store).progress(_id(request)))
        )

    async def steer(self, change: Callable[[ProgramSession, int], None], request: web.Request) -> web.Response:
        def commit(store: Store) -> TaskProgress:
            program = self._program(request, store)
            change(program, _id(request))
            return program.progress(_id(request))

        return answer(await self._bot.database.write(commit))

    async def export(self, request: web.Request) -> web.StreamResponse:
        format = request.query.get("format", "xlsx").lower()
        if format not in MEDIA_TYPES:
            raise RequestRefused(400, "bad_request", "Ask for ?format=xlsx or ?format=csv.")

        def write(store: Store) -> Path:
            task = self._program(request, store).task(_id(request))
            export = CardExport(store, self._bot.settings, task.agent_id, [task.id])
            export.write(path := Path(folder, f"{export.name}.{format}"))
            return path

        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            try:
                async with self._exporting:
                    path = await self._bot.database.read(write)
            except OSError as error:
                raise RequestRefused(
                    503, "unavailable", f"The file can't be written: {error.strerror}. Try later."
                ) from None
            return await _send(request, path, MEDIA_TYPES[format])

    def _program(self, request: web.Request, store: Store) -> ProgramSession:
        return ProgramSession(self._bot, store, secret_in(request))

    async def _text(self, request: web.Request) -> str:
        most_bytes, most_chars = self._bot.settings.http_max_bytes, self._bot.settings.max_message_chars
        too_large = RequestRefused(
            413, "too_large", f"Send at most {most_bytes:,} bytes and {most_chars:,} characters."
        )
        if (request.content_length or 0) > most_bytes:
            raise too_large
        try:
            async with asyncio.timeout(_BODY_SECONDS):
                body = await request.read()
            text = NewTask.model_validate_json(body.removeprefix(b"\xef\xbb\xbf")).request
        except web.HTTPRequestEntityTooLarge:
            raise too_large from None
        except (ValidationError, TimeoutError, web.RequestPayloadError):
            shape = '{"request": "Find land plots in Madrid"}'
            raise RequestRefused(400, "bad_request", f"Send UTF-8 JSON with this one field: {shape}") from None
        if len(text) > most_chars:
            raise too_large
        return text.replace("\0", " ").strip()


def _id(request: web.Request) -> int:
    return int(request.match_info["id"])


async def _send(request: web.Request, path: Path, media_type: str) -> web.StreamResponse:
    """Unlike a `FileResponse`, this has ended when it returns, so the file can then be deleted."""
    response = web.StreamResponse(headers={"Content-Disposition": f'attachment; filename="{path.name}"'})
    response.content_type = media_type
    response.charset = "utf-8" if media_type.startswith("text/") else None
    with await asyncio.to_thread(path.open, "rb") as file:
        response.content_length = os.fstat(file.fileno()).st_size
        await response.prepare(request)
        while chunk := await asyncio.to_thread(file.read, _CHUNK_BYTES):
            await response.write(chunk)
    return response
