"""Decides which field an amount belongs to when no label is paired with it."""

import re
from collections.abc import Iterable, Iterator, Sequence

from bot.extraction.fields.claims import Basis, FieldClaim
from bot.extraction.fields.values import YEAR, is_per_area, measured
from bot.extraction.page import Cell
from bot.extraction.scene import Scene
from bot.language.pages.fields import dimension_of
from bot.language.quantities.amounts import Quantity

# The field that a unit alone stands for. `stand_ins` knows the others that it may be.
_BY_UNIT = {"km": "mileage", "mi": "mileage", "in": "screen_size", "hour": "hours"}
_BY_DIMENSION = {
    "money": "price",
    "area": "area",
    "length": "length",
    "weight": "weight",
    "power": "power",
    "volume": "engine_size",
    "energy": "battery",
    "data": "memory",
    "speed": "speed",
    "time": "duration",
    "loudness": "noise",
    "frequency": "refresh_rate",
}
_PLAIN = frozenset({"price", "salary", "area"})
_SOUGHT_IN_PROSE = _PLAIN | {"rooms", "bedrooms", "bathrooms", "mileage", "power", "weight", "memory", "storage"}
_BREAK = re.compile(r"[|·•;]|, |\. (?=[A-Z])| [-–+] ")
_DATED = re.compile(r"(?:(?:[^\W\d]{2,14}\.? )?\d\d?[/.-])?(?:19|20)\d\d")
_POSTCODE = re.compile(r"\d{5}")
_SPARE_WORDS, _LONGEST_TERSE = 3, 140


def field_among(hinted: Iterable[str], quantity: Quantity) -> tuple[str | None, bool]:
    """The field of an amount, and whether a hint named it. In "old price", the look-alike wins."""
    if is_per_area(quantity):
        return "price_per_area", True
    fitting = [field for field in hinted if quantity.dimension and dimension_of(field) == quantity.dimension]
    if fitting:
        field = next((field for field in fitting if field not in _PLAIN), fitting[0])
        return field, True
    return _BY_UNIT.get(quantity.unit or "") or _BY_DIMENSION.get(quantity.dimension or ""), False


def measure_claims(
    scene: Scene, text: str, position: int, hinted: Sequence[str], *, in_title: bool
) -> Iterator[FieldClaim]:
    """`hinted` are the fields that the markup around the text names, nearest first."""
    quantities = scene.quantities(text)
    terse = not in_title and _is_terse(text, quantities)
    loose = Basis.TITLE if in_title else Basis.PROSE
    yield from _years(text, position, quantities, Basis.NAME if "year" in hinted else Basis.SHAPE, terse, loose)
    taken = 0
    for number, quantity in enumerate(quantities):
        upto = quantities[number + 1].start if number + 1 < len(quantities) else len(text)
        before, after = text[taken : quantity.start][-40:], text[quantity.end : upto][:40]
        before, after = before and _BREAK.split(before)[-1], after and _BREAK.split(after, 1)[0]
        taken = quantity.end
        if quantity.value < 0 or not any(map(str.isdigit, text[quantity.start : quantity.end])):
            continue
        leading = [field for field, _, closes in scene.vocabulary.fields_in(before) if closes or terse]
        leading = [] if "usual_price" in scene.vocabulary.says(before) else leading
        trailing = [field for field, opens, _ in scene.vocabulary.fields_in(after) if opens]
        if quantity.unit is None:
            if "room" in scene.vocabulary.says(before):
                continue  # "Room 12" counts nothing
            if _POSTCODE.fullmatch(text[quantity.start : quantity.end]) and after.lstrip()[:1].isupper():
                trailing = []  # in "61350 Bad Homburg", a town follows
            field, basis = _bare_number(leading, trailing, hinted, alone=len(quantities) == 1 and len(text) < 16)
            taken += len(after) if field in trailing else 0
        else:
            if _is_beside_the_point(scene, position, quantity, before, after):
                continue
            if after.strip() and upto < len(text) and upto == quantity.end + len(after) and "(" in after:
                trailing = []
            elif upto == quantity.end + len(after) < len(text) and (leading or after.rstrip().endswith(":")):
                trailing = []  # the label of the next amount
            field, basis = _with_unit(quantity, leading or trailing, hinted)
            taken += len(after) if field in trailing and not leading else 0
        if field and (quantity.value or field not in _PLAIN) and (terse or in_title or field in _SOUGHT_IN_PROSE):
            side = basis is Basis.LABEL and "side_label" in scene.vocabulary.mentions(f"{before} {after}")
            basis = loose if not terse else Basis.SHAPE if side else basis
            yield FieldClaim(field, measured(field, quantity, text), basis, position)


def _is_beside_the_point(scene: Scene, position: int, quantity: Quantity, before: str, after: str) -> bool:
    """A saving, a threshold for free delivery, or "(4 € / 100 ml)". The telling words may be in the next element."""
    pieces = scene.document.pieces
    if quantity.dimension == "time" and "ago" in scene.vocabulary.mentions(f"{before} {after}"):
        return True
    if before.endswith("(") and after.lstrip().startswith("/"):
        return True
    if not quantity.start and position > 0 and pieces[position - 1].line == pieces[position].line:
        earlier = pieces[position - 1].text
        before = "" if any(map(str.isdigit, earlier)) else " ".join(earlier[-40:].split()[-2:])
    return "not_the_value" in scene.vocabulary.mentions(before) | scene.vocabulary.mentions(after)


def _with_unit(quantity: Quantity, words: list[str], hinted: Sequence[str]) -> tuple[str | None, Basis]:
    field, by_words = field_among(words, quantity)
    if by_words and field not in _PLAIN:
        return field, Basis.LABEL
    named, by_name = field_among(hinted, quantity)
    if by_name and (named not in _PLAIN or not by_words):
        return named, Basis.NAME
    return field, Basis.NAME if by_words else Basis.SHAPE


def _bare_number(
    leading: list[str], trailing: list[str], hinted: Sequence[str], *, alone: bool
) -> tuple[str | None, Basis]:
    for field in (*trailing, *leading[-1:]):
        if dimension_of(field) == "number" and field != "year":
            return field, Basis.SIDE_LABEL
    fields = [field for field in hinted if dimension_of(field) and field != "year"] if alone else []
    return (fields[0] if fields else None), Basis.SHAPE


def _years(
    text: str, position: int, quantities: list[Quantity], basis: Basis, terse: bool, loose: Basis
) -> Iterator[FieldClaim]:
    for found in YEAR.finditer(text[:200]):
        if not any(other.unit and other.start <= found.start() < other.end for other in quantities):
            alone = any(_DATED.fullmatch(part.strip()) for part in _BREAK.split(text))
            sure = alone or (terse and basis is Basis.NAME) or (terse and len(text) <= 14)
            if sure or loose is Basis.TITLE or terse:
                yield FieldClaim("year", Cell(float(found[0]), text[:200]), basis if sure else loose, position)
            return


def _is_terse(text: str, quantities: list[Quantity]) -> bool:
    """Facts in a row, as opposed to a sentence."""
    if len(text) > _LONGEST_TERSE:
        return False
    words = sum([word[0].isalnum() for word in text.split()])
    if words <= _SPARE_WORDS:
        return True
    parts = len(_BREAK.findall(text)) if any(mark in text for mark in "|·•") else 0
    inside = sum([len(text[quantity.start : quantity.end].split()) for quantity in quantities])
    return words - inside <= _SPARE_WORDS + max(len(quantities) - 1, 0) + 2 * parts
