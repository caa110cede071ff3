"""Finds items that have no wrapper: a heading, a term or a bold line, and its siblings up to the next one."""

from collections import defaultdict

from bot.extraction.html.tree import CONTENT, HEADINGS, Block, Document, Node, wrapper
from bot.extraction.scene import Scene

_LARGEST_ITEM = 150  # pieces of text
_LARGEST_LEADER = 4
_MOST_RUNS = 2
_BOLD, _RULE, _CLASSED = "b", "hr", "class"


def headed_runs(scene: Scene, nodes: list[Node]) -> list[list[Block]]:
    """The longest few."""
    leaders: dict[tuple[str, int], list[Node]] = defaultdict(list)
    classed: dict[Node | None, dict[str, list[Node]]] = defaultdict(lambda: defaultdict(list))
    for node in nodes:
        if node.zone is CONTENT and (style := _style(scene, node)):
            leaders[style, node.path].append(node if style == _RULE else _top(node))
        elif node.kind and 0 < node.size <= _LARGEST_LEADER and node.tag in ("div", "p") and node.zone is CONTENT:
            classed[node.parent][node.kind].append(node)
    for kinds in classed.values():
        # Classes that take turns: the first of them leads.
        if len(turns := [run for run in kinds.values() if len(run) > 2]) > 1 and turns[1][0].index < turns[0][1].index:
            leaders[_CLASSED, turns[0][0].index] = turns[0]
    longest = sorted(leaders.items(), key=lambda entry: -len(entry[1]))[: 2 * _MOST_RUNS]
    runs = (_blocks(scene.document, style, list(dict.fromkeys(run))) for (style, _), run in longest)
    return [run for run in runs if len(run) > 1][:_MOST_RUNS]


def _style(scene: Scene, node: Node) -> str | None:
    """What kind of leader it may be."""
    if node.tag == _RULE:
        return _RULE
    if not 0 < node.size <= _LARGEST_LEADER or node is scene.heading:
        return None
    if node.tag in HEADINGS or node.tag == "dt":
        return node.tag if node.tag != "dt" or not scene.field(scene.document.pieces[node.start].text) else None
    is_bold = node.tag in ("b", "strong") or (node.names and "title" in scene.vocabulary.named(node.names))
    if not is_bold or scene.document.pieces[node.end - 1].text[-1] == ":":
        return None
    pieces = scene.document.pieces
    around = pieces[max(node.start - 1, 0) : node.start] + pieces[node.end : node.end + 1]
    return _BOLD if all(piece.line != pieces[node.start].line for piece in around) else None


def _top(leader: Node) -> Node:
    """With the paragraph that it opens, if that is all that holds it."""
    top = wrapper(leader)
    return top.parent if top.parent and top.parent.tag == "p" and top.parent.start == top.start else top


def _blocks(document: Document, style: str, leaders: list[Node]) -> list[Block]:
    parents = {leader.parent for leader in leaders}
    if len(parents) > len(leaders) / 2:
        return []  # each has a wrapper of its own
    starts, blocks = set(leaders), []
    for leader in leaders:
        last = leader
        for sibling in document.onward(leader):
            if sibling is not leader and (sibling in starts or _ends(document, sibling, leader, style)):
                break
            last = sibling
        if last.end - leader.start > max(leader.size, 1) or leader.size > 1:
            blocks.append(Block(leader, last))
    if style == _RULE and (first := _before_first_rule(document, leaders[0], blocks)):
        blocks.insert(0, first)
    return _last_trimmed(document, blocks) if len(blocks) >= 0.7 * len(leaders) else []


def _ends(document: Document, sibling: Node, leader: Node, style: str) -> bool:
    if sibling.zone is not CONTENT or sibling.end - leader.start > _LARGEST_ITEM or sibling.tag == _RULE:
        return True
    heading = next((node.tag for node in document.under(sibling, 2) if node.tag in HEADINGS), None)
    return heading is not None and style != _RULE and (style not in HEADINGS or heading <= style)


def _before_first_rule(document: Document, rule: Node, blocks: list[Block]) -> Block | None:
    """Rules part the items, so the first has none before it. It opens as the second does."""
    if not blocks or rule.parent is None or rule.end_index >= len(document.nodes):
        return None
    opener = document.nodes[rule.end_index]
    earlier = [node for node in document.children(rule.parent) if node.index < rule.index]
    count = sum(blocks[0].holds(node) for node in document.onward(opener))
    alike = [node for node in earlier[-count:] if (node.tag, node.kind) == (opener.tag, opener.kind)]
    return Block(alike[0], earlier[-1]) if alike else None


def _last_trimmed(document: Document, blocks: list[Block]) -> list[Block]:
    """Nothing closes the last item, so it takes no more siblings than the longest of the others."""
    if len(blocks) < 2:
        return blocks
    counts = [len(_members(document, block)) for block in blocks[-20:-1]]
    members = _members(document, blocks[-1])[: max(counts)]
    return [*blocks[:-1], Block(members[0], members[-1])]


def _members(document: Document, block: Block) -> list[Node]:
    members = []
    for node in document.onward(block.first):
        members.append(node)
        if node is block.last:
            break
    return members
