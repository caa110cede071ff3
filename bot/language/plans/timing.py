"""When a clause happens, and what is left of it without those words."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.language.lexicon import Lexicon
from bot.language.plans.words import Words, masked, search, whole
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

Found = FoundMoment | FoundRecurrence

_HOUR = re.compile(r"(?<![\w:./-])([01]?\d|2[0-3])(?::([0-5]\d))?(?![\w:/-]|\.\d)(?!\s*[ap]\.?m\b)", re.IGNORECASE)
_CLOCK = re.compile(r"\b\d\d?(?::\d\d)?\s*[ap]\.?m\b|\b\d\d?:\d\d\b|\bnoon\b", re.IGNORECASE)
_ONLY_A_CLOCK = re.compile(r"(?:at )?(?P<hour>\d\d?)(?::(?P<minute>\d\d))?\s*(?P<half>[ap]m)?", re.IGNORECASE)
_HALF_OF_DAY = re.compile(r"(?:in the |at )?(?:(am|a\.m\.?|morning)|pm|p\.m\.?|afternoon|evening|night)", re.IGNORECASE)
_NAMING_CLOCK = re.compile(rf"\b(?:the|my|our|your|his|her|their)\s+(?:{_CLOCK.pattern})(?=\s+\w)", re.IGNORECASE)
_BARE_DEADLINE = re.compile(r"\b(?:by|until|before) ([89]|1\d|2[0-3])\s*$", re.IGNORECASE)
_EDGE_CHARS = 250
_TOO_EARLY = "That time comes before the step that it follows. Which day and time do you mean?"


@dataclass(frozen=True)
class Timing:
    rest: str
    at: datetime | None = None
    delay: timedelta | None = None
    recurrence: Recurrence | None = None
    before: str = ""  # the words that stand before it
    closes: bool = False  # the clause ends with it, and it names an hour
    doubt: str = ""  # the question to ask, if the clause turns out to be one

    @property
    def leads(self) -> bool:
        return bool(self.at or self.recurrence) and not self.before


def timing_of(text: str, now: datetime, words: Words, *, follows: bool = False, last: datetime | None = None) -> Timing:
    """Times in what is to be said or written are part of that, if the words before it name a time of their own.

    If the clause `follows` another step, "in an hour" counts from that step, and a bare hour is on the day of `last`.
    """
    if (later := search(rf"(?<![\w.])((?:half )?[\w.]+ \w+)\s+{words('later')}", text)) and isinstance(
        length := find_duration(f"for {later[1]}", now, words.lexicon), FoundDuration
    ):
        return Timing(without_spans(text, (later.span(),)), delay=length.length)
    marker = search(rf":\s|(?<!\bat )(?<!\bin ){words('saying', 'about', 'whether')}(?<!of)", text)
    head, tail = (text[: marker.start()], text[marker.start() :]) if marker else (text, "")
    found = _find(head, now, words.lexicon)
    is_fenced = tail.startswith(":") or "@" in head
    if tail and not (isinstance(found, Found) and (found.has_time or is_fenced)) and not (is_fenced and found):
        in_all = None if "@" in head else _find(text, now, words.lexicon)
        if isinstance(in_all, Found) or found is None:
            found, head, tail = in_all, text, ""
    if not isinstance(found, Found):
        return Timing(text, doubt=found.question if found else "")
    rest = f"{without_spans(head, found.spans)}{'' if tail.startswith(':') else ' '}{tail}".strip()
    before = head[: found.spans[0][0]].strip()
    closes = found.has_time and not (head[found.spans[-1][1] :] + tail).strip(" .!")
    if isinstance(found, FoundRecurrence):
        return Timing(rest, recurrence=found.recurrence, before=before, closes=closes)
    if follows and _is_a_length(head, found, words):
        return Timing(rest, delay=timedelta(seconds=round(found.at.timestamp() - now.timestamp())))
    at = _after(last, head, found, words) if follows and last else found.at
    return Timing(rest, at=at, before=before, closes=closes) if at else Timing(rest, doubt=_TOO_EARLY)


def deadline_of(text: str, now: datetime, words: Words, start: datetime | None) -> tuple[datetime | None, str, str]:
    """Read "by Monday" or "within two days" for a wait from `start`; give the other words, and any question."""
    lexicon, text = words.lexicon, _BARE_DEADLINE.sub(r"by \1:00", text)
    found = find_moment(_edges(text), now, lexicon)
    if isinstance(found, FoundMoment):
        until = _after(start, text, found, words) if start else found.at
        return until, without_spans(text, found.spans), "" if until else _TOO_EARLY
    now = start or now
    length = find_duration(_edges(text), now, lexicon)
    if isinstance(length, FoundDuration):
        return (
            datetime.fromtimestamp(now.timestamp() + length.length.total_seconds(), now.tzinfo),
            without_spans(text, length.spans),
            "",
        )
    if doubt := found or length:
        return None, re.split(r"(?i)\b(?:by|before|until|within)\b", text)[0], doubt.question
    return None, text, ""


def with_answer(request: str, answer: str) -> list[str]:
    """Ways to put the answer to a question about a time into its request. The first that leaves no doubt is meant.

    An answer is often half a time, such as "pm" or "the 8th", so the request's own words for the other half are kept.
    """
    answer = answer.strip(" .!")
    hours = list(_HOUR.finditer(request))
    if half := _HALF_OF_DAY.fullmatch(answer):
        return [f"{request[: hour.end()]}{'am' if half[1] else 'pm'}{request[hour.end() :]}" for hour in hours]
    if (clock := _ONLY_A_CLOCK.fullmatch(answer)) is None:
        return []
    hour = int(clock["hour"])
    half_of_day = clock["half"] or ("pm" if hour >= 12 else "am" if clock["minute"] else "")
    same = [each for each in hours if half_of_day and int(each[1]) % 12 == hour % 12]
    time = f"{hour % 12 or 12}:{clock['minute'] or '00'}{half_of_day}"
    return [f"{request[: each.start()]}{time}{request[each.end() :]}" for each in same]


def answered_time(request: str, answer: str, now: datetime, lexicon: Lexicon) -> Found | None:
    """The answer as a whole time. If it names only a day or only an hour, the request has the other."""
    if _ONLY_A_CLOCK.fullmatch(answer.strip()):
        day = find_moment(_HOUR.sub("", _CLOCK.sub("", request)).replace(" at ", " "), now, lexicon)
        if isinstance(day, Unsure):
            return None
        answer = f"{day.at:%Y-%m-%d} at {answer.lower().removeprefix('at ')}" if day else answer
    readings = (_find(f"{lead}{answer}", now, lexicon) for lead in ("", "at ", "in "))
    found = next((reading for reading in readings if isinstance(reading, Found)), None)
    if found and not found.has_time and (clock := _CLOCK.search(request)):
        with_hour = _find(f"{answer} at {clock[0]}", now, lexicon)
        return with_hour if isinstance(with_hour, Found) else None
    return found


def names_a_time(text: str, now: datetime, lexicon: Lexicon) -> bool:
    return isinstance(_find(text, now, lexicon), Found)


def _is_a_length(text: str, found: FoundMoment, words: Words) -> bool:
    (start, end), *more = found.spans
    is_length = whole(rf"{words('from_now')}\s(?!the\s).*", text[start:end]) and not more
    return bool(is_length) and isinstance(
        find_duration(f"for {text[start:end].partition(' ')[2]}", found.at, words.lexicon), FoundDuration
    )


def _after(last: datetime, text: str, found: FoundMoment, words: Words) -> datetime | None:
    """The moment, as meant by someone who has just spoken of `last`. None if it can't come after that."""
    again = find_moment(_edges(text), last, words.lexicon)
    if isinstance(again, FoundMoment) and _is_a_length(text, found, words):
        return again.at
    if found.at > last:
        return found.at
    return again.at if isinstance(again, FoundMoment) and again.at.date() == last.date() else None


def _edges(text: str) -> str:
    """With the middle of a long text blanked out, since reading times is slow and a text's own don't count."""
    if len(text) <= 3 * _EDGE_CHARS:
        return text
    start, end = text.rfind(" ", 0, _EDGE_CHARS) + 1, text.find(" ", -_EDGE_CHARS)
    end = len(text) if end < 0 else end
    return masked(text)[:start] + "_" * (end - start) + masked(text)[end:]


def _find(text: str, now: datetime, lexicon: Lexicon) -> Found | Unsure | None:
    text = _NAMING_CLOCK.sub(lambda name: "_" * len(name[0]), _edges(text))  # "the 3pm meeting"
    return find_recurrence(text, now, lexicon) or find_moment(text, now, lexicon)
