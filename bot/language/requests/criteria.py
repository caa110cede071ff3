"""Turn limits into criteria. One whose field is in doubt is left in the text, to be named as untested."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from bot.language.criteria import Range
from bot.language.fields import dimension_of
from bot.language.quantities.amounts import Quantity
from bot.language.quantities.units import convert, dimension_of_unit, tidy
from bot.language.requests.limits import LOWER, UPPER, Limit, distance_end, find_limits, is_in_pounds, is_year
from bot.language.requests.text import RequestText, Span
from bot.language.requests.topics import Topic

_ABOUT = 0.1  # "around 100 m²" is 90 to 110
_MARGINS = {"screen_size": 0.05, "year": 0.001}
_LEAST_BARE_PRICE = 20  # "under 12" is more likely an age
_MOST_MEMORY_GB = 64
_LEAST_BARE_SUM = 9000  # below it, a number with no comparison is more likely a model: "Peugeot 3008"
_LEAST_MILEAGE = 5000  # nothing that is sold is this many kilometres long
_MORE_IS_WELCOME = ("salary", "funding", "revenue", "bonus", "rating", "capacity", "range", "memory", "storage")
_LESS_IS_WELCOME = ("mileage", "hours")
_EXACT_DIMENSIONS = ("number", "data", "time")
_FIELD_UNITS = {"mileage": ("km", "mi"), "length": ("m", "ft", "cm", "mm"), "screen_size": ("in",), "hours": ("hour",)}


def take_criteria(request: RequestText, topic: Topic, noun: Span | None) -> tuple[Range, ...]:
    criteria: list[Range] = []
    previous: Limit | None = None
    limits = find_limits(request, noun)
    # Every criterion must hold, so "under 200k or over 100 m²" can't be two of them.
    either = [pair for pair in pairwise(limits) if request.at(pair[0].end, "or") == pair[1].start]
    alternatives = {limit.start for pair in either for limit in pair}
    for limit in (limit for limit in limits if limit.start not in alternatives):
        follows = previous is not None and request.skip(previous.end, "and", "filler") == limit.start > previous.end
        if previous and follows and limit.relation is None and limit.label and limit.quantity.unit is None:
            limit.relation = previous.relation  # "at least 3 bedrooms and 2 bathrooms"
        criterion = take_criterion(request, limit, topic)
        if criterion is None and follows and limit.quantity.unit is None and not _counts_something(request, limit):
            other_end = as_range(limit, criteria[-1].field)  # "at least 1 ha but no more than 3"
            if with_other_bound(other_end, criteria[-1]):
                criterion = other_end
                request.take(limit.start, limit.end)
        previous = limit if criterion else None
        criteria += [criterion] if criterion else []
    return merged(criteria)


def take_criterion(request: RequestText, limit: Limit, topic: Topic) -> Range | None:
    """The criterion, if it is clear which field the limit is on. Its words are then taken."""
    limit.quantity = _as_meant(request, limit, limit.quantity, topic)
    limit.top = limit.top and _as_meant(request, limit, limit.top, topic)
    field = _field(request, limit, topic)
    if field is None:
        return None
    request.take(limit.start, limit.end)
    return as_range(limit, field)


def as_range(limit: Limit, field: str) -> Range:
    quantity = limit.quantity
    value, relation = quantity.value, limit.relation or _usual_relation(field)
    plain = Range(field=field, unit=quantity.unit, per=quantity.per or (limit.top and limit.top.per))
    if limit.top:
        top = convert(limit.top.value, limit.top.unit, quantity.unit) or limit.top.value
        return plain.model_copy(update={"low": min(value, top), "high": max(value, top)})
    if field == "age" and limit.hint == "year":
        relation = {"more": "less", "less": "more", "at_least": "at_most", "at_most": "at_least"}[relation]
    if relation in LOWER:
        return plain.model_copy(update={"low": value, "low_inclusive": relation == "at_least"})
    if relation in UPPER:
        return plain.model_copy(update={"high": value, "high_inclusive": relation == "at_most"})
    margin = value * _MARGINS.get(field, _ABOUT) if relation == "about" else 0
    margin = round(margin) if dimension_of(field) == "number" else margin
    return plain.model_copy(update={"low": tidy(value - margin), "high": tidy(value + margin)})


def merged(criteria: Iterable[Range]) -> tuple[Range, ...]:
    """Join "over 1 ha" and "under 5 ha" into one criterion."""
    result: list[Range] = []
    newest: dict[str, int] = {}
    for criterion in dict.fromkeys(criteria):
        index = newest.get(criterion.field)
        is_open = index is not None and None in (result[index].low, result[index].high)
        if index is not None and is_open and (joined := with_other_bound(criterion, result[index])):
            result[index] = joined
            continue
        newest[criterion.field] = len(result)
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
    changes = {f"{side}": bound, f"{side}_inclusive": getattr(other, f"{side}_inclusive")}
    joined = criterion.model_copy(update={**changes, "unit": unit, "per": criterion.per or other.per})
    return joined if (joined.low or 0) < (joined.high or 0) else None


def _usual_relation(field: str) -> str:
    """What a number with no comparison means: "for 200k" is a ceiling, "3 bedrooms" are three."""
    if field in _MORE_IS_WELCOME:
        return "at_least"
    if dimension_of(field) == "money" or field in _LESS_IS_WELCOME:
        return "at_most"
    return "exactly" if dimension_of(field) in _EXACT_DIMENSIONS else "about"


def _as_meant(request: RequestText, limit: Limit, quantity: Quantity, topic: Topic) -> Quantity:
    """Settle the units that have two readings: pounds, and "m" for millions or for square metres."""
    if limit.label and dimension_of(limit.label) != "money":
        return quantity
    if is_in_pounds(request, quantity) and (limit.label or quantity.value >= 20 or "weight" not in topic.measures):
        return replace(quantity, unit="GBP", dimension="money")
    if quantity.unit == "m" and "length" not in topic.measures and not distance_end(request, limit):
        last = limit.top or quantity
        if last.value < 30 and request.plain[last.end - 2 : last.end].lstrip("0123456789") == "m":
            return replace(quantity, value=tidy(quantity.value * 1e6), unit=None, dimension=None)
        if "area" in topic.measures and "metres_for_area" in request.grammar.traits:
            return replace(quantity, unit="m2", dimension="area")
    return quantity


def _field(request: RequestText, limit: Limit, topic: Topic) -> str | None:
    quantity = limit.quantity
    if limit.label == "age" or (limit.hint == "year" and quantity.dimension == "time"):
        return None if topic.is_dated or topic.is_generic else "age"  # listings give a year, or the age is a person's
    if limit.label == "area" and quantity.unit is None and not topic.is_local:
        return None  # "size 56" of a bike
    if limit.label:
        return _money_field(quantity, topic) if limit.label == "price" else limit.label
    if distance_end(request, limit) or _has_unknown_label(request, limit):
        return None
    if quantity.dimension == "money" or (quantity.unit is None and quantity.per):
        return _money_field(quantity, topic)
    if quantity.unit:
        return None if quantity.per else _measure_field(request, limit, topic)
    return _bare_field(request, limit, topic)


def _money_field(quantity: Quantity, topic: Topic) -> str:
    per_area = quantity.per is not None and dimension_of_unit(quantity.per) == "area"
    return "price_per_area" if per_area else topic.money


def _measure_field(request: RequestText, limit: Limit, topic: Topic) -> str | None:
    quantity = limit.quantity
    if request.at(limit.end, "of") and quantity.dimension != "area":
        return None  # "10 hours of battery"
    if quantity.unit in _FIELD_UNITS["mileage"] and (limit.top or quantity).value >= _LEAST_MILEAGE:
        return "mileage"
    if limit.hint and dimension_of(limit.hint) == quantity.dimension:
        return limit.hint
    for field in topic.measures:
        if dimension_of(field) != quantity.dimension or quantity.unit not in _FIELD_UNITS.get(field, [quantity.unit]):
            continue
        if field != "memory" or (convert(quantity.value, quantity.unit, "GB") or 0) <= _MOST_MEMORY_GB:
            return field
    return None


def _bare_field(request: RequestText, limit: Limit, topic: Topic) -> str | None:
    quantity, is_limited = limit.quantity, bool(limit.relation or limit.top)
    if is_year(quantity) and (limit.top is None or is_year(limit.top)) and limit.hint != "price":
        means_money = limit.hint is None and (quantity.value % 50 == 0 and not (topic.is_dated and limit.top))
        if not (means_money and is_limited):
            is_made = topic.is_dated or (limit.hint == "year" and not topic.is_generic)
            return "year" if is_made and (is_limited or not topic.is_local) else None
    if limit.hint == "year" or _counts_something(request, limit):
        return None
    written = request.plain[quantity.start : quantity.end]
    is_sum = quantity.value >= _LEAST_BARE_SUM and (written[-1] in "kKM" or quantity.value % 500 == 0)
    if is_sum or (is_limited and (limit.hint == "price" or (limit.top or quantity).value >= _LEAST_BARE_PRICE)):
        return None if topic.money == "revenue" else topic.money
    return None


def _counts_something(request: RequestText, limit: Limit) -> bool:
    """Whether an unknown noun follows, as in "over 300 sunny days"."""
    end = limit.end
    if request.word(end) == "%" or (request.word(end) == "-" and request.glued(end) and request.glued(end + 1)):
        return True
    if not (request.is_content(end) and request.word(end).isalpha()):
        return False
    is_cue = request.at(end, "place", "wish", "deal", "negation", "anywhere", "change", "only", "columns")
    is_cue = is_cue or not request.is_content(request.at(end, "quality") or end)
    is_known = any(phrases.at(request.words, end) for phrases in (request.grammar.comparisons, request.grammar.labels))
    return not (is_cue or is_known or request.is_proper_name(end) or request.subject_at(end))


def _has_unknown_label(request: RequestText, limit: Limit) -> bool:
    """Whether the number is of a part, not of the thing itself: "with a garden of at least 200 m²"."""
    start = request.before(limit.start, "of")
    if start is None or not request.is_content(start - 1):
        return False
    return any(request.before(request.skip_back(start - size, "article"), "wish") is not None for size in (1, 2))
