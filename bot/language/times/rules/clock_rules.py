"""The ways to say a time of day, a zone and a length of time."""

from dataclasses import replace

from bot.language.times.expression import (
    HOW_LONG,
    WHEN,
    WHICH_TIME,
    WHICH_ZONE,
    Clock,
    Length,
    RequiredContext,
    TimeExpression,
    TimeRole,
    needing,
)
from bot.language.times.rules.patterns import PatternMatch, PatternRule

_UNITS = {
    "second": Length(seconds=1),
    "minute": Length(seconds=60),
    "hour": Length(seconds=3600),
    "day": Length(days=1),
    "week": Length(days=7),
    "fortnight": Length(days=14),
    "month": Length(months=1),
    "quarter": Length(months=3),
    "year": Length(months=12),
}
_MOST_DAYS = 36_600

_AT = "((at | by | at_hour) about? | about)"
_SPOKEN = "hour (dash? spoken_mm | oh minute)"
_FACE = f"(hm | dotted | hhmm | {_SPOKEN} | hour)"
_PART = "((in | of) the (early | late)? part | at part | in_part)"
_HALF = f"(oclock? (meridiem {_PART}? | {_PART}) | oclock)"
_MINUTES = "(a? quarter | half | minute minutes?)"
_RELATIVE = f"({_MINUTES} past | (a? quarter | minute minutes) (to | before | until) | half_to) (hour | named_hour)"
_END = f"({_FACE} ({_HALF} | short_meridiem | $) | named_hour)"
_FIRM_END = f"(hm {_HALF}? | {_FACE} ({_HALF} | short_meridiem) | named_hour)"
_BEGIN = f"({_FACE} ({_HALF} | short_meridiem)? | named_hour)"
_AMOUNT = "(a? amount (and a amount | quarters)? (of? a)? | a) more? dash? unit (and a? half)?"
LENGTH = f"{_AMOUNT} ((and | comma)? {_AMOUNT} ((and | comma)? {_AMOUNT})?)?"


def _clock(match: PatternMatch) -> Clock | None:
    """None for a time that no clock shows."""
    half = match.value("meridiem", "short_meridiem") or match.value("part", "in_part")
    written = match.value("hm", "dotted").replace(".", ":") or match.value("hour", "named_hour")
    if compact := match.value("hhmm"):
        written = f"{compact[:-2]}:{compact[-2:]}"
    hours, *rest = written.split(":")
    hour, minute = int(hours), int(rest[0]) if rest else match.number("mm", "spoken_mm", "minute", "fives") or 0
    minute = 15 if match.has("quarter") else 30 if match.has("half", "half_to") else minute
    if minute > 59 or hour > 24 or (half == "am" and hour > 12) or (half == "pm" and hour == 0):
        return None
    if match.has("named_hour"):
        if hour % 12 != int(match.value("named_hour")) % 12:
            return None
        hour, half = int(match.value("named_hour")), "24"
    elif hour > 12 or hour == 0 or (hours.startswith("0") and not half):
        half = "24"
    elif hour == 12 and half == "am" and match.value("part") == "night":
        half = "night"
    is_before = match.has("to", "before", "until", "half_to", "minus")
    return Clock(hour, -minute if is_before else minute, half, bool(rest))


def _time(match: PatternMatch) -> TimeExpression:
    clock = _clock(match)
    return (
        TimeExpression(clocks=(clock,)) if clock else TimeExpression(question=f"No clock shows that time. {WHICH_TIME}")
    )


def _with_half_hour(match: PatternMatch) -> TimeExpression | None:
    """Spanish "las ocho y media" arrives as the number 8.5."""
    hour, rest = divmod(float(match.value("amount")), 1)
    if rest != 0.5 or not 1 <= hour <= 12:
        return None
    return TimeExpression(clocks=(Clock(int(hour), 30, match.value("part", "in_part")),))


def _window(match: PatternMatch) -> TimeExpression:
    first, last = map(_clock, match.split("to", "dash", "and", "until", "through"))
    return TimeExpression(window=(first, last)) if first and last else TimeExpression(question=WHICH_TIME)


def _zone(match: PatternMatch) -> TimeExpression:
    zone = match.value("zone", "zone_name", "city")
    if match.has("sign", "dash"):
        hours, _, minutes = match.value("hour", "hm").partition(":")
        east = int(hours) * (1 if match.has("sign") else -1)
        # The sign of an Etc zone is the reverse of the usual one.
        zone = f"Etc/GMT{-east:+}" if zone == "UTC" and -12 <= east <= 14 and not int(minutes[:2] or 0) else "unclear"
    return TimeExpression(question=WHICH_ZONE) if zone == "unclear" else TimeExpression(zone=zone)


