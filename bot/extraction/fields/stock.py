"""Whether a record says that its thing is sold, reserved, under offer, in stock or out of it."""

import re
from collections.abc import Iterable, Mapping

from bot.extraction.fields.values import TAKEN, stock_status
from bot.extraction.html.tree import Node
from bot.extraction.page import Cell
from bot.extraction.scene import Scene

_STATES = frozenset({"in_stock", "out_of_stock", *TAKEN})
_PARTS = re.compile(r" ?[|·•:!*()\[\]] ?| [-–—] |, ")
_LONGEST_STATE = 40
_MOST_WORDS = 4


def stated_availability(scene: Scene, texts: Iterable[str], cells: Mapping[str, Cell]) -> Cell | None:
    """From a record's unlabelled texts and its title, or from under a label such as "Status"."""
    vocabulary = scene.vocabulary
    labelled = [cell.text for cell in cells.values() if cell.label and _may_tell(scene, cell.label)]
    flagged = [cell.label for cell in cells.values() if cell.kind == "flag" and cell.value == "yes"]
    found = None
    for text in (*labelled, *flagged, *texts):
        if _STATES.isdisjoint(vocabulary.mentions(text)):
            continue
        for part in filter(None, _PARTS.split(text)):
            state = _state(scene, part)
            if state and state != "in stock":
                return Cell(state, text)
            found = found or (Cell(state, text) if state else None)
    return found


def set_availability(cells: dict[str, Cell], stock: Cell) -> None:
    """Under a label of its own, the page's word for it stands."""
    if "availability" not in cells or not cells["availability"].label:
        cells["availability"] = stock


def pictured_states(scene: Scene, nodes: Iterable[Node]) -> list[str]:
    """A ribbon may be a picture, or a class that a style sheet draws."""
    texts = []
    for node in nodes:
        if node.tag == "img" and 0 < len(caption := node.get("alt")) < _LONGEST_STATE:
            texts.append(caption)
        elif node.names and "taken" in scene.vocabulary.named(node.names) and (not node.size or node.size > 2):
            texts += [word for name in node.names.lower().split() for word in TAKEN if word in re.split("[-_]", name)]
    return texts


def _may_tell(scene: Scene, label: str) -> bool:
    return "status" in scene.vocabulary.says(label) or scene.field(label) in ("price", "availability")


def _state(scene: Scene, text: str) -> str | None:
    """A sentence that has such a word says something else: "Available in three colours"."""
    if "chore" in scene.vocabulary.says(text) and text.isascii():
        return None  # "Reserve" is something to do, but for its accents it is the French for "reserved"
    if not _STATES.isdisjoint(scene.vocabulary.says(text)):
        return stock_status(scene, text)
    is_short = text.count(" ") <= _MOST_WORDS and "stock" in scene.vocabulary.mentions(text.rpartition(" ")[2])
    return stock_status(scene, text) if is_short else None
