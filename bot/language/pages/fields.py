"""Which field a label on a page, a key in its data or a user's column name stands for."""

import re
from collections.abc import Callable
from functools import lru_cache

from bot.language.lexicon import LEXICONS_KEPT, Lexicon
from bot.language.memo import remembering
from bot.language.phrases import languages_from, plain_words
from bot.language.quantities.amounts import unit_named
from bot.language.quantities.units import dimension_of_unit

_FIELDS_BY_DIMENSION = {
    "money": "price salary price_per_area old_price rent_with_bills deposit fees bonus instalment shipping tax "
    "revenue funding",
    "area": "area buildable_area terrace_area",
    "length": "mileage length width height depth distance range draft screen_size",
    "weight": "weight payload",
    "power": "power",
    "volume": "engine_size volume",
    "energy": "battery",
    "data": "memory storage",
    "speed": "speed",
    "loudness": "noise",
    "frequency": "refresh_rate",
    "time": "duration hours experience age",
    "number": "rooms bedrooms bathrooms year rating reviews capacity doors cabins employees owners credits pages",
}
_DIMENSIONS = {field: dimension for dimension, fields in _FIELDS_BY_DIMENSION.items() for field in fields.split()}
# Labels whose field depends on the unit: a capacity in kilograms is a payload.
_LOOSE_LABELS = {
    "capacity": ("payload", "volume", "power", "battery", "storage"),
    "area": ("length", "screen_size", "volume", "storage"),
    "length": ("duration",),
    "rating": ("power",),
}
_IMPLIED_UNITS = {"age": "year", "experience": "year", "hours": "hour", "noise": "dB", "refresh_rate": "Hz"}
# A value with no label goes under the commonest field of its kind, which may stand in for these.
_ROLES = (
    *("author", "instructor", "speaker", "speakers", "presenter", "host", "tutor", "teacher", "lecturer", "leader"),
    *("performer", "reviewer", "creator", "maintainer", "contributor"),
)
_STAND_INS = {
    "price": ("salary", "funding", "revenue"),
    "company": ("seller", "provider", "author", "brand"),
    "seller": ("company", "provider"),
    "provider": ("company", "seller"),
    "author": ("provider", *_ROLES),
    "mileage": ("range", "distance"),
    "length": ("height", "width", "distance"),
    "screen_size": ("length",),
    "duration": ("hours", "experience", "age"),
    "hours": ("duration",),
    "weight": ("payload",),
    "engine_size": ("volume",),
    "memory": ("storage",),
    "isbn": ("sku",),
    "vin": ("sku",),
    "mpn": ("sku",),
    "ean": ("isbn",),
    "date": ("year",),
    "time": ("start time", "starting time"),
    "region": ("location",),
    "location": ("venue", "room"),
    "room": ("venue", "stage", "hall"),
    "person": _ROLES,
    "affiliation": ("institution", "university", "company", "provider"),
    "description": ("definition", "meaning", "summary", "abstract", "excerpt", "synopsis", "blurb", "tagline"),
    "tags": ("topics", "keywords", "labels", "themes", "subjects", "skills", "specialties", "specialities"),
    "title": ("model",),
}
_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z])")
_ASIDE = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_HUMP_OR_ASIDE = re.compile(r"[a-z][A-Z]|^\W*[(\[]")
_LONGEST_LABEL = 60
_LONGEST_UNIT = 4  # words


def dimension_of(field: str) -> str | None:
    """What a field measures: "number" for counts and years; None for text and for fields that are not built in."""
    return _DIMENSIONS.get(field)


def field_for(label: str, lexicon: Lexicon) -> str | None:
    """The field for "Kaufpreis:", "Plot size (m²)" or "baseSalary"; None if the word files don't know it."""
    return field_finder(lexicon)(label)


@lru_cache(maxsize=LEXICONS_KEPT)
def field_finder(lexicon: Lexicon) -> Callable[[str], str | None]:
    """`field_for`, for one who asks it of every text on a page."""
    return remembering(lambda label: _field_for(label, lexicon) if len(label) <= _LONGEST_LABEL else None)


def implied_unit(field: str) -> str | None:
    """The unit that goes without saying, as in "Age: 8"."""
    return _IMPLIED_UNITS.get(field)


def stand_ins(field: str) -> list[str]:
    """The keys under which the reader may have put this field's value, where the page gave it no label."""
    return [key for key, fields in _STAND_INS.items() if field in fields]


def other_meanings(field: str) -> tuple[str, ...]:
    return _LOOSE_LABELS.get(field, ())


def field_in_unit(field: str, unit: str | None) -> str:
    """The field that a label of this one stands for beside this unit."""
    fitting = [other for other in other_meanings(field) if dimension_of(other) == dimension_of_unit(unit)]
    return "screen_size" if unit == "in" and "screen_size" in fitting else next(iter(fitting), field)


def field_label(field: str) -> str:
    return field.replace("_", " ")


def _field_for(label: str, lexicon: Lexicon) -> str | None:
    labels, padding, openers = _labels(lexicon)
    words = plain_words(label)
    if field := labels.get(" ".join(words)):
        return field
    if words and words[0] not in openers and not _HUMP_OR_ASIDE.search(label):
        return None
    spaced = _CAMEL_HUMP.sub(" ", label)
    if field := labels.get(" ".join(plain_words(spaced))):
        return field
    name, units = _ASIDE.sub(" ", spaced).strip(" :*").split(), _ASIDE.findall(label)
    for cut in range(len(name), max(len(name) - _LONGEST_UNIT - 1, 0), -1):
        words, rest = plain_words(" ".join(name[:cut])), " ".join(name[cut:])
        field = labels.get(" ".join(words)) or labels.get(" ".join(word for word in words if word not in padding))
        if field and (not rest or unit_named(rest, lexicon)):  # "Preis in €", "mileageKm"
            return "price_per_area" if field == "price" and _is_per_area([*units, rest], lexicon) else field
    return None


def _is_per_area(names: list[str], lexicon: Lexicon) -> bool:
    units = (unit_named(name, lexicon) for name in names)
    return any(unit and dimension_of_unit(unit[1]) == "area" for unit in units)


@lru_cache(maxsize=LEXICONS_KEPT)
def _labels(lexicon: Lexicon) -> tuple[dict[str, str], frozenset[str], frozenset[str]]:
    """The fields by their labels, the words that may pad a label, and those that may open one."""
    labels: dict[str, str] = {}
    for language in languages_from(lexicon, "en"):
        for field, spellings in lexicon.table("labels", language).items():
            for spelling in (*spellings, field):
                labels.setdefault(" ".join(plain_words(spelling)), field)
    labels.pop("", None)
    padding = frozenset(word for phrase in lexicon.words("grammar", "label_padding") for word in plain_words(phrase))
    return labels, padding, padding | {label.partition(" ")[0] for label in labels}
