"""The tables. Times are seconds since the epoch. Any change here needs a migration."""

import secrets
from typing import Any, ClassVar

from sqlalchemy import JSON, Double, ForeignKey, Index, MetaData, Text, UniqueConstraint, false
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from storage.shapes import RunReport, StepResult, StoredStep

Json = dict[str, Any]


def new_key() -> str:
    return secrets.token_hex(8)


class Table(DeclarativeBase):
    # Named constraints are what lets a later migration alter them on SQLite.
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {str: Text, float: Double} | dict.fromkeys(
        (Json, RunReport, StepResult, StoredStep), JSON(none_as_null=True)
    )


class Addressed:
    platform: Mapped[str]
    chat: Mapped[str]
    thread: Mapped[str]


class Authored(Addressed):
    """Who asked, and where: enough to work out their rights again later."""

    author: Mapped[str]
    space: Mapped[str]
    direct: Mapped[bool]


class Waking:
    """A row that a job wakes. The job's kind is the table's name."""

    __tablename__: Any
    # A job's id holds the row's, and the queue would take a reused one for a repeat.
    __table_args__: Any = ({"sqlite_autoincrement": True},)
    id: Mapped[int] = mapped_column(primary_key=True)
    seq: Mapped[int] = mapped_column(default=0)  # the one job that may run
    wake_at: Mapped[float | None] = mapped_column(index=True)


class StoredAgent(Table):
    __tablename__ = "agents"
    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    timezone: Mapped[str | None]
    instructions: Mapped[str] = mapped_column(default="")
    open_to_visitors: Mapped[bool] = mapped_column(default=False)
    card_count: Mapped[int] = mapped_column(default=0)
    may_spend: Mapped[bool] = mapped_column(default=False)  # an admin has consented
    allowed: Mapped[Json] = mapped_column(default=dict)  # its `AllowList`
    caps: Mapped[Json] = mapped_column(default=dict)  # those that an admin set in place of the operator's


class Task(Addressed, Table):
    __tablename__ = "tasks"
    # An unfinished task holds a slot, and a member slot too unless an admin set it. These keep the limits.
    __table_args__ = (UniqueConstraint("agent_id", "slot"), UniqueConstraint("agent_id", "member_slot"))
    id: Mapped[int] = mapped_column(primary_key=True)
    agent_id: Mapped[int] = mapped_column(ForeignKey("agents.id"))
    author: Mapped[str]
    request: Mapped[str]
    recipe: Mapped[str] = mapped_column(default="list")  # what its passes do
    brief: Mapped[Json]
    status: Mapped[str]
    slot: Mapped[int | None]
    member_slot: Mapped[int | None]
    may_sign_in: Mapped[bool] = mapped_column(default=False)  # visitors don't get the agent's access to sites
    has_own_words: Mapped[bool] = mapped_column(default=False, server_default=false())  # a flow's may be a page's
    has_retried: Mapped[bool] = mapped_column(default=False)  # its dead sites get one more try, hours later
    awaited_by: Mapped[int | None]  # the step that will report on it, in place of its own summary
    is_quiet: Mapped[bool] = mapped_column(default=False)  # a watch has it read again, which shows no progress
    seq: Mapped[int] = mapped_column(default=0)  # the one job that may run
    attempt: Mapped[int] = mapped_column(default=0)  # the one run of that job that may commit
    edition: Mapped[int] = mapped_column(default=0, server_default="0")  # rises when the brief changes
    matches_before: Mapped[int | None]  # the change, while its rows are still being judged by it
    round: Mapped[int] = mapped_column(default=0)  # rises when a new brief has the sites read again
    working: Mapped[bool] = mapped_column(default=False)
    pass_number: Mapped[int] = mapped_column(default=0)
    passes_since_continue: Mapped[int] = mapped_column(default=0)
    failed_passes: Mapped[int] = mapped_column(default=0)
    idle_passes: Mapped[int] = mapped_column(default=0)
    search: Mapped[Json] = mapped_column(default=dict)
    note: Mapped[str] = mapped_column(default="")
    stop_reason: Mapped[str] = mapped_column(default="")
    created_at: Mapped[float]


