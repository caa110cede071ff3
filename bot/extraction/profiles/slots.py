"""The texts of one record, each under every name that a rule could find it by."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from html import unescape
from itertools import islice
from typing import NamedTuple

from bot.extraction.html.parsing import tidy_text
from bot.extraction.html.scripts import Json
from bot.extraction.html.tree import Block, Node
from bot.extraction.profiles.knowledge import How
from bot.extraction.profiles.layouts import full_kind_of, kind_of
from bot.extraction.scene import Scene
from bot.language.lexicon import fold

_PART = re.compile(r" ?[|·•] ?|[,;] (?=[^\W\d][^:,;|·•]{1,25}: )")
_INLINE_PAIR = re.compile(r"([^\W\d][^:]{0,39}?) ?[:：](?!//) ?(\S.*)")
_NUMBER = re.compile(r"\d\d|^\d|\s\d")
_MARKUP = re.compile(r"<[a-zA-Z/!]")
_LABEL_TAGS = frozenset({"dt", "th", "label"})
_ICON_TAGS = frozenset({"i", "svg", "img", "span"})
_STRUCK_TAGS = frozenset({"del", "s", "strike"})
_LONGEST_LABEL, _LONGEST_KEY = 40, 120
_LARGEST_VALUE = 6  # pieces
_PATH_STEPS = 3
_MOST_KEYS, _MOST_VALUES, _DEEPEST = 200, 4000, 4


class Slot(NamedTuple):
    how: How
    where: str
    text: str
    position: int
    label: str = ""
    plain: bool = False  # the markup or a colon says that the label is one
    paired: bool = False  # the label and the value have an element to themselves


class Slots:
    """Each way of naming is worked out when it is first wanted."""

    def __init__(self) -> None:
        self._found: dict[How, dict[str, list[Slot]]] = {}

    def at(self, how: How, where: str) -> list[Slot]:
        return self._named(how).get(where, [])

    def every(self, how: How) -> Iterator[Slot]:
        return (slot for slots in self._named(how).values() for slot in slots)

    def _named(self, how: How) -> dict[str, list[Slot]]:
        if how not in self._found:
            self._found[how] = defaultdict(list)
            for slot in self._find(how):
                self._found[how][slot.where].append(slot)
        return self._found[how]

    def _find(self, how: How) -> Iterator[Slot]:
        raise NotImplementedError


class DataSlots(Slots):
    """Of an object in a page's JSON."""

    def __init__(self, member: dict[str, Json]) -> None:
        super().__init__()
        self.member = member

    def _find(self, how: How) -> Iterator[Slot]:
        if how == "key":
            leaves = (leaf for leaf in islice(_leaves(self.member, ()), _MOST_VALUES) if leaf[1])
            for position, (keys, text) in enumerate(islice(leaves, _MOST_KEYS)):
                yield Slot(how, ".".join(keys)[-_LONGEST_KEY:], text, position, keys[-1][:_LONGEST_KEY], plain=True)


