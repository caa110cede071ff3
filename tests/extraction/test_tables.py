"""Tables of every build, and the types of their cells."""
# ruff: noqa: E501

import pytest

from bot.extraction.reader import read_page
from bot.language.lexicon import load_lexicon
from tests.extraction.catalogues import SITE, page
from tests.extraction.reading import column, records

MILLS = ["Alder Mill", "Birch Mill", "Cedar Mill", "Damson Mill"]


def row(*cells, tag="td"):
    return (
        "<tr>"
        + "".join(
            cell if str(cell).startswith("<t") and not str(cell).startswith("<ti") else f"<{tag}>{cell}</{tag}>"
            for cell in cells
        )
        + "</tr>"
    )


def table(labels, *rows):
    return f"<table>{row(*labels, tag='th')}{''.join(each if isinstance(each, str) else row(*each) for each in rows)}</table>"


def one_column(label, *values):
    rows = records(table(["Name", label], *zip(MILLS, values, strict=False)))
    return [next((cell for cell in each.values() if cell.label == label), None) for each in rows]


@pytest.mark.parametrize(
    ("label", "shown", "expected"),
    [
        ("Wheel", "4.5 m (15 ft)", (4.5, "m", None, None)),
        ("Wheel in metres (ft)", "4.5 (15)", (4.5, "m", None, None)),
        ("Sales (€ million)", "1.2", (1_200_000, "EUR", None, None)),
        ("Built in", "1790", (1790, None, None, None)),
        ("Worked", "1851–54", (1851, None, 1854, None)),
        ("Density", "1.125", (1.125, None, None, None)),
        ("Stones", '<span style="display:none">0007</span>7<sup><a href="#n1">[1]</a></sup>', (7, None, None, None)),
        ("Stones", "c. 1,200*", (1200, None, None, None)),
        ("Code", "007", ("007", None, None, None)),
        ("Code", "A-12", ("A-12", None, None, None)),
        ("Catalogue number", "Meal 009", ("Meal 009", None, None, None)),
        ("Beds", "ask the miller", ("ask the miller", None, None, None)),
        ("Open days", "7–9 May 2027", ("2027-05-07", None, "2027-05-09", "date")),
        ("Surveyed", '<time datetime="2026-03-02">last spring</time>', ("2026-03-02", None, None, "date")),
        ("Working", "Ja", ("yes", None, None, "flag")),
        ("Working", "No (since the flood)", ("no", None, None, "flag")),
        ("Working", '<i class="fa fa-check"></i>', ("yes", None, None, "flag")),
        ("Grinds", "<ul><li>Rye</li><li>Spelt</li></ul>", ("Rye, Spelt", None, None, "list")),
        ("Plan", '<a href="/plan/1"><img src="p.png"></a>', (f"{SITE}/plan/1", None, None, "link")),
        ("Write to", "post@mill.example", ("post@mill.example", None, None, "email")),
        ("Ring", "+44 1632 960123", ("+44 1632 960123", None, None, "phone")),
    ],
)
def test_a_cell_is_typed_by_its_form(label, shown, expected):
    cell = one_column(label, shown, shown, shown)[0]
    assert (cell.value, cell.unit, cell.end, cell.kind) == expected


def test_a_column_settles_its_doubtful_cells():
    assert one_column("Surveyed", "03/04/2020", "04/25/2020")[0].value == "2020-03-04"
    assert one_column("Surveyed", "03/04/2020", "25/04/2020")[0].value == "2020-04-03"
    assert [cell.value for cell in one_column("Tea room", "✓", "", "✓", "–")] == ["yes", "no", "yes", "no"]
    assert [cell and cell.value for cell in one_column("Stones", "4", "N/A", "2", "3 (one cracked)")] == [4, None, 2, 3]


def test_a_number_among_words_is_words():
    formats = one_column("Sacking", "Jute", '7" canvas', "Linen", '12" canvas')
    assert [cell.value for cell in formats] == ["Jute", '7" canvas', "Linen", '12" canvas']


