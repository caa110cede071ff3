"""Reads the pages that may hold one row's missing values: its own, and the hits of a search."""

import logging
from collections import Counter, OrderedDict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from bot.agents.credits import CapReached, Payer
from bot.extraction.page import Page, Record
from bot.extraction.profiles.memory import SiteMemory
from bot.extraction.scene import host_of
from bot.language.brief import Column
from bot.language.phrases import plain_words
from bot.language.requests.additions import want_of
from bot.language.requests.columns import FOUNDING
from bot.language.synonyms import reading_lexicon
from bot.notebook.stored import record_of
from bot.tasks import sign_ins
from bot.tasks.listings.frontier import Role
from bot.tasks.listings.page_loader import Site, Visitor
from bot.tasks.listings.survey import Survey
from bot.tasks.state import brief_of
from bot.tasks.things.facts import Statement, agree, read_statement, stated_in
from bot.tasks.things.gaps import Gap, Outcome, Result
from bot.tasks.things.identity import Identity, Recogniser, identity_of, website_of
from bot.tasks.tools import Tools
from bot.web.addresses import clean_url, listing_key, site_of, url_key
from bot.web.fetcher import Cause, Failed, Fetched
from storage.errors import StorageError
from storage.results import Seen
from storage.store import Store
from storage.tables import Source, Task, Visit

log = logging.getLogger(__name__)

_MAY_PASS = (Cause.DOWN, Cause.THROTTLED, Cause.LATER, Cause.BLOCKED, Cause.LOGIN)
_LISTS_KEPT = 200


class NotYet(Exception):
    """A site's turn is far off, so the row is left to a later pass."""


@dataclass
class Findings:
    statements: list[Statement] = field(default_factory=list)
    has_failed: bool = False  # a page that may hold a value could not be read

    def first(self, fact: str) -> Result | None:
        stating = (each for each in self.statements if fact in each.cells)
        return next((Result(Outcome.FOUND, each.cells[fact], each.url) for each in stating), None)

    def agreed(self, fact: str) -> Result | None:
        """A thing's own site has the last word. Other pages must agree."""
        stating = [each for each in self.statements if fact in each.cells]
        stating = [each for each in stating if each.is_own_site][:1] or stating
        if not all(agree(fact, stating[0].cells[fact], each.cells[fact]) for each in stating):
            return Result(Outcome.DISPUTED)
        return Findings(stating).first(fact)


