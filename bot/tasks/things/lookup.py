"""Reads the pages that may hold one row's missing values: its own, and the hits of a search."""

import logging
from collections import Counter, OrderedDict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from bot.agents.credits import CapReached, Payer
from bot.extraction.page import Cell, Page, Record
from bot.extraction.profiles.memory import SiteMemory
from bot.extraction.scene import host_of
from bot.extraction.things.domains import home_of, is_front_page, owner_of
from bot.extraction.things.passage import ThingText
from bot.extraction.things.site import OwnSite
from bot.extraction.things.view import PageView
from bot.language.brief import Column
from bot.language.requests.columns.additions import want_of
from bot.language.requests.columns.names import FOUNDING
from bot.language.synonyms import reading_lexicon
from bot.notebook.sightings import listed_cells
from bot.notebook.stored import record_of
from bot.tasks import sign_ins
from bot.tasks.listings.frontier import VisitRole
from bot.tasks.listings.pages.page_loader import PageLoader, SiteState
from bot.tasks.listings.pages.survey import Survey
from bot.tasks.state import brief_of
from bot.tasks.things.entries import specs_for
from bot.tasks.things.facts import RowStatement, agree, read_statement, stated_in
from bot.tasks.things.gaps import IncompleteRow, Outcome, Result
from bot.tasks.things.identity import Recogniser, RowIdentity, identity_of, website_of
from bot.tasks.things.needs import NEVER_SOUGHT, ColumnNeeds, sought_in
from bot.tasks.things.own_sites import MAY_PASS, SiteFacts, read_on
from bot.tasks.tools import Tools
from bot.web.addresses import clean_url, listing_key, site_of, url_key
from bot.web.fetcher import ON_ANOTHER_SITE, FetchCause, Fetched, FetchFailed
from storage.errors import StorageError
from storage.queries.notebook.results import Seen
from storage.store import Store
from storage.tables import Source, Task, Visit

log = logging.getLogger(__name__)

_LISTS_KEPT = 200
_TOWN = Column(name="town", field="town")


class NotYet(Exception):
    """A site's turn is far off, so the row is left to a later pass."""


@dataclass
class LookupResult:
    statements: list[RowStatement] = field(default_factory=list)
    has_failed: bool = False  # a page that may hold a value could not be read
    own_cells: dict[str, Cell] = field(default_factory=dict)  # all that the row's own site says
    owners: set[str] = field(default_factory=set)  # of the sites that were read as a whole

    def first(self, column: Column) -> Result | None:
        cells = ((each.cells[column], each.url) for each in self.statements if column in each.cells)
        return next((Result(Outcome.FOUND, cell, cell.url or url) for cell, url in cells), None)

    def agreed(self, column: Column, key: str) -> Result | None:
        """A thing's own site has the last word. Other pages must agree, and so must two that seem its own."""
        stating = [each for each in self.statements if column in each.cells]
        stating = [each for each in stating if each.is_own_site] or stating
        if not all(agree(key, stating[0].cells[column], each.cells[column]) for each in stating):
            return Result(Outcome.DISPUTED)
        return LookupResult(stating).first(column)


