"""A user's own list of names or addresses, as the rows and columns of a new task."""

from collections.abc import Sequence

from bot.extraction.documents.uploads import UploadedTable
from bot.extraction.page import Cell
from bot.language.brief import Column
from bot.language.lexicon import Lexicon, fold
from bot.language.pages.fields import field_for
from bot.language.requests.columns.names import CONTACT_FIELDS, OWNER_FIELDS
from bot.notebook.imports.hyperlinks import with_links_shown
from bot.notebook.imports.proposals import OwnRow, Proposal, Unclear
from bot.notebook.imports.typed_values import HEADER_CHARS, own_column
from bot.wording import shorten

NAMING_FIELDS = ("title", "location", "website", "link")  # what a row is known by, best first
_NO_HEADER = "I see no header, so the first line is a row."


def propose_list(sent: UploadedTable, file: str, lexicon: Lexicon) -> Proposal:
    """Its empty columns are to be filled. Raises `Unclear`."""
    has_header, sent = any(sent.headers), with_links_shown(sent, lexicon)
    at_name, role = _naming_column(sent, lexicon)
    if not sent.headers[at_name]:
        sent.headers[at_name] = {"title": "name", "location": "address"}.get(role, role)
    named, named_cells = own_column(sent, at_name, [], lexicon, role)
    named = named.model_copy(update={"field": role, "filling": "never"})
    columns: list[Column] = []
    rows: dict[int, dict[str, Cell]] = {number: {} for number in sent.rows}
    for at in range(len(sent.headers)):
        column, cells = (named, named_cells) if at == at_name else own_column(sent, at, [named, *columns], lexicon)
        columns.append(column.model_copy(update={"filling": "never"}) if cells else column)
        for number, cell in cells.items():
            rows[number][column.field] = cell
    return Proposal(
        file=file,
        columns=columns,
        rows=[OwnRow(cells=cells) for cells in rows.values()],
        notes=[] if has_header else [_NO_HEADER],
        may_start_with_header=sent.may_start_with_header,
    )


def with_header(proposal: Proposal) -> Proposal:
    """The first row as the names of its columns, on its sender's word."""
    first, *rows = proposal.rows
    names = {field: shorten(cell.text, HEADER_CHARS) for field, cell in first.cells.items()}
    columns = [each.model_copy(update={"name": names.get(each.field, each.name)}) for each in proposal.columns]
    notes = [note for note in proposal.notes if note != _NO_HEADER]
    changes = {"columns": columns, "rows": rows, "notes": notes, "may_start_with_header": False}
    return proposal.model_copy(update=changes)


def with_asked(proposal: Proposal, asked: Sequence[Column]) -> Proposal:
    """A column that the file has is filled where it is empty. Others follow the user's own."""
    columns = list(proposal.columns)
    for column in asked:
        same = (n for n, own in enumerate(columns) if own.field == column.field or fold(own.name) == fold(column.name))
        if (at := next(same, None)) is None:
            columns.append(column)
        else:
            columns[at] = columns[at].model_copy(update={"filling": column.filling})
    return proposal.model_copy(update={"columns": columns})


def half_filled(proposal: Proposal) -> list[Column]:
    """The columns of contact details that have gaps, which is what a file with no other wish is sent for."""
    columns = (each for each in proposal.columns if each.field in CONTACT_FIELDS)
    with_gaps = (each for each in columns if any(each.field not in row.cells for row in proposal.rows))
    return [each.model_copy(update={"filling": "sought"}) for each in with_gaps]


def _naming_column(sent: UploadedTable, lexicon: Lexicon) -> tuple[int, str]:
    texts = {at: [row[at].text for row in sent.rows.values() if row[at].text] for at in range(len(sent.headers))}
    worded = [at for at, each in texts.items() if 2 * sum(any(map(str.isalpha, text)) for text in each) > len(each)]
    fields = {at: field_for(sent.headers[at], lexicon) for at in worded}
    for wanted in (("title",), OWNER_FIELDS):
        if found := [at for at in worded if fields[at] in wanted]:
            return found[0], "title"
    for at in worded:
        if fields[at] in NAMING_FIELDS:
            return at, str(fields[at])
        if fields[at] is None and 2 * len(set(texts[at])) > len(texts[at]) and not _are_codes(texts[at]):
            return at, _role_of(texts[at])
    raise Unclear("I can't tell which column says what each row is. Head that column “name” or “address”")


def _are_codes(texts: list[str]) -> bool:
    return all(" " not in text and "." not in text and any(map(str.isdigit, text)) for text in texts)


def _role_of(texts: list[str]) -> str:
    if all(" " not in text and "." in text.strip(".") and "@" not in text for text in texts):
        return "link" if any("/" in text.rpartition("//")[2].rstrip("/") for text in texts) else "website"
    return "location" if all("," in text and any(map(str.isdigit, text)) for text in texts) else "title"
