"""Finds the records of a page whatever their language, and finds their like again on other pages."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile

from bot.extraction.html.scripts import CONTAINERS, Data, Json
from bot.extraction.html.tree import FOREIGN, SIDE, Block, Node
from bot.extraction.lists.columns import cells_of_row, header_of
from bot.extraction.lists.repeats import Repeats
from bot.extraction.profiles.knowledge import Selector
from bot.extraction.profiles.layouts import kind_of, steady_names
from bot.extraction.profiles.slots import DataSlots, ShownSlots, Slots
from bot.extraction.scene import Scene
from bot.extraction.tables.grid import aligned

_MOST_RECORDS = 5000
_MOST_CONTAINERS, _DEEPEST = 20_000, 12
_PIECES_BEFORE, _PIECES_AFTER = 30, 500
_LARGEST_BLOCK = 200
_EMPTY_PAGE = 6  # pieces of content
_SAMPLED = 12
_DIGIT = re.compile(r"\d")


@dataclass(frozen=True)
class Group:
    selector: Selector
    records: list[Slots]
    has_numbers: bool


def find_group(scene: Scene, data: Data, *, item: bool) -> Group:
    """The likeliest records: repeated blocks, or else objects in the page's JSON, or else the page itself."""
    page = whole_page(scene)
    runs = [] if item else list(filter(None, (_run(scene, blocks) for blocks in Repeats(scene).likeliest(5))))
    if run := next((run for run in runs if run.has_numbers), None):
        return run
    pairs = sum(len(slot.text) < 40 and _DIGIT.search(slot.text) is not None for slot in page.every("label"))
    if pairs < 2 and (not item or len(page.positions) < _EMPTY_PAGE) and (found := _in_data(scene, data, item=item)):
        return found
    return runs[0] if runs and pairs < 2 else Group(Selector(source="page"), [page], pairs >= 2)


def select(scene: Scene, data: Data, selector: Selector) -> list[Slots]:
    if selector.source == "page":
        return [whole_page(scene)]
    if selector.source == "blocks":
        return _shown(scene, _blocks(scene, selector))
    found = (members for path, members in _collections(scene, data) if path == selector.where)
    return [DataSlots(member) for member in max(found, key=len, default=[])]


def whole_page(scene: Scene) -> ShownSlots:
    own = [at for at, piece in enumerate(scene.document.pieces) if piece.node.zone <= SIDE]
    centre = bisect_left(own, scene.heading.start) if scene.heading else 0
    return ShownSlots(scene, own[max(centre - _PIECES_BEFORE, 0) : centre + _PIECES_AFTER], None)


def _run(scene: Scene, blocks: list[Block]) -> Group | None:
    """None for a menu, or for the rows of one item's fact sheet."""
    document = scene.document
    place = Counter(_place(block.first) for block in blocks).most_common(1)[0][0]
    firsts = [block.first for block in blocks if _place(block.first) == place]
    names = Counter(name for node in firsts for name in dict.fromkeys(steady_names(node.get("class"))))
    classes = tuple(name for name, count in names.items() if count >= max(len(firsts) - 1, 2))[:1]
    siblings = max(
        sum(1 for _ in takewhile(block.holds, document.onward(block.first))) - 1 for block in blocks[:_SAMPLED]
    )
    selector = Selector(source="blocks", where=place, classes=classes, siblings=siblings)
    chosen = _blocks(scene, selector)
    sample = chosen[:_SAMPLED]
    linked = {scene.target(anchor) for block in sample for anchor in document.anchors_in(block, 3)} - {None}
    size = sum(block.end - block.start for block in sample) / max(len(sample), 1)
    if len(sample) < 2 or size < (1.8 if 2 * len(linked) > len(sample) else 2.6):
        return None
    numbered = sum(_DIGIT.search(document.text(block, 600)) is not None for block in sample)
    return Group(selector, _shown(scene, chosen), 2 * numbered > len(sample))


def _place(node: Node) -> str:
    return "<".join((node.tag[:20], *(kind_of(outer) for outer in node.lineage(3)[1:])))


def _blocks(scene: Scene, selector: Selector) -> list[Block]:
    tag, least = selector.where.partition("<")[0], 1 if selector.siblings else 2
    firsts: list[Node] = []
    for node in scene.document.nodes:
        if node.tag != tag or node.zone > SIDE or (firsts and firsts[-1].holds(node)):
            continue
        has_text = least <= node.size <= _LARGEST_BLOCK or (node.size == 1 and tag != "tr" and bool(selector.classes))
        if (
            has_text
            and _place(node) == selector.where
            and set(selector.classes) <= set(steady_names(node.get("class")))
        ):
            firsts.append(node)
    firsts = firsts[:_MOST_RECORDS]
    if not selector.siblings:
        return [Block(node, node) for node in firsts]
    return list(_with_siblings(scene, firsts, selector.siblings))


