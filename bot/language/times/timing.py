"""From the words of a recurrence to a `Recurrence`, in one form for all wordings of a timing."""

from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from bot.language.times.days import DAY, add_days, add_length, days_meant
from bot.language.times.expression import HOW_OFTEN, SEVERAL, WHICH_TIME, WHICH_ZONE, Every, Length, TimeExpression
from bot.language.times.hours import DEFAULT_MINUTE, minutes_meant, window_meant
from bot.language.times.recurrence import Recurrence
from bot.language.times.results import Doubt

_MOST_COUNTED = 1000
_LONGEST_INTERVAL = {"minute": 527_040, "day": 3660, "week": 520, "month": 120, "year": 10}
_NEVER = "That would never happen. Which days do you mean?"
_CENTURY = timedelta(days=36_525)
_INSTANT = timedelta(microseconds=1)


@dataclass(frozen=True)
class RecurrenceWording:
    rhythm: TimeExpression
    start: TimeExpression
    end: TimeExpression
    includes_end: bool  # "through March" includes it, and "until March" does not
    skipped: TimeExpression


def timing_of(wording: RecurrenceWording, now: datetime, cue: str | None) -> tuple[Recurrence, bool]:
    """The recurrence, and whether its time of day was stated."""
    zone = _zone(wording.rhythm, now)
    now = now.astimezone(ZoneInfo(zone))
    wording = _with_stray_words_placed(wording)
    said, every = _rhythm(wording.rhythm)
    begin = _begin(wording.start, now, cue)
    if every.unit == "minute":
        fields = _elapsed(said, every, wording.start, begin, now, cue)
    else:
        minutes = _minutes(said, cue)
        fields = {"times": tuple(time(*divmod(minute, 60)) for minute in minutes), "anchor": begin or now}
    fields |= _days(said, every, wording.skipped, (begin or now).date())
    draft = Recurrence(zone=zone, **fields)
    recurrence = _ended(_anchored(draft, said, begin, now), said, wording, now, cue)
    if not recurrence.after(now):
        raise Doubt("That would end before it next happens. Until when should it go on?")
    return recurrence, said.has_time or every.unit == "minute"


def _zone(said: TimeExpression, now: datetime) -> str:
    if said.zone or isinstance(now.tzinfo, ZoneInfo):
        return said.zone or str(now.tzinfo)
    if now.tzname() == "UTC":
        return "UTC"
    raise Doubt(WHICH_ZONE)  # a bare offset does not tell when the clocks change


def _with_stray_words_placed(wording: RecurrenceWording) -> RecurrenceWording:
    said, start, end = wording.rhythm, wording.start, wording.end
    if said.shift:
        raise Doubt(HOW_OFTEN)
    if said.is_relative or said.year:
        # "Every hour tomorrow" and "every day next week" start and end there.
        if start.has_day or end.has_day or said.offset or said.which or said.month_days or said.nths:
            raise Doubt(HOW_OFTEN)
        period = TimeExpression(
            days_ahead=said.days_ahead, weeks_ahead=said.weeks_ahead, months_ahead=said.months_ahead
        )
        period = replace(period, years_ahead=said.years_ahead, year=said.year)
        if said.days_ahead is not None and not (said.every and said.every.unit == "minute"):
            raise Doubt(HOW_OFTEN)
        start, end = replace(period, clocks=start.clocks), replace(period, clocks=end.clocks)
        wording = replace(wording, includes_end=True)
    is_elapsed = said.every and said.every.unit == "minute"
    if not is_elapsed and not said.clocks and not said.window:
        # In "daily from Monday at 9", the hour is that of every day.
        if start.has_time:
            said, start = replace(said, clocks=start.clocks, parts=said.parts or start.parts), _day_only(start)
        elif end.clocks and end.has_day:
            said, end = replace(said, clocks=end.clocks), _day_only(end)
    return replace(wording, rhythm=said, start=start, end=end)


def _day_only(said: TimeExpression) -> TimeExpression:
    return replace(said, clocks=(), parts=())


