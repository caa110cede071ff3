"""Decides whether a page's records belong to the task. Pure."""

import re
from functools import cached_property

from bot.criteria.layouts import Binding
from bot.criteria.rows import listing_of
from bot.extraction.page import Page, Record
from bot.language.brief import Brief
from bot.language.lexicon import fold
from bot.tasks.brief_fit import BriefMatcher, Fit
from bot.tasks.listings.frontier import RANKS
from bot.tasks.listings.navigation.relevance import Relevance, path_of
from bot.web.addresses import site_of, url_key

LISTING_CHARS = 300
FEW, SEVERAL, MANY = 3, 8, 25  # records

_ON_EVERY_LIST = ("title", "link", "section")
_MOST_WEIGHED = 400  # records, spread over the page
_MENU_WORDS = 2
_MOST_SECTIONS, _SECTION_WORDS = 60, 4
_FOR_FACTS, _FOR_VALUES, _FOR_SUBJECT, _FOR_LINK, _FOR_LENGTH = 40, 15, 15, 10, 19
_LONG_LIST = 100
_COUNT, _COUNT_CHARS = re.compile(r"(?<![\d,.$€£-])\d{1,3} ([^\W\d]{3,}s)\b"), 120


def link_of(record: Record) -> str | None:
    return str(record.cells["link"].value) if "link" in record.cells else None


def states_facts(record: Record) -> bool:
    return any(name not in _ON_EVERY_LIST and not cell.weak for name, cell in record.cells.items())


