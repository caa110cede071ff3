"""Gets one page of a source and makes sense of it: as it is, as a file, in a browser, or with a model's help."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol

from bot.agents.credits import Payer
from bot.extraction.page import Page
from bot.extraction.profiles.memory import SiteMemory
from bot.language.brief import Brief
from bot.tasks.assistance.prose import ProseReader
from bot.tasks.coverage import Coverage
from bot.tasks.listings.frontier import AS_ITEMS, GIVEN, PUT_OFF, VisitRole
from bot.tasks.listings.pages.fragments import fragment_of
from bot.tasks.listings.pages.page_cache import copy_of, page_in
from bot.tasks.listings.pages.page_reader import PageReader
from bot.tasks.listings.pages.reader_child import Unread
from bot.tasks.listings.pages.scripted_lists import filter_for, filtered, needs_press, with_more
from bot.tasks.listings.pages.survey import Survey, Surveyor, lacks_listing
from bot.tasks.listings.records.admission import Probed
from bot.tasks.listings.records.suitability import states_facts
from bot.tasks.listings.trail import ListPage, Trail, are_akin, trail_of
from bot.tasks.sources import allowed_sites
from bot.tasks.tools import Tools
from bot.web.access import SiteAccess
from bot.web.addresses import site_of
from bot.web.fetcher import ON_ANOTHER_SITE, SENT_TO_SIGN_IN, FetchCause, Fetched, FetchFailed, is_sign_in, outcome_of
from bot.web.request import Request
from bot.web.sitemaps import sitemap_urls
from storage.tables import Source, Visit
from storage.tables.watches import Copy

_OBSTACLES = {
    "login": FetchFailed(FetchCause.LOGIN, "Asks to sign in"),
    "captcha": FetchFailed(FetchCause.BLOCKED, "Shows a CAPTCHA"),
    "script": FetchFailed(FetchCause.UNUSABLE, "Shows no content, even in a browser"),
}
_PAGES_KEPT = 8
_TOO_MANY_REFRESHES = FetchFailed(FetchCause.UNUSABLE, "too many redirects")
_AS_A_SCRIPT = (("X-Requested-With", "XMLHttpRequest"),)  # some sites give the fragment only to this


@dataclass
class SiteState:
    """What a pass knows of the site in hand."""

    memory: SiteMemory
    access: SiteAccess | None
    needs_browser: bool = False
    reader: str = ""  # see `reader_of`
    copies_at: int | None = None  # the source that has copies of its pages, from an earlier round or task
    fresh_copy: Copy | None = None  # of the page in hand, to be stored with it
    opens_items: bool = False
    looked_at: dict[str, Page] = field(default_factory=dict)  # the latest few that a later visit will want

    def keep(self, url: str, page: Page) -> None:
        self.looked_at = dict([*self.looked_at.items(), (url, page)][-_PAGES_KEPT:])

    def priority_of(self, visit: Visit) -> int:
        """Among all sites' pages. A site with a page for each item takes longest, so it never waits for the others."""
        self.opens_items |= visit.role in AS_ITEMS
        return 0 if self.opens_items else visit.priority or 0


@dataclass(frozen=True)
class SitemapUrls:
    urls: list[str]


class Skipped:
    """The page turned out not to be wanted, and was not asked for."""


@dataclass(frozen=True)
class _Call:
    source: Source
    visit: Visit
    site: SiteState
    sites: frozenset[str] | None  # the only ones that it may lead to


Outcome = Survey | SitemapUrls | Skipped | FetchFailed
Load = Callable[[str], Awaitable[Fetched | FetchFailed]]


class Inspector(Protocol):
    """A strategy's second look at each page, for rows that are no records of a list."""

    def skips(self, source: Source, visit: Visit) -> bool: ...

    async def inspect(
        self, source: Source, visit: Visit, fetched: Fetched, survey: Survey, load: Load
    ) -> Survey | FetchFailed:
        """`load` gets another page of the site."""


