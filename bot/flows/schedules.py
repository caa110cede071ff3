"""A schedule's life: each occurrence is run once or recorded as skipped, which its owner is told."""

from datetime import UTC, datetime
from functools import partial

from bot.agents.problems import close_problem
from bot.agents.roles import Role, author_of
from bot.flows.execution import runs
from bot.flows.goals import Goal
from bot.flows.graph import Flow, RunCause, RunStatus, ScheduleStatus
from bot.flows.step_kind import shown_time, tell
from bot.language.times import Recurrence
from bot.messages import Button, bold, reply
from bot.outbox import address_of, origin_of, post
from bot.settings import Settings
from bot.tasks.tools import Tools
from bot.wording import shorten
from storage.store import Job, Store
from storage.tables import Run, Schedule

_SKIPS_AT_ONCE = 2000  # keeps a transaction short after a long stop
_MISSED, _OVERLAPS = "I was stopped.", "The last run was still going."


class CannotRun(Exception):
    """The message says why."""


def recurrence_of(schedule: Schedule) -> Recurrence:
    return Recurrence.model_validate(schedule.recurrence)


def goal_of(schedule: Schedule) -> Goal:
    return Goal.model_validate(schedule.goal)


def name_of(schedule: Schedule) -> str:
    return f"Schedule {schedule.id} ({shorten(schedule.title, 60)})"


def enable(store: Store, schedule: Schedule) -> None:
    close_problem(store, runs.problem_of(schedule))
    schedule.status, schedule.failures, schedule.pause_reason = ScheduleStatus.ACTIVE, 0, ""
    _await(store, schedule, _after(recurrence_of(schedule), store.now))


def set_aside(store: Store, schedule: Schedule, status: ScheduleStatus) -> None:
    """A run under way goes on."""
    close_problem(store, runs.problem_of(schedule))
    schedule.status, schedule.next_at, schedule.pause_reason = status, None, ""
    store.wake(schedule, None)


def active_run(store: Store, schedule: Schedule) -> Run | None:
    """Of this schedule, or of its saved flow by any cause."""
    flow_id = goal_of(schedule).flow_id
    owner = (flow_id and store.runs.flow(flow_id)) or schedule
    return next(iter(store.runs.history(owner, 1, RunStatus.ACTIVE)), None)


def start_run(store: Store, settings: Settings, schedule: Schedule, cause: RunCause, due_at: float) -> Run:
    """Raises `CannotRun`."""
    goal = goal_of(schedule)
    if author_of(store, settings, schedule).role is Role.STRANGER:
        raise CannotRun("Its owner may no longer use me here.")
    if (flow := goal.flow(store)) is None:
        raise CannotRun("Its flow was deleted.")
    saved = store.runs.flow(goal.flow_id or 0)
    run = _new_run(store, schedule, cause, flow, due_at=due_at, flow_id=goal.flow_id, saved_by=saved and saved.saved_by)
    run.held_steps = list(schedule.held_steps) if cause is RunCause.SCHEDULE else []
    runs.start(store, settings, run)
    return run


async def run_occurrence(tools: Tools, job: Job) -> None:
    await tools.database.write(partial(_occur, tools.settings, job))


def _occur(settings: Settings, job: Job, store: Store) -> None:
    schedule = store.woken(Schedule, job)
    if schedule is None or schedule.next_at is None:
        return
    recurrence, now = recurrence_of(schedule), store.now
    due: list[float] = [schedule.next_at]
    while (following := _after(recurrence, due[-1])) and following <= now and len(due) < _SKIPS_AT_ONCE:
        due.append(following)
    if following and following <= now:  # one is left over, so that the last job has something to tell of
        _skip(store, settings, schedule, due[:-1], _MISSED)
        _await(store, schedule, due[-1])
        return
    is_timely = now - due[-1] <= settings.late_seconds
    if missed := due[:-1] if is_timely else due:
        _skip(store, settings, schedule, missed, _MISSED)
        _tell_of_missed(store, schedule, missed, offer_run=not is_timely and following is not None)
    if is_timely and active_run(store, schedule):
        _skip(store, settings, schedule, due[-1:], _OVERLAPS)
    elif is_timely:
        try:
            start_run(store, settings, schedule, RunCause.SCHEDULE, due[-1])
        except CannotRun as why:
            _skip(store, settings, schedule, due[-1:], str(why))
            runs.halt_schedule(store, schedule, str(why))
            notice = reply(bold(name_of(schedule)), f" is paused. {why}")
            post(store, address_of(schedule), notice, requester=schedule.author, agent_id=schedule.agent_id)
            return
    _await(store, schedule, following)


def _tell_of_missed(store: Store, schedule: Schedule, missed: list[float], *, offer_run: bool) -> None:
    """Once for a stop, however long."""
    (skipped,) = store.runs.history(schedule, 1)
    count = skipped.occurrences if skipped.occurrences >= _SKIPS_AT_ONCE else len(missed)
    last = shown_time(missed[-1], recurrence_of(schedule).zone, store.now)
    when = f"{count:,} times while I was stopped, last on {last}" if count > 1 else f"on {last}, while I was stopped"
    buttons = [Button("Run now", f"/schedules {schedule.id} run")] * offer_run
    buttons.append(Button("History", f"/schedules {schedule.id} history"))
    text = f" It was due {when}, and I don't catch up."
    tell(store, skipped, bold(f"{name_of(schedule)} was skipped."), text, buttons=tuple(buttons))


def _skip(store: Store, settings: Settings, schedule: Schedule, times: list[float], why: str) -> None:
    """One row for those in a row, so that a long stop doesn't push the real runs out of the history."""
    if not times:
        return
    last = next(iter(store.runs.history(schedule, 1)), None)
    is_more = last and (last.status, last.note) == (RunStatus.SKIPPED, why)
    if last and is_more and _after(recurrence_of(schedule), last.ended_at or 0) == times[0]:
        last.occurrences, last.ended_at = last.occurrences + len(times), times[-1]
        return
    skipped = {"status": RunStatus.SKIPPED, "note": why, "occurrences": len(times), "ended_at": times[-1]}
    store.add(
        _new_run(store, schedule, RunCause.SCHEDULE, Flow(name=schedule.title, steps=()), due_at=times[0], **skipped)
    )
    store.runs.trim(schedule, settings.kept_runs)


def _new_run(store: Store, schedule: Schedule, cause: RunCause, flow: Flow, **more: object) -> Run:
    origin, zone = origin_of(schedule), recurrence_of(schedule).zone
    return runs.new_run(store, origin, schedule.agent_id, cause, flow, zone, schedule_id=schedule.id, **more)


def _await(store: Store, schedule: Schedule, at: float | None) -> None:
    schedule.next_at = at
    if at is None:
        schedule.status = ScheduleStatus.ENDED
    store.wake(schedule, at)


def _after(recurrence: Recurrence, at: float) -> float | None:
    following = recurrence.after(datetime.fromtimestamp(at, UTC))
    return following.timestamp() if following else None
