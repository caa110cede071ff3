"""What addresses, link texts and fragments are taken for, with no site around them."""

import json
from random import Random

import pytest

from bot.extraction.page import Page, PageLink
from bot.language.lexicon import load_lexicon
from bot.language.pages.navigation import navigation_words
from bot.tasks.listings.navigation.indexes import IndexKind, is_beside, parts_in
from bot.tasks.listings.pages.fragments import fragment_of
from bot.tasks.listings.trail import ListPage

SITE = "https://shop.example"
LIST_PAGE = ListPage.of(Page(f"{SITE}/list"), ())


def parts_of(targets):
    links = [PageLink(SITE + url, text, True) for text, url in targets.items()]
    return parts_in(links, navigation_words(load_lexicon()))


@pytest.mark.parametrize(
    ("targets", "sort", "labels"),
    [
        ({"A–F": "/by/a-f", "G–P": "/by/g-p", "Q–Z": "/by/q-z"}, IndexKind.LETTER, ["", "", ""]),
        ({"H": "/l.php?k=H", "L": "/l.php?k=L", "P": "/l.php?k=P", "#": "/l.php?k=num"}, IndexKind.LETTER, [""] * 4),
        ({"Mai 2021 (4)": "/2021/05/", "Juni 2021 (2)": "/2021/06/"}, IndexKind.PERIOD, ["Mai 2021", "Juni 2021"]),
        ({"Friday": "/plan/friday/", "Saturday": "/plan/saturday/"}, IndexKind.PERIOD, ["Friday", "Saturday"]),
        ({"Day 1": "/day-1", "Day 2": "/day-2"}, IndexKind.PERIOD, ["Day 1", "Day 2"]),
        ({"#soups": "/tag/soups", "Cakes 12": "/?category=9"}, IndexKind.TAG, ["soups", "Cakes"]),
        ({"Red": "/l?colour=r", "Blue": "/l?colour=b", "Cheapest": "/l?sort=low"}, IndexKind.FILTER, ["Red", "Blue"]),
    ],
)
def test_the_parts_of_an_index(targets, sort, labels):
    assert [(part.sort, part.label) for part in parts_of(targets)] == [(sort, label) for label in labels]


def test_symbols_and_years_that_lead_to_articles_do_not_divide_a_list():
    assert not parts_of({"H": "/wiki/Hydrogen", "B": "/wiki/Boron", "C": "/wiki/Carbon"})
    years = parts_of({"1999": "/wiki/1999", "2004": "/wiki/2004"})
    assert [is_beside(part, f"{SITE}/wiki/Bridges") for part in years] == [False, False]


@pytest.mark.parametrize(
    ("data", "has_more", "next_path"),
    [
        ({"meta": {"next_page": 3}}, True, "/api?q=a&page=3"),
        ({"_links": {"next": {"href": "?page=9"}}}, True, "/api?page=9"),
        ({"next": "/api?page=3", "has_more": False}, False, None),
        ({"items": [{"next": "/elsewhere"}]}, None, None),
    ],
)
def test_how_data_says_what_comes_next(data, has_more, next_path):
    fragment = fragment_of(json.dumps(data), f"{SITE}/api?q=a&page=2", LIST_PAGE)
    assert (fragment.has_more, fragment.next_url) == (has_more, next_path and SITE + next_path)


def test_any_json_becomes_a_page_whose_way_on_is_a_web_address():
    chance = Random(3)
    keys = ["next", "cursor", "more", "total", "html", "items", "href", "after", ""]
    leaves = [None, True, 0, 7, 1.5, "", "/x", "//[", "http://[", "javascript:1", "<b>", "</script>", "²", "\ud800"]

    def value(depth):
        if not depth or chance.random() < 0.3:
            return chance.choice(leaves)
        members = [value(depth - 1) for _ in range(chance.randrange(4))]
        return members if chance.random() < 0.3 else {chance.choice(keys): member for member in members}

    for _ in range(1500):
        fragment = fragment_of(json.dumps(value(3)), f"{SITE}/api?page=2&cursor=a", LIST_PAGE)
        assert fragment.next_url is None or fragment.next_url.startswith(SITE)
