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
class Hit:
    url: str
    title: str
    snippet: str


class SearchUnavailable(Exception):
    """No answer could be had. The message says why, and what to do next."""


class SpendingRefused(Exception):
    """Raised on entering a toll, when the call may not be paid for."""


class SearchService(ABC):
    name = "The search service"
    queries_at_once = 4
    price: float | None = None  # dollars a query, if it is a paid service

    def may_have_page(self, query: str, language: str | None, number: int) -> bool:
        """False where it is known without asking that the service's hits end before this page."""
        return True

    @abstractmethod
    async def page(self, query: str, language: str | None, number: int) -> list[Hit]:
        """A page of hits, counted from 1. Empty only if there truly are none; else raises SearchUnavailable."""

    async def close(self) -> None:  # noqa: B027
        """Frees what the service holds, if anything."""
