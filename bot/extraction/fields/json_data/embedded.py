"""Finds, in a page's JSON, the array that is its list or the object that is its item."""

from collections.abc import Iterator

from bot.extraction.fields.claims import count_facts
from bot.extraction.fields.json_data.objects import read_fields, read_object
from bot.extraction.html.scripts import CONTAINERS, Json
from bot.extraction.items.references import is_in_address
from bot.extraction.page import Cell, Record
from bot.extraction.scene import Scene
from bot.language.lexicon import fold

_MOST_CONTAINERS = 60_000
_MOST_RECORDS = 5000
_MOST_SAMPLED = 40
_ITEM_TYPES = frozenset(
    {"Product", "ProductGroup", "IndividualProduct", "Vehicle", "Car", "Motorcycle", "Book", "Movie", "Recipe"}
    | {"JobPosting", "Course", "Restaurant", "Hotel", "RealEstateListing", "Residence", "Accommodation", "Offer"}
    | {"Apartment", "House", "SingleFamilyResidence", "VacationRental", "SoftwareApplication", "ProductModel"}
)
_ID_KEYS = ("id", "sku", "productId", "listingId", "adId", "propertyId", "itemId")
_TITLE_KEYS = ("title", "name", "headline", "heading")


def best_collection(scene: Scene, roots: list[Json]) -> list[Record]:
    """The records of the array whose members state the most."""
    holders = (holder for _, holder in _containers(scene, roots) if holder is not roots)
    arrays = [members for members in map(_members, holders) if members]
    arrays.sort(key=lambda members: -len(members) * min(len(members[0]), 12))
    best, best_score = None, 0.0
    for members in arrays[:_MOST_SAMPLED]:
        sample = [read_fields(scene, member) for member in members[:: max(len(members) // 3, 1)][:3]]
        score = min(len(members), 60) * sum(_score(cells) for cells in sample) / len(sample)
        if score > best_score:
            best, best_score = members[:_MOST_RECORDS], score
    return [_record(cells) for member in best or [] if _is_record(cells := read_object(scene, member))]


def declared_items(scene: Scene, roots: list[Json]) -> list[dict[str, Cell]]:
    """The things that a page's JSON-LD is about, as opposed to its site, its breadcrumbs or a list's members."""
    items: list[dict[str, Cell]] = []
    pending = list(reversed(roots))
    while pending and len(items) < 12:
        entry = pending.pop()
        if isinstance(entry, list):
            pending += reversed(entry)
        elif isinstance(entry, dict):
            stated = entry.get("@type")
            kinds = [str(kind).rpartition("/")[2] for kind in (stated if isinstance(stated, list) else [stated])]
            if any(kind in _ITEM_TYPES or kind.endswith("Event") for kind in kinds):
                items.append(read_object(scene, entry))
            else:
                pending += (entry[key] for key in ("@graph", "mainEntity", "about") if key in entry)
    return items


def state_of_item(scene: Scene, roots: list[Json], title: str) -> dict[str, Cell]:
    """The richest object with the page's title or number. With no title to go by, the richest that is in no array."""
    wanted = fold(title)
    found: list[dict[str, Json]] = []
    for in_array, holder in _containers(scene, roots):
        if isinstance(holder, dict) and len(holder) > 2:
            name = next((holder[key] for key in _TITLE_KEYS if isinstance(holder.get(key), str)), None)
            numbers = (holder[key] for key in _ID_KEYS if isinstance(holder.get(key), str | int))
            is_addressed = any(is_in_address(scene, str(number)[:60]) for number in numbers)
            if is_addressed or (name and (fold(name[:300]) == wanted if wanted else not in_array)):
                found.append(holder)
                if len(found) == _MOST_SAMPLED:
                    break
    read = [(read_fields(scene, holder), holder) for holder in found]
    return read_object(scene, max(read, key=lambda pair: count_facts(pair[0]))[1]) if read else {}


def _containers(scene: Scene, roots: list[Json]) -> Iterator[tuple[bool, Json]]:
    """Every object and array outside "similar items", and whether an array holds it."""
    pending: list[tuple[bool, Json]] = [(False, roots)]
    seen: set[int] = set()
    while pending and len(seen) < _MOST_CONTAINERS:
        in_array, holder = pending.pop()
        if id(holder) in seen:
            continue
        seen.add(id(holder))
        yield in_array, holder
        if isinstance(holder, list):
            pending += [(holder is not roots, value) for value in holder if isinstance(value, CONTAINERS)]
            continue
        for key, value in holder.items():
            if isinstance(value, CONTAINERS) and value and scene.vocabulary.named(key).isdisjoint(("similar", "menu")):
                pending.append((in_array, value))


def _members(holder: Json) -> list[dict[str, Json]]:
    if isinstance(holder, list):
        return [member for member in holder if isinstance(member, dict) and member]
    # A store keeps its items by their ids.
    keyed = [value for key, value in holder.items() if key[-1:].isdigit() and isinstance(value, dict) and value]
    return keyed if len(keyed) > 2 else []


def _is_record(cells: dict[str, Cell]) -> bool:
    return (len(cells) > 1 and ("title" in cells or "link" in cells)) or count_facts(cells) > 2


def _score(cells: dict[str, Cell]) -> float:
    if not _is_record(cells):
        return 0
    return min(count_facts(cells), 4) ** 2 * (1 + ("link" in cells) + ("title" in cells))


def _record(cells: dict[str, Cell]) -> Record:
    words = (str(cells[name].value) for name in ("title", "type", "description") if name in cells)
    return Record(cells, " ".join(words)[:500], "data")
