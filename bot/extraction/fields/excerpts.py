"""What stands under a label: its lines, links and ticks, without footnote marks and struck-out words."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from operator import attrgetter

from bot.extraction.html.tree import Node, Piece, runs_on
from bot.extraction.scene import Scene, host_of

LONGEST_EXCERPT = 1000
_MOST_LINKS, _MOST_NODES = 40, 12
_STRUCK = frozenset({"del", "s", "strike"})
_FOOTNOTE = re.compile(r"\[(?:\d{1,3}|[a-z]|note \d+|nb \d+)\]|(?<=\S) ?[*†‡]+(?=$|[ ,])")
_RAISED_MARK = re.compile(r"[\d,\s]{1,8}|[A-Za-z]|[*†‡§#]+|\(\w{1,2}\)")
_PICTURE = re.compile(r"\.(?:jpe?g|png|webp|gif|svg)(?:\?|$)", re.IGNORECASE)
_START = attrgetter("start")


@dataclass(slots=True)
class Excerpt:
    lines: list[str]
    links: list[tuple[str, str]]  # each one's text and address, which may be "mailto:" or "tel:"
    stamp: str = ""  # a `datetime` attribute
    tick: bool | None = None  # what its icon says, if it has no text

    @property
    def text(self) -> str:
        return " ".join(self.lines)

    def __bool__(self) -> bool:
        return bool(self.lines or self.links) or self.tick is not None


def plain_excerpt(text: str) -> Excerpt:
    return Excerpt([text] if text else [], [])


def excerpt_in(scene: Scene, node: Node) -> Excerpt:
    """All that an element holds, icons too."""
    document = scene.document
    links = _links(scene, document.anchors[node.first_anchor : min(node.end_anchor, node.first_anchor + _MOST_LINKS)])
    pieces = document.pieces[node.start : node.end]
    lines, stamp = ([piece.text for piece in pieces], "") if _are_tags(pieces) else _lines(pieces)
    if lines or (node.index + 1 == node.end_index and not node.attributes):
        return Excerpt(lines, links, stamp)
    inner = document.under(node, _MOST_NODES)
    stamp = next((each.get("datetime") for each in inner if each.tag == "time"), "")
    return Excerpt([stamp] if stamp else [], links, stamp, tick_among(scene, inner))


def excerpt_between(scene: Scene, start: int, end: int, *, apart: bool = False) -> Excerpt:
    """Of the pieces from `start` up to `end`. With `apart`, like elements side by side are lines of their own."""
    anchors = scene.document.anchors
    first = bisect_left(anchors, start, key=_START)
    inside = [anchor for anchor in anchors[first : first + _MOST_LINKS] if anchor.size and anchor.start < end]
    pieces = scene.document.pieces[start:end]
    lines, stamp = ([piece.text for piece in pieces], "") if apart and _are_tags(pieces) else _lines(pieces)
    return Excerpt(lines, _links(scene, inside), stamp)


def tick_among(scene: Scene, nodes: list[Node]) -> bool | None:
    """What a tick, a cross or a checkbox says."""
    vocabulary = scene.vocabulary
    for node in reversed(nodes):
        if node.tag == "input" and node.get("type") == "checkbox" and "disabled" in node.attributes:
            return "checked" in node.attributes
        caption = node.get("alt") or node.get("aria-label") or node.get("title")
        picture = node.get("src").rpartition("/")[2]
        signs = vocabulary.says(caption) | vocabulary.named(f"{node.names} {node.get('data-icon')} {picture}")
        if not signs.isdisjoint(("no", "cross")):
            return False
        if not signs.isdisjoint(("yes", "tick")):
            return True
    return None


def address_of(scene: Scene, anchor: Node) -> str | None:
    """Where a link leads, unless to a picture. Another site's address keeps its fragment, which may name the page."""
    reference = anchor.get("href").strip()
    if reference.startswith(("mailto:", "tel:")):
        return reference
    url = scene.target(anchor)
    if url is None or _PICTURE.search(url):
        return None
    fragment = reference.partition("#")[2]
    return f"{url}#{fragment}" if fragment and host_of(url) != scene.host else url


def _links(scene: Scene, anchors: list[Node]) -> list[tuple[str, str]]:
    return [(scene.document.text(anchor), url) for anchor in anchors if (url := address_of(scene, anchor))]


def _are_tags(pieces: list[Piece]) -> bool:
    """Words in a row of like elements, which only a style sheet sets apart."""
    if len(pieces) < 2 or not ((first := pieces[0].node).tag == "a" or (first.tag == "span" and first.kind)):
        return False
    return all(p.node.size == 1 and (p.node.path, p.node.kind) == (first.path, first.kind) for p in pieces)


def _lines(pieces: list[Piece]) -> tuple[list[str], str]:
    lines: list[str] = []
    stamp, length = "", 0
    before: Piece | None = None
    for piece in pieces if len(pieces) == 1 else _without_marks(pieces):
        if before is None or before.line != piece.line:
            lines.append(piece.text)
        else:
            lines[-1] += piece.text if runs_on(before, piece) else f" {piece.text}"
        if piece.node.tag == "time":
            stamp = stamp or piece.node.get("datetime")
        before = piece
        if (length := length + len(piece.text)) > LONGEST_EXCERPT:
            break
    return [kept for line in lines if (kept := _without_footnotes(line[:LONGEST_EXCERPT]).strip())], stamp


def _without_footnotes(line: str) -> str:
    return _FOOTNOTE.sub("", line) if "[" in line or "*" in line or not line.isascii() else line


def _without_marks(pieces: list[Piece]) -> list[Piece]:
    return [piece for piece in pieces if not _is_mark(piece)] or pieces


def _is_mark(piece: Piece) -> bool:
    node = piece.node
    tags = (node.tag, node.parent.tag if node.parent else "")
    return not _STRUCK.isdisjoint(tags) or ("sup" in tags and _RAISED_MARK.fullmatch(piece.text) is not None)
