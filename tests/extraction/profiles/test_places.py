"""What a site's item pages teach each other, with no model."""

import json
from dataclasses import fields

import pytest

from adapters.cli.read import read_batch
from bot.extraction.page import Page
from bot.extraction.profiles.memory import SiteMemory, read_on_site
from bot.extraction.reader import read_page
from bot.language.lexicon import load_lexicon
from tests.pages import listing, plot

SITE = "https://wold.example"
NAMES = ("Alder Barn", "Birch Cottage", "Cedar Lodge", "Damson Farm", "Elm House")


def read(page, memory, asked, *, item=False):
    return read_on_site(*page, asked, load_lexicon(), memory, item=item)


def values(page, asked):
    return [{name: record.cells[name].value for name in asked if name in record.cells} for record in page.records]


def last_of(bodies, asked):
    memory = SiteMemory()
    for number, body in enumerate(bodies):
        page, memory = read((f'<html lang="en"><main>{body}</main>', f"{SITE}/item/{number}"), memory, asked, item=True)
    return values(page, asked)[0]


@pytest.mark.parametrize(
    "page",
    [(listing(map(plot, range(5))), SITE), (listing([plot(1)]), SITE), ('<input type="password">', SITE), ("", "")],
)
@pytest.mark.parametrize("item", [False, True])
def test_a_sites_first_page_reads_as_it_does_alone(page, item):
    alone, (on_site, _) = (
        read_page(*page, load_lexicon(), item=item),
        read(page, SiteMemory(), ["price"], item=item),
    )
    assert all(getattr(on_site, part.name) == getattr(alone, part.name) for part in fields(Page))


def test_the_sites_name_is_not_a_title():
    bodies = [f"<title>Wold Estates</title><h1>Wold Estates</h1><h2>{name}</h2><p>£90,000</p>" for name in NAMES]
    assert last_of(bodies[:1], ["title"]) == {"title": "Wold Estates"}
    assert last_of(bodies, ["title"]) == {"title": "Elm House"}


def test_items_may_share_a_title_a_price_and_a_town():
    bodies = [f"<h1>Garage</h1><p>£9,000</p><p>Location: Thirsk</p><h2>Details</h2><p>By {name}</p>" for name in NAMES]
    assert last_of(bodies, ["title", "price", "location"]) == {"title": "Garage", "price": 9000, "location": "Thirsk"}


def test_the_agencys_phone_and_a_banners_price_are_template():
    top = "<p>Phone: 01632 960 001</p><p>Only £5,000 down</p>"
    bodies = [f"<h1>{name}</h1>{top}<p>A fine place.</p>" for name in NAMES]
    assert last_of(bodies[:1], ["phone", "price"]) == {"phone": "01632 960 001", "price": 5000}
    assert last_of(bodies, ["phone", "price"]) == {}
    bodies[-1] += "<p><b>01632 960 777</b></p><p><i>£84,000</i></p>"
    assert last_of(bodies, ["phone", "price"]) == {"phone": "01632 960 777", "price": 84000}


def test_what_seemed_template_is_data_once_it_varies():
    phones = ["001", "001", "001", "002", "001"]
    bodies = [f"<h1>{name}</h1><p>Phone: 01632 960 {end}</p>" for name, end in zip(NAMES, phones, strict=True)]
    assert last_of(bodies, ["phone"]) == {"phone": "01632 960 001"}


def test_one_page_under_many_addresses_is_not_a_template():
    assert last_of(["<h1>Elm House</h1><p>Phone: 01632 960 001</p>"] * 5, ["phone"]) == {"phone": "01632 960 001"}


def test_an_ending_of_every_heading_is_dropped():
    assert last_of([f"<h1>{name} | Wold Estates</h1>" for name in NAMES], ["title"]) == {"title": "Elm House"}
    bodies = [f"<h1>{name} for sale</h1>" for name in NAMES]
    assert last_of(bodies, ["title", "model"]) == {"title": "Elm House for sale", "model": "Elm House"}


def placed(name, place, style="q"):
    return f'<h1>{name}</h1><p>Price: £90,000</p><p class="{style}">{place}</p><p>A fine place.</p>'


PLACES = ("12 Mill Road, Thirsk", "4 Church Street, Ripon", "Vlimmoth")


def test_a_place_that_some_pages_show_supplies_the_others():
    bodies = list(map(placed, NAMES, PLACES))
    assert last_of(bodies[2:], ["location"]) == {}
    assert last_of(bodies, ["location"]) == {"location": "Vlimmoth"}


def test_places_are_learned_again_after_each_redesign():
    bodies = [
        placed(f"{name} {style}", place, style)
        for style in "qrstuvwx"
        for name, place in zip(NAMES, PLACES, strict=False)
    ]
    assert last_of(bodies, ["location"]) == {"location": "Vlimmoth"}


def test_a_batch_learns_each_site_before_it_answers(tmp_path):
    pages = [("a", 2), ("b", 2), ("a", 0), ("a", 1)]
    lines = []
    for number, (site, which) in enumerate(pages):
        (file := tmp_path / f"{number}.html").write_text(placed(NAMES[which], PLACES[which]), encoding="utf-8")
        lines.append({"file": str(file), "url": f"https://{site}.example/{number}", "fields": ["Price", "location"]})
    lines.insert(2, {"file": str(tmp_path / "gone.html"), "url": "https://a.example/gone"})
    answers = list(map(json.loads, read_batch([*map(json.dumps, lines), "", "[1]"], load_lexicon())))
    assert [answer["file"] for answer in answers] == [*(line["file"] for line in lines), None]
    assert answers[0]["records"] == [{"Price": 90000, "location": "Vlimmoth"}]
    assert answers[1]["records"] == [{"Price": 90000}]
    assert answers[2]["error"].startswith("Line 3: can't read") and answers[5]["error"].startswith("Line 7: not a JSON")
