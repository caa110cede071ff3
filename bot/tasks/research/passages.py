"""Picks the passages of a text that bear on a question, and the branch that each belongs to. Pure."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

from bot.language.lexicon import Lexicon
from bot.language.places import Where
from bot.language.research.prose import ResearchWords, research_words
from bot.language.research.questions import topic_of
from bot.model.quotes import without_orders
from bot.tasks.research.scope import Scope
from bot.tasks.research.texts import Text
from storage.tables.research import Branch

_SHORTEST, _USUAL, _LONGEST = 50, 320, 700  # characters
_PER_PAGE, _PER_BRANCH = 12, 3
_LEAST_COVERED = 0.6  # of a topic's terms, by a page
_LEAST_NAMED = 0.3  # of them, by a passage that fits a branch
_ENOUGH_TERMS = 5  # of a long question
_TOP_SCORE = 4  # that words can earn
_ENDINGS = tuple('.!。！।۔"”’»)')


@dataclass(frozen=True)
class PickedPassage:
    branch_id: int
    quote: str
    score: float


class PassagePicker:
    def __init__(self, question: str, language: str | None, branches: Sequence[Branch], lexicon: Lexicon) -> None:
        self._lexicon, self._first = lexicon, branches[0].id
        self._branch_ids, self.titles = [branch.id for branch in branches], [branch.title for branch in branches]
        stock = research_words(lexicon, language)
        self._topic = stock.terms(topic_of(question, stock))
        self._scope = Scope([question, *(branch.title for branch in branches)], stock)
        queries = [stock.terms(query) for branch in branches for query in branch.queries.splitlines()]
        # A model's queries may be in another language, and each side of a comparison is a topic of its own.
        self._topics = [self._topic, *(terms for terms in queries if terms and not self._topic <= terms)]
        cues = {branch.id: stock.terms(branch.cues) for branch in branches}
        is_side = {key: bool(terms) and terms <= self._topic for key, terms in cues.items()}
        self._cues = {key: terms if is_side[key] else terms - self._topic for key, terms in cues.items()}
        self._sides = [key for key in cues if is_side[key]]
        self._sharers = Counter(term for terms in self._cues.values() for term in terms)

    def fits(self, words: str, language: str) -> bool:
        """Whether a link's words name the topic or a branch."""
        return not research_words(self._lexicon, language).terms(words).isdisjoint({*self._topic, *self._sharers})

    def picks(self, text: Text, *, is_given: bool) -> list[PickedPassage]:
        """A page that the user gave is taken to be on the topic."""
        stock = research_words(self._lexicon, text.language)
        passages = [(heading, quote, stock.terms(quote)) for heading, quote in _passages(text, stock, self._scope)]
        in_title = stock.terms(text.title)
        on_page = in_title.union(*(terms for _, _, terms in passages))
        topic = self._topic if _covers(on_page, self._topic) else max(self._topics, key=lambda t: _share(on_page, t))
        if not (is_given or _covers(on_page, topic)):
            return []
        is_about_it = is_given or _covers(in_title, topic)
        found = []
        for heading, quote, terms in passages:
            branch_id, fit = self._branch(terms, stock.terms(heading))
            named = _share(terms, topic)
            has_cue = not terms.isdisjoint(self._cues[branch_id])
            if _covers(terms, topic) or (is_about_it and (named or has_cue)) or (has_cue and named >= _LEAST_NAMED):
                has_figure = any(map(str.isdigit, quote))
                score = 2 * named + min(fit, 2) / 2 + _share(in_title, topic) / 2 + has_figure / 2
                found.append(PickedPassage(branch_id, quote, round(score - _leans(quote, stock) / 2, 3)))
        return _best(found)

    def candidates(self, text: Text, picks: Sequence[PickedPassage], most_chars: int) -> list[str]:
        """The passages that a model chooses from, in the page's order. Of too many, these `picks` and the first."""
        stock, picked = research_words(self._lexicon, text.language), {pick.quote for pick in picks}
        quotes = list(dict.fromkeys(quote for _, quote in _passages(text, stock, self._scope) if without_orders(quote)))
        likeliest = sorted(quotes, key=lambda quote: quote not in picked)
        sizes = accumulate(map(len, likeliest))
        shown = {quote for quote, size in zip(likeliest, sizes, strict=True) if size <= most_chars}
        return [quote for quote in quotes if quote in shown]

    def chosen(self, quotes: Sequence[str], choices: Mapping[int, int]) -> list[PickedPassage]:
        """A model's picks, each a passage's index with its branch's, the best first."""
        return [
            PickedPassage(
                self._branch_ids[branch], quotes[passage], round(_TOP_SCORE * (1 - place / (2 * _PER_PAGE)), 3)
            )
            for place, (passage, branch) in enumerate(choices.items())
        ]

    def _branch(self, terms: frozenset[str], in_heading: frozenset[str]) -> tuple[int, float]:
        fits = {
            key: sum(((term in terms) + (term in in_heading)) / self._sharers[term] for term in sorted(cues))
            for key, cues in self._cues.items()
        }
        best = max(fits, key=lambda key: fits[key] and fits[key] + 2 * (key not in self._sides))
        compares = best in self._sides and sum(fits[key] >= 1 for key in self._sides) > 1
        return self._first if compares else best, fits[best]


