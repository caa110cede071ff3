import json
from datetime import UTC, datetime, timedelta, timezone
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest
from pydantic import ValidationError

from adapters.cli.explain import explain, explain_batch
from bot.language.lexicon import load_lexicon
from bot.language.times import Recurrence, find_recurrence, without_spans
from bot.language.times.description import describe_recurrence

LEXICON = load_lexicon()
BERLIN = ZoneInfo("Europe/Berlin")
NOW = datetime(2027, 1, 12, 10, 20, tzinfo=BERLIN)  # a Tuesday


def read(text, now=NOW):
    return find_recurrence(text, now, LEXICON).recurrence


def cases(table):
    return [tuple(cell.strip() for cell in line.split("|")) for line in table.strip().splitlines()]


TIMINGS = """
    Mondays at nine                        | every Monday at 09:00
    send me a daily digest at 8:30         | every day at 08:30
    weekday mornings at 7                  | every weekday at 07:00
    weekdays until March                   | every weekday at 09:00, until Fri 26 Feb 2027
    Mondays through March                  | every Monday at 09:00, until Mon 29 Mar 2027
    every Friday 5 times                   | every Friday at 09:00, until Fri 12 Feb 2027
    every Thursday for 3 weeks             | every Thursday at 09:00, until Thu 28 Jan 2027
    every day at 9 for 20 minutes          | every day at 09:00
    every day for the rest of the month    | every day at 09:00, until Sun 31 Jan 2027
    every day next week                    | every day at 09:00, starting Mon 18 Jan 2027, until Sun 24 Jan 2027
    daily from Friday at 4pm               | every day at 16:00, starting Fri 15 Jan 2027
    every other week                       | every 2 weeks on Tuesdays at 09:00, starting Tue 26 Jan 2027
    every other Monday                     | every 2 weeks on Mondays at 09:00, starting Mon 18 Jan 2027
    Mon-Thu but not Wednesday              | every Monday, Tuesday and Thursday at 09:00
    every day but Sunday and Saturday      | every weekday at 09:00
    daily except in August                 | every day except in August at 09:00
    twice a day at 9am and 9pm             | every day at 09:00 and 21:00
    first Friday of the month              | every month on the 1st Friday at 09:00
    every second Tuesday of the month      | every month on the 2nd Tuesday at 09:00
    last working day of the month          | every month on the last weekday at 09:00
    monthly on the 31st                    | every month on the 31st at 09:00, skipping shorter months
    weeknights at 9                        | every weekday at 21:00
    day 4 of every month                   | every month on the 4th at 09:00
    every Nov on the 4th Thursday          | every year on the 4th Thursday of November at 09:00
    at the end of every quarter            | every year on the last day of March, June, September and December at 09:00
    every Feb 29                           | every year on the 29th of February at 09:00
    every hour and a half                  | every 90 minutes
    every hour at :15                      | every hour, starting Tue 12 Jan 2027 at 11:15
    every hour until 5pm                   | every hour, until Tue 12 Jan 2027 at 16:20
    every 2 hours from 9 to 5 on weekdays  | every weekday, every 2 hours from 09:00 to 17:00
    run `30 2 1,15 * *` please             | every month on the 1st and 15th at 02:30
    0,10 * * * sun                         | every Sunday at minutes 0 and 10 of every hour
    los lunes y jueves a las 10            | every Monday and Thursday at 10:00
    el primer viernes de cada mes          | every month on the 1st Friday at 09:00
    werktags um 9 Uhr 30 bis zum 3. März   | every weekday at 09:30, until Wed 3 Mar 2027
"""
QUESTIONS = """
    every day at 7                            | 7:00 or 19:00
    every day for the next few days           | how long
    weekly from Monday until Friday           | one week, or every week
    biweekly                                  | How often
    every few days                            | How often
    every 3rd Friday                          | once a month, or every few weeks
    twice a day                               | which times
    every 30 seconds                          | whole minutes
    every 0 days                              | once a minute
    every Feb 30                              | never
    daily until 3 May 2020                    | would end
    every Monday at 9am and Friday at 5pm     | would be two
    every Sunday at midnight                  | after midnight
    daily except tomorrow                     | leave out
    every day at 9, and please skip holidays  | leave out
    every day until I return                  | How often
    every Monday before 9am                   | How often
    send the daily digest at 9                | once, or repeat
    remind me tomorrow that we meet Fridays   | once, or repeat
    61 * * * *                                | from 0 to 59
    0 9 1 * 1                                 | both
    0 0 9 * * 1                               | five fields
"""


@pytest.mark.parametrize(("text", "expected"), cases(TIMINGS))
def test_timings(text, expected):
    assert describe_recurrence(read(text)) == f"{expected} (Europe/Berlin)"


@pytest.mark.parametrize(("text", "asked"), cases(QUESTIONS))
def test_what_is_unclear_is_a_question(text, asked):
    assert asked in find_recurrence(text, NOW, LEXICON).question


