"""A sentence as terms: spelled out, with slips mended, stemmed, and with one key for all words of one meaning."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

import snowballstemmer
from rapidfuzz import process
from rapidfuzz.distance import OSA

from bot.language.lexicon import Lexicon, fold
from bot.language.phrases import Phrases, plain_words

CONTENT, LIGHT, PADDING = 1.0, 0.15, 0.0  # how much a word tells

_TOKEN = re.compile(
    r"#?[^\W_]+(?:(?:['’.:/@_+=?&%-]|://)[^\W_]+)*(?:(?<=[^\W_])/(?!\S))?"
    r"|[\u2600-\u27bf\U0001f300-\U0001f3fa\U0001f400-\U0001faff]"
)
_DRAWN_OUT = re.compile(r"([^\W\d])\1{2,}")
_STEMMERS = {
    "en": "english",
    "es": "spanish",
    "de": "german",
    "fr": "french",
    "it": "italian",
    "pt": "portuguese",
    "nl": "dutch",
}
_MENDED_WORDS = 40  # of a message; a longer one is no short order
_SHORTEST_SLIP = 3  # letters
_LONG_WORD = 6  # from here on, a wrong or a spare letter seldom makes another word
_VERY_LONG_WORD = 9


@dataclass(frozen=True)
class SentenceTerm:
    word: str  # folded, spelled out and mended
    key: str
    stem: str  # of the word as it was typed, since a name is never mended
    weight: float
    start: int
    end: int
    is_mended: bool = False

    @property
    def number(self) -> int | None:
        digits = self.word.removeprefix("#")
        return int(digits) if digits.isascii() and digits.isdigit() and len(digits) < 10 else None


class Dialect:
    """The words of chat in one language."""

    def __init__(self, lexicon: Lexicon, language: str) -> None:
        self._lexicon, self.language = lexicon, language
        self._words = lexicon.table("chat_words", language)
        self._distinct = frozenset(map(fold, self._words.get("distinct", ())))
        spellings = lexicon.table("chat_spellings", language)
        self._spellings = {_plain(short): fold(full).split() for full, shorts in spellings.items() for short in shorts}
        synonyms = lexicon.table("chat_synonyms", language)
        meanings = [(phrase, "_".join(self._stems(name))) for name in synonyms for phrase in (name, *synonyms[name])]
        meanings += [(phrase, "_".join(self._stems(phrase))) for phrases in self._words.values() for phrase in phrases]
        cues = lexicon.table("chat_cues", language)
        self._cues = {cue: Phrases((self._stems(phrase), cue) for phrase in phrases) for cue, phrases in cues.items()}
        self._shortened = frozenset(cues.get("shortened", ()))
        self._keys = Phrases((self._stems(phrase), key) for phrase, key in meanings)
        self._weights = dict.fromkeys(self.keys("light"), LIGHT) | dict.fromkeys(self.keys("padding"), PADDING)
        places = lexicon.table("chat_places", language)
        self.places = {self.key(phrase): int(place) for place, phrases in places.items() for phrase in phrases}
        tables = (lexicon.table(name, language) for name in ("examples", "chat_words", "chat_synonyms", "chat_cues"))
        phrases = (phrase for table in tables for phrases in table.values() for phrase in phrases)
        self._spelled = sorted({word for phrase in (*phrases, *synonyms) for word in plain_words(phrase)})
        self._spelled_set = frozenset(self._spelled)

    def terms(self, text: str, *, mend: bool = False) -> list[SentenceTerm]:
        words: list[SentenceTerm] = []
        for token in _TOKEN.finditer(text):
            typed = _plain(token[0])
            word = self._mended(typed) if mend and len(words) < _MENDED_WORDS else typed
            for part in self._spelled_out(word):
                stem = self.stem(part)
                own = stem if word == typed else self.stem(typed)
                words.append(SentenceTerm(part, stem, own, CONTENT, *token.span(), is_mended=word != typed))
        stems, terms, position = [word.key for word in words], [], 0
        while position < len(words):
            key, end = self._keys.at(stems, position) or (stems[position], position + 1)
            word = " ".join(each.word for each in words[position:end])
            weight = self._weights.get(key, LIGHT if mend and self._is_adverb(word) else CONTENT)
            terms.append(replace(words[position], word=word, key=key, weight=weight, end=words[end - 1].end))
            position = end
        return terms

    def endings(self, concept: str) -> tuple[str, ...]:
        return tuple(self._words.get(concept, ()))

    def longhand(self, word: str) -> str:
        """For "u" and "gimme". A capital, as in "U Bahn", may be a name."""
        full = self.spelled_out(word)
        return full if full in self._shortened else word

    def spelled_out(self, word: str) -> str:
        """Empty unless it is a short form."""
        return " ".join(self._spellings.get(word if len(word) == 1 else word.lower(), ()))

    def knows(self, text: str) -> bool:
        """Whether its word files have every word."""
        return all(word in self._spelled_set for word in plain_words(text))

    def has_cue(self, cue: str, terms: Sequence[SentenceTerm], *, opening: bool = False) -> bool:
        """Whether they hold a phrase of this list in `chat_cues`, or open with one."""
        stems = [self.stem(word) for term in terms for word in term.word.split()]
        phrases = self._cues.get(cue)
        return phrases is not None and bool(phrases.at(stems, 0) if opening else any(phrases.scan(stems)))

    def stem(self, word: str) -> str:
        return f"={word}" if word in self._distinct else _stem(word, self.language)

    @cache  # noqa: B019 (a dialect lasts as long as its lexicon)
    def keys(self, concept: str) -> frozenset[str]:
        """Those of a list in `chat_words`."""
        return frozenset(self.key(phrase) for phrase in self._words.get(concept, ()))

    def key(self, phrase: str) -> str:
        stems = self._stems(phrase)
        return self._keys.whole(stems) or "_".join(stems)

    def _stems(self, phrase: str) -> list[str]:
        return [self.stem(part) for token in _TOKEN.findall(phrase) for part in self._spelled_out(_plain(token))]

    def _spelled_out(self, word: str) -> list[str]:
        return self._spellings.get(word) or [word.removesuffix("'s")]

    def _is_adverb(self, word: str) -> bool:
        """One that no example has, such as "roughly", only colours a sentence."""
        return (
            len(word) >= _LONG_WORD and word.endswith(self.endings("adverb_endings")) and word not in self._spelled_set
        )

    def _mended(self, word: str) -> str:
        known = _known_words(self._lexicon)
        if word in known or word in self._spellings or not word.isalpha() or len(word) < _SHORTEST_SLIP:
            return word
        if word.endswith(self.endings("participle_endings")) and self.stem(word) in self._spelled_set:
            return word
        if _DRAWN_OUT.search(word):
            shorter = (_DRAWN_OUT.sub(letters, word) for letters in (r"\1", r"\1\1"))
            return next((each for each in shorter if each in self._spelled_set or each in self._spellings), word)
        most = 2 if len(word) >= _VERY_LONG_WORD else 1
        near = process.extract(word, self._spelled, scorer=OSA.distance, score_cutoff=most)
        if any(self.stem(meant) == self.stem(word) and word.startswith(meant[:-1]) for meant, _, _ in near):
            return word
        return next((meant for meant, _, _ in near if _is_slip(word, meant)), word)


def _is_slip(typed: str, meant: str) -> bool:
    """Letters swapped, dropped or doubled. In a short word, any other difference makes another word: shop, stop."""
    if sorted(typed) == sorted(meant):
        return True
    if typed[0] != meant[0]:
        return False
    is_doubled = len(typed) > len(meant) and re.sub(r"(.)\1", r"\1", typed) == re.sub(r"(.)\1", r"\1", meant)
    return len(typed) < len(meant) or is_doubled or len(meant) >= _LONG_WORD


def _plain(token: str) -> str:
    return fold(token).replace("’", "'")


@lru_cache(maxsize=20_000)
def _stem(word: str, language: str) -> str:
    if language not in _STEMMERS or not word.isalpha():
        return word
    return str(snowballstemmer.stemmer(_STEMMERS[language]).stemWord(word))


@cache
def _known_words(lexicon: Lexicon) -> frozenset[str]:
    """A word that any word file has is no slip."""
    return frozenset(plain_words(" ".join(lexicon.all_phrases())))


@cache
def dialects(lexicon: Lexicon) -> list[Dialect]:
    """English first, since it wins a tie."""
    spoken = [language for language in lexicon.languages if lexicon.table("examples", language)]
    return [Dialect(lexicon, language) for language in sorted(spoken, key=lambda language: language != "en")]
