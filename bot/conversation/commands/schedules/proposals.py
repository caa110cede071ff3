"""Proposes a schedule on a start card, changes it, and starts it once it is confirmed."""

from datetime import UTC, datetime

from bot.conversation.command import Command, Effect, Number
from bot.conversation.commands.plans.management import RestorePlan, cancel
from bot.conversation.commands.schedules import goals, start_cards
from bot.conversation.commands.schedules.management import ScheduleCommand, SteerSchedule, buttons_for, entry
from bot.conversation.commands.tasks.briefs import new_task
from bot.conversation.commands.tasks.control import Cancel
from bot.conversation.options import choice
from bot.conversation.pending import PendingQuestion
from bot.conversation.recent_work import active_plans, own_schedules
from bot.conversation.situation import WorkType
from bot.conversation.turn import Refusal, Turn
from bot.conversation.understanding.references import stems
from bot.conversation.understanding.utterance import Utterance
from bot.flows import schedules
from bot.flows.goals import Goal
from bot.flows.graph import STANDING, ScheduleStatus
from bot.flows.schedules import goal_of, name_of, recurrence_of
from bot.flows.step_kind import shown_time
from bot.language.plans import Ambiguous, Clause
from bot.language.requests.parser import read_request
from bot.language.times import Recurrence
from bot.language.times.description import describe_recurrence
from bot.messages import bold
from bot.outbox import address_of, authored_by
from bot.wording import counted
from storage.tables import Schedule

CHANGE_EXAMPLE = '"Tuesdays at 10", "also example.com" or "call it Morning news"'
_GONE = "That start card has lapsed or was replaced, so nothing was started. Ask again for a new one."


class StartCard(PendingQuestion):
    """Yes starts it, and any words that change it bring a new card."""

    schedule: Number

    def read(self, turn: Turn, said: Utterance) -> tuple[Command, ...]:
        if said.agrees:
            return (ConfirmSchedule(schedule=self.schedule),)
        other, card = said.command, turn.store.runs.schedule(self.schedule)
        is_other = other and (other.effect is not Effect.CHANGES or other.about is WorkType.TASK)
        may_list_names = not (other or said.is_question or said.is_remark or said.orders_search)
        if (
            is_other
            or said.is_about_later
            or not (card and revised(turn, card, said.text, may_list_names=may_list_names))
        ):
            return ()
        return (ChangeSchedule(schedule=self.schedule, change=said.text),)


class ConfirmSchedule(ScheduleCommand):
    """Start what a start card shows. A schedule acts in its author's name, so only they say what it does."""

    def run(self, turn: Turn) -> None:
        if card := self.chosen(turn, must_own=True):
            _confirm(turn, card)


class ChangeSchedule(ScheduleCommand):
    """Change what a schedule or a start card does, or when. With no change, ask for one."""

    title = "Change the schedule"

    change: str = ""

    def run(self, turn: Turn) -> None:
        if (schedule := self.chosen(turn, must_own=True)) is None:
            return
        _require_changeable(turn, schedule)
        if not self.change:
            turn.ask(StartCard(schedule=schedule.id), f"What should change? For example: {CHANGE_EXAMPLE}.")
        elif changed := revised(turn, schedule, self.change):
            replace_with(turn, schedule, *changed)
        else:
            raise Refusal(f"I can't tell what to change, so it is as it was. Say it like {CHANGE_EXAMPLE}.")


class RestoreSchedule(ScheduleCommand):
    internal = True

    goal: Goal
    recurrence: Recurrence

    def run(self, turn: Turn) -> None:
        if schedule := self.chosen(turn, must_own=True):
            if schedule.status not in STANDING:
                raise Refusal(f"{name_of(schedule)} is {schedule.status}, so nothing has changed.")
            schedule.title, schedule.goal = self.goal.title, self.goal.model_dump(mode="json")
            schedule.recurrence = self.recurrence.model_dump(mode="json")
            if schedule.status == ScheduleStatus.ACTIVE:
                schedules.enable(turn.store, schedule)
            turn.say("As before: ", *entry(turn, schedule), buttons=buttons_for(schedule))


