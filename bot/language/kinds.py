"""What a request's subject asks for, and what kind of thing a title offers."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from itertools import pairwise

from bot.language.lexicon import Lexicon, fold
from bot.language.terms import (
    BREAK,
    IDIOM,
    FoldedWords,
    Term,
    TermVocabulary,
    WordPart,
    family_of,
    is_a,
    related,
    sound,
    stem,
    vocabulary_of,
)

DEAL = "deal"
SALE, RENT, WANTED, SOLD = "deal.sale", "deal.rent", "deal.wanted", "deal.sold"
_SOFTWARE, _ENGINEER = "topic.software", "profession.engineer"
_COGNATE_LETTERS = 6
_DENYING_PREFIXES = frozenset({"un", "in", "im", "ir", "non", "dis", "de", "des", "anti", "semi"})
# The titles of these name their topic and seldom their kind: "Warehouse operative" is a job and no warehouse.
_TOPICAL = frozenset({"job", "course", "event", "grant", "company"})


@dataclass(frozen=True)
class Need:
    """One thing that a subject says of its items. Any of its concepts or words meets it."""

    text: str
    concepts: tuple[str, ...] = ()
    stems: tuple[str, ...] = ()
    model_of: str | None = None  # the make whose name it follows, as Corolla follows Toyota
    is_refused: bool = False  # "non-diesel"
    words: tuple[str, ...] = ()  # as the user wrote it, folded; several if any will do


@dataclass(frozen=True)
class SubjectKinds:
    """In "used electric vans for sale", van is the kind, used and electric are needs, and sale is the deal."""

    kinds: tuple[str, ...]  # any of them
    needs: tuple[Need, ...]  # all of them
    deal: str | None
    language: str
    nouns: tuple[str, ...] = ()  # the user's words for the thing itself, whether or not a word file knows them
    asides: tuple[str, ...] = ()  # words such as "open" and "current", which most lists give no meaning

    @property
    def is_topical(self) -> bool:
        return any(map(is_topical, self.kinds))


def is_topical(kind: str) -> bool:
    return family_of(kind) in _TOPICAL


def read_subject(text: str, lexicon: Lexicon, language: str | None = None) -> SubjectKinds:
    vocabulary = vocabulary_of(lexicon)
    wording = vocabulary.read(text)
    if language:
        wording = wording._replace(languages=frozenset({language}))
    # "AM" is a word of its own, and so is "die" outside German.
    capitals = {fold(word) for word in re.findall(r"\w+", text) if word.isupper() and not text.isupper()}
    fillers = vocabulary.fillers_in(wording.languages) - capitals | _elided(text)
    topical = [term for term in wording.terms if _may_head(term) and is_topical(term.concept)]
    heads = _most_specific(_heads(wording, topical, vocabulary) if topical else head_terms(wording, vocabulary))
    noun = _unknown_noun(text, wording, heads, vocabulary, fillers)
    heads = [] if noun else heads
    kinds = tuple(dict.fromkeys(term.concept for term in heads))
    deals = {term.concept for term in wording.terms if family_of(term.concept) == DEAL}
    others = [
        term
        for term in wording.terms
        if family_of(term.concept) not in (DEAL, IDIOM)
        and not any(is_a(kind, term.concept) for kind in kinds)
        and not any(_is_inside(term, other) for other in (*wording.terms, *heads))
    ]
    if any(is_a(term.concept, _SOFTWARE) for term in others):  # where engineer and developer are one trade
        others = [term for term in others if term.concept != _ENGINEER]
    needs = _needs(wording, _most_specific(others), vocabulary, fillers)
    language = "en" if "en" in wording.languages else min(wording.languages, default="en")
    nouns = next((need.words for need in needs if noun in need.words), ()) or tuple(map(wording.of, heads))
    known = {at for term in wording.terms for at in range(term.start, term.end)}
    asides = (
        word for at, word in enumerate(wording.words) if at not in known and word in fillers - vocabulary.small_words
    )
    deal = deals.pop() if len(deals) == 1 and not topical else None
    return SubjectKinds(kinds, needs, deal, language, nouns, tuple(word for word in asides if len(word) > 1))


def _elided(text: str) -> set[str]:
    """The letter that an apostrophe cuts off, as in "women's"."""
    return set(re.findall(r"(?<=\w['’])(s)\b", fold(text)))


def _unknown_noun(
    text: str, wording: FoldedWords, heads: Sequence[Term], vocabulary: TermVocabulary, fillers: Set[str]
) -> str | None:
    """The subject's noun, if no word file knows it: "makers" in "car makers", but not "Golf" in "Volkswagen Golf"."""
    known = {at for term in wording.terms for at in range(term.start, term.end)}
    for between, beyond in (
        pair for head in heads for pair in ((head.start - 1, head.start - 2), (head.end, head.end + 1))
    ):
        is_joined = 0 <= beyond < len(wording.words) and wording.words[between] in vocabulary.joiners & fillers
        if is_joined and beyond not in known and wording.words[beyond].endswith("s"):  # "beers or lemonades"
            return wording.words[beyond]
    phrase: list[int] = []
    for place, word in enumerate(wording.words):
        if phrase and word in fillers & vocabulary.small_words and word not in vocabulary.joiners:
            break
        phrase += [place] if word not in fillers and word.isalpha() else []
    is_head_first = bool(wording.languages) and wording.languages <= vocabulary.head_first
    at = (phrase[0] if is_head_first else phrase[-1]) if phrase else None
    if at is None or (
        at in known and (heads or any(term.start <= at < term.end and not term.language for term in wording.terms))
    ):
        return None
    word = wording.words[at]
    is_common = len(phrase) == 1 or word in map(fold, filter(str.islower, re.split(r"\W+", text)))
    return word if is_common and (not heads or (word.endswith("s") and not is_head_first)) else None


