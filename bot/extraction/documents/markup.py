"""Writes a document's tables and lines as HTML. Nothing in the file can become markup."""

import re
from collections.abc import Iterator
from html import escape

from bot.extraction.documents.grid import GridEntry, Row, UnreadableDocument
from bot.extraction.documents.tables import DocumentTable, Part, columns_of, field_of
from bot.extraction.html.parser import MAX_CHARS, MAX_NODES, MAX_PIECE_CHARS

_ADDRESS = re.compile(r"https?://\S+", re.IGNORECASE)
_PICTURE = re.compile(r"\.(?:jpe?g|png|webp|gif)(?:\?|$)", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]{2}")
_AMOUNT = re.compile(r"(\D{0,6})(\d[\d.,]{0,24}(?<=\d))(\D{0,10}[23]?)")
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


def html_of(parts: list[Part]) -> str:
    if not parts:
        raise UnreadableDocument("the file has no rows")
    pieces = ["<!doctype html><html><body><main>"]
    size = elements = 100  # room for the frame
    for piece in _pieces(parts):
        pieces.append(piece)
        size, elements = size + len(piece), elements + piece.count("</")
        if size > MAX_CHARS or elements > MAX_NODES:
            raise UnreadableDocument(f"the file has more than {MAX_NODES:,} cells or {MAX_CHARS:,} characters")
    return "".join(pieces) + "</main></body></html>"


def _pieces(parts: list[Part]) -> Iterator[str]:
    tables = [part for part in parts if isinstance(part, DocumentTable)]
    if len(tables) == 1 and len(tables[0].rows) == 1 and tables[0].labels:
        parts = _as_fact_sheet(tables[0])  # the reader finds a list by its repeats
    for number, part in enumerate(parts):
        yield from _table(part) if isinstance(part, DocumentTable) else [_line(part, is_first=not number)]


def _as_fact_sheet(table: DocumentTable) -> list[Part]:
    pairs = [[GridEntry(label), cell] for label, cell in zip(table.labels, table.rows[0], strict=True) if cell.text]
    name = min(pairs, key=lambda pair: (field_of(pair[0].text) != "title", not _WORD.search(pair[1].text)))
    return [name[1:], *pairs]


def _line(row: Row, *, is_first: bool) -> str:
    texts = [_linked(_unmistakable(cell, None), cell.link) for cell in row]
    if len(row) == 1:
        return f"<h1>{texts[0]}</h1>" if is_first and not re.search(r": \S", row[0].text) else f"<p>{texts[0]}</p>"
    if len(row) % 2 or any(": " in cell.text for cell in row[::2]):
        return "".join(f"<p>{text}</p>" for text in texts)
    pairs = zip(texts[::2], texts[1::2], strict=True)
    return "".join(f"<p>{label.rstrip(': ')}: {value}</p>" for label, value in pairs)


def _table(table: DocumentTable) -> Iterator[str]:
    columns = columns_of(table)
    shown = [{mark for cell in column if (mark := decimal_mark(cell))} for column in columns]
    anywhere = set().union(*shown)
    marks = [next(iter(found)) if len(found := own or anywhere) == 1 else None for own in shown]
    fields = [field_of(label) for label in table.labels]
    header = "".join(f"<th>{_linked(label)}</th>" for label in table.labels)
    yield f"<table><thead><tr>{header}</tr></thead>" if header else "<table>"
    for row in zip(*columns, strict=True):
        cells = zip(_with_link(list(row), fields), marks, strict=True)
        yield f"<tr>{''.join(f'<td>{_linked(_unmistakable(c, mark), c.link)}</td>' for c, mark in cells)}</tr>"
    yield "</table>"


def _with_link(row: Row, fields: list[str | None]) -> Row:
    """A written-out address becomes the link of the row's name. As a link itself, it would be taken for the name."""
    written = [n for n, cell in enumerate(row) if _ADDRESS.fullmatch(cell.text)]
    row = [cell._replace(link="") if n in written else cell for n, cell in enumerate(row)]
    addresses = [n for n in written if not _PICTURE.search(row[n].text)]
    if not addresses or any(cell.link for cell in row):
        return row
    named = dict(enumerate(fields))
    address = min(addresses, key=lambda n: named.get(n) != "link")
    words = (n for n, cell in enumerate(row) if n not in written and _WORD.search(cell.text))
    name = min(words, key=lambda n: (named.get(n) != "title", named.get(n) is not None), default=address)
    row[name] = row[name]._replace(link=row[address].text)
    return row


def decimal_mark(cell: GridEntry) -> str | None:
    """The mark that a written number proves: "2.5" and "1,200,000" both prove the point."""
    amount = None if cell.is_number else _AMOUNT.fullmatch(cell.text)
    if not amount or _AMBIGUOUS.fullmatch(amount[2]):
        return None
    for mark, other in (".,", ",."):
        grouped = rf"\d{{1,3}}(?:[{other}]\d{{3}})+"
        if re.fullmatch(rf"(?:\d+|{grouped})[{mark}]\d+|{grouped}", amount[2]):
            return mark
    return None


def _unmistakable(cell: GridEntry, written_mark: str | None) -> str:
    """Three decimals look like thousands, so they get a fourth."""
    mark = "." if cell.is_number else written_mark
    amount = _AMOUNT.fullmatch(cell.text) if mark else None
    if amount and _AMBIGUOUS.fullmatch(amount[2]) and amount[2][-4] == mark:
        return f"{amount[1]}{amount[2]}0{amount[3]}"
    return cell.text


def _linked(text: str, link: str = "") -> str:
    shown = escape(text[:MAX_PIECE_CHARS])
    return f'<a href="{escape(link)}">{shown}</a>' if shown and _ADDRESS.match(link) else shown
