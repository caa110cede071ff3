"""Finds the rows that have something open for a model, and stores its answers.

A sighting's `opinions` hold, by point, a verdict with its quote. Under "value of" and a name they hold that a value was
asked for, with its cell's key if one was found. Nothing is asked twice of the same text.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from bot.criteria.layouts import Binding, Layout, Target
from bot.extraction.lists.groups import RECORD_TEXT
from bot.extraction.page import Cell
from bot.extraction.scene import host_of
from bot.language.lexicon import Lexicon, fold
from bot.model.prompts.opinions import RowExcerpt
from bot.model.quotes import without_orders
from bot.model.values import ValueQuestion
from bot.notebook.cards import card_of, edits_of
from bot.notebook.statuses import ResultStatus
from bot.notebook.stored import stored_cell, text_in
from bot.tasks.assistance import questions
from bot.tasks.assistance.excerpts import stored_excerpts
from bot.tasks.results.assessment import MOST_POINTS, evaluator_of
from bot.tasks.results.corrections import judge_cards
from bot.web.addresses import clean_url, site_of
from storage.queries.notebook.results import Judged, Seen
from storage.shapes import Cells, Opinion, StoredCell
from storage.store import Store
from storage.tables import Task

_OPEN = (ResultStatus.MATCHES, ResultStatus.UNSURE)
_VALUE_OF = "value of "
_TRIAL_ROWS = 20  # of a layout. If none of them has a value in its prose, the rest are not asked for it
_PROSE_CHARS = 40
_NEARLY_CUT = 0.9  # of the length at which an item's text is cut, so that its page may say more
_PAGES_A_ROW, _SIGHTINGS_SHOWN = 4, 5


class AnswerSlot(NamedTuple):
    """Where an answer goes."""

    opinion: str
    key: str = ""  # of the cell that it becomes. A verdict on a point becomes none
    label: str = ""


@dataclass(frozen=True)
class Case:
    """One card, asked on behalf of its leading sighting."""

    seen: Seen
    name: str
    slots: list[tuple[ValueQuestion, AnswerSlot]]
    excerpts: list[RowExcerpt]
    urls: list[str]  # of its own pages, which say more than is stored
    has_site: bool  # the first of them is its own site's, whose links may be followed

    @property
    def questions(self) -> list[ValueQuestion]:
        return list(dict.fromkeys(question for question, _ in self.slots))


class CaseFinder:
    """For one transaction. With `has_own_sites`, a row's website is the row's own, and not its seller's."""

    def __init__(self, store: Store, task: Task, lexicon: Lexicon, *, has_own_sites: bool = False) -> None:
        self._store, self._task, self._has_own_sites = store, task, has_own_sites
        self._evaluator = evaluator_of(store, task, lexicon)
        self._columns = questions.asked_columns(self._evaluator.brief)
        self._layout = cache(self._read_layout)

    def cases(self, statuses: Sequence[ResultStatus] = _OPEN) -> list[Case]:
        """In an order that depends on the rows' words alone."""
        store, task = self._store, self._task
        keys = store.results.card_keys(task.agent_id, [task.id], [status.rank for status in statuses])
        tried: Counter[tuple[object, ...]] = Counter()
        fruitful, found = set(), []
        for sightings in filter(None, store.results.cards(task.agent_id, [task.id], keys)):
            case, (seen, judged) = self._case(sightings), sightings[0]
            for name, opinion in seen.opinions.items():
                tried[judged.source_id, judged.layout, name] += 1
                fruitful.update([(judged.source_id, judged.layout, name)] if "key" in opinion else [])
            if case:
                found.append((case, judged))
        cases = []
        for case, judged in sorted(found, key=lambda pair: (pair[0].name, pair[0].seen.text)):
            kept = []
            for question, slot in case.slots:
                trial = judged.source_id, judged.layout, slot.opinion
                tried[trial] += 1
                if not slot.key or case.has_site or trial in fruitful or tried[trial] <= _TRIAL_ROWS:
                    kept.append((question, slot))
            cases += [replace(case, slots=kept)] if kept else []
        return cases

    def unjudged(self) -> int:
        """How many cards have a point that the model has yet to answer."""
        return sum(any(not slot.key for _, slot in case.slots) for case in self.cases([ResultStatus.UNSURE]))

    def _case(self, sightings: list[tuple[Seen, Judged]]) -> Case | None:
        card, (seen, judged) = card_of(sightings), sightings[0]
        edits, (layout, binding) = edits_of(judged for _, judged in sightings), self._layout(*_layout_key(judged))
        site, slots = self._own_site(card.cells), list[tuple[ValueQuestion, AnswerSlot]]()
        if card.status is ResultStatus.UNSURE and "status" not in edits:
            slots += self._of_points(judged, layout, binding)
        for column in self._columns:
            own = binding.tests.get(column.name, ()) if column.feature else [binding.columns.get(column.field)]
            target = next(iter(own), None)
            if _is_open(card.cells.get(column.field), site) and column.field not in edits.get("cells", ()):
                slot = _slot(column.feature or column.name, column.field, target, layout)
                if site or not (target and _is_listed(layout, target)):
                    slots.append((questions.of_column(column), slot))
        slots = [pair for pair in slots if _is_open(seen.cells.get(pair[1].key), site) and _is_unasked(pair[1], seen)]
        urls = self._pages(site, [each for each, _ in sightings]) if slots else []
        if not (urls or any(_has_prose(each) for each, _ in sightings if slots)):
            slots = [pair for pair in slots if not pair[1].key]
        if not slots:
            return None
        excerpts = [excerpt for each, _ in sightings[:_SIGHTINGS_SHOWN] for excerpt in stored_excerpts(each)]
        if listing := without_orders(judged.listing):
            excerpts.append(
                RowExcerpt(next(iter(seen.origin.get("lists", ())), seen.origin["url"]), listing, None, True)
            )
        name = str(card.cells["title"]["value"]) if "title" in card.cells else ""
        # What a user typed is never shown, so a row of their own may have nothing to go by.
        return Case(seen, without_orders(name), slots, excerpts, urls, bool(site)) if excerpts or urls else None

    def _of_points(
        self, judged: Judged, layout: Layout, binding: Binding
    ) -> Iterator[tuple[ValueQuestion, AnswerSlot]]:
        evaluator = self._evaluator
        for point in (each for each in range(min(len(evaluator.points), MOST_POINTS)) if judged.untested >> each & 1):
            measures = [(check, each) for check in evaluator.checks_of(point) if (each := questions.of_measure(check))]
            for check, question in measures:
                target = next(iter(binding.tests.get(check.name, ())), None)
                yield question, _slot(check.about, fold(check.about), target, layout)
            if not measures:
                yield questions.of_point(evaluator, point), AnswerSlot(evaluator.points[point])

    def _own_site(self, cells: Cells) -> str | None:
        brief, website = self._evaluator.brief, cells.get("website")
        url = clean_url(str(website.get("link") or website["value"])) if website and self._has_own_sites else None
        only_on = brief.lookup_sites
        is_named = f".{host_of(url or '')}".endswith(tuple(f".{host_of(site)}" for site in only_on))
        return url if is_named or not only_on else None

    @staticmethod
    def _pages(site: str | None, sightings: Sequence[Seen]) -> list[str]:
        quoted = (cell["url"] for seen in sightings for cell in seen.cells.values() if cell["url"])
        urls = [site, *sorted(url for url in quoted if site_of(url) == site_of(site))] if site else []
        for seen in sightings:
            is_own_page = seen.origin["own"] or text_in(seen.cells, "link") == seen.origin["url"]
            urls += [seen.origin["url"]] if is_own_page and len(seen.text) >= _NEARLY_CUT * RECORD_TEXT else []
        return list(dict.fromkeys(urls))[:_PAGES_A_ROW]

    def _read_layout(self, source_id: int, name: str) -> tuple[Layout, Binding]:
        stored = self._store.layouts.get(self._task.id, source_id, name)
        return Layout.model_validate(stored.columns if stored else {}), Binding.model_validate(
            stored.binding if stored else {}
        )


