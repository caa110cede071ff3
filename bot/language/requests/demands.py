"""Reads what is said of a subject, phrase by phrase, into criteria and preferences."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, cast

from bot.language.brief import Column
from bot.language.criteria import (
    AnyOf,
    Criterion,
    Feature,
    FreeText,
    Not,
    Order,
    Period,
    Place,
    Preference,
    Range,
    Value,
)
from bot.language.fields import dimension_of
from bot.language.phrases import plain_words
from bot.language.requests.frames import Frame, frame_at
from bot.language.requests.limits import LOWER, Limit, fits, limit_at
from bot.language.requests.orders import as_order, count_at, superlative_at
from bot.language.requests.periods import Dated, opposite_period, period_at
from bot.language.requests.place import is_country, is_known_place, is_term, place_at, read_place, within
from bot.language.requests.ranges import as_range, field_named, is_sum, opposite, with_other_bound
from bot.language.requests.syntax import after_links, is_verb, options_at, starts_limit, starts_verb, words_at
from bot.language.requests.text import ADDRESS, RequestText, Span
from bot.language.requests.topics import ANYTHING, Topic

_DATE_FIELDS = ("year", "date", "deadline", "availability")
_MOST_WORDS = 7  # of a feature or a value. More are a sentence that the grammar did not follow
_OWN_PHRASES = ("aside", "deal", "place", "anywhere", "sort", "courtesy", "output", "filler", "wish_after")
_DAYS_A_YEAR = 365.25


class Demand(NamedTuple):
    criterion: Preference
    span: Span
    is_wish: bool = False  # it orders the rows and rejects none
    limit: Limit | None = None  # as it was worded, if it is on a number
    is_bare: bool = False  # mere words, with nothing to show that they are a demand


class DemandReader:
    """Each `_read` method gives the position after what it has read, or None if no such phrase starts there."""

    def __init__(
        self,
        request: RequestText,
        topic: Topic = ANYTHING,
        subject: str = "",
        columns: Sequence[Column] = (),
        *,
        is_searched: bool = True,
    ) -> None:
        self.request, self._topic, self._columns = request, topic, columns
        self._nouns = {word.rstrip("s") for word in plain_words(subject)}
        self._is_searched = is_searched  # then a name after "in" is a place, even if the gazetteer lacks it
        self.demands: list[Demand] = []
        self.place: str | None = None
        self.bare_place: Span | None = None  # where it stands, if it has no "in"
        self.anywhere = False
        self.deal = ""  # "for sale"
        self.count: int | None = None
        self.is_ranked = False
        self.chatter: list[Span] = []
        self._is_wishing = False
        self._clause_start = 0

    def read(self, span: Span) -> None:
        request, position = self.request, span.start
        self._is_wishing, self._clause_start = False, position
        while position < span.end:
            if request.is_break(position):
                if request.is_free(position) and request.before(position, "wish") is None:
                    self._is_wishing, self._clause_start = False, position
                position += 1
                continue
            frame = self._frame_at(position)
            self._is_wishing |= frame.has("wish")
            position = max(self._read_phrase(frame), position + 1)

    def _frame_at(self, position: int) -> Frame:
        """A frame runs on over a colon, "must have: a lift", and over the subject: "no flats without a lift"."""
        request = self.request
        frame = frame_at(request, position)
        words = words_at(request, frame.end)
        if request.word(frame.end) == ":" and frame.is_marked:
            return frame.joined(frame_at(request, frame.end + 1))
        if words.end > words.start and self._is_subject(words) and not request.is_break(words.end):
            return replace(frame, cues=frame.cues - {"lacking"} | {"only"}).joined(frame_at(request, words.end))
        return frame

    def read_background(self, span: Span) -> None:
        """Of what people tell about themselves, only what they can spend is a demand."""
        request, position = self.request, span.start
        while position < span.end:
            limit = limit_at(request, position)
            label = request.skip_back(position, "copula", "of")
            words = (
                Span(label - 1, label)
                if dimension_of(field_named(request, Span(label - 1, label))) == "money"
                else None
            )
            is_money = limit and (limit.quantity.dimension == "money" or is_sum(request, limit) or words)
            if limit and is_money and (limit.relation or limit.top or request.at(label - 1, "budget")):
                is_negated = request.holds(Span(max(span.start, position - 4), position), "negation")
                self._add_limit(Frame(span.start, position, frozenset(), is_negated), limit, words)
                return
            position = limit.end if limit else position + 1
        self.chatter.append(span)

    def _read_phrase(self, frame: Frame) -> int:
        request, start = self.request, frame.end
        if request.is_break(start):
            return start
        is_story = frame.has("person") or request.at(start, "speaker") is not None
        if request.at(start, "aside") or (is_story and not frame.has("wanting", "wish", "only", "relative")):
            end = request.clause_end(start)
            if request.at(start, "aside"):  # "for my thesis" ends where "in Leeds" starts
                end = self._aside_end(start, end)
            self.read_background(Span(frame.start, end))
            return end
        for read in (self._read_set_phrase, self._read_order, self._read_distance):
            if (after := read(frame)) is not None:
                return after
        found = self._read_limit(frame, start, None) or self._read_preposition(frame, start, None)
        return found or self._read_words(frame)

    def _aside_end(self, start: int, end: int) -> int:
        request = self.request
        if request.at(start, "reason"):
            return end
        return words_at(request, request.skip(request.at(start, "aside") or start, "article")).end

    def _read_set_phrase(self, frame: Frame) -> int | None:
        request = self.request
        cue, end = request.cue_at(frame.end, "anywhere", "deal", "wish_after", "still_open", "upcoming", "opinion")
        if cue == "anywhere":
            self.anywhere = request.at(end, "place") is None
        elif cue == "deal":
            while (joined := request.at(end, "or")) and (more := request.at(joined, "deal")):
                end = more
            if not frame.is_negated:
                self.deal = request.name(Span(frame.end, end))
        elif cue == "wish_after":
            self.demands = [_as_wish(each) if each.span.start >= self._wish_start() else each for each in self.demands]
        elif cue == "still_open":
            self._add(frame, [Period(attribute="deadline", field="deadline", first=0)], end, is_literal=True)
        elif cue and request.closes(end):
            self._add(frame, [Period(field="date", first=0)] if cue == "upcoming" else [], end)
        else:
            return None
        return end

    def _wish_start(self) -> int:
        """A closing "if possible" is about the last phrase."""
        return self.demands[-1].span.start if self.demands else 0

    def _read_order(self, frame: Frame) -> int | None:
        request, start = self.request, frame.end
        if frame.has("whose"):  # "where the most spoken language is Zulu"
            return None
        is_by = (self.is_ranked or self.count) and not any(isinstance(each.criterion, Order) for each in self.demands)
        after = request.at(start, "sort", *(["by"] if is_by else []))
        if after and not request.is_proper_name(after := request.skip(after, "article", "definite")):
            if superlative_at(request, after) is None:
                return self._read_sort(frame, after)
            start = after
        ranking = request.at(start, "ranking")
        count = count_at(request, ranking or start)
        superlative = superlative_at(request, request.skip(count[1] if count else start, "article"))
        if superlative is None:
            cheap = request.at(start, "cheap")
            if cheap and request.closes(cheap):
                self._add(frame, [as_order(request, Span(start, cheap), self._topic, points_down=True)], cheap)
                return cheap
            is_count = (
                count and (ranking or request.at(count[1], "rows")) and request.closes(request.skip(count[1], "rows"))
            )
            if not (count and is_count):
                return None
            self.count, self.is_ranked = count[0], True
            return request.skip(count[1], "rows")
        words, end = superlative.words, superlative.end
        if later := count_at(request, end):
            count, end = later, later[1]
        elif not request.at(end, "first", "pro_form") and (rest := words_at(request, end)).end > end:
            end = rest.end - (request.before(rest.end, "first") is not None)
            if not self._is_subject(Span(rest.start, end)):
                words = Span(words.start if superlative.is_degree else rest.start, end)
        self.count = count[0] if count else self.count
        self._add(frame, [as_order(request, words, self._topic, points_down=superlative.points_down)], end)
        return request.skip(end, "pro_form", "first")

    def _read_sort(self, frame: Frame, start: int) -> int | None:
        """Read the "price, highest first" of "sorted by price, highest first"."""
        request, words = self.request, words_at(self.request, start)
        end = next((n for n in range(start + 1, words.end) if request.at(n, "ascending", "descending")), words.end)
        if end == start:
            return None
        position = end + (request.word(end) in (",", "("))
        direction, after = request.cue_at(position, "ascending", "descending")
        points_down = direction == "ascending" if direction else None
        if not direction and (superlative := superlative_at(request, position)):
            points_down, after = superlative.points_down, request.at(superlative.end, "first") or 0
        self._add(
            frame, [as_order(request, Span(start, end), self._topic, points_down=points_down if after else None)], end
        )
        return after or end

    def _read_distance(self, frame: Frame) -> int | None:
        """Read "within 30 km of Lyon", which is a place, and "under 500 m from the beach", which is a limit."""
        request = self.request
        limit = limit_at(request, after_links(request, frame.end))
        if limit is None or limit.quantity.dimension not in ("length", "time"):
            return None
        if limit.noun and request.at(limit.noun.start, "away"):
            limit.end = limit.noun.start
        elif limit.noun and request.before(limit.noun.start, "away") is not None:
            is_near = request.at(limit.start, "within") or request.is_name(limit.noun.start)
            limit.end = request.skip_back(limit.noun.start, "away") if is_near else limit.end
        start = request.skip(limit.end, "away")
        if start == limit.end or starts_limit(request, limit.end) or start in request.quantities:
            return None
        name, is_length = place_at(request, start), limit.quantity.dimension == "length"
        if name and is_known_place(request, name) and limit.relation not in LOWER and not limit.top:
            around = within(request, name, Span(limit.start, limit.end)) if is_length else None
            self._add_place(frame, around or read_place(request, name, is_near=True)[0], name.end, None)
            if not is_length:  # nothing here knows how long a journey takes
                self._add(frame, [FreeText(text=request.name(Span(limit.start, name.end)))], name.end)
            return name.end
        end = words_at(request, request.skip(start, "article")).end
        limit.noun, limit.end = Span(limit.end, max(end, start)), max(end, start)
        if not limit.relation:
            limit.relation = "at_most"
        self._add_limit(frame, limit, None)
        return limit.end

    def _read_limit(self, frame: Frame, start: int, words: Span | None, *, is_linked: bool = False) -> int | None:
        """Read a limit on a date or a number. `words` stand before it, and may say what it is on."""
        request = self.request
        linked = after_links(request, start)
        is_past = (
            words is not None
            and request.is_participle(words.end - 1)
            and not request.has_ending(words.end - 1, "gerund")
        )
        dated = period_at(request, start, is_past=is_past) or period_at(request, linked, is_past=is_past)
        limit = limit_at(request, start) or limit_at(request, linked)
        if dated and (limit is None or limit.end <= dated.end) and self._is_date(dated, limit, words):
            return self._add_period(frame, dated, words, is_linked)
        if limit is None or (
            limit.is_plain and not (limit.noun or words or is_sum(request, limit) or self._is_wishing)
        ):
            return None
        is_linked = is_linked or (request.at(start, "of") is not None and limit.start > start)
        if words and not self._is_on(limit, words, frame, is_linked):
            is_verbal = is_verb(request, words) or field_named(request, words) or request.word(words.start - 1) != ","
            if not (limit.noun and not frame.is_possessive and self._is_lone_verb(words) and is_verbal):
                self._add_words(frame, [words], words.end)
                frame = Frame(words.end, words.end, frozenset())
            words = None
        self._add_limit(frame, limit, words)
        return self._read_edition(limit.end)

    def _is_date(self, dated: Dated, limit: Limit | None, words: Span | None) -> bool:
        """Whether "from 2000" is a year. Sums are round more often than years are."""
        request, field = self.request, field_named(self.request, words)
        if dated.is_sure or limit is None or field in _DATE_FIELDS:
            return True
        if words and not self._is_subject(words):
            if field or request.at(words.end - 1, "date_noun"):
                return not field
            if is_verb(request, words) or (self._is_lone_verb(words) and request.at(limit.start, "between")):
                return True
        ends = [each.value for each in (limit.quantity, limit.top) if each]
        is_priced = self._topic.is_known and self._topic.money == "price"
        is_recent = min(ends) >= 1800 and (is_priced or not words)
        is_spanned = limit.top or limit.is_plain or request.at(limit.start, "between")
        is_round = all(end % 50 == 0 for end in ends) and (is_priced or not is_spanned)
        return not is_round and (is_recent or (bool(is_spanned) and not words))

    def _is_lone_verb(self, words: Span) -> bool:
        is_one = words.end == words.start + 1 and not self.request.at(words.start, "feature")
        return is_one or is_verb(self.request, words)

    def _is_on(self, limit: Limit, words: Span, frame: Frame, is_linked: bool) -> bool:
        """Whether the limit is on these words, as in "with a wingspan over 30 m" but not "with a pool under 300k"."""
        request, field = self.request, field_named(self.request, words)
        if self._is_subject(words) or (limit.noun and not is_linked):
            return False
        if is_linked:
            return True
        if request.at(words.start, "feature") == words.end or request.before(words.end, "allowed") is not None:
            return False
        is_priced = self._topic.is_known and self._topic.money != "revenue"
        is_money = limit.quantity.dimension == "money" or (
            is_priced and not limit.quantity.unit and (is_sum(request, limit) or limit.quantity.per)
        )
        if field and dimension_of(field):
            return fits(field, limit)
        if not is_money or self._column_named(words):
            return True
        fields = (label for label, _, _ in request.grammar.labels.scan(request.words[words.start : words.end]))
        has_sum = any(dimension_of(each) == "money" for each in fields) or request.holds(words, "money_noun")
        return (
            has_sum
            or (not is_priced and not request.before(words.end, "feature"))
            or (frame.has("relative") and not frame.is_possessive and self._is_lone_verb(words))
        )

    def _add_limit(self, frame: Frame, limit: Limit, words: Span | None) -> None:
        previous = self.demands[-1] if self.demands else None
        follows = previous is not None and previous.limit is not None and frame.start - previous.span.end <= 1
        if previous and previous.limit and follows and limit.is_plain and limit.noun and frame.has("and"):
            limit.relation = previous.limit.relation  # "at least 3 bedrooms and 2 bathrooms"
        if self._is_wishing and limit.is_plain and not limit.noun:
            limit.relation = "about"
        if limit.noun and words and not field_named(self.request, limit.noun):
            limit.noun = limit.noun if self._is_lone_verb(words) and is_verb(self.request, words) else None
        is_unnamed = not (words or limit.noun or limit.adjective or limit.quantity.unit or limit.quantity.per)
        criterion = as_range(self.request, limit, words, self._topic)
        if previous and follows and is_unnamed and isinstance(previous.criterion, Range):
            # "At least 1 ha but no more than 3", "over 50 beds, ideally around 80".
            names = previous.criterion.model_dump(include={"attribute", "field", "unit", "per"})
            alike = criterion.model_copy(update=names)
            bound = (opposite(alike) if frame.is_negated else alike) or alike
            ratio = limit.quantity.value / (previous.criterion.low or previous.criterion.high or 1)
            is_other_end = (
                with_other_bound(bound, previous.criterion) and not is_sum(self.request, limit)
            ) or 0.1 <= ratio <= 10
            if is_other_end and (self._is_wishing or frame.has("and") or frame.is_negated):
                criterion = alike
        found: Preference = criterion
        if self._is_wishing and limit.relation == "about":
            target = criterion.model_dump(include={"attribute", "field", "unit"})
            found = Order(**target, best="nearest", target=limit.quantity.value)
        elif criterion.field == "age" and criterion.unit == "year" and self._topic.is_dated:
            found = _made_within(criterion)
        self._add(frame, [found], limit.end, limit=limit)

    def _read_edition(self, position: int) -> int:
        """The year in "a population above 50,000 in the 2010 census" says which population, and limits nothing."""
        request, last = self.request, self.demands[-1]
        dated = period_at(request, position)
        if not (dated and isinstance(last.criterion, Range) and last.criterion.attribute) or dated.has_direction:
            return position
        year, attribute = request.written(dated.end - 1), last.criterion.attribute
        wanted = {year, *plain_words(attribute)}
        column = next((each.name for each in self._columns if wanted <= set(plain_words(each.name))), None)
        end = words_at(request, dated.end).end if not starts_verb(request, dated.end) else dated.end
        if not year.isdigit() or not (column or end > dated.end):
            return position
        named = last.criterion.model_copy(update={"attribute": column or f"{attribute} {year}", "field": ""})
        self.demands[-1] = last._replace(criterion=named)
        return end

    def _add_period(self, frame: Frame, dated: Dated, words: Span | None, is_linked: bool) -> int:
        request, end = self.request, dated.end
        if words and dated.period.weekdays and request.at(words.start, "open"):  # opening hours are no date
            self._add(frame, [Feature(name=request.name(Span(words.start, end)))], end)
            return end
        if words and (self._is_subject(words) or request.at(words.start, "located") == words.end):
            words = None
        if words and not (is_linked or self._names_a_date(words, frame, dated)):
            self._add_words(frame, [words], words.end)
            frame, words = Frame(words.end, words.end, frozenset()), None
        if not words and (verb := self._closing_verb(end)):
            words, end = verb, verb.end
        field = (
            field_named(request, words) if words else "year" if self._topic.is_dated and not dated.period.months else ""
        )
        names = {"attribute": request.name(words) if words else "", "field": field if field in _DATE_FIELDS else ""}
        self._add(frame, [dated.period.model_copy(update=names)], end)
        return end

    def _names_a_date(self, words: Span, frame: Frame, dated: Dated) -> bool:
        request = self.request
        if request.at(words.start, "feature") == words.end or request.before(words.end, "allowed") is not None:
            return False
        is_named = field_named(request, words) in _DATE_FIELDS or request.holds(words, "date_noun")
        is_verbal = is_verb(request, words) or request.is_participle(words.end - 1)
        is_one = words.end - words.start == 1
        return (
            is_named
            or is_verbal
            or (is_one and not frame.is_possessive)
            or (dated.has_direction and (is_one or frame.is_possessive))
        )

    def _closing_verb(self, position: int) -> Span | None:
        """In German the verb comes last: "die vor 1900 gebaut wurden"."""
        request = self.request
        if "verb_last" not in request.grammar.traits or request.is_name(position) or not request.is_content(position):
            return None
        return Span(position, position + 1) if request.closes(position + 1) else None

    def _read_preposition(self, frame: Frame, start: int, verb: Span | None) -> int | None:
        """Read "in Leeds", "on vinyl" or "outside the USA". `verb` stands before it: "operated" in "operated by"."""
        request = self.request
        cue, after = request.cue_at(start, "outside", "in", "place", "preposition", "of")
        if not cue:
            return None
        if cue == "outside":
            frame = replace(frame, is_negated=not frame.is_negated)
        verb = None if verb is None or request.at(verb.start, "located") == verb.end else verb
        attribute = request.name(Span(verb.start, verb.end if cue == "outside" else after)) if verb else ""
        if name := self._place_after(start, after, has_verb=verb is not None):
            place, end = read_place(request, name, is_near=cue == "place")
            if not verb and (closing := self._closing_verb(end)):
                attribute, end = "" if request.at(end, "located") else request.name(closing), closing.end
            is_main = request.at(start, "in", "place") or (self._topic.is_local and cue != "outside")
            origin = "" if cue == "outside" else request.name(Span(start, after))
            self._add_place(frame, place, end, attribute or (None if is_main else origin))
            return end
        options, is_either = options_at(request, request.skip(after, "article"))
        if not options:
            return after
        end = options[-1].end
        if (
            "verb_last" in request.grammar.traits
            and options[-1].end - options[-1].start > 1
            and request.is_participle(end - 1)
        ):
            options[-1], attribute = (
                Span(options[-1].start, end - 1),
                f"{request.written(end - 1)} {request.written(start, after)}",
            )
        if request.at(options[0].start, "vague", "person") == end:
            return end
        criteria: list[Preference]
        if request.word(options[0].start) == ADDRESS:  # "not on example.com"
            criteria = [Value(attribute="link", field="link", value=request.name(each)) for each in options]
        elif cue == "place" or request.at(options[0].start, "feature") == end:
            lead = request.name(Span(verb.start if verb else start, options[0].start))
            criteria = [Feature(name=f"{lead} {request.name(each)}") for each in options]
        else:
            attribute = attribute or (request.name(Span(start, after)) if request.at(start, "by") else "")
            criteria = [Value(attribute=attribute, value=self._without_suffix(each)) for each in options]
        is_bare = not (frame.is_marked or verb is None or is_verb(request, verb))
        self._add(frame, criteria, end, is_either=is_either, is_bare=is_bare)
        return end

    def _without_suffix(self, words: Span) -> str:
        """The "area" of "the Main Street area" is on no page."""
        suffix = self.request.before(words.end, "place_suffix")
        is_spare = suffix is not None and suffix > words.start and not self.request.is_name(suffix)
        return self.request.name(Span(words.start, suffix) if suffix and is_spare else words)

    def _place_after(self, start: int, after: int, *, has_verb: bool) -> Span | None:
        request = self.request
        is_cue = request.at(start, "in", "place", "outside") is not None
        if not (is_cue or request.at(start, "origin") or (self._topic.is_local and request.is_name(after))):
            return None
        name = place_at(request, after)
        if name is None:
            return None
        if is_known_place(request, name):
            # "On Lake Huron" and "in the Arktika class" only start like a place.
            rest = request.skip(name.end, "place_suffix")
            goes_on = name.start > after and request.is_content(rest) and words_at(request, name.start).end > rest
            return None if goes_on and not request.at(rest, "remote") else name
        is_bare = name.start == after and is_cue and not has_verb and not is_term(request, name)
        is_name = request.is_name(name.start) and self._is_searched
        return name if is_bare and (is_name or (self._topic.is_local and self._is_searched)) else None

    def _add_place(self, frame: Frame, place: str, end: int, attribute: str | None) -> None:
        """With no attribute, the first place is the request's main one."""
        is_plain = attribute is None and not (frame.is_negated or self._is_wishing)
        if is_plain and self.place and frame.has("or"):
            self.place = f"{self.place} or {place}"
        elif is_plain and self.place is None:
            self.place = place
        else:
            self._add(frame, [Place(attribute=attribute or "", name=place)], end)

    def _read_words(self, frame: Frame) -> int:
        request = self.request
        is_noun = frame.is_possessive and not is_verb(request, Span(frame.end, frame.end + 1))
        words = words_at(request, frame.end, is_noun=is_noun)
        if words.end == words.start:
            return self._read_free_text(frame)
        if after := self._read_predicate(frame, words):
            return after
        if name := self._bare_place(frame, words):
            place, end = read_place(request, name)
            self._add_place(frame, place, end, None)
            self.bare_place = None if frame.is_marked else name
            return end
        if after := self._read_numbered(frame, words) or self._read_limit(frame, words.end, words):
            return after
        if frame.has("having") and (role := request.at(words.end, "as")):  # "have Jane Doe as writer"
            attribute = words_at(request, request.skip(role, "article", "definite"))
            if attribute.end > attribute.start:
                self._add(frame, [Value(attribute=request.name(attribute), value=request.name(words))], attribute.end)
                return attribute.end
        is_acting = frame.has("relative", "whose", "copula") or not self._is_placed(words.end)
        is_verbal = is_verb(request, words) or (not frame.is_possessive and self._is_lone_verb(words) and is_acting)
        if (
            is_verbal
            and not request.at(words.start, "feature")
            and (after := self._read_preposition(frame, words.end, words))
        ):
            return after
        if frame.has("whose") and request.at(words.end, "having", "modal"):
            return self._read_free_text(frame)
        return self._read_named(frame, words) or self._read_list(frame, words)

    def _is_placed(self, position: int) -> bool:
        after = self.request.at(position, "in", "place", "outside")
        return after is not None and self._place_after(position, after, has_verb=False) is not None

    def _read_numbered(self, frame: Frame, words: Span) -> int | None:
        """Read "sleeps 4" and "dated 1920", but not "Windows 11"."""
        request = self.request
        number = next((n for n in range(words.start + 1, words.end) if n in request.quantities), None)
        if number is None or request.glued(number):
            return None
        lead, limit = Span(words.start, number), limit_at(request, number)
        is_named = field_named(request, lead) or self._column_named(lead) or is_verb(request, lead)
        is_counted = limit and limit.noun and not request.is_proper_name(number - 1)
        return self._read_limit(frame, number, lead) if is_named or is_counted else None

    def _read_predicate(self, frame: Frame, words: Span) -> int | None:
        """Read the rest of "whose status is open", "price isn't over 50" and "pets not allowed"."""
        request, position = self.request, words.end
        if request.word(position) == ":" and request.is_free(position):
            inner = frame_at(request, position + 1)
        elif request.at(position, "copula", "negation", "modal") and not request.at(
            position, "wish_after", "still_open"
        ):
            inner = frame_at(request, position)
            is_said = inner.has("copula") and not (
                frame.is_possessive and frame.start > self._clause_start + 1 and not frame.has("wanting")
            )
            is_denied = inner.is_negated and (
                request.is_participle(inner.end)
                or request.at(inner.end, "allowed")
                or (starts_limit(request, inner.end) and (field_named(request, words) or frame.has("whose")))
            )
            if not (is_said or is_denied) or inner.has("having"):
                return None
        else:
            return None
        frame = replace(frame, is_negated=frame.is_negated != inner.is_negated)
        if after := self._read_limit(frame, inner.end, words, is_linked=True):
            return after
        if after := self._read_preposition(frame, inner.end, words):
            return after
        options, is_either = options_at(request, inner.end)
        if not options:
            return None
        name, end = request.name(words), options[-1].end
        criteria: list[Preference]
        if request.at(inner.end, "allowed") or (not inner.has("copula") and request.word(position) != ":"):
            criteria = [Feature(name=f"{name} {request.name(each)}") for each in options]
        elif request.before(inner.end, "indefinite") is not None and request.is_name(words.start):
            criteria = [Value(attribute=request.name(each), value=name) for each in options]  # "Uzbek is a language"
        elif field_named(request, words) == "location" and (place := self._bare_place(frame, options[0])):
            self._add_place(frame, read_place(request, place)[0], place.end, None)
            return place.end
        else:
            criteria = [Value(attribute=name, value=request.name(each)) for each in options]
        # "The price is wrong" has the same shape.
        is_bare = isinstance(criteria[0], Value) and not (frame.is_marked or inner.has("must"))
        self._add(frame, criteria, end, is_either=is_either, is_bare=is_bare)
        return end

    def _bare_place(self, frame: Frame, words: Span) -> Span | None:
        """As in "used cars, Leeds" and "except India"."""
        request = self.request
        name = None if frame.has("having") else place_at(request, words.start)
        if name is None or request.skip(name.end, "place_suffix") < words.end or not is_known_place(request, name):
            return None
        return (
            name
            if request.is_name(name.start) or is_country(request, name) or not request.at(name.start, "feature")
            else None
        )

    def _read_named(self, frame: Frame, words: Span) -> int | None:
        """Read a verb with a name for its object: "starring Tom Hanks", "called Ada"."""
        request, start = self.request, words.start + 1
        is_name = start < words.end and (request.is_proper_name(start) or request.is_quoted(start))
        if not (is_name and request.is_participle(words.start)):
            return None
        options, is_either = options_at(request, start)
        verb = request.name(Span(words.start, start))
        self._add(
            frame,
            [Value(attribute=verb, value=request.name(each)) for each in options],
            options[-1].end,
            is_either=is_either,
        )
        return options[-1].end

    def _read_list(self, frame: Frame, words: Span) -> int:
        """Read features or values: "a lift and a pool", "red or blue", "access to the beach"."""
        request = self.request
        options, is_either = options_at(request, words.start, first=words)
        last = options[-1]
        after = request.at(last.end, "preposition", "in")
        is_own = starts_limit(request, last.end) or (request.at(last.end, *_OWN_PHRASES) or 0) > (after or 0)
        if after and not (is_own or self._is_placed(last.end) or starts_limit(request, after)):
            rest = words_at(request, request.skip(after, "article"))
            options[-1] = Span(last.start, rest.end) if rest.end > rest.start else last
        self._add_words(frame, options, options[-1].end, is_either=is_either)
        return options[-1].end

    def _add_words(self, frame: Frame, options: Sequence[Span], end: int, *, is_either: bool = False) -> None:
        request, criteria = self.request, list[Preference]()
        for words in options:
            pro_form = request.before(words.end, "pro_form")
            is_kind = pro_form is not None or self._is_subject(Span(words.end - 1, words.end))  # "no red ones"
            words = Span(words.start, words.end - 1) if is_kind else words
            if words.end == words.start or request.at(words.start, "vague", "about_the_bot") == words.end:
                continue
            is_state = frame.has("copula", "except") or (frame.has("negation") and not frame.has("modal", "relative"))
            is_act = frame.has("relative", "modal") or (
                request.is_participle(words.start) and words.end > words.start + 1
            )
            is_feature = frame.is_possessive or request.holds(words, "allowed", "feature") or (is_act and not is_state)
            if sum(word.isalpha() for word in request.words[words.start : words.end]) > _MOST_WORDS:
                criteria.append(FreeText(text=request.name(words)))
            else:
                name = request.name(words)
                criteria.append(Feature(name=name) if is_feature and not is_kind else Value(value=name))
        is_bare = (
            not frame.is_marked and not request.before(end, "allowed") and not request.at(end, "only", "wish_after")
        )
        self._add(frame, criteria, end, is_either=is_either, is_bare=is_bare)

    def _read_free_text(self, frame: Frame) -> int:
        request = self.request
        end = request.clause_end(frame.end)
        if (words := request.trimmed(Span(frame.end, end), "courtesy", "filler", "asking", "output", "copula")) and any(
            map(request.is_content, range(*words))
        ):
            self._add(frame, [FreeText(text=request.name(words))], end, is_bare=not frame.is_marked)
        return end

    def _is_subject(self, words: Span) -> bool:
        """Whether the words only repeat what is sought, as in "no flats under 50 m²"."""
        request = self.request
        is_pro_form = request.at(words.start, "pro_form", "rows") == words.end
        return is_pro_form or all(word.rstrip("s") in self._nouns for word in request.words[words.start : words.end])

    def _column_named(self, words: Span) -> bool:
        said = plain_words(self.request.written(*words))
        return any(plain_words(column.name) == said for column in self._columns)

    def _add(
        self,
        frame: Frame,
        criteria: Sequence[Preference],
        end: int,
        *,
        is_either: bool = False,
        limit: Limit | None = None,
        is_bare: bool = False,
        is_literal: bool = False,
    ) -> None:
        if frame.is_negated and not is_literal:
            criteria = [_denied(each) for each in criteria]
        elif is_either and len(criteria) > 1:
            criteria = [AnyOf(options=tuple(cast(Sequence[Criterion], criteria)))]
        span = Span(frame.start, end)
        for criterion in criteria:
            last = self.demands[-1] if self.demands else None
            if last and frame.has("or") and frame.start - last.span.end <= 1 and len(criteria) == 1:
                if isinstance(last.criterion, Not) and not frame.is_marked:  # "not in Leeds or near the sea"
                    criterion = _denied(criterion)
                elif not isinstance(criterion, Order) and not isinstance(last.criterion, Order):
                    either = AnyOf(options=(*_options(last.criterion), *_options(_alike(criterion, last.criterion))))
                    self.demands[-1] = Demand(either, Span(last.span.start, end), last.is_wish, is_bare=last.is_bare)
                    continue
            self.demands.append(
                Demand(criterion, span, self._is_wishing or isinstance(criterion, Order), limit, is_bare)
            )


