"""What the contract suite needs of a platform's loopback fake."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

PNG_START = b"\x89PNG\r\n\x1a\n"


@dataclass
class Post:
    """One of the bot's messages, as a person sees it now."""

    id: str
    chat: str
    thread: str
    text: str = ""  # with the markup parsed and removed
    bold: list[str] = field(default_factory=list)
    buttons: dict[str, str] = field(default_factory=dict)  # label -> what the platform sends back
    files: dict[str, bytes] = field(default_factory=dict)
    pings: list[str] = field(default_factory=list)  # whom the platform would notify; a user as `user_id` names them
    edits: int = 0
    pictures: list[str] = field(default_factory=list)  # the names of the files that are shown inline


def pictures_among(files):
    return [name for name, content in files.items() if name.lower().endswith(".png") and content.startswith(PNG_START)]


class FakePlatform(ABC):
    """An async context manager that serves one platform's API on 127.0.0.1 and outlives restarts of the bot.

    Users are small numbers. `where` is "direct" (the user's direct messages), "group" (a channel of the one
    workspace, server or group) or "thread" (a thread or topic in it). Users from 900 up belong to no workspace,
    server or group of ours. Rate limits are the platform's, with their intervals multiplied by `pace`.

    User 2 is called "User 2". In a text, `user_id(2)` stands for a mention of them, picked from the list.
    """

    platform: str

    def __init__(self, pace=1.0):
        self.pace = pace
        self.posts: list[Post] = []  # oldest first
        self.violations: list[str] = []  # requests that broke a limit of size, form, rate or time
        self.requests: list[tuple[str, dict]] = []  # every API call: method or route, and its parameters
        self.erased: list[str] = []  # the text of users' messages that the bot deleted
        self.downloads: list[str] = []  # the names of users' files that the bot fetched

    @property
    @abstractmethod
    def settings(self) -> dict[str, str]:
        """Tokens and addresses, by the lower-case names of `Settings`."""

    @abstractmethod
    def user_id(self, user) -> str:
        """The bot's name for a user: "slack:U1"."""

    @abstractmethod
    def place(self, user, where) -> tuple[str, str]:
        """The chat and thread of the posts that answer there."""

    @abstractmethod
    async def connected(self):
        """Wait until a bot is listening."""

    @abstractmethod
    async def say(self, user, text, where="direct", *, repeat=False):
        """Address the bot as a person would; "/pause 3" is the platform's own form of that command.

        With `repeat`, it is delivered in every way that the platform may repeat it.
        """

    @abstractmethod
    async def write_unheard(self, user, text, where="direct"):
        """Address the bot in an ordinary message while it is not connected."""

    @abstractmethod
    async def chatter(self, user, text, where="group"):
        """Write to the other people there, as a bystander. The bot overhears it if it sees all."""

    @abstractmethod
    async def reply(self, user, post, text):
        """Reply to a post. On Slack that is writing in its thread, which counts as a reply only if it is the root."""

    @abstractmethod
    async def upload(self, user, name, content, text="", where="direct"):
        """Send the bot a file, with a caption or none. In Slack's group, that starts a thread, which `place` names."""

    @abstractmethod
    def set_sees_all(self, sees_all):
        """Before the bot starts, choose whether it is shown all of the group's messages. By default only Discord isn't.

        If it isn't, Telegram delivers only commands and replies, and on Slack the bot is not in the channel at all.
        """

    @abstractmethod
    async def press(self, user, post, label, *, forged_action=None):
        """Press a button of a post, or send another action in its name."""

    @abstractmethod
    async def fill_form(self, user, text):
        """Wait for the form that the user's last press opened and submit it; with no forms, say it in private."""

    @abstractmethod
    def fail_next(self, what, status):
        """Answer the next "post" or "upload" with 429 or a 5xx status."""

    @abstractmethod
    def remove_bot_from_group(self):
        """From now on, the group and its thread refuse the bot."""
