"""Apply a message such as "from 5,000 m², not 10,000" to a brief. What it does not mention is kept."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple, cast

from bot.language.brief import Brief, Column, Correction
from bot.language.criteria import AnyOf, Criterion, Not, Order, Period, Place, Preference, Range, Value, tests_in
from bot.language.fields import dimension_of, field_for
from bot.language.lexicon import Lexicon, fold
from bot.language.phrases import plain_words
from bot.language.requests.column_lists import take_asked_columns, take_declared_columns, take_listed_columns
from bot.language.requests.columns import FOUNDING, column_for, settled
from bot.language.requests.currencies import currency_of, in_currency
from bot.language.requests.demands import Demand, DemandReader
from bot.language.requests.limit_changes import (
    changed,
    changed_period,
    holder_of,
    limit_meant,
    moved_period,
    period_meant,
    stepped,
)
from bot.language.requests.limits import LOWER, UPPER, Limit, comparison_at, limit_at
from bot.language.requests.periods import period_at
from bot.language.requests.place import is_known_place, is_term, place_at, read_place
from bot.language.requests.ranges import as_range, field_named
from bot.language.requests.sources import open_request
from bot.language.requests.subject import take_subject
from bot.language.requests.syntax import starts_limit, words_at
from bot.language.requests.text import ADDRESS, RequestText, Span
from bot.language.requests.topics import find_topic, measured_by, topic_of
from bot.language.synonyms import MOST_SYNONYMS, added_synonyms
from bot.language.terms import stem

LEAD = ("courtesy", "change", "set", "raise", "lower", "search", "opener", "wanting", "preamble", "also", "add", "and")
_PADDING = (
    "article",
    "definite",
    "limit",
    "column",
    "courtesy",
    "change",
    "of",
    "filler",
    "also",
    "all",
    "minimum",
    "maximum",
)
_LONGEST_NAME = 12  # tokens


class Change(NamedTuple):
    brief: Brief  # with what was understood
    names_change: bool
    leftover: tuple[str, ...] = ()  # words that are no part of any change


def read_change(brief: Brief, text: str, lexicon: Lexicon, today: date | None = None) -> Change:
    if synonyms := added_synonyms(brief, text, lexicon):
        kept = tuple(dict.fromkeys(brief.synonyms + synonyms))[-MOST_SYNONYMS:]
        return Change(brief.model_copy(update={"synonyms": kept}), names_change=True)
    return Revision(brief, text, lexicon, today).apply()


class Revision:
    """Reads one message. With no brief, it only finds out whether the message names a change."""

    def __init__(self, brief: Brief | None, text: str, lexicon: Lexicon, today: date | None) -> None:
        self._old = self.brief = brief or Brief(subject="")
        self.request, self._sources = open_request(text, lexicon, today)
        self._topic = measured_by(topic_of(self.brief, lexicon), self.brief.columns)
        self._criteria, self._preferences = list(self.brief.criteria), list(self.brief.preferences)
        self._columns = list(self.brief.columns)
        self._has_brief = brief is not None
        self._names_change = bool(self._sources.addresses)
        self._is_addition = self.request.has("also", "add") and not self.request.has("instead")
        self._is_marked = self._is_addition or self.request.has("change", "instead", "set", "same", "afresh")
        self._is_setting = self.request.has("instead", "set")
        self._former_limit: tuple[Range, str] | None = None  # the one that "not 10,000" points at
        self._former: Preference | None = None  # the criterion that "instead of vinyl" points at
        self._replaces_subject = self._replaces_place = self.has_new_subject = False
        self._leftover: list[Span] = []

    def apply(self) -> Change:
        request = self.request
        is_question = request.at(request.skip_lead("courtesy", "and"), "inquiry") and not request.has("set", "asking")
        if is_question or not len(request):
            return Change(self.brief, False, (request.text.strip(),) if len(request) else ())
        self._revise_sources()
        self._correct_binding()
        self._drop_named()
        self._take_former()
        self._revise_columns()
        self._revise_numbers()
        self._revise_subject()
        self._revise_named_place()
        self._read_demands()
        self._change(criteria=tuple(dict.fromkeys(self._criteria)), preferences=tuple(dict.fromkeys(self._preferences)))
        self._change(columns=self._settled_columns())
        leftover = tuple(request.written(*span) for span in sorted(set(self._leftover)))
        return Change(self.brief, self._names_change, leftover)

    def _change(self, **changes: object) -> None:
        self.brief = self.brief.model_copy(update=changes)

    def _done(self, start: int, end: int) -> None:
        self.request.take(start, end)
        self._names_change = True

    def _lead_end(self, start: int = 0) -> int:
        """Where the first clause from here starts to say something, after "Sorry, no, make it"."""
        request, position = self.request, start
        while position < len(request):
            is_interjection = request.at(position, "lacking") and request.is_break(position + 1)
            after = request.at(position, *LEAD, "same", "afresh", "person", "instead")
            if starts_limit(request, position) or (request.at(position, "deal", "place_word") or 0) > (after or 0):
                break
            if not (
                after
                or is_interjection
                or request.is_break(position)
                or (request.at(position + 1, "change") and request.at(position, "lacking"))
            ):
                break
            position = after or position + 1
        return position

    def _revise_sources(self) -> None:
        addresses, only, _ = self._sources
        if only or (addresses and self.request.has("instead")):
            self._change(sources=addresses, only_sources=only or self.brief.only_sources)
        elif addresses:
            self._change(sources=tuple(dict.fromkeys([*self.brief.sources, *addresses])))
        if self.request.take_all("whole_web"):
            self._change(only_sources=False)
            self._names_change = True

    def _correct_binding(self) -> None:
        """Read "deadline is the Closes column" and "use the Closes column for deadline"."""
        request = self.request
        for cue in request.find("column"):
            start = self._lead_end()
            end = request.clause_end(cue.end)
            is_use = request.at(start, "use") is not None
            links = list(request.find("for", "as") if is_use else request.find("means"))
            link = next((each for each in links if start < each.start < end), None)
            if link is None:
                return
            left, right = Span(request.skip(start, "use"), link.start), Span(link.end, end)
            sides = (right, left) if cue.start < link.start else (left, right)
            phrase, label = (request.trimmed(side, "article", "column", "courtesy", "in", "called") for side in sides)
            if (
                phrase
                and label
                and not request.holds(label, "negation", "vague", "unimportant", "wrong")
                and not request.holds(phrase, "negation", "wrong", "unimportant")
            ):
                new = Correction(phrase=request.name(phrase), label=request.name(label))
                kept = [each for each in self.brief.bindings if fold(each.phrase) != fold(new.phrase)]
                self._change(bindings=(*kept, new))
                self._done(0, end)
            return

    def _drop_named(self) -> None:
        """Read "drop the price limit", "any size", "the phone isn't needed" and "forget the road access"."""
        request = self.request
        for cue in list(request.find("drop", "lacking", "any")):
            kind, start = request.cue_at(cue.start, "drop", "any", "lacking")[0], cue.end
            end = min(request.clause_end(start), start + _LONGEST_NAME) if kind else start
            for position in range(start + 1, end + 1):
                if position == end or request.at(position, "and"):
                    if not self._drop(Span(start, position), kind):
                        break
                    self._done(request.skip_back(cue.start, "person", "modal"), position)
                    start = position + 1
        for cue in list(request.find("unimportant")):
            start = max(request.clause_start(cue.start), cue.start - _LONGEST_NAME)
            if self._drop(Span(min(self._lead_end(start), cue.start), cue.start), "drop"):
                self._done(start, cue.end)

    def _drop(self, span: Span, kind: str) -> bool:
        request = self.request
        if ADDRESS in request.words[span.start : span.end] or request.holds(span, "pro_form"):
            return False
        of_limit, of_column = request.holds(span, "limit", "minimum", "maximum"), request.holds(span, "column")
        name = request.trimmed(span, *_PADDING, "having", "in", "preposition")
        label = request.written(*name) if name else ""
        if kind == "lacking" and not (of_limit or of_column):
            return False
        if not of_column and self._drop_criteria(span, name, is_wanted=of_limit or kind == "any"):
            return True
        if of_limit or kind == "any" or not label:
            return False
        field = field_for(label, request.lexicon)
        kept = [each for each in self._columns if each.field != field and fold(each.name) != fold(label)]
        is_dropped, self._columns = kept != self._columns, kept
        is_plausible = not (self._has_brief or request.has("about_the_bot", "vague") or request.quantities)
        return is_dropped or of_column or is_plausible

    def _drop_criteria(self, span: Span, name: Span | None, *, is_wanted: bool) -> bool:
        """`is_wanted` says that the words surely mean a criterion, even one that the brief lacks."""
        request = self.request
        side = "low" if request.holds(span, "minimum") else "high" if request.holds(span, "maximum") else ""
        if name and request.at(name.start, "place_word") == name.end and is_wanted:
            self._change(place=None, anywhere=True)
            return True
        if name and (request.at(name.start, "ranking", "order_word") or request.at(name.start, "rows") == name.end):
            self._change(count=None if not request.holds(name, "order_word") else self.brief.count)
            self._preferences = [
                each
                for each in self._preferences
                if not (isinstance(each, Order) and request.holds(name, "order_word"))
            ]
            return True
        if name and self._drop_place(name):
            return True
        everything: list[Preference] = [*self._criteria, *self._preferences]
        if name is None and not request.holds(span, "every_criterion"):
            everything = [each for each in self._criteria if isinstance(each, Range | Period)]
        meant = [each for each in everything if name is None or self._is_named(each, name)]
        meant = [each for each in meant if not side or getattr(each, side, None) is not None]
        if name is None and (not is_wanted or (len(meant) > 1 and not request.holds(span, "all", "limits"))):
            return False
        for each in meant:
            if side and isinstance(each, Range) and None not in (each.low, each.high):
                self._put(each, each.model_copy(update={side: None}))
        self._criteria = [each for each in self._criteria if each not in meant]
        self._preferences = [each for each in self._preferences if each not in meant]
        is_measure = name is None or dimension_of(field_named(request, name)) or request.holds(span, "limit")
        return bool(meant) or (is_wanted and bool(is_measure))

    def _drop_place(self, name: Span) -> bool:
        """Take one of "Madrid or Toledo" away."""
        place = RequestText(self.brief.place or "", self.request.lexicon, language=self.brief.language)
        place.take_all("or", "and")
        parts = [place.written(*clause) for clause in place.clauses()]
        kept = [part for part in parts if fold(part) != fold(self.request.written(*name))]
        if kept and kept != parts:
            self._change(place=" or ".join(kept))
        return bool(kept) and kept != parts

    def _is_named(self, criterion: Preference, name: Span) -> bool:
        request = self.request
        words, field = _stems(request.written(*name)), field_named(request, name)
        fields = {self._topic.money if field == "price" else field} - {""}
        if (limit := next(filter(None, (limit_at(request, n) for n in range(*name))), None)) and not limit.is_year:
            return holder_of(limit.quantity, [criterion] if isinstance(criterion, Range) else []) is not None
        for test in [criterion] if isinstance(criterion, Order) else tests_in(criterion):
            said = " ".join(str(getattr(test, part, "")) for part in ("attribute", "value", "name", "text"))
            is_timely = isinstance(test, Period) and (field in ("date", "year") or bool(words & _stems(said)))
            if words <= _stems(said) or getattr(test, "field", "") in fields or is_timely:
                return True
        return False

    def _take_former(self) -> None:
        """Take the "not Madrid", "instead of 10,000" or "from 10,000 to" that repeats what the brief has."""
        request = self.request
        for cue in list(request.find("former", "from")):
            is_from = request.at(cue.start, "former") is None
            start = request.skip(cue.end, "in", "preposition", "having", "article")
            start = cue.end if request.at(cue.end, "deal") or starts_limit(request, cue.end) else start
            if is_from:
                quantity, after = request.quantities.get(start, (None, start))
                is_step = quantity and request.at(after, "to") and request.has("set", "raise", "lower")
                if quantity and is_step and (held := holder_of(quantity, self._criteria)):
                    self._former_limit = held
                    request.take(request.clause_start(cue.start), after)
            elif request.is_free(cue.start) and (
                end := self._former_end(start, is_sure=bool(request.at(cue.start, "instead")))
            ):
                is_alone = not any(
                    request.is_content(n) for n in range(self._lead_end(), len(request)) if not cue.start <= n < end
                )
                if not is_alone:
                    request.take(cue.start, request.skip(end, "but"))
                    self._is_marked = True

    def _former_end(self, start: int, *, is_sure: bool) -> int | None:
        request = self.request
        if deal := request.at(start, "deal"):
            return deal
        if (dated := period_at(request, start)) and any(isinstance(each, Period) for each in self._criteria):
            return dated.end
        if limit := limit_at(request, start):
            self._former_limit = holder_of(limit.quantity, self._criteria)
            is_second = len(request.quantities) > 1 and not self._has_brief
            return limit.end if self._former_limit or is_sure or is_second else None
        words = words_at(request, start)
        if words.end == start:
            return None
        said = _stems(request.written(*words))
        self._replaces_subject = said <= _stems(self.brief.subject)
        self._replaces_place = said <= _stems(self.brief.place or "")
        self._former = next((each for each in self._criteria if self._is_named(each, words)), None)
        return words.end if self._replaces_subject or self._replaces_place or self._former or is_sure else None

    def _revise_columns(self) -> None:
        request = self.request
        is_about_the_bot, is_only = request.has("about_the_bot"), request.has("only")
        declared = take_declared_columns(request)
        is_whole = (bool(declared) or is_only) and not self._is_addition
        asked = declared or self._added_columns()
        is_demand = request.has("must") or (is_only and not request.has("asking", "wanting"))
        if not (asked or is_about_the_bot or is_demand or self._adds_subject_or_place()):
            asked = take_asked_columns(request, request.skip_lead("courtesy", "change", "and"))
        if not asked:
            return
        self._names_change = True
        if is_whole:
            self._columns = asked
        for column in () if is_whole else asked:
            index = next((n for n, old in enumerate(self._columns) if _is_same_column(old, column)), None)
            if index is None:
                self._columns.append(column)
            elif column.unit:
                self._columns[index] = column

    def _adds_subject_or_place(self) -> bool:
        request = self.request
        start = request.skip(self._lead_end(), "asking", "article")
        name, words = place_at(request, start), words_at(request, start)
        is_label = field_named(request, words) or request.at(words.end - 1, "value_noun")
        return not is_label and bool(find_topic(request, words)[1] or (name and is_known_place(request, name)))

    def _added_columns(self) -> list[Column]:
        """Read "add a column for road access" and "a zoning column too"."""
        request = self.request
        cue, start = next(request.find("column"), None), self._lead_end()
        if cue is None or not (self._is_addition or request.has("wanting", "asking")) or not request.is_free(start):
            return []
        end = request.clause_end(cue.end)
        padding = ("also", "add", "article", "column", "column_lead", "preposition", "having", "courtesy", "asking")
        name = request.trimmed(Span(start, end), *padding)
        if name is None or request.holds(name, "about_the_bot", "column"):
            return []
        columns = take_listed_columns(request, name)
        request.take(0, end)
        return columns

    def _revise_numbers(self) -> None:
        """Read the changes that only a brief makes sense of: "make it 5,000", "raise the minimum to 2 ha"."""
        request = self.request
        for clause in list(request.clauses()):
            start = self._lead_end(clause.start)
            number = next((n for n in range(start, clause.end) if n in request.quantities), None)
            if number is None or (limit := limit_at(request, number)) is None:
                continue
            lead, whole = Span(start, number), Span(clause.start, number)
            is_step = request.holds(whole, "raise", "lower") and request.before(number, "step") is not None
            is_set = request.holds(whole, "set", "raise", "lower") or request.holds(lead, "limit", "minimum", "maximum")
            name = request.trimmed(
                lead, *_PADDING, "to", "step", "copula", "pronoun", "having", "preposition", "modal", "speaker"
            )
            compared = (n for n in range(*lead) if comparison_at(request, n)[0] or request.at(n, "between"))
            is_compared = any(not request.at(n, "minimum", "maximum") for n in compared)
            is_bare = name is None and limit.is_plain and not limit.noun and (self._is_marked or len(request) > 1)
            if is_compared or not (is_set or is_bare or (self._former_limit and name is None)):
                continue
            side = (
                "low" if request.holds(lead, "minimum") else "high" if request.holds(lead, "maximum", "budget") else ""
            )
            sign = (1 if request.holds(whole, "raise") else -1) if is_step else 0
            if self._set_number(limit, name, side, sign):
                self._done(clause.start, limit.end)

    def _set_number(self, limit: Limit, name: Span | None, side: str, sign: int) -> bool:
        request = self.request
        dated = period_at(request, limit.start) if limit.is_year and name is None else None
        if dated and (old_period := period_meant(dated.period, self._criteria)):
            self._put(old_period, moved_period(old_period, dated.period))
            return True
        new = as_range(request, replace(limit, odd_unit="") if sign else limit, name, self._topic)
        old, held = self._former_limit or (None, "")
        ranges = [each for each in self._criteria if isinstance(each, Range)]
        old = old or (ranges[0] if sign and name is None and len(ranges) == 1 else None)
        old = old or limit_meant(new, limit, ranges, side)
        if old and (result := stepped(old, limit, sign, side) if sign else changed(old, new, limit, side or held)):
            self._put(old, result)
            return True
        if name is None and limit.is_plain and not limit.noun and self.brief.count and not ranges:
            self._change(count=int(limit.quantity.value))
            return True
        if sign or not (new.field or new.attribute or limit.quantity.unit):
            return not self._has_brief and (self._is_marked or bool(sign))
        if side and not limit.relation:
            limit.relation = LOWER[0] if side == "low" else UPPER[0]
        self._add_demand(Demand(as_range(request, limit, name, self._topic), Span(limit.start, limit.end), limit=limit))
        return True

    def _put(self, old: Preference | None, new: Criterion) -> None:
        if old in self._criteria:
            self._criteria[self._criteria.index(old)] = new
        else:
            self._criteria.append(new)

    def _revise_subject(self) -> None:
        request = self.request
        start = request.skip(request.skip(self._lead_end(), "asking"), "article")
        words = words_at(request, start)
        if words.end == start or request.at(start, "vague", "speaker", "pronoun", "not_a_subject", "drop", "pro_form"):
            return
        if _stems(request.written(*words)) <= _stems(self.brief.subject):
            request.take(0, words.end)  # "plots under 200k" only repeats it
            return
        name, is_afresh = place_at(request, start), request.has("afresh")
        if (
            self._former
            or field_named(request, words)
            or (name and is_known_place(request, name) and name.end >= words.end)
        ):
            return
        is_sought = request.holds(Span(0, start), "search", "same") and request.is_plural(words.end - 1)
        is_swapped = request.has("instead") and request.is_plural(words.end - 1) and not request.is_participle(start)
        is_known = find_topic(request, words)[1] and (self._is_marked or request.has("fine"))
        if not (self._replaces_subject or is_afresh or is_known or (self._is_marked and is_sought) or is_swapped):
            return
        if subject := take_subject(request, start):
            request.take(0, start)
            request.take_all("fine")
            if is_afresh:
                self._criteria, self._preferences = [], []
                self._change(count=None, bindings=(), synonyms=())
            noun, deal = _without_deal(self.brief, request.lexicon)
            is_traded = not is_afresh and subject.topic.is_known and subject.topic.money == "price"
            alone = f"{subject.words} {deal}".strip() if is_traded else subject.words
            both = f"{noun} and {subject.words} {deal}".strip()
            self._change(subject=both if self._is_addition and noun else alone, language=request.language)
            self._change(place=subject.place or self.brief.place, count=subject.count or self.brief.count)
            for each in subject.qualities:
                self._add_demand(Demand(each, subject.span, isinstance(each, Order)))
            self._topic, self._names_change, self.has_new_subject = subject.topic, True, True

    def _revise_named_place(self) -> None:
        """Read a place with no "in": "try Toledo", "change the place to Toledo", "the same for Valencia"."""
        request = self.request
        first = request.skip(request.skip(self._lead_end(), "asking"), "article")
        is_named = request.at(first, "place_word") is not None and request.is_free(first)
        start = request.skip(first, "place_word", "copula", "to", "for") if is_named else first
        if not (is_named or self._is_marked) or self._former or not request.is_content(start):
            return
        name = place_at(request, start)
        if (
            name is None
            or request.at(start, "vague", "not_a_subject")
            or (not request.closes(request.skip(name.end, "fine")) and not starts_limit(request, name.end))
        ):
            return
        is_sure = (
            (is_named and start > first + 1)
            or self._replaces_place
            or (request.is_proper_name(start) and start > 0 and self._topic.is_local and not is_term(request, name))
        )
        if is_sure or is_known_place(request, name):
            place, end = read_place(request, name)
            self._set_place(place)
            self._done(0, request.skip(end, "fine"))

    def _set_place(self, place: str) -> None:
        old = self.brief.place
        if self._is_addition and old and not self.has_new_subject:
            place = old if fold(place) in fold(old) else f"{old} or {place}"
        self._change(place=place, anywhere=False)

    def _read_demands(self) -> None:
        request = self.request
        request.take_all("instead", "afresh", "same")
        for clause in list(request.clauses()):
            end = min(self._lead_end(clause.start), clause.end)
            kept = next((n for n in range(clause.start, end) if request.at(n, "wanting")), end)
            is_story = request.holds(Span(clause.start, end), "person") and not request.holds(
                Span(clause.start, end), *LEAD[1:7]
            )
            request.take(clause.start, clause.start if is_story else kept)
        reader = DemandReader(request, self._topic, self.brief.subject, self._columns)
        reader.read(Span(0, len(request)))
        self._leftover += reader.chatter
        for demand in reader.demands:
            if demand.is_bare and not self._replaces_value(demand):
                self._leftover.append(demand.span)
            elif not demand.is_bare:
                self._add_demand(demand)
        if reader.bare_place and not (self._names_change or self._is_marked):
            self._leftover.append(reader.bare_place)
            return
        if reader.place:
            self._set_place(reader.place)
        elif reader.anywhere:
            self._change(place=None, anywhere=True)
        if reader.deal:
            self._change(subject=f"{_without_deal(self.brief, request.lexicon)[0]} {reader.deal}".strip())
        self._change(count=reader.count or self.brief.count)
        self._names_change |= bool(reader.place or reader.anywhere or reader.deal or reader.count)

    def _replaces_value(self, demand: Demand) -> bool:
        """Bare words are a criterion only in place of another: "CD instead of vinyl"."""
        new = demand.criterion
        attribute = new.attribute if isinstance(new, Value) else ""
        is_known = bool(attribute) and (self._is_setting or any(_is_on(each, attribute) for each in self._criteria))
        if self._former is None and not is_known:
            return False
        self._add_demand(demand)
        return True

    def _add_demand(self, demand: Demand) -> None:
        new, self._names_change = demand.criterion, True
        currency = currency_of(self.brief.place, self.request.lexicon)
        if isinstance(new, Order) or demand.is_wish:
            others = [each for each in self._preferences if not (isinstance(each, Order) and isinstance(new, Order))]
            self._preferences = [*others, in_currency(new, currency)]
            self._criteria = [each for each in self._criteria if each != new]
        elif isinstance(new, Range) and demand.limit:
            old = self._former_limit[0] if self._former_limit else limit_meant(new, demand.limit, self._criteria)
            self._former_limit = None
            self._put(old, changed(old, new, demand.limit) if old else cast(Range, in_currency(new, currency)))
        elif isinstance(new, Period):
            old_period = period_meant(new, self._criteria)
            self._put(old_period, changed_period(old_period, new) if old_period else self._on_founding(new))
        elif not (
            isinstance(new, Not) and isinstance(new.criterion, Place) and self._excludes_own_place(new.criterion)
        ):
            self._put(*self._in_place_of(new))

    def _excludes_own_place(self, place: Place) -> bool:
        names = RequestText(place.name, self.request.lexicon)
        request, self.request = self.request, names
        try:
            return self._drop_place(Span(0, len(names)))
        finally:
            self.request = request

    def _on_founding(self, period: Period) -> Period:
        """Where the only year is that of founding, "after 1985" limits it."""
        fields = {column.field: column.name for column in self._columns}
        if period.attribute or FOUNDING not in fields or "year" in fields:
            return period
        return period.model_copy(update={"attribute": fields[FOUNDING], "field": FOUNDING})

    def _in_place_of(self, new: Criterion) -> tuple[Preference | None, Criterion]:
        """The criterion that a new one contradicts or replaces, and the new one as it is then meant."""
        old, self._former = self._former, None
        if isinstance(old, Value) and isinstance(new, Value) and not new.attribute:
            new = new.model_copy(update={"attribute": old.attribute})
        old = old or next((each for each in self._criteria if _contradicts(each, new)), None)
        if old is None and isinstance(new, Value):
            alike = [each for each in self._criteria if _is_on(each, new.attribute)]
            if len(alike) == 1 and (new.attribute or self._is_marked):
                old = alike[0]
                new = AnyOf(options=(*tests_in(old), new)) if self._is_addition and new.attribute else new
                old = None if self._is_addition and not isinstance(new, AnyOf) else old
        return old, new

    def _settled_columns(self) -> tuple[Column, ...]:
        """A new limit gets a column, and a column follows the unit of its limit."""
        old_ranges = [each for each in self._old.criteria if isinstance(each, Range)]
        moved = {
            (each.field or fold(each.attribute), each.unit, each.per)
            for each in old_ranges
            if each not in self._criteria
        }
        still = {each.field or fold(each.attribute) for each in self._criteria if isinstance(each, Range)}
        columns = [
            each.model_copy(update={"unit": None, "per": None})
            if (each.field, each.unit, each.per) in moved and each.field in still
            else each
            for each in self._columns
        ]
        had = [*columns, *filter(None, (column_for(each, self.request.lexicon) for each in self._old.criteria))]
        for column in filter(None, (column_for(each, self.request.lexicon) for each in self._criteria)):
            if self._old.columns and not any(
                _is_same_column(each, column) or each.field == column.field for each in had
            ):
                columns.append(column)
        return (
            settled(columns, self._criteria, self._topic)
            if columns != list(self._old.columns) or self._criteria != list(self._old.criteria)
            else self._old.columns
        )


def _stems(text: str) -> set[str]:
    return {stem(word.removesuffix("ing").removesuffix("ed")) for word in plain_words(text)}


def _is_same_column(one: Column, other: Column) -> bool:
    return one.field == other.field or fold(one.name) == fold(other.name)


def _is_on(criterion: Criterion, attribute: str) -> bool:
    tests: Sequence[object] = () if isinstance(criterion, Not) else tests_in(criterion)
    return bool(tests) and all(isinstance(each, Value) and fold(each.attribute) == fold(attribute) for each in tests)


def _contradicts(one: Criterion, other: Criterion) -> bool:
    def words(criterion: Criterion) -> set[str]:
        return _stems(
            " ".join(str(getattr(test, "value", getattr(test, "name", id(test)))) for test in tests_in(criterion))
        )

    return isinstance(one, Not) != isinstance(other, Not) and words(one) == words(other)


def _without_deal(brief: Brief, lexicon: Lexicon) -> tuple[str, str]:
    """The "plots" and the "for sale" of a subject."""
    subject = RequestText(brief.subject, lexicon, language=brief.language)
    deal = next(subject.find("deal"), None)
    cut = subject.tokens[deal.start].start if deal else len(brief.subject)
    return brief.subject[:cut].strip(), brief.subject[cut:]
