"""Lists that were typed rather than generated: headed sections, terms, single lines and flat runs."""
# ruff: noqa: E501

import pytest

from tests.extraction.catalogues import SITE
from tests.extraction.reading import column, records

CHOIRS = [
    ("Alder Singers", "Leeds", 1987), ("Birch Voices", "York", 2004), ("Cedar Consort", "Bristol", 1962),
    ("Damson Chorus", "Oxford", 2011), ("Elm Quartet", "Norwich", 1999), ("Fir Glee Club", "Exeter", 1931),
]  # fmt: skip
NAMES, TOWNS, YEARS = map(list, zip(*CHOIRS, strict=True))


def each(form, outer="{}", choirs=CHOIRS):
    return outer.format("".join(form.format(name=name, town=town, year=year, n=year) for name, town, year in choirs))


LAYOUTS = {
    "headed sections": each("<h3>{name}</h3><p>Town: {town}</p><p>Founded: {year}</p>"),
    "headings in wrappers": each('<div class="heading"><h3>{name}</h3></div><ul><li>Town: {town}</li><li>Founded: {year}</li></ul>'),
    "sections": each("<section><h2>{name}</h2><p><b>Town</b> {town}<br><b>Founded</b> {year}</p></section>"),
    "folded sections": each("<details><summary>{name}</summary><p>Town: {town}</p><p>Founded: {year}</p></details>"),
    "terms": each("<dt>{name}</dt><dd>Town: {town}</dd><dd>Founded: {year}</dd>", "<dl>{}</dl>"),
    "bold lines": each("<p><strong>{name}</strong></p><p>Town: {town}</p><p>Founded: {year}</p>"),
    "paragraphs": each("<p><b>{name}</b><br>Town: {town}<br>Founded: {year}</p>"),
    "plain paragraphs": each("<p>{name}<br>Town: {town}<br>Founded: {year}</p>"),
    "flat siblings": each('<div class="name">{name}</div><div class="town">{town}</div><div class="year">{year}</div>', "<div>{}</div>"),
    "between rules": "<hr>".join(each("<div>{name}</div><div>Town: {town}</div><div>Founded: {year}</div>", choirs=[one]) for one in CHOIRS),
    "lines with dashes": each("<li>{name} – {town} – {year}</li>", "<ul>{}</ul>"),
    "lines with commas": each("<li>{name}, {town}, {year}</li>", "<ol>{}</ol>"),
    "lines with brackets": each("<p>{name} ({town}, {year})</p>"),
    "linked lines": each('<li><a href="/choir/{n}">{name}</a>, {town} ({year})</li>', "<ul>{}</ul>"),
    "a chronicle": each("<li>{year}: <b>{name}</b>, {town}</li>", "<ul>{}</ul>"),
    "line breaks": each("{name} | {town} | {year}<br>", "<p>{}</p>"),
    "a table with no header": each("<tr><td>{name}</td><td>{town}</td><td>{year}</td></tr>", "<table>{}</table>"),
    "a sheet under each heading": each("<h3>{name}</h3><table><tr><th>Town</th><th>Founded</th></tr><tr><td>{town}</td><td>{year}</td></tr></table>"),
    "a table each": each("<table><tr><th colspan=2>{name}</th></tr><tr><th>Town</th><td>{town}</td></tr><tr><th>Founded</th><td>{year}</td></tr></table>"),
    "a heading over each table": each("<h3>{name}</h3><table><tr><td>Town</td><td>{town}</td></tr><tr><td>Founded</td><td>{year}</td></tr></table>"),
    "a table of two rows each": each("<tr><td colspan=2><b>{name}</b></td></tr><tr><td>Town: {town}</td><td>Founded: {year}</td></tr>", "<table>{}</table>"),
    "names between line breaks": each("<b>{name}</b><br>Town: {town}<br>Founded: {year}<br><br>", "<div>{}</div>"),
    "labelled names": each("<p>Name: {name}<br>Town: {town}<br>Founded: {year}</p>"),
    "terms for names": each("<dl><dt>Town</dt><dd>{town}</dd><dt>Name</dt><dd>{name}</dd><dt>Founded</dt><dd>{year}</dd></dl>"),
    "labelled lines": each("<li>{name} (town: {town}; founded: {year})</li>", "<ul>{}</ul>"),
    "pictures with captions": each('<figure><img src="c.jpg"><figcaption>{name}<br><small>{town}, {year}</small></figcaption></figure>'),
    "a grid with a header": "<div><div><div>Choir</div><div>Town</div><div>Founded</div></div>" + each("<div><div>{name}</div><div>{town}</div><div>{year}</div></div>") + "</div>",
    "nested facts": each("<li>{name}<ul><li>Town: {town}</li><li>Founded: {year}</li></ul></li>", "<ul>{}</ul>"),
}  # fmt: skip


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout(layout):
    rows = records("<p>Every choir that sang at the spring meeting.</p>" + LAYOUTS[layout])
    assert [column(rows, key) for key in ("title", "location", "year")] == [NAMES, TOWNS, YEARS]


@pytest.mark.parametrize(
    "form",
    ["<dt>{name}</dt><dd>They sing rounds on Mondays.</dd>", "<h2>{name}</h2><p>They sing rounds on Mondays.</p>"],
)
def test_names_over_prose(form):
    rows = records(each(form, "<dl>{}</dl>" if "dt" in form else "{}"))
    assert column(rows, "title") == NAMES
    assert "They sing rounds on Mondays." in [cell.value for cell in rows[0].values()]


