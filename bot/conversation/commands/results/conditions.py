"""Reads the filters of a question: on numbers, dates, a column's text, the place, the site and any words."""

from bot.conversation.commands.results.tokens import QuestionTokens
from bot.language.criteria import Criterion, Mention, Not, Period, Place, Range
from bot.language.requests.columns.names import FOUNDING
from bot.language.requests.demands import DemandReader
from bot.language.requests.text import TokenSpan
from bot.language.requests.topics import Topic
from bot.language.talk import is_idle
from bot.notebook.query.columns import Columns
from bot.notebook.query.views import RATE, STATUSES
from bot.web.addresses import site_of

_ENDS_A_VALUE = ("inside", "outside", "around", "contains", "lacks", "rows", "order", "xlsx", "csv", *STATUSES)
_DATES = ("deadline", "date", "year", FOUNDING)
_CLAUSE_OPENERS = ("i", "we", "you")  # "sites you could not read" has no value in it
_LEAST_SUM = 100
_QUOTES = {'"': '"', "“": "”", "«": "»"}


class Conditions:
    def __init__(self, wording: QuestionTokens, columns: Columns) -> None:
        self._wording, self._text, self._columns = wording, wording.text, columns
        self.filters: list[Criterion] = []
        if sites := [site_of(address) for address in wording.sources.addresses]:
            self._mention("site", " or ".join(sites))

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
                first, field = wording.column_before(opening) or (opening, "")
                self._mention(field, text.written(start + 1, end), is_denied=negated is not None)
                text.take(first, end + 1)

    def take_exceptions(self) -> None:
        for _, span in self._wording.find("excepting"):
            if value := self._value_at(self._wording.at(span.end, "inside") or span.end):
                self._mention("", self._text.written(*value), is_denied=True)
                self._text.take(span.start, value.end)
                self._wording.heard.add("asking")

    def take_budget(self, topic: Topic) -> None:
        """In "what can I get for 200k", the sum is the most that may be paid."""
        text, wording = self._text, self._wording
        sums = [(start, *found) for start, found in text.quantities.items() if found[0].dimension in (None, "money")]
        if len(sums) != 1 or topic.money != "price" or any(text.grammar.comparisons.scan(text.words)):
            return
        start, quantity, end = sums[0]
        is_offered = text.word(start - 1) == "for" or any(wording.find("affording"))
        if is_offered and text.is_free(start) and (quantity.unit or quantity.value >= _LEAST_SUM):
            self.filters.append(Range(field="price", high=quantity.value, unit=quantity.unit))
            text.take(start, end)
            wording.take_all("affording")

    def take_limits(self, topic: Topic, opening: int) -> None:
        """On numbers and dates, from `opening` on. Each gets the column that its words name."""
        text, brief = self._text, self._columns.brief
        for _, span in list(self._wording.find("around")):
            # "Within 20 km of Getafe" is a place.
            of = next((at for at in range(span.end, span.end + 4) if text.word(at) in ("of", "from")), None)
            if of and text.word(span.end)[:1].isdigit() and (name := self._value_at(of + 1)):
                self.filters.append(Place(name=text.written(span.start, name.end)))
                text.take(span.start, name.end)
        reader = DemandReader(text, topic, brief.subject, brief.columns)
        reader.read(TokenSpan(next((at for at in range(opening, len(text)) if text.is_free(at)), 0), len(text)))
        for criterion, span, _, limit, _ in reader.demands:
            if isinstance(criterion, Range | Period):
                self._take_limit(criterion, span, (limit or span).start)

    def _take_limit(self, criterion: Range | Period, span: TokenSpan, comparison: int) -> None:
        """Words before the `comparison` are taken only if they name the column."""
        text = self._text
        if named := self._wording.column_before(text.skip_back(comparison, "of", "copula", "negation", "lacking")):
            start, field = named[0], RATE if criterion.field == RATE else named[1]
        else:
            field = self._field_of(criterion) or ""
            start = max(span.start, text.skip_back(comparison, "negation", "lacking"))
            start = start if field == criterion.field else span.start
        if field:
            text.take(start, span.end)
            self.filters.append(criterion.model_copy(update={"field": field, "attribute": ""}))

    def _field_of(self, criterion: Range | Period) -> str | None:
        columns = self._columns
        if criterion.field in columns.headings or (
            criterion.field and isinstance(criterion, Range) and not criterion.attribute
        ):
            return criterion.field
        if criterion.attribute and (field := columns.field_like(criterion.attribute)):
            return field
        if isinstance(criterion, Period):
            return next((field for field in _DATES if field in columns.headings), criterion.field or None)
        return criterion.field or None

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
                self._mention(field, text.written(*value), is_denied=negated is not None or test == "lacks")
                text.take(next(at for at in (negated, wanted, start) if at is not None), value.end)
            elif (negated is not None or wanted is not None) and not text.word(end + 1)[:1].isdigit():
                self._mention(field, "", is_denied=negated is not None)
                text.take(negated if negated is not None else wanted or 0, end)

    def take_places(self) -> None:
        for cue, span in self._wording.find("inside", "around", "outside"):
            if name := self._value_at(span.end):
                place = Place(name=f"{'near ' if cue == 'around' else ''}{self._text.written(*name)}")
                self.filters.append(Not(criterion=place) if cue == "outside" else place)
                self._text.take(span.start, name.end)

    def take_words(self) -> None:
        for cue, span in self._wording.find("contains", "lacks"):
            end = span.end
            while value := self._value_at(end):
                self._mention("", self._text.written(*value), is_denied=cue == "lacks")
                self._text.take(span.start, value.end)
                if self._text.word(value.end) != "and":
                    break
                end = value.end + 1

    def _mention(self, field: str, words: str, *, is_denied: bool = False) -> None:
        mention = Mention(field=field, words=words)
        self.filters.append(Not(criterion=mention) if is_denied else mention)

    def _value_at(self, start: int) -> TokenSpan | None:
        """Words up to the next part of the question. "Getafe or Pinto" is one value."""
        text, wording = self._text, self._wording
        start = end = text.skip(start, "article")
        if text.word(start) in _CLAUSE_OPENERS:
            return None
        while not (text.is_break(end) or text.word(end) in ("and", "but") or wording.at(end, *_ENDS_A_VALUE)):
            is_next_column = (
                end > start and (named := wording.column_at(end)) and wording.at(named[1], "equals", "contains")
            )
            if is_next_column or text.grammar.comparisons.at(text.words, end):
                break
            end += 1
        while end > start and (filler := wording.before(end, "filler")) is not None:
            end = filler
        if start == end or (is_idle(text.written(start, end), text.lexicon) and not text.is_name(start)):
            return None  # "in the end", "with you"
        return TokenSpan(start, end)
