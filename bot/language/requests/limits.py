"""Find the limits that a request puts on numbers, with the words around each: "a salary of at least €70k"."""

from dataclasses import dataclass, replace

from bot.language.fields import dimension_of, field_in_unit
from bot.language.quantities.amounts import Quantity, find_quantities
from bot.language.requests.text import RequestText, Span

LOWER, UPPER = ("at_least", "more"), ("at_most", "less")
_OPPOSITES = {"more": "at_most", "less": "at_least", "at_least": "less", "at_most": "more"}
# Comparisons that also say what is compared: the relation and the field.
_TELLING = {
    "after": ("more", "year"),
    "since": ("at_least", "year"),
    "before": ("less", "year"),
    "until": ("at_most", "year"),
    "cheaper": ("less", "price"),
    "budget": ("at_most", "price"),
    "dearer": ("more", "price"),
    "taller": ("more", "height"),
    "longer": ("more", "length"),
    "wider": ("more", "width"),
    "narrower": ("less", "width"),
    "deeper": ("more", "depth"),
}


@dataclass
class Limit:
    start: int
    end: int
    quantity: Quantity
    top: Quantity | None = None  # the other end of "between"
    relation: str | None = None  # one of LOWER or UPPER, "about" or "exactly"
    label: str | None = None  # the field that the words name
    hint: str | None = None  # the field that the comparison implies


def find_limits(request: RequestText, noun: Span | None) -> list[Limit]:
    """Each free quantity or range with its comparison and label. `noun`, the thing sought, is never a label."""
    firsts = {token.start: position for position, token in enumerate(request.tokens)}
    lasts = {token.end: position + 1 for position, token in enumerate(request.tokens)}
    limits: list[Limit] = []
    for quantity in _quantities(request):
        limit = Limit(firsts[quantity.start], lasts[quantity.end], replace(quantity, value=abs(quantity.value)))
        if any(request.taken[limit.start : limit.end]):
            continue
        if "+" in request.words[limit.start : limit.end]:  # "100+ m²"
            limit.relation = "at_least"
        if limits and _closes_range(request, limits[-1], limit):
            limits[-1].top, limits[-1].end = limit.quantity, limit.end
        else:
            limits.append(limit)
    floor = 0
    for limit, following in zip(limits, [*(limit.start for limit in limits[1:]), len(request)], strict=False):
        _Surroundings(request, limit, Span(floor, following), noun).read()
        floor = limit.end
    return limits


def _quantities(request: RequestText) -> list[Quantity]:
    """On a page "2br" could be a code. In a request a count glued to a label is a count."""
    quantities = {found.start: found for found in find_quantities(request.plain, request.lexicon, request.language)}
    covered = {place for found in quantities.values() for place in range(found.start, found.end)}
    for position, (word, start, end) in enumerate(request.tokens):
        label = request.grammar.labels.at(request.words, position + 1) if request.glued(position + 1) else None
        if label and word.isascii() and word.isdigit() and len(word) < 3 and start not in covered:
            quantities[start] = Quantity(float(word), None, None, None, start, end)
    return [quantities[start] for start in sorted(quantities)]


def _closes_range(request: RequestText, low: Limit, high: Limit) -> bool:
    bottom, top = low.quantity, high.quantity
    if low.top or high.start - low.end > 2 or (bottom.unit and top.unit and bottom.dimension != top.dimension):
        return False
    if request.at(low.end, "joiner") == high.start:
        in_a_row = top.value == bottom.value + 1 and bottom.unit is None  # "2 or 3 bedrooms"
        return in_a_row or request.before(low.start, "between") is not None
    if request.at(low.end, "to") != high.start:
        return False
    # "From 2018 to 9,000 €" is two limits; a range has given its unit to both ends.
    return bottom.unit is not None or top.unit is None or (bottom.value > top.value and not is_year(bottom))


