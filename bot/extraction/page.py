"""What the reader sees on a page. None of it is changed once made, but freezing would triple the cost of making it."""

from dataclasses import dataclass, field
from typing import Literal

from bot.extraction.navigation import Navigation

Kind = Literal["date", "flag", "list", "link", "email", "phone"]


@dataclass(slots=True, unsafe_hash=True)
class Cell:
    """A date's value is ISO, as exact as the page gives it ("2027-05"). A flag's is "yes" or "no"."""

    value: str | float  # a number is in `unit`, as the page gives it
    text: str  # the words on the page that the value came from
    unit: str | None = None  # "m2", "ha", "km", "EUR", "$", ...
    per: str | None = None  # "month" in "900 € a month"
    weak: bool = False  # picked out of a title or prose, so the item's own page may know better
    label: str = ""  # the page's own name for it: "Hospital beds"
    kind: Kind | None = None  # None for a number or plain text
    end: str | float | None = None  # the far end of a range of dates or numbers
    items: tuple[str, ...] = ()  # of a list, whose value joins them with commas
    link: str | None = None  # the address behind its text
    url: str | None = None  # of the page that states it, where a record is read from several


@dataclass(slots=True, unsafe_hash=True)
class Record:
    """All that a page states of one thing.

    A cell's key is the field that the word files take it for, if they know it and no other cell has that key, and else
    its folded label. "title" is the thing's name, "link" its own page, and "section" lists the headings above it.
    """

    cells: dict[str, Cell]
    text: str = ""  # the start of the item's own words, for judging
    group: str = ""  # tells apart the unlike lists of one page. Like tables share it, on a site's other pages too


@dataclass(slots=True, unsafe_hash=True)
class PageLink:
    url: str  # absolute http(s), with no fragment
    text: str
    in_content: bool  # not in a header, menu, footer or advert


@dataclass(frozen=True, slots=True)
class Page:
    url: str
    kind: Literal["list", "item", "other"] = "other"
    title: str = ""
    heading: str = ""
    masthead: str = ""  # the site's name, where the page shows it and its title doesn't
    language: str | None = None  # "es"
    records: list[Record] = field(default_factory=list)
    next_url: str | None = None
    links: list[PageLink] = field(default_factory=list)
    stated_total: int | None = None  # "1,234 results"
    obstacle: Literal["login", "captcha", "script"] | None = None  # why the content isn't there
    intro: str = ""  # the sentences in which it says what it lists
    navigation: Navigation = field(default_factory=Navigation)
    is_cut: bool = False  # it is longer than the reader's limits, so its last records are missing
