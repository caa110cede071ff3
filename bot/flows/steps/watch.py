"""The step of a watch: read a finished task's sources again, and say what has changed, if anything."""

from functools import partial
from itertools import islice

from bot.flows.step_kind import Context, Done, Result, StepFailed, StepKind, StepWork, Then, Wait, digest
from bot.flows.steps.tasks import task_for
from bot.messages import Button, bold
from bot.notebook.changes import CardComparison, Comparer, take_baseline
from bot.tasks import lifecycle
from bot.tasks.listings import rounds
from bot.tasks.listings.records.absences import find_absences, mark_gone
from bot.tasks.messages import alerts, reports
from bot.tasks.state import Status, brief_of
from bot.wording import counted, shorten
from storage.store import Store
from storage.tables import Schedule, StepRun, Task

_RETRY_SECONDS = 60
_RUNS_UNREAD = 3  # in a row, before a site's silence is itself news
_SITES_NAMED = 3


class WatchStep(StepKind):
    """Repeat a finished task from its known sources, and post its new, changed and gone rows."""

    name = "watch"
    internal = True
    needs = ("web",)

    task: int

    def describe(self) -> str:
        return f"Read the sources of task {self.task} again, and compare"

    def run(self, context: Context) -> Result:
        task = task_for(context, self.task, manage=True)
        if task is None:
            return StepFailed(f"You have no task {self.task} any more. Delete this schedule.")
        if "task" not in context.memo:
            return self._begin(context, task)
        if task.status == Status.RUNNING:
            return Wait(note=f"Waits for task {task.id}.")
        _release(task)
        if task.status != Status.FINISHED:
            return _not_finished(task)
        return StepWork(partial(self._compare, context, task))

    @classmethod
    def abandon(cls, store: Store, row: StepRun) -> None:
        task = store.tasks.locked(row.memo["task"]) if "task" in row.memo else None
        if task and task.awaited_by == row.id:
            _release(task)

    def _begin(self, context: Context, task: Task) -> Result:
        store, schedule = context.store, _schedule(context)
        if task.status == Status.RUNNING or task.awaited_by is not None:
            return Wait(store.now + _RETRY_SECONDS, note=f"Waits for task {task.id} to finish.")
        if task.status != Status.FINISHED:
            return _not_finished(task)
        if rounds.has_only_banned_sites(store, task):
            return StepFailed(
                f"Every site of task {task.id} is banned. Send /sources unban SITE, or delete this schedule."
            )
        try:
            rounds.revisit(store, context.tools.settings, task)
        except lifecycle.NoSlot:
            return Wait(store.now + _RETRY_SECONDS, note="Waits for a free slot.")
        context.memo["task"], task.awaited_by = task.id, context.row.id
        if schedule.memory.get("brief") != _brief_mark(task):
            _start_afresh(store, schedule, task)
        return Wait(note=f"Waits for task {task.id}.")

    async def _compare(self, context: Context, task: Task) -> Result:
        database, schedule_id = context.tools.database, context.run.schedule_id or 0
        absent = await find_absences(context.tools, task)
        await database.write(partial(mark_gone, task=task, keys=absent.gone))
        fields = [name for name in brief_of(task).needed_fields if name != "link"]
        comparer = Comparer(task, fields, absent.gone, absent.read_whole, context.tools.lexicon)
        comparison = await database.read(partial(comparer.compare, schedule_id=schedule_id))
        return Then(partial(self._report, comparison, absent.unread))

    def _report(self, comparison: CardComparison, unread: dict[str, str], context: Context) -> Done:
        """The baseline moves in the transaction that posts the message, so no change is told twice or never."""
        store, schedule, changes = context.store, _schedule(context), comparison.changes
        task = store.tasks.locked(self.task)
        if schedule.memory["brief"] != _brief_mark(task):
            _start_afresh(store, schedule, task)
            return Done({"text": "The criteria changed meanwhile, so I compare from now on."})
        store.watches.move_baseline(schedule.id, comparison.baseline)
        runs_unread = {site: schedule.memory.get("unread", {}).get(site, 0) + 1 for site in unread}
        schedule.memory = schedule.memory | {"unread": runs_unread}
        tally, left_out = alerts.tally(changes), _left_out(unread, runs_unread)
        if comparison.baseline:
            reports.post_progress(store, task)
        if changes or _RUNS_UNREAD in runs_unread.values():
            brief = brief_of(task)
            context.say(
                bold(f"Watch on {reports.name_of(task)}: {tally}."),
                *alerts.listed(changes, brief),
                f"\n\n{left_out}" * bool(left_out),
                buttons=(
                    Button("Excel", f"/export {task.id} xlsx"),
                    Button("Pause schedule", f"/schedules {schedule.id} pause"),
                ),
                export=alerts.file_order(changes, brief, task.id),
            )
        return Done({"text": f"{tally.capitalize()}. {left_out}".rstrip()}, tally)


def _schedule(context: Context) -> Schedule:
    schedule = context.store.runs.schedule(context.run.schedule_id or 0)
    assert schedule, "only a schedule has this step"
    return schedule


def _brief_mark(task: Task) -> str:
    return digest(f"{task.id} {brief_of(task).model_dump_json(exclude={'advice', 'sources'}, exclude_defaults=True)}")


def _start_afresh(store: Store, schedule: Schedule, task: Task) -> None:
    """What other criteria make of the rows is no change on the sites."""
    take_baseline(store, schedule.id, task)
    schedule.memory = schedule.memory | {"brief": _brief_mark(task)}


def _release(task: Task) -> None:
    task.awaited_by, task.is_quiet = None, False


def _not_finished(task: Task) -> StepFailed:
    advice = "Delete this schedule." if task.status == Status.CANCELLED else f"Send /continue {task.id} to let it end."
    return StepFailed(f"Task {task.id} is {task.status}, so I compared nothing. {advice}")


def _left_out(unread: dict[str, str], runs: dict[str, int]) -> str:
    if not unread:
        return ""
    sites = sorted(unread, key=lambda site: (runs[site] != _RUNS_UNREAD, site))
    named = (
        f"{site} ({shorten(unread[site], 100)}{f'; {runs[site]} runs in a row' * (runs[site] > 1)})"
        for site in islice(sites, _SITES_NAMED)
    )
    more = f"; and {counted(len(sites) - _SITES_NAMED, 'other site')}" * (len(sites) > _SITES_NAMED)
    return f"Not read, so their rows stay as they were: {'; '.join(named)}{more}."