class _Surroundings:
    """Widens a limit over the words that belong to it, within `room`."""

    def __init__(self, request: RequestText, limit: Limit, room: Span, noun: Span | None) -> None:
        self.request, self.limit, self.room, self.noun = request, limit, room, noun

    def read(self) -> None:
        limit, request = self.limit, self.request
        if limit.top and (start := request.before(limit.start, "between")) is not None:
            limit.start = max(start, self.room.start)
        self._comparison_before()
        is_own = self._own_label()
        self._comparison_after()
        if not is_own:
            self._label_after()
            self._comparison_after()
            if limit.label is None or dimension_of(limit.label) != "number":
                self._label_before()
        if limit.label and limit.quantity.unit is None and (end := request.at(limit.end, "odd_unit")):
            limit.end = end
            self._comparison_after()
        if limit.label and limit.relation is None:
            self._comparison_before()  # "minimum salary 50k"
        self._period_after()

    def _relate(self, concept: str) -> None:
        self.limit.relation, hint = _TELLING.get(concept, (concept, None))
        self.limit.hint = hint or self.limit.hint

    def _comparison_before(self) -> None:
        request, limit = self.request, self.limit
        hedged = request.skip_back(limit.start, "hedge")
        for end in (hedged, request.skip_back(hedged, "linker", "limit"), limit.start):
            found = request.grammar.comparisons.before(request.words, end)
            if found and found[1] >= self.room.start and request.stands_alone(found[1], end):
                if request.before(end, "not_a_comparison") is not None:
                    return
                self._relate(found[0])
                limit.start = found[1]
                ruled_out = request.skip_back(limit.start, "linker")  # "no flats under 50 m²"
                negation = request.before(ruled_out - bool(request.subject_at(ruled_out - 1)), "negation")
                if negation is not None and limit.relation in _OPPOSITES:
                    limit.relation, limit.start = _OPPOSITES[limit.relation], negation
                return

    def _comparison_after(self) -> None:
        request, limit = self.request, self.limit
        found = request.grammar.afterthoughts.at(request.words, limit.end)
        if not found or found[1] > self.room.end or not request.is_free(limit.end):
            return
        # In "3 beds max 200k" and "1 ha and under 50k" the words open the next limit.
        following = request.skip(found[1], "linker", "limit", "hedge")
        label = request.grammar.labels.at(request.words, following)
        following = request.skip(label[1], "linker") if label else following
        opens_next = following == self.room.end < len(request) and request.word(limit.end) != "+"
        if opens_next and request.grammar.comparisons.before(request.words, found[1]):
            return
        longer = request.grammar.comparisons.at(request.words, found[1] - 1)
        if not (longer and longer[1] > found[1]):  # "and up to", "and more than"
            self._relate(found[0])
            limit.end = found[1]

    def _own_label(self) -> bool:
        """Read "an efficiency of at least 21%" or "21% efficiency", where that is one of the user's columns."""
        request, limit = self.request, self.limit
        end = limit.end + (request.word(limit.end) == "%")
        for position in self._ends_before(limit.start):
            found = request.own_labels.before(request.words, position)
            if found and found[1] >= self.room.start and self._may_be_label(Span(found[1], position)):
                (limit.label, limit.start), limit.end = found, end
                return True
        start = request.skip(end, "of")
        found = request.own_labels.at(request.words, start)
        if not found or found[1] > self.room.end or not self._may_be_label(Span(start, found[1])):
            return False
        if limit.quantity.unit and self._opens_next_limit(*found):
            return False
        limit.label, limit.end = found
        return True

    def _label_after(self) -> None:
        request, limit = self.request, self.limit
        if limit.top and limit.quantity.dimension != "length" and (end := request.at(limit.end, "limit")):
            limit.end = end  # "in the 200-300k range"
            return
        start = limit.end + (request.word(limit.end) == "-" and request.glued(limit.end))
        for position in (start, request.skip(start, "of", "label_lead")):
            found = request.grammar.labels.at(request.words, position)
            if not found or found[1] > self.room.end or not self._suits(found[0], Span(position, found[1])):
                continue
            if self._opens_next_limit(found[0], found[1]):
                return
            limit.label, limit.end = field_in_unit(found[0], limit.quantity.unit), found[1]
            return

    def _opens_next_limit(self, field: str, end: int) -> bool:
        """Whether the label is that of the number after it, as "year" is in "under 9000 year 2018+"."""
        request = self.request
        if self.room.end == len(request) or (dimension_of(field) == "number" and self.limit.quantity.value < 1000):
            return False
        position = request.skip(end, "linker")
        comparison = request.grammar.comparisons.at(request.words, position)
        is_next = (comparison[1] if comparison else position) == self.room.end
        return is_next and (self.limit.quantity.unit is None or dimension_of(field) == "money")

    def _label_before(self) -> None:
        request, limit = self.request, self.limit
        for end in self._ends_before(limit.start):
            found = request.grammar.labels.before(request.words, end)
            if not found or found[1] < self.room.start or not self._suits(found[0], Span(found[1], end)):
                continue
            in_place_name = request.at(found[1], "place_suffix") and request.is_content(found[1] - 1)
            in_place_name = in_place_name and not request.grammar.comparisons.before(request.words, found[1])
            is_feature = request.at(found[1], "feature") and end == limit.start  # "with a terrace over 80 m²"
            if in_place_name or is_feature or any(request.at(start, "deal") == end for start in (end - 2, end - 1)):
                return
            if request.at(found[1], "budget") and limit.relation in (None, "about"):
                limit.relation = "at_most"
            limit.label, limit.start = field_in_unit(found[0], limit.quantity.unit), found[1]
            return

    def _ends_before(self, position: int) -> list[int]:
        """Where a label may end: here, or before linking words, of which some are labels too ("pay", "cost")."""
        ends = [position]
        while len(ends) < 6 and (start := self.request.before(ends[-1], "linker", "limit", "between")) is not None:
            ends.append(start)
        return ends

    def _may_be_label(self, span: Span) -> bool:
        is_noun = self.noun and span.start < self.noun.end and self.noun.start < span.end
        return not (is_noun or any(self.request.taken[span.start : span.end]))

    def _suits(self, field: str, span: Span) -> bool:
        quantity = self.limit.quantity
        dimension = dimension_of(field_in_unit(field, quantity.unit))
        if dimension is None or not self._may_be_label(span):
            return False
        if quantity.unit is None:
            return dimension == "money" or (quantity.per is None and (field != "year" or is_year(quantity)))
        return dimension == quantity.dimension or (dimension == "money" and is_in_pounds(self.request, quantity))

    def _period_after(self) -> None:
        """Read the "a year" of "70k or more a year"."""
        request, limit = self.request, self.limit
        end = min(limit.end + 3, self.room.end)
        if limit.quantity.per or limit.quantity.dimension not in ("money", None) or end <= limit.end:
            return
        offset = request.tokens[limit.end].start - len("1 € ")
        probe = "1 € " + request.plain[request.tokens[limit.end].start : request.tokens[end - 1].end]
        found = find_quantities(probe, request.lexicon, request.language)
        if found and found[0].per:
            limit.quantity = replace(limit.quantity, per=found[0].per)
            limit.end += sum(token.end <= offset + found[0].end for token in request.tokens[limit.end : end])


def is_year(quantity: Quantity) -> bool:
    plain_digits = quantity.end - quantity.start == 4
    return plain_digits and quantity.unit is None and 1800 <= quantity.value <= 2100 and not quantity.value % 1


def distance_end(request: RequestText, limit: Limit) -> int | None:
    """If the limit is on how far something else is, "under 500 m from the beach", where that thing's name starts."""
    quantity = limit.quantity
    if quantity.dimension not in ("length", "time") or limit.label == "experience":
        return None
    end = request.skip(limit.end, "away")
    if end == limit.end:
        return end if request.at(limit.start, "within") and quantity.dimension == "length" else None
    is_near = quantity.value <= 1000 or quantity.unit == "m"
    return end if is_near and not request.word(end)[:1].isdigit() else None


def is_in_pounds(request: RequestText, quantity: Quantity) -> bool:
    return quantity.unit == "lb" and "pound" in request.plain[quantity.start : quantity.end].lower()
