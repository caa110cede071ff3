"""Finds the tables that a PDF sets with white space alone."""

from itertools import pairwise
from typing import NamedTuple

from bot.extraction.documents.grid import EMPTY, MAX_COLUMNS, Grid, GridEntry, Row
from bot.extraction.documents.tables import is_header

_COLUMN_GAP = 0.7  # in heights of the text; a space is 0.25 to 0.6
_ROW_GAP = 3.0
_WRAP_GAP = 0.45
_MOST_WRAPS = 12


class Word(NamedTuple):
    text: str
    left: float
    top: float
    right: float
    bottom: float
    height: float  # of its letters
    link: str = ""


Line = list[Word]  # each is a run of words with no wide gap in it


def lines_of(words: list[Word]) -> list[Line]:
    rows: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.top):
        if rows and word.top - rows[-1][0].top < rows[-1][0].height / 3:
            rows[-1].append(word)
        else:
            rows.append([word])
    return _unwrapped([_runs(sorted(row, key=lambda word: word.left)) for row in rows])


def grids_of(lines: list[Line], columns: Line | None) -> tuple[list[tuple[float, Grid]], Line | None]:
    """Each grid with its place on the page. `columns` are those of the last table, which may go on here."""
    placed: list[tuple[float, Grid]] = []
    start = 0
    while start < len(lines):
        first = lines[start]
        goes_on = columns is not None and len(first) > 1 and _fits(first, columns) and not is_header(_plain(first))
        heads = columns if columns and goes_on and len(first) <= len(columns) else first
        grid, end = _table(lines, start, heads) if 1 < len(heads) <= MAX_COLUMNS else ([], start + 1)
        if len(grid) > 1 or (grid and heads is columns and len(first) > len(heads) / 2):
            columns = heads
        else:
            grid, end = [_plain(first)], start + 1
        placed.append((first[0].top, grid))
        start = end
    return placed, columns


def _runs(words: list[Word]) -> Line:
    line = words[:1]
    for word in words[1:]:
        last = line[-1]
        if word.left - last.right < _COLUMN_GAP * word.height:
            line[-1] = last._replace(text=f"{last.text} {word.text}", right=word.right, link=last.link or word.link)
        else:
            line.append(word)
    return line


def _unwrapped(lines: list[Line]) -> list[Line]:
    """Lines that stand closer than the page's rows of figures do are one row, whose cells wrap."""
    between_rows = sorted(_gap(*pair) for pair in pairwise(lines) if all(map(_has_figures, pair)))
    closest = between_rows[len(between_rows) // 2] - 0.15 if between_rows else -0.2
    groups: list[list[Line]] = []
    for line in lines:
        if groups and _gap(groups[-1][-1], line) < min(closest, _WRAP_GAP):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [line for group in groups for line in _as_one(group)]


def _as_one(group: list[Line]) -> list[Line]:
    """The lines as they were, if they can't be one row."""
    if not 1 < len(group) <= _MOST_WRAPS or sum(map(_has_figures, group)) > 1:
        return group
    top, bottom = group[0][0].top, group[-1][0].bottom
    cells: Line = []
    for run in (run for line in group for run in line):
        above = [cell for cell in cells if _overlap(run, cell) > 0]
        if len(above) > 1:
            return group
        for cell in above:
            cells.remove(cell)
            left, right = min(cell.left, run.left), max(cell.right, run.right)
            run = Word(f"{cell.text} {run.text}", left, top, right, bottom, run.height, cell.link or run.link)
        cells.append(run._replace(top=top, bottom=bottom))
    return [sorted(cells, key=lambda cell: cell.left)] if len(cells) > 1 else group


def _has_figures(line: Line) -> bool:
    return len(line) > 1 and any(run.text.lstrip("€$£ ")[:1].isdigit() for run in line)


def _gap(upper: Line, lower: Line) -> float:
    return (lower[0].top - upper[0].bottom) / max(upper[0].height, 1)


def _table(lines: list[Line], start: int, columns: Line) -> tuple[Grid, int]:
    grid = [_row(lines[start], columns)]
    for number in range(start + 1, len(lines)):
        line = lines[number]
        gap = _gap(lines[number - 1], line)
        if gap > _ROW_GAP or not _fits(line, columns):
            return grid, number
        row = _row(line, columns)
        if gap < _WRAP_GAP and _is_overflow(row, grid[-1]):
            pairs = zip(grid[-1], row, strict=True)
            grid[-1] = [
                GridEntry(f"{upper.text} {lower.text}".strip(), upper.link or lower.link) for upper, lower in pairs
            ]
        else:
            grid.append(row)
    return grid, len(lines)


def _is_overflow(row: Row, above: Row) -> bool:
    """The second line of cells that were too long for one."""
    pairs = [(upper.text, lower.text) for upper, lower in zip(above, row, strict=True) if lower.text]
    is_text = all(upper and any(map(str.isalpha, lower)) and not lower[0].isdigit() for upper, lower in pairs)
    return is_text and len(pairs) <= len(row) / 2


def _fits(line: Line, columns: Line) -> bool:
    """No run lies under two headings, and hardly any two runs under one."""
    if any(sum(_overlap(run, column) > 0 for column in columns) > 1 for run in line):
        return False
    return len({_column(run, columns) for run in line}) >= len(line) - (len(columns) > 2)


def _row(line: Line, columns: Line) -> Row:
    row = [EMPTY] * len(columns)
    for run in line:
        place = _column(run, columns)
        row[place] = GridEntry(f"{row[place].text} {run.text}".strip(), row[place].link or run.link)
    return row


def _plain(line: Line) -> Row:
    return [GridEntry(run.text, run.link) for run in line]


def _column(run: Word, columns: Line) -> int:
    return max(range(len(columns)), key=lambda place: _overlap(run, columns[place]))


def _overlap(run: Word, column: Word) -> float:
    """Negative for the distance between them."""
    return min(run.right, column.right) - max(run.left, column.left)
