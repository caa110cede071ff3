import json
import random
import re

import pytest
from selectolax.lexbor import LexborHTMLParser

from bot.extraction.profiles.memory import SiteMemory
from tests.extraction.profiles.shops import (
    BUILDS,
    FIELDS,
    SHEETS,
    SITE,
    TONGUES,
    Crawl,
    answer,
    framed,
    house_page,
    houses,
    link,
    listing,
    pairs,
    read,
    sample,
    taught,
    truth,
    values,
    words,
)


@pytest.mark.parametrize("tongue", TONGUES)
@pytest.mark.parametrize("build", BUILDS)
def test_one_call_teaches_a_listing(build, tongue):
    crawl = Crawl(lambda sample: answer(sample, houses(1), TONGUES[tongue]))
    for number, count in ((1, 8), (2, 8), (3, 1)):
        page = crawl.visit(listing(number, BUILDS[build], TONGUES[tongue], count))
        assert values(page) == truth(houses(number, count))
        assert page.records[0].cells["link"].value == f"{SITE}/kohde/{number}00"
        assert page.records[0].cells["title"].value.endswith(f"nro {number}00")
    assert len(crawl.samples) == 1 and len(crawl.samples[0]) <= 900


@pytest.mark.parametrize("tongue", TONGUES)
@pytest.mark.parametrize("sheet", SHEETS)
def test_one_call_teaches_item_pages(sheet, tongue):
    shown = houses(1)
    crawl = Crawl(lambda sample: answer(sample, shown, TONGUES[tongue]))
    pages = [crawl.visit(house_page(house, SHEETS[sheet], TONGUES[tongue]), item=True) for house in shown]
    assert [values(page)[0] for page in pages] == truth(shown)
    assert len(crawl.samples) == 1


def _labelled(said):
    labels = dict(zip(FIELDS, TONGUES["finnish"].labels[1:], strict=True))
    return {name: f"{labels[name]}: {text}" for name, text in said.items() if name in labels}


SLIPS = {
    "with its label": _labelled,
    "with its label and no colon": lambda said: {name: text.replace(":", "") for name, text in _labelled(said).items()},
    "bare numbers": lambda said: {name: re.sub(r"(?<=\d) (\D+$)?", "", text) for name, text in said.items()},
    "other separators": lambda said: {name: text.replace(" 000", ",000") for name, text in said.items()},
    "capitals": lambda said: {name.upper(): text.upper() for name, text in said.items()},
}


@pytest.mark.parametrize("slip", SLIPS)
@pytest.mark.parametrize("build", ["definitions", "colons", "table", "data"])
def test_a_weak_models_slips_are_forgiven(build, slip):
    first = listing(1, BUILDS[build])
    memory = taught(first, [SLIPS[slip](said) for said in answer(sample(first), houses(1))])
    assert values(read(listing(2, BUILDS[build]), memory)[0]) == truth(houses(2))


@pytest.mark.parametrize(
    "example",
    [
        {"price": "123 456 €", "location": "Atlantis"},
        {"price": "Łódź", "area": "kysy"},
        {"price": "514 m²"},
        {"location": "Kunta"},
        {"location": "Salainen", "price": "777 €"},
        {"location": "Etusivu"},
        {"link": "/kohde/100", "colour": "savi", "price": " "},
    ],
)
@pytest.mark.parametrize("item", [False, True])
def test_an_example_that_is_absent_hidden_or_of_the_wrong_kind_teaches_nothing(example, item):
    html, url = house_page(houses(1)[0]) if item else listing(1)
    page = html.replace("<dl>", '<p style="display:none">Salainen</p><i hidden>777 €</i><dl>'), url
    memory = taught(page, [example], item=item)
    assert memory.model_calls == 1 and not memory.lessons[0].rules
    assert read(page, memory, item=item)[0].records == read(page, SiteMemory(), item=item)[0].records
    assert "Salainen" not in sample(page, item=item) and "777" not in sample(page, item=item)


def test_a_model_cannot_pass_off_a_known_label_as_another_field():
    sheet = "<dl><dt>Price</dt><dd>£91,000</dd><dt>Deposit</dt><dd>£500</dd></dl>"
    page = framed(sheet, heading="Barn"), f"{SITE}/kohde/1"
    memory = taught(page, [{"price": "£500"}], item=True)
    assert values(read(page, memory, item=True)[0]) == [{"price": 91000}]


