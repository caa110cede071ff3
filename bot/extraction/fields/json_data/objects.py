"""Reads one JSON object, of schema.org or of a site's own making, as the cells of a record."""

import math
import re
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from html import unescape
from itertools import islice

from bot.extraction.fields.claims import Basis
from bot.extraction.fields.excerpts import plain_excerpt
from bot.extraction.fields.forms import flag_cell, list_cell, typed
from bot.extraction.fields.labels import free_key, hints_of
from bot.extraction.fields.measures import measure_claims
from bot.extraction.fields.places import names_a_place
from bot.extraction.fields.values import Unit, cell_for
from bot.extraction.html.parser import tidy_text
from bot.extraction.html.scripts import CONTAINERS, Json
from bot.extraction.page import Cell
from bot.extraction.scene import Scene, host_of
from bot.extraction.vocabulary import PageVocabulary, name_words
from bot.language.lexicon import LEXICONS_KEPT, fold
from bot.language.memo import remembering
from bot.language.pages.fields import dimension_of
from bot.language.quantities.units import dimension_of_unit

_AMOUNT_KEYS = (
    "value", "amount", "raw", "price", "minValue", "min", "from", "lowPrice", "ratingValue", "formatted", "display",
    "text", "main", "total",
)  # fmt: skip
_CENTS_KEYS = ("centAmount", "cents", "amountInCents")
_UNIT_KEYS = ("unit", "unitCode", "unitText", "units", "currency", "currencyCode", "priceCurrency", "salaryCurrency")
_UNIT_CODES = {
    "MTK": "m2", "FTK": "ft2", "HAR": "ha", "ACR": "acre", "KMT": "km", "SMI": "mi", "MTR": "m", "FOT": "ft",
    "CMT": "cm", "KGM": "kg", "LBR": "lb", "KWT": "kW", "BHP": "hp", "LTR": "l", "CMQ": "cc", "HUR": "hour",
}  # fmt: skip
_NAME_KEYS = ("name", "displayName", "label", "title", "text", "value", "formatted", "full")
_LABEL_KEYS = ("name", "label", "key_label", "keyLabel", "key", "title", "type")
_VALUE_KEYS = ("value", "values", "formattedValue", "text")
_ADDRESS_PARTS = ("street", "district", "postcode", "town", "region")
_PLAIN_NUMBER = re.compile(r"\d{1,15}(?:\.\d{1,2}|\.\d{4,20})?")
_TAG = re.compile(r"<[^<>]{0,300}>")
_NOT_A_PAGE = re.compile(r"\.(?:jpe?g|png|webp|gif|svg|avif|mp4|js|css)(?:\?|$)|\s", re.IGNORECASE)
_MACHINE_TEXT = re.compile(r"://|^[/#{]|^(?=\S*\d)(?=\S*[a-z])\S{14,}$(?<!\d:\d\d)")
_MOST_OTHERS, _LONGEST_PLAIN = 30, 80
_MOST_KEYS, _DEEPEST, _LONGEST_ARRAY = 400, 4, 60


def read_object(scene: Scene, item: dict[str, Json]) -> dict[str, Cell]:
    """All that it states: its fields, and what else it says in plain values."""
    cells = read_fields(scene, item)
    return cells | {key: cell for key, cell in islice(_other_values(scene, item), _MOST_OTHERS) if key not in cells}


def _other_values(scene: Scene, item: dict[str, Json]) -> Iterator[tuple[str, Cell]]:
    """Pairs such as {"name": "Soil", "value": "Clay"}, and then keys that no word file knows."""
    field_of_key = _key_reader(scene.vocabulary)
    entries = [(key, value) for key, value in islice(item.items(), _LONGEST_ARRAY) if _is_about_it(scene, key)]
    for members in (value for _, value in entries if isinstance(value, list)):
        for member in members[:_LONGEST_ARRAY]:
            label, value = _pair(member) if isinstance(member, dict) else (None, None)
            if label and not field_of_key(label)[0] and (cell := _plain_cell(scene, label, value)):
                yield free_key(fold(label), ()), replace(cell, label=label)
    for key, value in entries:
        if (
            not field_of_key(key)[0]
            and (name := scene.vocabulary.data_key(key))
            and (cell := _plain_cell(scene, name, value))
        ):
            yield free_key(name, ()), cell


