"""One user's event, with all that a command needs. Whatever a command does commits together with its replies."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import ClassVar, Protocol

from bot.agents.profiles import zone_of
from bot.agents.roles import Person, Role
from bot.agents.secrets import SecretStore
from bot.clock import local_time
from bot.language.lexicon import Lexicon
from bot.messages import Button, Origin, Receipt, Reply, Span, reply
from bot.outbox import post
from bot.settings import Settings
from storage.store import Store
from storage.tables import Json, StoredAgent, StoredQuestion, Task, UndoStep

OUR_FAULT = "Something went wrong on my side, and nothing has changed. Try again; the bot's log has the cause."
_ROLE_REFUSALS = {
    Role.MEMBER: "That is only for members. Ask an admin to enable your workspace, server or group.",
    Role.ADMIN: "Only an admin can do that. Ask one to do it.",
}


class Refusal(Exception):
    """Raised before anything has changed. The message is the reply: the cause and the next step."""

    def __init__(self, message: str, *, erase: bool = False) -> None:
        super().__init__(message)
        self.erase = erase  # the user's message may hold a secret


class Runnable(Protocol):
    """What a turn needs of a `Command`."""

    role: ClassVar[Role]

    @property
    def makes_changes(self) -> bool: ...

    def run(self, turn: "Turn") -> None: ...

    def stored(self) -> Json: ...


class Askable(Protocol):
    """What a turn needs of a `PendingQuestion`."""

    is_secret: ClassVar[bool]
    takes_any_text: ClassVar[bool]

    def buttons(self) -> tuple[Button, ...]: ...

    def picked(self, key: str) -> Sequence[Runnable]: ...

    def model_dump_json(self, *, exclude_defaults: bool = False) -> str: ...


def private_line(user: str) -> str:
    return f"This bot is private. Its admin can let you in; your id is {user}."


@dataclass
class Turn:
    store: Store
    settings: Settings
    lexicon: Lexicon
    secret_store: SecretStore
    origin: Origin
    agent: StoredAgent
    person: Person
    can_show_form: bool = False
    question: "Askable | None" = None  # what the bot had asked this user in this chat
    receipt: Receipt = field(default_factory=Receipt)
    is_undoing: bool = False
    has_undone: bool = False
    has_asked: bool = False
    undo_steps: list[UndoStep] = field(default_factory=list)  # those that this turn left

    @property
    def zone(self) -> str:
        return zone_of(self.store, self.settings, self.origin.user, self.agent)

    @property
    def local_now(self) -> datetime:
        return local_time(self.store.now, self.zone)

    def run(self, command: Runnable) -> None:
        """With the speaker's rights, however the command was made. Raises `Refusal`."""
        if self.person.role < command.role:
            is_stranger = self.person.role is Role.STRANGER
            raise Refusal(private_line(self.origin.user) if is_stranger else _ROLE_REFUSALS[command.role])
        command.run(self)
        is_accounted = self.undo_steps or self.has_asked or self.is_undoing or self.has_undone
        if command.makes_changes and not is_accounted:
            self.store.chats.overtake_undo_steps(self.origin.user, self.origin.address)

    def refuse(self, refusal: Refusal) -> None:
        if refusal.erase:
            self.receipt = Receipt(erase=True)
        self.say(str(refusal))

    def say(self, *pieces: str | Span, buttons: tuple[Button, ...] = (), export: Json | None = None) -> None:
        self.send(reply(*pieces, buttons=buttons), export)

    def send(self, message: Reply, export: Json | None = None) -> None:
        origin = self.origin
        post(self.store, origin.address, message, requester=origin.user, agent_id=self.agent.id, export=export)

    def ask(
        self,
        question: "Askable",
        *pieces: str | Span,
        buttons: tuple[Button, ...] = (),
        export: Json | None = None,
    ) -> None:
        """Say something that the user's next message may answer. The question's own buttons come first."""
        self.await_answer(question)
        self.say(*pieces, buttons=(*question.buttons(), *buttons), export=export)

    def await_answer(self, question: "Askable") -> None:
        origin, self.has_asked = self.origin, True
        self.store.chats.forget_question(origin.user, origin.address)
        stored = {"kind": type(question).__name__, "about": question.model_dump_json()}
        self.store.add(StoredQuestion(**vars(origin.address), **stored, user=origin.user, asked_at=self.store.now))

    def undoable(self, change: str, *inverse: Runnable) -> tuple[Button, ...]:
        """Keep the commands that take back a change, such as "the pause of task 3". Returns the Undo button."""
        if self.is_undoing or not inverse:
            return ()
        step = UndoStep(
            **vars(self.origin.address),
            user=self.origin.user,
            change=change,
            inverse={"commands": [command.stored() for command in inverse]},
            at=self.store.now,
        )
        self.store.add(step)
        self.undo_steps.append(step)
        return (Button("Undo", f"/undo {step.id}"),)

    def name_of(self, user: str) -> str:
        """What to call someone in chat."""
        if user in self.person.accounts:
            return "you"
        return self.store.history.name_of(user) or "someone else"

    def own_tasks(self) -> list[Task]:
        return self.store.tasks.of_agent(self.agent.id, self.person.accounts)

    def visible_tasks(self) -> list[Task]:
        return [task for task in self.store.tasks.of_agent(self.agent.id) if self.person.may_see(task)]
