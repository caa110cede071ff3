"""What every search service offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass

# Any working engine has hits for this, so no hits means that it is blocked.
CONTROL_QUERY = "weather forecast"

# Entered around each paid call, with the service's name and price. An exception inside means no answer.
Toll = Callable[[str, float], AbstractAsyncContextManager[None]]


@dataclass(frozen=True, slots=True)
class SearchHit:
    url: str
    title: str
    snippet: str


@dataclass(frozen=True, slots=True)
class SearchResults:
    """One page of a service's hits."""

    hits: list[SearchHit]
    is_last: bool = False
    suspicion: str = ""  # for an empty page that may be a block: what to say if it is one


class SearchFault(Exception):
    """A search got no answer. The message says why, and what to do next."""


class SearchUnavailable(SearchFault):
    """No service could answer."""


class SearchBlocked(SearchUnavailable):
    """A service is set up rightly, but refuses this machine for now."""


class SpendingRefused(SearchFault):
    """Raised on entering a toll, when the call may not be paid for."""


class SearchService(ABC):
    name = "The search service"
    price: float | None = None  # dollars a query, if it is a paid service
    deepest_page: int | None = None  # it has more hits, but can't be asked for them
    may_store_text = True  # its titles and snippets

    @abstractmethod
    async def page(self, query: str, language: str | None, number: int) -> SearchResults:
        """One request for a page, counted from 1. Raises `SearchUnavailable`."""

    async def close(self) -> None:  # noqa: B027
        """Frees what the service holds, if anything."""