class Site(Table):
    """A source card."""

    __tablename__ = "sites"
    __table_args__ = (UniqueConstraint("agent_id", "name"),)
    id: Mapped[int] = mapped_column(primary_key=True)
    agent_id: Mapped[int] = mapped_column(ForeignKey("agents.id"))
    name: Mapped[str]
    memory: Mapped[Json | None]  # what was learned about reading it
    banned: Mapped[bool] = mapped_column(default=False)
    visited_at: Mapped[float | None]  # when a task last finished with it


class Exclusion(Table):
    """A site that one task leaves out."""

    __tablename__ = "exclusions"
    task_id: Mapped[int] = mapped_column(ForeignKey("tasks.id"), primary_key=True)
    site: Mapped[str] = mapped_column(primary_key=True)


class SignIn(Table):
    """An agent's access to one site. The cookie or password is among the secrets."""

    __tablename__ = "sign_ins"
    # An old button must not open the form of a later sign-in that got its id.
    __table_args__ = (UniqueConstraint("agent_id", "site"), {"sqlite_autoincrement": True})
    id: Mapped[int] = mapped_column(primary_key=True)
    agent_id: Mapped[int] = mapped_column(ForeignKey("agents.id"))
    site: Mapped[str]
    address: Mapped[str]  # as the admin wrote it, which says whether plain http will do
    kind: Mapped[str]
    verified_at: Mapped[float | None]
    failed: Mapped[bool] = mapped_column(default=False)


class Source(Table):
    """A source card's standing in one task."""

    __tablename__ = "sources"
    __table_args__ = (UniqueConstraint("task_id", "site"),)
    id: Mapped[int] = mapped_column(primary_key=True)
    task_id: Mapped[int] = mapped_column(ForeignKey("tasks.id"))
    site: Mapped[str]
    url: Mapped[str]
    hops: Mapped[int]  # 0 if given in the request, 1 if searched or known, then one more for each directory
    status: Mapped[str]
    reason: Mapped[str] = mapped_column(default="")
    tries: Mapped[int] = mapped_column(default=0)
    not_before: Mapped[float] = mapped_column(default=0.0)
    pages_read: Mapped[int] = mapped_column(default=0)
    pages_failed: Mapped[int] = mapped_column(default=0)
    items_read: Mapped[int] = mapped_column(default=0)
    stated_total: Mapped[int | None]
    sites_linked: Mapped[int] = mapped_column(default=0)
    fruitless_items: Mapped[int] = mapped_column(default=0)  # item pages in a row that added nothing needed
    last_failure: Mapped[Json | None]
    coverage: Mapped[Json | None]


class Visit(Table):
    """A page of a source that was read, or is still to be."""

    __tablename__ = "visits"
    __table_args__ = (UniqueConstraint("source_id", "key"), Index(None, "source_id", "done", "priority", "id"))
    id: Mapped[int] = mapped_column(primary_key=True)
    source_id: Mapped[int] = mapped_column(ForeignKey("sources.id"))
    key: Mapped[str]
    url: Mapped[str]
    role: Mapped[str]
    priority: Mapped[int]  # lowest first
    depth: Mapped[int]
    barren: Mapped[int]  # list pages in a row before this one that held nothing new
    sighting_key: Mapped[str | None]  # the item that this page should complete
    label: Mapped[str] = mapped_column(default="")  # what the linking page says of a file, which has no heading
    trail: Mapped[str] = mapped_column(default="", server_default="")  # a `Trail` as JSON, or empty
    done: Mapped[bool] = mapped_column(default=False)
    failed: Mapped[bool] = mapped_column(default=False)


class Sighting(Table):
    """One item as one site shows it. The sightings that share a `card_key` are one result card."""

    __tablename__ = "sightings"
    __table_args__ = (Index(None, "agent_id", "card_key", "key"), Index("ix_sightings_site", "agent_id", "site"))
    agent_id: Mapped[int] = mapped_column(ForeignKey("agents.id"), primary_key=True)
    key: Mapped[str] = mapped_column(primary_key=True)
    card_key: Mapped[str]
    site: Mapped[str]
    language: Mapped[str]
    cells: Mapped[Json]
    text: Mapped[str]
    origin: Mapped[Json]  # of the text: its address, its time, and whether that is the item's own page
    opinions: Mapped[Json]  # a model's verdicts on this text, by condition, each with its quote
    task_id: Mapped[int] = mapped_column(server_default="0")  # whose reading this is; the task may be deleted


