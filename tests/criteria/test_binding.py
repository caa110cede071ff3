import pytest

from bot.criteria.evaluator import Evaluator
from bot.extraction.page import Cell
from bot.language.brief import Correction
from bot.language.requests.parser import read_request
from tests.criteria.rows import LEXICON, TODAY, UNSURE, YES, Outcome, record, table

MILLS = table(
    """
    Mill | Village | Founded | Founder | Grinding stones | Wheel diameter (m) | Pond area (ha) | Status | Tea room
    Alder Mill | Norby | 1788 | Ida Quill | 4 | 6.5 | 1.2 | Working | Yes
    Birch Mill | Sutby | 1840 | Tom Reed | 2 | 3.1 | 0.4 | Not working | No
    Cedar Mill | Norby | 1902 | Ann Sedge | 3 | 4.8 | 2.5 | Working | No
    Damson Mill | Westby | 1851 | Joe Teal | 6 | 7.0 | 0.9 | Ruin | Yes
    Elder Mill | Sutby | | Eve Vetch | 1 | 2.2 | 0.1 | Working |
    """,
    heading="Water mills of the valley",
)


@pytest.mark.parametrize(
    ("asked", "label"),
    [
        ("founder", "Founder"),
        ("founded", "Founded"),
        ("established", "Founded"),
        ("year of foundation", "Founded"),
        ("stones", "Grinding stones"),
        ("number of grinding stones", "Grinding stones"),
        ("diameter", "Wheel diameter (m)"),
        ("size", "Pond area (ha)"),
        ("villages", "Village"),
        ("town", "Village"),
        ("name", "Mill"),
        ("pond depth", None),
        ("owner", None),
    ],
)
def test_a_column_is_bound_by_its_label(asked, label):
    assert Outcome(f"mills. Columns: {asked}, status", MILLS).labels[asked] == label


@pytest.mark.parametrize(
    ("asked", "header", "label"),
    [
        ("callsign", "Call sign | Band", "Call sign"),
        ("colour", "Petal color | Petal count", "Petal color"),
        ("CFP deadline", "Call for papers closes | Venue", "Call for papers closes"),
        ("max load", "Maximum load | Minimum load", "Maximum load"),
        ("opening date", "Closing date | Notes", None),
        ("load in 2020", "Load (2010) | Load (2020)", "Load (2020)"),
        ("gorge", "Valley | Notes", "Valley"),
    ],
)
def test_spellings_abbreviations_and_values(asked, header, label):
    rows = "\n".join(f"Thing {n} | Deep{n} Gorge | note {n}" for n in range(4))
    assert Outcome(f"things. Columns: name, {asked}", table(f"Name | {header}\n{rows}")).labels[asked] == label


def test_a_founder_is_never_filled_from_a_year():
    page = table("Firm | Founded | Town\nAsh Ltd | 1990 | Norby\nBox Ltd | 1985 | Sutby\nFir Ltd | 2001 | Norby")
    assert Outcome("firms. Columns: firm, founder", page).labels["founder"] is None


@pytest.mark.parametrize(
    ("wanted", "matches", "unsure"),
    [
        ("mills with at least 4 stones", "DA", ""),
        ("mills larger than 10,000 m²", "CA", ""),
        ("mills with a wheel diameter under 15 ft", "EB", ""),
        ("mills before 1850", "AB", "E"),
        ("mills established between 1840 and 1860", "BD", "E"),
        ("working mills", "ACE", ""),
        ("working water mills in Norby", "AC", ""),
        ("mills whose status is ruin", "D", ""),
        ("mills in Norby or Westby", "ACD", ""),
        ("mills, except those in Sutby", "ACD", ""),
        ("mills with a tea room", "AD", "E"),
        ("mills without a tea room", "BC", "E"),
        ("mills founded by Tom Reed", "B", ""),
        ("haunted mills", "", "ABCDE"),
        ("mills with at least 4 millers", "", "ABCDE"),
    ],
)
def test_each_kind_of_criterion_in_the_order_of_its_number(wanted, matches, unsure):
    outcome = Outcome(wanted, MILLS)
    assert "".join(name[0] for name in outcome.having(YES)) == matches
    assert "".join(sorted(name[0] for name in outcome.having(UNSURE))) == unsure


def test_two_equally_good_columns_count_only_where_they_agree():
    page = table("Pump | Summer output | Winter output\nAsh | 10 | 12\nBox | 3 | 14\nFir | 2 | 4")
    outcome = Outcome("pumps with an output over 5", page)
    assert (outcome.having(YES), outcome.having(UNSURE)) == (["Ash"], ["Box"])
    assert "Summer output or Winter output" in outcome.verdicts["Box"].reason


def test_the_only_column_of_a_type_is_not_taken_if_it_measures_something_else():
    page = table("Tarn | Elevation (m)\nAsh Tarn | 410\nBox Tarn | 150\nFir Tarn | 620")
    assert len(Outcome("tarns deeper than 200 m", page).having(UNSURE)) == 3
    assert len(Outcome("tarns above 200 m", page).having(YES)) == 2


FLEET = """
Name | Type | Security level | Flag
Aster | Harbour tug | High | Norway
Briar | Ferry | Low | Greece
Clove | Ocean tug | Low | Greece
Daisy | Dredger | High | Malta
"""


