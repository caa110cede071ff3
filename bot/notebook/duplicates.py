"""Whether two sites show the same item. One stated difference keeps them apart, and so does too little evidence."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, combinations, product
from typing import NamedTuple
from zlib import crc32

from bot.extraction.page import Cell, Record
from bot.language.gazetteer import Level
from bot.language.kinds import DEAL, head_terms
from bot.language.lexicon import Lexicon, fold
from bot.language.phrases import plain_words
from bot.language.places import place_names
from bot.language.quantities.units import convert, convert_rate, dimension_of_unit
from bot.language.terms import BREAK, IDIOM, are_rivals, family_of, related, stem, vocabulary_of, words_of
from bot.notebook.things import same_thing, thing_marks

# What each kind of agreement is worth, and how much it takes to tell.
_ENOUGH = 5
_OWNER, _MEASURE, _YEAR, _PLACE, _COUNT, _ODD_NUMBER = 3, 2, 1, 1, 0.5, 0.5
_RARE_TITLE, _PLAIN_TITLE = 2, 1

_OWNERS = ("company", "provider", "author")
_ATTRIBUTES = ("brand", "model", "fuel", "transmission", "colour", "floor", "breed", "postcode")
# Sites give these differently for one item.
_UNSTEADY = frozenset(
    {"rating", "reviews", "fees", "old_price", "instalment", "shipping", "tax", "price_per_area", "distance", "deposit"}
    | {"sku", "phone", "date", "deadline", "availability", "postcode", "employees", "title", "link"}
)
_BASE_UNITS = {"area": "m2", "length": "m", "weight": "kg", "power": "kW", "volume": "l", "time": "hour"}
_BASE_UNITS |= {"energy": "kWh", "data": "GB", "speed": "km/h"}
_ROUNDING = 0.01  # the most by which a conversion to another unit may be off
_SERIAL_CHARS = 9
_MEASURES_MARKED, _FACT_CHARS, _NAME_CHARS = 4, 100, 200


class _Title(NamedTuple):
    kinds: frozenset[str]
    traits: frozenset[str]
    deals: frozenset[str]
    rest: frozenset[str]  # the stems of the words that are no concept, place or filler
    key: str  # all of these but the deals


class _Place(NamedTuple):
    parts: tuple[str, ...]  # each by the gazetteer's name for it, if it has one
    towns: tuple[str, ...]


class Marks(NamedTuple):
    """Keys of which two sightings of one item share at least one, and few other items any.

    Two that state the same leading measures can only be one item if they agree on these. So the marks that leave one
    of them out are needed only against a sighting with another lead, which spares most comparisons.
    """

    sure: set[str]
    spare: set[str]
    lead: int  # a digest, above zero, of the leading measures' names and kinds of unit

    @property
    def all(self) -> set[str]:
        return self.sure | self.spare

    def within(self, realm: str) -> "Marks":
        if not realm:
            return self
        return Marks({realm + mark for mark in self.sure}, {realm + mark for mark in self.spare}, self.lead)


def same_item(a: Record, b: Record, lexicon: Lexicon, *, same_language: bool) -> bool:
    if same_thing(a, b, lexicon):
        return True
    weights = []
    for name, cell in _numbers(a).items():
        if (other := b.cells.get(name)) and not isinstance(other.value, str):
            agrees = _same_number(cell, other)
            if agrees is False:
                return False
            if agrees:
                weights.append(_weight(name, cell))
    if _sums_differ(a, b):
        return False
    titles = _title_of(a, lexicon), _title_of(b, lexicon)
    place, owner = _same_place(a, b, lexicon), _same_owner(a, b, lexicon)
    if place is False or owner is False or _clash(*titles) or _attributes_differ(a, b, lexicon, same_language):
        return False
    if _serial(a) and _serial(a) == _serial(b):
        return True
    alike = _alike(*titles, same_language=same_language)
    measures = sum(weight >= _MEASURE for weight in weights)
    if _address(a) and _address(a) == _address(b) and (alike or measures):  # many items may link to one home page
        return True
    is_measured = measures >= 2
    if not is_measured and (not alike or _dates_differ(a, b)):
        return False
    shared = titles[0].rest & titles[1].rest
    title = (_RARE_TITLE if len(shared) >= 2 else _PLAIN_TITLE) if alike else 0
    evidence = sum(weights) + title + _PLACE * bool(place) + _OWNER * bool(owner)
    # With no mark in common they would never be compared, and the answer must not depend on that.
    return evidence >= _ENOUGH and not marks(a, lexicon).all.isdisjoint(marks(b, lexicon).all)


def marks(record: Record, lexicon: Lexicon) -> Marks:
    """They are pairs of facts, since one fact alone, such as a round price, is borne by too many."""
    stated = _numbers(record)
    numbers = sorted([(not _is_money(cell), name, cell) for name, cell in stated.items() if _is_measure(name, cell)])
    title, owner = _title_of(record, lexicon), " ".join(sorted(_owner(record, lexicon)))
    place = _place(_text(record, "location"), lexicon).parts
    sure = {_serial(record)[:_NAME_CHARS], _address(record)[:_NAME_CHARS], *thing_marks(record, lexicon)} - {""}
    most = len(numbers) * (_MEASURE + _ODD_NUMBER) + (len(stated) - len(numbers)) * _YEAR + _OWNER * bool(owner)
    if most + (_RARE_TITLE if len(title.rest) >= 2 else _PLAIN_TITLE) + _PLACE * bool(place) < _ENOUGH:
        return Marks(sure, set(), 1)  # even its twin would not be enough like it
    measures = [_buckets(name[:_FACT_CHARS], cell) for _, name, cell in numbers[:_MEASURES_MARKED]]
    facts = [fact[:_FACT_CHARS] for fact in (owner, title.key, *place[:3]) if fact]
    # The first group is the one that holds all the leading measures.
    groups = [product(one, other) for one, other in combinations(measures, 2)]
    groups += [product(keys, facts if keys is measures[0] else facts[:1]) for keys in measures]
    if title.key and (owner or len(title.rest) >= 2):
        key = title.key[:_FACT_CHARS]
        groups.append(product([key], [fact for fact in facts[:2] if fact != key]))
    sure.update(map("|".join, chain(*groups[:1])))
    lead = [(name, dimension_of_unit(cell.unit) if plain else cell.unit, cell.per) for plain, name, cell in numbers[:2]]
    return Marks(sure, set(map("|".join, chain(*groups[1:]))), crc32(ascii(lead).encode()) + 1)


def _text(record: Record, name: str) -> str:
    cell = record.cells.get(name)
    return cell.value if cell and isinstance(cell.value, str) else ""


def _numbers(record: Record) -> dict[str, Cell]:
    cells = record.cells.items()
    return {name: cell for name, cell in cells if not isinstance(cell.value, str) and name not in _UNSTEADY}


def _sums_differ(a: Record, b: Record) -> bool:
    """A card's unlabelled sum is stored as a price, though another site calls it the salary or the fee."""
    mine, theirs = ({name: cell for name, cell in _numbers(each).items() if _is_money(cell)} for each in (a, b))
    if not (mine and theirs) or mine.keys() & theirs.keys():
        return False
    is_unlabelled = any("price" in sums and not sums["price"].label for sums in (mine, theirs))
    return is_unlabelled and all(_same_number(*pair) is False for pair in product(mine.values(), theirs.values()))


