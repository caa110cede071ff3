"""Which column of a task each header of a returned export stands for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from bot.extraction.documents.uploads import UploadedTable
from bot.extraction.page import Cell
from bot.language.brief import Column
from bot.language.lexicon import Lexicon
from bot.language.phrases import plain_words
from bot.language.quantities.amounts import unit_named
from bot.language.requests.columns.names import column_named
from bot.notebook.export.layout import TEXT, ExportLayout, Heading, Shape
from bot.notebook.imports.proposals import Unclear
from bot.notebook.imports.typed_values import own_column

_NOT_READ = re.compile(r"key|tasks|other|link \d+")
_NOTED = re.compile(r"(.*\S)\s*\(([^()]*)\)")
_SHAPES = {"as written": TEXT, "no unit": Shape(is_text=False), "%": Shape(False, "%")}


@dataclass
class Headers:
    """Columns are counted from 0."""

    status: int | None = None
    reason: int | None = None
    known: dict[int, Heading] = field(default_factory=dict)
    lenient: set[int] = field(default_factory=set)  # known ones in which an empty cell says nothing
    new: dict[Column, dict[int, Cell]] = field(default_factory=dict)  # with what the user typed, by row


def read_headers(sent: UploadedTable, layout: ExportLayout, columns: Sequence[Column], lexicon: Lexicon) -> Headers:
    if not any(sent.headers):
        raise Unclear("The file has no header row. Put it back")
    headers, headings = Headers(), [*layout.asked, *layout.recorded]
    exact = {_spelling(heading.header): heading for heading in reversed(headings)}
    others = []
    for at, header in enumerate(sent.headers):
        spelling = _spelling(header)
        if spelling == "status" and headers.status is None:
            headers.status = at
        elif spelling == "reason" and headers.reason is None:
            headers.reason = at
        elif spelling in exact:
            headers.known[at] = exact.pop(spelling)
        elif at != sent.key_column and not _NOT_READ.fullmatch(spelling):
            others.append(at)
    for at in others:
        heading = _changed_heading(sent.headers[at], headings, columns, lexicon)
        if heading and all(
            (each.field, each.shape) != (heading.field, heading.shape) for each in headers.known.values()
        ):
            headers.known[at] = heading
            headers.lenient.add(at)
            if all(column.field != heading.field for column in columns):
                headers.new[Column(name=heading.header, field=heading.field, filling="sought")] = {}
        else:
            taken = [*columns, *(Column(name=each.header, field=each.field) for each in headings), *headers.new]
            column, cells = own_column(sent, at, taken, lexicon)
            headers.new[column if sent.headers[at] else column.model_copy(update={"filling": "never"})] = cells
    is_many = len(sent.rows) > 1
    headers.lenient |= {at for at in headers.known if is_many and not any(row[at].text for row in sent.rows.values())}
    return headers


def _changed_heading(
    header: str, headings: Sequence[Heading], columns: Sequence[Column], lexicon: Lexicon
) -> Heading | None:
    """For a header that the user reworded, or whose unit has changed since the export."""
    noted = _NOTED.fullmatch(header)
    unit = unit_named(noted[2], lexicon) if noted else None
    shape = Shape(False, *unit) if unit else _SHAPES.get(noted[2].lower()) if noted else None
    name = noted[1] if noted and shape else header
    column, _ = column_named(name, lexicon)
    named = next((each.field for each in columns if _spelling(each.name) == _spelling(name)), column.field)
    main = next((each for each in headings if each.field == named), None)
    shape = shape or (Shape(False, column.unit, column.per) if column.unit else None)
    return main and Heading(header, named, shape or main.shape)


def _spelling(header: str) -> str:
    """Programs and people change case, spaces and underscores."""
    return " ".join(plain_words(header) + re.findall("[$€£¥%]", header))
