"""Reads a fetched or uploaded file in a process of its own. A file can be made to cost any time or memory."""

import asyncio
import io

from bot.extraction.documents import UnreadableDocument
from bot.extraction.documents.uploads import UploadedTable
from bot.settings import Settings
from bot.web.outcomes import FetchCause, Fetched, FetchFailed
from bot.web.processes import converter_child
from bot.web.processes.children import python_child
from bot.web.processes.usage import limited

SECONDS = 60
AT_ONCE = 2


class Converter:
    """All tasks share one. Uploads have another, so that no crawl holds them up."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._slots = asyncio.Semaphore(AT_ONCE)

    async def page(self, fetched: Fetched) -> Fetched | FetchFailed:
        """A document with its HTML as `text`; a page as it is. Safe to cancel."""
        if fetched.document is None:
            return fetched
        try:
            html = await self._convert(fetched.document, fetched.media_type, self._settings.max_document_rows)
        except UnreadableDocument as reason:
            return FetchFailed(FetchCause.UNUSABLE, str(reason))
        return Fetched(fetched.url, html.decode(), media_type=fetched.media_type, conditions=fetched.conditions)

    async def upload(self, data: bytes) -> UploadedTable:
        """Raises `UnreadableDocument`."""
        limits = self._settings.max_upload_rows, self._settings.max_unpacked_bytes
        packed = await self._convert(data, converter_child.UPLOAD, *limits)
        return await asyncio.to_thread(UploadedTable.unpacked, io.BytesIO(packed))

    async def _convert(self, data: bytes, media_type: str, *limits: int) -> bytes:
        arguments = ("-m", converter_child.__name__, str(SECONDS + 5), media_type, *map(str, limits))
        async with (
            self._slots,
            python_child(*arguments) as child,
            limited(child, cpu_seconds=SECONDS, memory_bytes=converter_child.MAX_MEMORY),
        ):
            try:
                output, _ = await asyncio.wait_for(child.communicate(data), SECONDS)
            except TimeoutError:
                raise UnreadableDocument(f"the file takes more than {SECONDS:g} s to read") from None
        if child.returncode == converter_child.UNREADABLE:
            raise UnreadableDocument(output.decode())
        if child.returncode:
            raise UnreadableDocument("the file is damaged, or takes too much memory to read")
        return output
