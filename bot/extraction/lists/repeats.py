"""Finds the runs of like elements that may be a page's list."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain, islice, pairwise, takewhile

from bot.extraction.html.tree import CONTENT, FOREIGN, FRAME, HEADINGS, SIDE, Block, Document, Node, common_ancestor
from bot.extraction.lists.flat import headed_runs
from bot.extraction.lists.menus import bar_of, is_index, is_menu
from bot.extraction.lists.titles import section_of
from bot.extraction.scene import Scene
from bot.extraction.weights import RunLooks
from bot.language.memo import remembering

_NEVER_ITEMS = frozenset({"td", "th", "b", "i", "em", "strong", "label", "button", "sup", "small", "thead", "font"})
_AMOUNT = re.compile(r"[€$£¥₹]|\d ?(?:m²|m2|ha|km|sq|[A-Z]{3}\b|zł|kr)|\b[A-Z]{3} ?\d")
_FIGURE = re.compile(r"[€$£¥₹\d]")  # far quicker to rule out
_ZONE_WEIGHTS = {CONTENT: 1.0, SIDE: RunLooks.SIDE, FRAME: RunLooks.FRAME, FOREIGN: 0.0}
_LARGEST_ITEM = 150  # pieces of text
_SAMPLED_NODES = 40
_ALIKE = 0.4


class Repeats:
    def __init__(self, scene: Scene, tables: Sequence[Node] = ()) -> None:
        """`tables` have been read already."""
        self._scene, self._weigher = scene, _Weigher(scene)
        self.nodes = _outside(scene.document.nodes, tables)
        self._runs = list(_runs(self.nodes))
        indexes = [run for run in self._runs if is_index(scene, run)]
        scene.has_alphabet = any(scene.document.chars(run[1]) == 1 for run in indexes)
        bars = (bar_of(scene, run) for run in (*indexes, *(run for run in self._runs if is_menu(scene, run))))
        if menus := list(chain.from_iterable(bars)):
            links = scene.set_aside(menus)
            self.nodes = [node for node in self.nodes if node not in links]
            self._runs = [kept for run in self._runs if len(kept := [node for node in run if node not in links]) > 1]

    def likeliest(self, most: int) -> list[list[Block]]:
        runs = (run for run in self._runs if self._weigher.may_hold_items(run) and not self._is_in_prose(run))
        ranked = sorted(((self._weigher.weigh(run), run) for run in runs), key=lambda pair: -pair[0])
        found: list[list[Block]] = []
        for weight, run in ranked[: 3 * most]:
            if len(found) == most or weight <= ranked[0][0] / 6:
                break
            own = [node for node in run if node.zone is not FOREIGN and not self._scene.document.is_jump(node)]
            members = _alike(self._scene, own)
            members = _without_top(self._scene, _widened(self._with_strays(members)) if len(members) > 1 else [])
            blocks = _with_followers(self._scene.document, members) if len(members) > 1 else []
            if blocks and blocks not in found:
                found.append(blocks)
        for blocks in headed_runs(self._scene, self.nodes):
            found += [blocks] * (blocks not in found)
        return found

    def _is_in_prose(self, run: list[Node]) -> bool:
        return run[0].tag == "a" and 3 * sum(map(self._scene.document.is_in_sentence, run[:12])) > len(run[:12])

    def _with_strays(self, members: list[Node]) -> list[Node]:
        """Adds their like that sit nearby in a wrapper of their own, as promoted items do."""
        first, document = members[0], self._scene.document
        shared = common_ancestor(first, members[-1])
        kind, shape, region = first.kind, _shape(document, first), _section_around(document, shared, first)
        if not kind or first.size < 3:
            return members
        found: list[Node] = []
        known = set(members)
        for node in document.nodes[region.index : region.end_index]:
            if node.tag != first.tag or (found and found[-1].holds(node)):
                continue
            may_be_one = node.zone is first.zone and 2 < node.size < 2 * first.size and node.kind == kind
            if node in known or (may_be_one and len(_shape(document, node) & shape) >= 0.7 * len(shape)):
                found.append(node)
        return found if known.issubset(found) else members

    @cached_property
    def offers(self) -> list[Block]:
        """Like blocks that each have their own link, with an amount or a headline. Beside an item they are others."""
        blocks: list[Block] = []
        for run in filter(self._are_offers, self._runs):
            kinds = {node.kind for node in run if self._is_card(node)}
            blocks += (Block(node, node) for node in run if node.kind in kinds)
        return [block for block in blocks if self._scene.document.anchors_in(block, 1)]

    def _is_card(self, node: Node) -> bool:
        first, headlines = node.first_anchor, self._headlines
        is_linked = (first in headlines and first < node.end_anchor) or (
            first + 1 in headlines and first + 1 < node.end_anchor
        )
        return is_linked or self._weigher.has_amount(node)

    @cached_property
    def _headlines(self) -> set[int]:
        """Which of the page's links are headings."""
        links = enumerate(self._scene.document.anchors)
        return {number for number, link in links if link.size and _is_or_holds_heading(self._scene.document, link)}

    def _are_offers(self, run: list[Node]) -> bool:
        document, heading = self._scene.document, self._scene.heading
        enough = max(2, 0.7 * len(run))
        cards = [node for node in run if 1 < node.size <= 40]
        cards = list(filter(self._is_card, cards)) if len(cards) >= enough else []
        if len(cards) < enough or (heading and any(node.holds(heading) for node in run)):
            return False
        blocks = [Block(node, node) for node in cards if document.pieces[node.start].text[-1] != ":"]
        links = {self._scene.target(anchor) for block in blocks for anchor in document.anchors_in(block, 1)}
        builds = Counter(tuple(node.tag for node in document.inside(block, 4)) for block in blocks)
        return len(links - {None}) >= enough and max(builds.values()) >= max(2, len(run) / 2)