def head_terms(wording: FoldedWords, vocabulary: TermVocabulary) -> list[Term]:
    """What a title is about: the plot in "House plot", the house in "Casa con parcela", both in "House and plot"."""
    words = wording.words
    kinds = [term for term in wording.terms if _may_head(term) and not _is_counted(term, words)]
    return _heads(wording, kinds, vocabulary)


def kinds_named(wording: FoldedWords, vocabulary: TermVocabulary) -> list[str]:
    """Every kind in a heading. A wider kind counts in "Plots and property", but not in "Property: plots"."""
    kinds = [term for term in wording.terms if term.is_kind]
    narrowest = _most_specific(kinds)
    return [
        term.concept
        for term in kinds
        if term in narrowest or not vocabulary.joiners.isdisjoint(wording.words[max(term.start - 1, 0) : term.end + 1])
    ]


def other_model(need: Need, wording: FoldedWords, vocabulary: TermVocabulary) -> str | None:
    """The word that stands where the wanted model's name would."""
    known = {term.start for term in wording.terms}
    for term in wording.terms:
        if term.concept == need.model_of and term.end < len(wording.words) and term.end not in known:
            word = wording.words[term.end]
            is_year = len(word) == 4 and word.startswith(("19", "20")) and word.isdigit()
            is_series = any(wanted.isdigit() and word.startswith(wanted) for wanted in need.stems)  # BMW 3 and 320d
            if not (word in vocabulary.fillers or is_year or is_series):
                return word
    return None


def is_wanted_ad(wording: FoldedWords, vocabulary: TermVocabulary) -> bool:
    """Whether the thing itself is sought, as in "Plot wanted", and not a tenant or a buyer for it."""
    edges = {0, *(edge for head in head_terms(wording, vocabulary) for edge in (head.start, head.end))}
    return any(term.concept == WANTED and not edges.isdisjoint((term.start, term.end)) for term in wording.terms)


def has_stem(wording: FoldedWords, wanted: str) -> bool:
    """Also inside a compound, or written apart: "beehive" is in "Bee hives"."""
    stems = [stem(word) for word in wording.words]
    if wanted in stems or any(stem(one + two) == wanted for one, two in pairwise(wording.words)):
        return True
    if wanted.isdigit():
        return any(word.startswith(wanted) and word[len(wanted) :].isalpha() for word in wording.words)
    if len(wanted) >= _COGNATE_LETTERS and sound(wanted) in map(sound, stems):
        return True
    return len(wanted) >= 5 and any(
        word.startswith(wanted) or (word.endswith(wanted) and word.removesuffix(wanted) not in _DENYING_PREFIXES)
        for word in stems
    )


