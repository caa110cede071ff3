"""How a task gains sources, and how each comes to its final status."""

from collections.abc import Collection, Iterable
from urllib.parse import urljoin

from bot.language.brief import Brief
from bot.language.lexicon import Lexicon
from bot.notebook.statuses import SourceStatus
from bot.settings import Settings
from bot.tasks.brief_fit import BriefMatcher
from bot.tasks.coverage import Coverage, CoverageGap, Failure, conclusion, note_gap, shown_path, update_coverage
from bot.tasks.kinds import task_kind
from bot.tasks.listings.frontier import GIVEN as GIVEN
from bot.tasks.listings.frontier import PAGING, TRIED, PlannedVisit, VisitRole, drop, plan
from bot.tasks.listings.trail import trail_of
from bot.tasks.state import NotebookFull, brief_of
from bot.tasks.things.needs import sought_in
from bot.web.addresses import clean_url, listing_key, site_of
from bot.web.fetcher import ON_ANOTHER_SITE, FetchCause, FetchFailed
from bot.wording import counted
from storage.store import Store
from storage.tables import Source, Task, Visit

FOUND, MAX_HOPS = 1, 3
LEFT_EARLY = "I left it after a run of pages with nothing on this subject; it has more"
BANNED = "Banned or excluded, so not read"
_FRUITLESS_ITEMS, _FRUITLESS_IF_NAMED = 12, 60
_ENTRIES_A_SITE = 8
_LONGEST_WAIT = 3600
_SHOWING_ITEMS = (VisitRole.ENTRY, VisitRole.CHAIN, VisitRole.SECTION, VisitRole.CANDIDATE, *PAGING)
_PASSING = (FetchCause.DOWN, FetchCause.THROTTLED)


def add_sources(store: Store, settings: Settings, task: Task, urls: Iterable[str], hops: int) -> int:
    """Take addresses as ways into their sites. Returns how many sites are new to the task."""
    by_site: dict[str, list[str]] = {}
    for url in filter(None, map(clean_url, urls)):
        by_site.setdefault(site_of(url), []).append(url)
    known = store.sources.of_sites(task.id, by_site)
    had = store.sources.visit_keys([source.id for source in known.values()], VisitRole.ENTRY)
    most = None if hops == GIVEN else _ENTRIES_A_SITE
    entries = {
        site: fresh
        for site, found in by_site.items()
        if (fresh := _new_entries(found, had[known[site].id] if site in known else set(), most))
    }
    for site in store.sources.barred(task) if entries else ():
        entries.pop(site, None)
    new = _new_sources(store, settings, task, {site: entries[site][0] for site in entries if site not in known}, hops)
    for source in (*new, *(known[site] for site in entries if site in known)):
        plan(store, source, [PlannedVisit(url, VisitRole.ENTRY) for url in entries[source.site]])
        reopen(store, settings, source)
    return len(new)


def _new_entries(urls: list[str], had: set[str], most: int | None) -> list[str]:
    fresh: dict[str, str] = {}
    for url in urls:
        if (key := listing_key(url)) not in had:
            fresh.setdefault(key, url)
    return list(fresh.values())[: most and max(most - len(had), 0)]


def _new_sources(store: Store, settings: Settings, task: Task, urls: dict[str, str], hops: int) -> list[Source]:
    """Those that were given are always taken: a full notebook then stops the first pass, with its notice."""
    if not urls:
        return []
    room = None if hops == GIVEN else max(settings.max_sites - sum(store.sources.counts(task.id).values()), 0)
    new = [
        Source(task_id=task.id, site=site, url=url, hops=hops, status=SourceStatus.NOT_CHECKED)
        for site, url in list(urls.items())[:room]
    ]
    new_cards = store.sources.add_all(new, task.agent_id)
    if hops == GIVEN:
        store.agents.count_cards(task.agent_id, new_cards)
    else:
        count_cards(store, settings, task, new_cards)
    return new


def count_cards(store: Store, settings: Settings, task: Task, added: int) -> None:
    """Raises `NotebookFull`, which undoes the transaction, if these cards don't fit."""
    if added and store.agents.count_cards(task.agent_id, added) > settings.max_cards:
        raise NotebookFull


