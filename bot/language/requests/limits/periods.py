"""Limits on dates as they are worded: "before 1890", "in the 1970s", "since 1 June", "in the last 12 months"."""

from calendar import monthrange
from datetime import date, timedelta
from typing import NamedTuple

from bot.language.criteria import Period
from bot.language.pages.dates import bounds
from bot.language.quantities.units import convert
from bot.language.requests.limits.numbers import IN_TIME, afterthought_at, comparison_at, is_year, limit_at
from bot.language.requests.text import NO_YEAR, RequestText

DAYS_A_YEAR = 365.25
_DAYS = {"day": 1, "week": 7, "fortnight": 14, "month": 30, "year": 365}
_MONTHS_OF = {"half": 6, "quarter": 3}
_MOST_DAYS = 365_000
_NAMED_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}
_CENTURIES = {"xv": 15, "xvi": 16, "xvii": 17, "xviii": 18, "xix": 19, "xx": 20, "xxi": 21}
_CENTURIES |= {"x": 10, "xi": 11, "xii": 12, "xiii": 13, "xiv": 14}
_FIRST_SHORT_DECADE = 30  # "the 30s" are the 1930s, and "the 20s" the 2020s
_FIRST_NAMED_DECADE = 1920
_MOST_LISTED = 12

Day = int | date  # a number counts from the day of judging


class Dated(NamedTuple):
    period: Period
    end: int
    is_sure: bool  # "between 1800 and 2000" may as well be a sum
    has_direction: bool = False  # "before", "since"
    alone: Period | None = None  # the other reading of "from 2018": that year and no later one


class _Time(NamedTuple):
    first: Day
    last: Day
    end: int
    is_bare_year: bool = False
    is_range: bool = False

    @property
    def lacks_year(self) -> bool:
        return isinstance(self.first, date) and self.first.year == NO_YEAR


def period_at(request: RequestText, start: int, *, is_past: bool = False) -> Dated | None:
    """The period whose preposition or comparison starts here. `is_past` settles which "March" is meant."""
    if not request.is_free(start):
        return None
    relation, adjective, position = comparison_at(request, start)
    is_timely = relation in IN_TIME or bool(adjective and (request.adjective_at(adjective.start) or "?")[0] == "year")
    if adjective and not is_timely:
        return None
    between, within = request.at(start, "between"), request.at(start, "when")
    if (at := request.at(start, "at_hour")) and request.at(request.skip(at, "article"), "weekend"):
        within = at
    if by := request.at(start, "by_date"):
        relation, position = "until", by
    position = max(position, between or 0, within or 0)
    position += bool(relation) and request.word(position) == "-" and request.glued(position)  # "pre-1992"
    is_introduced = position > start
    if is_introduced and position not in request.quantities:
        position = request.skip(position, "article", "year_word")
    if found := _recent(request, position, "since" if is_past and within and relation else relation) or _named_days(
        request, position, relation, is_introduced
    ):
        return found
    time = _time_at(request, position, is_introduced)
    if time is None:
        return None
    time, is_range = _with_other_end(request, time, is_announced=between is not None)
    is_before_verb = (
        "verb_last" in request.grammar.traits and request.word(time.end).isalpha() and not request.is_name(time.end)
    )
    if time.is_bare_year and not (is_timely or is_before_verb) and _counts_something(request, position):
        return None
    if not (relation or is_range) or (relation == "at_least" and not is_timely):
        after, adjective, end = afterthought_at(request, time.end)
        is_timely = is_timely or after in IN_TIME or adjective is not None
        relation, time = after or relation, time._replace(end=end)
    elif (repeated := afterthought_at(request, time.end))[0] == relation:  # "by 1600 at the latest"
        time = time._replace(end=repeated[2])
    is_sure = is_timely or not time.is_bare_year or bool(within and not (relation or is_range))
    relation = "" if is_range else IN_TIME.get(relation, relation)
    if time.lacks_year:
        time = _in_nearest_year(time, request.today, is_past or (relation == "at_least" and not between))
    is_loose = request.at(start, "dating") and relation == "at_least" and not is_timely and time.first != time.last
    alone = _period(time, "") if is_loose and not request.before(time.end, "particle") else None
    return Dated(_period(time, relation), time.end, is_sure, bool(relation) or is_range, alone)


def _period(time: _Time, relation: str) -> Period:
    if relation in ("more", "at_least"):
        return Period(first=shifted(time.last, 1) if relation == "more" else time.first)
    if relation in ("less", "at_most"):
        return Period(last=shifted(time.first, -1) if relation == "less" else time.last)
    return Period(first=time.first, last=time.last)


def shifted(day: Day, days: int) -> Day:
    return day + timedelta(days) if isinstance(day, date) else day + days


