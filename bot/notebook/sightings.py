"""Writes what a page showed into the notebook, each cell with its address, time and text."""

import hashlib
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import TypeVar

from bot.extraction.page import Record
from bot.notebook.grouping import Grouper
from bot.notebook.stored import stored_cell
from storage.results import Seen
from storage.store import Store
from storage.tables import Json, Task

T = TypeVar("T")

_KEY_LENGTH = 14
_VALUES_KEPT = 100


@dataclass(frozen=True)
class Reading:
    """Where and how records were read."""

    site: str
    url: str
    language: str
    own_page: bool  # an item's own page, which only fills what its list left out


@dataclass(frozen=True)
class Noted:
    changed: list[Seen]  # those that were known with other values
    new_cards: int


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
        if address and (len(sharing) == 1 or len(set(map(_content, sharing))) == 1):
            named[_key(f"{realm}{site} {address}")] = sharing[-1]
        else:
            named |= {_key(f"{realm}{site} {address} {_content(record)}"): record for record in sharing}
    return named


def _content(record: Record) -> str:
    return repr(sorted((name, cell.value) for name, cell in record.cells.items() if name != "link"))


class Notes:
    """A task's sightings and judgements under some keys, read at once, changed in memory and written back at once."""

    def __init__(self, store: Store, task: Task, keys: Collection[str]) -> None:
        self._store, self._agent_id = store, task.agent_id
        self._seen = store.results.sightings(task.agent_id, keys)
        self._judged = store.results.judgements(task.id, self._seen)
        self.sightings, self.judgements = dict(self._seen), dict(self._judged)

    def add(self, reading: Reading, key: str, record: Record) -> Seen:
        now = self._store.now
        origin = {"url": reading.url, "at": int(now), "own": reading.own_page}
        cells = {name: stored_cell(cell, reading.url, now) for name, cell in record.cells.items()}
        if old := self.sightings.get(key):
            seen = old._replace(cells=_merged(old.cells, cells, reading.own_page))
            if record.text and record.text != old.text and (reading.own_page or not old.origin["own"]):
                seen = seen._replace(text=record.text, origin=origin, opinions={})
        else:
            seen = Seen(key, key, reading.site, reading.language, cells, record.text, origin, {})
        self.sightings[key] = seen
        return seen

    def write(self, grouper: Grouper) -> Noted:
        results = self._store.results
        new, again = _differences(self._seen, self.sightings)
        results.add_sightings(self._agent_id, new)
        results.update_sightings(self._agent_id, again)
        first, later = _differences(self._judged, self.judgements)
        results.add_judgements(first)
        results.update_judgements(later)
        changed = {seen.key: seen for seen in again if _values(seen) != _values(self._seen[seen.key])}
        merged_away = grouper.regroup(self._store, self._agent_id, {seen.key: seen for seen in new} | changed, changed)
        return Noted(list(changed.values()), len(new) - merged_away)


def _differences(before: dict[str, T], after: dict[str, T]) -> tuple[list[T], list[T]]:
    """What is new, and what was replaced."""
    new = [row for key, row in after.items() if key not in before]
    return new, [after[key] for key, row in before.items() if after[key] is not row]


def _merged(old: Json, new: Json, fill_only: bool) -> Json:
    def replaces(name: str) -> bool:
        if name not in old:
            return True
        was_weak, is_weak = old[name].get("weak", False), new[name].get("weak", False)
        if was_weak != is_weak:
            return bool(was_weak)
        return not fill_only or old[name]["url"] == new[name]["url"]

    return old | {name: _succeeding(old.get(name), cell) for name, cell in new.items() if replaces(name)}


def _succeeding(old: Json | None, new: Json) -> Json:
    """A cell keeps the values that it `was`, oldest first, each with the time that it was last seen."""
    if old is None or old.get("weak"):
        return new
    history = old.get("was", [])
    if (old["value"], old.get("unit")) != (new["value"], new.get("unit")):
        history = [*history, {name: part for name, part in old.items() if name != "was"}][-_VALUES_KEPT:]
    return new | {"was": history} if history else new


def _values(seen: Seen) -> dict[str, tuple[object, ...]]:
    return {name: (cell["value"], cell.get("unit"), cell.get("weak")) for name, cell in seen.cells.items()}


def _key(identity: str) -> str:
    # The letter keeps spreadsheets from taking a key such as 12e345 for a number.
    return "r" + hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:_KEY_LENGTH]