class Mark(Table):
    """Finds the few sightings that might be the same item, without comparing all."""

    __tablename__ = "marks"
    __table_args__ = ({"sqlite_with_rowid": False},)
    agent_id: Mapped[int] = mapped_column(primary_key=True)
    mark: Mapped[str] = mapped_column(primary_key=True)
    lead: Mapped[int] = mapped_column(primary_key=True)  # sightings with the same one skip this mark; 0 if none do
    sighting_key: Mapped[str] = mapped_column(primary_key=True)


class Judgement(Table):
    """A sighting's standing in one task."""

    __tablename__ = "judgements"
    __table_args__ = ({"sqlite_with_rowid": False},)
    task_id: Mapped[int] = mapped_column(ForeignKey("tasks.id"), primary_key=True)
    sighting_key: Mapped[str] = mapped_column(primary_key=True)
    source_id: Mapped[int | None] = mapped_column(ForeignKey("sources.id"))  # None for a row that a user added
    round: Mapped[int]
    rank: Mapped[int]  # a card's status is the lowest rank of its sightings
    reason: Mapped[str]
    listing: Mapped[str]  # what its list page said of itself
    edits: Mapped[Json | None]  # the status and the cells that a user set, in this task alone
    layout: Mapped[str] = mapped_column(server_default="")
    basis: Mapped[int] = mapped_column(server_default="0")  # the task's edition plus its layout's version, when judged
    bound: Mapped[Json | None]  # where the asked columns come from, if not from the cells under their own keys
    sort_key: Mapped[str] = mapped_column(server_default="")  # the best row first
    failed: Mapped[int] = mapped_column(server_default="0")  # a bit for each point of the brief
    untested: Mapped[int] = mapped_column(server_default="0")
    ranks_had: Mapped[int] = mapped_column(server_default="0")  # a bit for each earlier rank
    # What this task read, if the sighting now holds another task's reading.
    cells: Mapped[Json | None]
    text: Mapped[str | None]
    origin: Mapped[Json | None]
    opinions: Mapped[Json | None]


class Charge(Table):
    """One call to a model or a paid search. It is stored before the call, at the most that the call can cost."""

    __tablename__ = "charges"
    __table_args__ = (Index(None, "agent_id", "at"),)
    id: Mapped[int] = mapped_column(primary_key=True)
    agent_id: Mapped[int] = mapped_column(ForeignKey("agents.id"))
    task_id: Mapped[int | None] = mapped_column(ForeignKey("tasks.id"), index=True)
    service: Mapped[str]
    purpose: Mapped[str]
    tokens: Mapped[int]
    dollars: Mapped[float | None]  # None where the price is unknown
    settled: Mapped[bool] = mapped_column(default=False)  # the amounts are those that the service reported
    at: Mapped[float]


class PendingMessage(Authored, Waking, Table):
    """A message that waits for a model to make sense of it."""

    __tablename__ = "riddles"
    purpose: Mapped[str] = mapped_column(default="")  # if it is known to be for the flow builder, or for an answer
    details: Mapped[Json | None]
    text: Mapped[str]
    name: Mapped[str]
    sees_all: Mapped[bool]


class Schedule(Authored, Waking, Table):
    """A recurrence that starts a flow. Until it is confirmed, it is its own start card."""

    __tablename__ = "schedules"
    agent_id: Mapped[int] = mapped_column(ForeignKey("agents.id"))
    status: Mapped[str]
    title: Mapped[str]
    goal: Mapped[Json]  # what it was asked to do, with the user's choices
    recurrence: Mapped[Json]
    replaces: Mapped[int | None]  # the schedule that this start card would change
    memory: Mapped[Json] = mapped_column(default=dict)  # what its steps keep from run to run
    failures: Mapped[int] = mapped_column(default=0)
    pause_reason: Mapped[str] = mapped_column(default="")
    held_steps: Mapped[list[str]] = mapped_column(JSON, default=list, server_default="[]")  # as a run's
    next_at: Mapped[float | None]
    created_at: Mapped[float]


