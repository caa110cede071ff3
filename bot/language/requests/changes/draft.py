"""A brief while one message changes it, and what the message has shown of itself so far."""

from datetime import date

from bot.language.brief import Brief
from bot.language.criteria import Criterion, Order, Period, Preference, Range, tests_in
from bot.language.lexicon import Lexicon
from bot.language.phrases import plain_words
from bot.language.requests.changes.bounds import holder_of
from bot.language.requests.limits.numbers import limit_at
from bot.language.requests.limits.ranges import field_named
from bot.language.requests.sources import open_request
from bot.language.requests.syntax import starts_limit
from bot.language.requests.text import TokenSpan
from bot.language.requests.topics import measured_by, topic_of
from bot.language.terms import stem

ORDERS = ("change", "set", "raise", "lower", "search", "opener", "wanting")  # what makes a sentence more than talk
LEAD = (*ORDERS, "courtesy", "preamble", "also", "add", "and", "same", "afresh", "instead", "person")
# Around the name of a criterion or a column.
PADDING = ("article", "definite", "limit", "column", "courtesy", "change", "of", "filler", "also", "minimum", "maximum")


class BriefDraft:
    """With no brief, a reading only finds out whether the message names a change."""

    def __init__(self, brief: Brief | None, text: str, lexicon: Lexicon, today: date | None = None) -> None:
        self.has_brief = brief is not None
        self.old = self.brief = brief or Brief(subject="")
        self.request, self.sources = open_request(text, lexicon, today)
        self.topic = measured_by(topic_of(self.brief, lexicon), self.brief.columns)
        self.criteria, self.preferences = list(self.brief.criteria), list(self.brief.preferences)
        self.columns = list(self.brief.columns)
        self.names_change = False
        self.leftover: list[TokenSpan] = []
        self.is_addition = self.request.has("also", "add") and not self.request.has("instead")
        self.is_setting = self.request.has("instead", "set")
        self.is_marked = self.is_addition or self.is_setting or self.request.has("change", "same", "afresh")
        self.has_new_subject = False
        # What a "not ..." or an "instead of ..." points at.
        self.former_bound: tuple[Range, str] | None = None
        self.former_criterion: Criterion | None = None
        self.replaces_subject = self.replaces_place = False

    def change(self, **changes: object) -> None:
        self.brief = self.brief.model_copy(update=changes)
        self.names_change = True

    def done(self, start: int, end: int) -> None:
        self.request.take(start, end)
        self.names_change = True

    def put(self, old: Criterion | None, new: Criterion) -> None:
        if old is not None and old in self.criteria:
            self.criteria[self.criteria.index(old)] = new
        else:
            self.criteria.append(new)

    def lead_end(self, position: int = 0) -> int:
        """Where the message starts to say something, after "Sorry, no, make it"."""
        request = self.request
        while position < len(request) and not starts_limit(request, position):
            after = request.at(position, *LEAD)
            if (request.at(position, "deal", "place_word") or 0) > (after or 0):
                break
            is_no = request.at(position, "lacking") and (
                request.is_break(position + 1) or request.at(position + 1, "change")
            )
            if not (after or is_no or request.is_break(position)):
                break
            position = after or position + 1
        return position

    def names(self, words: TokenSpan, criterion: Preference) -> bool:
        """Whether the words mean this criterion, by its attribute, its value, its field or its number."""
        request = self.request
        limit = next(filter(None, (limit_at(request, position) for position in range(*words))), None)
        if limit and not limit.is_year:
            return isinstance(criterion, Range) and holder_of(limit.quantity, [criterion]) is not None
        said, field = stems(request.written(*words)), field_named(request, words)
        field = self.topic.money if field == "price" else field
        for test in [criterion] if isinstance(criterion, Order) else tests_in(criterion):
            own = stems(" ".join(getattr(test, part, "") for part in ("attribute", "value", "name", "text")))
            is_its_date = isinstance(test, Period) and (field in ("date", "year") or bool(said & own))
            if (said and said <= own) or is_its_date or (field and getattr(test, "field", "") == field):
                return True
        return False


def stems(text: str) -> set[str]:
    return {stem(word.removesuffix("ing").removesuffix("ed")) for word in plain_words(text)}
