"""Which of a table's rows are items, as opposed to sections, notes, repeated headers and totals."""

from typing import NamedTuple

from bot.extraction.fields.excerpts import excerpt_in
from bot.extraction.html.sections import Sections
from bot.extraction.html.tree import Node
from bot.extraction.lists.groups import MAX_RECORDS
from bot.extraction.scene import Scene
from bot.extraction.tables.grid import Grid, TableRow, is_banner, is_stressed, labels_of

_LONGEST_BANNER = 80


class TableEntry(NamedTuple):
    row: TableRow
    section: list[str]
    notes: list[Node]  # the rows that run across the table below it


def entries_of(scene: Scene, grid: Grid, sections: Sections) -> list[TableEntry]:
    above = [*sections.at(grid.table.start), *filter(None, [grid.caption])]
    section = above
    entries: list[TableEntry] = []
    for row in grid.rows[: 2 * MAX_RECORDS]:
        if is_banner(row):
            cell = row.own[0]
            if _opens_section(scene, row, cell, is_first=not entries):
                section = [*above, excerpt_in(scene, cell).text]
            elif entries and (row is not grid.rows[-1] or entries[0].notes):  # else a footer
                entries[-1].notes.append(cell)
        elif not (_repeats_header(scene, grid, row) or _is_total(scene, grid, row)):
            entries.append(TableEntry(row, section, []))
    return entries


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
