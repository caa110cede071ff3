"""Asks one search service at its pace, and tells its empty pages from its blocks."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, nullcontext
from dataclasses import replace

from bot.settings import Settings
from bot.web.addresses import clean_url
from bot.web.pacing import Pace, Turns, TurnTooFarError
from bot.web.search.service import (
    CONTROL_QUERY,
    SearchBlocked,
    SearchHit,
    SearchResults,
    SearchService,
    SearchUnavailable,
    Toll,
)

_UNPACED_AT_ONCE = 4


def searches_at_once(settings: Settings) -> int:
    return 1 if settings.search_delay else _UNPACED_AT_ONCE


class Throttle:
    def __init__(self, service: SearchService, settings: Settings, turns: Turns | None = None) -> None:
        """With `turns`, the pace holds across processes."""
        self.service = service
        self._seconds = settings.search_timeout
        self._queue = asyncio.Semaphore(searches_at_once(settings))
        self._pace = Pace(settings.search_delay, turns, f"search {service.name}") if settings.search_delay else None

    async def page(self, query: str, language: str | None, number: int, toll: Toll | None = None) -> SearchResults:
        """Empty only if there truly are no hits. Raises a `SearchFault`."""
        results = await self._request(query, language, number, toll)
        if results.suspicion and not results.hits:
            is_control = query == CONTROL_QUERY
            if is_control or not (await self._request(CONTROL_QUERY, language, 1, toll)).hits:
                raise SearchBlocked(results.suspicion)
        return SearchResults(_usable(results.hits), results.is_last or not results.hits)

    async def _request(self, query: str, language: str | None, number: int, toll: Toll | None) -> SearchResults:
        name, price = self.service.name, self.service.price
        try:
            async with (
                self._turn(),
                toll(name, price) if toll and price is not None else nullcontext(),
                # Waiting for a turn or the toll is not the service's fault, so the deadline starts after them.
                asyncio.timeout(self._seconds),
            ):
                return await self.service.page(query, language, number)
        except TimeoutError:
            raise SearchUnavailable(
                f"{name} gave no answer in {self._seconds:g} s. "
                "Check that it can be reached, or raise SPADEWORK_SEARCH_TIMEOUT."
            ) from None

    @asynccontextmanager
    async def _turn(self) -> AsyncIterator[None]:
        """Unlike a page, a search waits for its turn however long that takes."""
        async with self._queue, AsyncExitStack() as turn:
            while self._pace:
                try:
                    await turn.enter_async_context(self._pace.turn())
                    break
                except TurnTooFarError as far:
                    await asyncio.sleep(far.seconds)
            yield


def _usable(hits: list[SearchHit]) -> list[SearchHit]:
    by_url: dict[str, SearchHit] = {}
    for hit in hits:
        if url := clean_url(hit.url):
            by_url.setdefault(url, replace(hit, url=url))
    return list(by_url.values())
