"""Every trade must read right in every layout."""

import pytest

from tests.extraction.catalogues import FRAMES, SHEETS, TRADES, WHOLE_LISTS, page, things
from tests.extraction.reading import read, values

COUNTS = (1, 2, 7)  # a last page may hold one or two items


def assert_reads_as_list(html, language, items):
    fields = list(items[0].expected)
    found = read(page(html, language), fields)
    assert (found.kind, values(found, fields)) == ("list", [thing.expected for thing in items])


@pytest.mark.parametrize("sheet", SHEETS)
@pytest.mark.parametrize("frame", FRAMES)
def test_cards(frame, sheet):
    for seed, language in enumerate(TRADES):
        items = things(language, COUNTS[(seed + len(sheet)) % 3], seed)
        assert_reads_as_list(FRAMES[frame](items, SHEETS[sheet]), language, items)


@pytest.mark.parametrize("count", COUNTS)
@pytest.mark.parametrize("layout", WHOLE_LISTS)
def test_tables_and_scripts(layout, count):
    for language in TRADES:
        items = things(language, count)
        assert_reads_as_list(WHOLE_LISTS[layout](items), language, items)


@pytest.mark.parametrize("told", [True, False])
@pytest.mark.parametrize("sheet", SHEETS)
def test_an_item_page_with_other_items_below(sheet, told):
    for language in TRADES:
        thing, *others = things(language, 4)
        html = SHEETS[sheet](thing) + FRAMES["articles"](others, SHEETS[sheet])
        found = read(page(html, language, thing.title), thing.expected, thing.path, item=told)
        assert (found.kind, values(found, thing.expected)) == ("item", [thing.expected])
