"""Writes what a page showed into the notebook, each cell with its address, time and text.

A task has only the cells that it read itself. Within a round, the pages that show an item add up. The next round starts
over, so a value that no page gives any more is withdrawn.
"""

import hashlib
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import TypeVar

from bot.extraction.page import Record
from bot.notebook.groups import Grouper
from bot.notebook.stored import SECTION, cell_from, stored_cell, without_history
from storage.queries.notebook.results import Seen
from storage.shapes import Cells, StoredCell, TextOrigin
from storage.store import Store
from storage.tables import Task

T = TypeVar("T")

_KEY_LENGTH = 14
_VALUES_KEPT = 100
_OF_THE_PAGE = ("link", SECTION)  # these differ from page to page for one item


@dataclass(frozen=True)
class SightingOrigin:
    """Where and how records were read."""

    site: str
    url: str
    language: str
    own_page: bool  # an item's own page, which only fills what its list left out


def realm_of(task: Task) -> str:
    """Tasks share sightings and cards within a realm. An outsider's is their own, so they see and change no other's."""
    return "" if task.may_sign_in else _key(task.author)


def keyed(realm: str, site: str, records: Iterable[tuple[str | None, Record]]) -> dict[str, Record]:
    """Name each of a page's records by its address, or by its content if it has no address of its own.

    A key depends on the item alone, so the order in which sites are read never shows in an export. It holds the
    page's site, so that no site can overwrite another's item by linking to it.
    """
    at_address: dict[str | None, list[Record]] = {}
    for address, record in records:
        at_address.setdefault(address, []).append(record)
    named = {}
    for address, sharing in at_address.items():
        if address and _are_one(sharing):
            named[_key(f"{realm}{site} {address}")] = joined(sharing)
            continue
        alike: dict[str, list[Record]] = {}
        for record in sharing:
            alike.setdefault(_content(record), []).append(record)
        named |= {_key(f"{realm}{site} {address} {content}"): joined(each) for content, each in alike.items()}
    return named


def derived_key(key: str) -> str:
    return _key(f"after {key}")


def joined(records: Sequence[Record]) -> Record:
    """The records of an item that one page shows more than once."""
    if len(records) == 1:
        return records[0]
    cells = {name: cell for record in records for name, cell in record.cells.items()}
    if sections := [stored_cell(each.cells[SECTION], "", 0) for each in records if SECTION in each.cells]:
        cells[SECTION] = cell_from(reduce(_added_up, sections))
    return replace(max(records, key=lambda record: len(record.text)), cells=cells)


def _are_one(records: list[Record]) -> bool:
    """Whether none contradicts another. A featured copy of an item may say less than its usual card, or more."""
    stated: dict[str, object] = {}
    cells = ((name, cell) for record in records for name, cell in record.cells.items() if name not in _OF_THE_PAGE)
    return len(records) == 1 or all(stated.setdefault(name, cell.value) == cell.value for name, cell in cells)


def _content(record: Record) -> str:
    return repr(sorted((name, cell.value) for name, cell in record.cells.items() if name not in _OF_THE_PAGE))


