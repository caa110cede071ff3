"""Requests and tables whose words differ in ways that a person reads past."""

import pytest

from bot.criteria.evaluator import Evaluator
from bot.criteria.groups import chosen_records
from bot.criteria.rows import Row
from bot.extraction.page import Cell, Record
from bot.extraction.reader import read_page
from bot.language.criteria import Feature, Value
from bot.language.requests.parser import read_request
from tests.criteria.rows import LEXICON, NO, TODAY, YES, Outcome, table

KIOSKS = table(
    """
    Kiosk | District | Goods | Tastewise | Crumbly
    Alder Kiosk | North | Tea and coffee | 4.5/5 | 61
    Birch Kiosk | South | Coffee | 3.9/5 | 88
    Cedar Kiosk | North | Coffee | 4/5 | 93
    Damson Kiosk | West | Tea and coffee | 2.5/5 | 40
    """,
    heading="Kiosks in Leeds",
)


def records(text):
    return read_page(table(text), "http://list.example/", LEXICON).records


@pytest.mark.parametrize(
    ("asked", "names"),
    [
        ("kiosks in Leeds's north district", "Alder Cedar"),
        ("kiosks in Leeds's south or west district", "Birch Damson"),
        ("kiosks outside Leeds's north district", "Birch Damson"),
        ("kiosks that stock tea", "Alder Damson"),
        ("kiosks that don't stock tea", "Birch Cedar"),
        ("kiosks with 4 or higher on Tastewise", "Alder Cedar"),
        ("kiosks with over 80 on the Crumbly index", "Birch Cedar"),
    ],
)
def test_the_rows_that_a_person_would_choose(asked, names):
    outcome = Outcome(asked, KIOSKS)
    assert sorted(name.split()[0] for name in outcome.having(YES)) == names.split()
    assert len(outcome.having(NO)) == 2


@pytest.mark.parametrize("place", ["King's Lynn", "St John's", "Bishop's Stortford", "Martha's Vineyard"])
def test_an_apostrophe_in_a_name_parts_nothing(place):
    brief = read_request(f"kiosks in {place}", LEXICON)
    assert (brief.place, brief.criteria) == (place, ())


def test_a_noun_is_no_idle_verb_and_a_shop_is_no_scale():
    assert read_request("pubs with a play area", LEXICON).criteria == (Feature(name="play area"),)
    assert Feature(name="field") not in read_request("schools, playing field", LEXICON).criteria
    assert read_request("firms that carry out repairs", LEXICON).criteria == (Feature(name="carry out repairs"),)
    assert Value(value="Bidwell") in read_request("kettles under 50 on Bidwell", LEXICON).criteria


@pytest.mark.parametrize("limit", ["15 kWh/100 km", "15 kWh per 100 km", "15 kWh/100km"])
def test_a_unit_per_hundred_of_another_is_one_unit(limit):
    rows = "Van | kWh/100 km | Range (km)\nAnt | 14.2 | 300\nBee | 18.0 | 12\nCicada | 12.9 | 410"
    outcome = Outcome(f"vans under {limit}", table(rows, "Vans"))
    assert (sorted(outcome.having(YES)), outcome.having(NO)) == (["Ant", "Cicada"], ["Bee"])
    assert next(cell for cell in records(rows)[0].cells.values() if cell.value == 14.2).unit != "km"


@pytest.mark.parametrize(
    ("asked", "label", "value", "is_bound"),
    [
        ("circumference", "Circ.", "4", True),
        ("circumference", "Circus", "4", False),
        ("storeys", "Floors", "4", True),
        ("comfort rating", "Comfort", "4", True),
        ("comfort change", "Comfort", "4", False),
        ("pages", "Extent", "4 pp", True),
    ],
)
def test_a_column_under_a_shorter_name(asked, label, value, is_bound):
    rows = "\n".join(f"Thing {n} | {n}{value}" for n in range(1, 5))
    outcome = Outcome(f"things. Columns: name, {asked}", table(f"Name | {label}\n{rows}"))
    assert outcome.labels[asked] == (label if is_bound else None)


def test_the_pages_own_conversion_is_kept():
    items = records("Mast | Height\nAlder | 98 ft (30 m)\nBirch | 66 ft (1921)\nCedar | 131 ft (40 m)")
    evaluator = Evaluator(read_request("masts. Columns: name, height (m)", LEXICON), LEXICON, TODAY)
    binding = evaluator.bind(evaluator.layout_of(items))
    made = [evaluator.fill(Row(each), binding).made.get("height") for each in items]
    assert [each and (each.quote.value, each.quote.unit) for each in made] == [(30, "m"), None, (40, "m")]


@pytest.mark.parametrize("label", ["Time", "Length", "Mins"])
@pytest.mark.parametrize("limit", ["longer than 4 minutes", "longer than 4:00", "lasting over 4 minutes"])
def test_what_is_asked_makes_a_length_of_a_time(label, limit):
    outcome = Outcome(f"tunes {limit}", table(f"Title | {label}\nAlder | 3:47\nBirch | 5:03\nCedar | 4:31", "Tunes"))
    assert (sorted(outcome.having(YES)), outcome.having(NO)) == (["Birch", "Cedar"], ["Alder"])


