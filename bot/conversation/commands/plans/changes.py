"""Cancels a plan, moves it to another time, or makes it recur."""

from collections.abc import Sequence
from datetime import datetime

from bot.clock import local_time
from bot.conversation.commands.plans import creation
from bot.conversation.commands.plans.management import PlanCommand, RestorePlan, cancel, start_again
from bot.conversation.commands.schedules import proposals
from bot.conversation.pending import Fill
from bot.conversation.situation import Situation, WorkType
from bot.conversation.turn import Refusal, Turn
from bot.conversation.understanding.references import refer
from bot.conversation.understanding.utterance import Reading, Utterance, reading
from bot.flows.goals import Goal, reported
from bot.flows.graph import Flow, RunCause, Step, StepStatus
from bot.language.plans import Ambiguous
from bot.language.plans.changes import Shift, is_a_time, is_bare_hour, moved, repeated
from bot.language.plans.moves import read_move
from bot.language.plans.timing import names_a_time
from bot.language.plans.words import unquoted
from bot.language.times import Recurrence, without_spans
from bot.wording import shorten
from storage.tables import Run

_REPEATABLE = ("notify", "task_report")


class MovePlan(PlanCommand):
    """Give a plan or a reminder another time: "Friday", "at 4pm", "an hour" later, or "every day"."""

    title = "Move the reminder"
    text_field = "time"

    time: str = ""
    shift: Shift = ""
    was: str = ""  # the old time, if the user named it

    def fits(self, situation: Situation) -> bool:
        is_clear = situation.is_about(WorkType.PLAN) or not is_bare_hour(self.time)
        is_time = not self.time or is_a_time(self.time, self.shift, situation.now, situation.lexicon)
        is_time = is_time and (not self.was or is_a_time(self.was, "", situation.now, situation.lexicon))
        return is_clear and is_time and bool(situation.of(WorkType.PLAN) or self.plan is not None)

    def run(self, turn: Turn) -> None:
        """The plan is made anew, since a run keeps the steps that it began with."""
        if (old := self.chosen(turn)) is None:
            return
        if not self.time:
            turn.ask(Fill(command=self.but(plan=old.id)), 'To when? For example: "4pm" or "Friday at 9".')
            return
        steps, rows = Flow.model_validate(old.flow).steps, turn.store.runs.steps(old.id)
        due = steps[0].at
        is_movable = all(step.at == due for step in steps) and all(row.status == StepStatus.DUE for row in rows)
        if not (due and is_movable and old.cause == RunCause.PLAN):
            raise Refusal(f"Plan {old.id} has no one time that I could move. Cancel it, and say it again in full.")
        was, now = local_time(due, turn.zone), turn.local_now
        try:
            if recurrence := repeated(was, self.time, now, turn.lexicon):
                _repeat(turn, old, steps, recurrence)
            else:
                _move(turn, old, steps, moved(was, self.time, self.shift, now, turn.lexicon))
        except Ambiguous as query:
            raise Refusal(f"Plan {old.id} is as it was. {query}") from None


class RewordPlan(PlanCommand):
    """Give a reminder another text."""

    text: str

    def fits(self, situation: Situation) -> bool:
        return bool(situation.of(WorkType.PLAN)) and not names_a_time(self.text, situation.now, situation.lexicon)

    def run(self, turn: Turn) -> None:
        if (old := self.chosen(turn)) is None:
            return
        step, *others = Flow.model_validate(old.flow).steps
        if others or step.kind != "notify" or step.settings.get("user") not in turn.person.accounts:
            raise Refusal(f"Plan {old.id} is more than a reminder to you. Cancel it, and say it again in full.")
        text = f"Reminder: {unquoted(self.text)}"
        _replace(turn, old, [step.model_copy(update={"settings": step.settings | {"text": text}})], shorten(text, 80))


def recognise(turn: Turn, said: Utterance) -> Reading | None:
    """A new time for the plan that the message names, or else for the one that the chat was just about."""
    situation, (dialect, terms) = said.situation, said.terms
    plans = situation.of(WorkType.PLAN)
    if not (plans and said.addressed) or (said.is_question and not said.has("proposing")):
        return None
    named = refer(terms, WorkType.PLAN, dialect, situation, frozenset())
    meant = [each for each in plans if each.number == named.number]
    if situation.is_about(WorkType.PLAN) and not (meant and named.has_noun):
        meant = [each for each in meant or situation.focus[:1] if each in plans]
    elif not (named.has_noun or any(term.key in dialect.keys("placeholder") for term in terms)):
        return None
    plan = next(iter(meant), plans[0] if len(plans) == 1 and named.has_noun else None)
    # The number of "plan 2" is no hour.
    text = without_spans(
        said.typed.strip(), tuple((term.start, term.end) for term in named.terms if term.number is not None)
    )
    move = (
        read_move(said.part(text).text if named.has_noun else said.text, plan.name, situation.now, situation.lexicon)
        if plan
        else None
    )
    return reading(MovePlan(plan=plan.number, time=move.time, shift=move.shift)) if plan and move else None


def _move(turn: Turn, old: Run, steps: Sequence[Step], at: datetime) -> None:
    steps = [step.model_copy(update={"at": at.timestamp()}) for step in steps]
    creation.check_limits(turn, steps)
    _replace(turn, old, steps, old.title)


def _replace(turn: Turn, old: Run, steps: Sequence[Step], title: str) -> None:
    cancel(turn, old)
    run = start_again(turn, old, steps)
    run.title = title
    back = RestorePlan(plan=old.id, replacing=run.id)
    creation.announce(turn, run, [f"It replaces plan {old.id}."], turn.undoable(f"the change to plan {old.id}", back))


def _repeat(turn: Turn, old: Run, steps: Sequence[Step], recurrence: Recurrence) -> None:
    if any(step.kind not in _REPEATABLE for step in steps):
        raise Refusal(f'Plan {old.id} can\'t be repeated as it is. Say it again in full, starting "every day at 9".')
    untimed = (step.model_copy(update={"at": None}) for step in steps)
    title = steps[-1].settings.get("text") or old.title
    goal = Goal(title=title[:80], deliverable="a message", steps=reported(*untimed, quiet=True), replaces_plan=old.id)
    proposals.offer(turn, goal, recurrence)
