"""Source cards, and the pages of each that are still to be read."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from sqlalchemy import bindparam, delete, func, select, update
from sqlalchemy.orm import Session, aliased

from storage.queries.base import OfKeys, Queries
from storage.tables import Exclusion, Json, Site, Source, Task, Visit

# Building a statement costs more than running it, so those that every page needs are built once.
_BY_ID = OfKeys(lambda among: select(Source).where(among(Source.id)))
_BY_SITE = OfKeys(lambda among: select(Source).where(Source.task_id == bindparam("task"), among(Source.site)))
_THAT_CARD = (Site.agent_id == bindparam("agent")) & (Site.name == bindparam("site"))
_CARD = select(Site).where(_THAT_CARD)
_CHANGE_CARD = update(Site).where(_THAT_CARD)
_BANNED = select(Site.name).where(Site.agent_id == bindparam("agent"), Site.banned.is_(True))
_BARRED = _BANNED.union(select(Exclusion.site).where(Exclusion.task_id == bindparam("task")))
_AGENT_OF_TASK = select(Task.agent_id).where(Task.id == bindparam("task")).scalar_subquery()
_CHANGE_TASKS_CARD = update(Site).where(Site.agent_id == _AGENT_OF_TASK, Site.name == bindparam("site"))
_DUE = (
    select(Source.id, Source.not_before)
    .where(Source.task_id == bindparam("task"), Source.status == bindparam("status"))
    .order_by(Source.id)
)
_OWED = aliased(Visit)
_FIRST_OWED = (
    select(_OWED.id).where(_OWED.source_id == Source.id, _OWED.done.is_(False)).order_by(_OWED.priority, _OWED.id)
).limit(1)
_NEXT_VISITS = OfKeys(
    lambda among: (
        select(Visit)
        .where(Visit.id.in_(select(_FIRST_OWED.scalar_subquery()).select_from(Source).where(among(Source.id))))
        .execution_options(autoflush=False)  # visits are written past the session
    )
)
_IN_ROLE = select(Visit.source_id, Visit.key).where(Visit.role == bindparam("role"))
_KEYS_IN_ROLE = OfKeys(lambda among: _IN_ROLE.where(among(Visit.source_id)))
_CHANGE_VISIT = update(Visit).where(Visit.id == bindparam("visit"))


class Planned(NamedTuple):
    key: str
    url: str
    role: str
    priority: int
    depth: int
    barren: int
    sighting_key: str | None
    label: str
    trail: str
    done: bool


class SourceQueries(Queries):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._is_in_bulk = False
        self._planned: list[tuple[object, ...]] = []
        self._closed: list[dict[str, object]] = []

    def get(self, source_id: int) -> Source:
        return self._session.get_one(Source, source_id)

    def hold(self, source_ids: Collection[int]) -> dict[int, Source]:
        """While the caller keeps these, `get` needs no query for them."""
        return {source.id: source for source in self._objects_among(_BY_ID, source_ids)}

    def find(self, task_id: int, site: str) -> Source | None:
        return self.of_sites(task_id, [site]).get(site)

    def of_sites(self, task_id: int, sites: Collection[str]) -> dict[str, Source]:
        return {source.site: source for source in self._objects_among(_BY_SITE, sites, task=task_id)}

    def add_all(self, sources: Collection[Source], agent_id: int) -> int:
        """Store a task's sources. Returns how many of their cards are new to the agent."""
        if not sources:
            return 0
        self._session.add_all(sources)
        sites = [source.site for source in sources]
        known = set(self._session.scalars(select(Site.name).where(Site.agent_id == agent_id, Site.name.in_(sites))))
        self._insert_new(Site, [{"agent_id": agent_id, "name": site} for site in sites if site not in known])
        return len(sites) - len(known)

    def card(self, agent_id: int, site: str) -> Site:
        return self._session.scalars(_CARD, {"agent": agent_id, "site": site}).one()

    def remember(self, agent_id: int, site: str, memory: Json) -> None:
        self._session.connection().execute(_CHANGE_CARD, {"agent": agent_id, "site": site, "memory": memory})

    def banned(self, agent_id: int) -> set[str]:
        return set(self._session.scalars(_BANNED, {"agent": agent_id}))

    def barred(self, task: Task) -> set[str]:
        """The sites that a task must not read: those banned for its agent, and those excluded from it."""
        return set(self._session.scalars(_BARRED, {"agent": task.agent_id, "task": task.id}))

    def exclusion(self, task_id: int, site: str) -> Exclusion | None:
        return self._session.get(Exclusion, (task_id, site))

    def note_visit(self, task_id: int, site: str, at: float) -> None:
        self._session.connection().execute(_CHANGE_TASKS_CARD, {"task": task_id, "site": site, "visited_at": at})

    def of_task(self, task_id: int) -> list[Source]:
        return list(self._session.scalars(select(Source).where(Source.task_id == task_id).order_by(Source.site)))

    def of_agent(self, agent_id: int) -> list[Source]:
        query = select(Source).join(Task).where(Task.agent_id == agent_id).order_by(Source.site, Source.task_id)
        return list(self._session.scalars(query))

    def due_times(self, task_id: int, status: str) -> dict[int, float]:
        return dict(self._session.execute(_DUE, {"task": task_id, "status": status}).all())

    def counts(self, task_id: int) -> dict[str, int]:
        query = select(Source.status, func.count()).where(Source.task_id == task_id).group_by(Source.status)
        return dict(self._session.execute(query).all())

    def pages_read(self, task_id: int) -> int:
        return self._session.scalar(select(func.sum(Source.pages_read)).where(Source.task_id == task_id)) or 0

    @contextmanager
    def visits_in_bulk(self) -> Iterator[None]:
        """Visits that are planned or closed in here are written together: at its end, or when visits are asked for."""
        self._is_in_bulk = True
        yield
        self._is_in_bulk = False
        self._write_visits()

    def plan_visits(self, source_id: int, visits: Iterable[Planned]) -> None:
        """Add pages to read. One that the source has had before is left out."""
        self._planned += [(source_id, False, *visit) for visit in visits]
        if not self._is_in_bulk:
            self._write_visits()

    def close_visit(self, visit_id: int, *, failed: bool = False) -> None:
        self._closed.append({"visit": visit_id, "done": True, "failed": failed})
        if not self._is_in_bulk:
            self._write_visits()

    def _write_visits(self) -> None:
        self._insert_tuples(Visit, ("source_id", "failed", *Planned._fields), self._planned)
        if self._closed:
            self._session.connection().execute(_CHANGE_VISIT, self._closed)
        self._planned, self._closed = [], []

    def next_visit(self, source_id: int) -> Visit | None:
        return self.next_visits([source_id]).get(source_id)

    def next_visits(self, source_ids: Collection[int]) -> dict[int, Visit]:
        self._write_visits()
        return {visit.source_id: visit for visit in self._objects_among(_NEXT_VISITS, source_ids)}

    def visit_keys(self, source_ids: Collection[int], role: str) -> dict[int, set[str]]:
        """Of each source's pages that have this role."""
        self._write_visits()
        keys: dict[int, set[str]] = {source_id: set() for source_id in source_ids}
        for source_id, key in self._among(_KEYS_IN_ROLE, source_ids, role=role):
            keys[source_id].add(key)
        return keys

    def forget_pages(self, source_id: int, keys: Collection[str], roles: Collection[str], *, done: bool) -> None:
        """Those of these pages that have one of these roles, so that they can be planned in another."""
        self._write_visits()
        query = select(Visit.id, Visit.key).where(Visit.source_id == source_id, Visit.done.is_(done))
        if ids := [row.id for row in self._session.execute(query.where(Visit.role.in_(roles))) if row.key in keys]:
            self._session.connection().execute(delete(Visit).where(Visit.id.in_(ids)))

    def forget_items(self, task_id: int, role: str) -> None:
        """Drop the item pages that are still to be read, and the count of those that gave nothing."""
        self._write_visits()
        its_own = Visit.source_id.in_(select(Source.id).where(Source.task_id == task_id))
        self._session.connection().execute(delete(Visit).where(its_own, Visit.role == role, Visit.done.is_(False)))
        self._session.execute(update(Source).where(Source.task_id == task_id).values(fruitless_items=0))

    def forget_visits(self, source_id: int, *, role: str | None = None, done: bool | None = None) -> None:
        self._write_visits()
        query = delete(Visit).where(Visit.source_id == source_id)
        if role is not None:
            query = query.where(Visit.role == role)
        if done is not None:
            query = query.where(Visit.done.is_(done))
        self._session.connection().execute(query)
