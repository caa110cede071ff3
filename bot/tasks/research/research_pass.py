"""The work of one research pass: all branches search and read at once, and then a model writes their sections."""

import asyncio
import logging
import math
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

from bot.agents.credits import CapReached, Payer
from bot.clock import local_time
from bot.extraction.documents import PDF, PDF_PROSE, document_type
from bot.language.research.prose import research_words
from bot.language.research.questions import QuestionBranch, split_question
from bot.model.client import may_use_model
from bot.model.effort import call_chars
from bot.model.faults import NoAnswer
from bot.model.prompts.branches import outline_inquiry
from bot.model.prompts.claims import Writing, section_inquiry
from bot.model.prompts.selection import selection_inquiry
from bot.tasks import sign_ins
from bot.tasks.allowance import Allowance
from bot.tasks.messages import reports
from bot.tasks.research import articles, branches, sections
from bot.tasks.research.passages import PassagePicker, PickedPassage
from bot.tasks.research.texts import OBSTACLES, Text, text_of_page, text_of_pdf
from bot.tasks.search.billing import search_toll
from bot.tasks.state import PassClaim, brief_of
from bot.tasks.tools import Tools
from bot.web.access import SiteAccess
from bot.web.addresses import site_of
from bot.web.fetcher import FetchCause, Fetched, FetchFailed
from bot.web.search import SearchBlocked, SearchFault, SearchHit, SearchUnavailable, SpendingRefused
from storage.errors import StorageError
from storage.store import Store
from storage.tables import StoredAgent, Task
from storage.tables.research import Article, Branch

log = logging.getLogger(__name__)
T = TypeVar("T")

_WORTH_WAITING = 20  # seconds; a page that is due later than this is left to a later pass
_FILES_A_PAGE = 2


