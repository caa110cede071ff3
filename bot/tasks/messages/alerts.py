"""What a watch says of its changes, in a message and in a workbook."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import BaseModel

from bot.language.brief import Brief
from bot.language.pages.fields import field_label
from bot.messages import Span, bold, verbatim
from bot.notebook.changes import CardChange, ChangeKind
from bot.notebook.export.sheets import Sheet, Url, write_workbook
from bot.notebook.statuses import ResultStatus
from bot.tasks.messages.view_text import shown_cell
from storage.shapes import StoredCell
from storage.tables import Json

_SHOWN = 5  # of each kind
_HEADERS = ["change", "key", "title", "status", "column", "old value", "new value", "link"]
_TURNS = {
    ResultStatus.MATCHES: "It now matches.",
    ResultStatus.UNSURE: "It is now unsure.",
    ResultStatus.DOES_NOT_MATCH: "It no longer matches.",
}


class ChangesOrder(BaseModel):
    """Asks the outbox for a workbook of these rows."""

    changes: list[list[str]]
    name: str


def tally(changes: Sequence[CardChange]) -> str:
    return ", ".join(f"{len(some):,} {kind}" for kind, some in _by_kind(changes)) or "no change"


def listed(changes: Sequence[CardChange], brief: Brief) -> Iterator[str | Span]:
    for kind, some in _by_kind(changes):
        yield from ("\n\n", bold(kind.title()))
        for change in some[:_SHOWN]:
            yield verbatim(f"\n• {_title(change)}{_details(change, brief)}\n{_link(change)}")
        if len(some) > _SHOWN:
            yield f"\nAnd {len(some) - _SHOWN:,} more, in the file."


def file_order(changes: Sequence[CardChange], brief: Brief, task_id: int) -> Json | None:
    """None if the message shows them all."""
    if all(len(some) <= _SHOWN for _, some in _by_kind(changes)):
        return None
    rows = [
        [kind, change.key, _title(change), change.status, *values, _link(change)]
        for kind, some in _by_kind(changes)
        for change in some
        for values in _moves(change, brief) or [("", "", _values(change, brief))]
    ]
    return ChangesOrder(changes=rows, name=f"task-{task_id}-changes.xlsx").model_dump()


def write_changes(order: ChangesOrder, folder: Path) -> None:
    rows = ([*row[:-1], Url(row[-1])] for row in order.changes)
    write_workbook(folder / order.name, [Sheet("Changes", _HEADERS, rows)])


def _by_kind(changes: Sequence[CardChange]) -> Iterator[tuple[ChangeKind, list[CardChange]]]:
    for kind in ChangeKind:
        if some := [change for change in changes if change.kind is kind]:
            yield kind, some


def _details(change: CardChange, brief: Brief) -> str:
    if change.kind is ChangeKind.CHANGED:
        values = "; ".join(f"{name} {old} → {new}" for name, old, new in _moves(change, brief))
        remark = _TURNS[change.status] if change.status is not change.old_status else ""
    else:
        values = _values(change, brief)
        is_back = change.old_status is ResultStatus.GONE
        remark = "It is back. " * is_back + "I am unsure whether it matches." * (change.status is ResultStatus.UNSURE)
    return f"{': ' * bool(values)}{values}. {remark}".rstrip()


def _moves(change: CardChange, brief: Brief) -> list[tuple[str, str, str]]:
    names = {column.field: column.name for column in brief.columns}
    return [
        (names.get(name, field_label(name)), _stated(old), _stated(change.cells.get(name)))
        for name, old in change.old_cells.items()
    ]


def _stated(cell: StoredCell | None) -> str:
    return shown_cell(cell) if cell else "not stated"


def _values(change: CardChange, brief: Brief) -> str:
    columns = (column for column in brief.columns if column.field not in ("title", "link"))
    return "; ".join(
        f"{each.name} {shown_cell(change.cells[each.field])}" for each in columns if each.field in change.cells
    )


def _title(change: CardChange) -> str:
    return shown_cell(change.cells["title"]) if "title" in change.cells else change.key


def _link(change: CardChange) -> str:
    return str(change.cells["link"]["value"] if "link" in change.cells else next(iter(change.cells.values()))["url"])
