"""A fetched page's running text. Slow, so it is read off the event loop."""

import logging
import warnings
from dataclasses import dataclass, field
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser

from bot.extraction.page import PageLink
from bot.extraction.reader import read_page
from bot.language.lexicon import Lexicon
from bot.language.phrases import plain_words
from bot.language.research.prose import language_of, research_words, tidy
from bot.web.fetcher import Fetched
from bot.web.outcomes import FetchCause, FetchFailed
from bot.wording import shorten

TITLE_CHARS = 160
OBSTACLES = {
    "login": FetchFailed(FetchCause.LOGIN, "asks to sign in"),
    "captcha": FetchFailed(FetchCause.BLOCKED, "shows a CAPTCHA"),
    "script": FetchFailed(FetchCause.UNUSABLE, "shows its content only in a browser"),
}
_MOST_HTML_CHARS, _MOST_TAGS = 2_000_000, 30_000
_MOST_TEXT_CHARS = 300_000
_HEADING_CHARS, _SAMPLE_CHARS = 100, 5000
_LEAST_SMALL_WORDS = 0.1  # of a text in a known language
# What a visitor doesn't see, and what trafilatura would otherwise take for the author's words.
_UNSEEN = ", ".join(
    (
        "script:not([type='application/ld+json']), style, svg, template, noscript, [hidden], [aria-hidden=true]",
        *(f"[style*='{rule}' i]" for gap in ("", " ") for rule in (f"display:{gap}none", f"visibility:{gap}hidden")),
        "sup:has(a)",  # a footnote's mark would pass for a citation
    )
)

logging.getLogger("trafilatura").setLevel(logging.CRITICAL)  # it reports each page that has no text
warnings.filterwarnings("ignore", module="urllib3.contrib.socks")  # which it imports for downloads of its own


@dataclass(frozen=True)
class Text:
    title: str
    paragraphs: list[str]  # with the headings among them
    language: str
    published: str = ""
    links: list[PageLink] = field(default_factory=list)
    obstacle: str | None = None


def text_of_page(fetched: Fetched, lexicon: Lexicon) -> Text:
    from trafilatura import bare_extraction

    page = read_page(fetched.text, fetched.url, lexicon)
    tree = LexborHTMLParser(fetched.text)
    for node in reversed(tree.css(_UNSEEN)):
        if node.tag not in ("html", "body"):  # some pages hide themselves until their scripts have run
            node.decompose()
    found = bare_extraction(
        "<".join((tree.html or "")[:_MOST_HTML_CHARS].split("<")[:_MOST_TAGS]),
        fast=True,
        include_comments=False,
        include_tables=False,
        with_metadata=True,
        date_extraction_params={"extensive_search": False, "original_date": True},
    )
    paragraphs = _paragraphs((getattr(found, "text", "") or "").splitlines())
    title = shorten(tidy(page.heading or page.title), TITLE_CHARS)
    language = page.language if page.language and page.language != "en" else _language(paragraphs, lexicon)
    links = [link for link in page.links if link.in_content]
    return Text(title, paragraphs, language, getattr(found, "date", "") or "", links, page.obstacle)


def text_of_pdf(fetched: Fetched, lexicon: Lexicon) -> Text:
    paragraphs = _paragraphs([node.text() for node in LexborHTMLParser(fetched.text).css("p")])
    name = unquote(fetched.url.partition("?")[0].rpartition("/")[2])
    title = next((first for first in paragraphs[:1] if 10 < len(first) <= _HEADING_CHARS), name)
    return Text(shorten(tidy(title), TITLE_CHARS), paragraphs, _language(paragraphs, lexicon))


def _language(paragraphs: list[str], lexicon: Lexicon) -> str:
    """Empty if no word file knows it. Templates declare English whatever they hold."""
    sample = " ".join(paragraphs)[:_SAMPLE_CHARS]
    language, words = language_of(sample, lexicon), plain_words(sample)
    small = research_words(lexicon, language).marked("small") | set(lexicon.words("language", "common", language))
    return language if sum(word in small for word in words) >= _LEAST_SMALL_WORDS * len(words) else ""


def _paragraphs(lines: list[str]) -> list[str]:
    text = "\n".join(tidy(line).removeprefix("- ") for line in lines)
    return list(filter(None, text[:_MOST_TEXT_CHARS].split("\n")))
