"""Reads a task's pages off the event loop: on a thread, or when there are many, in batches on another core."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from bot.extraction.page import Page
from bot.extraction.profiles.memory import SiteMemory
from bot.language.brief import Brief
from bot.tasks.listings.batch_queue import Batches
from bot.tasks.listings.pages import reader_child
from bot.tasks.listings.pages.reader_child import Answer, Reading, Unread
from bot.tasks.tools import Tools

T = TypeVar("T")
_Job = tuple[Unread, Callable[[Page, SiteMemory], Any]]

_BATCH_CHARS, _BARE_CHARS = 1_000_000, 40_000  # even an empty page costs about as much as one of this size
_BATCHES_IN_HAND = 2  # so that the next is ready when one ends


class PageReader:
    def __init__(self, tools: Tools, brief: Brief) -> None:
        self._tools, self._brief, self._words = tools, brief, tools.settings.home / "words"
        self._batches: Batches[_Job, Any] | None = None

    async def read(self, page: Unread, then: Callable[[Page, SiteMemory], T], *, priority: int) -> T:
        """`then` is also called off the loop, with what was read and the site's memory after it."""
        if self._batches is None:
            return await self._tools.off_loop(lambda: then(*self._read_here(page)))
        done: T = await self._batches.ask((page, then), priority=priority, weight=_BARE_CHARS + len(page.html))
        return done

    async def use_process(self) -> None:
        """Until it is cancelled, which must be after the last read."""
        self._batches = Batches[_Job, Any]()
        async with self._tools.reader_pool.held(self._words), asyncio.TaskGroup() as group:
            for _ in range(_BATCHES_IN_HAND):
                group.create_task(self._serve(self._batches))

    async def _serve(self, batches: Batches[_Job, Any]) -> None:
        while True:
            while not batches:
                await batches.arrival()
            orders = batches.take(_BATCH_CHARS)
            answers = await self._tools.reader_pool.read(self._brief, self._words, [order.job[0] for order in orders])
            await self._tools.gate.wait()
            outcomes = await self._tools.off_loop(partial(self._finish_all, [order.job for order in orders], answers))
            for order, outcome in zip(orders, outcomes, strict=True):
                order.settle(outcome)

    def _finish_all(self, jobs: list[_Job], answers: list[Answer] | None) -> list[Any]:
        """With no `answers`, the pages are read here."""
        outcomes: list[Any] = []
        for number, (page, then) in enumerate(jobs):
            try:
                answer = answers[number] if answers else self._read_here(page)
                outcomes.append(answer if isinstance(answer, Exception) else then(answer[0], answer[1] or page.memory))
            except Exception as error:
                outcomes.append(error)
        return outcomes

    def _read_here(self, page: Unread) -> Reading:
        return reader_child.read(page, self._brief, self._tools.lexicon)