def test_a_label_takes_a_field_only_if_it_is_that_fields_own():
    first = records(
        table(["Company", "Founded", "Founder", "Built"], *((name, 1990, "Ada Quill", 1880) for name in MILLS))
    )[0]
    assert {key: cell.label for key, cell in first.items()} == {
        "title": "", "company": "Company", "year": "Founded", "founder": "Founder", "built": "Built",
    }  # fmt: skip


def test_the_name_is_the_column_of_distinct_words_and_leads_to_the_rows_page():
    rows = records(
        table(["No.", "County", "Mill"], *((n, "Kent", f'<a href="/m/{n}">{name}</a>') for n, name in enumerate(MILLS)))
    )
    assert column(rows, "title") == column(rows, "mill") == MILLS
    assert rows[2]["link"].value == rows[2]["mill"].link == f"{SITE}/m/2"


def test_names_that_repeat_are_still_names_if_each_has_its_own_page():
    rows = records(
        table(["Opening", "Mill"], *((f'<a href="/j/{n}">Miller</a>', name) for n, name in enumerate(MILLS)))
    )
    assert column(rows, "title") == ["Miller"] * 4
    assert rows[3]["link"].value == f"{SITE}/j/3"


def test_several_header_rows_and_cells_that_span():
    rows = records(f"""<table><tr><th rowspan=2>Mill</th><th rowspan=2>River</th><th colspan=2>Sacks</th></tr>
      {row("1900", "1950", tag="th")}{row("<th>Alder Mill</th>", "<td rowspan=2>Wend</td>", 40, 12)}
      {row("<th>Birch Mill</th>", 55, 9)}{row("<th>Cedar Mill</th>", "Ash", 31, 0)}</table>""")
    assert column(rows, "river") == ["Wend", "Wend", "Ash"]
    assert column(rows, "sacks 1950") == [12, 9, 0]


def test_banners_are_sections_and_neither_repeated_headers_nor_totals_are_rows():
    rows = records(table(
        ["Mill", "River", "Stones"], row("<th colspan=3>Working</th>"), (MILLS[0], "Wend", 2), (MILLS[1], "Wend", 3),
        row("<th colspan=3>Ruined</th>"), row("Mill", "River", "Stones", tag="th"), (MILLS[2], "Ash", 1), ("Total", "", 6),
    ))  # fmt: skip
    assert column(rows, "title") == MILLS[:3]
    assert column(rows, "section") == ["Working", "Working", "Ruined"]


def test_like_tables_share_a_group_and_unlike_ones_do_not():
    mills = [table(["Mill", "Stones"], *((name, 2) for name in names)) for names in (MILLS[:2], MILLS[2:])]
    millers = table(["Miller", "Born", "Village"], ("Ada Quill", 1801, "Ely"), ("Tom Ness", 1822, "Soham"))
    html = f"<p>These are the water mills of the valley.</p><h2>North</h2>{mills[0]}<h2>South</h2>{mills[1]}<h2>People</h2>{millers}"
    found = read_page(page(html), SITE, load_lexicon())
    groups = {record.cells["title"].value: (record.group, record.cells["section"].value) for record in found.records}
    assert groups["Alder Mill"][0] == groups["Damson Mill"][0] != groups["Tom Ness"][0]
    assert [groups[name][1] for name in ("Alder Mill", "Damson Mill", "Tom Ness")] == ["North", "South", "People"]
    assert found.intro == "These are the water mills of the valley."


def test_a_date_takes_its_year_from_the_heading_above():
    rows = records("<h2>Open days 2027</h2>" + table(["Mill", "Day"], *((name, "3 May") for name in MILLS)))
    assert column(rows, "day") == ["2027-05-03"] * 4


def test_a_header_that_is_not_marked_as_one():
    html = "<table>" + row("Mill", "River", "Stones") + "".join(row(name, "Wend", 2) for name in MILLS) + "</table>"
    assert column(records(html), "stones") == [2] * 4


def test_a_list_folded_into_two_halves():
    rows = records(table(["Mill", "Stones"] * 2, (MILLS[0], 1, MILLS[2], 3), (MILLS[1], 2, MILLS[3], 4)))
    assert column(rows, "title") == MILLS
    assert column(rows, "stones") == [1, 2, 3, 4]


