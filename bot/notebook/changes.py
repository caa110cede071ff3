"""How a task's cards differ from what a watch last knew of them."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field, replace
from enum import StrEnum

from bot.language.lexicon import Lexicon
from bot.language.pages.relative_times import is_relative_time
from bot.language.quantities.units import dimension_of_unit
from bot.notebook.bindings import with_binding
from bot.notebook.statuses import ALL_RANKS, BY_RANK, ResultStatus
from storage.queries.notebook.results import Judged, Seen
from storage.queries.notebook.watches import BaselineRow
from storage.shapes import Cells, StoredCell
from storage.store import Store
from storage.tables import Task

_BATCH = 200
_GONE = ResultStatus.GONE.rank
_OF_INTEREST = (ResultStatus.MATCHES, ResultStatus.UNSURE)


class ChangeKind(StrEnum):
    """In the order shown."""

    NEW = "new"
    CHANGED = "changed"
    GONE = "gone"


@dataclass(frozen=True)
class CardChange:
    kind: ChangeKind
    key: str  # the card's
    site: str
    cells: Cells
    status: ResultStatus
    old_status: ResultStatus | None
    old_cells: dict[str, StoredCell | None] = field(default_factory=dict)  # of the fields that changed


@dataclass
class CardComparison:
    changes: list[CardChange] = field(default_factory=list)
    baseline: list[BaselineRow] = field(default_factory=list)  # what to know from now on, where that differs


@dataclass(frozen=True)
class Comparer:
    """For a round that has just ended."""

    task: Task
    fields: Sequence[str]
    gone: Set[str]  # sightings
    read_whole: Set[int]  # sources
    lexicon: Lexicon

    def compare(self, store: Store, schedule_id: int) -> CardComparison:
        """A card that didn't match before, and doesn't now, is nobody's news."""
        comparison = CardComparison()
        for cards in _batches(store, self.task):
            known = store.watches.baseline(schedule_id, [seen.key for card in cards for seen, _ in card])
            for stored in cards:
                # A row with no source is one that a user added.
                card = [self._settled(*pair, known.get(pair[0].key)) for pair in stored if pair[1].source_id]
                moved = [(seen, judged) for seen, judged in card if self._has_moved(seen, judged, known.get(seen.key))]
                comparison.baseline += [BaselineRow(seen.key, judged.rank, seen.cells) for seen, judged in moved]
                change = self._change(card, known) if moved else None
                if change and (change.status in _OF_INTEREST or change.old_status in _OF_INTEREST):
                    comparison.changes.append(change)
        return comparison

    def _settled(self, seen: Seen, judged: Judged, known: BaselineRow | None) -> tuple[Seen, Judged]:
        """As far as the round can tell. A row is gone here even if its stored status is one that a user set."""
        if judged.round != self.task.round:
            is_gone = seen.key in self.gone or (known is not None and known.rank == _GONE)
            return seen, judged._replace(rank=_GONE) if is_gone else judged
        if known and judged.source_id not in self.read_whole:
            # A page that was not reached may still give what a sparser one leaves out.
            pages = {cell["url"] for cell in seen.cells.values()}
            lost = (known.cells[name] for name in self.fields if name in known.cells and name not in seen.cells)
            if any(cell["url"] not in pages for cell in lost):
                return seen._replace(cells=known.cells), judged._replace(rank=known.rank)
        return seen, judged

    def _has_moved(self, seen: Seen, judged: Judged, known: BaselineRow | None) -> bool:
        return known is None or known.rank != judged.rank or bool(self._outdated(known.cells, seen.cells, self.fields))

    def _change(self, card: list[tuple[Seen, Judged]], known: dict[str, BaselineRow]) -> CardChange | None:
        card = sorted(card, key=lambda pair: (pair[1].rank, pair[0].key))
        lead, status = card[0][0], BY_RANK[card[0][1].rank]
        old_ranks = [known[seen.key].rank for seen, _ in card if seen.key in known]
        old_status = BY_RANK[min(old_ranks)] if old_ranks else None
        change = CardChange(ChangeKind.CHANGED, lead.card_key, lead.site, lead.cells, status, old_status)
        if status is ResultStatus.GONE:
            return replace(change, kind=ChangeKind.GONE) if old_status is not status else None
        if old_status in (None, ResultStatus.GONE):
            return replace(change, kind=ChangeKind.NEW)
        # A Sold badge is seldom a column, but it explains a new status.
        fields = self.fields if status is old_status else [*self.fields, "availability"]
        for seen, _ in card:
            if seen.key in known and (old_cells := self._outdated(known[seen.key].cells, seen.cells, fields)):
                return replace(change, site=seen.site, cells=seen.cells, old_cells=old_cells)
        is_users_doing = any(judged.edits for _, judged in card)
        return change if status is not old_status and not is_users_doing else None

    def _outdated(self, old: Cells, new: Cells, fields: Sequence[str]) -> dict[str, StoredCell | None]:
        """A time that the page counts from today, such as "3 days ago", changes without being news."""
        return {
            name: old.get(name)
            for name in fields
            if _differs(old.get(name), new.get(name))
            if not self._has_aged(name, old.get(name))
        }

    def _has_aged(self, name: str, cell: StoredCell | None) -> bool:
        """The words around a title or a price may say "today" too."""
        if cell is None or name == "title" or dimension_of_unit(cell.get("unit")) not in (None, "time"):
            return False
        return is_relative_time(cell["text"], self.lexicon)


def take_baseline(store: Store, schedule_id: int, task: Task) -> None:
    store.watches.forget_baseline(schedule_id)
    for cards in _batches(store, task):
        rows = [BaselineRow(seen.key, judged.rank, seen.cells) for card in cards for seen, judged in card]
        store.watches.move_baseline(schedule_id, rows)


def _batches(store: Store, task: Task) -> Iterator[list[list[tuple[Seen, Judged]]]]:
    """Of a task's cards, with their cells under the fields that it asked for."""
    keys = store.results.card_keys(task.agent_id, [task.id], ALL_RANKS)
    for start in range(0, len(keys), _BATCH):
        yield [
            [(seen._replace(cells=with_binding(seen.cells, judged.bound)), judged) for seen, judged in card]
            for card in store.results.cards(task.agent_id, [task.id], keys[start : start + _BATCH])
        ]


def _differs(old: StoredCell | None, new: StoredCell | None) -> bool:
    if old is None or new is None:
        return old is not new
    is_retyped = old["text"] == new["text"] and old.get("kind") != new.get("kind")  # by a newer reader
    return not is_retyped and _amount(old) != _amount(new)


def _amount(cell: StoredCell) -> object:
    return frozenset(cell.get("items") or (cell["value"],)), cell.get("end"), cell.get("unit"), cell.get("per")
