"""The stage of a pass that fills columns row by row: from each row's own pages, and then by a search for it.

Each row commits alone, with how far it has come, so a killed process loses only the rows in hand.
"""

import asyncio
from collections import defaultdict, deque
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from bot.agents.credits import Payer
from bot.extraction.page import Cell
from bot.extraction.things.domains import network_of
from bot.language.brief import Column
from bot.model.client import may_use_model
from bot.notebook.statuses import SourceStatus
from bot.notebook.stored import stored_cell
from bot.tasks import sources
from bot.tasks.allowance import Allowance
from bot.tasks.messages import reports
from bot.tasks.pause_rules import Stop
from bot.tasks.results.corrections import judge_cards, spread_edits
from bot.tasks.state import PassClaim, brief_of
from bot.tasks.things.gaps import TO_SEARCH, WORTH_FILLING, IncompleteRow, Outcome, Result, gaps_of
from bot.tasks.things.identity import RowIdentity, website_of
from bot.tasks.things.lookup import NotYet, RowLookup
from bot.tasks.things.needs import rows_are_things, sought_in
from bot.tasks.things.row_searches import RowSearcher
from bot.tasks.things.shared_facts import pool_cards, superseding
from bot.tasks.tools import Tools
from bot.web.addresses import site_of
from bot.web.search import SearchFault
from storage.queries.notebook.results import Seen
from storage.store import Store
from storage.tables import StoredAgent, Task

T = TypeVar("T")
_Saved = tuple[IncompleteRow, Column, Result]
_Search = tuple[
    RowIdentity, dict[Column, list[IncompleteRow]]
]  # several rows may share one, as jobs share their company

_SEARCHES_AT_ONCE = 4
_ROWS_A_WRITE = 500
# Only an offer's own page knows these. Elsewhere they would be another offer's.
_OF_THE_OFFER = ("price", "salary", "price_per_area", "availability", "deposit", "fees", "shipping", "deadline", "date")


@dataclass(frozen=True)
class StageRemainder:
    """What the stage leaves to the pass."""

    is_owed: bool = False
    stop: Stop | None = None
    search_outage: SearchFault | None = None


async def fill(tools: Tools, claim: PassClaim, agent: StoredAgent, started: float) -> StageRemainder:
    """Does nothing before the crawl's end, since a later page may bring the values. Raises as `Crawl.run` does."""

    def prepare(store: Store) -> Task | None:
        task = claim.task(store)
        spread_edits(store, tools.lexicon, task.agent_id)
        if sought_in(brief_of(task), tools.lexicon):
            pool_cards(store, tools.lexicon, task, sorted(store.views.composite_cards(task)))
        return None if store.sources.due_times(task.id, SourceStatus.NOT_CHECKED) else task

    task = await tools.database.write(prepare)
    gaps = await tools.database.read(partial(gaps_of, lexicon=tools.lexicon, task=task)) if task else []
    if not (task and gaps):
        return StageRemainder()
    seeks_things = sought_in(brief_of(task), tools.lexicon) is not None
    if seeks_things and await tools.database.write(partial(_add_own_sites, tools, claim, gaps)):
        return StageRemainder(is_owed=True)
    filler = await tools.off_loop(partial(_Filler, tools, claim, task, agent, gaps, started))
    return await filler.run()


def _add_own_sites(tools: Tools, claim: PassClaim, gaps: list[IncompleteRow], store: Store) -> bool:
    """The crawl reads the sites that lists name, so that they can be watched. Returns whether any is new."""
    task = claim.task(store)
    urls = [url for gap in gaps if gap.at(Outcome.OPEN) and (url := website_of(gap.record)) and not network_of(url)]
    known = store.sources.of_sites(task.id, set(map(site_of, urls)))
    new = [] if brief_of(task).only_sources else [url for url in urls if site_of(url) not in known]
    return bool(sources.add_sources(store, tools.settings, task, new, sources.MAX_HOPS))


