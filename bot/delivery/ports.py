"""The boundary between the engine and a chat platform."""

from dataclasses import dataclass
from typing import Protocol

from bot.delivery.backlog import Backlog
from bot.messages import Address, Event, Origin, Receipt, Reply


class DeliveryError(Exception):
    """A platform's refusal, in words that are safe to log and to show."""


class RetryLater(DeliveryError):
    """A rate limit or an outage."""

    def __init__(self, reason: str, seconds: float | None = None) -> None:
        super().__init__(reason)
        self.seconds = seconds  # the wait that the platform asked for, if it did


class DeadAddress(DeliveryError):
    """The bot can't post there: it was removed or blocked, or the chat is gone."""


class MessageGone(DeliveryError):
    """The message can't be edited any more, so it should be posted afresh."""


class ChatMoved(DeliveryError):
    def __init__(self, new_chat: str) -> None:
        super().__init__("the chat has a new id")
        self.new_chat = new_chat


class Rejected(DeliveryError):
    """The platform will never take this content."""


class SetupError(DeliveryError):
    """A token or a permission is wrong. The message names the setting and the fix."""


@dataclass(frozen=True)
class SetupCheck:
    """One line of `spadework doctor`."""

    name: str
    ready: bool
    detail: str  # what was found; if not ready, how to mend it


class Host(Protocol):
    """The engine, as adapters see it."""

    async def receive(self, event: Event) -> Receipt:
        """Handle an event once. When this returns its effects are stored, so it may be acknowledged."""

    async def panel(self, origin: Origin) -> list[Reply]:
        """The tasks and problems that this user may see, for a platform's home screen."""

    async def task_choices(self, origin: Origin) -> list[tuple[int, str]]:
        """The numbers and names of the tasks that this user may see, newest first."""


class Outlet(Protocol):
    """Where the outbox delivers. A call is one try, and fails only with a `DeliveryError`."""

    platform: str
    max_file_bytes: int
    files_apart: bool  # each file is sent as a reply of its own, with no text
    edit_gap: float  # seconds between two edits, over all chats

    def post_gap(self, to: Address) -> float:
        """Seconds between two posts or edits in that chat."""

    def fits(self, reply: Reply) -> bool:
        """Whether the text, once rendered and escaped, is within the limit of one message."""

    async def send(self, to: Address, reply: Reply, key: str, *, again: bool) -> str:
        """Post a reply that fits, and return the id to edit it by.

        `key` (at most 25 characters) is the same on every try, and `again` says that an earlier try may have
        arrived: together they prevent a repeat where the platform offers a way.
        """

    async def edit(self, to: Address, message_id: str, reply: Reply) -> None: ...

    async def direct_address(self, user: str) -> Address:
        """The user's direct messages."""


class Platform(Outlet, Protocol):
    """A chat service that `spadework serve` connects to."""

    async def connect(self) -> None:
        """Check the tokens and get ready to send. Raises `SetupError` or `RetryLater`."""

    async def listen(self, host: Host, backlog: Backlog) -> None:
        """Pass events to the host until cancelled, riding out dropped connections and catching up after them."""

    async def close(self) -> None:
        """Free all connections. Safe in any state, and `connect` may follow."""

    async def checks(self) -> list[SetupCheck]:
        """Test tokens and permissions without taking events from a running bot. Needs no `connect`."""
