"""A view's answer in words. It says how the view was understood, and how many cards could not tell."""

import math
import statistics
from collections.abc import Callable, Iterable, Sequence

from bot.language.brief import Brief
from bot.language.criteria import tests_in
from bot.language.pages.fields import field_label
from bot.language.quantities.units import format_quantity
from bot.messages import Button, Span, bold, verbatim
from bot.notebook.cards import Card, read_cards
from bot.notebook.query.columns import Columns
from bot.notebook.query.lookup import ViewResult
from bot.notebook.query.views import View, describe, measure_of
from bot.notebook.statuses import ResultStatus
from bot.outbox import export_of
from bot.wording import counted, shorten
from storage.shapes import StoredCell
from storage.tables import Json, Task

PAGE = 5
_MOST_GROUPS = 20
_VALUE_CHARS = 80
_SUMMARIES: dict[str, Callable[[Iterable[float]], float]] = {
    "sum": sum,
    "average": statistics.fmean,
    "median": statistics.median,
}
# The column that says which rows are best, whether more of it is better, and what such rows are called.
_MERITS = {
    "price": (False, "Cheapest"),
    "salary": (True, "Best paid"),
    "funding": (True, "Best funded"),
    "rating": (True, "Best rated"),
}


def merit_of(columns: Columns) -> tuple[Json, str]:
    """The parts of a view that put the best rows first, and what those are called. Empty if no column tells."""
    asked = [column.field for column in columns.brief.columns]
    for field, (highest_first, heading) in _MERITS.items():
        if field in asked and columns.has_numbers(field):
            return {"field": field, "highest_first": highest_first}, heading
    return {}, ""


def shown_cell(cell: StoredCell) -> str:
    value = cell["value"]
    if isinstance(value, str):
        return shorten(value, _VALUE_CHARS)
    return format_quantity(value, cell.get("unit"), cell.get("per"))


def title_of(card: Card) -> str:
    return shown_cell(card.cells["title"]) if "title" in card.cells else card.key


def entry(
    number: int, card: Card, brief: Brief, more_fields: Sequence[str] = (), gap: str = "\n\n"
) -> list[str | Span]:
    """A match needs no reason; "why" gives it."""
    names = {column.field: column.name for column in brief.columns}
    names |= {field: field_label(field) for field in more_fields if field not in names}
    shown = [field for field in names if field in card.cells and field not in ("title", "link")]
    lines = [
        "" if card.status is ResultStatus.MATCHES else f"{card.status.capitalize()}: {shorten(card.reason, 160)}",
        "; ".join(f"{names[field]}: {shown_cell(card.cells[field])}" for field in shown),
        *card.links[:3],
    ]
    return [f"{gap}{number}. ", bold(title_of(card)), verbatim("".join(f"\n{line}" for line in lines if line))]


def why_buttons(task: Task, keys: Sequence[str], first: int = 1) -> list[Button]:
    return [Button(f"Why {number}?", f"/why task {task.id} {key}") for number, key in enumerate(keys, first)]


def file_of(task: Task, view: View, format: str = "xlsx") -> Json:
    """An order for the outbox."""
    return export_of(task.agent_id, [task.id], format) | {"view": view.model_dump(mode="json")}


def is_list(view: View) -> bool:
    return view.show == "list" and not view.group_by


def pages_of(found: ViewResult) -> int:
    return max(math.ceil(len(found.hits) / PAGE), 1)


def scope(view: View, found: ViewResult) -> str:
    text = f"{describe(view)}: {counted(len(found.hits), 'card')}."
    if found.left_out:
        text += f" I left out {found.left_out:,} with a value missing, unclear or in another currency."
    return text


def details(view: View, found: ViewResult, columns: Columns, page: int = 1) -> list[str | Span]:
    if not is_list(view):
        return list(_figures(view, found))
    start, task = (page - 1) * PAGE, columns.task
    hits = found.hits[start : start + PAGE]
    tested = (getattr(test, "field", "") for each in view.filters for test in tests_in(each))
    fields = [name for name in (*tested, view.field, view.per) if name]
    cards = read_cards(columns.store, task.agent_id, [task.id], [hit.key for hit in hits])
    pieces: list[str | Span] = []
    for number, (hit, card) in enumerate(zip(hits, cards, strict=True), start + 1):
        pieces += entry(number, card, columns.brief, fields)
        if view.field and view.per:
            pieces.append(f"\n{measure_of(view)}: {_amount(hit.measure, found)}")
    return pieces


def _figures(view: View, found: ViewResult) -> list[str]:
    if view.show not in _SUMMARIES:
        counts = sorted(found.groups.items(), key=lambda group: (-len(group[1]), group[0]))
        lines = [f"\n{shorten(name, 60)}: {len(hits):,}" for name, hits in counts]
    else:
        groups, summary = found.groups or {"": found.hits}, _SUMMARIES[view.show]
        figures = [(summary([hit.measure for hit in hits]), name, len(hits)) for name, hits in groups.items() if hits]
        lines = [
            f"\n{shorten(name, 60) + ', ' if name else ''}{view.show} {measure_of(view)}: {_amount(number, found)}"
            + (f" ({counted(count, 'card')})" if name else "")
            for number, name, count in sorted(figures, reverse=view.highest_first)
        ]
    more = [f"\nAnd {len(lines) - _MOST_GROUPS:,} more."] * (len(lines) > _MOST_GROUPS)
    return [*lines[:_MOST_GROUPS], *more]


def _amount(number: float, found: ViewResult) -> str:
    return f"{format_quantity(round(number, 2), '')} {found.unit}".rstrip()