def save_answers(
    store: Store, lexicon: Lexicon, task: Task, answers: Sequence[tuple[Case, Mapping[ValueQuestion, Cell]]]
) -> None:
    sightings, changed = store.results.sightings_of_task(task, [case.seen.key for case, _ in answers]), []
    for case, found in answers:
        seen = sightings.get(case.seen.key)
        if not seen or seen.text != case.seen.text:  # it was deleted or read anew meanwhile
            continue
        cells, opinions = dict(seen.cells), dict(seen.opinions)
        for question, slot in case.slots:
            cell, opinion = found.get(question), Opinion(holds=None, text="", url="", at=int(store.now))
            if cell and slot.key:
                # A weak flag keeps a blank in its column from being read as a no.
                stored = stored_cell(replace(cell, label=slot.label, weak=cell.kind == "flag"), "", store.now)
                cells |= {slot.key: stored} if slot.key not in cells or cells[slot.key].get("weak") else {}
                opinion |= {"key": slot.key}
            elif cell:
                opinion |= {"holds": cell.value == "yes", "text": cell.text, "url": cell.url or ""}
            opinions[slot.opinion] = opinion
        changed.append(seen._replace(cells=cells, opinions=opinions))
    store.results.update_sightings(task, changed)
    judge_cards(store, lexicon, task, [seen.card_key for seen in changed])


def _slot(name: str, key: str, target: Target | None, layout: Layout) -> AnswerSlot:
    """In the column that its list has for it, if it has one, so that one binding serves all the rows."""
    if target:
        return AnswerSlot(_VALUE_OF + name, target.keys[0], layout.columns[target.keys[0]].label)
    return AnswerSlot(_VALUE_OF + name, f"{key} in text" if key in layout.columns else key, name)


def _is_open(cell: StoredCell | None, site: str | None) -> bool:
    """What code has read is not paid for, unless it was a guess that the thing's own site could better."""
    return cell is None or bool(site and cell.get("weak"))


def _is_listed(layout: Layout, target: Target) -> bool:
    """Where a table has a column for it, a blank is the table's answer."""
    return layout.is_table and target.by != "type" and 2 * layout.columns[target.keys[0]].rows > layout.rows


def _is_unasked(slot: AnswerSlot, seen: Seen) -> bool:
    """A new round withdraws a value that only a model had found, so that is asked for again."""
    opinion = seen.opinions.get(slot.opinion)
    return opinion is None or opinion.get("key") not in (None, *seen.cells)


def _has_prose(seen: Seen) -> bool:
    texts, rest = [str(cell["text"]) for key, cell in seen.cells.items() if key != "link"], seen.text
    for cell in seen.cells.values():
        rest = rest.replace(str(cell["text"]), "").replace(cell.get("label", ""), "")
    return any(len(text.strip()) >= _PROSE_CHARS and " " in text for text in (" ".join(rest.split()), *texts))


def _layout_key(judged: Judged) -> tuple[int, str]:
    return judged.source_id or 0, judged.layout
