"""From words about the time of day to minutes after midnight. 1440 and more is the night that follows."""

from bot.language.times.expression import SEVERAL, WHICH_TIME, Clock, TimeExpression
from bot.language.times.results import Doubt

DEFAULT_MINUTE = 9 * 60
_PART_HOURS = {"morning": 9, "afternoon": 15, "evening": 19, "night": 21}
_PART_RANGES = {"morning": (0, 12), "afternoon": (12, 20), "evening": (15, 24), "night": (17, 29)}


def stated_minute(clock: Clock, part: str | None) -> int | None:
    """None if the words fit both halves of the day."""
    if clock.half == "24":
        hour = clock.hour + 24 * (part == "night" and clock.hour < 5)
    elif clock.half in ("am", "pm"):
        hour = clock.hour % 12 + 12 * (clock.half == "pm")
        hour += 24 * (part == "night" and hour < 5)
    elif part := clock.half or part:
        if (fitting := _hour_in(part, clock)) is None:
            raise Doubt(either_half(clock))
        return fitting * 60 + clock.minute
    else:
        return None
    if part and (part == "morning") != (hour < 12) and hour not in (12, 24) and not (part == "night" and hour > 24):
        raise Doubt(f"That hour is not in the {part}. {WHICH_TIME}")
    return hour * 60 + clock.minute


def _hour_in(part: str, clock: Clock) -> int | None:
    first, last = _PART_RANGES[part]
    return next((hour for hour in range(clock.hour % 12, 29, 12) if first <= hour <= last), None)


def cued_minute(clock: Clock, cue: str | None) -> int | None:
    hour = _hour_in(cue, clock) if cue else None
    return hour * 60 + clock.minute if hour is not None and 4 <= hour < 24 else None


def usual_minute(clock: Clock) -> int:
    """People mean the working day: 8 to 11 in the morning and 12 to 5 after it. At 6 and 7 both are common."""
    if clock.hour in (6, 7):
        raise Doubt(either_half(clock))
    return (clock.hour + 12 * (clock.hour < 6)) * 60 + clock.minute


def halves(clock: Clock) -> tuple[int, int]:
    early = (clock.hour * 60 + clock.minute) % 720
    return early, early + 720


def either_half(clock: Clock) -> str:
    return "Do you mean {}:{:02} or {}:{:02}?".format(*(n for half in halves(clock) for n in divmod(half, 60)))


def minutes_meant(said: TimeExpression, cue: str | None) -> list[int]:
    """Every time of day that is named, for a day that is known."""
    if not said.clocks:
        return [_PART_HOURS[part] * 60 for part in said.parts]
    if len(said.parts) > 1 and len(said.parts) != len(said.clocks):
        raise Doubt(SEVERAL)
    parts = said.parts if len(said.parts) > 1 else [next(iter(said.parts), None)] * len(said.clocks)
    minutes = []
    for clock, part in zip(said.clocks, parts, strict=True):
        stated = stated_minute(clock, part)
        # A routine at 7:45 is nearly always the morning's, and its start card shows the hour.
        likely = cue or ("morning" if said.is_recurring and clock.is_digital and clock.hour in (6, 7) else None)
        minutes.append(cued_minute(clock, likely) or usual_minute(clock) if stated is None else stated)
    return minutes


def window_meant(first: Clock, last: Clock) -> tuple[int, int]:
    """From "9 to 5". The end may lie in the next day."""
    start, end = stated_minute(first, None), stated_minute(last, None)
    if start is None:
        start = halves(first)[0] if first.hour in (6, 7) else usual_minute(first)
    if end is None:
        end = next(minute for minute in range(halves(last)[0], 4320, 720) if minute > start)
    return start, end + 1440 * (end <= start)
