"""One user's event, with all that a handler needs. Whatever a handler does commits together with its replies."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from bot.agents.profiles import zone_of
from bot.agents.roles import Person
from bot.agents.secrets import Vault
from bot.clock import local_time
from bot.language.lexicon import Lexicon
from bot.messages import Button, Origin, Receipt, Reply, Span, reply
from bot.outbox import post
from bot.settings import Settings
from storage.store import Store
from storage.tables import Agent, Json, Question, Task

OUR_FAULT = "Something went wrong on my side, and nothing has changed. Try again; the bot's log has the cause."


class Refusal(Exception):
    """Raised before anything has changed. The message is the reply: the cause and the next step."""


class Asked(StrEnum):
    """What an open question is for. These values are stored."""

    SUBJECT = "subject"
    PLACE = "place"
    WHICH = "which"
    CANCEL = "cancel"
    CONFIRM = "confirm"  # about the command that a yes stands for
    WHEN = "when"
    CARD = "card"
    DRAFT = "draft"
    REST = "rest"  # about the command that the answer completes
    CRITERIA = "criteria"
    SECRET = "secret"
    WORDING = "wording"  # about the step whose e-mail is being edited


@dataclass
class Turn:
    store: Store
    settings: Settings
    lexicon: Lexicon
    vault: Vault
    origin: Origin
    agent: Agent
    person: Person
    can_show_form: bool = False
    question: Question | None = None  # what the bot had asked this user in this chat
    receipt: Receipt = field(default_factory=Receipt)

    @property
    def zone(self) -> str:
        return zone_of(self.store, self.settings, self.origin.user, self.agent)

    @property
    def local_now(self) -> datetime:
        return local_time(self.store.now, self.zone)

    def say(self, *pieces: str | Span, buttons: tuple[Button, ...] = (), export: Json | None = None) -> None:
        self.send(reply(*pieces, buttons=buttons), export)

    def send(self, message: Reply, export: Json | None = None) -> None:
        origin = self.origin
        post(self.store, origin.address, message, requester=origin.user, agent_id=self.agent.id, export=export)

    def ask(
        self, kind: Asked, about: str, *pieces: str | Span, buttons: tuple[Button, ...] = (), export: Json | None = None
    ) -> None:
        """Say something that the user's next message may answer."""
        self.await_answer(kind, about)
        self.say(*pieces, buttons=buttons, export=export)

    def await_answer(self, kind: Asked, about: str) -> None:
        origin = self.origin
        self.store.chats.forget_question(origin.user, origin.address)
        self.store.add(
            Question(**vars(origin.address), user=origin.user, kind=kind, about=about, asked_at=self.store.now)
        )

    def own_tasks(self) -> list[Task]:
        return self.store.tasks.of_agent(self.agent.id, self.person.accounts)

    def visible_tasks(self) -> list[Task]:
        return [task for task in self.store.tasks.of_agent(self.agent.id) if self.person.may_see(task)]
