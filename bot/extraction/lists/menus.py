"""Runs of links that lead about a site, wherever they stand and whatever they are called."""

import re

from bot.extraction.html.tree import CONTENT, Node
from bot.extraction.scene import Scene

_FEWEST, _LONGEST_MENU = 3, 12
_YEAR = re.compile(r"(?:19|20)\d\d(?:[-–/]\d{2,4})?")
_COUNT = re.compile(r"[(\[]?\d+(?: \w+)?[)\]]?")
_HOME = re.compile(r"(?:\.{0,2}/)*(?:(?:index|default|home)\.\w{3,4})?")


def is_index(scene: Scene, run: list[Node]) -> bool:
    """The letters from A to Z or the years of an archive, perhaps with their counts, a "0–9" and an "All"."""
    if len(run) < _FEWEST or run[1].size > 2 or len(scene.document.pieces[run[1].start].text) > len("2020/2021"):
        return False
    if not (_is_part(scene, run[1]) or _is_part(scene, run[2])):
        return False
    parts = sum(_is_part(scene, node) for node in run)
    return parts >= max(_FEWEST, len(run) - 2) and all(node.size <= 2 for node in run)


def is_menu(scene: Scene, run: list[Node]) -> bool:
    """A few bare links, of which the first leads home."""
    first = run[0]
    if first.zone is not CONTENT or not _FEWEST <= len(run) <= _LONGEST_MENU or any(node.size != 1 for node in run):
        return False
    return _HOME.fullmatch(scene.document.anchors[first.first_anchor].get("href")) is not None


def bar_of(scene: Scene, run: list[Node]) -> list[Node]:
    """Their wrapper, if it holds little more than the marks between them and the letters that lead nowhere."""
    holder = run[0].parent
    if holder is None or not holder.holds(run[-1]):
        return run
    own = {at for node in run for at in range(node.start, node.end)}
    others = [at for at in range(holder.start, holder.end) if at not in own and len(scene.document.pieces[at].text) > 3]
    return [holder] if len(others) <= 1 and (not others or others[0] < run[0].start) else run


def _is_part(scene: Scene, node: Node) -> bool:
    document = scene.document
    text = document.pieces[node.start].text
    if node.size > 1 and not _COUNT.fullmatch(document.pieces[node.start + 1].text):
        return False
    if len(text) == 1:
        return text.isalpha()
    is_linked = node.end_anchor > node.first_anchor and _YEAR.fullmatch(text) is not None
    return is_linked and not document.anchors[node.first_anchor].get("href").lower().endswith(".pdf")
