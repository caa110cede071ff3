"""Answers "what can you do?"."""

from bot.agents.roles import Role
from bot.conversation.intents import Intent
from bot.conversation.turn import Refusal, Turn
from bot.flows.capabilities import State, capabilities, known_to
from bot.messages import Button, Span, bold

_OPENING = "I turn a sentence into a spreadsheet, and keep reminders, plans and schedules. /help shows how."
_SYNONYMS = dict.fromkeys(("email", "emails", "e-mail", "e-mails"), "mail") | dict.fromkeys(("the", "a", "is"), "")
_SYNONYMS |= {"flows": "flow", "need": "needs", "websites": "web", "sites": "web"}


def show_capabilities(turn: Turn, intent: Intent) -> None:
    """A filter is a state or part of a name, and brings the details."""
    known = known_to(turn.store, turn.agent, turn.origin.user, is_member=turn.person.role >= Role.MEMBER)
    words = (_SYNONYMS.get(word, word) for word in intent.argument.lower().replace("set up", "setup").split())
    wanted, listed = " ".join(filter(None, words)), capabilities(turn.settings, known)
    pieces: list[str | Span] = []
    if wanted:
        for each in listed:
            if wanted == "all" or wanted in each.state or wanted in each.name.lower():
                pieces += ["\n" * bool(pieces), bold(each.name), f": {each.state}. {each.detail}"]
        if not pieces and wanted not in list(State):
            raise Refusal(
                f"Filter by {', '.join(State)} or all, or by a name: {', '.join(each.name for each in listed)}."
            )
    else:
        pieces.append(_OPENING)
        for state in State:
            if names := [each.name for each in listed if each.state is state]:
                pieces += ["\n", bold(f"{state.capitalize()}: "), ", ".join(names)]
    filters = (Button(state.capitalize(), f"/capabilities {state}") for state in State)
    turn.say(
        *pieces or [f"Nothing is in the state “{wanted}”."],
        buttons=(*filters, Button("Details", "/capabilities all"), Button("Help", "/help")),
    )
