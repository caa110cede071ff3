"""Which places a text names, and whether they lie in the place that a request asks for."""

import math
import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache
from itertools import groupby, takewhile
from typing import NamedTuple

from bot.language.gazetteer import Level, Spot, key_of, spots_named, starts_a_name
from bot.language.lexicon import LEXICONS_KEPT, Lexicon, fold
from bot.language.phrases import Phrases, plain_words
from bot.language.quantities.amounts import find_quantities
from bot.language.quantities.units import convert
from bot.language.terms import vocabulary_of

_TOKEN = re.compile(r"[^\W_]+|[,;:|/()\[\]•·–—]|\s-\s")
_fold = lru_cache(maxsize=20_000)(fold)
_AROUND_KM = 40  # what "near" means
_OUTSKIRTS_KM = 20  # a town this close may count as the city
_NAMESAKE_KM = 100  # how much of a province its capital's name surely covers
_CITY, _TOWN = 50_000, 10_000


class Where(Enum):
    INSIDE = auto()
    OUTSIDE = auto()
    UNKNOWN = auto()


class Name(NamedTuple):
    key: str
    written: str
    spots: tuple[Spot, ...]  # all that bear it, the most populous first
    introduced: bool  # by "in", or by a comma after another name
    approximate: bool  # "near Madrid"
    fragment: bool = False  # of a longer name that the gazetteer lacks, as Thanet is of "Thanet House"
    is_confirmed: bool = False  # by the name of a place that holds it


class PlaceNames:
    """Finds the names of places in a text."""

    def __init__(self, lexicon: Lexicon) -> None:
        def marked(concept: str) -> frozenset[str]:
            return frozenset(map(key_of, lexicon.words("place_words", concept)))

        self._vocabulary = vocabulary_of(lexicon)
        self.within, self.near, self.common = marked("in"), marked("near"), marked("common")
        self.ranks, self.anywhere = marked("ranks"), marked("anywhere")
        self._street_before, self._street_after = marked("street_before"), marked("street_after")
        self.common |= self._street_before | self._street_after
        self._aliases = Phrases(
            (plain_words(alias), key_of(name)) for name, aliases in lexicon.table("places").items() for alias in aliases
        )
        self.find = lru_cache(maxsize=4096)(self._find)

    def _find(self, text: str) -> tuple[Name, ...]:
        tokens = _TOKEN.findall(text)
        words = list(map(_fold, tokens))
        names: list[Name] = []
        spans: list[range] = []
        start = 0
        while start < len(words):
            end, spots = self._longest(words, start)
            written = " ".join(tokens[start:end])
            if spots and not self._is_word(written) and not self._is_street(words, start, end):
                before = words[max(start - 2, 0) : start]
                near = not self.near.isdisjoint(before)
                follows = bool(spans) and spans[-1].stop >= start - 1
                introduced = near or follows or not self.within.isdisjoint(before[-1:])
                names.append(Name(" ".join(words[start:end]), written, spots, introduced, near))
                spans.append(range(start, end))
            start = end
        if not names:
            return ()
        strange = {at for at, word in enumerate(words) if word.isalpha() and len(word) > 2 and word not in self.ranks}
        strange -= {at for span in spans for at in span}
        return tuple(
            name._replace(fragment=span.stop in strange or (span.start - 1 in strange and not name.introduced))
            for name, span in zip(names, spans, strict=True)
        )

    def _longest(self, words: Sequence[str], start: int) -> tuple[int, tuple[Spot, ...]]:
        found: tuple[int, tuple[Spot, ...]] = start + 1, ()
        if not words[start][0].isalpha():
            return found
        key = ""
        for end, word in enumerate(words[start:], start + 1):
            if word == "(":  # "Frankfurt (Oder)"
                continue
            key = f"{key} {word}" if key else word
            if spots := spots_named(key):
                found = end, spots
            if not starts_a_name(key):
                break
        if (alias := self._aliases.at(words, start)) and alias[1] >= found[0]:
            meant = spots_named(alias[0])
            return alias[1], tuple(spot for spot in meant if spot.country == meant[0].country) or found[1]
        return found

    def _is_word(self, written: str) -> bool:
        key = _fold(written)
        if len(key) <= 2:
            return not (written.isupper() and len(key) == 2)
        return key in self.common or key in self.ranks or key.isdigit() or key in self._vocabulary.small_words

    def _is_street(self, words: Sequence[str], start: int, end: int) -> bool:
        """Streets are named after towns: "Calle Mayor de Madrid", "London Road"."""
        before = takewhile(lambda word: word.isalpha() and word not in self.within, reversed(words[:start]))
        return not (self._street_before.isdisjoint(before) and self._street_after.isdisjoint(words[end : end + 1]))

    def in_prose(self, text: str) -> Iterator[Name]:
        """Most words are some village's name, so a title's names must be introduced or well known."""
        for name in self.find(text):
            spot = name.spots[0]
            is_plain = not self._vocabulary.read(name.key).terms and len(name.key) > 2
            if is_plain and (name.introduced or spot.population >= _CITY):
                yield name


