"""XLSX files: the visible sheets, with values as they were last calculated."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, time
from decimal import Decimal
from functools import lru_cache
from typing import IO, Any
from xml.parsers import expat
from zipfile import ZipFile

from openpyxl.packaging.relationship import get_dependents
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.utils.cell import range_boundaries

from bot.extraction.documents.grid import (
    EMPTY,
    MAX_CELL_CHARS,
    SPARE_ROWS,
    UNCALCULATED,
    Bounds,
    Grid,
    GridEntry,
    Lines,
    UnreadableDocument,
    entry,
    filled,
    grid_of,
    too_many_rows,
)

MAX_PARTS = 2000
MAX_ROW_NUMBERS = 3_000_000  # of all sheets together; formatting alone often reaches row 1,048,576

_CHUNK_BYTES = 1 << 20
_LINK_FORMULA = re.compile(r'HYPERLINK\(\s*"([^"]+)"\s*[,;)]', re.IGNORECASE)
_FORMAT_TOKEN = re.compile(r'"([^"]*)"|\[\$([^\]-]*)[^\]]*\]|\\(.)|([$€£¥%])|\[[^\]]*\]|[_*].|([0#?][0#?.,]*|General)')


def read_grids(data: bytes, max_rows: int) -> list[Grid]:
    return list(map(grid_of, read_sheets(data, Bounds(max_rows)).values()))


def read_sheets(data: bytes, bounds: Bounds, preferred: str = "") -> dict[str, Lines]:
    """By name. If there is a sheet with the `preferred` name, no other is read."""
    if not data.startswith(b"PK"):
        raise UnreadableDocument("the workbook is encrypted, or is in the old XLS format")
    try:
        with warnings.catch_warnings(action="ignore"), _Archive(data, bounds) as archive:
            return dict(_sheets(data, archive, bounds, preferred))
    except UnreadableDocument:
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged part causes
        raise UnreadableDocument("the file is damaged, or is not an XLSX workbook") from error


@dataclass
class _Extras:
    """What openpyxl leaves out when it streams a sheet. Its other mode builds each cell of a range, however vast."""

    formula_links: dict[str, str] = field(default_factory=dict)  # by cell, as is the next
    link_ids: dict[str, str] = field(default_factory=dict)
    merged: list[str] = field(default_factory=list)
    uncalculated: set[str] = field(default_factory=set)  # formulas that were saved with no value
    rows: int = 0  # that hold a value


class _Archive(ZipFile):
    """Each part gets one bounded pass before openpyxl sees it."""

    def __init__(self, data: bytes, bounds: Bounds) -> None:
        super().__init__(io.BytesIO(data))
        parts = self.infolist()
        # zipfile reads no more of a part than its stated size.
        if len(parts) > MAX_PARTS or sum(part.file_size for part in parts) > bounds.unpacked_bytes:
            limit = f"{bounds.unpacked_bytes / 10**6:g} MB"
            raise UnreadableDocument(f"the workbook unpacks to over {limit} or too many parts")
        self.extras: dict[str, _Extras] = {}
        self._bounds, self._elements = bounds, 0
        self._cell = self._tag = self._type = ""
        self._is_row_counted, self._chars = False, 0

    def open(self, name: Any, *arguments: Any, **options: Any) -> IO[bytes]:
        if name not in self.extras:
            self._found = self.extras[name] = _Extras()
            parser = expat.ParserCreate(namespace_separator=" ")
            parser.buffer_text = True
            parser.StartElementHandler, parser.CharacterDataHandler = self._element, self._text
            parser.EntityDeclHandler = self._entity
            with suppress(expat.ExpatError), super().open(name) as part:
                while chunk := part.read(_CHUNK_BYTES):
                    parser.Parse(chunk)
        return super().open(name, *arguments, **options)

    def _element(self, name: str, attributes: dict[str, str]) -> None:
        self._elements += 1
        if self._elements > self._bounds.elements:
            raise UnreadableDocument("the workbook has too many cells")
        self._tag = name.rpartition(" ")[2]
        if self._tag in ("c", "si"):
            self._chars = 0
        if self._tag == "c":
            self._cell, self._type = attributes.get("r", ""), attributes.get("t", "")
        elif self._tag == "row":
            self._is_row_counted = False
        elif self._tag in ("v", "is") and not self._is_row_counted:
            self._is_row_counted, self._found.rows = True, self._found.rows + 1
            if self._found.rows > self._bounds.rows + SPARE_ROWS:
                raise too_many_rows(self._bounds.rows)
        elif self._tag == "f" and self._type != "str":  # which may rightly be empty
            self._found.uncalculated.add(self._cell)
        elif self._tag == "mergeCell":
            self._found.merged.append(attributes["ref"])
        elif self._tag == "hyperlink" and (ids := [value for key, value in attributes.items() if key.endswith(" id")]):
            self._found.link_ids[attributes.get("ref", "").partition(":")[0]] = ids[0]

    def _text(self, text: str) -> None:
        self._chars += len(text) * (self._tag in ("t", "v"))
        if self._chars > MAX_CELL_CHARS:
            raise UnreadableDocument(f"a cell has over {MAX_CELL_CHARS:,} characters")
        if self._tag == "f" and (link := _LINK_FORMULA.match(text)):
            self._found.formula_links[self._cell] = link[1]
        elif self._tag == "v" and text.strip():
            self._found.uncalculated.discard(self._cell)

    def _entity(self, *declaration: object) -> None:
        raise UnreadableDocument("the workbook declares XML entities, which no spreadsheet program writes")


def _sheets(data: bytes, archive: _Archive, bounds: Bounds, preferred: str) -> Iterator[tuple[str, Lines]]:
    reader = ExcelReader(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    reader.archive = archive
    reader.read_manifest()
    reader.read_strings()
    reader.read_workbook()
    apply_stylesheet(archive, reader.wb)
    # Opening a sheet may take a pass over all of it, so the unwanted ones are never opened.
    visible = [sheet for sheet in reader.parser.sheets if sheet.state == "visible"]
    reader.parser.sheets = [sheet for sheet in visible if sheet.name == preferred] or visible
    reader.read_worksheets()
    paths = {sheet.name: relation.target for sheet, relation in reader.parser.find_sheets()}
    rows_left, numbers_left = bounds.rows + SPARE_ROWS, MAX_ROW_NUMBERS
    sheet: Any
    for sheet in reader.wb.worksheets:
        path = paths[sheet.title]
        extras = archive.extras[path]
        links = extras.formula_links | _links(archive, path, extras.link_ids)
        sheet.reset_dimensions()  # many programs state them wrongly
        rows: Lines = {}
        for number, cells in enumerate(sheet.iter_rows(), 1):
            if cells and filled(row := [_entry(cell, links, extras) for cell in cells[: bounds.columns]]):
                rows[number] = row
            numbers_left -= 1 + len(cells) // bounds.columns
            if len(rows) > rows_left or numbers_left < 0:
                raise too_many_rows(bounds.rows)
        rows_left -= len(rows)
        _fill_down(rows, extras.merged)
        yield sheet.title, rows


def _links(archive: ZipFile, path: str, ids: dict[str, str]) -> dict[str, str]:
    folder, _, name = path.rpartition("/")
    targets = {link.Id: link.Target for link in get_dependents(archive, f"{folder}/_rels/{name}.rels")} if ids else {}
    return {cell: targets.get(key) or "" for cell, key in ids.items()}


def _fill_down(rows: Lines, merged: list[str]) -> None:
    """A cell that is merged downward belongs to each of its rows."""
    ends = {(top, left): bottom for left, top, _, bottom in map(range_boundaries, merged)}
    hanging: dict[int, tuple[GridEntry, int]] = {}
    for number, row in rows.items() if ends else ():
        row += [EMPTY] * (max(hanging, default=0) + 1 - len(row))
        for column, cell in enumerate(row):
            if bottom := ends.get((number, column + 1)):
                hanging[column] = cell, bottom
            elif not cell.text and column in hanging and number <= hanging[column][1]:
                row[column] = hanging[column][0]


def _entry(cell: Any, links: dict[str, str], extras: _Extras) -> GridEntry:
    value = cell.value
    if value is None:
        return UNCALCULATED if getattr(cell, "coordinate", None) in extras.uncalculated else EMPTY
    if cell.data_type == "e":
        return GridEntry("", written=str(value))
    link = links.get(cell.coordinate, "") if links else ""
    if isinstance(value, bool):
        return GridEntry("yes" if value else "no", link)
    if isinstance(value, int | float):
        return GridEntry(_number(value, cell.number_format or ""), link, is_number=True)
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return entry(str(value)[:19] if isinstance(value, date | time) else str(value).replace("_x000D_", ""), link)


def _number(value: float, number_format: str) -> str:
    """Unrounded, with the unit that its format shows."""
    before, digits, after = _parts_of(number_format)
    if digits.endswith(","):  # shown in thousands, so the format's unit is not the value's
        before = after = ""
    exact = Decimal(f"{value * 100 if '%' in after else value:.15g}")
    padded = f"{exact:f}".zfill(len(digits) if set(digits) == {"0"} and exact == int(exact) else 0)
    return f"{before} {padded} {after}".strip()


@lru_cache(maxsize=256)
def _parts_of(number_format: str) -> tuple[str, str, str]:
    before = digits = after = ""
    for token in _FORMAT_TOKEN.finditer(number_format.partition(";")[0][:255]):
        literal = "".join(filter(None, token.groups()[:4]))
        if token[5]:
            digits, after = token[5] if not digits else "#", ""
        elif digits:
            after += literal
        else:
            before += literal
    return before.strip(" ("), digits, after.strip()