class Run(Authored, Waking, Table):
    """One execution of a flow, or some skipped occurrences of a schedule. A plan is a run of its own."""

    __tablename__ = "runs"
    agent_id: Mapped[int] = mapped_column(ForeignKey("agents.id"))
    cause: Mapped[str]  # why it runs
    schedule_id: Mapped[int | None] = mapped_column(ForeignKey("schedules.id"), index=True)
    flow_id: Mapped[int | None] = mapped_column(index=True)
    title: Mapped[str]
    flow: Mapped[Json]  # as it was at the start
    saved_by: Mapped[str | None]  # only a flow that someone saved has templates; a sentence's text stays text
    inputs: Mapped[Json] = mapped_column(default=dict)
    zone: Mapped[str]
    status: Mapped[str] = mapped_column(index=True)
    note: Mapped[str] = mapped_column(default="")
    report: Mapped[RunReport | None]
    # The ids of the steps that act outside only after their owner's yes, since a restore.
    held_steps: Mapped[list[str]] = mapped_column(JSON, default=list, server_default="[]")
    occurrences: Mapped[int] = mapped_column(default=1)  # more for a row of skipped ones, from `due_at` on
    due_at: Mapped[float]
    ended_at: Mapped[float | None]


class StepRun(Waking, Table):
    __tablename__ = "step_runs"
    run_id: Mapped[int] = mapped_column(ForeignKey("runs.id"), index=True)
    parent_id: Mapped[int | None] = mapped_column(index=True)  # the step whose body this is in
    round: Mapped[int] = mapped_column(default=0)  # of that body
    step: Mapped[StoredStep]
    status: Mapped[str]
    waits_for: Mapped[str] = mapped_column(default="", index=True)
    memo: Mapped[Json] = mapped_column(default=dict)  # the step's own state
    outcome: Mapped[str] = mapped_column(default="")  # the branch that it takes
    result: Mapped[StepResult] = mapped_column(default=dict)
    note: Mapped[str] = mapped_column(default="")
    late: Mapped[bool] = mapped_column(default=False)
    started_at: Mapped[float | None]


class SavedFlow(Table):
    __tablename__ = "flows"
    __table_args__ = (UniqueConstraint("agent_id", "name"), {"sqlite_autoincrement": True})
    id: Mapped[int] = mapped_column(primary_key=True)
    agent_id: Mapped[int] = mapped_column(ForeignKey("agents.id"))
    author: Mapped[str]
    name: Mapped[str]
    version: Mapped[int]
    flow: Mapped[Json]
    saved_by: Mapped[str]
    saved_at: Mapped[float]


class FlowDraft(Table):
    """A flow that someone is working on. It need not be valid."""

    __tablename__ = "drafts"
    agent_id: Mapped[int] = mapped_column(ForeignKey("agents.id"), primary_key=True)
    author: Mapped[str] = mapped_column(primary_key=True)
    flow: Mapped[Json]
    flow_id: Mapped[int | None]  # the saved flow that it changes,
    version: Mapped[int | None]  # as of this version


class Remark(Addressed, Table):
    """A chat's history: a message that the bot was shown."""

    __tablename__ = "remarks"
    __table_args__ = (UniqueConstraint("platform", "delivery"), Index(None, "platform", "chat", "thread", "at"))
    id: Mapped[int] = mapped_column(primary_key=True)
    delivery: Mapped[str]
    user: Mapped[str]
    name: Mapped[str]
    text: Mapped[str]
    at: Mapped[float] = mapped_column(index=True)


class Probe(Table):
    """The last check of a capability."""

    __tablename__ = "probes"
    name: Mapped[str] = mapped_column(primary_key=True)
    works: Mapped[bool]
    detail: Mapped[str]
    at: Mapped[float]


class Received(Table):
    """The inbox. An event's effects commit with its row, so no text needs keeping."""

    __tablename__ = "inbox"
    __table_args__ = (Index(None, "user", "at"),)
    platform: Mapped[str] = mapped_column(primary_key=True)
    delivery: Mapped[str] = mapped_column(primary_key=True)
    user: Mapped[str]
    at: Mapped[float]
    erase: Mapped[bool] = mapped_column(default=False)


