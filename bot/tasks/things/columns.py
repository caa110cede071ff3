"""Gives a task more columns, and has a pass fill them."""

from collections.abc import Sequence

from bot.language.brief import Column
from bot.settings import Settings
from bot.tasks import lifecycle
from bot.tasks.state import Status, brief_of, schedule_pass, store_brief
from bot.tasks.things.gaps import WORTH_RETRYING, Outcome
from storage.store import Store
from storage.tables import Task

MAX_COLUMNS = 100


def widen(store: Store, task: Task, columns: Sequence[Column]) -> None:
    """A column that the task has keeps its place, name and unit. What was left undone in it is tried again."""
    brief = brief_of(task)
    merged = {column.field: column for column in brief.columns}
    for column in columns:
        old = merged.setdefault(column.field, column)
        if column.filling == "sought":
            merged[column.field] = old.model_copy(update={"filling": "sought"})
    widened = brief.model_copy(update={"columns": tuple(merged.values())})
    if not set(widened.needed_fields) <= set(brief.needed_fields):
        widened = widened.model_copy(update={"advice": None})
    store_brief(task, widened)
    store.edits.restate_lookups(task.id, [column.field for column in columns], WORTH_RETRYING, Outcome.OPEN)
    if task.status == Status.RUNNING:  # the pass in hand has the old brief
        schedule_pass(store, task)


def start_filling(store: Store, settings: Settings, task: Task) -> None:
    """Reopen a finished task, with no search for further sites. Raises `NoSlot`."""
    searched = task.search
    lifecycle.resume(store, settings, task)
    task.search = searched
