"""Steps that start a long task, steer one, or fetch what it has."""

from functools import partial
from itertools import islice
from typing import Literal

from bot.agents.roles import Role
from bot.clock import local_time
from bot.flows.execution.outbound import hold
from bot.flows.graph import PLANS, RunCause
from bot.flows.step_kind import Context, Done, Result, StepFailed, StepGap, StepKind, StepWork, Then, Wait
from bot.language.brief import Brief
from bot.language.requests.parser import NoSubject, read_request
from bot.language.requests.sources import open_request
from bot.language.research.questions import NoQuestion, read_question
from bot.messages import bold
from bot.notebook.cards import read_cards
from bot.notebook.statuses import ResultStatus
from bot.outbox import address_of, export_of
from bot.tasks import lifecycle, sources
from bot.tasks.kinds import task_kind
from bot.tasks.messages import reports, summaries
from bot.tasks.research.summary import summary as research_summary
from bot.tasks.state import Recipe, Status, brief_of
from bot.web.addresses import site_of
from bot.web.fetcher import Fetched
from storage.store import Store
from storage.tables import Json, StepRun, Task

_SLOT_SECONDS = 60
_MOST_ROWS = 1000
_NO_SLOT = "Waits for a free slot."


def task_for(context: Context, number: int, *, manage: bool = False) -> Task | None:
    """A task that the run's author may see, or with `manage` change."""
    task, author = context.store.tasks.get(number) if 0 < number < 2**31 else None, context.author
    is_allowed = (
        task and task.agent_id == context.run.agent_id and (author.may_manage if manage else author.may_see)(task)
    )
    return context.store.tasks.locked(number) if is_allowed else None


def file_format(task: Task, format: str) -> str:
    """Where a step leaves the format at xlsx, research gives its document."""
    return task_kind(task).file_format if format == "xlsx" else format


def file_order(task: Task, format: str) -> Json:
    return export_of(task.agent_id, [task.id], file_format(task, format))


class _Starting(StepKind):
    """Starts a task, and waits for it."""

    needs = ("web", "search")
    reaches_hosts = True

    wait: bool = True  # else the step ends at once, and the task posts its own summary

    @property
    def words(self) -> str:
        """What the task is asked."""
        raise NotImplementedError

    def start(self, context: Context) -> Task | StepFailed:
        raise NotImplementedError

    def output(self, context: Context, task: Task) -> Json | StepGap:
        """Of the finished task. It has a `text`."""
        raise NotImplementedError

    def run(self, context: Context) -> Result:
        store = context.store
        if "task" not in context.memo:
            named = open_request(self.words, context.tools.lexicon)[1].addresses
            if held := hold(context, map(site_of, named), self.describe()):
                return held
            try:
                task = self.start(context)
            except lifecycle.NoSlot:
                return Wait(store.now + _SLOT_SECONDS, note=_NO_SLOT)
            if isinstance(task, StepFailed):
                return task
            if not self.wait:
                context.say(
                    bold(reports.name_of(task)),
                    " has started, as planned.",
                    context.lateness,
                    buttons=reports.buttons_for(task),
                )
                return Done({"task": task.id}, f"Started task {task.id}.")
            context.memo["task"], task.awaited_by = task.id, context.row.id
        task = store.tasks.locked(context.memo["task"])
        if task.status == Status.RUNNING or (task.status == Status.PAUSED and not task.stop_reason):
            return Wait(note=f"Waits for task {task.id}.")
        task.awaited_by = None
        if task.status != Status.FINISHED:
            return StepGap(f"Task {task.id} is {task.status}. {task.stop_reason}".strip())
        output = self.output(context, task)
        return (
            output
            if isinstance(output, StepGap)
            else Done({"task": task.id} | output, output["text"].partition("\n")[0])
        )

    @classmethod
    def abandon(cls, store: Store, row: StepRun) -> None:
        if "task" in row.memo:
            store.tasks.locked(row.memo["task"]).awaited_by = None


class LongTask(_Starting):
    """Run a long search. Its output has the matching `rows` (up to 1,000) and their `count`."""

    name = "task"
    lists_links_in = "rows"

    request: str

    @property
    def words(self) -> str:
        return self.request

    def describe(self) -> str:
        return f"Search: {self.request}"

    def start(self, context: Context) -> Task | StepFailed:
        try:
            today = local_time(context.store.now, context.store.agents.get(context.run.agent_id).timezone).date()
            return _start(context, self.request, read_request(self.request, context.tools.lexicon, today), Recipe.LIST)
        except NoSubject:
            return StepFailed("Its request doesn't say what to look for.")

    def output(self, context: Context, task: Task) -> Json:
        text = summaries.summary(context.store, context.tools.settings, task).text
        return {"text": text, "export": reports.file_of(task)} | _rows(context.store, task)


class ResearchStep(_Starting):
    """Research a question in depth. Its output has the cited document, and the `count` of findings."""

    name = "research"

    question: str
    only_new: bool = True  # on a schedule, leave out what its earlier runs found

    @property
    def words(self) -> str:
        return self.question

    def describe(self) -> str:
        return f"Research: {self.question}"

    def start(self, context: Context) -> Task | StepFailed:
        try:
            task = _start(context, self.question, read_question(self.question, context.tools.lexicon), Recipe.RESEARCH)
        except NoQuestion as fault:
            return StepFailed(str(fault))
        context.store.research.study(task.id).schedule_id = context.run.schedule_id if self.only_new else None
        return task

    def output(self, context: Context, task: Task) -> Json | StepGap:
        store = context.store
        text, count = research_summary(store, context.tools.settings, task).text, store.research.count(task.id)
        if not (count or any(article.repeats for article in store.research.articles(task.id))):
            return StepGap(text)
        return {"text": text, "export": reports.file_of(task) if count else None, "count": count}