class _Filler:
    def __init__(
        self, tools: Tools, claim: PassClaim, task: Task, agent: StoredAgent, gaps: list[IncompleteRow], started: float
    ) -> None:
        """Compiles the brief's words, so it is made off the event loop."""
        self._tools, self._settings, self._claim, self._gaps = tools, tools.settings, claim, gaps
        self._brief = brief_of(task)
        self._seeks_things = sought_in(self._brief, tools.lexicon) is not None
        payer = Payer(agent.id, task.id) if may_use_model(tools.settings, agent) else None
        self._row_lookup = RowLookup(tools, task, payer)
        self._searcher = RowSearcher(tools, task, self._row_lookup)
        seconds = self._settings.pass_seconds
        last_call = started + max(seconds - 4 * self._settings.fetch_timeout, seconds / 2)
        self._allowance = Allowance(tools.clock, last_call)
        self._next_report = tools.clock() + self._settings.progress_seconds
        self._has_saved = False  # a pass does one row at least, however late it is
        self._one_write = asyncio.Lock()

    async def run(self) -> StageRemainder:
        await self._tools.database.read(self._row_lookup.load)
        await self._tools.database.read(self._searcher.load)
        by_site = await self._tools.off_loop(self._by_site)
        await self._work_off(by_site.items(), self._read_site, self._settings.sites_at_once)
        if self._may_go_on:
            searches, hopeless = await self._tools.off_loop(self._searches)
            for start in range(0, len(hopeless), _ROWS_A_WRITE):
                await self._save(hopeless[start : start + _ROWS_A_WRITE])
            await self._work_off(searches, self._search, _SEARCHES_AT_ONCE)
        self._allowance.raise_cap()
        return StageRemainder(
            any(gap.at(Outcome.OPEN, *TO_SEARCH) for gap in self._gaps), self._searcher.stop, self._searcher.outage
        )

    @property
    def _may_go_on(self) -> bool:
        is_first = not (self._has_saved or self._allowance.cap)
        return (self._allowance.is_left or is_first) and not (self._searcher.stop or self._searcher.outage)

    async def _work_off(self, jobs: Iterable[T], work: Callable[[T], Awaitable[None]], at_once: int) -> None:
        waiting = deque(jobs)

        async def worker() -> None:
            with self._allowance.ending_at_a_cap():
                while waiting and self._may_go_on:
                    await work(waiting.popleft())

        async with asyncio.TaskGroup() as group:
            for _ in range(min(at_once, len(waiting))):
                group.create_task(worker())

    def _by_site(self) -> dict[str, list[IncompleteRow]]:
        """The rows whose own pages are still to be read. One that has none goes straight to the search."""
        by_site = defaultdict(list)
        for gap in self._gaps:
            if not (columns := gap.at(Outcome.OPEN)):
                continue
            listed, linked = gap.pages[0][1].site, next(map(site_of, self._row_lookup.linked_pages(gap)), "")
            if site := (linked or listed) if self._seeks_things else (listed or linked):
                by_site[site].append(gap)
            else:
                gap.outcomes |= dict.fromkeys(columns, Outcome.READ)
        return by_site

    async def _read_site(self, job: tuple[str, list[IncompleteRow]]) -> None:
        site, gaps = job
        try:
            with suppress(NotYet):
                for gap in (gap for gap in gaps if self._may_go_on):
                    results = await self._row_lookup.read_own(gap)
                    await self._save([(gap, column, result) for column, result in results.items()])
        finally:
            await self._tools.fetcher.release(site)

    def _searches(self) -> tuple[list[_Search], list[_Saved]]:
        """Also the cells that no search may be made for."""
        brief, are_things = self._brief, rows_are_things(self._brief, self._tools.lexicon)
        searches: dict[RowIdentity, dict[Column, list[IncompleteRow]]] = defaultdict(lambda: defaultdict(list))
        hopeless: list[_Saved] = []
        for gap in self._gaps:
            for column in gap.at(*TO_SEARCH):
                is_barred = not brief.may_search_for_values or (column.field in _OF_THE_OFFER and not are_things)
                if identity := None if is_barred else self._row_lookup.identity(gap, column):
                    searches[identity][column].append(gap)
                else:
                    hopeless.append((gap, column, _knowing(gap, column, Result(Outcome.UNSEARCHED))))
        return list(searches.items()), hopeless

    async def _search(self, search: _Search) -> None:
        identity, gaps = search
        async for column, result, found in self._searcher.results(identity, list(gaps)):
            for gap in gaps[column]:
                gap.own_cells = found.own_cells
            results = [result, *[result._replace(searches=0)] * (len(gaps[column]) - 1)]
            pairs = zip(gaps[column], results, strict=True)
            await self._save([(gap, column, _knowing(gap, column, each)) for gap, each in pairs])
            if not any(gap.outcomes for each in gaps.values() for gap in each):
                return

    async def _save(self, results: Sequence[_Saved]) -> None:
        async with self._one_write:
            rejected = await self._tools.database.write_bulk(partial(self._store, results), self._claim.agent_id)
        self._has_saved = True
        for gap, column, result in results:
            gap.outcomes[column] = result.outcome
        for gap in (gap for gap, _, _ in results if gap.key in rejected):
            gap.outcomes.clear()

    def _store(self, results: Sequence[_Saved], store: Store) -> set[str]:
        """Returns the keys of the rows that have now failed a criterion, for which nothing more is looked up."""
        task, lexicon = self._claim.task(store), self._tools.lexicon
        sightings = store.results.sightings_of_task(task, {gap.key for gap, _, _ in results})
        filled = {}
        for gap, column, result in results:
            if seen := sightings.get(gap.key):  # unless its card was deleted meanwhile
                store.edits.note_lookup(task.id, gap.key, column.field, result.outcome, result.searches)
                if self._put(seen, gap, column, result, store.now):
                    filled[gap.key] = seen
        store.results.update_sightings(task, list(filled.values()))
        card_keys = sorted({seen.card_key for seen in filled.values()})
        judge_cards(store, lexicon, task, card_keys)
        if self._seeks_things:
            pool_cards(store, lexicon, task, card_keys)
        self._row_lookup.save_memories(store, {seen.site for gap, _, _ in results for _, seen in gap.pages})
        if self._tools.clock() >= self._next_report:
            self._next_report = self._tools.clock() + self._settings.progress_seconds
            reports.save_progress(store, task)
        cards = store.results.cards(task.agent_id, [task.id], card_keys if self._seeks_things else [])
        return {
            seen.key for card in cards if all(each.rank not in WORTH_FILLING for _, each in card) for seen, _ in card
        }

    def _put(self, seen: Seen, gap: IncompleteRow, column: Column, result: Result, now: float) -> bool:
        """Returns whether the row has gained anything. What a user typed is never replaced."""
        before = dict(seen.cells)
        key = self._row_lookup.needs([column]).key_of(column) if self._seeks_things else column.field
        if result.cell and key not in seen.cells:
            cell = replace(result.cell, label=column.feature or column.name)
            seen.cells[key] = stored_cell(_as_said(cell), result.url, now)
        for key, cell in gap.own_cells.items() if self._seeks_things and seen.site else ():
            if before[key]["url"] != cell.url if key in before else cell.url and key not in seen.cells:
                seen.cells[key] = superseding(before.get(key), stored_cell(_as_said(cell), cell.url or "", now))
        return seen.cells != before


def _as_said(cell: Cell) -> Cell:
    """In a list's column of ticks a blank is a no, so a yes from a sentence must not look like a tick."""
    return replace(cell, weak=True) if cell.kind == "flag" else cell


def _knowing(gap: IncompleteRow, column: Column, result: Result) -> Result:
    """A value is not absent while the row's own page is unread."""
    is_unknown = gap.outcomes.get(column) is Outcome.HALF_READ and result.outcome in (
        Outcome.ABSENT,
        Outcome.UNSEARCHED,
    )
    return result._replace(outcome=Outcome.FAILED) if is_unknown else result
