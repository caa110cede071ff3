"""Showing plans, cancelling them, and bringing a cancelled one back."""

from collections.abc import Sequence

from bot.conversation.command import Command, Effect, Number
from bot.conversation.commands.schedules.management import SteerSchedule
from bot.conversation.options import choice
from bot.conversation.pending import Choose
from bot.conversation.recent_work import active_plans, own_schedules
from bot.conversation.situation import WorkType
from bot.conversation.slash import HelpTopic, SlashArguments, slash
from bot.conversation.turn import Refusal, Turn
from bot.conversation.understanding.references import stems
from bot.flows.execution import runs
from bot.flows.graph import OPEN, PLANS, Flow, RunCause, RunStatus, ScheduleStatus, Step, StepStatus
from bot.flows.schedules import name_of
from bot.flows.step_kind import shown_time
from bot.flows.steps import description_of, kind_of
from bot.flows.steps.email import Email, edit_button
from bot.flows.steps.notify import Notify
from bot.messages import Button, Span, bold, verbatim
from bot.outbox import origin_of
from bot.wording import counted, shorten
from storage.tables import Run, StepRun

EXAMPLE = "remind me tomorrow at 9 to call the notary"
_PLANS_SHOWN, _BUTTONS = 15, 8


class PlanCommand(Command, abstract=True):
    about = WorkType.PLAN

    plan: Number | None = None

    def chosen(self, turn: Turn, among: Sequence[Run] = ()) -> Run | None:
        """An active plan of the speaker's, or None if they had to be asked which."""
        if self.plan is not None:
            if (run := own_plan(turn, self.plan)).status != RunStatus.ACTIVE:
                raise Refusal(f"Plan {run.id} is already {run.status}.")
            return run
        if not (plans := list(among or active_plans(turn))[-_BUTTONS:]):
            raise Refusal("You have no active plans.")
        if len(plans) == 1:
            return plans[0]
        self.ask_which(turn, plans)
        return None

    def ask_which(self, turn: Turn, plans: Sequence[Run]) -> None:
        choices = tuple(choice(f"Plan {run.id}: {run.title}", self.but(plan=run.id)) for run in plans[-_BUTTONS:])
        lines = (f"\n{each.label}" for each in choices)
        turn.ask(Choose(choices=choices, takes_all=isinstance(self, CancelPlan)), "Which plan?", *lines)


class ShowPlans(PlanCommand):
    """List the speaker's reminders and plans, or show one."""

    effect = Effect.SHOWS
    title = "List my reminders"

    all: bool = False

    def run(self, turn: Turn) -> None:
        if self.plan is not None:
            run = own_plan(turn, self.plan)
            buttons = (*_cancel_buttons([run]), *edit_buttons(turn, run))
            turn.say(bold(f"Plan {run.id}"), f" is {run.status}.", *lines_of(turn, run), buttons=buttons)
            return
        active = active_plans(turn)
        count = counted(len(active), "active plan") if active else "no active plans"
        pieces: list[str | Span] = [bold(f"You have {count}."), "" if active else f' Try: "{EXAMPLE}".']
        for run in active[:_PLANS_SHOWN]:
            whose = ", which I made myself" if run.cause == RunCause.AGENT else ""
            pieces += ["\n\n", bold(f"Plan {run.id}"), whose, *lines_of(turn, run, brief=True)]
        if others := ", ".join(str(run.id) for run in active[_PLANS_SHOWN:]):
            pieces.append(f"\n\nAlso: {others}. /plans NUMBER shows one.")
        if standing := own_schedules(turn):
            pieces.append(f"\n\n/schedules lists your {counted(len(standing), 'schedule')}.")
        everything = [CancelPlan(all=True).button("Cancel all my plans")] if len(active) > 1 else []
        turn.say(*pieces, buttons=(*_cancel_buttons(active[:_BUTTONS]), *everything))


class CancelPlan(PlanCommand):
    """Cancel one of the speaker's reminders or plans, or all of them."""

    title = "Cancel the reminder"

    all: bool = False
    words: str = ""  # of its steps

    def run(self, turn: Turn) -> None:
        """People also call a schedule a reminder, so one may be meant."""
        active = active_plans(turn)
        named = [run for run in active if stems(self.words) <= _words_of(run)]
        repeating = [each for each in own_schedules(turn) if stems(self.words) <= stems(each.title)]
        if self.plan is None and self.all:
            self._cancel(turn, active)
        elif self.plan is None and not named and len(repeating) == 1:
            turn.run(SteerSchedule(schedule=repeating[0].id, action="pause"))
        elif self.plan is None and active and not named:
            self.ask_which(turn, active)
        elif run := self.chosen(turn, named):
            self._cancel(turn, [run])

    def _cancel(self, turn: Turn, chosen: list[Run]) -> None:
        waiting = [run for run in chosen if _has_not_begun(turn, run)]
        for run in chosen:
            cancel(turn, run)
        lines = [f"Cancelled: {'; '.join(map(runs.name_of, chosen))}." if chosen else "You have no active plans."]
        if self.all:
            lines.append("Tasks and schedules are as they were.")
            if going := [name_of(each) for each in own_schedules(turn) if each.status == ScheduleStatus.ACTIVE]:
                lines.append(f'These repeat until you say "pause all schedules": {shorten("; ".join(going), 500)}.')
        undo = turn.undoable("that cancellation", *(RestorePlan(plan=run.id) for run in waiting))
        turn.say(" ".join(lines), buttons=undo)


