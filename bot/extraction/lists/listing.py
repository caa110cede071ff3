"""Chooses a page's list among its repeated blocks and its JSON, and joins what both say of each item."""

from collections import Counter
from dataclasses import dataclass

from bot.extraction.fields.claims import filled
from bot.extraction.fields.embedded import Collection, best_collection
from bot.extraction.html.scripts import Data
from bot.extraction.html.tree import CONTENT, Block
from bot.extraction.lists.cards import Run, read_cards
from bot.extraction.lists.repeats import Repeats, lone_blocks
from bot.extraction.page import Record
from bot.extraction.scene import Scene

MAX_RECORDS = 5000
_RUNS_TRIED = 4
_SAMPLE, _SAMPLED_PIECES = 3, 30


@dataclass(frozen=True)
class Listing:
    records: list[Record]
    blocks: list[Block]  # empty if the list is only in the page's JSON
    has_header: bool = False

    @property
    def leads_elsewhere(self) -> bool:
        links = {record.cells["link"].value for record in self.records if "link" in record.cells}
        return len(links) >= 0.7 * len(self.records)

    @property
    def is_regular(self) -> bool:
        """Whether its blocks state the same things of different items, as the parts of one item's page don't."""
        if not (self.has_header or self.leads_elsewhere):
            return False
        if len(self.records) <= 2 and any(block.end - block.start > 20 for block in self.blocks):
            return False
        stated = (name for record in self.records for name, cell in record.cells.items() if not cell.weak)
        shared = Counter(name for name in stated if name not in ("title", "link"))
        return self.has_header or max(shared.values(), default=0) >= 0.6 * len(self.records)


def find_listing(scene: Scene, repeats: Repeats, data: Data) -> Listing | None:
    run = _best_run(scene, repeats)
    shown = distinct([card.record for card in run.cards]) if run else []
    blocks = [card.block for card in run.cards] if run else []
    collection = best_collection(scene, data.linked + data.state)
    if collection and collection.records:
        joined, matched = _joined(scene, shown, collection)
        if matched >= max(len(shown) / 2, 1):
            return Listing(distinct(joined), blocks)
        if _worth(scene, collection.records) > 1.5 * _worth(scene, shown):
            return Listing(distinct(collection.records), [])
    return Listing(shown, blocks, run.has_header) if run and shown else None


def stated_facts(scene: Scene, record: Record) -> int:
    """How many of the asked fields a record has for sure; with none asked, how many of any."""
    names = scene.facts or record.cells.keys() - {"title", "link"}
    return sum(name in record.cells and not record.cells[name].weak for name in names)


def _best_run(scene: Scene, repeats: Repeats) -> Run | None:
    best: tuple[list[Block], Run] | None = None
    best_merit = 0.0
    runs = repeats.likeliest(_RUNS_TRIED)
    for blocks in runs:
        if best and len(blocks) <= len(best[0]) and _is_complete(scene, best[1]):
            continue
        sample = read_cards(scene, _spread(blocks), _SAMPLED_PIECES)
        merit = _merit(scene, sample) * max(len(blocks) / _SAMPLE, 1) ** 0.8
        if merit > best_merit:
            best, best_merit = (blocks, sample), merit
    if best and len(best[0]) > 2:
        best = _with_its_like(best[0], runs), best[1]
    if (
        best is None
        or len(best[0]) <= _SAMPLE + 1
        or not any(stated_facts(scene, card.record) for card in best[1].cards)
    ):
        for block in dict.fromkeys(lone_blocks(scene)):
            if _overlaps(block, best):
                continue
            lone = read_cards(scene, [block])
            has_facts = lone.cards and stated_facts(scene, lone.cards[0].record)
            if has_facts and (merit := _merit(scene, lone)) > best_merit:
                best, best_merit = ([block], lone), merit
    if best is None:
        return None
    is_whole = len(best[0]) <= _SAMPLE and all(block.end - block.start <= _SAMPLED_PIECES for block in best[0])
    return best[1] if is_whole else read_cards(scene, best[0][:MAX_RECORDS])