def opens_kind(word: str, wording: FoldedWords) -> bool:
    """Whether a short word is the front of a kind's name, as "mini" is of "Minibagger"."""
    names = (wording.words[term.start] for term in wording.terms if term.is_kind)
    return len(word) >= 4 and any(name.startswith(word) and len(name) >= len(word) + 4 for name in names)


def is_negated(term: Term, wording: FoldedWords, vocabulary: TermVocabulary) -> bool:
    return term.start > 0 and wording.words[term.start - 1] in vocabulary.negations


def _may_head(term: Term) -> bool:
    return term.is_kind and term.part is not WordPart.FRONT


def _is_inside(term: Term, other: Term) -> bool:
    return other.start <= term.start and term.end <= other.end and other.end - other.start > term.end - term.start


def _is_counted(term: Term, words: Sequence[str]) -> bool:
    """A title's "3 rooms" describes a flat."""
    return term.concept.endswith(".room") and term.start > 0 and words[term.start - 1].isdigit()


def _heads(wording: FoldedWords, kinds: Sequence[Term], vocabulary: TermVocabulary) -> list[Term]:
    if not kinds:
        return []
    heads, rest = [kinds[0]], kinds[1:]
    for term in rest:
        last = heads[-1]
        between = wording.words[last.end : term.start]
        if between and all(word in vocabulary.joiners or word == BREAK for word in between):
            if between == (BREAK,) and vocabulary.joiners.isdisjoint(wording.words[term.end : term.end + 1]):
                heads += [term] if is_a(term.concept, last.concept) else []
            else:
                heads.append(term)
        elif related(term.concept, last.concept):
            heads[-1] = term._replace(concept=max(term.concept, last.concept, key=len), start=last.start)
        elif any(word in vocabulary.small_words or word == BREAK or word[0].isdigit() for word in between):
            break
        elif last.language not in vocabulary.head_first:
            heads[-1] = term
    return heads


def _most_specific(terms: Sequence[Term]) -> list[Term]:
    concepts = {term.concept for term in terms}
    return [term for term in terms if not any(other.startswith(f"{term.concept}.") for other in concepts)]


def _joins(between: Sequence[str], earlier: Sequence[str], vocabulary: TermVocabulary) -> bool:
    """The second choice may repeat the first one's preposition: "de bois ou de pierre"."""
    is_repeated = len(between) == 2 and between[1] in earlier[:-2]
    return (len(between) == 1 or is_repeated) and (between[0] in vocabulary.joiners or between[0] == BREAK)


def _needs(
    wording: FoldedWords, terms: Sequence[Term], vocabulary: TermVocabulary, fillers: Set[str]
) -> tuple[Need, ...]:
    words = wording.words
    known = {at for term in wording.terms for at in range(term.start, term.end)}
    makes = {term.end: term.concept for term in wording.terms if not term.language}
    found = [
        (term.start, term.end, Need(vocabulary.label(term.concept), (term.concept,), words=(wording.of(term),)))
        for term in terms
    ]
    for at, word in enumerate(words):
        if at not in known and word not in fillers and word not in vocabulary.negations:
            found.append((at, at + 1, Need(word, stems=(stem(word),), model_of=makes.get(at), words=(word,))))
    needs: list[Need] = []
    previous_end = 0
    for start, end, need in sorted(found, key=lambda entry: entry[:2]):
        between, previous_end = words[previous_end:start], end
        if not vocabulary.negations.isdisjoint(between):
            need = replace(need, model_of=None, is_refused=True)
        elif needs and _joins(between, words[:start], vocabulary):
            last = needs.pop()
            either = f"{last.text} or {need.text}", last.concepts + need.concepts, last.stems + need.stems
            need = Need(*either, words=last.words + need.words)
        needs.append(need)
    return tuple(dict.fromkeys(needs))
