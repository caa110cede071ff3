"""The ways to say how often, from when and until when."""

from bot.language.times.expression import HOW_OFTEN, Clock, Every, Needs, Role, Said
from bot.language.times.rules.clock_rules import LENGTH, length_of
from bot.language.times.rules.day_rules import weekdays_of
from bot.language.times.rules.patterns import Match, Rule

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


def _asking(question: str) -> Said:
    return Said(repeats=True, question=question)


def _multiple(match: Match) -> int:
    number = match.number("whole", "ordinal")
    return 2 if match.has("other", "alternate") else 1 if number is None else number


def _every_unit(match: Match) -> Said:
    if not (period := _PERIODS.get(match.value("unit", "adverb"))):
        return _every_length(match)
    return Said(every=Every(period.unit, period.interval * _multiple(match)))


def _every_length(match: Match) -> Said:
    length = length_of(match)
    if not length or (length.months and (length.days or length.seconds)):
        return _asking(HOW_OFTEN)
    if length.months:
        return Said(every=Every("month", length.months))
    if not length.seconds:
        return Said(every=Every("day", length.days))
    if length.seconds % 60:
        return _asking("I repeat things in whole minutes, once a minute at most. How often should it be?")
    return Said(every=Every("minute", length.days * 1440 + length.seconds // 60))


def _times_each(match: Match) -> Said:
    period, times = _PERIODS.get(match.value("unit", "adverb")), match.number("how_often", "whole")
    if not period or not times:
        return _asking(HOW_OFTEN)
    multiple = _multiple(match.split("every")[1]) if match.has("every") else 1
    return Said(every=Every(period.unit, period.interval * multiple), times_each=times)


def _every_nth_weekday(match: Match) -> Said:
    days = weekdays_of(match)
    return Said(every=Every("week", _multiple(match)), weekdays=days) if len(days) <= 2 else _asking(HOW_OFTEN)


def _every_part(match: Match) -> Said:
    every = Every("day", 2) if match.has("other") else None
    needs = None if match.has("every", "on") else Needs.NEIGHBOUR
    return Said(parts=(match.value("part", "parts"),), repeats=True, every=every, needs=needs)


def _past_hour(match: Match) -> Said:
    minute = 15 if match.has("quarter") else 30 if match.has("half") else match.number("minute", "mm") or 0
    return Said(past_hour=(minute,), needs=Needs.NEIGHBOUR)


def _minutes_of_hours(match: Match) -> Said:
    hours = match.numbers("hour") or range(24)
    return Said(clocks=tuple(Clock(hour, minute, "24") for hour in hours for minute in match.numbers("minute")))


REPEAT_RULES = [
    Rule("(every (other | whole | ordinal | single)? | alternate) unit", _every_unit),
    Rule(f"every ({LENGTH} | unit and a half)", _every_length),
    Rule("adverb | on a adverb basis", _every_unit),
    Rule(f"{_TIMES} ((a | per) unit | every whole? unit | adverb)", _times_each),
    Rule("(every (other | whole) | alternate) weekday", _every_nth_weekday),
    Rule("every (other | single)? (part | parts) | on? parts", _every_part),
    Rule("nightly", Said(parts=("night",), every=Every("day"))),
    Rule("weeknights", Said(parts=("night",), weekdays=(0, 1, 2, 3, 4), repeats=True)),
    Rule("unclear_adverb | every a? (vague | amount (to | or | dash) amount) of? unit", _asking(HOW_OFTEN)),
    Rule("on_the_hour | at (a? quarter | half | minute minutes?) past (the hours)? $ | at colon mm", _past_hour),
    Rule(f"at minutes minute ({_AND} minute)* of (every hours | the? hours hour ({_AND} hour)*)", _minutes_of_hours),
    Rule(
        f"(for | up_to | for up_to) {_TIMES} | whole times",
        lambda match: Said(count=match.number("how_often", "whole"), needs=None if match.has("for") else Needs.LEADER),
    ),
    Rule("how_often", lambda match: Said(times_each=match.number("how_often"), needs=Needs.NEIGHBOUR)),
    Rule("from now on? | start now | no_end", Said(needs=Needs.NEIGHBOUR)),
    Rule("every single?", Said(repeats=True, role=Role.EVERY)),
    Rule("start from? | from", Said(role=Role.START)),
    Rule("until | to", Said(role=Role.UNTIL)),
    Rule("through", Said(role=Role.THROUGH)),
    Rule("except | but", Said(role=Role.EXCEPT)),
]
