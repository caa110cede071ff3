"""HTML to a `Document`, within limits that keep time and memory linear."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate, count
from sys import intern

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from bot.extraction.html.forms import forms_in
from bot.extraction.html.limits import tamed
from bot.extraction.html.tree import HEADINGS, SIDE, Document, Node, Piece
from bot.language.memo import remembering

MAX_CHARS = 8_000_000
MAX_NODES = 120_000
MAX_DEPTH = 200
MAX_PIECE_CHARS = 2000
_MAX_RAW_CHARS = 4 * MAX_PIECE_CHARS

MOUNT_POINTS = frozenset({"app", "root", "__next", "__nuxt", "app-root", "application"})  # where scripts draw a page

_NO_EVENTS = LexborDocumentOptions.WO_EVENTS  # or each selected option sets off a search of its whole list
_UNSEEN = frozenset({"script", "style", "noscript", "template", "select", "textarea", "datalist", "title", "-comment"})
_OPAQUE = frozenset({"svg", "iframe", "object", "video", "audio", "canvas", "math"})
_INLINE = frozenset(
    {"a", "abbr", "b", "bdi", "big", "cite", "code", "data", "del", "em", "font", "i", "img", "ins", "label", "mark"}
    | {"meta", "nobr", "s", "small", "span", "strike", "strong", "sub", "sup", "svg", "time", "u", "wbr"}
)
_NAMING = frozenset(
    {"id", "data-testid", "data-test", "data-test-id", "data-cy", "data-automation", "data-automation-id"}
    | {"data-qa", "data-qa-id", "data-at", "data-e2e", "data-hook", "data-component", "data-field"}
)
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|(?:font-size|opacity)\s*:\s*0(?:px)?\s*(?:;|$)")
_HIDING_CLASSES = frozenset({"hidden", "hide", "d-none", "is-hidden", "u-hidden", "invisible", "ng-hide", "sortkey"})
_SHOWN_WHEN_WIDE = re.compile(r"\bd-(?:sm|md|lg|xl)-(?!none)|:(?:block|flex|inline|grid|table)")
_HIDING_RULE = re.compile(r"\s*(?:\.[\w-]+\s*,\s*)*\.[\w-]+\s*")
_FOLDED = re.compile(r"(?<![a-z])tabs?[-_]{0,2}(?:pane|content|body)|accordion", re.IGNORECASE)
_FOOTNOTE_MARK = re.compile(r"\[.*\]|[*†‡§]+")
_PERMALINK_SIGNS = frozenset("#¶§🔗")
_PAGER = re.compile("pag(?:er|in)|next|more", re.IGNORECASE)
_NO_DIGITS = str.maketrans("", "", "0123456789")
_SMALL_SHEET = 4000
_MOST_LINES = 2000  # of preformatted text
_GAP = re.compile(r"(?<=[^\s:])[ \t]{2,200}(?=\S)")  # between its columns
_INVISIBLE = re.compile("[\u200b\u200e\u200f\ufeff\xad\x00]")


def parse(html: str) -> Document:
    tree = LexborHTMLParser(tamed(html[:MAX_CHARS].encode(errors="replace")), options=_NO_EVENTS)
    document = Document(forms=forms_in(tree))
    sheet = _read_head(tree, document)
    if body := tree.body or tree.root:
        _Builder(document, _hiding_classes(sheet)).walk(body)
    count_characters(document)
    document.is_cut = len(html) > MAX_CHARS or len(document.nodes) >= MAX_NODES
    return document


def count_characters(document: Document) -> None:
    document.offsets = [0, *accumulate([len(piece.text) for piece in document.pieces])]


def tidy_text(text: str) -> str:
    return " ".join((text if text.isascii() else _INVISIBLE.sub("", text)).split())


def _read_head(tree: LexborHTMLParser, document: Document) -> str:
    """Notes what the page states for machines, and gives the start of its style sheets."""
    sheet = ""
    document.language = (tree.root and tree.root.attributes.get("lang")) or ""
    for element in tree.css("title, meta, link[rel], base, script, style"):
        attributes, tag = element.attributes, element.tag
        if tag == "script":
            if text := element.text():
                document.scripts.append(((attributes.get("type") or "").lower(), text))
        elif tag == "style":
            sheet += element.text() if len(sheet) <= _SMALL_SHEET else ""
        elif tag == "title":
            if element.parent and element.parent.tag != "svg":
                document.title = document.title or tidy_text(element.text()[:MAX_PIECE_CHARS])
        elif tag == "meta":
            name = attributes.get("property") or attributes.get("name") or attributes.get("http-equiv")
            if not name and element.parent and element.parent.tag == "head" and attributes.get("itemprop"):
                name = f"product:{attributes['itemprop']}"
            if name and (content := attributes.get("content")):
                document.meta.setdefault(name.lower(), tidy_text(content[:MAX_PIECE_CHARS]))
        elif address := attributes.get("href"):
            for relation in (attributes.get("rel") or "base").lower().split():
                document.relations.setdefault(relation, address)
    return sheet


def _hiding_classes(sheet: str) -> frozenset[str]:
    """Only a short, plain style sheet can be understood without a browser."""
    if len(sheet) > _SMALL_SHEET or "@media" in sheet:
        return _HIDING_CLASSES
    rules = (rule.partition("{") for rule in sheet.split("}"))
    selectors = [chosen for chosen, _, style in rules if _HIDING_STYLE.search(style) and _HIDING_RULE.fullmatch(chosen)]
    return _HIDING_CLASSES | {name.strip()[1:] for chosen in selectors for name in chosen.split(",")}


class _Builder:
    """`walk` runs for every node of every page, so it is written for few calls."""

    def __init__(self, document: Document, hiding_classes: frozenset[str]) -> None:
        self._document, self._hiding_classes = document, hiding_classes

    def walk(self, body: LexborNode) -> None:  # noqa: C901
        nodes, pieces, anchors = self._document.nodes, self._document.pieces, self._document.anchors
        tags: dict[int, str] = {}
        read_classes = _class_reader(self._hiding_classes)
        paths: dict[tuple[int, str], int] = defaultdict(count(1).__next__)
        node = Node("body", body.attributes, None, 0, 0, 0, 0, 0)
        nodes.append(node)
        resume: list[tuple[LexborNode | None, Node]] = []
        source, line, spaced = body.first_child, 0, False
        unbroken: Piece | None = None  # the last piece, until a tag opens or closes
        while True:
            if source is None:
                source, outer = resume.pop() if resume else (None, None)
                if outer is not node:
                    node.end = end = len(pieces)
                    node.size, node.end_anchor, node.end_index = end - node.start, len(anchors), len(nodes)
                    if node.tag not in _INLINE:
                        line += 1
                    unbroken = None
                if outer is None:
                    return
                node = outer
                continue
            if (tag := tags.get(source.tag_id)) is None:
                tag = tags[source.tag_id] = intern(source.tag or "-comment")
            if tag == "-text":
                raw = source.text_content or ""
                if raw.isspace() or not (text := tidy_text(raw[:_MAX_RAW_CHARS])[:MAX_PIECE_CHARS]):
                    spaced = True
                elif node.tag == "pre":
                    for each in filter(None, map(tidy_text, _GAP.sub(" | ", raw).splitlines()[:_MOST_LINES])):
                        line += 1
                        pieces.append(Piece(each[:MAX_PIECE_CHARS], node, line, True))
                else:
                    spaced = spaced or raw[0].isspace()
                    if unbroken and len(unbroken.text) < MAX_PIECE_CHARS:
                        unbroken.text += " " * spaced + text  # only a comment came between
                    else:
                        pieces.append(unbroken := Piece(text, node, line, spaced))
                    spaced = raw[-1].isspace()
            elif tag not in _UNSEEN and not ((tag == "sup" or node.tag in HEADINGS) and _is_mark(source, tag)):
                names, kind, is_hidden = "", "", False
                if attributes := source.attributes:
                    if names := attributes.get("class") or "":
                        kind, is_hidden = read_classes(names)
                    if is_hidden or "style" in attributes or "hidden" in attributes:
                        is_hidden = tag != "meta" and _is_hidden(attributes, by_class=is_hidden)
                    if is_hidden and not _is_folded(source, attributes):
                        self._note_pager(source, attributes)
                        source = source.next
                        continue
                    if not _NAMING.isdisjoint(attributes):
                        for key in attributes:
                            if key in _NAMING and attributes[key]:
                                names += f" {attributes[key]}"
                if (index := len(nodes)) >= MAX_NODES:
                    source = None
                    continue
                resume.append((source.next, node))
                if (depth := node.depth + 1) <= MAX_DEPTH or (tag == "a" and depth == MAX_DEPTH + 1):
                    path = paths[node.path, tag]
                    node = Node(tag, attributes, node, index, path, depth, len(pieces), len(anchors), names, kind)
                    nodes.append(node)
                    if tag == "a" and attributes.get("href"):
                        anchors.append(node)
                    if is_hidden:
                        node.zone = SIDE
                    if tag not in _INLINE:
                        line += 1
                else:
                    line += 1
                unbroken = None
                if tag not in _OPAQUE:
                    source = source.first_child
                    continue
                if tag == "svg":
                    _name_icon(source, attributes)
                source = None
                continue
            source = source.next

    def _note_pager(self, hidden: LexborNode, attributes: dict[str, str | None]) -> None:
        if _PAGER.search(f"{attributes.get('class')} {attributes.get('id')} {attributes.get('rel')}"):
            self._document.hidden_links += (link.attributes["href"] or "" for link in hidden.css("a[href]")[:20])


@lru_cache(maxsize=4)
def _class_reader(hiding_classes: frozenset[str]) -> Callable[[str], tuple[str, bool]]:
    """Tells the kind of element that its classes make it, and whether they hide it."""

    def read(classes: str) -> tuple[str, bool]:
        hide = not hiding_classes.isdisjoint(classes.split()) and not _SHOWN_WHEN_WIDE.search(classes)
        return classes[:80].strip().partition(" ")[0].translate(_NO_DIGITS), hide

    return remembering(read)


def _is_hidden(attributes: dict[str, str | None], *, by_class: bool) -> bool:
    if "hidden" in attributes:
        return not (attributes.get("id") or "").startswith("S:")  # React streams content in this way
    if (style := (attributes.get("style") or "").lower()) and (hiding := _HIDING_STYLE.search(style)):
        fades_in = hiding[0].startswith("opacity") and ("transform" in style or "transition" in style)
        return not fades_in and attributes.get("id") not in MOUNT_POINTS
    return by_class


def _is_mark(element: LexborNode, tag: str) -> bool:
    """A footnote's mark, or the sign by which a heading links to itself."""
    if tag == "sup":
        return _is_footnote_mark(element)
    return tag == "a" and element.text(strip=True) in _PERMALINK_SIGNS


