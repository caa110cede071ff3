"""Schedules, saved flows, runs and their steps."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, delete, select

from storage.queries.base import Queries
from storage.queries.chats import ChatPlace
from storage.tables import FlowDraft, Run, SavedFlow, Schedule, StepRun


class RunQueries(Queries):
    def get(self, run_id: int) -> Run | None:
        return self._session.get(Run, run_id)

    def locked(self, run_id: int) -> Run:
        return self._session.get_one(Run, run_id, with_for_update=True)

    def with_status(self, status: str, agent_id: int | None = None) -> list[Run]:
        query = select(Run).where(Run.status == status).order_by(Run.id)
        return list(self._session.scalars(query if agent_id is None else query.where(Run.agent_id == agent_id)))

    def history(self, of: Schedule | SavedFlow, count: int, status: str | None = None) -> list[Run]:
        """Newest first."""
        query = select(Run).where(_of(of)).order_by(Run.id.desc()).limit(count)
        return list(self._session.scalars(query if status is None else query.where(Run.status == status)))

    def trim(self, of: Schedule | SavedFlow, kept: int) -> None:
        """Forget all but the latest runs, and any that has not ended."""
        older = self._session.execute(select(Run.id, Run.ended_at).where(_of(of)).order_by(Run.id.desc()).offset(kept))
        if ended := [run_id for run_id, ended_at in older if ended_at is not None]:
            self._session.execute(delete(StepRun).where(StepRun.run_id.in_(ended)))
            self._session.execute(delete(Run).where(Run.id.in_(ended)))

    def step(self, step_id: int) -> StepRun | None:
        return self._session.get(StepRun, step_id)

    def steps(self, run_id: int) -> list[StepRun]:
        """All of them, those of bodies too."""
        return list(self._session.scalars(select(StepRun).where(StepRun.run_id == run_id).order_by(StepRun.id)))

    def level(self, run_id: int, parent_id: int | None, round: int) -> list[StepRun]:
        """The run's own steps, or one round of a step's body."""
        query = select(StepRun).filter_by(run_id=run_id, parent_id=parent_id, round=round)
        return list(self._session.scalars(query.order_by(StepRun.id)))

    def memo_values(self, run_id: int, step_ids: Collection[str], key: str) -> set[str | None]:
        """What these steps of a run have under a key of their memos, in all their rounds."""
        query = select(StepRun.memo[key].as_string()).where(StepRun.run_id == run_id, StepRun.started_at.is_not(None))
        query = query.where(StepRun.step["id"].as_string().in_(step_ids), StepRun.wake_at.is_(None))
        return set(self._session.scalars(query.distinct()))

    def waiting_in_chat(self, place: ChatPlace, waits_for: str) -> list[StepRun]:
        query = select(StepRun).join(Run).where(StepRun.waits_for == waits_for, Run.platform == place.platform)
        return list(self._session.scalars(query.where(Run.chat == place.chat).order_by(StepRun.id)))

    def any_in_chat(self, place: ChatPlace, status: str) -> bool:
        query = select(Run.id).filter_by(status=status, platform=place.platform, chat=place.chat)
        return self._session.scalar(query.limit(1)) is not None

    def schedule(self, schedule_id: int) -> Schedule | None:
        return self._session.get(Schedule, schedule_id, with_for_update=True)

    def schedules(self, statuses: Collection[str], agent_id: int | None = None) -> list[Schedule]:
        query = select(Schedule).where(Schedule.status.in_(statuses)).order_by(Schedule.id)
        return list(self._session.scalars(query if agent_id is None else query.where(Schedule.agent_id == agent_id)))

    def flow(self, flow_id: int) -> SavedFlow | None:
        return self._session.get(SavedFlow, flow_id, with_for_update=True)

    def draft(self, agent_id: int, author: str) -> FlowDraft | None:
        return self._session.get(FlowDraft, (agent_id, author))

    def flows(self, agent_id: int) -> list[SavedFlow]:
        return list(
            self._session.scalars(select(SavedFlow).where(SavedFlow.agent_id == agent_id).order_by(SavedFlow.id))
        )


def _of(owner: Schedule | SavedFlow) -> ColumnElement[bool]:
    return (Run.schedule_id if isinstance(owner, Schedule) else Run.flow_id) == owner.id
