"""A task's status, and the claim by which one pass alone may change it."""

from dataclasses import dataclass
from enum import StrEnum

from bot.language.brief import Brief
from storage.store import Job, Store
from storage.tables import Task

PASS_JOB = "pass"
TERMINAL_PLATFORM = "cli"  # has no dispatcher: a task's outbox stays full until its file is written
DOCUMENT = "document"  # the format of what research delivers


class Status(StrEnum):
    RUNNING = "running"
    PAUSED = "paused"
    FINISHED = "finished"
    CANCELLED = "cancelled"


class Recipe(StrEnum):
    """What a task's passes do. These values are stored."""

    LIST = "list"
    RESEARCH = "research"


UNFINISHED = (Status.RUNNING, Status.PAUSED)


class Overtaken(Exception):
    """The task was paused, cancelled, changed or taken over since this pass began."""


class NotebookFull(Exception):
    pass


@dataclass(frozen=True)
class PassClaim:
    agent_id: int
    task_id: int
    seq: int
    attempt: int

    def holds(self, task: Task | None) -> bool:
        return task is not None and (task.seq, task.attempt) == (self.seq, self.attempt)

    def task(self, store: Store) -> Task:
        """The task, for a transaction that is about to change it."""
        task = store.tasks.locked(self.task_id)
        if not self.holds(task):
            raise Overtaken
        return task


def brief_of(task: Task) -> Brief:
    return Brief.model_validate(task.brief)


def store_brief(task: Task, brief: Brief) -> None:
    """This makes every judgement stale, and the next pass begins by judging the rows again."""
    task.brief = brief.model_dump(mode="json")
    task.edition += 1


def end_pass(task: Task) -> None:
    """Void the claim of a running pass, and any job that waits."""
    task.seq += 1
    task.working = False


def schedule_pass(store: Store, task: Task, delay: float = 0) -> None:
    end_pass(task)
    store.enqueue(Job(PASS_JOB, task.id, task.seq), delay)
