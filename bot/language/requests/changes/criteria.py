"""Puts a message's criteria into a brief: each is added, or takes the place of the one that it is about."""

from dataclasses import replace
from typing import cast

from bot.language.criteria import AnyOf, Criterion, Feature, Not, Order, Period, Place, Range, Value, tests_in
from bot.language.lexicon import fold
from bot.language.requests.changes.bounds import (
    changed,
    changed_period,
    limit_meant,
    moved_period,
    period_meant,
    stepped,
)
from bot.language.requests.changes.draft import PADDING, BriefDraft, stems
from bot.language.requests.changes.drops import drop_place
from bot.language.requests.columns.names import FOUNDING
from bot.language.requests.limits.currencies import currency_of, in_currency
from bot.language.requests.limits.numbers import Limit, comparison_at, limit_at
from bot.language.requests.limits.periods import period_at
from bot.language.requests.limits.ranges import as_range
from bot.language.requests.phrases.findings import Demand
from bot.language.requests.text import TokenSpan

_LINKS = ("to", "step", "copula", "pronoun", "having", "preposition", "modal", "speaker")


def set_numbers(draft: BriefDraft) -> None:
    """Read the changes that only a brief makes sense of: "make it 5,000", "raise the minimum to 2 ha"."""
    request = draft.request
    for clause in list(request.clauses()):
        start = min(draft.lead_end(clause.start), clause.end)
        number = next((n for n in range(start, clause.end) if n in request.quantities), None)
        if number is None or (limit := limit_at(request, number)) is None:
            continue
        lead, whole = TokenSpan(start, number), TokenSpan(clause.start, number)
        compared = (n for n in range(*lead) if comparison_at(request, n)[0] or request.at(n, "between"))
        if any(not request.at(n, "minimum", "maximum") for n in compared) or request.holds(lead, "ranking"):
            continue
        name = request.trimmed(lead, *PADDING, *_LINKS)
        is_set = request.holds(whole, "set", "raise", "lower") or request.holds(lead, "limit", "minimum", "maximum")
        is_bare = name is None and (draft.former_bound or (limit.is_plain and not limit.noun and len(request) > 1))
        is_cap = request.holds(lead, "maximum", "budget") or (name and request.at(start, "capping"))
        is_cap = is_cap or (request.holds(whole, "holding") and request.before(number, "to") is not None)
        side = "low" if request.holds(lead, "minimum") else "high" if is_cap else ""
        is_step = request.holds(whole, "raise", "lower") and request.before(number, "step") is not None
        sign = (1 if request.holds(whole, "raise") else -1) if is_step else 0
        if (is_set or is_bare) and (_set_year(draft, limit, name) or _set_number(draft, limit, name, side, sign)):
            draft.done(clause.start, limit.end)


def _set_year(draft: BriefDraft, limit: Limit, name: TokenSpan | None) -> bool:
    dated = period_at(draft.request, limit.start) if limit.is_year and limit.is_plain else None
    olds = [each for each in draft.criteria if isinstance(each, Period) and (name is None or draft.names(name, each))]
    if dated and len(olds) == 1:
        draft.put(olds[0], moved_period(olds[0], dated.period))
    return bool(dated) and len(olds) == 1


def _set_number(draft: BriefDraft, limit: Limit, name: TokenSpan | None, side: str, sign: int) -> bool:
    """`sign` is 1 or -1 if the number is a step up or down."""
    request, ranges = draft.request, [each for each in draft.criteria if isinstance(each, Range)]
    if (limit.noun and request.at(limit.noun.start, "rows")) or (name and request.at(name.start, "rows")):
        draft.change(count=max(int(limit.quantity.value), 1))
        return True
    new = as_range(request, replace(limit, odd_unit="") if sign else limit, name, draft.topic)
    old, held = draft.former_bound or (None, "")
    old = old or (ranges[0] if sign and name is None and len(ranges) == 1 else limit_meant(new, limit, ranges, side))
    if old and (result := stepped(old, limit, sign, side) if sign else changed(old, new, limit, side or held)):
        draft.put(old, result)
    elif draft.brief.count and not (name or sign or limit.noun) and limit.is_plain and limit.quantity.value >= 1:
        draft.change(count=int(limit.quantity.value))
    elif sign or not (new.field or new.attribute or new.unit):
        return not draft.has_brief and (draft.is_marked or bool(sign))
    else:
        limit.relation = limit.relation or {"low": "at_least", "high": "at_most"}.get(side, "")
        add_demand(
            draft, Demand(as_range(request, limit, name, draft.topic), TokenSpan(limit.start, limit.end), limit=limit)
        )
    return True


