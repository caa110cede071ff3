"""A spreadsheet that a user sent, as one table with its header and each row's number."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, starmap, zip_longest

from bot.extraction.documents.grid import (
    EMPTY,
    UNCALCULATED,
    Bounds,
    Entry,
    Lines,
    Row,
    UnreadableDocument,
    filled,
    too_many_rows,
)
from bot.extraction.documents.markup import decimal_mark
from bot.extraction.documents.tables import field_of, is_total, may_be_header
from bot.language.lexicon import fold, load_lexicon
from bot.language.quantities.amounts import unit_named

MAX_COLUMNS = 200
_ELEMENTS_A_ROW = 100
_HEADER_WITHIN = 30  # rows from the top
_EXPORTED_SHEET = "Results"
_KEY = re.compile(r"[ru][0-9a-f]{14}")
_GUARDED = re.compile(r"'\s*[=+\-@]")  # how an export keeps text from being run


@dataclass
class Sent:
    headers: list[str]  # "" where a column has none
    rows: Lines  # each as wide as the header
    key_column: int | None = None  # if it is one of our exports
    unread: list[str] = field(default_factory=list)  # what else the file holds, in words
    _marks: list[set[str]] = field(default_factory=list, init=False)

    def decimal_mark(self, column: int) -> str | None:
        """The one that the column's numbers prove, or else the file's."""
        if not self._marks:
            columns = zip(*self.rows.values(), strict=True)
            self._marks += [{mark for cell in cells if (mark := decimal_mark(cell))} for cells in columns]
        marks = self._marks[column] or set().union(*self._marks)
        return next(iter(marks)) if len(marks) == 1 else None


def read_sent(data: bytes, *, max_rows: int, max_unpacked_bytes: int) -> Sent:
    """Raises `UnreadableDocument`."""
    bounds = Bounds(max_rows, MAX_COLUMNS + 1, max_unpacked_bytes, max(_ELEMENTS_A_ROW * max_rows, Bounds(0).elements))
    # Each format's library is slow to import.
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from bot.extraction.documents.workbook import read_sheets

        sheets = read_sheets(data, bounds, _EXPORTED_SHEET)
    else:
        from bot.extraction.documents.delimited import read_lines

        sheets = {"": read_lines(data, bounds) if data.strip() else {}}
    tables = {name: _table(lines) for name, lines in sheets.items() if any(map(filled, lines.values()))}
    if not tables:
        raise UnreadableDocument("the file is empty")
    chosen = max(tables, key=lambda name: _fitness(tables[name]))
    sent = tables[chosen]
    if len(sent.rows) > max_rows:
        raise too_many_rows(max_rows)
    if not sent.rows:
        raise UnreadableDocument("the file has a header and no rows")
    for number, row in sent.rows.items():
        if UNCALCULATED in row:
            raise UnreadableDocument(f"row {number} has a formula that was saved with no value")
    sent.unread += [f"the sheet “{name}”" for name in tables if name != chosen]
    return sent


def text_of(cell: Entry) -> str:
    """As the user typed it."""
    text = (cell.text if cell.written is None else cell.written).replace("\0", "").replace("\r\n", "\n")
    return text[1:] if _GUARDED.match(text) else text


def is_key(text: str) -> bool:
    return _KEY.fullmatch(text.lower()) is not None


def _fitness(sent: Sent) -> tuple[bool, bool, int]:
    is_export = sent.key_column is not None
    is_named = any(field_of(header) for header in sent.headers)
    return is_export and "status" in map(fold, sent.headers), is_named, len(sent.rows) * len(sent.headers)


def _table(lines: Lines) -> Sent:
    lines = {number: row for number, row in lines.items() if filled(row)}
    top = _header_number(lines)
    above = [number for number in lines if top and number < top]
    header = lines[top] if top else []
    labels = [cell.text for cell in filled(header)]
    # A header may stand again further down.
    body = {n: row for n, row in lines.items() if n > (top or 0) and [cell.text for cell in filled(row)] != labels}
    totals = [number for number, row in body.items() if len(filled(row)) > 1 and is_total(filled(row))]
    for number in totals:
        del body[number]
    if top and top + 1 in body and _is_units(body[top + 1]):
        header = list(starmap(_with_unit, zip_longest(header, body.pop(top + 1), fillvalue=EMPTY)))
    used = sorted({at for row in (header, *body.values()) for at, cell in enumerate(row) if cell.text})
    if used[-1] >= MAX_COLUMNS:
        raise UnreadableDocument(f"the file has more than {MAX_COLUMNS} columns")

    def narrowed(row: Row) -> Row:
        return [row[at] if at < len(row) else EMPTY for at in used]

    sent = Sent(
        [" ".join(text_of(cell).split()) for cell in narrowed(header)], {n: narrowed(row) for n, row in body.items()}
    )
    keys = Counter(at for row in islice(sent.rows.values(), 200) for at, cell in enumerate(row) if is_key(cell.text))
    sent.key_column = keys.most_common(1)[0][0] if keys else None
    if totals:
        sent.unread.append(f"the total in row {totals[0]}")
    if above:
        sent.unread.append(f"what stands above the header in row {top}")
    return sent


def _is_units(row: Row) -> bool:
    """Whether it is a second line of the header, with each column's unit."""
    texts = [text for cell in row if (text := cell.text.strip("()[]-–"))]
    return bool(texts) and all(text == "%" or unit_named(text[:30], load_lexicon()) for text in texts)


def _with_unit(label: Entry, unit: Entry) -> Entry:
    written = unit.text.strip("()[]-–")
    return Entry(f"{label.text} ({written})") if written and "(" not in label.text else label


def _header_number(lines: Lines) -> int | None:
    top = dict(islice(lines.items(), _HEADER_WITHIN))
    widths = sorted(len(filled(row)) for row in lines.values())
    width = widths[len(widths) // 2]
    wide = [number for number, row in top.items() if len(filled(row)) >= 0.7 * width]
    # A note such as "Exported by; Ana" is as wide as a narrow table, so known headings count first.
    last = max(wide[:5], default=0)
    known = {n: sum(_known(row)) for n, row in top.items() if n <= last and may_be_header(row) and not _has_key(row)}
    best = max(known, key=lambda number: known[number], default=None)
    if best and known[best]:
        return best
    return wide[0] if wide and width > 1 and may_be_header(top[wide[0]]) and not _has_key(top[wide[0]]) else None


def _known(row: Row) -> Iterator[bool]:
    return (fold(cell.text) in ("key", "status") or field_of(cell.text) is not None for cell in filled(row))


def _has_key(row: Row) -> bool:
    return any(is_key(cell.text) for cell in row)
