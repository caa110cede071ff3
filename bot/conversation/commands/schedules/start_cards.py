"""What a schedule's start card shows."""

from datetime import UTC, datetime

from bot.agents.roles import Role
from bot.conversation.commands.abilities import explained
from bot.conversation.commands.plans.management import described
from bot.conversation.pending import PendingQuestion
from bot.conversation.turn import Turn
from bot.flows.capabilities import TOOL_SECONDS, State, capabilities, known_to, probed
from bot.flows.goals import Goal
from bot.flows.graph import Step
from bot.flows.probes import site_probe
from bot.flows.schedules import goal_of, recurrence_of
from bot.flows.step_kind import shown_time
from bot.flows.steps import KINDS
from bot.language.requests.parser import describe, read_request
from bot.language.times.description import describe_recurrence
from bot.messages import Span, bold, verbatim
from bot.wording import counted, shorten
from storage.tables import Schedule

CHOICES = {
    "sites": 'Which sites or companies? Send their addresses or names, or a subject, as in "about heat pumps".',
    "competitors": "Which competitors? Send their names, and I find their sites.",
    "place": "Where should I look? Name a place.",
}
_HELPERS = {"web": "browser", "search": "model"}
_STEPS_SHOWN = 20
_OUR_OWN_WORDS = ("Still to set up", "Optional")  # which may name commands


def show(turn: Turn, card: Schedule, question: PendingQuestion) -> None:
    goal, recurrence, now = goal_of(card), recurrence_of(card), turn.store.now
    steps = _work_of(turn, goal)
    doing = (
        "; ".join(shorten(described(turn, step), 300) for step in steps[:_STEPS_SHOWN])
        or f"Read what is new on the {'sites of competitors' if goal.choice == 'competitors' else 'sites you name'}"
    )
    requests = [step.settings["request"] for step in goal.steps if step.kind == "task"]
    if goal.first_search and not goal.steps:
        doing, requests = "Search now; then each time, read the sites that I found again", [goal.first_search]
    times = (
        shown_time(at.timestamp(), recurrence.zone, now)
        for at in recurrence.upcoming(datetime.fromtimestamp(now, UTC), 3)
    )
    to_set_up, optional = readiness(turn, goal)
    searches = (read_request(request, turn.lexicon) for request in requests)
    minutes = counted(round(turn.settings.card_seconds / 60), "minute")
    lines = [
        ("What", doing),
        *(line for brief in searches for line in describe(brief)),
        ("Deliverable", goal.deliverable),
        ("Where", _where(card, goal)),
        ("When", f"{describe_recurrence(recurrence)}. Next: {'; '.join(times)}"),
        ("Your choice", CHOICES.get(goal.choice, "")),
        ("Still to set up", " ".join(to_set_up)),
        ("Optional", " ".join(optional)),
        (
            "Confirming means",
            "I run this each time without asking, until you pause or delete it. Paying, deleting, sending outside "
            f"and changing a key or a price still ask, every time. Unconfirmed, this card lapses in {minutes}.",
        ),
    ]
    heading = bold(f"Start card: {card.title}" + (f" (changes schedule {card.replaces})" if card.replaces else ""))
    turn.ask(question, heading, *(_line(label, text) for label, text in lines if text))


def _line(label: str, text: str) -> str | Span:
    line = f"\n{label}: {text}"
    return line if label in _OUR_OWN_WORDS else verbatim(line)


def _where(card: Schedule, goal: Goal) -> str:
    if elsewhere := [step.settings["to"] for step in goal.steps if step.kind == "publish" and step.settings.get("to")]:
        return f"the chat {elsewhere[0]}"
    return "here" if card.replaces is None else f"where schedule {card.replaces} posts now"


def _work_of(turn: Turn, goal: Goal) -> list[Step]:
    flow = goal.flow(turn.store)
    return [step for step in (flow.steps if flow else ()) if step.kind not in ("start", "end")]


def readiness(turn: Turn, goal: Goal) -> tuple[list[str], list[str]]:
    """What the steps need and is not set up, and what would only help. Neither blocks the start."""
    known = known_to(turn.store, turn.agent, turn.origin.user, is_member=turn.person.role >= Role.MEMBER)
    needs = {need for step in _work_of(turn, goal) for need in KINDS[step.kind].needs}
    if goal.first_search or goal.choice == "competitors":
        needs.add("search")
    if goal.choice or goal.first_search:
        needs.add("web")
    helpful = {helper for need, helper in _HELPERS.items() if need in needs}
    listed = capabilities(turn.settings, known)
    sites = [probed(known, url, site_probe(turn.agent.id, url), TOOL_SECONDS, "") for url in goal.sites]
    lacking = [each for each in (*listed, *sites) if each.state is State.NEEDS_SETUP]
    needed = [each for each in lacking if each.name in needs or each in sites]
    optional = [each for each in lacking if each.name in helpful - needs] if turn.person.role is Role.ADMIN else []
    return [explained(turn, each) for each in needed], [explained(turn, each) for each in optional]
