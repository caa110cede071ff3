"""Finds the items that the notebook already has, when their links or their rows have changed.

A key is made once, from the link or the row as it first was. Which parts of a site's links name an item is learned by
comparing loads: a part that changes under items that are otherwise the same, and without which a page's links still
differ from each other, names nothing.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from bot.extraction.page import Cell, Record
from bot.language.lexicon import Lexicon, fold
from bot.language.pages.relative_times import is_relative_time
from bot.notebook.sightings import derived_key, joined, listed_cells, realm_of
from bot.notebook.statuses import ResultStatus
from bot.notebook.stored import SECTION, record_from
from bot.web.addresses import url_key
from storage.store import Store
from storage.tables import Task

_MOST_COMPARED = 50  # of the items with one title, which keeps the work linear
_DISTINCT_SHARE = 0.7  # of a page's links; the others may be repeats, such as a featured item
_ENOUGH_PROOFS = 2
_NOT_FACTS = ("title", "link", "image", SECTION)
_PARAMETER = re.compile(r"[?&;]([^?&;=/]*)=?([^?&;/]*)")
_SERIAL = re.compile(r"\d{4,}")

_Part = str | int  # a parameter's name, or a place in the path


@dataclass(eq=False)
class KeyedItem:
    key: str
    title: str
    address: str  # of its own page; "" if it has none
    facts: dict[str, Cell]
    page: str  # the list that showed it
    load: float  # tells apart the loads of that page
    is_met: bool  # in the present round

    @cached_property
    def path(self) -> str:
        return _PARAMETER.sub("", self.address)

    @cached_property
    def parts(self) -> dict[_Part, str]:
        return dict(enumerate(self.path.split("/"))) | dict(_PARAMETER.findall(self.address))

    @property
    def content(self) -> int:
        return hash((self.title, self.address, frozenset((name, cell.value) for name, cell in self.facts.items())))

    def without(self, parts: Iterable[_Part]) -> frozenset[tuple[_Part, str]]:
        return frozenset((part, self.parts[part]) for part in self.parts.keys() - parts)


def known_items(store: Store, task: Task, site: str) -> list[KeyedItem]:
    """All that the task's realm has of a site. Those that are likeliest to be current come last."""
    latest = store.results.sightings_of_site(task.agent_id, site, author=task.author if realm_of(task) else None)
    own, items = store.results.readings(task.id, latest), []
    for key, shared in latest.items():
        seen, judged = own.get(key, (shared, None))
        as_read = {name: cell.get("instead_of", cell) for name, cell in seen.cells.items()}
        if cells := listed_cells(seen._replace(cells=as_read)):
            last = max(cells.values(), key=lambda cell: cell["at"])
            item = _item(key, record_from(cells), last["url"], last["at"])
            item.is_met = judged is not None and judged.round == task.round
            items.append(((judged is not None, not judged or judged.rank != ResultStatus.GONE.rank, item.load), item))
    return [item for _, item in sorted(items, key=lambda pair: pair[0])]


