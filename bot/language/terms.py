"""Finds the kinds of things and their traits that a text names, in any inflection and inside compounds.

A concept is a dotted path, "property.home.flat", and is a sort of whatever its path starts with.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from bot.language.lexicon import LEXICONS_KEPT, Lexicon, fold
from bot.language.memo import remembering

BREAK = ","
IDIOM = "idiom"  # the concept of a phrase that means nothing that its words do
_ELECTRIC = "fuel.electric"  # what the "e-" of a vehicle stands for
_TOKEN = re.compile(r"[^\W_]+(?:\+\+|#)?|[,;:|/()\[\]!?•·–—&+]|\s-\s|\.\s")
_SIGNS = {"&": "and", "+": "and"}
_SHORTEST_PART = 4  # of a compound
_LONGEST_WORD = 40
_SHORT_WORD = 6  # up to this length, a word often means something else in another language
_DOUBLED = re.compile(r"([a-z])\1")
_SAME_SOUND = str.maketrans("kzqye", "cccii")
_ENDING = re.compile(r"(?<=\w{3})(?:ies|ing|[aeio]s|en|[aeiosy])$")


class WordPart(Enum):
    """Of a word: "Bootsanhänger" has a boat at its front, and is the trailer at its end."""

    WHOLE = auto()
    FRONT = auto()
    END = auto()


class Term(NamedTuple):
    concept: str
    is_kind: bool  # else a trait
    start: int
    end: int
    language: str  # empty for a name, which is the same in all
    part: WordPart = WordPart.WHOLE


class FoldedWords(NamedTuple):
    words: tuple[str, ...]  # folded, with BREAK for punctuation
    terms: tuple[Term, ...]
    languages: frozenset[str]  # the likeliest

    def of(self, term: Term) -> str:
        return " ".join(self.words[term.start : term.end])


class _TermEntry(NamedTuple):
    words: tuple[str, ...]
    concept: str
    is_kind: bool
    language: str
    part: WordPart = WordPart.WHOLE


def is_a(concept: str, other: str) -> bool:
    return concept == other or concept.startswith(f"{other}.")


def related(concept: str, other: str) -> bool:
    return is_a(concept, other) or is_a(other, concept)


def family_of(concept: str) -> str:
    return concept.partition(".")[0]


def are_rivals(concept: str, other: str) -> bool:
    return family_of(concept) == family_of(other) and not related(concept, other)


@remembering
def words_of(text: str) -> tuple[str, ...]:
    return tuple(word if word[0].isalnum() else _SIGNS.get(word, BREAK) for word in _TOKEN.findall(fold(text)))


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    """For words that no file knows: "beehives" and "beehive" give the same."""
    return _ENDING.sub("", _ENDING.sub("", word)) if word.isalpha() else word


@lru_cache(maxsize=20_000)
def sound(word: str) -> str:
    """A stem without what European languages spell differently, so that "Mikroskop" meets "microscope"."""
    return _DOUBLED.sub(r"\1", word.replace("ph", "f").replace("th", "t").translate(_SAME_SOUND))


class TermVocabulary:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._entries: dict[str, list[_TermEntry]] = {}  # by first word
        self._spellings: dict[tuple[str, str], list[str]] = {}
        self._endings: dict[str, list[tuple[str, str]]] = {"": [("", "s")]}
        self._small_words: dict[str, set[str]] = {}  # word -> its languages
        self._parts: set[tuple[str, str]] = set()  # the words that compounds are made of, with their language
        for language in lexicon.languages:
            self._add_language(language)
        self.head_first = frozenset(code for code in lexicon.languages if self._has_habit(code, "head first"))
        self.joiners, self.negations = self.marked("and"), self.marked("not")
        self.small_words = frozenset(self._small_words)
        self.fillers = self.marked("fillers") | self.small_words | {BREAK}
        self.read = lru_cache(maxsize=4096)(self._read)
        self._bases = lru_cache(maxsize=4096)(self._find_bases)
        self._pairs = lru_cache(maxsize=20_000)(self._find_pairs)
        self._openings = lru_cache(maxsize=20_000)(self._find_openings)

    def marked(self, concept: str) -> frozenset[str]:
        return frozenset(fold(word) for word in self._lexicon.words("subjects", concept))

    def fillers_in(self, languages: Collection[str]) -> frozenset[str]:
        """Those of these languages, or of all if none is given."""
        own = {fold(word) for code in languages for word in self._lexicon.words("subjects", "fillers", code)}
        small = {word for word, codes in self._small_words.items() if not codes.isdisjoint(languages)}
        return frozenset(own | small | {BREAK}) if languages else self.fillers

    def spellings(self, concept: str, language: str) -> list[str]:
        """As written in the word file, the usual one first."""
        return self._spellings.get((concept, language)) or self._spellings.get((concept, ""), [])

    def sorts_of(self, concept: str, language: str) -> list[str]:
        return [other for other, code in self._spellings if code == language and other.rpartition(".")[0] == concept]

    def label(self, concept: str) -> str:
        return next(iter(self.spellings(concept, "en")), concept.rpartition(".")[2].replace("_", " "))

    def _has_habit(self, language: str, habit: str) -> bool:
        return habit in self._lexicon.words("subjects", "habits", language)

    def _add_language(self, language: str) -> None:
        rules = (rule.rpartition(">") for rule in self._lexicon.words("subjects", "endings", language))
        self._endings[language] = [(base, ending) for base, _, ending in rules]
        for concept in ("and", "prepositions", "articles"):
            for word in self._lexicon.words("subjects", concept, language):
                self._small_words.setdefault(fold(word), set()).add(language)
        compounds = self._has_habit(language, "compounds")
        for table in ("kinds", "traits"):
            for concept, phrases in self._lexicon.table(table, language).items():
                for phrase in phrases:
                    if concept.endswith(".*"):
                        names = phrase.split("/")
                        for name in names:
                            self._add(name, concept[:-1] + "_".join(words_of(names[0])), table, "")
                        continue
                    words = self._add(phrase, concept, table, language)
                    if compounds and len(words) == 1 and len(words[0]) >= _SHORTEST_PART:
                        self._parts.add((words[0], language))

    def _add(self, phrase: str, concept: str, table: str, language: str) -> tuple[str, ...]:
        if words := words_of(phrase):
            self._entries.setdefault(words[0], []).append(_TermEntry(words, concept, table == "kinds", language))
            self._spellings.setdefault((concept, language), []).append(phrase)
        return words

    def _find_bases(self, word: str) -> frozenset[tuple[str, str]]:
        """What this may be an inflection of, in each language."""
        bases = {(word, language) for language in self._endings}
        for language, rules in self._endings.items():
            for base, ending in rules:
                if word.endswith(ending) and len(word) - len(ending) >= (4 if base else 3):
                    bases.add((word.removesuffix(ending) + base, language))
        return frozenset(bases)

    def _find_openings(self, word: str) -> tuple[_TermEntry, ...]:
        """The entries that may start with this word, and those of its parts if it is a compound."""
        if word.isdigit():
            return tuple(self._entries.get(word, ()))
        entries = self._starting(word)
        whole = [entry for entry in entries if len(entry.words) == 1]
        if idioms := [entry for entry in whole if entry.concept == IDIOM]:
            return (*idioms, *(entry for entry in entries if len(entry.words) > 1))
        if any(entry.is_kind or not entry.language for entry in whole):
            return entries
        families = {family_of(entry.concept) for entry in whole}
        return (*entries, *(entry for entry in self._split(word) if family_of(entry.concept) not in families))

    def _split(self, word: str) -> list[_TermEntry]:
        cuts = range(_SHORTEST_PART - 1, min(len(word), _LONGEST_WORD) - _SHORTEST_PART + 1)
        at, end = next(((cut, found) for cut in cuts if (found := self._as_part(word[cut:]))), (0, ()))
        front = tuple(entry for entry in self._starting(word[:at]) if len(entry.words) == 1)
        fronts = (self._as_part(word[:cut]) for cut in reversed(cuts) if _SHORTEST_PART < cut <= (at or len(word)))
        front = front or next(filter(None, fronts), ())
        return [
            entry._replace(part=part)
            for part, found in ((WordPart.FRONT, front), (WordPart.END, end))
            for entry in found
        ]

    def _starting(self, word: str) -> tuple[_TermEntry, ...]:
        bases = sorted(self._bases(word))
        return tuple(entry for base, code in bases for entry in self._entries.get(base, ()) if entry.language == code)

    def _as_part(self, word: str) -> tuple[_TermEntry, ...]:
        whole = (entry for entry in self._starting(word) if len(entry.words) == 1)
        parts = tuple(entry for entry in whole if (entry.words[0], entry.language) in self._parts)
        return tuple(entry for entry in parts if entry.concept == IDIOM) or parts

    def _matches(self, words: Sequence[str]) -> Iterator[Term]:
        last = len(words) - 1
        for start, word in enumerate(words):
            if word != BREAK and self._openings(word):
                for entry in self._pairs(word, words[start + 1] if start < last else ""):
                    end = start + len(entry.words)
                    if end <= start + 2 or self._continues(entry, words[start + 2 : end]):
                        yield Term(entry.concept, entry.is_kind, start, end, entry.language, entry.part)

    def _find_pairs(self, word: str, following: str) -> tuple[_TermEntry, ...]:
        """The entries that these two words may open."""
        bases = self._bases(following)
        entries = self._openings(word)
        return tuple(entry for entry in entries if len(entry.words) == 1 or (entry.words[1], entry.language) in bases)

    def _continues(self, entry: _TermEntry, words: Sequence[str]) -> bool:
        pairs = zip(entry.words[2:], words, strict=False)
        is_whole = len(words) == len(entry.words) - 2
        return is_whole and all((base, entry.language) in self._bases(word) for base, word in pairs)

    def _read(self, text: str) -> FoldedWords:
        words = words_of(text)
        found = list(self._matches(words))
        found += [
            Term(_ELECTRIC, False, term.start - 1, term.start, term.language)
            for term in found
            if term.start and words[term.start - 1] == "e" and family_of(term.concept) == "vehicle"
            if f"e-{words[term.start]}" in fold(text)
        ]
        languages = self._languages(words, found)
        phrases = [term for term in found if term.end - term.start > 1]
        terms: dict[tuple[str, int, int], Term] = {}
        for term in found:
            if (phrases and _is_swallowed(term, phrases)) or self._is_false_friend(term, found, words, languages):
                continue
            key = term.concept, term.start, term.end
            if key not in terms or (term.language in languages and terms[key].language not in languages):
                terms[key] = term
        return FoldedWords(words, tuple(terms.values()), languages)

    def _languages(self, words: Sequence[str], found: Sequence[Term]) -> frozenset[str]:
        """Those that know the most of these words."""
        known: dict[str, set[int]] = defaultdict(set)
        for at, word in enumerate(words):
            for code in self._small_words.get(word, ()):
                known[code].add(at)
        for term in found:
            if term.language:
                known[term.language].update(range(term.start, term.end))
        most = max(map(len, known.values()), default=0)
        return frozenset(code for code, places in known.items() if len(places) == most)

    def _is_false_friend(self, term: Term, found: list[Term], words: Sequence[str], languages: frozenset[str]) -> bool:
        """A "solar" is a plot only in Spanish, and "van" no vehicle in Dutch."""
        word = words[term.start]
        if term.language in languages or not term.language or term.end - term.start > 1:
            return False
        if len(word) > _SHORT_WORD and term.part is WordPart.WHOLE:
            return False
        if term.language != "en" or languages & self._small_words.get(word, set()):
            return True
        return any(other.start == term.start and other.language in languages for other in found)


def _is_swallowed(term: Term, phrases: Sequence[Term]) -> bool:
    """A car park is no car and a Land Rover no land, but a software engineer is still an engineer."""
    return any(
        phrase.start <= term.start
        and term.end <= phrase.end
        and phrase.end - phrase.start > term.end - term.start
        and (term.is_kind or family_of(phrase.concept) in (family_of(term.concept), IDIOM))
        for phrase in phrases
    )


@lru_cache(maxsize=LEXICONS_KEPT)
def vocabulary_of(lexicon: Lexicon) -> TermVocabulary:
    return TermVocabulary(lexicon)
