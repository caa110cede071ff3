"""The one or two cards of a list's last page, which are no pattern by themselves but are built as the others were."""

from collections import defaultdict

from bot.extraction.html.sections import Sections
from bot.extraction.html.tree import CONTENT, HEADINGS, Block
from bot.extraction.lists.cards import read_cards
from bot.extraction.lists.groups import Group, signature
from bot.extraction.scene import Scene

_TITLE_TAGS = (*HEADINGS, "a", "div", "p", "span", "strong", "b")
_MOST_CARDS = 4


def remnant_of(scene: Scene, group: str) -> Group | None:
    """`group` is that of the records on the page before."""
    builds: dict[tuple[str, str, int], list[Block]] = defaultdict(list)
    for node in scene.document.nodes:
        is_telling = node.size > 1 and node.zone is CONTENT and (node.kind or node.tag in ("article", "li"))
        if is_telling and not (scene.heading and scene.heading.tag == "h1" and node.holds(scene.heading)):
            builds[node.tag, node.kind, node.path].append(Block(node, node))
    for (tag, kind, _), blocks in builds.items():
        if len(blocks) <= _MOST_CARDS and any(signature((tag, kind, title)) == group for title in _TITLE_TAGS):
            cards = read_cards(scene, blocks, Sections(scene, blocks)).cards
            if cards and cards[0].record.group == group:
                return Group([card.record for card in cards], [card.block for card in cards])
    return None
