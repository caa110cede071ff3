"""A question's tokens, with the words that questions use and the names of one task's columns."""

from collections.abc import Iterator
from functools import cache

from bot.language.lexicon import Lexicon
from bot.language.pages.fields import field_label
from bot.language.phrases import Phrases, table_phrases, token_words
from bot.language.requests.sources import open_request
from bot.language.requests.text import TokenSpan
from bot.notebook.query.columns import Columns
from bot.notebook.query.views import STATUSES

_LONGEST_NAME = 4  # tokens
_KINDS = {"price": "money", "area": "size"}
_MARKERS = (
    *STATUSES,
    "rows",
    "those",
    "asking",
    "showing",
    "listing",
    "count",
    "average",
    "median",
    "sum",
    "order",
    "top",
    "any",
    "degree",
    "reversed",
    "affording",
    "xlsx",
    "csv",
)


def may_be_question(text: str, lexicon: Lexicon) -> bool:
    """A quick look for any word that marks one."""
    words = token_words(text)
    return any(any(phrases.scan(words)) for phrases in (_orders(lexicon), *(_cues(lexicon)[cue] for cue in _MARKERS)))


def speaks_of_results(text: str, lexicon: Lexicon) -> bool:
    """Whether it names results or ranks them, which can be told with no task at hand."""
    words, cues = token_words(text), _cues(lexicon)
    return any(any(each.scan(words)) for each in (_orders(lexicon), *(cues[cue] for cue in (*STATUSES, "rows"))))


class QuestionTokens:
    """Positions count tokens, and a phrase is found only while no reader has taken it."""

    def __init__(self, text: str, columns: Columns) -> None:
        self.text, self.sources = open_request(text, columns.lexicon)
        self.heard: set[str] = set()  # the cues that were taken
        self._cues, self._orders = _cues(columns.lexicon), _orders(columns.lexicon)
        self._known = {*columns.headings, "price_per_area", "phone", "email", "website"}
        names = [(column.name, column.field) for column in columns.brief.columns]
        names += [(field_label(field), field) for field in columns.headings]
        names += [(word, "site") for word in columns.lexicon.words("query", "site")]
        self._own = Phrases((token_words(name + ending), field) for ending in ("", "s") for name, field in names)

    def at(self, start: int, *cues: str) -> int | None:
        """The position after the longest phrase of these cues that starts here."""
        found = (self._cues[cue].at(self.text.words, start) for cue in cues)
        return max((hit[1] for hit in found if hit and self.text.stands_alone(start, hit[1])), default=None)

    def before(self, end: int, *cues: str) -> int | None:
        found = (self._cues[cue].before(self.text.words, end) for cue in cues)
        return min((hit[1] for hit in found if hit and self.text.stands_alone(hit[1], end)), default=None)

    def cue_at(self, start: int, *cues: str) -> tuple[str, int] | None:
        end, cue = max((self.at(start, cue) or 0, cue) for cue in cues)
        return (cue, end) if end else None

    def find(self, *cues: str) -> Iterator[tuple[str, TokenSpan]]:
        """Each free phrase from left to right, with its cue."""
        position = 0
        while position < len(self.text):
            if found := self.cue_at(position, *cues):
                yield found[0], TokenSpan(position, found[1])
            position = found[1] if found else position + 1

    def take_all(self, *cues: str) -> list[str]:
        found = list(self.find(*cues))
        for cue, span in found:
            self.text.take(*span)
            self.heard.add(cue)
        return [cue for cue, _ in found]

    def superlatives(self) -> Iterator[tuple[str, TokenSpan]]:
        for meaning, start, end in self._orders.scan(self.text.words):
            inner = (self._orders.at(self.text.words, at) for at in range(start + 1, end))
            if longer := next((each for each in inner if each and each[1] > end), None):  # "is best value"
                meaning, end = longer
            if self.text.stands_alone(start, end) and self.text.word(start - 1) != "at":  # "at most"
                yield meaning, TokenSpan(start, end)

    def graded_adjectives(self) -> Iterator[tuple[str, TokenSpan]]:
        """Orders that no word file lists: "the more cheap", "the bigger one", "from expensive to cheap"."""
        text = self.text
        for at in range(len(text)):
            field, is_lesser = text.adjective_at(at) or ("", False)
            if field not in _KINDS or any(text.grammar.comparisons.at(text.words, n) for n in (at, at + 1)):
                continue
            degree = self.before(at, "degree")
            is_span = text.at(at + 1, "to") and text.adjective_at(at + 2)
            is_picked = text.word(at + 1) == "first" or (text.word(at - 1) == "the" and text.word(at).endswith("er"))
            if (degree is not None or is_span or is_picked) and not text.at(at + 1, "than"):
                yield (
                    f"{_KINDS[field]} {'low' if is_lesser else 'high'}",
                    TokenSpan(at if degree is None else degree, at + 1 + 2 * bool(is_span)),
                )

    def column_at(self, start: int, *, or_any: bool = False) -> tuple[str, int] | None:
        """The field named here, and the position after its name. `or_any` also takes one that the cards lack."""
        text = self.text
        start = text.skip(start, "article")
        own, usual = self._own.at(text.words, start), text.grammar.labels.at(text.words, start)
        is_column = usual and (or_any or usual[0] in self._known) and self.at(start, "filler") != usual[1]
        found = [own, usual if is_column else None]
        return max(
            (hit for hit in found if hit and text.stands_alone(start, hit[1])), key=lambda hit: hit[1], default=None
        )

    def column_before(self, end: int) -> tuple[int, str] | None:
        """Where the name of a column that ends here starts, and its field."""
        named = ((start, self.column_at(start)) for start in range(max(end - _LONGEST_NAME, 0), end))
        return next(((start, hit[0]) for start, hit in named if hit and hit[1] == end), None)

    def count_at(self, position: int) -> int | None:
        word = self.text.word(position)
        if not self.text.is_free(position):
            return None
        if word.isascii() and word.isdigit() and len(word) < 10:
            return int(word)
        spelled = self._cues["numbers"].at([word], 0)
        return int(spelled[0]) if spelled else None


@cache
def _cues(lexicon: Lexicon) -> dict[str, Phrases[str]]:
    table = lexicon.table("query")
    cues = {cue: Phrases((token_words(phrase), cue) for phrase in phrases) for cue, phrases in table.items()}
    return cues | {"numbers": table_phrases(lexicon, "query_counts")}


@cache
def _orders(lexicon: Lexicon) -> Phrases[str]:
    return table_phrases(lexicon, "query_orders")
