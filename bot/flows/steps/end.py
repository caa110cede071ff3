"""Ends a flow with its report. Code checks the deliverable before anyone is told "done"."""

import csv
from contextlib import closing, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import ValidationError

from bot.flows.graph import StepStatus
from bot.flows.step_kind import Context, Done, Result, StepKind, StepWork, Then
from bot.flows.steps.tasks import task_for
from bot.language.lexicon import fold
from bot.messages import Button, bold, verbatim
from bot.notebook.export.files import CardExport
from bot.outbox import TaskFileOrder
from bot.tasks.research.files import is_research, write_files
from bot.tasks.state import DOCUMENT, brief_of
from bot.wording import shorten
from storage.store import Store
from storage.tables import Json


class End(StepKind):
    """Check and post the deliverable: a text, and the outputs of the steps named in `parts`."""

    name = "end"
    runs_regardless = True
    references = ("parts",)

    text: str = ""
    parts: tuple[str, ...] = ()
    must_include: tuple[str, ...] = ()  # words without which the report is not what was asked for
    quiet: bool = False  # the parts have been posted already, so only gaps are

    def describe(self) -> str:
        return "Check the result and report"

    def run(self, context: Context) -> Result:
        orders = self._orders(context)
        if not orders:
            return self._report([], context)

        async def check() -> Result:
            faults = [await context.tools.database.read(partial(_file_fault, context, order)) for order in orders]
            return Then(partial(self._report, list(filter(None, faults))))

        return StepWork(check)

    def _parts(self, context: Context) -> list[Json]:
        outputs = (context.variables.get(name) for name in self.parts)
        return [output if isinstance(output, dict) else {"text": str(output)} for output in outputs if output]

    def _orders(self, context: Context) -> list[TaskFileOrder]:
        """Any data may have a field called `export`, so only the file of a task that the author may see counts."""
        orders = []
        for part in self._parts(context):
            with suppress(ValidationError):
                orders.append(TaskFileOrder.model_validate(part.get("export")))
        return [order for order in orders if _may_have(context, order)]

    def _report(self, faults: list[str], context: Context) -> Done:
        store, run, parts = context.store, context.run, self._parts(context)
        text = "\n\n".join(filter(None, [self.text.strip(), *(str(part.get("text", "")).strip() for part in parts)]))
        gaps = [row.note for row in store.runs.steps(run.id) if row.status == StepStatus.GAP]
        if not text and (self.parts or gaps or context.row.step["settings"].get("text")):
            faults = [*faults, "There is nothing to deliver."]
        faults += [f"The report lacks “{words}”." for words in self.must_include if fold(words) not in fold(text)]
        orders = [order.model_dump(exclude_none=True) for order in self._orders(context)]
        run.report = {"text": text, "files": orders, "gaps": gaps, "faults": faults}
        if faults:
            return Done(note=" ".join(faults))
        if run.schedule_id and (schedule := store.runs.schedule(run.schedule_id)):
            for output in context.variables.values():
                if isinstance(output, dict) and isinstance(output.get("remember"), dict):
                    schedule.memory = schedule.memory | output["remember"]
        if gaps or not self.quiet:
            name = f"Schedule {run.schedule_id}" if run.schedule_id else f"Run {run.id}"
            heading = bold(f"{name} ({shorten(run.title, 60)}): done{', with gaps' * bool(gaps)}.")
            report = verbatim(f"\n{text}") if text and not self.quiet else ""
            listed_gaps = "\n".join(["\n\nGaps:", *gaps]) if gaps else ""
            buttons = (Button("Pause schedule", f"/schedules {run.schedule_id} pause"),) if run.schedule_id else ()
            context.say(heading, report, listed_gaps, buttons=buttons, export=next(iter(orders), None))
            for order in orders[1:]:
                context.say("A further file of that run.", export=order)
        return Done(text, "Checked and reported.")


def _may_have(context: Context, order: TaskFileOrder) -> bool:
    is_known = (
        order.agent == context.run.agent_id and order.format in ("xlsx", "csv", DOCUMENT) and len(order.tasks) == 1
    )
    return is_known and task_for(context, order.tasks[0]) is not None


def _file_fault(context: Context, order: TaskFileOrder, store: Store) -> str:
    """Writes the file, and opens it as its reader would."""
    if is_research(store, order):
        return _document_fault(context, order, store)
    with TemporaryDirectory() as folder:
        path = Path(folder, f"report.{order.format}")
        CardExport(store, context.tools.settings, context.run.agent_id, order.tasks).write(path)
        headers, *rows = _first_rows(path)
    (number,) = order.tasks
    if not rows:
        return f"The file of task {number} has no rows."
    asked = brief_of(store.tasks.existing(number)).columns
    missing = [column.name for column in asked if not any(fold(column.name) in fold(header) for header in headers)]
    return f"The file of task {number} lacks the columns {', '.join(missing)}." if missing else ""


def _document_fault(context: Context, order: TaskFileOrder, store: Store) -> str:
    (number,) = order.tasks
    with TemporaryDirectory() as folder:
        write_files(store, context.tools.settings, number, order.format, Path(folder))
    return "" if store.research.count(number) else f"The document of task {number} has no findings."


def _first_rows(path: Path) -> list[list[str]]:
    if path.suffix == ".csv":
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(islice(csv.reader(file), 2))
    from openpyxl import load_workbook

    with closing(load_workbook(path, read_only=True)) as workbook:
        return [list(map(str, row)) for row in islice(workbook["Results"].values, 2)]
