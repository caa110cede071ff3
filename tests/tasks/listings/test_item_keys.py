"""An item keeps its key while its link or its row changes, and different items never share one."""

from itertools import count

import pytest

from bot.extraction.page import Cell, Record
from bot.language.lexicon import load_lexicon
from bot.notebook.sightings import keyed
from bot.tasks.listings.records.item_keys import ItemKeys
from bot.tasks.results.assessment import with_address

NAMES = ["Oak", "Elm", "Ash", "Yew", "Fig"]
tokens = (f"{number * 7919:x}z" for number in count(1))


def row(title, link=None, **facts):
    values = {"title": title, "link": link and f"https://shop.test{link}", "town": "Leeds"} | facts
    return Record({name: Cell(value, str(value)) for name, value in values.items() if value})


class Site:
    """Each round gives the keys of its rows, page after page."""

    def __init__(self):
        self.known = []

    def round(self, *pages):
        keys, found = ItemKeys(self.known, load_lexicon()), []
        for number, rows in enumerate(pages):
            records = keyed("", "shop.test", map(with_address, rows))
            found += keys.rekeyed(f"https://shop.test/list/{number}", records)
        self.known, self.rounds = list(keys._by_key.values()), getattr(self, "rounds", 0) + 1
        for item in self.known:
            item.load, item.is_met = self.rounds if item.load < 0 else item.load, False
        return found


@pytest.mark.parametrize(
    "link",
    [
        "/item/{n}?visit={token}",
        "/item?id={n}&k={token}&place={place}",
        "/s/{token}/item/{n}",
        "/item/{n};trail={token}",
        "/go?to={token}",
    ],
)
def test_a_token_in_the_links_hides_neither_a_new_item_nor_a_new_price(link):
    def rows(numbers, cheap=None):
        return [
            row(NAMES[n], link.format(n=n, token=next(tokens), place=place), price=n + (10.0 if n == cheap else 50.0))
            for place, n in enumerate(numbers)
        ]

    site = Site()
    first = site.round(rows([0, 1, 2, 3]))
    assert site.round(rows([0, 1, 2, 3])) == first
    new, *old = site.round(rows([4, 0, 1, 2], cheap=1), rows([3], cheap=3))
    assert old == first and new not in first


def test_a_link_that_follows_the_title_or_the_price_keeps_its_item():
    def rows(title, price):
        others = [row(name, f"/ad/7100{n}/{name}", price=9.0) for n, name in enumerate(NAMES)]
        return [row(title, f"/ad/52317/{title}-{price}", price=price, beds=3.0), *others]

    site = Site()
    assert site.round(rows("Barn", 80.0)) == site.round(rows("Barn", 70.0)) == site.round(rows("Old-barn", 70.0))


@pytest.mark.parametrize("link", ["/item?id={n}", "/item/{n}"])
def test_namesakes_stay_apart_though_only_their_links_differ(link):
    def rows(*numbers):
        return [row("Flat", link.format(n=n), price=100.0) for n in numbers]

    site = Site()
    first = site.round(rows(1, 2, 3), rows(4))
    second = site.round(rows(5, 1, 2), rows(3, 4))
    assert len(set(first)) == 4 and second[1:] == first and second[0] not in first


def test_the_same_titles_on_two_lists_are_other_items():
    def year(link):
        return [row(name, link.format(name), wins=float(len(link) + n)) for n, name in enumerate(NAMES)]

    assert len(set(Site().round(year("/2030/{}"), year("/2031/{}"), year("/t/{}?y=30"), year("/t/{}?y=2031")))) == 20


def test_an_item_on_two_tag_pages_is_one_whatever_its_link_says_of_the_way_there():
    def tagged(tag, link):
        return [row(name, link and f"/item/{name}?from={tag}", section=tag) for name in NAMES]

    for link in (True, False):
        assert len(set(Site().round(tagged("red", link), tagged("tall", link)))) == 5


def test_rows_without_links_keep_their_keys_as_they_age_and_change():
    def rows(age, price, **more):
        lots = [row("Lot", size=float(n), road=f"B{n}", price=price + n, added=age, **more) for n in (1, 2)]
        return [row("Barn", price=price, added=age, **more), *lots]

    site = Site()
    first = site.round(rows("2 days ago", 50.0))
    assert site.round(rows("3 days ago", 50.0)) == site.round(rows("a week ago", 40.0, soil="clay")) == first


def test_a_featured_copy_on_the_same_page_is_the_same_item():
    rows = [row("Oak", "/item/1", badge="Featured", section="Top"), row("Oak", "/item/1", price=5.0, section="All")]
    ((key, record),) = keyed("", "shop.test", map(with_address, rows)).items()
    assert [key] == Site().round(rows[1:])
    assert (record.cells["section"].items, record.cells["price"].value) == (("Top", "All"), 5)