class RowLookup:
    def __init__(self, tools: Tools, task: Task, payer: Payer | None) -> None:
        """With no `payer`, no model is asked."""
        self._tools, self._task = tools, task
        self._brief = brief = brief_of(task)
        self._sought = sought_in(brief, tools.lexicon)
        self._lexicon, self._visitor = reading_lexicon(brief, tools.lexicon), PageLoader(tools, brief, payer)
        self._only_on = tuple(f".{host_of(site)}" for site in brief.lookup_sites)
        self._sources: dict[int, Source] = {}
        self._sites: dict[str, SiteState] = {}
        self._banned: set[str] = set()
        self._failures: Counter[str] = Counter()  # in a row, by site
        self._lists: OrderedDict[str, Page] = OrderedDict()

    def load(self, store: Store) -> None:
        task = self._task
        self._banned = store.sources.barred(task)
        for source in store.sources.of_task(task.id):
            memory = SiteMemory.model_validate(store.sources.card(task.agent_id, source.site).memory or {})
            self._sites[source.site] = SiteState(
                memory, sign_ins.access_for(store, self._tools.secret_store, task, source.site)
            )
            self._sources[source.id] = source

    def save_memories(self, store: Store, sites: Iterable[str]) -> None:
        """What a model taught must outlast the pass, or it would be asked again."""
        for site in self._sites.keys() & sites:
            store.sources.card(self._task.agent_id, site).memory = self._sites[site].memory.model_dump(mode="json")

    def identity(self, gap: IncompleteRow, column: Column) -> RowIdentity | None:
        return identity_of(gap.key, gap.record, want_of(column, self._tools.lexicon), self._brief, self._tools.lexicon)

    def needs(self, columns: Iterable[Column]) -> ColumnNeeds:
        return ColumnNeeds(columns, self._tools.lexicon, self._brief.language)

    def may_read(self, url: str) -> bool:
        is_named = not self._only_on or f".{host_of(url)}".endswith(self._only_on)
        return is_named and site_of(url) not in self._banned

    def linked_pages(self, gap: IncompleteRow) -> list[str]:
        """The addresses in a row's cells, other than those of its sightings."""
        link = gap.record.cells.get("link") if gap.pages[0][0] is None else None
        urls = filter(None, [clean_url(str(link.value)) if link else None, website_of(gap.record)])
        return [url for url in dict.fromkeys(urls) if self.may_read(url)]

    async def read_own(self, gap: IncompleteRow) -> dict[Column, Result]:
        """Raises `NotYet` or `CapReached`."""
        found = LookupResult()
        identities = {column: self.identity(gap, column) for column in gap.at(Outcome.OPEN)}
        for source_id, seen in gap.pages:
            # The crawl has read the rows' pages for the columns of the request, but not their prose.
            lacking = {each: it for each, it in identities.items() if _is_unread(each) and not found.first(each)}
            if source_id and lacking and seen.site not in self._banned and not _is_own_site(seen):
                await self._read_listed(self._sources[source_id], seen, lacking, found)
        # A row's link and website speak of the row itself, and not of its seller.
        for url in self.linked_pages(gap):
            itself = {each: it for each, it in identities.items() if it and not (it.is_owner or found.first(each))}
            if itself:
                recogniser, is_link = (
                    Recogniser(next(iter(itself.values())), self._tools.lexicon),
                    url != website_of(gap.record),
                )
                await self.read_other(url, self.needs(itself), recogniser, found, is_trusted=is_link)
        gap.own_cells = found.own_cells
        return {
            each: found.first(each) or Result(Outcome.HALF_READ if found.has_failed else Outcome.READ)
            for each in identities
        }

    async def read_other(
        self, url: str, needs: ColumnNeeds, recogniser: Recogniser, found: LookupResult, *, is_trusted: bool = False
    ) -> None:
        """Any page that may be about the row. If it is on the row's own site, the likeliest others follow."""
        off_loop = self._tools.off_loop
        if owner_of(url) in found.owners or isinstance(fetched := await self._load(found, url), FetchFailed):
            return
        is_trusted = is_trusted and url_key(fetched.url) == url_key(url)
        with _surviving(url, found):
            page = await off_loop(partial(PageView, fetched.text, fetched.url, self._tools.lexicon))
            if await off_loop(partial(recogniser.may_own, page)) or (
                url == recogniser.website and is_front_page(page.url)
            ):
                await self._read_site(page, needs, recogniser, found)
            elif said := await off_loop(
                partial(read_statement, fetched.text, page, needs, recogniser, is_trusted=is_trusted)
            ):
                found.statements.append(said)

    async def _read_site(self, page: PageView, needs: ColumnNeeds, recogniser: Recogniser, found: LookupResult) -> None:
        tools, sought, spent = self._tools, self._sought, 1
        is_part = bool(sought and sought.has_editions) and not is_front_page(page.url)
        if not (is_part or is_front_page(page.url) or page.url == recogniser.website):
            home, spent = await self._load(found, home_of(page.url)), 2
            if isinstance(home, Fetched):
                page = await tools.off_loop(partial(PageView, home.text, home.url, tools.lexicon))
        # A site that a search found must show the row's town.
        sought_there = needs if recogniser.website else self.needs([*needs.columns, _TOWN])
        is_event, name = bool(sought and sought.is_event), Cell(recogniser.name, recogniser.name) if is_part else None
        site = await tools.off_loop(
            partial(OwnSite, page, specs_for(sought_there, is_event=is_event), is_event=is_event, name=name)
        )
        dossier = SiteFacts(site, sought_there)
        try:
            await read_on(
                tools,
                dossier,
                partial(self._load, found),
                lambda: not recogniser.website and recogniser.is_elsewhere(site),
                spent,
            )
        finally:
            await tools.fetcher.release(site_of(page.url))
        found.owners.add(owner_of(page.url))
        if await tools.off_loop(partial(recogniser.is_site_of, site)):
            cells = dossier.record().cells
            keys = {column: needs.key_of(column) for column in needs.columns}
            found.statements.append(
                RowStatement(page.url, {each: cells[key] for each, key in keys.items() if key in cells}, True)
            )
            if not recogniser.is_elsewhere(site):  # the head office's details are not a branch's
                found.own_cells = {key: cell for key, cell in cells.items() if key not in NEVER_SOUGHT}

    async def _read_listed(
        self, source: Source, seen: Seen, lacking: dict[Column, RowIdentity | None], found: LookupResult
    ) -> None:
        """A listed item's own page, and then the list that showed it."""
        row, shown_on = record_of(seen), next(iter(listed_cells(seen).values() or seen.cells.values()))["url"]
        link = str(row.cells["link"].value) if "link" in row.cells else ""

        def note(url: str, record: Record) -> None:
            for column, identity in lacking.items():
                passage = ThingText.of_text(record.text, url, self._lexicon, identity.name if identity else "")
                found.statements.append(
                    RowStatement(url, stated_in(record, passage, self.needs([column]), is_its_page=True))
                )

        is_its_site = bool(self._sought) and site_of(link) != seen.site
        page = await self._visit(source, link, VisitRole.ITEM, found) if link and not is_its_site else None
        # A sold item's address often leads to another.
        if page and page.records and (url_key(page.url) == url_key(link) or _has_same(page.records[0], row, "title")):
            await self._tools.off_loop(partial(note, page.url, page.records[0]))
        if shown_on == link or all(map(found.first, lacking)):
            return
        if page := self._lists.get(shown_on) or await self._visit(source, shown_on, VisitRole.NEXT, found):
            self._lists[shown_on] = page
            self._lists.move_to_end(shown_on)
            if len(self._lists) > _LISTS_KEPT:
                self._lists.popitem(last=False)
            if len(entries := [each for each in page.records if _is_entry(each, row)]) == 1:
                await self._tools.off_loop(partial(note, page.url, entries[0]))

    async def _load(self, found: LookupResult, url: str) -> Fetched | FetchFailed:
        tools, site = self._tools, self._sites.get(site_of(url))
        if not self._is_up(url, found):
            return FetchFailed(FetchCause.DOWN, "Its site is down")
        fetched = await tools.fetcher.fetch(url, site.access if site else None)
        fetched = await tools.converter.page(fetched) if isinstance(fetched, Fetched) else fetched
        self._count(url, fetched, found)
        return fetched if isinstance(fetched, FetchFailed) or self.may_read(fetched.url) else ON_ANOTHER_SITE

    async def _visit(self, source: Source, url: str, role: VisitRole, found: LookupResult) -> Page | None:
        if not self._is_up(url, found):
            return None
        visit = Visit(source_id=source.id, key=listing_key(url), url=url, role=role, depth=0, barren=0, label="")
        outcome: object = None
        with _surviving(url, found):
            outcome = await self._visitor.visit(source, visit, self._sites[source.site])
        if isinstance(outcome, FetchFailed) and outcome.cause is FetchCause.LATER:
            raise NotYet
        self._count(url, outcome, found)
        return outcome.page if isinstance(outcome, Survey) else None

    def _is_up(self, url: str, found: LookupResult) -> bool:
        is_down = self._failures[site_of(url)] >= 2 * self._tools.settings.site_tries
        found.has_failed |= is_down
        return not is_down

    def _count(self, url: str, outcome: object, found: LookupResult) -> None:
        has_failed = isinstance(outcome, FetchFailed) and outcome.cause in MAY_PASS
        self._failures[site_of(url)] = self._failures[site_of(url)] + 1 if has_failed else 0
        found.has_failed |= has_failed


@contextmanager
def _surviving(url: str, found: LookupResult) -> Iterator[None]:
    """One page that trips the reader must not stop the task for good."""
    try:
        yield
    except (CapReached, StorageError):
        raise
    except Exception:
        log.exception("Could not make sense of %s", url)
        found.has_failed = True


def _is_unread(column: Column) -> bool:
    return column.filling == "sought" or column.field == FOUNDING


def _is_own_site(seen: Seen) -> bool:
    website = seen.cells.get("website")
    return (
        website is not None
        and "link" in seen.cells
        and url_key(seen.cells["link"]["url"]) == url_key(str(website["value"]))
    )


def _has_same(one: Record, other: Record, name: str) -> bool:
    return name in one.cells and name in other.cells and one.cells[name].value == other.cells[name].value


def _is_entry(entry: Record, row: Record) -> bool:
    if "link" in entry.cells and "link" in row.cells:
        return url_key(str(entry.cells["link"].value)) == url_key(str(row.cells["link"].value))
    shared = entry.cells.keys() & row.cells.keys()
    return bool(shared) and all(_has_same(entry, row, name) for name in shared)
