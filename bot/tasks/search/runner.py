"""A pass's searching: several queries at once, each page of hits stored as it comes."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial

from bot.agents.credits import CapReached, Payer
from bot.tasks.listings.batch_writer import Commit, Committer
from bot.tasks.search.billing import search_toll
from bot.tasks.search.paging import Asking, SearchState, save_hits
from bot.tasks.search.queries import Query
from bot.tasks.tools import Tools
from bot.web.search import SearchUnavailable, SpendingRefused
from storage.tables import Task

_NO_CONSENT = "The search service is a paid one. An admin can allow that with /credits allow."


class Scout:
    def __init__(
        self, tools: Tools, committer: Committer, task: Task, queries: Sequence[Query], on_hits: Callable[[], None]
    ) -> None:
        self._tools, self._committer, self._queries, self._on_hits = tools, committer, queries, on_hits
        self._toll = partial(search_toll, tools.till, Payer(task.agent_id, task.id), "search")
        self._state = SearchState.of(task)
        self._unsaved: list[tuple[Query, list[str]]] = []
        self._failures = 0  # in a row
        self.outage: str | None = None

    async def run(self, has_time: Callable[[], bool]) -> None:
        """Raises `CapReached`."""
        settings, at_once = self._tools.settings, 1
        while has_time() and (due := self._state.due(self._queries, settings)[:at_once]):
            async with asyncio.TaskGroup() as group:
                asked = [group.create_task(self._ask(query, has_time, group)) for query in due]
            faults = [fault for each in asked if (fault := each.result())]
            if refusal := next((fault for fault in faults if isinstance(fault, SpendingRefused)), None):
                self.outage = _NO_CONSENT
                if isinstance(refusal.__cause__, CapReached):
                    raise refusal.__cause__ from None
                return
            # A service that is failing, or not yet known to work, is asked one thing at a time.
            at_once = 1 if faults else len(self._queries)
            self.outage = str(faults[0]) if faults else None
            if faults:
                self._failures += 1
                if self._failures >= settings.site_tries:
                    return
                await asyncio.sleep(settings.retry_pause)

    async def _ask(
        self, query: Query, has_time: Callable[[], bool], saving: asyncio.TaskGroup
    ) -> SpendingRefused | SearchUnavailable | None:
        """A query's pages. Each is asked for while the last is stored."""
        asking = self._state.asking.get(query.text, Asking()).model_copy(deep=True)
        while has_time() and not asking.is_over:
            try:
                hits = await self._tools.search.page(query.text, query.language, asking.page, toll=self._toll)
            except (SpendingRefused, SearchUnavailable) as fault:
                return fault
            self._failures, urls = 0, [hit.url for hit in hits]
            asking.turn(urls, self._tools.settings)
            self._unsaved.append((query, urls))
            if len(self._unsaved) == 1:
                saving.create_task(self._store())
        return None

    async def _store(self) -> None:
        """Pages that come while some are being stored go together."""
        while pages := list(self._unsaved):
            self._state = await self._committer.commit(partial(self._save, pages))
            del self._unsaved[: len(pages)]
            self._on_hits()

    def _save(self, pages: list[tuple[Query, list[str]]], commit: Commit) -> SearchState:
        return save_hits(commit.store, self._tools.settings, commit.task, pages)
