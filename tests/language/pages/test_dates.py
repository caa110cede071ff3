import random
from datetime import date, timedelta

import pytest

from bot.language.lexicon import load_lexicon
from bot.language.pages.dates import bounds, find_dates, is_day_first, month_named, parse_date, weekday_named

WORDS = load_lexicon()


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("7–9 May 2027", "2027-05-07", "2027-05-09"),
        ("May 7-9, 2027", "2027-05-07", "2027-05-09"),
        ("Fri 7th & Sat 8th May 2027", "2027-05-07", "2027-05-08"),
        ("30 Dec – 2 Jan 2028", "2027-12-30", "2028-01-02"),
        ("Apr 30 to May 2, 2027", "2027-04-30", "2027-05-02"),
        ("del 7 al 9 de mayo de 2027", "2027-05-07", "2027-05-09"),
        ("du 1er au 3 août 2027", "2027-08-01", "2027-08-03"),
        ("7.–9.5.2027", "2027-05-07", "2027-05-09"),
        ("28.04. - 02.05.2027", "2027-04-28", "2027-05-02"),
        ("2027-05-07 to 2027-05-09", "2027-05-07", "2027-05-09"),
        ("March–June 2027", "2027-03", "2027-06"),
        ("Mi., 3. März 2021, 19:30 Uhr", "2021-03-03", None),
        ("Tuesday, Sept. 3, 2019 at 6:30 pm - 8 pm CEST", "2019-09-03", None),
        ("12 févr. 1887", "1887-02-12", None),
        ("2019-04-01T10:00:00+02:00", "2019-04-01", None),
        ("07-Nov-98", "1998-11-07", None),
        ("12/31/2020", "2020-12-31", None),
        ("04/01/2019", "2019-01-04", None),
        ("October 2020", "2020-10", None),
        ("03/2018", "2018-03", None),
    ],
)
def test_a_text_that_is_a_date(text, start, end):
    assert parse_date(text, WORDS)[:2] == (start, end)


@pytest.mark.parametrize("text", ["1987", "1990–1995", "31 February 2020", "1.2.10", "10.0.0.12", "7 May", "May"])
def test_what_is_no_date(text):
    assert find_dates(text, WORDS) == []


def test_dates_are_found_among_other_words():
    text = "Opens 1 June 2026, room 14 - 3 July 2026"
    assert [text[slice(*span.at)] for span in find_dates(text, WORDS)] == ["1 June 2026", "3 July 2026"]
    assert parse_date(text, WORDS) is None


def test_the_caller_supplies_a_missing_year_and_the_order_of_figures():
    assert parse_date("30 Dec - 2 Jan", WORDS, year=2026)[:2] == ("2026-12-30", "2027-01-02")
    assert is_day_first(["04/01/2019", "04/25/2019"]) is False
    assert is_day_first(["04/01/2019"]) is None
    assert parse_date("04/01/2019", WORDS, day_first=False).start == "2019-04-01"


def test_names_and_bounds():
    assert month_named("Déc.", WORDS) == 12
    assert weekday_named("jeudi", WORDS) == weekday_named("Thu", WORDS) == 4
    assert bounds("2028-02") == (date(2028, 2, 1), date(2028, 2, 29))
    assert bounds("2028") == (date(2028, 1, 1), date(2028, 12, 31))


def test_any_day_is_read_back_from_the_usual_forms():
    chance = random.Random(1)
    for _ in range(200):
        day = date(1700, 1, 1) + timedelta(chance.randrange(140_000))
        form = chance.choice(["%d %B %Y", "%a, %b %d, %Y", "%d.%m.%Y", "%Y/%m/%d", "%d-%b-%Y", "%d/%m/%Y"])
        assert parse_date(day.strftime(form), WORDS).start == day.isoformat()