class Steer(StepKind):
    """Pause or continue a task."""

    name = "steer"

    task: int
    action: Literal["pause", "continue"]

    def describe(self) -> str:
        return f"{self.action.title()} task {self.task}"

    def run(self, context: Context) -> Result:
        task = task_for(context, self.task, manage=True)
        if task is None or task.status == Status.CANCELLED:
            return StepFailed(f"You have no task {self.task} that can still be changed.")
        if self.action == "pause" and task.status == Status.RUNNING:
            lifecycle.pause(context.store, task)
        elif self.action == "continue" and task.status != Status.RUNNING:
            try:
                lifecycle.resume(context.store, context.tools.settings, task)
            except lifecycle.NoSlot:
                return Wait(context.store.now + _SLOT_SECONDS, note=_NO_SLOT)
        note = f"{reports.name_of(task)} is {task.status}."
        if context.run.cause in PLANS:
            context.say(note, context.lateness, buttons=reports.buttons_for(task))
        return Done({"text": note}, note)


class TaskReport(StepKind):
    """Get a task's progress, with its file if a format is given. A plan posts it; a flow hands it to End."""

    name = "task_report"

    task: int | str  # a number, or in a plan the id of the step that started it
    format: Literal["xlsx", "csv", ""] = "xlsx"

    def describe(self) -> str:
        what = {"xlsx": "spreadsheet", "csv": "CSV file", "": "progress"}[self.format]
        return f"Send the {what} of {'task' if isinstance(self.task, int) else 'step'} {self.task}"

    def run(self, context: Context) -> Result:
        number = self._number(context)
        if (task := task_for(context, number)) is None:
            return StepFailed(f"You have no task {number or self.task}.")
        text = reports.progress_reply(context.store, task).text
        export = file_order(task, self.format) if self.format else None
        if context.run.cause in PLANS:
            context.say(text, context.lateness, export=export)
        return Done({"text": text, "export": export}, reports.results_line(context.store, task))

    def _number(self, context: Context) -> int:
        """Or 0. A template gives a number as text."""
        named: object = self.task
        if isinstance(output := context.variables.get(str(named)), dict) and isinstance(named, str):
            named = output.get("task")
        elif context.run.cause in PLANS and isinstance(named, str):  # that step started none, and its id is no task's
            return 0
        return int(text) if (text := str(named).strip()).isdecimal() and len(text) < 10 else 0


class RetrySitesStep(StepKind):
    """Try a task's dead sites again, and reopen the task if any answers."""

    name = "retry_sites"
    internal = True

    task: int

    def describe(self) -> str:
        return f"Try the sites that were down in task {self.task} again"

    def run(self, context: Context) -> Result:
        task = context.store.tasks.locked(self.task)
        if context.run.cause != RunCause.AGENT or task.status != Status.FINISHED:
            return Done(note="The task has moved on.")
        if "back" in context.memo:
            return self._reopen(context)
        down = {source.id: source.url for source in sources.down(context.store, task)}
        return StepWork(partial(self._try, context, down))

    async def _try(self, context: Context, down: dict[int, str]) -> Result:
        context.memo["back"] = [
            source_id for source_id, url in down.items() if isinstance(await context.tools.fetcher.fetch(url), Fetched)
        ]
        return Then(self.run) if context.memo["back"] else Done(note="They are still down.")

    def _reopen(self, context: Context) -> Result:
        store, task = context.store, context.store.tasks.locked(self.task)
        try:
            lifecycle.resume(store, context.tools.settings, task)
        except lifecycle.NoSlot:
            return Wait(store.now + 10 * _SLOT_SECONDS, note=_NO_SLOT)
        task.round += 1
        for source_id in context.memo["back"]:
            sources.restart(store, store.sources.get(source_id))
        context.say(bold(reports.name_of(task)), " goes on, since a site that was down answers again.")
        return Done(note="Reopened the task.")


def _start(context: Context, request: str, brief: Brief, recipe: Recipe) -> Task:
    run, tools = context.run, context.tools
    return lifecycle.start(
        context.store,
        tools.settings,
        tools.lexicon,
        agent_id=run.agent_id,
        author=run.author,
        address=address_of(run),
        request=request,
        brief=brief,
        may_sign_in=context.author.role >= Role.MEMBER,
        recipe=recipe,
    )


def _rows(store: Store, task: Task) -> Json:
    keys = store.results.card_keys(task.agent_id, [task.id], [ResultStatus.MATCHES.rank])
    fields = ("title", *brief_of(task).needed_fields)
    rows = [
        {name: card.cells[name]["value"] if name in card.cells else None for name in fields} | {"link": card.links[0]}
        for card in islice(read_cards(store, task.agent_id, [task.id], keys), _MOST_ROWS)
    ]
    return {"rows": rows, "count": len(keys)}
