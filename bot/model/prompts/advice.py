"""Asks, once a task, for search queries and vocabulary in the languages of its place."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from pydantic import BaseModel

from bot.language.brief import Advice, Brief, Synonym
from bot.language.lexicon import Lexicon, fold
from bot.language.pages.fields import field_for, field_label
from bot.language.phrases import plain_words
from bot.language.terms import vocabulary_of
from bot.model.client import Inquiry, at_most
from bot.model.effort import Effort
from bot.model.faults import BadReply

_MOST_QUERIES, _MOST_WORDS, _MOST_PAGER_WORDS = 12, 60, 6
_QUERY_CHARS, _WORD_CHARS = 120, 40
_WORD = re.compile(r"[^\W\d_][^<>{}=/\\]+")
_INSTRUCTIONS = (
    "Prepare a web search for the subject in the place. Write in the languages used there.\n"
    "queries: up to 12 varied search queries that find sites that list it, articles on it, or its own sites.\n"
    "subject_words: for each word or phrase of the subject, what listings call it.\n"
    "labels: for each field, its labels on listing pages.\n"
    "next_page: what a link to the next page says."
)


class Translation(BaseModel):
    original: str
    local: list[str] = at_most(4)


class Preparation(BaseModel):
    queries: list[str] = at_most(_MOST_QUERIES)
    subject_words: list[Translation] = at_most(4)
    labels: list[Translation] = at_most(12)
    next_page: list[str] = at_most(_MOST_PAGER_WORDS)


def advice_inquiry(brief: Brief, lexicon: Lexicon, standing_instructions: str) -> Inquiry[Preparation, Advice]:
    material = {"subject": brief.subject, "place": _place(brief), "fields": _fields(brief)} | (
        {"standing_instructions": standing_instructions} if standing_instructions else {}
    )
    return Inquiry("advice", _INSTRUCTIONS, material, Preparation, partial(_checked, brief, lexicon), Effort(1500))


def _place(brief: Brief) -> str:
    return brief.place or "anywhere"


def _fields(brief: Brief) -> list[str]:
    return [field_label(name) for name in brief.needed_fields if name != "link"]


def _checked(brief: Brief, lexicon: Lexicon, answer: Preparation) -> Advice:
    queries = (" ".join(query.split()) for query in answer.queries if query.isprintable())
    synonyms = [*_subject_words(brief, lexicon, answer.subject_words), *_labels(brief, lexicon, answer.labels)]
    # A weak model fills every slot with the question's own words, and "area" would then mean the subject.
    shown = set(map(fold, [_place(brief), *_fields(brief)]))
    synonyms = [each for each in synonyms if fold(each.word) not in shown or _is_own_name(each)]
    pager = [word for word in _words(answer.next_page) if fold(word) not in shown]
    advice = Advice(
        queries=tuple(dict.fromkeys(query for query in queries if 2 < len(query) <= _QUERY_CHARS))[:_MOST_QUERIES],
        synonyms=tuple(dict.fromkeys(synonyms))[:_MOST_WORDS],
        next_page=tuple(pager)[:_MOST_PAGER_WORDS],
    )
    if not (advice.queries or advice.synonyms):
        raise BadReply("it gave no usable query or word")
    return advice


def _is_own_name(synonym: Synonym) -> bool:
    meant = field_label(synonym.means) if synonym.is_label else synonym.means
    return fold(synonym.word).removesuffix("s") == fold(meant).removesuffix("s")


def _subject_words(brief: Brief, lexicon: Lexicon, translations: list[Translation]) -> Iterator[Synonym]:
    """A word that the word files know keeps its meaning, so a model can't turn houses into plots."""
    subject, vocabulary = set(plain_words(brief.subject)), vocabulary_of(lexicon)
    stems = subject | {word.removesuffix("s") for word in subject}
    for translation in translations:
        if (meant := plain_words(translation.original)) and stems.issuperset(meant):
            for word in _words(translation.local):
                wording = vocabulary.read(word)
                is_new = not wording.terms and not vocabulary.fillers.issuperset(wording.words)
                if is_new and not subject.issuperset(plain_words(word)):
                    yield Synonym(word=word, means=" ".join(meant))


def _labels(brief: Brief, lexicon: Lexicon, translations: list[Translation]) -> Iterator[Synonym]:
    fields = {fold(field_label(name)): name for name in brief.needed_fields}
    for translation in translations:
        if field := fields.get(fold(translation.original)):
            unknown = (word for word in _words(translation.local) if field_for(word, lexicon) is None)
            yield from (Synonym(word=word, means=field, is_label=True) for word in unknown)


def _words(texts: Iterable[str]) -> Iterator[str]:
    words = (" ".join(text.split()).rstrip(":") for text in texts)
    return (word for word in words if len(word) <= _WORD_CHARS and word.isprintable() and _WORD.fullmatch(word))