def test_a_bare_list_under_its_headings():
    halves = [
        each('<li><a href="/choir/{n}">{name}</a></li>', "<ul>{}</ul>", part) for part in (CHOIRS[:3], CHOIRS[3:])
    ]
    rows = records(f"<h2>England</h2><h3>North</h3>{halves[0]}<h3>South</h3>{halves[1]}")
    assert column(rows, "title") == NAMES
    assert [row["section"].items for row in rows[2:4]] == [("England", "North"), ("England", "South")]
    assert rows[0]["link"].value == f"{SITE}/choir/1987"


def test_a_bare_list_with_no_links():
    names = [f"{tree} {kind}" for tree in ("Alder", "Birch", "Cedar") for kind in ("Singers", "Voices", "Chorus")]
    assert column(records("<ul>" + "".join(f"<li>{name}</li>" for name in names) + "</ul>"), "title") == names


def test_lines_with_a_description_and_marks():
    form = '<li><a href="https://c{n}.example/">{name}</a> - Sings rounds and catches for anyone who asks. (<a href="https://files.example/{n}">Recordings</a>) <code>Mixed</code> <code>{town}</code></li>'
    first = records(each(form, "<ul>{}</ul>"))[0]
    assert (first["title"].value, first["website"].value) == ("Alder Singers", "https://c1987.example/")
    assert first["recordings"].value == "https://files.example/1987"
    assert first["description"].value.startswith("Sings rounds")
    assert "Mixed" in {item for cell in first.values() for item in cell.items or [cell.value]}


CARD = '<div class="gig"><h4><a href="/gig/{n}">{name}</a></h4><span>19:30</span> <span>€12</span></div>'


@pytest.mark.parametrize(
    "form",
    [
        '<div><div class="day-header">Friday</div>{}<div class="day-header">Saturday</div>{}</div>',
        "<p><b>Friday</b></p>{}<p><b>Saturday</b></p>{}",
        '<ul><li><a href="#a">Friday</a></li><li><a href="#b">Saturday</a></li></ul>'
        '<div id="a" class="tab-pane">{}</div><div id="b" class="tab-pane" style="display:none">{}</div>',
        "<ul><li>Friday<div>{}</div></li><li>Saturday<div>{}</div></li></ul>",
    ],
)
def test_the_day_or_tab_that_a_card_sits_under(form):
    rows = records(form.format(each(CARD, choirs=CHOIRS[:3]), each(CARD, choirs=CHOIRS[3:])))
    assert column(rows, "section") == ["Friday"] * 3 + ["Saturday"] * 3
    assert set(column(rows, "time")) == {"19:30"}


def test_the_chapters_of_an_article_are_no_list():
    chapters = ["Introduction", "Early history", "The war years", "Repertoire", "Recordings", "Legacy"]
    assert len(records("".join(f"<h2>{name}</h2><p>{'The choir sang on and on. ' * 12}</p>" for name in chapters))) <= 1


@pytest.mark.parametrize(
    ("heading", "fact", "key", "value"),
    [("Saturday 8 May 2027", "", "date", "2027-05-08"), ("2027", "<p>Date: 8 May</p>", "date", "2027-05-08"), ("2027", "", "year", 2027)],
)  # fmt: skip
def test_a_heading_dates_what_stands_under_it(heading, fact, key, value):
    rows = records(f"<h2>{heading}</h2>" + each(CARD.replace("</div>", f"{fact}</div>")))
    assert column(rows, key) == [value] * 6


def test_a_table_of_contents_is_no_part_of_a_list_that_is_built_like_it():
    contents = "<ul>" + "".join(f'<li><a href="#{part}">Part {part}</a></li>' for part in "ABC") + "</ul>"
    assert column(records(contents + each('<li><a href="/choir/{n}">{name}</a></li>', "<ul>{}</ul>")), "title") == NAMES


def test_a_short_programme_with_no_links_is_a_list():
    form = '<div><span class="time">1{n}:00–1{n}:45</span><h3>{name}</h3><span class="location">{town}</span><span class="cost">£8 (£5 concessions)</span></div>'
    sessions = [form.format(n=n, name=name, town=town) for n, (name, town, _) in enumerate(CHOIRS)]
    rows = records(
        f"<h2>Friday 7 May 2027</h2>{''.join(sessions[:3])}<h2>Saturday 8 May 2027</h2>{''.join(sessions[3:])}"
    )
    assert column(rows, "title") == NAMES
    assert column(rows, "price") == [8] * 6
    free = records("".join(sessions).replace("£8 (£5 concessions)", "Free", 1))[0]["price"]
    assert (free.value, free.unit) == (0, "GBP")


def test_the_letters_of_an_index_are_no_records():
    letters = "".join(f'<li><a href="/a-to-z/{letter}">{letter}</a></li>' for letter in "ABCD")
    assert records(f"<ul>{letters}</ul>") == []
    names = each('<li><a href="/choir/{n}">{name}</a></li>', "<ul>{}</ul>")
    assert column(records(f"<ul>{letters}</ul>{names}"), "title") == NAMES


def test_a_long_list_of_unlinked_fact_sheets_is_not_one_item():
    sheet = "<div><h2>Almanac {n}</h2><ul><li>ID: {n}</li><li>Author: Ada Quill</li><li>Publisher: Fen Press {n}</li><li>Year: 19{n}</li><li>Keywords: tides, moons</li></ul></div>"
    rows = records("".join(sheet.format(n=n) for n in range(10, 40)))
    assert column(rows, "title") == [f"Almanac {n}" for n in range(10, 40)]
