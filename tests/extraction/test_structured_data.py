"""What pages state for machines: JSON-LD, microdata, Open Graph and the state of their scripts."""

import json

import pytest

from tests.extraction.catalogues import SITE, page
from tests.extraction.reading import cells, read, values

FIELDS = ["title", "price", "link"]
BIKES = [{"name": f"Touring bike {n}", "price": 500 + n, "url": f"/bike/{n}"} for n in range(4)]
EXPECTED = [{"title": bike["name"], "price": bike["price"], "link": SITE + bike["url"]} for bike in BIKES]


def linked(value):
    return f'<script type="application/ld+json">{json.dumps(value)}</script>'


def nuxt_payload(state):
    table = [["ShallowReactive", 1]]

    def add(value):
        place = len(table)
        table.append(value)
        if isinstance(value, dict):
            table[place] = {key: add(member) for key, member in value.items()}
        elif isinstance(value, list):
            table[place] = [add(member) for member in value]
        return place

    add(state)
    return f'<script type="application/json" id="__NUXT_DATA__">{json.dumps(table)}</script>'


def flight(state):
    row = f"5:{json.dumps(['$', 'div', None, state])}\n"
    return "".join(f"<script>self.__next_f.push([1,{json.dumps(part)}])</script>" for part in (row[:90], row[90:]))


CARRIERS = {
    "next data": lambda state: f'<script id="__NEXT_DATA__" type="application/json">{json.dumps(state)}</script>',
    "next flight": flight,
    "nuxt": nuxt_payload,
    "parsed string": lambda state: f"<script>window.state = JSON.parse({json.dumps(json.dumps(state))})</script>",
    "attribute": lambda state: f"<div id='app' data-page='{json.dumps(state)}'></div>",
}


@pytest.mark.parametrize("carrier", CARRIERS)
def test_a_list_that_is_only_in_a_script(carrier):
    others = [{"name": f"Helmet {n}", "price": 30, "url": f"/helmet/{n}"} for n in range(9)]
    found = read(page(CARRIERS[carrier]({"props": {"results": BIKES, "recommended": others}})), FIELDS)
    assert (found.kind, values(found, FIELDS)) == ("list", EXPECTED)


def test_a_script_completes_the_cards_that_are_shown():
    cards = "".join(f'<li><a href="{b["url"]}">{b["name"]}</a><b>€{b["price"]}</b></li>' for b in BIKES[:3])
    state = {"results": [bike | {"brand": "Velox"} for bike in BIKES]}
    found = read(page(f"<ul>{cards}</ul>" + CARRIERS["next data"](state)), [*FIELDS, "brand"])
    assert values(found, [*FIELDS, "brand"]) == [bike | {"brand": "Velox"} for bike in EXPECTED]


def test_a_json_ld_list():
    members = [
        {"@type": "ListItem", "item": {"name": b["name"], "url": b["url"], "offers": {"price": str(b["price"])}}}
        for b in BIKES
    ]
    assert values(read(page(linked({"@type": "ItemList", "itemListElement": members})), FIELDS), FIELDS) == EXPECTED


def test_a_json_ld_job_in_a_graph():
    job = {
        "@type": "JobPosting",
        "title": "Orchard",
        "hiringOrganization": {"@type": "Organization", "name": "Apple &amp; Pear"},
        "jobLocation": {"address": {"addressLocality": "Leeds", "addressRegion": "West Yorkshire"}},
        "baseSalary": {"currency": "GBP", "value": {"minValue": 31000, "maxValue": 36000, "unitText": "YEAR"}},
        "datePosted": "2026-03-04T08:00:00Z",
    }
    graph = {"@graph": [{"@type": "Organization", "name": "Board", "telephone": "020 7946 0000"}, job]}
    found = cells(linked(graph), ["company", "location", "salary", "date", "phone"])
    assert [found[name].value for name in ("company", "location", "date")] == [
        "Apple & Pear",
        "Leeds, West Yorkshire",
        "2026-03-04",
    ]
    assert (found["salary"].value, found["salary"].unit, found["salary"].per) == (31000, "GBP", "year")
    assert "phone" not in found


def test_microdata():
    html = """<div itemscope itemtype="https://schema.org/Product">
      <span itemprop="brand" itemscope><span itemprop="name">Velox</span></span><meta itemprop="sku" content="VX-20">
      <div itemprop="review" itemscope><span itemprop="author">A reader</span></div>
      <div itemprop="offers" itemscope><meta itemprop="priceCurrency" content="SEK">
      <meta itemprop="price" content="1299.500"><link itemprop="availability" href="https://schema.org/OutOfStock">
      </div></div>"""
    found = cells(html, ["brand", "sku", "price", "availability", "author"])
    assert [found[name].value for name in ("brand", "sku", "availability")] == ["Velox", "VX-20", "out of stock"]
    assert (found["price"].value, found["price"].unit) == (1299.5, "SEK")
    assert "author" not in found


def test_open_graph():
    head = """<meta property="og:type" content="product"><meta property="product:price:amount" content="19.90">
      <meta property="product:price:currency" content="EUR">"""
    found = read(page("<p>Hand-made.</p>", title="Mug", head=head))
    assert (found.kind, found.records[0].cells["price"].value, found.records[0].cells["price"].unit) == (
        "item",
        19.9,
        "EUR",
    )


def test_broken_json_leaves_the_visible_text():
    assert (
        cells('<script type="application/ld+json">{"@type": "Product", "offers": {</script><p>€7</p>')["price"].value
        == 7
    )
