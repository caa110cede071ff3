"""Listing saved flows, and running, scheduling, editing or deleting one."""

from typing import Literal

from bot.agents.roles import Role
from bot.conversation.command import Command, Effect, Number
from bot.conversation.commands.flows import drafts
from bot.conversation.commands.flows.guide import OfferSteps, StartGuide
from bot.conversation.commands.flows.run_details import CancelRun, ShowRun
from bot.conversation.commands.schedules import proposals
from bot.conversation.commands.schedules.management import history_line
from bot.conversation.options import choice
from bot.conversation.pending import Choose, Fill, confirm
from bot.conversation.situation import Situation, WorkType
from bot.conversation.slash import HelpTopic, SlashArguments, slash
from bot.conversation.turn import Refusal, Turn
from bot.flows import schedules
from bot.flows.editor.edits import examples
from bot.flows.editor.validation import schedule_faults
from bot.flows.execution import runs
from bot.flows.goals import Goal
from bot.flows.graph import STANDING, Flow, RunCause, RunStatus, ScheduleStatus
from bot.language.lexicon import fold
from bot.language.times import FoundRecurrence, find_recurrence
from bot.messages import bold
from bot.model.client import may_use_model
from bot.wording import counted, shorten
from storage.tables import SavedFlow

_RUNS_SHOWN, _BUTTONS = 10, 6
_USUAL_TIMINGS = ("Every hour", "Every day at 9:00", "Every Monday at 9:00")
_NO_SUCH_FLOW = "There is no such flow. /flows lists them."
_USAGE = "Send /flows NUMBER and one of: run [TEXT], test [TEXT], schedule WHEN, edit, file, history, delete."


class FlowCommand(Command, abstract=True):
    role = Role.MEMBER
    about = WorkType.FLOW

    flow: Number | None = None

    def run(self, turn: Turn) -> None:
        saved = [each for each in turn.store.runs.flows(turn.agent.id) if self.flow in (None, each.id)]
        if not saved:
            raise Refusal(_NO_SUCH_FLOW)
        if len(saved) > 1:
            choices = (choice(f"Flow {each.id}: {each.name}", self.but(flow=each.id)) for each in saved[-_BUTTONS:])
            turn.ask(Choose(choices=tuple(choices)), "Which flow?")
        else:
            self.run_on(turn, saved[0])

    def run_on(self, turn: Turn, saved: SavedFlow) -> None:
        raise NotImplementedError


class ListFlows(Command):
    """List the saved flows."""

    role = Role.MEMBER
    effect = Effect.SHOWS
    title = "List the flows"

    def run(self, turn: Turn) -> None:
        _list(turn)


class ShowFlow(FlowCommand):
    """Show a flow's steps, its file or its last runs."""

    effect = Effect.SHOWS

    part: Literal["steps", "file", "history"] = "steps"

    def run_on(self, turn: Turn, saved: SavedFlow) -> None:
        if self.part == "steps":
            drafts.show_saved(turn, saved)
        elif self.part == "file":
            file = drafts.file_of(Flow.model_validate(saved.flow), saved.version)
            turn.say(f"{saved.name}, version {saved.version}. Upload it again to change it.", export=file)
        else:
            drafts.require_rights(turn, saved)
            _history(turn, saved)


class EditFlow(FlowCommand):
    """Make a draft of a saved flow."""

    repair: bool = False  # have a model mend what made its last run fail

    def run_on(self, turn: Turn, saved: SavedFlow) -> None:
        drafts.require_rights(turn, saved)
        if not self.repair:
            drafts.keep(turn, Flow.model_validate(saved.flow), saved)
            return
        if not may_use_model(turn.settings, turn.agent):
            raise Refusal(f"Repairing needs a model. To mend it yourself, send /flows {saved.id} edit.")
        if not ((current := drafts.draft_of(turn)) and current.flow_id == saved.id):
            drafts.begin(turn, Flow.model_validate(saved.flow), saved)
        turn.run(drafts.EditDraft(change="repair"))


