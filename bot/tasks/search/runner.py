"""A pass's searching. Each page of hits is stored while the next is asked for."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial

from bot.agents.credits import CapReached, Payer
from bot.tasks.listings.batch_writer import BatchWriter, Commit
from bot.tasks.search.billing import search_toll
from bot.tasks.search.pagination import Outage, SearchRequest, SearchState
from bot.tasks.search.queries import SearchQuery
from bot.tasks.sources import FOUND, add_sources
from bot.tasks.tools import Tools
from bot.web.search import SearchBlocked, SearchFault, SpendingRefused
from bot.web.search.throttle import searches_at_once
from storage.tables import Task


class SearchRunner:
    def __init__(
        self,
        tools: Tools,
        batch_writer: BatchWriter,
        task: Task,
        queries: Sequence[SearchQuery],
        on_hits: Callable[[], None],
    ) -> None:
        self._tools, self._batch_writer, self._queries, self._on_hits = tools, batch_writer, queries, on_hits
        self._toll = partial(search_toll, tools.billing, Payer(task.agent_id, task.id), "search")
        self._state = SearchState.of(task)
        self._unsaved: list[str] = []  # hits
        self._has_changed = False
        self.outage: SearchFault | None = None

    async def run(self, has_time: Callable[[], bool]) -> None:
        """Raises `CapReached`."""
        async with asyncio.TaskGroup() as group:
            await self._search(has_time, group)
        if self.outage and isinstance(self.outage.__cause__, CapReached):
            raise self.outage.__cause__

    async def _search(self, has_time: Callable[[], bool], group: asyncio.TaskGroup) -> None:
        settings, at_once, failures = self._tools.settings, 1, 0
        saving: asyncio.Task[None] | None = None
        while has_time() and (due := self._state.due(self._queries, settings)[:at_once]):
            answers = [await asked for asked in [group.create_task(self._ask(request)) for request in due]]
            self._note(due, answers)
            if saving is None or saving.done():
                saving = group.create_task(self._store())
            # A service that is failing, or not yet known to work, is asked one thing at a time.
            at_once, failures = (1, failures + 1) if self.outage else (searches_at_once(settings), 0)
            if isinstance(self.outage, SpendingRefused | SearchBlocked) or failures >= settings.site_tries:
                return
            if self.outage:
                await asyncio.sleep(settings.retry_pause)

    async def _ask(self, request: SearchRequest) -> list[str] | SearchFault:
        query, page = request
        await self._tools.gate.wait()
        try:
            return [hit.url for hit in await self._tools.search.page(query.text, query.language, page, toll=self._toll)]
        except SearchFault as fault:
            return fault

    def _note(self, requests: list[SearchRequest], answers: list[list[str] | SearchFault]) -> None:
        self.outage, self._has_changed = None, True
        for request, answer in zip(requests, answers, strict=True):
            if isinstance(answer, SearchFault):
                self.outage = answer
            else:
                self._state.note(request, answer, self._tools.settings)
                self._unsaved += answer
        if self.outage and not isinstance(self.outage, SpendingRefused):
            self._state.outage = self._state.outage or Outage(reason=str(self.outage))

    async def _store(self) -> None:
        """Pages that come while some are being stored go together."""
        while self._has_changed:
            urls, self._unsaved, self._has_changed = self._unsaved, [], False
            await self._batch_writer.commit(partial(self._save, self._state.model_copy(deep=True), urls))
            self._on_hits()

    def _save(self, state: SearchState, urls: list[str], commit: Commit) -> None:
        add_sources(commit.store, self._tools.settings, commit.task, urls, FOUND)
        state.save(commit.task)
