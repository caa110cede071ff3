"""Says how well a link, a heading or a page's list fits a brief. Pure."""

from dataclasses import dataclass
from datetime import date
from functools import cache, lru_cache

from bot.criteria.evaluator import Evaluator
from bot.criteria.groups import chosen_records
from bot.criteria.layouts import Binding
from bot.criteria.places import PlaceCheck
from bot.criteria.rows import Row
from bot.extraction.page import Record
from bot.language.brief import Brief
from bot.language.lexicon import Lexicon
from bot.language.phrases import Phrases, plain_words
from bot.language.places import Where

_ANY_DAY = date(2000, 1, 1)  # no date is tested here
_UNBOUND = Binding()


@dataclass(frozen=True, slots=True)
class Fit:
    subject: bool  # it names what is sought
    place: bool  # it names the place, or a part of it
    elsewhere: bool  # it names only other places
    listing: bool  # it promises a list: "All offers", or a section that holds what is sought
    boilerplate: bool  # "About us", "Privacy", "Sign in"


class BriefMatcher:
    def __init__(self, brief: Brief, lexicon: Lexicon) -> None:
        self._evaluator, self._link_words = Evaluator(brief, lexicon, _ANY_DAY), _link_words(lexicon)
        self._subject, self._kinds = self._evaluator.subject, self._evaluator.subject.kinds
        self._place: PlaceCheck | None = self._evaluator.place
        self._fit = lru_cache(maxsize=2048)(self._find_fit)

    def chosen(self, records: list[Record]) -> list[Record]:
        """The records of those of a page's lists that the brief is about."""
        return chosen_records(self._evaluator, records)

    def binding_of(self, records: list[Record]) -> Binding:
        return self._evaluator.bind(self._evaluator.layout_of(records))

    @property
    def fact_count(self) -> int:
        return self._evaluator.fact_count

    def facts_in(self, record: Record, binding: Binding) -> int:
        return self._evaluator.facts_in(record, binding)

    def is_on_subject(self, record: Record, listing: str, binding: Binding = _UNBOUND) -> bool | None:
        answers = {finding.holds for finding in self._subject.findings(Row(record, listing), binding)[:-1]}
        return False if False in answers else None if None in answers else True

    def is_of_kind(self, record: Record, listing: str) -> bool:
        """Whether it is a chair, say, even if nothing tells that it is an ergonomic one."""
        item = self._kinds.item(Row(record, listing))
        return bool(self._kinds.subject.kinds and self._kinds.kind(item, is_named=False).holds)

    def fit(self, text: str) -> Fit:
        """For a link's words and path, or a page's title."""
        return self._fit(text.partition("\n")[0])

    def _find_fit(self, text: str) -> Fit:
        marks = {meaning for meaning, _, _ in self._link_words.scan(plain_words(text))}
        subject, asked = self._kinds.is_named_in(text), self._place
        places = asked.area.of_prose(text) if asked else frozenset()
        place = Where.INSIDE in places or bool(asked and asked.area.takes_remote and asked.is_remote(text))
        return Fit(
            subject=subject,
            place=place,
            elsewhere=Where.OUTSIDE in places and not place,
            listing="listing" in marks or self._kinds.is_wider(text),
            boilerplate="never" in marks or ("boilerplate" in marks and not subject),
        )


@cache
def _link_words(lexicon: Lexicon) -> Phrases[str]:
    table = lexicon.table("link_words")
    return Phrases((plain_words(phrase), meaning) for meaning, phrases in table.items() for phrase in phrases)
