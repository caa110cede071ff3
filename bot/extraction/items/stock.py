"""Whether an item can be had, by what its page says and by the means to order it."""

from collections.abc import Sequence

from bot.extraction.fields.stock import stated_availability
from bot.extraction.fields.values import TAKEN, date_in, stock_status
from bot.extraction.html.tree import Node
from bot.extraction.page import Cell
from bot.extraction.scene import Scene

_CONTROLS = frozenset({"button", "a", "input", "img", "form"})
_CAPTIONS = ("value", "alt", "title", "aria-label")
_BY_THE_HEADING = 20
_LONGEST_BUTTON, _LONGEST_STATEMENT = 40, 60


def buy_button(scene: Scene, positions: Sequence[int], nodes: Sequence[Node]) -> str | None:
    """Its words. In a language with no word file, the name that the markup gives it tells."""
    document, vocabulary = scene.document, scene.vocabulary
    for position in positions:
        piece = document.pieces[position]
        if 3 < len(piece.text) < _LONGEST_BUTTON and "buy" in vocabulary.says(piece.text) and _is_enabled(piece.node):
            return piece.text
    for node in nodes:
        if node.tag not in _CONTROLS or node.get("type") == "hidden" or not _is_enabled(node):
            continue
        words = document.text(node, _LONGEST_BUTTON) or next(filter(None, map(node.get, _CAPTIONS)), "")
        named = node.tag != "form" and "buy" in vocabulary.named(f"{node.names} {node.get('name')}")
        if words and (named or "buy" in vocabulary.says(words)) and stock_status(scene, words) != "out of stock":
            return words[:_LONGEST_BUTTON]
    return None


def availability(scene: Scene, cells: dict[str, Cell], buy: str | None, near: Sequence[int]) -> Cell | None:
    """A button that sells it says more than "only 2", and more than "sold out" beside one of its sizes."""
    stated = cells.get("availability")
    texts = [
        scene.document.pieces[position].text for position in near[:_BY_THE_HEADING] if not _is_link(scene, position)
    ]
    shown = stated_availability(scene, texts, cells)
    if (
        shown
        and shown.value != "in stock"
        and not (stated and stated.label)
        and not (buy and shown.value == "out of stock")
    ):
        return shown  # the page's data may not have caught up
    if (
        stated
        and not stated.weak
        and (stated.value in ("in stock", "out of stock", *TAKEN.values()) or date_in(scene, stated.text))
    ):
        return stated
    is_close = any(scene.document.pieces[position].text == buy for position in near)
    said = _statement(scene, near[:_BY_THE_HEADING] if buy else near)
    if buy and (is_close or said is None):
        return Cell("in stock", buy, weak=True)
    return said or stated


def _statement(scene: Scene, near: Sequence[int]) -> Cell | None:
    for order, position in enumerate(near):
        piece = scene.document.pieces[position]
        if len(piece.text) > _LONGEST_STATEMENT:
            continue
        is_gone = order < _BY_THE_HEADING and "gone" in scene.vocabulary.named(piece.node.names)
        if status := stock_status(scene, piece.text) or ("out of stock" if is_gone else None):
            return Cell(status, piece.text, weak=True)
    return None


def _is_link(scene: Scene, position: int) -> bool:
    """A link that says "Sold" leads to other things that are."""
    return any(node.tag == "a" for node in scene.document.pieces[position].node.lineage(2))


def _is_enabled(node: Node) -> bool:
    return not any("disabled" in outer.attributes for outer in node.lineage(3))
