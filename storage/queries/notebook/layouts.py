"""Layouts, and the judgements that an older brief or binding made."""

from collections.abc import Collection

from sqlalchemy import and_, bindparam, func, select

from storage.queries.base import OfKeys, Queries
from storage.tables import Judgement, Task
from storage.tables.layouts import StoredLayout

_ITS_LAYOUT = and_(
    StoredLayout.task_id == Judgement.task_id,
    StoredLayout.source_id == func.coalesce(Judgement.source_id, 0),
    StoredLayout.name == Judgement.layout,
)
_OF_TASK = select(StoredLayout).where(StoredLayout.task_id == bindparam("task"))
_OF_SOURCES = OfKeys(lambda among: _OF_TASK.where(among(StoredLayout.source_id)))


class LayoutQueries(Queries):
    def get(self, task_id: int, source_id: int, name: str) -> StoredLayout | None:
        return self._session.get(StoredLayout, (task_id, source_id, name))

    def hold(self, task_id: int, source_ids: Collection[int]) -> None:
        """Until the next call, `get` needs no query for the layouts that these sources have."""
        self._held = list(self._objects_among(_OF_SOURCES, source_ids, task=task_id))

    def of_task(self, task_id: int, most: int | None = None) -> list[StoredLayout]:
        query = select(StoredLayout).where(StoredLayout.task_id == task_id)
        return list(self._session.scalars(query.order_by(StoredLayout.source_id, StoredLayout.name).limit(most)))

    def keys_of(self, task_id: int, source_id: int, name: str, most: int) -> list[str]:
        """Of a layout's sightings."""
        query = select(Judgement.sighting_key).where(Judgement.task_id == task_id, Judgement.source_id == source_id)
        query = query.where(Judgement.layout == name).order_by(Judgement.sighting_key)
        return list(self._session.scalars(query.limit(most)))

    def unsurveyed_keys(self, task: Task) -> list[str]:
        """The sightings whose layout was not yet searched for the present brief's words, a layout's together."""
        query = select(Judgement.sighting_key).outerjoin(StoredLayout, _ITS_LAYOUT)
        query = query.where(Judgement.task_id == task.id, func.coalesce(StoredLayout.edition, 0) != task.edition)
        return list(
            self._session.scalars(query.order_by(Judgement.source_id, Judgement.layout, Judgement.sighting_key))
        )

    def stale_keys(self, task: Task, most: int | None = None) -> list[str]:
        basis = task.edition + func.coalesce(StoredLayout.version, 0)
        query = select(Judgement.sighting_key).outerjoin(StoredLayout, _ITS_LAYOUT)
        return list(
            self._session.scalars(query.where(Judgement.task_id == task.id, Judgement.basis != basis).limit(most))
        )
