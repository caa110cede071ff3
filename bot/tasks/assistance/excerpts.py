"""Chooses the words of a row's pages that a model is shown. Pure."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from bot.criteria.layouts import LINK
from bot.criteria.words import Phrase
from bot.extraction.documents import is_document_link
from bot.extraction.page import PageLink
from bot.extraction.things.view import PageView
from bot.language.lexicon import Lexicon
from bot.model.prompts.directions import link_label
from bot.model.prompts.opinions import RowExcerpt
from bot.model.quotes import without_orders
from bot.tasks.listings.navigation.relevance import Relevance
from bot.web.addresses import listing_key, site_of
from bot.web.fetcher import Fetched
from storage.queries.notebook.results import Seen

_CELL_CHARS, _LABELLED_CHARS, _LINE_CHARS = 600, 80, 700
_EDGE_LINES = 12  # a page says what it is at its start, and where it is at its end


class PageText(NamedTuple):
    url: str
    lines: list[str]
    language: str | None
    links: list[PageLink]


def page_text(lexicon: Lexicon, fetched: Fetched) -> PageText:
    """Its visible words, without testimonials, partners and credits."""
    page = PageView(fetched.text, fetched.url, lexicon)
    texts = [page.document.title, *(line.text for line in page.own if not (line.in_frame and len(line.anchors) > 2))]
    lines = (without_orders(text)[:_LINE_CHARS] for text in texts)
    return PageText(page.url, list(dict.fromkeys(filter(None, lines))), page.language, page.links)


def stored_excerpts(seen: Seen) -> list[RowExcerpt]:
    """A sighting's cells and text, by the page that each is from."""
    lines: dict[str, list[str]] = {seen.origin["url"]: []}
    for key, cell in seen.cells.items():
        text, label = str(cell["text"])[:_CELL_CHARS], cell.get("label", "")
        # The label of a value from prose is ours, and must not be quoted as the page's.
        is_labelled = label and not cell.get("weak") and len(text) <= _LABELLED_CHARS
        if key not in (LINK, "image") and cell["url"] and (is_labelled or text not in seen.text):
            lines.setdefault(cell["url"], []).append(f"{label}: {text}" if is_labelled else text)
    lines[seen.origin["url"]].append(seen.text)
    texts = {url: without_orders("\n".join(dict.fromkeys(each))) for url, each in lines.items()}
    return [RowExcerpt(url, text, seen.language or None) for url, text in texts.items() if text]


def page_excerpts(pages: Sequence[PageText], phrases: Sequence[Phrase], most_chars: int) -> list[RowExcerpt]:
    """All their lines if there is room. Else first those near a phrase's words, then their ends, then their prose."""
    ranked, known = [], set()
    for number, page in enumerate(pages):
        hits = [sum(bool(phrase.bits(line)) for phrase in phrases) for line in page.lines]
        for at, line in enumerate(page.lines):
            if line not in known:
                is_edge = min(at, len(page.lines) - 1 - at) < _EDGE_LINES
                near = 2 * hits[at] + sum(hits[max(at - 1, 0) : at + 2])
                ranked.append((-(near + 2 * is_edge + any(map(str.isdigit, line))), number, at))
        known.update(page.lines)
    chosen: list[list[int]] = [[] for _ in pages]
    for _, number, at in sorted(ranked):
        if (size := len(pages[number].lines[at]) + 1) <= most_chars:
            chosen[number].append(at)
            most_chars -= size
    return [
        RowExcerpt(page.url, "\n".join(page.lines[at] for at in sorted(places)), page.language)
        for page, places in zip(pages, chosen, strict=True)
        if places
    ]


def offered_links(page: PageText, relevance: Relevance, read: Collection[str], most: int) -> list[PageLink]:
    """The page's links to other pages of its site, but for those that do something, such as signing out."""
    known, links = set(map(listing_key, [page.url, *read])), []
    for link in page.links:
        is_page = site_of(link.url) == site_of(page.url) and not is_document_link(link.url)
        if is_page and link.text and listing_key(link.url) not in known and not relevance.is_off_limits(link):
            known.add(listing_key(link.url))
            links += [link] if without_orders(link_label(link)) else []
    return links[:most]