def lone_blocks(scene: Scene) -> Iterator[Block]:
    """What may be the only item of a list: whatever surrounds a link in the content, short of the page's heading."""
    document, heading = scene.document, scene.heading
    links = [node for node in document.anchors if not node.zone and node.size and scene.target(node)]
    links.sort(key=lambda node: (not _is_headline(scene, node), -min(document.chars(node), 40)))
    for link in links[:3]:
        node = link
        while (outer := node.parent) and outer.parent and outer.tag != "main" and outer.size <= 40:
            if heading and outer.holds(heading):
                break
            node = outer
            if node.tag in ("article", "li", "tr"):
                break
        last = node
        if node.tag in HEADINGS and node.parent and not (heading and node.holds(heading)):
            later = islice(document.onward(node), 1, None)
            for sibling in takewhile(lambda other: not other.zone and other.tag not in HEADINGS, later):
                last = sibling if sibling.end - node.start <= 40 else last
        if last.end - node.start > 1 and not (heading and node.holds(heading)):
            yield Block(node, last)


def _section_around(document: Document, holder: Node, item: Node) -> Node:
    """The holder's parent, or a wider element if that adds no heading that could open another list."""
    region = holder.parent or holder
    ranks = {node.tag for node in document.under(item) if node.tag in HEADINGS}
    for wider in region.lineage(3)[1:]:
        added = document.nodes[wider.index : region.index] + document.nodes[region.end_index : wider.end_index]
        if any(node.tag in HEADINGS and node.tag != "h1" and node.tag not in ranks for node in added):
            break
        region = wider
    return region


def _up_to_the_next(leaders: list[Node], siblings: list[Node]) -> list[Block]:
    """The last one takes as many siblings as the one before it."""
    places = {node: place for place, node in enumerate(siblings)}
    ends = [places[node] - 1 for node in leaders[1:]]
    ends.append(min(places[leaders[-1]] + ends[-1] - places[leaders[-2]], len(places) - 1))
    blocks = (Block(node, siblings[end]) for node, end in zip(leaders, ends, strict=True))
    return [block if block.end - block.start <= _LARGEST_ITEM else Block(block.first, block.first) for block in blocks]


