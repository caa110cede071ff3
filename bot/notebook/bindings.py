"""Shows a sighting's cells under the fields that its task asked for."""

from bot.language.lexicon import fold
from storage.shapes import Bound, Cells


def with_binding(cells: Cells, bound: Bound | None) -> Cells:
    """`bound` gives, for a field, the key of its cell, or a cell that was worked out, or "" if it has none.

    A cell that gives up its key keeps its own label.
    """
    if not bound:
        return cells
    shown = dict(cells)
    for field in bound.keys() & cells.keys():
        cell = shown.pop(field)
        label = fold(cell.get("label", ""))
        source = bound[field]
        if not label and isinstance(source, str) and source in cells and cell["text"] in cells[source]["text"]:
            continue  # a title that was taken from the column which now stands for it
        shown.setdefault(label if label and label not in bound else f"{field} on page", cell)
    for field, source in bound.items():
        if given := cells.get(source) if isinstance(source, str) else source:
            shown[field] = given
    return shown
