"""The unlabelled values of an item's own page: the lines under its heading, its tags, its links and its breadcrumb."""

from collections.abc import Sequence
from itertools import takewhile

from bot.extraction.fields.claims import filled
from bot.extraction.fields.forms import list_cell
from bot.extraction.fields.links import link_cells
from bot.extraction.fields.statements import stated_cells
from bot.extraction.fields.unlabelled import TAG_LINK, unlabelled_cells
from bot.extraction.html.tree import CONTENT, FOREIGN, HEADINGS, Block, Node
from bot.extraction.page import Cell
from bot.extraction.scene import Scene

_BYLINE, _CONTENT = 14, 150  # pieces of text from the heading
_PROSE = 160  # characters
_MOST_LINKS, _MOST_TAGS = 60, 20


def unlabelled_of_item(
    scene: Scene, cells: dict[str, Cell], unlabelled: Sequence[int], own: Sequence[int]
) -> dict[str, Cell]:
    """`own` are the item's pieces, from just before its heading."""
    document, heading = scene.document, scene.heading
    if heading is None or not own:
        return {}
    pieces, free = document.pieces, set(unlabelled)
    opening = takewhile(lambda at: len(pieces[at].text) < _PROSE, (at for at in own[:_BYLINE] if at in free))
    byline = [at for at in opening if _is_in_byline(scene, heading, at)]
    tags = [at for at in own[:_CONTENT] if at in free and at not in byline and _is_tag(scene, pieces[at].node)]
    top = heading.parent or heading
    more = unlabelled_cells(scene, Block(top, top), byline + tags[:_MOST_TAGS], cells)
    telling = (at for at in own[: 2 * _BYLINE] if at in free or _is_sentence(pieces[at].text))
    more |= stated_cells(scene, document.lines_of(telling), cells | more)
    end = own[: _CONTENT + 1][-1]
    anchors = [node for node in document.anchors if own[0] <= node.start <= end + 1 and node.zone is CONTENT]
    anchors = [node for node in anchors if (node.start in free or not node.size) and not _is_in_prose(scene, node)]
    return filled(cells | more, link_cells(scene, anchors[:_MOST_LINKS]) | _breadcrumb(scene, cells))


def _is_sentence(text: str) -> bool:
    """It may state a fact even where it stands under a heading."""
    return text[-1] == "." and text.count(" ") > 5


def _is_in_byline(scene: Scene, heading: Node, position: int) -> bool:
    """Above the heading, only what shares its wrapper counts, such as a badge."""
    node = scene.document.pieces[position].node
    if position < heading.start and not (node.names and heading.lineage(2)[-1].holds(node)):
        return False
    return node.tag not in HEADINGS and not _is_step(node) and not _digresses(scene, node)


def _is_step(node: Node) -> bool:
    """Of a plain list, such as a recipe's."""
    return any(
        outer.tag == "li" and not outer.names and outer.parent and not outer.parent.names for outer in node.lineage(2)
    )


def _digresses(scene: Scene, node: Node) -> bool:
    names = (
        f"{outer.names} {outer.get('itemprop')}"
        for outer in node.lineage(4)
        if not (scene.heading and outer.holds(scene.heading))
    )
    return any("digression" in scene.vocabulary.named(each) for each in names)


def _is_tag(scene: Scene, node: Node) -> bool:
    if node.zone is not CONTENT:
        return False
    around = node.lineage(3)
    is_linked = any(
        outer.tag == "a" and ("tag" in outer.get("rel") or TAG_LINK.search(outer.get("href"))) for outer in around
    )
    return is_linked or any(
        "tags" in scene.vocabulary.named(outer.names) and outer.size <= _MOST_TAGS for outer in around
    )


def _is_in_prose(scene: Scene, anchor: Node) -> bool:
    return anchor.parent is not None and anchor.parent.tag == "p" and scene.document.chars(anchor.parent) > _PROSE


def _breadcrumb(scene: Scene, cells: dict[str, Cell]) -> dict[str, Cell]:
    """The categories between the home page and the item."""
    document, heading = scene.document, scene.heading
    before = document.nodes[: heading.index if heading else 0]
    trail = next((node for node in before if 1 < node.size < 20 and "breadcrumb" in node.names.lower()), None)
    if trail is None or trail.zone is FOREIGN:
        return {}
    names = [document.text(anchor) for anchor in document.anchors[trail.first_anchor + 1 : trail.end_anchor]]
    names = [name for name in names if name and ("title" not in cells or name != cells["title"].text)]
    return {"breadcrumb": list_cell(names)} if names else {}