def opposite_period(period: Period) -> Period | None:
    """What "not before 2019" comes to."""
    if period.months or period.weekdays or (period.first is None) == (period.last is None):
        return None
    first = None if period.last is None else shifted(period.last, 1)
    return period.model_copy(
        update={"first": first, "last": None if period.first is None else shifted(period.first, -1)}
    )


def _counts_something(request: RequestText, position: int) -> bool:
    limit = limit_at(request, position)
    return limit is not None and (limit.noun is not None or not limit.is_year)


def _recent(request: RequestText, start: int, relation: str) -> Dated | None:
    """Read "the last 12 months", "the next two weeks", "less than 3 days ago" and "within 30 days"."""
    side, position = request.cue_at(start, "last", "next")
    if side and request.at(position, "indefinite") and position in request.quantities:  # "that last a week"
        return None
    quantity, end = request.quantities.get(position or start, (None, position))
    if quantity is None:
        # "The last month" runs up to today, while "last month" is one of the calendar.
        unit, end = request.cue_at(position, *_DAYS)
        is_rolling = request.before(start, "article") is not None and "noun_modifiers" in request.grammar.traits
        if not (side and unit and (is_rolling or request.at(start, "rolling"))):
            return None
        days = _DAYS[unit]
    else:
        if not side and (count := request.at(end, "last", "next")):  # "les 12 derniers mois"
            side, (unit, end) = request.cue_at(end, "last", "next")[0], request.cue_at(count, *_DAYS)
            days = round(convert(quantity.value, unit, "day") or 0)
        else:
            days = round(convert(quantity.value, quantity.unit, "day") or 0) or int(quantity.unit == "hour")
    if not 0 < days <= _MOST_DAYS:
        return None
    if not side and (ago := request.at(end, "ago")):
        is_older = relation in ("more", "at_least")
        return Dated(Period(last=-days) if is_older else Period(first=-days, last=0), ago, True, True)
    if not side and relation == "since":  # "depuis 3 mois"
        side = "last"
    period = Period(first=-days, last=0) if side == "last" else Period(first=0, last=days)
    return Dated(period, end, True, True) if side else None


def _named_days(request: RequestText, start: int, relation: str, is_introduced: bool) -> Dated | None:
    """Read "on Sundays" and "in May or June", of any year."""
    for kind, names in (("weekdays", request.grammar.weekdays), ("months", request.grammar.months)):
        numbers: list[int] = []
        position = end = start
        while (name := names.at(request.words, position)) and len(numbers) < _MOST_LISTED:
            if position in request.dates or not request.stands_alone(position, name[1]):
                return None
            named = [int(digit) for digit in name[0]] if kind == "weekdays" else [int(name[0])]
            if numbers and request.at(end, "to"):
                size = 7 if kind == "weekdays" else 12
                named = [(numbers[-1] + step) % size + 1 for step in range((named[-1] - numbers[-1]) % size)]
            numbers, end = numbers + named, name[1]
            position = request.skip(
                request.skip(end + (request.word(end) == ","), "or", "and", "to"), "when", "article"
            )
        is_range = request.before(start, "between") is not None and len(numbers) > 1
        # "Sun" and "may" are also words, and "Sunday roasts" are no day.
        is_word = not is_introduced and (len(request.word(start)) <= 3 or request.is_content(end))
        is_word = is_word or (len(request.word(start)) <= 3 and request.word(start - 1) == "the")
        if not numbers or is_word or position in request.dates or request.at(end, "last", "next"):
            continue
        if kind == "weekdays":
            return Dated(Period(weekdays=tuple(sorted({day - 1 for day in numbers}))), end, True)
        if not (relation or is_range):
            return Dated(Period(months=tuple(dict.fromkeys(numbers))), end, True)
    return None


def _time_at(request: RequestText, start: int, is_introduced: bool) -> _Time | None:
    if not request.is_free(start):
        return None
    if start in request.dates:
        span, end = request.dates[start]
        return _Time(bounds(span.start)[0], bounds(span.end or span.start)[1], end, is_range=bool(span.end))
    name, end = request.cue_at(start, *_NAMED_DAYS)
    if name:
        return _Time(_NAMED_DAYS[name], _NAMED_DAYS[name], end)
    if time := _of_the_calendar(request, start) or _era(request, start) or _part_of_year(request, start):
        return time
    if is_introduced and (month := request.grammar.months.at(request.words, start)):
        return _Time(*bounds(f"{NO_YEAR}-{month[0]}"), month[1])
    quantity, end = request.quantities.get(start, (None, start))
    return _Time(*bounds(f"{quantity.value:.0f}"), end, is_bare_year=True) if quantity and is_year(quantity) else None


