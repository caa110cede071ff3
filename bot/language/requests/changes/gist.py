"""Reads a change that is put in talk, such as "he'll go as small as 6,000 m² now", by what it is made of.

Each clause gives amounts, a place, a subject, a column or a limit to drop, and its cues say what to do with them.
A clause that gives a change must have no other telling word, and one that gives none must demand nothing.
"""

from bot.language.brief import Brief
from bot.language.criteria import Range
from bot.language.gazetteer import key_of
from bot.language.lexicon import Lexicon
from bot.language.pages.fields import dimension_of
from bot.language.places import place_names
from bot.language.quantities.amounts import Quantity
from bot.language.requests.changes.bounds import holder_of
from bot.language.requests.changes.draft import stems
from bot.language.requests.limits.ranges import field_named
from bot.language.requests.place import is_known_place
from bot.language.requests.text import TokenSpan
from bot.language.requests.topics import TOPICS, topic_of
from bot.language.talk import Talk

_LONGEST = 60  # tokens
_LONGEST_NAME = 4
_LEAST_BARE = 100  # a smaller number with no unit could as well be an hour or a row
_FACTORS = {"halve": 0.5, "double": 2, "triple": 3}
_SIDES = ("above", "below", "cap", "floor")
_CUES = (
    *_SIDES,
    "budget",
    "set",
    "add",
    "swap",
    "exclude",
    "indifferent",
    "limit",
    "not",
    "wish",
    "table",
    "same",
    "anymore",
)


class _Unclear(Exception):
    """A clause asks for something that can't be told."""


def restated(brief: Brief, text: str, lexicon: Lexicon) -> list[str]:
    """The changes in the plain words that the grammar reads. Empty unless all of the message is accounted for."""
    talk = Talk(text, lexicon)
    if len(talk.request) > _LONGEST or (talk.request.has("not_a_revision") and not talk.has("limit")):
        return []
    try:
        return _Gist(brief, talk).changes()
    except _Unclear:
        return []


def loses_a_denial(old: Brief, new: Brief, text: str, lexicon: Lexicon) -> bool:
    """Whether "can't go a penny over 90k" was read as "over 90k"."""
    talk = Talk(text, lexicon)
    added = [each for each in new.criteria if each not in old.criteria]
    for clause in talk.clauses("and"):
        denial = next((span for span in talk.find("not", clause) if talk.request.word(span.start) != "no"), None)
        for start in (n for n in range(denial.end, clause.end) if n in talk.request.quantities) if denial else ():
            held, lead = holder_of(talk.request.quantities[start][0], added), clause._replace(end=start)
            if held and talk.has("above" if held[1] == "low" else "below", within=lead):
                return not talk.has("indifferent", within=clause)
    return False


