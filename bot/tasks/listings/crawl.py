"""The work of one pass: search, and read many sites at once, saving after every page."""

import asyncio
import logging
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

from bot.agents.credits import CapReached, Payer
from bot.extraction.profiles.memory import SiteMemory
from bot.model.client import may_use_model
from bot.notebook.sightings import realm_of
from bot.notebook.statuses import SourceStatus
from bot.tasks import sign_ins, sources
from bot.tasks.allowance import Allowance
from bot.tasks.listings.batch_writer import BatchWriter, Commit
from bot.tasks.listings.frontier import TRIED, VisitRole
from bot.tasks.listings.pages.page_cache import reader_of
from bot.tasks.listings.pages.page_loader import Inspector, Outcome, PageLoader, SitemapUrls, SiteState, Skipped
from bot.tasks.listings.pages.survey import Survey
from bot.tasks.listings.records.item_keys import ItemKeys, known_items
from bot.tasks.listings.records.page_writer import PageWriter
from bot.tasks.messages import reports
from bot.tasks.search.queries import queries_for
from bot.tasks.search.runner import SearchRunner
from bot.tasks.state import NotebookFull, Overtaken, PassClaim, brief_of
from bot.tasks.tools import Tools
from bot.web.fetcher import FetchCause, FetchFailed
from bot.web.search import SearchFault
from storage.errors import StorageError
from storage.store import Store
from storage.tables import Source, StoredAgent, Task, Visit

log = logging.getLogger(__name__)
T = TypeVar("T")

_LOOK_SECONDS, _BUSY_LOOK_SECONDS = 0.25, 1
_CROWD = 20  # sites in hand that repay the start of a process to read their pages
_WORTH_WAITING = 20  # a site that is due later than this is left to a later pass


