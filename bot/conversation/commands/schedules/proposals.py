"""Proposes a schedule on a start card, changes it, and starts it once it is confirmed."""

import re
from datetime import UTC, datetime

from bot.conversation.commands.plans.steps import Composer
from bot.conversation.commands.schedules import start_cards
from bot.conversation.intents import stems
from bot.conversation.turn import Asked, Refusal, Turn
from bot.flows import schedules
from bot.flows.goals import Goal, reported
from bot.flows.graph import STANDING, ScheduleStatus, Step
from bot.flows.kind import shown_time
from bot.flows.schedules import goal_of, name_of, recurrence_of
from bot.flows.steps import description_of
from bot.language.plans import Act, Clause, Query, read_plan
from bot.language.plans.acts import act_of
from bot.language.plans.changes import retimed
from bot.language.plans.research import read_order
from bot.language.plans.words import search, unquoted, whole, words_of
from bot.language.questions import read_question, widened
from bot.language.requests.parser import needs_place, read_request
from bot.language.requests.sources import open_request
from bot.language.times import Recurrence
from bot.messages import Button, bold
from bot.outbox import address_of, authored_by
from bot.tasks.strategy import strategy_of
from bot.wording import counted, shorten
from storage.tables import Schedule

CHANGE_EXAMPLE = '"Tuesdays at 10", "also example.com" or "call it Morning news"'
_MOST_SITES = 20
_GONE = "That start card has lapsed or was replaced, so nothing was started. Ask again for a new one."
_DELIVERABLES = {
    Act.NOTIFY: "a message",
    Act.EMAIL: "an e-mail, which I show you for approval each time",
    Act.EXPORT: "the task's file",
    Act.PROGRESS: "a message with the task's numbers",
}


def propose(turn: Turn, clauses: list[Clause]) -> None:
    clause, *others = clauses
    if others or clause.cue or clause.recurrence is None:
        raise Refusal("A schedule made from a sentence does one thing, with no condition. Ask for each on its own.")
    offer(turn, _goal(turn, clause), clause.recurrence)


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
    start_cards.show(turn, card)


def confirm(turn: Turn, card: Schedule) -> None:
    if card.status != ScheduleStatus.PROPOSED or _has_expired(turn, card):
        done = card.status in STANDING
        raise Refusal(f"{name_of(card)} has already started." if done else _GONE)
    if choice := goal_of(card).choice:
        turn.ask(Asked.CARD, str(card.id), f"One choice is still yours to make. {start_cards.CHOICES[choice]}")
        return
    schedule = card
    if card.replaces and (old := turn.store.runs.schedule(card.replaces)) and old.status in STANDING:
        old.title, old.goal, old.recurrence = card.title, card.goal, card.recurrence
        card.status, schedule = ScheduleStatus.EXPIRED, old
    elif _points_to_a_twin(turn, goal_of(card), recurrence_of(card)):  # it was asked for twice, and has two cards
        return
    else:
        _require_room(turn)
    schedules.enable(turn.store, schedule)
    lacking, _ = start_cards.readiness(turn, goal_of(card))
    first = (
        f"First run: {shown_time(schedule.next_at, recurrence_of(schedule).zone, turn.store.now)}."
        if schedule.next_at
        else "Its last time has passed."
    )
    turn.say(
        bold(name_of(schedule)),
        f" has started. {first}",
        *(f"\nStill to set up: {each}" for each in lacking),
        buttons=buttons_for(schedule),
    )


