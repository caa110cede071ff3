"""Change a brief's limits by the numbers in a message: "make it 5,000", "raise the budget by 10%"."""

import math
from collections.abc import Sequence

from bot.language.criteria import Criterion, Period, Range
from bot.language.quantities.amounts import Quantity
from bot.language.quantities.units import convert, dimension_of_unit, tidy
from bot.language.requests.limits.numbers import Limit
from bot.language.requests.limits.periods import shifted
from bot.language.requests.limits.ranges import is_on_same, with_other_bound

_WIDEST_RATIO = 20  # between a bare number and the bound that it replaces
_WIDEST_RISE = 4  # if it may as well be a sum
_NAMES = {"attribute", "field", "unit", "per"}
SIDES = ("low", "high")


def holder_of(quantity: Quantity, criteria: Sequence[Criterion]) -> tuple[Range, str] | None:
    """The limit that has this number as a bound, and which bound that is."""
    for old in (each for each in criteria if isinstance(each, Range)):
        value = convert(quantity.value, quantity.unit or old.unit, old.unit or quantity.unit)
        if side := next((side for side in SIDES if value is not None and getattr(old, side) == value), None):
            return old, side
    return None


def limit_meant(new: Range, limit: Limit, criteria: Sequence[Criterion], side: str = "") -> Range | None:
    """The limit of the brief that a new one takes the place of."""
    olds = [each for each in criteria if isinstance(each, Range)]
    if new.attribute or limit.quantity.unit or limit.quantity.per:
        same = next((old for old in olds if is_on_same(old, new)), None)
        if same or (new.attribute and not limit.adjective) or new.field == "price_per_area":
            return same
        alike = [old for old in olds if old.unit and dimension_of_unit(old.unit) == dimension_of_unit(new.unit)]
        return alike[0] if len(alike) == 1 and not (new.attribute and alike[0].attribute) else None
    if not side and (limit.relation or limit.top) and (new.low is None) != (new.high is None):
        side = "low" if new.high is None else "high"
    nearest = min(olds, key=lambda old: _remoteness(old, limit.quantity.value, side), default=None)
    if nearest and _remoteness(nearest, limit.quantity.value, side) <= _WIDEST_RATIO:
        # "Under 200k" is a price, and not twenty times the smallest area.
        is_far_above = limit.quantity.value > _WIDEST_RISE * (nearest.high or nearest.low or 0)
        if not (is_far_above and new.field and nearest.unit and not is_on_same(nearest, new)):
            return nearest
    return next((old for old in olds if is_on_same(old, new)), None)


def _remoteness(old: Range, value: float, side: str) -> float:
    """How many times a bare number is above or below the bound that it would replace."""
    bounds = [getattr(old, each) for each in ([side] if side else SIDES)]
    ratios = (max(bound / value, value / bound) for bound in bounds if bound and value and bound * value > 0)
    return float(min(ratios, default=math.inf))


def changed(old: Range, new: Range, limit: Limit, side: str = "") -> Range:
    """The old limit with the new number. Its other bound stays if the two fit together."""
    names = old.model_dump(include=_NAMES) | {"unit": new.unit or old.unit, "per": new.per or old.per}
    if limit.top or (old.low == old.high and not limit.relation):
        value = limit.quantity.value
        return new.model_copy(update=names | ({} if limit.top else {"low": value, "high": value}))
    if limit.relation:
        new = new.model_copy(update=names)
        return (with_other_bound(new, old) if old.low != old.high else None) or new
    value = convert(limit.quantity.value, new.unit or old.unit, old.unit) or limit.quantity.value
    side = side or min(SIDES, key=lambda each: _remoteness(old, value, each) if getattr(old, each) else math.inf)
    one_sided = Range(**names, **{side: limit.quantity.value, f"{side}_inclusive": getattr(old, f"{side}_inclusive")})
    return with_other_bound(one_sided, old) or one_sided


def stepped(old: Range, limit: Limit, sign: int, side: str = "") -> Range | None:
    """The limit raised or lowered by an amount or a share."""
    side = side or ("high" if old.high is not None else "low")
    bound, quantity = getattr(old, side), limit.quantity
    if bound is None:
        return None
    step = (
        bound * quantity.value / 100
        if limit.odd_unit == "%"
        else convert(quantity.value, quantity.unit or old.unit, old.unit or quantity.unit)
    )
    if step is None:
        return None
    sides = SIDES if old.low == old.high else (side,)
    return old.model_copy(update=dict.fromkeys(sides, tidy(bound + sign * step)))


def period_meant(new: Period, criteria: Sequence[Criterion]) -> Period | None:
    olds = [each for each in criteria if isinstance(each, Period) and bool(each.weekdays) == bool(new.weekdays)]
    if not new.attribute:
        return olds[0] if len(olds) == 1 else None
    named = (
        old
        for old in olds
        if old.attribute.casefold() == new.attribute.casefold() or (old.field and old.field == new.field)
    )
    return next(named, None)


def changed_period(old: Period, new: Period) -> Period:
    """A new start keeps the old end if it comes before it."""
    new = new.model_copy(update={"attribute": old.attribute or new.attribute, "field": old.field or new.field})
    if new.months or (new.first is None) == (new.last is None):
        return new
    first, last = (old.first, new.last) if new.first is None else (new.first, old.last)
    is_open = None in (old.first, old.last) or old.first != old.last
    fits = type(first) is type(last) and is_open and first <= last  # type: ignore[operator]
    return new.model_copy(update={"first": first, "last": last}) if fits else new


def moved_period(old: Period, year: Period) -> Period:
    """What "make it 1900" does to "before 1950", "1950 or later" and "in 1950"."""
    if old.first is None and year.first is not None:
        return old.model_copy(update={"last": shifted(year.first, -1)})
    return old.model_copy(update={"first": year.first, "last": None if old.last is None else year.last})
