"""The words of each language, read from data files that a user can extend."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Iterator
from copy import deepcopy
from functools import cache
from pathlib import Path

BUILT_IN = Path(__file__).parent / "words"
_ACCENTS = re.compile("[\u0300-\u036f\xad]")

LEXICONS_KEPT = 8  # a task may have one of its own, and what is compiled from each takes megabytes

Table = dict[str, list[str]]  # concept -> the words for it


class WordFileError(Exception):
    """A word file can't be used. The message names the file and the fix."""


def fold(text: str) -> str:
    """Drop case, accents and spare white space, so that spellings compare equal."""
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return " ".join(text.casefold().split())


class Lexicon:
    """Words by language, table and concept. It never changes, so what is compiled from it can be cached."""

    def __init__(self, files: Iterable[Path]) -> None:
        self._languages: dict[str, dict[str, Table]] = {}
        for file in files:
            tables = self._languages.setdefault(file.name.partition(".")[0].lower(), {})
            for table, concept, words in _entries(file):
                tables.setdefault(table, {}).setdefault(concept, []).extend(words)

    def extended(self, entries: Iterable[tuple[str, str, str]]) -> "Lexicon":
        """A copy with more words, each given as table, concept and word."""
        copy = deepcopy(self)
        for table, concept, word in entries:
            copy._languages["en"].setdefault(table, {}).setdefault(concept, []).append(word)
        return copy

    @property
    def languages(self) -> list[str]:
        return list(self._languages)

    def table(self, name: str, language: str | None = None) -> Table:
        """A table's words as written, in one language or in all."""
        merged: Table = {}
        for code, tables in self._languages.items():
            if language in (None, code):
                for concept, words in tables.get(name, {}).items():
                    merged.setdefault(concept, []).extend(words)
        return merged

    def all_phrases(self) -> Iterator[str]:
        for tables in self._languages.values():
            for table in tables.values():
                for words in table.values():
                    yield from words

    def words(self, table: str, concept: str, language: str | None = None) -> list[str]:
        languages = (tables for code, tables in self._languages.items() if language in (None, code))
        return [word for tables in languages for word in tables.get(table, {}).get(concept, ())]


def _entries(file: Path) -> Iterator[tuple[str, str, list[str]]]:
    try:
        tables = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except (OSError, UnicodeError, tomllib.TOMLDecodeError) as error:
        raise WordFileError(f"Can't read the word file {file}: {error}. Save it as TOML in UTF-8.") from error
    for name, table in tables.items():
        if not isinstance(table, dict):
            raise WordFileError(f"In {file}, put '{name}' under a heading such as [labels] or [kinds].")
        for concept, words in table.items():
            if not isinstance(words, list) or not all(isinstance(word, str) and word.strip() for word in words):
                raise WordFileError(f'In {file}, write {name}.{concept} as a list of words: ["one", "two"].')
            yield name, concept, words


def load_lexicon(user_folder: Path | None = None) -> Lexicon:
    """The built-in words, extended by the `LANGUAGE.toml` files in a user's folder."""
    return _lexicon_with(*sorted(user_folder.glob("*.toml")) if user_folder else ())


@cache
def _lexicon_with(*user_files: Path) -> Lexicon:
    return Lexicon((*sorted(BUILT_IN.glob("*.toml")), *user_files))
