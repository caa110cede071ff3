"""The ways to say a day."""

import re
from dataclasses import replace

from bot.language.times.display import MONTHS
from bot.language.times.expression import WHICH_DAY, Every, RequiredContext, TimeExpression, needing
from bot.language.times.rules.patterns import PatternMatch, PatternRule

_AND = "(comma and? | and)"
_NTH = "(ordinal (dash? to? dash? the? last)? | last | penultimate)"
_NTHS = f"{_NTH} ({_AND} the? {_NTH})*"
_DAYS = f"(ordinal | day) ({_AND} the? (ordinal | day $))*"
_YEAR = "((comma | of | in | dash | slash)? year)?"
_MONTHS = f"month ({_AND} month)*"
_LEAD = "(on | for | by)?"


def weekdays_of(match: PatternMatch) -> tuple[int, ...]:
    days = [int(digit) - 1 for value in match.values("weekday", "weekdays") for digit in value]
    if match.has("to", "through", "dash"):
        days = [(days[0] + step) % 7 for step in range((days[-1] - days[0]) % 7 + 1)]
    return tuple(days)


def _weekday(match: PatternMatch) -> TimeExpression:
    which = "next" if match.has("next", "next_after") else "this" if match.has("this", "coming") else None
    return TimeExpression(
        weekdays=weekdays_of(match),
        which="this" if match.has("coming") else which,
        repeats=match.has("weekdays") or None,
        month_days=match.numbers("day", "ordinal"),
        months=match.numbers("month"),
        year=match.number("year"),
    )


def _positions(match: PatternMatch) -> tuple[int, ...]:
    """Ordinals in order, where "second to last" is -2."""
    positions: list[int] = []
    is_open = False
    for tag, value in match.taken:
        if tag in ("ordinal", "day", "whole"):
            positions.append(int(value))
            is_open = True
        elif tag == "last" and is_open:
            positions[-1] *= -1
        elif tag in ("last", "end", "penultimate", "beginning"):
            positions.append({"penultimate": -2, "beginning": 1}.get(tag, -1))
        elif tag in ("comma", "and"):
            is_open = False
    return tuple(positions)


def _date(match: PatternMatch) -> TimeExpression:
    days = _positions(match)
    if not all(1 <= abs(day) <= 31 for day in days):
        return TimeExpression(question=f"No month has that day. {WHICH_DAY}")
    return TimeExpression(month_days=days, months=match.numbers("month"), year=match.number("year"))


def _nth_weekday(match: PatternMatch) -> TimeExpression:
    nths, is_group = _positions(match), len(match.value("weekday")) > 1
    if not all(1 <= abs(nth) <= (23 if is_group else 5) for nth in nths) or match.value("weekday") == "67":
        return TimeExpression(question=WHICH_DAY)
    said = TimeExpression(
        nths=nths, weekdays=weekdays_of(match), nth_of_any=is_group or None, months=match.numbers("month")
    )
    return replace(said, repeats=match.has("every") or None)


def _numeric_date(match: PatternMatch) -> TimeExpression | None:
    written = match.value("date", "short_date", "decimal").rstrip("T")
    if written == "24/7" or "," in written:
        return None
    first, second, *rest = map(int, re.split(r"[-/.]", written))
    year = (rest[0] + 2000 if rest[0] < 100 else rest[0]) if rest else None
    if first > 99 and rest:
        year, month, day = first, second, rest[0]
    elif first > 12 or first == second or (second <= 12 and (match.is_day_first or "." in written)):
        day, month = first, second
    elif second > 12 or not first or not second:
        month, day = first, second
    else:
        return TimeExpression(question=f"Do you mean {first} {MONTHS[second - 1]} or {second} {MONTHS[first - 1]}?")
    if not (1 <= month <= 12 and 1 <= day <= 31 and 1990 <= (2000 if year is None else year) < 2200):
        return TimeExpression(question=f"There is no such date. {WHICH_DAY}")
    return TimeExpression(month_days=(day,), months=(month,), year=year)


def _holiday(match: PatternMatch) -> TimeExpression:
    month, day = map(int, match.value("holiday").split("-"))
    if not (1 <= month <= 12 and 1 <= day <= 31):
        return TimeExpression(question=WHICH_DAY)
    return TimeExpression(month_days=(day,), months=(month,), needs=None if match.has("on") else RequiredContext.LEADER)


def _period(match: PatternMatch) -> TimeExpression | None:
    ahead = 2 if match.has("after") else 1 if match.has("next", "next_after", "coming") else 0
    periods = {
        "week": TimeExpression(weeks_ahead=ahead),
        "month": TimeExpression(months_ahead=ahead),
        "year": TimeExpression(years_ahead=ahead),
    }
    return periods.get(match.value("unit"))


