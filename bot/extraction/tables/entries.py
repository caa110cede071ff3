"""Which of a table's rows are items, as opposed to sections, notes, repeated headers and totals."""

from typing import NamedTuple

from bot.extraction.fields.excerpts import excerpt_in
from bot.extraction.html.sections import Sections
from bot.extraction.html.tree import Node
from bot.extraction.lists.groups import MAX_RECORDS
from bot.extraction.scene import Scene
from bot.extraction.tables.grid import Grid, TableRow, is_banner, is_stressed, labels_of

_LONGEST_BANNER = 80
_MOST_FOOTINGS = 3


class TableEntry(NamedTuple):
    row: TableRow
    section: list[str]
    notes: list[Node]  # the rows that run across the table below it


def entries_of(scene: Scene, grid: Grid, sections: Sections) -> list[TableEntry]:
    above = [*sections.at(grid.table.start), *filter(None, [grid.caption])]
    section = above
    entries: list[TableEntry] = []
    totalled = 0  # the entries above the last total
    for row, below in zip(grid.rows[: 2 * MAX_RECORDS], [*grid.rows[1:], None], strict=False):
        if below and _is_divider(scene, row, below):
            section = [*above, excerpt_in(scene, row.own[0]).text]
        elif is_banner(row):
            cell = row.own[0]
            if _opens_section(scene, row, cell, is_first=not entries):
                section = [*above, excerpt_in(scene, cell).text]
            elif entries and (row is not grid.rows[-1] or entries[0].notes):  # else a footer
                entries[-1].notes.append(cell)
        elif _is_total(scene, grid, row):
            totalled = len(entries)
        elif not _repeats_header(scene, grid, row):
            entries.append(TableEntry(row, section, []))
    return entries[:totalled] if _are_footings(entries, totalled) else entries


def _are_footings(entries: list[TableEntry], start: int) -> bool:
    """The few rows under a table's total, such as a turnout or an average, are about the whole too."""
    rest = entries[start:]
    if not 0 < len(rest) <= _MOST_FOOTINGS < start:
        return False
    return all(each.section is entries[start - 1].section and not _has_link(each.row) for each in rest)


def _has_link(row: TableRow) -> bool:
    return row.node.end_anchor > row.node.first_anchor


def _is_divider(scene: Scene, row: TableRow, below: TableRow) -> bool:
    """A row that is set off by its look, and has words only in its first cell, though that spans no others."""
    first, look = row.cells[0], row.node.get("style") or row.node.get("bgcolor")
    if len(row.cells) < 3 or first is None or first is row.cells[1] or first.parent is not row.node or not first.size:
        return False
    is_tinted = bool(look) and look != (below.node.get("style") or below.node.get("bgcolor"))
    is_head = first.tag == "th" and below.cells[0] is not None and below.cells[0].tag != "th"
    is_bold = is_tinted and any(node.tag in ("b", "strong") for node in scene.document.under(first, 5))
    return (is_bold or is_head) and not any(cell and excerpt_in(scene, cell) for cell in row.cells[1:])


def _opens_section(scene: Scene, row: TableRow, cell: Node, *, is_first: bool) -> bool:
    document = scene.document
    if document.chars(cell) > _LONGEST_BANNER or cell.parent is not row.node:
        return False
    is_sentence = document.text(cell).endswith(".") or ": " in document.text(cell)
    return is_stressed(document, cell) or is_first or (document.chars(cell) < _LONGEST_BANNER / 2 and not is_sentence)


def _repeats_header(scene: Scene, grid: Grid, row: TableRow) -> bool:
    first = next(filter(None, row.own), None)
    if first is None or not any(scene.document.pieces[first.start].text in label for label in grid.labels):
        return False
    pairs = [(text, label) for text, label in zip(labels_of(scene, [row]), grid.labels, strict=False) if text]
    return sum(text in label for text, label in pairs) > max(len(pairs) * 0.6, len(grid.labels) > 1)


def _is_total(scene: Scene, grid: Grid, row: TableRow) -> bool:
    if row.node.parent and row.node.parent.tag == "tfoot":
        return True
    document, says = scene.document, scene.vocabulary.says
    for cell in row.own[:2]:
        text = document.pieces[cell.start].text
        is_closing = row is grid.rows[-1] or is_stressed(document, cell)
        is_named = "total" in says(text) or (is_closing and any("total" in says(word) for word in text.split()[:3]))
        if is_named and cell.end_anchor == cell.first_anchor:
            return True
    return False