def _spread(blocks: list[Block]) -> list[Block]:
    """A list's first items are often its oddest. The very first may be its header."""
    return blocks if len(blocks) <= _SAMPLE else [blocks[0], blocks[len(blocks) // 3], blocks[len(blocks) * 3 // 4]]


def _with_its_like(blocks: list[Block], runs: list[list[Block]]) -> list[Block]:
    """The richest cards of a list, which may have a class of their own, are only a part of it."""
    chosen = {(block.start, block.end) for block in blocks}
    sizes = [end - start for start, end in chosen]
    usual = range((min(sizes) + 1) // 2, 2 * max(sizes))
    wider = (run for run in runs if chosen < {(block.start, block.end) for block in run})
    alike = (run for run in wider if all(b.end - b.start in usual and b.first.depth == run[0].first.depth for b in run))
    return max(alike, key=len, default=blocks)


def _is_complete(scene: Scene, run: Run) -> bool:
    """Whether its items have links and most of what was asked, so that only a longer run could be better."""
    facts = sum(stated_facts(scene, card.record) for card in run.cards if card.link and not card.block.first.zone)
    return len(run.cards) > 2 and facts > 0.6 * len(run.cards) * max(len(scene.facts), 1)


def _overlaps(block: Block, chosen: tuple[list[Block], Run] | None) -> bool:
    """Whether a block is, or holds, items of a real list."""
    if chosen is None or sum(card.link is not None and len(card.record.cells) > 2 for card in chosen[1].cards) < 2:
        return False
    return any(block.holds(other.first) or other.holds(block.first) for other in chosen[0])


def _merit(scene: Scene, run: Run) -> float:
    if not run.cards:
        return 0
    records = [card.record for card in run.cards]
    if not run.has_header and not any(card.link for card in run.cards):
        # With no links, only blocks that state the same things are items; others are the rows of a fact sheet.
        shared = Counter(name for record in records for name in record.cells if name != "title")
        if not shared or max(shared.values()) < max(2, 0.7 * len(records)):
            return 0
    if not any(stated_facts(scene, record) for record in records) and not _may_be_bare_list(run):
        return 0
    pieces = sum(min(card.block.end - card.block.start, 8) for card in run.cards) / len(run.cards)
    in_content = sum(card.block.first.zone is CONTENT for card in run.cards) / len(run.cards)
    return _worth(scene, records) * (1 + pieces / 4) * (0.15 + in_content) * (1 + run.has_header)


def _may_be_bare_list(run: Run) -> bool:
    """With no facts to show that they are items, it takes a few of them, in the page's own content."""
    return len(run.cards) > 2 and run.cards[0].block.first.zone is CONTENT


def _worth(scene: Scene, records: list[Record]) -> float:
    links = {record.cells["link"].value for record in records if "link" in record.cells}
    facts = sum(min(stated_facts(scene, record), 4) for record in records) / min(len(scene.facts) or 2, 4)
    return (0.3 * len(records) + 3 * facts) * (0.4 + len(links) / max(len(records), 1))


def _joined(scene: Scene, shown: list[Record], collection: Collection) -> tuple[list[Record], int]:
    """The shown records, filled from the data, then those that only the data has; and how many were in both."""
    places: dict[object, int | None] = {}
    for place, record in enumerate(collection.records):
        for key in _identities(record):
            places[key] = None if key in places else place
    joined, used = [], set()
    for record in shown:
        twin = next((found for key in _identities(record) if (found := places.get(key)) is not None), None)
        if twin is not None:
            used.add(twin)
            more = dict(collection.records[twin].cells)
            if "price" not in record.cells and "on_request" in scene.vocabulary.mentions(record.text[:90]):
                more.pop("price", None)  # a figure kept for sorting is not the price
            record = Record(filled(record.cells, more), record.text)
        joined.append(record)
    unshown = [record for place, record in enumerate(collection.records) if place not in used]
    return joined + (unshown if len(used) >= 0.8 * len(shown) else []), len(used)


def _identities(record: Record) -> list[str]:
    values = {name: str(record.cells[name].value) for name in ("link", "title") if name in record.cells}
    link = values.get("link", "")
    return list(dict.fromkeys(filter(None, (link, link.partition("?")[0].rstrip("/"), values.get("title")))))


def distinct(records: list[Record]) -> list[Record]:
    """An item that is shown twice, say once as a highlight, is one record."""
    kept: dict[object, Record] = {}
    for record in records:
        cells = record.cells
        named = "link" in cells and "title" in cells
        names = ("link", "title", "price") if named else cells
        kept.setdefault(tuple(cells[name].value for name in names if name in cells), record)
    return list(kept.values())
