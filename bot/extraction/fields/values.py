"""Turns the text that a page gives for a field into that field's cell."""

import re

from bot.extraction.page import Cell
from bot.extraction.scene import Scene
from bot.extraction.vocabulary import ASIDE, name_words
from bot.language.pages.dates import find_dates
from bot.language.pages.fields import dimension_of
from bot.language.quantities.amounts import Quantity
from bot.language.quantities.units import dimension_of_unit

Unit = tuple[str, str | None]  # and its `per`

LONGEST_VALUE = 200
COUNT_SIGNS = "★☆⭐♥❤👍"  # a number after one counts stars or likes
YEAR = re.compile(rf"(?<![\w,{COUNT_SIGNS}])(?<!^[{COUNT_SIGNS}] )(?<!\d\.\d\.)(?:1[6-9]|20)\d\d(?![\d]|[.,]\d)")
_PHONE = re.compile(r"\+?\(?\d[\d ()./-]{5,20}\d(?: ?(?:x|ext\.?) ?\d{1,5}\b)?")
_CODE = re.compile(r"(?<![\w./-])(?=[\w./-]*\d)\w[\w./-]*(?: \d+\b)*")
_WHOLE_CODE = re.compile(r"(?=.{4,30}$)[A-Z0-9]+(?:[ _./-][A-Z0-9]+){0,4}")
_SITE = re.compile(r"(?<![\w@.-])(?:https?://)?(?:[\w-]+\.)+[a-zA-Z]{2,}(?:/\S*)?(?![\w@])")
CODED_FIELDS = ("sku", "isbn", "ean", "vin", "mpn")
TAKEN = {"sold": "sold", "reserved": "reserved", "under_offer": "under offer"}  # by concept
_NUMBERS = re.compile(r"\d+")
_ORNAMENT = re.compile(r"^[\u231a-\u23ff\u2600-\u27bf\U0001f300-\U0001faff\ufe0f ]+")
_EDGES = " :|·•,;–—-"
_WORDS_AROUND_A_NUMBER = 16


def cell_for(scene: Scene, field: str, text: str, unit: Unit | None = None) -> Cell | None:
    """None if the text can't be a value of this field. `unit` is what the label or the column heading states."""
    if field == "year":
        found = YEAR.search(text[:40])
        return Cell(float(found[0]), text) if found else None
    if field == "price" and "no_charge" in scene.vocabulary.says(text):
        return Cell(0.0, text)
    if dimension_of(field):
        quantity = _quantity_for(field, scene.quantities(text), text)
        return measured(field, quantity, text, unit) if quantity else None
    value = without_ornaments(text)
    if not any(map(str.isalnum, value)) or (len(value) > LONGEST_VALUE and field != "description"):
        return None
    if field in ("sku", "mpn") and _WHOLE_CODE.fullmatch(value):
        return Cell(value, text)
    if field == "phone" or field in CODED_FIELDS:
        found = (_PHONE if field == "phone" else _CODE).search(value)
        return Cell(found[0].rstrip("."), text, kind="phone" if field == "phone" else None) if found else None
    if field == "website":
        found = _SITE.search(value)
        return Cell(found[0], text, kind="link") if found else None
    if field == "availability" and (status := stock_status(scene, value) or _yes_or_no(scene, value)):
        return Cell(status, text)
    if field == "location" and value[-1] in ".!" and value.count(" ") > 9:
        return None  # a description of the surroundings
    if field in ("date", "deadline"):
        return date_cell(scene, text)
    if scene.field(field) is None:
        return _number_or_words(scene, value, unit)
    return Cell(value, text, kind="email" if field == "email" and "@" in value else None)


def _quantity_for(field: str, quantities: list[Quantity], text: str) -> Quantity | None:
    if len(quantities) == 1:
        return quantities[0] if fits(field, quantities[0], text) else None
    fitting = (quantity for quantity in quantities if fits(field, quantity, text))
    first = min(fitting, key=lambda found: found.unit is None and dimension_of(field) != "number", default=None)
    if first and field == "price":
        return next((other for other in quantities if _replaces(other, first, text)), first)
    return first


def _replaces(later: Quantity, price: Quantity, text: str) -> bool:
    """In "€80 €60" the first is struck out."""
    follows = later.start >= price.end and not text[price.end : later.start].strip()
    return follows and (later.unit, later.per) == (price.unit, price.per) and is_cut(price.value, later.value)


