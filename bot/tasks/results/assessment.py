"""Judges sightings for a task, each by the binding of its layout."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache
from urllib.parse import urlsplit

from bot.clock import local_time
from bot.criteria.evaluator import Evaluator, PointVerdict
from bot.criteria.layouts import LINK, Binding, Gloss, Layout
from bot.criteria.rows import CheckResult, Row
from bot.extraction.page import Record
from bot.language.brief import Brief
from bot.language.lexicon import Lexicon, fold
from bot.notebook.statuses import BY_RANK, ResultStatus
from bot.notebook.stored import record_from, stored_cell, with_edits
from bot.tasks.listings.frontier import PlannedVisit, VisitRole
from bot.tasks.sources import GIVEN
from bot.tasks.state import brief_of
from bot.web.addresses import clean_url, url_key
from storage.queries.notebook.results import Judged, Seen
from storage.shapes import Edits, StoredCell
from storage.store import Store
from storage.tables import Task
from storage.tables.layouts import StoredLayout

SET_BY_HAND, FROM_A_FILE = "set by hand", "from your file"
MOST_POINTS = 60  # that a judgement has bits for
_AS_ADDED = "~"  # after any other sort key, which leaves a user's own rows in the order of their keys
_STATUSES = {True: ResultStatus.MATCHES, None: ResultStatus.UNSURE, False: ResultStatus.DOES_NOT_MATCH}


@dataclass(frozen=True)
class Ruling:
    judged: Judged
    on_subject: bool | None
    item_page: PlannedVisit | None
    lacking: frozenset[str] = frozenset()  # the fields and the points that more pages might settle


@dataclass
class _Bound:
    layout: Layout
    binding: Binding
    version: int


def with_address(record: Record) -> tuple[str | None, Record]:
    """A record's address as a key, and the record with its link cleaned, or dropped if it can't be followed."""
    cells = dict(record.cells)
    link = cells.pop(LINK, None)
    url = clean_url(str(link.value)) if link else None
    if link and url:
        fragment = urlsplit(str(link.value)).fragment
        cells[LINK] = replace(link, value=f"{url}#{fragment}" if fragment else url)
    return url and url_key(url), Record(cells, record.text, record.group)


def evaluator_of(store: Store, task: Task, lexicon: Lexicon) -> Evaluator:
    today = local_time(store.now, store.agents.get(task.agent_id).timezone or "UTC").date()
    return _evaluator(brief_of(task), lexicon, today)


@lru_cache(maxsize=16)
def _evaluator(brief: Brief, lexicon: Lexicon, today: date) -> Evaluator:
    return Evaluator(brief, lexicon, today)


class Assessor:
    """For one transaction. It stores a layout whenever that learns something."""

    def __init__(self, store: Store, task: Task, lexicon: Lexicon) -> None:
        self._store, self._task = store, task
        self.evaluator = evaluator_of(store, task, lexicon)
        self._sought = {column.field for column in self.evaluator.brief.columns if column.filling == "sought"}
        self._layouts: dict[tuple[int, str], _Bound] = {}

    def note(self, source_id: int | None, name: str, records: Iterable[Record], *, are_new: bool = True) -> None:
        """Learn from a page's records before they are judged. `are_new` is false for an item's own page."""
        bound = self._bound(source_id, name)
        if self.evaluator.note(bound.layout, records, are_new=are_new):
            self.adopt(source_id, name, bound.layout)

    def adopt(self, source_id: int | None, name: str, layout: Layout) -> None:
        """Bind a layout and store it. The rows that an earlier binding judged are then stale."""
        bound, task = self._bound(source_id, name), self._task
        if layout.gloss == Gloss():  # a new survey of its rows leaves a model's answers standing
            layout.gloss = bound.layout.gloss
        binding = self.evaluator.bind(layout)
        bound.version += binding.meaning != bound.binding.meaning
        bound.layout, bound.binding = layout, binding
        stored = self._store.layouts.get(task.id, source_id or 0, name)
        row = stored or StoredLayout(task_id=task.id, source_id=source_id or 0, name=name)
        row.edition, row.version = task.edition, bound.version
        row.columns, row.binding = (each.model_dump(mode="json", exclude_defaults=True) for each in (layout, binding))
        if stored is None:
            self._store.layouts.add(row)

    def rule_on(self, seen: Seen, judged: Judged) -> Ruling:
        """With the cells that a user corrected. A status that a user set stands, whatever the verdict."""
        evaluator, is_listed = self.evaluator, judged.source_id is not None
        record, bound = record_from(seen.cells, seen.text), self._bound(judged.source_id, judged.layout)
        if not bound.layout.knows(record):
            self.note(judged.source_id, judged.layout, [record], are_new=not bound.layout.rows)
        row, binding = self._as_edited(seen, judged, record)
        verdict = evaluator.judge(row, binding, opinions_of(seen), is_own=not is_listed)
        filled = evaluator.fill(row, binding)
        status, reason = _STATUSES[verdict.holds], verdict.reason
        if not is_listed and verdict.holds:
            reason = "; ".join([FROM_A_FILE, *(each.reason for each in verdict.findings if each and each.reason)])
        if pinned := (judged.edits or {}).get("status"):
            status, reason = BY_RANK[pinned["rank"]], ": ".join(filter(None, [SET_BY_HAND, pinned["note"]]))
        elif judged.rank == ResultStatus.GONE.rank:
            status, reason = ResultStatus.GONE, judged.reason
        quotes = {
            fold(point): each
            for point, each in zip(evaluator.points, verdict.findings, strict=True)
            if each and each.quote
        }
        made = {key: each for key, each in quotes.items() if key not in seen.cells and not filled.keys.get(key)}
        made |= filled.made
        judged = judged._replace(
            rank=status.rank,
            reason=reason,
            basis=self._task.edition + bound.version,
            bound=filled.keys | {field: _stored(each, seen) for field, each in made.items()} or None,
            sort_key=evaluator.sort_key(row, binding) if is_listed or evaluator.brief.preferences else _AS_ADDED,
            failed=_bits(verdict, False),
            untested=_bits(verdict, None),
        )
        open_points = (
            point for point, each in zip(evaluator.points, verdict.findings, strict=True) if each and each.holds is None
        )
        lacking = frozenset([*filled.lacking, *open_points, *evaluator.guessed(verdict, row, binding)])
        is_open = is_listed and status in (ResultStatus.MATCHES, ResultStatus.UNSURE)
        worth_opening = is_open and lacking - self._sought and LINK in record.cells
        step = (
            PlannedVisit(str(record.cells[LINK].value), VisitRole.ITEM, sighting_key=seen.key)
            if worth_opening
            else None
        )
        return Ruling(judged, verdict.on_subject, step, lacking)

    def explain(self, seen: Seen, judged: Judged) -> tuple[Row, PointVerdict]:
        """Every point, even after one has failed. Stores nothing."""
        row, binding = self._as_edited(seen, judged, record_from(seen.cells, seen.text), is_final=True)
        return row, self.evaluator.judge(row, binding, opinions_of(seen), is_own=judged.source_id is None, in_full=True)

    def _as_edited(self, seen: Seen, judged: Judged, record: Record, *, is_final: bool = False) -> tuple[Row, Binding]:
        """A correction takes the place of the cell that its column is bound to."""
        bound = self._bound(judged.source_id, judged.layout)
        if edited := (judged.edits or {}).get("cells"):
            keys = {field: target.keys[0] for field, target in bound.binding.columns.items()}
            edits: Edits = {"cells": {keys.get(field, field): cell for field, cell in edited.items()}}
            record = record_from(with_edits(seen.cells, edits), seen.text)
        if (edited or is_final) and not bound.layout.knows(record):
            layout = bound.layout.model_copy(deep=True)
            self.evaluator.note(layout, [record], are_new=not layout.rows)
            return Row(record, judged.listing), self.evaluator.bind(layout)
        return Row(record, judged.listing), bound.binding

    def _bound(self, source_id: int | None, name: str) -> _Bound:
        key = source_id or 0, name
        if key not in self._layouts:
            if stored := self._store.layouts.get(self._task.id, *key):
                layout, binding = Layout.model_validate(stored.columns), Binding.model_validate(stored.binding)
                self._layouts[key] = _Bound(layout, binding, stored.version)
            else:
                self._layouts[key] = _Bound(Layout(is_named=is_named(self._store, source_id)), Binding(), 0)
        return self._layouts[key]


def is_named(store: Store, source_id: int | None) -> bool:
    return source_id is None or store.sources.get(source_id).hops == GIVEN


def opinions_of(seen: Seen) -> Mapping[str, CheckResult]:
    """A model's verdicts, by point."""
    return {
        point: CheckResult(None, f"the page doesn't say: {point}")
        if opinion["holds"] is None
        else CheckResult(opinion["holds"], f"{point}: {'yes' if opinion['holds'] else 'no'}, “{opinion['text']}”")
        for point, opinion in seen.opinions.items()
    }


def _bits(verdict: PointVerdict, holds: bool | None) -> int:
    findings = enumerate(verdict.findings[:MOST_POINTS])
    return sum(1 << point for point, each in findings if each and each.holds is holds)


def _stored(finding: CheckResult, seen: Seen) -> StoredCell:
    """A cell that was worked out has the page of the words that it rests on."""
    assert finding.quote is not None
    origin = seen.cells.get(finding.key or "", seen.origin)
    return stored_cell(finding.quote, origin["url"], origin["at"])
