"""Works out the answer to a view."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from operator import itemgetter
from typing import Any, NamedTuple

from bot.criteria.periods import days_of
from bot.extraction.page import Cell
from bot.language.lexicon import Lexicon, fold
from bot.language.pages.fields import field_label
from bot.language.quantities.units import unit_label
from bot.notebook.export.layout import Heading
from bot.notebook.query.columns import Columns, ColumnSelection, Row
from bot.notebook.query.filters import is_slow, ratio, test_of
from bot.notebook.query.views import STATUSES, BadView, View

_DATES = ("date", "deadline")
_MOST_FILTERS = 20


class ViewRow(NamedTuple):
    key: str
    measure: Any  # what it is ordered or summed by


@dataclass
class ViewResult:
    hits: list[ViewRow]  # in the view's order
    unit: str
    left_out: int  # cards that lack a needed value, or have it in a unit that can't be compared
    groups: dict[str, list[ViewRow]] = field(default_factory=dict)

    @property
    def keys(self) -> list[str]:
        return [hit.key for hit in self.hits]


def look_up(view: View, columns: Columns) -> ViewResult:
    """Raises `BadView`."""
    if len(view.filters) > _MOST_FILTERS:
        raise BadView(f"A view has up to {_MOST_FILTERS} conditions. Leave some out.")
    selection = ColumnSelection(columns)
    # Places take longest, so they are tested on the fewest rows.
    tests = [test_of(each, selection, columns.compiler) for each in sorted(view.filters, key=is_slow)]
    measured = _measured(view, columns)
    measure = _measure(view, measured, selection)
    group_of = selection.text(columns.heading(view.group_by)) if view.group_by else None
    ranks = [status.rank for status in STATUSES[view.status]]
    rows = selection.rows(ranks)
    untold: set[str] = set()
    for test in tests:
        answers = list(map(test, rows))
        untold.update(row[0] for row, answer in zip(rows, answers, strict=True) if answer is None)
        rows = [row for row, answer in zip(rows, answers, strict=True) if answer is not False]
    rows.sort(key=itemgetter(0))
    measure = measure or (lambda row: ranks.index(row[1]))
    kept = [(number, row) for row in rows if row[0] not in untold and (number := measure(row)) is not None]
    left_out = len(rows) - len(kept)
    kept.sort(key=itemgetter(0), reverse=view.highest_first and bool(measured))
    if view.limit and view.show == "list":
        kept = kept[: max(view.limit, 1)]
    units = (unit_label(heading.shape.unit) for heading in measured)
    findings = ViewResult([ViewRow(row[0], number) for number, row in kept], "/".join(filter(None, units)), left_out)
    if group_of:
        findings.groups = defaultdict(list)
        for hit, (_, row) in zip(findings.hits, kept, strict=True):
            findings.groups[(group_of(row) or "not stated").removesuffix(".0")].append(hit)
    return findings


def _measured(view: View, columns: Columns) -> list[Heading]:
    if view.show == "count" or not view.field:
        if view.show not in ("list", "count"):
            raise BadView(f"Say which field you want the {view.show} of.")
        return []
    return [columns.heading(name) for name in (view.field, view.per) if name]


def _measure(view: View, measured: list[Heading], selection: ColumnSelection) -> Callable[[Row], Any] | None:
    texts = [heading for heading in measured if heading.shape.is_text]
    if texts and (view.show != "list" or view.per):
        raise BadView(f"I can add up and divide only numbers, and {field_label(texts[0].field)} is text.")
    if texts:
        read, order = (
            selection.text(texts[0]),
            cache(partial(_day, selection.columns.lexicon) if texts[0].field in _DATES else fold),
        )
        return lambda row: None if (text := read(row)) is None else order(text)
    if len(measured) == 2:
        return ratio(selection, *measured)
    return selection.number(measured[0]) if measured else None


def _day(lexicon: Lexicon, text: str) -> str | None:
    days = days_of(Cell(text, text), lexicon)
    return days[0].isoformat() if days else None