def _is_footnote_mark(raised: LexborNode) -> bool:
    inner = raised.first_child
    is_jump = inner is not None and inner.tag == "a" and (inner.attributes.get("href") or "").startswith("#")
    return is_jump or _FOOTNOTE_MARK.fullmatch(raised.text(strip=True)[:60]) is not None


def _is_folded(element: LexborNode, attributes: dict[str, str | None]) -> bool:
    """A tab or a section that one click opens is part of the page."""
    names = f"{attributes.get('class')} {attributes.get('id')}"
    if attributes.get("role") == "tabpanel" or _FOLDED.search(names):
        return True
    before = element.prev if attributes.get("id") else None
    before = before.prev if before is not None and before.tag == "-text" else before
    return before is not None and any(
        button.attributes["aria-controls"] == attributes["id"] for button in before.css("button[aria-controls]")
    )


def _name_icon(icon: LexborNode, attributes: dict[str, str | None]) -> None:
    """A drawing's name is in its children."""
    child = icon.first_child
    while child is not None and child.tag in ("-text", "-comment"):
        child = child.next
    if child is not None and child.tag == "title":
        attributes["title"] = tidy_text(child.text()[:100])
    elif child is not None and child.tag == "use":
        address = child.attributes.get("href") or child.attributes.get("xlink:href") or ""
        attributes["data-icon"] = address.rpartition("#")[2]
