"""A spreadsheet that a user sent, as one table with its header and each row's number."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from itertools import islice, starmap, zip_longest
from typing import Self

from bot.extraction.documents.grid import (
    EMPTY,
    UNCALCULATED,
    Bounds,
    GridEntry,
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
_MOST_CHARS = 40_000_000
_SAMPLE_ROWS = 200
_SURE_LABELS = 2
_HEADER_WITHIN = 30  # rows from the top
_EXPORTED_SHEET = "Results"
_KEY = re.compile(r"[ru][0-9a-f]{14}")
_GUARDED = re.compile(r"'\s*[=+\-@]")  # how an export keeps text from being run


@dataclass
class UploadedTable:
    headers: list[str]  # "" where a column has none
    rows: Lines  # each as wide as the header
    key_column: int | None = None  # if it is one of our exports
    unread: list[str] = field(default_factory=list)  # what else the file holds, in words
    encoding: str = ""  # if it had to be guessed
    may_start_with_header: bool = False  # its first row could be one, but nothing shows that
    _marks: list[set[str]] = field(default_factory=list, init=False)

    def decimal_mark(self, column: int) -> str | None:
        """The one that the column's numbers prove, or else the file's."""
        if not self._marks:
            columns = zip(*self.rows.values(), strict=True)
            self._marks += [{mark for cell in cells if (mark := decimal_mark(cell))} for cells in columns]
        marks = self._marks[column] or set().union(*self._marks)
        return next(iter(marks)) if len(marks) == 1 else None

    def packed(self) -> Iterator[str]:
        """As lines of JSON, so that unpacking a large file never holds the interpreter for long."""
        yield json.dumps({each.name: getattr(self, each.name) for each in fields(self) if each.init} | {"rows": {}})
        for number, row in self.rows.items():
            yield json.dumps(
                [number, *(cell.text if cell == GridEntry(cell.text) else cell for cell in row)], ensure_ascii=False
            )

    @classmethod
    def unpacked(cls, lines: Iterator[bytes]) -> Self:
        sent = cls(**json.loads(next(lines)))
        for number, *cells in map(json.loads, lines):
            sent.rows[number] = [
                GridEntry(*cell) if isinstance(cell, list) else GridEntry(cell) if cell else EMPTY for cell in cells
            ]
        return sent


def read_sent(data: bytes, *, max_rows: int, max_unpacked_bytes: int) -> UploadedTable:
    """Raises `UnreadableDocument`."""
    bounds = Bounds(max_rows, MAX_COLUMNS + 1, max_unpacked_bytes, max(_ELEMENTS_A_ROW * max_rows, Bounds(0).elements))
    encoding = ""
    # Each format's library is slow to import.
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from bot.extraction.documents.workbook import read_sheets

        sheets = read_sheets(data, bounds, _EXPORTED_SHEET)
    else:
        from bot.extraction.documents.delimited import decoded, read_lines

        text, encoding = decoded(data) if data.strip() else ("", "")
        sheets = {"": read_lines(text, bounds)}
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
    # A workbook can show one long text in any number of cells.
    if sum(len(cell.written or cell.text) + len(cell.link) for row in sent.rows.values() for cell in row) > _MOST_CHARS:
        raise UnreadableDocument(f"its cells hold more than {_MOST_CHARS:,} characters")
    sent.encoding = "" if encoding.lower().startswith(("utf", "ascii")) else encoding
    sent.unread += [f"the sheet “{name}”" for name in tables if name != chosen]
    return sent


def text_of(cell: GridEntry) -> str:
    """As the user typed it."""
    text = (cell.text if cell.written is None else cell.written).replace("\0", "").replace("\r\n", "\n")
    return text[1:] if _GUARDED.match(text) else text


def is_key(text: str) -> bool:
    return _KEY.fullmatch(text.lower()) is not None


def _fitness(sent: UploadedTable) -> tuple[bool, bool, int]:
    is_export = sent.key_column is not None
    is_named = any(field_of(header) for header in sent.headers)
    return is_export and "status" in map(fold, sent.headers), is_named, len(sent.rows) * len(sent.headers)


def _table(lines: Lines) -> UploadedTable:
    lines = {number: row for number, row in lines.items() if filled(row)}
    top = _header_number(lines)
    start = top or _first_row(lines)
    above = [number for number in lines if number < start]
    header = lines[top] if top else []
    labels = [cell.text for cell in filled(header)]
    # A header may stand again further down.
    body = {n: row for n, row in lines.items() if n >= start and [cell.text for cell in filled(row)] != labels}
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

    sent = UploadedTable(
        [" ".join(text_of(cell).split()) for cell in narrowed(header)], {n: narrowed(row) for n, row in body.items()}
    )
    keys = Counter(
        at for row in islice(sent.rows.values(), _SAMPLE_ROWS) for at, cell in enumerate(row) if is_key(cell.text)
    )
    sent.key_column = keys.most_common(1)[0][0] if keys else None
    sent.may_start_with_header = not top and len(sent.rows) > 1 and may_be_header(next(iter(sent.rows.values())))
    if totals:
        sent.unread.append(f"the total in row {totals[0]}")
    if above:
        sent.unread.append(f"what stands above {'the header in ' * bool(top)}row {start}")
    return sent


def _is_units(row: Row) -> bool:
    """Whether it is a second line of the header, with each column's unit."""
    texts = [text for cell in row if (text := cell.text.strip("()[]-–"))]
    return bool(texts) and all(text == "%" or unit_named(text[:30], load_lexicon()) for text in texts)


