"""PDF files that hold text: ruled tables, columns of text, and plain lines."""

import io
import logging
import re
import zlib
from contextlib import suppress
from itertools import islice
from typing import Any

import pdfplumber
from pdfminer.pdfdocument import PDFEncryptionError
from pdfminer.pdfpage import PDFPage
from pdfplumber.page import Page

from bot.extraction.documents.grid import EMPTY, SPARE_ROWS, Grid, Row, UnreadableDocument, entry, too_many_rows
from bot.extraction.documents.pdf_layout import Line, Word, grids_of, lines_of
from bot.extraction.documents.tables import is_header

MAX_PAGES = 100
MAX_UNPACKED_BYTES = 30_000_000
MAX_RULES = 3000  # more lines than this on a page are a drawing, and crossing them all takes minutes

_STREAM = re.compile(rb"(?<!end)stream\r?\n")
_PICTURE = re.compile(rb"/Subtype\s*/Image")
_UNMAPPED = re.compile(r"\(cid:\d+\)")

Box = tuple[float, float, float, float]

logging.getLogger("pdfminer").setLevel(logging.ERROR)  # it warns of every oddity in every font


def read_grids(data: bytes, max_rows: int) -> list[Grid]:
    refuse_bombs(data)
    try:
        with pdfplumber.open(io.BytesIO(data)) as pdf:
            if len(list(islice(PDFPage.create_pages(pdf.doc), MAX_PAGES + 1))) > MAX_PAGES:
                raise UnreadableDocument(f"the PDF has more than {MAX_PAGES} pages")
            grids = _joined_pages(pdf.pages, max_rows)
    except UnreadableDocument:
        raise
    except Exception as error:  # pdfminer lets through whatever a damaged object causes
        locked = any(isinstance(cause, PDFEncryptionError) for cause in (error, *error.args))
        raise UnreadableDocument(
            "the PDF is encrypted" if locked else "the file is damaged, or is not a PDF"
        ) from error
    if not grids:
        raise UnreadableDocument("the PDF has no text that can be read; it is probably scanned")
    return grids


def refuse_bombs(data: bytes) -> None:
    """pdfminer inflates a stream whole. Pictures are never inflated."""
    left = MAX_UNPACKED_BYTES
    for stream in _STREAM.finditer(data):
        head = data[max(stream.start() - 600, 0) : stream.start()].rpartition(b" obj")[2]
        if _PICTURE.search(head):
            continue
        inflater, position = zlib.decompressobj(), stream.end()
        with suppress(zlib.error):
            while left > 0 and not inflater.eof and position < len(data):
                left -= len(inflater.decompress(data[position : position + 4096], left))
                position += 4096
        if left <= 0:
            raise UnreadableDocument(f"the PDF unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB")


def _joined_pages(pages: list[Page], max_rows: int) -> list[Grid]:
    grids: list[Grid] = []
    columns: Line | None = None
    open_table: Grid = []
    rows = 0
    for page in pages:
        words = _words(page)
        placed, free = _ruled_tables(page, words)
        unruled, columns = grids_of(lines_of(free), columns)
        page.close()
        on_page = [grid for _, grid in sorted(placed + unruled, key=lambda pair: pair[0])]
        tables = [grid for grid in on_page if len(grid[0]) > 1]
        # A table that goes on overleaf may not repeat its header.
        sequel = next((grid for grid in tables if open_table and len(grid[0]) == len(open_table[0])), None)
        if sequel and not is_header(sequel[0]):
            open_table += sequel
            on_page = [grid for grid in on_page if grid is not sequel]
            tables = [open_table if grid is sequel else grid for grid in tables]
        open_table = next((grid for grid in reversed(tables) if len(grid) > 1), [])
        grids += on_page
        rows += sum(len(grid) for grid in tables if grid is not open_table)
        if rows + len(open_table) > 2 * (max_rows + SPARE_ROWS):
            raise too_many_rows(max_rows)
    return grids


def _words(page: Page) -> list[Word]:
    links = [((link["x0"], link["top"], link["x1"], link["bottom"]), link["uri"]) for link in page.hyperlinks[:1000]]
    words = []
    for found in page.extract_words(x_tolerance_ratio=0.15):
        word = Word(_UNMAPPED.sub("", found["text"]), *(found[key] for key in ("x0", "top", "x1", "bottom", "height")))
        if word.text and found["upright"]:
            words.append(word._replace(link=next((uri for box, uri in links if _holds(box, word)), "")))
    return words


def _ruled_tables(page: Page, words: list[Word]) -> tuple[list[tuple[float, Grid]], list[Word]]:
    """Each table with its place on the page, and the words outside them."""
    tables: list[Any] = page.find_tables() if words and len(page.edges) <= MAX_RULES else []
    placed = []
    for table in tables:
        grid = [_row(row.cells, [word for word in words if _holds(row.bbox, word)]) for row in table.rows]
        # A frame, or rules between the columns alone, says nothing of the rows.
        if len(grid[0]) > 1 and len(grid) > 1 and not _holds_several_rows(table.rows[-1].cells, words):
            placed.append((table.bbox[1], grid))
            words = [word for word in words if not _holds(table.bbox, word)]
    return placed, words


def _row(boxes: list[Box | None], words: list[Word]) -> Row:
    row = []
    for box in boxes:
        inside = [word for word in words if box and _holds(box, word)]
        link = next((word.link for word in inside if word.link), "")
        row.append(entry(" ".join(word.text for word in inside), link) if inside else EMPTY)
    return row


def _holds_several_rows(boxes: list[Box | None], words: list[Word]) -> bool:
    return all(len({round(word.top) for word in words if _holds(box, word)}) > 1 for box in boxes if box)


def _holds(box: Box, word: Word) -> bool:
    return box[1] <= (word.top + word.bottom) / 2 < box[3] and box[0] <= (word.left + word.right) / 2 < box[2]
