"""What a list says by a mark, by its absence, or in other words than a label and a value."""

import pytest

from bot.criteria.evaluator import Evaluator
from bot.criteria.rows import Row
from bot.extraction.page import Cell
from bot.language.requests.parser import read_request
from tests.criteria.rows import LEXICON, NO, TODAY, UNSURE, YES, Outcome, record, table


def judged(request, *items):
    evaluator = Evaluator(read_request(request, LEXICON, TODAY), LEXICON, TODAY)
    binding = evaluator.bind(evaluator.layout_of(items, is_named=True))
    return [evaluator.judge(Row(each), binding).holds for each in items]


def filled(request, *items):
    evaluator = Evaluator(read_request(request, LEXICON, TODAY), LEXICON, TODAY)
    return evaluator.fill(Row(items[0]), evaluator.bind(evaluator.layout_of(items)))


def test_where_only_what_is_sold_out_is_marked_the_rest_is_in_stock():
    alder, birch = record("Alder"), record("Birch", availability="out of stock")
    assert judged("seeds in stock", alder, birch) == [YES, NO]
    assert judged("seeds in stock", alder, birch, record("Cedar", availability="in stock")) == [UNSURE, NO, YES]
    assert judged("seeds in stock", alder) == [UNSURE]


def test_what_is_not_marked_as_cancelled_is_not():
    assert judged("talks that are not cancelled", record("Alder", "Alder"), record("Birch", "Cancelled")) == [YES, NO]
    assert judged("talks that are not recorded", record("Alder", "Alder")) == [UNSURE]


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("We rear Buckfast queens. We ship by post.", YES),
        ("We rear Buckfast queens. Collection only, we do not ship.", NO),
        ("We rear Carniolan queens. We ship by post.", UNSURE),
    ],
)
def test_a_verb_and_its_object_may_stand_apart(text, holds):
    assert judged("breeders that ship Buckfast queens", record("Alder", text)) == [holds]


@pytest.mark.parametrize("asked", ["dog friendly kiosks", "dog-friendly kiosks"])
def test_friendly_to_something_is_a_feature(asked):
    outcome = Outcome(asked, table("Kiosk | Dog friendly\nAlder | Yes\nBirch | No\nCedar | Yes", "Kiosks"))
    assert (outcome.having(YES), outcome.having(NO)) == (["Alder", "Cedar"], ["Birch"])


def test_none_is_zero_in_any_unit():
    page = table("Garden | Waiting list\nAlder | 18 months\nBirch | none\nCedar | 6 months\nYew | 2 years", "Gardens")
    assert sorted(Outcome("gardens with a waiting list under 12 months", page).having(YES)) == ["Birch", "Cedar"]


def test_a_weekday_is_sought_among_days_and_not_years():
    page = table("Stall | Year | Trades\nAlder | 1999 | Tuesday, Sunday\nBirch | 2004 | Friday\nYew | 2010 | Sunday")
    assert sorted(Outcome("stalls on Sunday", page).having(YES)) == ["Alder", "Yew"]


def test_a_publishers_name_says_nothing_of_what_a_row_is():
    publishers = ["Saltway Books", "Reed Books", "Quill Press", "Vetch and Teal"]
    items = [record(f"Tale {n}", publisher=Cell(each, each, label="Publisher")) for n, each in enumerate(publishers)]
    assert judged("books", *items) == [YES] * 4


def test_a_plain_date_is_no_closing_date():
    posted = record("Alder", date=Cell("2027-03-01", "1 March 2027", kind="date"))
    assert "deadline" in filled("grants. Columns: title, closing date", posted).lacking
    assert not filled("grants. Columns: title, closing date", posted).keys.get("deadline")


def test_a_link_is_known_by_its_caption():
    paper = record("Alder", repository=Cell("https://code.example/alder", "Code", kind="link"))
    assert filled("papers. Columns: title, code", paper).keys["code"] == "repository"