def propose(turn: Turn, clauses: list[Clause]) -> None:
    clause, *others = clauses
    if others or clause.cue or clause.recurrence is None:
        raise Refusal("A schedule made from a sentence does one thing, with no condition. Ask for each on its own.")
    offer(turn, goals.goal_for(turn, clause), clause.recurrence)


def offer(turn: Turn, goal: Goal, recurrence: Recurrence, replaces: Schedule | None = None) -> None:
    """Show a start card, unless this very thing is already running here."""
    if _points_to_a_twin(turn, goal, recurrence):
        return
    if replaces is None:
        _require_room(turn)
    if recurrence.after(datetime.fromtimestamp(turn.store.now, UTC)) is None:
        raise Refusal("That timing has no time left in the future. Name another.")
    card = Schedule(
        **authored_by(turn.origin),
        agent_id=turn.agent.id,
        status=ScheduleStatus.PROPOSED,
        title=goal.title,
        goal=goal.model_dump(mode="json"),
        recurrence=recurrence.model_dump(mode="json"),
        replaces=replaces.id if replaces else None,
        created_at=turn.store.now,
    )
    turn.store.add(card)
    choices = (
        choice("Confirm and start", ConfirmSchedule(schedule=card.id)),
        choice("Change something", ChangeSchedule(schedule=card.id)),
    )
    start_cards.show(turn, card, StartCard(schedule=card.id, choices=choices))


def _confirm(turn: Turn, card: Schedule) -> None:
    if card.status != ScheduleStatus.PROPOSED or _has_expired(turn, card):
        done = card.status in STANDING
        raise Refusal(f"{name_of(card)} has already started." if done else _GONE)
    if missing := goal_of(card).choice:
        turn.ask(StartCard(schedule=card.id), f"One choice is still yours to make. {start_cards.CHOICES[missing]}")
        return
    schedule = card
    inverse: list[Command] = [SteerSchedule(schedule=card.id, action="delete", confirmed=True)]
    if card.replaces and (old := turn.store.runs.schedule(card.replaces)) and old.status in STANDING:
        inverse = [_restoring(old)]
        old.title, old.goal, old.recurrence = card.title, card.goal, card.recurrence
        card.status, schedule = ScheduleStatus.EXPIRED, old
    elif _points_to_a_twin(turn, goal_of(card), recurrence_of(card)):  # it was asked for twice, and has two cards
        return
    else:
        _require_room(turn)
    notes = []
    if (goal := goal_of(schedule)).first_search and not goal.steps:
        task = new_task(turn, goal.first_search, read_request(goal.first_search, turn.lexicon), can_undo=False)
        schedule.goal = goal.model_copy(update={"steps": goals.watch_steps(task.id)}).model_dump(mode="json")
        notes.append(f" Task {task.id} searches now, and its spreadsheet comes first.")
        inverse.append(Cancel(task=task.id, confirmed=True))
    schedules.enable(turn.store, schedule)
    replaced = [run for run in active_plans(turn) if run.id == goal_of(card).replaces_plan]
    for run in replaced:
        cancel(turn, run)
        inverse.append(RestorePlan(plan=run.id))
    undo = turn.undoable(f"the {'start of' if schedule is card else 'change to'} schedule {schedule.id}", *inverse)
    lacking, _ = start_cards.readiness(turn, goal_of(card))
    first = (
        f"First run: {shown_time(schedule.next_at, recurrence_of(schedule).zone, turn.store.now)}."
        if schedule.next_at
        else "Its last time has passed."
    )
    turn.say(
        bold(name_of(schedule)),
        f" has started. {first}",
        *notes,
        *(f" It replaces plan {run.id}." for run in replaced),
        *(f"\nStill to set up: {each}" for each in lacking),
        buttons=(*buttons_for(schedule), *undo),
    )


