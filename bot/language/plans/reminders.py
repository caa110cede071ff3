"""Reminders that are put in a roundabout way, spelled out as plain ones."""

import re
from datetime import datetime, timedelta

from bot.language.plans.timing import Timing, timing_of
from bot.language.plans.words import Words, masked, search, whole
from bot.language.talk import is_idle
from bot.language.times import (
    FoundDuration,
    FoundMoment,
    FoundRecurrence,
    find_duration,
    find_moment,
    find_recurrence,
    without_spans,
)

_MOST_JOINTS = 4
_LONGEST_CHARS = 300
_EVE_HOUR = 20
_BARE_CLOCK = r"(?:at\s+)?(?:\d\d?(?::\d\d)?\s*(?:[ap]\.?m\.?)?|noon|midday)"


def parted(text: str, now: datetime, words: Words) -> str:
    """Makes two clauses of "remind me tomorrow at 9 to call Ana and at 5pm to buy milk", both for tomorrow."""
    opening = whole(rf"(?P<verb>(?:{words('lead')},?\s+)*{words('remind')}\s+{words('me')})\s+(?P<rest>.+)", text)
    if opening is None:
        return text
    verb, rest = opening["verb"], opening["rest"]
    for joint in list(re.finditer(r"(?i),?\s+(?:and\s+)?then\s+|,?\s+and\s+(?:also\s+|again\s+)?|,\s+", masked(rest)))[
        :_MOST_JOINTS
    ]:
        head, tail = rest[: joint.start()], rest[joint.end() :]
        first, second = timing_of(head, now, words), timing_of(_first_of(tail), now, words)
        opens_one = second.leads or search(rf"^{words('to', 'about')}\s", tail)
        if first.at and second.at and opens_one and search(rf"^{words('to', 'about')}\s", second.rest):
            shared = "" if first.rest.strip() else f" {second.rest}"
            later = parted(f"remind me {_on_the_day(first.at, tail, second, now)}", now, words)
            return f"{verb} {head}{shared}; {later}"
    return text


def listed(text: str, now: datetime, words: Words) -> str:
    """Makes two clauses of "reminders: 1pm call Bo, 4pm sign the lease"."""
    said = whole(rf"(?:\w+\s+){{0,3}}{words('reminders')}(?P<day>(?:\s+\w+){{0,2}})\s*[:\n–—-]\s*(?P<items>.+)", text)
    items = [each.strip(" .-•") for each in re.split(r"[,;\n]|\sand\s", said["items"])] if said else []
    timings = [timing_of(f"{said['day']} {each}".strip(), now, words) for each in items if each and said]
    if not timings or not all(each.at and each.rest for each in timings):
        return text
    return "; ".join(_reminder(each.at, each.rest) for each in timings if each.at)


def _reminder(at: datetime, text: str) -> str:
    return f"remind me on {at:%Y-%m-%d} at {at:%I:%M}{'am' if at.hour < 12 else 'pm'}: {text}"


def _first_of(text: str) -> str:
    """Up to where a third reminder would start."""
    return re.split(r"(?i)(?:,|\sand|\sthen)\s+(?=at\s|on\s|in\s|to\s|tomorrow)", text)[0]


def _on_the_day(day: datetime, text: str, timing: Timing, now: datetime) -> str:
    said = _first_of(text)
    time = said.replace(timing.rest, "").strip(" .") if timing.rest in said else ""
    if day.date() == now.date() or not whole(_BARE_CLOCK, time):
        return text
    return text.replace(time, f"on {day:%Y-%m-%d} {time}", 1)


def after_statement(text: str, now: datetime, words: Words) -> str:
    """In "I have to renew my passport. Remind me on Friday", the statement is what the reminder says."""
    said = whole(
        rf"(?P<fact>{words('stating')}\s[^.;!]{{1,200}}?)[,.;!]\s+(?:{words('lead')}\s+)*"
        rf"{words('remind')}\s+{words('me')}(?:\s+(?:of|about)\s+(?:it|that))?\s+(?P<rest>.+?)[.!?]*",
        text,
    )
    if said is None or search(words("if", "when", "unless", "remind", "seek", "asking_for"), said["fact"]):
        return text
    is_bare = not timing_of(said["rest"], now, words).rest.strip(" ,")
    return f"remind me {said['rest']}: {said['fact']}" if is_bare else f"remind me {said['rest']}"


def by_its_parts(text: str, now: datetime, words: Words) -> str | None:
    """A time, a word of remembering and a text, in any order: "set something for 5 so I remember to call Jo"."""
    timing = timing_of(text, now, words) if len(text) <= _LONGEST_CHARS else Timing(text)
    found = (
        find_recurrence(text, now, words.lexicon) or find_moment(text, now, words.lexicon)
        if timing.rest != text
        else None
    )
    if not isinstance(found, FoundMoment | FoundRecurrence) or search(words("unreminding"), text):
        return None
    time, rest = " ".join(text[start:end] for start, end in found.spans), without_spans(text, found.spans)
    if found.has_time and found.spans[0][0] == 0 and text[found.spans[-1][1] :].startswith(": "):
        return f"remind me {time}: {rest}"
    cue = search(words("remembering"), rest)
    if cue is None or search(rf"^{words('question', 'did')}", text):
        return None
    if words.are(cue[0], "reminder") and not rest[cue.end() :].strip(" ,.:?!→->"):  # "the dentist reminder: Friday"
        return None
    after = re.sub(rf"(?i)^[\s,:]*(?:{words('me')}\s*)?(?:{words('to', 'about')})?", "", rest[cue.end() :])
    sides = (side.strip(" ,.;:?!-–—") for side in (after, rest[: cue.start()]))
    told = [
        side for side in sides if not is_idle(re.sub(rf"(?i){words('set_up', 'setting')}", "", side), words.lexicon)
    ]
    return f"remind me {time}: {told[0]}" if len(told) == 1 else None


def before_event(text: str, now: datetime, words: Words) -> str:
    """Spells out "my flight is on Friday at 6, remind me two hours before"."""
    said = whole(
        rf"(?P<event>.{{1,200}}?)[,.;!]?\s+(?:{words('lead')}\s+)*{words('remind', 'nudge')}\s+{words('me')}"
        r"(?:\s+(?:of|about)\s+(?:it|that))?"
        rf"(?:\s+(?P<length>.+?)\s+{words('before')})?(?:,?\s+{words('thanks')})?[.!?]*",
        text,
    )
    at = timing_of(said["event"], now, words).at if said else None
    if said is None or at is None or search(words("if", "when", "unless", "remind"), said["event"]):
        return text
    if not timing_of(said["event"], now, words).rest.strip(" ,"):  # "tomorrow at 9 remind me"
        return text
    if words.are(said["length"] or "", "eve"):
        at = (at - timedelta(days=1)).replace(hour=_EVE_HOUR, minute=0)
    elif said["length"]:
        length = find_duration(f"for {re.sub(r'(?i)^the ', 'a ', said['length'])}", now, words.lexicon)
        if not isinstance(length, FoundDuration):
            return text
        at -= length.length
    return _reminder(at, said["event"])
