"""Values of a card that have no label, or only a sign or a sentence for one."""

import pytest

from tests.extraction.reading import cells, column, records

NAMES = ["Alder", "Birch", "Cedar", "Damson", "Elder", "Fir"]
PEOPLE = ["Anna Quill", "Tobiah Wren", "Peter Okafor", "Sunniva Holt", "Maria Thorne", "Ansel Pike"]


def cards(inner, top="", attributes=lambda _: ""):
    shown = (
        f'<article {attributes(n)}><h2><a href="/see/{name}">{name}</a></h2>{inner(n)}</article>'
        for n, name in enumerate(NAMES)
    )
    return records(f"{top}<div>{''.join(shown)}</div>")


@pytest.mark.parametrize(
    ("markup", "key", "value"),
    [
        ("<span>v2.1.{n}</span>", "version", "v2.1.3"),
        ("<span>GPL-{n}.0</span>", "licence", "GPL-3.0"),
        ("<p>Grade {n} Technician</p>", "role", "Grade 3 Technician"),
        ("<p>01632 96000{n}</p>", "phone", "01632 960003"),
        ("<p>★★★★☆ 4.{n}</p>", "rating", 4.3),
        ("<p>Designed by Ada Quill and opened by the mayor of ward {n}.</p>", "designed by", "Ada Quill"),
        ("<p>A small pottery, {n}1 kilns, open all year.</p>", "kilns", 31),
        ('<span title="Forks">{n}2</span>', "forks", 32),
        ("<div><b>{n}4</b> <span>pitches</span></div>", "pitches", 34),
        ("<p><b>Soil</b> – clay {n}</p>", "soil", "clay 3"),
        ("<p>Soil: clay {n}. Aspect: south.</p>", "aspect", "south"),
        ("<p>Soil: clay {n} &nbsp; Aspect: south</p>", "aspect", "south"),
        ("<p>Start: the old mill</p><p>{n} km</p>", "start", "the old mill"),
        ("<p>It is heated and {n}0 metres long.</p>", "length", 30),
        ("<p>The mill has room for {n}0 guests and runs on {n},000 spindles.</p>", "spindles", 3000),
        ("<p>A lecture by Ada Quill, given in week {n}.</p>", "person", "Ada Quill"),
        ("<p>Added in v1.{n}.</p>", "added in", "v1.3"),
        (
            '<p><span class="label label-info">CSV</span> <span class="label label-info">PDF</span></p>',
            "format",
            "CSV, PDF",
        ),
        ('<p><span class="sr-only">Habitat</span>Marsh {n}</p>', "habitat", "Marsh 3"),
        ('<a class="button" href="https://tales.example/{n}">case study</a>', "case study", "https://tales.example/3"),
        ("<p>Soup · Serves {n}</p>", "serves", 3),
        ("<p>Soup · {n}0 min</p>", "duration", 30),
        ("<p>👤 Ada Quill</p><p>{n} May 2021</p>", "person", "Ada Quill"),
        ("<p>#wet #shade{n}</p>", "tags", "wet, shade3"),
        ("<p>Tuesday, Saturday</p><p>Stall {n}</p>", "day", "Tuesday, Saturday"),
        ("<p>Posted by Ada Quill on May {n}, 2021</p>", "author", "Ada Quill"),
        ("<p>ada{n} [at] wood.example</p>", "email", "ada3@wood.example"),
        ("<p>{n} High Street, York. Tel. 01632 96000{n}. Shut on Mondays.</p>", "phone", "01632 960003"),
        ("<p>{n} High Street, York. Tel. 01632 96000{n}.</p>", "location", "3 High Street, York"),
        ('<div aria-label="Rated {n} out of 5"></div><p>Soup</p>', "rating", 3),
        ('<img src="/badge.svg" alt="build: passing"><p>Soup {n}</p>', "build", "passing"),
        ('<a href="https://github.com/wood/{n}">Code</a>', "code", "https://github.com/wood/3"),
        ("<p>May 1{n} @ 7:30 pm</p>", "time", "7:30 pm"),
        ('<a href="/category/c{n}">Class {n}</a>', "category", "Class 3"),
        ('<div class="field--name-habitat">Marsh {n}</div>', "habitat", "Marsh 3"),
        ('<div class="habitat_x7Kq">Marsh {n}</div>', "habitat", "Marsh 3"),
        ("<p>1{n} Mill Lane<br>Norby<br>YO7 1ZZ<br>01632 960001</p>", "location", "13 Mill Lane, Norby, YO7 1ZZ"),
    ],
)
def test_a_value_is_named_by_what_it_shows(markup, key, value):
    assert column(cards(lambda n: markup.format(n=n)), key)[3] == value


def test_a_few_known_given_names_show_a_column_of_people():
    rows = cards(lambda n: f"<p>{PEOPLE[n]} (Guild {n})</p>")
    assert column(rows, "person") == PEOPLE
    assert column(rows, "affiliation")[1] == "Guild 1"


SOILS = ["Clay", "Loam", "Chalk"] * 2
FILTERS = {
    "menu": '<form><select name="soil"><option>Clay<option>Loam<option>Chalk</select></form>',
    "buttons": "<div><h4>Soil</h4><p><button>Clay</button><button>Loam</button><button>Chalk</button></p></div>",
}


@pytest.mark.parametrize("kind", FILTERS)
def test_a_filter_names_the_values_that_it_offers(kind):
    assert column(cards(lambda n: f"<p>{SOILS[n]}</p>", FILTERS[kind]), "soil") == SOILS


def test_a_cards_attribute_names_the_value_that_it_repeats():
    rows = cards(lambda n: f"<p>{SOILS[n]}</p>", attributes=lambda n: f'data-soil="{SOILS[n].lower()}"')
    assert column(rows, "soil") == SOILS


