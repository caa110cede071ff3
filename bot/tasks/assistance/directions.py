"""Has a model look at the pages that gave no row, and sends the crawl back to those that should have."""

import asyncio
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from bot.extraction.reader import read_page
from bot.model.effort import call_chars
from bot.model.prompts.directions import MOST_PAGES, Direction, PagePreview, steering_inquiry
from bot.model.prompts.screening import MOST_SITES, screening_inquiry
from bot.notebook.statuses import SourceStatus
from bot.tasks.assistance.assistant import Assistant, sought_by
from bot.tasks.assistance.excerpts import offered_links, page_excerpts, page_text
from bot.tasks.coverage import Coverage, update_coverage
from bot.tasks.listings.frontier import GIVEN, PlannedVisit, VisitRole, plan
from bot.tasks.listings.navigation.indexes import is_home
from bot.tasks.listings.navigation.relevance import Relevance, path_of
from bot.tasks.listings.trail import Owner, Trail
from bot.web.addresses import listing_key, site_of
from bot.web.fetcher import Fetched
from storage.store import Store
from storage.tables import Task

T = TypeVar("T")

_TEXT_CHARS, _LINKS_SHOWN, _GLANCE_CHARS = 1200, 30, 2400
_OPENING_CHARS, _MENU_CHARS = 240, 30  # a line shorter than the last is likely a menu's
_FEWEST_TO_SCREEN = 3  # sites, for the call to save more than it costs
# A page with few words counts as unreadable.
_WAS_READ = (SourceStatus.CHECKED, SourceStatus.READ_IN_PART, SourceStatus.UNREADABLE)
_Page = tuple[int, str]  # a source's id, and an address


class _IdleSite(NamedTuple):
    pages: list[_Page]  # its front page first
    is_stranger: bool  # nobody named it, it gave no row, and no model has seen it


