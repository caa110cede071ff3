import random
from calendar import monthrange
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

from bot.language.lexicon import load_lexicon
from bot.language.times import (
    FoundMoment,
    FoundRecurrence,
    Recurrence,
    Unsure,
    find_duration,
    find_moment,
    find_recurrence,
    show_moment,
)
from bot.language.times.description import describe_recurrence

LEXICON = load_lexicon()
# Clocks that change at midnight, by half an hour, in the southern summer, and never.
ZONES = ["Europe/Berlin", "America/Los_Angeles", "America/Santiago", "America/Nuuk", "Australia/Lord_Howe"]
ZONES += ["Asia/Kathmandu", "UTC"]
WORDS_TEXT = (
    "every,every,every,other,at,at,on,in,the,of,for,from,to,until,starting,except,and,next,last,this,before,after,a,half,"
    "past,day,days,week,month,year,hour,minutes,daily,hourly,weekly,monthly,twice,times,Monday,fri,Sundays,weekdays,"
    "weekend,March,feb,tomorrow,today,tonight,morning,noon,midnight,am,pm,first,second,31st,0,1,2,5,12,24,29,30,59,2027,"
    "1999,999999999,1.5,0.0,2:30,24:00,99:99,3/4,0/0,31.12.2199,2027-02-30,UTC,+,-,*,*/5,CET,Tokyo time,end,'s,.,:,(,"
    "remind me,cada,mañana,a las,um,halb,Uhr,²,٣,ß,\u0301,\x00,😀,every day,every 5 minutes,at 9,in 2 days,of the month"
)
WORDS = WORDS_TEXT.split(",")
RHYTHMS = [
    *("daily", "every 3 days", "weekdays", "every other Sunday", "every 3 weeks on Mon and Sat", "weekends in October"),
    *("monthly on the 31st", "the last day of every other month", "first and last Sunday of the month", "quarterly"),
    *("last working day of the month", "2nd to last Friday of every 2 months", "every 2 years on 28 March"),
    *("every other day except Sundays", "daily except in March", "every year on the last Sunday of October"),
]
TIMES = ["", "at 02:30", "at 00:00", "at 23:30", "at 2am, 2:30am and 3am", "every 30 minutes from 01:00 to 04:00"]
ELAPSED = ["every 45 minutes", "every 7 hours", "every 2 hours on Sundays", "hourly at :15", "every 36 hours"]
ELAPSED += ["*/30 * * * *", "0,30 */5 * * 0", "0 * 1,28 * *", "*/30 0-3 25-31 3,10 *"]
BOUNDS = ["", "", "for 7 times", "starting next month", "for 30 months", "starting in 10 days for 40 times"]


def some_now(rng):
    """Often just before a clock change."""
    month, day = rng.choice([(3, 12), (3, 26), (4, 2), (9, 3), (10, 1), (10, 29), (11, 5), (rng.randint(1, 12), 20)])
    moment = datetime(2027, month, day, tzinfo=UTC) + timedelta(minutes=15 * rng.randrange(300))
    return moment.astimezone(ZoneInfo(rng.choice(ZONES)))


def some_recurrences(seed, count):
    rng = random.Random(seed)
    while count:
        rhythm = rng.choice(ELAPSED) if rng.random() < 0.3 else f"{rng.choice(RHYTHMS)} {rng.choice(TIMES)}"
        now = some_now(rng)
        found = find_recurrence(f"{rhythm}, {rng.choice(BOUNDS)}", now, LEXICON)
        if isinstance(found, FoundRecurrence):
            count -= 1
            yield found.recurrence, now


def test_any_words_give_a_future_time_a_question_or_nothing():
    rng = random.Random(1)
    for _ in range(600):
        text, now = rng.choice([" ", " ", " ", ""]).join(rng.choices(WORDS, k=rng.randint(1, 7))), some_now(rng)
        moment, repeated = find_moment(text, now, LEXICON), find_recurrence(text, now, LEXICON)
        assert moment is None or repeated is None, text
        if isinstance(moment, FoundMoment):
            assert moment.at.timestamp() > now.timestamp(), text
        if isinstance(repeated, FoundRecurrence):
            assert repeated.recurrence.after(now) and describe_recurrence(repeated.recurrence), text
        for found in filter(None, (moment, repeated, find_duration(text, now, LEXICON))):
            if isinstance(found, Unsure):
                assert "?" in found.question, text
            else:
                edges = [0, *(edge for span in found.spans for edge in span), len(text)]
                assert found.spans and edges == sorted(edges), text


