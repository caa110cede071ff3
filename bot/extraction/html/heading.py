"""Finds the element that names a page."""

import re
from urllib.parse import urlsplit

from bot.extraction.html.tree import HEADINGS, Document, Node
from bot.extraction.scene import host_of
from bot.extraction.vocabulary import PageVocabulary
from bot.extraction.weights import PageHeading
from bot.language.phrases import plain_words

_PARTS = re.compile(r" [|–—·»-] | :: |(?<=\.[a-z]{3}): |(?<=\.[a-z]{2}): ")
_MOST_CANDIDATES = 30


def main_heading(document: Document, vocabulary: PageVocabulary, url: str) -> Node | None:
    """Mostly the `h1`. Where that is a logo or is missing, the text that the page's title repeats."""
    titles = _titles(document)
    headings = [node for node in document.nodes if node.tag == "h1" and 0 < node.size <= 12][:_MOST_CANDIDATES]
    scores = {node: _score(document, node, titles) for node in headings}
    for node in headings:
        text = document.text(node)
        scores[node] -= PageHeading.NAMES_NOTHING * names_nothing(vocabulary, text)
        scores[node] -= PageHeading.NAMES_SITE * _names_the_site(document, text, url)
        scores[node] -= PageHeading.CLOSES_TITLE * (len(headings) > 1 and _closes_title(document, text))
    if max(scores.values(), default=0) < PageHeading.CONVINCING:
        raw = f"{document.title} {document.meta.get('og:title', '')}".casefold()
        echoes = [piece.node for piece in document.pieces if len(piece.text) > 5 and piece.text[:25].casefold() in raw]
        least = PageHeading.PASSABLE if headings else PageHeading.PASSABLE / 2
        echoes = [node for node in echoes if not _names_the_site(document, document.text(node), url)]
        for node in [node for node in echoes if node.size <= 4][:_MOST_CANDIDATES]:
            if (score := _score(document, node, titles)) >= least and not any(h.holds(node) for h in headings):
                scores[node] = score
    return max(scores, key=scores.__getitem__, default=None)


def name_in_title(document: Document, url: str) -> str:
    """For a page with no heading: the first part of its title that is not the site's name."""
    parts = _PARTS.split(document.meta.get("og:title") or document.title)
    return next((part for part in parts if not _names_the_site(document, part, url)), parts[0])


def masthead_of(document: Document, url: str) -> str:
    """The site's name, as the top heading or the header's logo that leads home gives it, unless the title has it."""
    path = urlsplit(url).path or "/"
    for anchor in document.anchors[:_MOST_CANDIDATES]:
        home = anchor.get("href")
        if not (home.endswith("/") and path.startswith(home)):
            continue
        name = document.text(anchor) if any(node.tag == "h1" for node in anchor.lineage(3)) else ""
        if not name and any(node.tag == "header" for node in anchor.lineage(6)):
            name = next((node.get("alt") for node in document.children(anchor, 2) if node.tag == "img"), "")
        if name:
            return "" if name.casefold() in document.title.casefold() else name
    return ""


def _names_the_site(document: Document, text: str, url: str) -> bool:
    labels = host_of(url).split(".")
    names = {"".join(labels[start:end]).replace("-", "") for start in range(3) for end in range(start + 1, 5)}
    names.add("".join(plain_words(document.meta.get("og:site_name", ""))))
    return len(text) < 40 and "".join(plain_words(text)) in names - {""}


def _closes_title(document: Document, text: str) -> bool:
    """As the site's name does."""
    rest = document.title.removesuffix("]").removesuffix(text)
    return rest != document.title and rest.rstrip()[-1:] in tuple("|–—·»-[")


def names_nothing(vocabulary: PageVocabulary, heading: str) -> bool:
    """Such as "Job details", which could head any item's page."""
    words = heading.split()
    return len(words) <= 3 and (not words or "section" in vocabulary.says(words[-1]))


def name_in(document: Document, heading: Node, vocabulary: PageVocabulary) -> str:
    """A heading's text without what trails the name, such as a format in brackets or a button."""
    whole, titles = document.text(heading), _titles(document)
    for jump in document.anchors[heading.first_anchor : heading.end_anchor]:
        if jump.start > heading.start and jump.size and jump.get("href").startswith("#"):
            return document.text_between(heading.start, jump.start)
    for end in range(heading.start + 1, heading.end):
        word = document.pieces[end].text.partition(" ")[0]
        is_year = word[0] == "(" and word.strip("()").isdigit()
        if is_year or ("by" in vocabulary.says(word) and "of" not in vocabulary.says(word)):
            return document.text_between(heading.start, end)
    for end in range(heading.end, heading.start, -1):
        name = document.text_between(heading.start, end)
        tail = whole[len(name) :].strip()
        if _echo(name, titles) and (tail[:1] in "([:" or 2 * len(tail) < len(name)):
            return name
    return whole


def _score(document: Document, node: Node, titles: list[str]) -> float:
    around = node.lineage(8)
    tags = {outer.tag for outer in around[:3]}
    links = [outer.get("href").strip() for outer in (*around[:3], *document.children(node, 2)) if outer.tag == "a"]
    links = [link for link in links if len(link) < 2 or link[0] != "#"]  # it may link to itself
    is_heading = not tags.isdisjoint(HEADINGS)
    score = (
        PageHeading.H1 if "h1" in tags else PageHeading.OTHER_HEADING * (is_heading or "title" in node.names.lower())
    )
    score -= PageHeading.IN_MENU * any(outer.tag in ("nav", "footer") for outer in around)
    score -= PageHeading.IN_LIST * ("li" in tags)
    if links:
        score -= (
            PageHeading.HOME_LINK
            if "/" in links
            else PageHeading.HEADING_LINK
            if is_heading
            else PageHeading.PLAIN_LINK
        )
    return score + max(_echo(document.text(node), titles), _echo(document.pieces[node.start].text, titles))


def _echo(text: str, titles: list[str]) -> float:
    """The merit of a text that makes up much of a title, or opens it."""
    key = " ".join(plain_words(text))
    repeating = [title for title in titles if key and key in title]
    shares = ((min(len(key) / len(title), 0.75), title.startswith(key)) for title in repeating)
    return max((PageHeading.IN_TITLE * share + PageHeading.OPENS_TITLE * opens for share, opens in shares), default=0)


def _titles(document: Document) -> list[str]:
    """Each whole, and without the site's name that follows it."""
    titles = [title for title in (document.title, document.meta.get("og:title", "")) if title]
    openings = [parts[0] for title in titles if " " in (parts := _PARTS.split(title))[0] and len(parts) > 1]
    return [" ".join(plain_words(title)) for title in (*titles, *openings)]
