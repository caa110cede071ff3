"""The addresses behind the words in a user's cells."""

from dataclasses import replace
from urllib.parse import unquote

from bot.extraction.documents.grid import EMPTY, GridEntry
from bot.extraction.documents.uploads import UploadedTable
from bot.language.lexicon import Lexicon
from bot.language.pages.fields import field_for
from bot.notebook.imports.typed_values import is_web_address

_SCHEMES = {"mailto": "email", "tel": "phone"}
_ADDRESS_FIELDS = ("website", "link", *_SCHEMES.values())


def hidden_address(cell: GridEntry) -> str:
    """Empty if the cell has no link, or if its words say the same. A link to a file or a cell is none."""
    scheme, _, rest = cell.link.partition(":")
    if is_web_address(cell.link):
        address = cell.link
    else:
        address = unquote(rest.partition("?")[0]) if scheme.lower() in _SCHEMES else ""
    return "" if _bare(address) == _bare(cell.text) else address


def with_links_shown(sent: UploadedTable, lexicon: Lexicon) -> UploadedTable:
    """Hidden addresses get a column beside their words, so that lookups use them and a CSV file keeps them."""
    fields = [field_for(header, lexicon) for header in sent.headers]
    known = set(fields)
    headers: list[str] = []
    columns: list[list[GridEntry]] = []
    for header, field, cells in zip(sent.headers, fields, zip(*sent.rows.values(), strict=True), strict=True):
        if not any(addresses := list(map(hidden_address, cells))):
            headers.append(header)
            columns.append(list(cells))
            continue
        if field in _ADDRESS_FIELDS:  # a cell with no link may have its address written out
            headers += [header, f"{header} text"]
            written = (cell if cell.link or "." in cell.text or field == "phone" else EMPTY for cell in cells)
            columns += [
                [GridEntry(each) if each else cell for each, cell in zip(addresses, written, strict=True)],
                [*cells],
            ]
        else:
            first = next(cell for cell in cells if hidden_address(cell))
            kind = _SCHEMES.get(first.link.partition(":")[0].lower(), "website")
            headers += [header, f"{header} link".strip() if kind in known else kind]
            columns += [[*cells], list(map(GridEntry, addresses))]
            known.add(kind)
    return replace(sent, headers=headers, rows=dict(zip(sent.rows, map(list, zip(*columns, strict=True)), strict=True)))


def _bare(address: str) -> str:
    return address.lower().rpartition("//")[2].removeprefix("www.").replace(" ", "").rstrip("/")
