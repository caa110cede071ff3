"""Sightings, the result cards that they form, and each task's judgement of them.

A sighting holds the latest reading, by whichever task. Before another task overwrites it, that reading is copied into
its own task's judgement. These are the big tables, so rows are plain tuples and writes are in bulk.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json
from sqlalchemy import Executable, Select, Text, and_, bindparam, case, cast, func, null, select, union_all, update
from sqlalchemy.types import UserDefinedType

from storage.queries.base import OfKeys, Queries
from storage.shapes import Bound, Cells, Edits, Opinion, TextOrigin
from storage.tables import Judgement, Mark, Sighting, Task

_BATCH = 500
# For a query that joins a task's judgements to their sightings: what that task read.
OWN_CELLS = func.coalesce(Judgement.cells, Sighting.cells, type_=Sighting.cells.type)
OWN_TEXT = func.coalesce(Judgement.text, Sighting.text)
OWN_ORIGIN = func.coalesce(Judgement.origin, Sighting.origin, type_=Sighting.origin.type)


class Seen(NamedTuple):
    key: str
    card_key: str
    site: str
    language: str
    cells: Cells
    text: str
    origin: TextOrigin
    opinions: dict[str, Opinion]  # by condition


class Judged(NamedTuple):
    task_id: int
    sighting_key: str
    source_id: int | None  # None for a row that a user added
    round: int
    rank: int
    reason: str
    listing: str
    edits: Edits | None = None
    layout: str = ""
    basis: int = 0
    bound: Bound | None = None
    sort_key: str = ""
    failed: int = 0
    untested: int = 0


class _Written(UserDefinedType[str]):
    """JSON that is text already."""

    cache_ok = True


# A sighting's JSON is made and read here, as text: pydantic's parser takes a third of the standard one's time.
_IN_JSON = ("cells", "origin", "opinions")
_SEEN = [cast(getattr(Sighting, name), Text) if name in _IN_JSON else getattr(Sighting, name) for name in Seen._fields]
_READ = ("cells", "text", "origin", "opinions")
_KEPT = [cast(getattr(Judgement, name), Text) for name in _READ]
_JUDGED = [getattr(Judgement, name) for name in Judged._fields]
_OF_AGENT = Sighting.agent_id == bindparam("agent")
_THAT_SIGHTING = and_(_OF_AGENT, Sighting.key == bindparam("that"))
_BY_KEY = OfKeys(lambda among: select(*_SEEN).where(_OF_AGENT, among(Sighting.key)))
_BY_CARD = OfKeys(lambda among: select(*_SEEN).where(_OF_AGENT, among(Sighting.card_key)))
_OF_SITE = select(*_SEEN).join(Task, Task.id == Sighting.task_id).where(_OF_AGENT, Sighting.site == bindparam("site"))
_OF_MEMBERS = _OF_SITE.where(Task.may_sign_in)
_OF_OUTSIDER = _OF_SITE.where(~Task.may_sign_in, Task.author == bindparam("author"))
_BEARERS = select(Mark.mark, Mark.sighting_key).where(Mark.agent_id == bindparam("agent"))
# Two ranges of the index, where "not equal" would read all that lies between them.
_OTHER_LEADS = Mark.lead < bindparam("lead"), Mark.lead > bindparam("lead")
_BY_MARK = OfKeys(lambda among: union_all(*(_BEARERS.where(among(Mark.mark), leads) for leads in _OTHER_LEADS)))
_OF_TASK = Judgement.task_id == bindparam("task")
_JUDGED_BY_KEY = OfKeys(lambda among: select(*_JUDGED).where(_OF_TASK, among(Judgement.sighting_key)))
_READ_BY_KEY = OfKeys(lambda among: select(*_JUDGED, *_KEPT).where(_OF_TASK, among(Judgement.sighting_key)))
_THAT_JUDGEMENT = and_(_OF_TASK, Judgement.sighting_key == bindparam("that"))
_CHANGE_SIGHTING = update(Sighting).where(_THAT_SIGHTING)
_RESIGHT = _CHANGE_SIGHTING.values({name: bindparam(f"new_{name}", type_=_Written()) for name in _IN_JSON})
_KEEP_FOR_ITS_TASK = OfKeys(
    lambda among: (
        update(Judgement)
        .where(_OF_AGENT, among(Sighting.key), Sighting.task_id != bindparam("task"))
        .where(Judgement.task_id == Sighting.task_id, Judgement.sighting_key == Sighting.key)
        .values({name: getattr(Sighting, name) for name in _READ})
    )
)
_DROP_KEPT = OfKeys(
    lambda among: (
        update(Judgement)
        .where(_OF_TASK, among(Judgement.sighting_key), Judgement.text.is_not(None))
        .values(dict.fromkeys(_READ, null()))
    )
)
_RANK_BIT = case({rank: 1 << rank for rank in range(4)}, value=Judgement.rank)  # PostgreSQL can't shift by a bigint
_REJUDGE = update(Judgement).where(_THAT_JUDGEMENT).values(ranks_had=Judgement.ranks_had.bitwise_or(_RANK_BIT))


class ResultQueries(Queries):
    def sightings(self, agent_id: int, keys: Collection[str]) -> dict[str, Seen]:
        """As any task last read them."""
        return {row[0]: _seen(row) for row in self._among(_BY_KEY, keys, agent=agent_id)}

    def sightings_of_task(self, task: Task, keys: Collection[str]) -> dict[str, Seen]:
        return {key: seen for key, (seen, _) in self.readings(task.id, self.sightings(task.agent_id, keys)).items()}

    def readings(self, task_id: int, latest: Mapping[str, Seen]) -> dict[str, tuple[Seen, Judged]]:
        """Those of these sightings that a task has, as it read them."""
        found = {}
        for row in self._among(_READ_BY_KEY, latest, task=task_id):
            judged, kept = Judged._make(row[: len(_JUDGED)]), row[len(_JUDGED) :]
            seen = latest[judged.sighting_key]
            found[seen.key] = seen if kept[0] is None else _seen([*seen[: -len(_READ)], *kept]), judged
        return found

    def sightings_of_site(self, agent_id: int, site: str, *, author: str | None) -> dict[str, Seen]:
        """Those that one outsider's tasks read, or with no `author`, those that members' tasks did."""
        query, which = _OF_MEMBERS if author is None else _OF_OUTSIDER, {"agent": agent_id, "site": site}
        return {row[0]: _seen(row) for row in self._session.connection().execute(query, which | {"author": author})}

    def sightings_of_cards(self, agent_id: int, card_keys: Collection[str]) -> dict[str, Seen]:
        return {row[0]: _seen(row) for row in self._among(_BY_CARD, card_keys, agent=agent_id)}

    def add_sightings(self, task: Task, sightings: Sequence[Seen]) -> None:
        rows = [
            (task.agent_id, task.id, *names, _json(cells), text, _json(origin), _json(opinions))
            for *names, cells, text, origin, opinions in sightings
        ]
        self._insert_tuples(Sighting, ("agent_id", "task_id", *Seen._fields), rows)

    def update_sightings(self, task: Task, sightings: Sequence[Seen]) -> None:
        """For this task alone: every other keeps what it read."""
        keys = [seen.key for seen in sightings]
        for query in (_KEEP_FOR_ITS_TASK, _DROP_KEPT):
            for statement, batch in self._batches(query, keys):
                self._session.connection().execute(statement, batch | {"agent": task.agent_id, "task": task.id})
        rows = [
            {"agent": task.agent_id, "that": seen.key, "task_id": task.id, "text": seen.text}
            | {f"new_{name}": _json(getattr(seen, name)) for name in _IN_JSON}
            for seen in sightings
        ]
        self._many(_RESIGHT, rows)

    def move_to_cards(self, agent_id: int, card_keys: Mapping[str, str]) -> None:
        rows = [{"agent": agent_id, "that": key, "card_key": card_key} for key, card_key in card_keys.items()]
        self._many(_CHANGE_SIGHTING, rows)

    def add_marks(self, agent_id: int, marks: Iterable[tuple[str, int, str]]) -> None:
        """Each with its lead and its sighting's key."""
        self._insert_tuples(Mark, ("agent_id", "mark", "lead", "sighting_key"), [(agent_id, *mark) for mark in marks])

    def marked(self, agent_id: int, marks: Collection[str], *, but_lead: int) -> dict[str, set[str]]:
        """The keys of the sightings that bear each mark."""
        bearers: dict[str, set[str]] = {}
        for mark, key in self._among(_BY_MARK, marks, agent=agent_id, lead=but_lead):
            bearers.setdefault(mark, set()).add(key)
        return bearers

    def judgements(self, task_id: int, keys: Collection[str]) -> dict[str, Judged]:
        return {row[1]: Judged._make(row) for row in self._among(_JUDGED_BY_KEY, keys, task=task_id)}

    def add_judgements(self, judgements: Sequence[Judged]) -> None:
        rows = [tuple(_json(part) if isinstance(part, dict) else part for part in judged) for judged in judgements]
        self._insert_tuples(Judgement, Judged._fields, rows)

    def update_judgements(self, judgements: Sequence[Judged]) -> None:
        """Leaves a user's edits alone, and notes the rank that each had."""
        changing = [name for name in Judged._fields[2:] if name != "edits"]
        rows = [
            {"task": judged.task_id, "that": judged.sighting_key} | {name: getattr(judged, name) for name in changing}
            for judged in judgements
        ]
        self._many(_REJUDGE, rows)

    def has_opinions(self, task: Task) -> bool:
        query = select(Sighting.key).join(Judgement, Sighting.key == Judgement.sighting_key)
        theirs = query.where(Sighting.agent_id == task.agent_id, Judgement.task_id == task.id)
        opinions = cast(func.coalesce(Judgement.opinions, Sighting.opinions), Text)
        return self._session.scalar(theirs.where(opinions != "{}").limit(1)) is not None

    def counts(self, task: Task) -> dict[int, int]:
        """How many of a task's cards have each rank."""
        cards = _cards(task.agent_id, [task.id]).subquery()
        return dict(self._session.execute(select(cards.c.rank, func.count()).group_by(cards.c.rank)).all())

    def count_sightings(self, task_id: int, rank: int) -> int:
        query = select(func.count()).where(Judgement.task_id == task_id, Judgement.rank == rank)
        return self._session.scalar(query) or 0

    def point_counts(self, task_id: int) -> Sequence[tuple[int, int, int, int]]:
        """Each combination of a rank, failed points and untested points, with its number of sightings."""
        parts = Judgement.rank, Judgement.failed, Judgement.untested
        query = select(*parts, func.count()).where(Judgement.task_id == task_id).group_by(*parts)
        return [(rank, failed, untested, count) for rank, failed, untested, count in self._session.execute(query)]

    def contenders(self, task: Task, rank: int, failed: int) -> Sequence[tuple[str, str, bool]]:
        """The card, the key, and whether it has the rank, of each sighting with that rank or just that failure."""
        query = select(Sighting.card_key, Sighting.key, Judgement.rank == rank)
        query = query.join(Judgement, and_(Sighting.agent_id == task.agent_id, Sighting.key == Judgement.sighting_key))
        query = query.where(Judgement.task_id == task.id, (Judgement.rank == rank) | (Judgement.failed == failed))
        rows = self._session.execute(query.order_by(Judgement.sort_key, Sighting.card_key))
        return [(card_key, key, bool(has_rank)) for card_key, key, has_rank in rows]

    def card_keys(
        self, agent_id: int, task_ids: Collection[int], ranks: Sequence[int], start: int = 0, count: int | None = None
    ) -> list[str]:
        """The cards of these tasks that have these ranks, in that order, and the best of each rank first."""
        rank = func.min(Judgement.rank)
        order = case({each: place for place, each in enumerate(ranks)}, value=rank)
        query = (
            _cards(agent_id, task_ids)
            .having(rank.in_(ranks))
            .order_by(order, func.min(Judgement.sort_key), Sighting.card_key)
        )
        return list(self._session.scalars(query.offset(start).limit(count)))

    def cards(
        self, agent_id: int, task_ids: Collection[int], card_keys: Sequence[str]
    ) -> Iterator[list[tuple[Seen, Judged]]]:
        """For each card in turn, its sightings as each of these tasks read and judged them. Memory stays flat."""
        for start in range(0, len(card_keys), _BATCH):
            cards: dict[str, list[tuple[Seen, Judged]]] = {key: [] for key in card_keys[start : start + _BATCH]}
            sightings = self.sightings_of_cards(agent_id, cards)
            for task_id in task_ids:
                for seen, judged in self.readings(task_id, sightings).values():
                    cards[seen.card_key].append((seen, judged))
            yield from cards.values()

    def _many(self, statement: Executable, rows: Sequence[dict[str, Any]]) -> None:
        if rows:
            self._session.connection().execute(statement, rows)


def _seen(row: Sequence[Any]) -> Seen:
    key, card_key, site, language, cells, text, origin, opinions = row
    return Seen(key, card_key, site, language, from_json(cells), text, from_json(origin), from_json(opinions))


def _json(value: object) -> str:
    return to_json(value).decode()


def _cards(agent_id: int, task_ids: Collection[int]) -> Select[str, int]:
    return (
        select(Sighting.card_key, func.min(Judgement.rank).label("rank"))
        .join(Judgement, and_(Sighting.agent_id == agent_id, Sighting.key == Judgement.sighting_key))
        .where(Judgement.task_id.in_(task_ids))
        .group_by(Sighting.card_key)
    )
