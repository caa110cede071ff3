"""What is built like a list and is none: paragraphs, chapters, tables of contents and ticket tiers."""

import re
from collections import Counter

from bot.extraction.html.tree import HEADINGS, Block, Node
from bot.extraction.lists.cards import CardRun
from bot.extraction.lists.groups import RECORD_TEXT, Group
from bot.extraction.scene import Scene

_SENTENCE = 100  # characters
_SAMPLED, _FEWEST_NAMED, _LARGEST_NAMED = 20, 4, 25
_MOST = 0.7
_PARTED = re.compile(r"[^a-z][^.:]{1,60}?(?: [-–—|·] | \()")


def is_prose(scene: Scene, run: CardRun) -> bool:
    """Paragraphs with a link or a bold word somewhere in them."""

    def is_sentence(block: Block, title: Node | None) -> bool:
        if title is None or block.first is not block.last or not is_line(scene, block):
            return False
        before = scene.document.text_between(block.start, title.start)
        after = scene.document.text_between(title.end, block.end, 20)
        is_within = before[-1:].isalpha() and not any(map(str.isdigit, before[:4]))
        return is_within or (block.first.tag == "p" and after[:1].islower() and scene.document.chars(block) > _SENTENCE)

    return 2 * sum(is_sentence(card.block, card.title) for card in run.cards) > len(run.cards)


def are_chapters(group: Group) -> bool:
    """An article's parts mention years and places, but have no labels and much prose."""
    long = [record for record in group.records if len(record.text) >= RECORD_TEXT / 2]
    plain = [record for record in long if not any(cell.label or key == "price" for key, cell in record.cells.items())]
    return 2 * len(plain) > len(group.records) and group.blocks[0].first.tag in (*HEADINGS, "p")


def are_headings(scene: Scene, group: Group, sections: set[str]) -> bool:
    """A table of contents, or the headings over another list."""
    if group.has_header or not group.blocks:
        return False
    titles = [record.cells["title"].text for record in group.records if "title" in record.cells]
    links = [scene.document.anchors_in(block, 1) for block in group.blocks[:20] if is_line(scene, block)]
    jumps = sum(len(reference := each[0].get("href")) > 1 and reference[0] == "#" for each in links if each)
    return 2 * sum(title in sections for title in titles) > len(titles) or jumps > 0.7 * len(group.blocks[:20])


def are_tiers(scene: Scene, group: Group) -> bool:
    """The kinds of ticket to one event are no list of things."""
    titles = [record.cells["title"].text for record in group.records[:12] if "title" in record.cells]
    tiers = sum("tier" in scene.vocabulary.mentions(title) and title.count(" ") < 5 for title in titles)
    return len(group.records) <= 12 and tiers > len(group.records) / 2 and not group.leads_elsewhere


def are_headed_items(scene: Scene, blocks: list[Block]) -> bool:
    """Whether they are list items that open with a heading and mostly say more, unlike chapters and menus."""
    pieces, sample = scene.document.pieces, blocks[:20]
    return 2 * sum(block.end - block.start > 1 for block in sample) > len(sample) and all(
        block.first.tag == "li" and any(node.tag in HEADINGS for node in pieces[block.start].node.lineage(3))
        for block in sample
    )


def is_line(scene: Scene, block: Block) -> bool:
    pieces = scene.document.pieces
    return block.end > block.start and pieces[block.start].line == pieces[block.end - 1].line


def are_entry_lines(scene: Scene, blocks: list[Block]) -> bool:
    """Whether each names a thing, by a link or by words that are set apart, as a card's selling points don't."""
    document, sample = scene.document, blocks[:_SAMPLED]

    def is_entry(block: Block) -> bool:
        if any(link.size and link.start <= block.start + 1 for link in document.anchors_in(block, 1)):
            return not document.is_jump(block.first)
        return is_parted(document.text(block, _SENTENCE))

    names = {document.text(block, _SENTENCE) for block in sample}
    return sum(map(is_entry, sample)) >= 0.9 * len(sample) and len(names) >= 0.9 * len(sample)


def is_parted(line: str) -> bool:
    """Whether a dash or a bracket sets its first words apart."""
    return _PARTED.match(line) is not None


def are_named_alike(scene: Scene, blocks: list[Block]) -> bool:
    """Whether each is a name in a heading over a few short lines, all built alike, as an article's parts are not."""
    pieces, sample = scene.document.pieces, blocks[:_SAMPLED]
    if len(sample) < _FEWEST_NAMED or not all(1 < block.end - block.start <= _LARGEST_NAMED for block in sample):
        return False
    names, builds = [], Counter[tuple[int, int]]()
    for block in sample:
        at = next((at for at in (block.start, block.start + 1) if _is_heading(pieces[at].node)), None)
        if at is not None and at + 1 < block.end and len(pieces[at + 1].text) < _SENTENCE:
            names.append(pieces[at].text)
            builds[pieces[at].node.path, pieces[at + 1].node.path] += 1
    if max(builds.values(), default=0) < _MOST * len(sample) or len(set(names)) < 0.9 * len(sample):
        return False
    sizes = sorted(block.end - block.start for block in sample)
    is_even = sizes[-1 - len(sizes) // 5] <= 2 * sizes[len(sizes) // 5]
    return is_even and count_topics(scene, names) <= len(names) / 10


def count_topics(scene: Scene, headings: list[str]) -> int:
    """How many could head a part of any page, or are labels or questions."""
    mentions = scene.vocabulary.mentions
    return sum(bool(scene.field(text) or "topic" in mentions(text) or text[-1] in "?:") for text in headings)


def _is_heading(node: Node) -> bool:
    return any(outer.tag in HEADINGS or outer.tag == "summary" for outer in node.lineage(3))
