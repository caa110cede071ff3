"""Reads a task's pages off the event loop: on a thread, or when there are many, in batches on another core."""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from itertools import zip_longest
from typing import Any, TypeVar

from bot.extraction.page import Page
from bot.extraction.profiles.memory import SiteMemory
from bot.language.brief import Brief
from bot.tasks.listings import reader_child
from bot.tasks.listings.batch_queue import Batches
from bot.tasks.listings.reader_child import Unread
from bot.tasks.tools import Tools

T = TypeVar("T")
_Job = tuple[Unread, Callable[[Page, SiteMemory], Any]]

_BATCH_CHARS, _BARE_CHARS = 1_000_000, 40_000  # even an empty page costs about as much as one of this size
_LONGEST_REST = 0.15  # seconds in one batch, so that a busy chat can't stop the reading
_BATCHES_IN_HAND = 2  # so that the next is ready when one ends


class PageReader:
    def __init__(self, tools: Tools, brief: Brief) -> None:
        self._tools, self._brief = tools, brief
        self._batches: Batches[_Job, Any] | None = None

    async def read(self, page: Unread, then: Callable[[Page, SiteMemory], T], *, priority: int) -> T:
        """`then` is also called off the loop, with what was read and the site's memory after it."""
        if self._batches is None:
            return await self._tools.off_loop(lambda: then(*self._read_here(page)))
        done: T = await self._batches.ask((page, then), priority=priority, weight=_BARE_CHARS + len(page.html))
        return done

    async def use_process(self) -> None:
        """Until it is cancelled, which must be after the last read."""
        tools, batches = self._tools, Batches[_Job, Any]()
        tools.readers.submit(tools.reader_process.hold, tools.settings.home / "words")
        self._batches = batches
        try:
            async with asyncio.TaskGroup() as group:
                for _ in range(_BATCHES_IN_HAND):
                    group.create_task(self._serve(batches))
        finally:
            tools.readers.submit(tools.reader_process.release)

    async def _serve(self, batches: Batches[_Job, Any]) -> None:
        while True:
            while not batches:
                await batches.arrival()
            orders = batches.take(_BATCH_CHARS)
            outcomes = await self._tools.off_loop(partial(self._read_all, [order.job for order in orders]))
            for order, outcome in zip(orders, outcomes, strict=True):
                order.settle(outcome)

    def _read_all(self, jobs: list[_Job]) -> list[Any]:
        answers = self._tools.reader_process.read(self._brief, [page for page, _ in jobs])
        outcomes: list[Any] = []
        rested = 0.0
        for (page, then), answer in zip_longest(jobs, answers):
            while rested < _LONGEST_REST and (lull := self._tools.database.lull):
                time.sleep(lull)
                rested += lull
            try:
                outcomes.append(answer if isinstance(answer, Exception) else then(*answer or self._read_here(page)))
            except Exception as error:
                outcomes.append(error)
        return outcomes

    def _read_here(self, page: Unread) -> tuple[Page, SiteMemory]:
        return reader_child.read(page, self._brief, self._tools.lexicon)
