"""Tells a page's own content from its frame, its side columns, its adverts and its "similar items"."""

from bot.extraction.html.tree import CONTENT, FOREIGN, FRAME, HEADINGS, SIDE, Document, Node, Zone, wrapper
from bot.extraction.vocabulary import PageVocabulary

_FRAME_ROLES = frozenset({"navigation", "banner", "contentinfo", "dialog", "menu", "menubar", "search"})
_ZONE_TAGS = frozenset({"nav", "dialog", "header", "footer", "aside"})
_ZONE_NAMES = frozenset({"advert", "similar", "frame", "side", "carousel"})
_OWNERS_OF_HEADERS = frozenset({"article", "section", "li", "main"})
_ELSEWHERE = frozenset({"similar", "appendix"})
_CONTROLS = frozenset({"a", "button", "label", "option"})
_LONGEST_HEADING = 70


def mark_zones(document: Document, vocabulary: PageVocabulary, heading: Node | None) -> None:
    for section in _similar_sections(document, vocabulary, heading):
        section.zone = FOREIGN
    half, named = document.offsets[-1] / 2, vocabulary.named
    for node in document.nodes:
        if (parent := node.parent) is None:
            continue
        if parent.zone > node.zone:
            node.zone = parent.zone
        if node.zone >= FRAME or not node.size:
            continue
        zone = _by_tag(node) if node.tag in _ZONE_TAGS or "role" in node.attributes else node.zone
        # A class such as "has-sidebar" often sits on the wrapper of the whole page.
        if (
            node.names
            and not _ZONE_NAMES.isdisjoint(concepts := named(node.names))
            and _may_be_zone(document, node, concepts, half)
        ):
            zone = max(zone, _by_name(document, node, concepts))
        if zone is SIDE and "itemtype" in node.attributes and node.get("itemtype").endswith("/Person"):
            zone = FRAME  # the site's author
        if zone > node.zone and not (heading and node.holds(heading)):
            node.zone = zone


def _may_be_zone(document: Document, node: Node, concepts: frozenset[str], half: float) -> bool:
    return document.chars(node) < half or ("apparatus" in concepts and node.tag in ("ol", "ul", "table"))


def _by_tag(node: Node) -> Zone:
    if node.tag in ("nav", "dialog") or node.get("role") in _FRAME_ROLES:
        return FRAME
    if node.tag in ("header", "footer"):
        return CONTENT if any(outer.tag in _OWNERS_OF_HEADERS for outer in node.lineage(12)) else FRAME
    return SIDE if node.tag == "aside" else CONTENT


def _by_name(document: Document, node: Node, concepts: frozenset[str]) -> Zone:
    if "advert" in concepts or (
        "similar" in concepts and not ("card" in concepts and _has_plain_twins(document, node))
    ):
        return FOREIGN
    is_own_footer = "footer" in node.names and any(outer.tag == "article" for outer in node.lineage(4))
    if "frame" in concepts and "card" not in concepts and not is_own_footer:
        return SIDE if "navigation" in concepts and not _is_mostly_links(document, node) else FRAME
    return SIDE if "side" in concepts or "carousel" in concepts else CONTENT


def _has_plain_twins(document: Document, node: Node) -> bool:
    """Whether it is one card of a list, with a class that the others lack, such as "recommended"."""
    twins = [other for other in document.children(node.parent, 60) if other.kind == node.kind] if node.parent else []
    return sum(len(twin.names) < len(node.names) and node.size < 2 * twin.size for twin in twins) > 2


def _is_mostly_links(document: Document, node: Node) -> bool:
    """Authors also call a column of facts "left-nav", and a restaurant's dishes "menu"."""
    links = document.anchors[node.first_anchor : min(node.end_anchor, node.first_anchor + node.size)]
    return sum(link.size for link in links) >= 0.5 * node.size


def _similar_sections(document: Document, vocabulary: PageVocabulary, main: Node | None) -> list[Node]:
    """What follows a heading such as "You may also like", up to the next heading of its rank."""
    sections: list[Node] = []
    reached = 0
    for position, piece in enumerate(document.pieces):
        if position < reached or not 5 < len(piece.text) <= _LONGEST_HEADING or piece.node.tag in _CONTROLS:
            continue
        is_control = piece.node.parent is not None and piece.node.parent.tag in _CONTROLS
        if is_control or _ELSEWHERE.isdisjoint(said := vocabulary.mentions(piece.text)):
            continue
        around = piece.node.lineage(3)
        heading = next((node for node in around if node.tag in HEADINGS), None)
        if "similar" not in said and not (heading and "appendix" in vocabulary.says(piece.text)):
            continue
        if any(node.tag in _CONTROLS or node is main for node in around) or (heading or piece.node).size > 3:
            continue
        if heading is None and (piece.node.tag == "li" or len(piece.text.split()) > 6):
            continue
        top = wrapper(heading or piece.node)
        while top.parent and top.parent.start == top.start and _is_title_bar(document, top.parent):
            top = top.parent
        if top.parent is None or (heading and heading.end_anchor > heading.first_anchor):
            continue
        for sibling in document.onward(top):
            ends = sibling is not top and heading and sibling.tag in HEADINGS and sibling.tag <= heading.tag
            if ends or (main and sibling.holds(main)):
                break
            sections.append(sibling)
            reached = sibling.end
    return sections


def _is_title_bar(document: Document, node: Node) -> bool:
    """A heading with perhaps a "see all" link, and not a small box that holds its whole list."""
    return node.size <= 4 and not any(
        outer.tag == "li" and node.holds(outer)
        for piece in document.pieces[node.start + 1 : node.end]
        if any(map(str.isalpha, piece.text))
        for outer in piece.node.lineage(4)
        if outer.start > node.start
    )
