"""The words that stand around a fact, compiled from the word files."""

import re
from collections.abc import Iterable
from functools import lru_cache

from bot.language.lexicon import LEXICONS_KEPT, Lexicon, fold
from bot.language.phrases import Phrases, plain_words
from bot.language.terms import vocabulary_of


class Cues:
    def __init__(self, lexicon: Lexicon) -> None:
        self._table = lexicon.table("thing_cues")
        self._patterns: dict[str, re.Pattern[str]] = {}
        self.pages, self.fields = _phrases(lexicon, "thing_pages"), _phrases(lexicon, "thing_fields")
        vocabulary = vocabulary_of(lexicon)
        self.small_words = vocabulary.small_words
        self.legal_forms = vocabulary.marked("legal_forms")
        self._sure_forms = {tuple(plain_words(form)) for form in lexicon.words("pages", "legal_form")}

    def either(self, *concepts: str) -> str:
        """An expression for any phrase of these concepts, as whole words in any case."""
        return any_phrase(phrase for concept in concepts for phrase in self._table[concept])

    def pattern(self, template: str) -> re.Pattern[str]:
        """An expression in which <concept> stands for that concept's phrases."""
        if template not in self._patterns:
            filled = re.sub(r"(?<!\?P)<([a-z_ ]+)>", lambda slot: self.either(*slot[1].split()), template)
            self._patterns[template] = re.compile(filled)
        return self._patterns[template]

    def says(self, concepts: str, text: str) -> bool:
        """Whether the text has a phrase of one of these concepts, which spaces part."""
        return self.pattern(f"<{concepts}>").search(text) is not None

    def is_all(self, concepts: str, text: str) -> bool:
        return self.pattern(rf"\W*(?:<{concepts}>\W*)+").fullmatch(text) is not None

    def is_legal_form(self, word: str) -> bool:
        """As "Ltd" and "S.p.A." surely are, and "Co" and "Spa" need not be."""
        return tuple(plain_words(word)) in self._sure_forms

    def name_words(self, name: str) -> list[str]:
        """Without "Ltd", "&" and the like, so that the spellings of a name compare equal."""
        undotted = re.sub(r"(?<=\b\w)\.(?=\w\b)|['’]", "", name)
        words = [word for word in plain_words(undotted) if word != "and"]
        return [word for word in words if word not in self.legal_forms] or words


cues_of = lru_cache(maxsize=LEXICONS_KEPT)(Cues)


def any_phrase(phrases: Iterable[str]) -> str:
    spellings = {spelling for phrase in phrases for spelling in (phrase.lower(), fold(phrase))}
    options = (_expression(each) for each in sorted(spellings, key=lambda each: (-len(each), each)))
    return rf"(?<!\w)(?i:{'|'.join(options)})"


def _expression(phrase: str) -> str:
    written = re.escape(phrase).replace(r"\*", r"\w{0,30}").replace("'", "['’]")
    return rf"{written}(?!\w)" if phrase[-1].isalnum() or phrase[-1] == "*" else written


def _phrases(lexicon: Lexicon, table: str) -> Phrases[str]:
    entries = lexicon.table(table).items()
    return Phrases((plain_words(phrase), concept) for concept, phrases in entries for phrase in phrases)
