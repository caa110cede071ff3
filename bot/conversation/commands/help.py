"""The help."""

from bot.agents.roles import Role
from bot.conversation.command import Command, Effect
from bot.conversation.slash import HelpTopic, SlashArguments, SlashCommand, menu, slash
from bot.conversation.turn import Turn
from bot.conversation.understanding.references import stems
from bot.messages import Span, bold

REQUEST_EXAMPLE = (
    "Find land plots for sale in Madrid, from 10,000 m². I need the price, the area, the location and a link."
)
CHANGE_EXAMPLE = "from 5,000 m², not 10,000"
VIEW_EXAMPLE = "matches under €200k in Getafe, cheapest first"
_SENTENCES = {
    HelpTopic.TASKS: f'\nOr say "how is it going?", "continue", "{CHANGE_EXAMPLE}" or "undo".',
    HelpTopic.RESULTS: f'\nOr say "{VIEW_EXAMPLE}", "why 2", "save this view as bargains" or "skip example.com". '
    "You can also send me an edited export, or your own CSV or XLSX list to fill in.",
    HelpTopic.LATER: '\nOr say "if Anna hasn\'t replied by Monday, tell me", "push it back an hour" '
    'or "send me a digest of example.com, Mondays at nine".',
}


class Help(Command):
    """Show how to use the bot, or the commands of one topic."""

    effect = Effect.SHOWS
    title = "Help"

    topic: str = ""  # its name, or words that name one of its commands

    def run(self, turn: Turn) -> None:
        topics = [topic for topic in HelpTopic if topic is not HelpTopic.ADMIN or turn.person.role is Role.ADMIN]
        commands = {topic: [command for command in menu() if command.topic is topic] for topic in topics}
        asked, words = self.topic.strip().lower(), stems(self.topic) - {"task"}
        chosen = [topic for topic in topics if asked in (topic.lower(), "all")]
        chosen = chosen or [topic for topic in topics if any(stems(each.name) <= words for each in commands[topic])][:1]
        pieces: list[str | Span] = []
        for topic in chosen:
            pieces += ["\n\n" if pieces else "", bold(topic), *map(_line, commands[topic]), _SENTENCES.get(topic, "")]
        others = (Help(topic=topic).button(f"Help: {topic}") for topic in topics if topic not in chosen)
        turn.say(*(pieces or _overview(commands)), buttons=tuple(others))


@slash("help start", HelpTopic.YOU, "Show what I can do, or one topic's commands", "topic")
def _help(line: SlashArguments) -> Command:
    return Help(topic=line.text)


def _overview(commands: dict[HelpTopic, list[SlashCommand]]) -> list[str | Span]:
    pieces: list[str | Span] = [
        "I search the web for lists and send you a spreadsheet. Tell me what you want:\n",
        bold(REQUEST_EXAMPLE),
        f'\nThen say "how is it going?", "pause", "{CHANGE_EXAMPLE}", "{VIEW_EXAMPLE}" or "watch this".',
        '\nI also write cited reports ("research how heat pumps cope with cold winters"), and do things later '
        '("remind me tomorrow at 9 to call the notary").\n',
    ]
    for topic, listed in commands.items():
        pieces += ["\n", bold(topic), ": " + " ".join(f"/{command.name}" for command in listed)]
    return [*pieces, "\n\nPress a topic for its commands, or send /help all."]


def _line(command: SlashCommand) -> str:
    parts = [command.numbers if command.argument != "number" else "", command.argument]
    return f"\n{' '.join([f'/{command.name}', *(f'[{part}]' for part in parts if part)])}: {command.summary}"
