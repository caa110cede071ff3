"""Tables whose items are not simply their rows: fact sheets, comparisons, and lists folded into several columns."""

from dataclasses import replace

from bot.extraction.html.tree import Node
from bot.extraction.scene import Scene
from bot.extraction.tables.grid import Grid, TableRow, is_banner, labels_of

_MOST_FEATURES = 60


def is_fact_sheet(scene: Scene, grid: Grid) -> bool:
    """Two columns of labels and values, under a heading such as "Feature | Value"."""
    return (
        len(grid.labels) == 2
        and bool(grid.rows)
        and ("value_heading" in scene.vocabulary.says(grid.labels[1]) or _share_of_labels(scene, grid) >= 0.5)
        and scene.field(grid.labels[0]) != "title"
    )


def unfolded(scene: Scene, grid: Grid) -> list[Grid]:
    """The table with one item to a row."""
    if _is_comparison(scene, grid):
        return [_transposed(scene, grid)]
    labels = grid.labels
    width = next((n for n in range(2, len(labels) // 2 + 1) if labels[n] and labels[n:] == labels[:-n]), None)
    if width is None or len(set(labels[:width])) < 2:
        return [grid]
    return [
        replace(
            grid,
            labels=labels[at : at + width],
            rows=[TableRow(row.node, row.cells[at : at + width]) for row in grid.rows],
        )
        for at in range(0, len(labels), width)
    ]


def _is_comparison(scene: Scene, grid: Grid) -> bool:
    """Its columns are the items, and its first column holds their labels."""
    if len(grid.labels) < 3 or not 1 < len(grid.rows) <= _MOST_FEATURES or len(grid.head) != 1:
        return False
    if any(scene.field(label) or not any(map(str.isalpha, label)) for label in grid.labels[1:]):
        return False
    return _share_of_labels(scene, grid) >= (0.6 if grid.labels[0] else 0.3)


def _transposed(scene: Scene, grid: Grid) -> Grid:
    rows = [row for row in grid.rows if not is_banner(row)]
    names, *items = zip(*(row.cells for row in (*grid.head, *rows)), strict=True)
    columns: list[tuple[Node | None, ...]] = items
    labels = labels_of(scene, [TableRow(grid.table, list(names))])
    return replace(grid, labels=labels, rows=[TableRow(cells[0], list(cells)) for cells in columns if cells[0]])


def _share_of_labels(scene: Scene, grid: Grid) -> float:
    texts = [scene.document.text(cell) for row in grid.rows[:_MOST_FEATURES] if (cell := row.cells[0]) and cell.size]
    return sum(text[-1] == ":" or scene.field(text) is not None for text in texts) / max(len(texts), 1)