def _is_about_it(scene: Scene, key: str) -> bool:
    concepts = scene.vocabulary.named(key)
    return key[:1] not in "@_" and (
        "tags" in concepts or concepts.isdisjoint(("other_thing", "similar", "link", "internal"))
    )


def _plain_cell(scene: Scene, name: str, value: Json) -> Cell | None:
    if isinstance(value, bool):
        return flag_cell(str(value).lower(), is_yes=value)
    if isinstance(value, list):
        items = [_text(member) for member in value[:_LONGEST_ARRAY] if isinstance(member, str) and "/" not in member]
        return list_cell(items) if any(items) and all(len(each) < _LONGEST_PLAIN for each in items) else None
    if not (text := _text(value)) or len(text) > _LONGEST_PLAIN or _MACHINE_TEXT.search(text):
        return None
    hints = hints_of(scene, name)._replace(has_decimal_point=True)
    return typed(scene, plain_excerpt(text), hints) if isinstance(value, str) else Cell(float(text), text, hints.unit)


def read_fields(scene: Scene, item: dict[str, Json]) -> dict[str, Cell]:
    """Of several keys for one field, the shallowest and plainest wins."""
    best: dict[str, tuple[float, Cell]] = {}
    queue = deque([(item, 0)])
    budget, field_of_key = _MOST_KEYS, _key_reader(scene.vocabulary)
    while queue and budget > 0:
        holder, depth = queue.popleft()
        entries = _entries(holder, depth)[:budget]
        budget -= len(entries)
        for key, value in entries:
            field, doubt = field_of_key(key)
            cell = _cell(scene, field, key, value, holder) if field else None
            doubt += _doubt(scene, field, cell) if field and cell else 0
            if field and cell and (field not in best or depth + doubt < best[field][0]):
                best[field] = (depth + doubt, cell)
            if field is None and isinstance(value, list) and _describes_the_item(scene, key, field, cell):
                best = {name: (9, listed) for name, listed in _listed_amounts(scene, value)} | best
            if depth < _DEEPEST and isinstance(value, CONTAINERS) and _describes_the_item(scene, key, field, cell):
                members = value[:_LONGEST_ARRAY] if isinstance(value, list) else [value]
                queue.extend((member, depth + 1) for member in members if isinstance(member, dict))
        if not depth and (place := _address(scene, holder, whole=False)):
            best["location"] = min(best.get("location", (9, place)), (0.05, place), key=lambda rival: rival[0])
    return {field: cell for field, (_, cell) in best.items()}


def _listed_amounts(scene: Scene, texts: list[Json]) -> Iterator[tuple[str, Cell]]:
    """Such as ["84 m²", "2 bedrooms"]."""
    for text in texts[:8]:
        if isinstance(text, str) and len(text) < 30 and text[:1].isdigit():
            claims = measure_claims(scene, _text(text), 0, (), in_title=False)
            yield from ((claim.field, claim.cell) for claim in claims if claim.basis >= Basis.SHAPE)


def _doubt(scene: Scene, field: str, cell: Cell) -> float:
    if field == "link":
        return 3 * (host_of(str(cell.value)) != scene.host)
    if field == "availability":
        return 0.1 * (cell.value != "in stock")  # one size in stock is enough
    return 0.3 * (field == "location" and not names_a_place(str(cell.value)))


