"""Finds the link to a list's next page."""

import re
from collections import defaultdict

from bot.extraction.html.tree import FOREIGN, Document, Node
from bot.extraction.page import PageLink
from bot.extraction.scene import Scene, host_of
from bot.language.memo import remembering

_FORWARD = frozenset({">", "›", "→", "❯", "▶", "►", "▸", "⟩", "〉", "＞", "->", "⇒", "➔", "⟶", "➜", "﹥"})
_FAR_FORWARD = frozenset({"»", ">>", "››", "≫"})
_NUMBER = re.compile(r"[\[(]?(?:[^\W\d]{3,8} )?(\d{1,5})[\]).,]?")
_DIGITS = re.compile(r"\d+")
_PAGE_IN_URL = re.compile(r"(?:[?&;](?:p|pn|pg)=|(?:page|pagina|seite|pag)[a-z_]{0,8}[=/_-]?)(\d{1,5})(?!\d)", re.I)
_SORTING = re.compile(r"[?&]((?:sort|order|orden)\w*=[^&]*)", re.IGNORECASE)
_DATED = re.compile(r"calend[ae]r|kalender|[?&](?:month|date|day|week|year|mes|monat)=", re.IGNORECASE)
_names_an_address = remembering(re.compile(r"data-(?=[a-z-]*$).*?(?:href|url|link|next)").match)
_PICTURE_NAME = re.compile(r"(?<![^/])([^/]*)\.(?:gif|png|svg|jpg)")
_ONWARD = frozenset({"next", "more"})
_ENOUGH = 3
_YEARS = range(1800, 2100)  # a run of these is an archive's, and no pager


def next_page(scene: Scene) -> str | None:
    """Each kind of sign adds to an address's score, so that a "next" which the numbers confirm beats a carousel's."""
    signs: dict[str, dict[str, float]] = defaultdict(dict)
    if (stated := scene.address(scene.document.relations.get("next", ""))) and stated != scene.url:
        signs[stated]["head"] = 4
    numbered: dict[int, tuple[int, str]] = {}
    for successor in _successors(scene):
        signs[successor]["address"] = 1.5
    document = scene.document
    pieces, offsets = document.pieces, document.offsets
    for anchor in document.anchors:
        if anchor.size > 3 or offsets[anchor.end] - offsets[anchor.start] > 45:
            continue
        text = pieces[anchor.start].text if anchor.size == 1 else document.text(anchor, 60)
        found, may_lead_on = _NUMBER.fullmatch(text), _may_lead_on(scene, anchor, text)
        if not (found or may_lead_on) or (url := scene.target(anchor)) is None:
            continue
        if found and (int(found[1]) not in _YEARS or page_number(url) == int(found[1])):
            numbered[anchor.start] = (int(found[1]), url)
        if not may_lead_on:
            continue
        for sign, weight in _signs(scene, anchor, text).items():
            signs[url][sign] = max(weight, signs[url].get(sign, weight))
    for url in _after_current(scene, numbered):
        signs[url]["number"] = 3.5
    scores = {url: sum(found.values()) + _by_address(scene, url) for url, found in signs.items()}
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best] >= _ENOUGH else None


def _successors(scene: Scene) -> set[str]:
    """This page's address with the next number: in a link with any words, a hidden one, or a button's data."""
    document = scene.document
    given = [link.attributes["href"] or "" for link in document.anchors] + document.hidden_links
    buttons = [node for node in document.nodes if node.tag == "button" or "more" in node.names]
    given += [url for node in buttons for name, url in node.attributes.items() if url and _names_an_address(name)]
    number, listing = page_number(scene.url) + 1, _without_page(scene.url)
    digits = str(number)
    urls = [scene.address(reference) for reference in given if digits in reference and _may_number(reference.lower())]
    return {url for url in urls if url and page_number(url) == number and _without_page(url) == listing}


def _may_number(address: str) -> bool:
    return "pag" in address or "seite" in address or "p=" in address or "pn=" in address or "pg=" in address


def _without_page(url: str) -> list[str]:
    return sorted(re.findall(r"[^/?&;]+", _PAGE_IN_URL.sub("", url.partition("//")[2])))


def _steps_on(here: str, there: str) -> bool:
    """Whether two addresses differ in one number that grows, as offsets do, or the second only adds one."""
    numbers, later = _DIGITS.findall(here), _DIGITS.findall(there)
    if len(later) == len(numbers) + 1:
        return there.startswith(here.rpartition(".htm")[0] or here.rstrip("/")) and len(there) < len(here) + 20
    changed = [(old, new) for old, new in zip(numbers, later, strict=False) if old != new]
    is_alike = len(changed) == 1 and _DIGITS.split(here) == _DIGITS.split(there)
    return is_alike and (len(changed[0][0]), changed[0][0]) < (len(changed[0][1]), changed[0][1])


def _may_lead_on(scene: Scene, anchor: Node, text: str) -> bool:
    """A quick look that rules out most of a page's links."""
    vocabulary = scene.vocabulary
    if len(text) <= 3 or not _ONWARD.isdisjoint(vocabulary.mentions(text)):
        return True
    if "next" in vocabulary.named(anchor.names) or (anchor.parent and "next" in vocabulary.named(anchor.parent.names)):
        return True
    return "rel" in anchor.attributes and "next" in anchor.get("rel").lower()


