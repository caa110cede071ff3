"""Which task, plan, schedule or flow some words refer to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from bot.conversation.situation import Situation, WorkType
from bot.conversation.understanding.terms import CONTENT, Dialect, SentenceTerm
from bot.language.lexicon import Lexicon
from bot.language.phrases import plain_words


@dataclass(frozen=True)
class WorkReference:
    terms: frozenset[SentenceTerm] = frozenset()  # those that it accounts for
    number: int | None = None
    is_named: bool = False  # by a number or by words of its name, though those may fit several
    has_noun: bool = False  # "the reminder"

    @property
    def stands_for_it(self) -> bool:
        """Unlike a bare number, which may be of a row."""
        return self.has_noun or any(term.number is None for term in self.terms)


def refer(
    terms: Sequence[SentenceTerm], work: WorkType, dialect: Dialect, situation: Situation, taken: frozenset[str]
) -> WorkReference:
    """Terms whose key is `taken` say what to do, so they are no part of a name."""
    nouns = [term for term in terms if term.key in dialect.keys(work)]
    if numbered := _numbered(terms, nouns, dialect):
        return WorkReference(frozenset([*nouns, *numbered]), numbered[-1].number, is_named=True, has_noun=bool(nouns))
    free = [term for term in terms if term.weight == CONTENT and term.key not in taken and term not in nouns]
    shared = {
        item.number: [term for term in free if not {term.stem, term.key}.isdisjoint(_name(item.name, dialect))]
        for item in situation.of(work)
    }
    most = max(map(len, shared.values()), default=0)
    named = [number for number, words in shared.items() if words and len(words) == most]
    if not named and (placed := _placed(free, work, dialect, situation, has_noun=bool(nouns))):
        return WorkReference(frozenset([*nouns, placed[0]]), placed[1], is_named=True, has_noun=bool(nouns))
    if not named:
        return WorkReference(frozenset(nouns), has_noun=bool(nouns))
    used = frozenset([*nouns, *shared[named[-1]]])
    return WorkReference(used, named[0] if len(named) == 1 else None, is_named=True, has_noun=bool(nouns))


def _placed(
    terms: Sequence[SentenceTerm], work: WorkType, dialect: Dialect, situation: Situation, *, has_noun: bool
) -> tuple[SentenceTerm, int] | None:
    """The word and the number of "the second reminder". With no noun, the chat must be about such work."""
    items, is_meant = situation.of(work), has_noun or (work is not WorkType.TASK and situation.is_about(work))
    is_meant = is_meant or (work is not WorkType.TASK and any(each.about is work for each in situation.offered))
    for term in terms if is_meant else ():
        if (place := dialect.places.get(term.key)) and abs(place) <= len(items):
            return term, items[place - 1 if place > 0 else place].number
    return None


def _numbered(terms: Sequence[SentenceTerm], nouns: list[SentenceTerm], dialect: Dialect) -> list[SentenceTerm]:
    """The terms of "task number 3", of "#3", or of a number that ends the sentence: "pause 3"."""
    for position, term in enumerate(terms):
        if term.number is None:
            continue
        start = position - 1 if position and terms[position - 1].key in dialect.keys("number") else position
        ends = not any(each.weight for each in terms[position + 1 :])
        follows_light = start > 0 and 0 < terms[start - 1].weight < CONTENT  # "at 5", "it 10"
        if (start and terms[start - 1] in nouns) or term.word.startswith("#") or (ends and not follows_light):
            return list(terms[start : position + 1])
    return []


@lru_cache(maxsize=2000)
def _name(name: str, dialect: Dialect) -> frozenset[str]:
    terms = dialect.terms(f"{name} {' '.join(plain_words(name))}")
    return frozenset(key for term in terms if term.weight == CONTENT for key in (term.key, term.stem))


def stems(text: str) -> frozenset[str]:
    return frozenset(word.removesuffix("s") for word in plain_words(text))


def task_number(text: str, lexicon: Lexicon) -> int | None:
    """Of "task 3" or "#3", anywhere in a text."""
    numbered = _task_number(lexicon).search(text)
    return int(numbered[1]) if numbered else None


def without_task_number(text: str, lexicon: Lexicon) -> str:
    return _task_number(lexicon).sub("", text, count=1).strip()


@cache
def _task_number(lexicon: Lexicon) -> re.Pattern[str]:
    task = "|".join(map(re.escape, lexicon.words("chat_words", "numbered_task")))
    return re.compile(
        rf"(?:\b(?:for|of|in|on) )?(?:\b(?:{task}) ?(?:number |no\.? ?)?#?|(?<!\S)#)([0-9]{{1,9}})\b[:,]?",
        re.IGNORECASE,
    )
