"""A table's cells by row and column, and which of its rows are headings."""

import re
from dataclasses import dataclass
from itertools import pairwise

from bot.extraction.fields.excerpts import excerpt_in
from bot.extraction.fields.labels import tidy_label
from bot.extraction.html.tree import Document, Node
from bot.extraction.scene import Scene

MOST_COLUMNS = 80
_MOST_SPANNED_ROWS = 1000
_MOST_HEADER_ROWS = 4
_LONGEST_LABEL = 100
_SAMPLED_ROWS = 8
_NUMERIC = re.compile(r"\W{0,3}\d[\d\W]*(?:[^\W\d]{1,4}\W?)?")
_SORT_SIGNS = " ▲▼△▽↑↓↕⇅"


@dataclass(slots=True)
class TableRow:
    node: Node
    cells: list[Node | None]  # by column; a cell that spans comes once for each

    @property
    def own(self) -> list[Node]:
        """Its cells with text, but for those that reach down from above."""
        return [cell for cell in dict.fromkeys(self.cells) if cell and cell.size and cell.parent is self.node]


@dataclass(slots=True)
class Grid:
    table: Node
    caption: str
    labels: list[str]  # by column; empty if the table has no header
    head: list[TableRow]
    rows: list[TableRow]  # below the header


def grid_of(scene: Scene, table: Node) -> Grid:
    document = scene.document
    parts = document.children(table)
    captions = [excerpt_in(scene, part).text for part in parts if part.tag == "caption"]
    nodes = [row for part in parts for row in document.children(part) if row.tag == "tr"]
    rows = [row for row in aligned(document, nodes) if row.node.size]
    top = 0
    while top < min(len(rows), _MOST_HEADER_ROWS) and is_banner(rows[top]):
        top += 1
    end = top + _header_height(scene, rows[top : top + _MOST_HEADER_ROWS + _SAMPLED_ROWS])
    if end == top:
        return Grid(table, " ".join(captions), [], [], rows)
    # A banner over the header is a caption, unless others follow it: then it opens the first of several sections.
    has_sections = top > 0 and any(is_banner(row) and is_stressed(document, row.own[0]) for row in rows[end:-1])
    captions += [excerpt_in(scene, row.own[0]).text for row in rows[: top - has_sections]]
    body = rows[top - has_sections : top] + rows[end:]
    return Grid(table, " ".join(captions), labels_of(scene, rows[top:end]), rows[top:end], body)


def aligned(document: Document, nodes: list[Node]) -> list[TableRow]:
    """Rows of one width."""
    rows: list[TableRow] = []
    hanging: dict[int, tuple[Node, int]] = {}
    for node in nodes:
        if rows and rows[-1].node.parent is not node.parent:
            hanging = {}
        above = {column: cell for column, (cell, _) in hanging.items()}
        hanging = {column: (cell, left - 1) for column, (cell, left) in hanging.items() if left > 1}
        cells: list[Node | None] = []
        for cell in document.children(node, MOST_COLUMNS):
            while len(cells) in above:
                cells.append(above[len(cells)])
            width, height = (_span(cell, "colspan"), _span(cell, "rowspan")) if cell.attributes else (1, 1)
            width = max(min(width, MOST_COLUMNS - len(cells)), 0)
            if height > 1:
                hanging |= dict.fromkeys(range(len(cells), len(cells) + width), (cell, height - 1))
            cells += [cell] * width
        cells += [above.get(column) for column in range(len(cells), max(above, default=-1) + 1)]
        rows.append(TableRow(node, cells))
    # A careless "colspan=99" adds no columns.
    width = max((row.cells.index(row.cells[-1]) + 1 for row in rows if row.cells), default=0)
    for row in rows:
        row.cells = row.cells[:width] + [None] * (width - len(row.cells))
    return rows


