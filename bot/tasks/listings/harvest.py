"""Turns one fetched page into cards and further pages. All of it commits together, or none of it."""

from bot.language.brief import Brief
from bot.language.lexicon import Lexicon
from bot.notebook.statuses import ResultStatus
from bot.settings import Settings
from bot.tasks import sources
from bot.tasks.coverage import Coverage, update_coverage
from bot.tasks.listings.batch_writer import Commit
from bot.tasks.listings.frontier import Role, Step, plan
from bot.tasks.listings.link_policy import listing_of
from bot.tasks.listings.records import RecordKeeper
from bot.tasks.listings.survey import Survey
from bot.tasks.results import Ruling
from bot.web.addresses import site_of
from storage.store import Store
from storage.tables import Source, Visit

_LEADS_A_SITE = 25
_FRUITLESS_ITEMS = 12
# A listing is left when its pages in a row add up to this much barrenness.
_BARREN_LIMIT = 6
_NOTHING_NEW, _NOTHING_PROMISING, _NOTHING_ON_SUBJECT = 3, 2, 1
_REJECTED = ResultStatus.DOES_NOT_MATCH.rank


class Harvester:
    def __init__(self, settings: Settings, lexicon: Lexicon, brief: Brief) -> None:
        self._settings, self._records = settings, RecordKeeper(lexicon, brief)
        self.judge = self._records.judge

    def save(self, commit: Commit, source: Source, visit: Visit, survey: Survey) -> None:
        store, task = commit.store, commit.task
        store.sources.close_visit(visit.id)
        source.pages_read += 1
        source.tries = 0
        if visit.sighting_key:
            if (is_fruitful := self._records.complete(commit, source, visit.sighting_key, survey)) is not None:
                self._count_fruit(store, source, Role.ITEM, is_fruitful=is_fruitful)
            return
        page = survey.page
        if page.url != visit.url:
            plan(store, source, [Step(page.url, Role.LEAD)], done=True)
        rulings = self._keep_records(commit, source, survey)
        if page.kind == "list" and page.next_url:
            self._turn_page(store, source, visit, survey, rulings, page.next_url)
        if visit.role == Role.MAPPED:
            self._count_fruit(
                store, source, Role.MAPPED, is_fruitful=any(each.on_subject is not False for each in rulings)
            )
        if survey.leads and len(store.sources.visit_keys([source.id], Role.LEAD)[source.id]) < _LEADS_A_SITE:
            plan(store, source, survey.leads)
        if survey.other_sites:
            source.sites_linked += len(set(map(site_of, survey.other_sites)))
            sources.add_sources(store, self._settings, task, survey.other_sites, max(source.hops, sources.FOUND) + 1)

    @staticmethod
    def save_sitemap(store: Store, source: Source, visit: Visit, urls: list[str]) -> None:
        store.sources.close_visit(visit.id)
        source.fruitless_items = 0
        plan(store, source, (Step(url, Role.MAPPED) for url in urls))

    def _keep_records(self, commit: Commit, source: Source, survey: Survey) -> list[Ruling]:
        page = survey.page
        new, item_pages = self._records.keep(commit, source, survey)
        source.items_read += len(new)
        if new and not Coverage.of(source).has_list:
            update_coverage(source, has_list=True)
        if new and page.stated_total and source.stated_total is None:
            source.stated_total = page.stated_total
        if page.kind == "list" and source.fruitless_items < _FRUITLESS_ITEMS:
            plan(commit.store, source, item_pages)
        return new

    @staticmethod
    def _count_fruit(store: Store, source: Source, role: Role, *, is_fruitful: bool) -> None:
        source.fruitless_items = 0 if is_fruitful else source.fruitless_items + 1
        if source.fruitless_items >= _FRUITLESS_ITEMS:
            store.sources.forget_visits(source.id, role=role, done=False)

    def _turn_page(
        self, store: Store, source: Source, visit: Visit, survey: Survey, new: list[Ruling], url: str
    ) -> None:
        has_better = visit.role == Role.WIDE or any(step.role is Role.LEAD for step in survey.leads)
        is_elsewhere = self.judge.fit(listing_of(survey.page)).elsewhere
        if survey.suits and not new:
            barren = visit.barren + _NOTHING_NEW
        elif (has_better or is_elsewhere) and all(ruling.judged.rank == _REJECTED for ruling in new):
            barren = visit.barren + _NOTHING_PROMISING
        elif all(ruling.on_subject is False for ruling in new):
            barren = visit.barren + _NOTHING_ON_SUBJECT
        else:
            barren = 0
        if barren < _BARREN_LIMIT:
            plan(store, source, [Step(url, Role.WIDE if has_better else Role.NEXT, visit.depth, barren)])
