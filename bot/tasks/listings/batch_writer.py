"""Lets a pass's pages share transactions. Each page still commits whole, and before its site's next is fetched."""

import asyncio
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeVar

from bot.notebook.groups import Grouper
from bot.notebook.sightings import Notes
from bot.tasks.listings.batch_queue import Batches, QueueEntry
from bot.tasks.sources import count_cards, next_visits
from bot.tasks.state import Overtaken, PassClaim
from bot.tasks.tools import Tools
from storage.errors import StorageError
from storage.store import Store
from storage.tables import Source, Task, Visit

T = TypeVar("T")

# Work is weighed in records. Large transactions cost less but take longer to end when a chat message comes, so their
# size is halved whenever one does, and grows back while none does.
_LEAST, _MOST, _GROWTH, _BARE_WEIGHT = 20, 320, 2, 4
_GATHER_SECONDS = 0.08
URGENT = -1


@dataclass(frozen=True, slots=True)
class Commit:
    """A transaction in which the claim holds."""

    store: Store
    task: Task
    notes: Notes


class _Job(NamedTuple):
    work: Callable[[Commit], Any]
    source_id: int | None
    keys: Collection[str]


class BatchWriter:
    def __init__(self, tools: Tools, claim: PassClaim, realm: str, writers: Callable[[], int]) -> None:
        """`writers` says how many may soon have something to commit."""
        self._tools, self._claim, self._writers = tools, claim, writers
        self._batches = Batches[_Job, Any]()
        self._grouper = Grouper(tools.lexicon, realm)
        self._size = _MOST

    async def commit(self, work: Callable[[Commit], T]) -> T:
        """`work` is run again if other work in its transaction fails."""
        done: T = await self._batches.ask(_Job(work, None, ()), priority=URGENT, weight=_BARE_WEIGHT)
        return done

    async def advance(
        self, source_id: int, work: Callable[[Commit], T], *, keys: Collection[str] = (), priority: int = URGENT
    ) -> tuple[T, Source, Visit | None]:
        """As `commit`, and gives the source with the page to read next. `keys` are those that it needs in the notes."""
        job, weight = _Job(work, source_id, keys), _BARE_WEIGHT + len(keys)
        done: tuple[T, Source, Visit | None] = await self._batches.ask(job, priority=priority, weight=weight)
        return done

    async def run(self) -> None:
        """Until it is cancelled."""
        batches = self._batches
        while True:
            if not batches:
                await batches.arrival()
            with suppress(TimeoutError):
                async with asyncio.timeout(_GATHER_SECONDS):
                    while batches.weight < self._size and len(batches) < self._writers():
                        await batches.arrival()
            await self._commit(batches.take(self._size))

    async def _commit(self, orders: list[QueueEntry[_Job, Any]]) -> None:
        jobs = [order.job for order in orders]
        try:
            outcomes = await self._tools.database.write_bulk(partial(self._transact, jobs), self._claim.agent_id)
        except (Overtaken, StorageError):
            raise
        except Exception as error:
            if len(orders) > 1:
                for order in orders:
                    await self._commit([order])
                return
            outcomes = [error]
        self._batches.put(orders[len(outcomes) :])
        for order, outcome in zip(orders, outcomes, strict=False):
            await self._tools.gate.wait()  # its site goes on to a new request
            order.settle(outcome)

    def _transact(self, jobs: list[_Job], store: Store) -> list[Any]:
        """The outcomes of the first jobs. The rest are left if another write waits."""
        database, outcomes = self._tools.database, []
        task = self._claim.task(store)
        commit = Commit(store, task, Notes(store, task, {key for job in jobs for key in job.keys}))
        in_hand = store.sources.hold([job.source_id for job in jobs if job.source_id])
        store.layouts.hold(task.id, in_hand)
        with store.sources.visits_in_bulk():
            for job in jobs:
                outcomes.append(job.work(commit))
                if database.is_awaited:
                    break
        advanced = {job.source_id: in_hand[job.source_id] for job in jobs[: len(outcomes)] if job.source_id}
        visits = next_visits(store, self._tools.settings, advanced.values())
        count_cards(store, self._tools.settings, task, commit.notes.write(self._grouper))
        self._size = max(self._size // 2, _LEAST) if database.is_awaited else min(self._size + _GROWTH, _MOST)
        return [
            (outcome, in_hand[job.source_id], visits.get(job.source_id)) if job.source_id else outcome
            for job, outcome in zip(jobs, outcomes, strict=False)
        ]
