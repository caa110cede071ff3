"""Lists as real systems build them."""

import re
from datetime import date
from html import escape

import pytest

from tests.extraction.catalogues import SITE, page
from tests.extraction.reading import read
from tests.extraction.storefronts import CARDS


def written(value, field, language):
    if field == "date":
        return date.fromisoformat(value).strftime("%d %B %Y")
    if isinstance(value, str) or field == "year":
        return escape(str(value))
    text = f"{value:,.2f}" if isinstance(value, float) else f"{value:,}"
    return text if language == "en" else text.translate(str.maketrans(",.", " ," if language == "fr" else ".,"))


def card(form, item, number, language):
    item = item | {"cut": item["title"] if len(item["title"]) < 20 else item["title"][:17] + "..."}
    item |= {"was": item["price"] + 5} if "price" in item else {}
    shown = {field: written(value, field, language) for field, value in item.items()}
    return re.sub(r"(?s)\[\[(.*?)\]\]", r"\1" * (number % 2), form).format(n=number, link=f"/p/{number}0", **shown)


@pytest.mark.parametrize("name", CARDS)
def test_cards(name):
    language, items, names, form, outer = CARDS[name]
    fields = [*names.split(), "link"]
    cards = "".join(card(form, item, number, language) for number, item in enumerate(items, 1))
    found = read(page(outer.format(cards), language), fields)
    expected = [item | {"link": f"{SITE}/p/{number}0"} for number, item in enumerate(items, 1)]
    assert [
        {field: record.cells[field].value for field in fields if field in record.cells} for record in found.records
    ] == [{field: item[field] for field in fields} for item in expected]
