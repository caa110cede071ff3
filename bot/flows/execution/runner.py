"""Runs one step as a job. A step is marked as running before any side effect, so none can happen twice."""

import logging
from copy import deepcopy
from dataclasses import dataclass
from functools import partial

from pydantic import ValidationError

from bot.agents.credits import CapReached
from bot.clock import local_time
from bot.flows.execution import approvals, runs
from bot.flows.execution.provenance import provenance_of
from bot.flows.graph import OPEN, PLANS, RunCause, RunStatus, Step, StepStatus
from bot.flows.step_kind import (
    Ask,
    Context,
    Descend,
    Done,
    Result,
    StepFailed,
    StepGap,
    StepKind,
    StepWork,
    Then,
    Wait,
    tell,
)
from bot.flows.steps import KINDS
from bot.flows.templates import TemplateFault, fill
from bot.messages import bold
from bot.tasks.tools import Tools
from storage.errors import StorageError
from storage.store import Job, Store
from storage.tables import Json, Run, StepRun

log = logging.getLogger(__name__)

_BUG = StepFailed("Something went wrong on my side; the bot's log has the cause.")
_KEPT_LOG_LINES = 200

_Notes = tuple[Json, list[str], list[str]]  # a step's memo, log and files


@dataclass(frozen=True)
class _Begun:
    context: Context
    work: StepWork


@dataclass(frozen=True)
class _Unfilled:
    step: Step
    variables: Json


async def run_step(tools: Tools, job: Job) -> None:
    try:
        begun = await tools.database.write(partial(_wake, tools, job, None))
        if isinstance(begun, _Unfilled):
            begun = await tools.database.write(partial(_wake, tools, job, await _filled(begun)))
        while isinstance(begun, _Begun):
            try:
                result = await begun.work.do()
            except CapReached as cap:
                result = StepFailed(str(cap))
            # What was done can't be done again, so its result waits out an outage.
            kept = deepcopy(_notes_of(begun.context))
            begun = await tools.database.write_patiently(partial(_resume, job, begun.context, kept, result))
    except StorageError:
        raise
    except Exception:
        log.exception("Step %d failed", job.row_id)
        await tools.database.write(partial(_give_up, tools, job))


async def expire_run(tools: Tools, job: Job) -> None:
    def expire(store: Store) -> None:
        if run := store.woken(Run, job):
            left = (runs.label_of(row) for row in store.runs.level(run.id, None, 0) if row.status in OPEN)
            why = f"It has run for {tools.settings.plan_days} days. Not done: {'; '.join(left)}."
            runs.end(store, tools.settings, run, RunStatus.EXPIRED, why)

    await tools.database.write(expire)


async def _filled(unfilled: _Unfilled) -> Json | StepFailed:
    """A saved flow's settings are templates. Filling them has no effect, so it needs no mark."""
    kind = KINDS[unfilled.step.kind]
    try:
        settings = await fill(unfilled.step.settings, unfilled.variables, kind.literal)
        kind.model_validate(settings)
    except TemplateFault as fault:
        return StepFailed(str(fault))
    except ValidationError as error:
        wrong = error.errors()[0]
        return StepFailed(f"Its setting {'.'.join(map(str, wrong['loc']))} came out wrong: {wrong['msg']}.")
    return settings


def _wake(tools: Tools, job: Job, filled: Json | StepFailed | None, store: Store) -> _Begun | _Unfilled | None:
    if (row := store.woken(StepRun, job)) is None:
        return None
    context = _context(store, tools, row)
    run, overdue = context.run, store.now - (row.wake_at or 0) > tools.settings.late_seconds
    is_unbegun = run.cause == RunCause.SCHEDULE and row.status == StepStatus.DUE and overdue and not row.step["after"]
    if row.status == StepStatus.RUNNING or is_unbegun:
        _interrupt(context)
        return None
    step = runs.step_of(row)
    if row.status == StepStatus.DUE:
        if run.saved_by and filled is None:
            return _Unfilled(step, context.variables)
        row.started_at = store.now
    if isinstance(filled, StepFailed):
        return _apply(context, filled)
    if filled is not None:
        context.memo["settings"] = filled
    row.late |= overdue
    return _apply(context, _next(context, KINDS[step.kind].model_validate(context.memo.get("settings", step.settings))))


def _next(context: Context, kind: StepKind) -> Result:
    if refusal := approvals.refusal(context):
        return refusal
    if kind.reaches_hosts and context.run.saved_by:  # only a saved flow has templates
        context.provenance = provenance_of(context)
    memo, result = deepcopy(context.memo) if context.is_held else context.memo, kind.run(context)
    if isinstance(result, StepWork) and result.acts_outside and (held := context.ask_if_held(kind.describe())):
        context.memo = memo
        return held
    return result


