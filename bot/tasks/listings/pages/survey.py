"""What can be worked out from a page before the database is touched. Pure."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from bot.criteria.rows import listing_of
from bot.extraction.html.pager import page_number
from bot.extraction.page import Cell, Page, Record
from bot.language.brief import Brief
from bot.language.lexicon import Lexicon
from bot.language.phrases import plain_words
from bot.notebook.sightings import keyed
from bot.notebook.stored import SECTION
from bot.tasks import sources
from bot.tasks.brief_fit import BriefMatcher
from bot.tasks.coverage import Coverage, CoverageGap, shown_path
from bot.tasks.listings.frontier import GIVEN, PAGING, PlannedVisit, VisitRole
from bot.tasks.listings.navigation.indexes import is_tag_page, is_under, label_of
from bot.tasks.listings.navigation.link_policy import address_score
from bot.tasks.listings.navigation.pagination import Continuation, breakage, onward, quoted
from bot.tasks.listings.navigation.relevance import Relevance
from bot.tasks.listings.navigation.routes import Router
from bot.tasks.listings.records.admission import (
    Admission,
    Approach,
    Probed,
    admission_of,
    is_plainly_index,
    is_worth_probing,
    may_hide_its_facts,
)
from bot.tasks.listings.records.suitability import FEW, Appraisal, link_of
from bot.tasks.listings.trail import Trail, digest_of, folder_of, trail_of
from bot.tasks.results.assessment import with_address
from bot.web.addresses import listing_key, origin_of, site_of
from storage.tables import Source, Visit


class OwnPages(NamedTuple):
    """Those that were read together, as one thing's own."""

    home: str  # the key of the first
    urls: tuple[str, ...]
    looked_for: tuple[str, ...]  # the keys of the cells that they were searched for to the end


@dataclass(frozen=True)
class Survey:
    page: Page
    suits: bool
    leads: list[PlannedVisit] = field(default_factory=list)
    other_sites: list[str] = field(default_factory=list)
    records: dict[str, Record] = field(default_factory=dict)  # those to keep, by their sightings' keys
    section: str = ""  # what they are under
    onward: Continuation = field(default_factory=Continuation)
    gaps: list[tuple[CoverageGap, str]] = field(default_factory=list)
    probe_url: str | None = None  # a look at this page would tell whether the records are what is sought, or categories
    listing: str = ""  # what the page says of its records, if that is more than its heading and title
    own: OwnPages | None = None
    names_subject: bool = False  # in its heading

    @property
    def has_unused_form(self) -> bool:
        return any(gap is CoverageGap.UNUSED_FORM for gap, _ in self.gaps)


def lacks_listing(source: Source) -> bool:
    """Whether a site's lists gave nothing, or far less than they say there is."""
    return not source.items_read or (source.stated_total or 0) > 2 * source.items_read


