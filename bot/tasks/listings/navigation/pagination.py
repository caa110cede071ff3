"""Decides, from one page of a list, whether the list goes on, has ended, or has broken off. Pure."""

from dataclasses import dataclass

from bot.extraction.html.pager import last_page_number, page_number
from bot.extraction.page import Page
from bot.tasks.coverage import CoverageGap, short_of_total, shown_path
from bot.tasks.listings.frontier import PAGING, PlannedVisit, VisitRole
from bot.tasks.listings.trail import ListPage, Trail, digest_of, shape_of
from bot.web.addresses import listing_key
from bot.wording import shorten
from storage.tables import Visit

_QUOTED_CHARS = 60


@dataclass(frozen=True)
class Continuation:
    """With neither a step nor a gap, the list's end was seen."""

    step: PlannedVisit | None = None
    gap: tuple[CoverageGap, str] | None = None


def breakage(visit: Visit, trail: Trail, page: Page) -> Continuation | None:
    """For a page that should continue a list. None if it does."""
    is_sent_back = visit.role != VisitRole.MORE and _is_sent_back(visit.url, page.url)
    is_repeat = bool(page.records) and digest_of(page) in trail.digests
    if page.kind == "list" and trail.is_shape_of(page) and not (is_sent_back or is_repeat):
        return None
    path = shown_path(visit.url)
    if trail.has_reached_total or (trail.is_guessed and is_repeat) or page.navigation.says_empty:
        return Continuation()
    if is_sent_back or is_repeat:
        return Continuation(gap=(CoverageGap.REPEAT, f"{path} led back to a page that had been read"))
    return Continuation(gap=(CoverageGap.NO_LIST, f"{path} showed {quoted(page)} in place of the list"))


def onward(visit: Visit, trail: Trail, page: Page, *, suits: bool, is_midway: bool) -> Continuation:
    """For a page that shows a list."""
    digest, is_first = digest_of(page), not trail.digests
    if is_first:
        total = 0 if is_midway or page_number(page.url) > 1 else page.stated_total or 0
    else:
        total = trail.total or (visit.role == VisitRole.MORE and page.stated_total) or 0
    after = Trail(
        section=trail.section,
        is_doubtful=not suits,
        shape=trail.shape if visit.role in PAGING and trail.shape and not trail.is_doubtful else shape_of(page),
        group=page.records[0].group if page.records and suits else "",
        digests=(digest,) if is_first else (trail.digests[0], digest),
        shown=trail.shown + len(page.records),
        total=total,
        last_page=last_page_number(page.url, page.links),
    )
    control = page.navigation.control
    if control and control.url and page.next_url in (None, control.url):
        if control.is_guessed and after.has_reached_total:
            return Continuation()
        list_page = trail.list_page or ListPage.of(page, control.headers)
        after = after.model_copy(update={"list_page": list_page, "is_guessed": control.is_guessed})
        return Continuation(PlannedVisit(control.url, VisitRole.MORE, visit.depth, trail=after))
    if page.next_url:
        return Continuation(PlannedVisit(page.next_url, VisitRole.NEXT, visit.depth, trail=after))
    return Continuation(gap=_gap_at_end(visit, trail, after, page) if suits else None)


def quoted(page: Page) -> str:
    words = page.heading or page.title
    return f"“{shorten(words, _QUOTED_CHARS)}”" if words else "something else"


def _gap_at_end(visit: Visit, trail: Trail, after: Trail, page: Page) -> tuple[CoverageGap, str] | None:
    if after.has_reached_total:
        return None
    if control := page.navigation.control:
        return CoverageGap.UNUSED_CONTROL, f"More is behind “{control.label}”, which I could not use"
    number = page_number(page.url)
    if visit.role != VisitRole.MORE and number > 1 and (last := max(trail.last_page, after.last_page)) > number:
        return CoverageGap.NO_LIST, f"Its pager stopped at page {number:,} of {last:,}"
    return (CoverageGap.SHORT_OF_TOTAL, short_of_total(after.shown, after.total)) if after.total else None


def _is_sent_back(asked: str, landed: str) -> bool:
    return listing_key(asked) != listing_key(landed) and page_number(landed) < page_number(asked)
