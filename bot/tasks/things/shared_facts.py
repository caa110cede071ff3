"""Gives each sighting of a thing what the others know, so that the thing is judged on all of it."""

from collections.abc import Iterator, Sequence

from bot.criteria.layouts import VERIFIED_KIND
from bot.extraction.things.domains import owner_of
from bot.extraction.things.specs import SPECS
from bot.language.lexicon import Lexicon
from bot.notebook.stored import SECTION, cell_from
from bot.tasks.results.corrections import judge_cards
from bot.tasks.things.facts import agree
from storage.queries.notebook.results import Seen
from storage.shapes import Cells, Quote, StoredCell
from storage.store import Store
from storage.tables import Task

_OF_ONE_PAGE = ("link", SECTION, "image")
_NEVER_DISPUTED = ("title", VERIFIED_KIND, "description", "address", "region", "hours")  # worded freely


def pool_cards(store: Store, lexicon: Lexicon, task: Task, card_keys: Sequence[str]) -> None:
    """Judges again those that change."""
    changed: list[Seen] = []
    for card in store.results.cards(task.agent_id, [task.id], card_keys):
        sightings = sorted((seen for seen, _ in card), key=lambda seen: seen.key)
        if len(sightings) > 1 or any(
            "instead_of" in cell or "borrowed" in cell for seen in sightings for cell in seen.cells.values()
        ):
            changed += [new for new, old in zip(pooled(sightings), sightings, strict=True) if new.cells != old.cells]
    store.results.update_sightings(task, changed)
    judge_cards(store, lexicon, task, sorted({seen.card_key for seen in changed}))


def pooled(sightings: Sequence[Seen]) -> list[Seen]:
    """A thing's own site has the last word."""
    stated = [{key: list(_stated(cell)) for key, cell in seen.cells.items()} for seen in sightings]
    websites = [cell for each in stated for cell in each.get("website", ())]
    owners = {owner_of(str(cell.get("link") or cell["value"])) for cell in websites}
    results: list[Cells] = [{} for _ in sightings]
    for key in dict.fromkeys(key for each in stated for key in each):
        known = [cell for each in stated for cell in each.get(key, ())]
        known.sort(key=lambda cell: (owner_of(cell["url"]) not in owners, cell.get("weak", False)))
        for own, cells in zip(stated, results, strict=True):
            if cell := _settled(key, own.get(key, []), known):
                cells[key] = cell
    return [seen._replace(cells=cells) for seen, cells in zip(sightings, results, strict=True)]


def superseding(old: StoredCell | None, new: StoredCell) -> StoredCell:
    """A cell from the thing's own site, in place of what a list gave."""
    listed = [cell for cell in _stated(old) if cell["url"] != new["url"]] if old else []
    return new | {"instead_of": listed[-1]} if listed else new


def _settled(key: str, own: list[StoredCell], known: list[StoredCell]) -> StoredCell | None:
    if not known or (key in _OF_ONE_PAGE and not own):
        return None
    is_shared = key in SPECS or key in _NEVER_DISPUTED or known[0].get("kind") == "flag"
    if own and not is_shared:
        return _chained(own)
    best = known[0]
    others = (
        [] if key in _NEVER_DISPUTED or not is_shared else [each for each in known[1:] if _differs(key, best, each)]
    )
    shown = best if best in own else best | {"borrowed": True}
    # In a column of ticks a blank is a no, so a yes from elsewhere must not look like a tick.
    shown = shown | {"weak": True} if "borrowed" in shown and best.get("kind") == "flag" else shown
    if others:
        shown = shown | {"others": [Quote(text=each["text"], url=each["url"], at=each["at"]) for each in others]}
    return _chained([shown, *(cell for cell in own if cell != best)])


def _differs(key: str, one: StoredCell, other: StoredCell) -> bool:
    return not agree(key, cell_from(one), cell_from(other))


def _chained(cells: list[StoredCell]) -> StoredCell:
    return cells[0] | {"instead_of": _chained(cells[1:])} if len(cells) > 1 else cells[0]


def _stated(cell: StoredCell) -> Iterator[StoredCell]:
    """What was read for this sighting itself."""
    if "borrowed" not in cell:
        own = cell.copy()
        own.pop("instead_of", None)
        own.pop("others", None)
        yield own
    if "instead_of" in cell:
        yield from _stated(cell["instead_of"])
