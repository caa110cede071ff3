"""Chooses where to go from a page: to a list, to the rest of one, or on through the site. Pure."""

import re
from functools import cached_property

from bot.extraction.page import Page
from bot.language.brief import Brief
from bot.tasks.listings.frontier import PUT_OFF, RANKS, PlannedVisit, VisitRole
from bot.tasks.listings.navigation.form_queries import queries_for
from bot.tasks.listings.navigation.indexes import IndexKind, IndexPart, is_home, is_under
from bot.tasks.listings.navigation.link_policy import MAX_DEPTH, LinkPolicy
from bot.tasks.listings.navigation.relevance import Relevance, path_of
from bot.tasks.listings.records.admission import Admission, Approach
from bot.tasks.listings.records.suitability import SEVERAL, Appraisal, link_of, states_facts
from bot.tasks.listings.trail import Trail, digest_of, shape_of
from bot.web.addresses import listing_key, site_of

_ROLE_OF = {Admission.CANDIDATE: VisitRole.CANDIDATE, Admission.RESERVE: VisitRole.RESERVE}
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")


class Router:
    def __init__(
        self,
        page: Page,
        approach: Approach,
        appraisal: Appraisal,
        brief: Brief,
        relevance: Relevance,
        admission: Admission,
    ) -> None:
        self._page, self._approach, self._appraisal, self.admission = page, approach, appraisal, admission
        self._brief, self._relevance, self._depth = brief, relevance, approach.visit.depth + 1
        self.link_policy = LinkPolicy(page, self._depth, brief, relevance, self._item_links())

    @cached_property
    def steps(self) -> list[PlannedVisit]:
        page, approach, visit = self._page, self._approach, self._approach.visit
        if self.admission is Admission.KEEP and page.kind == "list":
            return self._from_list()
        is_item = self.admission is Admission.KEEP or (visit.role == VisitRole.CHAIN and approach.is_given)
        is_again = approach.trail.is_again
        steps = self.link_policy.neighbours(is_vouched=approach.is_given, is_again=is_again) if is_item else []
        steps += self._from_elsewhere() if visit.role != VisitRole.CHAIN else []
        if self.admission not in _ROLE_OF:
            return steps
        if (
            visit.role == VisitRole.ENTRY and page.kind == "list" and not is_home(page.url)
        ):  # only what lies under a named list may take its place
            better = self._appraisal.better_in_menu
            steps = [step for step in steps if is_under(step.url, page.url) or step.url in better]
        back = Trail(section=approach.trail.section, shape=shape_of(page) if page.kind == "list" else ())
        rank = self._appraisal.rank(is_promised=approach.trail.is_promised)
        return [*steps, PlannedVisit(visit.url, _ROLE_OF[self.admission], visit.depth, trail=back, rank=rank)]

    @property
    def is_only_choice(self) -> bool:
        """Whether a named page's list was put off although the page leads nowhere."""
        is_put_off = self.admission in _ROLE_OF and self._approach.visit.role == VisitRole.ENTRY
        here = {listing_key(self._page.url), listing_key(self._approach.visit.url)}
        return is_put_off and all(listing_key(step.url) in here for step in self.steps)

    @property
    def probe_url(self) -> str | None:
        """An entry that names the subject, or else one from the middle."""
        entries = self.link_policy.index_entries()
        likeliest = [each for each in entries if self._relevance.fit(each.label).subject] or entries
        return likeliest[len(likeliest) // 2].url if likeliest else None

    @property
    def is_on_topic(self) -> bool:
        return self._approach.is_given or self._appraisal.fit.subject

    def _from_list(self) -> list[PlannedVisit]:
        """The other parts of a list that suits, and lists that fit better."""
        approach, link_policy, appraisal = self._approach, self.link_policy, self._appraisal
        steps = link_policy.first_page() + self._sections(self._own_divisions(), self._sibling_trail())
        if approach.visit.role in (VisitRole.SECTION, VisitRole.FORM) or not self._may_go_deeper:
            return steps
        is_teaser = is_home(self._page.url) and not appraisal.is_paged
        steps += self._labelling(is_teaser=is_teaser) if approach.is_named else []
        if is_teaser:
            steps += link_policy.leads() + (self._searches() if len(self._page.records) < SEVERAL else [])
            steps += link_policy.guesses(is_named=True) if approach.is_named and not appraisal.is_long else []
        elif approach.is_given and approach.visit.role == VisitRole.ENTRY and not is_home(self._page.url):
            steps += [step for step in link_policy.narrower_lists() if is_under(step.url, self._page.url)]
        else:
            steps += link_policy.narrower_lists()
        if not appraisal.is_paged and len(self._page.records) < SEVERAL:
            steps += link_policy.whole_lists()
            is_last_resort = approach.visit.role in PUT_OFF and not approach.coverage.has_list
            steps += self._chain() if is_teaser and is_last_resort else []
        return steps

    def _chain(self) -> list[PlannedVisit]:
        """Where a site lists only its latest items, each may lead to the one before."""
        url, trail = link_of(self._page.records[0]), Trail(is_vouched=True, is_again=True)
        is_own = url is not None and site_of(url) == site_of(self._page.url)
        return [PlannedVisit(url, VisitRole.CHAIN, self._depth, trail=trail)] if url and is_own else []

    def from_index_page(self) -> list[PlannedVisit]:
        return self._from_index(self.link_policy.index_entries()) or self._from_elsewhere()

    def _from_index(self, entries: list[IndexPart]) -> list[PlannedVisit]:
        """The entries that the brief names, or all if it names none or the index itself is about the subject."""
        relevance, trail = self._relevance, self._approach.trail
        entries = [part for part in entries if not relevance.fit(part.label).elsewhere]
        if trail.only_labels and not trail.takes_all:
            entries = [part for part in entries if relevance.is_asked_for(part.label)]
        elif not (trail.takes_all or self._appraisal.fit.subject):
            entries = [part for part in entries if relevance.is_part_of_subject(part.label)] or entries
        is_vouched = bool(trail.shape) or self.is_on_topic
        return self._sections(entries, trail.model_copy(update={"is_vouched": is_vouched, "is_index": False}))

    def _from_elsewhere(self) -> list[PlannedVisit]:
        """From a page that is not the list."""
        approach, link_policy = self._approach, self.link_policy
        if not self._may_go_deeper:
            return []
        if approach.coverage.has_list and approach.visit.role in (VisitRole.GUESS, VisitRole.WALK):
            return link_policy.peers(approach.coverage.folder)
        is_hopeful = self.is_on_topic or approach.trail.is_promised
        divisions = link_policy.divisions(anywhere=not approach.coverage.has_list) if is_hopeful else []
        steps = self._sections(divisions, Trail(is_vouched=approach.is_given, is_promised=True))
        # An item's links lead to its like, which are better had from their list.
        is_aside = approach.is_named and approach.visit.role != VisitRole.ENTRY and self._page.kind == "item"
        steps += (leads := [] if is_aside else link_policy.leads())
        if approach.coverage.has_list:
            return steps
        if is_hopeful:
            steps += link_policy.frames() + self._searches()
            if not any(step.trail.is_promised for step in leads):
                tags = [part for part in link_policy.groups() if part.sort is IndexKind.TAG]
                steps += self._from_index(tags) if self._appraisal.fit.subject else []
        if approach.visit.depth == 0 and (approach.is_named or not steps):
            steps += link_policy.guesses(is_named=approach.is_named)
        return steps + (link_policy.walk() if approach.is_named else [])

    def _searches(self) -> list[PlannedVisit]:
        """The page's first GET form that the brief can fill in, as addresses."""
        page = self._page
        for form in sorted(page.navigation.forms, key=lambda form: not form.choices):
            is_usable = form.method == "get" and site_of(form.action) == site_of(page.url)
            if is_usable and (queries := queries_for(form, self._brief, self._relevance)):
                unfiltered = digest_of(page) if page.records else ""
                return [
                    PlannedVisit(
                        form.address(query.values),
                        VisitRole.FORM,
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

    def _item_links(self) -> set[str]:
        """Those that are not to be explored. Bare names may be the categories of a catalogue."""
        records, is_kept = self._page.records, self.admission is Admission.KEEP
        if self._approach.is_named and not is_kept and (self.admission is Admission.LEAVE or len(records) < SEVERAL):
            return set()
        takes_bare = self._approach.is_named and len(records) >= SEVERAL
        return {url for record in records if (takes_bare or states_facts(record)) and (url := link_of(record))}

    def _own_divisions(self) -> list[IndexPart]:
        """A user who names one year's page means that year."""
        approach, link_policy = self._approach, self.link_policy
        is_teaser = is_home(self._page.url) and not self._appraisal.is_paged
        parts = link_policy.divisions(anywhere=False) if is_teaser or not is_home(self._page.url) else []
        if approach.is_given and approach.visit.role != VisitRole.SECTION and _YEAR.search(path_of(approach.visit.url)):
            return [part for part in parts if not part.label or is_under(part.url, self._page.url)]
        return parts

    def _labelling(self, *, is_teaser: bool) -> list[PlannedVisit]:
        """The tag and category pages that say what the list does not, or that hold the rest of it."""
        relevance, link_policy, words = self._relevance, self.link_policy, self._relevance.words
        is_column = any("index" in words.says(column.name) for column in self._brief.columns)
        is_teaser = is_teaser and not self._appraisal.is_long
        takes_all = is_teaser or (is_column and self._appraisal.lacks_facts)
        trail = self._sibling_trail().model_copy(update={"takes_all": takes_all, "only_labels": not is_teaser})
        groups = [
            part
            for part in link_policy.groups()
            if (part.sort is IndexKind.TAG or is_under(part.url, self._page.url))
            and (relevance.is_asked_for(part.label) or (takes_all and part.sort is IndexKind.TAG))
        ]
        index = trail.model_copy(update={"is_index": True})
        urls = link_policy.indexes()
        return self._sections(groups, trail) + [
            PlannedVisit(url, VisitRole.SECTION, self._depth, trail=index) for url in urls
        ]

    def _sibling_trail(self) -> Trail:
        page = self._page
        group = page.records[0].group if page.records else ""
        return Trail(is_vouched=True, shape=shape_of(page), group=group, unfiltered=digest_of(page))

    def _sections(self, parts: list[IndexPart], trail: Trail) -> list[PlannedVisit]:
        relevance, steps = self._relevance, []
        for part in parts:
            is_likely = relevance.is_asked_for(part.label) or relevance.is_in_period(part.label)
            own = trail.model_copy(update={"section": part.label})
            steps.append(
                PlannedVisit(part.url, VisitRole.SECTION, self._depth, trail=own, rank=0 if is_likely else RANKS // 2)
            )
        return steps
