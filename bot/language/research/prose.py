"""Running text: its sentences, the terms that carry its topic, and its numbers."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from bot.language.lexicon import LEXICONS_KEPT, Lexicon, fold
from bot.language.phrases import plain_words, tokenize
from bot.language.quantities.amounts import find_quantities
from bot.language.quantities.numerals import numeral_value, numeric_table
from bot.language.terms import stem

PERCENT = "%"
Figure = tuple[float, str]  # a value, and its unit if it has one

_SENTENCE_END = re.compile(
    r"(?P<word>[^\W\d_]{0,12})(?:(?P<mark>[.!?])[\"'”’»)]{0,2} (?=[\"'“‘«¿¡(]?(?P<next>\w))|[。！？।۔])"
)
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
_SUFFIX = re.compile(r"(?<=\w{4})(?:ations?|ed|ly)$")
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]{2,}")  # Thai, Japanese and Chinese
_CURRENCY = re.compile("[€$£¥₹]")


def tidy(text: str) -> str:
    """One line, without the characters that XML can't hold or that turn text around."""
    return " ".join(_INVISIBLE.sub("", text).split())


class ResearchWords:
    """The words of research in one language. In a language with no word file, English stands in."""

    def __init__(self, lexicon: Lexicon, language: str) -> None:
        self.lexicon, self.language = lexicon, language
        own = lexicon.table("research", language)
        self.capitalises_nouns = "capitals" in own
        self._words = {
            concept: frozenset(map(fold, [*words, *own.get(concept, [])]))
            for concept, words in lexicon.table("research", "en").items()
        }
        self._numbers = numeric_table(lexicon, "numbers", language) | numeric_table(lexicon, "multipliers", language)

    def marked(self, concept: str) -> frozenset[str]:
        return self._words[concept]

    def says(self, text: str, concept: str) -> bool:
        words = f" {' '.join(plain_words(text))} "
        return any(f" {phrase} " in words for phrase in self.marked(concept))

    def key_words(self, text: str) -> list[str]:
        """As written, without those that say nothing of a topic."""
        small = self.marked("small")
        written = (word.strip('?!.,;:()"“”¿¡') for word in text.split())
        return [word for word in written if not small.issuperset(plain_words(word)) or (word.isupper() and word[1:])]

    def terms(self, text: str) -> frozenset[str]:
        """Equal for the inflections of a word. A script with no spaces is cut into pairs of characters."""
        small = self.marked("small")
        pairs = (run[at : at + 2] for run in _UNSPACED.findall(text) for at in range(len(run) - 1))
        words = plain_words(_UNSPACED.sub(" ", text))
        stems = (stem(_SUFFIX.sub("", word)) for word in words if word not in small)
        return frozenset((*stems, *pairs, *_CURRENCY.findall(text)))

    def sentences(self, text: str) -> list[str]:
        """Of a tidy text."""
        ends = [end.end() for end in _SENTENCE_END.finditer(text) if self._ends_a_sentence(end)]
        cuts = zip([0, *ends], [*ends, len(text)], strict=True)
        return [sentence for start, end in cuts if (sentence := text[start:end].strip())]

    def _ends_a_sentence(self, end: re.Match[str]) -> bool:
        word = end["word"]
        is_short = (len(word) == 1 and word.isalpha()) or fold(word) in self.marked("abbreviations")
        return not end["mark"] or not (end["next"].islower() or (end["mark"] == "." and is_short))

    def numbers(self, text: str) -> set[float | str]:
        """Every number, in digits or words, as its parts: "3 million" is 3 and 1,000,000. A date stays as written."""
        return set(self._numbers_in(text))

    def _numbers_in(self, text: str) -> Iterator[float | str]:
        mark = next(iter(self.lexicon.words("quantities", "decimal_mark", self.language)), None)
        for word, _, _ in tokenize(text):
            if word[:1].isdigit():
                value = numeral_value(word, mark)
                yield word if value is None else value
            elif word in self.marked("multiples"):
                yield word[:4]
            elif self._numbers.get(word, 1) != 1:  # "one" is mostly no number
                yield self._numbers[word]

    def figures(self, text: str) -> set[Figure]:
        signs = tuple(self.marked("percent"))
        return {
            (each.value, PERCENT if fold(text[each.end : each.end + 16]).startswith(signs) else each.unit or "")
            for each in find_quantities(text, self.lexicon, self.language)
        }


@lru_cache(maxsize=8 * LEXICONS_KEPT)
def research_words(lexicon: Lexicon, language: str | None) -> ResearchWords:
    return ResearchWords(lexicon, language if language in lexicon.languages else "en")


def language_of(text: str, lexicon: Lexicon, default: str = "en") -> str:
    """By its small words."""
    words = Counter(plain_words(text))

    def count(language: str) -> int:
        small = [*lexicon.words("research", "small", language), *lexicon.words("language", "common", language)]
        return sum(words[word] for word in set(map(fold, small)))

    return max([default, *lexicon.languages], key=count)
