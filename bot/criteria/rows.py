"""A row as the tests see it, and what a test finds."""

import re
from collections.abc import Iterator
from typing import NamedTuple, Protocol
from urllib.parse import unquote, urlsplit

from bot.criteria.columns import ColumnFinder
from bot.criteria.layouts import TITLE, Target
from bot.criteria.words import Phrase
from bot.extraction.page import Cell, Page, Record
from bot.wording import shorten

_SENTENCE_END = re.compile(r"(?<=[a-z)\]]{2})[.:]\s")
_LISTING_CHARS, _INTRO_CHARS, _QUOTED_CHARS = 300, 300, 60


class CheckResult(NamedTuple):
    holds: bool | None  # None: can't tell
    reason: str = ""
    key: str | None = None  # of the cell that it rests on
    quote: Cell | None = None  # a yes or no that was read from that cell's words, or else from the row's text
    is_listed: bool = False  # it rests on what the list says of itself


class Row(NamedTuple):
    record: Record
    listing: str = ""  # as `listing_of` gives it

    @property
    def title(self) -> str:
        cell = self.record.cells.get(TITLE)
        return str(cell.value) if cell else ""

    @property
    def heading(self) -> str:
        """The list's heading, title and path, with " | " between them."""
        return self.listing.partition("\n")[0]

    @property
    def intro(self) -> str:
        return self.listing.partition("\n")[2]

    @property
    def lead(self) -> str:
        """The first sentence of the introduction."""
        return _SENTENCE_END.split(self.intro, 1)[0]

    @property
    def is_in_table(self) -> bool:
        """Whether even its name stands under a label."""
        title = self.record.cells.get(TITLE)
        return title is not None and any(cell.label and cell.text == title.text for cell in self.record.cells.values())

    def cells(self, target: Target) -> Iterator[tuple[str, Cell]]:
        cells = self.record.cells
        return ((key, cells[key]) for key in target.keys if key in cells)


class Check(Protocol):
    """One leaf of a criterion, compiled."""

    name: str  # as the user would know it. Its binding is stored under this
    about: str  # the phrase by which a user corrects its binding
    phrases: list[Phrase]  # whose words a layout should look for among its values

    def bind(self, finder: ColumnFinder) -> tuple[Target, ...]: ...

    def test(self, row: Row, targets: tuple[Target, ...]) -> CheckResult: ...


def listing_of(page: Page) -> str:
    """What a page says of itself. The heading comes first and is trusted most: the site's name and slogan follow it."""
    path = unquote(urlsplit(page.url).path)
    parts = (page.heading, page.title, page.masthead, path)
    heading = " | ".join(" ".join(part.split()) for part in parts if part)[:_LISTING_CHARS]
    return f"{heading}\n{page.intro[:_INTRO_CHARS]}" if page.intro else heading


def agreed(findings: list[CheckResult], target: Target) -> CheckResult:
    """Of the findings on a target's cells, the first; or, if it is in doubt, what all of them say."""
    if not target.is_doubt or len({finding.holds for finding in findings}) == 1:
        return findings[0]
    return CheckResult(None, f"can't tell which is meant: {target.label}")


def quoted(text: str) -> str:
    return shorten(text, _QUOTED_CHARS)