def known_sources(store: Store, task: Task, judge: BriefMatcher, lexicon: Lexicon) -> list[str]:
    """Where earlier tasks on this subject found something, or could not look."""
    place, sought = brief_of(task).place, sought_in(brief_of(task), lexicon)
    urls = []

    def is_akin(brief: Brief) -> bool:
        """ "Dentists" are "dental clinics"."""
        theirs = sought_in(brief, lexicon) if sought else None
        return judge.fit(brief.subject).subject or bool(sought and theirs and sought.is_like(theirs))

    for earlier in store.tasks.of_agent(task.agent_id):
        brief = brief_of(earlier)
        may_see = task.may_sign_in or earlier.author == task.author  # an address may be private
        if may_see and earlier.id != task.id and task_kind(earlier).has_rows and is_akin(brief):
            same_place = brief.place is None or place is None or judge.fit(brief.place).place
            for source in store.sources.of_task(earlier.id):
                is_list = source.sites_linked or (source.items_read and not Coverage.of(source).own_sites)
                if is_list or (same_place and (source.items_read or source.status != SourceStatus.CHECKED)):
                    urls.append(source.url)
    return urls


def allowed_sites(brief: Brief, source: Source) -> frozenset[str] | None:
    """Under "only on", those to which the source's pages may lead."""
    if not brief.only_sources:
        return None
    return frozenset([source.site, *map(site_of, brief.sources), *Coverage.of(source).aliases])


def most_fruitless(source: Source) -> int:
    """Item pages in a row that add nothing, after which no more are opened."""
    return _FRUITLESS_IF_NAMED if source.hops == GIVEN else _FRUITLESS_ITEMS


def reopen(store: Store, settings: Settings, source: Source) -> None:
    """Put a finished source back to work if it has been given more pages."""
    has_room = source.pages_read + source.pages_failed < settings.max_site_pages
    was_read = source.status in (SourceStatus.CHECKED, SourceStatus.READ_IN_PART)
    if was_read and has_room and store.sources.next_visit(source.id):
        source.status, source.reason = SourceStatus.NOT_CHECKED, ""


def restart(store: Store, source: Source) -> None:
    """Have a source read again from its start."""
    store.watches.forget_copies(source.id)
    start_over(store, source, [source.url])


def start_over(store: Store, source: Source, entries: Iterable[str]) -> None:
    store.sources.forget_visits(source.id)
    source.status, source.reason = SourceStatus.NOT_CHECKED, ""
    source.tries = source.pages_read = source.pages_failed = source.items_read = source.fruitless_items = 0
    source.stated_total = source.last_failure = source.coverage = None
    plan(store, source, [PlannedVisit(url, VisitRole.ENTRY) for url in entries])


def shut_out(store: Store, source: Source) -> None:
    store.sources.forget_visits(source.id, done=False)
    source.status, source.reason = SourceStatus.FORBIDDEN, BANNED
    update_coverage(source, is_shut_out=True)


def is_shut_out(source: Source) -> bool:
    return source.status == SourceStatus.FORBIDDEN and Coverage.of(source).is_shut_out


def note_failure(
    store: Store, settings: Settings, source: Source, visit: Visit, failed: FetchFailed, *, signed_out: bool = False
) -> None:
    """Wait and try again, skip the page, or give the site up."""
    is_item = visit.role in (VisitRole.ITEM, VisitRole.MAPPED)
    is_file = visit.role == VisitRole.DOCUMENT
    passing = failed.cause in (FetchCause.DOWN, FetchCause.THROTTLED, FetchCause.LATER)
    own_site = not (is_item or is_file) or site_of(visit.url) == source.site
    give_up = (
        own_site
        and failed.cause is FetchCause.BLOCKED
        and visit.role not in (VisitRole.GUESS, VisitRole.WALK, VisitRole.FORM)
        and not is_file
    )
    give_up |= signed_out
    if passing and own_site:
        source.tries += failed.cause is not FetchCause.LATER
        source.not_before = store.now + max(failed.retry_after, settings.retry_pause * source.tries)
        # One broken page of a site that did answer is skipped; the site is dead only if the next ones fail too.
        give_up = source.tries >= settings.site_tries * (2 if source.pages_read else 1)
        give_up |= failed.retry_after > _LONGEST_WAIT
        if not give_up and (source.tries < settings.site_tries or failed.cause is FetchCause.LATER):
            return
    if failed.cause is FetchCause.MISSING and ((trail := trail_of(visit)).is_guessed or trail.has_reached_total):
        store.sources.close_visit(visit.id)  # it was past the list's end
        return
    store.sources.close_visit(visit.id, failed=True)
    source.pages_failed += 1
    source.fruitless_items += is_item
    if failed.cause is FetchCause.MISSING and visit.role == VisitRole.ENTRY:
        plan(store, source, [PlannedVisit(urljoin(visit.url, "/"), VisitRole.LEAD)])
    _note_loss(source, visit, failed, gives_up=give_up)
    if give_up:
        store.sources.forget_visits(source.id, done=False)