class Crawl:
    def __init__(
        self,
        tools: Tools,
        claim: PassClaim,
        task: Task,
        agent: StoredAgent,
        started: float,
        inspector: Inspector | None = None,
    ) -> None:
        """Compiles the brief's words, so it is made off the event loop."""
        self._tools, self._settings, self._claim, self._task = tools, tools.settings, claim, task
        brief = brief_of(task)
        self.queries = [] if brief.only_sources else queries_for(brief, tools.lexicon)
        has_model = may_use_model(tools.settings, agent)
        self._visitor = PageLoader(
            tools, brief, Payer(agent.id, task.id) if has_model else None, realm_of(task), inspector
        )
        self._reader_of = partial(reader_of, brief, realm_of(task), has_model=has_model)
        self._page_writer = PageWriter(tools.settings, tools.lexicon, brief)
        # The last requests start early enough to end within the pass.
        seconds = self._settings.pass_seconds
        last_call = max(started + seconds - 2 * self._settings.fetch_timeout, tools.clock() + seconds / 2)
        self._allowance = Allowance(tools.clock, last_call)
        self._reading: set[int] = set()
        self._searching = True
        self._has_queue = False  # of sources that wait for another to end
        self._news, self._crowded = asyncio.Event(), asyncio.Event()
        self._batch_writer = BatchWriter(tools, claim, realm_of(task), writers=lambda: len(self._reading))
        self._search_runner = SearchRunner(tools, self._batch_writer, task, self.queries, on_hits=self._news.set)

    @property
    def search_outage(self) -> SearchFault | None:
        return self._search_runner.outage

    async def run(self) -> None:
        """Raises `CapReached`; or `Overtaken` or `NotebookFull`, inside an exception group."""
        # A pass too short for a request to time out could never find that a site is dead.
        limit = max(self._settings.pass_seconds, 3 * self._settings.fetch_timeout)
        with suppress(TimeoutError):
            async with asyncio.timeout(limit), asyncio.TaskGroup() as group:
                lasting = self._report(), self._batch_writer.run(), self._read_apart()
                helpers = [group.create_task(each) for each in lasting]
                group.create_task(self._search())
                await self._dispatch(group)
                for helper in helpers:
                    helper.cancel()
        self._allowance.raise_cap()

    async def _dispatch(self, group: asyncio.TaskGroup) -> None:
        while True:
            self._news.clear()
            # Taken before the look, so that what a worker stores as it ends is never missed.
            busy, searching = set(self._reading), self._searching
            due_times = await self._tools.database.read(self._due_times)
            waiting = {source_id: at for source_id, at in due_times.items() if source_id not in busy}
            now = self._tools.clock()
            due = [source_id for source_id, at in waiting.items() if at <= now and self._allowance.is_left]
            room = self._settings.sites_at_once - len(self._reading)
            self._has_queue = len(due) > room
            for source_id in due[:room]:
                self._reading.add(source_id)
                group.create_task(self._read_source(source_id))
            if is_crowded := len(self._reading) >= _CROWD:
                self._crowded.set()
            soon = self._allowance.is_left and min(waiting.values(), default=math.inf) < now + _WORTH_WAITING
            if not (busy or searching or soon):
                return
            with suppress(TimeoutError):
                await asyncio.wait_for(self._news.wait(), _BUSY_LOOK_SECONDS if is_crowded else _LOOK_SECONDS)

    def _due_times(self, store: Store) -> dict[int, float]:
        if not self._claim.holds(store.tasks.get(self._claim.task_id)):
            raise Overtaken
        return store.sources.due_times(self._claim.task_id, SourceStatus.NOT_CHECKED)

    async def _write(self, work: Callable[[Store, Task], T]) -> T:
        return await self._batch_writer.commit(lambda commit: work(commit.store, commit.task))

    async def _report(self) -> None:
        while True:
            await asyncio.sleep(self._settings.progress_seconds)
            await self._write(reports.save_progress)

    async def _read_apart(self) -> None:
        await self._crowded.wait()
        with self._tools.gate.wide_crawl():
            await self._visitor.reader.use_process()

    async def _search(self) -> None:
        with self._allowance.ending_at_a_cap():
            await self._search_runner.run(lambda: self._allowance.is_left)
        self._searching = False
        self._news.set()

    async def _read_source(self, source_id: int) -> None:
        site, source, visit = await self._batch_writer.advance(source_id, partial(self._take_up, source_id))
        keys = await self._tools.database.read(partial(self._item_keys, source.site))
        try:
            with self._allowance.ending_at_a_cap():
                while visit:
                    _, source, visit = await self._visit(source, visit, site, keys)
                    if not self._allowance.is_left:
                        break
        finally:
            await self._tools.fetcher.release(source.site)
        self._reading.discard(source_id)
        if self._has_queue or not self._reading:
            self._news.set()

    def _take_up(self, source_id: int, commit: Commit) -> SiteState:
        store, task = commit.store, commit.task
        source = store.sources.get(source_id)
        card = store.sources.card(task.agent_id, source.site)
        if source.site in store.sources.barred(task):
            sources.shut_out(store, source)
        memory = SiteMemory.model_validate(card.memory or {})
        access = sign_ins.access_for(store, self._tools.secret_store, task, source.site)
        reader = self._reader_of(is_signed_in=access is not None)
        copies_at = source_id if task.round else store.watches.source_with_copies(task.agent_id, source.site, reader)
        return SiteState(memory, access, reader=reader, copies_at=copies_at)

    def _item_keys(self, site: str, store: Store) -> ItemKeys:
        return ItemKeys(known_items(store, self._task, site), self._tools.lexicon)

    async def _visit(
        self, source: Source, visit: Visit, site: SiteState, keys: ItemKeys
    ) -> tuple[None, Source, Visit | None]:
        save = partial(self._save, source.id, visit, site, site.memory)
        commit = partial(self._batch_writer.advance, source.id, priority=site.priority_of(visit))
        site.fresh_copy = None
        try:
            outcome = await self._visitor.visit(source, visit, site)
            if isinstance(outcome, Survey) and not visit.sighting_key:
                outcome = replace(outcome, records=keys.rekeyed(outcome.page.url, outcome.records))
            return await commit(partial(save, outcome), keys=outcome.records if isinstance(outcome, Survey) else ())
        except (Overtaken, NotebookFull, CapReached, StorageError):
            raise
        except Exception:
            # One page that trips the reader must not stop the task for good.
            log.exception("Could not make sense of %s", visit.url)
            return await commit(partial(save, FetchFailed(FetchCause.UNUSABLE, "The page could not be read")))

    def _save(
        self, source_id: int, visit: Visit, site: SiteState, known: SiteMemory, outcome: Outcome, commit: Commit
    ) -> None:
        store, task = commit.store, commit.task
        source = store.sources.get(source_id)
        if site.memory != known:
            store.sources.remember(task.agent_id, source.site, site.memory.model_dump(mode="json"))
        if site.fresh_copy:
            store.put(site.fresh_copy)
        is_signed = bool(site.access and site.access.covers(visit.url))
        match outcome:
            # A link that was only tried may well lead to the sign-in page itself.
            case FetchFailed(cause=FetchCause.LOGIN) if is_signed and visit.role not in (VisitRole.LEAD, *TRIED):
                sign_ins.note_outcome(store, task, source.site, worked=False)
                refused = FetchFailed(FetchCause.LOGIN, "The sign-in does not work; an admin can renew it with /access")
                sources.note_failure(store, self._settings, source, visit, refused, signed_out=True)
            case FetchFailed():
                sources.note_failure(store, self._settings, source, visit, outcome)
            case Skipped():
                store.sources.close_visit(visit.id)
            case SitemapUrls(urls=urls):
                self._page_writer.save_sitemap(store, source, visit, urls)
            case Survey():
                if is_signed and outcome.suits:
                    sign_ins.note_outcome(store, task, source.site, worked=True)
                self._page_writer.save(commit, source, visit, outcome)
