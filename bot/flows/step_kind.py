"""What a kind of step is: typed settings, and one method that says what happens next."""

import hashlib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict, ValidationInfo, field_validator

from bot.agents.allow_list import AllowList, allow_list_of
from bot.agents.roles import Person, author_of, is_admin
from bot.clock import local_time
from bot.flows.templates_child import as_text
from bot.language.times import show_moment
from bot.messages import Button, Span, reply
from bot.outbox import address_of, post
from bot.settings import Settings
from bot.tasks.tools import Tools
from storage.store import Store
from storage.tables import Json, Run, StepRun

MESSAGE, APPROVAL = "message", "approval"  # what a step may wait for, besides a time
READ_FROM = "read_from"  # in a step's memo, the one host that its output came from
ELSEWHERE = ""  # stands for a host where data came from no one host: the notebook, a file, a chat or a search
MOST_SHOWN = 10_000  # characters that a person can be asked to approve


@dataclass(frozen=True)
class Done:
    output: Any = None  # plain JSON data; later steps see it under this step's id
    note: str = ""  # one line, for people
    outcome: str = ""  # the branch taken


@dataclass(frozen=True)
class StepGap:
    """It lacks a login or a decision. What doesn't depend on it goes on."""

    note: str


@dataclass(frozen=True)
class StepFailed:
    note: str  # the cause and the next step


@dataclass(frozen=True)
class Wait:
    """The step is run again at that time, and whenever what it waits for may have come."""

    until: float | None = None
    waits_for: str = ""
    note: str = ""


@dataclass(frozen=True)
class Ask:
    """The step is run again once its author, or else an admin, approves of exactly this text."""

    text: str
    refused: Done | StepGap | StepFailed  # the result of a no, or of no answer in time
    labels: tuple[str, str] = ("Approve", "Reject")
    for_admin: bool = False
    more_buttons: tuple[Button, ...] = ()


@dataclass(frozen=True)
class StepWork:
    """To be done outside any transaction. After a crash in it, it is never done again."""

    do: Callable[[], Awaitable["Result"]]
    acts_outside: bool = False


@dataclass(frozen=True)
class Then:
    """Ends some `StepWork` with more to do in the transaction that records it."""

    do: Callable[["Context"], "Result"]


@dataclass(frozen=True)
class Descend:
    """Run the step's body once with these further variables. Then the step is run again."""

    variables: Json


Result = Done | StepGap | StepFailed | Wait | Ask | StepWork | Then | Descend


@dataclass(frozen=True)
class Provenance:
    """What a run had read that a step's settings may hold."""

    hosts: frozenset[str] = frozenset()
    links: frozenset[str] = frozenset()  # of the rows that its searches and digests found


@dataclass
class Context:
    """What a step has inside a transaction. `StepWork` may keep using all of it but the store and what reads that."""

    store: Store
    tools: Tools
    run: Run
    row: StepRun
    variables: Json  # the outputs of the steps that have ended, by id
    memo: Json = field(default_factory=dict)  # plain JSON, kept from one time that the step is run to the next
    log: list[str] = field(default_factory=list)  # shown in history
    files: list[str] = field(default_factory=list)  # the workspace files that it wrote
    provenance: Provenance = Provenance()  # known only to a kind that `reaches_hosts`

    @property
    def allow_list(self) -> AllowList:
        return allow_list_of(self.store.agents.get(self.run.agent_id))

    @property
    def is_cleared(self) -> bool:
        """Whether an admin has agreed to what this step sends."""
        return bool(self.memo.get("cleared"))

    @property
    def was_answered_by_author(self) -> bool:
        return bool(self.memo.get("by_author"))

    @property
    def is_held(self) -> bool:
        """Whether the step must not act outside unasked, since a restore."""
        return self.row.step["id"] in self.run.held_steps

    @property
    def author(self) -> Person:
        return author_of(self.store, self.tools.settings, self.run)

    @property
    def is_admins_flow(self) -> bool:
        """Whether whoever saved this version is still an admin."""
        return is_admin(self.store, self.tools.settings, self.run.saved_by or self.run.author)

    def ask_if_held(self, text: str) -> Ask | None:
        return Ask(text, StepGap("it was held after a restore.")) if self.is_held else None

    def say(self, *pieces: str | Span, buttons: tuple[Button, ...] = (), export: Json | None = None) -> None:
        tell(self.store, self.run, *pieces, buttons=buttons, export=export)

    def is_approved(self, text: str) -> bool:
        """Uses the approval up."""
        return bool(self.memo.pop("approved", None) == digest(text))

    @property
    def lateness(self) -> str:
        due = self.row.step["at"] or self.run.due_at
        return f"\n(Late: this was due {self.moment(due)}, while I was stopped.)" if self.row.late else ""

    def moment(self, at: float) -> str:
        return shown_time(at, self.run.zone, self.store.now)


class StepKind(BaseModel):
    """Its fields are the step's settings."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    name: ClassVar[str]
    branches: ClassVar[tuple[str, ...]] = ()
    runs_regardless: ClassVar[bool] = False  # even if no step before it leads to it
    needs: ClassVar[tuple[str, ...]] = ()  # capabilities
    internal: ClassVar[bool] = False  # not for saved flows
    literal: ClassVar[tuple[str, ...]] = ()  # settings that are never filled in as templates
    expressions: ClassVar[tuple[str, ...]] = ()  # literal settings that it evaluates itself
    references: ClassVar[tuple[str, ...]] = ()  # settings that list the ids of earlier steps
    programs: ClassVar[tuple[str, ...]] = ()  # literal settings that get each variable whose name they hold
    reads: ClassVar[bool] = True  # its output may hold more than its settings gave it
    lists_links_in: ClassVar[str] = ""  # the field of its output whose rows each have a `link` that it found
    reaches_hosts: ClassVar[bool] = False  # that its settings choose
    gives_body: ClassVar[tuple[str, ...]] = ()  # the variables of its body, if it has one

    @field_validator("*", mode="before")
    @classmethod
    def _text_stays_text(cls, value: Any, info: ValidationInfo) -> Any:
        """A setting that is one `{{ expression }}` comes as that value, which may be a list or nothing."""
        return as_text(value) if cls.model_fields[info.field_name or ""].annotation is str else value

    def describe(self) -> str:
        """What it does, as an order: "Wait for Anna to reply"."""
        raise NotImplementedError

    def run(self, context: Context) -> Result:
        """Called in a transaction, when the step is due and again after each wait. It must not block."""
        raise NotImplementedError

    @classmethod
    def may_act_outside(cls, settings: Json) -> bool:
        """Whether a step with these settings, as they are written, can act beyond the run's own chat."""
        return False

    @classmethod
    def unschedulable(cls, settings: Json) -> str:
        """Why a flow with this step, as it is written, can't be scheduled; or nothing."""
        return ""

    @classmethod
    def forbidden(cls, settings: Json, operator_settings: Settings, *, is_admin: bool) -> str:
        """Why this user can't save a flow with this step, as it is written; or nothing."""
        return ""

    @classmethod
    def abandon(cls, store: Store, row: StepRun) -> None:
        """The run ends while this step is open."""


def tell(
    store: Store, run: Run, *pieces: str | Span, buttons: tuple[Button, ...] = (), export: Json | None = None
) -> None:
    """Post at the address where the work was set."""
    message, to = reply(*pieces, buttons=buttons), address_of(run)
    post(store, to, message, requester=run.author, agent_id=run.agent_id, export=export, schedule_id=run.schedule_id)


def shown_time(at: float, zone: str, now: float) -> str:
    return show_moment(local_time(at, zone), local_time(now, zone))


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
