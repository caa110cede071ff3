"""A new time for work that is already set: "10", "Friday", "an hour" later, "daily"."""

import re
from datetime import UTC, datetime, timedelta
from datetime import time as clock_time
from typing import Literal

from bot.language.lexicon import Lexicon
from bot.language.plans.clause import Ambiguous
from bot.language.plans.timing import answered_time
from bot.language.plans.words import whole, words_of
from bot.language.times import (
    FoundDuration,
    FoundMoment,
    FoundRecurrence,
    Recurrence,
    Unsure,
    find_duration,
    find_moment,
    find_recurrence,
    without_spans,
)
from bot.language.times.description import describe_recurrence

Shift = Literal["", "later", "earlier"]  # with one, the time is a length

_BARE_HOUR = r"(?:at )?(\d\d?(?::\d\d)?\s?(?:[ap]m)?|noon)"
_DESCRIBED_HOURS = re.compile(r" at \d\d:\d\d(?:(?:,| and) \d\d:\d\d)*")
_LONGEST_CHARS = 200
_DAY = timedelta(days=1)


def is_a_time(text: str, shift: Shift, now: datetime, lexicon: Lexicon) -> bool:
    """Whether it names a time or a rhythm, and nothing else. It may still be unclear which."""
    if len(text) > _LONGEST_CHARS:
        return False
    found = None if shift else find_recurrence(text, now, lexicon) or find_moment(text, now, lexicon)
    return isinstance(found, Unsure) or is_surely_a_time(text, shift, now, lexicon)


def is_surely_a_time(text: str, shift: Shift, now: datetime, lexicon: Lexicon) -> bool:
    if shift:
        return _length(text, now, lexicon) is not None
    if _days_on(text, lexicon):
        return True
    found = find_recurrence(text, now, lexicon) or find_moment(text, now, lexicon)
    is_whole = isinstance(found, FoundMoment | FoundRecurrence) and not without_spans(text, found.spans)
    return is_whole or whole(_BARE_HOUR, text) is not None or _on_the_day(now + _DAY, text, now, lexicon) is not None


def is_a_rhythm(text: str, now: datetime, lexicon: Lexicon) -> bool:
    found = find_recurrence(text, now, lexicon) if len(text) <= _LONGEST_CHARS else None
    return isinstance(found, FoundRecurrence) and not without_spans(text, found.spans)


def is_bare_hour(text: str) -> bool:
    """Such a number could as well be a price."""
    return text.strip().isdigit()


def moved(old: datetime, time: str, shift: Shift, now: datetime, lexicon: Lexicon) -> datetime:
    """A new day keeps the old hour, and a new hour the old day. Raises `Ambiguous`."""
    if (step := whole(r"(?:of |by |for )?(.+) (later|earlier)", time)) and _length(step[1], now, lexicon):
        time, shift = step[1], "later" if step[2].lower() == "later" else "earlier"
    if shift:
        length = _signed_length(time, shift, now, lexicon)
        # Whole days keep the hour on the clock, even over a change to summer time.
        at = old + length if not length % _DAY else (old.astimezone(UTC) + length).astimezone(old.tzinfo)
        if at <= now:
            raise Ambiguous("That time has passed.")
        return at
    if (days := _days_on(time, lexicon)) and old + days * _DAY > now:
        return old + days * _DAY
    found = _on_the_day(old, time, now, lexicon) or answered_time(
        f"{old:%Y-%m-%d} at {_clock(old)}", time, now, lexicon
    )
    if not isinstance(found, FoundMoment):
        raise Ambiguous('I can\'t tell when that is. Give a day and a time, such as "Friday at 15:00".')
    return found.at


def repeated(old: datetime, time: str, now: datetime, lexicon: Lexicon) -> Recurrence | None:
    """The rhythm that `time` names, at the old hour; "weekly" also keeps the old day. Raises `Ambiguous`."""
    found = find_recurrence(time, now, lexicon)
    if isinstance(found, Unsure):
        raise Ambiguous(found.question)
    if found is None:
        return None
    day = f" on {old:%A}" if words_of(lexicon).are(time, "weekly") else ""
    timed = None if found.has_time else find_recurrence(f"{time}{day} at {_clock(old)}", now, lexicon)
    return (timed if isinstance(timed, FoundRecurrence) else found).recurrence


