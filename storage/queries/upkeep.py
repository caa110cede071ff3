"""Pruning, erasure, and the counts that an operator watches."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, and_, exists, func, or_, select
from sqlalchemy.orm import InstrumentedAttribute

from storage.queries.cascades import delete_rows
from storage.queries.erasure import ErasureQueries
from storage.tables import (
    Charge,
    OneTimeCode,
    Outgoing,
    Problem,
    Received,
    Run,
    Schedule,
    StepRun,
    StoredAgent,
    StoredQuestion,
    Table,
    Task,
    UndoStep,
    Waking,
    WrongGuess,
)
from storage.tables.upkeep import IdempotencyKey
from storage.tables.views import StoredView
from storage.tables.watches import Copy

PRUNED = (Received, Outgoing, StoredQuestion, UndoStep, Copy, IdempotencyKey, StoredView, Problem, Run, Schedule)
_PRUNED_AT_ONCE = 500


class Census(NamedTuple):
    tasks: dict[str, int]  # by status, as are the next two
    runs: dict[str, int]
    schedules: dict[str, int]
    unsent: dict[str, int]  # by platform
    cards: int
    open_problems: int
    dollars: float
    longest_overdue: float  # seconds that a schedule or step has been due without beginning


class UpkeepQueries(ErasureQueries):
    def prune(self, table: type[Table], before: float, *, unread_platform: str, over: Collection[str]) -> bool:
        """Delete a batch of the rows that have served their purpose. Returns whether there was any.

        Nobody reads the messages for `unread_platform`, and a schedule whose status is in `over` never runs again.
        """
        recent_run = exists().where(Run.schedule_id == Schedule.id, or_(Run.ended_at.is_(None), Run.ended_at >= before))
        was_sent = and_(Outgoing.pending.is_(False), Outgoing.created_at < before)
        stale: dict[type[Table], ColumnElement[bool]] = {
            Received: Received.at < before,
            Outgoing: or_(was_sent, Outgoing.platform == unread_platform),
            StoredQuestion: StoredQuestion.asked_at < before,
            UndoStep: UndoStep.at < before,
            Copy: Copy.at < before,
            IdempotencyKey: IdempotencyKey.at < before,
            StoredView: and_(StoredView.name.is_(None), StoredView.created_at < before),
            Problem: and_(Problem.open_cause.is_(None), Problem.opened_at < before),
            Run: and_(Run.ended_at < before, Run.schedule_id.is_(None), Run.flow_id.is_(None)),
            Schedule: and_(Schedule.status.in_(over), Schedule.created_at < before, ~recent_run),
        }
        key: list[Any] = list(table.__table__.primary_key)
        if found := self._session.execute(select(*key).where(stale[table]).limit(_PRUNED_AT_ONCE)).all():
            # Column by column, since SQLite uses no index for a list of tuples.
            among = (column.in_({row[place] for row in found}) for place, column in enumerate(key))
            delete_rows(self._session, table.__table__, and_(stale[table], *among))
        return bool(found)

    def prune_codes(self, now: float, guessed_before: float) -> None:
        delete_rows(self._session, OneTimeCode.__table__, OneTimeCode.expires_at < now)
        delete_rows(self._session, WrongGuess.__table__, WrongGuess.at < guessed_before)

    def waiting(self) -> Iterator[Waking]:
        """Every row that a job should come for, however far ahead."""
        for table in Waking.__subclasses__():
            yield from self._session.scalars(select(table).where(table.wake_at.is_not(None))).all()

    def unsent_keys(self) -> set[str]:
        return set(self._session.scalars(select(Outgoing.key).where(Outgoing.pending.is_(True))))

    def census(self, now: float, *, begun: str) -> Census:
        """A step whose status is `begun` is under way, and so not overdue."""
        scalar = self._session.scalar
        due = (
            scalar(select(func.min(Schedule.wake_at))),
            scalar(select(func.min(StepRun.wake_at)).where(StepRun.status != begun)),
        )
        return Census(
            tasks=self._counts(Task.status),
            runs=self._counts(Run.status),
            schedules=self._counts(Schedule.status),
            unsent=self._counts(Outgoing.platform, Outgoing.pending.is_(True)),
            cards=scalar(select(func.sum(StoredAgent.card_count))) or 0,
            open_problems=scalar(select(func.count(Problem.open_cause))) or 0,
            dollars=scalar(select(func.sum(Charge.dollars))) or 0,
            longest_overdue=now - min([now, *(at for at in due if at is not None)]),
        )

    def _counts(self, by: InstrumentedAttribute[str], *which: ColumnElement[bool]) -> dict[str, int]:
        return dict(self._session.execute(select(by, func.count()).where(*which).group_by(by)).all())
