"""Whether a message states a keyword, or only denies it, asks about it, or makes it depend on something."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from bot.language.lexicon import Lexicon, fold
from bot.language.phrases import Phrases, plain_words

_TABLE = "assertions"
_SENTENCE = re.compile(r"(?:[^.!?\n]|(?<=\w)\.(?=\w))+[.!?\s]*")
_CLAUSE_BREAK = re.compile(r"[,;:()—–]|\s-+\s|(?=¿)")
_WORD = re.compile(r"[^\W_]+(?:\+\+|#|['’]t\b)?")
_STRUCK_OR_QUOTED = re.compile(r"~~?[^~\s][^~\n]*(?<=\S)~~?|^>.*$", re.MULTILINE)
_TAG_WORDS = 3  # "approved, isn't it?" asks about the word, and "approved, can you order them today?" does not
_KEYWORD = "(keyword)"


@dataclass(frozen=True)
class _Clause:
    words: list[str]
    marks: list[tuple[str, int, int]]  # each concept in it, with its start and end

    def has(self, *concepts: str, start: int = 0, end: int | None = None) -> bool:
        return any(
            concept in concepts and start <= at < (len(self.words) if end is None else end)
            for concept, at, _ in self.marks
        )

    def opens_with(self, *concepts: str) -> bool:
        """Words such as "but only" may come first."""
        reached = 0
        for concept, start, end in self.marks:
            if start != reached or concept not in (*concepts, "contrast", "only"):
                return False
            if concept in concepts:
                return True
            reached = end
        return False

    @property
    def ends_in_denial(self) -> bool:
        return self.has("late_denial", start=len(self.words) - 1)

    @property
    def is_refusal(self) -> bool:
        """A bare "no", "not yet" or "just kidding"."""
        covered = sum(end - start for concept, start, end in self.marks if concept not in ("idiom", _KEYWORD))
        return covered == len(self.words) and self.has("denial", "late_denial", "retraction")


def mentions(text: str, keyword: str) -> bool:
    wanted = plain_words(keyword)
    return f" {' '.join(wanted)} " in f" {' '.join(plain_words(text))} " if wanted else keyword in text


def states(text: str, keyword: str, lexicon: Lexicon) -> bool:
    text = _STRUCK_OR_QUOTED.sub(" ", text)
    if not mentions(text, keyword) or not plain_words(keyword) or "?" in keyword:
        return mentions(text, keyword)
    # The keyword may hold a "not" or a comma of its own.
    text = _keyword_pattern(keyword, text).sub("\0", unicodedata.normalize("NFC", text))
    phrases = _phrases(lexicon, _languages(_words(f"{text} {keyword}"), lexicon))
    sentences = [
        (list(_clauses(sentence, phrases)), "?" in sentence or "¿" in sentence) for sentence in _SENTENCE.findall(text)
    ]
    for number, (clauses, is_question) in enumerate(sentences):
        following = [clause for later, _ in sentences[number + 1 : number + 2] for clause in later[:1]]
        for place, clause in enumerate(clauses):
            if _KEYWORD in clause.words and _is_stated(clauses, place, following, is_question=is_question):
                return True
    return False


def _is_stated(clauses: list[_Clause], place: int, following: list[_Clause], *, is_question: bool) -> bool:
    clause, later = clauses[place], clauses[place + 1 :]
    at = clause.words.index(_KEYWORD)
    is_denied = clause.has("denial", "late_denial", "prospect", end=at) or clause.has("late_denial", start=at)
    is_denied |= clause.has("denial", start=len(clause.words) - 1)
    is_denied |= any(each.ends_in_denial for each in clauses[: max(place - 1, 0)])  # "it is not, so far, approved"
    is_taken_back = any(each.is_refusal for each in [*later, *following][:1])
    has_only_a_tag = sum(len(each.words) for each in later) <= _TAG_WORDS and not any(
        each.has("idiom") for each in later
    )
    is_asked = clause.opens_with("question") or (is_question and has_only_a_tag)
    is_doubtful = clause.has("condition", "doubt") or any(
        each.opens_with("doubt") and len(each.words) <= _TAG_WORDS for each in clauses
    )
    depends = any(each.opens_with("condition") and len(each.words) > 1 for each in clauses)
    return not (is_denied or is_taken_back or is_asked or is_doubtful or depends)


def _clauses(sentence: str, phrases: Phrases[str]) -> Iterator[_Clause]:
    for part in _CLAUSE_BREAK.split(sentence):
        words = _words(part)
        cuts = [start for concept, start, _ in phrases.scan(words) if concept == "contrast"]
        for start, end in zip([0, *cuts], [*cuts, len(words)], strict=True):
            if own := words[start:end]:
                yield _Clause(own, list(phrases.scan(own)))


def _words(text: str) -> list[str]:
    """Accents stay, since "sí" is a yes and "si" an if. "Isn't" is "isnt", and "n'est" is two words."""
    words: list[str] = []
    for piece in text.casefold().split("\0"):
        words += [*(re.sub("['’]", "", word) for word in _WORD.findall(piece)), _KEYWORD]
    return words[:-1]


def _keyword_pattern(keyword: str, text: str) -> re.Pattern[str]:
    """The keyword in each spelling that the text has of its words."""
    written = set(re.findall(r"[^\W_]+(?:\+\+|#)?", unicodedata.normalize("NFC", text)))
    spellings = ([re.escape(each) for each in written if fold(each) == word] for word in plain_words(keyword))
    return re.compile(r"(?<![^\W_])" + r"[\W_]+".join(f"(?:{'|'.join(each)})" for each in spellings) + r"(?![^\W_])")


def _languages(words: list[str], lexicon: Lexicon) -> frozenset[str]:
    """Those that know the most of these words."""
    scores = {code: sum(word in known for word in words) for code, known in _known_words(lexicon).items()}
    return frozenset(code for code, score in scores.items() if score == max(scores.values()))


@cache
def _known_words(lexicon: Lexicon) -> dict[str, frozenset[str]]:
    return {
        code: frozenset(word for words, _ in _entries(lexicon, code) for word in words) for code in lexicon.languages
    }


@cache
def _phrases(lexicon: Lexicon, likeliest: frozenset[str]) -> Phrases[str]:
    """People mix languages, so all count. But the likeliest says what a word means: Dutch "pas" is no denial."""
    entries = [
        (code not in likeliest, concept == "plain", words, concept)
        for code in lexicon.languages
        for words, concept in _entries(lexicon, code)
    ]
    return Phrases((words, concept) for *_, words, concept in sorted(entries, key=lambda entry: entry[:2]))


def _entries(lexicon: Lexicon, code: str) -> Iterator[tuple[list[str], str]]:
    """Each phrase with its concept. People leave accents out, but a plain word must not hide one that is spelled so."""
    for concept, phrases in lexicon.table(_TABLE, code).items():
        for phrase in phrases:
            yield _words(phrase), concept
            if concept != "plain":
                yield _words(fold(phrase)), concept
