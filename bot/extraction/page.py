"""What the reader sees on a page. None of it is changed once made, but freezing would triple the cost of making it."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(slots=True, unsafe_hash=True)
class Cell:
    value: str | float  # a number is in `unit`, as the page gives it
    text: str  # the words on the page that the value came from
    unit: str | None = None  # "m2", "ha", "km", "EUR", "$", ...
    per: str | None = None  # "month" in "900 € a month"
    weak: bool = False  # picked out of a title or prose, so the item's own page may know better


@dataclass(slots=True, unsafe_hash=True)
class Record:
    cells: dict[str, Cell]  # by field: "title", "link" (absolute), the asked fields, and whatever else is stated
    text: str = ""  # the start of the item's own words, for judging


@dataclass(slots=True, unsafe_hash=True)
class Link:
    url: str  # absolute http(s), with no fragment
    text: str
    in_content: bool  # not in a header, menu, footer or advert


@dataclass(frozen=True, slots=True)
class Page:
    url: str
    kind: Literal["list", "item", "other"] = "other"
    title: str = ""
    heading: str = ""
    language: str | None = None  # "es"
    records: list[Record] = field(default_factory=list)
    next_url: str | None = None
    links: list[Link] = field(default_factory=list)
    stated_total: int | None = None  # "1,234 results"
    obstacle: Literal["login", "captcha", "script"] | None = None  # why the content isn't there