def _is_money(cell: Cell) -> bool:
    return dimension_of_unit(cell.unit) == "money"


def _digits(number: float) -> int:
    return len(f"{abs(number):.9e}".partition("e")[0].replace(".", "").rstrip("0"))


def _is_measure(name: str, cell: Cell) -> bool:
    return name != "year" and bool(cell.value) and (cell.unit is not None or float(cell.value) >= 100)


def _weight(name: str, cell: Cell) -> float:
    if _is_measure(name, cell):
        return _MEASURE + _ODD_NUMBER * (_digits(float(cell.value)) >= 3)
    return _YEAR if name == "year" else _COUNT


def _same_number(one: Cell, other: Cell) -> bool | None:
    """None if they can't be compared, as prices in two currencies can't."""
    mine, theirs = float(one.value), float(other.value)
    converted = convert(mine, one.unit, other.unit) if one.unit and other.unit else mine
    if converted is not None and one.per and other.per:
        converted = convert_rate(converted, one.per, other.per)
    if converted is None:
        return None
    if converted == mine:
        return mine == theirs
    if not (mine and theirs):
        return False
    return abs(converted - theirs) <= min(max(_slack(mine), _slack(theirs)), _ROUNDING) * max(converted, theirs)


def _slack(number: float) -> float:
    """By what share of itself a number may have been rounded."""
    decimals = len(f"{number:.6f}".rstrip("0").partition(".")[2])
    return 0.5 * 0.1**decimals / abs(number)


def _buckets(name: str, cell: Cell) -> set[str]:
    """Keys of which a number that agrees shares at least one."""
    value, dimension = float(cell.value), dimension_of_unit(cell.unit)
    if dimension in (None, "money"):
        return {f"{name}={value:.10g}", f"{name}={convert_rate(value, cell.per, 'year') or value:.10g}"}
    size = abs(convert(value, cell.unit, _BASE_UNITS.get(dimension or "")) or value)
    step = math.log(size) / (4 * _ROUNDING)
    return {f"{name}={math.floor(step - 0.15)}", f"{name}={math.floor(step + 0.15)}"}


def _serial(record: Record) -> str:
    """A chassis number or an ISBN. A short reference is only its own site's."""
    serial = "".join(plain_words(_text(record, "sku"))) if "sku" in record.cells else ""
    return serial if len(serial) >= _SERIAL_CHARS + 4 * serial.isdigit() and not serial.isalpha() else ""


def _address(record: Record) -> str:
    return _text(record, "link").partition("://")[2].removeprefix("www.").rstrip("/")


def _title_of(record: Record, lexicon: Lexicon) -> _Title:
    return _title(_text(record, "title"), lexicon)


