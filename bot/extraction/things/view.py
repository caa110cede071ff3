"""One page, parsed once for all that is asked of it."""

import re
from functools import cached_property
from urllib.parse import parse_qsl, urlsplit

from bot.extraction.html.heading import main_heading
from bot.extraction.html.outline import language_of
from bot.extraction.html.parser import parse
from bot.extraction.html.zones import mark_zones
from bot.extraction.page import PageLink
from bot.extraction.scene import absolute
from bot.extraction.things.cues import cues_of
from bot.extraction.things.passage import TextLine, lines_of, own_lines
from bot.extraction.things.schema import ARTICLES, Entity, entities_of, types_of
from bot.extraction.vocabulary import vocabulary_of
from bot.language.lexicon import Lexicon

_ENCODED_EMAIL = re.compile(r"""(data-cfemail=["']((?:[0-9a-f]{2}){2,200})["'][^<>]{0,200}>)[^<]{0,80}""")
_MAP = re.compile(r"google\.[a-z.]+/maps|maps\.(?:google|apple)\.")
_MOST_LINKS, _HEADLINE_WORDS = 600, 6


class PageView:
    def __init__(self, html: str, url: str, lexicon: Lexicon) -> None:
        self.url, self.lexicon, self.cues = url, lexicon, cues_of(lexicon)
        vocabulary = vocabulary_of(lexicon)
        self.document = document = parse(_ENCODED_EMAIL.sub(_decoded, html) if "data-cfemail" in html else html)
        first = next((node for node in document.nodes if node.tag == "h1" and node.size), None)
        main = main_heading(document, vocabulary, url) or first
        mark_zones(document, vocabulary, main)
        shown = main if main and main.tag == "h1" else first or main
        self.heading = document.text(shown) if shown else ""
        self.language = language_of(document, vocabulary)

    @cached_property
    def lines(self) -> list[TextLine]:
        return lines_of(self.document)

    @cached_property
    def own(self) -> list[TextLine]:
        """Without testimonials, partners and credits."""
        return own_lines(self.document, self.lines, self.cues)

    @cached_property
    def entities(self) -> list[Entity]:
        return entities_of(self.document)

    @property
    def description(self) -> str:
        return self.document.meta.get("description") or self.document.meta.get("og:description", "")

    @cached_property
    def links(self) -> list[PageLink]:
        document = self.document
        base = absolute(document.relations.get("base", ""), self.url) or self.url
        anchors = document.anchors
        kept = anchors if len(anchors) <= _MOST_LINKS else anchors[: _MOST_LINKS // 2] + anchors[-_MOST_LINKS // 2 :]
        return [
            PageLink(url, document.text(anchor) if anchor.size else anchor.get("aria-label"), not anchor.zone)
            for anchor in kept
            if (url := absolute(anchor.get("href"), base))
        ]

    @property
    def mapped(self) -> list[str]:
        """What its embedded maps and its links to maps search for."""
        frames = (node.get("src") for node in self.document.nodes if node.tag == "iframe")
        urls = filter(None, (absolute(url, self.url) for url in (*frames, *(link.url for link in self.links))))
        queries = (pair for url in urls if _MAP.search(url) for pair in parse_qsl(urlsplit(url).query))
        return [value for key, value in queries if key in ("q", "query", "daddr", "destination", "address")]

    @cached_property
    def is_article(self) -> bool:
        """Whether it is someone's report: declared as one, or an <article> under a headline."""
        has_headline = len(self.heading.split()) >= _HEADLINE_WORDS
        is_declared = any(ARTICLES.search(name) for entity in self.entities for name in types_of(entity))
        # Site builders declare every page an article, so that alone says nothing.
        is_declared = is_declared or "article:published_time" in self.document.meta
        headings = (line.node for line in self.lines if line.rank == 1)
        return has_headline and (is_declared or any(n.tag == "article" for h in headings for n in h.lineage(5)))


def _decoded(found: re.Match[str]) -> str:
    """Cloudflare sends an e-mail address as hex digits, which its script turns back into text."""
    key, *codes = bytes.fromhex(found[2])
    return found[1] + re.sub(r"[^\w.+@-]", "", bytes(code ^ key for code in codes).decode(errors="replace"))
