"""Turns one fetched page into cards and further pages. All of it commits together, or none of it."""

from dataclasses import replace

from bot.criteria.rows import listing_of
from bot.language.brief import Brief
from bot.language.lexicon import Lexicon
from bot.notebook.statuses import ResultStatus
from bot.settings import Settings
from bot.tasks import sources
from bot.tasks.coverage import Coverage, CoverageGap, note_gap, update_coverage
from bot.tasks.listings.batch_writer import Commit
from bot.tasks.listings.frontier import GIVEN, PAGING, TRIED, PlannedVisit, VisitRole, drop, plan
from bot.tasks.listings.pages.survey import Survey
from bot.tasks.listings.records.record_writer import RecordWriter
from bot.tasks.listings.records.suitability import MANY
from bot.tasks.listings.trail import folder_of_peers, shape_of, trail_of
from bot.tasks.results.assessment import Ruling
from bot.web.addresses import site_of
from storage.store import Store
from storage.tables import Source, Visit

_LEADS_A_SITE = 80  # unless the user named it
_IDLE_PAGES = 10  # of a site, that a model may look at
# A listing is left when its pages in a row add up to this much barrenness.
_BARREN_LIMIT = 6
_NOTHING_NEW, _NOTHING_PROMISING, _NOTHING_ON_SUBJECT = 3, 2, 1
_REJECTED = ResultStatus.DOES_NOT_MATCH.rank


class PageWriter:
    def __init__(self, settings: Settings, lexicon: Lexicon, brief: Brief) -> None:
        self._settings, self._brief, self._records = settings, brief, RecordWriter(lexicon, brief)
        self.judge = self._records.judge

    def save(self, commit: Commit, source: Source, visit: Visit, survey: Survey) -> None:
        store, task, page = commit.store, commit.task, survey.page
        store.sources.close_visit(visit.id)
        source.pages_read += 1
        source.tries = 0
        if visit.sighting_key:
            if (is_fruitful := self._records.complete(commit, source, visit.sighting_key, survey)) is not None:
                _count_fruit(store, source, VisitRole.ITEM, is_fruitful=is_fruitful)
            return
        if page.url != visit.url and visit.role != VisitRole.MORE:
            _note_redirect(store, source, visit, page.url)
        if own := survey.own:
            source.pages_read += len({page.url, visit.url, *own.urls}) - len({page.url, visit.url})
            update_coverage(source, own_sites=Coverage.of(source).own_sites | {own.home: own.looked_for})
        elif survey.records:
            _note_find(store, source, visit, survey)
        elif visit.role in (VisitRole.ENTRY, VisitRole.DOCUMENT) or trail_of(visit).is_picked:
            _note_idle(source, visit.url)
        rulings = self._keep_records(commit, source, survey)
        for gap in survey.gaps:
            note_gap(source, *gap)
        self._turn_page(store, source, visit, survey, rulings)
        if visit.role == VisitRole.MAPPED and source.hops != GIVEN:
            _count_fruit(
                store, source, VisitRole.MAPPED, is_fruitful=any(each.on_subject is not False for each in rulings)
            )
        _plan_leads(store, source, survey.leads)
        if survey.other_sites:
            source.sites_linked += len(set(map(site_of, survey.other_sites)))
            sources.add_sources(store, self._settings, task, survey.other_sites, max(source.hops, sources.FOUND) + 1)

    @staticmethod
    def save_sitemap(store: Store, source: Source, visit: Visit, urls: list[str]) -> None:
        store.sources.close_visit(visit.id)
        source.fruitless_items = 0
        if urls:
            update_coverage(source, is_enumerated=True)
        plan(store, source, (PlannedVisit(url, VisitRole.MAPPED) for url in urls))

    def _keep_records(self, commit: Commit, source: Source, survey: Survey) -> list[Ruling]:
        page = survey.page
        new, item_pages = self._records.keep(commit, source, survey)
        source.items_read += len(new)
        if new and page.stated_total and source.stated_total is None:
            source.stated_total = page.stated_total
        if page.kind == "list" and source.fruitless_items < sources.most_fruitless(source):
            if sites := sources.allowed_sites(self._brief, source):
                item_pages = [step for step in item_pages if site_of(step.url) in sites]
            likeliest = {ruling.judged.sighting_key for ruling in new if ruling.on_subject}
            plan(commit.store, source, [replace(step, rank=step.sighting_key not in likeliest) for step in item_pages])
        return new

    def _turn_page(self, store: Store, source: Source, visit: Visit, survey: Survey, new: list[Ruling]) -> None:
        step, gap = survey.onward.step, survey.onward.gap
        if not (step or gap):
            return
        has_others = Coverage.of(source).lists > 1
        # The total of a source's first list is held against all that the source gave.
        if gap and (gap[0] is not CoverageGap.SHORT_OF_TOTAL or has_others):
            note_gap(source, *gap)
        if step is None:
            return
        has_better = visit.role == VisitRole.WIDE or any(lead.role is VisitRole.LEAD for lead in survey.leads)
        is_elsewhere = self.judge.fit(listing_of(survey.page)).elsewhere
        is_rejected = all(ruling.judged.rank == _REJECTED for ruling in new)
        is_known = survey.suits and not new and not survey.section
        if source.hops == GIVEN:
            barren = _NOTHING_PROMISING * (is_elsewhere and is_rejected and has_others)
        elif survey.suits and not new:
            barren = _NOTHING_NEW * is_known
        elif (has_better or is_elsewhere) and is_rejected:
            barren = _NOTHING_PROMISING
        else:
            barren = _NOTHING_ON_SUBJECT * all(ruling.on_subject is False for ruling in new)
        if (barren := barren and visit.barren + barren) < _BARREN_LIMIT:
            role = VisitRole.WIDE if has_better and step.role is VisitRole.NEXT else step.role
            plan(store, source, [replace(step, role=role, barren=barren)])
        elif is_known and not has_others:
            note_gap(source, CoverageGap.REPEAT, "Its further pages showed nothing new")
        elif survey.suits and (has_better or is_elsewhere or is_known) and has_others:
            update_coverage(source, left_wider_list=True)
        elif survey.suits or not source.items_read:
            note_gap(source, CoverageGap.OFF_SUBJECT, sources.LEFT_EARLY)


