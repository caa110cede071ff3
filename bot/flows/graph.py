"""A flow: steps, each after some others. Flows are stored, so this shape is a file format."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import Any, cast

from pydantic import BaseModel, ConfigDict

from storage.shapes import StoredStep


class Step(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    id: str
    kind: str
    # Other steps' ids; "check.no" is one branch of one. It runs when all have ended and any of them leads to it.
    after: tuple[str, ...] = ()
    at: float | None = None  # in a plan, the earliest time
    settings: dict[str, Any] = {}
    body: tuple["Step", ...] = ()  # what an iteration or a loop repeats

    def stored(self) -> StoredStep:
        return cast(StoredStep, self.model_dump(mode="json"))

    @property
    def edges(self) -> list[tuple[str, str]]:
        """The id of each step before it, and the branch or ""."""
        return [(source, branch) for source, _, branch in (edge.partition(".") for edge in self.after)]


class Flow(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    description: str = ""
    steps: tuple[Step, ...]


def walk(steps: Iterable[Step], around: tuple[Step, ...] = ()) -> Iterator[tuple[Step, tuple[Step, ...]]]:
    """Every step, in the order of their numbers, with the iterations and loops around it."""
    for step in steps:
        yield step, around
        yield from walk(step.body, (*around, step))


def all_steps(steps: Iterable[Step]) -> list[Step]:
    return [step for step, _ in walk(steps)]


class RunCause(StrEnum):
    """Why a run runs. These values are stored, as are those below."""

    PLAN = "plan"
    AGENT = "agent"  # a plan that the agent made for itself
    SCHEDULE = "schedule"
    MANUAL = "manual"
    TEST = "test"


PLANS = (RunCause.PLAN, RunCause.AGENT)


class RunStatus(StrEnum):
    ACTIVE = "active"
    DONE = "done"
    NOT_DONE = "not done"  # it left no report, or one that failed its check
    FAILED = "failed"
    INTERRUPTED = "interrupted"
    SKIPPED = "skipped"
    CANCELLED = "cancelled"
    EXPIRED = "expired"


class StepStatus(StrEnum):
    PENDING = "pending"  # on the steps before it
    DUE = "due"
    WAITING = "waiting"
    RUNNING = "running"  # outside a transaction, so a crash leaves it unknown what was done
    DONE = "done"
    GAP = "gap"  # it lacks a login or a decision
    SKIPPED = "skipped"
    FAILED = "failed"
    INTERRUPTED = "interrupted"
    CANCELLED = "cancelled"


OPEN = (StepStatus.PENDING, StepStatus.DUE, StepStatus.WAITING, StepStatus.RUNNING)


class ScheduleStatus(StrEnum):
    PROPOSED = "proposed"
    EXPIRED = "expired"  # a start card that was not confirmed, or was replaced
    ACTIVE = "active"
    PAUSED = "paused"
    ENDED = "ended"  # its last occurrence has passed
    DELETED = "deleted"


STANDING = (ScheduleStatus.ACTIVE, ScheduleStatus.PAUSED)
