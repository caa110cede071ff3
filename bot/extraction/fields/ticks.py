"""Checklists, in which a tick or a cross beside each feature says whether the thing has it."""

from bot.extraction.fields.excerpts import tick_among
from bot.extraction.fields.forms import CROSSES, TICKS
from bot.extraction.html.tree import SIDE, Node
from bot.extraction.scene import Scene

TICK_SIGNS = "".join(TICKS | CROSSES) + "\ufe0f "
_LONGEST_FEATURE = 40
_ENTRY_TAGS = frozenset({"li", "span", "div", "p"})


def ticked_pieces(scene: Scene) -> dict[int, bool]:
    """By position. Where nothing is crossed out, ticks are only bullets."""
    if scene.ticks is None:
        scene.ticks = _find(scene)
    return scene.ticks


def _find(scene: Scene) -> dict[int, bool]:
    document, named = scene.document, scene.vocabulary.named
    small = [node for node in document.nodes if node.names and node.size <= 1 and node.zone <= SIDE]
    marked = [node for node in small if (node.names.endswith("no") if node.size else "cross" in named(node.names))]
    marked += [piece.node for piece in document.pieces if piece.text[0] in CROSSES and piece.text[1:2] in " \ufe0f"]
    paths = {entry.path for node in marked if (entry := _entry_around(scene, node)) and _answer(scene, entry) is False}
    entries = (node for node in document.nodes if node.path in paths and 0 < node.size <= 2) if paths else ()
    return {node.end - 1: answer for node in entries if (answer := _answer(scene, node)) is not None}


def _entry_around(scene: Scene, node: Node) -> Node | None:
    around = node.lineage(3)
    if node.zone > SIDE or any(outer.tag in ("a", "button") for outer in around):
        return None  # a cross there closes something
    worded = (outer for outer in around if outer.size and scene.document.pieces[outer.end - 1].text.strip(TICK_SIGNS))
    named = [outer for outer in worded if outer.size <= 2 and outer.tag in _ENTRY_TAGS]
    return next((outer for outer in named if outer.tag == "li"), named[0] if named else None)


def _answer(scene: Scene, entry: Node) -> bool | None:
    document = scene.document
    opening, words = document.pieces[entry.start].text, document.pieces[entry.end - 1].text.lstrip(TICK_SIGNS)
    if (
        not words[:1].isalpha()
        or len(words) > _LONGEST_FEATURE
        or ":" in words
        or entry.end_anchor > entry.first_anchor
    ):
        return None
    if entry.size > 1 and opening.strip(TICK_SIGNS):
        return None
    if opening[0] in TICKS or opening[0] in CROSSES:
        return opening[0] in TICKS
    classes = entry.get("class").split()
    if "no" in classes or "yes" in classes:
        return "yes" in classes
    return tick_among(scene, [node for node in document.under(entry, 4) if not node.size and node.start < entry.end])
