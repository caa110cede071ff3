"""Reads the filters of a question: on numbers, dates, a column's text, the place, the site and any words."""

from collections.abc import Iterator
from datetime import datetime

from bot.conversation.commands.results.tokens import Wording
from bot.language.criteria import Range
from bot.language.quantities.units import format_quantity
from bot.language.requests.columns import YEARS
from bot.language.requests.demands import DemandReader
from bot.language.requests.text import Span
from bot.language.requests.topics import Topic
from bot.language.times import FoundMoment, find_moment
from bot.notebook.query.columns import Columns
from bot.notebook.query.filters import days_in
from bot.notebook.query.views import STATUSES, Filter
from bot.web.addresses import site_of

_ENDS_A_VALUE = ("inside", "outside", "around", "contains", "lacks", "rows", "order", "xlsx", "csv", *STATUSES)
_DATE_TESTS = {"before": "before", "less": "before", "until": "at_most", "at_most": "at_most"}
_DATE_TESTS |= {"after": "after", "more": "after", "since": "at_least", "at_least": "at_least"}
_DATE_TOKENS = 6
_QUOTES = {'"': '"', "“": "”", "«": "»"}


class Conditions:
    def __init__(self, wording: Wording, columns: Columns) -> None:
        self._wording, self._text, self._columns = wording, wording.text, columns
        self.filters: list[Filter] = []
        if sites := [site_of(address) for address in wording.sources.addresses]:
            self._add("site", "equals", " or ".join(sites))

    def take_quoted(self) -> None:
        """What is in quotes is never read as anything else."""
        text, wording = self._text, self._wording
        for start in range(len(text)):
            closing = _QUOTES.get(text.word(start)) if text.is_free(start) and not text.glued(start) else None
            if closing and closing in text.words[start + 2 :]:
                end = text.words.index(closing, start + 2)
                negated = wording.before(start, "lacks")
                opening = next(
                    at for at in (negated, wording.before(start, "contains", "equals"), start) if at is not None
                )
                first, field = wording.column_before(opening) or (opening, "words")
                self._add(field, "contains" if negated is None else "lacks", text.written(start + 1, end))
                text.take(first, end + 1)

    def take_dates(self, now: datetime) -> None:
        text, fields = self._text, [field for field in ("deadline", "date") if field in self._columns.headings]
        for start in range(len(text)):
            named = self._wording.column_at(start)
            field, position = named or (fields[0] if fields else "", start)
            position = self._wording.at(position, "equals") or position
            relation = text.grammar.comparisons.at(text.words, position) if text.is_free(position) else None
            is_text = field in self._columns.headings and self._columns.headings[field].shape.is_text
            if is_text and relation and relation[0] in _DATE_TESTS and (day := self._day_at(relation[1], now)):
                self._add(field, _DATE_TESTS[relation[0]], day[0])
                text.take(start, day[1])

    def take_limits(self, topic: Topic) -> None:
        text = self._text
        for _, span in list(self._wording.find("around")):
            # "Within 20 km of Getafe" is a place.
            of = next((at for at in range(span.end, span.end + 4) if text.word(at) in ("of", "from")), None)
            if of and text.word(span.end)[:1].isdigit() and (name := self._value_at(of + 1)):
                self._add("location", "in", text.written(span.start, name.end))
                text.take(span.start, name.end)
        reader = DemandReader(text, topic, self._columns.brief.subject, self._columns.brief.columns)
        reader.read(Span(0, len(text)))
        for criterion, span, _, limit, _ in reader.demands:
            if not (limit and isinstance(criterion, Range) and criterion.field):
                continue
            named = self._wording.column_before(text.skip_back(limit.start, "of", "copula", "negation", "lacking"))
            text.take(
                named[0] if named else max(span.start, text.skip_back(limit.start, "negation", "lacking")), span.end
            )
            for test, value in _bounds(criterion):
                unit = criterion.unit or ("" if criterion.field not in YEARS else None)
                self._add(criterion.field, test, format_quantity(value, unit, criterion.per))

    def take_columns(self) -> None:
        """Reads "with a phone", "no price" and "company is Acme"."""
        text, wording = self._text, self._wording
        for start in range(len(text)):
            if not (named := wording.column_at(start)) or named[0] == "price_per_area":
                continue
            field, end = named
            test, after = wording.cue_at(end, "contains", "lacks", "equals") or ("equals", end)
            opening = text.skip_back(start, "article")
            negated, wanted = wording.before(opening, "lacks"), wording.before(opening, "contains")
            heading = self._columns.headings.get(field)
            is_said = after > end or heading is None or heading.shape.is_text
            if is_said and (value := self._value_at(after)):
                self._add(field, "lacks" if negated is not None else test, text.written(*value))
                text.take(next(at for at in (negated, wanted, start) if at is not None), value.end)
            elif (negated is not None or wanted is not None) and not text.word(end + 1)[:1].isdigit():
                self._add(field, "given" if negated is None else "missing", "")
                text.take(negated if negated is not None else wanted or 0, end)

    def take_places(self) -> None:
        for cue, span in self._wording.find("inside", "around", "outside"):
            if name := self._value_at(span.end):
                place = self._text.written(*name)
                self._add("location", "outside" if cue == "outside" else "in", "near " * (cue == "around") + place)
                self._text.take(span.start, name.end)

    def take_words(self) -> None:
        for cue, span in self._wording.find("contains", "lacks"):
            end = span.end
            while value := self._value_at(end):
                self._add("words", cue, self._text.written(*value))
                self._text.take(span.start, value.end)
                if self._text.word(value.end) != "and":
                    break
                end = value.end + 1

    def _add(self, field: str, test: str, value: str) -> None:
        self.filters.append(Filter.model_validate({"field": field, "test": test, "value": value}))

    def _value_at(self, start: int) -> Span | None:
        """Words up to the next part of the question. "Getafe or Pinto" is one value."""
        text, wording = self._text, self._wording
        start = end = text.skip(start, "article")
        while not (text.is_break(end) or text.word(end) in ("and", "but") or wording.at(end, *_ENDS_A_VALUE)):
            is_next_column = (
                end > start and (named := wording.column_at(end)) and wording.at(named[1], "equals", "contains")
            )
            if is_next_column or text.grammar.comparisons.at(text.words, end):
                break
            end += 1
        while end > start and (filler := wording.before(end, "filler")) is not None:
            end = filler
        return Span(start, end) if any(text.word(at)[:1].isalnum() for at in range(start, end)) else None

    def _day_at(self, start: int, now: datetime) -> tuple[str, int] | None:
        """The shortest run of words that is a whole date, or else the longest that is a day to come."""
        text = self._text
        ends = [end for end in range(start + 1, start + _DATE_TOKENS + 1) if all(map(text.is_free, range(start, end)))]
        for end in ends:
            if (not text.glued(end) or text.is_break(end)) and len(days := days_in(text.written(start, end))) == 1:
                return days.pop().isoformat(), end
        for end in reversed(ends):
            said = text.written(start, end)
            found = find_moment(said, now, text.lexicon)
            if isinstance(found, FoundMoment) and found.spans == ((0, len(said)),):
                return found.at.date().isoformat(), end
        return (now.date().isoformat(), start + 1) if text.word(start) in ("today", "now") else None


def _bounds(criterion: Range) -> Iterator[tuple[str, float]]:
    low, high = criterion.low, criterion.high
    if low is not None and low == high:
        yield "equals", low
        return
    if low is not None:
        yield "at_least" if criterion.low_inclusive else "over", low
    if high is not None:
        yield "at_most" if criterion.high_inclusive else "under", high
