"""The pages that a source still owes, and the order in which they are read."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from bot.web.addresses import clean_url, listing_key
from storage.sources import Planned
from storage.store import Store
from storage.tables import Source


class Role(StrEnum):
    """Why a page is visited, most urgent first. These values are stored."""

    ITEM = "item"  # the list left out a needed field
    ENTRY = "entry"  # given by the user, a search or a directory
    LEAD = "lead"  # a link that fits the brief
    NEXT = "next"  # the next page of a listing
    WIDE = "wide"  # the next page of a listing, on a site that has a better-fitting one
    DOCUMENT = "document"  # a linked PDF, CSV or XLSX file
    GUESS = "guess"  # a link tried because none fits
    SITEMAP = "sitemap"  # read only if no listing has turned up by then
    MAPPED = "mapped"  # named in a sitemap


PAGING = (Role.NEXT, Role.WIDE)
_PRIORITY = {role: place for place, role in enumerate(Role)}


@dataclass(frozen=True)
class Step:
    url: str
    role: Role
    depth: int = 0
    barren: int = 0
    sighting_key: str | None = None
    label: str = ""


def plan(store: Store, source: Source, steps: Iterable[Step], *, done: bool = False) -> None:
    """Queue pages, leaving out those already had under any sort order or tracking tag."""
    visits = (
        Planned(
            listing_key(url),
            url,
            step.role.value,
            _PRIORITY[step.role],
            step.depth,
            step.barren,
            step.sighting_key,
            step.label,
            "",
            done,
        )
        for step in steps
        if (url := clean_url(step.url))
    )
    store.sources.plan_visits(source.id, visits)