def test_a_nameless_box_of_facts_does_not_displace_the_list():
    tunes = records("Title | Key\nAlder Reel | D\nBirch Jig | G\nCedar Air | A")
    box = Record({"duration": Cell(40.0, "40 min", "minute", label="Duration")}, "", "page")
    brief = read_request("tunes longer than 4 minutes. Columns: title, duration", LEXICON)
    assert chosen_records(Evaluator(brief, LEXICON, TODAY), [*tunes, box]) == tunes


RADIOS = table(
    """
    Station | Format | Frequency | Mast height | Listeners (2010) | Listeners (2020) | U.K. region | Note
    Alder | Classic hits | 88.1 | 120 | 900 | 1500 | North | Running again
    Birch | Oldies | 97.5 | 210 | 1400 | 800 | South | Our longest-running show
    Cedar | Classic rock | 89.9 | 95 | 300 | 2400 | South | Sold
    Damson | Top hits | 104.2 | 160 | 2000 | 700 | North | Sold
    """,
    heading="Stations",
)


@pytest.mark.parametrize(
    ("asked", "names"),
    [
        ("classic hits or oldies stations", "AB"),
        ("rock or classic hits stations", "AC"),
        ("classic hits or rock stations", "AC"),
        ("stations below 90 MHz", "AC"),
        ("stations with a mast height over 150 m", "BD"),
        ("stations with a mast height over 500 ft", ""),  # the column may be in metres
        ("stations with over 1,000 listeners", "AC"),
        ("stations with over 1,000 listeners in 2010", "BD"),
        ("stations in the North UK region on list.example", "AD"),
        ("stations that are still running", "A"),
        ("Look at the radio table on list.example. Which stations are below 90 MHz?", "AC"),
    ],
)
def test_the_list_settles_what_the_words_leave_open(asked, names):
    assert "".join(sorted(name[0] for name in Outcome(asked, RADIOS).having(YES))) == names


def test_a_named_table_is_the_only_one_that_counts():
    def part(name, *rows):
        cells = "".join(f"<tr><td>{each}</td><td>{60 + n}</td></tr>" for n, each in enumerate(rows))
        return f"<h2>{name}</h2><table><tr><th>Player</th><th>Points</th></tr>{cells}</table>"

    page = f"<main><h1>Players</h1>{part('Junior', 'Ann Teal', 'Joe Reed')}{part('Senior', 'Ida Quill', 'Tom Vetch')}"
    outcome = Outcome("In the junior rankings on list.example, who has over 50 points?", page)
    assert sorted(outcome.having(YES)) == ["Ann Teal", "Joe Reed"]


def test_the_largest_is_so_by_the_one_number_that_is_asked():
    page = table("Town | Area (km²) | Population\nAsh | 90 | 400\nBox | 10 | 9000\nFir | 50 | 700", "Towns")
    assert Outcome("the largest towns. Columns: town, population", page).having(YES) == ["Box", "Fir", "Ash"]
    assert Outcome("the largest towns. Columns: town, area", page).having(YES) == ["Ash", "Fir", "Box"]


def test_a_type_column_outweighs_the_heading():
    page = table("Name | Type\nAsh | Café\nBox | Restaurant\nFir | Restaurant\nYew | Bar", "Restaurants")
    assert Outcome("restaurants", page).having(YES) == ["Box", "Fir"]


def test_a_named_list_that_has_nothing_of_what_was_asked_is_not_the_subject():
    page = table("Name | Desk\nAnn Teal | North\nJoe Reed | South\nIda Quill | West", "Our team")
    assert Outcome("bursaries. Columns: name, deadline, sponsor", page).having(YES) == []
    assert len(Outcome("clerks. Columns: name, desk, sponsor", page).having(YES)) == 3


@pytest.mark.parametrize(
    ("asked", "label"),
    [("who built it", "Builder"), ("withdrawal date", "Withdrawn"), ("gross tonnage", "GT"), ("formats", None)],
)
def test_a_column_by_another_form_of_its_word(asked, label):
    rows = "\n".join(f"Ship {n} | {'A' * n}dam Yard | 190{n} | 195{n} | {n}00" for n in range(1, 5))
    outcome = Outcome(f"ships. Columns: name, {asked}", table(f"Name | Builder | Created | Withdrawn | GT\n{rows}"))
    assert list(outcome.labels.values())[1] == label


def test_either_of_two_places_counts_though_one_holds_a_namesake_of_the_other():
    page = table("Mill | City | State\nAsh | Kenosha | Wisconsin\nElm | Ames | Iowa\nOak | Peoria | Illinois")
    assert sorted(Outcome("mills in Wisconsin or Iowa on list.example", page).having(True)) == ["Ash", "Elm"]
