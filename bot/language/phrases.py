"""Split text into tokens, and find known phrases among them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

from bot.language.lexicon import Lexicon, fold
from bot.language.memo import remembering

T = TypeVar("T")

_TOKEN = re.compile(
    r"""
      [0-9]{1,3}(?:[ \xa0\u202f\u2009'’][0-9]{3}(?![0-9]))+(?:[.,][0-9]+)?   # 12 900,00
      (?![0-9]|(?<!0[0-9]{2})\ ?(?i:gb|hp|bhp|ps|cv)\b)                       # but not "iPhone 13 128 GB"
    | [0-9]+(?:[.,][0-9]+)*
    | [½¼¾]
    | [^\W\d_](?:[^\W\d_]|[\u0300-\u036f\xad])*(?:[23](?![.,]?[0-9]))?        # a word, or m2
    | \S
    """,
    re.VERBOSE,
)
_WORD = re.compile(r"[^\W_]+(?:\+\+|#)?")
_ASCII_WORD = re.compile(r"[a-z0-9]+(?:\+\+|#)?")
_fold_token = remembering(fold)


class TextToken(NamedTuple):
    word: str  # folded
    start: int
    end: int


def tokenize(text: str) -> list[TextToken]:
    """Numerals, words and single signs, with their places in the text."""
    return [TextToken(_fold_token(found[0]), *found.span()) for found in _TOKEN.finditer(text)]


def token_words(text: str) -> list[str]:
    return list(map(_fold_token, _TOKEN.findall(text)))


def token_spans(text: str) -> tuple[list[str], list[tuple[int, int]]]:
    """What `tokenize` gives, as two lists, which are quicker to make."""
    found = list(_TOKEN.finditer(text))
    return list(map(_fold_token, map(re.Match.group, found))), list(map(re.Match.span, found))


def plain_words(text: str) -> list[str]:
    """Folded words with no punctuation, except the signs that belong to a name such as C++."""
    return _ASCII_WORD.findall(text.lower()) if text.isascii() else _WORD.findall(fold(text))


class Phrases(Generic[T]):
    """Finds the longest known phrase at a position. Of two meanings of one phrase, the first given is kept."""

    def __init__(self, entries: Iterable[tuple[Sequence[str], T]]) -> None:
        self._meanings: dict[tuple[str, ...], T] = {}
        self._longest: dict[str, int] = {}  # by first word
        for words, meaning in entries:
            if words:
                self._meanings.setdefault(tuple(words), meaning)
                self._longest[words[0]] = max(self._longest.get(words[0], 0), len(words))

    def opens_with(self, word: str) -> bool:
        return word in self._longest

    def whole(self, words: Sequence[str]) -> T | None:
        return self._meanings.get(tuple(words))

    def at(self, words: Sequence[str], start: int) -> tuple[T, int] | None:
        """The meaning of the phrase that starts here, and the position after it."""
        if not 0 <= start < len(words) or words[start] not in self._longest:
            return None
        for end in range(min(len(words), start + self._longest[words[start]]), start, -1):
            if (key := tuple(words[start:end])) in self._meanings:
                return self._meanings[key], end
        return None

    def before(self, words: Sequence[str], end: int, reach: int = 6) -> tuple[T, int] | None:
        """The meaning of the longest phrase that ends here, and its start."""
        for start in range(max(0, end - reach), end):
            if words[start] in self._longest and (key := tuple(words[start:end])) in self._meanings:
                return self._meanings[key], start
        return None

    def scan(self, words: Sequence[str]) -> Iterator[tuple[T, int, int]]:
        """Each phrase from left to right, without overlaps: its meaning, start and end."""
        reached, openers = 0, self._longest
        for position, word in enumerate(words):
            if word in openers and position >= reached and (found := self.at(words, position)):
                meaning, reached = found
                yield meaning, position, reached


def table_phrases(lexicon: Lexicon, table: str, language: str | None = None) -> Phrases[str]:
    """A table's concepts by their tokens. One language's meanings come first, then English, then the rest."""
    return Phrases(
        (token_words(phrase), concept)
        for code in languages_from(lexicon, language)
        for concept, phrases in lexicon.table(table, code).items()
        for phrase in phrases
    )


def languages_from(lexicon: Lexicon, first: str | None) -> list[str]:
    return sorted(lexicon.languages, key=lambda code: (code != first, code != "en", code))