def rescheduled(old: Recurrence, time: str, shift: Shift, now: datetime, lexicon: Lexicon) -> Recurrence:
    """For a schedule, "Friday" is every Friday. Raises `Ambiguous`."""
    if shift:
        return _shifted(old, _signed_length(time, shift, now, lexicon), now, lexicon)
    for said in (time, f"every {time}"):
        if (new := retimed(old, said, now, lexicon)[0]) is not None:
            return new
    raise Ambiguous('I can\'t tell how often that is. Say it like "Fridays at 15:00".')


def retimed(old: Recurrence, text: str, now: datetime, lexicon: Lexicon) -> tuple[Recurrence | None, str]:
    """A new timing and the other words. "Tuesdays" keeps the old hour, "at 10" the old days. Raises `Ambiguous`."""
    found, hours = find_recurrence(text, now, lexicon), _DESCRIBED_HOURS.search(describe_recurrence(old))
    if isinstance(found, FoundRecurrence):
        rest = without_spans(text, found.spans)
        with_hours = find_recurrence(text + hours[0], now, lexicon) if hours and not found.has_time else None
        return (with_hours if isinstance(with_hours, FoundRecurrence) else found).recurrence, rest
    if found is None and hours and (hour := _corrected_hour(text, lexicon)):
        found = find_recurrence(describe_recurrence(old).replace(hours[0], f" at {hour}"), now, lexicon)
        if isinstance(found, FoundRecurrence):
            return found.recurrence, ""
    if isinstance(found, Unsure):
        raise Ambiguous(found.question)
    return None, text


def _shifted(old: Recurrence, length: timedelta, now: datetime, lexicon: Lexicon) -> Recurrence:
    hours = _DESCRIBED_HOURS.search(describe_recurrence(old))
    times = [
        datetime.combine(now.date(), clock_time.fromisoformat(hour), UTC)
        for hour in re.findall(r"\d\d:\d\d", hours[0] if hours else "")
    ]
    if hours and all((at + length).date() == at.date() for at in times):
        later = " and ".join(_clock(at + length) for at in times)
        found = find_recurrence(describe_recurrence(old).replace(hours[0], f" at {later}"), now, lexicon)
        if isinstance(found, FoundRecurrence):
            return found.recurrence
    raise Ambiguous('Give its new timing in full, such as "Fridays at 15:00".')


def _days_on(time: str, lexicon: Lexicon) -> int:
    """Counted from the old time: 1 for "the day after"."""
    words = words_of(lexicon)
    same, steps = words("same_time"), {"day_after": 1, "day_before": -1, "week_after": 7}
    return next((days for name, days in steps.items() if whole(rf"(?:{same},? )?{words(name)}(?:,? {same})?", time)), 0)


def _on_the_day(day: datetime, time: str, now: datetime, lexicon: Lexicon) -> FoundMoment | None:
    """If the words are only a time of day: "half past ten", "the afternoon"."""
    for said in (f"{day:%Y-%m-%d} {link}{time}" for link in ("", "at ", "in ")):
        found = find_moment(said, now, lexicon)
        if isinstance(found, FoundMoment) and found.has_time and not without_spans(said, found.spans):
            return found if found.at.date() == day.date() else None
    return None


def _clock(at: datetime) -> str:
    return f"{at:%I:%M}{'am' if at.hour < 12 else 'pm'}"


def _length(text: str, now: datetime, lexicon: Lexicon) -> timedelta | None:
    said = f"for {text}"
    found = find_duration(said, now, lexicon)
    return found.length if isinstance(found, FoundDuration) and not without_spans(said, found.spans) else None


def _signed_length(text: str, shift: Shift, now: datetime, lexicon: Lexicon) -> timedelta:
    if (length := _length(text, now, lexicon)) is None:
        raise Ambiguous('By how much? Say it like "an hour later".')
    return length if shift == "later" else -length


def _corrected_hour(text: str, lexicon: Lexicon) -> str | None:
    """Of "no, make it 10 please"."""
    words = words_of(lexicon)
    verb = rf"{words('move')}(?:\s+{words('the_plan')})?(?:\s+(?:to|for))?\s+"
    padding = words("correction", "lead", "thanks")
    pattern = rf"(?:{padding}[\s,]+)*(?:{verb})?{_BARE_HOUR}(?:[\s,]+{padding})*[.!?]*"
    said = whole(pattern, text) if len(text) <= _LONGEST_CHARS else None
    return said[1] if said else None
