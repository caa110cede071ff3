"""Chooses where to go from a page: to a list, to the rest of one, or on through the site. Pure."""

import re
from dataclasses import dataclass

from bot.extraction.page import Page
from bot.language.brief import Brief
from bot.tasks.listings.form_queries import queries_for
from bot.tasks.listings.frontier import RANKS, Role, Step
from bot.tasks.listings.indexes import Part, Sort, is_under
from bot.tasks.listings.link_policy import MAX_DEPTH, Explorer
from bot.tasks.listings.relevance import Relevance, path_of
from bot.tasks.listings.suitability import SEVERAL, Appraisal
from bot.tasks.listings.trail import Trail, digest_of, shape_of
from bot.web.addresses import site_of
from storage.tables import Visit

_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")


@dataclass(frozen=True)
class Approach:
    """How a page was reached."""

    visit: Visit
    trail: Trail
    is_named: bool  # the user named its site
    is_given: bool  # the user named it, or what it is a part of
    has_list: bool  # its site's list has been found


class Router:
    def __init__(
        self, page: Page, approach: Approach, appraisal: Appraisal, brief: Brief, relevance: Relevance
    ) -> None:
        self._page, self._approach, self._appraisal = page, approach, appraisal
        self._brief, self._relevance, self._depth = brief, relevance, approach.visit.depth + 1
        self.explorer = Explorer(page, self._depth, brief, relevance)

    @property
    def is_on_topic(self) -> bool:
        return self._approach.is_given or self._appraisal.fit.subject

    def from_list(self) -> list[Step]:
        """The other parts of a list that suits, and lists that fit better."""
        approach, explorer, appraisal = self._approach, self.explorer, self._appraisal
        steps = explorer.first_page() + self._sections(self._own_divisions(), self._sibling_trail(takes_all=True))
        if approach.visit.role in (Role.SECTION, Role.FORM) or not self._may_go_deeper:
            return steps
        is_teaser = explorer.is_home and not appraisal.is_paged
        if is_teaser:
            steps += explorer.leads() + (self.searches() if len(self._page.records) < SEVERAL else [])
        elif approach.is_given and approach.visit.role == Role.ENTRY and not explorer.is_home:
            steps += [step for step in explorer.narrower_lists() if is_under(step.url, self._page.url)]
        else:
            steps += explorer.narrower_lists()
        if not appraisal.is_paged and len(self._page.records) < SEVERAL:
            steps += explorer.whole_lists()
        return steps + (self._labelling(takes_all=is_teaser) if approach.is_named else [])

    def from_index(self, entries: list[Part]) -> list[Step]:
        """The entries that the brief names, or all if it names none or the index itself is about the subject."""
        relevance, trail = self._relevance, self._approach.trail
        entries = [part for part in entries if not relevance.fit(part.label).elsewhere]
        if trail.shape and not trail.takes_all:  # the list is known, and only its labels are wanted
            entries = [part for part in entries if relevance.is_asked_for(part.label)]
        elif not (trail.takes_all or self._appraisal.fit.subject):
            entries = [part for part in entries if relevance.fit(part.label).subject] or entries
        is_vouched = bool(trail.shape) or self.is_on_topic
        return self._sections(entries, trail.model_copy(update={"is_vouched": is_vouched, "is_index": False}))

    def from_elsewhere(self) -> list[Step]:
        """From a page that is not the list."""
        approach, explorer = self._approach, self.explorer
        if not self._may_go_deeper or (approach.has_list and approach.visit.role in (Role.GUESS, Role.WALK)):
            return []
        is_hopeful = self.is_on_topic or approach.trail.is_promised
        divisions = explorer.divisions(anywhere=not approach.has_list) if is_hopeful else []
        steps = self._sections(divisions, Trail(is_vouched=approach.is_given, is_promised=True))
        steps += (leads := explorer.leads())
        if approach.has_list:
            return steps
        if is_hopeful:
            steps += explorer.frames() + self.searches()
            if not any(step.trail.is_promised for step in leads):
                tags = [part for part in explorer.groups() if part.sort is Sort.TAG]
                steps += self.from_index(tags) if self._appraisal.fit.subject else []
        if approach.visit.depth == 0 and (approach.is_named or not steps):
            steps += explorer.guesses(is_named=approach.is_named)
        return steps + (explorer.walk() if approach.is_named else [])

    def searches(self) -> list[Step]:
        """The page's first GET form that the brief can fill in, as addresses."""
        page = self._page
        for form in sorted(page.navigation.forms, key=lambda form: not form.choices):
            is_usable = form.method == "get" and site_of(form.action) == site_of(page.url)
            if is_usable and (queries := queries_for(form, self._brief, self._relevance)):
                unfiltered = digest_of(page) if page.records else ""
                return [
                    Step(
                        form.address(query.values),
                        Role.FORM,
                        self._depth,
                        trail=Trail(
                            section=", ".join(query.labels), is_promised=query.names_subject, unfiltered=unfiltered
                        ),
                    )
                    for query in queries
                ]
        return []

    @property
    def _may_go_deeper(self) -> bool:
        return self._approach.is_named or self._depth <= MAX_DEPTH

    def _own_divisions(self) -> list[Part]:
        """A user who names one year's page means that year."""
        approach, explorer = self._approach, self.explorer
        is_teaser = explorer.is_home and not self._appraisal.is_paged
        parts = explorer.divisions(anywhere=False) if is_teaser or not explorer.is_home else []
        if approach.is_given and approach.visit.role != Role.SECTION and _YEAR.search(path_of(approach.visit.url)):
            return [part for part in parts if not part.label or is_under(part.url, self._page.url)]
        return parts

    def _labelling(self, *, takes_all: bool) -> list[Step]:
        """The tag and category pages that say what the list does not, or that hold the rest of it."""
        relevance, explorer, words = self._relevance, self.explorer, self._relevance.words
        takes_all |= self._appraisal.lacks_facts and any("index" in words.says(c.name) for c in self._brief.columns)
        trail = self._sibling_trail(takes_all=takes_all)
        groups = [
            part
            for part in explorer.groups()
            if (part.sort is Sort.TAG or is_under(part.url, self._page.url))
            and (relevance.is_asked_for(part.label) or (takes_all and part.sort is Sort.TAG))
        ]
        index = trail.model_copy(update={"is_index": True})
        urls = explorer.indexes()
        return self._sections(groups, trail) + [Step(url, Role.SECTION, self._depth, trail=index) for url in urls]

    def _sibling_trail(self, *, takes_all: bool) -> Trail:
        return Trail(is_vouched=True, takes_all=takes_all, shape=shape_of(self._page), unfiltered=digest_of(self._page))

    def _sections(self, parts: list[Part], trail: Trail) -> list[Step]:
        relevance, steps = self._relevance, []
        for part in parts:
            is_likely = relevance.is_asked_for(part.label) or relevance.is_in_period(part.label)
            own = trail.model_copy(update={"section": part.label})
            steps.append(Step(part.url, Role.SECTION, self._depth, trail=own, rank=0 if is_likely else RANKS // 2))
        return steps
