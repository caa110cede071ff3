import pytest

from bot.language.requests.description import describe_change
from bot.language.requests.parser import describe, looks_like_revision, read_change, read_request, revise
from tests.language.requests.shorthand import LEXICON, TODAY, demands, read

BRIEF = read_request(
    "Find plots for sale in Madrid from 10,000 m², under 300,000 €. Columns: price, location, link",
    LEXICON,
)
AREA, PRICE = "area at least 10,000 m²", "price under 300,000 EUR"
SMALLER = f"area at least 5,000 m²; {PRICE}"
COLUMNS = "price (EUR), location, link"


def changed_lines(text, brief=BRIEF):
    before, after = dict(describe(brief)), dict(describe(revise(brief, text, LEXICON)))
    return {label: after.get(label) for label in before | after if before.get(label) != after.get(label)}


@pytest.mark.parametrize(
    ("text", "label", "line"),
    [
        ("from 5,000 m², not 10,000", "Criteria", SMALLER),
        ("5,000 instead of 10,000", "Criteria", SMALLER),
        ("not 10,000 but 5,000", "Criteria", SMALLER),
        ("wait no do Toledo instead of Madrid", "Place", "Toledo"),
        ("make it 5,000", "Criteria", SMALLER),
        ("change the minimum area from 10,000 to 5,000 m2", "Criteria", SMALLER),
        ("desde 5.000 m², no 10.000", "Criteria", SMALLER),
        ("ab 5.000 m² statt 10.000", "Criteria", SMALLER),
        ("raise the minimum to 2 ha", "Criteria", f"area at least 2 ha; {PRICE}"),
        ("up to 5 ha", "Criteria", f"area from 1 ha to 5 ha; {PRICE}"),
        ("between 2 and 3 ha", "Criteria", f"area from 2 ha to 3 ha; {PRICE}"),
        ("under 5000 m2", "Criteria", f"area under 5,000 m²; {PRICE}"),
        ("make it under 200k", "Criteria", f"{AREA}; price under 200,000 EUR"),
        ("change the price limit to 250k", "Criteria", f"{AREA}; price under 250,000 EUR"),
        ("raise the budget by 50k", "Criteria", f"{AREA}; price under 350,000 EUR"),
        ("reduce the price limit by 10%", "Criteria", f"{AREA}; price under 270,000 EUR"),
        ("we cant go over 350k", "Criteria", f"{AREA}; price at most 350,000 EUR"),
        ("que no pase de 350.000 euros", "Criteria", f"{AREA}; price at most 350,000 EUR"),
        ("limit the area to 4 ha", "Criteria", f"area from 1 ha to 4 ha; {PRICE}"),
        ("I can pay up to 350k", "Criteria", f"{AREA}; price at most 350,000 EUR"),
        ("drop the price limit", "Criteria", AREA),
        ("any price", "Criteria", AREA),
        ("price doesn't matter", "Criteria", AREA),
        ("quita el límite de precio", "Criteria", AREA),
        ("Preis ist egal", "Criteria", AREA),
        ("remove the minimum", "Criteria", PRICE),
        ("remove all limits", "Criteria", None),
        ("in Toledo instead", "Place", "Toledo"),
        ("toledo instead of madrid", "Place", "Toledo"),
        ("actually, Toledo", "Place", "Toledo"),
        ("change the place to Toledo", "Place", "Toledo"),
        ("also in Toledo", "Place", "Madrid or Toledo"),
        ("anywhere", "Place", "anywhere"),
        ("look for houses instead of plots", "Looking for", "houses for sale"),
        ("for rent instead", "Looking for", "plots for rent"),
        ("also give me the phone", "Columns", f"{COLUMNS}, phone"),
        ("add a column for soil type", "Columns", f"{COLUMNS}, soil type"),
        ("add zoning", "Columns", f"{COLUMNS}, zoning"),
        ("show the area in hectares", "Columns", f"{COLUMNS}, area (ha)"),
        ("drop the location column", "Columns", "price (EUR), link"),
        ("I only need the price and link", "Columns", "price (EUR), link"),
        ("also include Toledo", "Place", "Madrid or Toledo"),
        ("the same for Valencia", "Place", "Valencia"),
        ("plutôt à Lyon", "Place", "Lyon"),
        ("barns are fine too", "Looking for", "plots and barns for sale"),
        ("between 200k and 250k", "Criteria", f"{AREA}; price from 200,000 EUR to 250,000 EUR"),
        ("exclude Getafe", "Criteria", f"{AREA}; {PRICE}; not in Getafe"),
        ("it has to have a well", "Criteria", f"{AREA}; {PRICE}; well"),
        ("ideally with a well", "Preferred", "well"),
        ("add whether it has water", "Columns", f"{COLUMNS}, whether it has water"),
        ("deadline is the Closes column", "Read as", "deadline from the Closes column"),
        ("use the Kaufpreis column for price", "Read as", "price from the Kaufpreis column"),
        ("also check example.com", "Sources", "https://example.com/ and a web search"),
        ("only on example.com", "Sources", "only https://example.com/"),
    ],
)
def test_a_change_touches_only_what_it_names(text, label, line):
    assert changed_lines(text) == {label: line}
    assert looks_like_revision(text, LEXICON)