class ResearchPass:
    def __init__(self, tools: Tools, claim: PassClaim, task: Task, agent: StoredAgent) -> None:
        self._tools, self._settings, self._claim, self._task, self._agent = tools, tools.settings, claim, task, agent
        self._brief, self._payer = brief_of(task), Payer(agent.id, task.id)
        self._has_model = may_use_model(tools.settings, agent)
        self._allowance = Allowance(tools.clock, math.inf)
        self._turns: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)  # by site
        self.search_outage: SearchFault | None = None

    async def run(self) -> None:
        """Raises `CapReached`; or `Overtaken` or `NotebookFull`, perhaps inside an exception group."""
        parts, due = await self._write(self._resume)
        if not parts:
            angles = await self._angles()
            parts, due = await self._write(partial(self._plant, angles))
        self._picker = PassagePicker(self._brief.subject, self._brief.language, parts, self._tools.lexicon)
        self._allowance.last_call = self._tools.clock() + self._settings.pass_seconds
        async with asyncio.TaskGroup() as pass_group:
            reporter = pass_group.create_task(self._report())
            try:
                async with asyncio.TaskGroup() as self._readers:
                    self._read_all(due)
                    for branch in parts:
                        self._readers.create_task(self._search(branch))
            finally:
                for site in self._turns:
                    await self._tools.fetcher.release(site)
            if self._has_model:
                await self._write_sections()
            reporter.cancel()
        self._allowance.raise_cap()

    async def _write(self, work: Callable[[Store, Task], T]) -> T:
        claim = self._claim
        return await self._tools.database.write_bulk(lambda store: work(store, claim.task(store)), claim.agent_id)

    async def _report(self) -> None:
        while True:
            await asyncio.sleep(self._settings.progress_seconds)
            await self._write(reports.save_progress)

    def _resume(self, store: Store, task: Task) -> tuple[list[Branch], list[Article]]:
        articles.adopt_visits(store, self._settings, task)
        due = [article for article in store.research.articles(task.id) if article.status == articles.DUE]
        return store.research.branches(task.id), due

    def _plant(self, angles: list[QuestionBranch], store: Store, task: Task) -> tuple[list[Branch], list[Article]]:
        branches.plant(store, task, angles)
        return self._resume(store, task)

    async def _angles(self) -> list[QuestionBranch]:
        question, stock = self._brief.subject, research_words(self._tools.lexicon, self._brief.language)
        most = min(self._settings.research_branches, self._settings.research_pages)
        if self._has_model:
            today = f"{local_time(self._tools.clock(), self._agent.timezone or self._settings.timezone):%Y-%m-%d}"
            inquiry = outline_inquiry(question, most, today, stock, self._agent.instructions)
            with suppress(NoAnswer):
                return await self._tools.model.ask(self._payer, inquiry)
        return split_question(question, stock, most)

    async def _search(self, branch: Branch) -> None:
        """A query's pages of hits are asked for until it has had its share of the branch's room."""
        while queries := branches.queries_left(self._task, branch):
            wanted = math.ceil(branch.room / len(queries))
            for number in range(1, branch.depth + 1):
                if (hits := await self._hits(queries[0], number)) is None:
                    return
                is_last = number == branch.depth or not hits
                branch, taken = await self._write(partial(self._save_hits, branch.id, hits, wanted, is_last))
                self._read_all(taken)
                if is_last or not (wanted := wanted - len(taken)):
                    break

    async def _hits(self, query: str, number: int) -> list[SearchHit] | None:
        """None if there was no answer, which is never taken for no hits."""
        toll = partial(search_toll, self._tools.billing, self._payer, "search")
        outage: SearchFault | None = None
        for attempt in range(self._settings.site_tries):
            await asyncio.sleep(self._settings.retry_pause * bool(attempt))
            if self._allowance.cap:
                return None
            try:
                return await self._tools.search.page(query, None, number, toll=toll)
            except SpendingRefused as refusal:
                if isinstance(refusal.__cause__, CapReached):
                    self._allowance.cap = refusal.__cause__
                outage = refusal
                break
            except SearchUnavailable as fault:
                outage = fault
                if isinstance(fault, SearchBlocked):
                    break
        self.search_outage = outage
        return None

    def _save_hits(
        self, branch_id: int, hits: list[SearchHit], wanted: int, is_last: bool, store: Store, task: Task
    ) -> tuple[Branch, list[Article]]:
        links = [(hit.url, hit.title) for hit in hits if document_type("", hit.url) in (None, PDF)]
        branch, taken = store.research.branch(branch_id), articles.take_up(store, self._settings, task, links, wanted)
        branch.room -= len(taken)
        branch.answered += is_last or len(taken) == wanted
        return branch, taken

    def _read_all(self, due: list[Article]) -> None:
        for article in due:
            self._readers.create_task(self._read(article))

    async def _read(self, article: Article) -> None:
        async with self._turns[article.site]:
            while article.status == articles.DUE and self._allowance.is_left:
                if (wait := article.not_before - self._tools.clock()) > _WORTH_WAITING:
                    return
                await asyncio.sleep(wait)
                article, access = await self._write(partial(self._prepare, article.id))
                if article.status == articles.DUE:
                    with self._allowance.ending_at_a_cap():
                        outcome = await self._outcome(article, access)
                        article, linked = await self._write(partial(self._save, article.id, outcome))
                        self._read_all(linked)

    def _prepare(self, article_id: int, store: Store, task: Task) -> tuple[Article, SiteAccess | None]:
        article = store.research.article(article_id)
        if article.site in store.sources.barred(task):
            articles.save_failure(
                store, self._settings, task, article, FetchFailed(FetchCause.FORBIDDEN, "the site is banned")
            )
        return article, sign_ins.access_for(store, self._tools.secret_store, task, article.site)

    async def _outcome(
        self, article: Article, access: SiteAccess | None
    ) -> tuple[Text, list[PickedPassage]] | FetchFailed:
        tools = self._tools
        try:
            text = await self._text(await tools.fetcher.fetch(article.url, access))
            if isinstance(text, Text) and text.obstacle == "script" and not tools.browser.missing:
                text = await self._text(await tools.browser.render(article.url, access))
            if isinstance(text, FetchFailed):
                return text
            picks = await tools.off_loop(partial(self._picker.picks, text, is_given=article.is_given))
        except StorageError:
            raise
        except Exception:
            # One page that trips a reader must not stop the task for good.
            log.exception("Could not make sense of %s", article.url)
            return FetchFailed(FetchCause.UNUSABLE, "the page could not be read")
        return OBSTACLES[text.obstacle] if text.obstacle else (text, await self._selected(text, picks))

    async def _selected(self, text: Text, picks: list[PickedPassage]) -> list[PickedPassage]:
        """A model's picks by meaning, in place of these by words. Raises `CapReached`."""
        tools, picker = self._tools, self._picker
        shown = partial(picker.candidates, text, picks, call_chars(tools.settings) // 2)
        if self._has_model and (quotes := await tools.off_loop(shown)):
            inquiry = selection_inquiry(self._brief.subject, picker.titles, text.title, quotes)
            with suppress(NoAnswer):
                return picker.chosen(quotes, await tools.model.ask(self._payer, inquiry))
        return picks

    async def _text(self, fetched: Fetched | FetchFailed) -> Text | FetchFailed:
        tools, read = self._tools, text_of_page
        if isinstance(fetched, Fetched) and fetched.document is not None:
            if fetched.media_type != PDF:
                return FetchFailed(FetchCause.UNUSABLE, "it is a spreadsheet, with no prose")
            fetched, read = await tools.converter.page(replace(fetched, media_type=PDF_PROSE)), text_of_pdf
        return (
            fetched if isinstance(fetched, FetchFailed) else await tools.off_loop(partial(read, fetched, tools.lexicon))
        )

    def _save(
        self, article_id: int, outcome: tuple[Text, list[PickedPassage]] | FetchFailed, store: Store, task: Task
    ) -> tuple[Article, list[Article]]:
        article, settings = store.research.article(article_id), self._settings
        if isinstance(outcome, FetchFailed):
            articles.save_failure(store, settings, task, article, outcome)
            return article, []
        text, picks = outcome
        articles.save_reading(store, settings, task, article, text, picks)
        links = [each for each in text.links if site_of(each.url) == article.site or not self._brief.only_sources]
        files = [(each.url, each.text) for each in links if document_type("", each.url) == PDF and picks]
        files.sort(key=lambda file: not self._picker.fits(" ".join(file), text.language))
        spare = branches.spare_pages(store, task)
        linked = articles.take_up(store, settings, task, files[:_FILES_A_PAGE], spare, spread=False)
        if article.is_given:  # it may be a site's front page
            pages = [(each.url, each.text) for each in links if self._picker.fits(each.text, text.language)]
            most = min(spare - len(linked), settings.research_pages // (len(self._brief.sources) or 1))
            linked += articles.take_up(store, settings, task, pages, most, spread=not self._brief.only_sources)
        return article, linked

    async def _write_sections(self) -> None:
        waiting = await self._tools.database.read(partial(sections.to_write, self._tools.lexicon, self._task))

        async def work() -> None:
            while waiting and self._allowance.is_left:
                branch, passages = waiting.pop(0)
                inquiry = section_inquiry(
                    self._brief.subject, branch.title, passages, self._tools.lexicon, self._agent.instructions
                )
                with self._allowance.ending_at_a_cap():
                    try:
                        writing = await self._tools.model.ask(self._payer, inquiry)
                    except NoAnswer as fault:
                        writing = Writing(fault=str(fault))
                    await self._write(partial(sections.save_writing, branch.id, writing))

        async with asyncio.TaskGroup() as group:
            for _ in range(self._settings.model_calls_at_once):
                group.create_task(work())
