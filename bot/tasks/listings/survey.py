"""What can be worked out from a page before the database is touched. Pure."""

from dataclasses import dataclass, field, replace
from functools import partial

from bot.criteria.rows import listing_of
from bot.extraction.page import Cell, Page, Record
from bot.language.brief import Brief
from bot.language.lexicon import Lexicon
from bot.notebook.sightings import keyed
from bot.notebook.stored import SECTION
from bot.tasks import sources
from bot.tasks.coverage import Coverage, Gap, shown_path
from bot.tasks.judging import Judge
from bot.tasks.listings.frontier import GIVEN, PAGING, PUT_OFF, TRIED, Role, Step
from bot.tasks.listings.indexes import is_index, is_tag_page, is_under, label_of
from bot.tasks.listings.link_policy import address_score
from bot.tasks.listings.paging import Onward, breakage, onward, quoted
from bot.tasks.listings.relevance import Relevance
from bot.tasks.listings.routes import Approach, Router
from bot.tasks.listings.suitability import FEW, SEVERAL, Appraisal, link_of
from bot.tasks.listings.trail import Trail, digest_of, shape_of, trail_of
from bot.tasks.results import with_address
from bot.web.addresses import listing_key, origin_of, site_of
from storage.tables import Source, Visit


@dataclass(frozen=True)
class Survey:
    page: Page
    suits: bool
    is_promising: bool  # it may hold what is sought, so reading it better is worth a model's call
    leads: list[Step] = field(default_factory=list)
    other_sites: list[str] = field(default_factory=list)
    records: dict[str, Record] = field(default_factory=dict)  # those to keep, by their sightings' keys
    section: str = ""  # what they are under
    onward: Onward = field(default_factory=Onward)
    gaps: list[tuple[Gap, str]] = field(default_factory=list)
    probe_url: str | None = None  # a look at this page would tell whether the records are items or categories

    @property
    def has_unused_form(self) -> bool:
        return any(gap is Gap.UNUSED_FORM for gap, _ in self.gaps)


def lacks_listing(source: Source) -> bool:
    """Whether a site's lists gave nothing, or far less than they say there is."""
    return not source.items_read or (source.stated_total or 0) > 2 * source.items_read


