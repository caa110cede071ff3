"""Has a model answer what is still open about each row, in batches, from the passages of all of the row's pages."""

import asyncio
from collections.abc import Sequence
from functools import partial

from bot.criteria.words import Phrase, grammar_of
from bot.extraction.page import Cell, PageLink
from bot.model.effort import call_chars
from bot.model.faults import TooLong
from bot.model.prompts.directions import link_label
from bot.model.prompts.opinions import MOST_ANSWERS, ModelFindings, OpenRow, RowExcerpt, opinions_inquiry
from bot.model.values import ValueQuestion, ValueType
from bot.tasks.assistance.assistant import Assistant, sought_by
from bot.tasks.assistance.cases import Case, CaseFinder, save_answers
from bot.tasks.assistance.excerpts import offered_links, page_excerpts, page_text
from bot.tasks.assistance.forecast import warn_of_batches
from bot.tasks.listings.navigation.relevance import Relevance
from bot.tasks.results.reassessment import settle
from bot.web.addresses import site_of
from storage.store import Store
from storage.tables import Task

_PAGE_CHARS, _LINKS_SHOWN = 4000, 25  # of one row's pages together


class Review:
    def __init__(self, assistant: Assistant, relevance: Relevance, *, has_own_sites: bool) -> None:
        self._assistant, self._relevance, self._has_own_sites = assistant, relevance, has_own_sites
        self._tools, self._lexicon = assistant.tools, assistant.tools.lexicon
        self._grammar = grammar_of(self._lexicon, assistant.brief.language)

    async def run(self) -> None:
        """Until nothing is open, or the model fails: an answer may show that more rows are worth asking."""
        assistant, asked = self._assistant, set[tuple[str, ValueQuestion]]()
        while cases := await self._tools.database.read(self._cases):
            cases = [case for case in cases if not asked.issuperset(_pairs(case))]
            asked.update(pair for case in cases for pair in _pairs(case))
            batches = _batches(cases, call_chars(self._tools.settings))
            await assistant.write(partial(self._warn, cases, len(batches)))
            is_done = await assistant.work_off(batches, self._review)
            await settle(self._tools, assistant.task.id)
            if not (cases and is_done):
                return

    def _cases(self, store: Store) -> list[Case]:
        return CaseFinder(store, self._assistant.task, self._lexicon, has_own_sites=self._has_own_sites).cases()

    def _warn(self, cases: Sequence[Case], calls: int, store: Store, task: Task) -> None:
        answers = sum(len(case.questions) for case in cases)
        warn_of_batches(store, self._tools.settings, task, len(cases), calls, sum(map(_size, cases)), answers)

    async def _review(self, batch: list[Case]) -> None:
        """A second call reads the pages that the model picked. The first one's answers are kept if that fails."""
        items = await asyncio.gather(*(self._item(case, case.questions, case.urls) for case in batch))
        findings = await self._ask(items)
        try:
            further = [
                (self._item(case, left, found.urls, is_second=True), found.cells)
                for case, found in zip(batch, findings, strict=True)
                if found.urls and (left := [each for each in case.questions if each not in found.cells])
            ]
            items = await asyncio.gather(*(item for item, _ in further))
            readable = [(item, cells) for item, (_, cells) in zip(items, further, strict=True) if item.excerpts]
            for (_, cells), found in zip(readable, await self._ask([item for item, _ in readable]), strict=True):
                cells.update(found.cells)
        finally:
            await self._assistant.write(partial(self._save, batch, [found.cells for found in findings]))

    async def _item(
        self, case: Case, questions: list[ValueQuestion], urls: Sequence[str], *, is_second: bool = False
    ) -> OpenRow:
        pages = [page for url in urls if (page := await self._assistant.read(url, partial(page_text, self._lexicon)))]

        def item() -> OpenRow:
            phrases = [Phrase(each.words, self._grammar) for each in questions]
            excerpts = page_excerpts(pages, phrases, _PAGE_CHARS)
            if is_second:
                return OpenRow(case.name, questions, excerpts)
            links = offered_links(pages[0], self._relevance, urls, _LINKS_SHOWN) if pages and case.has_site else []
            stored = [each for each in case.excerpts if each.is_of_list or each.url not in {page.url for page in pages}]
            labelled = [PageLink(link.url, link_label(link), link.in_content) for link in links]
            return OpenRow(case.name, questions, _distinct([*stored, *excerpts]), labelled)

        return await self._tools.off_loop(item)

    async def _ask(self, items: Sequence[OpenRow]) -> list[ModelFindings]:
        if not items:
            return []
        assistant = self._assistant
        inquiry = opinions_inquiry(sought_by(assistant.brief), items, self._lexicon, assistant.instructions)
        try:
            return await assistant.ask(inquiry)
        except TooLong:
            if (half := len(items) // 2) == 0:
                raise
            return [*await self._ask(items[:half]), *await self._ask(items[half:])]

    def _save(self, batch: list[Case], found: list[dict[ValueQuestion, Cell]], store: Store, task: Task) -> None:
        save_answers(store, self._lexicon, task, list(zip(batch, found, strict=True)))


def _batches(cases: Sequence[Case], most_chars: int) -> list[list[Case]]:
    """Code can't check that a verdict follows from its quote. So no other site's words share a call with it."""
    groups: dict[frozenset[str], list[Case]] = {}
    for case in cases:
        is_judged = any(question.form is ValueType.VERDICT for question in case.questions)
        urls = [*case.urls, *(each.url for each in case.excerpts)] if is_judged else []
        groups.setdefault(frozenset(map(site_of, urls)), []).append(case)
    return [batch for group in groups.values() for batch in _filled(group, most_chars)]


def _filled(cases: Sequence[Case], most_chars: int) -> list[list[Case]]:
    batches: list[list[Case]] = []
    chars = answers = 0
    for case in cases:
        chars, answers = chars + _size(case), answers + len(case.questions)
        if not batches or chars > most_chars or answers > MOST_ANSWERS:
            batches.append([])
            chars, answers = _size(case), len(case.questions)
        batches[-1].append(case)
    return batches


def _size(case: Case) -> int:
    return _PAGE_CHARS * bool(case.urls) + sum(len(each.text) for each in case.excerpts if each.url not in case.urls)


def _pairs(case: Case) -> list[tuple[str, ValueQuestion]]:
    return [(case.seen.key, question) for question in case.questions]


def _distinct(excerpts: Sequence[RowExcerpt]) -> list[RowExcerpt]:
    return list({each.text: each for each in excerpts}.values())