def _with_unit(label: GridEntry, unit: GridEntry) -> GridEntry:
    written = unit.text.strip("()[]-–")
    return GridEntry(f"{label.text} ({written})") if written and "(" not in label.text else label


def _header_number(lines: Lines) -> int | None:
    top = dict(islice(lines.items(), _HEADER_WITHIN))
    widths = sorted(len(filled(row)) for row in lines.values())
    width = widths[len(widths) // 2]
    wide = [number for number, row in top.items() if len(filled(row)) >= 0.7 * width]
    # A note such as "Exported by; Ana" is as wide as a narrow table, so known headings count first.
    last = max(wide[:5], default=0)
    known = {n: sum(_known(row)) for n, row in top.items() if n <= last and may_be_header(row) and not _has_key(row)}
    for number in [*sorted((n for n in known if known[n]), key=lambda n: -known[n]), *wide[:1]]:
        if number in known and _heads(dict(islice(lines.items(), _SAMPLE_ROWS)), number, is_first=number <= wide[0]):
            return number
    return None


def _first_row(lines: Lines) -> int:
    """Of a table with no header. A title is set off from it by an empty line, and a comment by its #."""
    top = dict(islice(lines.items(), _HEADER_WITHIN))
    first = next(iter(top))
    wide = next((number for number, row in top.items() if len(filled(row)) > 1), first)
    are_comments = all(filled(row)[0].text.startswith("#") for number, row in top.items() if number < wide)
    return wide if are_comments or wide - 1 not in top else first


def _heads(lines: Lines, number: int, *, is_first: bool) -> bool:
    """Whether something shows that this line is a header. A list's first row must not be lost as one."""
    row = lines[number]
    others = {n: each for n, each in lines.items() if each != row}
    named = {at: cell for at, cell in enumerate(row) if cell.text}
    # A known word that its column has again is a value, such as the kind of a firm.
    unique = [cell for at, cell in named.items() if all(each[at : at + 1] != [cell] for each in others.values())]
    known = sum(_known(unique))
    if known >= _SURE_LABELS or (is_first and 2 * known >= len(named)):
        return True
    columns = [filled([cell for n, each in others.items() if n > number for cell in each[at : at + 1]]) for at in named]
    has_values = any(2 * sum(map(_is_value, column)) > len(column) for column in columns)
    return not any(cell.link for cell in row) and (has_values or (known > 0 and not all(columns) and any(columns)))


def _is_value(cell: GridEntry) -> bool:
    return bool(cell.link) or not may_be_header([cell])


def _known(row: Row) -> Iterator[bool]:
    return (fold(cell.text) in ("key", "status") or field_of(cell.text) is not None for cell in filled(row))


def _has_key(row: Row) -> bool:
    return any(is_key(cell.text) for cell in row)