def _is_or_holds_heading(document: Document, link: Node) -> bool:
    if link.parent and link.parent.tag in HEADINGS:
        return True
    return link.size > 1 and any(node.tag in HEADINGS for node in document.under(link, 10))


def _is_headline(scene: Scene, link: Node) -> bool:
    return any(node.tag in HEADINGS for node in (*link.lineage(3), *scene.document.under(link, 8)))


def _outside(nodes: list[Node], tables: Sequence[Node]) -> list[Node]:
    starts = [0, *(table.end_index for table in tables)]
    ends = [*(table.index for table in tables), len(nodes)]
    if not tables:
        return nodes
    around = {outer for table in tables if table.size > _SAMPLED_NODES for outer in table.lineage(table.depth)}
    return [node for start, end in zip(starts, ends, strict=True) for node in nodes[start:end] if node not in around]


def _runs(nodes: list[Node]) -> Iterator[list[Node]]:
    """Siblings with one tag, and cousins with one class, as in the rows of a grid."""
    siblings: dict[tuple[int, str], list[Node]] = defaultdict(list)
    cousins: dict[tuple[int, str], list[Node]] = defaultdict(list)
    for node in nodes:
        has_enough = 1 < node.size <= _LARGEST_ITEM or (node.size == 1 and node.end_anchor > node.first_anchor)
        if has_enough and node.parent and node.tag not in _NEVER_ITEMS:
            siblings[node.parent.index, node.tag].append(node)
            cousins[node.path, node.kind].append(node)
    yield from (run for run in siblings.values() if len(run) > 1)
    for run in cousins.values():
        if len(run) > 1 and run[0].parent and run != siblings[run[0].parent.index, run[0].tag]:
            yield run


@remembering
def _is_amount(text: str) -> bool:
    return len(text) < 80 and bool(_FIGURE.search(text) and _AMOUNT.search(text))


class _Weigher:
    """A quick estimate of how much a run looks like items, from counts alone."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._document = scene, scene.document
        pieces = scene.document.pieces
        self._amounts = [0, *accumulate([_is_amount(piece.text) for piece in pieces])]

    def may_hold_items(self, run: list[Node]) -> bool:
        amounts = self._amounts
        for node in run:  # noqa: SIM110  # twice as quick as `any`
            if node.zone < FRAME or amounts[node.end] > amounts[node.start]:
                return True
        return False

    def has_amount(self, node: Node) -> bool:
        return self._amounts[node.end] > self._amounts[node.start]

    @cached_property
    def _references(self) -> list[str | None]:
        return [anchor.attributes["href"] for anchor in self._document.anchors]

    def weigh(self, run: list[Node]) -> float:
        offsets, amounts, references = self._document.offsets, self._amounts, self._references
        total, most_pieces, most_chars = 0.0, RunLooks.MOST_PIECES, RunLooks.MOST_CHARACTERS
        seen: set[str | None] = set()
        usual = sorted([node.size for node in run])[len(run) // 2]
        for node in run:
            size, first, chars = node.size, node.first_anchor, offsets[node.end] - offsets[node.start]
            targets = set(references[first : node.end_anchor if node.end_anchor < first + 12 else first + 12])
            weight = min(size, most_pieces) * min(chars, most_chars) ** 0.5 * _ZONE_WEIGHTS[node.zone]
            if targets <= seen:
                weight *= RunLooks.NO_NEW_LINK
            elif size > 2 and len(targets) >= min(size * 0.8, 12):
                weight *= RunLooks.MENU
            if amounts[node.end] > amounts[node.start]:
                weight *= RunLooks.AMOUNT
            seen |= targets
            total += weight if usual / 3 <= size <= usual * 3 else weight * RunLooks.ODD_SIZE
        return total * (RunLooks.ONLY_TWO if len(run) == 2 else 1)


def _shape(document: Document, node: Node) -> set[tuple[int, str, str]]:
    depth = node.depth
    return {(inner.depth - depth, inner.tag, inner.kind) for inner in document.under(node, _SAMPLED_NODES)}


def _alike(scene: Scene, run: list[Node]) -> list[Node]:
    """Without the headings, pagers and banners that stand among the items."""
    shapes = [_shape(scene.document, node) for node in run]
    counts = Counter(chain.from_iterable(shapes))
    rare = len(run) / 3 + 0.7
    typical = max(shapes, key=lambda shape: sum(map(counts.__getitem__, shape)) - rare * len(shape), default=set())
    pairs = zip(run, shapes, strict=True)
    return [node for node, shape in pairs if len(shape & typical) >= _ALIKE * max(len(typical), len(shape) / 2)]


def _without_top(scene: Scene, members: list[Node]) -> list[Node]:
    """Without the one that holds the page's heading, unless every item has such a heading."""
    heading = scene.heading
    others = [node for node in members if not (heading and node.holds(heading))]
    if heading and 0 < len(others) < len(members):
        inside = scene.document.under(others[0], _SAMPLED_NODES)
        if not any(node.path == heading.path and node.tag == heading.tag for node in inside):
            return others if len(others) > 2 else []
    return members