class Surveyor:
    def __init__(self, brief: Brief, lexicon: Lexicon, realm: str) -> None:
        self._brief, self._realm, self._judge = brief, realm, BriefMatcher(brief, lexicon)
        self.relevance = Relevance(brief, lexicon, self._judge)
        self.address_score = partial(address_score, relevance=self.relevance)

    def appraisal(self, page: Page) -> Appraisal:
        return Appraisal(page, self._brief, self._judge, self.relevance)

    def survey(self, source: Source, visit: Visit, page: Page, *, probed: Probed | None = None) -> Survey:
        """`probed` is what a look at the `probe_url` of an earlier survey showed."""
        if page.kind == "list" and not visit.sighting_key:
            page = replace(page, records=self._judge.chosen(page.records))
        survey = self._assess(source, visit, page, probed=probed)
        if visit.sighting_key:
            survey.records[visit.sighting_key] = with_address(page.records[0])[1] if page.records else Record({})
        elif survey.suits:
            shown = (with_address(record) for record in survey.page.records if record.cells)
            records = keyed(self._realm, site_of(page.url), shown)
            survey.records.update((key, _under(survey.section, record)) for key, record in records.items())
        return survey

    def _assess(self, source: Source, visit: Visit, page: Page, *, probed: Probed | None) -> Survey:
        if visit.label:
            page = replace(page, heading=f"{visit.label} | {page.heading}")
        if page.obstacle:
            return Survey(page, suits=False)
        if visit.role == VisitRole.ITEM:  # a sold item often leads back to a listing, which is not followed
            return Survey(page, suits=True)
        trail = trail_of(visit)
        if visit.role == VisitRole.SECTION and page.kind != "list" and page.navigation.is_bare:
            page = _as_short_list(page, trail.shape or Coverage.of(source).shape)
        if visit.role in PAGING and source.items_read and not trail.is_doubtful:
            if visit.role == VisitRole.NEXT and self._is_other_tag(trail, page):
                return Survey(page, suits=False)
            if page.kind == "item" and trail.is_shape_of(page):
                short = _as_short_list(page, trail.shape)
                page = short if len(short.records) == 1 else page
            if broken := breakage(visit, trail, page):
                return Survey(page, suits=False, onward=broken)
            further = onward(visit, trail, page, suits=True, is_midway=False)
            return Survey(page, True, section=trail.section, onward=further, gaps=_row_cap(page))
        trail = trail.model_copy(update={"section": self._section(visit, trail, page)})
        may_leave = not self._brief.only_sources and source.hops < sources.MAX_HOPS
        approach = Approach(visit, trail, Coverage.of(source), source.hops == GIVEN, may_leave)
        appraisal, words = self.appraisal(page), self.relevance.words
        route = partial(Router, page, approach, appraisal, self._brief, self.relevance)
        if probed is Probed.LISTS or is_plainly_index(page, approach, appraisal, words):
            return Survey(page, suits=False, leads=route(Admission.LEAVE).from_index_page())
        admission = admission_of(page, approach, appraisal, words)
        is_in_doubt = may_hide_its_facts(page, approach, appraisal, admission, words)
        if is_in_doubt and probed is Probed.ITEMS:
            admission = Admission.KEEP if appraisal.is_long else Admission.CANDIDATE
        router = route(admission)
        if router.is_only_choice:
            router = route(Admission.KEEP)
        survey = self._explore(page, approach, appraisal, router)
        survey = replace(survey, names_subject=survey.suits and self.relevance.is_part_of_subject(page.heading))
        if is_worth_probing(page, approach, appraisal):
            return replace(survey, probe_url=router.probe_url)
        return replace(survey, probe_url=link_of(page.records[len(page.records) // 2])) if is_in_doubt else survey

    def probe(self, page: Page) -> Probed | None:
        """What the page behind one entry shows of them all."""
        appraisal = self.appraisal(page)
        if page.kind == "item":
            return Probed.ITEMS if appraisal.has_most_facts and not appraisal.is_off_subject else None
        return Probed.LISTS if appraisal.shows_items else None

    def _explore(self, page: Page, approach: Approach, appraisal: Appraisal, router: Router) -> Survey:
        visit, link_policy, suits = approach.visit, router.link_policy, router.admission is Admission.KEEP
        gaps = _row_cap(page) if suits else self._gaps(page, approach, router)
        if visit.role == VisitRole.DOCUMENT or (visit.role == VisitRole.MAPPED and page.kind != "list"):
            return Survey(page, suits, gaps=gaps)
        leads = list(router.steps)
        if visit.role == VisitRole.CHAIN:
            return Survey(page, suits, leads, gaps=gaps)
        others = link_policy.other_sites(suits=suits) if approach.may_leave and visit.role != VisitRole.WALK else []
        on_topic = router.is_on_topic and not others
        files = link_policy.documents(suits=suits, on_topic=on_topic)
        leads += [
            step
            for step in files
            if not (suits and self._brief.only_sources and site_of(step.url) != site_of(page.url))
        ]
        is_cut_off = suits and not appraisal.is_paged and (page.stated_total or 0) > 2 * len(page.records)
        if is_cut_off or (on_topic and not suits) or (suits and page.kind == "item"):
            leads.append(PlannedVisit(f"{origin_of(page.url)}/sitemap.xml", VisitRole.SITEMAP))
        further, section = Continuation(), ""
        if page.kind == "list" and (suits or not approach.is_named):
            further = onward(visit, approach.trail, page, suits=suits, is_midway=bool(link_policy.first_page()))
            section = approach.trail.section
        return Survey(page, suits, leads, others, section=section, onward=further, gaps=gaps)

    def _section(self, visit: Visit, trail: Trail, page: Page) -> str:
        """A link's label holds only if the site did select by it."""
        if visit.role == VisitRole.ENTRY and is_tag_page(page.url, self.relevance.words):
            return label_of(page.heading)
        is_moved = listing_key(page.url) != listing_key(visit.url) and not is_under(page.url, visit.url)
        return "" if not trail.section or is_moved or digest_of(page) == trail.unfiltered else trail.section

    def _is_other_tag(self, trail: Trail, page: Page) -> bool:
        """On a site that is laid out like a book, "next" leads from one tag's page to the following tag's."""
        is_numbered = page_number(page.url) > 1 or "?" in page.url
        if not trail.section or is_numbered or not is_tag_page(page.url, self.relevance.words):
            return False
        return not set(plain_words(trail.section)) <= set(plain_words(listing_of(page).partition("\n")[0]))

    def _gaps(self, page: Page, approach: Approach, router: Router) -> list[tuple[CoverageGap, str]]:
        """Why a page that gave nothing does not show that there is nothing."""
        navigation, gaps = page.navigation, []
        trail = approach.trail
        is_expected = (
            approach.visit.role == VisitRole.ENTRY or trail.is_promised or (trail.is_vouched and not trail.only_labels)
        )
        if is_expected and navigation.is_bare and len(page.records) < FEW and not navigation.says_empty:
            is_part = approach.visit.role in (VisitRole.SECTION, VisitRole.CHAIN)
            words = f"{shown_path(approach.visit.url)} showed only a few words, {quoted(page)}, and no list"
            gaps.append((CoverageGap.NO_LIST if is_part else CoverageGap.NOTICE, words))
        if router.is_on_topic and any(form.method != "get" and form.choices for form in navigation.forms):
            gaps.append((CoverageGap.UNUSED_FORM, "Its list may be behind a form that I could not use"))
        if (control := navigation.control) and page.kind == "list" and (approach.is_named or not control.url):
            gaps.append((CoverageGap.UNTRIED, f"I did not see what is behind “{control.label or 'Load more'}”"))
        return gaps


def _as_short_list(page: Page, shape: tuple[str, ...]) -> Page:
    """One card is no pattern to the reader, but it links to where the other items are."""
    links = {link.url: link for link in page.links if link.in_content and site_of(link.url) == site_of(page.url)}
    records = [
        Record({"title": Cell(link.text, link.text, weak=True), "link": Cell(url, link.text)})
        for url, link in links.items()
        if link.text and (folder := folder_of(url)) != "/" and folder in shape and not is_under(page.url, url)
    ]
    return replace(page, kind="list", records=records) if records else page


def _row_cap(page: Page) -> list[tuple[CoverageGap, str]]:
    words = f"{shown_path(page.url)} is too long: only its first {len(page.records):,} items were read"
    return [(CoverageGap.ROW_CAP, words)] * page.is_cut


def _under(section: str, record: Record) -> Record:
    if not section:
        return record
    own = record.cells.get(SECTION)
    items = tuple(dict.fromkeys([*((own.items or (str(own.value),)) if own else ()), section]))
    cell = Cell(", ".join(items), ", ".join(items), label=own.label if own else "", kind="list", items=items)
    return replace(record, cells=record.cells | {SECTION: cell})
