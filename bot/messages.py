"""What people send and what the bot answers, the same on every platform."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Address:
    platform: str
    chat: str
    thread: str = ""  # a thread or topic inside the chat


@dataclass(frozen=True)
class Origin:
    """Who sent something, and where."""

    delivery: str  # the same each time that the platform delivers this event
    address: Address
    user: str  # "slack:U123"
    name: str = ""
    space: str = ""  # the workspace, server or group that the user belongs to: "discord:42"
    direct: bool = False  # only this user and the bot can see the chat
    zone: str = ""  # the time zone in the user's profile, where the platform has one
    sees_all: bool = True  # whether the platform shows the bot the messages here that aren't meant for it
    opens_thread: bool = False  # known of a message that is handled after it was added to the history


@dataclass(frozen=True)
class Attachment:
    name: str
    size: int  # in bytes, as the platform states it
    download: Callable[[int], Awaitable[bytes]]  # of at most that many bytes; else raises a `DeliveryError`


@dataclass(frozen=True)
class Message:
    origin: Origin
    text: str  # plain; a command is "/pause 3", and a mentioned user is "slack:U123"
    addressed: bool = True  # False if only overheard, as in a thread that the bot may have no part in
    reply_to: str = ""  # the id of the bot's message that this answers, as `Outlet.send` gave it
    files: tuple[Attachment, ...] = ()
    missed_at: float | None = None  # when it was written, if it was fetched after the bot had been away


@dataclass(frozen=True)
class Press:
    origin: Origin
    action: str  # a button's action. Clients can forge it, so it is authorised like typed text
    can_show_form: bool = False


@dataclass(frozen=True)
class Submission:
    origin: Origin
    action: str  # the form's action
    text: str

    def __repr__(self) -> str:
        return f"Submission({self.origin}, {self.action!r})"  # the text may be a secret


@dataclass(frozen=True)
class Moved:
    """A chat goes on under a new id."""

    platform: str
    old_chat: str
    new_chat: str


@dataclass(frozen=True)
class Left:
    user: str
    space: str


Event = Message | Press | Submission | Moved | Left


@dataclass(frozen=True)
class Form:
    """A private dialog with one text field."""

    action: str  # at most 64 bytes
    title: str  # at most 24 characters
    label: str  # at most 45 characters
    hint: str = ""  # at most 100 characters


@dataclass(frozen=True)
class Receipt:
    """What an adapter must do at once about an event. Replies come through the outbox."""

    form: Form | None = None
    erase: bool = False  # the message held a secret: delete it from the chat


@dataclass(frozen=True)
class Span:
    text: str  # never markup: adapters escape it
    bold: bool = False
    user: str = ""  # "slack:U123": notify this user, if they are of the chat's platform. `text` is their name
    verbatim: bool = False  # not the bot's wording, so what looks like a command is left as it is


@dataclass(frozen=True)
class Button:
    label: str  # at most 40 characters
    action: str  # the command that it stands for, "/pause 3"; ASCII, at most 64 bytes


@dataclass(frozen=True)
class Reply:
    spans: tuple[Span, ...] = ()
    buttons: tuple[Button, ...] = ()  # at most 10
    files: tuple[Path, ...] = ()

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


def reply(*pieces: str | Span, buttons: tuple[Button, ...] = ()) -> Reply:
    return Reply(tuple(Span(piece) if isinstance(piece, str) else piece for piece in pieces if piece), buttons)


def verbatim(text: str) -> Span:
    """For the words of a user, a page or a model."""
    return Span(text, verbatim=True)


def bold(text: str) -> Span:
    return Span(text, bold=True)
