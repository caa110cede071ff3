"""The ways to say how often, from when and until when."""

from bot.language.times.expression import HOW_OFTEN, Clock, Every, RequiredContext, TimeExpression, TimeRole
from bot.language.times.rules.clock_rules import LENGTH, length_of
from bot.language.times.rules.day_rules import weekdays_of
from bot.language.times.rules.patterns import PatternMatch, PatternRule

_PERIODS = {
    "minute": Every("minute"),
    "hour": Every("minute", 60),
    "day": Every("day"),
    "week": Every("week"),
    "fortnight": Every("week", 2),
    "month": Every("month"),
    "quarter": Every("month", 3),
    "year": Every("year"),
}
_AND = "(comma and? | and)"
_TIMES = "(how_often | whole times)"


def _asking(question: str) -> TimeExpression:
    return TimeExpression(repeats=True, question=question)


def _multiple(match: PatternMatch) -> int:
    number = match.number("whole", "ordinal")
    return 2 if match.has("other", "alternate") else 1 if number is None else number


def _every_unit(match: PatternMatch) -> TimeExpression:
    if not (period := _PERIODS.get(match.value("unit", "adverb"))):
        return _every_length(match)
    return TimeExpression(every=Every(period.unit, period.interval * _multiple(match)))


def _every_length(match: PatternMatch) -> TimeExpression:
    length = length_of(match)
    if not length or (length.months and (length.days or length.seconds)):
        return _asking(HOW_OFTEN)
    if length.months:
        return TimeExpression(every=Every("month", length.months))
    if not length.seconds:
        return TimeExpression(every=Every("day", length.days))
    if length.seconds % 60:
        return _asking("I repeat things in whole minutes, once a minute at most. How often should it be?")
    return TimeExpression(every=Every("minute", length.days * 1440 + length.seconds // 60))


def _times_each(match: PatternMatch) -> TimeExpression:
    period, times = _PERIODS.get(match.value("unit", "adverb")), match.number("how_often", "whole")
    if not period or not times:
        return _asking(HOW_OFTEN)
    multiple = _multiple(match.split("every")[1]) if match.has("every") else 1
    return TimeExpression(every=Every(period.unit, period.interval * multiple), times_each=times)


def _every_nth_weekday(match: PatternMatch) -> TimeExpression:
    days = weekdays_of(match)
    return (
        TimeExpression(every=Every("week", _multiple(match)), weekdays=days) if len(days) <= 2 else _asking(HOW_OFTEN)
    )


def _every_part(match: PatternMatch) -> TimeExpression:
    every = Every("day", 2) if match.has("other") else None
    needs = None if match.has("every", "on") else RequiredContext.NEIGHBOUR
    return TimeExpression(parts=(match.value("part", "parts"),), repeats=True, every=every, needs=needs)


def _past_hour(match: PatternMatch) -> TimeExpression:
    minute = 15 if match.has("quarter") else 30 if match.has("half") else match.number("minute", "mm") or 0
    return TimeExpression(past_hour=(minute,), needs=RequiredContext.NEIGHBOUR)


def _minutes_of_hours(match: PatternMatch) -> TimeExpression:
    hours = match.numbers("hour") or range(24)
    return TimeExpression(
        clocks=tuple(Clock(hour, minute, "24") for hour in hours for minute in match.numbers("minute"))
    )


REPEAT_RULES = [
    PatternRule("(every (other | whole | ordinal | single)? | alternate) unit", _every_unit),
    PatternRule(f"every ({LENGTH} | unit and a half)", _every_length),
    PatternRule("adverb | on a adverb basis", _every_unit),
    PatternRule(f"{_TIMES} ((a | per | in a?) unit | every whole? unit | adverb)", _times_each),
    PatternRule("(every (other | whole) | alternate) weekday", _every_nth_weekday),
    PatternRule("every (other | single)? (part | parts) | on? parts", _every_part),
    PatternRule("nightly", TimeExpression(parts=("night",), every=Every("day"))),
    PatternRule("weeknights", TimeExpression(parts=("night",), weekdays=(0, 1, 2, 3, 4), repeats=True)),
    PatternRule("unclear_adverb | every a? (vague | amount (to | or | dash) amount) of? unit", _asking(HOW_OFTEN)),
    PatternRule("on_the_hour | at (a? quarter | half | minute minutes?) past (the hours)? $ | at colon mm", _past_hour),
    PatternRule(
        f"at minutes minute ({_AND} minute)* of (every hours | the? hours hour ({_AND} hour)*)", _minutes_of_hours
    ),
    PatternRule(
        f"(for | up_to | for up_to) {_TIMES} | whole times",
        lambda match: TimeExpression(
            count=match.number("how_often", "whole"), needs=None if match.has("for") else RequiredContext.LEADER
        ),
    ),
    PatternRule(
        "how_often", lambda match: TimeExpression(times_each=match.number("how_often"), needs=RequiredContext.NEIGHBOUR)
    ),
    PatternRule("from now on? | start now | no_end", TimeExpression(needs=RequiredContext.NEIGHBOUR)),
    PatternRule("every single?", TimeExpression(repeats=True, role=TimeRole.EVERY)),
    PatternRule("start from? | from", TimeExpression(role=TimeRole.START)),
    PatternRule("until | to", TimeExpression(role=TimeRole.UNTIL)),
    PatternRule("through", TimeExpression(role=TimeRole.THROUGH)),
    PatternRule("except | but", TimeExpression(role=TimeRole.EXCEPT)),
]