def _note_loss(source: Source, visit: Visit, failed: FetchFailed, *, gives_up: bool) -> None:
    """Keep what a page that is given up means for the source's status."""
    is_missing, detail = failed.cause is FetchCause.MISSING, failed.detail.rstrip(".")
    trail = trail_of(visit)
    is_dead_label = is_missing and (trail.only_labels or trail.is_index)
    is_stale_hit = is_missing and visit.role == VisitRole.ENTRY and source.hops != GIVEN
    is_lost_lead = visit.role == VisitRole.LEAD and failed.cause in _PASSING
    is_lost_lead |= visit.role == VisitRole.DOCUMENT and not is_missing and failed != ON_ANOTHER_SITE
    words = f"{shown_path(visit.url)} could not be read: {detail}"
    if gives_up or is_lost_lead or (visit.role in _SHOWING_ITEMS and not (is_stale_hit or is_dead_label)):
        note_gap(source, CoverageGap.FAILED_PAGE, words)
    elif visit.role == VisitRole.FORM or (visit.role in TRIED and failed.cause in (*_PASSING, FetchCause.UNUSABLE)):
        note_gap(source, CoverageGap.UNTRIED, words)
    is_dead_link = is_missing and source.pages_read > 0 and visit.role != VisitRole.DOCUMENT
    if gives_up or not (is_dead_link or visit.role in (VisitRole.ITEM, VisitRole.FORM, *TRIED)):
        cut_short, earlier = gives_up or visit.role in PAGING, Failure.of(source)
        if cut_short or not (earlier and earlier.cut_short):
            source.last_failure = Failure(cause=failed.cause.name, detail=detail, cut_short=cut_short).model_dump()


def next_visits(store: Store, settings: Settings, sources: Collection[Source]) -> dict[int, Visit]:
    """The page that each is to read now. One that owes none, or has had its share, gets its final status."""
    for source in sources:
        if source.hops != GIVEN and not source.items_read and source.pages_read >= settings.off_topic_pages:
            _leave_off_subject(store, source)
    owed, due = store.sources.next_visits([source.id for source in sources]), {}
    for source in sources:
        visit = owed.get(source.id)
        if is_shut_out(source):
            shut_out(store, source)
        elif visit is None or source.pages_read + source.pages_failed >= settings.max_site_pages:
            if visit:
                store.sources.forget_visits(source.id, done=False)
                note_gap(
                    source, CoverageGap.PAGE_CAP, f"Capped at {counted(settings.max_site_pages, 'page')}; it has more"
                )
            source.status, source.reason = conclusion(source, is_named=source.hops == GIVEN)
            store.sources.note_visit(source.task_id, source.site, store.now)
        elif source.not_before <= store.now:
            due[source.id] = visit
    return due


def _leave_off_subject(store: Store, source: Source) -> None:
    """Links that were only hoped for are no loss, but the rest of a list is."""
    drop(store, source, (VisitRole.LEAD, VisitRole.GUESS))
    if drop(store, source, (VisitRole.SECTION, VisitRole.FORM, *PAGING)):
        note_gap(source, CoverageGap.OFF_SUBJECT, LEFT_EARLY)


def down(store: Store, task: Task) -> list[Source]:
    """The sources that were given up for an outage, which may pass."""
    statuses = (SourceStatus.UNREADABLE, SourceStatus.READ_IN_PART)
    unread = (source for source in store.sources.of_task(task.id) if source.status in statuses)
    return [each for each in unread if (failure := Failure.of(each)) and FetchCause[failure.cause] in _PASSING]
