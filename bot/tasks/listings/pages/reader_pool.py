"""The process pool that reads pages while some pass has many sites in hand."""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import asynccontextmanager
from multiprocessing import get_context
from pathlib import Path

from bot.language.brief import Brief
from bot.tasks.listings.pages import reader_child
from bot.tasks.listings.pages.reader_child import Answer, Unread

log = logging.getLogger(__name__)

_PROCESSES = 1  # one reads pages as fast as the main process can judge and store them


class ReaderPool:
    """Shared by all passes. It runs only while one holds it, since a process takes much memory."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._holders = 0

    @asynccontextmanager
    async def held(self, words: Path) -> AsyncIterator[None]:
        # A fork would copy the locks of this process's threads, in whatever state they are.
        self._pool = self._pool or ProcessPoolExecutor(_PROCESSES, get_context("spawn"), reader_child.start, (words,))
        self._holders += 1
        try:
            yield
        finally:
            self._holders -= 1
            if not self._holders:
                self._end()

    async def read(self, brief: Brief, words: Path, pages: Sequence[Unread]) -> list[Answer] | None:
        """None if the pool is gone."""
        if (pool := self._pool) is None:
            return None
        try:
            return await asyncio.wrap_future(pool.submit(reader_child.read_all, brief, words, pages))
        except BrokenExecutor:
            if pool is self._pool:
                log.warning("The process that reads pages has ended, so they are read in this one.")
                self._end()
            return None

    def _end(self) -> None:
        if pool := self._pool:
            self._pool = None
            pool.shutdown(wait=False)