def _of_the_calendar(request: RequestText, start: int) -> _Time | None:
    """Read "this year", "next month", "el año pasado" and "next March"."""
    steps, today = {"last": -1, "this": 0, "next": 1}, request.today
    side, position = request.cue_at(start, *steps)
    unit, end = request.cue_at(position or start, "weekend", "week", "month", "year")
    month = request.grammar.months.at(request.words, position or start)
    end = month[1] if month else end
    if not side and end:
        side, end = request.cue_at(end, "last", "next")
    if not (side and end):
        return None
    step = steps[side]
    if month:
        number = int(month[0])
        step = step if (number - today.month) * step <= 0 else 0
        return _Time(*bounds(f"{today.year + step}-{number}"), end)
    if unit == "year":
        return _Time(*bounds(str(today.year + step)), end)
    if unit == "month":
        year, index = divmod(today.year * 12 + today.month - 1 + step, 12)
        return _Time(*bounds(f"{year}-{index + 1}"), end)
    monday = today + timedelta(7 * step - today.weekday())
    return _Time(monday + timedelta(5 if unit == "weekend" else 0), monday + timedelta(6), end)


def _part_of_year(request: RequestText, start: int) -> _Time | None:
    """Read "the first half of 1945" and "the third quarter of 2020"."""
    rank, (part, after) = request.grammar.ordinals.get(request.word(start)), request.cue_at(start + 1, *_MONTHS_OF)
    year, end = request.quantities.get(request.skip(after, "of"), (None, 0))
    if rank is None or not (part and year and is_year(year)) or (last := (rank + 1) * _MONTHS_OF[part]) > 12:
        return None
    first = date(int(year.value), last - _MONTHS_OF[part] + 1, 1)
    return _Time(first, bounds(f"{first.year}-{last}")[1], end)


def _era(request: RequestText, start: int) -> _Time | None:
    """Read "1970s", "80s", "años 90", "19th century" and "siglo XIX"."""
    if (end := request.at(start, "decades")) and request.before(start, "article") is not None:
        first = _FIRST_NAMED_DECADE + 10 * request.lexicon.words("request", "decades").index(request.word(start))
        return _Time(date(first, 1, 1), date(first + 9, 12, 31), end)
    lead, position = request.cue_at(start, "century", "decade")
    position = position or start
    word, end = request.word(position), position + 1
    number = int(word) if word.isascii() and word.isdigit() and len(word) <= 4 else None
    number = number or _CENTURIES.get(word) or _CENTURIES.get(word.removesuffix("e"))
    if number is None:
        return None
    suffixed = request.at(end, "decade_ending") if request.glued(end) else None
    is_ordinal = request.glued(end) and (request.word(end) == "." or request.word(end).isalpha())
    after = end + is_ordinal + (request.word(end + is_ordinal) == "-")
    is_century = request.word(after) in request.lexicon.words("request", "century", request.language)  # hyphens too
    if (
        century := end if lead == "century" else after + 1 if is_century else request.at(after, "century")
    ) and 1 < number <= 21:
        return _Time(date(number * 100 - 100, 1, 1), date(number * 100 - 1, 12, 31), century)
    if (lead == "decade" or suffixed) and number % 10 == 0 and (number < 100 or 1000 <= number <= 2100):
        first = number if number >= 100 else number + (1900 if number >= _FIRST_SHORT_DECADE else 2000)
        years = 100 if first % 100 == 0 and first < 2000 else 10  # "the 1800s"
        return _Time(date(first, 1, 1), date(first + years - 1, 12, 31), request.skip(suffixed or end, "year"))
    return None


def _with_other_end(request: RequestText, time: _Time, *, is_announced: bool) -> tuple[_Time, bool]:
    link, position = request.cue_at(time.end, "to", "and", "or")
    other = _time_at(request, request.skip(position, "article", "year_word"), True) if link else None
    if other is None:
        return time, time.is_range
    if isinstance(time.first, date) and isinstance(time.last, date) and isinstance(other.last, date):
        if time.lacks_year:
            year = other.last.year - (time.first.month > other.last.month and not other.lacks_year)
            time = time._replace(first=_in_year(time.first, year), last=_in_year(time.last, year))
        if not (link == "to" or is_announced or shifted(time.last, 1) == other.first):
            return time, False
    return _Time(time.first, other.last, other.end, time.is_bare_year and other.is_bare_year), True


def _in_nearest_year(time: _Time, today: date, is_past: bool) -> _Time:
    """A date with no year is the next such, or the last."""
    assert isinstance(time.first, date) and isinstance(time.last, date)
    first, last = _in_year(time.first, today.year), _in_year(time.last, today.year)
    year = today.year - (first > today) if is_past else today.year + (last < today)
    return time._replace(first=_in_year(first, year), last=_in_year(time.last, year + (last < first)))


def _in_year(day: date, year: int) -> date:
    return date(year, day.month, min(day.day, monthrange(year, day.month)[1]))
