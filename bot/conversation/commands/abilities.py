"""Answers "what can you do?"."""

import re

from bot.agents.roles import Role
from bot.conversation.command import Command, Effect
from bot.conversation.commands.help import Help
from bot.conversation.slash import HelpTopic, SlashArguments, slash
from bot.conversation.turn import Refusal, Turn
from bot.flows.capabilities import Capability, State, capabilities, known_to
from bot.messages import Span, bold

_WHAT_WORKS = (
    ("Find a list of anything", ' and send it as a spreadsheet: "find dentists in Leeds, with phone numbers".'),
    ("Answer from the results", ': "cheapest first", "why so few?", "watch this".'),
    ("Research a question", ' and write it up with its sources: "research how heat pumps cope with cold".'),
    ("Do things later", ': "remind me tomorrow at 9 to call", "send me a weekly brief on our competitors".'),
)
_SETTING = re.compile(r"SPADEWORK_|pip|`")
_SYNONYMS = dict.fromkeys(("email", "emails", "e-mail", "e-mails"), "mail") | dict.fromkeys(("the", "a", "is"), "")
_SYNONYMS |= {"flows": "flow", "need": "needs", "websites": "web", "sites": "web"}


class ShowCapabilities(Command):
    """Say what the bot can do. A filter is a state or part of a capability's name, and brings the details."""

    effect = Effect.SHOWS
    title = "What I can do"

    filter: str = ""

    def run(self, turn: Turn) -> None:
        known = known_to(turn.store, turn.agent, turn.origin.user, is_member=turn.person.role >= Role.MEMBER)
        words = (_SYNONYMS.get(word, word) for word in self.filter.lower().replace("set up", "setup").split())
        wanted, listed = " ".join(filter(None, words)), capabilities(turn.settings, known)
        pieces = _details(turn, wanted, listed) if wanted else _overview(listed)
        filters = [self.but(filter=state.value).button(state.capitalize()) for state in State]
        turn.say(*pieces, buttons=(*filters, self.but(filter="all").button("Details"), Help().button()))


@slash("capabilities", HelpTopic.YOU, "Show what is ready, needs setup or is still to check", "filter")
def _capabilities(line: SlashArguments) -> Command:
    return ShowCapabilities(filter=line.text)


def explained(turn: Turn, capability: Capability) -> str:
    return f"{capability.name}: {_detail(turn, capability)}"


def _detail(turn: Turn, capability: Capability) -> str:
    """Only an admin is told of settings and programs."""
    is_for_operator = turn.person.role is not Role.ADMIN and _SETTING.search(capability.detail)
    return "An admin can have it set up." if is_for_operator else capability.detail


def _overview(listed: list[Capability]) -> list[str | Span]:
    pieces: list[str | Span] = ["I can:"]
    for ability, example in _WHAT_WORKS:
        pieces += ["\n• ", bold(ability), example]
    pieces.append("\n")
    for state in (State.READY, State.TO_CHECK, State.NEEDS_SETUP):
        if names := [each.name for each in listed if each.state is state]:
            pieces += ["\n", bold(f"{state.capitalize()}: "), ", ".join(names)]
    return pieces


def _details(turn: Turn, wanted: str, listed: list[Capability]) -> list[str | Span]:
    pieces: list[str | Span] = []
    for each in listed:
        if wanted == "all" or wanted in each.state or wanted in each.name.lower():
            pieces += ["\n" if pieces else "", bold(each.name), f": {each.state}. {_detail(turn, each)}"]
    if not pieces and not any(wanted in state for state in State):
        raise Refusal(f"Filter by {', '.join(State)} or all, or by a name: {', '.join(each.name for each in listed)}.")
    return pieces or [f"Nothing is in the state “{wanted}”."]
