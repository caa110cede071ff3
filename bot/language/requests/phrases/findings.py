"""What the phrases of a request have come to so far."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.language.brief import Column
from bot.language.criteria import AnyOf, Criterion, Not, Order, Period, Place, Preference, Range
from bot.language.phrases import plain_words
from bot.language.requests.limits.numbers import Limit
from bot.language.requests.limits.periods import opposite_period
from bot.language.requests.limits.ranges import opposite
from bot.language.requests.phrases.frames import Frame
from bot.language.requests.text import RequestText, TokenSpan
from bot.language.requests.topics import ANYTHING, Topic


class Demand(NamedTuple):
    criterion: Preference
    span: TokenSpan
    is_wish: bool = False  # it orders the rows and rejects none
    limit: Limit | None = None  # as it was worded, if it is on a number
    is_bare: bool = False  # mere words, with nothing to show that they are a demand


class PhraseFindings:
    def __init__(
        self,
        request: RequestText,
        topic: Topic = ANYTHING,
        subject: str = "",
        columns: Sequence[Column] = (),
        *,
        is_searched: bool = True,
    ) -> None:
        self.request, self.topic, self.columns = request, topic, columns
        self.is_searched = is_searched  # then a name after "in" is a place, even if the gazetteer lacks it
        self.demands: list[Demand] = []
        self.place: str | None = None
        self.bare_place: TokenSpan | None = None  # where it stands, if it has no "in"
        self.anywhere = False
        self.deal = ""  # "for sale"
        self.count: int | None = None
        self.is_ranked = False  # "top" was said, so a "by" says by what
        self.ranks_down = False  # it was "bottom"
        self.chatter: list[TokenSpan] = []
        self.is_wishing = False  # from "ideally" to the end of its clause
        self.is_relative = False  # from "that" or "where" to the end of its clause
        self._nouns = {word.rstrip("s") for word in plain_words(subject)}

    def is_subject(self, words: TokenSpan) -> bool:
        """Whether the words only repeat what is sought, as in "no flats under 50 m²"."""
        is_pro_form = self.request.at(words.start, "pro_form", "rows") == words.end
        said = self.request.words[words.start : words.end]
        return is_pro_form or (bool(said) and all(word.rstrip("s") in self._nouns for word in said))

    def is_column(self, words: TokenSpan) -> bool:
        said = plain_words(self.request.written(*words))
        return any(plain_words(column.name) == said for column in self.columns)

    def just_before(self, frame: Frame) -> Demand | None:
        last = self.demands[-1] if self.demands else None
        return last if last and 0 <= frame.start - last.span.end <= 1 else None

    def add(
        self,
        frame: Frame,
        criteria: Sequence[Criterion],
        end: int,
        *,
        is_either: bool = False,
        is_bare: bool = False,
        limit: Limit | None = None,
    ) -> int:
        """Gives `end` back. "No pets or smoking" denies both, so only what is not denied can be an alternative."""
        if frame.is_negated:
            criteria = [_denied(each) for each in criteria]
        elif is_either and len(criteria) > 1:
            criteria = [AnyOf(options=tuple(criteria))]
        is_bare = is_bare and not self.is_relative
        last = self.just_before(frame) if frame.has("or") and len(criteria) == 1 else None
        if last and not isinstance(last.criterion, Order):
            earlier = _options(last.criterion)
            either = AnyOf(options=(*earlier, *_options(_alike(criteria[0], earlier[-1]))))
            self.demands[-1] = last._replace(criterion=either, span=TokenSpan(last.span.start, end), limit=None)
            return end
        self.demands += [
            Demand(each, TokenSpan(frame.start, end), self.is_wishing, limit, is_bare) for each in criteria
        ]
        return end

    def add_order(self, frame: Frame, order: Order, end: int) -> int:
        self.demands.append(Demand(order, TokenSpan(frame.start, end), is_wish=True))
        return end

    def add_place(self, frame: Frame, place: str, end: int, attribute: str | None = None) -> int:
        """With no attribute, the first place is the request's main one."""
        is_option = frame.has("or") and self.place is None and self.just_before(frame)  # "online or in Europe"
        is_plain = attribute is None and not (frame.is_negated or self.is_wishing or is_option)
        if is_plain and self.place is None:
            self.place = place
        elif is_plain and frame.has("or"):
            self.place = f"{self.place} or {place}"
        else:
            self.add(frame, [Place(attribute=attribute or "", name=place)], end)
        return end


def _options(criterion: Criterion) -> tuple[Criterion, ...]:
    return criterion.options if isinstance(criterion, AnyOf) else (criterion,)


def _alike(criterion: Criterion, earlier: Criterion) -> Criterion:
    """The second half of "built before 1900 or after 2000" is on the same thing as the first."""
    match criterion, earlier:
        case Period(attribute=""), Period(attribute=attribute, field=field):
            return criterion.model_copy(update={"attribute": attribute, "field": field})
        case Range(attribute="", unit=unit), Range(attribute=attribute, field=field) as other if unit == other.unit:
            return criterion.model_copy(update={"attribute": attribute, "field": field})
    return criterion


def _denied(criterion: Criterion) -> Criterion:
    match criterion:
        case Range():
            return opposite(criterion) or Not(criterion=criterion)
        case Period():
            return opposite_period(criterion) or Not(criterion=criterion)
    return Not(criterion=criterion)
