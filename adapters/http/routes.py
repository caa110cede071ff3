"""Every route, declared once. The server and the OpenAPI document are both made from this."""

from dataclasses import dataclass, field
from functools import partial

from aiohttp.typedefs import Handler
from pydantic import BaseModel

from adapters.http.monitoring import Monitor
from adapters.http.program import ProgramSession
from adapters.http.shapes import Health, NewTask, TaskList, TaskProgress
from adapters.http.tasks import KEY, MEDIA_TYPES, TaskHandlers
from storage.tables import Json

_NO_TASK = {404: "`not_found`: the program has no such task"}
_ENDED = "`task_ended`: it is finished or cancelled"
_NO_SLOT = "`no_slot`: the slots for tasks that no admin set are all held"
_KEY: Json = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "A repeat with the same key and request gets the same task",
    "schema": {"type": "string", "pattern": f"^{KEY.pattern}$"},
}
_FORMAT: Json = {"name": "format", "in": "query", "schema": {"enum": list(MEDIA_TYPES), "default": "xlsx"}}


@dataclass(frozen=True)
class Route:
    name: str
    method: str
    path: str
    summary: str
    handler: Handler
    gives: type[BaseModel] | tuple[str, ...]  # a JSON shape, or else media types
    answers: dict[int, str] = field(default_factory=dict)  # besides a plain 200 and those that any route may give
    takes: type[BaseModel] | None = None
    parameters: tuple[Json, ...] = ()
    needs_token: bool = True


def monitoring_routes(monitor: Monitor, *, on_loopback: bool) -> list[Route]:
    return [
        Route(
            "health", "GET", "/health", "Check the process and its database", monitor.health, Health, needs_token=False
        ),
        Route(
            "metrics",
            "GET",
            "/metrics",
            "Read the Prometheus metrics",
            monitor.metrics,
            ("text/plain",),
            needs_token=not on_loopback,
        ),
    ]


def task_routes(tasks: TaskHandlers) -> list[Route]:
    creation = {
        200: "The task that this Idempotency-Key made earlier",
        201: "The task has started",
        400: "`bad_request`: the body or the key is malformed",
        409: _NO_SLOT,
        413: "`too_large`",
        422: "`no_subject`: the request names nothing to look for. `holds_secret`: it holds a password or a key. "
        "`key_reused`: the Idempotency-Key came with another request",
    }
    changes = (
        ("pause", "Pause a task", ProgramSession.pause, _ENDED),
        ("continue", "Continue a task, or reopen a finished one", ProgramSession.resume, f"`task_ended`. {_NO_SLOT}"),
        ("cancel", "Cancel a task for good; its cards stay", ProgramSession.cancel, "`task_ended`: it is finished"),
    )
    every, one = "/v1/tasks", "/v1/tasks/{id}"
    return [
        Route("createTask", "POST", every, "Start a task", tasks.create, TaskProgress, creation, NewTask, (_KEY,)),
        Route("listTasks", "GET", every, "List the program's tasks", tasks.listing, TaskList),
        Route("getTask", "GET", one, "Read a task's progress", tasks.progress, TaskProgress, _NO_TASK),
        *(
            Route(
                f"{verb}Task",
                "POST",
                f"{one}/{verb}",
                summary,
                partial(tasks.steer, change),
                TaskProgress,
                _NO_TASK | {409: conflict},
            )
            for verb, summary, change, conflict in changes
        ),
        Route(
            "exportTask",
            "GET",
            f"{one}/export",
            "Download all that a task has found so far",
            tasks.export,
            tuple(MEDIA_TYPES.values()),
            _NO_TASK | {400: "`bad_request`: no such format"},
            parameters=(_FORMAT,),
        ),
    ]
