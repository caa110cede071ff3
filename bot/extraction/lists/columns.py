"""Gives the cells of a row the labels of its table's header. A grid of `div`s is a table too."""

from bot.extraction.fields.claims import Claim
from bot.extraction.fields.pairs import claims_of
from bot.extraction.fields.values import cell_for
from bot.extraction.html.tree import HEADINGS, Block, Document, Node
from bot.extraction.scene import Scene
from bot.language.fields import dimension_of

_MOST_COLUMNS = 60
_LONGEST_HEADING = 60


def header_of(scene: Scene, blocks: list[Block]) -> tuple[Node, list[str]] | None:
    """The row of headings, which may be the first block, and the heading of each column."""
    document, first = scene.document, blocks[0].first
    width = max(len(cells_of_row(scene.document, block.first)) for block in blocks[:5])
    if width < 2:
        return None
    rows = [first]
    if first.tag == "tr" and (table := next((node for node in first.lineage(3) if node.tag == "table"), None)):
        rows += [node for node in document.nodes[table.index : min(first.index, table.index + 300)] if node.tag == "tr"]
    elif first.start:
        rows += [
            node
            for node in document.pieces[first.start - 1].node.lineage(5)
            if not node.holds(first) and node.tag != "p"
        ]
    for row in (*rows[:0:-1], first):
        cells = cells_of_row(document, row)
        labels = [document.text(cell, _LONGEST_HEADING) for cell in cells]
        if (
            len(cells) == width
            and _are_headings(scene, cells, labels)
            and (row.tag == "tr" or _fit(scene, labels, blocks))
        ):
            return row, labels
    return None


def sheet_claims(scene: Scene, nodes: list[Node]) -> tuple[list[Claim], set[int]]:
    """What tables of one row under their headings say, and the pieces that they take up."""
    claims: list[Claim] = []
    taken: set[int] = set()
    document, allowed = scene.document, set(nodes)
    for table in nodes:
        if table.tag != "table" or not 4 <= table.size <= _MOST_COLUMNS:
            continue
        rows = [
            row for part in document.children(table) for row in document.children(part) if row.tag == "tr" and row.size
        ]
        if len(rows) != 2 or rows[1] not in allowed or any(cell.size > 4 for cell in document.children(rows[1])):
            continue
        names, cells = (cells_of_row(document, row) for row in rows)
        labels = [scene.document.text(name, _LONGEST_HEADING) for name in names]
        if len(names) == len(cells) > 1 and all(labels[1:]) and _are_headings(scene, names, labels):
            for label, cell in zip(labels, cells, strict=True):
                claims += claims_of(scene, label, scene.document.text(cell), cell.start) if label and cell.size else []
            taken.update(range(table.start, table.end))
    return claims, taken


def cells_of_row(document: Document, row: Node) -> list[Node]:
    """A cell that spans several columns comes once for each."""
    while len(children := document.children(row, _MOST_COLUMNS)) == 1 and row.tag != "tr":
        row = children[0]
    cells: list[Node] = []
    for cell in children:
        cells += [cell] * _span(cell, "colspan") if cell.attributes else [cell]
    return cells[:_MOST_COLUMNS]


def aligned(document: Document, rows: list[Node]) -> list[list[Node]]:
    """Each row's cells by column, with those that reach down from the rows above."""
    table: list[list[Node]] = []
    hanging: dict[int, tuple[Node, int]] = {}
    for row in rows:
        cells = cells_of_row(document, row)
        inherited = sorted(hanging.items())
        hanging = {column: (cell, left - 1) for column, (cell, left) in inherited if left > 1}
        for column, (cell, _) in inherited:
            cells.insert(column, cell)
        for column, cell in enumerate(cells):
            if cell.attributes and row.holds(cell) and (span := _span(cell, "rowspan")) > 1:
                hanging[column] = (cell, span - 1)
        table.append(cells[:_MOST_COLUMNS])
    return table


def _span(cell: Node, name: str) -> int:
    span = cell.get(name)
    return min(max(int(span), 1), _MOST_COLUMNS) if span.isdecimal() and len(span) < 4 else 1


def _fit(scene: Scene, labels: list[str], blocks: list[Block]) -> bool:
    """A bar of sorting links also names fields, but they don't line up with the values below."""
    for block in blocks[-3:]:
        cells = zip(labels, cells_of_row(scene.document, block.first), strict=False)
        numeric = [(field, cell) for label, cell in cells if (field := scene.field(label)) and dimension_of(field)]
        if len(cells_of_row(scene.document, block.first)) == len(labels) and all(
            cell_for(scene, field, scene.document.text(cell)) for field, cell in numeric if cell.size
        ):
            return not any(cell.tag in HEADINGS for _, cell in numeric)
    return False


def _are_headings(scene: Scene, cells: list[Node], labels: list[str]) -> bool:
    if all(cell.tag == "th" or cell.get("role") == "columnheader" or not cell.size for cell in cells):
        return any(labels)
    if cells[0].parent and cells[0].parent.parent and cells[0].parent.parent.tag == "thead":
        return True
    known = sum(scene.field(label) is not None for label in labels)
    numeric = any(word.isdigit() for label in labels for word in label.replace(",", " ").replace(".", " ").split())
    return known >= max(2, len(labels) / 3) and not numeric
