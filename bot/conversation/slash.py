"""Slash commands: each is declared with `@slash` on the function that reads its line into a typed command."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from bot.conversation.command import Command, decode
from bot.conversation.turn import Refusal
from bot.language.lexicon import Lexicon

_LINE = re.compile(r"/(\w+)(?:\s+(.*))?", re.DOTALL)
_LEADING_NUMBER = re.compile(r"(?:task\s*)?#?([0-9]{1,9})(?:[:,.]?\s+|[:,.]?$)", re.IGNORECASE)
NO_SUCH_COMMAND = "I have no such command. /help lists them."


class HelpTopic(StrEnum):
    TASKS = "Tasks"
    RESULTS = "Results"
    LATER = "Later"
    FLOWS = "Flows"
    YOU = "You"
    ADMIN = "Admin"


@dataclass(frozen=True)
class SlashArguments:
    """What follows a slash command's name."""

    whole: str
    number: int | None  # at its start, if the command takes one
    text: str  # after that number
    lexicon: Lexicon

    @property
    def words(self) -> list[str]:
        return self.text.lower().split()

    @property
    def verb(self) -> str:
        return next(iter(self.words), "")

    @property
    def rest(self) -> str:
        """After the verb."""
        return self.text[len(self.text.split()[0]) :].strip() if self.text else ""


Reader = Callable[[SlashArguments], Command]


@dataclass(frozen=True)
class SlashCommand:
    name: str
    topic: HelpTopic | None  # None if only buttons send it
    summary: str
    argument: str  # the name of the free text that may follow
    numbers: str  # what a number at the start of its text stands for
    read: Reader

    @property
    def takes_task(self) -> bool:
        return self.numbers == "task"

    @property
    def admin(self) -> bool:
        return self.topic is HelpTopic.ADMIN


SLASH_COMMANDS: dict[str, SlashCommand] = {}  # by name and by alias


def slash(
    names: str, topic: HelpTopic | None = None, summary: str = "", argument: str = "", *, numbers: str = ""
) -> Callable[[Reader], Reader]:
    """`names` is its name and any aliases. The function raises `Refusal` for a line that it can't read."""

    def declare(read: Reader) -> Reader:
        declared = SlashCommand(names.split()[0], topic, summary, argument, numbers, read)
        SLASH_COMMANDS.update(dict.fromkeys(names.split(), declared))
        return read

    return declare


def menu() -> list[SlashCommand]:
    listed = {each.name: each for each in SLASH_COMMANDS.values()}
    return [listed[name] for topic in HelpTopic for name in sorted(listed) if listed[name].topic is topic]


def looks_like_slash(text: str) -> bool:
    return _LINE.fullmatch(text.strip()) is not None


def slash_named(text: str) -> SlashCommand | None:
    line = _LINE.fullmatch(text.strip())
    return SLASH_COMMANDS.get(line[1].lower()) if line else None


def read_slash(text: str, lexicon: Lexicon) -> Command:
    """Raises `Refusal`."""
    if (declared := slash_named(text)) is None:
        raise Refusal(NO_SUCH_COMMAND)
    whole = "".join(text.split(maxsplit=1)[1:]).strip()
    number = _LEADING_NUMBER.match(whole) if declared.numbers else None
    if number is None:
        return declared.read(SlashArguments(whole, None, whole, lexicon))
    return declared.read(SlashArguments(whole, int(number[1]), whole[number.end() :], lexicon))


def command_of(action: str, lexicon: Lexicon) -> Command | None:
    """What a button stands for. Those of tasks and runs, whose code knows no typed commands, hold a slash command."""
    try:
        return read_slash(action, lexicon) if looks_like_slash(action) else decode(action)
    except Refusal:
        return None
