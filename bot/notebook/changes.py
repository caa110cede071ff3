"""How a task's cards differ from what a watch last knew of them."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, field, replace
from enum import StrEnum

from bot.notebook.statuses import ALL_RANKS, BY_RANK, ResultStatus
from storage.results import Judged, Seen
from storage.store import Store
from storage.tables import Json, Task
from storage.watches import Known

_BATCH = 200
_GONE = ResultStatus.GONE.rank
_OF_INTEREST = (ResultStatus.MATCHES, ResultStatus.UNSURE)


class Turnover(StrEnum):
    """In the order shown."""

    NEW = "new"
    CHANGED = "changed"
    GONE = "gone"


@dataclass(frozen=True)
class Change:
    kind: Turnover
    key: str  # the card's
    site: str
    cells: Json
    status: ResultStatus
    old_status: ResultStatus | None
    old_cells: Json = field(default_factory=dict)  # of the fields that changed; None for one that had no value


@dataclass
class Comparison:
    changes: list[Change] = field(default_factory=list)
    baseline: list[Known] = field(default_factory=list)  # what to know from now on, where that differs


def compare(store: Store, task: Task, schedule_id: int, fields: Sequence[str], gone: Set[str]) -> Comparison:
    """A card that didn't match before, and doesn't now, is nobody's news."""
    comparison, changes = Comparison(), []
    keys = store.results.card_keys(task.agent_id, [task.id], ALL_RANKS)
    for start in range(0, len(keys), _BATCH):
        cards = list(store.results.cards(task.agent_id, [task.id], keys[start : start + _BATCH]))
        known = store.watches.baseline(schedule_id, [seen.key for card in cards for seen, _ in card])
        for stored in cards:
            card = [
                (seen, judged._replace(rank=_GONE) if _is_gone(task, judged, known.get(seen.key), gone) else judged)
                for seen, judged in stored
                if judged.source_id is not None  # else a user added it
            ]
            moved = [(seen, judged) for seen, judged in card if _has_moved(known.get(seen.key), seen, judged, fields)]
            comparison.baseline += [Known(seen.key, judged.rank, seen.cells) for seen, judged in moved]
            if moved and (change := _change(card, known, fields)):
                changes.append(change)
    comparison.changes = [
        change for change in changes if change.status in _OF_INTEREST or change.old_status in _OF_INTEREST
    ]
    return comparison


def _is_gone(task: Task, judged: Judged, known: Known | None, gone: Set[str]) -> bool:
    """Also where the stored status is one that a user set."""
    was_gone = known is not None and known.rank == _GONE
    return judged.round != task.round and (was_gone or judged.sighting_key in gone)


def _has_moved(known: Known | None, seen: Seen, judged: Judged, fields: Sequence[str]) -> bool:
    return known is None or known.rank != judged.rank or bool(_outdated(known.cells, seen.cells, fields))


def _change(card: list[tuple[Seen, Judged]], known: dict[str, Known], fields: Sequence[str]) -> Change | None:
    card = sorted(card, key=lambda pair: (pair[1].rank, pair[0].key))
    lead, status = card[0][0], BY_RANK[card[0][1].rank]
    old_ranks = [known[seen.key].rank for seen, _ in card if seen.key in known]
    old_status = BY_RANK[min(old_ranks)] if old_ranks else None
    change = Change(Turnover.CHANGED, lead.card_key, lead.site, lead.cells, status, old_status)
    if status is ResultStatus.GONE:
        return replace(change, kind=Turnover.GONE) if old_status is not status else None
    if old_status in (None, ResultStatus.GONE):
        return replace(change, kind=Turnover.NEW)
    for seen, _ in card:
        if seen.key in known and (old_cells := _outdated(known[seen.key].cells, seen.cells, fields)):
            return replace(change, site=seen.site, cells=seen.cells, old_cells=old_cells)
    is_users_doing = any(judged.edits for _, judged in card)
    return change if status is not old_status and not is_users_doing else None


def _outdated(old: Json, new: Json, fields: Sequence[str]) -> Json:
    return {name: old.get(name) for name in fields if _amount(old.get(name)) != _amount(new.get(name))}


def _amount(cell: Json | None) -> object:
    return cell and (cell["value"], cell.get("unit"), cell.get("per"))