def _as_wish(demand: Demand) -> Demand:
    return demand._replace(is_wish=True, is_bare=False)


def _options(criterion: Criterion) -> tuple[Criterion, ...]:
    return criterion.options if isinstance(criterion, AnyOf) else (criterion,)


def _alike(criterion: Criterion, earlier: Criterion) -> Criterion:
    """The second half of "built before 1900 or after 2000" is on the same thing as the first."""
    last = _options(earlier)[-1]
    if isinstance(criterion, Period | Range) and isinstance(last, type(criterion)) and not criterion.attribute:
        is_same = isinstance(criterion, Period) or (
            criterion.unit in (None, getattr(last, "unit", None)) and criterion.field == ""
        )
        if is_same:
            return criterion.model_copy(update={"attribute": last.attribute, "field": last.field})
    return criterion


def _denied(criterion: Preference) -> Preference:
    match criterion:
        case Order():
            return criterion
        case Range():
            return opposite(criterion) or Not(criterion=criterion)
        case Period():
            return opposite_period(criterion) or Not(criterion=criterion)
    return Not(criterion=criterion)


def _made_within(age: Range) -> Period:
    """Listings of cars and houses give a year, not an age."""
    first, last = (None if years is None else -round(years * _DAYS_A_YEAR) for years in (age.high, age.low))
    return Period(field="year", first=first, last=last)