def _notes_of(context: Context) -> _Notes:
    return context.memo, context.log, context.files


def _resume(job: Job, before: Context, kept: _Notes, result: Result, store: Store) -> _Begun | None:
    if (row := store.woken(StepRun, job)) is None:  # the run ended meanwhile
        return None
    context = _context(store, before.tools, row)
    # A try that could not commit may have changed them. Further work may hold on to the same objects.
    memo, before.log[:], before.files[:] = deepcopy(kept)
    before.memo.clear()
    before.memo.update(memo)
    context.memo, context.log, context.files = _notes_of(before)
    return _apply(context, result)


def _give_up(tools: Tools, job: Job, store: Store) -> None:
    if row := store.woken(StepRun, job):
        _apply(_context(store, tools, row), _BUG)


def _context(store: Store, tools: Tools, row: StepRun) -> Context:
    kept = deepcopy(row.memo), list(row.result.get("log", [])), list(row.result.get("files", []))
    run = store.runs.locked(row.run_id)
    due = local_time(run.due_at, run.zone)
    about = {"id": run.id, "date": f"{due:%Y-%m-%d}", "time": f"{due:%H:%M}", "zone": run.zone, "author": run.author}
    return Context(store, tools, run, row, {"run": about} | _variables(store, row), *kept)


def _variables(store: Store, row: StepRun) -> Json:
    parent = store.runs.step(row.parent_id) if row.parent_id is not None else None
    outer = _variables(store, parent) | parent.memo["variables"] if parent else {}
    return outer | runs.outputs(store.runs.level(row.run_id, row.parent_id, row.round))


def _apply(context: Context, result: Result) -> _Begun | None:
    store, row = context.store, context.row
    while isinstance(result, Then):
        result = result.do(context)
    row.waits_for = ""
    row.result = {"log": context.log[-_KEPT_LOG_LINES:], "files": list(context.files)}
    match result:
        case StepWork():
            row.status, context.memo["acts_outside"] = StepStatus.RUNNING, result.acts_outside
        case Wait():
            row.status, row.waits_for, row.note = StepStatus.WAITING, result.waits_for, result.note
            store.wake(row, result.until)
        case Ask():
            row.status = StepStatus.WAITING
            approvals.ask(context, result, runs.name_of(context.run))
        case Descend():
            context.memo |= {"variables": result.variables, "rounds": context.memo.get("rounds", 0) + 1}
            row.status = StepStatus.WAITING
            store.wake(row, None)
    row.memo = deepcopy(context.memo)
    if isinstance(result, Descend):
        runs.enter(store, context.tools.settings, context.run, runs.step_of(row).body, row.id, row.memo["rounds"])
    elif isinstance(result, Done | StepGap | StepFailed):
        _close(context, result)
    return _Begun(context, result) if isinstance(result, StepWork) else None


def _close(context: Context, result: Done | StepGap | StepFailed) -> None:
    store, settings, run, row = context.store, context.tools.settings, context.run, context.row
    row.status = {Done: StepStatus.DONE, StepGap: StepStatus.GAP, StepFailed: StepStatus.FAILED}[type(result)]
    row.note = result.note
    store.wake(row, None)
    if isinstance(result, Done):
        row.outcome, row.result = result.outcome, row.result | {"output": result.output}
    elif run.cause in PLANS:  # its other steps may be days away, so this can't wait for a report
        tell(
            store,
            run,
            bold(f"Plan {run.id}, step {row.step['id']} was not done."),
            f" {runs.label_of(row)}. {result.note}",
        )
    elif isinstance(result, StepFailed):
        runs.end(store, settings, run, RunStatus.FAILED, f"Step {row.step['id']} failed. {result.note}")
        return
    runs.advance(store, settings, run, row.parent_id, row.round)


def _interrupt(context: Context) -> None:
    row = context.row
    acted_outside = row.status == StepStatus.RUNNING and bool(row.memo.get("acts_outside"))
    row.status = StepStatus.INTERRUPTED
    context.store.wake(row, None)
    may = " It may or may not have taken effect." * acted_outside
    why = f"I was stopped in the step “{runs.label_of(row)}”, and won't repeat it.{may}"
    runs.end(
        context.store, context.tools.settings, context.run, RunStatus.INTERRUPTED, why, acted_outside=acted_outside
    )
