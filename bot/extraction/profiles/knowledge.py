"""What is stored about a site. Every collection here is bounded by the code that fills it."""

from typing import Any, Literal, NamedTuple
from zlib import crc32

from pydantic import BaseModel, ConfigDict, model_validator

VERSION = 2

How = Literal["label", "names", "element"]  # from the surest way of finding a value to the least sure
Layout = tuple[int, ...]


class _Stored(BaseModel):
    model_config = ConfigDict(frozen=True)


class FieldRule(_Stored):
    """Where in a record a field stands."""

    field: str
    how: How
    where: str
    tail: str = ""  # of an amount: the word or sign after it, or what its unit measures
    rank: int = 0  # which of the values that fit
    among: int = 0  # how many fitted; 0 if that doesn't matter
    weak: bool = False


class PageDigest(NamedTuple):
    """Digests of an item page."""

    address: int
    words: int
    value: int


class FieldPosition(_Stored):
    """A spot of the item pages at which the built-in reader found a field."""

    rule: FieldRule
    seen: tuple[PageDigest, ...]
    fixed: str = ""  # the text there, if it would be the template's should it never vary
    ending: str | None = None  # the last words that all titles have shared so far


class SiteMemory(_Stored):
    version: int = VERSION
    places: tuple[FieldPosition, ...] = ()
    item_layouts: tuple[Layout, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _forget_other_versions(cls, stored: Any) -> Any:
        """All of it can be learned again, so nothing is migrated."""
        return {} if isinstance(stored, dict) and stored.get("version", VERSION) != VERSION else stored


def digest(text: str) -> int:
    return crc32(text.encode(errors="replace"))
