"""What words say about a time, before any calendar is consulted."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from enum import Enum, auto
from typing import Any, NamedTuple

from bot.language.times.results import Doubt

WHEN = 'When exactly? Give a day and a time, such as "Friday at 15:00".'
HOW_OFTEN = 'How often exactly? Say it like "every Monday at 9:00".'
HOW_LONG = 'For how long? Say it like "for 3 days".'
WHICH_DAY = 'Which day do you mean? Give a date, such as "14 March".'
WHICH_TIME = 'At what time? Give one, such as "15:00".'
WHICH_ZONE = 'Which time zone do you mean? Name it like "Europe/Madrid".'
SEVERAL = "I see more than one time there. Which one should I use?"
PASSED = "That time has passed. When do you mean?"


class Clock(NamedTuple):
    hour: int
    minute: int = 0  # negative in "ten to five"
    half: str = ""  # "am", "pm", "24" or a part of the day; empty if the words leave it open
    is_digital: bool = False


class Length(NamedTuple):
    months: int = 0
    days: int = 0
    seconds: int = 0


class Every(NamedTuple):
    unit: str  # minute, day, week, month or year
    interval: int = 1


class TimeRole(Enum):
    """What a word such as "until" makes of the words after it."""

    EVERY = auto()
    START = auto()
    UNTIL = auto()
    THROUGH = auto()
    EXCEPT = auto()
    SHIFT = auto()


class RequiredContext(Enum):
    """What must stand beside words that are no time by themselves, such as "sat", "night" or "9"."""

    NEIGHBOUR = auto()
    LEADER = auto()
    HOUR_CONTEXT = auto()


@dataclass(frozen=True)
class TimeExpression:
    clocks: tuple[Clock, ...] = ()
    parts: tuple[str, ...] = ()
    window: tuple[Clock, Clock] | None = None
    past_hour: tuple[int, ...] = ()
    zone: str | None = None

    offset: Length | None = None  # from now
    shift: Length | None = None  # from the day or hour that follows
    lasting: Length | None = None

    days_ahead: int | None = None
    weeks_ahead: int | None = None
    months_ahead: int | None = None
    years_ahead: int | None = None
    weekdays: tuple[int, ...] = ()  # Monday is 0
    which: str | None = None  # "this" or "next" weekday
    weekdays_ahead: int | None = None  # "in 3 working days"
    nths: tuple[int, ...] = ()  # of the weekdays in a month; -1 is the last
    nth_of_any: bool | None = None  # "first weekday", where "first Monday and Friday" is two days
    month_days: tuple[int, ...] = ()  # -1 is the last
    months: tuple[int, ...] = ()
    year: int | None = None
    of_the_month: bool | None = None

    every: Every | None = None
    repeats: bool | None = None
    times_each: int | None = None  # "twice a week"
    step: int | None = None  # minutes between the times of one day, in "every other day, hourly from 9 to 5"
    count: int | None = None

    question: str | None = None
    is_past: bool | None = None
    role: TimeRole | None = None
    needs: RequiredContext | None = None

    @property
    def has_clock(self) -> bool:
        return bool(self.clocks or self.window or (self.offset and self.offset.seconds))

    @property
    def has_time(self) -> bool:
        return self.has_clock or bool(self.parts)

    @property
    def is_relative(self) -> bool:
        ahead = (self.days_ahead, self.weeks_ahead, self.months_ahead, self.years_ahead, self.weekdays_ahead)
        return any(each is not None for each in (*ahead, self.offset, self.which))

    @property
    def has_day(self) -> bool:
        return self.is_relative or bool(self.weekdays or self.month_days or self.months or self.year)

    @property
    def is_recurring(self) -> bool:
        return bool(self.every or self.repeats)


_LISTS = ("clocks", "parts", "weekdays")
_FACTS = [field.name for field in fields(TimeExpression) if field.name not in ("role", "needs")]


def combined(saids: Iterable[TimeExpression], *, as_list: bool = False) -> TimeExpression:
    """All that is said. Two values for one thing are a question, except in a list such as "Monday and Friday"."""
    facts: dict[str, Any] = {}
    for said in saids:
        for name in _FACTS:
            value = getattr(said, name)
            if value is None or value == () or facts.setdefault(name, value) == value:
                continue
            if as_list and name in _LISTS and not (name == "weekdays" and (said.nth_of_any or "nth_of_any" in facts)):
                facts[name] = tuple(dict.fromkeys(facts[name] + value))
            else:
                facts["question"] = facts.get("question") or SEVERAL
    return TimeExpression(**facts)


def settled(said: TimeExpression) -> TimeExpression:
    if said.question or said.is_past:
        raise Doubt(said.question or PASSED)
    return said


def needing(needs: RequiredContext | None, said: TimeExpression | None) -> TimeExpression | None:
    return said and replace(said, needs=needs)
