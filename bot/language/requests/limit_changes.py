"""Change a brief's criteria by the numbers in a message: "make it 5,000", "raise the budget by 10%"."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from bot.language.criteria import Range
from bot.language.fields import dimension_of
from bot.language.quantities.units import convert, dimension_of_unit, tidy
from bot.language.requests.criteria import as_range, merged, take_criterion, with_other_bound
from bot.language.requests.limits import LOWER, UPPER, Limit, distance_end, find_limits
from bot.language.requests.text import RequestText
from bot.language.requests.topics import Topic

_WIDEST_RATIO = 10  # a bare number further than this from every bound is a new criterion
_WIDEST_YEAR_RATIO = 1.05


class _Bound(NamedTuple):
    criterion: Range
    side: str  # "low" or "high"


class LimitChanges:
    def __init__(self, request: RequestText, criteria: Sequence[Range], topic: Topic) -> None:
        self.request, self.criteria, self.topic = request, list(criteria), topic
        self.is_order = request.has("set", "raise", "lower")
        self.names_change = False

    def apply(self) -> list[Range]:
        request = self.request
        limits, former = [], None
        for limit in find_limits(request, None):
            start = request.before(limit.start, "former")
            if start is not None or (request.at(limit.start, "former") and limit.relation is None):
                former, self.is_order = self._bound_of(limit), True
                request.take(limit.start if start is None else start, limit.end)
            else:
                limits.append(limit)
        changed = merged(filter(None, [self._new_criterion(limit, former) for limit in limits]))
        self.names_change = bool(changed) or any(
            limit.relation or limit.label or (self.is_order and limit.quantity.dimension != "time") for limit in limits
        )
        for new in changed:
            old = self._criterion(new.field)
            if old is None:
                self.criteria.append(new)
                continue
            new = new.model_copy(update={"unit": new.unit or old.unit, "per": new.per or old.per})
            self.criteria[self.criteria.index(old)] = with_other_bound(new, old) or new
        return self.criteria

    def _criterion(self, field: str) -> Range | None:
        return next((criterion for criterion in self.criteria if criterion.field == field), None)

    def _bound_of(self, limit: Limit) -> _Bound | None:
        """The bound that this number is now."""
        quantity = limit.quantity
        for criterion in self.criteria:
            value = convert(quantity.value, quantity.unit or criterion.unit, criterion.unit or quantity.unit)
            for side in ("low", "high"):
                if value is not None and value == getattr(criterion, side):
                    return _Bound(criterion, side)
        return None

    def _new_criterion(self, limit: Limit, former: _Bound | None) -> Range | None:
        request = self.request
        if limit.top and (held := self._bound_of(limit)):
            is_move = request.has("raise", "lower", "extreme") or limit.top.value < limit.quantity.value
            if is_move:  # "raise it from 5 to 8" is no range
                former, limit.quantity, limit.top, limit.relation = held, limit.top, None, None
        old = former.criterion if former and not limit.label else self._meant(limit)
        if old is None or limit.quantity.dimension not in (None, dimension_of(old.field)):
            return take_criterion(request, limit, self.topic)
        is_step = self._is_step(limit)
        request.take(limit.start, limit.end + (request.word(limit.end) == "%"))
        side = former.side if former else _side(limit) or ("low" if old.high is None else None)
        side = side or ("high" if old.low is None else None)
        if is_step and side and getattr(old, side) is not None:
            return self._stepped(_Bound(old, side), limit)
        if limit.relation is None and side and old.low != old.high:
            limit.relation = (LOWER if side == "low" else UPPER)[not getattr(old, f"{side}_inclusive")]
        return as_range(limit, old.field)

    def _is_step(self, limit: Limit) -> bool:
        request = self.request
        has_by = any(
            request.word(n) in request.lexicon.words("request", "by") for n in range(limit.start - 1, limit.end)
        )
        return has_by and self.is_order

    def _stepped(self, bound: _Bound, limit: Limit) -> Range:
        (old, side), quantity = bound, limit.quantity
        step = convert(quantity.value, quantity.unit or old.unit, old.unit or quantity.unit) or 0
        if self.request.word(limit.end) == "%":
            step = getattr(old, side) * quantity.value / 100
        value = getattr(old, side) + (-step if self.request.has("lower") else step)
        return Range(field=old.field, unit=old.unit, per=old.per).model_copy(
            update={side: max(0, tidy(value)), f"{side}_inclusive": getattr(old, f"{side}_inclusive")}
        )

    def _meant(self, limit: Limit) -> Range | None:
        """The criterion that a limit changes: by its label, by its unit, or for a bare number by its side and size."""
        request, quantity, label = self.request, limit.quantity, limit.label or limit.hint
        if quantity.per and dimension_of_unit(quantity.per) == "area":
            return self._criterion("price_per_area")
        if label or quantity.dimension == "money":
            return self._criterion(self.topic.money if label in ("price", None) else label or "")
        if quantity.unit:
            alike = [old for old in self.criteria if dimension_of(old.field) == quantity.dimension]
            return alike[0] if len(alike) == 1 and not distance_end(request, limit) else None
        if request.is_content(limit.end) and not request.at(limit.end, "change", "former", "also"):
            return None
        if self._is_step(limit):
            return self.criteria[0] if len(self.criteria) == 1 else None
        nearest = min(self.criteria, key=lambda old: _remoteness(old, limit), default=None)
        return nearest if nearest and _remoteness(nearest, limit) <= _WIDEST_RATIO else None


def _side(limit: Limit) -> str | None:
    return "low" if limit.relation in LOWER else "high" if limit.relation in UPPER else None


def _remoteness(criterion: Range, limit: Limit) -> float:
    """How many times a bare number is above or below the bound that it would replace."""
    side, value = _side(limit), limit.quantity.value
    bounds = [getattr(criterion, side)] if side else [criterion.low, criterion.high]
    ratio: float = min((max(bound / value, value / bound) for bound in bounds if bound and value), default=math.inf)
    return ratio if criterion.field != "year" or ratio < _WIDEST_YEAR_RATIO else math.inf