def change(turn: Turn, schedule: Schedule, text: str) -> None:
    """Of a start card or of a schedule. A new goal, deliverable or timing gets a new card; a new name needs none."""
    is_card = schedule.status == ScheduleStatus.PROPOSED
    if not (schedule.status in STANDING or (is_card and not _has_expired(turn, schedule))):
        raise Refusal(_GONE)
    if not text:
        turn.ask(Asked.CARD, str(schedule.id), f"What should change? For example: {CHANGE_EXAMPLE}.")
        return
    if (changed := revised(turn, schedule, text)) is None:
        raise Refusal(f"I can't tell what to change, so it is as it was. Say it like {CHANGE_EXAMPLE}.")
    goal, recurrence = changed
    if not is_card and _is_same(turn, schedule, goal, recurrence):
        schedule.title, schedule.goal = goal.title, goal.model_dump(mode="json")
        turn.say(bold(name_of(schedule)), " does the same as before, so it needs no new confirmation.")
        return
    replaces = turn.store.runs.schedule(schedule.replaces or 0) if is_card else schedule
    offer(turn, goal, recurrence, replaces)
    if is_card:
        schedule.status = ScheduleStatus.EXPIRED


def revised(turn: Turn, schedule: Schedule, text: str) -> tuple[Goal, Recurrence] | None:
    goal, recurrence, lexicon = goal_of(schedule), recurrence_of(schedule), turn.lexicon
    now, words = turn.local_now, words_of(lexicon)
    if named := whole(rf"{words('rename')}\s+(.+)", text):
        return goal.model_copy(update={"title": shorten(unquoted(named[1]), 80)}), recurrence
    try:
        clauses = read_plan(text, now, lexicon)
        timing, rest = retimed(recurrence, text, now, lexicon)
    except Query as query:
        turn.await_answer(Asked.CARD, str(schedule.id))
        raise Refusal(f"{query} Say the change again in full.") from None
    if clauses and clauses[0].recurrence:
        new = _goal(turn, clauses[0])
        keeps_sites = new.choice == "sites" and goal.sites
        return _digest(new.title, goal.sites) if keeps_sites else new, clauses[0].recurrence
    if (clause := act_of(rest, words)) and clause.act in (*_DELIVERABLES, Act.DIGEST) and not clause.is_loose:
        return _goal(turn, clause), timing or recurrence
    if (goal.sites or goal.choice == "sites") and (sites := list(open_request(rest, lexicon)[1].addresses)):
        kept = [each for each in goal.sites if each not in sites]
        if search(words("drop"), rest):
            sites = kept
        elif search(words("also"), rest):
            sites = kept + sites
        return _digest(goal.title, sites), timing or recurrence
    if questions := [step.settings["question"] for step in goal.steps if step.kind == "research"]:
        if order := read_order(re.sub(rf"(?i),?\s{words('correction')}\W*$", "", rest), now, words):
            return _brief(turn, Composer(turn).question(order.question)), timing or recurrence
        if whole(rf"{words('also')}\s.+", rest):
            more = widened(questions[0], rest, lexicon)
            return _brief(turn, Composer(turn).question(more)), timing or recurrence
    if goal.choice == "place" and rest and not timing:
        request = goal.steps[0].settings["request"].rstrip(". ")
        return _search(turn, f"{request}, in {rest.removeprefix('in ')}"), recurrence
    return (goal, timing) if timing else None


def buttons_for(schedule: Schedule) -> tuple[Button, ...]:
    first = ("Pause schedule", "pause") if schedule.status == ScheduleStatus.ACTIVE else ("Enable", "enable")
    offered = (first, ("Run now", "run"), ("History", "history"), ("Change", "change"), ("Delete", "delete"))
    return tuple(Button(label, f"/schedules {schedule.id} {action}") for label, action in offered)


def own_schedules(turn: Turn) -> list[Schedule]:
    return [each for each in turn.store.runs.schedules(STANDING, turn.agent.id) if turn.person.owns(each)]


def _points_to_a_twin(turn: Turn, goal: Goal, recurrence: Recurrence) -> bool:
    """If a schedule here does this very thing, say so."""
    twin = next((each for each in own_schedules(turn) if _is_rewording(turn, each, goal, recurrence)), None)
    if twin is None:
        return False
    is_paused = twin.status == ScheduleStatus.PAUSED
    state = "it is paused" if is_paused else f"it runs {recurrence_of(twin).describe()}"
    buttons = (Button("Enable", f"/schedules {twin.id} enable"),) if is_paused else ()
    turn.say(bold(name_of(twin)), f" already does that; {state}. Nothing has changed.", buttons=buttons)
    return True