def test_a_shown_moment_reads_back():
    rng = random.Random(2)
    for _ in range(150):
        now = some_now(rng)
        moment = now.astimezone(UTC) + timedelta(minutes=rng.randrange(1, 600_000))
        found = find_moment(show_moment(moment, now), now, LEXICON)
        assert found.at == moment if isinstance(found, FoundMoment) else "comes twice" in found.question


def test_a_description_and_a_stored_record_read_back():
    for recurrence, now in some_recurrences(3, 250):
        again = find_recurrence(describe_recurrence(recurrence), now, LEXICON)
        assert isinstance(again, FoundRecurrence), describe_recurrence(recurrence)
        assert again.recurrence.timing_key() == recurrence.timing_key(), (describe_recurrence(recurrence), now)
        assert again.recurrence.upcoming(now, 4) == recurrence.upcoming(now, 4), (describe_recurrence(recurrence), now)
        assert Recurrence.model_validate_json(recurrence.model_dump_json()) == recurrence


def is_its_day(rule, day):
    first = rule.anchor.astimezone(ZoneInfo(rule.zone)).date()
    month = [day.replace(day=number) for number in range(1, monthrange(day.year, day.month)[1] + 1)]
    alike = [each for each in month if each.weekday() in (rule.weekdays if rule.nth_of_any else [day.weekday()])]
    periods = {
        "minute": 0,
        "day": (day - first).days,
        "week": ((day - first).days + first.weekday()) // 7,
        "month": (day.year - first.year) * 12 + day.month - first.month,
        "year": day.year - first.year,
    }
    return (
        periods[rule.unit] % rule.interval == 0
        and day.month in (rule.months or [day.month])
        and day.weekday() in (rule.weekdays or [day.weekday()])
        and all(
            not wanted or any(day in days[n - (n > 0) :][:1] for n in wanted)
            for wanted, days in [(rule.month_days, month), (rule.nths, alike)]
        )
    )


def walk(rule, start, end):
    """Watch the clock every quarter of an hour, as a person would."""
    zone, step = ZoneInfo(rule.zone), timedelta(minutes=15)
    moment, seen = start - timedelta(days=1), set()
    while (moment := moment + step) <= end:
        local = moment.astimezone(zone)
        if rule.unit == "minute":
            is_due = not (moment - rule.anchor) % timedelta(minutes=rule.interval) and is_its_day(rule, local.date())
        else:
            # A skipped time is due when a clock that was not put forward would show it.
            shown = local.replace(tzinfo=None)
            unchanged = moment.replace(tzinfo=None) + (moment - timedelta(hours=2)).astimezone(zone).utcoffset()
            is_skipped = unchanged < shown and unchanged not in seen
            faces = {shown, unchanged} if is_skipped else {shown} - seen
            seen.add(shown)
            is_due = any(face.time() in rule.times and is_its_day(rule, face.date()) for face in faces)
        if is_due and moment > start and rule.anchor <= moment <= (rule.until or end):
            yield moment


def test_after_agrees_with_watching_the_clock():
    compared = 0
    for recurrence, now in some_recurrences(4, 120):
        start = max(now.astimezone(UTC), recurrence.anchor - timedelta(days=1))
        end = start + timedelta(days=9)
        found = [start]
        while (following := recurrence.after(found[-1].astimezone(now.tzinfo))) and following <= end:
            found.append(following)
        assert all(earlier < later for earlier, later in pairwise(found))
        assert found[1:] == list(walk(recurrence, start, end)), (describe_recurrence(recurrence), now)
        compared += len(found) - 1
    assert compared > 1000
