"""What every format is read into: rows of entries."""

import re
from decimal import Decimal
from typing import NamedTuple

MAX_COLUMNS = 60
MAX_CELL_CHARS = 131_072  # the csv module's own limit, and four times Excel's
SPARE_ROWS = 1000  # titles, notes and repeated headers, which don't count as rows

_ERROR = re.compile(r"#[¡¿]?[A-ZÚ/0 ]{2,10}[!?]|#N/[AVD]|#{3,}")  # a formula's, as in #DIV/0!
_SCIENTIFIC = re.compile(r"-?\d(?:[.,]\d{1,20})?[eE][-+]\d\d?")
_WIDE_FORMS = {code + 0xFEE0: code for code in range(0x21, 0x7F)}


class UnreadableDocument(Exception):
    """The message is the reason, in plain words."""


class GridEntry(NamedTuple):
    text: str
    link: str = ""
    is_number: bool = False  # stored as one, so its point is a decimal point
    written: str | None = None  # where that is not `text`: with its line breaks, or a formula's error


class Bounds(NamedTuple):
    rows: int
    columns: int = MAX_COLUMNS  # further ones are not read
    unpacked_bytes: int = 50_000_000
    elements: int = 1_000_000  # of a workbook's XML


EMPTY = GridEntry("")
UNCALCULATED = GridEntry("", written="=")  # a formula that was saved with no value

Row = list[GridEntry]
Grid = list[Row]
Lines = dict[int, Row]  # the rows that hold anything, by the number that a spreadsheet program shows


def entry(written: str, link: str = "") -> GridEntry:
    text = " ".join(written.replace("\0", "").translate(_WIDE_FORMS).split())
    if _SCIENTIFIC.fullmatch(text):
        return GridEntry(f"{Decimal(text.replace(',', '.')).normalize():f}", link, True, text)
    if _ERROR.fullmatch(text):
        return GridEntry("", written=text)
    return GridEntry(text, link, written=None if text == written.strip() else written.strip())


def grid_of(lines: Lines) -> Grid:
    """One empty row stands for each gap."""
    first = next(iter(lines), 0)
    return [each for n, row in lines.items() for each in ([row] if n - 1 in lines or n == first else [[], row])]


def filled(row: Row) -> list[GridEntry]:
    return [cell for cell in row if cell.text]


def too_many_rows(max_rows: int) -> UnreadableDocument:
    return UnreadableDocument(f"the file has more than {max_rows:,} rows")
