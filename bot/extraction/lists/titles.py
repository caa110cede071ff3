"""Finds each card's own link and title. Cards of one list are built alike, so they settle each other's doubts."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from bot.extraction.fields.excerpts import address_of
from bot.extraction.fields.sorts import person_in
from bot.extraction.fields.values import date_in
from bot.extraction.html.tree import HEADINGS, Block, Node
from bot.extraction.scene import Scene, host_of
from bot.extraction.weights import CardLink, CardTitle

_ADDRESS_ATTRIBUTES = ("data-href", "data-url", "data-link")
_SCRIPTED = re.compile(r"""(?:location(?:\.href)? ?= ?|open\()['"]([^'"]+)""")
_WORD = re.compile(r"[^\W\d_]{2}")
_DIGIT = re.compile(r"\d")
_ADDRESS = re.compile(r"(?:https?://|www\.)\S+")
_PRICE = re.compile(r"[€$£] ?\d[\d.,]*|\d[\d.,]* ?€")
_NAMING_TAGS = ("i", "em", "cite")
_RUNNING_ON = "-–—,;:.)]"
_SENTENCE_WORDS = 6
_CAPTIONS = ("alt", "title", "aria-label")
_ELLIPSES = ("...", "…")
_PROSE = 100  # characters
_MOST_NODES = 300
_MOST_FOR_LOOKS = CardTitle.STRESSED + CardTitle.CITED + CardTitle.LONG_ENOUGH
_BEFORE_WORK = 6  # pieces of text
_FURTHEST = 30  # pieces of text that may come before a title

_Style = tuple[int, str, int]  # an element's path and class, and how many like it come before it in its card


@dataclass(slots=True, unsafe_hash=True)
class OwnLink:
    url: str | None
    anchors: list[Node]  # that lead there


def own_links(scene: Scene, blocks: list[Block], shares: dict[str, float]) -> list[OwnLink]:
    targets = [_targets(scene, block) for block in blocks]
    shared = Counter(chain.from_iterable(targets))
    targets = _without_categories(scene, blocks, targets, shared)
    scores = [
        {url: _link_score(scene, url, nodes, shared, shares) for url, nodes in anchors.items()} for anchors in targets
    ]
    sections = Counter(section_of(max(score, key=score.__getitem__)) for score in scores if score)
    links = []
    for block, anchors, score in zip(blocks, targets, scores, strict=True):
        score = {
            url: own + CardLink.USUAL_FOLDER * sections[section_of(url)] / len(blocks) for url, own in score.items()
        }
        best = max(score, key=score.__getitem__, default=None)
        links.append(OwnLink(best, anchors[best]) if best else OwnLink(_scripted_link(scene, block), []))
    return links


def _without_categories(
    scene: Scene, blocks: list[Block], targets: list[dict[str, list[Node]]], shared: Counter[str]
) -> list[dict[str, list[Node]]]:
    """A category that only one card has looks like those that many share, and is in their folder."""

    def style(url: str, anchor: Node) -> tuple[object, ...]:
        return section_of(url), anchor.path, anchor.kind, anchor.parent and anchor.parent.kind

    balance: Counter[tuple[object, ...]] = Counter()
    for anchors in targets:
        for url, nodes in anchors.items():
            balance[style(url, nodes[0])] += 1 if shared[url] > 2 else -1

    def is_category(block: Block, url: str, anchor: Node) -> bool:
        is_rare = shared[url] <= 2 and balance[style(url, anchor)] > 0 and all(section_of(url))
        return is_rare and host_of(url) == scene.host and anchor.start > block.start and not _is_headline(scene, anchor)

    return [
        {url: nodes for url, nodes in anchors.items() if len(nodes) > 1 or not is_category(block, url, nodes[0])}
        for block, anchors in zip(blocks, targets, strict=True)
    ]


@lru_cache(maxsize=1024)
def section_of(link: str | None) -> tuple[str, str]:
    """The host, and the folder if there is one."""
    folders = (link or "").partition("?")[0].rstrip("/").split("/")[3:-1]
    return host_of(link or ""), folders[0] if folders else ""


def text_shares(scene: Scene, blocks: list[Block]) -> dict[str, float]:
    """For each text that recurs, the share of the blocks that have it."""
    pieces = scene.document.pieces
    texts = Counter(chain.from_iterable({piece.text for piece in pieces[block.start : block.end]} for block in blocks))
    return {text: count / len(blocks) for text, count in texts.items() if count > 1}


def titles_of(scene: Scene, blocks: list[Block], links: list[OwnLink], shares: dict[str, float]) -> list[Node | None]:
    common = {text: share for text, share in shares.items() if share * len(blocks) > 2.5}
    choices = [_candidates(scene, block, link, common, shares) for block, link in zip(blocks, links, strict=True)]
    wins = Counter(max(found, key=lambda candidate: candidate[0])[1] for found in choices if found)
    titles: list[Node | None] = []
    for found, link in zip(choices, links, strict=True):
        best = (
            max(found, key=lambda rival: rival[0] + CardTitle.VOTE * wins[rival[1]] / len(blocks))[2] if found else None
        )
        inner = (anchor for anchor in link.anchors if best and best.tag in HEADINGS and best.holds(anchor))
        titles.append(next((anchor for anchor in inner if anchor.size), best))
    return titles


def unbadged(scene: Scene, title: Node | None) -> Node | None:
    """The name alone, where a heading also holds a badge such as "Fully booked"."""
    if title is None or not 1 < title.size <= 4:
        return title
    document = scene.document

    def is_badge(at: int) -> bool:
        around = (node for node in document.pieces[at].node.lineage(2) if node.size == 1)
        if at > title.start and document.pieces[at].node is not title and _PRICE.fullmatch(document.pieces[at].text):
            return True
        return any("tags" in scene.vocabulary.named(node.names) or "label-" in node.names for node in around)

    names = [at for at in range(title.start, title.end) if not is_badge(at)]
    if len(names) != 1:
        return title
    node = document.pieces[names[0]].node
    return node if node.size == 1 else document.node_of(names[0])


def title_text(scene: Scene, block: Block, title: Node) -> str:
    """A title that is cut short is often whole in a tooltip."""
    text = scene.document.text(title)
    if text.endswith(_ELLIPSES) and (start := text.rstrip(".… ")):
        captions = _captions(scene.document.inside(block, _MOST_NODES))
        return next((caption for caption in captions if caption.startswith(start) and caption != text), text)
    return text


def _targets(scene: Scene, block: Block) -> dict[str, list[Node]]:
    anchors: dict[str, list[Node]] = defaultdict(list)
    for anchor in scene.document.anchors_in(block):
        if (url := address_of(scene, anchor)) and url.startswith("http"):
            anchors[url] += [anchor] if not _is_incidental(scene, anchor, url) else []
    return {url: nodes for url, nodes in anchors.items() if nodes}


def _is_incidental(scene: Scene, anchor: Node, url: str) -> bool:
    """An icon that leads to another site, a word in brackets, or a link in the middle of prose."""
    document = scene.document
    if not anchor.size:
        return host_of(url) != scene.host and not any(node.tag == "img" for node in document.under(anchor, 4))
    if anchor.start and document.pieces[anchor.start - 1].text[-1] in "[(":
        text = document.text(anchor)
        return document.pieces[anchor.start - 1].line == document.pieces[anchor.start].line and not _is_more(
            scene, text
        )
    return document.is_in_sentence(anchor) and anchor.parent is not None and document.chars(anchor.parent) > _PROSE


def _is_more(scene: Scene, text: str) -> bool:
    said = scene.vocabulary.says(text)
    return "chore" in said and "document" not in said


def _is_caption(text: str, shares: dict[str, float]) -> bool:
    """One word that several cards put on a link, such as "Slides"."""
    return text in shares and " " not in text


def _link_score(scene: Scene, url: str, anchors: list[Node], shared: Counter[str], shares: dict[str, float]) -> float:
    document, vocabulary = scene.document, scene.vocabulary
    headline = stressed = False
    longest = 0
    for node in anchors:
        headline = headline or _is_headline(scene, node)
        stressed = stressed or _is_stressed(scene, node)
        longest = max(longest, document.chars(node))
    chore = longest < 30 and any("chore" in vocabulary.mentions(document.text(node, 40)) for node in anchors)
    chore |= not headline and len(anchors) == 1 and _is_caption(document.text(anchors[0], 40), shares)
    host, folder = section_of(url)
    score = CardLink.HEADLINE * headline + CardLink.STRESSED * stressed + CardLink.SAME_SITE * (host == scene.host)
    score += CardLink.EACH_TIME * min(len(anchors), CardLink.MOST_TIMES)
    score += CardLink.EACH_CHARACTER * min(longest, CardLink.MOST_CHARACTERS)
    score -= CardLink.CONTROL * chore + CardLink.PERSON * ("person" in vocabulary.named(folder))
    return score - CardLink.SHARED * (shared[url] > 2)


def _scripted_link(scene: Scene, block: Block) -> str | None:
    nodes = scene.document.inside(block, 5)
    given = [node.get(name) for node in nodes for name in _ADDRESS_ATTRIBUTES]
    given += [found[1] for node in nodes if (found := _SCRIPTED.search(node.get("onclick")))]
    return next(filter(None, map(scene.address, given)), None)


def _is_headline(scene: Scene, anchor: Node) -> bool:
    for node in anchor.lineage(3):
        if node.size <= anchor.size + 2 and (node.tag in HEADINGS or _is_named_title(scene, node)):
            return True
    return not HEADINGS.isdisjoint([node.tag for node in scene.document.under(anchor, 30)])


def _is_named_title(scene: Scene, node: Node) -> bool:
    return node.attributes.get("itemprop") == "name" or "title" in scene.vocabulary.named(node.names)


def _is_stressed(scene: Scene, node: Node) -> bool:
    return node.tag in ("b", "strong") or "stressed" in scene.vocabulary.named(node.names)


def _captions(nodes: list[Node]) -> list[str]:
    given = (node.attributes.get(name) for node in nodes if node.tag in ("a", "img") for name in _CAPTIONS)
    return [" ".join(caption[:300].split()) for caption in given if caption]


def _candidates(
    scene: Scene, block: Block, link: OwnLink, common: dict[str, float], shares: dict[str, float]
) -> list[tuple[float, _Style, Node]]:
    """`common` is the share of the cards that a text is in."""
    document, anchors = scene.document, link.anchors
    nodes = document.inside(block, _MOST_NODES)
    if (
        block.end > block.start
        and (opener := document.pieces[block.start].node).size > 1
        and opener.tag not in (*HEADINGS, "a")
    ):
        nodes.insert(0, document.node_of(block.start))
    captions = _captions([inner for anchor in anchors[:4] for inner in document.under(anchor, 6)])
    link_ends = {
        at: anchor.end for anchor in reversed(anchors) for at in range(anchor.start, anchor.end)[: _FURTHEST + 1]
    }
    seen: dict[tuple[int, str], int] = defaultdict(int)
    work = _work_in(scene, block)
    found, best, named_by = [], CardTitle.LEAST, scene.vocabulary.named
    for node in nodes:
        if not 0 < (size := node.size) <= 6:
            continue
        if (distance := node.start - block.start) > _FURTHEST:
            break
        concepts, is_link = named_by(node.names), node in anchors
        heading, named = node.tag in HEADINGS, "title" in concepts or node.attributes.get("itemprop") == "name"
        named |= node.tag == "summary" and not distance
        if not (heading or named or size == 1 or is_link) or document.chars(node) > 250:
            continue
        text = document.text(node)
        has_words = _WORD.search(text) is not None
        if not (has_words or heading or is_link) or text[-1] == ":":
            continue
        style = (node.path, node.attributes.get("class") or "")
        seen[style] += 1
        linked = link_ends.get(node.start, 0) >= node.end
        if linked and distance and not heading:
            is_value = block.first.tag in HEADINGS and document.pieces[node.start - 1].text[-1] == ":"
            if is_value or _is_caption(text, shares) or _ADDRESS.fullmatch(text):
                linked = is_link = False
        score = CardTitle.HEADING - CardTitle.EACH_RANK * int(node.tag[1]) if heading else 0
        score += CardTitle.NAMED * named + CardTitle.LINKED * linked + CardTitle.WORK * (node is work)
        if score + _MOST_FOR_LOOKS < best - CardTitle.VOTE and not is_link and text not in captions:
            continue
        score += CardTitle.WHOLE_LINK * (is_link and size == 1) + CardTitle.STRESSED * _is_stressed(scene, node)
        score += CardTitle.LONG_ENOUGH * min(len(text) / 30, 1) + CardTitle.CAPTION * (text in captions)
        score -= CardTitle.EACH_PIECE * (size - 1) + CardTitle.EACH_BEFORE * min(distance, CardTitle.MOST_BEFORE)
        score -= CardTitle.TOO_LONG * (len(text) > 150) + CardTitle.NO_WORDS * (not has_words)
        if not heading:
            score += CardTitle.CITED * (node.tag in _NAMING_TAGS) - CardTitle.RUNS_ON * (text[0] in _RUNNING_ON)
            score -= CardTitle.SENTENCE * (not linked and text[-1] == "." and text.count(" ") > _SENTENCE_WORDS)
            score -= CardTitle.LABELLED * (not linked and scene.field(text.partition(": ")[0]) is not None)
            if (share := common.get(text, 0)) > 0.4:
                score -= CardTitle.IN_MOST_CARDS if share > 0.8 else CardTitle.IN_MANY_CARDS
        if score > best - CardTitle.VOTE:
            is_other = "chore" in scene.vocabulary.says(text) or _is_amount_or_date(scene, text)
            score -= CardTitle.CONTROL_OR_AMOUNT * is_other
            found.append((score, (*style, seen[style]), node))
            best = max(best, score)
    return found


def _work_in(scene: Scene, block: Block) -> Node | None:
    """The italics of an entry that gives a date, a person and then what they present."""
    pieces = scene.document.pieces[block.start : min(block.end, block.start + _BEFORE_WORK)]
    at = next((at for at, piece in enumerate(pieces) if piece.node.tag in _NAMING_TAGS), 0)
    if at < 2 or " " not in pieces[at].text or not date_in(scene, pieces[0].text[:40]):
        return None
    is_headed = any(node.tag in HEADINGS for piece in pieces[1:at] for node in piece.node.lineage(2))
    is_aside = pieces[at].text[0] == "(" or pieces[at].text[-1] == "."
    is_presented = any(person_in(scene, piece.text) for piece in pieces[1:at])
    return pieces[at].node if is_presented and not (is_headed or is_aside) else None


def _is_amount_or_date(scene: Scene, text: str) -> bool:
    if len(text) > 30 or not _DIGIT.search(text):
        return False
    if date_in(scene, text) == text:
        return True
    return 2 * sum(found.end - found.start for found in scene.quantities(text) if found.unit) > len(text)
