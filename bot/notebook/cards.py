"""Result cards as users see them: the sightings of one item, put together."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from bot.extraction.page import Cell
from bot.notebook.bindings import with_binding
from bot.notebook.statuses import BY_RANK, ResultStatus
from bot.notebook.stored import stored_cell, with_edits
from storage.queries.notebook.results import Judged, Seen
from storage.shapes import Cells, Edits, Opinion, PinnedStatus, StoredCell
from storage.store import Store

FAR_ENDS = ("end", "up to")  # of a range of dates, and of numbers


@dataclass(frozen=True)
class Card:
    key: str
    status: ResultStatus
    reason: str
    cells: Cells
    links: list[str]  # the first is the page that the status rests on; "" for a user's own row that has none
    statuses: dict[int, ResultStatus]  # by task
    quotes: dict[str, Opinion]  # that a model's verdicts rest on, by condition


def read_cards(store: Store, agent_id: int, task_ids: Collection[int], keys: Sequence[str]) -> Iterator[Card]:
    return map(card_of, store.results.cards(agent_id, task_ids, keys))


def card_of(sightings: list[tuple[Seen, Judged]]) -> Card:
    """Also sorts the sightings, so that the one that the status rests on is first."""
    sightings.sort(key=lambda pair: (pair[1].rank, pair[0].key, -pair[1].task_id))
    cells: Cells = {}
    statuses: dict[int, ResultStatus] = {}
    for seen, judged in sightings:
        statuses.setdefault(judged.task_id, BY_RANK[judged.rank])
        for name, cell in with_binding(seen.cells, judged.bound).items():
            if name not in cells or (cells[name].get("weak") and not cell.get("weak")):
                cells[name] = cell
    links = list(dict.fromkeys(_link(seen) for seen, _ in sightings))
    if any(judged.edits for _, judged in sightings):
        cells = with_edits(cells, edits_of(judged for _, judged in sightings))
        if "by" in cells.get("link", ()):
            links[0] = str(cells["link"]["value"])
    cells |= {
        f"{name} {FAR_ENDS[cell.get('kind') != 'date']}": _far_end(cell)
        for name, cell in cells.items()
        if "end" in cell
    }
    lead, judged = sightings[0]
    quotes = {wish: opinion for wish, opinion in lead.opinions.items() if opinion["text"]}
    return Card(lead.card_key, BY_RANK[judged.rank], judged.reason, cells, links, statuses, quotes)


def edits_of(judgements: Iterable[Judged]) -> Edits:
    """What users set on a card: its `status` and its `cells`. Where sightings differ, the latest edit counts."""
    edits = [judged.edits for judged in judgements if judged.edits]
    cells = sorted(
        (named for each in edits for named in each.get("cells", {}).items()), key=lambda named: named[1]["at"]
    )
    status = max((each["status"] for each in edits if "status" in each), key=lambda each: each["at"], default=None)
    return edits_from(dict(cells), status)


def edits_from(cells: Cells, status: PinnedStatus | None) -> Edits:
    edits: Edits = {"cells": cells} if cells else {}
    return edits | {"status": status} if status else edits


def _far_end(cell: StoredCell) -> StoredCell:
    """The end of a range is a cell of its own, so that each column holds one date or number."""
    end = Cell(cell["end"], cell["text"], cell.get("unit"), cell.get("per"), kind=cell.get("kind"))
    return stored_cell(end, cell["url"], cell["at"])


def _link(seen: Seen) -> str:
    """An item with no page of its own is linked to the page that showed it."""
    if "link" in seen.cells:
        return str(seen.cells["link"]["value"])
    return next((str(cell["url"]) for cell in seen.cells.values() if cell["url"]), "")