def _require_room(turn: Turn) -> None:
    if (count := len(own_schedules(turn))) >= turn.settings.max_schedules:
        raise Refusal(f"You have {counted(count, 'schedule')}, which is the limit. /schedules lists them.")


def _goal(turn: Turn, clause: Clause) -> Goal:
    composer = Composer(turn)
    if clause.act is Act.DIGEST:
        sites = [settings["url"] for _, settings in composer.actions(clause)]
        return _digest(shorten(f"digest of {clause.text}" if clause.text else "digest", 80), sites)
    if clause.act is Act.RESEARCH:
        return _brief(turn, composer.question(clause.text))
    if clause.act is Act.SEARCH:
        repeated = None if clause.text else composer.task(clause, manage=False)
        if repeated and not strategy_of(repeated).has_rows:
            return _brief(turn, repeated.request)
        return _search(turn, composer.request(repeated.request if repeated else clause.text))
    actions = enumerate(composer.actions(clause), 1)
    steps = [Step(id=str(number), kind=kind, settings=settings) for number, (kind, settings) in actions]
    title = shorten(steps[-1].settings.get("text") or description_of(steps[-1]), 80)
    return Goal(
        title=title,
        deliverable=_DELIVERABLES.get(clause.act, "a message"),
        steps=reported(*steps, quiet=clause.act is Act.NOTIFY),
    )


def _digest(title: str, sites: list[str]) -> Goal:
    if len(sites) > _MOST_SITES:
        raise Refusal(f"A digest reads up to {_MOST_SITES} pages. Make it two schedules.")
    steps = (Step(id=str(number), kind="news", settings={"url": url}) for number, url in enumerate(sites, 1))
    deliverable = "one message with each site's new posts and their links"
    return Goal(title=title, deliverable=deliverable, steps=reported(*steps), choice="" if sites else "sites")


def _brief(turn: Turn, question: str) -> Goal:
    return Goal(
        title=shorten(f"brief on {read_question(question, turn.lexicon).subject}", 80),
        deliverable="a cited document, as DOCX and Markdown, of what the earlier briefs did not have",
        steps=reported(Step(id="1", kind="research", settings={"question": question})),
    )


def _search(turn: Turn, request: str) -> Goal:
    brief = read_request(request, turn.lexicon)
    title = shorten(f"{brief.subject} in {brief.place}" if brief.place else brief.subject, 80)
    steps = reported(Step(id="1", kind="task", settings={"request": request}))
    return Goal(
        title=title,
        deliverable="a summary and a spreadsheet",
        steps=steps,
        choice="place" if needs_place(brief, turn.lexicon) else "",
    )


def _is_same(turn: Turn, schedule: Schedule, goal: Goal, recurrence: Recurrence) -> bool:
    is_same_timing = recurrence_of(schedule).timing_key() == recurrence.timing_key()
    return is_same_timing and goal_of(schedule).essence(turn.lexicon) == goal.essence(turn.lexicon)


def _is_rewording(turn: Turn, schedule: Schedule, goal: Goal, recurrence: Recurrence) -> bool:
    """A digest asked for again need not name the sites that were chosen for it."""
    old = goal_of(schedule)
    if goal.choice == "sites" and old.sites and _topic(goal.title) & _topic(old.title):
        goal = old
    return address_of(schedule) == turn.origin.address and _is_same(turn, schedule, goal, recurrence)


def _topic(title: str) -> frozenset[str]:
    return frozenset(word for word in stems(title) if len(word) > 4) - {"digest"}


def _has_expired(turn: Turn, card: Schedule) -> bool:
    return turn.store.now - card.created_at > turn.settings.card_seconds
