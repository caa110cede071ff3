"""Queries over cards, stored views, the registry of sites, and the deleting of cards.

A query takes only the parts of cells that it needs out of their JSON, and drops in SQL what clearly fails.
"""

import json
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Double, Select, Text, and_, case, cast, delete, exists, func, null, or_, select

from storage.queries.base import Queries
from storage.queries.notebook.results import OWN_CELLS, OWN_ORIGIN, OWN_TEXT
from storage.tables import Judgement, Mark, Sighting, Site, Source, Task, Visit
from storage.tables.edits import Lookup
from storage.tables.views import StoredView

# What a sighting has besides its cells. No field's name starts so.
WORDS, SITE, FOUND = ":words", ":site", ":found"
_BATCH = 500


class ViewPart(NamedTuple):
    field: str
    name: str = "value"  # or "unit", "per" or "kind"


class Bound(NamedTuple):
    """A number in just this unit and period can't pass if it is under `low` or over `high`."""

    field: str
    unit: str | None
    per: str | None
    low: float | None
    high: float | None


class ViewQueries(Queries):
    def get(self, view_id: int) -> StoredView | None:
        return self._session.get(StoredView, view_id)

    def named(self, agent_id: int) -> list[StoredView]:
        query = select(StoredView).where(StoredView.agent_id == agent_id, StoredView.name.is_not(None))
        return list(self._session.scalars(query.order_by(StoredView.name, StoredView.id)))

    def some_cards(self, task: Task, count: int, having: str | None = None) -> list[str]:
        """Keys are hashes, so the first ones are a fair sample."""
        query = _of_task(task, Sighting.card_key).order_by(Judgement.sighting_key).limit(count)
        if having:
            query = query.where(self._part(ViewPart(having)).is_not(None))
        return list(dict.fromkeys(self._session.scalars(query)))

    def card_of(self, task: Task, sighting_key: str) -> str | None:
        query: Select[str] = _of_task(task, Sighting.card_key)
        return self._session.scalar(query.where(Sighting.key == sighting_key))

    def composite_cards(self, task: Task) -> set[str]:
        """Those that no one sighting can speak for: several sites show them, or they are edited or bound."""
        shared = select(Sighting.card_key).where(Sighting.agent_id == task.agent_id).group_by(Sighting.card_key)
        is_changed = or_(Judgement.edits.is_not(None), Judgement.bound.is_not(None))
        edited = select(Judgement.sighting_key).where(Judgement.task_id == task.id, is_changed)
        of_edited = select(Sighting.card_key).where(Sighting.agent_id == task.agent_id, Sighting.key.in_(edited))
        return {*self._session.scalars(shared.having(func.count() > 1)), *self._session.scalars(of_edited)}

    def candidates(
        self, task: Task, ranks: Collection[int], parts: Sequence[ViewPart], bounds: Sequence[Bound]
    ) -> Sequence[Sequence[Any]]:
        """The card's key, the rank and these parts, of each sighting that no bound rules out.

        A number comes as text on PostgreSQL.
        """
        query = _of_task(task, Sighting.card_key, Judgement.rank, *map(self._part, parts))
        query = query.where(Judgement.rank.in_(ranks), *map(self._may_pass, bounds))
        return self._session.connection().execute(query).all()

    def registry(self, agent_id: int) -> dict[str, Site]:
        query = select(Site).where(Site.agent_id == agent_id).order_by(Site.name)
        return {site.name: site for site in self._session.scalars(query)}

    def yields(self, task_ids: Collection[int], rank: int) -> dict[str, int]:
        """How many of each site's items have this rank in any of these tasks."""
        items = select(Source.site, func.count(Judgement.sighting_key.distinct())).join_from(Judgement, Source)
        query = items.where(Judgement.task_id.in_(task_ids), Judgement.rank == rank).group_by(Source.site)
        return dict(self._session.execute(query).all())

    def delete_cards(self, task: Task, card_keys: Collection[str]) -> int:
        """Take cards from a task. Returns how many of them no other task has, which leave the notebook."""
        connection, of_agent, freed = self._session.connection(), Sighting.agent_id == task.agent_id, 0
        tasks = select(Task.id).where(Task.agent_id == task.agent_id)
        for batch in _batches(card_keys):
            keys = select(Sighting.key).where(of_agent, Sighting.card_key.in_(batch))
            for table in (Judgement, Lookup):
                connection.execute(delete(table).where(table.task_id == task.id, table.sighting_key.in_(keys)))
            is_held = exists().where(Judgement.task_id.in_(tasks), Judgement.sighting_key == Sighting.key)
            held = connection.scalars(select(Sighting.card_key).where(of_agent, Sighting.card_key.in_(batch), is_held))
            spare = set(batch) - set(held)
            connection.execute(delete(Sighting).where(of_agent, Sighting.card_key.in_(spare)))
            freed += len(spare)
        is_marked = exists().where(of_agent, Sighting.key == Mark.sighting_key)
        connection.execute(delete(Mark).where(Mark.agent_id == task.agent_id, ~is_marked))
        is_judged = exists().where(Judgement.task_id == task.id, Judgement.sighting_key == Visit.sighting_key)
        its_own = Visit.source_id.in_(select(Source.id).where(Source.task_id == task.id))
        connection.execute(delete(Visit).where(its_own, Visit.sighting_key.is_not(None), ~is_judged))
        return freed

    @property
    def _is_sqlite(self) -> bool:
        return self._session.get_bind().dialect.name == "sqlite"

    def _part(self, part: ViewPart) -> ColumnElement[Any]:
        if part.field in (WORDS, SITE, FOUND) and part.name != "value":
            return null()
        if part.field == WORDS:
            return func.coalesce(self._part(ViewPart("title")), "", type_=Text) + " " + OWN_TEXT
        if part.field in (SITE, FOUND):
            return Sighting.site.expression if part.field == SITE else OWN_ORIGIN["at"].as_float()
        if self._is_sqlite:
            return _in_sqlite(func.json_extract, part)
        return func.json_extract_path_text(OWN_CELLS, *part)

    def _may_pass(self, bound: Bound) -> ColumnElement[bool]:
        part = ViewPart(bound.field)
        if self._is_sqlite:
            number, kind = self._part(part), _in_sqlite(func.json_type, part)
        else:
            kind = func.json_typeof(func.json_extract_path(OWN_CELLS, *part))
            number = case((kind == "number", cast(self._part(part), Double)))
        within = [number >= bound.low] if bound.low is not None else []
        within += [number <= bound.high] if bound.high is not None else []
        return or_(
            and_(*within),
            self._part(ViewPart(bound.field, "unit")).is_distinct_from(bound.unit),
            self._part(ViewPart(bound.field, "per")).is_distinct_from(bound.per),
            func.coalesce(kind, "").not_in(["integer", "real", "number"]),
        )


def _of_task(task: Task, *columns: Any) -> Select[Any]:
    of_agent = and_(Sighting.agent_id == task.agent_id, Sighting.key == Judgement.sighting_key)
    return select(*columns).join_from(Sighting, Judgement, of_agent).where(Judgement.task_id == task.id)


def _in_sqlite(function: Callable[..., ColumnElement[Any]], part: ViewPart) -> ColumnElement[Any]:
    """SQLite before 3.45 compares a key as it is stored, which may be with escapes or without."""
    spellings = (json.dumps(part.field, ensure_ascii=escaped)[1:-1] for escaped in (False, True))
    keys = dict.fromkeys(key.replace('\\"', "\\u0022") for key in spellings)
    found = [function(OWN_CELLS, f'$."{key}".{part.name}') for key in keys]
    return func.coalesce(*found) if len(found) > 1 else found[0]


def _batches(keys: Collection[str]) -> Iterator[list[str]]:
    listed = sorted(keys)
    return (listed[start : start + _BATCH] for start in range(0, len(listed), _BATCH))
