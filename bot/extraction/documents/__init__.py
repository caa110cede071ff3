"""A PDF, CSV or XLSX file as plain HTML, so that one reader serves pages and files alike."""

from bot.extraction.documents.grid import UnreadableDocument
from bot.extraction.documents.markup import html_of
from bot.extraction.documents.media_types import (
    CSV,
    DOCUMENT_TYPES,
    PDF,
    PDF_PROSE,
    XLSX,
    document_type,
    is_document_link,
)
from bot.extraction.documents.tables import arranged
from bot.extraction.lists.groups import MAX_RECORDS

__all__ = [
    "CSV",
    "DOCUMENT_TYPES",
    "PDF",
    "PDF_PROSE",
    "XLSX",
    "UnreadableDocument",
    "document_html",
    "document_type",
    "is_document_link",
]


def document_html(data: bytes, media_type: str, *, max_rows: int) -> str:
    """Raises UnreadableDocument, also for a file of which the reader would see only a part."""
    if media_type == PDF_PROSE:
        from bot.extraction.documents.pdf_prose import prose_html

        return prose_html(data)
    if media_type not in DOCUMENT_TYPES:
        raise UnreadableDocument("not a PDF, CSV or XLSX file")
    if not data.strip():
        raise UnreadableDocument("the file is empty")
    if data[:200].lstrip(b"\xef\xbb\xbf \t\r\n").lower().startswith((b"<!doctype html", b"<html")):
        raise UnreadableDocument("a web page came in place of the file")
    max_rows = min(max_rows, MAX_RECORDS)
    # Servers give CSV and XLSX files each other's type. Each format's library is slow to import.
    if media_type == PDF:
        from bot.extraction.documents.pdf import read_grids
    elif data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from bot.extraction.documents.workbook import read_grids
    elif media_type == CSV:
        from bot.extraction.documents.delimited import read_grids
    else:
        raise UnreadableDocument("the file is damaged, or is not an XLSX workbook")
    return html_of(arranged(read_grids(data, max_rows), max_rows))