@lru_cache(maxsize=LEXICONS_KEPT)
def place_names(lexicon: Lexicon) -> PlaceNames:
    return PlaceNames(lexicon)


class Area:
    """The place of a request: "Madrid", "Paris, Texas", "Berlin or Hamburg", "within 50 km of Lyon"."""

    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self._names = place_names(lexicon)
        vocabulary = vocabulary_of(lexicon)
        wording = vocabulary.read(text)
        remote = {at for term in wording.terms if term.concept == "workplace.remote" for at in range(*term[2:4])}
        self.takes_remote = bool(remote)
        self.reach = _reach(text, lexicon) or (0 if self._names.near.isdisjoint(wording.words) else _AROUND_KM)
        spare = self._names.ranks | self._names.near | self._names.anywhere | vocabulary.fillers
        words = {word for at, word in enumerate(wording.words) if at not in remote} - spare
        found = list(self._names.find(text))
        # What the gazetteer lacks can still be found by its words.
        self._unlisted = set() if self.reach and found else words - set(" ".join(name.key for name in found).split())
        is_one_place = vocabulary.joiners.isdisjoint(wording.words)
        if self._unlisted and is_one_place and "," not in text:
            found = [name for name in found if name.spots[0].population >= _CITY]
            self._unlisted = set() if found else words
        self._is_unlisted_part = bool(self._unlisted) and is_one_place  # of the place that is named after it
        self.names = [name for each in self._alternatives(text, found, vocabulary.joiners) for name in _narrowest(each)]
        self.spots = [spot for name in self.names for spot in name.spots]
        self._towns = [spot for spot in self.spots if spot.level is Level.TOWN]
        self.is_anywhere = not (self.spots or self._unlisted or self.takes_remote)
        self.is_remote_only = self.takes_remote and not (self.spots or self._unlisted)
        self._keys = {name.key for name in self.names}
        self._of_name = lru_cache(maxsize=4096)(self._place_name)
        self.of_address = lru_cache(maxsize=4096)(self._of_address)
        self.of_prose = lru_cache(maxsize=4096)(self._of_prose)

    def _alternatives(self, text: str, found: list[Name], joiners: frozenset[str]) -> list[list[Name]]:
        """In "Ohio or Texas" neither says which other is meant, as one does in "Paris, Texas"."""
        parts = groupby(text.split(), lambda word: fold(word) in joiners)
        groups = [list(self._names.find(" ".join(words))) for is_joiner, words in parts if not is_joiner]
        is_same = [name.key for group in groups for name in group] == [name.key for name in found]
        return groups if is_same else [found]  # "Trinidad and Tobago" is one

    def is_district(self, town: Spot) -> bool:
        """Whether it lies so near to an asked city's centre that it is likelier a part of it than a town."""
        return any(city.km_to(town) <= 1.5 * _core_km(city) for city in self._towns)

    def is_abroad(self, country: str) -> bool:
        """For a page's data, which gives a country by its code."""
        own = {spot.country for spot in self.spots}
        is_code = len(country) == 2 and country.isalpha() and country.isupper() and country != "UK"
        return is_code and bool(own) and all(own) and country not in own and not self.reach

    def is_unbounded(self, address: str) -> bool:
        return not self._names.anywhere.isdisjoint(plain_words(address)[:1])

    def _of_address(self, text: str) -> Where:
        """For text that is all place: "Getafe (Madrid)"."""
        if self._is_spelled_in(text):
            return Where.INSIDE
        names = _narrowest(self._names.find(text), keep_weak=True)
        answers = {self._of_name(name) for name in names}
        if self._is_unlisted_part:
            return Where.OUTSIDE if answers == {Where.OUTSIDE} else Where.UNKNOWN
        if Where.INSIDE in answers:
            return Where.INSIDE
        # "Centro, Madrid" is in Madrid, whatever other Centro there is.
        if any(name.key in self._keys for name in self._names.find(text)) and answers != {Where.OUTSIDE}:
            return Where.INSIDE
        return Where.OUTSIDE if Where.OUTSIDE in answers and not self._is_beside(names) else Where.UNKNOWN

    def _of_prose(self, text: str) -> frozenset[Where]:
        """Where the places in a title or a link lie. Those that hold the area, as its country does, say nothing."""
        asked = [name for name in self._names.find(text) if name.key in self._keys]
        names = _narrowest(list(dict.fromkeys([*self._names.in_prose(text), *asked])), keep_weak=True)
        answers = {
            self._of_name(name)
            for name in names
            if (self.reach or not name.approximate)
            and (
                name.introduced
                or name.key in self._keys
                or self._is_compatriot(name.spots[0])
                or name.spots[0].level <= Level.COUNTRY
            )
        }
        if self._is_unlisted_part:
            answers.discard(Where.INSIDE)
        if self._is_spelled_in(text):
            answers.add(Where.INSIDE)
        return frozenset(answers - {Where.UNKNOWN})

    def _is_spelled_in(self, text: str) -> bool:
        return bool(self._unlisted) and self._unlisted <= set(plain_words(text))

    def _is_compatriot(self, spot: Spot) -> bool:
        return any(spot.country == own.country for own in self.spots)

    def _is_beside(self, names: Sequence[Name]) -> bool:
        return any(name.approximate and name.key in self._keys for name in names)

    def _place_name(self, name: Name) -> Where:
        if not self.spots:
            return Where.UNKNOWN
        answers = [(self.of_spot(spot), spot) for spot in name.spots]
        largest = name.spots[0]
        for wanted in (Where.INSIDE, Where.UNKNOWN):
            spot = next((spot for answer, spot in answers if answer is wanted), None)
            if spot and name.key in self._keys:
                return wanted
            # A bare "Paris" is hardly the one in Texas.
            if spot and spot.population * 100 >= largest.population:
                return wanted if spot.population * 20 >= largest.population else Where.UNKNOWN
        return Where.OUTSIDE if self._is_credible(name) else Where.UNKNOWN

    def _is_credible(self, name: Name) -> bool:
        """A far village of that name is less likely than a neighbourhood that the gazetteer lacks."""
        largest = name.spots[0]
        at_home = any(map(self._is_compatriot, name.spots))
        if len(name.key) <= 2:  # some province's code in many countries
            return name.is_confirmed or self._is_compatriot(largest)
        if name.fragment:
            cities = (spot for spot in name.spots if spot.level is Level.TOWN)
            return any(spot.population >= (4 if self._is_compatriot(spot) else 10) * _CITY for spot in cities)
        is_near = any(largest.continent == own.continent for own in self.spots)
        is_famous = any(spot.population >= 2 * _CITY and spot.level is not Level.PROVINCE for spot in name.spots)
        return at_home or name.is_confirmed or is_famous or (is_near and largest.population >= _TOWN)

    def may_be_namesake(self, address: str) -> bool:
        """Whether an address that seems outside may name a neighbourhood that shares a far small town's name."""
        names = _narrowest(self._names.find(address), keep_weak=True)
        return all(
            not name.is_confirmed
            and name.spots[0].population < _CITY // 2
            and all(spot.km_to(town) > _AROUND_KM for spot in name.spots for town in self._towns)
            for name in names
            if self._of_name(name) is Where.OUTSIDE
        )

    def of_spot(self, spot: Spot) -> Where:
        if spot in self.spots:
            return Where.INSIDE
        is_town = spot.level is Level.TOWN
        distances = [(town.km_to(spot), town) for town in self._towns if is_town]
        if any(km <= max(self.reach, _core_km(town)) for km, town in distances):
            return Where.INSIDE
        if holders := [own for own in self.spots if own.holds(spot)]:
            capitals = [km for km, town in distances if all(own.holds(town) for own in holders)]
            is_other_province = spot.level is Level.PROVINCE and any(own.level is spot.level for own in self.spots)
            return Where.UNKNOWN if is_other_province or min(capitals, default=0) > _NAMESAKE_KM else Where.INSIDE
        if any(_may_overlap(spot, own) for own in self.spots) or (
            self.reach and not is_town and self._is_compatriot(spot)
        ):
            return Where.UNKNOWN
        unbounded = (km for km, town in distances if not any(own.holds(town) for own in self.spots if own != town))
        return Where.UNKNOWN if min(unbounded, default=math.inf) <= _OUTSKIRTS_KM else Where.OUTSIDE


