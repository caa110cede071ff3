"""Requests against lists of lists, diaries, and pages whose titles don't name their site."""

import pytest

from tests.criteria.rows import NO, UNSURE, YES, Outcome, table
from tests.extraction.catalogues import page
from tests.extraction.reading import column, records

PRESSES = {
    "Ashgrove": [("Early Frost", 4.5), ("Long Ladder", 8), ("Windfall", 5), ("Old Gate", 6)],
    "Brook Farm": [("Red Streak", 7), ("Slow Mule", 3.5), ("Barn Owl", 5.5), ("Top Field", 6.5)],
    "Cold Harbour": [("Night Jar", 9.2), ("Tin Cup", 4), ("Half Moon", 5), ("Last Load", 6)],
}


def presses(facts=""):
    def item(press, ciders):
        entries = "".join(f"<li><h3>{name}</h3><p>Dry and still, {share}%</p></li>" for name, share in ciders)
        return f'<li class="press"><a href="http://{press[:3]}.example/"><h2>{press}</h2></a>{facts}<ul>{entries}</ul></li>'

    return f"<ul>{''.join(item(*each) for each in PRESSES.items())}</ul>"


def test_the_entries_of_a_list_of_lists_are_the_rows():
    rows = records(presses(), title="Ciders")
    assert column(rows, "title") == [name for ciders in PRESSES.values() for name, _ in ciders]
    assert column(rows, "press") == [press for press, ciders in PRESSES.items() for _ in ciders]


def test_outer_items_with_facts_of_their_own_stay_the_rows():
    rows = records(presses("<p>Town: Hereford</p><p>Founded: 1950</p><p>Staff: 12</p>"), title="Presses")
    assert column(rows, "title") == list(PRESSES)


def test_a_closing_percentage_answers_a_limit_on_an_abbreviation():
    outcome = Outcome("ciders with 7% ABV or more. Columns: name, abv", page(presses(), title="Ciders"))
    assert outcome.having(YES) == ["Long Ladder", "Night Jar", "Red Streak"]
    assert len(outcome.having(NO)) == 9
    assert outcome.labels["abv"] == "Percentage (%)"


def test_a_diary_is_one_list_across_its_paragraphs():
    rows = records(
        """<h2>À venir</h2><ul><li>3 mai 2027, 20h. Les Merles. Salle Bleue, Lyon.</li>
        <li>9 juin 2027, 9h30. Les Merles. Halle St. Roch, Nantes.</li></ul>
        <h2>2026</h2><p>4 avril 2026, 17h et 21h. Les Merles. Le Hangar, Lille.<br>
        2 mars 2026. Duo Sureau. Grange aux Loups.<br>1 février 2026. Le Vieux Moulin, Dijon.</p>""",
        "fr",
    )
    assert column(rows, "title") == ["Les Merles"] * 3 + ["Duo Sureau", "Le Vieux Moulin"]
    assert column(rows, "date") == ["2027-05-03", "2027-06-09", "2026-04-04", "2026-03-02", "2026-02-01"]
    assert column(rows, "time") == ["20:00", "09:30", "17:00", None, None]
    assert column(rows, "location") == [
        "Salle Bleue, Lyon", "Halle St. Roch, Nantes", "Le Hangar, Lille", "Grange aux Loups", "Le Vieux Moulin, Dijon",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("header", "holds"),
    [
        ('<h1><a href="/">Loom Week</a></h1>', YES),
        ('<a href="/"><img src="logo.png" alt="Loom Week"></a>', YES),
        ('<a href="/friends/"><img src="logo.png" alt="Loom Week"></a>', UNSURE),
    ],
)
def test_the_masthead_speaks_for_every_row(header, holds):
    html = table("Class|Room\nDyeing|A\nSpinning|B\nFelting|C", "Classes")
    outcome = Outcome("classes at Loom Week", html.replace("<body>", f"<body><header>{header}</header>"))
    assert len(outcome.having(holds)) == 3
