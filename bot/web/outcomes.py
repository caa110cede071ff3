"""How a fetch ends."""

from dataclasses import dataclass, field
from enum import Enum, auto


class FetchCause(Enum):
    FORBIDDEN = auto()  # by robots.txt
    LOGIN = auto()
    BLOCKED = auto()
    MISSING = auto()
    UNUSABLE = auto()  # neither a page nor a document, too large, a redirect loop, a malformed address
    PRIVATE = auto()
    DOWN = auto()
    THROTTLED = auto()
    UNCHANGED = auto()  # since the copy that a conditional request named
    LATER = auto()  # the site's turn is far off, so the page was not asked for


@dataclass(frozen=True, slots=True)
class Fetched:
    url: str  # after redirects
    text: str  # empty for a document
    document: bytes | None = field(default=None, repr=False)  # a PDF, CSV or XLSX file
    media_type: str = "text/html"
    conditions: tuple[tuple[str, str], ...] = field(default=(), compare=False)  # headers that ask if it has changed


@dataclass(frozen=True, slots=True)
class FetchFailed:
    cause: FetchCause
    detail: str  # plain words for the user
    retry_after: float = 0  # seconds