def _page_address(scene: Scene, path: str) -> str | None:
    """A path in data is not relative to the page. It starts at the folder that both share, or else at the root."""
    if path.startswith(("/", "?", ".")) or "://" in path:
        return scene.address(path)
    before, shared, _ = scene.url.partition("?")[0].partition(f"/{path.partition('/')[0]}/")
    return scene.address(f"{before if shared and before.count('/') > 1 else ''}/{path}")


def _entries(holder: dict[str, Json], depth: int) -> list[tuple[str, Json]]:
    """{"name": "Area", "value": 80} says the same as {"Area": 80}."""
    label, stated = _pair(holder) if depth else (None, None)
    if label:
        return [(label, stated)]
    return [(key, value) for key, value in holder.items() if value and value is not True and key[:1] != "@"]


def _pair(holder: dict[str, Json]) -> tuple[str | None, Json]:
    if len(holder) > 8 or (key := next((key for key in _VALUE_KEYS if key in holder), None)) is None:
        return None, None
    label = next((holder[name] for name in _LABEL_KEYS if isinstance(holder.get(name), str)), None)
    return label and _text(label[:_LONGEST_PLAIN]), holder[key]


@lru_cache(maxsize=LEXICONS_KEPT)
def _key_reader(vocabulary: PageVocabulary) -> Callable[[str], tuple[str | None, float]]:
    """Tells the field that a key names, and how doubtful that is."""
    return remembering(partial(_field_of_key, vocabulary))


def _field_of_key(vocabulary: PageVocabulary, key: str) -> tuple[str | None, float]:
    if len(key) > 60:
        return None, 0
    concepts = vocabulary.named(key)
    field = vocabulary.field(key) or vocabulary.field(key.rpartition("/")[2].replace("_", " "))
    if field == "title" and "title" not in concepts and key.lower() != "name":
        return None, 0  # "item" and "position" head a table's column of titles, but mean something else here
    if field:
        side = "side_label" in vocabulary.mentions(" ".join(name_words(key)))
        return field, 0.4 * side + 0.1 * (key == "name" or not concepts.isdisjoint(_ADDRESS_PARTS))
    if "link" in concepts and concepts.isdisjoint(("other_thing", "seller", "company")):
        return "link", 0.6
    if 0 < len(name_words(key)) <= 3 and "other_thing" not in concepts:
        ending = vocabulary.named(name_words(key)[-1])
        amounts = [name for name in ending if dimension_of(name)]
        if len(amounts) == 1 and sum(dimension_of(name) is not None for name in concepts) == 1:
            return amounts[0], 1.5
    return None, 0


def _describes_the_item(scene: Scene, key: str, field: str | None, cell: Cell | None) -> bool:
    if field:
        return cell is None and (dimension_of(field) is not None or field == "title")
    return scene.vocabulary.named(key).isdisjoint(("other_thing", "similar", "seller", "company"))


def _cell(scene: Scene, field: str, key: str, value: Json, holder: dict[str, Json]) -> Cell | None:
    if isinstance(value, list):
        if len(value) > 1 and not dimension_of(field) and all(isinstance(member, str) for member in value):
            value = value[0] if field in ("link", "image", "title") else ", ".join(value[:8])
        else:
            value = value[0] if value else None
    value = _in_language(scene, value)
    if field == "image":
        return None
    if field == "link":
        is_page = isinstance(value, str) and ("/" in value or "?" in value) and not _NOT_A_PAGE.search(value)
        url = _page_address(scene, value) if is_page else None
        return Cell(url, value) if url else None
    if dimension_of(field) and field != "year":
        return _amount(scene, field, key, value, holder)
    if isinstance(value, dict):
        if field == "location":
            return _address(scene, value, whole=True)
        value = next((value[name] for name in _NAME_KEYS if isinstance(value.get(name), str)), None)
    text = _text(value)
    if field == "location" and not any(map(str.isalpha, text)):
        return None
    return cell_for(scene, field, text[:500] if field == "description" else text) if text else None


