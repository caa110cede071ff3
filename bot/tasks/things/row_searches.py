"""Searches the web for one row's missing values, within the task's share of searches."""

from collections import Counter
from collections.abc import AsyncIterator, Sequence
from functools import partial

from bot.agents.credits import CapReached, Payer
from bot.extraction.scene import host_of
from bot.extraction.things.domains import owner_of
from bot.language.brief import Column
from bot.language.pages.fields import field_label
from bot.language.requests.columns.additions import want_of
from bot.tasks.pause_rules import Stop
from bot.tasks.search.billing import search_toll
from bot.tasks.state import brief_of
from bot.tasks.things.gaps import Outcome, Result
from bot.tasks.things.identity import Recogniser, RowIdentity
from bot.tasks.things.lookup import LookupResult, RowLookup
from bot.tasks.tools import Tools
from bot.web.search import SearchFault, SearchHit, SpendingRefused
from storage.store import Store
from storage.tables import Task

_HITS_READ = 3
_FRUITLESS_SEARCHES = 20


class RowSearcher:
    def __init__(self, tools: Tools, task: Task, row_lookup: RowLookup) -> None:
        self._tools, self._settings, self._task, self._row_lookup = tools, tools.settings, task, row_lookup
        self._brief = brief_of(task)
        self._searches = 0
        self._fruitless: Counter[str] = Counter()
        self._fruitful: set[str] = set()
        self.stop: Stop | None = None  # why there is no searching until a user acts
        self.outage: SearchFault | None = None

    def load(self, store: Store) -> None:
        self._searches = store.edits.searches(self._task.id)
        counts = store.edits.lookup_counts(self._task.id)
        self._fruitful = {field for field, outcome in counts if outcome == Outcome.FOUND}
        self._fruitless.update(
            {field: count for (field, outcome), count in counts.items() if outcome == Outcome.ABSENT}
        )

    async def results(
        self, identity: RowIdentity, columns: Sequence[Column]
    ) -> AsyncIterator[tuple[Column, Result, LookupResult]]:
        """Ends early if search gives no answer, so that an outage is never taken for absence. Raises `CapReached`."""
        found, read, searches = LookupResult(), set[str](), 0
        recogniser = Recogniser(identity, self._tools.lexicon)
        needs = self._row_lookup.needs(columns)
        for column in columns:
            # A page that was read for an earlier column may have had this one too.
            key = needs.key_of(column)
            result = found.agreed(column, key)
            # Nobody asked for this row in particular, so one search must do for all that it lacks.
            is_spent = searches > 0 and column.filling == "listed"
            if result is None and not is_spent and (result := self._reason_not_to_search(identity, column)) is None:
                if (hits := await self._hits(identity, column)) is None:
                    return
                hits = [hit for hit in hits if hit.url not in read and self._row_lookup.may_read(hit.url)]
                for hit in self._likeliest(hits, recogniser, column):
                    read.add(hit.url)
                    await self._row_lookup.read_other(hit.url, needs, recogniser, found)
                result = (found.agreed(column, key) or _nothing(found))._replace(searches=1)
                self._fruitless[column.field], searches = (
                    0 if result.cell else self._fruitless[column.field] + 1,
                    searches + 1,
                )
            if result and result.cell:
                self._fruitful.add(column.field)
            yield column, result or _nothing(found), found

    @staticmethod
    def _likeliest(hits: list[SearchHit], recogniser: Recogniser, column: Column) -> list[SearchHit]:
        likely = [hit for hit in hits if recogniser.is_mentioned_in(f"{hit.title} {hit.snippet} {hit.url}")]
        if column.filling == "listed" and recogniser.website:  # its own site has been read
            return [hit for hit in likely if owner_of(hit.url) != owner_of(recogniser.website)][: _HITS_READ - 1]
        return (likely or hits)[:_HITS_READ]

    def _reason_not_to_search(self, identity: RowIdentity, column: Column) -> Result | None:
        if self._searches >= self._settings.max_row_searches:
            return Result(Outcome.OVER_LIMIT)
        is_long_shot = identity.offer or (column.filling == "listed" and column.field not in self._fruitful)
        return (
            Result(Outcome.GIVEN_UP) if is_long_shot and self._fruitless[column.field] >= _FRUITLESS_SEARCHES else None
        )

    async def _hits(self, identity: RowIdentity, column: Column) -> list[SearchHit] | None:
        sites = " OR ".join(f"site:{host_of(site)}" for site in self._brief.row_sites)
        label = column.feature or field_label(want_of(column, self._tools.lexicon).fact)
        toll = partial(search_toll, self._tools.billing, Payer(self._task.agent_id, self._task.id), "search")
        self._searches += 1
        try:
            return await self._tools.search.page(
                f"{identity.query(label)} {sites}".strip(), self._brief.language, 1, toll=toll
            )
        except SpendingRefused as refusal:
            if isinstance(refusal.__cause__, CapReached):
                raise refusal.__cause__ from None
            self.stop = Stop("Some rows are still to be searched for.", f"{refusal} Then continue.")
        except SearchFault as outage:
            self.outage = outage
        self._searches -= 1
        return None


def _nothing(found: LookupResult) -> Result:
    return Result(Outcome.FAILED if found.has_failed else Outcome.ABSENT)
