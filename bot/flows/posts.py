"""Finds a site's posts, and reads the date and the first sentences of each."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from urllib.parse import urlsplit

from bot.agents.credits import CapReached, Payer
from bot.extraction.page import Page, Record
from bot.extraction.reader import read_page
from bot.extraction.things.domains import likeness, network_of, owner_of
from bot.language.lexicon import Lexicon, fold
from bot.language.phrases import plain_words
from bot.language.research.prose import research_words
from bot.model.client import may_use_model
from bot.model.effort import call_chars
from bot.model.faults import NoAnswer
from bot.model.prompts.claims import Passage
from bot.model.prompts.summaries import summaries_inquiry
from bot.model.quotes import without_orders
from bot.tasks.research.texts import OBSTACLES, Text, text_of_page
from bot.tasks.tools import Tools
from bot.web.access import SiteAccess
from bot.web.addresses import site_of
from bot.web.fetcher import Fetched, FetchFailed
from bot.web.search import SearchHit
from bot.wording import shorten
from storage.tables import StoredAgent

_HEADLINE_WORDS = 3
_TITLE_CHARS, _LEAD_CHARS = 140, 320
_LEAD_SENTENCES = 2
_SHORTEST_SENTENCE = 5  # words; a shorter line is a byline or a caption
_NEWS_PAGES = 2
_OWN_ADDRESS = 0.6  # how much of a site's name a company's name must make up
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


@dataclass(frozen=True)
class Post:
    title: str
    link: str
    date: str = ""  # ISO
    lead: str = ""

    @property
    def shown_date(self) -> str:
        try:
            day = date.fromisoformat(self.date)
        except ValueError:
            return ""
        return f"{day.day} {day:%b %Y}"


def own_site(name: str, hits: list[SearchHit]) -> str | None:
    """The first hit whose address is the company's name, or else a front page whose title opens with it."""
    words = plain_words(name)
    own = [hit for hit in hits if not network_of(hit.url)]
    named = (hit for hit in own if likeness(words, hit.url) >= _OWN_ADDRESS)
    titled = (hit for hit in own if is_front_page(hit.url) and plain_words(hit.title)[: len(words)] == words)
    hit = next(named, None) or next(titled, None)
    return urlsplit(hit.url)._replace(path="/", query="", fragment="").geturl() if hit else None


def is_front_page(url: str) -> bool:
    """Also that of one language: "/en/"."""
    return re.fullmatch(r"/?(?:[a-z]{2}(?:-[a-zA-Z]{2})?/?)?", urlsplit(url).path) is not None


def news_pages(page: Page, lexicon: Lexicon) -> list[str]:
    """The pages that a site's own links call its news or its blog."""
    labels = [fold(label) for label in lexicon.words("posts", "pages")]
    found: dict[str, int] = {}
    for link in page.links:
        names = (fold(link.text), urlsplit(link.url).path.strip("/").replace("-", " ").lower())
        rank = min((labels.index(name) for name in names if name in labels), default=None)
        if rank is not None and link.url != page.url and owner_of(link.url) == owner_of(page.url):
            found.setdefault(link.url, rank)
    return sorted(found, key=found.__getitem__)[:_NEWS_PAGES]


def posts_on(page: Page) -> list[Post]:
    """Its list's records, or else the links in its content that read like headlines."""
    records = [record for record in page.records if page.kind == "list" and "title" in record.cells]
    headlines = (link for link in page.links if link.in_content and len(link.text.split()) >= _HEADLINE_WORDS)
    return list(map(_post_of, records)) or [Post(shorten(link.text, _TITLE_CHARS), link.url) for link in headlines]


async def load(tools: Tools, url: str, access: SiteAccess | None) -> Page | FetchFailed:
    page = await _read(tools, await tools.fetcher.fetch(url, access))
    if isinstance(page, Page) and page.obstacle == "script" and not tools.browser.missing:
        page = await _read(tools, await tools.browser.render(url, access))
    if isinstance(page, Page) and page.obstacle:
        return OBSTACLES[page.obstacle]
    return page


async def opened(tools: Tools, post: Post, site: str, access: SiteAccess | None) -> tuple[Post, Text | None]:
    """With what its own page says. If that can't be read, what the list said stands."""
    if not post.link:
        return post, None
    fetched = await tools.fetcher.fetch(post.link, access if site_of(post.link) == site else None)
    page = await tools.converter.page(fetched) if isinstance(fetched, Fetched) else fetched
    if isinstance(page, FetchFailed):
        return post, None
    text = await tools.off_loop(partial(text_of_page, page, tools.lexicon))
    if text.obstacle:
        return post, None
    lead = _lead(text, post.title, tools.lexicon) or post.lead
    return replace(post, date=post.date or text.published, lead=lead), text


async def summarised(tools: Tools, agent: StoredAgent, posts: list[tuple[Post, Text | None]]) -> list[Post]:
    """Each with a model's summary as its lead. Where there is none that holds, its first sentences stand."""
    room, summaries = call_chars(tools.settings) // max(len(posts), 1), {}
    passages = [
        Passage(index, post.title, without_orders("\n".join(text.paragraphs))[:room], text.language)
        for index, (post, text) in enumerate(posts)
        if text and text.paragraphs
    ]
    if passages and may_use_model(tools.settings, agent):
        with suppress(NoAnswer, CapReached):
            inquiry = summaries_inquiry(passages, tools.lexicon, agent.instructions)
            summaries = await tools.model.ask(Payer(agent.id), inquiry)
    return [replace(post, lead=summaries.get(index, post.lead)) for index, (post, _) in enumerate(posts)]


async def _read(tools: Tools, fetched: Fetched | FetchFailed) -> Page | FetchFailed:
    page = await tools.converter.page(fetched) if isinstance(fetched, Fetched) else fetched
    if isinstance(page, FetchFailed):
        return page
    return await tools.off_loop(partial(read_page, page.text, page.url, tools.lexicon))


def _post_of(record: Record) -> Post:
    cells = record.cells
    title = str(cells["title"].value)
    days = (str(cell.value)[:10] for cell in cells.values() if cell.kind == "date" and _DAY.match(str(cell.value)))
    teaser = str(cells["description"].value) if "description" in cells else ""
    link = str(cells["link"].value) if "link" in cells else ""
    return Post(shorten(title, _TITLE_CHARS), link, next(days, ""), shorten(teaser, _LEAD_CHARS))


def _lead(text: Text, title: str, lexicon: Lexicon) -> str:
    stock = research_words(lexicon, text.language or None)
    body = (paragraph for paragraph in text.paragraphs if fold(paragraph) not in (fold(title), fold(text.title)))
    lead: list[str] = []
    for sentence in (sentence for paragraph in body for sentence in stock.sentences(paragraph)):
        is_whole = len(sentence.split()) >= _SHORTEST_SENTENCE and sentence.rstrip('"”’)»').endswith((".", "!", "?"))
        if is_whole and not stock.says(sentence, "boilerplate"):
            lead.append(sentence)
        if len(lead) == _LEAD_SENTENCES:
            break
    return shorten(" ".join(lead), _LEAD_CHARS)