class Notes:
    """A task's sightings and judgements under some keys, read at once, changed in memory and written back at once."""

    def __init__(self, store: Store, task: Task, keys: Collection[str]) -> None:
        self._store, self._task = store, task
        self._latest = store.results.sightings(task.agent_id, keys)
        own = store.results.readings(task.id, self._latest)
        self._seen = {key: seen for key, (seen, _) in own.items()}
        self._judged = {key: judged for key, (_, judged) in own.items()}
        self.sightings, self.judgements = dict(self._seen), dict(self._judged)

    def add(self, reading: SightingOrigin, key: str, record: Record) -> Seen:
        now = self._store.now
        cells = {name: stored_cell(cell, reading.url, now) for name, cell in record.cells.items()}
        source: TextOrigin = {"url": reading.url, "at": int(now), "own": reading.own_page}
        if not (old := self.sightings.get(key) or self._latest.get(key)):
            origin = source | self._pages({}, reading, cells)
            seen = self.sightings[key] = Seen(key, key, reading.site, reading.language, cells, record.text, origin, {})
            return seen
        if key in self.sightings:
            origin = old.origin | self._pages(old.origin, reading, cells)
            outdated = self._outdated(old, reading, cells)
            takes_text = bool(record.text) and (reading.own_page or not old.origin["own"])
        else:  # another task's reading, which is only history here
            origin, outdated, takes_text = self._pages({}, reading, cells), set(old.cells), True
        known = old.origin.get("withdrawn", {}) | old.cells
        current = {name: cell for name, cell in old.cells.items() if name not in outdated}
        merged = _merged(current, cells, known, fill_only=reading.own_page)
        origin.pop("withdrawn", None)
        if withdrawn := {name: cell for name, cell in known.items() if name not in merged}:
            origin["withdrawn"] = withdrawn
        seen = old._replace(cells=merged, origin=origin)
        if takes_text:
            opinions = old.opinions if record.text == old.text else {}
            seen = seen._replace(text=record.text, origin=origin | source, opinions=opinions)
        self.sightings[key] = seen
        return seen

    def write(self, grouper: Grouper) -> int:
        """Returns by how many the cards have grown."""
        results, task = self._store.results, self._task
        first, later = _differences(self._seen, self.sightings)
        new = {seen.key: seen for seen in first if seen.key not in self._latest}
        again = [seen for seen in first + later if seen.key not in new]
        results.add_sightings(task, list(new.values()))
        results.update_sightings(task, again)
        added, replaced = _differences(self._judged, self.judgements)
        results.add_judgements(added)
        results.update_judgements(replaced)
        # A reading that only says less is no reason to break up a card.
        changed = {seen.key: seen for seen in again if not _values(seen) <= _values(self._latest[seen.key])}
        return len(new) - grouper.regroup(self._store, task.agent_id, new | changed, changed)

    def _pages(self, origin: TextOrigin, reading: SightingOrigin, cells: Cells) -> TextOrigin:
        if reading.own_page:
            return {"page": reading.url}
        lists = origin["lists"] if origin.get("round") == self._task.round else []
        pages = dict.fromkeys([*lists, reading.url, *(cell["url"] for cell in cells.values())])
        return {"round": self._task.round, "lists": list(pages)}

    def _outdated(self, old: Seen, reading: SightingOrigin, new: Cells) -> set[str]:
        """The cells that this reading stands in for, whether it gives them again or not."""
        if reading.own_page:
            given = {name for name, cell in old.cells.items() if cell["url"] in (reading.url, old.origin.get("page"))}
            given -= listed_cells(old).keys()
            # An error page says nothing of the item, and so withdraws nothing.
            is_about_it = any(
                _value(cell) == _value(old.cells[name]) for name, cell in new.items() if name in old.cells
            )
            return given if is_about_it else given & new.keys()
        last_round = old.origin["round"] if "round" in old.origin else self._judged[old.key].round
        return set() if last_round == self._task.round else set(listed_cells(old))


def listed_cells(seen: Seen) -> Cells:
    """Those that lists gave. A sighting from before `lists` were noted was listed where it got its link or title."""
    lists = seen.origin.get("lists") or [(seen.cells.get("link") or seen.cells.get("title") or seen.origin)["url"]]
    return {name: cell for name, cell in seen.cells.items() if cell["url"] in lists}


def _differences(before: dict[str, T], after: dict[str, T]) -> tuple[list[T], list[T]]:
    """What is new, and what was replaced."""
    new = [row for key, row in after.items() if key not in before]
    return new, [after[key] for key, row in before.items() if after[key] is not row]


def _merged(current: Cells, new: Cells, known: Cells, *, fill_only: bool) -> Cells:
    """`known` also has the cells that are no longer current. It gives each its history and its place."""
    merged = dict(current)
    for name, cell in new.items():
        old = current.get(name)
        if old and name == SECTION:
            merged[name] = old if fill_only else _added_up(old, cell)
        elif old and "instead_of" in old and old["url"] != cell["url"]:
            merged[name] = old | {"instead_of": cell}
        elif not old or (old.get("weak") if old.get("weak") != cell.get("weak") else not fill_only):
            merged[name] = cell if name in _OF_THE_PAGE else _succeeding(known.get(name), cell)
    return {name: merged[name] for name in known | merged if name in merged}


def _added_up(old: StoredCell, new: StoredCell) -> StoredCell:
    items, texts = (
        list(dict.fromkeys(part for cell in (old, new) for part in cell.get("items") or [str(cell["value"])])),
        dict.fromkeys(part for cell in (old, new) for part in cell["text"].split(" | ")),
    )
    return old | {"value": ", ".join(items), "items": items, "kind": "list", "text": " | ".join(texts)}


def _succeeding(old: StoredCell | None, new: StoredCell) -> StoredCell:
    """A cell keeps the values that it `was`, oldest first, each with the time that it was last seen."""
    if old is None or old.get("weak"):
        return new
    history = old.get("was", [])
    if _value(old) != _value(new):
        history = [*history, without_history(old)][-_VALUES_KEPT:]
    return new | {"was": history} if history else new


def _value(cell: StoredCell) -> tuple[object, ...]:
    return cell["value"], cell.get("unit"), cell.get("end")


def _values(seen: Seen) -> set[tuple[object, ...]]:
    return {(name, cell.get("weak"), *_value(cell)) for name, cell in seen.cells.items()}


def _key(identity: str) -> str:
    # The letter keeps spreadsheets from taking a key such as 12e345 for a number.
    return "r" + hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:_KEY_LENGTH]