@pytest.mark.parametrize(
    ("wanted", "heading", "matches"),
    [
        ("tugs", "Our fleet", "AC"),
        ("vessels", "Our fleet", "ABCD"),
        ("Greek vessels", "Our fleet", "BC"),
        ("high security vessels", "Our fleet", "AD"),
        ("Baltic vessels", "Baltic fleet", "ABCD"),
        ("Baltic vessels", "Baltic and Arctic fleet", ""),
        ("Danish vessels", "The fleet of Denmark", "ABCD"),
    ],
)
def test_the_subject_is_tested_on_the_list(wanted, heading, matches):
    assert "".join(name[0] for name in Outcome(wanted, table(FLEET, heading)).having(YES)) == matches


def test_of_unlike_tables_the_one_that_answers_is_read():
    weather = table("Month | Rain | Sun\nMay | 40 | 7\nJune | 35 | 8\nJuly | 30 | 9\nAugust | 44 | 7")
    page = weather.replace("</main>", MILLS[MILLS.index("<table>") : MILLS.index("</main>")] + "</main>")
    assert len(Outcome("mills. Columns: mill, founder, status", page).verdicts) == 5


def test_a_blank_among_ticks_is_a_no():
    page = table("Hut | Stove | Beds\nAsh | ✓ | 4\nBox | | 6\nFir | ✓ | 2\nOak | ✓ | 9\nYew | | 3")
    assert sorted(Outcome("huts without a stove", page).having(YES)) == ["Box", "Yew"]


def test_a_preference_orders_the_rows_and_rejects_none():
    assert Outcome("mills, ideally around 3 stones", MILLS).having(YES)[0] == "Cedar Mill"
    assert [name[0] for name in Outcome("mills, ideally with a tea room", MILLS).having(YES)] == list("ADBCE")


def test_a_word_inside_a_longer_name_puts_no_row_in_a_place():
    page = table("Depot | Location\nAsh | Fresno Works, Ohio\nBox | Fresno, California\nFir | Dayton, Ohio")
    assert Outcome("depots in California", page).having(YES) == ["Box"]


FIRMS = """
Firm | Seat | Grade | Fate
Aster Union | Lyon | 3rd | Sold off in 1994
Briar League | Turin | 1st | Trading
Clove Guild | Milan | 3rd | Sold off in 2003
Daisy Union | Porto | 2nd | Merged in 2001
"""


@pytest.mark.parametrize(
    ("wanted", "matches"),
    [
        ("Italian firms", "BC"),
        ("third grade firms", "AC"),
        ("firms sold off after 2000", "C"),
        ("Union firms", "AD"),
    ],
)
def test_words_that_a_table_puts_another_way(wanted, matches):
    page = table(FIRMS, intro="The Union was the largest of its day.")
    assert "".join(sorted(name[0] for name in Outcome(wanted, page).having(YES))) == matches


def test_a_rate_does_not_rival_the_sum_in_another_language():
    flats = table(
        """
        Wohnung | Preis pro m² | Kaufpreis
        Am Bach 1 | 3.000 €/m² | 210.000 €
        Am Bach 2 | 3.500 €/m² | 280.000 €
        Am Bach 3 | 4.000 €/m² | 200.000 €
        """
    )
    assert Outcome("flats. Columns: price", flats).labels["price"] == "Kaufpreis"


def test_a_rows_own_cell_beats_what_the_heading_says_of_most():
    rows = "\n".join(f"Fund {n} | {'Museums' if n == 4 else 'Village halls'} | {n + 1},000 €" for n in range(5))
    page = table(f"Fund | Open to | Sum\n{rows}", heading="Funds for village halls")
    assert "Fund 4" not in Outcome("village hall funds", page).having(YES) != []


def test_a_row_without_the_column_chosen_as_its_name_keeps_its_own():
    brief = read_request("water mills with name and village", LEXICON, TODAY)
    brief = brief.model_copy(update={"bindings": (Correction(phrase="name", label="Nickname"),)})
    evaluator = Evaluator(brief, LEXICON, TODAY)
    rows = [record("Alder Mill", nickname=Cell("Old Alder", "Old Alder", label="Nickname")), record("Birch Mill")]
    assert evaluator.bind(evaluator.layout_of(rows)).columns["title"].keys == ("nickname", "title")


def test_words_that_name_a_limited_column_do_not_rule_out_a_zero():
    page = table("Marina | Boats on waiting list\nAlder Quay | 0\nBirch Quay | 4\nCedar Quay | 30", heading="Marinas")
    outcome = Outcome("marinas with fewer than 10 boats on the waiting list", page)
    assert outcome.having(YES) == ["Alder Quay", "Birch Quay"]


@pytest.mark.parametrize(("asked", "label"), [("category", "Posted in"), ("origin", "Herkunft")])
def test_a_column_is_found_under_its_usual_other_label(asked, label):
    page = table(f"Name | {label} | Price\nAlder | Hills | €4\nBirch | Coast | €5\nCedar | Hills | €6")
    assert Outcome(f"honeys. Columns: name, {asked}", page).labels[asked] == label


def test_what_is_free_is_under_any_price():
    page = table("Talk | Price\nAlders | Free\nBirches | £4\nCedars | £12\nDamsons | Free for members", heading="Talks")
    assert Outcome("talks under £10", page).having(YES) == ["Alders", "Birches"]
