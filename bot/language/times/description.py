"""A recurrence in plain English."""

from collections.abc import Iterable, Sequence
from datetime import datetime, time
from itertools import pairwise
from zoneinfo import ZoneInfo

from bot.language.times.display import MONTHS, WEEKDAYS, show_day
from bot.language.times.recurrence import Recurrence

_WORKING_DAYS = (0, 1, 2, 3, 4)
_LONGEST_LIST = 12


def describe_recurrence(recurrence: Recurrence) -> str:
    """`find_recurrence` reads this back to the same timing."""
    zone, is_elapsed = ZoneInfo(recurrence.zone), recurrence.unit == "minute"
    words = _days(recurrence) if is_elapsed else _days(recurrence) + _times(recurrence.times)
    if recurrence.is_delayed or (recurrence.is_aligned if is_elapsed else recurrence.interval > 1):
        words += f", starting {_bound(recurrence.anchor.astimezone(zone), recurrence)}"
    if recurrence.until:
        words += f", until {_bound(recurrence.until.astimezone(zone), recurrence)}"
    if any(day > 28 for day in recurrence.month_days) and not recurrence.months:
        words += ", skipping shorter months"
    return f"{words} ({recurrence.zone})"


def _bound(moment: datetime, recurrence: "Recurrence") -> str:
    day = show_day(moment, with_year=True)
    return day if len(recurrence.times) == 1 else f"{day} at {moment:%H:%M}"


def _listed(words: Iterable[object]) -> str:
    *others, last = map(str, words)
    return f"{', '.join(others)} and {last}" if others else last


def _every(count: int, unit: str) -> str:
    if unit == "minute" and count % 60 == 0:
        count, unit = count // 60, "hour"
    return f"every {unit}" if count == 1 else f"every {count} {unit}s"


def _ordinal(number: int) -> str:
    if number < 0:
        return "last" if number == -1 else f"{_ordinal(-number)} to last"
    return f"{number}{'th' if 10 < number < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def _days(recurrence: "Recurrence") -> str:
    every = _every(recurrence.interval, recurrence.unit)
    names = ["weekday"] if recurrence.weekdays == _WORKING_DAYS else [WEEKDAYS[day] for day in recurrence.weekdays]
    months = _listed(MONTHS[month - 1] for month in recurrence.months) if recurrence.months else ""
    if positions := recurrence.nths or recurrence.month_days:
        ordinals = _listed(map(_ordinal, sorted(positions, key=lambda position: (position < 0, position))))
        noun = f" {_listed(names)}" if recurrence.nths else " day" if min(positions) < 0 else ""
        if every == "every day":
            every = "every year" if months else "every month"
        return f"{every} on the {ordinals}{noun}{f' of {months}' if months else ''}"
    if names:
        every = f"every {_listed(names)}" if every == "every day" else f"{every} on {_listed(f'{n}s' for n in names)}"
    if len(recurrence.months) > 8:
        return f"{every} except in {_listed(name for n, name in enumerate(MONTHS, 1) if n not in recurrence.months)}"
    return f"{every} in {months}" if months else every


def _times(times: Sequence[time]) -> str:
    minutes = [each.hour * 60 + each.minute for each in times]
    gaps = [(later - earlier) % 1440 for earlier, later in pairwise([*minutes, minutes[0]])]
    if len(times) > 4:
        last = max(range(len(gaps)), key=lambda n: (gaps[n], n))
        if len(steps := set(gaps[:last] + gaps[last + 1 :])) == 1:
            return (
                f", {_every(steps.pop(), 'minute')} from {times[(last + 1) % len(times)]:%H:%M} to {times[last]:%H:%M}"
            )
    hours, past = sorted({each.hour for each in times}), sorted({each.minute for each in times})
    if len(times) > _LONGEST_LIST and len(times) == len(hours) * len(past):
        return f" at minutes {_listed(past)} of {'every hour' if len(hours) == 24 else f'hours {_listed(hours)}'}"
    return f" at {_listed(f'{each:%H:%M}' for each in times)}"