def test_a_comparison_has_its_items_across():
    rows = records(
        table(
            ["", *MILLS], ("Price", "€5", "€6", "€7", "€8"), ("Weight", *["2 kg"] * 4), ("Organic", "✓", "✗", "✓", "✓")
        )
    )
    assert column(rows, "title") == MILLS
    assert (rows[1]["price"].value, rows[1]["organic"].value) == (6, "no")


def test_the_cells_of_a_timetable_are_its_items():
    def talk(name):
        return f'<a href="/t/{name}">{name} flour</a> <span class="speaker">Dr {name}</span>'

    rows = records("<h2>Saturday 8 May 2027</h2>" + table(
        ["", "Main hall", "Room B"], ("09:00", talk("Rye"), f"<td rowspan=2>{talk('Oat')}</td>"), ("10:00", talk("Spelt")),
        ("11:00", "<td colspan=2>Lunch</td>"), ("12:00", "", talk("Corn")),
    ))  # fmt: skip
    assert [tuple(each[key].value for key in ("title", "time", "room", "speaker")) for each in rows] == [
        ("Rye flour", "09:00", "Main hall", "Dr Rye"),
        ("Oat flour", "09:00", "Room B", "Dr Oat"),
        ("Spelt flour", "10:00", "Main hall", "Dr Spelt"),
        ("Corn flour", "12:00", "Room B", "Dr Corn"),
    ]
    assert set(column(rows, "date")) == {"2027-05-08"}


def links(form):
    return "".join(form.format(f'<a href="/other/{n}">Another page {n}</a>') for n in range(12))


@pytest.mark.parametrize(
    "beside",
    [
        f"<h2>See also</h2><ul>{links('<li>{}</li>')}</ul>",
        f'<ol class="references">{links("<li>Quill, A. (1990). {}, p. 4.</li>")}</ol>',
        f'<table class="navbox"><tr><th>Mills</th><th>Rivers</th></tr>{links("<tr><td>{}</td><td>Wend</td></tr>")}</table>',
        "<ul>" + "".join(f'<li><a href="#part{n}">Chapter {n}</a></li>' for n in range(10)) + "</ul>",
        links(
            "<p>The valley has long been known for its flour, as is told on {} and in the parish books, which few have read.</p>"
        ),
        table(["Ticket", "Price"], ("Early bird", "€20"), ("Standard", "€30"), ("Student", "€10")),
    ],
)
def test_what_stands_beside_a_table_and_holds_no_items(beside):
    assert column(records(table(["Mill", "Stones"], *((name, 2) for name in MILLS)) + beside), "title") == MILLS


def test_an_article_on_one_thing_gives_its_table_and_itself():
    facts = "".join(
        row(f"<th>{label}</th>", value)
        for label, value in [("Born", "3 May 1801"), ("Town", "Ely"), ("Trade", "Millwright"), ("Height", "180 cm")]
    )
    html = f"<table>{facts}</table>{'<p>She built mills all her life.</p>' * 40}" + table(
        ["Mill", "Stones"], *((name, 2) for name in MILLS)
    )
    assert column(records(html, title="Ada Quill"), "title") == [*MILLS, "Ada Quill"]


def test_the_rows_under_a_total_are_no_items():
    mills = [(f"{name} {n}", n) for name in MILLS for n in (1, 2)]
    rows = records(table(["Mill", "Stones"], *mills, ("Total", 12), ("Share in use", 75)))
    assert column(rows, "title") == [name for name, _ in mills]


def test_a_tinted_row_with_one_bold_cell_opens_a_section():
    divider = '<tr style="background:#eee"><td><b>{}</b></td><td></td><td></td></tr>'.format
    mills = [(name, "Norby", 4) for name in MILLS]
    rows = records(table(["Mill", "Village", "Stones"], divider("Upper"), *mills[:2], divider("Lower"), *mills[2:]))
    assert column(rows, "title") == MILLS
    assert [each["section"].text.split()[-1] for each in rows] == ["Upper", "Upper", "Lower", "Lower"]


def test_a_symbol_is_not_taken_for_a_blank():
    rows = records(table(["Name", "Symbol"], *zip(MILLS, ["Li", "Na", "NA", "K"], strict=True)))
    assert column(rows, "symbol") == ["Li", "Na", None, "K"]
