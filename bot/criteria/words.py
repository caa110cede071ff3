"""Compares words up to inflection, and finds a phrase's words in a text."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import snowballstemmer
from rapidfuzz.distance import Indel

from bot.language.lexicon import LEXICONS_KEPT, Lexicon, fold
from bot.language.phrases import plain_words
from bot.language.terms import BREAK, IDIOM, WordPart, family_of, is_a, vocabulary_of, words_of

_STEMMERS = {"de": "german", "en": "english", "es": "spanish", "fr": "french"}
_SHARED_START = 3  # letters that any two forms of a word have in common
_VARIANT_LETTERS, _VARIANT_EDITS = 5, 2
_SPELLINGS = (("our", "or"), ("gue", "g"), ("tre", "ter"), ("mme", "m"), ("nce", "nse"), ("is", "iz"), ("ll", "l"))
_SHIP = re.compile(r"(?<=\w{6})ships?$")  # an internship is an intern's
_COMPOUND_END = 5  # letters; "bahn" ends too many words
_NUMBERED, _ORDINAL_ENDINGS = 10, {1: "st", 2: "nd", 3: "rd"}
_FEWEST_INITIALS = 3
_TEXTS_KEPT = 4096


class WordRules:
    """What one language's requests and any language's pages say besides their content."""

    def __init__(self, lexicon: Lexicon, language: str) -> None:
        def marked(concept: str, code: str | None = None) -> frozenset[str]:
            return frozenset(map(fold, lexicon.words("criteria", concept, code)))

        self.lexicon, self.language, self.vocabulary = lexicon, language, vocabulary_of(lexicon)
        self.small = marked("small", language) | {BREAK}
        self.any_small = marked("small") | self.vocabulary.small_words
        self.light, self.padding = marked("light"), marked("padding")
        self.negations = marked("not") | self.vocabulary.negations
        self.denials, self.denying_prefixes = marked("denied"), marked("denying_prefix")
        self.lacking, self.nearby, self.doubts = marked("lacking"), marked("nearby"), marked("doubt")
        self.marks, self.stocked = marked("marks"), marked("stocked")
        self.in_state, self.out_of_state = marked("in_state"), marked("out_of_state")
        self.yes, self.no, self.unknown = marked("yes"), marked("no"), marked("unknown")
        self.ordinals, self.purposes, self.agents = marked("ordinals"), marked("for"), marked("by")
        # "Of" joins two words only in Dutch.
        own_joiners = frozenset(map(fold, lexicon.words("subjects", "and", language)))
        self.joiners = self.vocabulary.joiners - self.vocabulary.marked("prepositions") | own_joiners
        self._denying = self.negations | self.denials | self.no | self.lacking
        self.either, self.grades = marked("or"), marked("grade")
        self._stemmer = _STEMMERS.get(language, "english")
        self._equals: dict[str, list[str]] = {}
        self.countries: dict[str, str] = {}  # by their adjectives
        for country, adjectives in lexicon.table("demonyms").items():
            for adjective in map(fold, adjectives):
                self._equate(adjective, fold(country))
                self.countries.setdefault(adjective, country)
        for noun, shortened in lexicon.table("counted").items():
            for short in shortened:
                self._equate(noun, short)
        for number, word in enumerate(lexicon.words("criteria", "numbers", language), 1):
            self._equate(word, str(number))
        for number, word in enumerate(lexicon.words("criteria", "ordinals", "en")[:_NUMBERED], 1):
            self._equate(word, f"{number}{_ORDINAL_ENDINGS.get(number, 'th')}")
        self.stem = lru_cache(maxsize=20_000)(self._stem)
        self.is_form = lru_cache(maxsize=50_000)(self._is_form)

    def content(self, words: Sequence[str]) -> list[str]:
        """Without the small words, unless there is nothing else."""
        return [word for word in words if word not in self.small] or [word for word in words if word != BREAK]

    def may_deny(self, text: str) -> bool:
        return not self._denying.isdisjoint(plain_words(text))

    def choices(self, text: str) -> list[str]:
        """The parts of "this or that"."""
        either = "|".join(map(re.escape, self.lexicon.words("criteria", "or", self.language)))
        return re.split(rf"\s+(?:{either})\s+", text) if either else [text]

    def stand_ins(self, word: str) -> list[str]:
        """A country for its adjective, a figure for its word, "pp" for "pages", and the reverse."""
        is_regional = word.endswith("an") and len(word) > _COMPOUND_END + 1  # "Bavarian"
        return self._equals.get(word) or [word[:-1]] * is_regional

    def _equate(self, word: str, other: str) -> None:
        self._equals.setdefault(word, []).append(other)
        self._equals.setdefault(other, []).append(word)

    def _stem(self, word: str) -> str:
        # A stemmer keeps state, and this is called from several threads.
        return str(snowballstemmer.stemmer(self._stemmer).stemWord(word))

    def _is_form(self, word: str, other: str) -> bool:
        """Whether the two differ only in inflection, or as British and American spelling do."""
        if word == other or (word.removesuffix("s") == other.removesuffix("s") and min(len(word), len(other)) > 1):
            return True
        if word[:_SHARED_START] != other[:_SHARED_START] or not (word.isalpha() and other.isalpha()):
            return False
        if self.stem(word) == self.stem(other) or _SHIP.sub("", word).rstrip("s") == _SHIP.sub("", other).rstrip("s"):
            return True
        if min(len(word), len(other)) < _VARIANT_LETTERS or Indel.distance(word, other) > _VARIANT_EDITS + 1:
            return False
        return _respelled(word) == _respelled(other)


def _start(word: str) -> str:
    """What all its forms begin with."""
    return (word.removesuffix("s") or word)[:_SHARED_START]


def _respelled(word: str) -> str:
    for british, american in _SPELLINGS:
        word = word.replace(british, american)
    return word.removesuffix("s")


@lru_cache(maxsize=4 * LEXICONS_KEPT)
def grammar_of(lexicon: Lexicon, language: str | None) -> WordRules:
    return WordRules(lexicon, language or "en")


class PhraseHit(NamedTuple):
    """Where a text has some of a phrase's words. `bits` has a bit for each word of the phrase that it stands for."""

    bits: int
    start: int
    end: int


