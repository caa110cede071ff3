"""Finds the row of headings over a grid that is built of `div`s or the like."""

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


def cells_of_row(document: Document, row: Node) -> list[Node]:
    """A cell that spans several columns comes once for each."""
    while len(children := document.children(row, _MOST_COLUMNS)) == 1 and row.tag != "tr":
        row = children[0]
    cells: list[Node] = []
    for cell in children:
        cells += [cell] * _span(cell, "colspan") if cell.attributes else [cell]
    return cells[:_MOST_COLUMNS]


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
