"""Hints from a request's topic: its usual columns, and that "under 100,000 km" of a car is likely its mileage."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.language.brief import Brief, Column
from bot.language.lexicon import Lexicon
from bot.language.pages.fields import dimension_of, other_meanings
from bot.language.places import place_names
from bot.language.requests.text import RequestText, TokenSpan


@dataclass(frozen=True)
class Topic:
    columns: tuple[str, ...] = ("price", "location")  # when the request names none
    money: str = "price"
    measures: tuple[str, ...] = ("weight", "power", "volume", "battery", "storage", "speed", "area")
    is_known: bool = True
    is_local: bool = False  # a list of these for the whole world is of no use
    is_dated: bool = False  # listings give the year in which it was made
    takes_model: bool = False  # a model's name follows it: "Toyota Corolla"
    is_generic: bool = False  # its noun needs a complement: "jobs in marketing", "courses on welding"


ANYTHING = Topic(is_known=False)
_BUILDING = Topic(("price", "area", "bedrooms", "location"), measures=("area",), is_local=True, is_dated=True)
_MOTORED = ("power", "engine_size", "battery", "weight", "speed", "length")
TOPICS = {
    "land": Topic(("price", "area", "location"), measures=("area",), is_local=True),
    "homes": _BUILDING,
    "premises": Topic(("price", "area", "location"), measures=("area",), is_local=True, is_dated=True),
    "stays": Topic(("price", "rating", "location"), measures=("area",), is_local=True),
    "services": Topic(("location", "phone"), measures=(), is_local=True),
    "jobs": Topic(("company", "salary", "location"), money="salary", measures=(), is_generic=True),
    "vehicles": Topic(("price", "year", "mileage", "location"), measures=("mileage", *_MOTORED), is_dated=True),
    "machines": Topic(("price", "year", "hours", "location"), measures=("hours", *_MOTORED), is_dated=True),
    "boats": Topic(("price", "length", "year", "location"), measures=("hours", *_MOTORED), is_dated=True),
    "courses": Topic(("provider", "price", "duration", "location"), measures=("duration",), is_generic=True),
    "events": Topic(("date", "location", "price"), measures=("duration",), is_generic=True),
    "electronics": Topic(("price",), measures=("screen_size", "memory", "storage", "weight", "power", "battery")),
    "organisations": Topic(("location", "website"), money="revenue", measures=(), is_generic=True),
    "grants": Topic(("funding", "deadline"), money="funding", measures=("duration",), is_generic=True),
}
TOPICS["makes"] = replace(TOPICS["vehicles"], takes_model=True)
TOPICS["devices"] = replace(TOPICS["electronics"], takes_model=True)


def measured_by(topic: Topic, columns: Sequence[Column]) -> Topic:
    """A limit with no label is likely on a column: "under 165 cm" is a height if the user asks for heights."""
    fields = [column.field for column in columns]
    meanings = [other for field in fields if field == "capacity" for other in other_meanings(field)]
    asked = [field for field in (*fields, *meanings) if dimension_of(field) not in (None, "money", "number")]
    # "Over 9 m" of a boat stays its length, even if only its beam is asked for.
    first = [field for field in asked if not topic.is_known or dimension_of(field) == "time"]
    return replace(topic, measures=(*first, *topic.measures, *asked))


def topic_of(brief: Brief, lexicon: Lexicon) -> Topic:
    subject = RequestText(brief.subject, lexicon, language=brief.language)
    return find_topic(subject, TokenSpan(0, len(subject)))[0]


def find_topic(request: RequestText, phrase: TokenSpan) -> tuple[Topic, TokenSpan | None]:
    """The topic of a noun phrase, and the noun that shows it: "jobs" in "car mechanic jobs"."""
    topic, noun, position = ANYTHING, None, phrase.start
    while position < phrase.end and not (request.closes(position) and (noun or position > phrase.start)):
        found = request.subject_at(position)
        if found and found[0] in TOPICS and (TOPICS[found[0]].takes_model or not _qualifies(request, found[1], phrase)):
            topic, noun = TOPICS[found[0]], TokenSpan(position, found[1])
            if "head_first" in request.grammar.traits:
                break
        position = found[1] if found else position + 1
    return topic, noun


def _qualifies(request: RequestText, end: int, phrase: TokenSpan) -> bool:
    """A noun in the singular before another, as in "flat screens", is not what is sought."""
    if "noun_modifiers" not in request.grammar.traits or end >= phrase.end or request.is_plural(end - 1):
        return False
    if not (request.is_content(end) and request.word(end).isalpha()):
        return request.word(end) == "-" and request.glued(end)
    return not any(place_names(request.lexicon).in_prose(request.word(end)))
