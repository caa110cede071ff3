"""The HTTP API's tokens in chat. None is made here, since all that is said in chat is stored."""

from bot.agents import programs
from bot.conversation.intents import Intent
from bot.conversation.turn import Asked, Refusal, Turn
from bot.messages import Button, bold
from bot.wording import counted

_MAKING = "A token is never shown in chat. The operator makes one with: spadework token new NAME"
_BUTTONS = 10


def token(turn: Turn, intent: Intent) -> None:
    tokens = turn.store.people.tokens()
    match intent.argument.lower().split():
        case [] | ["list"]:
            lines = [f"\n{line}" for line in programs.describe_tokens(turn.store, turn.zone)]
            buttons = tuple(Button(f"Revoke {name}"[:40], f"/token revoke {name}") for name in tokens)[:_BUTTONS]
            turn.say(bold(f"{counted(len(tokens), 'API token')}."), *lines, f"\n{_MAKING}", buttons=buttons)
        case ["revoke" | "delete" | "remove", name, "yes"] if name in tokens:
            turn.store.delete(tokens[name])
            turn.say(f"Token {name} is revoked. Its tasks stay.")
        case ["revoke" | "delete" | "remove", name] if name in tokens:
            action = f"/token revoke {name} yes"
            question = f"Revoke token {name}? Its program is shut out at once. Say yes or no."
            turn.ask(Asked.CONFIRM, action, question, buttons=(Button("Yes, revoke it", action),))
        case ["revoke" | "delete" | "remove", *_]:
            raise Refusal("There is no token of that name. /token lists them.")
        case _:
            raise Refusal(f"{_MAKING}\nHere, /token lists them, and /token revoke NAME ends one.")
