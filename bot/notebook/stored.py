"""A cell as it is stored: the reader's cell, with the address and time of its page, or with the user who typed it."""

from bot.extraction.page import Cell, Record
from storage.queries.notebook.results import Seen
from storage.tables import Json

SECTION = "section"
INSTEAD_OF = "instead_of"  # in a cell from a thing's own site, the cell that a list gave
OTHERS = "others"  # in a cell, the text, address and time of each page that disagrees
_OPTIONAL = ("unit", "per", "weak", "label", "kind", "end", "link")


def stored_cell(cell: Cell, url: str, at: float) -> Json:
    stored: Json = {"value": cell.value, "text": cell.text, "url": cell.url or url, "at": int(at)}
    if cell.items:
        stored["items"] = list(cell.items)
    for name in _OPTIONAL:
        if value := getattr(cell, name):
            stored[name] = value
    return stored


def typed_cell(cell: Cell, user: str, at: float) -> Json:
    return stored_cell(cell, "", at) | {"by": user}


def evidence_of(cell: Json) -> str:
    """The words that a value rests on."""
    if "by" not in cell:
        return str(cell["text"])
    instead = f" (the page says: {cell['page']['text']})" if "page" in cell else ""
    return f"typed by {cell['by']}: {cell['text']}{instead}"


def with_others(cell: Json) -> list[Json]:
    """A cell, and what the pages that disagree with it say."""
    return [cell, *(each | {"text": f"another page disagrees: {each['text']}"} for each in cell.get(OTHERS, ()))]


def with_edits(cells: Json, edits: Json | None) -> Json:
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


def record_from(stored: Json, text: str = "") -> Record:
    return Record({name: cell_from(cell) for name, cell in stored.items()}, text)


def cell_from(stored: Json) -> Cell:
    get = stored.get
    return Cell(
        stored["value"],
        stored["text"],
        get("unit"),
        get("per"),
        get("weak", False),
        get("label", ""),
        get("kind"),
        get("end"),
        tuple(get("items", ())),
        get("link"),
    )
