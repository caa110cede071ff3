"""The ways on from a page that are not plain links, and what it says of its own emptiness."""

from dataclasses import dataclass
from typing import Literal, NamedTuple
from urllib.parse import urlencode


class Option(NamedTuple):
    value: str
    label: str


@dataclass(frozen=True, slots=True)
class FormChoice:
    """A select, or a group of radio buttons."""

    name: str
    options: tuple[Option, ...]
    default: str | None  # None if nothing is sent unless one is chosen


@dataclass(frozen=True, slots=True)
class Box:
    """A field for text."""

    name: str
    hint: str  # its type, placeholder and caption


@dataclass(frozen=True, slots=True)
class PageForm:
    action: str
    method: Literal["get", "post", "script"]  # "script" gathers the selects that are in no form
    button: str = ""  # its words
    fixed: tuple[tuple[str, str], ...] = ()  # what is sent as it stands
    boxes: tuple[Box, ...] = ()
    choices: tuple[FormChoice, ...] = ()

    def address(self, values: dict[str, str]) -> str:
        """Where a browser goes when the form is sent by GET with these fields changed."""
        defaults = {choice.name: choice.default for choice in self.choices if choice.default is not None}
        pairs = [pair for pair in self.fixed if pair[0] not in values]
        return f"{self.action.partition('?')[0]}?{urlencode([*pairs, *(defaults | values).items()])}"


@dataclass(frozen=True, slots=True)
class Control:
    """What shows more of a list: "Load more", a marker for endless scrolling, or a pager's scripted button."""

    label: str
    url: str | None  # that it names
    headers: tuple[str, ...] = ()  # of the table to which it adds rows
    is_guessed: bool = False  # its address follows from the last one, and may be past the end


@dataclass(frozen=True, slots=True)
class Navigation:
    refresh_url: str | None = None
    control: Control | None = None
    forms: tuple[PageForm, ...] = ()  # those that search or filter
    frames: tuple[str, ...] = ()
    neighbours: tuple[str, ...] = ()  # the next and the previous item, if this page is one
    is_bare: bool = False  # it has a few words and leads nowhere, as an error or consent page does
    says_empty: bool = False  # "No results"
