"""Shorthand for the reader's tests."""

from dataclasses import replace

from bot.extraction.named_fields import best_group, pick
from bot.extraction.page import Cell, Page
from bot.extraction.reader import read_page
from bot.language.lexicon import load_lexicon
from tests.extraction.catalogues import SITE, page


def read(html: str, fields=("price",), path: str = "/list", *, item: bool = False) -> Page:
    """With the list that has these fields, and each of them under its own key."""
    found = read_page(html, SITE + path, load_lexicon(), item=item)
    records = best_group(found.records, list(fields))
    for record in records:
        record.cells |= {name: cell for name in fields if (cell := pick(record, name))}
    return replace(found, records=records)


def records(main: str, language: str = "en", title: str = "Catalogue") -> list[dict[str, Cell]]:
    """The cells of every record of a page."""
    return [record.cells for record in read_page(page(main, language, title), SITE + "/list", load_lexicon()).records]


def column(rows: list[dict[str, Cell]], key: str) -> list[str | float | None]:
    return [row[key].value if key in row else None for row in rows]


def values(found: Page, fields) -> list[dict[str, str | float]]:
    """Only what the reader is sure of."""
    return [
        {name: cell.value for name in fields if (cell := pick(record, name)) and not cell.weak}
        for record in found.records
    ]


def cells(main: str, fields=("price",), language: str = "en") -> dict[str, Cell]:
    """Of the page of one item, which is called Orchard."""
    return read(page(main, language, "Orchard"), fields, item=True).records[0].cells


def offers(count: int, name: str = "Meadow", folder: str = "/offer") -> str:
    cards = (f'<h2><a href="{folder}/{n}">{name} {n}</a></h2><p>€1{n},000</p>' for n in range(count))
    return "<div>" + "".join(f"<article>{card}</article>" for card in cards) + "</div>"