class ShownSlots(Slots):
    """Of the visible pieces of a block, or of a whole page if there is no block."""

    def __init__(
        self, scene: Scene, positions: Sequence[int], block: Block | None, columns: Sequence[tuple[str, Node]] = ()
    ) -> None:
        super().__init__()
        self._document, self._pieces, self._heading = scene.document, scene.document.pieces, scene.heading
        self.block, self.columns = block, columns
        self.positions = [at for at in positions if not _is_struck(self._pieces[at].node)]
        self._own = set(self.positions)

    def _find(self, how: How) -> Iterator[Slot]:
        if how in ("path", "names"):
            return self._by_path(how, kind_of if how == "path" else full_kind_of)
        finders = {
            "column": self._by_column,
            "label": self._by_label,
            "caption": self._by_caption,
            "icon": self._by_icon,
            "element": self._by_element,
        }
        return finders[how]() if how in finders else iter(())

    def _by_column(self) -> Iterator[Slot]:
        for number, (label, cell) in enumerate(self.columns):
            if (start := next((at for at in range(cell.start, cell.end) if at in self._own), None)) is not None:
                text = self._document.text_between(start, cell.end)
                yield Slot("column", _name(label) or f"#{number}", text, start, label, plain=bool(label))

    def _by_label(self) -> Iterator[Slot]:
        for position in self.positions:
            piece = self._pieces[position]
            if ":" in piece.text[:-1] or "：" in piece.text[:-1]:
                for pair in filter(None, map(_INLINE_PAIR.fullmatch, _PART.split(piece.text))):
                    yield Slot("label", self._label_name(pair[1], piece.node), pair[2], position, pair[1], plain=True)
            elif self._may_be_label(position) and (slot := self._after_label(position)):
                yield slot

    def _after_label(self, position: int) -> Slot | None:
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
        return Slot("label", name, text, start, label.text.rstrip(" :："), plain, opens_pair)

    def _by_caption(self) -> Iterator[Slot]:
        for position in self.positions:
            piece = self._pieces[position]
            row = _row(piece.node)
            if row.size == 2 and row.start == position - 1 and row.start in self._own and self._may_be_label(position):
                name = self._label_name(piece.text, piece.node)
                yield Slot("caption", name, self._pieces[row.start].text, row.start, piece.text, paired=True)

    def _by_icon(self) -> Iterator[Slot]:
        """A picture before the value, or a tooltip on it."""
        for node in self._nodes():
            name = ""
            if node.size == 1:
                name = node.get("data-label") or node.get("title") or node.get("aria-label")
            elif not node.size and node.tag in _ICON_TAGS and node.parent and node.parent.size <= 2:
                name = (node.get("data-icon") or node.get("alt") or node.names) * (node.start < node.parent.end)
            if name and node.start in self._own and (text := self._pieces[node.start].text) not in name:
                yield Slot("icon", name[:_LONGEST_KEY], text, node.start, name[:_LONGEST_KEY], paired=True)

    def _by_path(self, how: How, name: Callable[[Node], str]) -> Iterator[Slot]:
        for position in self.positions:
            piece = self._pieces[position]
            path = self._path(piece.node, name)
            yield from (Slot(how, path, part, position) for part in _PART.split(piece.text) if part)

    def _by_element(self) -> Iterator[Slot]:
        for node in self._nodes():
            if 0 < node.size <= _LARGEST_VALUE and node.start in self._own:
                yield Slot("element", self._path(node, kind_of), self._document.text(node), node.start)

    def _nodes(self) -> list[Node]:
        if self.block:
            return self._document.inside(self.block)
        return [node for node in self._document.nodes if node.start in self._own]

    def _path(self, node: Node, name: Callable[[Node], str]) -> str:
        """A block's own classes are left out, as they mark some records as new or promoted."""
        steps = []
        for outer in node.lineage(_PATH_STEPS):
            if self.block and outer.depth <= self.block.first.depth:
                break
            steps.append(name(outer))
        return "<".join(steps)

    def _label_name(self, label: str, node: Node) -> str:
        """On a whole page the cards of other items bear the same labels, but inside other tags."""
        return _name(label) if self.block else "<".join((_name(label), *(outer.tag[:20] for outer in node.lineage(5))))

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


def _leaves(value: Json, keys: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
    yield keys, ""  # so that the caller can count the values that hold no text too
    if isinstance(value, dict):
        if len(keys) < _DEEPEST:
            for key, inner in value.items():
                yield from _leaves(inner, (*keys, key))
    elif isinstance(value, list):
        if value and all(isinstance(member, str) for member in value):
            yield from _leaves(", ".join(value[:8]), keys)
        for member in (member for member in value[:30] if isinstance(member, dict) and len(keys) < _DEEPEST):
            yield from _listed_leaves(member, keys)
    elif value is not None and not isinstance(value, bool):
        text = str(value)[:400]
        # Markup in data can hide text just as the page's own can.
        if not _MARKUP.search(text := unescape(text)) and (text := tidy_text(text)):
            yield keys, text


def _listed_leaves(member: dict[str, Json], keys: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
    """In an array, an object such as {"k": "Area", "v": 80} is known by its first text, since its place varies."""
    first, *others = list(member.values()) or [None]
    if isinstance(first, str) and first[:1].isalpha() and len(first) <= _LONGEST_LABEL and 0 < len(others) <= 2:
        text = " ".join(str(other) for other in others if isinstance(other, str | int | float))
        return _leaves(text, (*keys, first))
    return _leaves(member, keys)
