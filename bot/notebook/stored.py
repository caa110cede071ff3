"""A cell as it is stored: the reader's cell, with the address and time of its page, or with the user who typed it."""

from typing import Final

from bot.extraction.page import Cell, Record
from storage.queries.notebook.results import Seen
from storage.shapes import Cells, Edits, Quote, StoredCell

SECTION = "section"
_OPTIONAL: Final = ("unit", "per", "weak", "label", "kind", "end", "link")


def stored_cell(cell: Cell, url: str, at: float) -> StoredCell:
    stored: StoredCell = {"value": cell.value, "text": cell.text, "url": cell.url or url, "at": int(at)}
    if cell.items:
        stored["items"] = list(cell.items)
    for name in _OPTIONAL:
        if value := getattr(cell, name):
            stored[name] = value
    return stored


def typed_cell(cell: Cell, user: str, at: float) -> StoredCell:
    return stored_cell(cell, "", at) | {"by": user}


def bare_cell(value: str | float, unit: str | None = None, per: str | None = None) -> StoredCell:
    """For a value that has no page."""
    return stored_cell(Cell(value, "", unit, per), "", 0)


def quoted_cell(quote: Quote) -> StoredCell:
    """For words that are evidence, but give no value."""
    return stored_cell(Cell("", quote["text"]), quote["url"], quote["at"])


def text_in(cells: Cells, field: str) -> str:
    """The field's value, or "" if it has none."""
    return str(cells[field]["value"]) if field in cells else ""


def without_history(cell: StoredCell) -> StoredCell:
    bare = cell.copy()
    bare.pop("was", None)
    return bare


def evidence_of(cell: StoredCell) -> str:
    """The words that a value rests on."""
    if "by" not in cell:
        return cell["text"]
    instead = f" (the page says: {cell['page']['text']})" if "page" in cell else ""
    return f"typed by {cell['by']}: {cell['text']}{instead}"


def with_others(cell: StoredCell) -> list[StoredCell]:
    """A cell, and what the pages that disagree with it say."""
    others = cell.get("others", ())
    return [cell, *(quoted_cell(each | {"text": f"another page disagrees: {each['text']}"}) for each in others)]


def with_edits(cells: Cells, edits: Edits | None) -> Cells:
    """The cells as a task shows them. A corrected one holds the page's under `page`; an emptied one is left out."""
    if not edits:
        return cells
    shown = dict(cells)
    for name, cell in edits.get("cells", {}).items():
        page = shown.pop(name, None)
        if cell["value"] != "":
            shown[name] = cell | {"page": page} if page and "by" not in page else cell
    return shown


def record_of(seen: Seen) -> Record:
    return record_from(seen.cells, seen.text)


def record_from(stored: Cells, text: str = "") -> Record:
    return Record({name: cell_from(cell) for name, cell in stored.items()}, text)


def cell_from(stored: StoredCell) -> Cell:
    return Cell(
        stored["value"],
        stored["text"],
        stored.get("unit"),
        stored.get("per"),
        stored.get("weak", False),
        stored.get("label", ""),
        stored.get("kind"),
        stored.get("end"),
        tuple(stored.get("items", ())),
        stored.get("link"),
    )
