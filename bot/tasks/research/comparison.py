"""Tells passages that say the same from those that contradict each other. Pure."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence, Set
from itertools import combinations
from typing import NamedTuple

from bot.language.research.prose import ResearchWords
from bot.model.prompts.claims import Support
from bot.tasks.research.scope import places_in
from storage.tables.research import Article, Finding

_SAME = 0.7  # of the shorter passage's terms
_CROWDING = 0.4  # what a passage's score loses for each that its site has already supplied
_ON_ONE_POINT, _DENIED = 0.5, 0.6  # of the terms of two sentences
_LEAST_SHARED = 2  # terms, besides those of the topic
_TOLERANCE = 1.1  # between the figures of sentences that are only loosely alike
_LIKE = 0.75  # of the terms of two sentences that differ in little but their figures
_MOST_ROUNDING = 0.05
_YEARS = range(1000, 2200)
_MOST_CLASHES = 5


class _SourcedSentence(NamedTuple):
    support: Support
    site: str
    terms: frozenset[str]
    figures: dict[str, list[float]]  # by unit, in rising order
    years: frozenset[float]
    places: frozenset[str]
    denies: bool


def distinct(
    findings: Sequence[Finding],
    articles: Mapping[int, Article],
    stock: ResearchWords,
    most: int,
    shown: Sequence[str] = (),
) -> list[Finding]:
    """The best, from as many sites as may be, and none that repeats another or one of those `shown`."""
    waiting, kept = list(findings), list[Finding]()
    supplied: Counter[str] = Counter()
    gists = [_gist(quote, stock) for quote in shown]
    while waiting and len(kept) < most:
        best = max(waiting, key=lambda each: each.score - _CROWDING * supplied[articles[each.article_id].site])
        waiting.remove(best)
        terms, facts = gist = _gist(best.quote, stock)
        # Another figure, or a "not", makes it another statement, however alike the words are.
        if not any(_adds_nothing(facts, theirs) and _overlap(terms, other) >= _SAME for other, theirs in gists):
            kept.append(best)
            gists.append(gist)
            supplied[articles[best.article_id].site] += 1
    return kept


def clashes(
    findings: Sequence[Finding], articles: Mapping[int, Article], topic: frozenset[str], stock: ResearchWords
) -> list[tuple[Support, Support]]:
    """Sentences of two pages on one point that give other figures in one unit, or of which one denies it."""
    sentences = [
        _sentence(Support(article_id=finding.article_id, quote=text), articles[finding.article_id].site, stock)
        for finding in findings
        for text in stock.sentences(finding.quote)
    ]
    rated = [(likeness, pair) for pair in combinations(sentences, 2) if (likeness := _clash(*pair, topic))]
    pairs: list[tuple[Support, Support]] = []
    used: set[str] = set()
    for _, (one, other) in sorted(rated, key=lambda each: -each[0]):
        if used.isdisjoint(quotes := {one.support.quote, other.support.quote}):
            used |= quotes
            pairs.append((one.support, other.support))
    return pairs[:_MOST_CLASHES]


def _gist(text: str, stock: ResearchWords) -> tuple[frozenset[str], tuple[set[float | str], bool]]:
    return stock.terms(text), (stock.numbers(text), stock.says(text, "denial"))


def _adds_nothing(facts: tuple[set[float | str], bool], theirs: tuple[set[float | str], bool]) -> bool:
    return facts[0] <= theirs[0] and facts[1] == theirs[1]


def _overlap(terms: frozenset[str], other: frozenset[str]) -> float:
    return len(terms & other) / max(min(len(terms), len(other)), 1)


def _sentence(support: Support, site: str, stock: ResearchWords) -> _SourcedSentence:
    quote, figures, years = support.quote, defaultdict(list), set()
    for value, unit in sorted(stock.figures(quote)):
        if not unit and value in _YEARS and f"{value:.0f}" in quote:  # a count of that size has a separator
            years.add(value)
        else:
            figures[unit].append(value)
    terms = frozenset(term for term in stock.terms(quote) if term.isalpha()) - stock.terms(
        " ".join(stock.marked("hedges"))
    )
    places = frozenset(places_in(quote, stock))
    return _SourcedSentence(support, site, terms, dict(figures), frozenset(years), places, stock.says(quote, "denial"))


def _clash(one: _SourcedSentence, other: _SourcedSentence, topic: frozenset[str]) -> float:
    """How alike two sentences are in all but what they disagree on; 0 if they don't disagree."""
    shared = one.terms & other.terms
    if not shared or one.support.article_id == other.support.article_id or _are_apart(one.places, other.places):
        return 0
    # One site's pages are often one form filled in for different things.
    if one.site == other.site and one.terms != other.terms:
        return 0
    likeness = 2 * len(shared) / (len(one.terms) + len(other.terms))
    if _are_apart(one.years, other.years):  # they are about different years, unless the year is what they state
        return likeness if likeness >= _LIKE and not (one.figures or other.figures) else 0
    pairs = {unit: (one.figures[unit], other.figures[unit]) for unit in one.figures.keys() & other.figures.keys()}
    if likeness >= _LIKE and any(_differ(*pair) for pair in pairs.values()):
        return likeness
    if len(shared - topic) < _LEAST_SHARED:
        return 0
    measures = [sorted(pair) for unit, pair in pairs.items() if unit]
    are_far = bool(measures) and all(low[-1] + abs(low[-1]) * (_TOLERANCE - 1) < high[0] for low, high in measures)
    is_denied = one.denies != other.denies and likeness >= _DENIED
    return likeness if is_denied or (are_far and likeness >= _ON_ONE_POINT) else 0


def _are_apart(one: Set[object], other: Set[object]) -> bool:
    return not (one <= other or other <= one)


def _differ(one: list[float], other: list[float]) -> bool:
    """Figures in one unit. Where one sentence has more of them, they may be a range that holds the other's."""
    if len(one) == len(other):
        return not all(map(_may_be_rounded, one, other))
    few, many = sorted((one, other), key=len)
    return not all(many[0] <= each <= many[-1] or any(_may_be_rounded(each, end) for end in many) for each in few)


def _may_be_rounded(one: float, other: float) -> bool:
    """Whether either is the other with fewer digits, as 1,500 is 1,480."""
    rounds = any(round(a, digits) == b for a, b in ((one, other), (other, one)) for digits in range(-12, 7))
    return rounds and math.isclose(one, other, rel_tol=_MOST_ROUNDING)