def length_of(match: PatternMatch) -> Length | None:
    """None for what a calendar can't count, such as half a month."""
    months = days = seconds = 0.0
    amount, is_counted, unit = 0.0, False, Length()
    for tag, value in match.taken:
        if tag == "amount":
            amount, is_counted = amount + float(value), True
        elif tag == "quarters":
            amount /= 4
        elif tag in ("unit", "half"):
            amount, unit = (0.5, unit) if tag == "half" else (amount if is_counted else 1, _UNITS[value])
            months += amount * unit.months
            days += amount * unit.days
            seconds += amount * unit.seconds
            amount, is_counted = 0.0, False
        elif tag == "mm":
            if unit != _UNITS["hour"]:
                return None
            seconds += 60 * int(value)
    if months % 1 or not 0 < months * 30 + days + seconds / 86400 <= _MOST_DAYS:
        return None
    return Length(int(months), int(days), round(seconds + days % 1 * 86400))


def _offset(match: PatternMatch) -> TimeExpression:
    length = length_of(match)
    return TimeExpression(offset=length) if length else TimeExpression(question=WHEN)


def _lasting(match: PatternMatch) -> TimeExpression:
    length = length_of(match)
    return TimeExpression(lasting=length) if length else TimeExpression(question=HOW_LONG)


def _shift(match: PatternMatch) -> TimeExpression:
    if not (length := length_of(match)):
        return TimeExpression(question=WHEN)
    return TimeExpression(
        shift=Length(*(-part for part in length)) if match.has("before") else length, role=TimeRole.SHIFT
    )


def _part(match: PatternMatch) -> TimeExpression:
    said = TimeExpression(parts=(match.value("part", "in_part", "today_part"),))
    if match.has("this", "today_part", "ahead"):
        return replace(said, days_ahead=match.number("ahead") or 0)
    return said


CLOCK_RULES = [
    PatternRule(f"{_AT}? {_RELATIVE} ({_HALF} | $)", _time),
    PatternRule(f"{_AT} fives to (hour | named_hour) ({_HALF} | $)", _time),
    PatternRule(f"fives to hour {_HALF}", lambda match: TimeExpression(question=WHICH_TIME)),
    PatternRule(
        f"{_AT}? (hm | {_FACE} {_HALF} | hm short_meridiem | hour oclock mm {_PART}? $ | (hour | hm)? named_hour)",
        _time,
    ),
    PatternRule(f"{_AT} ({_FACE} short_meridiem | (hour mm | half hour) ({_HALF} | $))", _time),
    PatternRule(f"(at | by | at_hour) about? {_FACE} $ | at_hour {_FACE} | about (hour | {_SPOKEN}) $", _time),
    PatternRule(f"at_hour hour (plus (quarter | spoken_mm) | minus (quarter | minute)) {_PART}?", _time),
    PatternRule(f"at_hour amount {_PART}?", _with_half_hour),
    PatternRule(f"{_SPOKEN} $ | dotted $", lambda match: needing(RequiredContext.NEIGHBOUR, _time(match))),
    PatternRule("(hour | hhmm) $", lambda match: needing(RequiredContext.HOUR_CONTEXT, _time(match))),
    PatternRule(f"from {_BEGIN} (to | dash | until | through) {_END} | between {_BEGIN} and {_END}", _window),
    PatternRule(f"at? {_BEGIN} (to | dash) {_FIRM_END}", _window),
    PatternRule("working_hours", TimeExpression(window=(Clock(9, 0, "24"), Clock(17, 0, "24")))),
    PatternRule(f"{_PART} | today_part | (this | ahead | on) (early | late)? part", _part),
    PatternRule("(early | late)? part", lambda match: needing(RequiredContext.LEADER, _part(match))),
    PatternRule(
        "zone ((sign | dash) (hour | hm) | time | $)", lambda match: needing(RequiredContext.LEADER, _zone(match))
    ),
    PatternRule("zone_name | (city | zone) time | time of city", _zone),
    PatternRule("own_zone", TimeExpression(needs=RequiredContext.LEADER)),
    PatternRule(f"(in | after) (about | another)? {LENGTH} (mm $ | possessive? time | from now)?", _offset),
    PatternRule(f"{LENGTH} (from now | later)", _offset),
    PatternRule("in another unit", _offset),
    PatternRule(f"in? ({LENGTH} | the unit) (before | after) | in? {LENGTH} from", _shift),
    PatternRule(
        f"({LENGTH} | vague of? unit) ago | ago_first {LENGTH} | the? last amount? unit", TimeExpression(is_past=True)
    ),
    PatternRule(
        f"(for | within | during) (up_to | about | another)? ({LENGTH} | the? next {LENGTH} | the next unit)", _lasting
    ),
    PatternRule("for (the? next | a)? vague unit", TimeExpression(question=HOW_LONG)),
    PatternRule(f"in the next {LENGTH}", _lasting),
    PatternRule(
        f"{LENGTH} (early | late) | (in | after | within) a? (vague | amount (to | or | dash) amount) of? unit",
        TimeExpression(question=WHEN),
    ),
    PatternRule("vague_time | vague_day", TimeExpression(question=WHEN, needs=RequiredContext.NEIGHBOUR)),
]