class Consulter:
    def __init__(self, tools: Tools, task: Task, payer: Payer | None) -> None:
        """With no `payer`, no model is asked."""
        self._tools, self._task = tools, task
        self._brief = brief = brief_of(task)
        self._wants = {column: want_of(column, tools.lexicon) for column in brief.columns}
        self._lexicon, self._visitor = reading_lexicon(brief, tools.lexicon), Visitor(tools, brief, payer)
        only_on = brief.row_sites if brief.own_rows else brief.sources if brief.only_sources else ()
        self._only_on = tuple(f".{host_of(site)}" for site in only_on)
        self._sources: dict[int, Source] = {}
        self._sites: dict[str, Site] = {}
        self._banned: set[str] = set()
        self._failures: Counter[str] = Counter()  # in a row, by site
        self._lists: OrderedDict[str, Page] = OrderedDict()

    def load(self, store: Store) -> None:
        task = self._task
        self._banned = store.sources.barred(task)
        for source in store.sources.of_task(task.id):
            memory = SiteMemory.model_validate(store.sources.card(task.agent_id, source.site).memory or {})
            self._sites[source.site] = Site(memory, sign_ins.access_for(store, self._tools.vault, task, source.site))
            self._sources[source.id] = source

    def save_memories(self, store: Store, sites: Iterable[str]) -> None:
        """What a model taught must outlast the pass, or it would be asked again."""
        for site in self._sites.keys() & sites:
            store.sources.card(self._task.agent_id, site).memory = self._sites[site].memory.model_dump(mode="json")

    def identity(self, gap: Gap, column: Column) -> Identity | None:
        return identity_of(gap.key, gap.record, self._wants[column], self._brief, self._tools.lexicon)

    def may_read(self, url: str) -> bool:
        is_named = not self._only_on or f".{host_of(url)}".endswith(self._only_on)
        return is_named and site_of(url) not in self._banned

    def linked_pages(self, gap: Gap) -> list[str]:
        """The addresses in a row's cells, other than those of its sightings."""
        link = gap.record.cells.get("link") if gap.pages[0][0] is None else None
        urls = filter(None, [clean_url(str(link.value)) if link else None, website_of(gap.record)])
        return [url for url in dict.fromkeys(urls) if self.may_read(url)]

    async def read_own(self, gap: Gap) -> dict[Column, Result]:
        """Raises `NotYet` or `CapReached`."""
        listed, linked = Findings(), Findings()
        identities = {column: self.identity(gap, column) for column in gap.at(Outcome.OPEN)}
        for source_id, seen in gap.pages:
            lacking = {each: identity for each, identity in identities.items() if not listed.first(each.field)}
            if source_id and lacking and seen.site not in self._banned:
                await self._read_listed(self._sources[source_id], seen, lacking, listed)
        # A row's link and website speak of the row itself, and not of its seller.
        itself = {each: it for each, it in identities.items() if it and not (it.is_owner or listed.first(each.field))}
        facts = {each: self._wants[each].fact for each in itself}
        for url in self.linked_pages(gap):
            if not all(map(linked.first, facts.values())):
                identity = next(iter(itself.values()))
                recogniser, is_link = Recogniser(identity, self._tools.lexicon), url != website_of(gap.record)
                await self.read_other(url, list(facts.values()), recogniser, linked, is_trusted=is_link)
        unfound = Result(Outcome.HALF_READ if listed.has_failed or linked.has_failed else Outcome.READ)
        return {each: listed.first(each.field) or linked.first(facts.get(each, "")) or unfound for each in identities}

    async def read_other(
        self, url: str, facts: Sequence[str], recogniser: Recogniser, found: Findings, *, is_trusted: bool = False
    ) -> None:
        """Any page that may be about the row. On the row's own site, its "about" and "contact" pages follow."""
        statement = await self._statement(url, facts, recogniser, found, is_trusted=is_trusted)
        for more in statement.about_pages if statement else ():
            if not all(map(found.first, facts)):
                await self._statement(more, facts, recogniser, found, is_trusted=True)

    async def _read_listed(
        self, source: Source, seen: Seen, lacking: dict[Column, Identity | None], found: Findings
    ) -> None:
        """A listed item's own page, and then the list that showed it."""
        row, shown_on = record_of(seen), next(iter(seen.cells.values()))["url"]
        link = str(row.cells["link"].value) if "link" in row.cells else ""

        def note(url: str, record: Record) -> None:
            for column, identity in lacking.items():
                # On a job's page, "location" is not the company's.
                fact = FOUNDING if self._wants[column].fact == FOUNDING else column.field
                name = plain_words(identity.name if identity else "")
                if cell := stated_in(record, record.text, [fact], name, self._lexicon).get(fact):
                    found.statements.append(Statement(url, {column.field: cell}))

        page = await self._visit(source, link, Role.ITEM, found) if link else None
        # A sold item's address often leads to another.
        if page and page.records and (url_key(page.url) == url_key(link) or _has_same(page.records[0], row, "title")):
            note(page.url, page.records[0])
        if shown_on == link or all(found.first(column.field) for column in lacking):
            return
        if page := self._lists.get(shown_on) or await self._visit(source, shown_on, Role.NEXT, found):
            self._lists[shown_on] = page
            self._lists.move_to_end(shown_on)
            if len(self._lists) > _LISTS_KEPT:
                self._lists.popitem(last=False)
            if len(entries := [each for each in page.records if _is_entry(each, row)]) == 1:
                note(page.url, entries[0])

    async def _statement(
        self, url: str, facts: Sequence[str], recogniser: Recogniser, found: Findings, *, is_trusted: bool
    ) -> Statement | None:
        tools, site = self._tools, self._sites.get(site_of(url))
        if not self._is_up(url, found):
            return None
        fetched = await tools.fetcher.fetch(url, site.access if site else None)
        fetched = await tools.converter.page(fetched) if isinstance(fetched, Fetched) else fetched
        self._count(url, fetched, found)
        if isinstance(fetched, Failed) or not self.may_read(fetched.url):
            return None
        read = partial(read_statement, fetched.text, fetched.url, facts, recogniser, self._lexicon)
        is_trusted = is_trusted and url_key(fetched.url) == url_key(url)
        statement = None
        with _surviving(url, found):
            statement = await tools.off_loop(partial(read, is_trusted=is_trusted))
        if statement:
            found.statements.append(statement)
        return statement

    async def _visit(self, source: Source, url: str, role: Role, found: Findings) -> Page | None:
        if not self._is_up(url, found):
            return None
        visit = Visit(source_id=source.id, key=listing_key(url), url=url, role=role, depth=0, barren=0, label="")
        outcome: object = None
        with _surviving(url, found):
            outcome = await self._visitor.visit(source, visit, self._sites[source.site])
        if isinstance(outcome, Failed) and outcome.cause is Cause.LATER:
            raise NotYet
        self._count(url, outcome, found)
        return outcome.page if isinstance(outcome, Survey) else None

    def _is_up(self, url: str, found: Findings) -> bool:
        is_down = self._failures[site_of(url)] >= 2 * self._tools.settings.site_tries
        found.has_failed |= is_down
        return not is_down

    def _count(self, url: str, outcome: object, found: Findings) -> None:
        has_failed = isinstance(outcome, Failed) and outcome.cause in _MAY_PASS
        self._failures[site_of(url)] = self._failures[site_of(url)] + 1 if has_failed else 0
        found.has_failed |= has_failed


@contextmanager
def _surviving(url: str, found: Findings) -> Iterator[None]:
    """One page that trips the reader must not stop the task for good."""
    try:
        yield
    except (CapReached, StorageError):
        raise
    except Exception:
        log.exception("Could not make sense of %s", url)
        found.has_failed = True


def _has_same(one: Record, other: Record, name: str) -> bool:
    return name in one.cells and name in other.cells and one.cells[name].value == other.cells[name].value


def _is_entry(entry: Record, row: Record) -> bool:
    if "link" in entry.cells and "link" in row.cells:
        return url_key(str(entry.cells["link"].value)) == url_key(str(row.cells["link"].value))
    shared = entry.cells.keys() & row.cells.keys()
    return bool(shared) and all(_has_same(entry, row, name) for name in shared)
