"""Two reminders in one sentence: "remind me at 9 to call Ana and at 5pm to buy milk"."""

import re
from datetime import datetime

from bot.language.plans.timing import Timing, timing_of
from bot.language.plans.words import Words, masked, search, whole

_MOST_JOINTS = 4
_BARE_CLOCK = r"(?:at\s+)?(?:\d\d?(?::\d\d)?\s*(?:[ap]\.?m\.?)?|noon|midday)"


def parted(text: str, now: datetime, words: Words) -> str:
    """With each reminder as a clause of its own. An hour with no day is on the day of the reminder before it."""
    opening = whole(rf"(?P<verb>(?:{words('lead')},?\s+)*{words('remind')}\s+{words('me')})\s+(?P<rest>.+)", text)
    if opening is None:
        return text
    verb, rest = opening["verb"], opening["rest"]
    for joint in list(re.finditer(r"(?i),?\s+and\s+(?:also\s+)?|,\s+", masked(rest)))[:_MOST_JOINTS]:
        head, tail = rest[: joint.start()], rest[joint.end() :]
        first, second = timing_of(head, now, words), timing_of(_first_of(tail), now, words)
        opens_one = second.leads or search(rf"^{words('to', 'about')}\s", tail)
        if first.at and second.at and opens_one and search(rf"^{words('to', 'about')}\s", second.rest):
            shared = "" if first.rest.strip() else f" {second.rest}"
            later = parted(f"remind me {_on_the_day(first.at, tail, second, now)}", now, words)
            return f"{verb} {head}{shared}; {later}"
    return text


def _first_of(text: str) -> str:
    """Up to where a third reminder would start."""
    return re.split(r"(?i)(?:,|\sand)\s+(?=at\s|on\s|in\s|to\s|tomorrow)", text)[0]


def _on_the_day(day: datetime, text: str, timing: Timing, now: datetime) -> str:
    said = _first_of(text)
    time = said.replace(timing.rest, "").strip(" .") if timing.rest in said else ""
    if day.date() == now.date() or not whole(_BARE_CLOCK, time):
        return text
    return text.replace(time, f"on {day:%Y-%m-%d} {time}", 1)