class Steering:
    def __init__(self, assistant: Assistant, relevance: Relevance) -> None:
        self._assistant, self._relevance, self._tools = assistant, relevance, assistant.tools
        self._screened: dict[str, Fetched] = {}  # by address, so that none is fetched twice

    async def run(self) -> None:
        """Each step may settle a whole site: its first words, its first page, then the rest. Raises `CapReached`."""
        assistant, room = self._assistant, call_chars(self._tools.settings)
        strangers = [site for site in await self._tools.database.read(self._idle_sites) if site.is_stranger]
        if len(strangers) >= _FEWEST_TO_SCREEN:
            await assistant.work_off(_parts(strangers, min(room // (2 * _OPENING_CHARS), MOST_SITES)), self._screen)
        for most in (1, None):
            # A call sees one site, so that no site's words can make a row of another.
            sites, size = await self._tools.database.read(self._idle_sites), min(room // _GLANCE_CHARS, MOST_PAGES)
            calls = (part for site in sites for part in _parts(site.pages[:most], size))
            if not await assistant.work_off(calls, self._steer):
                return

    def _idle_sites(self, store: Store) -> list[_IdleSite]:
        """A front page that led to rows has done its part, and so has any page of a thing's own site."""
        sites = []
        for source in store.sources.of_task(self._assistant.task.id):
            coverage = Coverage.of(source)
            urls = [url for url, is_seen in coverage.idle_pages.items() if not is_seen and source.status in _WAS_READ]
            if source.items_read:
                urls = [url for url in urls if coverage.has_list and not is_home(url)]
            if pages := [(source.id, url) for url in sorted(urls, key=lambda url: (not is_home(url), url))]:
                is_known = source.hops == GIVEN or source.items_read or any(coverage.idle_pages.values())
                sites.append(_IdleSite(pages, is_stranger=not is_known))
        return sorted(sites, key=lambda site: site.pages[0][1])

    async def _screen(self, sites: Sequence[_IdleSite]) -> None:
        assistant = self._assistant
        read = await asyncio.gather(*(assistant.read(site.pages[0][1], partial(self._opening, site)) for site in sites))
        shown = [(site.pages[0], *each) for site, each in zip(sites, read, strict=True) if each]
        inquiry = screening_inquiry(sought_by(assistant.brief), [opening for *_, opening in shown])
        unrelated = await assistant.ask(inquiry) if shown else set()
        self._screened |= {url: fetched for at, ((_, url), fetched, _) in enumerate(shown) if at not in unrelated}
        dropped = [(page, Direction("other_site")) for at, (page, *_) in enumerate(shown) if at in unrelated]
        await assistant.write(partial(self._save, dropped))

    def _opening(self, site: _IdleSite, fetched: Fetched) -> tuple[Fetched, str]:
        """Its title and first sentences, and the paths of the site's other hits."""
        lines = page_text(self._tools.lexicon, fetched).lines
        words = "\n".join([*lines[:1], *sorted(lines[1:], key=lambda line: len(line) < _MENU_CHARS)])
        paths = " ".join(path_of(url) for _, url in site.pages[1:])
        return fetched, f"{words[:_OPENING_CHARS]}\n{paths[:_OPENING_CHARS]}".strip()

    async def _steer(self, pages: Sequence[_Page]) -> None:
        assistant = self._assistant
        glances = await asyncio.gather(*(self._glance_at(url) for _, url in pages))
        shown = {page: glance for page, glance in zip(pages, glances, strict=True) if glance and glance.text}
        inquiry = steering_inquiry(sought_by(assistant.brief), list(shown.values()), assistant.instructions)
        directions = dict(zip(shown, await assistant.ask(inquiry) if shown else [], strict=True))
        await assistant.write(partial(self._save, [(page, directions.get(page, Direction())) for page in pages]))

    async def _glance_at(self, url: str) -> PagePreview | None:
        return await self._assistant.read(url, self._glance, self._screened.pop(url, None))

    def _glance(self, fetched: Fetched) -> PagePreview:
        page = page_text(self._tools.lexicon, fetched)
        forms = read_page(fetched.text, fetched.url, self._tools.lexicon).navigation.forms
        form = next(
            (each for each in forms if each.method == "get" and site_of(each.action) == site_of(page.url)), None
        )
        text = "".join(each.text for each in page_excerpts([page], [], _TEXT_CHARS))
        return PagePreview(text, offered_links(page, self._relevance, (), _LINKS_SHOWN), form)

    def _save(self, directions: Sequence[tuple[_Page, Direction]], store: Store, _: Task) -> None:
        for (source_id, url), direction in directions:
            source = store.sources.get(source_id)
            idle = Coverage.of(source).idle_pages
            seen = dict.fromkeys(idle, True) if direction.kind == "other_site" else idle | {url: True}
            update_coverage(source, idle_pages=seen)
            steps = [step for step in _steps(url, direction) if step.url == url or not seen.get(step.url)]
            if steps := [step for step in steps if step.url == url or not source.items_read]:
                store.sources.forget_pages(
                    source.id, {listing_key(step.url) for step in steps}, list(VisitRole), done=True
                )
                plan(store, source, steps)
                if source.status in _WAS_READ and source.pages_read < self._tools.settings.max_site_pages:
                    source.status, source.reason = SourceStatus.NOT_CHECKED, ""


def _parts(items: Sequence[T], size: int) -> list[Sequence[T]]:
    return [items[at : at + size] for at in range(0, len(items), size)]


def _steps(url: str, direction: Direction) -> list[PlannedVisit]:
    if direction.kind == "own_site":
        owner = Owner(name=direction.name, proof=direction.quote)
        return [PlannedVisit(url, VisitRole.ENTRY, trail=Trail(told_as=direction.kind, owner=owner))]
    if direction.kind in ("list", "article"):
        return [
            PlannedVisit(url, VisitRole.LEAD, 1, trail=Trail(is_vouched=True, is_promised=True, told_as=direction.kind))
        ]
    picked = Trail(is_promised=True, is_picked=True)
    steps = [PlannedVisit(each, VisitRole.LEAD, 1, trail=picked) for each in direction.urls]
    return steps + (
        [PlannedVisit(direction.search_url, VisitRole.FORM, 1, trail=picked)] if direction.search_url else []
    )
