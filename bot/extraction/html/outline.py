"""What a page says of itself: its language, its links, its count of results, and why it may be empty."""

import re
from typing import Literal

from bot.extraction.html.parser import MOUNT_POINTS
from bot.extraction.html.tree import CONTENT, SIDE, Block, Document, Node
from bot.extraction.page import PageLink
from bot.extraction.scene import Scene
from bot.extraction.vocabulary import PageVocabulary

MAX_LINKS = 5000
_LANGUAGE = re.compile(r"\s*([a-zA-Z]{2})(?![a-zA-Z])")
_DIGIT = re.compile(r"\d")
_CONTROLS = frozenset({"a", "label"})
_COUNT = re.compile(r"(?<![\d.,])(?:\d{1,3}(?:[.,' ]\d{3}){1,2}|\d{1,8})(?![.,]?\d)")
_RANGE_BEFORE = re.compile(r"\d ?(?:[-–]|[^\W\d]{1,3}) ?\d[\d.,]* ([^\W\d]{2,3})(?: [^\W\d]+)? $")
_HOST_BEFORE = re.compile(r"\w\.\w+:$")  # its port follows
_FURTHEST_TOTAL = 40  # pieces of text after the list
_LITTLE_TEXT, _SHORT_PAGE = 200, 1500
_CHALLENGE = re.compile(r"captcha|turnstile|cf-chl|challenge-(?:form|running|platform)", re.IGNORECASE)


def language_of(document: Document, vocabulary: PageVocabulary) -> str | None:
    """The page's commonest words decide, as templates often declare English whatever they hold."""
    stated = (document.language, document.meta.get("content-language", ""), document.meta.get("og:locale", ""))
    declared = next((found[1].lower() for text in stated if (found := _LANGUAGE.match(text))), None)
    if declared not in (None, "en"):
        return declared
    counts = vocabulary.common_words(" ".join([piece.text[:200] for piece in document.pieces[:400]]).lower().split())
    best = max(counts, key=counts.__getitem__, default="en")
    return best if counts.get(best, 0) >= (8 + 3 * counts.get("en", 0) if declared else 3) else declared


def links_of(scene: Scene) -> list[PageLink]:
    links: dict[tuple[str, str], PageLink] = {}
    for anchor in scene.document.anchors:
        if url := scene.address(anchor.attributes["href"] or ""):
            text = scene.document.text(anchor, 200) or _caption(scene, anchor)
            in_content = anchor.zone <= SIDE and "sponsored" not in (anchor.attributes.get("rel") or "")
            if in_content or (url, text) not in links:
                links[url, text] = PageLink(url, text, in_content)
            if len(links) == MAX_LINKS:
                break
    return list(links.values())


def stated_total(scene: Scene, blocks: list[Block], shown: int) -> int | None:
    """The 1,234 of "1,234 results", "1–20 of 1,234" or a heading that opens with it."""
    document = scene.document
    in_items = {position for block in blocks for position in range(block.start, block.end)}
    found: list[tuple[int, int]] = []
    for position, piece in enumerate(document.pieces[: blocks[-1].end + _FURTHEST_TOTAL + 1 if blocks else None]):
        if piece.node.zone > SIDE or position in in_items or len(piece.text) > 120 or piece.node.tag in _CONTROLS:
            continue
        if not _DIGIT.search(piece.text):
            continue
        around = piece.node.lineage(3)
        if not _CONTROLS.isdisjoint([node.tag for node in around]) or not _COUNT.search(piece.text):
            continue
        line = next((node for node in reversed(around) if _is_one_line(document, node)), None)
        text = document.text(line) if line else piece.text
        in_heading = scene.heading is not None and scene.heading.holds(piece.node)
        if not in_heading and scene.vocabulary.mentions(text[:90]).isdisjoint(("results", "of")):
            continue
        for number in _COUNT.finditer(text):
            total = int(re.sub(r"\D", "", number[0]))
            rank = _rank_as_total(scene, text, number, in_heading) if total >= shown else 0
            amounts = (amount for amount in scene.quantities(text) if amount.unit) if rank else ()
            if rank and not any(amount.start <= number.start() < amount.end for amount in amounts):
                found.append((rank, total))
    return max(found, key=lambda pair: pair[0])[1] if found else None


def obstacle_of(scene: Scene) -> Literal["login", "captcha", "script"] | None:
    """For a page that has no records."""
    document, vocabulary = scene.document, scene.vocabulary
    content = [piece.text for piece in document.pieces if piece.node.zone is CONTENT]
    length = sum(map(len, content))
    if length > _SHORT_PAGE:
        return None
    headline = vocabulary.mentions(document.title) | vocabulary.mentions(
        document.text(scene.heading) if scene.heading else ""
    )
    said = headline.union(*(vocabulary.mentions(text[:90]) for text in content))
    password = any(node.tag == "input" and node.get("type") == "password" and not node.zone for node in document.nodes)
    links = sum(anchor.zone is CONTENT for anchor in document.anchors)
    if (password and ("login" in headline or links < 6)) or "login_needed" in said:
        return "login"
    widget = any(_CHALLENGE.search(node.names + node.get("src")) for node in document.nodes)
    if "captcha" in headline or (len(document.anchors) < 5 and (widget or "captcha" in said)):
        return "captcha"
    mounts = any(not node.size and (node.get("id") or node.tag) in MOUNT_POINTS for node in document.nodes)
    if length < _LITTLE_TEXT and not links and (mounts or "script_needed" in said or (document.scripts and not length)):
        return "script"
    return None


def _caption(scene: Scene, anchor: Node) -> str:
    nodes = scene.document.under(anchor, 4)
    captions = (node.get(name) for node in nodes for name in ("aria-label", "title", "alt"))
    return " ".join(next(filter(None, captions), "")[:200].split())


def _is_one_line(document: Document, node: Node) -> bool:
    if not 0 < node.size <= 8 or document.chars(node) > 160:
        return False
    return document.pieces[node.start].line == document.pieces[node.end - 1].line


def _rank_as_total(scene: Scene, text: str, number: re.Match[str], in_heading: bool) -> int:
    before, after = text[: number.start()], text[number.end() :]
    vocabulary = scene.vocabulary
    if (span := _RANGE_BEFORE.search(before)) and "of" in vocabulary.says(span[1]):
        return 3
    if "per_page" in vocabulary.mentions(after[:40]) or before.endswith(("-", "–")) or _HOST_BEFORE.search(before):
        return 0
    if "results" in vocabulary.mentions(" ".join(after.split()[:2])):
        return 3 if before.split() and "of" in vocabulary.says(before.split()[-1]) else 2
    if before.rstrip().endswith((":", "(")) and "results" in vocabulary.mentions(" ".join(before.split()[-2:])):
        return 2
    is_year = len(number[0]) == 4 and number[0][:2] in ("19", "20")
    counts_rooms = any(opens and field in ("rooms", "bedrooms") for field, opens, _ in vocabulary.fields_in(after))
    return int(in_heading and not before and after[:1] == " " and not is_year and not counts_rooms)