def is_cut(price: float, lower: float) -> bool:
    """Whether one price may be the other after a discount. Anything much smaller is a fee."""
    return 0.35 * price <= lower < price


def date_in(scene: Scene, text: str) -> str | None:
    """The words of its first date, with a year or without."""
    found = scene.vocabulary.dates_in(text)
    return text[slice(*found[0].at)] if found else None


def date_cell(scene: Scene, text: str) -> Cell:
    """A day with no year, or "3 days ago", stays as the page words it."""
    if found := find_dates(
        text[:LONGEST_VALUE], scene.vocabulary.lexicon, day_first="/" not in text or scene.day_first
    ):
        return Cell(found[0].start, text, kind="date", end=found[0].end)
    return Cell(date_in(scene, text) or without_ornaments(text), text)


def is_moment(scene: Scene, text: str) -> bool:
    """A date, or "3 days ago". In a language with no word file, a year shows it."""
    is_foreign = len(text) < 40 and text[-1:] != ")" and YEAR.search(text) and len(_NUMBERS.findall(text)) > 1
    if is_foreign or date_in(scene, text):
        return True
    said = scene.vocabulary.mentions(text) if len(text) < 40 else ()
    if "ago" in said and any(found.dimension not in (None, "time") for found in scene.quantities(text)):
        return False  # the "ha" of hectares is also a word for "ago"
    return "today" in said or ("ago" in said and _NUMBERS.search(text) is not None and text.count(" ") < 5)


def stock_status(scene: Scene, text: str) -> str | None:
    """One wording for "Auf Lager", "Only 2 left in stock" and schema.org's addresses. A date is left as it is."""
    words = " ".join(name_words(text.rpartition("/")[2])) if " " not in text and text.isascii() else text[:90]
    said = scene.vocabulary.mentions(words)
    if taken := next((state for concept, state in TAKEN.items() if concept in scene.vocabulary.says(words)), None):
        return taken
    if "out_of_stock" in said:
        return "out of stock"
    return "in stock" if "in_stock" in said and not date_in(scene, text) else None


def _yes_or_no(scene: Scene, text: str) -> str | None:
    said = scene.vocabulary.says(text)
    return "in stock" if "yes" in said else "out of stock" if "no" in said else None


def fits(field: str, quantity: Quantity, text: str) -> bool:
    dimension = dimension_of(field)
    if quantity.unit is None:
        spare = len(text) - (quantity.end - quantity.start)
        alone = spare <= _WORDS_AROUND_A_NUMBER or (dimension == "number" and quantity.start == 0)
        return alone and quantity.value >= 0 and not text[quantity.end :].lstrip().startswith("%")
    if dimension == "money" and field != "price_per_area" and is_per_area(quantity):
        return False
    return quantity.dimension == dimension


def is_per_area(quantity: Quantity) -> bool:
    return quantity.dimension == "money" and dimension_of_unit(quantity.per) == "area"


def measured(field: str, quantity: Quantity, text: str, unit: Unit | None = None) -> Cell:
    if len(text) > LONGEST_VALUE:
        text = text[max(quantity.start - 60, 0) : quantity.end + 60]
    if unit and dimension_of_unit(unit[0]) == dimension_of(field):
        return Cell(quantity.value, text, quantity.unit or unit[0], quantity.per or unit[1])
    return Cell(quantity.value, text, quantity.unit, quantity.per)


def without_ornaments(text: str) -> str:
    """Separators, and the emoji that stands in for an icon."""
    return (text if text.isascii() else _ORNAMENT.sub("", text)).strip(_EDGES)


def without_preposition(scene: Scene, text: str) -> str:
    word, _, rest = text.partition(" ")
    return rest if rest and not scene.vocabulary.says(word).isdisjoint(("by", "at")) else text


def without_asides(label: str) -> str:
    return ASIDE.sub(" ", label).strip(_EDGES + "*")


def _number_or_words(scene: Scene, text: str, unit: Unit | None) -> Cell:
    found = scene.quantities(text) if text[0].isdigit() or text[-1].isdigit() else []
    if len(found) == 1 and found[0].end - found[0].start >= len(text.rstrip(".")) and not re.match(r"0\d", text):
        name, per = (found[0].unit, found[0].per) if found[0].unit or not unit else unit
        return Cell(found[0].value, text, name, per)
    return Cell(text, text)
