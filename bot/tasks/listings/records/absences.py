"""Which of a task's items are gone: those that a whole list was seen without, and whose own pages agree."""

import asyncio
from dataclasses import dataclass, field
from functools import partial
from zlib import crc32

from bot.extraction.fields.values import TAKEN
from bot.extraction.page import Page
from bot.extraction.reader import read_page
from bot.language.lexicon import Lexicon
from bot.language.phrases import plain_words, table_phrases, token_words
from bot.notebook.sightings import listed_cells
from bot.notebook.statuses import ResultStatus, SourceStatus
from bot.tasks import sign_ins
from bot.tasks.coverage import was_seen_whole
from bot.tasks.sources import allowed_sites
from bot.tasks.state import brief_of
from bot.tasks.tools import Tools
from bot.web.access import SiteAccess
from bot.web.addresses import site_of, url_key
from bot.web.outcomes import FetchCause, FetchFailed
from storage.queries.notebook.results import Seen
from storage.store import Store
from storage.tables import Task

_GONE = ResultStatus.GONE.rank
_CHECKS_A_SITE = 100  # of items' own pages, in one run
_NAMING_SHARE = 0.8  # of a title's words
_OFF_THE_MARKET = ("out of stock", *TAKEN.values())
_OF_ONE_PAGE = (FetchCause.FORBIDDEN, FetchCause.UNUSABLE)  # after any other failure, the site is left alone


@dataclass
class Absences:
    gone: set[str] = field(default_factory=set)
    unread: dict[str, str] = field(default_factory=dict)  # the sites that could not tell, each with the reason
    read_whole: set[int] = field(default_factory=set)  # sources


@dataclass
class _Checks:
    """The missing items whose own pages are on one site."""

    access: SiteAccess | None
    items: list[Seen] = field(default_factory=list)


async def find_absences(tools: Tools, task: Task) -> Absences:
    absences, by_site = await tools.database.read(partial(_missing, tools, task))
    at_once = asyncio.Semaphore(tools.settings.sites_at_once)

    async def check(site: str, checks: _Checks) -> None:
        async with at_once:
            try:
                absences.gone.update(await _without_a_page(tools, checks))
            finally:
                await tools.fetcher.release(site)

    await asyncio.gather(*(check(site, checks) for site, checks in by_site.items()))
    return absences


def mark_gone(store: Store, task: Task, keys: set[str]) -> None:
    """A status that a user set stays."""
    sites: dict[int | None, str] = {source.id: source.site for source in store.sources.of_task(task.id)}
    store.results.update_judgements(
        [
            judged._replace(rank=_GONE, reason=f"no longer listed on {sites[judged.source_id]}")
            for judged in store.results.judgements(task.id, keys).values()
            if judged.round != task.round and "status" not in (judged.edits or {})
        ]
    )


def _missing(tools: Tools, task: Task, store: Store) -> tuple[Absences, dict[str, _Checks]]:
    sources, barred = {source.id: source for source in store.sources.of_task(task.id)}, store.sources.barred(task)
    absences = Absences(read_whole={source.id for source in sources.values() if was_seen_whole(source)})
    latest = store.results.sightings(task.agent_id, store.watches.not_seen_again(task, _GONE))
    windows, brief = table_phrases(tools.lexicon, "windows"), brief_of(task)
    by_site: dict[str, _Checks] = {}
    # Those that have just gone missing are checked first, and the others take turns.
    for seen, judged in sorted(
        store.results.readings(task.id, latest).values(),
        key=lambda pair: (pair[1].round != task.round - 1, crc32(f"{pair[0].key} {task.round}".encode())),
    ):
        source = sources[judged.source_id or 0]
        if source.site in barred:
            continue
        if source.id not in absences.read_whole:
            if source.status != SourceStatus.CHECKED or not source.items_read:
                is_checked = source.status == SourceStatus.CHECKED
                absences.unread[source.site] = "It shows no items any more" if is_checked else source.reason
        elif (site := site_of(_own_page(seen))) and site in (allowed_sites(brief, source) or [site]):
            if site not in by_site and site not in barred:
                by_site[site] = _Checks(sign_ins.access_for(store, tools.secret_store, task, site))
            if site in by_site:
                by_site[site].items.append(seen)
        elif not any(windows.scan(token_words(judged.listing))):  # a row leaves "the latest five" by growing old
            absences.gone.add(seen.key)
    return absences, by_site


def _own_page(seen: Seen) -> str:
    """Empty if its link leads to a home page or back to its list, as these outlast the item."""
    if not (link := seen.cells.get("link")):
        return ""
    address = str(link["value"])
    return "" if url_key(address) in (site_of(address), url_key(link["url"])) else address


async def _without_a_page(tools: Tools, checks: _Checks) -> list[str]:
    gone = []
    for seen in checks.items[:_CHECKS_A_SITE]:
        answer = await tools.fetcher.fetch(_own_page(seen), checks.access)
        if isinstance(answer, FetchFailed):
            if answer.cause is FetchCause.MISSING:
                gone.append(seen.key)
            elif answer.cause not in _OF_ONE_PAGE:
                break
        elif answer.text:
            is_gone = await tools.off_loop(partial(_says_gone, seen, answer.text, answer.url, tools.lexicon))
            gone += [seen.key] * is_gone
    return gone


def _says_gone(seen: Seen, html: str, url: str, lexicon: Lexicon) -> bool:
    """Whether the item's address now shows something else, or shows it as no longer to be had."""
    page = read_page(html, url, lexicon, item=True)
    if page.obstacle:
        return False
    if not _shows(page, seen):
        return True
    stock = page.records[0].cells.get("availability") if page.records else None
    return stock is not None and stock.value in _OFF_THE_MARKET


def _shows(page: Page, seen: Seen) -> bool:
    title = set(plain_words(str(seen.cells["title"]["value"]))) if "title" in seen.cells else set()
    heading = f"{page.title} {page.heading}"
    if url_key(page.url) != url_key(_own_page(seen)):  # it may have moved, but a list of its like is not its page
        return bool(title) and title <= set(plain_words(heading))
    words = set(plain_words(" ".join([heading, *(record.text for record in page.records)])))
    stated = {(name, cell.value) for record in page.records for name, cell in record.cells.items()}
    numbers = {(name, cell["value"]) for name, cell in listed_cells(seen).items() if not isinstance(cell["value"], str)}
    return len(title & words) >= _NAMING_SHARE * len(title) or not stated.isdisjoint(numbers)
