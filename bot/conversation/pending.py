"""The question that the bot has open for a user, and how their next message answers it."""

from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict

from bot.conversation.command import AnyCommand, Command, Effect, key_of
from bot.conversation.options import AnswerOption, No, choice
from bot.conversation.turn import Turn
from bot.conversation.understanding.utterance import Utterance
from bot.messages import Button
from storage.tables import StoredQuestion

_QUESTION_TYPES: dict[str, type["PendingQuestion"]] = {}


class PendingQuestion(BaseModel):
    """It is stored under its class's name, and is open for the user's next message."""

    model_config = ConfigDict(frozen=True)

    is_secret: ClassVar[bool] = False
    takes_any_text: ClassVar[bool] = False  # but a slash command

    choices: tuple[AnswerOption, ...] = ()

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        _QUESTION_TYPES[cls.__name__] = cls

    def buttons(self) -> tuple[Button, ...]:
        return tuple(each.button() for each in self.choices)

    def picked(self, key: str) -> tuple[Command, ...]:
        return next((each.commands for each in self.choices if key_of(each.commands) == key), ())

    def answer(self, turn: Turn, said: "Utterance") -> tuple[Command, ...]:
        """Empty if the message is no answer, and so is read like any other."""
        for each in self.choices:
            if said.is_label(each.label):
                return each.commands
        return self.read(turn, said) or ((No(),) if said.declines else ())

    def read(self, turn: Turn, said: "Utterance") -> tuple[Command, ...]:
        """An answer in the user's own words."""
        raise NotImplementedError


class Confirm(PendingQuestion):
    """Yes is its first choice, and no its second."""

    def read(self, turn: Turn, said: "Utterance") -> tuple[Command, ...]:
        agreed, declined = (each.commands for each in self.choices[:2])
        if said.says(No):
            return declined
        repeated = said.command
        repeats = (
            type(repeated) is type(agreed[0]) and repeated and repeated.work_number in (None, agreed[0].work_number)
        )
        return agreed if said.agrees or repeats else ()


def confirm(command: Command, yes: str = "Yes", no: str = "No", declined: Command | None = None) -> Confirm:
    return Confirm(choices=(choice(yes, command), choice(no, declined or No())))


class Choose(PendingQuestion):
    """Answered by a choice's number, its place ("the second one"), or words that only its label has."""

    takes_all: bool = False
    is_afterthought: bool = False  # a guess was acted on, so a yes picks nothing

    def read(self, turn: Turn, said: "Utterance") -> tuple[Command, ...]:
        if said.agrees and not self.is_afterthought:
            if len(self.choices) == 1:
                return self.choices[0].commands
            return (AskAgain(choices=self.choices),)
        if self.takes_all and said.is_only("all"):
            return tuple(command for each in self.choices for command in each.commands if command.work_number)
        numbers = {each.commands[0].work_number: each for each in self.choices}
        if said.number is not None and len(numbers) == len(self.choices) and said.number in numbers:
            return numbers[said.number].commands
        place = (
            said.place if said.number is None or (any(numbers.keys() - {None}) and len(numbers) > 1) else said.number
        )
        if place and -len(self.choices) <= place <= len(self.choices):
            return self.choices[place - 1 if place > 0 else place].commands
        # A label may quote the message that was not understood, and sending that again chooses nothing.
        named = [each for each in self.choices if said.is_part_of(each.label.partition("“")[0])]
        return named[0].commands if len(named) == 1 else ()


class AskAgain(Command):
    effect = Effect.TALKS
    internal = True

    choices: tuple[AnswerOption, ...]

    def run(self, turn: Turn) -> None:
        turn.ask(Choose(choices=self.choices), 'Which one? Press it, or say "the first one".')


class Fill(PendingQuestion):
    """The answer is the command's text, unless it asks for something else."""

    command: AnyCommand
    takes_request: bool = False  # "find flats" is an answer too

    def read(self, turn: Turn, said: "Utterance") -> tuple[Command, ...]:
        is_other = said.command or said.is_about_later or (said.orders_search and not self.takes_request)
        return () if is_other else (self.command.with_text(said.text),)


class Dictate(PendingQuestion):
    """The answer is the command's text, whatever it says, unless it only calls the question off."""

    takes_any_text = True

    command: AnyCommand

    def read(self, turn: Turn, said: "Utterance") -> tuple[Command, ...]:
        return (No(),) if said.calls_off else (self.command.with_text(said.typed),)


def open_question(turn: Turn) -> PendingQuestion | None:
    return turn.question if isinstance(turn.question, PendingQuestion) else None


def question_of(row: StoredQuestion) -> PendingQuestion | None:
    """None if another version of the bot asked it."""
    try:
        return _QUESTION_TYPES[row.kind].model_validate_json(row.about)
    except (KeyError, ValueError):
        return None
