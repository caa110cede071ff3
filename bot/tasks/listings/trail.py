"""What the pages before it tell about a page that is still to be read. It is stored with the visit."""

from collections import Counter, defaultdict
from hashlib import sha256
from statistics import median
from typing import NamedTuple, Self

from pydantic import BaseModel, ConfigDict

from bot.extraction.page import Page
from bot.web.addresses import listing_key, parts_of
from storage.tables import Visit

_ON_ANY_LIST = ("title", "link", "section")
_SAMPLE, _MOST_KEYS = 30, 12


class TrailMeasure(NamedTuple):
    unit: str
    per: str | None
    usual: float


class ListPage(BaseModel):
    """The page into which "load more" puts what it fetches."""

    model_config = ConfigDict(frozen=True)

    url: str
    title: str
    heading: str
    language: str
    headers: tuple[str, ...]
    measures: dict[str, TrailMeasure]  # by cell, where all its records agree on the unit

    @classmethod
    def of(cls, page: Page, headers: tuple[str, ...]) -> Self:
        amounts: dict[str, list[tuple[str, str | None, float]]] = defaultdict(list)
        for name, cell in (pair for record in page.records[:_SAMPLE] for pair in record.cells.items()):
            if cell.unit and not isinstance(cell.value, str):
                amounts[name].append((cell.unit, cell.per, cell.value))
        measures = {
            name: TrailMeasure(found[0][0], found[0][1], median(amount[2] for amount in found))
            for name, found in amounts.items()
            if len({amount[:2] for amount in found}) == 1
        }
        words = {"title": page.title, "heading": page.heading, "language": page.language or ""}
        return cls(url=page.url, headers=headers, measures=measures, **words)


class Owner(BaseModel):
    """The thing that a model says a site belongs to, in the page's own words."""

    model_config = ConfigDict(frozen=True)

    name: str
    proof: str  # of its kind


class Trail(BaseModel):
    model_config = ConfigDict(frozen=True)

    section: str = ""  # the tag, category, day or year that its records are under
    is_vouched: bool = False  # it is part of what the user pointed at, or of a list that suited
    is_promised: bool = False  # its link named the subject
    is_doubtful: bool = False  # it continues a list that has not suited so far
    is_again: bool = False  # it is read even if it was met before, in another role
    is_index: bool = False  # it should list tags, categories or years
    takes_all: bool = False  # of those, not only the ones that the brief asks about
    only_labels: bool = False  # its items are known from a whole list
    shape: tuple[str, ...] = ()  # of the list that it should show; see `shape_of`
    group: str = ""  # of its records
    unfiltered: str = ""  # the digest of the page that it should be a selection from
    is_picked: bool = False  # by a model
    told_as: str = ""  # the kind of page that a model takes it for
    owner: Owner | None = None
    # Of the list that it continues:
    digests: tuple[str, ...] = ()  # of its first and its latest page
    shown: int = 0  # records so far
    total: int = 0  # as stated, if it is read from its start
    last_page: int = 0  # the highest that its pager has named
    list_page: ListPage | None = None
    is_guessed: bool = False  # no page named this address, so it may well be past the end

    @property
    def stored(self) -> str:
        return "" if self is NO_TRAIL else self.model_dump_json(exclude_defaults=True)

    @property
    def has_reached_total(self) -> bool:
        return 0 < self.total <= self.shown

    def is_shape_of(self, page: Page) -> bool:
        """Whether a page's records have anything in common with those expected."""
        return bool(page.records) and not (self.shape and set(self.shape).isdisjoint(shape_of(page, share=0)))


NO_TRAIL = Trail()


def trail_of(visit: Visit) -> Trail:
    return Trail.model_validate_json(visit.trail) if visit.trail else NO_TRAIL


def shape_of(page: Page, share: float = 0.5) -> tuple[str, ...]:
    """The cells that this share of its records have, and the folder that their links lead to."""
    records, marks = page.records[:_SAMPLE], Counter[str]()
    for record in records:
        marks.update(name for name in record.cells if name not in _ON_ANY_LIST)
        if "link" in record.cells:
            marks[folder_of(str(record.cells["link"].value))] += 1
    common = sorted(mark for mark, count in marks.items() if count >= share * len(records))
    return tuple(common[:_MOST_KEYS] if share else common)


def folder_of(url: str) -> str:
    """The top one of its path, or "/"."""
    parts = parts_of(url)
    folder, _, rest = (parts.path if parts else "").strip("/").partition("/")
    return f"/{folder}" if rest else "/"


def parent_of(url: str) -> str:
    """The key of the folder that a page is in."""
    return listing_key(url).rpartition("/")[0]


def folder_of_peers(page: Page) -> str:
    """Empty for a list at the top of its site, or among its own items."""
    folder = parent_of(page.url)
    links = (str(record.cells["link"].value) for record in page.records[:_SAMPLE] if "link" in record.cells)
    return folder if "/" in folder and all(parent_of(link) != folder for link in links) else ""


def are_akin(shape: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """Whether two lists have the same cells, or lead to the same folder."""
    shared = set(shape).intersection(other) - {"/"}
    return bool(shared) and (shape == other or any(mark.startswith("/") for mark in shared))


def digest_of(page: Page) -> str:
    """Equal for pages with the same records, whatever their order and the tokens in their links."""
    rows = sorted(
        f"{record.text} {[cell.value for name, cell in record.cells.items() if name != 'link']}"
        for record in page.records
    )
    return sha256("\n".join(rows).encode(errors="replace")).hexdigest()[:12]
