"""The help, small talk, and the answer to what was not understood."""

from bot.agents.roles import Role
from bot.conversation.catalogue import BY_NAME, TOPICS, Command
from bot.conversation.commands.admin.budget import ALLOW, consent_wanted
from bot.conversation.commands.results.views import EXAMPLE as VIEW_EXAMPLE
from bot.conversation.commands.tasks.briefs import CHANGE_EXAMPLE, EXAMPLE
from bot.conversation.intents import Intent
from bot.conversation.turn import Turn
from bot.messages import Button, Span, bold

_BUTTONS = (Button("Tasks", "/tasks"), Button("Help", "/help"))
_EXAMPLES = {
    "Tasks": f'\nOr say "how is it going?", "continue" or "{CHANGE_EXAMPLE}".',
    "Results": f'\nOr say "{VIEW_EXAMPLE}", "why 2", "save this view as bargains" or "ban example.com". '
    "You can also send me an edited export, or your own CSV or XLSX list to fill in.",
    "Later": '\nOr say "if Anna hasn\'t replied by Monday, tell me" '
    'or "send me a digest of example.com, Mondays at nine".',
}


def show_help(turn: Turn, intent: Intent) -> None:
    """The overview, or the commands of a topic, which one of them may name."""
    asked = intent.argument.strip().lower().removeprefix("/") if intent.explicit else ""
    topics = {name: commands for name, commands in TOPICS.items() if name != "Admin" or turn.person.role is Role.ADMIN}
    chosen = [name for name in topics if asked in (name.lower(), "all")]
    chosen = chosen or [name for name, commands in topics.items() if BY_NAME.get(asked) in commands]
    pieces: list[str | Span] = []
    for name in chosen:
        pieces += ["\n\n" * bool(pieces), bold(name), *map(_line, topics[name]), _EXAMPLES.get(name, "")]
    if not chosen:
        pieces += [
            "I search the web for lists and send you a spreadsheet. Tell me what you want:\n",
            bold(EXAMPLE),
            f'\nThen say "how is it going?", "pause", "{CHANGE_EXAMPLE}", "{VIEW_EXAMPLE}" or "watch this".',
            '\nI also write cited reports ("research how heat pumps cope with cold winters"), and do things later '
            '("remind me tomorrow at 9 to call the notary").\n',
        ]
        for name, commands in topics.items():
            pieces += ["\n", bold(name), ": " + " ".join(f"/{command.name}" for command in commands)]
        pieces.append("\n\nPress a topic for its commands, or send /help all.")
    if turn.origin.address.platform == "slack":
        pieces.append("\n\nIn Slack, write a command as /spadework status 3.")
    turn.say(*pieces, buttons=tuple(Button(f"Help: {name}", f"/help {name}") for name in topics if name not in chosen))


def hello(turn: Turn, intent: Intent) -> None:
    turn.say(f"Hello. Tell me what to look for, and I'll send a spreadsheet. For example: {EXAMPLE}", buttons=_BUTTONS)


def thanks(turn: Turn, intent: Intent) -> None:
    turn.say("You're welcome.")


def unasked(turn: Turn, intent: Intent) -> None:
    turn.say("All right. I had no question open for you, so nothing has changed.")


def unknown(turn: Turn, intent: Intent) -> None:
    if intent.explicit:
        turn.say("I have no such command. /help lists them.", buttons=_BUTTONS)
    else:
        text = f'I didn\'t understand that. To set a task, start with "find". For example: {EXAMPLE}'
        consent = consent_wanted(turn) if turn.settings.model else ""
        turn.say(text, consent and f"\n{consent}", buttons=(*_BUTTONS, ALLOW) if consent else _BUTTONS)


def _line(command: Command) -> str:
    usage = [
        f"/{command.name}",
        "[task]" * command.takes_task,
        f"[{command.numbers}]" * (bool(command.numbers) and command.argument != "number"),
        command.argument and f"[{command.argument}]",
    ]
    return f"\n{' '.join(filter(None, usage))}: {command.summary}"