def _passages(text: Text, stock: ResearchWords, scope: Scope) -> Iterator[tuple[str, str]]:
    """Runs of whole sentences, each with the heading that it stands under. None is about another place."""
    heading, of_page = "", scope.of_page(text.title, text.paragraphs)
    where = of_page
    for paragraph in text.paragraphs:
        if len(paragraph) < 2 * _SHORTEST and not paragraph.endswith(_ENDINGS):
            heading, where = paragraph, _narrowed(of_page, scope.of(paragraph))
            continue
        for quote in (run for part in _in_scope(paragraph, where, stock, scope) for run in _runs(part, stock)):
            is_prose = quote.endswith(_ENDINGS) and not (quote.endswith("...") or stock.says(quote, "boilerplate"))
            if is_prose and len(quote.encode()) >= _SHORTEST and len(quote) <= _LONGEST:
                yield heading, quote


def _in_scope(paragraph: str, where: Where, stock: ResearchWords, scope: Scope) -> Iterator[str]:
    """The paragraph's stretches that are not about another place. A sentence that names none goes on from the last."""
    start = end = 0
    for sentence in stock.sentences(paragraph):
        opens, where = paragraph.index(sentence, end), _narrowed(where, scope.of(sentence))
        end = opens + len(sentence)
        if where is Where.OUTSIDE:
            yield paragraph[start:opens].strip()
            start = end
    yield paragraph[start:].strip()


def _narrowed(context: Where, named: Where) -> Where:
    return context if named is Where.UNKNOWN else named


def _runs(paragraph: str, stock: ResearchWords) -> Iterator[str]:
    start = end = 0
    for sentence in stock.sentences(paragraph):
        opens = paragraph.index(sentence, end)
        limit = _LONGEST if _leans(sentence, stock) or end - start < _SHORTEST else _USUAL
        if end > start and opens + len(sentence) - start > limit:
            yield paragraph[start:end]
            start = opens
        end = opens + len(sentence)
    yield paragraph[start:end]


def _leans(sentence: str, stock: ResearchWords) -> bool:
    return stock.says(sentence.partition(" ")[0], "leaning")


def _share(terms: frozenset[str], topic: frozenset[str]) -> float:
    return min(len(terms & topic) / max(min(len(topic), _ENOUGH_TERMS), 1), 1)


def _covers(terms: frozenset[str], topic: frozenset[str]) -> bool:
    return _share(terms, topic) >= _LEAST_COVERED


def _best(found: list[PickedPassage]) -> list[PickedPassage]:
    """Each branch's best comes before any branch's second."""
    taken: Counter[int] = Counter()
    ranked = []
    for pick in sorted(dict.fromkeys(found), key=lambda pick: -pick.score):
        taken[pick.branch_id] += 1
        ranked.append((taken[pick.branch_id], pick))
    return [pick for place, pick in sorted(ranked, key=lambda pair: pair[0]) if place <= _PER_BRANCH][:_PER_PAGE]
