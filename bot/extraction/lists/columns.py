"""Finds the row of headings over a grid that is built of `div`s or the like."""

from bot.extraction.fields.values import cell_for
from bot.extraction.html.tree import HEADINGS, Block, Document, Node
from bot.extraction.scene import Scene
from bot.language.pages.fields import dimension_of

_MOST_COLUMNS = 60
_LONGEST_HEADING = 60


def header_of(scene: Scene, blocks: list[Block]) -> tuple[Node, list[str]] | None:
    """The row of headings, which may be the first block, and the heading of each column."""
    document, first = scene.document, blocks[0].first
    width = max(len(cells_of_row(document, block.first)) for block in blocks[:5])
    if width < 2 or first.tag in ("tr", "table"):
        return None
    before = document.pieces[first.start - 1].node.lineage(5) if first.start else []
    for row in (*(node for node in reversed(before) if not node.holds(first) and node.tag != "p"), first):
        cells = cells_of_row(document, row)
        labels = [document.text(cell, _LONGEST_HEADING) for cell in cells]
        if len(cells) == width and _are_headings(scene, cells, labels) and _fit(scene, labels, blocks):
            return row, labels
    return None


def cells_of_row(document: Document, row: Node) -> list[Node]:
    while len(children := document.children(row, _MOST_COLUMNS)) == 1:
        row = children[0]
    return children


def _fit(scene: Scene, labels: list[str], blocks: list[Block]) -> bool:
    """A bar of sorting links also names fields, but they don't line up with the values below."""
    for block in blocks[-3:]:
        cells = cells_of_row(scene.document, block.first)
        pairs = zip(labels, cells, strict=False)
        numeric = [(field, cell) for label, cell in pairs if (field := scene.field(label)) and dimension_of(field)]
        if len(cells) == len(labels) and all(
            cell_for(scene, field, scene.document.text(cell)) for field, cell in numeric if cell.size
        ):
            return not any(cell.tag in HEADINGS for _, cell in numeric)
    return False


def _are_headings(scene: Scene, cells: list[Node], labels: list[str]) -> bool:
    if all(cell.get("role") == "columnheader" or not cell.size for cell in cells):
        return any(labels)
    if any(character.isdecimal() for label in labels for character in label.partition("(")[0].replace("m2", "")):
        return False
    row = cells[0].parent
    is_named = row is not None and any("header_row" in scene.vocabulary.named(node.names) for node in row.lineage(2))
    known = sum(scene.field(label) is not None for label in labels)
    return known >= max(2, len(labels) / 3) or (is_named and len(labels) > 2 and all(cell.size <= 1 for cell in cells))
