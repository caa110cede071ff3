"""Puts the sightings of one item on one card.

Likeness is not transitive, so cards are always formed afresh from all the sightings that are connected by it, in
the order of their keys. The result is then the same whichever site was read first.
"""

from collections import defaultdict
from collections.abc import Collection

from bot.extraction.page import Record
from bot.language.lexicon import Lexicon
from bot.notebook.duplicates import Marks, marks, same_item
from bot.notebook.stored import record_of
from storage.queries.notebook.results import Seen
from storage.store import Store

# A mark that this many sightings bear tells nothing, and comparing them all would take quadratic time.
_TOO_COMMON = 50


class Grouper:
    """For one realm of one agent."""

    def __init__(self, lexicon: Lexicon, realm: str) -> None:
        self._lexicon, self._realm = lexicon, realm
        self._common: defaultdict[int, set[str]] = defaultdict(set)  # by lead: marks not worth looking up again

    def regroup(self, store: Store, agent_id: int, fresh: dict[str, Seen], changed: Collection[str]) -> int:
        """Place new and changed sightings. Returns by how many that lessened the cards."""
        finder = _GroupFinder(store, agent_id, self._lexicon, self._realm, self._common)
        connected = finder.spread(fresh, changed)
        card_keys = {seen.key: card[0].key for card in finder.cards(connected) for seen in card}
        moved = {key: card_key for key, card_key in card_keys.items() if card_key != connected[key].card_key}
        store.results.move_to_cards(agent_id, moved)
        return len({seen.card_key for seen in connected.values()}) - len(set(card_keys.values()))


class _GroupFinder:
    def __init__(
        self, store: Store, agent_id: int, lexicon: Lexicon, realm: str, common: defaultdict[int, set[str]]
    ) -> None:
        self._results, self._agent_id, self._lexicon = store.results, agent_id, lexicon
        self._realm, self._common = realm, common
        self._alike: dict[str, set[str]] = {}
        self._loaded: dict[str, Seen] = {}
        self._records: dict[str, Record] = {}

    def spread(self, wave: dict[str, Seen], changed: Collection[str]) -> dict[str, Seen]:
        """These sightings, and all that likeness or a present card connects to them."""
        marked = self._marks(wave)
        rows = [(mark, 0, key) for key, each in marked.items() for mark in each.sure]
        rows += [(mark, each.lead, key) for key, each in marked.items() for mark in each.spare]
        self._results.add_marks(self._agent_id, rows)
        connected: dict[str, Seen] = {}
        card_keys = {wave[key].card_key for key in changed}
        while wave:
            connected |= wave
            self._loaded |= wave
            found = self._look_alikes(wave, marked)
            card_keys |= {seen.card_key for seen in found.values()}
            found |= self._results.sightings_of_cards(self._agent_id, card_keys)
            wave = {key: seen for key, seen in found.items() if key not in connected}
            marked, card_keys = self._marks(wave), set()
        return connected

    def cards(self, connected: dict[str, Seen]) -> list[list[Seen]]:
        """Each sighting joins the first card that has its like and nothing else from its site."""
        cards: dict[str, list[Seen]] = {}
        for key in sorted(connected):
            cards[key] = [connected[key]]
            for other in sorted(self._alike.get(key, ())):
                mine, theirs = cards[key], cards.get(other)
                if theirs and {seen.site for seen in mine}.isdisjoint(seen.site for seen in theirs):
                    joined = sorted(mine + theirs, key=lambda seen: seen.key)
                    cards |= {seen.key: joined for seen in joined}
        return [card for key, card in cards.items() if card[0].key == key]

    def _record(self, seen: Seen) -> Record:
        if seen.key not in self._records:
            self._records[seen.key] = record_of(seen)
        return self._records[seen.key]

    def _marks(self, sightings: dict[str, Seen]) -> dict[str, Marks]:
        return {key: marks(self._record(seen), self._lexicon).within(self._realm) for key, seen in sightings.items()}

    def _rivals(self, marked: dict[str, Marks]) -> dict[str, set[str]]:
        """For each sighting, those that share a telling mark with it."""
        by_lead: defaultdict[int, dict[str, set[str]]] = defaultdict(dict)
        for key, each in marked.items():
            by_lead[each.lead][key] = each.all - self._common[each.lead]
        rivals = {}
        for lead, sought in by_lead.items():
            bearers = self._results.marked(self._agent_id, set().union(*sought.values()), but_lead=lead)
            common = {mark for mark, keys in bearers.items() if len(keys) > _TOO_COMMON}
            self._common[lead] |= common
            for key, own in sought.items():
                rivals[key] = {other for mark in own - common for other in bearers.get(mark, ()) if other != key}
        return rivals

    def _look_alikes(self, wave: dict[str, Seen], marked: dict[str, Marks]) -> dict[str, Seen]:
        rivals = self._rivals(marked)
        self._loaded |= self._results.sightings(self._agent_id, set().union(*rivals.values()) - self._loaded.keys())
        found = {}
        for key, seen in wave.items():
            for rival in rivals[key] - self._alike.get(key, set()):
                other = self._loaded[rival]
                if seen.site != other.site and self._same(seen, other):
                    found[rival] = other
                    self._alike.setdefault(key, set()).add(rival)
                    self._alike.setdefault(rival, set()).add(key)
        return found

    def _same(self, one: Seen, other: Seen) -> bool:
        same_language = one.language == other.language
        return same_item(self._record(one), self._record(other), self._lexicon, same_language=same_language)