class RunFlow(FlowCommand):
    """Run a saved flow now."""

    title = "Run the flow"

    test: bool = False
    text: str = ""  # its input

    def run_on(self, turn: Turn, saved: SavedFlow) -> None:
        drafts.require_rights(turn, saved)
        _run(turn, saved, RunCause.TEST if self.test else RunCause.MANUAL, self.text)


class ScheduleFlow(FlowCommand):
    """Run a saved flow on a schedule."""

    text_field = "timing"

    timing: str = ""
    is_sure: bool = True  # else the sentence means this only if `timing` is one

    def fits(self, situation: Situation) -> bool:
        is_timing = self.is_sure or find_recurrence(self.timing, situation.now, situation.lexicon) is not None
        return bool(situation.of(WorkType.FLOW)) and is_timing

    def run_on(self, turn: Turn, saved: SavedFlow) -> None:
        drafts.require_rights(turn, saved)
        _schedule(turn, saved, self.timing)


class DeleteFlow(FlowCommand):
    """Delete a flow with its schedules and history, once the user has confirmed it."""

    confirmed: bool = False

    def run_on(self, turn: Turn, saved: SavedFlow) -> None:
        drafts.require_rights(turn, saved)
        _delete(turn, saved, is_sure=self.confirmed)


class UseNamedFlow(Command):
    """A /flows line that names its flow. Only the saved names tell where the name ends and the action begins."""

    role = Role.MEMBER
    effect = Effect.SHOWS  # what it leads to may do more

    line: str

    def run(self, turn: Turn) -> None:
        words = self.line.split()
        for saved in sorted(turn.store.runs.flows(turn.agent.id), key=lambda flow: -len(flow.name)):
            size = len(saved.name.split())
            for start in (0, 1):
                if fold(" ".join(words[start : start + size])).strip('":,') == fold(saved.name):
                    turn.run(_use(saved.id, " ".join(words[:start] + words[start + size :])))
                    return
        raise Refusal(_NO_SUCH_FLOW)


class TestDraft(drafts.DraftCommand):
    """Save the draft, and run it as a test."""

    text: str = ""

    def edit(self, turn: Turn) -> None:
        if current := drafts.draft_of(turn):
            _require_idle(turn, turn.store.runs.flow(current.flow_id or 0))
        _run(turn, drafts.save(turn, quietly=True), RunCause.TEST, self.text)


class ScheduleDraft(drafts.DraftCommand):
    """Save the draft, and ask how often it is to run."""

    def edit(self, turn: Turn) -> None:
        _schedule(turn, drafts.save(turn, quietly=True), "")


@slash(
    "flows flow",
    HelpTopic.FLOWS,
    "List flows; run, test, schedule, edit, file, history, delete",
    "action",
    numbers="flow",
)
def _flows(line: SlashArguments) -> Command:
    if line.number is None:
        return UseNamedFlow(line=line.text) if line.text else ListFlows()
    return _use(line.number, line.text)


@slash("draft", HelpTopic.FLOWS, "Build a flow: new, example, add, set, connect, remove, save, test", "change")
def _draft(line: SlashArguments) -> Command:
    if line.words in (["step"], ["schedule"], ["guide"]):
        return {"step": OfferSteps(), "schedule": ScheduleDraft(), "guide": StartGuide()}[line.verb]
    return TestDraft(text=line.rest) if line.verb == "test" else drafts.command_for(line.text)


def _use(number: int, words: str) -> Command:
    action, text = [*words.split(maxsplit=1), "", ""][:2]
    match action.lower():
        case "" | "show":
            return ShowFlow(flow=number)
        case "file" | "download":
            return ShowFlow(flow=number, part="file")
        case "history":
            return ShowFlow(flow=number, part="history")
        case "edit" | "repair" as verb:
            return EditFlow(flow=number, repair=verb == "repair")
        case "run" | "test" as verb:
            return RunFlow(flow=number, test=verb == "test", text="" if text.lower() == "now" else text)
        case "schedule":
            return ScheduleFlow(flow=number, timing=text)
        case "delete":
            return DeleteFlow(flow=number, confirmed=text.lower() == "yes")
    raise Refusal(_USAGE)


