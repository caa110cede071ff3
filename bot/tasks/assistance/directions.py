"""Has a model look at the pages that gave no row, and sends the crawl back to those that should have."""

import asyncio
from collections.abc import Sequence
from functools import partial

from bot.extraction.reader import read_page
from bot.model.effort import call_chars
from bot.model.prompts.directions import MOST_PAGES, Direction, PagePreview, steering_inquiry
from bot.notebook.statuses import SourceStatus
from bot.tasks.assistance.assistant import Assistant, sought_by
from bot.tasks.assistance.excerpts import offered_links, page_excerpts, page_text
from bot.tasks.coverage import Coverage, update_coverage
from bot.tasks.listings.frontier import PlannedVisit, VisitRole, plan
from bot.tasks.listings.navigation.indexes import is_home
from bot.tasks.listings.navigation.relevance import Relevance
from bot.tasks.listings.trail import Owner, Trail
from bot.web.addresses import listing_key, site_of
from bot.web.fetcher import Fetched
from storage.store import Store
from storage.tables import Task

_TEXT_CHARS, _LINKS_SHOWN, _GLANCE_CHARS = 1200, 30, 2400
_WAS_READ = (
    SourceStatus.CHECKED,
    SourceStatus.READ_IN_PART,
    SourceStatus.UNREADABLE,
)  # the last, of a page with few words
_Page = tuple[int, str]  # a source's id, and an address


class Steering:
    def __init__(self, assistant: Assistant, relevance: Relevance) -> None:
        self._assistant, self._relevance, self._tools = assistant, relevance, assistant.tools

    async def run(self) -> None:
        """One page of each site first, since that may settle the whole site. Raises `CapReached`."""
        size = min(call_chars(self._tools.settings) // _GLANCE_CHARS, MOST_PAGES)
        for most in (1, None):
            pages = await self._tools.database.read(partial(self._idle_pages, most))
            batches = (pages[at : at + size] for at in range(0, len(pages), size))
            if not await self._assistant.work_off(batches, self._steer):
                return

    def _idle_pages(self, most: int | None, store: Store) -> list[_Page]:
        """A front page that led to rows has done its part, and so has any page of a thing's own site."""
        pages: list[_Page] = []
        for source in store.sources.of_task(self._assistant.task.id):
            coverage = Coverage.of(source)
            urls = [url for url, is_seen in coverage.idle_pages.items() if not is_seen and source.status in _WAS_READ]
            if source.items_read:
                urls = [url for url in urls if coverage.has_list and not is_home(url)]
            pages += [(source.id, url) for url in sorted(urls, key=lambda url: (not is_home(url), url))[:most]]
        return sorted(pages, key=lambda page: page[1])

    async def _steer(self, pages: list[_Page]) -> None:
        assistant = self._assistant
        glances = await asyncio.gather(*(assistant.read(url, self._glance) for _, url in pages))
        shown = {page: glance for page, glance in zip(pages, glances, strict=True) if glance and glance.text}
        inquiry = steering_inquiry(sought_by(assistant.brief), list(shown.values()), assistant.instructions)
        directions = dict(zip(shown, await assistant.ask(inquiry) if shown else [], strict=True))
        await assistant.write(partial(self._save, [(page, directions.get(page, Direction())) for page in pages]))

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
