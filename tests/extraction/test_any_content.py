"""No content makes the reader raise, and no cell lacks its words on the page."""

import json
import re
from html import unescape
from random import Random

import pytest

from bot.extraction.html.limits import MAX_ATTRIBUTES, tamed
from bot.extraction.html.outline import MAX_LINKS
from bot.extraction.html.parser import MAX_CHARS, parse
from bot.extraction.lists.groups import MAX_RECORDS
from tests.extraction.catalogues import FRAMES, SHEETS, SITE, TRADES, WHOLE_LISTS, page, things
from tests.extraction.reading import offers, read

FIELDS = ["price", "area", "location", "date", "year", "sku", "availability", "company", "phone", "hull colour"]
FIELDS += ["author", "brand", "isbn", "website", "model", "publisher", "bedrooms"]
SCRAPS = [
    *("<div>", "</div>", "<table>", "<tr>", '<td colspan="999" rowspan="²">', "<dl>", "<dt>", "<dd>", "<li>", "<h1>"),
    *("<h2>", "<sup>", "</p>", "<br>", "<svg>", "<time>", "<address>", "<del>", '<a href="//[">', '<a href="tel:">'),
    *('<a href="?page=2" rel="next">', '<b itemprop="price" content="²">', '<i itemscope itemprop="offers">'),
    *('<span class="price">', '<span class="location">', '<img alt="Price">', '<base href="::">', "Similar"),
    *("Price", "Price:", ":", "€", "$", "m²", ",", ".", "-", "(", ")", "|", "12", "1.250", "²", "½", "٣", "9" * 400),
    *("Regular price", "(Author)", "at ", "ago", "📍", "…", "Add to cart", "<button>", "<label>", "<input>", "·"),
    *("2019", "by", "Street", "in stock", "12 results", "\u200b", "\xa0", "\ud800", "\x00", "İ", "&#0;", "😀"),
]
KEYS = ["@type", "name", "title", "price", "offers", "url", "address", "value", "label", "sku", "city", "@graph", ""]
LEAVES = ["Product", "", " ", "/a/1", "12 €", "²", "\ud800", "http://[", 0, -1, 1e308, 10**30, True, None]


def any_json(random, depth=4):
    roll = random.random()
    if depth == 0 or roll < 0.3:
        return random.choice(LEAVES)
    if roll < 0.5:
        return [any_json(random, depth - 1) for _ in range(random.randrange(4))]
    return {random.choice(KEYS): any_json(random, depth - 1) for _ in range(random.randrange(6))}


def mangled_page(random):
    language = random.choice(list(TRADES))
    items = things(language, random.randrange(1, 5), random.randrange(99))
    frame, sheet, whole = (random.choice(list(forms.values())) for forms in (FRAMES, SHEETS, WHOLE_LISTS))
    parts = re.split("(?=<)", page(whole(items) if random.random() < 0.3 else frame(items, sheet), language))
    for _ in range(random.randrange(40)):
        place = random.randrange(len(parts))
        parts[place : place + random.randrange(2)] = ["".join(random.choices(SCRAPS, k=random.randrange(1, 4)))]
    return "".join(parts)


def letters(text):
    return "".join(re.findall("[a-z0-9]", re.sub(r"\\u\w{4}", "", text).lower()))


@pytest.mark.parametrize("seed", range(4))
def test_every_cell_of_a_mangled_page_has_its_words_on_the_page(seed):
    random, checked = Random(seed), 0
    for _ in range(60):
        html = mangled_page(random)
        source = letters(unescape(html + re.sub("<[^<>]*>", "", html)) + SITE + "/list")
        for record in read(html, random.sample(FIELDS, 6), item=random.random() < 0.3).records:
            for cell in record.cells.values():
                assert all(letters(word) in source for word in re.findall(r"[^\W\d]+|\d", cell.text)), (cell, html)
                checked += 1
    assert checked > 100


def test_any_json_is_survived():
    random, texts = Random(0), []
    for _ in range(300):
        kind = random.choice(["application/ld+json", "application/json"])
        data = {"@type": "Product", "name": "Catalogue"} | {key: any_json(random) for key in random.sample(KEYS, 6)}
        found = read(page(f'<script type="{kind}">{json.dumps(data)}</script>'), FIELDS, item=random.random() < 0.5)
        texts += [cell.text for record in found.records for cell in record.cells.values()]
    assert len(texts) > 300
    assert all(texts)


@pytest.mark.parametrize(
    "hostile",
    [
        pytest.param("<div>" * 50_000 + "x" + "</div>" * 50_000, id="deep elements"),
        pytest.param("<table><tr><td>" * 5000, id="deep tables"),
        pytest.param('<script type="application/json">' + "[" * 100_000 + "</script>", id="deep JSON"),
        pytest.param("<script>" + 'x={"a":' * 50_000 + "</script>", id="unclosed JSON"),
        pytest.param("<p>" + "1.000," * 200_000 + "</p>", id="one endless number"),
        pytest.param(f'<p class="{"a-" * 200_000}">x</p>', id="an endless class"),
    ],
)
def test_the_list_before_hostile_markup_is_still_read(hostile):
    assert len(read(page(offers(3)) + hostile).records) == 3


def test_a_huge_page_is_read_up_to_the_limits():
    rows = "".join(f'<li><a href="/offer/{number}">Meadow {number}</a> €9</li>' for number in range(MAX_RECORDS + 50))
    found = read(page(f"<ul>{rows}</ul>"))
    assert (len(found.records), len(found.links)) == (MAX_RECORDS, MAX_LINKS)


def test_text_past_the_size_limit_is_not_read():
    assert not read(" " * MAX_CHARS + page(offers(3))).records


@pytest.mark.parametrize("text", ["", " ", "\x00", "plain words", "%PDF-1.7", "<frameset></frameset>", "<"])
def test_what_is_no_page_has_no_records(text):
    assert read(text).records == []


@pytest.mark.parametrize(
    "repeated",
    [
        "<svg><path>",
        "<svg><a>",
        "<x-{0}><div></x-{0}>",
        "<div><!--</div>-->",
        '<div title="</div>">',
        "<div><object></div>",
    ],
)
def test_nesting_is_flattened_whatever_seems_to_close_it(repeated):
    html = "".join(map(repeated.format, range(7000))).encode()
    assert tamed(html).count(b"<br>") > 6000


def test_formatting_that_is_left_open_is_not_copied_into_every_paragraph():
    html = "".join(f"<p><b id={number}>x</p>" for number in range(1000))
    assert len(parse(html).nodes) == 2001


def test_surplus_attributes_are_dropped_but_scripts_are_left_alone():
    surplus = " ".join(f'a{number}=">"' for number in range(1000))
    script = f"if (a<b) {surplus}"
    document = parse(f"<script>{script}</script><p {surplus}>Meadow</p><body id=a>")
    assert (len(document.nodes[1].attributes), document.pieces[0].text) == (MAX_ATTRIBUTES, "Meadow")
    assert document.scripts == [("", script)]
