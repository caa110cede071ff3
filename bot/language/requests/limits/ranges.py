"""Turn a limit into a criterion on a number, with a hint at its field."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from bot.language.criteria import Preference, Range
from bot.language.pages.fields import dimension_of, field_in_unit
from bot.language.quantities.amounts import Quantity
from bot.language.quantities.units import convert, dimension_of_unit, tidy
from bot.language.requests.limits.numbers import IN_TIME, LOWER, UPPER, Limit, fits
from bot.language.requests.text import RequestText, TokenSpan
from bot.language.requests.topics import Topic

C = TypeVar("C", bound=Preference)

MIRRORED = {"more": "less", "less": "more", "at_least": "at_most", "at_most": "at_least"}
_ABOUT = 0.1  # "around 100 m²" is 90 to 110
_ABOUT_A_SCREEN = 0.05
_LEAST_BARE_PRICE = 20  # "under 12" is more likely an age
_LEAST_BARE_SUM = 9000  # below it, a number with no comparison is more likely a model: "Peugeot 3008"
_LEAST_MILEAGE = 5000
_MOST_MEMORY_GB = 64
_MOST_MILLIONS = 30  # "houses under 2m"
_MORE_IS_WELCOME = ("salary", "funding", "revenue", "bonus", "rating", "capacity", "range", "memory", "storage")
_LESS_IS_WELCOME = ("mileage", "hours", "distance")
_FIELD_UNITS = {"mileage": ("km", "mi"), "length": ("m", "ft", "cm", "mm"), "screen_size": ("in",), "hours": ("hour",)}


def field_named(request: RequestText, words: TokenSpan | None) -> str:
    """The field that the word files know these words for, as a label or as an adjective."""
    if words is None:
        return ""
    label = request.grammar.labels.at(request.words, words.start)
    if label and label[1] == words.end:
        return label[0]
    adjective = request.adjective_at(words.start) if words.end == words.start + 1 else None
    return adjective[0] if adjective else ""


def is_sum(request: RequestText, limit: Limit) -> bool:
    """Whether a number with no unit is written as money is: "200k", "250,000"."""
    last = limit.top or limit.quantity
    is_round = request.plain[last.end - 1] in "kKM" or last.value % 500 == 0
    return last.unit is None and last.value >= _LEAST_BARE_SUM and is_round


def as_range(request: RequestText, limit: Limit, words: TokenSpan | None, topic: Topic) -> Range:
    """`words` are those before the limit that say what it is on."""
    words = limit.noun or words or limit.adjective
    named = field_named(request, words) or field_named(request, limit.adjective) * (words == limit.adjective)
    if words and dimension_of(named) != "money" and not topic.is_known:
        _read_kelvins(request, limit)
    limit.quantity = _as_meant(request, limit.quantity, named, topic, is_named=words is not None)
    limit.top = limit.top and _as_meant(request, limit.top, named, topic, is_named=words is not None)
    quantity, relation = limit.quantity, IN_TIME.get(limit.relation, limit.relation)
    if field_named(request, limit.adjective) == "year":  # the older, the more years of age
        relation = MIRRORED.get(relation, relation)
    if words and request.holds(words, "placed") and request.holds(TokenSpan(limit.start, limit.end), "merit"):
        relation = MIRRORED.get(relation, relation)  # the better the rank, the lower its number
    field = _field(request, limit, named, words, topic)
    if words and request.at(words.start, "budget") and relation in ("", "about"):
        relation = "at_most"
    plain = Range(
        attribute=request.name(words) if words else "",
        field=field,
        unit=limit.odd_unit or quantity.unit,
        per=None if limit.odd_unit else quantity.per,
    )
    if limit.top:
        top = convert(limit.top.value, limit.top.unit, quantity.unit) or limit.top.value
        return plain.model_copy(update={"low": min(quantity.value, top), "high": max(quantity.value, top)})
    return bounded(plain, relation or _usual_relation(field, quantity, is_named=words is not None), quantity.value)


def bounded(plain: Range, relation: str, value: float) -> Range:
    if relation in LOWER:
        return plain.model_copy(update={"low": value, "low_inclusive": relation == "at_least"})
    if relation in UPPER:
        return plain.model_copy(update={"high": value, "high_inclusive": relation == "at_most"})
    margin = abs(value) * (_ABOUT_A_SCREEN if plain.field == "screen_size" else _ABOUT) if relation == "about" else 0
    margin = round(margin) if dimension_of(plain.field) == "number" else margin
    return plain.model_copy(update={"low": tidy(value - margin), "high": tidy(value + margin)})


def opposite(criterion: Range) -> Range | None:
    """What "not over 50" comes to. A range with two ends has no single opposite."""
    if criterion.low is not None and criterion.high is not None:
        return None
    low_inclusive = criterion.high is None or not criterion.high_inclusive
    high_inclusive = criterion.low is None or not criterion.low_inclusive
    ends = {"low": criterion.high, "high": criterion.low}
    return criterion.model_copy(update={**ends, "low_inclusive": low_inclusive, "high_inclusive": high_inclusive})


def _usual_relation(field: str, quantity: Quantity, *, is_named: bool) -> str:
    """What a number with no comparison means: "for 200k" is a ceiling, "3 bedrooms" are three."""
    if field in _MORE_IS_WELCOME:
        return "at_least"
    if is_named and not field:
        return "exactly"
    if "money" in (dimension_of(field), quantity.dimension) or field in _LESS_IS_WELCOME:
        return "at_most"
    return "exactly" if quantity.dimension in (None, "data", "time") else "about"


def _read_kelvins(request: RequestText, limit: Limit) -> None:
    """A capital K that stands apart, as in "a melting point above 3000 K", is no thousand."""
    last = limit.top or limit.quantity
    if last.unit is None and request.plain[last.start : last.end].endswith(" K") and not request.shouts:
        limit.odd_unit, limit.quantity = "K", replace(limit.quantity, value=tidy(limit.quantity.value / 1000))
        limit.top = limit.top and replace(limit.top, value=tidy(limit.top.value / 1000))


def _as_meant(request: RequestText, quantity: Quantity, named: str, topic: Topic, *, is_named: bool) -> Quantity:
    """Settle the units that have two readings: pounds, and "m" for millions or for square metres."""
    is_money, written = dimension_of(named) == "money", request.plain[quantity.start : quantity.end]
    if is_named and not is_money:
        return quantity
    may_be_weight = not is_money and quantity.value < _LEAST_BARE_PRICE and "weight" in topic.measures
    spelling = re.search(r"pound|lb", request.plain[quantity.start :].lower())  # a range names its unit at its end
    if quantity.unit == "lb" and spelling and spelling[0] == "pound" and not may_be_weight:
        return replace(quantity, unit="GBP", dimension="money")
    if quantity.unit == "m" and (is_money or (topic.is_known and "length" not in topic.measures)):
        if quantity.value < _MOST_MILLIONS and written.lstrip("0123456789.,") in ("m", ""):
            return replace(quantity, value=tidy(quantity.value * 1e6), unit=None, dimension=None)
        if "area" in topic.measures and "metres_for_area" in request.grammar.traits:
            return replace(quantity, unit="m2", dimension="area")
    return quantity


def _field(request: RequestText, limit: Limit, named: str, words: TokenSpan | None, topic: Topic) -> str:
    quantity = limit.quantity
    named = "price" if named == "salary" and topic.is_known and topic.money == "price" else named  # "I can pay"
    if named == "year" and not limit.is_year:
        return "age"
    if limit.noun and not (quantity.unit or named) and field_named(request, limit.verb) == "capacity":
        return "capacity"
    if (limit.odd_unit and words == limit.adjective) or (limit.noun and not (quantity.unit or topic.is_known)):
        return ""
    if named and named != "price" and fits(named, limit) and (quantity.unit or named != "area" or topic.is_local):
        return field_in_unit(named, quantity.unit)
    if limit.odd_unit or (words and not named and words != limit.adjective):
        return ""
    if quantity.per and dimension_of_unit(quantity.per) == "area":
        return "price_per_area"
    if quantity.dimension == "money" or (quantity.unit is None and (quantity.per or named == "price")):
        return topic.money
    if quantity.unit:
        return _measure_field(limit, topic)
    is_priced = topic.money != "revenue" and (topic.is_known or limit.relation not in LOWER)
    return topic.money if is_priced and not words and (limit.top or quantity).value >= _LEAST_BARE_PRICE else ""


def _measure_field(limit: Limit, topic: Topic) -> str:
    quantity = limit.quantity
    if quantity.unit in _FIELD_UNITS["mileage"] and (limit.top or quantity).value >= _LEAST_MILEAGE and topic.is_dated:
        return "mileage"
    for field in topic.measures:
        if dimension_of(field) != quantity.dimension or quantity.unit not in _FIELD_UNITS.get(field, [quantity.unit]):
            continue
        if field != "memory" or (convert(quantity.value, quantity.unit, "GB") or 0) <= _MOST_MEMORY_GB:
            return field
    return ""


def is_on_same(one: Range, other: Range) -> bool:
    """Whether two limits are on the same thing."""
    if one.field and other.field:
        return one.field == other.field
    if one.attribute and other.attribute:
        return one.attribute.casefold().rstrip("s") == other.attribute.casefold().rstrip("s")
    return False


def merged(criteria: Iterable[C]) -> tuple[C, ...]:
    """Join "over 1 ha" and "under 5 ha" into one criterion."""
    result: list[C] = []
    newest: dict[str, int] = {}
    for criterion in dict.fromkeys(criteria):
        if isinstance(criterion, Range):
            key = criterion.field or criterion.attribute.casefold() or criterion.unit or ""
            earlier = result[newest[key]] if key in newest else None
            is_open = isinstance(earlier, Range) and None in (earlier.low, earlier.high)
            if isinstance(earlier, Range) and is_open and (joined := with_other_bound(criterion, earlier)):
                result[newest[key]] = joined  # type: ignore[assignment]
                continue
            newest[key] = len(result)
        result.append(criterion)
    return tuple(result)


def with_other_bound(criterion: Range, other: Range) -> Range | None:
    """A one-sided criterion closed by the other's opposite bound; None if the two don't fit together."""
    side = "high" if criterion.high is None else "low" if criterion.low is None else None
    bound = getattr(other, side) if side else None
    if bound is None or (criterion.per and other.per and criterion.per != other.per):
        return None
    unit = criterion.unit or other.unit
    bound = convert(bound, other.unit or unit, unit)
    if bound is None:
        return None
    changes = {f"{side}": bound, f"{side}_inclusive": getattr(other, f"{side}_inclusive"), "unit": unit}
    names = {"attribute": other.attribute or criterion.attribute, "field": other.field or criterion.field}
    joined = criterion.model_copy(update={**changes, **names, "per": criterion.per or other.per})
    return joined if (joined.low or 0) < (joined.high or 0) else None