def _with_siblings(scene: Scene, firsts: list[Node], most: int) -> Iterator[Block]:
    """Where the followers are built like the leaders, as in a table, a leader is one that has a link."""
    nodes = scene.document.nodes
    leaders = [node for node in firsts if node.end_anchor > node.first_anchor]
    for first, stop in pairwise([*(node.index for node in leaders), len(nodes)]):
        last = nodes[first]
        for _ in range(most):
            if last.end_index >= stop or nodes[last.end_index].parent is not last.parent:
                break
            last = nodes[last.end_index]
        yield Block(nodes[first], last)


def _shown(scene: Scene, blocks: list[Block]) -> list[Slots]:
    if not blocks:
        return []
    document = scene.document
    header = header_of(scene, blocks) or _unmarked_header(scene, blocks)
    if header:
        names = document.text(header[0])
        blocks = [block for block in blocks if document.text(block.first) != names]
    if blocks and blocks[0].first.tag == "tr":
        rows = [row.cells for row in aligned(document, [block.first for block in blocks])]
    else:
        rows = [list(cells_of_row(document, block.first)) if header else [] for block in blocks]
    records: list[Slots] = []
    for block, row in zip(blocks, rows, strict=True):
        cells = zip(header[1] if header else [""] * len(row), row, strict=False)
        columns = [(label, cell) for label, cell in cells if cell]
        span = range(block.start, min(block.end, block.start + _LARGEST_BLOCK))
        own = [at for at in span if document.pieces[at].node.zone is not FOREIGN]
        records.append(ShownSlots(scene, own, block, columns))
    return records


def _unmarked_header(scene: Scene, blocks: list[Block]) -> tuple[Node, list[str]] | None:
    """A first row of plain cells, with neither the links nor the numbers of the rows below it."""
    first, last = blocks[0].first, blocks[-1].first
    if first.tag != "tr" or first.parent is None:
        return None
    top, cells = scene.document.nodes[first.parent.index + 1], scene.document.children(last)
    labels = [scene.document.text(cell, 60) for cell in scene.document.children(top)]
    has_links = top.end_anchor > top.first_anchor
    if has_links or len(labels) != len(cells) or any(label[:1].isdigit() for label in labels):
        return None
    return (top, labels) if any(scene.document.text(cell, 1).isdigit() for cell in cells) else None


def _in_data(scene: Scene, data: Data, *, item: bool) -> Group | None:
    def merit(members: list[dict[str, Json]]) -> int:
        texts = [slot.text for slot in DataSlots(members[0]).every("key")]
        has_words, has_numbers = any(" " in text for text in texts), any(text[0].isdigit() for text in texts)
        plain = sum(not isinstance(value, CONTAINERS) for value in members[0].values())
        return min(len(members), 30) * min(plain, 12) * (1 + has_words) * has_numbers * (len(texts) > 2)

    found = [(path, members) for path, members in _collections(scene, data) if (len(members) == 1) == item]
    found.sort(key=lambda pair: -len(pair[1]) * min(len(pair[1][0]), 12))
    path, members = max(found[:40], key=lambda pair: merit(pair[1]), default=("", []))
    if not members or not merit(members):
        return None
    return Group(Selector(source="data", where=path), [DataSlots(member) for member in members], has_numbers=True)


def _collections(scene: Scene, data: Data) -> Iterator[tuple[str, list[dict[str, Json]]]]:
    """Each array of objects, and each object outside an array, by the last keys that lead to it."""
    pending: list[tuple[tuple[str, ...], Json]] = [((), root) for root in (*data.linked, *data.state)]
    seen: set[int] = set()  # Nuxt and Apollo share containers, which may even hold themselves
    while pending and len(seen) < _MOST_CONTAINERS:
        keys, holder = pending.pop()
        if id(holder) in seen:
            continue
        seen.add(id(holder))
        path = ".".join(_DIGIT.sub("", key[:40]) for key in keys[-3:])
        if isinstance(holder, list):
            if members := [member for member in holder[:_MOST_RECORDS] if isinstance(member, dict) and member]:
                yield f"{path}[]", members
            inner = [(key, value) for member in members[:3] for key, value in member.items()]
        elif isinstance(holder, dict) and holder:
            yield path, [holder]
            if keyed := [one for key, one in holder.items() if key[-1:].isdigit() and isinstance(one, dict) and one]:
                yield f"{path}[]", keyed[:_MOST_RECORDS]
            inner = list(holder.items())
        else:
            continue
        pending += [
            ((*keys, key), value)
            for key, value in inner
            if isinstance(value, CONTAINERS)
            and len(keys) < _DEEPEST
            and scene.vocabulary.named(key).isdisjoint(("similar", "menu"))
        ]