def is_meant(draft: BriefDraft, demand: Demand) -> bool:
    """Bare words are a criterion only in place of another: "CD instead of vinyl", "owner is the church"."""
    attribute = demand.criterion.attribute if isinstance(demand.criterion, Value) else ""
    is_known = bool(attribute) and (draft.is_setting or any(_is_on(each, attribute) for each in draft.criteria))
    return not demand.is_bare or draft.former_criterion is not None or is_known


def add_demand(draft: BriefDraft, demand: Demand) -> None:
    new, draft.names_change = demand.criterion, True
    priced = in_currency(new, currency_of(draft.brief.place, draft.request.lexicon))
    if isinstance(new, Order) or demand.is_wish:
        others = [each for each in draft.preferences if not (isinstance(each, Order) and isinstance(new, Order))]
        draft.preferences, draft.criteria = [*others, priced], [each for each in draft.criteria if each != new]
    elif isinstance(new, Range) and demand.limit:
        old = draft.former_bound[0] if draft.former_bound else limit_meant(new, demand.limit, draft.criteria)
        draft.former_bound = None
        draft.put(old, changed(old, new, demand.limit) if old else cast(Range, priced))
    elif isinstance(new, Period):
        earlier = period_meant(new, draft.criteria)
        draft.put(earlier, changed_period(earlier, new) if earlier else _on_founding(draft, new))
    elif not (isinstance(new, Not) and isinstance(new.criterion, Place) and drop_place(draft, new.criterion.name)):
        draft.preferences = [each for each in draft.preferences if each != new]
        draft.put(*_in_place_of(draft, cast(Criterion, priced)))


def _on_founding(draft: BriefDraft, period: Period) -> Period:
    """Where the only year is that of founding, "after 1985" limits it."""
    names = {column.field: column.name for column in draft.columns}
    if (
        period.field not in ("", "year")
        or FOUNDING not in names
        or "year" in names
        or (period.attribute and not period.field)
    ):
        return period
    return period.model_copy(update={"attribute": names[FOUNDING], "field": FOUNDING})


def _in_place_of(draft: BriefDraft, new: Criterion) -> tuple[Criterion | None, Criterion]:
    """The criterion that a new one contradicts or replaces, and the new one as it is then meant."""
    old, draft.former_criterion = draft.former_criterion, None
    if isinstance(old, Value) and isinstance(new, Value) and not new.attribute:
        return old, new.model_copy(update={"attribute": old.attribute})
    old = old or next((each for each in draft.criteria if _contradicts(each, new)), None)
    if old or not isinstance(new, Value):
        return old, new
    alike = [each for each in draft.criteria if _is_on(each, new.attribute)]
    if len(alike) != 1 or not (new.attribute or draft.is_setting):
        return None, new
    return alike[0], AnyOf(options=(*tests_in(alike[0]), new)) if draft.is_addition else new


def _is_on(criterion: Criterion, attribute: str) -> bool:
    tests = [] if isinstance(criterion, Not) else tests_in(criterion)
    return bool(tests) and all(isinstance(each, Value) and fold(each.attribute) == fold(attribute) for each in tests)


def _contradicts(one: Criterion, other: Criterion) -> bool:
    """As "with a lift" and "no lift" do."""
    return isinstance(one, Not) != isinstance(other, Not) and bool(_words(one)) and _words(one) == _words(other)


def _words(criterion: Criterion) -> set[str]:
    tests = [test for test in tests_in(criterion) if isinstance(test, Value | Feature | Place)]
    return stems(" ".join(test.value if isinstance(test, Value) else test.name for test in tests))
