"""Tells whether a page of a crawl is on a thing's own site, and if so reads that site as one record."""

from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from urllib.parse import unquote, urlsplit

from bot.criteria.evaluator import Evaluator
from bot.criteria.layouts import VERIFIED_KIND
from bot.criteria.rows import Row
from bot.extraction.page import Cell, Record
from bot.extraction.things.domains import folder_of, home_of, is_front_page
from bot.extraction.things.kinds import SoughtKinds
from bot.extraction.things.site import OwnSite
from bot.extraction.things.view import PageView
from bot.language.brief import Brief
from bot.notebook.sightings import keyed
from bot.tasks.coverage import Coverage, CoverageGap, shown_path
from bot.tasks.listings.frontier import VisitRole
from bot.tasks.listings.pages.page_loader import Load
from bot.tasks.listings.pages.survey import OwnPages, Survey
from bot.tasks.listings.trail import Owner, trail_of
from bot.tasks.things.entries import specs_for, title_of
from bot.tasks.things.lists import ListReader
from bot.tasks.things.needs import ColumnNeeds, asked_columns, tested_columns
from bot.tasks.things.own_sites import MAY_PASS, SiteFacts, read_on
from bot.tasks.tools import Tools
from bot.web.addresses import clean_url, site_of, url_key
from bot.web.fetcher import FetchCause, Fetched, FetchFailed
from storage.tables import Source, Visit

OWN_SITE = "own site"  # the name of its layout
_WAYS_IN = (VisitRole.ENTRY, VisitRole.LEAD, VisitRole.GUESS, VisitRole.MAPPED)


@dataclass
class ThingCandidate:
    dossier: SiteFacts
    kind: Cell | None  # the site's own word for what it is. None if it only may be one


