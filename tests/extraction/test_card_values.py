"""What a card or an item's page says with no label, and values that look like others."""
# ruff: noqa: E501

import json

import pytest

from tests.extraction.catalogues import page
from tests.extraction.reading import cells, column, read, records

NAMES = ["Alder", "Birch", "Cedar", "Damson"]


def cards(*facts):
    facts = facts * (4 // len(facts))
    return records("".join(
        f'<article><h2><a href="/p/{name}">{name} House</a></h2>{fact.replace("NAME", name.lower())}</article>'
        for name, fact in zip(NAMES, facts, strict=True)
    ))  # fmt: skip


def test_a_class_name_is_the_key_of_its_text():
    rows = cards('<span class="mb-2 card__style">Gothic</span>', '<span class="mb-2 card__style">Tudor</span>')
    assert column(rows, "style") == ["Gothic", "Tudor"] * 2


def test_a_text_with_no_class_has_one_key_in_every_card():
    rows = cards("<em>Gothic</em><p>€5</p>", "<b>Popular</b> <p>€6</p><em>Tudor</em>")
    key = next(key for key, cell in rows[0].items() if cell.value == "Gothic")
    assert column(rows, key) == ["Gothic", "Tudor"] * 2


def test_badges_and_tags_are_lists_with_all_their_values():
    rows = cards('<span class="badge">Moat</span><span class="badge">Maze</span>', '<a href="/tags/moat/">Moat</a>')
    assert [row["tags"].items for row in rows[:2]] == [("Moat", "Maze"), ("Moat",)]


def test_a_category_that_only_a_filter_script_reads():
    html = "".join(
        f'<div class="tile" data-category="{kind}"><a href="/p/{name}">{name} House</a><p>€5</p></div>'
        for name, kind in zip(NAMES, ["castle", "manor"] * 2, strict=True)
    )
    assert column(records(html), "category") == ["castle", "manor"] * 2


def test_links_behind_icons():
    first = cards("""<a href="https://twitter.com/NAME"><i></i></a><a href="mailto:NAME@house.example"><i></i></a>
      <a title="Website" href="https://NAME.example/"><svg></svg></a><a href="/plans/NAME.pdf">PDF</a>""")[0]
    assert {key: first[key].value.rpartition("/")[2] or first[key].value for key in ("twitter", "email", "website", "pdf")} == {
        "twitter": "alder", "email": "alder@house.example", "website": "https://alder.example/", "pdf": "alder.pdf",
    }  # fmt: skip


def test_a_date_that_is_laid_out_as_a_calendar_leaf():
    leaf = '<div class="when"><div class="day">14</div><div class="month">Aug</div><div class="year">2027</div></div>'
    assert column(cards(leaf), "date") == ["2027-08-14"] * 4


def test_a_labelled_value_is_whole():
    first = cards(
        "<dl><dt>Gardens</dt><dd>Rose</dd><dd>Herb</dd><dt>Lift</dt><dd><i class='icon-check'></i></dd><dt>Rooms</dt><dd>many</dd></dl>"
    )[0]
    assert first["gardens"].items == ("Rose", "Herb")
    assert (first["lift"].value, first["lift"].kind) == ("yes", "flag")
    assert (first["rooms"].value, first["rooms"].label) == ("many", "Rooms")


@pytest.mark.parametrize(
    "offer",
    [
        "<div><span>$50.00</span> <span>a month for 24 months</span></div><div>$1,200.00</div>",
        '<p class="price">From $50/mo</p><p>$1,200</p>',
        "<p>24 x $50</p><p>$1,200</p>",
        "<p>Reserve with a deposit of $120</p><p>$1,200</p>",
        "<p><b>$120</b> deposit</p><p>$1,200</p>",
        "<p>$50 a month or $1,200</p>",
        "<p>$1,200</p><p>or 4 interest-free payments of $300</p>",
    ],
)
def test_an_instalment_or_a_deposit_is_not_the_price(offer):
    assert column(cards(offer), "price") == [1200] * 4
    assert cells(offer)["price"].value == 1200


def test_a_rent_is_no_instalment_of_its_deposit():
    assert column(cards("<p>€900 a month</p><p>€1,800</p>"), "price") == [900] * 4


@pytest.mark.parametrize(
    ("mark", "state"),
    [
        ('<span class="badge">Sold</span>', "sold"),
        ("<p>Status: Sold STC</p>", "sold"),
        ("<div>UNDER OFFER</div>", "under offer"),
        ("<p>Detached · Reserved</p>", "reserved"),
        ("<p>Verkauft!</p>", "sold"),
        ('<img src="ribbon.png" alt="Sold">', "sold"),
        ('<span class="ribbon ribbon-sold"></span>', "sold"),
        ("<p>Out of stock</p>", "out of stock"),
        ("<p>Only 3 left in stock</p>", "in stock"),
        ("<p>Sold by Quill and Ness</p>", None),
        ("<p>Reserved parking for two cars</p>", None),
    ],
)
def test_a_state_of_sale_counts_wherever_the_card_says_it(mark, state):
    assert column(cards(f"<p>€5,000</p>{mark}", *["<p>€6,000</p>"] * 3), "availability") == [state, None, None, None]


def test_a_state_of_sale_in_a_title_or_a_table():
    html = "".join(
        f'<div><h2><a href="/p/{n}">{title}</a></h2><p>€5,000</p></div>'
        for n, title in enumerate(["SOLD – Barn", "Mill (reserved)", "Forge"])
    )
    assert column(records(html), "availability") == ["sold", "reserved", None]
    html = "<table><tr><th>Name</th><th>Price</th></tr><tr><td>Barn</td><td>Sold</td></tr><tr><td>Mill</td><td>€5</td></tr></table>"
    assert column(records(html), "availability") == ["sold", None]


def product(shown):
    offer = {"price": "280.00", "priceCurrency": "EUR", "availability": "https://schema.org/InStock"}
    data = json.dumps({"@type": "Product", "name": "Lamp", "offers": offer})
    return read(page(shown, title="Lamp", head=f'<script type="application/ld+json">{data}</script>')).records[0].cells


@pytest.mark.parametrize("shown", ["<p><del>€280.00</del> <ins>€224.00</ins></p>", "<p>Price: €224</p>", "<p>€224</p>"])
def test_what_the_page_shows_beats_stale_data(shown):
    assert product(shown)["price"].value == 224


def test_data_settles_what_the_page_leaves_unclear():
    assert product("<p>€12</p><p>Bulb not included</p><p>€280</p>")["price"].value == 280
    assert product("<p>€280</p><p>Sold out</p>")["availability"].value == "out of stock"


def test_a_cards_own_town_beats_the_heading_above_it():
    towns = ["Leeds", "Leeds", "Harrogate", "Selby"]
    html = "".join(
        f'<div><h3><a href="/p/{n}">House in Mill Lane</a></h3><p>{town}</p><p>£90,000</p></div>'
        for n, town in enumerate(towns)
    )
    assert column(records(f"<h2>Leeds</h2>{html}"), "location") == towns


def test_an_items_page_gives_its_byline_its_tags_and_its_headed_lists():
    found = cells("""<p><a href="/growers/ada-quill">Ada Quill</a> | Saturday 10:30 | Hall B</p>
      <p>A long walk among the old trees, with a tasting at the end of it, for which the growers bring the best of their year, and some of the worst too, for comparison.</p>
      <h3>Apples</h3><ul><li>Russet</li><li>Pippin</li></ul><hr><p><a rel="tag" href="/t/cider">Cider</a></p>""")
    assert [found[key].value for key in ("grower", "day", "time", "room")] == [
        "Ada Quill",
        "Saturday",
        "10:30",
        "Hall B",
    ]
    assert (found["apples"].items, found["tags"].items) == (("Russet", "Pippin"), ("Cider",))


def test_a_link_that_many_cards_share_is_a_category_and_one_worded_alike_is_a_caption():
    form = '<span class="stone"><a href="/{0}.html">{0}</a></span> <a href="https://maps.example/NAME">Floor plan</a>'
    rows = cards(form.format("Flint"), form.format("Granite"))
    assert column(rows, "stone") == ["Flint", "Granite"] * 2
    assert rows[1]["floor plan"].value == "https://maps.example/birch"


def test_an_icon_names_the_text_beside_it():
    rows = cards(*(f'<span class="info"><i class="fa fa-fw fa-tree"></i> {wood}</span>' for wood in ("Pine", "Larch")))
    assert column(rows, "tree") == ["Pine", "Larch"] * 2


@pytest.mark.parametrize(
    "shown", ["<p>1 h 30 min</p>", "<p>1:30:00</p>", '<p class="duration">90:00</p>', "<p>Running time: 90:00</p>"]
)
def test_a_duration(shown):
    assert (cell := cards(shown)[0]["duration"]).value == 90
    assert cell.unit == "minute"


def test_a_sentence_labels_its_dates():
    found = cells(
        '<p>It was planted in 1921, and was replanted on the <time datetime="1988-03-02">2 March 1988</time>.</p>'
    )
    assert (found["planted"].value, found["replanted"].value) == (1921, "1988-03-02")


def test_the_folder_of_a_link_is_a_category_where_folders_vary():
    html = "".join(
        f'<li><a href="/{folder}/{n}/">Apples, part {n}</a></li>' for n, folder in enumerate(["walks", "talks"] * 3)
    )
    assert column(records(f"<ul>{html}</ul>"), "category") == ["walks", "talks"] * 3
