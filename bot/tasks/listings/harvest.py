"""Turns one fetched page into cards and further pages. All of it commits together, or none of it."""

from collections.abc import Iterator

from bot.extraction.page import Page
from bot.language.brief import Brief
from bot.language.lexicon import Lexicon
from bot.notebook.sightings import Reading
from bot.notebook.statuses import ResultStatus
from bot.notebook.stored import record_of
from bot.settings import Settings
from bot.tasks import sources
from bot.tasks.judging import Judge
from bot.tasks.listings.batch_writer import Commit
from bot.tasks.listings.frontier import Role, Step, plan
from bot.tasks.listings.link_policy import lacking, listing_of
from bot.tasks.listings.survey import Survey
from bot.tasks.results import Ruling, rule_on
from bot.web.addresses import site_of
from storage.results import Judged, Seen
from storage.store import Store
from storage.tables import Source, Visit

_LEADS_A_SITE = 25
_FRUITLESS_ITEMS = 12
# A listing is left when its pages in a row add up to this much barrenness.
_BARREN_LIMIT = 6
_NOTHING_NEW, _NOTHING_PROMISING, _NOTHING_ON_SUBJECT = 3, 2, 1
_REJECTED, _UNSURE, _GONE = ResultStatus.DOES_NOT_MATCH.rank, ResultStatus.UNSURE.rank, ResultStatus.GONE.rank


class Harvester:
    def __init__(self, settings: Settings, lexicon: Lexicon, brief: Brief) -> None:
        self._settings, self._brief = settings, brief
        self.judge = Judge(brief, lexicon)

    def save(self, commit: Commit, source: Source, visit: Visit, survey: Survey) -> None:
        store, task = commit.store, commit.task
        store.sources.close_visit(visit.id)
        source.pages_read += 1
        source.tries = 0
        if visit.sighting_key:
            self._complete_item(commit, source, visit.sighting_key, survey)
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
        """Store and judge a page's records. Returns the rulings on those that the task had not seen yet."""
        page, task, notes = survey.page, commit.task, commit.notes
        reading = _reading(source, page, own_page=False)
        listing = listing_of(page) if page.kind == "list" else ""
        new, again = [], []
        for key, record in survey.records.items():
            seen, earlier = notes.add(reading, key, record), notes.judgements.get(key)
            draft = Judged(task.id, key, source.id, task.round, 0, "", listing, earlier.edits if earlier else None)
            ruling = rule_on(self.judge, self._brief, seen, draft)
            notes.judgements[key] = ruling.judged
            # A listing that is limited to what was asked can settle what a wider one left unsure, but not the reverse.
            if earlier and ruling.judged.rank == _UNSURE and earlier.rank != _GONE:
                notes.judgements[key] = earlier._replace(round=task.round)
            if not earlier or earlier.round != task.round:
                new.append(ruling)
                again += [seen] if earlier else []
        source.items_read += len(new)
        if new and page.stated_total and source.stated_total is None:
            source.stated_total = page.stated_total
        if page.kind == "list" and source.fruitless_items < _FRUITLESS_ITEMS:
            plan(commit.store, source, [*filter(None, (ruling.item_page for ruling in new)), *self._own_pages(again)])
        return new

    def _own_pages(self, sightings: list[Seen]) -> Iterator[Step]:
        """Those that gave needed values in an earlier round. Their list can't show that these have changed."""
        for seen in sightings:
            link, needed = seen.cells.get("link"), self._brief.needed_fields
            if link and any(seen.cells[name]["url"] != link["url"] for name in needed if name in seen.cells):
                yield Step(link["value"], Role.ITEM, sighting_key=seen.key)

    def _complete_item(self, commit: Commit, source: Source, key: str, survey: Survey) -> None:
        store, notes, record = commit.store, commit.notes, survey.records[key]
        if key not in notes.judgements:  # a user has deleted its card
            return
        missing = lacking(record_of(notes.sightings[key]), self._brief)
        seen = notes.add(_reading(source, survey.page, own_page=True), key, record)
        notes.judgements[key] = rule_on(self.judge, self._brief, seen, notes.judgements[key]).judged
        # A page that was opened for its words alone has done its job if it has any.
        is_fruitful = missing - lacking(record, self._brief) if missing else record.text
        self._count_fruit(store, source, Role.ITEM, is_fruitful=bool(is_fruitful))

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


def _reading(source: Source, page: Page, *, own_page: bool) -> Reading:
    return Reading(source.site, page.url, page.language or "", own_page)
