"""Copies of pages, what a round no longer found, and each watch's baseline."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import bindparam, delete, exists, select

from storage.queries.base import Queries
from storage.shapes import Cells
from storage.tables import Judgement, Source, Task, Visit
from storage.tables.watches import Baseline, Copy

_BATCH = 500
_WITH_COPIES = (
    select(Source.id)
    .join(Task)
    .where(Task.agent_id == bindparam("agent"), Source.site == bindparam("site"))
    .where(exists().where(Copy.source_id == Source.id, Copy.reader == bindparam("reader")))
    .order_by(Source.id.desc())
    .limit(1)
)


class BaselineRow(NamedTuple):
    sighting_key: str
    rank: int
    cells: Cells


class WatchQueries(Queries):
    def copy(self, source_id: int, key: str) -> Copy | None:
        return self._session.get(Copy, (source_id, key))

    def source_with_copies(self, agent_id: int, site: str, reader: str) -> int | None:
        """The latest source of this site that such a reader has read."""
        return self._session.scalar(_WITH_COPIES, {"agent": agent_id, "site": site, "reader": reader})

    def forget_copies(self, source_id: int) -> None:
        self._session.execute(delete(Copy).where(Copy.source_id == source_id))

    def visited(self, source_id: int, role: str) -> list[str]:
        query = select(Visit.url).where(Visit.source_id == source_id, Visit.role == role)
        return list(self._session.scalars(query.order_by(Visit.id)))

    def not_seen_again(self, task: Task, gone_rank: int) -> list[str]:
        """The listed sightings that the task's present round has not met."""
        query = select(Judgement.sighting_key).where(Judgement.task_id == task.id, Judgement.source_id.is_not(None))
        return list(self._session.scalars(query.where(Judgement.round != task.round, Judgement.rank != gone_rank)))

    def baseline(self, schedule_id: int, keys: Collection[str]) -> dict[str, BaselineRow]:
        query = select(Baseline.sighting_key, Baseline.rank, Baseline.cells).where(Baseline.schedule_id == schedule_id)
        return {
            row[0]: BaselineRow(*row) for row in self._session.execute(query.where(Baseline.sighting_key.in_(keys)))
        }

    def move_baseline(self, schedule_id: int, rows: Sequence[BaselineRow]) -> None:
        for start in range(0, len(rows), _BATCH):
            batch = rows[start : start + _BATCH]
            those = Baseline.sighting_key.in_([known.sighting_key for known in batch])
            self._session.execute(delete(Baseline).where(Baseline.schedule_id == schedule_id, those))
            self._insert_new(Baseline, [known._asdict() | {"schedule_id": schedule_id} for known in batch])

    def forget_baseline(self, schedule_id: int) -> None:
        self._session.execute(delete(Baseline).where(Baseline.schedule_id == schedule_id))