def test_words_are_cut_out_of_a_longer_text():
    def build(shown, tongue):
        line = "<li>{}<p>Myydään kunnassa {location}, pohjana {maapera}</p><b>{price} €</b></li>"
        return "<ul>" + "".join(line.format(link(house, tongue), **house) for house in shown) + "</ul>"

    fields = ("location", "maapera")
    memory = taught(listing(1, build, count=3), truth(houses(1, 2), fields), fields=fields)
    page, _ = read(listing(2, build, count=3), memory, fields)
    assert values(page, fields) == truth(houses(2, 3), fields)
    assert page.records[0].cells["location"].text.startswith("Myydään kunnassa")


def test_a_value_in_another_unknown_unit_or_a_neighbours_is_not_taken():
    tongue = TONGUES["invented"]
    first, (html, url) = listing(1, tongue=tongue), listing(2, tongue=tongue)
    memory = taught(first, answer(sample(first), houses(1), tongue))
    assert not any("area" in record for record in values(read((html.replace("vorp", "kvell"), url), memory)[0]))

    memory = taught(listing(1), answer(sample(listing(1)), houses(1)))
    html = re.sub("<dt>Hinta</dt><dd>.*?</dd>", "", listing(2)[0], count=1)
    assert ["price" in record for record in values(read((html, url), memory)[0])[:2]] == [False, True]


def test_the_cards_of_other_items_do_not_fill_an_items_gaps():
    shown = houses(1)
    memory = taught(house_page(shown[0]), [words(shown[0], TONGUES["finnish"])], item=True)
    more = "<h2>Muita</h2>" + BUILDS["definitions"](shown[:2], TONGUES["finnish"])
    assert values(read(house_page(shown[2], more=more), memory, item=True)[0]) == truth(shown[2:3])


def test_lessons_of_lists_and_of_items_keep_to_their_own_pages():
    shown = houses(1)
    memory = taught(house_page(shown[0]), [words(shown[0], TONGUES["finnish"])], item=True)
    assert values(read(house_page(shown[1]), memory)[0]) == truth(shown[1:2])
    assert len(read((listing(1)[0], f"{SITE}/kohde/kaikki"), memory)[0].records) == len(shown)
    memory = taught(listing(1), answer(sample(listing(1)), shown), memory)
    more = "<h2>Muita</h2>" + BUILDS["definitions"](shown[4:], TONGUES["finnish"])
    assert values(read(house_page(shown[1], more=more), memory, item=True)[0]) == truth(shown[1:2])


def test_an_item_that_is_only_in_its_pages_data():
    def page(house):
        facts = [{"k": label, "v": text} for label, text in pairs(house, TONGUES["finnish"])]
        state = {"kohde": {"nimi": f"Talo nro {house['number']}", "tunnus": house["number"], "tiedot": facts}}
        return f'<div id="app"></div><script>window.tila = {json.dumps(state)}</script>', f"{SITE}/k/{house['number']}"

    crawl = Crawl(lambda sample: answer(sample, houses(1)))
    assert [values(crawl.visit(page(house), item=True))[0] for house in houses(1)] == truth(houses(1))
    assert len(crawl.samples) == 1


def test_samples_stay_small_and_name_their_columns():
    assert "Hinta: 622 000 €" in sample(listing(1, BUILDS["table"], count=500))
    assert "hinta: 622000" in sample(listing(1, BUILDS["data"], count=500))
    wordy = house_page(houses(1)[0], more="<p>Kaunis paikka, 12 km keskustaan. </p>" * 900 + "<p>" + "sana " * 9000)
    assert "Kunta: Łódź" in sample(wordy, item=True) and len(sample(wordy, item=True)) <= 900
    assert sample(("", SITE)) == ""


def test_mangled_pages_never_raise_and_cells_stay_on_the_page():
    chance = random.Random(4)
    for build in [*BUILDS.values()] * 4:
        html, url = listing(1, build, count=4)
        parts = re.split("(<[^>]*>)", html)
        page = "".join(part if chance.random() > 0.06 else chance.choice(parts) for part in parts), url
        item = chance.random() < 0.3
        memory = taught(page, [words(house, TONGUES["finnish"]) for house in houses(1, 2)], item=item)
        assert len(sample(page, item=item)) <= 2000
        text = "".join(LexborHTMLParser(page[0]).body.text().split())
        for record in read(page, memory, item=item)[0].records:
            assert all("".join(record.cells[name].text.split()) in text for name in FIELDS if name in record.cells)
