"""What a task has seen of a source, and the status that this earns it. `checked` needs every list's end seen."""

from enum import StrEnum
from typing import Self
from urllib.parse import unquote

from pydantic import BaseModel, ConfigDict

from bot.notebook.statuses import SourceStatus
from bot.web.addresses import origin_of
from bot.web.outcomes import FetchCause
from bot.wording import counted, shorten
from storage.tables import Source

_PATH_CHARS = 60
_STATUS_OF = {FetchCause.FORBIDDEN: SourceStatus.FORBIDDEN, FetchCause.LOGIN: SourceStatus.LOGIN_NEEDED}


class CoverageGap(StrEnum):
    """Why a source may hold items that were not read, the gravest first. These values are stored."""

    PAGE_CAP = "page cap"
    ROW_CAP = "row cap"
    FAILED_PAGE = "failed page"  # one that should have shown items
    NO_LIST = "no list"  # an error, maintenance or consent page came in place of a next page
    REPEAT = "repeat"  # the pager led back to a page that had been read
    UNUSED_CONTROL = "unused control"  # "load more", or a pager that only a script works
    OFF_SUBJECT = "off subject"  # a list was left after a run of pages with nothing on the subject
    LINK_CAP = "link cap"  # links that name the subject were not followed
    LONE_ITEMS = "lone items"  # items' own pages were met, but nothing that lists them all
    SHORT_OF_TOTAL = "short of total"
    # These count only while nothing has been found.
    UNUSED_FORM = "unused form"
    UNTRIED = "untried"  # a page or a control that was only worth a try could not be had
    NOTICE = "notice"  # the way in showed a few words and no content


_WHILE_EMPTY = (CoverageGap.UNUSED_FORM, CoverageGap.UNTRIED, CoverageGap.NOTICE)


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Failure(_Frozen):
    """The last that bears on the source's status."""

    cause: str  # the name of a `FetchCause`
    detail: str
    cut_short: bool  # the site or one of its lists was given up for it

    @classmethod
    def of(cls, source: Source) -> Self | None:
        return cls.model_validate(source.last_failure) if source.last_failure else None


class Coverage(_Frozen):
    """Of the present round."""

    gaps: dict[CoverageGap, str] = {}  # each with the words for its first case
    lists: int = 0  # of what is sought
    shape: tuple[str, ...] = ()  # of the first of them
    is_by_name: bool = False  # the first is headed by the subject, so that lists under other names are of other things
    folder: str = ""  # of the first, if the pages beside it may be lists like it, such as those of other towns
    is_shut_out: bool = False  # a ban or an exclusion ended its reading
    is_enumerated: bool = False  # a sitemap or a chain of links names its items one by one
    left_wider_list: bool = False  # for one that is limited to what was asked
    idle_pages: dict[str, bool] = {}  # ways in that gave no row, and whether a model has looked at each
    self_description: str = ""  # such as "this newsletter is", which holds for all its lists
    aliases: tuple[str, ...] = ()  # the sites to which its ways in redirect
    own_sites: dict[str, tuple[str, ...]] = {}  # things' front pages, each with the cells that were looked for below it

    @classmethod
    def of(cls, source: Source) -> Self:
        return cls.model_validate(source.coverage or {})

    @property
    def has_list(self) -> bool:
        return self.lists > 0


def update_coverage(source: Source, **changes: object) -> None:
    source.coverage = Coverage.of(source).model_copy(update=changes).model_dump(mode="json", exclude_defaults=True)


def note_gap(source: Source, gap: CoverageGap, words: str) -> None:
    update_coverage(source, gaps={gap: words} | Coverage.of(source).gaps)


def gaps_of(source: Source) -> dict[CoverageGap, str]:
    """Those that count, the gravest first."""
    coverage = Coverage.of(source)
    gaps = dict(coverage.gaps)
    if source.items_read and (total := source.stated_total or 0) > source.items_read and not coverage.left_wider_list:
        gaps[CoverageGap.SHORT_OF_TOTAL] = short_of_total(source.items_read, total)
    if coverage.has_list or coverage.is_enumerated:
        gaps.pop(CoverageGap.LONE_ITEMS, None)
    has_yield = source.items_read or source.sites_linked
    return {gap: gaps[gap] for gap in CoverageGap if gap in gaps and not (has_yield and gap in _WHILE_EMPTY)}


def short_of_total(read: int, total: int) -> str:
    return f"Only {read:,} of the {total:,} items that it states were read"


def shown_path(url: str) -> str:
    return shorten(unquote(url.removeprefix(origin_of(url))), _PATH_CHARS)


def was_seen_whole(source: Source) -> bool:
    """Whether this round saw every item that the source lists, so that one which it did not see is not there."""
    return source.status == SourceStatus.CHECKED and source.items_read > 0 and not Coverage.of(source).left_wider_list


def unread_status(cause: FetchCause) -> SourceStatus:
    return _STATUS_OF.get(cause, SourceStatus.UNREADABLE)


def conclusion(source: Source, *, is_named: bool) -> tuple[SourceStatus, str]:
    """The final status of a source that owes no more pages, and the reason for it."""
    pages = counted(source.pages_read, "page")
    if (failure := Failure.of(source)) and _is_decisive(failure, source, is_named=is_named):
        return unread_status(FetchCause[failure.cause]), failure.detail.rstrip(".") + f" (after {pages})" * bool(
            source.pages_read
        )
    if not source.pages_read:
        return SourceStatus.UNREADABLE, "No page could be read"
    if gaps := gaps_of(source):
        status = SourceStatus.UNREADABLE if set(gaps) == {CoverageGap.NOTICE} else SourceStatus.READ_IN_PART
        return status, ". ".join(gaps.values())
    if (coverage := Coverage.of(source)).own_sites and not coverage.has_list:
        reason = f"Its own site; {pages} read"
    elif source.items_read:
        reason = "Its part on the subject was read" if coverage.left_wider_list else "Read to the end"
    elif source.sites_linked:
        reason = "A directory of other sites"
    else:
        reason = f"Nothing on this subject in {pages}"
    skipped = f"; {counted(source.pages_failed, 'page')} could not be read" if source.pages_failed else ""
    return SourceStatus.CHECKED, reason + skipped


def _is_decisive(failure: Failure, source: Source, *, is_named: bool) -> bool:
    if source.items_read:  # a sign-in is something that the user can give
        return failure.cut_short and failure.cause == FetchCause.LOGIN.name
    is_stale_hit = failure.cause == FetchCause.MISSING.name and source.pages_read > 0 and not is_named
    return failure.cut_short or not (source.sites_linked or is_stale_hit)
