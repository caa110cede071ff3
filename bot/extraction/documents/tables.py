"""Finds the tables in a grid, and joins those that are parts of one list."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest

from bot.extraction.documents.grid import EMPTY, MAX_COLUMNS, Grid, GridEntry, Row, filled, too_many_rows
from bot.extraction.vocabulary import vocabulary_of
from bot.language.lexicon import fold, load_lexicon

MAX_LISTS = 50
_HEADER_WITHIN = 30  # rows from the top
_VALUE = re.compile(r"(?!(?:19|20)\d\d$)[^\w]{0,3}\d[\d\W]*[^\d]{0,4}\d?|\S+@\S+|https?://\S+")
_TOTAL = re.compile(r"(?:sub|grand )?(?:total(?:e|es|s)?|totaal|summe|gesamt(?:summe)?|suma?)(?: general)?\W*")


@dataclass
class DocumentTable:
    labels: list[str]  # empty if it has no header
    rows: list[Row] = field(default_factory=list)


Part = DocumentTable | Row  # a row by itself is a line of text, or a label and its value


def arranged(grids: list[Grid], max_rows: int) -> list[Part]:
    """The reader takes one list from a page, so tables with like headers become one."""
    parts: list[Part] = []
    lists: list[DocumentTable] = []
    for part in (part for grid in grids for part in _parts(_without_empty_columns(grid))):
        if not isinstance(part, DocumentTable):
            parts.append(part)
        elif earlier := next((table for table in lists[:MAX_LISTS] if _continues(table, part)), None):
            _extend(earlier, part)
        else:
            parts.append(part)
            lists.append(part)
    if sum(len(table.rows) for table in lists) > max_rows:
        raise too_many_rows(max_rows)
    return parts


def field_of(label: str) -> str | None:
    return vocabulary_of(load_lexicon()).field(label) if 0 < len(label) <= 60 else None


def is_header(row: Row) -> bool:
    """Whether a row is beyond doubt one of headings."""
    cells = filled(row)
    return may_be_header(row) and len({field_of(cell.text) for cell in cells} - {None}) >= max(2, len(cells) / 3)


def may_be_header(row: Row) -> bool:
    cells = filled(row)
    return bool(cells) and not any(_VALUE.fullmatch(cell.text[:100]) for cell in cells)


def _without_empty_columns(grid: Grid) -> Grid:
    used = sorted({column for row in grid for column, cell in enumerate(row) if cell.text})[:MAX_COLUMNS]
    return [[row[column] if column < len(row) else EMPTY for column in used] for row in grid]


def _parts(grid: Grid) -> Iterator[Part]:
    start = 0
    for number in range(1, len(grid) + 1):
        if number == len(grid) or (len(filled(grid[number - 1])) < 2 and is_header(grid[number])):
            yield from _section([row for row in grid[start:number] if filled(row)], is_whole=not start)
            start = number


def _section(rows: Grid, *, is_whole: bool) -> Iterator[Part]:
    wide = sorted(count for row in rows if (count := len(filled(row))) > 1)
    if not wide and is_whole and len(rows) > 2 and len(rows[0]) == 1 and field_of(rows[0][0].text) == "title":
        yield DocumentTable([rows[0][0].text], rows[1:])
        return
    if len(wide) < 2 or _is_fact_sheet(rows):
        yield from (filled(row) for row in rows if len(wide) > 1 or not is_header(row))
        return
    width = wide[len(wide) // 2]
    top = _header_position(rows, width)
    labels: list[str] = []
    if top is not None:
        yield from map(filled, rows[:top])
        labels, rows = [cell.text for cell in rows[top]], rows[top + 1 :]
        if rows and _completes(labels, rows[0]):
            labels, rows = _two_storeys(labels, rows[0]), rows[1:]
    table = DocumentTable(labels)
    notes: list[Row] = []
    for row in rows:
        cells = filled(row)
        if _is_note(cells, width):
            notes.append(cells)
        elif [cell.text for cell in row] != labels:
            table.rows.append(row)
    yield from [table] if table.rows else []
    yield from notes


def _is_fact_sheet(rows: Grid) -> bool:
    """Labels down the first column, each with its value beside it."""
    pairs = [cells for cells in map(filled, rows[:200]) if len(cells) > 1]
    named = {field_of(cells[0].text.rstrip(":")) for cells in pairs} - {None}
    marked = sum(cells[0].text.endswith(":") for cells in pairs)
    in_pairs = sum(len(cells) % 2 == 0 for cells in pairs) >= 0.8 * len(pairs)
    return in_pairs and max(len(named), marked) >= max(2, len(pairs) / 3) and not is_header(pairs[0])


def _header_position(rows: Grid, width: int) -> int | None:
    top = rows[:_HEADER_WITHIN]
    first_wide = next((n for n, row in enumerate(top) if len(filled(row)) >= max(2, 0.7 * width)), 0)
    # A note such as "Exported by; Ana" is as wide as a narrow table, so known headings count first.
    for number, row in enumerate(top[: first_wide + 4]):
        if is_header(row) and len(filled(row)) > width / 2:
            return number
    return first_wide if top and may_be_header(top[first_wide]) else None


def _completes(labels: list[str], row: Row) -> bool:
    """Whether a row is the lower half of a header, as "Plot" and "Built" are under "Area"."""
    pairs = list(zip(labels, (cell.text for cell in row), strict=True))
    reaches_down = any(upper and lower in ("", upper) for upper, lower in pairs[:1])
    return reaches_down and may_be_header(row) and any(lower and not upper for upper, lower in pairs)


def _two_storeys(labels: list[str], row: Row) -> list[str]:
    joined, above = [], ""
    for upper, lower in zip(labels, row, strict=True):
        above = upper or above
        joined.append(f"{above} {lower.text}" if lower.text not in ("", upper) else upper)
    return joined


def _is_note(cells: list[GridEntry], width: int) -> bool:
    """A section's title, a footnote or a row of totals."""
    if len(cells) == 1 and width > 2 and not cells[0].link:
        return True
    return is_total(cells)


def is_total(cells: list[GridEntry]) -> bool:
    return bool(_TOTAL.fullmatch(fold(cells[0].text[:30]))) and all(_VALUE.fullmatch(c.text[:100]) for c in cells[1:])


def _continues(earlier: DocumentTable, later: DocumentTable) -> bool:
    if not (earlier.labels and later.labels):
        return not later.labels and len(later.rows[0]) == len(earlier.labels or earlier.rows[0])
    first, second = ({field_of(label) or fold(label) for label in t.labels if label} for t in (earlier, later))
    both = len(first | second) <= MAX_COLUMNS and len({*earlier.labels, *later.labels}) <= MAX_COLUMNS
    return both and len(first & second) >= max(2, min(len(first), len(second)) / 2)


def _extend(earlier: DocumentTable, later: DocumentTable) -> None:
    if not later.labels:
        earlier.rows += later.rows
        return
    known, places = _keys(earlier.labels), {key: place for place, key in enumerate(_keys(later.labels))}
    added = [key for key in places if key not in known]
    earlier.labels += [later.labels[places[key]] for key in added]
    earlier.rows += [[row[places[key]] if key in places else EMPTY for key in known + added] for row in later.rows]


def _keys(labels: list[str]) -> list[tuple[str, int]]:
    """A label may stand twice in a header."""
    seen: Counter[str] = Counter()
    keys = []
    for label in map(fold, labels):
        keys.append((label, seen[label]))
        seen[label] += 1
    return keys


def columns_of(table: DocumentTable) -> list[Row]:
    return [list(column) for column in zip_longest(*table.rows, fillvalue=EMPTY)]
