"""Searches the web for one row's missing values, within the task's share of searches."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from functools import partial

from bot.agents.credits import CapReached, Payer
from bot.extraction.scene import host_of
from bot.language.brief import Column
from bot.language.fields import field_label
from bot.language.requests.additions import want_of
from bot.tasks.pausing import Stop
from bot.tasks.search.billing import search_toll
from bot.tasks.state import brief_of
from bot.tasks.things.gaps import Outcome, Result
from bot.tasks.things.identity import Identity, Recogniser
from bot.tasks.things.lookup import Consulter, Findings
from bot.tasks.tools import Tools
from bot.web.search import Hit, SearchUnavailable, SpendingRefused
from storage.store import Store
from storage.tables import Task

_HITS_READ = 3
_FRUITLESS_SEARCHES = 20


class RowSearcher:
    def __init__(self, tools: Tools, task: Task, consulter: Consulter) -> None:
        self._tools, self._settings, self._task, self._consulter = tools, tools.settings, task, consulter
        self._brief = brief_of(task)
        self._searches = 0
        self._fruitless: Counter[Column] = Counter()
        self._fruitful: set[str] = set()
        self.stop: Stop | None = None  # why there is no searching for now

    def load(self, store: Store) -> None:
        self._searches = store.edits.searches(self._task.id)
        counts = store.edits.lookup_counts(self._task.id)
        self._fruitful = {field for field, outcome in counts if outcome == Outcome.FOUND}

    async def results(self, identity: Identity, columns: Sequence[Column]) -> AsyncIterator[tuple[Column, Result]]:
        """Ends early if search gives no answer, so that an outage is never taken for absence. Raises `CapReached`."""
        lexicon, found, read = self._tools.lexicon, Findings(), set[str]()
        recogniser, facts = Recogniser(identity, lexicon), [want_of(column, lexicon).fact for column in columns]
        for column, fact in zip(columns, facts, strict=True):
            # A page that was read for an earlier column may have had this one too.
            result = found.agreed(fact) or self._reason_not_to_search(identity, column)
            if result is None:
                if (hits := await self._hits(identity, fact)) is None:
                    return
                hits = [hit for hit in hits if hit.url not in read and self._consulter.may_read(hit.url)]
                likely = [hit for hit in hits if recogniser.is_mentioned_in(f"{hit.title} {hit.snippet} {hit.url}")]
                for hit in (likely or hits)[:_HITS_READ]:
                    read.add(hit.url)
                    await self._consulter.read_other(hit.url, facts, recogniser, found)
                result = found.agreed(fact) or Result(Outcome.FAILED if found.has_failed else Outcome.ABSENT)
                result = result._replace(searches=1)
                self._fruitless[column] = 0 if result.cell else self._fruitless[column] + 1
            if result.cell:
                self._fruitful.add(column.field)
            yield column, result

    def _reason_not_to_search(self, identity: Identity, column: Column) -> Result | None:
        if self._searches >= self._settings.max_row_searches:
            return Result(Outcome.OVER_LIMIT)
        is_long_shot = identity.offer or (column.filling == "listed" and column.field not in self._fruitful)
        return Result(Outcome.GIVEN_UP) if is_long_shot and self._fruitless[column] >= _FRUITLESS_SEARCHES else None

    async def _hits(self, identity: Identity, fact: str) -> list[Hit] | None:
        sites = " OR ".join(f"site:{host_of(site)}" for site in self._brief.row_sites)
        query = f"{identity.query(field_label(fact))} {sites}".strip()
        toll = partial(search_toll, self._tools.till, Payer(self._task.agent_id, self._task.id), "search")
        self._searches += 1
        for tries in range(1, self._settings.site_tries + 1):
            try:
                return await self._tools.search.page(query, self._brief.language, 1, toll=toll)
            except SpendingRefused as refusal:
                if isinstance(refusal.__cause__, CapReached):
                    raise refusal.__cause__ from None
                self.stop = Stop("Some rows are still to be searched for.", f"{refusal} Then continue.")
                break
            except SearchUnavailable as outage:
                if tries < self._settings.site_tries:
                    await asyncio.sleep(self._settings.retry_pause)
                else:
                    reason = f"Web search is down, so some rows are still to be searched for. {outage}"
                    self.stop = Stop(reason, "Continue when search is back.")
        self._searches -= 1
        return None
