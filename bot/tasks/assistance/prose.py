"""Has a model read a page that tells of its things in prose, and makes a list's records of them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import partial

from bot.agents.credits import Payer
from bot.criteria.evaluator import Evaluator
from bot.criteria.layouts import LINK, TITLE
from bot.extraction.page import Cell, Record
from bot.extraction.things.view import PageView
from bot.language.brief import Brief
from bot.language.lexicon import fold
from bot.language.phrases import plain_words
from bot.model.attribution import TextParagraph
from bot.model.effort import call_chars
from bot.model.faults import NoAnswer, TooLong
from bot.model.prompts.prose import Chunk, Thing, prose_inquiry
from bot.model.quotes import without_orders
from bot.notebook.sightings import keyed
from bot.tasks.assistance import questions
from bot.tasks.assistance.assistant import sought_by
from bot.tasks.coverage import CoverageGap, shown_path
from bot.tasks.listings.frontier import VisitRole
from bot.tasks.listings.pages.survey import Survey
from bot.tasks.listings.trail import trail_of
from bot.tasks.tools import Tools
from bot.web.addresses import clean_url, site_of
from bot.web.fetcher import Fetched
from storage.tables import Visit

PROSE = "prose"  # the name of its layout
_MOST_CHUNKS, _PASSAGE_CHARS = 12, 1500
_FULL_AT_A_HEADING = 0.7
_ANY_DAY = date(2000, 1, 1)  # nothing is judged here


class ProseReader:
    def __init__(self, tools: Tools, brief: Brief, payer: Payer, realm: str) -> None:
        """Compiles the brief's words, so it is made off the event loop."""
        self._tools, self._brief, self._payer, self._realm = tools, brief, payer, realm
        evaluator = Evaluator(brief, tools.lexicon, _ANY_DAY)
        self._nouns = {word for noun in evaluator.subject.nouns for word in plain_words(noun)}
        # By question, the key and the label of its cell. A yes or a no is left to the review.
        self._slots = {
            questions.of_column(each): (each.field, each.name)
            for each in questions.asked_columns(brief)
            if not each.feature
        }
        for check in (check for point in range(len(evaluator.points)) for check in evaluator.checks_of(point)):
            is_asked = any(fold(check.about) in (key, fold(label)) for key, label in self._slots.values())
            if (question := questions.of_measure(check)) and not is_asked:
                self._slots[question] = fold(check.about), check.about

    def is_wanted(self, visit: Visit, survey: Survey) -> bool:
        """Whether a model has called it prose, or one row was made of a page whose heading promises several."""
        page, told_as = survey.page, trail_of(visit).told_as
        if told_as:
            return told_as != "list" or page.kind != "list" or not survey.records
        is_one_row = (
            visit.role in (VisitRole.ENTRY, VisitRole.DOCUMENT) and page.kind == "item" and bool(survey.records)
        )
        return is_one_row and not self._nouns.isdisjoint(plain_words(page.heading))

    async def read(self, visit: Visit, fetched: Fetched, survey: Survey) -> Survey:
        """Code's own survey stands if the model fails or finds no more. Raises `CapReached`."""
        tools = self._tools
        view = await tools.off_loop(partial(PageView, fetched.text, fetched.url, tools.lexicon))
        chunks = await tools.off_loop(lambda: list(_chunks(view, call_chars(tools.settings) // 2)))
        things: list[Thing] = []
        with suppress(NoAnswer):
            for chunk in chunks[:_MOST_CHUNKS]:
                things += await self._things(chunk)
            chunks = chunks[_MOST_CHUNKS:]
        if len(things) <= (0 if trail_of(visit).told_as else len(survey.records)):
            is_unread = chunks and not survey.records
            return replace(survey, gaps=[_unread(view)]) if is_unread else survey
        return await tools.off_loop(partial(self._survey, view, things, survey, is_cut=bool(chunks)))

    async def _things(self, chunk: Chunk) -> list[Thing]:
        inquiry = prose_inquiry(sought_by(self._brief), list(self._slots), chunk, self._tools.lexicon)
        try:
            return await self._tools.model.ask(self._payer, inquiry)
        except TooLong:
            if (half := len(chunk.paragraphs) // 2) == 0:
                raise
            parts = chunk.paragraphs[:half], chunk.paragraphs[half:]
            return [thing for part in parts for thing in await self._things(chunk._replace(paragraphs=part))]

    def _survey(self, view: PageView, things: Sequence[Thing], survey: Survey, *, is_cut: bool) -> Survey:
        records: dict[str, Record] = {}
        for thing in things:  # one may run over two chunks
            new, name = self._record(view, thing), " ".join(plain_words(thing.name))
            old = records.get(name, Record({}))
            records[name] = Record(new.cells | old.cells, f"{old.text}\n{new.text}".strip()[:_PASSAGE_CHARS], PROSE)
        page = replace(survey.page, url=view.url, kind="list", records=list(records.values()), stated_total=None)
        gaps = [_unread(view)] * is_cut
        return Survey(page, suits=True, records=keyed(self._realm, site_of(view.url), records.items()), gaps=gaps)

    def _record(self, view: PageView, thing: Thing) -> Record:
        cells = {TITLE: Cell(thing.name, thing.name)}
        for question, cell in thing.cells.items():
            key, label = self._slots[question]
            cells[key] = replace(cell, label=label)
        named = (
            link.url for link in view.links if link.in_content and plain_words(link.text) == plain_words(thing.name)
        )
        if url := clean_url(next(named, "")):
            cells[LINK] = Cell(url, url)
            if site_of(url) != site_of(view.url):
                cells["website"] = Cell(url, thing.name, label="Website", kind="link")
        return Record(cells, thing.passage)


def _unread(view: PageView) -> tuple[CoverageGap, str]:
    return CoverageGap.FAILED_PAGE, f"The model did not read all of {shown_path(view.url)}"


def _chunks(view: PageView, most_chars: int) -> Iterator[Chunk]:
    """Its visible text but for its menus, cut at a heading where one is near."""
    title, paragraphs, size = without_orders(view.heading or view.document.title), list[TextParagraph](), 0
    for line in (line for line in view.lines if not line.in_frame and without_orders(line.text)):
        if paragraphs and size + len(line.text) > most_chars * (_FULL_AT_A_HEADING if line.rank else 1):
            yield Chunk(title, paragraphs, view.language)
            paragraphs, size = [], 0
        paragraphs.append(TextParagraph(line.text, line.rank))
        size += len(line.text) + 1
    if paragraphs:
        yield Chunk(title, paragraphs, view.language)
