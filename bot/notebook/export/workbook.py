"""Lays sheets out as an Excel workbook: widths, styles, links and Excel's limits."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from datetime import date, datetime
from io import BytesIO
from itertools import chain, count, islice
from pathlib import Path
from textwrap import wrap
from typing import Any
from urllib.parse import quote

from openpyxl import Workbook
from openpyxl.cell import Cell, WriteOnlyCell
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.utils.datetime import to_excel

from bot.notebook.export.cell_values import MAX_DIGITS, Sheet, Url, Value, as_text, legal
from bot.notebook.export.sheet_xml import Body, number_cell, splice, text_cell

# Excel's own limits
MAX_ROWS = 1_048_576
MAX_LINKS = 65_530
MAX_LINK_CHARS = 2079
MAX_CELL_CHARS = 32_767
MAX_NAME_CHARS = 31

SAMPLE_ROWS = 200
MIN_WIDTH, MAX_WIDTH, MAX_LINK_WIDTH, MAX_WRAPPED_WIDTH = 8, 50, 45, 90
# A sheet this narrow is read like a page, so its text wraps. A wider one is scanned, so each row keeps to a line.
MAX_WRAPPED_COLUMNS = 3
MAX_PRINTED_WIDTH = 260  # a wider sheet can't be read when shrunk to one page
_LINE_POINTS, _MAX_ROW_POINTS = 15, 409

_LEFT = Alignment(horizontal="left", vertical="top")
_INDENTED = Alignment(horizontal="left", vertical="top", indent=1)  # clear of a long text that is cut off before it
_RIGHT = Alignment(horizontal="right", vertical="top", indent=2)  # clear of the filter button and the next column

_EXCEL_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")
_NOT_IN_NAMES = re.compile(r"[\\/?*:\[\]\s]+")
_WEB_ADDRESS = re.compile(r"https?://[\w\[][\w.:\[\]-]*(?:[/?#]|$)", re.IGNORECASE)
_LABEL_HEADER = re.compile(
    r"\b(?:year|built|año|\w*jahr|id|key|ref|reference|code|código|zip|postcode|plz|phone)\b", re.IGNORECASE
)


def save_workbook(path: Path, sheets: Iterable[Sheet]) -> None:
    book, frames = Workbook(write_only=True), BytesIO()
    with ExitStack() as stack:
        bodies: list[Body] = []

        def new_body() -> Body:
            bodies.append(stack.enter_context(closing(Body())))
            return bodies[-1]

        try:
            for sheet in sheets:
                _add_sheet(book, sheet, new_body)
        finally:
            book.save(frames)  # only saving removes openpyxl's own temporary files
        splice(frames, bodies, path)


def _clipped(text: str, limit: int) -> str:
    """Excel counts UTF-16 units, of which an emoji takes two."""
    if len(text) * 2 <= limit or len(units := text.encode("utf-16-le")) <= limit * 2:
        return text
    return units[: (limit - 1) * 2].decode("utf-16-le", "ignore") + "…"


def _cell_text(text: str) -> str:
    # Excel would read "_x0041_" as "A".
    text = legal(text)
    return _clipped(_EXCEL_ESCAPE.sub("_x005F_", text) if "_x" in text else text, MAX_CELL_CHARS)


@dataclass(frozen=True)
class _Column:
    header: str
    width: float
    numeric: bool
    grouped: bool  # whether its numbers take a thousands separator


def _plan_column(header: str, sample: list[Value], wrapped: bool) -> _Column:
    values = [value for value in sample if value is not None]
    numbers = [value for value in values if isinstance(value, int | float)]
    has_unit = "(" in header
    years = bool(numbers) and all(1800 <= number <= 2100 and number % 1 == 0 for number in numbers)
    lengths = sorted(map(_shown_length, values)) or [0]
    # One long text should not widen its column, but a number that doesn't fit shows as ####.
    typical = lengths[-1] if wrapped or numbers else lengths[len(lengths) * 95 // 100]
    if numbers:
        typical += 4 if has_unit else 2  # for the indent, and for larger amounts further down
    filter_button = 4
    width = max(typical * 1.1 + 2, len(header) * 1.1 + filter_button, MIN_WIDTH)
    return _Column(
        header,
        width=min(width, MAX_WRAPPED_WIDTH if wrapped else MAX_WIDTH),
        numeric=len(numbers) * 2 > len(values),
        grouped=has_unit or not (years or _LABEL_HEADER.search(header)),
    )


def _shown_length(value: Value) -> int:
    if isinstance(value, Url):
        return min(len(value), MAX_LINK_WIDTH)
    if isinstance(value, datetime):
        return len("2000-01-01 00:00")
    if isinstance(value, date):
        return len("2000-01-01") + 1
    if isinstance(value, float):
        return len(f"{value:,.2f}")
    return len(f"{value:,}" if isinstance(value, int) else str(value))


def _lines(value: Value, width: float) -> int:
    return len(wrap(value[:MAX_LINK_CHARS], int(width))) if isinstance(value, str) and len(value) > width else 1


def _add_sheet(book: Workbook, sheet: Sheet, new_body: Callable[[], Body]) -> None:
    rows = iter(sheet.rows)
    sample = list(islice(rows, SAMPLE_ROWS))
    wrapped = len(sheet.headers) <= MAX_WRAPPED_COLUMNS
    columns = [
        _plan_column(header, [row[index] for row in sample if index < len(row)], wrapped)
        for index, header in enumerate(sheet.headers)
    ]
    tab = _Tab(book, sheet.name, columns, wrapped, new_body())
    for row in chain(sample, rows):
        if tab.rows == MAX_ROWS:
            tab.finish()
            tab = _Tab(book, sheet.name, columns, wrapped, new_body())
        tab.append(row)
    tab.finish()


def _free_name(book: Workbook, wanted: str) -> str:
    name = _NOT_IN_NAMES.sub(" ", legal(wanted)).strip("' ") or "Sheet"
    taken = {"history", *(used.casefold() for used in book.sheetnames)}  # Excel reserves "History"
    suffixes = chain([""], (f" ({number})" for number in count(2)))
    names = (_clipped(name, MAX_NAME_CHARS - len(suffix)) + suffix for suffix in suffixes)
    return next(name for name in names if name.casefold() not in taken)


class _Tab:
    """One worksheet. openpyxl has its settings, styles and header; its rows go to `body`."""

    def __init__(self, book: Workbook, name: str, columns: list[_Column], wrapped: bool, body: Body) -> None:
        self._sheet, self._body = book.create_sheet(_free_name(book, name)), body
        self._wrapped, self._widths = wrapped, [column.width for column in columns]
        self._ungrouped = {index for index, column in enumerate(columns) if not column.grouped}
        self._last_column = get_column_letter(max(len(columns), 1))
        self.rows = 1

        self._text = self._styled(quotePrefix=True).style_id
        link_font = Font(name="Calibri", size=11, color="0563C1", underline="single")
        self._link = self._styled(font=link_font, alignment=_INDENTED).style_id
        self._time = self._styled(number_format="yyyy-mm-dd hh:mm", alignment=_LEFT if wrapped else _INDENTED).style_id
        self._day = self._styled(number_format="yyyy-mm-dd", alignment=_LEFT if wrapped else _INDENTED).style_id
        self._whole, self._fraction, self._digits, self._small = (
            self._styled(number_format=shown, alignment=_LEFT if wrapped else _RIGHT).style_id
            for shown in ("#,##0", "#,##0.00", "0", "0.0#####")
        )

        for index, column in enumerate(columns, 1):
            self._sheet.column_dimensions[get_column_letter(index)].width = column.width
        self._sheet.freeze_panes = "A2"
        self._sheet.print_title_rows = "1:1"
        self._sheet.page_setup.orientation = "landscape"
        self._sheet.page_setup.fitToHeight = 0
        self._sheet.page_setup.fitToWidth = max(math.ceil(sum(self._widths) / MAX_PRINTED_WIDTH), 1)
        self._sheet.sheet_properties.pageSetUpPr.fitToPage = True
        self._sheet.append([self._header(column) for column in columns])

    def append(self, row: Sequence[Value]) -> None:
        self.rows += 1
        cells = [
            self._cell(f"{get_column_letter(index + 1)}{self.rows}", value, index)
            for index, value in enumerate(row)
            if value is not None
        ]
        # Not every program fits a row to its text on opening.
        lines = max(map(_lines, row, self._widths), default=1) if self._wrapped else 1
        self._body.add_row(self.rows, "".join(cells), min(lines * _LINE_POINTS, _MAX_ROW_POINTS) if lines > 1 else None)

    def finish(self) -> None:
        self._sheet.auto_filter.ref = f"A1:{self._last_column}{self.rows}"

    def _styled(self, **style: Any) -> Cell:
        cell = WriteOnlyCell(self._sheet)
        if self._wrapped:
            cell.alignment = Alignment(horizontal="left", vertical="top", wrap_text=True)
        for name, value in style.items():
            setattr(cell, name, value)
        return cell

    def _header(self, column: _Column) -> Cell:
        cell = self._styled(
            font=Font(name="Calibri", size=11, bold=True),
            fill=PatternFill("solid", fgColor="E4EAF0"),
            alignment=_RIGHT if column.numeric and not self._wrapped else _LEFT,
        )
        cell.value = _cell_text(column.header)
        cell.data_type = "s"  # openpyxl takes "=..." for a formula and "#N/A" for an error
        return cell

    def _cell(self, place: str, value: str | float | date, index: int) -> str:
        if isinstance(value, str):
            return self._text_cell(place, value)
        if isinstance(value, date):
            if value.year < 1900:  # before Excel's calendar
                return self._text_cell(place, as_text(value))
            moment, style = (
                (value.replace(tzinfo=None), self._time) if isinstance(value, datetime) else (value, self._day)
            )
            return number_cell(place, to_excel(moment), style)  # type: ignore[no-untyped-call]
        if not abs(value) < 10**MAX_DIGITS:  # too many digits to keep as a number, or not a number at all
            return self._text_cell(place, as_text(value))
        if round(value, 6) % 1 == 0:
            return number_cell(place, value, self._digits if index in self._ungrouped else self._whole)
        return number_cell(place, value, self._fraction if abs(value) >= 100 else self._small)

    def _text_cell(self, place: str, value: str) -> str:
        text = _cell_text(value)
        if isinstance(value, Url) and self._body.links < MAX_LINKS and _WEB_ADDRESS.match(text):
            target = quote(legal(value), safe="%/:?#[]@!$&'()*+,;=")
            if len(target) <= MAX_LINK_CHARS:
                self._body.add_link(place, target)
                return text_cell(place, text, self._link)
        is_marked = self._wrapped or text.startswith(("=", "+", "-", "@", "#"))
        return text_cell(place, text, self._text if is_marked else 0) if text else ""