def test_ticks_and_crosses_answer_for_their_features():
    rows = cards(lambda n: f"<ul><li>{'✓✗'[n % 2]} Showers</li><li>✓ Shop</li></ul>")
    assert column(rows, "showers") == ["yes", "no"] * 3


def test_an_icon_that_only_some_cards_have_is_a_feature():
    rows = cards(lambda n: "<p>By the river</p>" + '<img src="/dog.svg" alt="Dogs welcome">' * (n % 2))
    assert column(rows, "features") == [None, "Dogs welcome"] * 3


def test_free_among_prices_is_a_price():
    assert column(cards(lambda n: f"<p>£{n}.50</p>" if n else "<p>Free</p>"), "price")[:2] == [0, 1.5]


def test_labels_take_turns_with_values_in_a_row_of_like_elements():
    row = "<div><span>Soil</span><span>Clay {0}</span><span>Aspect</span><span>Slope {0}</span></div>"
    assert column(cards(row.format), "aspect")[2] == "Slope 2"


def test_a_box_of_links_beside_an_item_is_none_of_its_facts():
    box = '<aside><h3>Popular</h3><ul><li><a href="/a">Alder</a></li><li><a href="/b">Birch</a></li></ul></aside>'
    found = cells(f"<p>Soil: clay</p>{box}")
    assert found["soil"].value == "clay"
    assert "popular" not in found


def test_a_mark_that_only_some_cards_bear_is_a_yes():
    rows = cards(lambda n: "<p>A hardy tree.</p>" + "<em>(protected)</em>" * (n < 2))
    assert column(rows, "protected") == ["yes", "yes", None, None, None, None]


def test_a_few_names_that_entries_share_are_rooms():
    rooms = ["Main Hall", "Garden Room"] * 3
    assert column(cards(lambda n: f"<p>{rooms[n]}</p>"), "room") == rooms


def test_unfamiliar_names_are_only_guessed_to_be_people():
    rows = cards(lambda n: f"<p>Tobiah {NAMES[n]}son</p>")
    assert (rows[0]["person"].value, rows[0]["person"].weak) == ("Tobiah Alderson", True)


def test_a_badge_in_a_heading_is_no_part_of_the_name():
    entry = '<div><h3>{0} walk <span class="badge">{1}</span></h3><p>Fee: £5</p></div>'
    rows = records("".join(entry.format(name, "Full" * (n % 2)) for n, name in enumerate(NAMES)))
    assert (column(rows, "title")[1], column(rows, "tags")[1]) == ("Birch walk", "Full")


def test_the_sites_author_in_a_side_column_is_not_the_items():
    author = '<div itemscope itemtype="https://schema.org/Person"><h3>Ann Reed</h3><p class="location">York</p></div>'
    found = cells(f"<aside>{author}<h3>Soil</h3><p>Clay</p></aside><p>An old orchard, with a few pears as well.</p>")
    assert found["soil"].value == "Clay"
    assert not any("York" in cell.text for cell in found.values())


def test_a_small_heading_may_hold_a_label_and_its_value():
    found = cells('<div><h4>Stage: Mature</h4>Planted by <a href="/ann">Ann Reed</a>.</div>')
    assert (found["stage"].value, found["planted by"].value) == ("Mature", "Ann Reed")


def test_a_year_that_closes_every_title_is_a_column():
    rows = records("".join(f"<div><h3>{name} (199{n})</h3><p>Fee: £5</p></div>" for n, name in enumerate(NAMES)))
    assert (column(rows, "title")[3], column(rows, "year")[3]) == ("Damson", 1993)


def test_jobs_that_no_word_file_knows_join_those_that_it_does():
    jobs = ["Senior Engineer", "Potter", "Librarian", "Glassblower", "Treasurer", "Cooper"]
    assert column(cards(lambda n: f"<p>{jobs[n]}</p>"), "role") == jobs


@pytest.mark.parametrize(
    ("markup", "key", "value"),
    [
        ("<pre>Status: Draft\nSoil: clay\nAspect: south</pre>", "soil", "clay"),
        ("<ul><li>Difficulty – Hard</li><li>Terrain – Moor</li></ul>", "terrain", "Moor"),
        ("<p><b>Soak</b> 10 hours <b>Feeds</b> 4</p>", "feeds", 4),
        ("<p><b>Publisher</b>: Heron Press | 585 pages</p>", "pages", 585),
        ("<div><p><i>Day pass</i><i>€32</i></p><p><i>Monthly</i><i>€352</i></p></div>", "day pass", 32),
        (
            "<div><div><span>✓</span><span>Shop</span></div><div><span>✕</span><span>Dogs</span></div></div>",
            "dogs",
            "no",
        ),
        ("<h3>How to apply</h3><p>Write to the estate. The closing date is 25 May 2027.</p>", "deadline", "2027-05-25"),
        ("<p>It was founded in 1991 by Ada Quill.</p>", "founded by", "Ada Quill"),
        ("<p>The club meets on Tuesdays at 7pm.</p>", "day", "Tuesdays"),
        (
            "<div><h2>Contact</h2><div>"
            "<address>1 Mill St<br>Salem, OR 97301</address><p>Fax: 1<br>Desk: 2</p></div></div>",
            "location",
            "1 Mill St, Salem, OR 97301",
        ),
    ],
)
def test_an_items_page_may_state_a_fact_in_many_ways(markup, key, value):
    assert cells(markup)[key].value == value


def test_a_street_with_no_number_is_only_a_guess_at_the_address():
    assert cards(lambda n: f'<p class="location">{NAMES[n]} Street</p>')[0]["location"].weak
