"""How well a link, an option or a record's words fit the brief. Pure."""

import re
from functools import cache, lru_cache
from urllib.parse import unquote, urlsplit

from bot.criteria.words import grammar_of
from bot.extraction.page import PageLink
from bot.language.brief import Brief
from bot.language.criteria import Criterion, Feature, Period, Place, Value, tests_in
from bot.language.lexicon import Lexicon
from bot.language.pages.navigation import navigation_words
from bot.language.phrases import Phrases, plain_words
from bot.tasks.brief_fit import BriefMatcher

_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_SUBJECT, _PLACE, _VALUE, _WORD, _LISTING, _ELSEWHERE = 4, 2, 2, 1, 1, -3


class Relevance:
    def __init__(self, brief: Brief, lexicon: Lexicon, judge: BriefMatcher) -> None:
        self.fit, self.words = judge.fit, navigation_words(lexicon)
        self._grammar, self._never = grammar_of(lexicon, brief.language), _never(lexicon)
        self.stems = lru_cache(maxsize=4096)(self._stems)
        tests = [test for criterion in brief.criteria for test in tests_in(criterion)]
        self._periods = [test for test in tests if isinstance(test, Period)]
        self._subject = self.stems(brief.subject)
        self._values = [stems for test in tests if (stems := self.stems(_value_of(test)))]
        self._place = self.stems(brief.place or "")
        self._demanded = [self._place, *(self.stems(_value_of(each)) for each in brief.criteria)]

    def score(self, link: PageLink) -> int:
        """Above zero, it fits."""
        text = f"{link.text} {path_of(link.url)}"
        fit = self.fit(text)
        return (
            (_SUBJECT * fit.subject or _WORD * self.shares_subject(link.text))
            + _PLACE * fit.place
            + _VALUE * self.names_value(link.text)
            + _LISTING * (fit.listing or "all" in self.words.opens(link.text))
            + _ELSEWHERE * fit.elsewhere
        )

    def names_subject(self, link: PageLink) -> bool:
        return self.fit(f"{link.text} {path_of(link.url)}").subject

    def shares_subject(self, text: str) -> bool:
        return not self._subject.isdisjoint(self.stems(text))

    def is_part_of_subject(self, text: str) -> bool:
        """Whether it names the subject or has only its words, as "Tomatoes" has those of "organic tomatoes"."""
        return self.fit(text).subject or frozenset() < self.stems(text) <= self._subject

    def names_value(self, text: str) -> bool:
        """Whether it has all the words of a value, a feature or a place among the criteria."""
        return any(value <= self.stems(text) for value in self._values)

    def is_place_in(self, text: str) -> bool:
        return bool(self._place) and self._place <= self.stems(text)

    def is_asked_for(self, label: str) -> bool:
        """Whether a tag or a category says something that the brief asks about."""
        stems = self.stems(label)
        is_part = bool(stems) and (stems < self._subject or any(stems <= value for value in self._values))
        return is_part or self.names_value(label) or self.fit(label).place

    def is_demanded(self, label: str) -> bool:
        """Whether it is exactly a value that rows must have, so that a filter on it loses none."""
        return bool(stems := self.stems(label)) and stems in self._demanded

    def is_in_period(self, label: str) -> bool:
        """Whether it names a year that a criterion allows."""
        if not (found := _YEAR.search(label)):
            return False
        year, ends = int(found[0]), [(period.first, period.last) for period in self._periods]
        return any(getattr(first, "year", year) <= year <= getattr(last, "year", year) for first, last in ends)

    def is_off_limits(self, link: PageLink) -> bool:
        """Whether it does something, or is a page that no list is on."""
        parts = urlsplit(link.url)
        if any("deed" in self.words.mentions(unquote(text)) for text in (parts.path, parts.query)):
            return True
        text = f"{link.text} {unquote(parts.path)}"
        return any(self._never.scan(plain_words(text))) and not self.shares_subject(text)

    def _stems(self, text: str) -> frozenset[str]:
        return frozenset(map(self._grammar.stem, self._grammar.content(plain_words(text))))


def path_of(url: str) -> str:
    return unquote(urlsplit(url).path)


def _value_of(test: Criterion) -> str:
    return test.value if isinstance(test, Value) else test.name if isinstance(test, Feature | Place) else ""


@cache
def _never(lexicon: Lexicon) -> Phrases[bool]:
    return Phrases((plain_words(phrase), True) for phrase in lexicon.words("link_words", "never"))
