"""Numbers, money and labelled facts."""

import pytest

from tests.extraction.catalogues import page
from tests.extraction.reading import cells, read, values


@pytest.mark.parametrize(
    ("language", "field", "shown", "value", "unit"),
    [
        ("es", "price", "1.250.000 €", 1_250_000, "EUR"),
        ("es", "area", "12.500 m²", 12_500, "m2"),
        ("es", "area", "1,2 ha", 1.2, "ha"),
        ("en", "price", "$1.2M", 1_200_000, "$"),
        ("en", "price", "£1,299.50", 1299.5, "GBP"),
        ("de", "price", "1.250,- €", 1250, "EUR"),
        ("de", "price", "CHF 1'250'000", 1_250_000, "CHF"),
        ("fr", "price", "12\u202f900,00\xa0€", 12_900, "EUR"),
        ("pt", "price", "R$ 450.000", 450_000, "BRL"),
        ("en", "price", "<span>$</span><span>12</span><sup>99</sup>", 12.99, "$"),
        ("de", "price", "<span>12</span><span>,50</span> <span>€</span>", 12.5, "EUR"),
        ("de", "area", "80 m<sup>2</sup>", 80, "m2"),
        ("en", "price", "<del>$80</del> <ins>$60</ins>", 60, "$"),
    ],
)
def test_amounts_are_read_in_the_pages_locale(language, field, shown, value, unit):
    cell = cells(f"<p>{shown}</p>", [field], language)[field]
    assert (cell.value, cell.unit) == (value, unit)


def test_a_price_on_request_is_no_number():
    found = cells("<dl><dt>Price</dt><dd>Price on request</dd><dt>Area</dt><dd>900 m²</dd></dl>", ["price", "area"])
    assert found["price"].value == "Price on request"
    assert found["area"].value == 900


def test_a_cell_keeps_its_period_and_the_words_it_came_from():
    cell = cells("<p>Rent: €900 per month</p>")["price"]
    assert (cell.value, cell.per, cell.text) == (900, "month", "€900 per month")


def test_look_alike_amounts_go_to_their_own_fields():
    html = "<ul><li>Deposit: €1,800</li><li>€14/m²</li><li>Save €50</li><li>Rent: €900</li></ul>"
    found = cells(html)
    assert [found[name].value for name in ("price", "deposit", "price_per_area")] == [900, 1800, 14]


def test_an_amount_in_prose_is_weak():
    found = cells("<p>We have looked after this old orchard of 4,000 m² for three generations now.</p>", ["area"])
    assert (found["area"].value, found["area"].weak) == (4000, True)


def test_labels_that_no_word_file_knows_are_kept():
    found = cells("<dl><dt>Price</dt><dd>€5</dd><dt>Soil</dt><dd>Clay</dd><dt>Wells</dt><dd>2</dd></dl>", ["wells"])
    assert (found["wells"].value, found["soil"].value) == (2, "Clay")


def test_a_table_with_spanning_cells():
    html = """<table><tr><th>Town</th><th>Name</th><th>Area (ha)</th><th>Price (€)</th></tr>
      <tr><td rowspan="2">Getafe</td><td>North field</td><td>2.5</td><td>90,000<sup>a</sup></td></tr>
      <tr><td>South field</td><td>4</td><td>120,000</td></tr>
      <tr><td>Pinto</td><td>Old mill</td><td colspan="2">ask</td></tr></table>"""
    fields = ["title", "location", "area", "price"]
    found = read(page(html), fields)
    assert values(found, fields) == [
        {"title": "North field", "location": "Getafe", "area": 2.5, "price": 90_000},
        {"title": "South field", "location": "Getafe", "area": 4, "price": 120_000},
        {"title": "Old mill", "location": "Pinto"},
    ]
    assert found.records[0].cells["area"].unit == "ha"


@pytest.mark.parametrize("title", ["=1+1", "@SUM(A1)", "+34 600 123 456", "911", "東京", "&lt;b&gt;"])
def test_a_heading_is_the_title_whatever_it_says(title):
    cards = "".join(
        f'<article><h2><a href="/offer/{number}">{name}</a></h2><p>Sunny corner</p><p>€{number}0,000</p></article>'
        for number, name in enumerate(["Orchard", title, "Meadow"], 1)
    )
    shown = title.replace("&lt;", "<").replace("&gt;", ">")
    assert read(page(cards)).records[1].cells["title"].value == shown
    assert read(page("<p>€5</p>", title=shown), item=True).records[0].cells["title"].value == shown


def test_a_postcode_counts_nothing_whatever_its_town_is_called():
    found = cells("<p>250.000 €</p><p>61350 Bad Homburg</p>", ("price", "bathrooms"), "de")
    assert found["price"].value == 250_000 and "bathrooms" not in found


def test_decibels_and_hertz_need_no_label():
    found = cells("<p>€250</p><p>52 dB</p><p>144 Hz</p>", ("price", "noise", "refresh_rate"))
    assert (found["noise"].value, found["refresh_rate"].value) == (52, 144)
