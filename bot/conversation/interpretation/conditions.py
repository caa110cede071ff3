"""Makes criteria and preferences of a model's flat conditions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from math import isfinite
from typing import cast

from bot.conversation.interpretation.grounds import Grounds, Unfounded
from bot.language.criteria import (
    AnyOf,
    Criterion,
    Feature,
    FreeText,
    Mention,
    Not,
    Order,
    Period,
    Place,
    Preference,
    Range,
    Test,
    Value,
)
from bot.language.lexicon import Lexicon
from bot.language.pages.fields import dimension_of, field_for, field_in_unit
from bot.language.quantities.amounts import unit_named
from bot.language.quantities.units import dimension_of_unit
from bot.language.requests.limits.ranges import merged, opposite
from bot.language.requests.reader import read_criteria
from bot.language.requests.topics import Topic
from bot.model.prompts.meaning import FlatCondition

_DAYS = re.compile(r"[+-]?[0-9]{1,5}")
_PLAIN_LIMIT_WORDS = 3  # "under 500 EUR" has no room for a word that turns it round


@dataclass
class Demands:
    criteria: list[Criterion] = field(default_factory=list)
    preferences: list[Preference] = field(default_factory=list)

    def take_place(self) -> str | None:
        """The first place that is the thing's own, as against that of an attribute such as "made in"."""
        place = next((each for each in self.criteria if isinstance(each, Place) and not each.attribute), None)
        if place:
            self.criteria.remove(place)
        return place.name if place else None


def demands_of(conditions: Sequence[FlatCondition], grounds: Grounds, topic: Topic) -> Demands:
    """Raises `ValueError`."""
    demands = Demands()
    last: list[Criterion] = []  # the list that an alternative would join
    for condition in conditions:
        grounds.require_quote(condition.words)
        grounds.require_own_addresses(f"{condition.attribute} {condition.value}")
        if condition.test in ("highest", "lowest", "near"):
            demands.preferences.append(_order(condition, grounds, topic))
            last = []
            continue
        test = _test(condition, grounds, topic)
        criterion = _denied(test) if condition.negated else test
        if condition.role == "or" and last:
            earlier = last.pop()
            last.append(AnyOf(options=(*(earlier.options if isinstance(earlier, AnyOf) else [earlier]), criterion)))
        else:
            last = cast(list[Criterion], demands.preferences) if condition.role == "prefer" else demands.criteria
            last.append(criterion)
    return Demands(list(merged(demands.criteria)), demands.preferences)


def _test(condition: FlatCondition, grounds: Grounds, topic: Topic) -> Test:
    attribute, value = condition.attribute.strip(), " ".join(condition.value.split())
    known = _known_field(condition, grounds.lexicon)
    match condition.test:
        case "has" if value or attribute:
            return Feature(name=value or attribute)
        case "other":
            return FreeText(text=value or condition.words)
        case _ if not value:
            raise Unfounded("a condition with no value")
        case "in":
            return Place(attribute="" if known == "location" else attribute, name=value)
        case "is":
            return Value(attribute=attribute, field=known, value=value)
        case "mentions":
            return Mention(attribute=attribute, field=known, words=value)
        case "dates":
            first, last = map(_day, _ends(value))
            return Period(attribute=attribute, field=known, first=first, last=last)
    return _range(condition, grounds, topic)


def _range(condition: FlatCondition, grounds: Grounds, topic: Topic) -> Range:
    test = condition.test
    low, high = (_number(end, condition, grounds) if end else None for end in _ends(condition.value))
    low, high = None if test in ("at_most", "under") else low, None if test in ("at_least", "over") else high
    if (low is None and high is None) or (low is not None and high is not None and low > high):
        raise Unfounded("a limit that nothing can meet")
    unit, per = _unit(condition.unit, grounds.lexicon)
    limit = Range(
        attribute=condition.attribute.strip() or _unknown_field(condition, grounds.lexicon),
        field=_measured_field(condition, grounds.lexicon, topic),
        low=low,
        high=high,
        low_inclusive=test != "over",
        high_inclusive=test != "under",
        unit=unit,
        per=per,
    )
    if not condition.negated and _is_turned_round(limit, condition.words, grounds.lexicon):
        raise Unfounded("a limit that points the other way than its words")
    return limit


def _is_turned_round(limit: Range, words: str, lexicon: Lexicon) -> bool:
    opener, *rest = words.split()
    if not rest or len(rest) >= _PLAIN_LIMIT_WORDS or not opener.isalpha():
        return False
    read, bare = (read_criteria(each, lexicon) for each in (words, " ".join(rest)))
    if read.leftover or len(read.criteria) != 1 or read.criteria == bare.criteria:
        return False  # the rules have no word for its direction
    (ruled,) = read.criteria
    return isinstance(ruled, Range) and ruled.low != ruled.high and (ruled.high, ruled.low) == (limit.low, limit.high)


def _order(condition: FlatCondition, grounds: Grounds, topic: Topic) -> Order:
    attribute = condition.attribute.strip() or _unknown_field(condition, grounds.lexicon)
    order = Order(attribute=attribute, field=_measured_field(condition, grounds.lexicon, topic), best="highest")
    if not (order.attribute or order.field):
        raise Unfounded("an order on nothing")
    if condition.test != "near":
        return order.model_copy(update={"best": condition.test})
    target, unit = _number(condition.value, condition, grounds), _unit(condition.unit, grounds.lexicon)[0]
    return order.model_copy(update={"best": "nearest", "target": target, "unit": unit})


def _denied(test: Test) -> Criterion:
    return (opposite(test) if isinstance(test, Range) else None) or Not(criterion=test)


def _ends(value: str) -> tuple[str, str]:
    first, dots, last = (part.strip() for part in value.partition(".."))
    if not (first or last):
        raise Unfounded("a range with no end")
    return first, last if dots else first


def _number(text: str, condition: FlatCondition, grounds: Grounds) -> float:
    if not isfinite(number := float(text)):
        raise Unfounded("no number")
    grounds.require_number(number, condition.words)
    return number


def _day(text: str) -> int | date | None:
    if _DAYS.fullmatch(text) and (text[0] in "+-" or len(text) != len("YYYY")):
        return int(text)
    return date.fromisoformat(text) if text else None


def _unit(text: str, lexicon: Lexicon) -> tuple[str | None, str | None]:
    return (unit_named(text, lexicon) if text.strip() else None) or (text.strip() or None, None)


def _known_field(condition: FlatCondition, lexicon: Lexicon) -> str:
    return field_for(condition.attribute, lexicon) or field_for(condition.field, lexicon) or ""


def _unknown_field(condition: FlatCondition, lexicon: Lexicon) -> str:
    return "" if _known_field(condition, lexicon) else condition.field.strip()


def _measured_field(condition: FlatCondition, lexicon: Lexicon, topic: Topic) -> str:
    """With no word for it, a sum is the topic's price and a measure is the topic's of that kind."""
    unit = (unit_named(condition.unit, lexicon) or (None, None)) if condition.unit.strip() else (None, None)
    dimension = dimension_of_unit(unit[0])
    if known := _known_field(condition, lexicon):
        is_rate = known == "price" and dimension_of_unit(unit[1]) == "area"
        return "price_per_area" if is_rate else field_in_unit(known, unit[0])
    if condition.attribute.strip() or condition.field.strip() or not dimension:
        return ""
    return next((each for each in (topic.money, *topic.measures) if dimension_of(each) == dimension), "")
