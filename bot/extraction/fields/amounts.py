"""Tells an item's own price and area from the like amounts that stand right beside them."""

from collections.abc import Sequence

from bot.extraction.fields.claims import Basis, Claim
from bot.extraction.fields.values import is_cut
from bot.extraction.scene import Scene

_BESIDE = 3  # pieces of text
_WORDS_AROUND = 12  # characters


def settled(scene: Scene, best: dict[str, Claim], claims: Sequence[Claim]) -> dict[str, Claim]:
    better = {}
    if "price" in best:
        better["price"] = next((c for c in claims if _undercuts(scene, c, best["price"])), best["price"])
    if "area" in best and ("bedrooms" in best or "rooms" in best) and _is_of_the_plot(scene, best["area"]):
        floors = (c for c in claims if c.field == "area" and c.basis >= Basis.SHAPE and not _is_of_the_plot(scene, c))
        better["area"] = next((c for c in floors if abs(c.position - best["area"].position) < 10), best["area"])
    return best | better


def _undercuts(scene: Scene, other: Claim, price: Claim) -> bool:
    """Of two prices side by side, only a style sheet may show that the higher is struck out."""
    if other.field != "price" or not 0 <= other.position - price.position <= _BESIDE:
        return False
    if other.basis < (price.basis if price.basis > Basis.NAME else Basis.SHAPE):
        return False
    low, high = other.cell, price.cell
    if isinstance(low.value, str) or isinstance(high.value, str) or (low.unit, low.per) != (high.unit, high.per):
        return False
    pieces = scene.document.pieces[price.position + 1 : other.position]
    is_bare = len(low.text) <= len(high.text) + _WORDS_AROUND and "remark" not in scene.vocabulary.mentions(low.text)
    is_adjacent = all(scene.field(piece.text) == "price" or not any(map(str.isalpha, piece.text)) for piece in pieces)
    return is_bare and is_adjacent and is_cut(high.value, low.value)


def _is_of_the_plot(scene: Scene, area: Claim) -> bool:
    return area.basis is Basis.SIDE_LABEL or "side_label" in scene.vocabulary.mentions(area.cell.text)
