"""Reads on in a thing's own site for what is still open, within a few pages."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from bot.extraction.page import Cell, Record
from bot.extraction.things.site import OwnSite
from bot.extraction.things.view import PageView
from bot.tasks.listings.pages.page_loader import Load
from bot.tasks.things.needs import ColumnNeeds
from bot.tasks.tools import Tools
from bot.web.addresses import site_of
from bot.web.fetcher import FetchCause, Fetched, FetchFailed

PAGES_A_THING = 6
MAY_PASS = (FetchCause.DOWN, FetchCause.THROTTLED, FetchCause.LATER, FetchCause.BLOCKED, FetchCause.LOGIN)


@dataclass
class SiteFacts:
    """What a site has told so far."""

    site: OwnSite
    needs: ColumnNeeds
    flags: dict[str, Cell] = field(default_factory=dict)
    failure: FetchFailed | None = None  # of a page that may hold a value, and may be there later
    is_cut_short: bool = False  # since the thing has failed a criterion

    @property
    def urls(self) -> list[str]:
        return [passage.url for passage in self.site.passages]

    def record(self) -> Record:
        record = self.site.record()
        return replace(record, cells=record.cells | self.flags)

    def note_flags(self) -> None:
        """The first page that tells has the word."""
        passage = self.site.passages[-1]
        self.flags = self.needs.flags_in(passage.text, passage.url) | self.flags

    def next_page(self) -> str | None:
        phrases = [column.feature for column in self.needs.features if column.field not in self.flags]
        return self.site.next_page([spec.key for spec in self.needs.spec_of.values()], phrases)


async def read_on(tools: Tools, dossier: SiteFacts, load: Load, has_failed: Callable[[], bool], spent: int = 1) -> None:
    """`spent` is how many pages the thing has had. `has_failed` is called off the event loop."""

    def advance(fetched: Fetched | None) -> str | None:
        if fetched and fetched.url not in dossier.urls:
            dossier.site.read(PageView(fetched.text, fetched.url, tools.lexicon))
        dossier.note_flags()
        url = dossier.next_page()
        dossier.is_cut_short = url is not None and has_failed()
        return None if dossier.is_cut_short else url

    url = await tools.off_loop(partial(advance, None))
    while url and spent < PAGES_A_THING:
        fetched, spent = await load(url), spent + 1
        if isinstance(fetched, FetchFailed) and fetched.cause in MAY_PASS and fetched.cause is not FetchCause.LOGIN:
            dossier.failure = fetched
            return
        # A link may lead on to a booking service, whose details are not the thing's.
        own = fetched if isinstance(fetched, Fetched) and site_of(fetched.url) == site_of(url) else None
        url = await tools.off_loop(partial(advance, own))
