"""The visible part of a page as a light tree. Any element's text, links and descendants are ranges in flat lists."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum

from bot.extraction.navigation import PageForm

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_SENTENCE = 120  # characters


class Zone(IntEnum):
    CONTENT = 0
    SIDE = 1
    FRAME = 2  # header, menu, footer, dialog
    FOREIGN = 3  # similar items and adverts


CONTENT, SIDE, FRAME, FOREIGN = Zone  # a look-up through the class costs ten times as much


@dataclass(slots=True, eq=False, repr=False)
class Node:
    """It knows its parent but not its children. With no cycles, a page is freed without the garbage collector."""

    tag: str
    attributes: dict[str, str | None]
    parent: "Node | None"
    index: int  # in `Document.nodes`
    path: int  # equal for nodes that the same tags lead to
    depth: int
    start: int  # of its pieces
    first_anchor: int
    names: str = ""  # what the page's authors call it: its classes, its id and its test ids
    kind: str = ""  # its first class, without digits
    zone: Zone = CONTENT
    # These are set when it closes.
    end: int = field(init=False)
    size: int = field(init=False)  # how many pieces it holds
    end_anchor: int = field(init=False)
    end_index: int = field(init=False)

    def get(self, name: str) -> str:
        return self.attributes.get(name) or ""

    def holds(self, other: "Node") -> bool:
        return self.index <= other.index < self.end_index

    def lineage(self, limit: int) -> list["Node"]:
        """Itself and its nearest ancestors."""
        nodes, node = [self], self.parent
        while node is not None and limit > 1:
            nodes.append(node)
            node, limit = node.parent, limit - 1
        return nodes


@dataclass(slots=True, eq=False)
class Piece:
    """A run of text between tags."""

    text: str
    node: Node
    line: int  # equal for pieces that no block or line break parts
    spaced: bool  # white space comes before it


@dataclass(slots=True, unsafe_hash=True)  # not frozen, as that triples the cost of making one
class Block:
    """Neighbouring elements that describe one thing."""

    first: Node
    last: Node
    start: int = field(compare=False)
    end: int = field(compare=False)

    def __init__(self, first: Node, last: Node) -> None:
        self.first, self.last, self.start, self.end = first, last, first.start, last.end

    def holds(self, node: Node) -> bool:
        return self.first.index <= node.index < self.last.end_index


@dataclass(slots=True)
class Document:
    nodes: list[Node] = field(default_factory=list)
    pieces: list[Piece] = field(default_factory=list)
    anchors: list[Node] = field(default_factory=list)
    hidden_links: list[str] = field(default_factory=list)  # of pagers that endless scrolling stands in for
    offsets: list[int] = field(default_factory=list)  # the characters before each piece, and after the last
    title: str = ""
    language: str = ""
    meta: dict[str, str] = field(default_factory=dict)
    relations: dict[str, str] = field(default_factory=dict)  # <link rel href>, and "base"
    scripts: list[tuple[str, str]] = field(default_factory=list)  # type and text
    forms: list[PageForm] = field(default_factory=list)
    is_cut: bool = False  # at a limit on its size

    def chars(self, part: Node | Block) -> int:
        return self.offsets[part.end] - self.offsets[part.start]

    def text(self, part: Node | Block, limit: int = 300) -> str:
        start, end = part.start, part.end
        return self.pieces[start].text[:limit] if end - start == 1 else self.text_between(start, end, limit)

    def text_between(self, start: int, end: int, limit: int = 300) -> str:
        text, before = "", None
        for position in range(start, end):
            piece = self.pieces[position]
            text += piece.text if before is None or runs_on(before, piece) else f" {piece.text}"
            before = piece
            if len(text) >= limit:
                break
        return text[:limit]

    def lines_of(self, positions: Iterable[int]) -> list[str]:
        """The texts of these pieces, with neighbours on one line joined."""
        lines: list[str] = []
        last = -2
        for position in positions:
            piece = self.pieces[position]
            if position == last + 1 and piece.line == self.pieces[last].line:
                lines[-1] += f" {piece.text}"
            else:
                lines.append(piece.text)
            last = position
        return lines

    def node_of(self, position: int) -> Node:
        """A stand-in element around a piece that has none to itself."""
        holder = self.pieces[position].node
        node = Node("-text", {}, holder, holder.index, -holder.path, holder.depth + 1, position, holder.first_anchor)
        node.end, node.size, node.end_anchor, node.end_index = position + 1, 1, holder.first_anchor, holder.index
        return node

    def inside(self, block: Block, limit: int = 600) -> list[Node]:
        first, end = block.first.index, block.last.end_index
        return self.nodes[first : end if end - first < limit else first + limit]

    def under(self, node: Node, limit: int = 600) -> list[Node]:
        """Itself and its descendants."""
        end = node.index + limit
        return self.nodes[node.index : end if end < node.end_index else node.end_index]

    def children(self, node: Node, limit: int = -1) -> list[Node]:
        found: list[Node] = []
        index = node.index + 1
        while index < node.end_index and len(found) != limit:
            found.append(child := self.nodes[index])
            index = child.end_index
        return found

    def onward(self, node: Node) -> Iterator[Node]:
        """Itself and the siblings after it."""
        yield node
        while node.parent and node.end_index < node.parent.end_index:
            yield (node := self.nodes[node.end_index])

    def is_jump(self, node: Node) -> bool:
        """Whether all of it is a link to a part of this page, as an entry in a table of contents is."""
        link = self.anchors[node.first_anchor] if node.end_anchor > node.first_anchor else None
        return link is not None and link.size == node.size <= 2 and link.get("href").rstrip("#!").startswith("#")

    def is_in_sentence(self, node: Node) -> bool:
        """Whether plain words lead up to it on its line, as they do to a link in prose."""
        if not node.size or not node.start:
            return False
        before = self.pieces[node.start - 1]
        is_running = before.line == self.pieces[node.start].line and before.node.holds(node)
        return is_running and before.text[-1].islower() and (" " in before.text or self.chars(before.node) > _SENTENCE)

    def anchors_in(self, block: Block, limit: int = 40) -> list[Node]:
        """Its links, or else the one that wraps it."""
        first = block.first.first_anchor
        found = self.anchors[first : min(block.last.end_anchor, first + limit)]
        size = block.end - block.start
        return found or [node for node in block.first.lineage(4) if node.tag == "a" and node.size <= size + 1][:1]


def wrapper(node: Node) -> Node:
    """The outermost element with no other text."""
    while node.parent and node.parent.size == node.size:
        node = node.parent
    return node


def common_ancestor(one: Node, other: Node) -> Node:
    while one.parent and not one.holds(other):
        one = one.parent
    return one


def runs_on(before: Piece, piece: Piece) -> bool:
    """Style sheets usually part sibling elements, even with no space between them."""
    if piece.spaced or piece.line != before.line:
        return False
    nested = before.node.holds(piece.node) or piece.node.holds(before.node)
    return piece.text[0] in ",.;:)" or before.text[-1] in "(-/" or (nested and not piece.text[0].isupper())