def test_one_message_may_make_several_changes():
    assert changed_lines("make it under 200k and in Toledo, no ruins") == {
        "Place": "Toledo",
        "Criteria": f"{AREA}; price under 200,000 EUR; no ruins",
    }


def test_a_new_criterion_gets_a_column():
    assert changed_lines("under 50 €/m2")["Columns"] == f"{COLUMNS}, price per area (EUR/m²)"


def test_a_column_follows_the_unit_of_its_criterion():
    brief = read_request("find plots from 10,000 m². Columns: area, link", LEXICON)
    assert changed_lines("from 2 ha", brief)["Columns"] == "area (ha), link"


def test_a_bare_sum_is_the_salary_of_a_job():
    brief = read_request("find jobs paying at least €70k", LEXICON)
    assert changed_lines("make it 80k", brief) == {"Criteria": "salary (paying) at least 80,000 EUR"}


def test_a_range_in_pounds_is_a_price_as_one_bound_is():
    brief = read_request("find boats between 10 and 15 thousand pounds", LEXICON)
    assert dict(describe(brief))["Criteria"] == "price from 10,000 GBP to 15,000 GBP"


def test_a_search_limited_to_its_sources_can_be_opened():
    brief = read_request("find plots only on example.com", LEXICON)
    assert changed_lines("search the whole web", brief) == {"Sources": "https://example.com/ and a web search"}
    assert looks_like_revision("search the whole web", LEXICON)


def test_naming_the_present_limit_gives_the_same_brief():
    assert revise(BRIEF, "from 10,000 m²", LEXICON) == BRIEF


@pytest.mark.parametrize(
    "text", ["", "thanks", "cheaper", "make it better", "drop the limit", "drop the swimming pool"]
)
def test_a_text_that_names_no_clear_change_gives_none(text):
    assert revise(BRIEF, text, LEXICON) is None


CLINICS = read(
    "clinics in Bern or Basel with at least 40 cots and a lift, founded before 1950, whose owner is the state"
)
COTS, LIFT, FOUNDED, OWNER = demands(CLINICS).split("; ")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("make it 25", ["range(cots at least 25)", LIFT, FOUNDED, OWNER]),
        ("at least 5 wards", [COTS, LIFT, FOUNDED, OWNER, "range(wards at least 5)"]),
        ("before 1900, not 1950", [COTS, LIFT, "period(founded before 1900)", OWNER]),
        ("make it 1900", [COTS, LIFT, "period(founded before 1900)", OWNER]),
        ("after 1900", [COTS, LIFT, "period(founded from 1901 to 1949)", OWNER]),
        ("owner is the church", [COTS, LIFT, FOUNDED, "value(owner: church)"]),
        ("without a lift", [COTS, "not feature(lift)", FOUNDED, OWNER]),
        ("a ramp instead of a lift", [COTS, "value(ramp)", FOUNDED, OWNER]),
        ("forget the lift", [COTS, FOUNDED, OWNER]),
        ("forget the founding date", [COTS, LIFT, OWNER]),
        ("drop the cots limit and the owner filter", [LIFT, FOUNDED]),
        ("top 5 by cots", [COTS, LIFT, FOUNDED, OWNER, "~order(cots, highest first)", "#5"]),
    ],
)
def test_any_kind_of_criterion_is_added_replaced_or_dropped(text, expected):
    assert demands(revise(CLINICS, text, LEXICON, TODAY)).split("; ") == expected


def test_one_of_several_places_can_be_taken_away():
    assert changed_lines("exclude Basel", CLINICS) == {"Place": "Bern"}


def test_different_criteria_start_afresh():
    brief = revise(BRIEF, "search by different criteria: warehouses in Toledo", LEXICON)
    assert (brief.subject, brief.place, brief.criteria) == ("warehouses", "Toledo", ())


@pytest.mark.parametrize(
    "text",
    [
        "that's a lot of plots",
        "the price is wrong",
        "the price column is wrong",
        "is road access included?",
        "I need a coffee",
        "don't cancel it",
        "take your time",
        "tell me more about the first one",
        "serach over 5 ha",
        "Toledo",
    ],
)
def test_a_remark_a_question_or_a_typo_changes_nothing(text):
    assert read_change(BRIEF, text, LEXICON).brief == BRIEF
    assert revise(BRIEF, text, LEXICON) is None


def test_words_that_are_no_part_of_the_change_are_reported():
    text = "under 200k, feed the goldfish"
    assert read_change(BRIEF, text, LEXICON).leftover == ("feed the goldfish",)
    assert revise(BRIEF, text, LEXICON) is None


def test_a_change_is_put_in_words():
    assert describe_change(BRIEF, revise(BRIEF, "in Toledo, from 2 ha, any price, no ruins, add phone", LEXICON)) == [
        "Place: Toledo, was Madrid",
        "Changed criterion: area at least 2 ha, was area at least 10,000 m²",
        "Added criterion: no ruins",
        "Dropped criterion: price under 300,000 EUR",
        "Added column: phone",
    ]