@lru_cache(maxsize=4096)
def _title(text: str, lexicon: Lexicon) -> _Title:
    vocabulary = vocabulary_of(lexicon)
    wording = vocabulary.read(text)
    known = {at for term in wording.terms for at in range(term.start, term.end)}
    places = {word for name in place_names(lexicon).in_prose(text) if name.introduced for word in name.key.split()}
    words = (word for at, word in enumerate(wording.words) if at not in known and (len(word) > 1 or word.isdigit()))
    stated = {term.concept for term in wording.terms if not term.is_kind and family_of(term.concept) != IDIOM}
    kinds = frozenset(term.concept for term in head_terms(wording, vocabulary))
    traits = frozenset(trait for trait in stated if family_of(trait) != DEAL)
    rest = frozenset(stem(word) for word in words if word not in vocabulary.fillers and word not in places)
    return _Title(kinds, traits, frozenset(stated - traits), rest, " ".join(sorted(kinds | traits | rest)))


def _clash(one: _Title, other: _Title) -> bool:
    if one.kinds and other.kinds and not any(related(*pair) for pair in product(one.kinds, other.kinds)):
        return True
    mine, theirs = one.traits | one.deals, other.traits | other.deals
    return any(are_rivals(*pair) for pair in product(mine - theirs, theirs - mine))


def _alike(one: _Title, other: _Title, *, same_language: bool) -> bool:
    """Whether two titles that don't clash say the same."""
    if not (one.key and other.key):
        return False
    codes = [{word for word in title.rest if not word.isalpha()} for title in (one, other)]
    if codes[0] - codes[1] and codes[1] - codes[0]:
        return False
    if any(family_of(trait) == "seniority" for trait in one.traits ^ other.traits):
        return False
    mine, theirs = one.traits | one.rest, other.traits | other.rest
    if mine == theirs or (not same_language and one.traits == other.traits and (one.traits or one.kinds & other.kinds)):
        return same_language or bool(one.rest) == bool(other.rest) or not one.traits
    return len(mine & theirs) >= (0.7 if same_language else 0.5) * len(mine | theirs)


@lru_cache(maxsize=4096)
def _place(text: str, lexicon: Lexicon) -> _Place:
    names = place_names(lexicon)
    parts, towns = [], []
    for piece in " ".join(words_of(text)).split(BREAK):
        found = names.find(piece)
        for name in found:
            parts.append(fold(name.spots[0].name))
            if any(spot.level is Level.TOWN for spot in name.spots[:3]):
                towns.append(parts[-1])
        if not found and (words := [word for word in piece.split() if not word.isdigit()]):
            concepts = [term.concept for term in vocabulary_of(lexicon).read(piece).terms]
            parts.append(concepts[0] if concepts else " ".join(words))
    return _Place(tuple(parts), tuple(towns))


def _same_place(a: Record, b: Record, lexicon: Lexicon) -> bool | None:
    one, other = _place(_text(a, "location"), lexicon), _place(_text(b, "location"), lexicon)
    if not (one.parts and other.parts):
        return None
    if one.parts[0] == other.parts[0]:
        return not (set(one.towns) - set(other.parts) and set(other.towns) - set(one.parts))
    return one.parts[0] in other.parts or other.parts[0] in one.parts


def _owner(record: Record, lexicon: Lexicon) -> frozenset[str]:
    for name in _OWNERS:
        if owner := _text(record, name):
            return _owner_words(owner, lexicon)
    return frozenset()


@lru_cache(maxsize=4096)
def _owner_words(text: str, lexicon: Lexicon) -> frozenset[str]:
    return frozenset(plain_words(text.replace(".", ""))) - _legal_forms(lexicon)


@lru_cache(maxsize=4)
def _legal_forms(lexicon: Lexicon) -> frozenset[str]:
    vocabulary = vocabulary_of(lexicon)
    return vocabulary.marked("legal_forms") | vocabulary.joiners


def _same_owner(a: Record, b: Record, lexicon: Lexicon) -> bool | None:
    one, other = _owner(a, lexicon), _owner(b, lexicon)
    if not (one and other) or one < other or other < one:
        return None
    return one == other


def _attributes_differ(a: Record, b: Record, lexicon: Lexicon, same_language: bool) -> bool:
    for name, one, other in _shared_texts(a, b):
        mine, theirs = _title(one, lexicon), _title(other, lexicon)
        is_comparable = (same_language or name in ("brand", "model", "postcode")) and mine.rest and theirs.rest
        if _clash(mine, theirs) or (is_comparable and mine.rest.isdisjoint(theirs.rest)):
            return True
    return False


def _shared_texts(a: Record, b: Record) -> Iterator[tuple[str, str, str]]:
    for name in _ATTRIBUTES:
        if (one := _text(a, name)) and (other := _text(b, name)):
            yield name, one, other


def _dates_differ(a: Record, b: Record) -> bool:
    """Two dates of one course or show are two items, but a job's date is only when each site posted it."""
    if "company" in a.cells and "company" in b.cells:
        return False
    one, other = ({int(word) for word in plain_words(_text(record, "date")) if word.isdecimal()} for record in (a, b))
    return bool(one - other and other - one)
