"""What stands around and among a list's items, and the shapes that lists take in JSON."""
# ruff: noqa: E501

import json

import pytest

from tests.extraction.catalogues import SITE, page
from tests.extraction.reading import read

FIELDS = ["link", "price", "area", "location"]
TOWNS = ["Getafe", "Pinto", "Toledo", "Parla", "Leganés", "Aranjuez"]
HOMES = [
    {"link": f"{SITE}/home/{n}", "price": 100_000 + n, "area": 70 + n, "location": town} for n, town in enumerate(TOWNS)
]


def card(n, names="card", extra=""):
    return f'<div class="{names}">{extra}<a href="/home/{n}"><img></a><h3><a href="/home/{n}">Flat number {n}</a></h3><p>{TOWNS[n]}</p><span>{70 + n} m²</span><b>€100,00{n}</b></div>'


def cards(numbers=range(6), **options):
    return "".join(card(n, **options) for n in numbers)


def others(count, form):
    return "".join(form.format(n=n) for n in range(count))


OTHER = '<div class="card"><a href="/home/9{n}"><img></a><h3><a href="/home/9{n}">Far flat {n}</a></h3><p>Cuenca</p><span>50 m²</span><b>€90,000</b></div>'
SLIDES = (
    f'<div class="slider">{others(12, "<div><a href=/photo/{n}><img alt=Photo></a><span>Photo {n}</span></div>")}</div>'
)

SURROUNDINGS = {
    "two lists parted by a banner": f"<section><ul>{cards(range(3))}</ul></section><div>Get alerts</div><section><div><ul>{cards(range(3, 6))}</ul></div></section>",
    "some with a class of their own": "".join(card(n, "rich" if n > 2 else "plain") for n in range(6)),
    "a slider in each card": cards(extra=SLIDES),
    "links to towns with average prices": f'<div>{cards()}</div><h2>Prices by town</h2><ul>{others(20, "<li><a href=/town/{n}>Town {n}</a> <span>€2,100/m²</span></li>")}</ul>',
    "a panel of filters": f'<div><ul>{others(14, "<li><a href=?max={n}>Up to €{n}50,000</a> <span>({n}2)</span></li>")}</ul></div><div>{cards()}</div>',
    "results from further away": f"<div>{cards()}<h2>More results nearby</h2>{others(4, OTHER)}</div>",
    "twice, for wide and narrow screens": f'<div class="lg:hidden">{cards()}</div><div class="hidden lg:block">{cards()}</div>',
    "placeholders that are still loading": f'<div>{cards()}{others(8, "<div class=card><a></a><h3></h3><p>&nbsp;</p></div>")}</div>',
    "a wrapper named after a filter": f'<div class="filter-results">{cards()}</div><p>{"Our agency has long served the area. " * 40}</p>',
    "a wrapper named after a menu": f'<div class="tab-nav-content">{cards()}</div><p>{"Our agency has long served the area. " * 40}</p>',
    "cards that open in a dialog": cards(names="card js-modal-trigger"),
    "cards that fade in": cards().replace('class="card"', 'class="card" style="opacity:0;transform:translateY(20px)"'),
    "a page hidden until its script runs": f'<div id="app" style="visibility:hidden">{cards()}</div>',
    "a footer in each card": cards().replace("<span>", '<div class="box-footer"><span>').replace("</b>", "</b></div>"),
    "a header element in each card": cards().replace("<h3>", "<header><h3>").replace("</p>", "</p></header>"),
    "some marked as recommended": cards(range(2), names="card card--recommended") + cards(range(2, 6)),
    "a block of frequent questions": f'<div>{cards()}</div>{others(9, "<details><summary>What does a flat of {n}5 m² cost?</summary><p>About €2{n}0,000.</p></details>")}',
}  # fmt: skip


def found_in(html):
    records = read(page(html), FIELDS).records
    return [{name: record.cells[name].value for name in FIELDS if name in record.cells} for record in records]


@pytest.mark.parametrize("name", SURROUNDINGS)
def test_the_list_among_its_surroundings(name):
    assert found_in(SURROUNDINGS[name]) == HOMES


SHAPES = {
    "edges": lambda n: {"cursor": "x", "node": {"name": f"Flat {n}", "url": f"/home/{n}", "price": {"amount": 100_000 + n}, "livingArea": 70 + n, "city": {"name": TOWNS[n]}}},
    "search hits": lambda n: {"_id": n, "_source": {"title": f"Flat {n}", "permalink": f"/home/{n}", "price_eur": 100_000 + n, "surface_m2": 70 + n, "city_name": TOWNS[n]}},
    "translated": lambda n: {"title": {"en": f"Flat {n}"}, "detailUrl": {"en": f"/home/{n}"}, "prices": [{"type": "sale", "amount": 100_000 + n}], "size": {"value": 70 + n, "unit": "m2"}, "location": {"city": {"en": TOWNS[n]}}},
    "formatted": lambda n: {"headline": f"Flat {n}", "href": f"/home/{n}", "price": {"displayPrices": [{"displayPrice": f"€100,00{n}"}]}, "features": [f"{70 + n} m²", "2 rooms"], "displayAddress": TOWNS[n]},
    "cents": lambda n: {"title": f"Flat {n}", "url": f"/home/{n}", "price": {"centAmount": (100_000 + n) * 100, "currencyCode": "EUR"}, "area": 70 + n, "town": TOWNS[n]},
    "attributes": lambda n: {"subject": f"Flat {n}", "url": f"/home/{n}", "price": [100_000 + n], "attributes": [{"key": "square", "key_label": "Living area", "value": f"{70 + n}"}], "location": {"city": TOWNS[n]}},
    "german keys": lambda n: {"titel": f"Flat {n}", "link": f"/home/{n}", "preise": {"kaufpreis": 100_000 + n}, "flaechen": {"wohnflaeche": 70 + n}, "geo": {"ort": TOWNS[n]}},
}  # fmt: skip


@pytest.mark.parametrize("name", SHAPES)
def test_shapes_of_json(name):
    data = {"results": [SHAPES[name](n) for n in range(6)]}
    assert found_in(f'<script type="application/json">{json.dumps(data)}</script>') == HOMES


def test_a_cache_of_objects_that_refer_to_each_other():
    cache = {
        f"Home:h{n}x": {
            "title": f"Flat {n}",
            "url": f"/home/{n}",
            "price": {"__ref": f"Price:p{n}x"},
            "area": 70 + n,
            "city": TOWNS[n],
        }
        for n in range(6)
    }
    cache |= {f"Price:p{n}x": {"amount": 100_000 + n} for n in range(6)}
    cache["ROOT_QUERY"] = {"search": [{"__ref": f"Home:h{n}x"} for n in range(6)]}
    assert found_in(f"<script>window.__APOLLO_STATE__ = {json.dumps(cache)}</script>") == HOMES


def test_one_card_under_a_row_of_sorting_links_is_a_list():
    sorts = others(5, '<a href="?sort={n}">Order {n}</a> ')
    html = f'<p>{sorts}</p><div><div><h3><a href="/home/1">Flat number 1</a></h3><p>€100,001</p><a href="/print/1">PDF</a></div></div>'
    found = read(page(html), path="/homes/2")
    assert (found.kind, [record.cells["title"].value for record in found.records]) == ("list", ["Flat number 1"])