@pytest.mark.parametrize(
    "text", ["Monday at 9", "list every plot", "monthly rent under 900", "the weekly report", "call 34 91 1 2 3"]
)
def test_no_recurrence(text):
    assert find_recurrence(text, NOW, LEXICON) is None


def test_spans_leave_the_goal():
    text = "Every Friday send what was published this week, at 5pm"
    assert without_spans(text, find_recurrence(text, NOW, LEXICON).spans) == "send what was published this week"


def test_rewordings_share_a_key_and_other_timings_do_not():
    groups = [
        ["Mondays at nine", "weekly on Mon, 9am", "0 9 * * 1", "jeden Montag um 9 Uhr"],
        ["Mondays at ten"],
        ["Mondays at nine London time"],
        ["Mondays at nine, 3 times", "every Monday at 9 until 2 February"],
        ["Mondays at nine starting in March"],
        ["every other Monday at 9", "every 14 days on Monday at 9"],
        ["every other Monday at 9 from 25 January"],
        ["weekdays at 9", "Monday to Friday at 9", "daily at 9 except weekends", "0 9 * * mon-fri"],
        ["every 15 minutes", "every quarter of an hour", "*/15 * * * *"],
        ["hourly", "every 60 minutes", "0 * * * *"],
        ["hourly at half past", "30 * * * *"],
    ]
    moments = [NOW, NOW + timedelta(days=1, minutes=7)]
    keys = [{read(text, now).timing_key() for text in group for now in moments} for group in groups]
    assert [len(each) for each in keys] == [1] * len(groups)
    assert len(set.union(*keys)) == len(groups)


def test_times_stay_local_across_a_clock_change():
    now = datetime(2026, 10, 22, 12, tzinfo=BERLIN)
    shown = [f"{each.astimezone(BERLIN):%d %H:%M}" for each in read("weekdays at 09:00", now).upcoming(now, 3)]
    assert shown == ["23 09:00", "26 09:00", "27 09:00"]


@pytest.mark.parametrize(("month", "day", "then"), [(3, 29, "03:30"), (10, 25, "02:30")])
def test_a_skipped_or_repeated_time_fires_once(month, day, then):
    now = datetime(2026, month, day - 1, tzinfo=BERLIN)
    found = [each.astimezone(BERLIN) for each in read("daily at 02:30", now).upcoming(now, 3)]
    assert [(each.day - day, f"{each:%H:%M}") for each in found] == [(-1, "02:30"), (0, then), (1, "02:30")]
    steps = {later - earlier for earlier, later in pairwise(read("every 15 minutes", now).upcoming(now, 300))}
    assert steps == {timedelta(minutes=15)}


def test_a_repeated_hour_does_not_bring_back_what_has_passed():
    daily = read("daily at 02:30", datetime(2026, 10, 1, tzinfo=BERLIN))
    assert daily.after(datetime(2026, 10, 25, 2, 10, fold=1, tzinfo=BERLIN)).day == 26


def test_an_anchor_from_long_ago_is_not_walked_from():
    far = datetime(7027, 1, 1, tzinfo=UTC)
    assert read("every minute").after(far) == far + timedelta(minutes=1)


def test_a_bare_offset_is_no_zone():
    assert "zone" in find_recurrence("daily", NOW.astimezone(timezone(timedelta(hours=1))), LEXICON).question
    assert read("daily", NOW.astimezone(UTC)).zone == "UTC"


@pytest.mark.parametrize("change", [{"zone": "Mars/Base"}, {"interval": 0}, {"times": []}, {"anchor": "2027-01-01"}])
def test_a_damaged_record_is_refused(change):
    with pytest.raises(ValidationError):
        Recurrence.model_validate(read("daily").model_dump() | change)


def test_explain_shows_what_was_read():
    shown = dict(explain("send the digest Mondays at nine", LEXICON, "Asia/Tokyo"))
    assert (shown["Repeats"], shown["Read from"]) == ("every Monday at 09:00 (Asia/Tokyo)", "Mondays at nine")
    assert "3 April or 4 March" in dict(explain("on 03/04", LEXICON))["Time"]


def test_explain_answers_a_batch():
    asked = [{"text": text, "now": "2027-01-12T10:20"} for text in ("at 5pm", "hourly, 2 times", "Friday at 7")]
    lines = map(json.dumps, [*asked, {"text": "tomorrow", "now": "9999-12-31T10:00"}])
    once, repeated, unclear, bad = map(json.loads, explain_batch(lines, LEXICON, 100))
    assert (once["at"], once["occurrences"]) == ("2027-01-12T17:00:00", [])
    assert repeated["occurrences"] == ["2027-01-12T11:20:00", "2027-01-12T12:20:00"]
    assert unclear["at"] is None and "19:00" in unclear["question"] and "error" in bad