def _note_redirect(store: Store, source: Source, visit: Visit, url: str) -> None:
    plan(store, source, [PlannedVisit(url, VisitRole.LEAD)], done=True)
    if visit.role == VisitRole.ENTRY and site_of(url) != source.site:
        update_coverage(source, aliases=(*Coverage.of(source).aliases, site_of(url)))


def _note_idle(source: Source, url: str) -> None:
    if len(known := Coverage.of(source).idle_pages) < _IDLE_PAGES:
        update_coverage(source, idle_pages={url: False} | known)


def _note_find(store: Store, source: Source, visit: Visit, survey: Survey) -> None:
    """Once a list is found, the search for one ends. Its like may still be among the other pages of a menu."""
    page, is_named = survey.page, source.hops == GIVEN
    if page.kind != "list":
        if visit.role == VisitRole.CHAIN:
            update_coverage(source, is_enumerated=True)
        elif not (is_named or visit.role == VisitRole.DOCUMENT):
            note_gap(source, CoverageGap.LONE_ITEMS, "I found single items, but no list of them")
        return
    if visit.role in PAGING and source.items_read:
        return
    coverage = Coverage.of(source)
    update_coverage(source, lists=coverage.lists + 1, shape=coverage.shape or shape_of(page))
    if is_named:
        if not coverage.has_list and visit.role in (VisitRole.LEAD, *TRIED):
            update_coverage(source, is_by_name=survey.names_subject, folder=folder_of_peers(page))
        walks, folder = store.sources.visit_keys([source.id], VisitRole.WALK)[source.id], Coverage.of(source).folder
        others = {key for key in walks if key.rpartition("/")[0] != folder}
        store.sources.forget_pages(source.id, others, [VisitRole.WALK], done=False)
        if visit.role not in TRIED and (len(page.records) >= MANY or page.next_url):
            store.sources.forget_visits(source.id, role=VisitRole.GUESS, done=False)


def _plan_leads(store: Store, source: Source, steps: list[PlannedVisit]) -> None:
    is_limited = source.hops != GIVEN and any(step.role is VisitRole.LEAD for step in steps)
    if is_limited and len(store.sources.visit_keys([source.id], VisitRole.LEAD)[source.id]) >= _LEADS_A_SITE:
        note_gap(source, CoverageGap.LINK_CAP, f"I followed only {_LEADS_A_SITE} of its links on the subject")
        steps = [step for step in steps if step.role is not VisitRole.LEAD]
    if steps:
        plan(store, source, steps)


def _count_fruit(store: Store, source: Source, role: VisitRole, *, is_fruitful: bool) -> None:
    source.fruitless_items = 0 if is_fruitful else source.fruitless_items + 1
    if source.fruitless_items >= sources.most_fruitless(source):
        has_left = drop(store, source, [role])
        if has_left and role is VisitRole.MAPPED and source.items_read:
            note_gap(source, CoverageGap.OFF_SUBJECT, sources.LEFT_EARLY)
