"""The words of each language that requests can be written in, compiled for reading."""

from functools import cache

from bot.language.lexicon import Lexicon, fold
from bot.language.phrases import Phrases, table_phrases, token_words

_SHARED = ("odd_unit", "not_a_comparison", "place_initials")  # the same in every language
_NO_EVIDENCE = ("name_particle", "traits", "letters")  # of a text's language
# In capitals these are names: "AM stations", "IT jobs". Others, such as NOT and OR, are only stressed.
_SMALL_WORDS = ("preamble", "pronoun", "person", "relative", "copula", "preposition", "modal", "site_verb")
_LONGEST_ACRONYM = 3


class RequestGrammar:
    """One language's words for requests."""

    def __init__(self, lexicon: Lexicon, language: str) -> None:
        concepts = lexicon.table("request", language)
        concepts |= {concept: lexicon.words("request", concept) for concept in _SHARED}
        self.accented = frozenset(concepts.get("accented", []))
        small_words = (word for concept in _SMALL_WORDS for word in concepts.get(concept, []))
        self.acronyms = frozenset(word.upper() for word in small_words if 1 < len(word) <= _LONGEST_ACRONYM)
        self.acronyms |= frozenset(concepts.get("numerals", []))
        # Each phrase, with all its concepts, by its first and by its last word.
        self.cues_from: dict[str, dict[tuple[str, ...], set[str]]] = {}
        self.cues_to: dict[str, dict[tuple[str, ...], set[str]]] = {}
        for concept, phrases in concepts.items():
            for phrase in phrases:
                words = (phrase,) if phrase in self.accented else tuple(token_words(phrase))
                self.cues_from.setdefault(words[0], {}).setdefault(words, set()).add(concept)
                self.cues_to.setdefault(words[-1], {}).setdefault(words, set()).add(concept)
        self.superlatives = frozenset(map(fold, concepts.get("superlative", [])))
        self.ordinals = {fold(word): rank for rank, word in enumerate(concepts.get("ordinals", []))}
        self.vocabulary = {
            word
            for table in ("request", "comparisons", "request_topics", "labels")
            for concept, phrases in lexicon.table(table, language).items()
            if concept not in _NO_EVIDENCE
            for phrase in phrases
            for word in token_words(phrase)
            if word.isalpha()
        }
        self.endings = {kind: tuple(endings) for kind, endings in lexicon.table("request_endings", language).items()}
        adjectives = lexicon.table("request_adjectives", language)
        self.lesser = frozenset(map(fold, adjectives.pop("lesser", [])))
        self.adjectives = {fold(stem): field for field, stems in adjectives.items() for stem in stems}
        self.months = _numbered(lexicon, language, "time_month", "date_month")
        self.weekdays = _numbered(lexicon, language, "time_weekday", "time_weekdays", "date_weekday")
        self.letters = frozenset(concepts.get("letters", []))
        self.traits = frozenset(concepts.get("traits", []))
        self.comparisons = table_phrases(lexicon, "comparisons", language)
        self.afterthoughts = table_phrases(lexicon, "comparisons_after", language)
        self.subjects = _own_and_english(lexicon, language, "request_topics")
        self.labels = _own_and_english(lexicon, language, "criterion_labels", "labels")


def _numbered(lexicon: Lexicon, language: str, *tables: str) -> Phrases[str]:
    entries = (entry for table in tables for entry in lexicon.table(table, language).items())
    return Phrases((token_words(name), number) for number, names in entries for name in names)


def _own_and_english(lexicon: Lexicon, language: str, *tables: str) -> Phrases[str]:
    """Other languages are left out, as a Spanish "solar" is a plot."""
    return Phrases(
        (token_words(phrase), concept)
        for code in dict.fromkeys([language, "en"])
        for table in tables
        for concept, phrases in lexicon.table(table, code).items()
        for phrase in phrases
    )


@cache
def grammars_of(lexicon: Lexicon) -> dict[str, RequestGrammar]:
    languages = sorted(
        lexicon.languages, key=lambda code: (code != "en", code != "es", code)
    )  # the order settles a tie
    return {code: RequestGrammar(lexicon, code) for code in languages if lexicon.table("request", code)}
