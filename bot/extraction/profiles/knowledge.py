"""What is stored about a site. Every collection here is bounded by the code that fills it."""

from typing import Any, Literal, NamedTuple
from zlib import crc32

from pydantic import BaseModel, ConfigDict, model_validator

VERSION = 2

# From the surest way of finding a value to the least sure.
How = Literal["key", "column", "label", "caption", "icon", "path", "names", "element"]
Layout = tuple[int, ...]


class _Stored(BaseModel):
    model_config = ConfigDict(frozen=True)


class Rule(_Stored):
    """Where in a record a field stands."""

    field: str
    how: How
    where: str
    lead: str = ""  # the word or sign before the value
    tail: str = ""  # the one after it; for an amount with a known unit, what the unit measures
    digits: bool | None = None  # whether the text starts as a number; None if that doesn't matter
    rank: int = 0  # which of the values that fit
    among: int = 0  # how many fitted; 0 if that doesn't matter
    weak: bool = False
    yields: bool = False  # to the built-in reader, which read the model's examples by itself


class Selector(_Stored):
    """Where on a page its records are."""

    source: Literal["blocks", "data", "page"]
    where: str = ""
    classes: tuple[str, ...] = ()  # that every block has
    siblings: int = 0  # how many more elements a block may take


class Lesson(_Stored):
    """The outcome of one call to a model."""

    item: bool
    layout: Layout
    page: int  # a digest of the address
    source: int  # a digest of the page itself
    section: int  # a digest of the address's pattern
    selector: Selector
    asked: tuple[str, ...]
    absent: tuple[str, ...] = ()  # the model read the records, and found none of these
    rules: tuple[Rule, ...] = ()
    proven: bool = False  # the rules have read a second page
    misses: tuple[int, ...] = ()  # the pages in a row that they should have read, and didn't
    stale: bool = False  # the site seems to have changed since


class Sighting(NamedTuple):
    """Digests of an item page."""

    address: int
    words: int
    value: int


class Place(_Stored):
    """A spot of the item pages at which the built-in reader found a field."""

    rule: Rule
    seen: tuple[Sighting, ...]
    fixed: str = ""  # the text there, if it would be the template's should it never vary
    ending: str | None = None  # the last words that all titles have shared so far


class SiteMemory(_Stored):
    version: int = VERSION
    lessons: tuple[Lesson, ...] = ()
    places: tuple[Place, ...] = ()
    item_layouts: tuple[Layout, ...] = ()

    @property
    def model_calls(self) -> int:
        """Those made for the site as it looks now."""
        return sum(not lesson.stale for lesson in self.lessons)

    @model_validator(mode="before")
    @classmethod
    def _forget_other_versions(cls, stored: Any) -> Any:
        """All of it can be learned again, so nothing is migrated."""
        return {} if isinstance(stored, dict) and stored.get("version", VERSION) != VERSION else stored


def digest(text: str) -> int:
    return crc32(text.encode(errors="replace"))