def _list(turn: Turn) -> None:
    saved = turn.store.runs.flows(turn.agent.id)
    lines = [
        f"\n{flow.id}. {flow.name}, version {flow.version}. {shorten(flow.flow['description'], 100)}" for flow in saved
    ]
    how = f"\n{drafts.BY_HAND} You can also send a YAML file."
    buttons = [ShowFlow(flow=flow.id).button(shorten(f"Flow {flow.id}: {flow.name}", 40)) for flow in saved[-_BUTTONS:]]
    buttons.append(StartGuide().button())
    buttons += [drafts.DraftExample(name=name).button(f"Example: {name}") for name in examples()]
    turn.say(bold(f"{counted(len(saved), 'flow')}." if saved else "No flows."), *lines, how, buttons=tuple(buttons))


def _require_idle(turn: Turn, saved: SavedFlow | None) -> None:
    if active := saved and turn.store.runs.history(saved, 1, RunStatus.ACTIVE):
        raise Refusal(f"A flow has one run at a time, and run {active[0].id} is going. /runs {active[0].id} shows it.")


def _run(turn: Turn, saved: SavedFlow, cause: RunCause, text: str) -> None:
    _require_idle(turn, turn.store.runs.flow(saved.id))
    known = {"flow_id": saved.id, "saved_by": saved.saved_by, "inputs": {"text": text} if text else {}}
    run = runs.new_run(
        turn.store, turn.origin, turn.agent.id, cause, Flow.model_validate(saved.flow), turn.zone, **known
    )
    runs.start(turn.store, turn.settings, run)
    buttons = (ShowRun(number=run.id).button("Steps"), CancelRun(number=run.id).button("Cancel run"))
    turn.say(bold(runs.name_of(run)), f" has started, on version {saved.version}.", buttons=buttons)


def _schedule(turn: Turn, saved: SavedFlow, when: str) -> None:
    if faults := schedule_faults(Flow.model_validate(saved.flow)):
        raise Refusal("\n".join(["This flow can't be scheduled:", *map(str, faults)]))
    found = find_recurrence(when, turn.local_now, turn.lexicon)
    if not isinstance(found, FoundRecurrence):
        question = found.question if found else 'How often? For example: "every day at 8" or "every 15 minutes".'
        scheduling = ScheduleFlow(flow=saved.id)
        choices = tuple(choice(timing, scheduling.but(timing=timing)) for timing in _USUAL_TIMINGS)
        turn.ask(Fill(command=scheduling, choices=choices), f"{question} Give the whole timing.")
        return
    deliverable = "the report of its End step, from the version that is saved at the time"
    proposals.offer(turn, Goal(title=saved.name, deliverable=deliverable, flow_id=saved.id), found.recurrence)


def _history(turn: Turn, saved: SavedFlow) -> None:
    latest = turn.store.runs.history(saved, _RUNS_SHOWN)
    lines = [f"\nRun {run.id}, {history_line(turn, run).lstrip()}" for run in latest]
    buttons = tuple(ShowRun(number=run.id).button(f"Run {run.id}") for run in latest)
    turn.say(
        bold(f"Flow {saved.id}: {saved.name}"),
        ", latest first:" if lines else " has not run yet.",
        *lines,
        buttons=buttons,
    )


def _delete(turn: Turn, saved: SavedFlow, *, is_sure: bool) -> None:
    store = turn.store
    if not is_sure:
        question = f"Delete flow {saved.id} ({saved.name}), its schedules and its history for good? Say yes or no."
        turn.ask(confirm(DeleteFlow(flow=saved.id, confirmed=True), "Yes, delete it"), question)
        return
    for run in store.runs.history(saved, 1, RunStatus.ACTIVE):
        runs.end(store, turn.settings, run, RunStatus.CANCELLED)
    for schedule in store.runs.schedules(STANDING, turn.agent.id):
        if schedules.goal_of(schedule).flow_id == saved.id:
            schedules.set_aside(store, schedule, ScheduleStatus.DELETED)
    store.runs.trim(saved, 0)
    store.delete(saved)
    turn.say(f"Flow {saved.id} ({saved.name}) is deleted.")