def _core_km(town: Spot) -> float:
    """Within this distance of a city's centre, a named place is one of its districts."""
    return min(math.sqrt(town.population) / 200, 7)


def _may_overlap(spot: Spot, own: Spot) -> bool:
    levels = {spot.level, own.level}
    if Level.ZONE in levels and levels & {Level.REGION, Level.PROVINCE}:
        return spot.country == own.country
    return spot.holds(own)


def _reach(text: str, lexicon: Lexicon) -> float:
    lengths = (convert(quantity.value, quantity.unit, "km") for quantity in find_quantities(text, lexicon))
    return next(filter(None, lengths), 0)


def _narrowest(names: Sequence[Name], *, keep_weak: bool = False) -> list[Name]:
    """Let "Texas" say which "Paris" is meant, and then drop it. Names that don't hold each other all stay.

    Without `keep_weak`, each name is also cut down to its likeliest bearers.
    """
    if len(names) == 1 and keep_weak:
        return list(names)
    kept: list[Name] = []
    holders: set[str] = set()
    for name in names:
        for other in names:
            if other.key != name.key and name.key not in holders:
                areas = [area for area in other.spots if area.population * 20 >= other.spots[0].population]
                held = tuple(spot for spot in name.spots if any(area != spot and area.holds(spot) for area in areas))
                if held and not (
                    _is_city(name) and _is_city(other) and name.spots[0].population > 20 * held[0].population
                ):
                    name = name._replace(spots=held, is_confirmed=True, fragment=False)
                    holders.add(other.key)
        kept.append(name)
    narrowest = [name for name in kept if name.key not in holders]
    return narrowest if keep_weak else [name._replace(spots=_likeliest(name.spots)) for name in narrowest]


def _is_city(name: Name) -> bool:
    return any(spot.level is Level.TOWN and spot.population >= 10 * _CITY for spot in name.spots)


def _likeliest(spots: Sequence[Spot]) -> tuple[Spot, ...]:
    """A town with the province of its name, and namesakes abroad that are about as large."""
    largest: dict[str, int] = {}
    for spot in spots:
        largest.setdefault(spot.country, spot.population)
    return tuple(
        spot
        for spot in spots
        if largest[spot.country] * 4 >= spots[0].population and spot.population * 12 >= largest[spot.country]
    )
