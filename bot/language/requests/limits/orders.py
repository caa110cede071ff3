"""How rows are to be ranked: "cheapest", "the most performances", "sorted by price, highest first", "top 5"."""

from typing import Literal, NamedTuple

from bot.language.criteria import Order
from bot.language.pages.fields import dimension_of
from bot.language.requests.limits.ranges import field_named
from bot.language.requests.text import RequestText, TokenSpan
from bot.language.requests.topics import Topic

_MOST_ROWS = 100_000
_ASCENDING = ("price", "price_per_area", "fees", "distance", "mileage")


class Superlative(NamedTuple):
    words: TokenSpan  # "cheapest", or the "populous" of "most populous"
    points_down: bool
    end: int
    is_degree: bool = False  # formed with "most" or "least"
    ranks: range = range(0)  # counted from 0, of "second largest" or "third and fourth tallest"


def superlative_at(request: RequestText, start: int) -> Superlative | None:
    if not (first := _ordinal_at(request, start)):
        return _unranked_at(request, start)
    link = request.at(first[1], "and", "to")
    last = (_ordinal_at(request, link) if link else None) or first
    is_run = last[0] == first[0] + 1 or request.at(first[1], "to") or last is first
    superlative = _unranked_at(request, last[1] + (request.word(last[1]) == "-")) if is_run else None
    return superlative and superlative._replace(ranks=range(first[0], last[0] + 1))


def _ordinal_at(request: RequestText, position: int) -> tuple[int, int] | None:
    word = request.word(position) if request.is_free(position) else ""
    if word in request.grammar.ordinals:
        return request.grammar.ordinals[word], position + 1
    is_figure = word.isdecimal() and len(word) < 4 and int(word) and request.glued(position + 1)
    return (int(word) - 1, position + 2) if is_figure and request.at(position + 1, "ordinal_ending") else None


def _unranked_at(request: RequestText, start: int) -> Superlative | None:
    degree, after = request.cue_at(start, "most", "least")
    adjective = request.adjective_at(after or start)
    if degree:
        is_word = request.is_content(after) and request.word(after).isalpha() and after not in request.quantities
        if not is_word or request.at(after + 1, "than") or request.before(after, "not_a_superlative") is not None:
            return None
        if request.at(after, "adverb") and request.is_participle(after + 1):  # "most recently opened"
            return Superlative(TokenSpan(after + 1, after + 2), degree == "least", after + 2, is_degree=True)
        points_down = (degree == "least") != bool(adjective and adjective[1])
        return Superlative(TokenSpan(after, after + 1), points_down, after + 1, is_degree=True)
    is_name = request.is_name(start) and not request.is_stop(start - 1)  # "Best Picture"
    if is_name or not request.is_superlative(start):
        return None
    adjective = adjective or ("", False)
    verb = start + 1 + (request.word(start + 1) == "-")
    is_graded = request.has_ending(verb, "participle") and adjective[0] in ("", "rating")  # not "cheapest used cars"
    if is_graded or (verb > start + 1 and request.word(verb).isalpha()):
        return Superlative(TokenSpan(verb, verb + 1), adjective[1], verb + 1)  # "highest rated", "best-selling"
    return Superlative(TokenSpan(start, start + 1), adjective[1], start + 1)


def count_at(request: RequestText, start: int) -> tuple[int, int] | None:
    """A whole number with no unit, and the position after it."""
    quantity, end = request.quantities.get(start, (None, start))
    if quantity is None or quantity.unit or quantity.value % 1 or not 0 < quantity.value <= _MOST_ROWS:
        return None
    is_part = request.glued(end) and not request.is_break(end)
    return (int(quantity.value), end) if request.is_free(start) and not is_part else None


def ranked_order(request: RequestText, superlative: Superlative, topic: Topic, words: TokenSpan | None = None) -> Order:
    """`words` say what is measured, if the superlative itself does not."""
    order = as_order(request, words or superlative.words, topic, points_down=superlative.points_down)
    return order.model_copy(update={"skip": superlative.ranks.start})


def as_order(request: RequestText, words: TokenSpan, topic: Topic, *, points_down: bool | None = None) -> Order:
    """With no direction, prices, dates and texts go up and all else goes down."""
    if request.at(words.start, "youngest") and not topic.is_dated:
        return Order(attribute=request.name(words), field="age", best="lowest")
    field = field_named(request, words)
    best: Literal["highest", "lowest"]
    best = (
        "lowest"
        if (field in _ASCENDING or bool(field and not dimension_of(field)) if points_down is None else points_down)
        else "highest"
    )
    if field == "price" and dimension_of(topic.money) == "money" and topic.money != "revenue":
        field, best = topic.money, "highest" if points_down is None and topic.money != "price" else best
    if field == "year" and not topic.is_dated and request.adjective_at(words.start):
        field = "date"
    return Order(attribute=request.name(words), field=field, best=best)
