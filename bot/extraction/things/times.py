"""When an event is held, when a call closes, and when a place is open."""

import re
from collections.abc import Iterator

from bot.extraction.html.scripts import Json
from bot.extraction.page import Cell
from bot.extraction.things.history import YEAR
from bot.extraction.things.passage import ThingText, Vote, quote
from bot.extraction.things.schema import texts_of
from bot.extraction.things.weights import ThingDate
from bot.language.pages.dates import DateSpan, find_dates, is_day_first, weekday_named

_CLOCK = re.compile(
    r"\d\d?(?:[:.h]\d\d)? ?(?:[ap]\.?m\.?|uhr|h)? ?(?:[-–—]|to|bis|a|à) ?\d\d?(?:[:.h]\d\d| ?[ap]\.?m| ?uhr|h)", re.I
)
_WORD = re.compile(r"[^\W\d_]{2,}")
_OPENING_SENTENCES, _CUE_CHARS, _HOURS_CHARS = 25, 70, 90


def event_dates(passage: ThingText) -> Iterator[Vote]:
    cues, year = passage.cues, _year_of(passage)
    for number, sentence, span in _dates(passage):
        before = sentence[: span.at[0]][-_CUE_CHARS:]
        is_day = len(span.start) > len("2027-05")
        if cues.says("deadline other_date founded since", before) or (year and int(span.start[:4]) != year):
            continue
        weight = (
            ThingDate.RANGE * bool(span.end)
            + ThingDate.LABELLED * cues.says("when", before)
            + ThingDate.OF_ITS_YEAR * bool(year)
        )
        weight += ThingDate.PROMINENT * (number < _OPENING_SENTENCES)
        if weight:
            yield Vote(
                (ThingDate.PLAIN + weight) / (1 if is_day else 2),
                Cell(span.start, quote(sentence, span.at[0]), end=span.end),
            )


def deadlines(passage: ThingText) -> Iterator[Vote]:
    """That of a call for papers or applications comes before that of registration."""
    cues = passage.cues
    for _, sentence, span in _dates(passage):
        before, after = sentence[: span.at[0]][-_CUE_CHARS:], sentence[span.at[1] :]
        around = before if cues.says("deadline", before) or len(after) > _CUE_CHARS else f"{before} {after}"
        nearest = list(cues.pattern("(?P<due><deadline>)|<other_date>").finditer(around))
        if nearest and nearest[-1]["due"]:
            weight = (
                ThingDate.DEADLINE + ThingDate.OF_A_CALL * cues.says("call", around) - cues.says("other_date", around)
            )
            yield Vote(weight, Cell(span.end or span.start, quote(sentence, span.at[0])))


def _dates(passage: ThingText) -> Iterator[tuple[int, str, DateSpan]]:
    day_first = is_day_first(passage.sentences)
    if day_first is None:
        day_first = [code for code, _ in passage.countries.most_common(1)] != ["US"]
    for number, sentence in enumerate(passage.sentences):
        for span in find_dates(sentence, passage.lexicon, day_first=day_first, year=_year_of(passage)):
            yield number, sentence, span


def _year_of(passage: ThingText) -> int | None:
    """An edition's, from its name."""
    found = YEAR.search(passage.name)
    return int(found[0]) if found else None


def opening_hours(passage: ThingText) -> Iterator[Vote]:
    """Each run of lines that give days and their hours."""
    run: list[str] = []
    last = 0
    for at, line in enumerate(passage.lines):
        if len(line.text) > _HOURS_CHARS or not (_CLOCK.search(line.text) or passage.cues.says("closed", line.text)):
            continue
        text = next((each for each in (line.text, line.labelled) if _names_a_day(each, passage)), None)
        if text and run and at > last + 2:
            yield from _hours(run)
            run = []
        if text:
            run, last = [*run, text], at
    yield from _hours(run)


def declared_hours(value: Json) -> str:
    """From schema.org's OpeningHoursSpecification."""
    if not isinstance(value, dict):
        return " ".join(texts_of(value))
    days = ", ".join(day.rpartition("/")[2] for day in texts_of(value.get("dayOfWeek")))
    times = [text[: len("09:00")] for key in ("opens", "closes") for text in texts_of(value.get(key))]
    return f"{days} {'–'.join(times)}" if days and times else ""


def _names_a_day(text: str, passage: ThingText) -> bool:
    opening = _WORD.findall(text)[:2]
    return any(weekday_named(word, passage.lexicon) or word.lower() == "daily" for word in opening)


def _hours(run: list[str]) -> Iterator[Vote]:
    if any(map(_CLOCK.search, run)):
        text = "; ".join(dict.fromkeys(run))
        yield Vote(ThingDate.PLAIN + min(len(run), 7) / 2, Cell(text, quote(text)))