def _rhythm(said: TimeExpression) -> tuple[TimeExpression, Every]:
    every = said.every
    if every is None:
        if not said.repeats and said.of_the_month and len(said.month_days) == 1:
            raise Doubt('Once, or every month? Give a date, or say it like "every month on the 1st".')
        if said.nths and not (said.of_the_month or said.months or said.nths[1:] or said.nths[0] in (1, -1)):
            raise Doubt('Do you mean once a month, or every few weeks? Add "of the month", or say "every 2 weeks".')
        is_dated = said.nths or said.month_days
        every = Every("year" if said.months and (is_dated or not said.weekdays) else "month" if is_dated else "day")
    if not 1 <= every.interval <= _LONGEST_INTERVAL[every.unit]:
        raise Doubt(f"I can repeat things from once a minute to once in ten years. {HOW_OFTEN}")
    if said.step and every == Every("day") and not said.window:
        return replace(said, step=None), Every("minute", said.step)
    if every.unit == "minute" and said.window:
        return replace(said, step=every.interval), Every("day")
    if every.unit == "day" and every.interval % 7 == 0:
        every = Every("week", every.interval // 7)
    return said, every


def _midnight(day: date, now: datetime) -> datetime:
    return datetime.combine(day, time(), now.tzinfo)


def _bound_day(said: TimeExpression, today: date) -> tuple[date, date]:
    if not said.has_day:
        return today, today
    first, last = days_meant(said, today)
    return add_days(first, said.shift or Length()), add_days(last, said.shift or Length())


def _begin(start: TimeExpression, now: datetime, cue: str | None) -> datetime | None:
    if start.window:
        raise Doubt(SEVERAL)
    if start.offset and start.offset.seconds:
        return add_length(now, start.offset).replace(second=0, microsecond=0)
    if not (start.has_day or start.has_time):
        return None
    minute = next(iter(minutes_meant(start, cue)), 0)
    return _midnight(_bound_day(start, now.date())[0], now) + timedelta(minutes=minute)


def _elapsed(
    said: TimeExpression, every: Every, start: TimeExpression, begin: datetime | None, now: datetime, cue: str | None
) -> dict[str, Any]:
    if said.parts or len(said.clocks) > 1 or (said.clocks and start.has_time) or (said.times_each or 1) > 1:
        raise Doubt('Between which hours? Say it like "every hour from 9:00 to 17:00".')
    if said.clocks:
        anchor = _midnight((begin or now).date(), now) + timedelta(minutes=minutes_meant(said, cue)[0])
    elif said.past_hour:
        anchor = (begin or now).replace(minute=said.past_hour[0] % min(every.interval, 60), second=0, microsecond=0)
    elif begin and (start.has_time or begin > now):
        anchor = begin
    else:
        return {"anchor": now.replace(second=0, microsecond=0)}
    return {"anchor": anchor, "is_aligned": True}


def _minutes(said: TimeExpression, cue: str | None) -> list[int]:
    if said.past_hour and not said.step:
        raise Doubt(WHICH_TIME)
    if said.window or said.step:
        if not (said.window and said.step) or said.clocks:
            raise Doubt(f'{WHICH_TIME} Or say how often, like "every hour from 9:00 to 17:00".')
        first, last = window_meant(*said.window)
        first += (said.past_hour[0] - first) % 60 if said.past_hour else 0
        minutes = list(range(first, last + 1, said.step))
    else:
        minutes = minutes_meant(said, cue) or [DEFAULT_MINUTE]
    if not minutes:
        raise Doubt(WHICH_TIME)
    if max(minutes) >= 1440 and (said.weekdays or said.month_days or said.nths):
        raise Doubt('That is after midnight. Which day is it then? Say it like "Saturdays at 00:00".')
    return sorted({minute % 1440 for minute in minutes})


def _days(said: TimeExpression, every: Every, skipped: TimeExpression, first: date) -> dict[str, Any]:
    unit, interval = every
    weekdays, month_days, months = set(said.weekdays), set(said.month_days), set(said.months)
    is_dated = bool(month_days or said.nths)
    if (weekdays and month_days) or (unit == "week" and is_dated):
        raise Doubt(HOW_OFTEN)
    if unit == "week":
        weekdays = weekdays or {first.weekday()}
    elif unit in ("month", "year") and not is_dated:
        if weekdays or months or (unit == "month" and first.day > 28):
            raise Doubt('On which day of the month? Say it like "the 15th" or "the first Friday".')
        month_days, months = {first.day}, {first.month} if unit == "year" else set()
    elif unit == "year" and not months:
        raise Doubt("In which month?")
    if (each := said.times_each or 1) > 1:
        named = len(said.clocks or said.parts) if unit == "day" else len(month_days or said.nths or weekdays)
        if named * (len(months) if unit == "year" else 1) != each:
            raise Doubt("At which times?" if unit == "day" else "On which days?")
    if skipped != TimeExpression():
        if replace(skipped, weekdays=(), months=(), repeats=None) != TimeExpression() or (
            skipped.weekdays and is_dated
        ):
            raise Doubt('Which days should I leave out? I can skip weekdays and months, like "except Sundays".')
        weekdays = (weekdays or set(range(7))) - set(skipped.weekdays)
        months = (months or set(range(1, 13))) - set(skipped.months)
        if not weekdays or not months:
            raise Doubt(_NEVER)
    return {
        "unit": "day" if interval == 1 and unit != "minute" else unit,  # the filters then say it all
        "interval": interval,
        "weekdays": sorted(weekdays) if len(weekdays) < 7 or said.nths or (unit == "week" and interval > 1) else (),
        "nths": sorted(set(said.nths)),
        "nth_of_any": bool(said.nth_of_any),
        "month_days": sorted(month_days),
        "months": sorted(months) if len(months) < 12 else (),
    }


def _anchored(draft: Recurrence, said: TimeExpression, begin: datetime | None, now: datetime) -> Recurrence:
    """Move the anchor to the first occurrence. "Every other Monday" counts from the first Monday that comes."""
    earliest = begin.astimezone(UTC) - _INSTANT if begin else now
    names_days = draft.unit not in ("minute", "day") and (said.weekdays or said.month_days)
    first = (draft.model_copy(update={"interval": 1}) if names_days else draft).after(earliest)
    if first and first <= now:
        first = draft.model_copy(update={"anchor": first}).after(now)
    if not first:
        raise Doubt(_NEVER)
    recurrence = draft.model_copy(update={"anchor": first})
    return recurrence.model_copy(update={"is_delayed": _could_start_sooner(recurrence, now)})


def _could_start_sooner(recurrence: Recurrence, now: datetime) -> bool:
    """Whether the same rhythm, had it begun long ago, would have an occurrence between now and the anchor."""
    if recurrence.unit == "minute":
        step = timedelta(minutes=recurrence.interval)
        earlier = recurrence.anchor - ((recurrence.anchor - now.astimezone(UTC)) // step + 1) * step
    else:
        months = {"month": 1, "year": 12}.get(recurrence.unit, 0) * recurrence.interval
        days = {"day": 1, "week": 7}.get(recurrence.unit, 0) * recurrence.interval
        periods = (recurrence.anchor - now).days // (months * 28 + days) + 2
        local = recurrence.anchor.astimezone(ZoneInfo(recurrence.zone))
        earlier = add_length(local.replace(hour=12), Length(-months * periods, -days * periods)).astimezone(UTC)
    return recurrence.model_copy(update={"anchor": earlier}).after(now) != recurrence.anchor


def _ended(
    recurrence: Recurrence, said: TimeExpression, wording: RecurrenceWording, now: datetime, cue: str | None
) -> Recurrence:
    """Counts and lengths become a last occurrence, so that nothing needs counting later."""
    first = recurrence.anchor.astimezone(now.tzinfo)
    limits = []
    if said.count is not None:
        if not 1 <= said.count <= _MOST_COUNTED:
            raise Doubt(f"I can count from 1 to {_MOST_COUNTED:,} times. Until which date should it go on?")
        counted = recurrence.model_copy(update={"until": recurrence.anchor + _CENTURY})
        limits.append(counted.upcoming(recurrence.anchor - _INSTANT, said.count)[-1])
    # "Daily for 20 minutes" tells how long each time takes.
    if said.lasting and (recurrence.unit == "minute" or said.step or not said.lasting.seconds):
        limits.append(add_length(first, said.lasting).astimezone(UTC) - _INSTANT)
    if wording.end != TimeExpression():
        since = first if wording.start.has_day and not wording.end.is_relative else now
        limits.append(_limit(wording, since, cue).astimezone(UTC))
    if not limits:
        return recurrence
    if min(limits) < recurrence.anchor:
        raise Doubt("That would end before it first happens. Until when should it go on?")
    return recurrence.model_copy(update={"until": _last_until(recurrence, min(limits))})


def _limit(wording: RecurrenceWording, since: datetime, cue: str | None) -> datetime:
    end = wording.end
    if end.window:
        raise Doubt(SEVERAL)
    if end.offset and end.offset.seconds:
        return add_length(since, end.offset)
    first, last = _bound_day(end, since.date())
    if end.has_time:
        limit = _midnight(first, since) + timedelta(minutes=minutes_meant(end, cue)[0])
        return limit + DAY if limit < since and not end.has_day else limit
    if first == since.date() and end.weekdays and not (end.is_relative or end.month_days):
        first = last = first + 7 * DAY  # "until Friday", said on a Friday
    return _midnight(last + DAY if wording.includes_end or first == last else first, since) - _INSTANT


def _last_until(recurrence: Recurrence, limit: datetime) -> datetime:
    """The last occurrence up to a limit, found by halving."""
    last, beyond = recurrence.anchor, limit
    while (following := recurrence.after(last)) and following <= limit:
        middle = following + (beyond - following) / 2
        found = recurrence.after(middle)
        last, beyond = (found, max(beyond, found)) if found and found <= limit else (following, middle)
    return last