class RestorePlan(PlanCommand):
    """Makes a cancelled plan anew."""

    internal = True

    replacing: Number | None = None

    def run(self, turn: Turn) -> None:
        old = own_plan(turn, self.plan or 0)
        steps = Flow.model_validate(old.flow).steps
        if any(step.at and step.at < turn.store.now for step in steps):
            raise Refusal(f"The time of {runs.name_of(old)} has passed, so I left things as they are.")
        if self.replacing and (newer := PlanCommand(plan=self.replacing).chosen(turn)):
            cancel(turn, newer)
        require_room(turn)
        run = start_again(turn, old, steps)
        buttons = (CancelPlan(plan=run.id).button("Cancel"),)
        turn.say(f"Plan {old.id} is back, as ", bold(f"Plan {run.id}"), *lines_of(turn, run), buttons=buttons)


@slash(
    "plans reminders",
    HelpTopic.LATER,
    "List your active plans and postponed work, or show one",
    "number",
    numbers="plan",
)
def _plans(line: SlashArguments) -> Command:
    return ShowPlans(plan=line.number)


@slash("unplan", HelpTopic.LATER, "Cancel one of your plans, or 'all'", "which", numbers="plan")
def _unplan(line: SlashArguments) -> Command:
    if line.number is None and line.words in (["all"], ["everything"]):
        return CancelPlan(all=True)
    return CancelPlan(plan=line.number, words=line.text)


def own_plan(turn: Turn, number: int) -> Run:
    """The refusal is the same whether or not the plan exists."""
    run = turn.store.runs.get(number)
    if not (run and run.cause in PLANS and run.agent_id == turn.agent.id and turn.person.owns(run)):
        raise Refusal(f"You have no plan {number}. /plans lists yours.")
    return run


def require_room(turn: Turn) -> None:
    if len(active_plans(turn)) >= turn.settings.max_plans:
        raise Refusal(f"You have {turn.settings.max_plans} active plans, which is the limit. /plans lists them.")


def cancel(turn: Turn, run: Run) -> None:
    runs.end(turn.store, turn.settings, turn.store.runs.locked(run.id), RunStatus.CANCELLED)


def start_again(turn: Turn, old: Run, steps: Sequence[Step]) -> Run:
    flow = Flow.model_validate(old.flow).model_copy(update={"steps": tuple(steps)})
    run = runs.new_run(
        turn.store, origin_of(old), turn.agent.id, RunCause(old.cause), flow, turn.zone, inputs=old.inputs
    )
    run.held_steps = old.held_steps
    runs.start(turn.store, turn.settings, run)
    return run


def lines_of(turn: Turn, run: Run, *, brief: bool = False) -> list[Span]:
    return [verbatim(_line(turn, row, brief=brief)) for row in turn.store.runs.level(run.id, None, 0)]


def edit_buttons(turn: Turn, run: Run) -> list[Button]:
    rows = [
        row for row in turn.store.runs.level(run.id, None, 0) if row.step["kind"] == Email.name and row.status in OPEN
    ]
    return [edit_button(row, f"Edit step {row.step['id']}" if rows[1:] else "Edit") for row in rows[:_BUTTONS]]


def described(turn: Turn, step: Step) -> str:
    """As its author is told of it."""
    kind = kind_of(step)
    if isinstance(kind, Notify) and kind.user in turn.person.accounts:
        return kind.text if kind.text.startswith("Reminder") else f"Tell you{f': {kind.text}' if kind.text else ''}"
    return kind.describe()


def _line(turn: Turn, row: StepRun, *, brief: bool) -> str:
    step, zone, now = runs.step_of(row), turn.zone, turn.store.now
    kind = kind_of(step)
    when = [
        {"yes": f"if step {source} finds it", "no": f"if step {source} doesn't", "": f"after step {source}"}[branch]
        for source, branch in step.edges
    ]
    when += [shown_time(step.at, zone, now)] if step.at else []
    until = f", until {shown_time(step.settings['until'], zone, now)}" if step.settings.get("until") else ""
    has_ended = row.status not in (StepStatus.PENDING, StepStatus.DUE)
    state = f" [{row.status}{', late' if row.late else ''}]" if has_ended else ""
    opening = ", ".join(when) or "now"
    what = shorten(described(turn, step), 100) if brief else described(turn, step)
    in_full = f"\n{kind.in_full}\n" if isinstance(kind, Email) and not brief else ""
    return f"\n{step.id}. {opening[0].upper()}{opening[1:]}: {what}{until}{state}{in_full}"


def _cancel_buttons(listed: list[Run]) -> tuple[Button, ...]:
    active = (run for run in listed if run.status == RunStatus.ACTIVE)
    return tuple(CancelPlan(plan=run.id).button(f"Cancel plan {run.id}") for run in active)


def _has_not_begun(turn: Turn, run: Run) -> bool:
    """Else making it anew would repeat what it has done."""
    waiting = (StepStatus.PENDING, StepStatus.DUE)
    return all(row.status in waiting or row.step["kind"] == "wait" for row in turn.store.runs.steps(run.id))


def _words_of(run: Run) -> frozenset[str]:
    return stems(" ".join(map(description_of, Flow.model_validate(run.flow).steps)))
