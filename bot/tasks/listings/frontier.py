"""The pages that a source still owes, and the order in which they are read."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from enum import StrEnum

from bot.tasks.listings.trail import NO_TRAIL, Trail
from bot.web.addresses import clean_url, listing_key
from storage.queries.sources import Planned
from storage.store import Store
from storage.tables import Source

GIVEN = 0  # the hops of a source that the user named
RANKS = 100  # within a role


class VisitRole(StrEnum):
    """Why a page is visited, most urgent first. These values are stored."""

    ITEM = "item"  # the list left out a needed field
    CHAIN = "chain"  # the item before or after another
    ENTRY = "entry"  # given by the user, a search or a directory
    LEAD = "lead"  # a link that fits the brief
    NEXT = "next"  # the next page of a listing
    MORE = "more"  # what a listing's "load more" asks for
    SECTION = "section"  # a letter, year, tag or category of an index, or that index
    FORM = "form"  # a search form, filled in from the brief
    WIDE = "wide"  # the next page of a listing, on a site that has a better-fitting one
    DOCUMENT = "document"  # a linked PDF, CSV or XLSX file
    GUESS = "guess"  # a link tried because none fits
    CANDIDATE = "candidate"  # a list that was put off in case the site had a better one
    SITEMAP = "sitemap"  # read only if no listing has turned up by then
    MAPPED = "mapped"  # named in a sitemap
    WALK = "walk"  # any other page of a named site, until its list is found
    RESERVE = "reserve"  # a named page's few doubtful records, taken if the site has nothing else


PAGING = (VisitRole.NEXT, VisitRole.MORE, VisitRole.WIDE)
AS_ITEMS = (VisitRole.ITEM, VisitRole.CHAIN)
PUT_OFF = (VisitRole.CANDIDATE, VisitRole.RESERVE)
TRIED = (VisitRole.GUESS, VisitRole.WALK, VisitRole.MAPPED)
_PRIORITY = {role: RANKS * place for place, role in enumerate(VisitRole)}


@dataclass(frozen=True)
class PlannedVisit:
    url: str
    role: VisitRole
    depth: int = 0
    barren: int = 0
    sighting_key: str | None = None
    label: str = ""
    trail: Trail = NO_TRAIL
    rank: int = 0  # the lowest of a role goes first


def plan(store: Store, source: Source, steps: Iterable[PlannedVisit], *, done: bool = False) -> None:
    """Queue pages, leaving out those already had under any sort order or tracking tag."""
    visits = [_planned(step, url, done=done) for step in steps if (url := clean_url(step.url))]
    if source.hops == GIVEN and source.pages_read > 1:
        # A page that was only to be tried may since have turned out to matter.
        if keys := {visit.key for visit in visits if visit.role not in TRIED}:
            store.sources.forget_pages(source.id, keys, TRIED, done=False)
        if keys := {visit.key for visit in visits if visit.role in (VisitRole.ITEM, *PAGING)}:
            store.sources.forget_pages(source.id, keys, TRIED, done=True)
            store.sources.forget_pages(source.id, keys, [VisitRole.LEAD], done=False)
    store.sources.plan_visits(source.id, visits)


def drop(store: Store, source: Source, roles: Collection[VisitRole]) -> bool:
    """Give up the unread pages that have these roles. Returns whether there were any."""
    has_dropped = False
    for role in roles:
        if before := store.sources.visit_keys([source.id], role)[source.id]:
            store.sources.forget_visits(source.id, role=role, done=False)
            has_dropped |= before != store.sources.visit_keys([source.id], role)[source.id]
    return has_dropped


def _planned(step: PlannedVisit, url: str, *, done: bool) -> Planned:
    key = listing_key(url) + " again" * (step.role in PUT_OFF or step.trail.is_again)
    priority = _PRIORITY[step.role] + min(max(step.rank, 0), RANKS - 1)
    return Planned(
        key,
        url,
        step.role.value,
        priority,
        step.depth,
        step.barren,
        step.sighting_key,
        step.label,
        step.trail.stored,
        done,
    )
