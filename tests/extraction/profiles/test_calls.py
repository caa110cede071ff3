"""When a model is asked, and when it no longer is."""

import json
import re

import pytest

from bot.extraction.profiles.memory import SiteMemory, falls_short
from bot.extraction.profiles.teaching import sample_for_model
from bot.language.lexicon import load_lexicon
from tests.extraction.profiles.shops import (
    BUILDS,
    FIELDS,
    REDESIGNED,
    SITE,
    Crawl,
    answer,
    framed,
    house_page,
    houses,
    listing,
    read,
    truth,
    values,
)

EVERY_HOUSE = [house for page in range(1, 10) for house in houses(page)]


def good_model(sample):
    return answer(sample, EVERY_HOUSE)


def crawled(pages=(1, 2)):
    crawl = Crawl(good_model)
    for number in pages:
        crawl.visit(listing(number))
    return crawl


def test_a_second_task_makes_no_call_unless_it_wants_a_new_field():
    crawl = Crawl(good_model)
    for fields, calls in ((("price", "rooms"), 1), (("rooms", "price"), 1), (FIELDS, 2), (("maapera",), 2)):
        for number in (1, 2, 3):
            assert values(crawl.visit(listing(number), fields), fields) == truth(houses(number), fields)
        assert len(crawl.samples) == calls


@pytest.mark.parametrize("build", ["table", "definitions", "two spans", "captions"])
def test_two_amounts_under_unknown_labels_are_worth_a_call(build):
    crawl = Crawl(good_model)
    for number in (1, 2):
        assert values(crawl.visit(listing(number, BUILDS[build]), ["price"]), ["price"]) == truth(
            houses(number), ["price"]
        )
    assert len(crawl.samples) == 1


def test_a_field_that_is_not_there_is_not_asked_for_again():
    crawl = Crawl(good_model)
    for page in (listing(1), listing(2), listing(1)):
        crawl.visit(page, (*FIELDS, "year"))
    assert not falls_short(read(listing(3, REDESIGNED), crawl.memory, ["year"])[0], ["year"], crawl.memory)
    assert len(crawl.samples) == 1


def test_teasers_cost_one_call_and_their_items_another():
    def teasers(shown, tongue):
        return re.sub("<dl>.*?</dl>", "<p>Katso 12 kuvaa</p>", BUILDS["definitions"](shown, tongue))

    crawl = Crawl(lambda sample: good_model(sample) if "Hinta" in sample else [])
    for number in (1, 2):
        crawl.visit(listing(number, teasers))
        assert [values(crawl.visit(house_page(h), item=True))[0] for h in houses(number)] == truth(houses(number))
    assert len(crawl.samples) == 2


@pytest.mark.parametrize("model", [good_model, lambda sample: [{"price": "hölynpöly"}]])
def test_a_site_on_which_no_rule_holds_gets_three_calls_at_most(model):
    crawl = Crawl(model)
    for number, word in enumerate(["aa", "bb", "cc", "dd", "ee", "ff", "gg", "hh", "ii"], 1):
        pages = [listing(number, BUILDS["unlabelled spans"]), house_page(houses(number)[0])]
        for item, (html, url) in enumerate(pages):
            html = html.replace('class="', f'class="{word}').replace("<dt>", f'<dt class="{word}">{word}')
            crawl.visit((html, url), item=bool(item))
    assert 2 <= len(crawl.samples) <= 3


def test_no_call_for_a_page_that_is_read_well_or_holds_nothing():
    cards = "".join(f'<li><a href="/plot/{n}">Plot number {n}</a><p>Price: £{n},000</p></li>' for n in range(1, 6))
    for body in (f"<ul>{cards}</ul>", "<p>Olemme pieni perheyritys.</p>", '<form><input type="password"></form>'):
        page, memory = read((framed(body), SITE), SiteMemory(), ["title", "link", "price"])
        assert not falls_short(page, ["title", "link", "price"], memory)


def test_a_redesign_is_learned_again_even_with_the_calls_used_up():
    crawl = Crawl(good_model)
    for fields in (("rooms",), ("maapera",), FIELDS):
        crawl.visit(listing(1), fields)
    assert crawl.memory.model_calls == 3
    for number in (1, 2, 3):
        assert values(crawl.visit(listing(number, REDESIGNED))) == truth(houses(number))
    assert len(crawl.samples) == 4


def test_new_labels_in_the_old_layout_are_noticed_after_three_pages():
    crawl = crawled()
    for number in (3, 4, 5, 6):
        html, url = listing(number)
        page = crawl.visit((html.replace("<dt>", "<dt>Uusi "), url))
    assert values(page) == truth(houses(6)) and len(crawl.samples) == 2


def test_a_few_odd_pages_do_not_cost_the_lesson():
    crawl = Crawl(good_model)
    for number in (1, 2, 3):
        assert [values(crawl.visit(house_page(h), item=True))[0] for h in houses(number)] == truth(houses(number))
        for sold in range(4):
            crawl.visit((framed("<p>Kohde on myyty.</p>"), f"{SITE}/kohde/9{number}{sold}"), item=True)
    assert len(crawl.samples) <= 2


def test_the_memory_settles_and_stays_small():
    crawl = crawled()
    for house in EVERY_HOUSE[:8]:
        crawl.visit(house_page(house), item=True)
    settled = crawl.memory
    assert read(listing(7), settled)[1] == settled
    assert all(read(house_page(house), settled, item=True)[1] == settled for house in EVERY_HOUSE[8:20])
    assert len(settled.model_dump_json()) < 5000


def test_a_memory_of_another_version_is_started_afresh():
    assert SiteMemory.model_validate({"version": 1, "lessons": "of another shape"}) == SiteMemory()
    assert SiteMemory.model_validate({}) == SiteMemory()


def test_data_that_holds_itself_is_sampled_once():
    state = json.dumps([["ShallowReactive", 1], {f"k{number}": 1 for number in range(2000)}])
    html = f'<script type="application/json">{state}</script>'
    assert sample_for_model(html, "https://shop.example/", load_lexicon()) == ""
