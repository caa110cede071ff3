"""Makes the files that an outbox row orders."""

import shutil
from pathlib import Path

from pydantic import BaseModel, TypeAdapter

from bot.flows.editor.picture import draw
from bot.language.lexicon import load_lexicon
from bot.notebook.export.charts import chart_of, draw_chart
from bot.notebook.export.files import CardExport
from bot.notebook.export.size_limits import pack
from bot.notebook.query.columns import Columns
from bot.notebook.query.lookup import look_up
from bot.notebook.query.views import View, describe
from bot.outbox import TaskFileOrder
from bot.settings import Settings
from bot.tasks.messages.alerts import ChangesOrder, write_changes
from bot.tasks.research.files import is_research, write_files
from storage.store import Store
from storage.tables import Json


class _PictureOrder(BaseModel):
    picture: str  # in Graphviz's language


class _ChartOrder(BaseModel):
    chart: int  # the task


class _TextOrder(BaseModel):
    name: str
    text: str


_Order = TaskFileOrder | _PictureOrder | _ChartOrder | ChangesOrder | _TextOrder
_ORDERS: TypeAdapter[_Order] = TypeAdapter(_Order)


def make(store: Store, settings: Settings, stored: Json, folder: Path, max_bytes: int) -> None:
    """Fill a new folder, which appears only once it is complete. Raises OSError."""
    order = _ORDERS.validate_python(stored)
    if isinstance(order, TaskFileOrder) and not is_research(store, order):
        pack(_export(store, settings, order), order.format, folder, max_bytes)
        return
    draft = folder.with_suffix(".draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    match order:
        case TaskFileOrder():
            write_files(store, settings, order.tasks[0], order.format, draft)
        case _PictureOrder():
            draw(order.picture, draft / "flow.png")
        case _ChartOrder():
            draw_chart(chart_of(_columns(store, settings, order.chart)), draft / f"task-{order.chart}-chart.png")
        case ChangesOrder():
            write_changes(order, draft)
        case _TextOrder():
            (draft / order.name).write_text(order.text, encoding="utf-8", errors="replace")
    draft.replace(folder)


def _export(store: Store, settings: Settings, order: TaskFileOrder) -> CardExport:
    if order.view is None:
        return CardExport(store, settings, order.agent, order.tasks)
    view = View.model_validate(order.view)
    keys = look_up(view, _columns(store, settings, order.tasks[0])).keys
    return CardExport(store, settings, order.agent, order.tasks, keys, describe(view))


def _columns(store: Store, settings: Settings, task_id: int) -> Columns:
    return Columns(store, store.tasks.existing(task_id), load_lexicon(settings.home / "words"))