def replace_with(turn: Turn, schedule: Schedule, goal: Goal, recurrence: Recurrence) -> None:
    """A start card or a schedule. A new goal, deliverable or timing gets a new card; a new name needs none."""
    _require_changeable(turn, schedule)
    is_card = schedule.status == ScheduleStatus.PROPOSED
    if not is_card and _is_same(turn, schedule, goal, recurrence):
        undo = turn.undoable(f"the change to schedule {schedule.id}", _restoring(schedule))
        schedule.title, schedule.goal = goal.title, goal.model_dump(mode="json")
        same = " does the same as before, so it needs no new confirmation."
        turn.say(bold(name_of(schedule)), same, buttons=(*buttons_for(schedule), *undo))
        return
    replaces = turn.store.runs.schedule(schedule.replaces or 0) if is_card else schedule
    offer(turn, goal, recurrence, replaces)
    if is_card:
        schedule.status = ScheduleStatus.EXPIRED


def _require_changeable(turn: Turn, schedule: Schedule) -> None:
    is_open_card = schedule.status == ScheduleStatus.PROPOSED and not _has_expired(turn, schedule)
    if not (schedule.status in STANDING or is_open_card):
        raise Refusal(_GONE)


def _restoring(schedule: Schedule) -> RestoreSchedule:
    return RestoreSchedule(schedule=schedule.id, goal=goal_of(schedule), recurrence=recurrence_of(schedule))


def revised(
    turn: Turn, schedule: Schedule, text: str, *, may_list_names: bool = True
) -> tuple[Goal, Recurrence] | None:
    try:
        return goals.revised(turn, goal_of(schedule), recurrence_of(schedule), text, may_list_names=may_list_names)
    except Ambiguous as query:
        turn.await_answer(StartCard(schedule=schedule.id))
        raise Refusal(f"{query} Say the change again in full.") from None


def _points_to_a_twin(turn: Turn, goal: Goal, recurrence: Recurrence) -> bool:
    """If a schedule here does this very thing, say so."""
    twin = next((each for each in own_schedules(turn) if _is_rewording(turn, each, goal, recurrence)), None)
    if twin is None:
        return False
    is_paused = twin.status == ScheduleStatus.PAUSED
    state = "it is paused" if is_paused else f"it runs {describe_recurrence(recurrence_of(twin))}"
    buttons = (SteerSchedule(schedule=twin.id, action="enable").button("Enable"),) if is_paused else ()
    turn.say(bold(name_of(twin)), f" already does that; {state}. Nothing has changed.", buttons=buttons)
    return True


def _require_room(turn: Turn) -> None:
    if (count := len(own_schedules(turn))) >= turn.settings.max_schedules:
        raise Refusal(f"You have {counted(count, 'schedule')}, which is the limit. /schedules lists them.")


def _is_same(turn: Turn, schedule: Schedule, goal: Goal, recurrence: Recurrence) -> bool:
    is_same_timing = recurrence_of(schedule).timing_key() == recurrence.timing_key()
    return is_same_timing and goal_of(schedule).essence(turn.lexicon) == goal.essence(turn.lexicon)


def _is_rewording(turn: Turn, schedule: Schedule, goal: Goal, recurrence: Recurrence) -> bool:
    """A digest asked for again need not name the sites that were chosen for it."""
    old = goal_of(schedule)
    if (
        goal.choice in ("sites", "competitors")
        and (old.sites or old.companies)
        and _topic(goal.title) & _topic(old.title)
    ):
        goal = old
    return address_of(schedule) == turn.origin.address and _is_same(turn, schedule, goal, recurrence)


def _topic(title: str) -> frozenset[str]:
    return frozenset(word for word in stems(title) if len(word) > 4) - {"digest"}


def _has_expired(turn: Turn, card: Schedule) -> bool:
    return turn.store.now - card.created_at > turn.settings.card_seconds