def labels_of(scene: Scene, header: list[TableRow]) -> list[str]:
    """A column's headings from the top down: "Population 2010"."""
    columns = zip(*(row.cells for row in header), strict=True)
    names = ([_heading(scene, cell) for cell in dict.fromkeys(column) if cell] for column in columns)
    return [" ".join(dict.fromkeys(filter(None, column)))[:_LONGEST_LABEL] for column in names]


def is_banner(row: TableRow) -> bool:
    """Whether one cell runs across the table, or stands alone in its row."""
    first = next(filter(None, row.cells), None)
    if len(row.cells) < 2 or (row.cells[0] is not row.cells[1] and row.node.size > 1 + (first.size if first else 0)):
        return False
    own = row.own
    return len(own) == 1 and (row.cells.count(own[0]) > len(row.cells) / 2 or set(row.cells) <= {own[0], None})


def is_stressed(document: Document, cell: Node) -> bool:
    if cell.tag == "th" or cell.get("role") == "columnheader" or "bold" in cell.get("style"):
        return True
    inner = document.under(cell, 5)
    return any(node.tag in ("b", "strong", "h2", "h3", "h4") and node.size == cell.size for node in inner)


def _header_height(scene: Scene, rows: list[TableRow]) -> int:
    if not rows or not _is_first_header(scene, rows[0], rows[1:]):
        return 0
    height = 1
    for above, row in pairwise(rows[:_MOST_HEADER_ROWS]):
        is_marked = _in_head(row) or all(is_stressed(scene.document, cell) for cell in row.own)
        refines = len(set(above.cells)) < len(above.cells) or not set(above.cells).isdisjoint(filter(None, row.cells))
        is_units = all(scene.vocabulary.unit(scene.document.text(cell).strip("()")) for cell in row.own)
        is_th = all(cell.tag == "th" for cell in row.own) and not all(c.tag == "th" for c in rows[-1].own)
        if is_banner(row) or not (_in_head(row) or is_units or is_th or (is_marked and refines)):
            break
        height += 1
    return height


def _is_first_header(scene: Scene, row: TableRow, below: list[TableRow]) -> bool:
    document, cells = scene.document, row.own
    texts = [document.text(cell) for cell in cells]
    if not cells or (len(cells) < 2 < len(row.cells)) or any(cell.size > 12 for cell in cells):
        return False
    if _in_head(row) or all(cell.tag == "th" for cell in cells):
        return True
    if any(len(text) > _LONGEST_LABEL / 2 or text[-1] == ":" for text in texts) or len(cells) < 2 or not below:
        return False
    if all(is_stressed(document, cell) for cell in cells):
        return not all(is_stressed(document, cell) for cell in below[-1].own)
    if any(map(_NUMERIC.fullmatch, texts)):
        return False
    known = sum(scene.field(text) is not None for text in texts)
    # Words over a column of numbers head it.
    over_numbers = len(below) > 1 and any(
        cell in cells
        and all((lower := other.cells[column]) and _NUMERIC.fullmatch(document.text(lower)) for other in below)
        for column, cell in enumerate(row.cells)
    )
    return known >= max(2, len(texts) / 3) or (
        over_numbers and len(cells) > 2 - known and not any(map(_has_digit, texts))
    )


def _has_digit(text: str) -> bool:
    return any(map(str.isdecimal, text))


def _in_head(row: TableRow) -> bool:
    return row.node.parent is not None and row.node.parent.tag == "thead"


def _heading(scene: Scene, cell: Node) -> str:
    """An icon's caption stands in for words."""
    text = excerpt_in(scene, cell).text
    if not text:
        captions = (node.get(name) for node in scene.document.under(cell, 5) for name in ("alt", "title", "aria-label"))
        text = " ".join(next(filter(None, captions), "").split())
    return tidy_label(text.strip(_SORT_SIGNS))


def _span(cell: Node, name: str) -> int:
    span = cell.get(name).strip(' ;"')
    return min(max(int(span), 1), _MOST_SPANNED_ROWS) if span.isdecimal() and len(span) < 5 else 1
