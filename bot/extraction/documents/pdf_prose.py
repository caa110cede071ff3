"""A PDF's running text, as HTML paragraphs in reading order."""

import io
import re
from collections.abc import Iterator
from html import escape

from pdfminer.high_level import extract_pages
from pdfminer.layout import LTTextBox

from bot.extraction.documents.grid import UnreadableDocument
from bot.extraction.documents.pdf import MAX_PAGES, refuse_bombs

_BROKEN_WORD = re.compile(r"(?<=[^\W\d_])-\n(?=[a-zß-ÿ])")
_UNMAPPED = re.compile(r"\(cid:\d+\)")
_SHORTEST_PROSE = 60  # characters; a page number or a running head is shorter


def prose_html(data: bytes) -> str:
    """Of the first `MAX_PAGES` pages. Raises `UnreadableDocument`."""
    refuse_bombs(data)
    try:
        paragraphs = _joined(_blocks(data))
    except Exception as error:  # pdfminer lets through whatever a damaged object causes
        raise UnreadableDocument("the file is damaged or encrypted, or is not a PDF") from error
    if not paragraphs:
        raise UnreadableDocument("the PDF has no text that can be read; it is probably scanned")
    return "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs)


def _blocks(data: bytes) -> Iterator[str]:
    for page in extract_pages(io.BytesIO(data), maxpages=MAX_PAGES):
        texts = (_UNMAPPED.sub("", box.get_text()) for box in page if isinstance(box, LTTextBox))
        yield from filter(None, (" ".join(_BROKEN_WORD.sub("", text).split()) for text in texts))


def _joined(blocks: Iterator[str]) -> list[str]:
    """A sentence may go on in the next column, or overleaf."""
    paragraphs: list[list[str]] = []
    unfinished: list[str] = []
    for block in blocks:
        if unfinished and block[0].islower():
            unfinished.append(block)
        else:
            paragraphs.append([block])
            if len(block) < _SHORTEST_PROSE:
                continue
            unfinished = paragraphs[-1]
        if block[-1] in ".!?":
            unfinished = []
    return [" ".join(parts) for parts in paragraphs]