class Outgoing(Addressed, Table):
    """The outbox. A row with a `topic` is one message that is edited in place."""

    __tablename__ = "outbox"
    __table_args__ = (Index(None, "pending", "platform", "chat"), Index(None, "platform", "chat", "thread"))
    id: Mapped[int] = mapped_column(primary_key=True)
    key: Mapped[str] = mapped_column(default=new_key)
    requester: Mapped[str | None]
    agent_id: Mapped[int | None]
    topic: Mapped[str | None] = mapped_column(unique=True)
    schedule_id: Mapped[int | None]  # that posted it, for a reply of "stop this"
    content: Mapped[Json]
    export: Mapped[Json | None]  # the file to make and attach
    version: Mapped[int] = mapped_column(default=1)
    pending: Mapped[bool] = mapped_column(default=True)
    parts_sent: Mapped[int] = mapped_column(default=0)
    tried: Mapped[bool] = mapped_column(default=False)
    message_id: Mapped[str | None]
    created_at: Mapped[float]

    @property
    def is_edit(self) -> bool:
        return self.message_id is not None

    def start_over(self) -> None:
        """Have it posted as a new message. The new key keeps a platform from taking that for a repeat."""
        self.key, self.message_id, self.parts_sent, self.tried = new_key(), None, 0, False


class StoredQuestion(Addressed, Table):
    """What the bot last asked a user in one chat."""

    __tablename__ = "questions"
    __table_args__ = (UniqueConstraint("user", "platform", "chat"),)
    id: Mapped[int] = mapped_column(primary_key=True)
    user: Mapped[str]
    kind: Mapped[str]
    about: Mapped[str]
    asked_at: Mapped[float]


class UndoStep(Addressed, Table):
    """A change that a user made in a chat, with the commands that take it back."""

    __tablename__ = "undo_steps"
    __table_args__ = ({"sqlite_autoincrement": True},)  # an old button must never reach a newer step
    id: Mapped[int] = mapped_column(primary_key=True)
    user: Mapped[str] = mapped_column(index=True)
    change: Mapped[str]  # in words
    inverse: Mapped[Json]
    is_overtaken: Mapped[bool] = mapped_column(default=False)  # by a change that can't be undone
    at: Mapped[float]


class Problem(Table):
    __tablename__ = "problems"
    id: Mapped[int] = mapped_column(primary_key=True)
    agent_id: Mapped[int | None] = mapped_column(ForeignKey("agents.id"))
    cause: Mapped[str]
    open_cause: Mapped[str | None] = mapped_column(unique=True)  # the cause, until it ends
    text: Mapped[str]
    opened_at: Mapped[float]


class ProblemChat(Addressed, Table):
    __tablename__ = "problem_chats"
    id: Mapped[int] = mapped_column(primary_key=True)
    chosen_by: Mapped[str]


class Account(Table):
    __tablename__ = "accounts"
    user: Mapped[str] = mapped_column(primary_key=True)
    person: Mapped[str] = mapped_column(index=True)  # shared by linked accounts
    admin: Mapped[bool] = mapped_column(default=False)
    profile_zone: Mapped[str | None]
    told_zone: Mapped[str | None]
    mail_account: Mapped[str | None]  # encrypted
    notice_address: Mapped[str | None]  # where they asked to be mailed when a step mentions them
    notice_verified: Mapped[bool] = mapped_column(default=False, server_default=false())


class Space(Table):
    """A workspace, server or group that an admin enabled."""

    __tablename__ = "spaces"
    name: Mapped[str] = mapped_column(primary_key=True)


class Membership(Table):
    __tablename__ = "memberships"
    user: Mapped[str] = mapped_column(primary_key=True)
    space: Mapped[str] = mapped_column(primary_key=True)
    seen_at: Mapped[float]


class ChatAgent(Table):
    __tablename__ = "chat_agents"
    platform: Mapped[str] = mapped_column(primary_key=True)
    chat: Mapped[str] = mapped_column(primary_key=True)
    agent_id: Mapped[int] = mapped_column(ForeignKey("agents.id"))


class OneTimeCode(Table):
    """A one-time code, for pairing or for linking a user's accounts."""

    __tablename__ = "codes"
    purpose: Mapped[str] = mapped_column(primary_key=True)
    owner: Mapped[str] = mapped_column(primary_key=True)
    digest: Mapped[str]
    expires_at: Mapped[float]


class WrongGuess(Table):
    __tablename__ = "wrong_guesses"
    id: Mapped[int] = mapped_column(primary_key=True)
    user: Mapped[str]
    at: Mapped[float]


class Secret(Table):
    __tablename__ = "secrets"
    agent_id: Mapped[int] = mapped_column(ForeignKey("agents.id"), primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    encrypted: Mapped[str]
