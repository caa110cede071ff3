"""The texts of an item's page, each under every name that a rule could find it by."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from bot.extraction.html.tree import SIDE, Node
from bot.extraction.profiles.knowledge import How
from bot.extraction.profiles.layouts import full_kind_of, kind_of
from bot.extraction.scene import Scene
from bot.language.lexicon import fold

_PART = re.compile(r" ?[|·•] ?|[,;] (?=[^\W\d][^:,;|·•]{1,25}: )")
_INLINE_PAIR = re.compile(r"([^\W\d][^:]{0,39}?) ?[:：](?!//) ?(\S.*)")
_NUMBER = re.compile(r"\d\d|^\d|\s\d")
_LABEL_TAGS = frozenset({"dt", "th", "label"})
_STRUCK_TAGS = frozenset({"del", "s", "strike"})
_LONGEST_LABEL = 40
_LARGEST_VALUE = 6  # pieces
_PATH_STEPS = 3
_PIECES_BEFORE, _PIECES_AFTER = 30, 500


class TextSlot(NamedTuple):
    how: How
    where: str
    text: str
    position: int
    label: str = ""
    plain: bool = False  # the markup or a colon says that the label is one


class Slots:
    """Of the visible pieces around a page's heading. Each way of naming is worked out when it is first wanted."""

    def __init__(self, scene: Scene) -> None:
        self._document, self._pieces, self._heading = scene.document, scene.document.pieces, scene.heading
        own = [at for at, piece in enumerate(self._pieces) if piece.node.zone <= SIDE]
        centre = bisect_left(own, scene.heading.start) if scene.heading else 0
        near = own[max(centre - _PIECES_BEFORE, 0) : centre + _PIECES_AFTER]
        self.positions = [at for at in near if not _is_struck(self._pieces[at].node)]
        self._own = set(self.positions)
        self._found: dict[How, dict[str, list[TextSlot]]] = {}

    def at(self, how: How, where: str) -> list[TextSlot]:
        return self._named(how).get(where, [])

    def every(self, how: How) -> Iterator[TextSlot]:
        return (slot for slots in self._named(how).values() for slot in slots)

    def _named(self, how: How) -> dict[str, list[TextSlot]]:
        if how not in self._found:
            self._found[how] = defaultdict(list)
            for slot in self._find(how):
                self._found[how][slot.where].append(slot)
        return self._found[how]

    def _find(self, how: How) -> Iterator[TextSlot]:
        return {"label": self._by_label, "names": self._by_names, "element": self._by_element}[how]()

    def _by_label(self) -> Iterator[TextSlot]:
        for position in self.positions:
            piece = self._pieces[position]
            if ":" in piece.text[:-1] or "：" in piece.text[:-1]:
                for pair in filter(None, map(_INLINE_PAIR.fullmatch, _PART.split(piece.text))):
                    yield TextSlot(
                        "label", self._label_name(pair[1], piece.node), pair[2], position, pair[1], plain=True
                    )
            elif self._may_be_label(position) and (slot := self._after_label(position)):
                yield slot

    def _after_label(self, position: int) -> TextSlot | None:
        label, row = self._pieces[position], _row(self._pieces[position].node)
        start = next((at for at in (position + 1, position + 2) if at in self._own and at < row.end), None)
        if start is None or self._is_plain_label(start):
            return None
        end = self._end_of_value(start, row)
        plain = self._is_plain_label(position)
        opens_pair = row.start == position and row.end <= end + 1
        if not (plain or opens_pair or kind_of(label.node) != kind_of(self._pieces[start].node)):
            return None
        text = self._document.text_between(start, end).lstrip(": ")
        name = self._label_name(label.text, label.node)
        return TextSlot("label", name, text, start, label.text.rstrip(" :："), plain)

    def _by_names(self) -> Iterator[TextSlot]:
        for position in self.positions:
            piece = self._pieces[position]
            path = _path(piece.node, full_kind_of)
            yield from (TextSlot("names", path, part, position) for part in _PART.split(piece.text) if part)

    def _by_element(self) -> Iterator[TextSlot]:
        for node in self._document.nodes:
            if 0 < node.size <= _LARGEST_VALUE and node.start in self._own:
                yield TextSlot("element", _path(node, kind_of), self._document.text(node), node.start)

    def _label_name(self, label: str, node: Node) -> str:
        """On a whole page the cards of other items bear the same labels, but inside other tags."""
        return "<".join((_name(label), *(outer.tag[:20] for outer in node.lineage(5))))

    def _end_of_value(self, start: int, row: Node) -> int:
        """A value fills its element, or else its line."""
        inside = [node for node in self._pieces[start].node.lineage(6) if node.depth > row.depth]
        end = max((node.end for node in inside if node.end - start <= _LARGEST_VALUE), default=start + 1)
        while end < min(row.end, start + _LARGEST_VALUE) and self._pieces[end].text == ",":
            end = min(end + 2, row.end)
        return next((at for at in range(start + 1, end) if at not in self._own or self._is_plain_label(at)), end)

    def _may_be_label(self, position: int) -> bool:
        text, heading = self._pieces[position].text, self._heading
        if len(text) > _LONGEST_LABEL or (heading and heading.start <= position < heading.end):
            return False
        return text[0].isalpha() and text.count(" ") <= 4 and not _NUMBER.search(text)

    def _is_plain_label(self, position: int) -> bool:
        piece = self._pieces[position]
        return piece.text[-1] in ":：" or any(n.tag in _LABEL_TAGS and n.size == 1 for n in piece.node.lineage(2))


def _name(label: str) -> str:
    return fold(label).strip(" :：*")


def _row(node: Node) -> Node:
    """The smallest element around it that holds more than one piece."""
    while node.size <= 1 and node.parent:
        node = node.parent
    return node


def _is_struck(node: Node) -> bool:
    return node.tag in _STRUCK_TAGS or (node.parent is not None and node.parent.tag in _STRUCK_TAGS)


def _path(node: Node, name: Callable[[Node], str]) -> str:
    return "<".join(map(name, node.lineage(_PATH_STEPS)))
