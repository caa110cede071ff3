"""What the API takes and gives. These models make the OpenAPI document, so their docstrings are public."""

from datetime import UTC, datetime
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from bot.language.criteria import FreeText
from bot.language.requests.parser import describe
from bot.notebook.progress import progress_of
from bot.tasks.state import Status, brief_of
from storage.store import Store
from storage.tables import Task


class RequestRefused(Exception):
    def __init__(self, status: int, code: str, message: str, headers: dict[str, str] | None = None) -> None:
        super().__init__(message)
        self.status, self.fault, self.headers = status, Fault(error=code, message=message), headers


class _Shape(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Fault(_Shape):
    """Why a request was refused. Nothing has changed."""

    error: str = Field(description="A stable code, such as `no_slot`")
    message: str = Field(description="The cause and the next step, for people")


class NewTask(_Shape):
    request: str = Field(description="What to look for, in a sentence or two")


class TaskEntry(_Shape):
    id: int
    request: str
    status: Status
    created_at: datetime

    @classmethod
    def of(cls, task: Task) -> "TaskEntry":
        created_at = datetime.fromtimestamp(int(task.created_at), UTC)
        return TaskEntry(id=task.id, request=task.request, status=Status(task.status), created_at=created_at)


class TaskList(_Shape):
    """The program's tasks, oldest first."""

    tasks: list[TaskEntry]


class TaskProgress(TaskEntry):
    """A task, with its progress counted from its stored cards."""

    understood: list[str] = Field(description="The brief, as the request was understood")
    untested: list[str] = Field(description="Criteria that only a model can judge")
    passes: int
    sources: dict[str, int] = Field(description="How many sites have each status")
    results: dict[str, int] = Field(description="How many result cards have each status")
    note: str
    stop_reason: str | None = Field(description="Why it paused itself, if it did")

    @classmethod
    def counted(cls, store: Store, task: Task) -> Self:
        brief, progress = brief_of(task), progress_of(store, task)
        return cls(
            **TaskEntry.of(task).model_dump(),
            understood=[f"{label}: {text}" for label, text in describe(brief)],
            untested=[each.text for each in brief.criteria if isinstance(each, FreeText)],
            passes=task.pass_number,
            sources={status.name.lower(): count for status, count in progress.sources.items()},
            results={status.name.lower(): count for status, count in progress.results.items()},
            note=task.note,
            stop_reason=task.stop_reason or None,
        )


class Health(_Shape):
    """The process runs, its database answers and its disk has room."""

    status: Literal["ok"]