class Phrase:
    """The telling words of a user's phrase. A page may have them inflected, or in words that a word file equates."""

    def __init__(self, text: str, grammar: WordRules) -> None:
        self.text, self.grammar = text, grammar
        wording = grammar.vocabulary.read(text)
        initials = {fold(word) for word in text.split()[1:] if len(word) == 1 and word.isupper()}
        places = [at for at, word in enumerate(wording.words) if word not in grammar.small or word in initials]
        places = [at for at in places if wording.words[at] not in grammar.light] or places
        places = places or [at for at, word in enumerate(wording.words) if word != BREAK]
        self.words = [wording.words[at] for at in places]
        names = {fold(word) for word in re.findall(r"\w+", text) if word[0].isupper() and grammar.language != "de"}
        self.proper = sum(1 << at for at, word in enumerate(self.words) if word in names)  # the bits of a name in it
        self.all = (1 << len(self.words)) - 1
        self._stand_ins = [(1 << at, other) for at, word in enumerate(self.words) for other in grammar.stand_ins(word)]
        self._stand_ins += [(self.all, other) for other in grammar.stand_ins(fold(text)) if len(self.words) > 1]
        if not grammar.light.isdisjoint(wording.words):  # "pets allowed" is about pets, whatever else it may mean
            wording, places = grammar.vocabulary.read(" ".join(self.words)), list(range(len(self.words)))
        # A make alone must not stand for its trait, as "Tesla" would for any electric car.
        makes = {term.start for term in wording.terms if not term.language}
        self.concepts = [
            (sum(1 << n for n, at in enumerate(places) if term.start <= at < term.end), term.concept)
            for term in wording.terms
            if term.part is WordPart.WHOLE and family_of(term.concept) != IDIOM
            if not term.is_kind and not (term.language and term.start in makes)
        ]
        capitals = "".join(word[0] for word in text.split() if word[0].isupper())
        is_long_name = self.proper == self.all and len(capitals) >= _FEWEST_INITIALS
        self._initials = capitals if is_long_name else ""  # lists shorten the name of an organisation to these
        self._starts = tuple({_start(word) for word in (*self.words, *(other for _, other in self._stand_ins))})
        self.hits = lru_cache(maxsize=_TEXTS_KEPT)(self._hits)

    def bits(self, text: str) -> int:
        """Which of its words a text has, whether it affirms or denies them."""
        found = 0
        for hit in self.hits(text):
            found |= hit.bits
        return found

    def named(self, bits: int) -> str:
        return self.text if bits == self.all else " ".join(w for at, w in enumerate(self.words) if bits >> at & 1)

    def _hits(self, text: str) -> tuple[PhraseHit, ...]:
        folded = fold(text)
        has_start = any(start in folded for start in self._starts)
        hits = list(self._spelled(words_of(text))) if has_start else []
        if self._initials and self._initials in text:
            hits += [
                PhraseHit(self.all, at, at + 1)
                for at, word in enumerate(words_of(text))
                if word == fold(self._initials)
            ]
        for term in self.grammar.vocabulary.read(text).terms if self.concepts else ():
            hits += [
                PhraseHit(bits, term.start, term.end) for bits, wanted in self.concepts if is_a(term.concept, wanted)
            ]
        return tuple(hits)

    def _spelled(self, words: Sequence[str]) -> Iterator[PhraseHit]:
        is_form, own = self.grammar.is_form, self.words
        joins = self.grammar.language == "de"
        for at, word in enumerate(words):
            if not word.startswith(self._starts) and not joins:
                continue
            pair = "".join(words[at : at + 2])
            for n, wanted in enumerate(own):
                if word == wanted or is_form(wanted, word):
                    yield PhraseHit(1 << n, at, at + 1)
                elif len(word) >= _SHARED_START and pair != word and wanted.rstrip("s") == pair.rstrip("s"):
                    yield PhraseHit(1 << n, at, at + 2)  # "bee hives"
                elif n + 1 < len(own) and word.rstrip("s") == (wanted + own[n + 1]).rstrip("s"):
                    yield PhraseHit(3 << n, at, at + 1)
                elif joins and len(wanted) >= _COMPOUND_END and word.endswith(self.grammar.stem(wanted)):
                    yield PhraseHit(1 << n, at, at + 1)
            for bits, other in self._stand_ins:
                if " ".join(words[at : (end := at + other.count(" ") + 1)]) == other:
                    yield PhraseHit(bits, at, end)