def _edge_of_period(match: PatternMatch) -> TimeExpression:
    said, is_end = _period(match), match.has("end")
    if said is None or said.weeks_ahead is not None:
        return TimeExpression(question=WHICH_DAY if said else 'At what time? Give one, such as "17:00".')
    months = () if said.years_ahead is None else (12 if is_end else 1,)
    return replace(said, month_days=(-1 if is_end else 1,), months=months)


def _of_the_month(match: PatternMatch) -> TimeExpression | None:
    return TimeExpression(of_the_month=True, needs=RequiredContext.LEADER) if match.value("unit") == "month" else None


def _day_of_year_or_quarter(match: PatternMatch) -> TimeExpression | None:
    days = _positions(match)
    if len(days) > 1 or not 1 <= abs(days[0]) <= 31:
        return None
    if match.value("unit") == "quarter":
        return TimeExpression(month_days=days, months=(1, 4, 7, 10) if days[0] > 0 else (3, 6, 9, 12), repeats=True)
    if match.value("unit") != "year":
        return None
    every = Every("year") if match.has("every") else None
    return TimeExpression(month_days=days, months=(1 if days[0] > 0 else 12,), every=every)


def _counted_weekday(match: PatternMatch) -> TimeExpression:
    count = match.number("whole") or 1
    return (
        TimeExpression(weekdays=weekdays_of(match), weekdays_ahead=count)
        if count <= 1000
        else TimeExpression(question=WHICH_DAY)
    )


DAY_RULES = [
    PatternRule("(the | later)? ahead", lambda match: TimeExpression(days_ahead=match.number("ahead"))),
    PatternRule("yesterday | last part", TimeExpression(is_past=True)),
    PatternRule("(on the? | this coming? | the? coming | this? the? next)? (weekdays | weekday) next_after?", _weekday),
    PatternRule("(from | on)? (weekdays | weekday) (to | through | dash) (weekdays | weekday)", _weekday),
    PatternRule(f"on? weekday comma? the? (ordinal | day) (of? month {_YEAR})", _weekday),
    PatternRule("on? weekday (comma? the? ordinal | the day) $", _weekday),
    PatternRule("(in | after) whole weekday | whole weekday from now", _counted_weekday),
    PatternRule(f"(on | for | by | every)? the? {_NTHS} weekday | month on the {_NTHS} weekday", _nth_weekday),
    PatternRule(f"{_LEAD} the? {_DAYS} day_word? (of | dot | dash | slash)? month ({_AND} month $)* {_YEAR}", _date),
    PatternRule(f"month (dot | dash | slash | on? day_word | on? the)? {_DAYS} {_YEAR}", _date),
    PatternRule(f"(on | for | by | at) the? {_NTHS} day_word? $ | on the? day_word? {_DAYS} $", _date),
    PatternRule("year (comma | dash | slash)? month (dash | slash)? (ordinal | day)", _date),
    PatternRule(f"the day_word {_DAYS} | by the day $", _date),
    PatternRule("on? day_word whole $", lambda match: needing(RequiredContext.NEIGHBOUR, _date(match))),
    PatternRule(
        f"the? {_NTHS} day_word? $ | the day $", lambda match: needing(RequiredContext.NEIGHBOUR, _date(match))
    ),
    PatternRule("the? (beginning | end) of month", _date),
    PatternRule("the? (beginning | end) of", lambda match: needing(RequiredContext.NEIGHBOUR, _date(match))),
    PatternRule("the? (beginning | end) of (the | this | the? next)? unit", _edge_of_period),
    PatternRule(f"on? the? ({_NTH} day_word? | beginning | end) of (every | the) unit", _day_of_year_or_quarter),
    PatternRule("date | short_date $ | (on | for | by) short_date | on decimal dot", _numeric_date),
    PatternRule("on? holiday $", _holiday),
    PatternRule(f"(in | during) {_MONTHS} {_YEAR} | of month ({_AND} month)* {_YEAR}", _date),
    PatternRule(f"next? {_MONTHS} {_YEAR}", lambda match: needing(RequiredContext.LEADER, _date(match))),
    PatternRule("in? year $", lambda match: TimeExpression(year=match.number("year"), needs=RequiredContext.LEADER)),
    PatternRule("(this | this? the? (next | coming)) unit | the unit (next_after | after next)", _period),
    PatternRule("the? rest of (the | this) unit", _period),
    PatternRule("(of | in) the? unit", _of_the_month),
]