class ItemKeys:
    """For one site, while one pass reads it."""

    def __init__(self, known: Sequence[KeyedItem], lexicon: Lexicon) -> None:
        self._lexicon, self._loads = lexicon, count(-1, -1)
        self._by_key: dict[str, KeyedItem] = {}
        self._index: defaultdict[tuple[object, ...], list[KeyedItem]] = defaultdict(list)
        self._changed, self._proven, self._steady = Counter[_Part](), Counter[_Part](), Counter[_Part]()
        self._relinked = self._kept_links = 0
        self._has_unmet = not all(item.is_met for item in known)
        self._earlier = [item for item in known if not item.is_met and item.address]
        self._by_identity: dict[frozenset[_Part], dict[object, KeyedItem]] = {}
        self._distinct: dict[tuple[object, ...], bool] = {}
        for item in known:
            self._note(item)
        for item in self._earlier:
            for serial in _serials(item):
                self._index["serial", serial].append(item)

    def rekeyed(self, page: str, records: dict[str, Record]) -> dict[str, Record]:
        """A page's records, each under the key that its item already has, if any."""
        load = next(self._loads)
        items = [_item(key, record, page, load) for key, record in records.items()]
        sharers = Counter(item.address for item in items)
        linked = [item for item in items if item.address and sharers[item.address] == 1]
        self._index["load", page, load] = linked
        has_own_page = set(linked)
        same = {item: old for item in items if (old := self._unchanged(item, has_link=item in has_own_page))}
        self._learn(linked, same)
        for old in same.values():
            old.is_met = True
        titles = Counter(item.title for item in items)
        result: dict[str, Record] = {}
        for item, record in zip(items, records.values(), strict=True):
            old = same.get(item)
            if not old and item in has_own_page:
                old = self._by_link(item)
            old = old or self._by_title(item, has_link=item in has_own_page, is_only=titles[item.title] == 1)
            if old:
                item.key, old.is_met = old.key, True
            while not old and item.key in self._by_key:  # another item has moved in under that key
                item.key = derived_key(item.key)
            result[item.key] = joined([result[item.key], record]) if item.key in result else record
            self._note(item)
        return result

    def _note(self, item: KeyedItem) -> None:
        self._by_key[item.key] = item
        self._index["content", item.content].append(item)
        self._index["title", item.title].append(item)
        if item.address:
            self._index["address", item.address].append(item)
            self._index["path", item.title, item.path].append(item)
            if item.load >= 0:
                self._index["load", item.page, item.load].append(item)

    def _current(self, *entry: object) -> list[KeyedItem]:
        """The likeliest first."""
        found = self._index.get(entry, [])[-_MOST_COMPARED:]
        return [item for item in reversed(found) if self._by_key[item.key] is item]

    def _unchanged(self, item: KeyedItem, *, has_link: bool) -> KeyedItem | None:
        if not has_link:
            return next(iter(self._current("content", item.content)), None)
        old = self._by_key.get(item.key)
        if old and old.address == item.address:
            return old
        linking = self._current("address", item.address)
        if len(linking) == 1 and (linking[0].title == item.title or not linking[0].is_met):
            return linking[0]
        return old if old and not old.is_met and old.title == item.title else None

    def _learn(self, linked: list[KeyedItem], same: dict[KeyedItem, KeyedItem]) -> None:
        taken = set(same.values())
        for item in linked:
            if old := same.get(item):
                if not old.is_met:
                    self._steady.update(item.parts.keys() - _differing(item, old))
                    self._kept_links += 1
            elif old := self._twin(item, taken):
                parts = _differing(item, old)
                self._changed.update(parts)
                self._proven.update(parts if self._agree(item, old) else ())
                self._steady.update(item.parts.keys() - parts)
            elif self._earlier:
                namesakes = [old for old in self._current("title", item.title) if not old.is_met and old not in taken]
                self._relinked += any(old.page == item.page and self._agree(item, old) for old in namesakes)

    def _twin(self, item: KeyedItem, taken: set[KeyedItem]) -> KeyedItem | None:
        """One with its title, whose link differs in parts that the site's lists can do without.

        Two lists may well have namesakes that are different items, so from another list only parameters may differ,
        and no fact.
        """
        twins = [
            old
            for old in self._current("path", item.title, item.path)
            if (old.page == item.page and not old.is_met) or self._agree(item, old)
        ]
        if self._earlier and not twins:
            namesakes = self._current("title", item.title)
            twins = [old for old in namesakes if old.page == item.page and old.address and not old.is_met]
        if not (twins := [old for old in twins if old not in taken]):
            return None
        twin = min(twins, key=lambda old: len(_differing(item, old)))
        parts = _differing(item, twin)
        return twin if self._can_spare(parts, item) and self._can_spare(parts, twin) else None

    def _can_spare(self, parts: frozenset[_Part], item: KeyedItem) -> bool:
        """Whether the links beside this item's are still distinct without these parts."""
        entry = (parts, item.page, item.load)
        if entry not in self._distinct:
            links = self._index["load", item.page, item.load]
            self._distinct[entry] = len({each.without(parts) for each in links}) >= _DISTINCT_SHARE * len(links)
        return self._distinct[entry]

    def _by_link(self, item: KeyedItem) -> KeyedItem | None:
        if old := self._by_naming_parts(item):
            return old
        if (twin := self._twin(item, set())) and self._agree(item, twin):
            return twin
        return self._by_serial(item) if self._earlier else None

    def _by_naming_parts(self, item: KeyedItem) -> KeyedItem | None:
        if not (idle := self._idle_parts()):
            return None
        if idle not in self._by_identity:
            self._by_identity[idle] = {old.without(idle): old for old in self._earlier}
        old = self._by_identity[idle].get(item.without(idle))
        if not (old and self._can_spare(idle, item) and self._can_spare(idle, old)):
            return None
        _, differing = self._compared(item, self._by_key[old.key])
        return old if not old.is_met or (old.title == item.title and not differing) else None

    def _by_serial(self, item: KeyedItem) -> KeyedItem | None:
        """The words in a link may follow the title or the price, while its number stays."""
        for serial in _serials(item):
            match self._index.get(("serial", serial)):
                case [old] if not old.is_met and len(_differing(item, old)) == 1:
                    agreeing, differing = self._compared(item, old)
                    if old.title == item.title or agreeing > max(differing, 1):
                        return old
        return None

    def _idle_parts(self) -> frozenset[_Part]:
        return frozenset(
            part
            for part, times in self._changed.items()
            if times > self._steady[part] or self._proven[part] >= _ENOUGH_PROOFS
        )

    def _by_title(self, item: KeyedItem, *, has_link: bool, is_only: bool) -> KeyedItem | None:
        """For a row that no link identifies. Among namesakes, most of its facts must be as they were."""
        if not self._has_unmet:
            return None
        namesakes = self._current("title", item.title)
        links_name_nothing = self._relinked > max(self._kept_links, 1)
        scores = {
            old: self._compared(item, old)
            for old in namesakes
            if not old.is_met
            if links_name_nothing
            or old.address == item.address
            or (old.page == item.page and not (has_link and old.address))
        }
        if is_only and item.title and len(namesakes) == 1:
            return next(iter(scores), None)
        likely = [old for old, (agreeing, differing) in scores.items() if agreeing > differing]
        return max(likely, key=lambda old: scores[old][0] - scores[old][1], default=None)

    def _agree(self, item: KeyedItem, old: KeyedItem) -> bool:
        agreeing, differing = self._compared(item, old)
        return bool(agreeing) and not differing

    def _compared(self, item: KeyedItem, old: KeyedItem) -> tuple[int, int]:
        """How many of the facts that both state agree, and how many differ."""
        agreeing = differing = 0
        for name in item.facts.keys() & old.facts.keys():
            now, before = item.facts[name], old.facts[name]
            is_retyped = now.text == before.text and now.kind != before.kind  # by a newer reader
            if now.value == before.value or is_retyped:
                agreeing += 1
            elif not is_relative_time(before.text, self._lexicon):
                differing += 1
        return agreeing, differing


def _item(key: str, record: Record, page: str, load: float) -> KeyedItem:
    title, link = record.cells.get("title"), record.cells.get("link")
    facts = {name: cell for name, cell in record.cells.items() if name not in _NOT_FACTS}
    address = url_key(str(link.value)) if link else ""
    return KeyedItem(key, fold(str(title.value)) if title else "", address, facts, page, load, is_met=True)


def _differing(one: KeyedItem, other: KeyedItem) -> frozenset[_Part]:
    return frozenset(part for part, _ in one.parts.items() ^ other.parts.items())


def _serials(item: KeyedItem) -> set[str]:
    return set(_SERIAL.findall(item.path.partition("/")[2]))
