"""Tells an item's own price and area from the like amounts that stand right beside them."""

import re
from collections.abc import Sequence

from bot.extraction.fields.claims import Basis, FieldClaim
from bot.extraction.fields.values import is_cut
from bot.extraction.page import Record
from bot.extraction.scene import Scene

_BESIDE, _NEARBY = 3, 8  # pieces of text
_FEWEST_PAYMENTS, _FEWEST_MONTHS = 2, 5.5
_TIMES = re.compile(r"\b\d\d? ?[x×] ")
_ASIDE = re.compile(r"\(([^()]+)\)")
_WORDS_AROUND = 12  # characters


def settled(scene: Scene, best: dict[str, FieldClaim], claims: Sequence[FieldClaim]) -> dict[str, FieldClaim]:
    better = {}
    if price := best.get("price"):
        if whole := next((c for c in claims if _is_paid_off_by(scene, c, price)), None):
            better["instalment"], price = best.get("instalment", price), whole
        better["price"] = next((c for c in claims if _undercuts(scene, c, price)), price)
    if "area" in best and ("bedrooms" in best or "rooms" in best) and _is_of_the_plot(scene, best["area"]):
        floors = (c for c in claims if c.field == "area" and c.basis >= Basis.SHAPE and not _is_of_the_plot(scene, c))
        better["area"] = next((c for c in floors if abs(c.position - best["area"].position) < 10), best["area"])
    return best | better


def give_currency_to_free(records: Sequence[Record]) -> None:
    """What is free costs zero in the currency of the others, so that it stands in their column."""
    prices = [record.cells["price"] for record in records if "price" in record.cells]
    unit = next((cell.unit for cell in prices if cell.unit), None)
    for cell in prices:
        if cell.value == 0 and cell.unit is None:
            cell.unit = unit


def _is_paid_off_by(scene: Scene, other: FieldClaim, price: FieldClaim) -> bool:
    """Whether what was taken for the price is an instalment or a deposit, and another amount is the whole."""
    if other.field != "price" or other.basis < Basis.SHAPE or abs(other.position - price.position) > _NEARBY:
        return False
    part, whole = price.cell, other.cell
    if isinstance(part.value, str) or isinstance(whole.value, str) or part.unit != whole.unit or whole.per:
        return False
    if whole.value < _FEWEST_PAYMENTS * part.value or other.position == len(scene.document.pieces):
        return False
    line = _line_of(scene, price.position, other.position)
    is_monthly = any(found.per in ("month", "week") and found.value == part.value for found in scene.quantities(line))
    named = {field for field, _, _ in scene.vocabulary.fields_in(line)}
    is_named = "financing" in scene.vocabulary.mentions(line) or not named.isdisjoint(("deposit", "instalment"))
    return is_named or bool(_TIMES.search(line)) or (is_monthly and whole.value >= _FEWEST_MONTHS * part.value)


def _line_of(scene: Scene, position: int, rival: int) -> str:
    """An amount with the words beside it, short of its rival."""
    pieces = scene.document.pieces
    if position >= len(pieces):
        return ""
    near = range(max(position - 1, 0), min(position + 3, len(pieces)))
    own = [
        at
        for at in near
        if pieces[at].line == pieces[position].line and (at == position or abs(at - position) <= abs(at - rival))
    ]
    return " ".join(pieces[at].text for at in own)


def _undercuts(scene: Scene, other: FieldClaim, price: FieldClaim) -> bool:
    """Of two prices side by side, only a style sheet may show that the higher is struck out."""
    if other.field != "price" or not 0 <= other.position - price.position <= _BESIDE:
        return False
    if other.basis < (price.basis if price.basis > Basis.NAME else Basis.SHAPE):
        return False
    low, high = other.cell, price.cell
    if isinstance(low.value, str) or isinstance(high.value, str) or (low.unit, low.per) != (high.unit, high.per):
        return False
    if other.position == price.position and _is_an_aside(scene, other):
        return False
    pieces = scene.document.pieces[price.position + 1 : other.position]
    is_bare = len(low.text) <= len(high.text) + _WORDS_AROUND and "remark" not in scene.vocabulary.mentions(low.text)
    is_adjacent = all(scene.field(piece.text) == "price" or not any(map(str.isalpha, piece.text)) for piece in pieces)
    return is_bare and is_adjacent and is_cut(high.value, low.value)


def _is_an_aside(scene: Scene, price: FieldClaim) -> bool:
    """As the reduced rate in "£8 (£5 for members)" is."""
    asides = _ASIDE.findall(_line_of(scene, price.position, price.position))
    return any(found.value == price.cell.value for aside in asides for found in scene.quantities(aside))


def _is_of_the_plot(scene: Scene, area: FieldClaim) -> bool:
    return area.basis is Basis.SIDE_LABEL or "side_label" in scene.vocabulary.mentions(area.cell.text)
