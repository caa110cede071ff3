"""Layouts, and the judgements that an older brief or binding made."""

from collections.abc import Collection

from sqlalchemy import and_, bindparam, func, select
from sqlalchemy.orm import Session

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
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._held: dict[tuple[int, int], dict[str, StoredLayout]] = {}

    def get(self, task_id: int, source_id: int, name: str) -> StoredLayout | None:
        if (task_id, source_id) not in self._held:
            self.hold(task_id, [source_id])
        return self._held[task_id, source_id].get(name)

    def hold(self, task_id: int, source_ids: Collection[int]) -> None:
        """Load these sources' layouts in one query, so that `get` needs none."""
        self._held |= {(task_id, source_id): {} for source_id in source_ids}
        for layout in self._objects_among(_OF_SOURCES, source_ids, task=task_id):
            self._held[task_id, layout.source_id][layout.name] = layout

    def add(self, layout: StoredLayout) -> None:
        """One that `get` did not find."""
        self._held[layout.task_id, layout.source_id][layout.name] = layout
        self._session.add(layout)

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
