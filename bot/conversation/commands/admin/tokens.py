"""The HTTP API's tokens in chat. None is made here, since all that is said in chat is stored."""

from bot.agents import programs
from bot.conversation.command import Command, Effect
from bot.conversation.commands.admin.access import AdminCommand
from bot.conversation.pending import confirm
from bot.conversation.slash import HelpTopic, SlashArguments, slash
from bot.conversation.turn import Refusal, Turn
from bot.messages import bold
from bot.wording import counted

_MAKING = "A token is never shown in chat. The operator makes one with: spadework token new NAME"
_BUTTONS = 10


class ListTokens(AdminCommand):
    """List the HTTP API's tokens, and say how one is made."""

    effect = Effect.SHOWS

    def run(self, turn: Turn) -> None:
        tokens = turn.store.people.tokens()
        lines = [f"\n{line}" for line in programs.describe_tokens(turn.store, turn.zone)]
        buttons = tuple(RevokeToken(name=name).button(f"Revoke {name}"[:40]) for name in tokens)[:_BUTTONS]
        count = f"{counted(len(tokens), 'API token')}." if tokens else "No API tokens."
        turn.say(bold(count), *lines, f"\n{_MAKING}", buttons=buttons)


class RevokeToken(AdminCommand):
    """Revoke one of the HTTP API's tokens, once the user has confirmed it."""

    name: str
    confirmed: bool = False

    def run(self, turn: Turn) -> None:
        name = self.name.lower()
        if (token := turn.store.people.tokens().get(name)) is None:
            raise Refusal("There is no token of that name. /token lists them.")
        if self.confirmed:
            turn.store.delete(token)
            turn.say(f"Token {name} is revoked. Its tasks stay.")
        else:
            question = f"Revoke token {name}? Its program is shut out at once. Say yes or no."
            turn.ask(confirm(self.but(confirmed=True), "Yes, revoke it"), question)


@slash("token tokens", HelpTopic.ADMIN, "List the HTTP API's tokens, or 'revoke NAME'", "change")
def _token(line: SlashArguments) -> Command:
    match line.words:
        case [] | ["list"]:
            return ListTokens()
        case ["revoke" | "delete" | "remove", name, *answer]:
            return RevokeToken(name=name, confirmed=answer == ["yes"])
    raise Refusal(f"{_MAKING}\nHere, /token lists them, and /token revoke NAME ends one.")