def _widened(members: list[Node]) -> list[Node]:
    """Climb from like parts of the items to the items themselves."""
    while True:
        parents = [node.parent for node in members if node.parent and node.parent.size <= _LARGEST_ITEM]
        if len(set(parents)) < len(members) or len({parent.tag for parent in parents}) > 1:
            return members
        members = parents


def _with_followers(document: Document, members: list[Node]) -> list[Block]:
    """An item may go on in the siblings after it, as in two rows of a table."""
    parent = members[0].parent
    if members[0].tag == "dd" and all(terms := [_term_of(document, node) for node in members]):
        return [Block(term, node) for term, node in zip(terms, members, strict=True) if term]
    leading = all(node.parent is parent and node.end_anchor > node.first_anchor for node in members)
    gaps = [after.start - before.end for before, after in pairwise(members)]
    if parent and leading and all(0 < gap <= 30 for gap in gaps) and (len(gaps) > 1 or members[0].size <= 2):
        return _up_to_the_next(members, document.children(parent))
    return [Block(node, node) for node in members]


def _term_of(document: Document, definition: Node) -> Node | None:
    before = document.pieces[definition.start - 1].node.lineage(4) if definition.start else []
    return next((node for node in before if node.tag == "dt" and node.parent is definition.parent), None)


def featured_before(scene: Scene, blocks: list[Block]) -> list[Block]:
    """The items that stand above their list in a frame of their own, but under the same kind of headline."""
    document, heading = scene.document, scene.heading

    def headline(link: Node) -> tuple[str, str, int] | None:
        url = link.parent and link.parent.tag in HEADINGS and link.parent is not heading and scene.target(link)
        return (*section_of(url), url.count("/")) if url else None

    styles = [next(filter(None, map(headline, document.anchors_in(block, 3))), None) for block in blocks[:3]]
    if not styles[0] or len(set(styles)) > 1:
        return []
    found: list[Block] = []
    listed = {link.get("href") for block in blocks for link in document.anchors_in(block, 3)}
    for link in document.anchors[: blocks[0].first.first_anchor]:
        if link.zone <= SIDE and link.get("href") not in listed and headline(link) == styles[0]:
            card = next((node for node in link.lineage(5) if node.tag == "article"), None)
            is_apart = card and not (card.holds(blocks[0].first) or (heading and card.holds(heading)))
            if card and is_apart and not (found and found[-1].holds(link)):
                found.append(Block(card, card))
    return found if len(found) < len(blocks) else []