class _Gist:
    def __init__(self, brief: Brief, talk: Talk) -> None:
        self._brief, self._talk, self._request = brief, talk, talk.request
        self._clauses = list(talk.clauses("and"))
        self._own = stems(f"{brief.subject} {brief.place or ''}")
        # "Not Madrid" and "10,000 is too much" make what else is named a replacement.
        self._names_old = any(
            stems(self._request.word(n)) & stems(brief.place or "") and not talk.is_everyday(n)
            for n in range(*talk.whole)
        ) or any(holder_of(quantity, brief.criteria) for quantity, _ in self._request.quantities.values())

    def changes(self) -> list[str]:
        talk, changes, verbs = self._talk, [], self._talk.verbs() - self._talk.covered("errand", "halt", "end")
        for clause in self._clauses:
            if talk.has("story", within=clause) and not talk.has("wish", "budget", within=clause):
                continue
            found = self._column(clause) or self._parts(clause)
            # Any verb will do for "the minimum to 2 ha", but one before "those over 2 ha" may keep or drop them.
            is_plain = found and not talk.has("above", "below", within=clause)
            rest = [n for n in talk.telling(clause, *_CUES) if not (self._is_own(n) or (is_plain and n in verbs))]
            if rest == [clause.start] and any(each.startswith(("not in", "also in")) for each in found):
                rest = []  # the verb of "boot Getafe from the search"
            is_demand = talk.has("demand", "add", "exclude", "wish", "not", within=clause) or self._follows_and(clause)
            if rest and (
                found
                or is_demand
                or not talk.opens_a_statement(clause.start)
                or any(self._request.word(n)[0].isdigit() for n in rest)
            ):
                raise _Unclear
            changes += found
        return changes

    def _is_own(self, position: int) -> bool:
        """Whether the word only repeats the brief, in its language or in another."""
        request = self._request
        noun = request.subject_at(position) if request.language != self._brief.language else None
        is_translated = noun is not None and TOPICS.get(noun[0]) == topic_of(self._brief, request.lexicon)
        return is_translated or bool(request.at(position, "place_word")) or stems(request.word(position)) <= self._own

    def _is_own_subject(self, position: int) -> bool:
        return self._request.subject_at(position) is not None and self._is_own(position)

    def _parts(self, clause: TokenSpan) -> list[str]:
        changes = self._scaled(clause) or self._limits(clause) or self._drop(clause)
        return changes + self._deal(clause) + self._subject(clause) + self._places(clause)

    def _follows_and(self, clause: TokenSpan) -> bool:
        return self._request.at(clause.start - 1, "and") is not None

    def _cued(self, clause: TokenSpan, *names: str) -> bool:
        """In this clause, or in one that names nothing of its own: "Getafe, leave it out"."""
        bare = (each for each in self._clauses if self._is_bare(each))
        return any(self._talk.has(*names, within=each) for each in (clause, *bare))

    def _is_bare(self, clause: TokenSpan) -> bool:
        return not (self._talk.telling(clause, *_CUES) or any(self._request.taken[slice(*clause)]))

    def _field(self, clause: TokenSpan) -> str:
        """The measure that it names. Its words are taken."""
        request, cues = self._request, self._talk.covered(*_SIDES)
        for start in (n for n in range(*clause) if request.is_free(n) and n not in cues):
            label = request.grammar.labels.at(request.words, start)
            words = TokenSpan(start, label[1] if label else start + 1)
            field = field_named(request, words) or field_named(request, words._replace(end=start + 1))
            if dimension_of(field) and not self._talk.is_everyday(start):
                request.take(*words)
                return field
        return ""

    def _scaled(self, clause: TokenSpan) -> list[str]:
        """Of "double the minimum", if one limit with one bound can be meant."""
        talk, request = self._talk, self._request
        found = [(span, factor) for name, factor in _FACTORS.items() for span in talk.find(name, clause)]
        if len(found) != 1 or talk.has("digits", "not", within=clause):
            return []
        (span, factor), field = found[0], self._field(clause) or "price" * talk.has("budget", within=clause)
        limits = [each for each in self._brief.criteria if isinstance(each, Range) and field in ("", each.field)]
        bounds = [(each, bound) for each in limits for bound in (each.low, each.high) if bound]
        if len(bounds) != 1 or not bounds[0][0].field:
            raise _Unclear
        limit, bound = bounds[0]
        request.take(*span)
        return [f"set {limit.field} to {bound * factor:.10g} {limit.unit or ''}".strip()]

    def _limits(self, clause: TokenSpan) -> list[str]:
        request = self._request
        amounts = [(n, *request.quantities[n]) for n in range(*clause) if n in request.quantities]
        amounts = [each for each in amounts if any(map(str.isdigit, request.written(each[0], each[2]))) or each[1].unit
                   or each[1].value >= _LEAST_BARE or request.grammar.labels.at(request.words, each[2])]  # fmt: skip
        if not amounts:
            return []
        for start, _, end in amounts:
            request.take(start, end)
        field = self._field(clause)
        is_span = len(amounts) == 2 and request.at(amounts[0][2], "to") == amounts[1][0]
        if len(amounts) == 2 and (is_span or request.holds(TokenSpan(clause.start, amounts[0][0]), "between")):
            is_move = holder_of(amounts[0][1], self._brief.criteria) and self._talk.has("set", within=clause)
            if not is_move:
                request.take(clause.start, amounts[0][0])
                field = field or "price" * self._cued(clause, "budget")
                low, high = (request.written(start, end) for start, _, end in amounts)
                return [f"{field} between {low} and {high}".strip()]
        new = [each for each in amounts if not holder_of(each[1], self._brief.criteria)]
        if len(new) > 1:
            raise _Unclear
        return [self._limit(clause, field, *each) for each in new]

    def _limit(self, clause: TokenSpan, field: str, start: int, quantity: Quantity, end: int) -> str:
        request = self._request
        is_small = not (quantity.unit or field) and quantity.value < _LEAST_BARE
        if is_small or quantity.dimension == "time" or request.before(start, "step") is not None:
            raise _Unclear
        if quantity.dimension not in (None, "money"):
            field = field if dimension_of(field) == quantity.dimension else ""
        elif not field and (self._cued(clause, "budget") or quantity.dimension == "money"):
            field = "" if self._is_salary() else "price"
        side = self._side(clause, start) or ("at most" if field == "price" else "")
        if not (self._names_old or self._cued(clause, *_SIDES, "budget", "set")):
            raise _Unclear
        amount = request.written(start, end)
        if side:
            return f"{field} {side} {amount}".strip()
        return f"set {field} to {amount}" if field else f"make it {amount}"

    def _is_salary(self) -> bool:
        return any(column.field == "salary" for column in self._brief.columns)

    def _side(self, clause: TokenSpan, amount: int) -> str:
        talk, lead = self._talk, TokenSpan(clause.start, amount)
        is_denied = talk.has("not", within=lead) or (talk.has("exclude", within=clause) and talk.has("above", "below"))
        if talk.has("above", "below", within=lead):
            return "at least" if talk.has("above", within=lead) != is_denied else "at most"
        if is_denied and not talk.has("budget", "cap", "floor", within=clause):
            raise _Unclear
        # In "bump the minimum up to 2 ha", the "up to" is no limit.
        return "at least" if talk.has("floor", within=clause) else "at most" * talk.has("cap", within=clause)

    def _drop(self, clause: TokenSpan) -> list[str]:
        talk = self._talk
        is_of_limit = talk.has("exclude", "not", within=clause) and talk.has("limit", "cap", "floor", within=clause)
        if not (is_of_limit or talk.has("indifferent", within=clause)):
            return []
        field = self._field(clause) or "price" * talk.has("budget", within=clause)
        side = "minimum" if talk.has("floor", within=clause) else "maximum" * talk.has("cap", within=clause)
        has_side = any(
            isinstance(each, Range) and getattr(each, "low" if side == "minimum" else "high") is not None
            for each in self._brief.criteria
        )
        return [f"drop the {side} {field} limit"] if field or (side and has_side) else []

    def _deal(self, clause: TokenSpan) -> list[str]:
        talk = self._talk
        deals = sorted((span, deal) for deal in ("rent", "buy") for span in talk.find(deal, clause))
        turned_down = [span.start for name in ("former", "not") for span in talk.find(name, clause)]
        for span, _ in deals:
            self._request.take(*span)
        wanted = [deal for span, deal in deals if span.start < min(turned_down, default=clause.end)]
        return ["to rent"] if wanted == ["rent"] and (talk.has("buy") or self._cued(clause, "swap", "wish")) else []

    def _subject(self, clause: TokenSpan) -> list[str]:
        request = self._request
        nouns = (TokenSpan(n, found[1]) for n in range(*clause) if (found := request.subject_at(n)))
        noun = next((each for each in nouns if not self._is_own(each.start)), None)
        if noun is None or self._talk.has("exclude", "not", within=TokenSpan(clause.start, noun.start)):
            return []
        is_added = self._cued(clause, "add") and not self._talk.has("same")
        drops_own = any(
            self._talk.has("exclude", "not", within=each) and any(map(self._is_own_subject, range(*each)))
            for each in self._clauses
        )
        if not (is_added or drops_own or self._talk.has("same") or request.has("instead")):
            return []
        request.take(*noun)
        return [f"{request.written(*noun)} {'are fine too' if is_added else 'instead'}"]

    def _places(self, clause: TokenSpan) -> list[str]:
        request, talk, names, start = self._request, self._talk, [], clause.start
        telling = talk.telling(clause, *_CUES)
        while start < clause.end:
            ends = range(min(clause.end, start + _LONGEST_NAME), start, -1) if start in telling else ()
            spans = (TokenSpan(start, end) for end in ends if end - 1 in telling)
            name = next((each for each in spans if self._is_place(each)), None)
            if name and not stems(request.written(*name)) <= self._own:
                names.append(name)
            start = name.end if name else start + 1
        if not names:
            return []
        place, lead = " or ".join(request.written(*name) for name in names), TokenSpan(clause.start, names[0].start)
        is_denied = talk.has("not", within=lead) and not self._names_own_place(lead)
        if is_denied or (self._cued(clause, "exclude") and not self._names_old):
            change = f"not in {place}"
        elif talk.has("not", "exclude", within=clause) and not self._names_own_place(clause):
            raise _Unclear
        elif self._cued(clause, "add") and not request.has("instead"):
            change = f"also in {place}"
        elif self._cued(clause, "swap", "same") or (self._names_old and talk.has("not", "exclude")):
            change = f"in {place} instead"
        else:
            return []
        for name in names:
            request.take(*name)
        # An opinion gives the reason for the order beside it: "my client hates Getafe, leave it out".
        if change.startswith("not"):
            for span in talk.find("dislike", clause):
                request.take(*span)
        return [change]

    def _is_place(self, name: TokenSpan) -> bool:
        written = self._request.written(*name)
        found = place_names(self._request.lexicon).find(written)
        return any(each.key == key_of(written) for each in found) and is_known_place(self._request, name)

    def _names_own_place(self, span: TokenSpan) -> bool:
        own = stems(self._brief.place or "")
        return any(stems(self._request.word(n)) & own for n in range(*span))

    def _column(self, clause: TokenSpan) -> list[str]:
        """Words that end in the name of a value, or stand beside "column"."""
        talk, request = self._talk, self._request
        words = talk.telling(clause, "column", "note", "learn", "add", "table", "exclude", "wish")
        cue = next(iter(talk.find("column", clause)), None)
        is_named = cue and request.at(cue.end, "for") and cue.end + 1 < clause.end and min(words, default=0) > cue.end
        if cue and is_named and talk.has("add", within=clause._replace(end=cue.start)):
            request.take(*clause)
            return [f"add columns: {request.written(cue.end + 1, clause.end)}"]
        if not words or words[-1] - words[0] >= _LONGEST_NAME or request.quantities.keys() & set(words):
            return []
        name = TokenSpan(words[0], words[-1] + 1)
        label = request.grammar.labels.before(request.words, name.end)
        is_value = request.at(name.end - 1, "value_noun") or (label and not request.at(label[1], "feature"))
        is_asked = talk.has("add", within=clause) and talk.has("note", within=clause)
        is_told = talk.has("state", within=clause) and not talk.has("add", "note", "exclude", within=clause)
        if is_told or talk.has("limit", *_SIDES, "budget", within=clause) or talk.has("not", within=name):
            return []
        is_value = is_value or (talk.has("learn", within=clause) and request.before(name.start, "definite") is not None)
        if not (talk.has("column", within=clause) or (is_value and is_asked)):
            return []
        request.take(*clause)
        written = request.written(*name)
        return [f"drop the {written} column" if talk.has("exclude", within=clause) else f"add columns: {written}"]
