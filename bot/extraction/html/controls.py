"""Finds a page's ways on besides its links and its pager: a refresh, "load more", search forms and neighbours."""

import re
from collections import Counter
from dataclasses import replace
from urllib.parse import parse_qsl, urlencode

from bot.extraction.html.pager import page_number
from bot.extraction.html.tree import CONTENT, FOREIGN, SIDE, Node
from bot.extraction.navigation import Control, Navigation, PageForm
from bot.extraction.scene import Scene, host_of
from bot.language.pages.navigation import NavigationWords, navigation_words

_REFRESH = re.compile(r"""\s*(\d{0,5})[\d.]*\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE)
_LONGEST_REFRESH = 30  # seconds; a page that waits longer is meant to be read
_ADDRESS_ATTRIBUTE = re.compile(r"(?:data-)?hx-get|formaction|data-.*(?:href|url|link|next|endpoint|src|path|action).*")
_PAGE_ATTRIBUTE = re.compile(r"data-(?:(next)-?|current-?)?(page|offset|start|skip)")
_ADDRESS = re.compile(r"(?:https?://|\.{0,2}/|\?|[\w-]+[./?])[^\s{}<>]*")
_QUOTED_ADDRESS = re.compile(r"""["']((?:https?://|/|\?)[^\s"'<>]{2,300})["']""")
_PAGED = re.compile(r"[?&](?:p|pg|pag\w{0,8}|seite|offset|start|skip|from|after|cursor)=", re.IGNORECASE)
_SCRIPTED_ADDRESS = re.compile(r"""["'`](/[\w./?&=-]{1,200}[?&](page|p|paged))=(?:["']\s*\+|\$\{)""")
_MARKERS = frozenset({"data-next-page", "data-next-url", "data-next-page-url", "data-next", "data-infinite-scroll"})
_TOGGLES = frozenset({"aria-expanded", "data-toggle", "data-bs-toggle", "disabled"})
_LONGEST_LABEL = 45
_MOST_ALIKE = 2  # a control may stand above and below its list; more belong to single items
_BARE_CHARS, _BARE_LINKS, _NOTICE_CHARS = 400, 3, 2500
_MOST_FRAMES = 3
_BACKWARD, _FORWARD = ("«", "‹", "←", "<"), ("»", "›", "→", ">")


def navigation_of(scene: Scene, *, item: bool) -> Navigation:
    """An `item` was reached as one, so no list is sought on it."""
    document = scene.document
    if item:
        return Navigation(_refresh_url(scene), neighbours=_neighbours(scene))
    forms = [replace(form, action=url) for form in document.forms if (url := _action(scene, form))]
    sources = (node.get("src") for node in document.nodes if node.tag in ("iframe", "frame") and not node.zone)
    content = [piece.text for piece in document.pieces if piece.node.zone is CONTENT]
    words, is_short = navigation_words(scene.vocabulary.lexicon), sum(map(len, content)) < _NOTICE_CHARS
    # "No items in your cart" says nothing of the list.
    sentences = [concepts for text in content if is_short and "deed" not in (concepts := words.mentions(text))]
    said = frozenset[str]().union(*sentences)
    return Navigation(
        refresh_url=_refresh_url(scene),
        control=_control(scene, forms),
        forms=tuple(form for form in forms if (form.boxes or form.choices) and not _acts(scene, form)),
        frames=tuple(filter(None, map(scene.address, sources)))[:_MOST_FRAMES],
        neighbours=_neighbours(scene),
        is_bare=is_short and _is_bare(scene, content, said),
        says_empty="empty" in said and "notice" not in said,
    )


def _refresh_url(scene: Scene) -> str | None:
    found = _REFRESH.match(scene.document.meta.get("refresh", ""))
    url = scene.address(found[2]) if found and int(found[1] or 0) <= _LONGEST_REFRESH else None
    return None if url == scene.url else url


def _action(scene: Scene, form: PageForm) -> str | None:
    return scene.address(form.action) if form.action.partition("#")[0].strip() else scene.url


def _acts(scene: Scene, form: PageForm) -> bool:
    """Whether sending it would sign in, subscribe or buy, which some sites do by GET."""
    target = "" if form.action == scene.url else form.action.partition("//")[2].partition("/")[2]
    texts = (form.button, target, *(" ".join(pair) for pair in form.fixed), *(box.name for box in form.boxes))
    words = navigation_words(scene.vocabulary.lexicon)
    return any("deed" in words.mentions(text) for text in texts) or "buy" in scene.vocabulary.mentions(form.button)


def _is_bare(scene: Scene, content: list[str], said: frozenset[str]) -> bool:
    words = navigation_words(scene.vocabulary.lexicon)
    heading = scene.document.text(scene.heading) if scene.heading else scene.document.title
    if "notice" in words.mentions(heading) or "consent" in said:
        return True
    links = sum(anchor.zone is CONTENT for anchor in scene.document.anchors)
    return sum(map(len, content)) < _BARE_CHARS and links < _BARE_LINKS


def _control(scene: Scene, forms: list[PageForm]) -> Control | None:
    document, content = scene.document, scene.content_before
    words = navigation_words(scene.vocabulary.lexicon)
    found: list[tuple[Node, str]] = []
    for node in document.nodes:
        attributes = node.attributes
        if node.zone is FOREIGN or not (attributes or node.tag == "button"):
            continue
        if not _MARKERS.isdisjoint(attributes) or ("hx-get" in attributes and _loads_when_seen(node)):
            if url := _named_address(scene, node):
                return Control(document.text(node, _LONGEST_LABEL) * (node.size == 1), url, _headers(scene, node))
        elif node.size <= 3 and _is_pressable(node) and (label := _more_label(scene, node, words)):
            found.append((node, label))
    counts = Counter(label for _, label in found)
    for node, label in reversed(found):
        if 2 * content[node.start] >= content[-1] and counts[label] <= _MOST_ALIKE:
            form = next((form for form in forms if form.button == label and form.method == "get"), None)
            url = form.address({}) if form and not _acts(scene, form) else _named_address(scene, node)
            return Control(label, url or _scripted_address(scene), _headers(scene, node))
    return None


def _loads_when_seen(node: Node) -> bool:
    return "revealed" in node.get("hx-trigger") or "intersect" in node.get("hx-trigger")


def _is_pressable(node: Node) -> bool:
    if node.tag in ("a", "button"):
        return True
    if node.tag == "input":
        return node.get("type") in ("submit", "button")
    return node.size > 0 and ("more" in node.names.lower() or node.attributes.get("role") == "button")


def _more_label(scene: Scene, node: Node, words: NavigationWords) -> str:
    """Its words, if they offer more of a list."""
    label = scene.document.text(node) or node.get("value") or node.get("aria-label")
    if (node.size and len(label) > _LONGEST_LABEL) or not _TOGGLES.isdisjoint(node.attributes):
        return ""
    said = words.opens(label)
    is_next = "next" in scene.vocabulary.says(label)
    if not ("load" in said or "more" in said or is_next) or node.get("aria-disabled") == "true":
        return ""
    around = frozenset().union(*(scene.vocabulary.named(outer.names) for outer in node.lineage(4)))
    if not around.isdisjoint(("disabled", "carousel", "calendar")):
        return ""
    if scene.target(node):  # the pager follows plain links
        return label if "load" in said or ("more" in said and _PAGED.search(node.get("href"))) else ""
    if is_next:
        is_scripted = node.tag != "a" or "onclick" in node.attributes or "(" in node.get("href").replace("void(", "")
        return label if is_scripted and (node.zone is CONTENT or "pager" in around) else ""
    return label if node.zone is CONTENT or "load" in said else ""


def _named_address(scene: Scene, node: Node) -> str | None:
    """With the page or offset that another attribute gives."""
    named = [value for name, value in node.attributes.items() if value and _ADDRESS_ATTRIBUTE.fullmatch(name)]
    named += [node.get("href"), *_QUOTED_ADDRESS.findall(node.get("onclick"))]
    url = next((url for value in named if _ADDRESS.fullmatch(value) and (url := scene.address(value))), None)
    if url is None or _PAGED.search(url):
        return None if url == scene.url else url
    for name, value in node.attributes.items():
        if (found := _PAGE_ATTRIBUTE.fullmatch(name)) and value and value.isdecimal():
            is_shown = found[2] == "page" and not found[1] and value == "1"
            path, _, query = url.partition("?")
            return f"{path}?{urlencode([*parse_qsl(query), (found[2], '2' if is_shown else value)])}"
    return None if url == scene.url else url


def _scripted_address(scene: Scene) -> str | None:
    """The one address to which the page's own script adds a page number."""
    found = {each[1] for _, text in scene.document.scripts for each in _SCRIPTED_ADDRESS.finditer(text)}
    return scene.address(f"{found.pop()}={page_number(scene.url) + 1}") if len(found) == 1 else None


def _headers(scene: Scene, control: Node) -> tuple[str, ...]:
    document = scene.document
    last = next((node for node in reversed(document.nodes[: control.index]) if node.tag == "table"), None)
    row = next((node for node in document.under(last, 10) if node.tag == "tr"), None) if last else None
    return tuple(document.text(cell) for cell in document.children(row) if cell.tag == "th") if row else ()


def _neighbours(scene: Scene) -> tuple[str, ...]:
    document, words = scene.document, navigation_words(scene.vocabulary.lexicon)
    urls = [scene.address(document.relations.get(relation, "")) for relation in ("next", "prev")]
    depth = scene.url.partition("?")[0].rstrip("/").count("/")
    for anchor in document.anchors:
        url = scene.address(anchor.attributes["href"] or "")
        if (
            not url
            or url.partition("?")[0].rstrip("/").count("/") != depth
            or anchor.zone is FOREIGN
            or anchor.size > 4
        ):
            continue
        text = document.text(anchor, _LONGEST_LABEL * 3) or anchor.get("aria-label")
        is_arrow = anchor.zone <= SIDE and (text.startswith(_BACKWARD) or text.endswith(_FORWARD))
        is_captioned = anchor.parent and anchor.parent.size == 2 and anchor.parent.start < anchor.start
        caption = document.pieces[anchor.start - 1].text[:_LONGEST_LABEL] if is_captioned else text
        if is_arrow or anchor.get("rel") in ("next", "prev") or "neighbour" in words.opens(text) | words.opens(caption):
            urls.append(url)
    return tuple(dict.fromkeys(url for url in urls if url and _is_sibling(scene.url, url)))


def _is_sibling(here: str, there: str) -> bool:
    """Whether two addresses lie equally deep on one host, and are not pages of a list."""
    depths = {url.partition("?")[0].rstrip("/").count("/") for url in (here, there)}
    is_paging = page_number(here) != page_number(there)
    return here != there and host_of(here) == host_of(there) and len(depths) == 1 and not is_paging
