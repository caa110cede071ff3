"""What a program can do with its tasks, inside one transaction."""

from adapters.http.shapes import RequestRefused, TaskEntry, TaskList, TaskProgress
from adapters.wiring import Bot
from bot.agents import programs
from bot.language.brief import Brief
from bot.messages import Address
from bot.tasks import lifecycle
from bot.tasks.state import Status
from storage.store import Store
from storage.tables import StoredAgent, Task
from storage.tables.upkeep import IdempotencyKey


def unauthorised() -> RequestRefused:
    advice = "Send `Authorization: Bearer TOKEN`. The operator makes a token with `spadework token new NAME`."
    return RequestRefused(
        401, "unauthorised", f"The token is missing or unknown. {advice}", {"WWW-Authenticate": "Bearer"}
    )


class ProgramSession:
    def __init__(self, bot: Bot, store: Store, secret: str) -> None:
        if (token := programs.token_for(store, secret)) is None:
            raise unauthorised()
        self._bot, self._store = bot, store
        self._name, self._user, self._agent_id = token.name, programs.user_of(token), token.agent_id

    @property
    def agent(self) -> StoredAgent:
        return self._store.agents.get(self._agent_id)

    def repeated(self, request: str, key: str | None) -> TaskProgress | None:
        """The task that this key has started already."""
        earlier = self._store.people.idempotency_key(self._agent_id, self._user, key) if key else None
        if earlier and earlier.request != request:
            raise RequestRefused(422, "key_reused", "That Idempotency-Key came with another request. Use a new key.")
        return self.progress(earlier.task_id) if earlier else None

    def create(self, request: str, brief: Brief, key: str | None) -> tuple[TaskProgress, bool]:
        """Also says whether the task is new."""
        store = self._store
        if earlier := self.repeated(request, key):
            return earlier, False
        task = lifecycle.start(
            store,
            self._bot.settings,
            self._bot.tools.lexicon,
            agent_id=self._agent_id,
            author=self._user,
            address=Address(programs.PLATFORM, self._name),
            request=request,
            brief=brief,
            may_sign_in=False,
        )
        if key:
            whose = {"agent_id": self._agent_id, "author": self._user}
            store.add(IdempotencyKey(**whose, key=key, task_id=task.id, request=request, at=store.now))
        return self.progress(task.id), True

    def tasks(self) -> TaskList:
        return TaskList(tasks=list(map(TaskEntry.of, self._store.tasks.of_agent(self._agent_id, [self._user]))))

    def task(self, task_id: int) -> Task:
        """The refusal is the same whether or not someone else has that task."""
        task = self._store.tasks.get(task_id)
        if task is None or (task.agent_id, task.author) != (self._agent_id, self._user):
            raise RequestRefused(404, "not_found", f"You have no task {task_id}. GET /v1/tasks lists yours.")
        return task

    def progress(self, task_id: int) -> TaskProgress:
        return TaskProgress.counted(self._store, self.task(task_id))

    def pause(self, task_id: int) -> None:
        if task := self._to_change(task_id, Status.PAUSED, Status.RUNNING):
            lifecycle.pause(self._store, task)

    def resume(self, task_id: int) -> None:
        if task := self._to_change(task_id, Status.RUNNING, Status.PAUSED, Status.FINISHED):
            lifecycle.resume(self._store, self._bot.settings, task)

    def cancel(self, task_id: int) -> None:
        if task := self._to_change(task_id, Status.CANCELLED, Status.RUNNING, Status.PAUSED):
            lifecycle.cancel(self._store, task)

    def _to_change(self, task_id: int, wanted: Status, *possible: Status) -> Task | None:
        """None if it is as wanted already, which makes a retry safe."""
        task = self.task(task_id)
        if task.status not in (wanted, *possible):
            raise RequestRefused(409, "task_ended", f"Task {task_id} is {task.status}. You can still export it.")
        return None if task.status == wanted else task
