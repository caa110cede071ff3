"""Tasks and their slots."""

from collections.abc import Collection

from sqlalchemy import select

from storage.queries.base import Queries
from storage.tables import Task


class TaskQueries(Queries):
    def get(self, task_id: int) -> Task | None:
        task = self._session.get(Task, task_id)
        return task if task and task.author else None  # an emptied row stays when its author is forgotten

    def existing(self, task_id: int) -> Task:
        return self._session.get_one(Task, task_id)

    def locked(self, task_id: int) -> Task:
        """A task that nobody else can change until this transaction ends."""
        return self._session.get_one(Task, task_id, with_for_update=True)

    def of_agent(self, agent_id: int, authors: Collection[str] | None = None) -> list[Task]:
        query = select(Task).where(Task.agent_id == agent_id, Task.author != "").order_by(Task.id)
        return list(self._session.scalars(query if authors is None else query.where(Task.author.in_(authors))))

    def with_status(self, status: str) -> list[Task]:
        return list(self._session.scalars(select(Task).where(Task.status == status).order_by(Task.id)))

    def being_judged(self) -> list[Task]:
        return list(self._session.scalars(select(Task).where(Task.matches_before.is_not(None), Task.author != "")))

    def holding_slots(self, agent_id: int) -> list[Task]:
        query = select(Task).where(Task.agent_id == agent_id, Task.slot.is_not(None)).order_by(Task.id)
        return list(self._session.scalars(query))

    def take_slot(self, task: Task, slots: int, member_slots: int | None) -> bool:
        """Give a new or reopened task a slot and store it. With `member_slots`, it needs one of those too."""
        holders = self.holding_slots(task.agent_id)
        slot = _first_free({holder.slot for holder in holders}, slots)
        member_slot = _first_free({holder.member_slot for holder in holders}, member_slots or 0)
        if slot is None or (member_slots is not None and member_slot is None):
            return False
        task.slot, task.member_slot = slot, member_slot
        self._session.add(task)
        self._session.flush()
        return True


def _first_free(taken: set[int | None], count: int) -> int | None:
    return next((slot for slot in range(count) if slot not in taken), None)