def _in_language(scene: Scene, value: Json) -> Json:
    """One of the translations in {"en": ..., "de": ...}."""
    if isinstance(value, dict) and value and not value.keys().isdisjoint(scene.vocabulary.languages):
        return value.get(scene.language) or value.get("en") or next(iter(value.values()))
    return value


def _amount(scene: Scene, field: str, key: str, value: Json, holder: dict[str, Json]) -> Cell | None:
    unit_names = list(map(holder.get, (f"{key}Unit", f"{key}_unit", f"{key}Currency", f"{key}_currency", *_UNIT_KEYS)))
    for _ in range(3):
        if not isinstance(value, dict):
            break
        unit_names[:0] = map(value.get, _UNIT_KEYS)
        cents = next((found for found in map(value.get, _CENTS_KEYS) if isinstance(found, int)), None)
        value = cents / 100 if cents and cents < 1e15 else next(filter(None, map(value.get, _AMOUNT_KEYS)), None)
    text = _text(value)
    if not text or len(text) > 60:
        return None
    units = [found for name in filter(None, unit_names) if isinstance(name, str) and (found := _unit(scene, name))]
    units += filter(None, [scene.vocabulary.unit_in_key(key)])
    dimension = dimension_of(field)
    unit = next((found for found in units if dimension in (None, dimension_of_unit(found[0]))), None)
    if isinstance(value, str) and not _PLAIN_NUMBER.fullmatch(text):
        return cell_for(scene, field, text, unit)
    cell = Cell(float(text), text, *(unit or ()))
    if dimension == "money" and not cell.per:
        cell = replace(cell, per=next((name for name, _ in units if dimension_of_unit(name) == "time"), None))
    return cell if float(text) > 0 else None


def _unit(scene: Scene, name: str) -> Unit | None:
    if name in _UNIT_CODES:
        return _UNIT_CODES[name], None
    return scene.vocabulary.unit(name.replace("_", " ")) if len(name) < 20 else None


def _address(scene: Scene, holder: dict[str, Json], *, whole: bool) -> Cell | None:
    """An address from its parts. Unless the `whole` object is the address, it takes a town and one more part."""
    inner = holder.get("address")
    if whole and isinstance(inner, dict):
        holder = {"name": holder.get("name"), **inner}
    parts: dict[str, str] = {}
    for key, value in list(holder.items())[:_LONGEST_ARRAY]:
        if (concepts := scene.vocabulary.named(key)).isdisjoint(_ADDRESS_PARTS):
            continue
        value = _in_language(scene, value)
        text = _text(value.get("name") if isinstance(value, dict) else value)
        part = next(part for part in _ADDRESS_PARTS if part in concepts)
        if text and len(name_words(key)) <= 2 and (part == "postcode" or any(map(str.isalpha, text))):
            parts.setdefault(part, text)
    if whole and "town" not in parts:
        named = (_text(holder.get(key)) for key in ("address", "displayAddress", *_NAME_KEYS))
        if text := next((text for text in named if any(map(str.isalpha, text))), ""):
            return cell_for(scene, "location", text)
    if not (parts.keys() - {"postcode"} if whole else "town" in parts and len(parts) > 1):
        return None
    if "town" in parts and f", {parts['town']}" in parts.get("street", ""):
        return cell_for(scene, "location", parts["street"])  # it is the whole address
    if "town" in parts and "postcode" in parts:
        parts["town"] = f"{parts.pop('postcode')} {parts['town']}"
    return cell_for(
        scene, "location", ", ".join(dict.fromkeys(parts[name] for name in _ADDRESS_PARTS if name in parts))
    )


def _text(value: Json) -> str:
    if isinstance(value, str):
        text = unescape(value[:2000]) if "&" in value else value[:2000]
        return tidy_text(_TAG.sub(" ", text) if "<" in text else text).encode(errors="replace").decode()
    is_number = type(value) in (int, float)
    return str(value) if is_number and abs(value) < 1e15 and math.isfinite(value) else ""