class PageLoader:
    def __init__(
        self, tools: Tools, brief: Brief, payer: Payer | None, realm: str = "", inspector: Inspector | None = None
    ) -> None:
        """With no `payer`, no model is asked. Compiles the brief's words, so it is made off the event loop."""
        self._tools, self._brief, self._prose = tools, brief, payer and ProseReader(tools, brief, payer, realm)
        self._surveyor = Surveyor(brief, tools.lexicon, realm)
        self._inspector = inspector
        self.reader = PageReader(tools, brief)

    async def visit(self, source: Source, visit: Visit, site: SiteState) -> Outcome:
        """Raises `CapReached` if a model is needed and may not be paid for."""
        trail = trail_of(visit)
        sites = None if visit.role == VisitRole.ENTRY else allowed_sites(self._brief, source)
        if sites and site_of(visit.url) not in sites:
            return Skipped() if visit.role == VisitRole.ITEM else ON_ANOTHER_SITE
        if _is_outdone(source, visit, trail) or (self._inspector and self._inspector.skips(source, visit)):
            return Skipped()
        call = _Call(source, visit, site, sites)
        if visit.role == VisitRole.SITEMAP:
            return SitemapUrls(await self._mapped(call) if lacks_listing(source) else [])
        if trail.list_page:
            return await self._visit_fragment(call, trail.list_page)
        survey = await self._visit_page(call, visit.url, self._tools.settings.max_redirects)
        if isinstance(survey, FetchFailed) or visit.role in AS_ITEMS:
            return survey
        if survey.probe_url and (probed := await self._probe(call, survey.probe_url)):
            survey = await self._survey_again(call, survey.page, probed=probed)
            if probed is Probed.LISTS:
                return survey
        if any(step.role in PUT_OFF for step in survey.leads):
            site.keep(visit.url, survey.page)
        return await self._with_controls(call, survey)

    async def _visit_page(self, call: _Call, url: str, refreshes_left: int) -> Survey | FetchFailed:
        browser, site = self._tools.browser, call.site
        fetched = await (browser.render(url, site.access, call.sites) if site.needs_browser else self._fetch(call, url))
        if isinstance(fetched, Page):
            return await self._survey_again(call, fetched)
        if isinstance(fetched, Fetched):
            fetched = await self._tools.converter.page(fetched)
        if isinstance(fetched, FetchFailed):
            return fetched
        survey = await self._survey(call, fetched, item=call.visit.role in AS_ITEMS)
        page = survey.page
        is_stub = (page.kind != "list" and page.navigation.is_bare) or not any(map(states_facts, page.records))
        if (target := page.navigation.refresh_url) and is_stub:
            site.fresh_copy = None
            if is_sign_in(target):
                return SENT_TO_SIGN_IN
            if call.sites and site_of(target) not in call.sites:
                return ON_ANOTHER_SITE
            return await self._visit_page(call, target, refreshes_left - 1) if refreshes_left else _TOO_MANY_REFRESHES
        if page.obstacle == "script" and not site.needs_browser:
            if browser.missing:
                return FetchFailed(FetchCause.UNUSABLE, f"Needs a browser to show its content. {browser.missing}")
            site.needs_browser = True
            return await self._visit_page(call, url, refreshes_left)
        if page.obstacle:
            return _OBSTACLES[page.obstacle]
        if self._inspector is None:
            return await self._read_better(call, fetched, survey)
        site.fresh_copy = None  # a copy holds only what the list reader saw
        outcome = await self._inspector.inspect(call.source, call.visit, fetched, survey, partial(self._load, call))
        if isinstance(outcome, FetchFailed) or outcome.page is not page:
            return outcome
        return await self._read_better(call, fetched, outcome)

    async def _read_better(self, call: _Call, fetched: Fetched, survey: Survey) -> Survey:
        if _is_link_in_chain(call, survey):
            return await self._survey(call, fetched, item=True)
        if self._prose and self._prose.is_wanted(call.visit, survey):
            call.site.fresh_copy = None
            return await self._prose.read(call.visit, fetched, survey)
        return survey

    async def _load(self, call: _Call, url: str) -> Fetched | FetchFailed:
        if call.site.needs_browser:
            return await self._tools.browser.render(url, call.site.access, call.sites)
        return await self._tools.fetcher.fetch(url, call.site.access, sites=call.sites)

    async def _visit_fragment(self, call: _Call, list_page: ListPage) -> Survey | FetchFailed:
        request = Request(
            call.visit.url,
            self._tools.settings.max_page_bytes,
            call.site.access,
            sites=call.sites,
            headers=_AS_A_SCRIPT,
        )
        answer = await self._tools.fetcher.send(request)
        fetched = answer if isinstance(answer, FetchFailed) else outcome_of(answer)
        if isinstance(fetched, FetchFailed):
            return fetched
        fragment = await self._tools.off_loop(partial(fragment_of, fetched.text, fetched.url, list_page))
        page = await self._read(call, Fetched(fetched.url if fragment.is_whole_page else list_page.url, fragment.html))
        return await self._survey_again(call, fragment.completed(page, list_page))

    async def _probe(self, call: _Call, url: str) -> Probed | None:
        fetched = await self._tools.fetcher.fetch(url, call.site.access, sites=call.sites)
        if isinstance(fetched, FetchFailed) or not fetched.text:
            return None
        page = await self._read(call, fetched)
        if page.kind == "list":
            call.site.keep(url, page)
        return await self._tools.off_loop(lambda: self._surveyor.probe(page))

    async def _with_controls(self, call: _Call, survey: Survey) -> Survey:
        tools, page = self._tools, survey.page
        act = partial(tools.browser.act, page.url, call.site.access, call.sites)
        if survey.suits and needs_press(page) and not tools.browser.missing:
            page = await with_more(page, act, partial(self._read, call))
        elif not survey.suits and survey.has_unused_form and not tools.browser.missing:
            setting = await tools.off_loop(
                partial(filter_for, page, self._brief, self._surveyor.relevance, tools.lexicon)
            )
            page = await filtered(page, *setting, act, partial(self._read, call)) if setting else page
        return survey if page is survey.page else await self._survey_again(call, page)

    async def _fetch(self, call: _Call, url: str) -> Fetched | FetchFailed | Page:
        """Gives what was read before, if the site says that the page has not changed."""
        tools, visit, site, copy = self._tools, call.visit, call.site, None
        if visit.role not in AS_ITEMS and (known := site.looked_at.pop(url, None)):
            return known
        if (holder := site.copies_at) and url == visit.url and not (self._inspector or trail_of(visit).told_as):
            copy = await tools.database.read(lambda store: store.watches.copy(holder, visit.key))
        if not (copy and (page := page_in(copy, visit, site.reader))):
            return await tools.fetcher.fetch(url, site.access, sites=call.sites)
        fetched = await tools.fetcher.fetch(url, site.access, tuple(copy.conditions.items()), sites=call.sites)
        if not (isinstance(fetched, FetchFailed) and fetched.cause is FetchCause.UNCHANGED):
            return fetched
        if holder != visit.source_id:
            site.fresh_copy = copy_of(visit, site.reader, copy.conditions, page, tools.clock())
        return page

    async def _survey(self, call: _Call, fetched: Fetched, *, item: bool) -> Survey:
        visit, site = call.visit, call.site

        def survey(page: Page, memory: SiteMemory) -> Survey:
            site.memory = memory
            if fetched.conditions and not (page.obstacle or site.needs_browser):
                site.fresh_copy = copy_of(visit, site.reader, dict(fetched.conditions), page, self._tools.clock())
            return self._surveyor.survey(call.source, visit, page)

        unread = Unread(fetched.text, fetched.url, site.memory, item=item, group=trail_of(visit).group)
        return await self.reader.read(unread, survey, priority=site.priority_of(visit))

    async def _survey_again(self, call: _Call, page: Page, *, probed: Probed | None = None) -> Survey:
        survey = partial(self._surveyor.survey, call.source, call.visit, page, probed=probed)
        return await self._tools.off_loop(survey)

    async def _read(self, call: _Call, fetched: Fetched) -> Page:
        """Of something besides the visit's own page, from which the site's memory is not to learn."""
        unread = Unread(fetched.text, fetched.url, call.site.memory, item=False)
        return await self.reader.read(unread, lambda page, _: page, priority=call.site.priority_of(call.visit))

    async def _mapped(self, call: _Call) -> list[str]:
        tools, score = self._tools, self._surveyor.address_score
        limit = tools.settings.max_site_pages
        urls = await sitemap_urls(
            tools.fetcher, call.visit.url, limit=limit, prefer=score, access=call.site.access, hosts=call.sites
        )
        return await tools.off_loop(lambda: [url for url in urls if score(url) >= 0])


def _is_outdone(source: Source, visit: Visit, trail: Trail) -> bool:
    """Whether records that were put off have lost to better ones."""
    if visit.role == VisitRole.CANDIDATE and (coverage := Coverage.of(source)).has_list:
        return not are_akin(trail.shape, coverage.shape)
    return visit.role == VisitRole.RESERVE and source.items_read > 0


def _is_link_in_chain(call: _Call, survey: Survey) -> bool:
    """Whether a named page with no list is an item after all, since it leads to the one before and the one after."""
    is_named = call.source.hops == GIVEN and call.visit.role == VisitRole.ENTRY
    return is_named and survey.page.kind == "other" and bool(survey.page.navigation.neighbours)
