"""Phrases that one column answers without repeating their words."""

import pytest

from bot.criteria.evaluator import Evaluator
from bot.criteria.rows import Row
from bot.extraction.page import Cell
from bot.language.requests.parser import read_request
from tests.criteria.rows import LEXICON, NO, TODAY, YES, Outcome, record, table, verdict

BATHS = table(
    """
    Name | Monday | Tuesday
    Alder Baths | 9am to 5pm | Closed
    Birch Baths | Closed | 9am to 1pm
    Cedar Baths | 8am to 6pm, closed for lunch | 9am to 5pm
    """,
    heading="Baths",
)


@pytest.mark.parametrize(
    ("state", "matching", "failing"),
    [
        ("open", ["Alder Baths", "Cedar Baths"], ["Birch Baths"]),
        ("closed", ["Birch Baths"], ["Alder Baths", "Cedar Baths"]),
    ],
)
def test_the_hours_under_a_day_say_whether_it_is_open(state, matching, failing):
    outcome = Outcome(f"baths that are {state} on Mondays", BATHS)
    assert (outcome.having(YES), outcome.having(NO)) == (matching, failing)


def test_a_row_with_other_names_in_a_column_lacks_the_excluded_one():
    systems = {"Alder": "Linux", "Birch": "Windows", "Cedar": "Haiku", "Damson": "Windows", "Elder": "Linux"}
    cards = "".join(
        f'<article><h2><a href="/{name}">{name}</a></h2><span class="platform">{system}</span></article>'
        for name, system in systems.items()
    )
    outcome = Outcome("editors, no Windows", f'<html lang="en"><h1>Editors</h1><div>{cards}</div></html>')
    assert outcome.having(YES) == ["Alder", "Cedar", "Elder"]
    assert outcome.having(NO) == ["Birch", "Damson"]


@pytest.mark.parametrize(("site", "holds"), [("best-handmade", YES), ("non-handmade", None)])
def test_a_compound_in_the_sites_name_holds_for_its_rows(site, holds):
    brief = read_request("hand-made whistles", LEXICON, TODAY)
    assert verdict(brief, record("Alder whistle"), f"Whistles | {site} | /list").holds is holds


@pytest.mark.parametrize(("sentence", "matches"), [("This newsletter is for growers", 3), ("Get our newsletter", 0)])
def test_a_site_that_says_what_it_is_speaks_for_its_rows(sentence, matches):
    texts = ["Notes from a walled garden in the north.", f"{sentence} of any age.", "Look below for what came out."]
    cards = "".join(
        f'<article><h2><a href="/read/{name}">{name}</a></h2><p>{day} May 2021</p></article>'
        for day, name in enumerate(["Late frost", "Sowing beans", "Slug season"], 3)
    )
    html = f'<html lang="en"><h1>Issues</h1><p>{"</p><p>".join(texts)}</p><div>{cards}</div></html>'
    assert len(Outcome("newsletter issues", html).having(YES)) == matches


def test_a_link_under_a_features_name_is_a_yes():
    row = record("Alder editor", demo=Cell("https://alder.example/try", "Demo", kind="link"))
    assert verdict(read_request("editors that have a demo", LEXICON, TODAY), row, "Editors").holds is YES


def test_a_title_outweighs_a_guessed_category():
    evaluator = Evaluator(read_request("lidos", LEXICON, TODAY), LEXICON, TODAY)
    rows = [record(name, company=Cell("Lidos", "Lidos", weak=True)) for name in ("Alder", "Birch", "Cedar")]
    rows.append(record("Damson Lido", company=Cell("Swim Club", "Swim Club", weak=True)))
    assert evaluator.judge(Row(rows[-1]), evaluator.bind(evaluator.layout_of(rows))).holds is YES