class Surveyor:
    def __init__(self, brief: Brief, lexicon: Lexicon, realm: str) -> None:
        self._brief, self._realm, self._judge = brief, realm, Judge(brief, lexicon)
        self.relevance = Relevance(brief, lexicon, self._judge)
        self.address_score = partial(address_score, relevance=self.relevance)

    def wanted_fields(self, page: Page) -> list[str]:
        """A listing that is limited to the place need not give locations, unless they are a column."""
        is_column = any(column.field == "location" for column in self._brief.columns)
        is_settled = not is_column and self._judge.fit(listing_of(page)).place
        return [name for name in self._brief.needed_fields if not (name == "location" and is_settled)]

    def appraisal(self, page: Page) -> Appraisal:
        return Appraisal(page, self._brief, self._judge, self.relevance)

    def survey(self, source: Source, visit: Visit, page: Page, *, leads_to_lists: bool = False) -> Survey:
        """`leads_to_lists` is what a look at the `probe_url` of an earlier survey showed."""
        if page.kind == "list" and not visit.sighting_key:
            page = replace(page, records=self._judge.chosen(page.records))
        survey = self._assess(source, visit, page, leads_to_lists=leads_to_lists)
        if visit.sighting_key:
            survey.records[visit.sighting_key] = with_address(page.records[0])[1] if page.records else Record({})
        elif survey.suits:
            records = keyed(self._realm, site_of(page.url), (with_address(each) for each in page.records if each.cells))
            survey.records.update((key, _under(survey.section, record)) for key, record in records.items())
        return survey

    def _assess(self, source: Source, visit: Visit, page: Page, *, leads_to_lists: bool) -> Survey:
        if visit.label:
            page = replace(page, heading=f"{visit.label} | {page.heading}")
        if page.obstacle:
            return Survey(page, suits=False, is_promising=False)
        if visit.role == Role.ITEM:  # a sold item often leads back to a listing, which is not followed
            return Survey(page, suits=True, is_promising=True)
        trail, is_named = trail_of(visit), source.hops == GIVEN
        if visit.role in PAGING and source.items_read and not trail.is_doubtful:
            if broken := breakage(visit, trail, page):
                return Survey(page, suits=False, is_promising=False, onward=broken)
            further = onward(visit, trail, page, suits=True, is_midway=False)
            return Survey(page, True, is_promising=True, section=trail.section, onward=further, gaps=_row_cap(page))
        is_given = trail.is_vouched or (is_named and visit.role in (Role.ENTRY, Role.DOCUMENT, *PUT_OFF))
        trail = trail.model_copy(update={"section": self._section(visit, trail, page)})
        approach = Approach(visit, trail, is_named, is_given, Coverage.of(source).has_list)
        appraisal = self.appraisal(page)
        router = Router(page, approach, appraisal, self._brief, self.relevance)
        if leads_to_lists or self._is_index(page, approach, appraisal):
            return Survey(
                page, False, False, router.from_index(router.explorer.index_entries()) or router.from_elsewhere()
            )
        survey = self._explore(source, page, approach, appraisal, router)
        if is_named and visit.role in (Role.ENTRY, Role.LEAD, Role.GUESS, Role.SECTION) and appraisal.may_be_index:
            is_near = router.explorer.is_home or approach.trail.is_promised or appraisal.fit.subject or is_given
            survey = replace(survey, probe_url=self._probe_url(page, router) if is_near and not trail.shape else None)
        return survey

    def _explore(self, source: Source, page: Page, approach: Approach, appraisal: Appraisal, router: Router) -> Survey:
        visit, trail, explorer = approach.visit, approach.trail, router.explorer
        suits, put_off = self._verdict(page, approach, appraisal, router)
        section = trail.section if page.kind == "list" else ""
        if visit.role == Role.DOCUMENT or (visit.role == Role.MAPPED and page.kind != "list"):
            return Survey(page, suits, suits or appraisal.fit.subject, gaps=_row_cap(page) if suits else [])
        if suits and page.kind == "list":
            leads = router.from_list()
        elif suits and visit.role == Role.CHAIN:
            return Survey(page, suits, suits, explorer.neighbours(is_vouched=approach.is_given))
        else:
            leads = explorer.neighbours(is_vouched=approach.is_given) if suits else []
            leads += router.from_elsewhere()
        if put_off:
            # The user pointed at this list, so only what lies under it may take its place.
            is_pinned = visit.role == Role.ENTRY and not explorer.is_home and put_off.role is Role.CANDIDATE
            leads = [step for step in leads if not is_pinned or is_under(step.url, page.url)]
            if visit.role == Role.ENTRY and all(listing_key(step.url) == listing_key(page.url) for step in leads):
                suits, leads = True, router.from_list()
            else:
                leads.append(put_off)
        may_leave = not self._brief.only_sources and source.hops < sources.MAX_HOPS
        others = explorer.other_sites(suits=suits) if may_leave and visit.role != Role.WALK else []
        on_topic = router.is_on_topic and not others
        leads += explorer.documents(suits=suits, on_topic=on_topic)
        is_cut_off = suits and not appraisal.is_paged and (page.stated_total or 0) > 2 * len(page.records)
        if is_cut_off or (on_topic and not suits) or (suits and page.kind == "item"):
            leads.append(Step(f"{origin_of(page.url)}/sitemap.xml", Role.SITEMAP))
        further = Onward()
        if page.kind == "list" and (suits or not approach.is_named):
            further = onward(visit, trail, page, suits=suits, is_midway=bool(explorer.first_page()))
        has_better = any(step.role is Role.LEAD for step in leads)
        is_way_through = bool(others) or (has_better and not page.next_url and not appraisal.fit.subject)
        is_idle = is_way_through or appraisal.fit.boilerplate or appraisal.is_off_subject or visit.role == Role.WALK
        gaps = _row_cap(page) if suits else self._gaps(page, approach, router)
        return Survey(page, suits, suits or not is_idle, leads, others, section=section, onward=further, gaps=gaps)

    def _verdict(
        self, page: Page, approach: Approach, appraisal: Appraisal, router: Router
    ) -> tuple[bool, Step | None]:
        """Whether to keep its records now; and if not, the step by which to come back if nothing better is found."""
        visit, trail = approach.visit, approach.trail
        if trail.shape and visit.role == Role.SECTION:
            return page.kind == "list" and trail.is_shape_of(page), None
        if not approach.is_named or page.kind != "list" or visit.role in (*PUT_OFF, Role.DOCUMENT):
            is_stray = page.kind == "item" and approach.is_named and approach.has_list and visit.role in TRIED
            return appraisal.suits(given=approach.is_given) and not is_stray, None
        if visit.role in (Role.SECTION, Role.FORM):
            return appraisal.suits(given=approach.is_given or trail.is_promised), None
        is_entry, is_home = visit.role == Role.ENTRY, router.explorer.is_home
        if is_entry and not self._brief.only_sources and router.explorer.other_sites(suits=False):
            return appraisal.suits(given=appraisal.is_rich), None  # it may be a directory of other sites
        if not appraisal.suits(given=is_entry or trail.is_promised or appraisal.fit.subject or appraisal.is_plausible):
            return False, None
        is_sure = appraisal.is_convincing(is_promised=trail.is_promised) or (is_entry and appraisal.is_substantial)
        is_solid = len(page.records) >= SEVERAL or (len(page.records) >= FEW and appraisal.is_rich)
        is_sample = not any(map(link_of, page.records)) and not appraisal.is_paged and router.explorer.whole_lists()
        if (is_sure or (is_entry and not is_home and (is_solid or appraisal.is_rich))) and not (is_home and is_sample):
            return True, None
        if approach.has_list or not (is_entry or appraisal.is_plausible):
            return False, None
        role = Role.CANDIDATE if is_solid or not is_entry or not is_home else Role.RESERVE
        back = Trail(section=trail.section, shape=shape_of(page))
        return False, Step(visit.url, role, visit.depth, trail=back, rank=appraisal.rank)

    def _is_index(self, page: Page, approach: Approach, appraisal: Appraisal) -> bool:
        """An "archive" may as well list the items themselves."""
        words = self.relevance.words
        is_called_so = approach.is_named and not approach.has_list and is_index(page.url, words)
        if not (approach.trail.is_index or is_called_so) or appraisal.shows_items:
            return False
        return page.kind != "list" or is_tag_page(link_of(page.records[0]) or "", words) or appraisal.may_be_index

    def _probe_url(self, page: Page, router: Router) -> str | None:
        """An entry that names the subject, or else one from the middle."""
        entries = [] if _has_siblings_only(page) else router.explorer.index_entries()
        likeliest = [each for each in entries if self.relevance.fit(each.label).subject] or entries
        return likeliest[len(likeliest) // 2].url if likeliest else None

    def _section(self, visit: Visit, trail: Trail, page: Page) -> str:
        """A link's label holds only if the site did select by it."""
        if visit.role == Role.ENTRY and is_tag_page(page.url, self.relevance.words):
            return label_of(page.heading)
        is_moved = listing_key(page.url) != listing_key(visit.url) and not is_under(page.url, visit.url)
        return "" if not trail.section or is_moved or digest_of(page) == trail.unfiltered else trail.section

    def _gaps(self, page: Page, approach: Approach, router: Router) -> list[tuple[Gap, str]]:
        """Why a page that gave nothing does not show that there is nothing."""
        navigation, gaps = page.navigation, []
        is_expected = approach.visit.role == Role.ENTRY or approach.trail.is_promised or approach.trail.is_vouched
        if is_expected and navigation.is_bare and len(page.records) < FEW and not navigation.says_empty:
            is_part = approach.visit.role in (Role.SECTION, Role.CHAIN)
            words = f"{shown_path(approach.visit.url)} showed only a few words, {quoted(page)}, and no list"
            gaps.append((Gap.NO_LIST if is_part else Gap.NOTICE, words))
        if router.is_on_topic and any(form.method != "get" and form.choices for form in navigation.forms):
            gaps.append((Gap.UNUSED_FORM, "Its list may be behind a form that I could not use"))
        return gaps


def _has_siblings_only(page: Page) -> bool:
    """Whether its links lead to pages in its own folder, as an encyclopaedia's do. Categories lie deeper, or apart."""
    folder = page.url.rpartition("/")[0]
    is_leaf = folder != origin_of(page.url) and not is_under(f"{folder}/", page.url)
    return is_leaf and all((link_of(record) or "").rpartition("/")[0] == folder for record in page.records)


def _row_cap(page: Page) -> list[tuple[Gap, str]]:
    words = f"{shown_path(page.url)} is too long: only its first {len(page.records):,} items were read"
    return [(Gap.ROW_CAP, words)] * page.is_cut


def _under(section: str, record: Record) -> Record:
    if not section:
        return record
    own = record.cells.get(SECTION)
    items = tuple(dict.fromkeys([*((own.items or (str(own.value),)) if own else ()), section]))
    cell = Cell(", ".join(items), ", ".join(items), label=own.label if own else "", kind="list", items=items)
    return replace(record, cells=record.cells | {SECTION: cell})