def _signs(scene: Scene, anchor: Node, text: str) -> dict[str, float]:
    vocabulary = scene.vocabulary
    inner = scene.document.under(anchor, 5)
    tips = [tip for node in inner for name in ("aria-label", "title", "alt") if (tip := node.attributes.get(name))]
    said = frozenset().union(*[vocabulary.says(_DIGITS.sub("", words)) for words in (text, *tips) if words])
    named = frozenset().union(*map(vocabulary.named, _names_of(anchor, inner)))
    signs: dict[str, float] = {}
    if "next" in anchor.get("rel").lower().split():
        signs["rel"] = 4
    if "next" in said or "more" in said:
        signs["word"] = 4 if "next" in said else 2
    elif any(len(words) < 30 and "next" in vocabulary.mentions(words) for words in (text, *tips)):
        signs["word"] = 1.5
    if text in _FORWARD or text in _FAR_FORWARD:
        signs["arrow"] = 2.5 if text in _FORWARD else 1.5
    if "next" in named and (len(text) < 25 or signs):
        signs["name"] = 2.5
    if not signs:
        return signs
    context = frozenset().union(*(vocabulary.named(node.names) for node in anchor.lineage(5)))
    mentioned = frozenset().union(*map(vocabulary.mentions, (text, *tips)))
    if "pager" in context:
        signs["pager"] = 1
    elif "carousel" in context or anchor.zone is FOREIGN:
        signs["carousel"] = -4
    if "calendar" in context or "not_a_page" in mentioned:
        signs["calendar"] = -8
    goes_back = "last" in said or ("previous" in said and "next" not in said)
    if "disabled" in named or anchor.get("aria-disabled") == "true" or goes_back:
        signs["off"] = -8
    elif "last" in named and "next" not in said | named:
        signs["off"] = -3
    return signs


def _names_of(anchor: Node, inner: list[Node]) -> list[str]:
    """Of a link, its own wrapper, and its icons and pictures."""
    names = [node.names for node in inner]
    if anchor.parent and anchor.parent.end_anchor - anchor.parent.first_anchor == 1:
        names.append(anchor.parent.names)
    for node in inner:
        if (source := node.attributes.get("src")) and (found := _PICTURE_NAME.search(source[-80:])):
            names.append(found[1])
        if icon := node.attributes.get("data-icon"):
            names.append(icon)
    return names


def _after_current(scene: Scene, numbered: dict[int, tuple[int, str]]) -> list[str]:
    """The link numbered one above the current page, which is the number that is marked or is not a link."""
    pieces = scene.document.pieces
    found = []
    for position, (number, url) in numbered.items():
        if not _DIGITS.search(url.partition("//")[2].partition("/")[2]) or number < 2:
            continue
        before = position - 1
        while before > max(position - 3, 0) and not any(map(str.isalnum, pieces[before].text)):
            before -= 1
        numbers = _DIGITS.findall(pieces[before].text) if before >= 0 and len(pieces[before].text) < 20 else []
        around = frozenset().union(*(scene.vocabulary.named(node.names) for node in pieces[position].node.lineage(6)))
        if "calendar" in around or any(
            node.tag == "td" and _is_week(scene.document, node) for node in pieces[position].node.lineage(3)
        ):
            continue
        if numbers and numbers[-1] == str(number - 1):
            if before not in numbered or _is_marked(scene, pieces[before].node):
                found.append(url)
        elif "pager" in around and number == page_number(scene.url) + 1:
            found.append(url)
    if found:
        return found[:1]
    current = page_number(scene.url)
    return [url for number, url in numbered.values() if number == current + 1 == page_number(url)][:1]


def _is_week(document: Document, cell: Node) -> bool:
    row = cell.parent
    return bool(
        row and row.parent and len(document.children(row, 8)) == 7 and len(document.children(row.parent, 4)) == 4
    )


def _is_marked(scene: Scene, node: Node) -> bool:
    own = (outer for outer in node.lineage(3) if outer.size <= 2)
    return any(outer.get("aria-current") or "current" in scene.vocabulary.named(outer.names) for outer in own)


@remembering
def page_number(url: str) -> int:
    found = _PAGE_IN_URL.findall(url)
    return int(found[-1]) if found else 1


def last_page_number(url: str, links: list[PageLink]) -> int:
    """The highest page of this list that a numbered link names."""
    listing = _without_page(url)
    numbered = (link.url for link in links if link.text.isdecimal() and link.text == str(page_number(link.url)))
    return max((page_number(each) for each in numbered if _without_page(each) == listing), default=0)


def _by_address(scene: Scene, url: str) -> float:
    score = 0.0
    if host_of(url) != scene.host:
        score -= 1.5
    if _DATED.search(url) and not _DATED.search(scene.url):
        score -= 8
    here, there = page_number(scene.url), page_number(url)
    if there == here + 1:
        score += 1.5
    elif _SORTING.findall(url) != _SORTING.findall(scene.url) and _DIGITS.findall(url) == _DIGITS.findall(scene.url):
        score -= 8
    elif _PAGE_IN_URL.search(url) and _PAGE_IN_URL.search(scene.url):
        score -= 2 * (there < here)
    elif _steps_on(scene.url, url):
        score += 1
    return score
