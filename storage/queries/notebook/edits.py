"""What users changed in a table or added to it."""

from collections.abc import Collection, Mapping, Sequence

from sqlalchemy import and_, bindparam, delete, func, select, update

from storage.queries.base import Queries
from storage.shapes import Edits
from storage.tables import Judgement, Outgoing, Sighting, Task
from storage.tables.edits import Lookup, Upload


class EditQueries(Queries):
    def save(self, task_id: int, edits: Mapping[str, Edits | None]) -> None:
        """Replace a task's edits of these sightings."""
        that = and_(Judgement.task_id == task_id, Judgement.sighting_key == bindparam("that"))
        if rows := [{"that": key, "edits": each} for key, each in edits.items()]:
            self._session.connection().execute(update(Judgement).where(that), rows)

    def edited_cards(self, agent_id: int) -> dict[int, list[str]]:
        """By task."""
        query = select(Judgement.task_id, Sighting.card_key).select_from(Judgement).join(Task).distinct()
        query = query.join(Sighting, and_(Sighting.agent_id == agent_id, Sighting.key == Judgement.sighting_key))
        cards: dict[int, list[str]] = {}
        for task_id, key in self._session.execute(query.where(Task.agent_id == agent_id, Judgement.edits.is_not(None))):
            cards.setdefault(task_id, []).append(key)
        return cards

    def ranks_had(self, task_id: int) -> dict[str, int]:
        """By sighting, a bit for each rank that it had before its present one."""
        query = select(Judgement.sighting_key, Judgement.ranks_had)
        return dict(self._session.execute(query.where(Judgement.task_id == task_id, Judgement.ranks_had > 0)).all())

    def first_export(self, agent_id: int, task_ids: Collection[int]) -> float | None:
        """When a file of any of these tasks was first ordered, as far as the outbox remembers."""
        query = select(Outgoing.created_at, Outgoing.export).order_by(Outgoing.id)
        orders = self._session.execute(query.where(Outgoing.agent_id == agent_id, Outgoing.export.is_not(None))).all()
        return next(
            (at for at, order in orders if any(each in task_ids for each in (order or {}).get("tasks", ()))), None
        )

    def upload(self, agent_id: int, authors: Collection[str]) -> Upload | None:
        query = select(Upload).where(Upload.agent_id == agent_id, Upload.author.in_(authors))
        return self._session.scalar(query.order_by(Upload.id.desc()).limit(1).with_for_update())

    def forget_uploads(self, authors: Collection[str], before: float = 0) -> None:
        """Those of these authors, and everybody's old ones."""
        self._session.execute(delete(Upload).where(Upload.author.in_(authors) | (Upload.created_at < before)))

    def lookups(self, task_id: int) -> dict[tuple[str, str], str]:
        """The outcomes by sighting and field."""
        query = select(Lookup.sighting_key, Lookup.field, Lookup.outcome).where(Lookup.task_id == task_id)
        return {(key, field): outcome for key, field, outcome in self._session.execute(query)}

    def note_lookup(self, task_id: int, key: str, field: str, outcome: str, searches: int = 0) -> None:
        if known := self._session.get(Lookup, (task_id, key, field)):
            known.outcome, known.searches = outcome, known.searches + searches
        else:
            self._session.add(
                Lookup(task_id=task_id, sighting_key=key, field=field, outcome=outcome, searches=searches)
            )

    def restate_lookups(self, task_id: int, fields: Collection[str], outcomes: Sequence[str], outcome: str) -> None:
        those = and_(Lookup.task_id == task_id, Lookup.field.in_(fields), Lookup.outcome.in_(outcomes))
        self._session.execute(update(Lookup).where(those).values(outcome=outcome))

    def reopen_lookups(self, task_id: int, keys: Collection[str], outcome: str) -> None:
        those = and_(Lookup.task_id == task_id, Lookup.sighting_key == bindparam("that"))
        if rows := [{"that": key} for key in keys]:
            self._session.connection().execute(update(Lookup).where(those).values(outcome=outcome), rows)

    def lookup_counts(self, task_id: int) -> dict[tuple[str, str], int]:
        """How many rows have each field and outcome."""
        query = select(Lookup.field, Lookup.outcome, func.count()).where(Lookup.task_id == task_id)
        counts = self._session.execute(query.group_by(Lookup.field, Lookup.outcome))
        return {(field, outcome): count for field, outcome, count in counts}

    def searches(self, task_id: int) -> int:
        return self._session.scalar(select(func.sum(Lookup.searches)).where(Lookup.task_id == task_id)) or 0
