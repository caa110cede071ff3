"""A run's state: starting it, moving on from each step that ends, and ending it. All inside one transaction."""

from collections.abc import Sequence

from bot.agents.problems import open_problem
from bot.flows.execution import approvals
from bot.flows.execution.trace import trace_of
from bot.flows.graph import OPEN, PLANS, Flow, RunCause, RunStatus, ScheduleStatus, Step, StepStatus
from bot.flows.step_kind import tell
from bot.flows.steps import KINDS, description_of
from bot.messages import Button, Origin, bold
from bot.outbox import authored_by
from bot.settings import Settings
from bot.wording import shorten
from storage.store import Store
from storage.tables import Json, Run, Schedule, StepRun

_DAY = 86_400
_SETBACKS = (RunStatus.NOT_DONE, RunStatus.FAILED, RunStatus.INTERRUPTED)


def new_run(store: Store, origin: Origin, agent_id: int, cause: RunCause, flow: Flow, zone: str, **more: object) -> Run:
    """Not yet stored or started."""
    columns = {"title": flow.name, "status": RunStatus.ACTIVE, "due_at": store.now} | authored_by(origin) | more
    return Run(**columns, agent_id=agent_id, cause=cause, flow=flow.model_dump(mode="json"), zone=zone)


def start(store: Store, settings: Settings, run: Run) -> None:
    store.add(run)
    steps = Flow.model_validate(run.flow).steps
    if run.cause in PLANS:  # work that was merely postponed gets its days from its time on
        store.wake(run, ((len(steps) == 1 and steps[0].at) or store.now) + settings.plan_days * _DAY)
    enter(store, settings, run, steps, None, 0)


def enter(store: Store, settings: Settings, run: Run, steps: Sequence[Step], parent_id: int | None, round: int) -> None:
    """Begin the run's own steps, or a round of one step's body."""
    for step in steps:
        store.add(
            StepRun(run_id=run.id, parent_id=parent_id, round=round, step=step.stored(), status=StepStatus.PENDING)
        )
    advance(store, settings, run, parent_id, round)


def advance(store: Store, settings: Settings, run: Run, parent_id: int | None, round: int) -> None:
    """Queue the steps whose turn has come, skip those on untaken branches, and close what has ended."""
    rows = {row.step["id"]: row for row in store.runs.level(run.id, parent_id, round)}
    while row := next((each for each in rows.values() if _is_ready(each, rows)), None):
        step = step_of(row)
        taken = (
            rows[source].status == StepStatus.DONE and branch in ("", rows[source].outcome)
            for source, branch in step.edges
        )
        if not step.edges or any(taken) or KINDS[step.kind].runs_regardless:
            row.status = StepStatus.DUE
            store.wake(row, max(step.at or 0, store.now))
        else:
            row.status = StepStatus.SKIPPED
    if any(row.status in OPEN for row in rows.values()):
        return
    if parent_id is not None and (parent := store.runs.step(parent_id)):
        parent.memo = parent.memo | {"body": outputs(list(rows.values()))}
        store.wake(parent, store.now)
    elif run.cause in PLANS:
        end(store, settings, run, RunStatus.DONE)
    elif run.report is None:
        end(store, settings, run, RunStatus.NOT_DONE, "It left no report.")
    elif faults := run.report["faults"]:
        end(store, settings, run, RunStatus.NOT_DONE, "\n".join([*faults, *run.report["gaps"]]))
    else:
        run.note = "\n".join(run.report["gaps"])
        end(store, settings, run, RunStatus.DONE)


def end(
    store: Store, settings: Settings, run: Run, status: RunStatus, why: str = "", *, acted_outside: bool = False
) -> None:
    """With a `why`, its author is told, once."""
    for row in store.runs.steps(run.id):
        if row.status in OPEN:
            if row.status != StepStatus.PENDING:
                KINDS[row.step["kind"]].abandon(store, row)
                approvals.withdraw(store, row)
            row.status, row.waits_for = StepStatus.CANCELLED, ""
            store.wake(row, None)
    run.status, run.note, run.ended_at = status, why or run.note, store.now
    store.wake(run, None)
    paused, buttons = "", list[Button]()
    if run.schedule_id is not None and (schedule := store.runs.schedule(run.schedule_id)):
        paused = _count_against(store, settings, schedule, status, acted_outside=acted_outside)
        buttons = [Button("History", f"/schedules {schedule.id} history")]
        buttons += [Button("Enable", f"/schedules {schedule.id} enable")] * bool(paused)
        store.runs.trim(schedule, settings.kept_runs)
    if run.flow_id is not None and (flow := store.runs.flow(run.flow_id)):
        store.runs.trim(flow, settings.kept_runs)
    if run.cause == RunCause.TEST and status is not RunStatus.CANCELLED:
        text, picture = trace_of(store, run)
        buttons = [Button("Repair", f"/flows {run.flow_id} repair")] * bool(why and settings.model)
        tell(
            store,
            run,
            bold(f"{name_of(run)}, a test: {status}."),
            f" {why}".rstrip(),
            f"\n{text}",
            buttons=tuple(buttons),
            export=picture,
        )
    elif why:
        tell(store, run, bold(f"{name_of(run)}: {status}."), f" {why}{paused}", buttons=tuple(buttons))


def halt_schedule(store: Store, schedule: Schedule, reason: str) -> None:
    """It pauses itself."""
    schedule.status, schedule.pause_reason, schedule.next_at = ScheduleStatus.PAUSED, reason, None
    store.wake(schedule, None)
    open_problem(store, problem_of(schedule), f"Schedule {schedule.id} paused itself. {reason}", schedule.agent_id)


def problem_of(schedule: Schedule) -> str:
    return f"schedule {schedule.id} stopped"


def name_of(run: Run) -> str:
    kind = f"Schedule {run.schedule_id}" if run.schedule_id else f"{'Plan' if run.cause in PLANS else 'Run'} {run.id}"
    return f"{kind} ({shorten(run.title, 60)})"


def step_of(row: StepRun) -> Step:
    return Step.model_validate(row.step)


def label_of(row: StepRun) -> str:
    return shorten(description_of(step_of(row)), 80)


def outputs(rows: Sequence[StepRun]) -> Json:
    return {row.step["id"]: row.result.get("output") for row in rows if row.status not in OPEN}


def _is_ready(row: StepRun, rows: dict[str, StepRun]) -> bool:
    return row.status == StepStatus.PENDING and all(rows[source].status not in OPEN for source, _ in step_of(row).edges)


def _count_against(
    store: Store, settings: Settings, schedule: Schedule, status: RunStatus, *, acted_outside: bool
) -> str:
    """Returns what to tell the owner, if that pauses it."""
    schedule.failures = 0 if status is RunStatus.DONE else schedule.failures + (status in _SETBACKS)
    if schedule.status != ScheduleStatus.ACTIVE or status not in _SETBACKS:
        return ""
    if acted_outside:
        reason = "A step that acts outside was cut short; check whether it did."
    elif schedule.failures >= settings.max_failed_runs:
        reason = f"{schedule.failures} runs in a row were not done."
    else:
        return ""
    halt_schedule(store, schedule, reason)
    return f"\nThe schedule is paused until you enable it. {reason}"