class Appraisal:
    """Of one page, against the brief."""

    def __init__(self, page: Page, brief: Brief, judge: BriefMatcher, relevance: Relevance) -> None:
        self._page, self._brief, self._judge, self._relevance = page, brief, judge, relevance
        self._facts = judge.fact_count
        self._records = page.records[:: len(page.records) // _MOST_WEIGHED + 1]
        self._listing = listing_of(page)

    @cached_property
    def fit(self) -> Fit:
        return self._judge.fit(self._listing)

    @property
    def is_paged(self) -> bool:
        return bool(self._page.next_url or self._page.navigation.control)

    @property
    def is_off_subject(self) -> bool:
        """Whether its records are known to be something else."""
        return bool(self._subjects) and all(subject is False for subject in self._subjects)

    @property
    def is_rich(self) -> bool:
        """Whether its records say more than their names."""
        return 2 * sum(map(states_facts, self._records)) > len(self._records)

    @property
    def lacks_facts(self) -> bool:
        return any(count < self._facts for count in self._stated)

    def suits(self, *, given: bool) -> bool:
        """Whether its records are candidates, and not a menu, a blog, a directory or another trade's goods.

        A page that the user has `given` gets the benefit of the doubt.
        """
        page = self._page
        if given and page.kind == "list" and len(page.records) >= FEW:
            return True
        facts, stated = self._facts, self._stated
        is_notice = page.navigation.is_bare and len(page.records) < FEW and not (any(stated) if facts else self.is_rich)
        if not page.records or is_notice:
            return False
        if page.kind == "item":
            return (self._subjects[0] is True or given) and (stated[0] > 0 or not facts or (given and self.is_rich))
        if given:
            return True
        if facts and not any(stated) and (self._points_elsewhere() or self._is_menu()):
            return False
        if self.fit.subject or any(self._subjects):
            return any(stated) or self.fit.listing or not facts or (self.fit.subject and self._is_long_and_rich)
        # No word says what these are, but they have the fields that were asked for.
        return any(
            subject is None and (2 * count > facts or (count and self._judge.is_of_kind(record, self._listing)))
            for record, subject, count in zip(self._records, self._subjects, stated, strict=True)
        )

    @property
    def names_subject(self) -> bool:
        """By its heading or its address. A site's name in the title is on every page."""
        return self._judge.fit(f"{self._page.heading} | {path_of(self._page.url)}").subject

    @property
    def is_more_of_the_same(self) -> bool:
        """Whether its heading names no other sort of thing, as "Archive" and "2021" don't, or its records say so."""
        heading = self._page.heading
        is_plain = not heading or any(map(str.isdigit, heading)) or bool(self._relevance.words.mentions(heading))
        named = sum(self._judge.fit(_title(record)).subject for record in self._records)
        is_akin = self._relevance.shares_subject(heading) or self._judge.fit(heading).listing or self.fit.place
        return is_plain or is_akin or 2 * named > len(self._records)

    @property
    def is_long(self) -> bool:
        return self.is_paged or len(self._records) >= MANY

    @property
    def has_facts(self) -> bool:
        return any(self._stated)

    @property
    def has_most_facts(self) -> bool:
        return self._share_of_facts > 0.5

    @cached_property
    def better_in_menu(self) -> set[str]:
        """The pages that the site's menu calls by the subject, if this one shows little sign of it."""
        if self.has_most_facts or self.fit.subject:
            return set()
        page = self._page
        menu = (link for link in page.links if not link.in_content and site_of(link.url) == site_of(page.url))
        named = (link for link in menu if len(link.text.split()) <= _MENU_WORDS and self._judge.fit(link.text).subject)
        return {link.url for link in named if url_key(link.url) != url_key(page.url)}

    @property
    def is_directory(self) -> bool:
        """Whether it only names other sites, which would have to give what was asked."""
        return bool(self._facts) and not self.has_facts and self._points_elsewhere()

    @property
    def is_plausible(self) -> bool:
        """Whether it may be what is sought, under other words."""
        has_sign = self._share_of_facts >= 0.5 or any(self._subjects) or self._has_values
        return len(self._records) >= FEW and has_sign and not self.is_off_subject

    def rank(self, *, is_promised: bool) -> int:
        """Among a site's plausible lists. The lowest is the likeliest."""
        score = (
            _FOR_FACTS * self._share_of_facts + _FOR_VALUES * self._has_values + _FOR_SUBJECT * self._share_on_subject
        )
        score += _FOR_LINK * is_promised
        return RANKS - 1 - int(score + _FOR_LENGTH * min(len(self._page.records) / _LONG_LIST, 1))

    @property
    def may_be_index(self) -> bool:
        """Whether it is a run of short names that lead to the site's own pages, as categories and items both are."""
        page, site = self._page, site_of(self._page.url)
        if page.kind != "list" or page.next_url or len(page.records) > _MOST_SECTIONS:
            return False
        if all(site_of(link_of(record) or "") == site and self._counts_items(record) for record in page.records):
            return True
        if self._share_of_facts > 0.25:
            return False
        sections = [
            record
            for record in page.records
            if site_of(link_of(record) or "") == site and 0 < len(_title(record).split()) <= _SECTION_WORDS
        ]
        return len(sections) >= 0.8 * len(page.records) and not any(map(_states_figures, sections))

    def _counts_items(self, record: Record) -> bool:
        """As "2024: 24 grants" does, for one who seeks grants."""
        counts = _COUNT.finditer(record.text[:_COUNT_CHARS].replace(_title(record), "", 1))
        return any(self._judge.fit(count[1]).subject for count in counts)

    @property
    def shows_items(self) -> bool:
        """Whether it lists what is sought by its records alone. Its heading and address may echo an index's."""
        named = sum(self._judge.fit(_title(record)).subject for record in self._records)
        is_list = self._page.kind == "list" and len(self._records) > 1
        is_linked = 2 * sum(link_of(record) is not None for record in self._records) > len(self._records)
        return is_list and (self._share_of_facts >= 0.5 or (is_linked and 2 * named > len(self._records)))

    @cached_property
    def _binding(self) -> Binding:
        return self._judge.binding_of(self._records)

    @cached_property
    def _subjects(self) -> list[bool | None]:
        return [self._judge.is_on_subject(record, self._listing, self._binding) for record in self._records]

    @cached_property
    def _stated(self) -> list[int]:
        """How many of the asked columns and criteria each record has for sure."""
        return [self._judge.facts_in(record, self._binding) for record in self._records]

    @property
    def _share_of_facts(self) -> float:
        return sum(self._stated) / max(self._facts * len(self._stated), 1)

    @property
    def _share_on_subject(self) -> float:
        return self._subjects.count(True) / max(len(self._subjects), 1)

    @property
    def _is_long_and_rich(self) -> bool:
        return len(self._records) >= SEVERAL and self.is_rich

    @cached_property
    def _has_values(self) -> bool:
        texts = (f"{_title(record)} {record.text}" for record in self._records)
        return any(self._relevance.names_value(text) or self._relevance.is_place_in(text) for text in texts)

    def _is_menu(self) -> bool:
        """Whether bare names are a site's sections. Items would have a pager, or be of one kind and not repeat it."""
        if self._page.next_url or not any(self._subjects) or all(map(_states_figures, self._records)):
            return False
        names = list(filter(None, map(_title, self._records)))
        sections = sum(self._judge.fit(name).listing or fold(self._brief.subject) in fold(name) for name in names)
        return 2 * sections > len(names) or (not self.fit.subject and not all(self._subjects))

    def _points_elsewhere(self) -> bool:
        site = site_of(self._page.url)
        outward = {url for record in self._records if (url := link_of(record)) and site_of(url) != site}
        return 2 * len(outward) > len(self._records)


def _title(record: Record) -> str:
    return str(record.cells["title"].value) if "title" in record.cells else ""


def _states_figures(record: Record) -> bool:
    """A section may give one, its number of items."""
    return sum(not isinstance(cell.value, str) for cell in record.cells.values()) > 1
