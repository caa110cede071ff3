"""Five-field cron lines."""

import re

from bot.language.times.display import MONTHS, WEEKDAYS
from bot.language.times.expression import Clock, Every, TimeExpression
from bot.language.times.results import Doubt

_MONTHS = {name[:3].lower(): number for number, name in enumerate(MONTHS, 1)}
_WEEKDAYS = {name[:3].lower(): number for number, name in enumerate(WEEKDAYS, 1)}
_FIELD = r"[0-9*][0-9*,/-]{0,170}"
_NAMED = rf"(?:[0-9*?,/-]|{'|'.join([*_MONTHS, *_WEEKDAYS])}){{1,60}}"
_LINE = re.compile(
    rf"""(?<![^\s`"'(])(?P<word>cron:?\ +)?[`"']?
    (?P<line>{_FIELD}\ +{_FIELD}\ +(?:{_FIELD}|\?)(?:\ +{_NAMED}){{2}}(?P<more>(?:\ +[0-9*?][0-9*,/-]*(?!\S)){{1,2}})?)
    [`"']?(?![\w*])""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
_PART = re.compile(r"(?:\*|\?|(?P<first>\w{1,3})(?:-(?P<last>\w{1,3}))?)(?:/(?P<step>[0-9]{1,2}))?")


def find_cron(text: str) -> re.Match[str] | None:
    """Five bare numbers could be a phone number, so a line needs a star or the word "cron"."""
    lines = _LINE.finditer(text)
    return next((line for line in lines if line["word"] or "*" in line["line"].split()[2:]), None)


def read_cron(line: re.Match[str]) -> TimeExpression:
    if line["more"]:
        raise Doubt("I read cron lines of five fields: minute, hour, day, month and weekday. Which do you mean?")
    fields = line["line"].lower().rstrip(",").split()
    minutes, hours = _values(fields[0], "minute", 0, 59, {}), _values(fields[1], "hour", 0, 23, {})
    days, months = _values(fields[2], "day", 1, 31, {}), _values(fields[3], "month", 1, 12, _MONTHS)
    weekdays = sorted({(day - 1) % 7 for day in _values(fields[4], "weekday", 0, 7, _WEEKDAYS)})
    is_either = not (fields[2].startswith(("*", "?")) or fields[4].startswith(("*", "?")))
    if (len(days) < 31 and len(weekdays) < 7) or is_either:
        raise Doubt("That cron line has both days of the month and weekdays. Which of them should I follow?")
    step = 60 // len(minutes)
    is_even = len(hours) == 24 and minutes == list(range(minutes[0] % step, 60, step)) and 60 % step == 0
    return TimeExpression(
        every=Every("minute", step) if is_even else Every("day"),
        past_hour=(minutes[0],) if is_even else (),
        clocks=() if is_even else tuple(Clock(hour, minute, "24") for hour in hours for minute in minutes),
        weekdays=tuple(weekdays) if len(weekdays) < 7 else (),
        month_days=tuple(days) if len(days) < 31 else (),
        months=tuple(months) if len(months) < 12 else (),
    )


def _values(field: str, name: str, lowest: int, highest: int, names: dict[str, int]) -> list[int]:
    def number(word: str) -> int:
        return int(word) if word.isdigit() else names.get(word, -1)

    doubt = Doubt(
        f'The {name} field of that cron line, "{field}", must be from {lowest} to {highest}. What should it be?'
    )
    values: set[int] = set()
    for written in field.split(","):
        if not (part := _PART.fullmatch(written)):
            raise doubt
        first = number(part["first"]) if part["first"] else lowest
        last = number(part["last"]) if part["last"] else first if part["first"] and not part["step"] else highest
        if part["first"] == "sun" and part["last"]:
            first = 0
        step = int(part["step"] or 1)
        if not lowest <= first <= last <= highest or not 1 <= step <= highest + 1:
            raise doubt
        values.update(range(first, last + 1, step))
    return sorted(values)