class CandidateFinder:
    def __init__(self, tools: Tools, brief: Brief, sought: SoughtKinds, realm: str, today: date) -> None:
        """Compiles the brief's words, so it is made off the event loop."""
        self._tools, self._sought, self._realm = tools, sought, realm
        tested = tested_columns(brief, sought, tools.lexicon)
        self._needs = ColumnNeeds([*asked_columns(brief), *tested], tools.lexicon, brief.language)
        self._tested = [self._needs.key_of(column) for column in tested if not column.feature]
        self._specs = specs_for(self._needs, is_event=sought.is_event)
        self._evaluator = Evaluator(brief, tools.lexicon, today) if tested else None
        self._lists = ListReader(sought, self._needs, realm, tools.lexicon)

    def skips(self, source: Source, visit: Visit) -> bool:
        """A thing's own site is read once, and by its own rules. Only a list on it is still of use."""
        if visit.role == VisitRole.ITEM and site_of(visit.url) != source.site:
            return True
        return _was_read(source, visit.url) and not self._sought.names_several(unquote(urlsplit(visit.url).path))

    async def inspect(
        self, source: Source, visit: Visit, fetched: Fetched, survey: Survey, load: Load
    ) -> Survey | FetchFailed:
        off_loop = self._tools.off_loop
        if visit.role not in _WAYS_IN:
            return await off_loop(partial(self._lists.standardised, survey))
        page = await self._view(fetched)
        if owner := trail_of(visit).owner:
            named = await off_loop(partial(self._as_named, owner, page))
            await read_on(self._tools, named.dossier, load, partial(self._has_failed, named))
            return await off_loop(partial(self._as_own, named, survey)) or survey
        if listed := await off_loop(partial(self._lists.as_list, page, survey)):
            return listed
        if _was_read(source, page.url):
            return Survey(survey.page, suits=False)
        # A site is read from its front page whichever hit led there, so that the order of the hits never shows.
        front, spent = page if is_front_page(page.url) else None, 1
        if front is None and visit.role == VisitRole.ENTRY and await off_loop(partial(self._mentions_one, page)):
            answer, spent = await load(home_of(page.url)), 2
            # A host with no front page may have a site in each of its folders.
            if (
                isinstance(answer, FetchFailed)
                and answer.cause is FetchCause.MISSING
                and (folder := folder_of(page.url))
            ):
                answer = fetched if url_key(folder) == url_key(page.url) else await load(folder)
            if isinstance(answer, FetchFailed) and answer.cause in MAY_PASS and not source.tries:
                return answer
            if isinstance(answer, Fetched) and site_of(answer.url) == site_of(page.url):
                front = await self._view(answer)
        candidate = await off_loop(partial(self._candidate, page, front))
        if not candidate and front and visit.role == VisitRole.ENTRY:
            candidate, spent = await self._by_about_page(front, load), spent + 1
        if candidate:
            await read_on(self._tools, candidate.dossier, load, partial(self._has_failed, candidate), spent)
            if own := await off_loop(partial(self._as_own, candidate, survey)):
                return own
        return await off_loop(partial(self._lists.as_other, page, survey))

    async def _view(self, fetched: Fetched) -> PageView:
        return await self._tools.off_loop(partial(PageView, fetched.text, fetched.url, self._tools.lexicon))

    def _mentions_one(self, page: PageView) -> bool:
        """Whether its site's front page is worth a request."""
        texts = (page.document.title, *(line.text for line in page.lines))
        return self._sought.is_any_company or any(map(self._sought.word_in, texts))

    def _candidate(self, page: PageView, front: PageView | None) -> ThingCandidate | None:
        """The site's owner, or else the one programme or event that this page is about."""
        sought = self._sought
        if front and not (front.is_article and sought.names_several(front.heading)) and sought.may_own(front):
            site = OwnSite(front, self._specs, is_event=sought.is_event)
            if site.name and not sought.is_outsider(front, name := str(site.name.value)):
                kind = sought.shown_by(front, name)
                if kind or sought.may_be_shown_by(front):
                    return ThingCandidate(SiteFacts(site, self._needs), kind)
        if word := sought.heads(page):
            site = OwnSite(page, self._specs, is_event=sought.is_event, name=Cell(page.heading, page.heading))
            return ThingCandidate(SiteFacts(site, self._needs), Cell(word, page.heading))
        return None

    def _as_named(self, owner: Owner, page: PageView) -> ThingCandidate:
        """By a model, where no word file knew the site's word for its kind."""
        site = OwnSite(page, self._specs, is_event=self._sought.is_event, name=Cell(owner.name, owner.name))
        return ThingCandidate(SiteFacts(site, self._needs), Cell(owner.proof, owner.proof))

    async def _by_about_page(self, front: PageView, load: Load) -> ThingCandidate | None:
        """For a front page that is little more than a picture and a menu."""
        sought, off_loop = self._sought, self._tools.off_loop
        if not await off_loop(lambda: sought.may_tell_later(front) and not sought.is_outsider(front, "")):
            return None
        dossier = SiteFacts(await off_loop(partial(OwnSite, front, self._specs)), self._needs)
        url = dossier.site.about_page()
        if url is None or isinstance(fetched := await load(url), FetchFailed):
            return None
        about = await self._view(fetched)

        def judge() -> ThingCandidate | None:
            dossier.note_flags()
            dossier.site.read(about)
            name = title_of(dossier.record())
            kind = sought.shown_by(about, name) if name else None
            return ThingCandidate(dossier, replace(kind, url=about.url)) if kind else None

        return await off_loop(judge)

    def _has_failed(self, candidate: ThingCandidate) -> bool:
        if self._evaluator is None:
            return False
        record = self._record(candidate)
        if any(key in record.cells and candidate.dossier.site.lacks(key) for key in self._tested):
            return False  # a guess, which another page may overturn
        binding = self._evaluator.bind(self._evaluator.layout_of([record]))
        return self._evaluator.judge(Row(record, self._listing(candidate)), binding).holds is False

    def _record(self, candidate: ThingCandidate) -> Record:
        record, kind = candidate.dossier.record(), candidate.kind
        if kind:
            record.cells[VERIFIED_KIND] = replace(
                kind, value=self._sought.noun, url=kind.url or candidate.dossier.site.url
            )
        return replace(record, group=OWN_SITE)

    def _listing(self, candidate: ThingCandidate) -> str:
        """What the site says of itself. Its own word for its kind stands for all of the noun: "dental clinics"."""
        return " | ".join(filter(None, [self._sought.noun if candidate.kind else "", candidate.dossier.site.title]))

    def _is_borne_out(self, candidate: ThingCandidate, record: Record) -> bool:
        """A hall for conferences has no date, and "Dentists Online" no surgery."""
        sought, kind = self._sought, candidate.kind
        if sought.is_event:
            return "date" in record.cells or bool(sought.word_in(title_of(record)))
        is_doubtful = not sought.kinds or (kind is not None and sought.names_several(kind.text))
        return not is_doubtful or "phone" in record.cells or "address" in record.cells

    def _as_own(self, candidate: ThingCandidate, survey: Survey) -> Survey | None:
        dossier, record = candidate.dossier, self._record(candidate)
        if not self._is_borne_out(candidate, record):
            return None
        url = clean_url(dossier.site.url) or dossier.site.url
        is_complete = not (dossier.is_cut_short or dossier.failure)
        looked_for = tuple(map(self._needs.key_of, self._needs.columns)) if is_complete else ()
        failure = dossier.failure and f"A page below {shown_path(url)} could not be read: {dossier.failure.detail}"
        return Survey(
            replace(survey.page, url=url, kind="item", records=[record]),
            suits=True,
            records=keyed(self._realm, site_of(url), [(url_key(url), record)]),
            gaps=[(CoverageGap.FAILED_PAGE, failure)] if failure else [],
            listing=self._listing(candidate),
            own=OwnPages(url_key(dossier.site.root), tuple(dossier.urls), looked_for),
        )


def _was_read(source: Source, url: str) -> bool:
    return url_key(home_of(url)) in Coverage.of(source).own_sites
