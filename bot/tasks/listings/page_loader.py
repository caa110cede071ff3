"""Gets one page of a source and makes sense of it: as it is, as a file, in a browser, or with a model's help."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from bot.agents.credits import Payer
from bot.extraction.page import Page
from bot.extraction.profiles.memory import SiteMemory, falls_short
from bot.extraction.profiles.teaching import sample_for_model, teach
from bot.language.brief import Brief
from bot.language.synonyms import reading_lexicon
from bot.model.examples import Examples, examples_inquiry
from bot.model.faults import NoAnswer, Nonsense
from bot.tasks.listings.frontier import Role
from bot.tasks.listings.page_cache import copy_of, page_in
from bot.tasks.listings.page_reader import PageReader
from bot.tasks.listings.reader_child import Unread
from bot.tasks.listings.survey import Survey, Surveyor, lacks_listing
from bot.tasks.tools import Tools
from bot.web.access import SiteAccess
from bot.web.fetcher import Cause, Failed, Fetched
from bot.web.sitemaps import sitemap_urls
from storage.tables import Source, Visit
from storage.tables.watches import Copy

_OBSTACLES = {
    "login": Failed(Cause.LOGIN, "Asks to sign in"),
    "captcha": Failed(Cause.BLOCKED, "Shows a CAPTCHA"),
    "script": Failed(Cause.UNUSABLE, "Shows no content, even in a browser"),
}


@dataclass
class Site:
    """What a pass knows of the site in hand."""

    memory: SiteMemory
    access: SiteAccess | None
    needs_browser: bool = False
    reader: str = ""  # see `reader_of`
    copies_at: int | None = None  # the source that has copies of its pages, from an earlier round or task
    fresh_copy: Copy | None = None  # of the page in hand, to be stored with it
    opens_items: bool = False

    def priority_of(self, visit: Visit) -> int:
        """Among all sites' pages. A site with a page for each item takes longest, so it never waits for the others."""
        self.opens_items |= visit.role == Role.ITEM
        return 0 if self.opens_items else visit.priority or 0


@dataclass(frozen=True)
class Mapped:
    urls: list[str]


Outcome = Survey | Mapped | Failed


class Visitor:
    def __init__(self, tools: Tools, brief: Brief, payer: Payer | None, realm: str = "") -> None:
        """With no `payer`, no model is asked. Compiles the brief's words, so it is made off the event loop."""
        self._tools, self._payer, self._fields = tools, payer, brief.needed_fields
        self._lexicon = reading_lexicon(brief, tools.lexicon)
        self._surveyor = Surveyor(brief, tools.lexicon, realm)
        self.reader = PageReader(tools, brief)

    async def visit(self, source: Source, visit: Visit, site: Site) -> Outcome:
        """Raises `CapReached` if a model is needed and may not be paid for."""
        if visit.role == Role.SITEMAP:
            return Mapped(await self._mapped(source, site) if lacks_listing(source) else [])
        browser = self._tools.browser
        fetched = await (browser.render(visit.url, site.access) if site.needs_browser else self._fetch(visit, site))
        if isinstance(fetched, Page):
            return await self._tools.off_loop(partial(self._surveyor.survey, source, visit, fetched))
        if isinstance(fetched, Fetched):
            fetched = await self._tools.converter.page(fetched)
        if isinstance(fetched, Failed):
            return fetched
        survey = await self._survey(source, visit, fetched, site)
        if survey.page.obstacle == "script" and not site.needs_browser:
            if browser.missing:
                return Failed(Cause.UNUSABLE, f"Needs a browser to show its content. {browser.missing}")
            site.needs_browser = True
            return await self.visit(source, visit, site)
        if survey.page.obstacle:
            return _OBSTACLES[survey.page.obstacle]
        is_item = visit.role == Role.ITEM or survey.page.kind == "item"
        if self._payer and survey.is_promising:
            is_short = falls_short(survey.page, self._surveyor.wanted_fields(survey.page), site.memory, item=is_item)
            if is_short and await self._learn(self._payer, fetched, site, item=is_item):
                return await self._survey(source, visit, fetched, site)
        return survey

    async def _fetch(self, visit: Visit, site: Site) -> Fetched | Failed | Page:
        """Gives what was read before, if the site says that the page has not changed."""
        tools, copy = self._tools, None
        if holder := site.copies_at:
            copy = await tools.database.read(lambda store: store.watches.copy(holder, visit.key))
        if not (copy and (page := page_in(copy, visit, site.reader))):
            return await tools.fetcher.fetch(visit.url, site.access)
        fetched = await tools.fetcher.fetch(visit.url, site.access, tuple(copy.conditions.items()))
        if not (isinstance(fetched, Failed) and fetched.cause is Cause.UNCHANGED):
            return fetched
        if holder != visit.source_id:
            site.fresh_copy = copy_of(visit, site.reader, copy.conditions, page, tools.clock())
        return page

    async def _survey(self, source: Source, visit: Visit, fetched: Fetched, site: Site) -> Survey:
        def survey(page: Page, memory: SiteMemory) -> Survey:
            site.memory = memory
            if fetched.conditions and not (page.obstacle or site.needs_browser):
                site.fresh_copy = copy_of(visit, site.reader, dict(fetched.conditions), page, self._tools.clock())
            return self._surveyor.survey(source, visit, page)

        unread = Unread(
            fetched.text, fetched.url, site.memory, item=visit.role == Role.ITEM, has_model=self._payer is not None
        )
        return await self.reader.read(unread, survey, priority=site.priority_of(visit))

    async def _learn(self, payer: Payer, fetched: Fetched, site: Site, *, item: bool) -> bool:
        """Returns whether the model answered. An answer of no use is noted too, so that the site's calls run out."""
        page, off_loop = (fetched.text, fetched.url), self._tools.off_loop
        sample = await off_loop(partial(sample_for_model, *page, self._lexicon, item=item))
        if not sample:
            return False
        examples: Examples = []
        try:
            with suppress(Nonsense):
                examples = await self._tools.model.ask(payer, examples_inquiry(sample, self._fields))
        except NoAnswer:
            return False
        site.memory = await off_loop(
            partial(teach, *page, self._fields, self._lexicon, site.memory, examples, item=item)
        )
        return True

    async def _mapped(self, source: Source, site: Site) -> list[str]:
        tools, score = self._tools, self._surveyor.address_score
        limit = tools.settings.max_site_pages
        urls = await sitemap_urls(tools.fetcher, source.url, limit=limit, prefer=score, access=site.access)
        return await tools.off_loop(lambda: [url for url in urls if score(url) >= 0])
