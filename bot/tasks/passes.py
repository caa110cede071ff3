"""Runs a pass as a job, and decides what follows it: another pass, a pause or the end."""

import logging
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from bot.agents.credits import CapReached
from bot.notebook.progress import progress_of
from bot.settings import Settings
from bot.tasks import lifecycle
from bot.tasks.kinds import task_kind
from bot.tasks.messages import reports
from bot.tasks.pause_rules import Stop, notebook_is_full, reason_to_pause, search_is_down
from bot.tasks.results.reassessment import repair_judging, settle
from bot.tasks.search.outages import note_outage
from bot.tasks.state import PASS_JOB, NotebookFull, Overtaken, PassClaim, Status, schedule_pass
from bot.tasks.strategies import strategy_of
from bot.tasks.strategy import PassOutcome
from bot.tasks.tools import Tools
from storage.database import Database
from storage.errors import StorageError
from storage.store import Job, Store
from storage.tables import StoredAgent, Task

log = logging.getLogger(__name__)


@dataclass
class _Outcome(PassOutcome):
    before: object = None  # the cards and the note as the pass found them
    failed: bool = False


async def run_pass(tools: Tools, job: Job, finished: Callable[[Store, Task], None]) -> None:
    """`finished` is called in the transaction that finishes the task."""
    begun = await tools.database.write(partial(_begin, job))
    if begun is None:
        return
    task, agent, outcome = begun
    claim = PassClaim(task.agent_id, task.id, task.seq, task.attempt)
    try:
        await _work(tools, claim, task, agent, outcome)
    except* Overtaken:
        pass
    except* NotebookFull:
        outcome.stop = notebook_is_full(tools.settings)
    except* StorageError:
        raise  # the job is run again once the database is back
    except* Exception:
        log.exception("Pass %d of task %d failed", task.pass_number, task.id)
        outcome.failed = True
    with suppress(Overtaken):
        await tools.database.write(lambda store: _end(store, tools.settings, claim.task(store), outcome, finished))


async def repair(database: Database, lost: Callable[[Collection[Job]], Awaitable[list[Job]]]) -> None:
    """Give a new job to each running task whose job ended without leaving one, as at a shutdown or an outage."""

    def expected(store: Store) -> list[Job]:
        return [Job(PASS_JOB, task.id, task.seq) for task in store.tasks.with_status(Status.RUNNING)]

    def replace(job: Job, store: Store) -> None:
        task = store.tasks.locked(job.row_id)
        if task.seq == job.seq:
            schedule_pass(store, task)

    for job in await lost(await database.read(expected)):
        await database.write(partial(replace, job))
    await repair_judging(database, lost)


async def _work(tools: Tools, claim: PassClaim, task: Task, agent: StoredAgent, outcome: _Outcome) -> None:
    strategy = strategy_of(task)
    if task_kind(task).has_rows:
        await settle(tools, task.id)
    try:
        await strategy.work(tools, claim, task, agent, outcome)
    except CapReached as cap:
        outcome.stop = Stop(cap.reason, f"{cap.advice} Then continue.")
    if task_kind(task).has_rows:
        await settle(tools, task.id)


def _standing(store: Store, task: Task) -> object:
    """What a pass that got anywhere has changed. An opinion may confirm a card and leave every count as it was."""
    return progress_of(store, task), task.note, store.charges.of_task(task.id)


def _begin(job: Job, store: Store) -> tuple[Task, StoredAgent, _Outcome] | None:
    task = store.tasks.locked(job.row_id)
    if task.seq != job.seq:
        return None
    task.attempt += 1
    if not task.working:  # else this is the same pass, going on after a crash
        task.working = True
        task.pass_number += 1
        task.passes_since_continue += 1
    reports.save_progress(store, task)
    return task, store.agents.get(task.agent_id), _Outcome(before=_standing(store, task))


def _end(
    store: Store, settings: Settings, task: Task, outcome: _Outcome, finished: Callable[[Store, Task], None]
) -> None:
    task.note = task_kind(task).note(store, task)
    idle = outcome.before == _standing(store, task)
    task.failed_passes = task.failed_passes + 1 if outcome.failed else 0
    task.idle_passes = task.idle_passes + 1 if idle and not (outcome.failed or outcome.search_outage) else 0
    searched_out, due_times, owes_more = strategy_of(task).work_left(store, settings, task, outcome)
    search_wait = note_outage(task, settings, outcome.search_outage, is_idle=not due_times)
    if outcome.stop:
        lifecycle.stop(store, task, outcome.stop)
    elif searched_out and not due_times and not owes_more:
        lifecycle.finish(store, settings, task)
        finished(store, task)
    elif outcome.search_outage and search_wait is None and not due_times:
        lifecycle.stop(store, task, search_is_down(str(outcome.search_outage)))
    elif stop := reason_to_pause(task, settings):
        lifecycle.stop(store, task, stop)
    else:
        waits = [due - store.now for due in due_times]
        if search_wait is not None:
            waits.append(search_wait)
        elif not outcome.search_outage and (owes_more or not searched_out):
            waits.append(0)
        schedule_pass(store, task, max(settings.pass_pause, min(waits)))
        reports.post_progress(store, task)
