"""The typed command, which every sentence, slash command, button and model's reading becomes."""

import hashlib
import json
from collections.abc import Collection
from enum import Enum, auto
from typing import Annotated, Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, Field, PlainSerializer, PlainValidator

from bot.agents.roles import Role
from bot.conversation.situation import Situation, WorkType
from bot.conversation.turn import Turn
from bot.messages import Button

ACTION_BYTES = 64  # the most that every platform keeps with a button
PLAIN_MARK, FORM_MARK = "!", "?"  # what a button's action starts with

Number = Annotated[int, Field(ge=0, lt=10**9)]

COMMAND_TYPES: dict[str, type["Command"]] = {}


class Effect(Enum):
    TALKS = auto()
    SHOWS = auto()
    CHANGES = auto()


class Command(BaseModel):
    """One thing that a user can ask for. Buttons store its class's name and its fields, so those are a file format."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    role: ClassVar[Role] = Role.VISITOR  # the least that may give it
    effect: ClassVar[Effect] = Effect.CHANGES
    about: ClassVar[WorkType | None] = None
    suits: ClassVar[Collection[str]] = ()  # the statuses of the work that it makes sense for, if not all
    title: ClassVar[str] = ""  # on a button that offers it
    text_field: ClassVar[str] = ""  # the field that an answer or a form fills
    asks_first: ClassVar[bool] = False  # it changes nothing until the user confirms it
    opens_form: ClassVar[bool] = False
    internal: ClassVar[bool] = False  # only the bot's own code makes it: never a button's action, nor a model

    def __init_subclass__(cls, abstract: bool = False, **options: Any) -> None:
        super().__init_subclass__(**options)
        if not abstract and COMMAND_TYPES.setdefault(cls.__name__, cls) is not cls:
            raise TypeError(f"There are two commands called {cls.__name__}.")

    def run(self, turn: "Turn") -> None:
        """Raises `Refusal` before it changes anything."""
        raise NotImplementedError

    def fits(self, situation: "Situation") -> bool:
        """Whether a sentence that is like one of its examples can mean it, with these fields, now."""
        return True

    def is_expected(self, situation: "Situation") -> bool:
        """Whether it is likelier just now than another command with the same words."""
        return False

    def is_suited_to(self, status: str) -> bool:
        return not self.suits or status in self.suits

    @property
    def makes_changes(self) -> bool:
        return self.effect is Effect.CHANGES

    def stored(self) -> dict[str, Any]:
        return dump(self)

    @property
    def label(self) -> str:
        return self.title

    @property
    def work_number(self) -> int | None:
        number: int | None = getattr(self, self.about) if self.about else None
        return number

    def but(self, **fields: object) -> Self:
        return self.model_copy(update=fields)

    def with_text(self, text: str) -> "Command":
        return self.but(**{self.text_field: text}) if self.text_field else self

    def as_action(self) -> str:
        mark = FORM_MARK if self.opens_form else PLAIN_MARK
        return f"{mark}{type(self).__name__}{json.dumps(_given_fields(self), separators=(',', ':'))}"

    def button(self, label: str = "") -> Button:
        """For a command with short fields. One with a user's text is offered as a question's `Choice`."""
        return Button(label or self.label, self.as_action())


def dump(command: Command) -> dict[str, Any]:
    return {"command": type(command).__name__} | _given_fields(command)


def load(data: Any) -> Command:
    """The inverse of `dump`. Raises `ValueError`."""
    if isinstance(data, Command):
        return data
    if not isinstance(data, dict) or str(data.get("command")) not in COMMAND_TYPES:
        raise ValueError("not a command")
    return COMMAND_TYPES[data["command"]].model_validate({key: data[key] for key in data if key != "command"})


AnyCommand = Annotated[Command, PlainValidator(load), PlainSerializer(dump)]


def decode(action: str) -> Command | None:
    """The inverse of `as_action`. Clients can forge an action, so it may be anything."""
    name, brace, fields = action[1:].partition("{")
    kind = COMMAND_TYPES.get(name)
    if kind is None or kind.internal or action[0] not in (PLAIN_MARK, FORM_MARK):
        return None
    try:
        return kind.model_validate_json(brace + fields)
    except ValueError:
        return None


def key_of(commands: Collection[Command]) -> str:
    return hashlib.sha256(json.dumps([dump(command) for command in commands]).encode()).hexdigest()[:12]


def _given_fields(command: Command) -> dict[str, Any]:
    """Unlike `exclude_defaults`, this leaves their values whole: a union's tag is a default."""
    given = {name for name, field in type(command).model_fields.items() if getattr(command, name) != field.default}
    return command.model_dump(mode="json", include=given)
