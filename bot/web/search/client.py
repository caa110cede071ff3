"""Pages through a query's hits: from the cache, or from the first service that answers."""

import asyncio
import time
from collections.abc import Sequence
from typing import Self
from weakref import WeakValueDictionary

from bot.settings import Settings
from bot.web.pacing import Turns
from bot.web.search.cache import ResultCache, ResultPage, key_of
from bot.web.search.catalog import services_for
from bot.web.search.service import (
    CONTROL_QUERY,
    SearchBlocked,
    SearchFault,
    SearchHit,
    SearchService,
    SearchUnavailable,
    SpendingRefused,
    Toll,
)
from bot.web.search.throttle import Throttle
from storage.database import Database

_REST_SECONDS = 600  # for which a service that failed is asked last


class Search:
    """Raises ValueError if the settings name a service that does not exist or is not set up."""

    def __init__(
        self,
        settings: Settings,
        database: Database,
        turns: Turns | None = None,
        services: Sequence[SearchService] | None = None,
    ) -> None:
        self._throttles = [Throttle(service, settings, turns) for service in services or services_for(settings)]
        self._rests_until = dict.fromkeys(self._throttles, 0.0)
        self._cache = ResultCache(database)
        self._query_locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._cache.close()
        for throttle in self._throttles:
            await throttle.service.close()

    async def page(self, query: str, language: str | None, number: int, *, toll: Toll | None = None) -> list[SearchHit]:
        """A page of hits, counted from 1. Empty only if there truly are none.

        Raises `SpendingRefused` if the toll refused every service, and otherwise `SearchUnavailable`.
        """
        key = key_of(query, language)
        async with self._query_locks.setdefault(key, asyncio.Lock()):
            pages = await self._cache.get(key)
            while len(pages) < number:
                if (pages and pages[-1].is_last) or not (asked := await self._next_page(query, language, pages, toll)):
                    return []
                page, to_store = asked
                pages.append(to_store)
                if pages[0].hits:  # no hits at all may be a passing fault
                    self._cache.put(key, pages)
                if len(pages) == number:
                    return page.hits
            return pages[number - 1].hits

    async def outage(self) -> str | None:
        """Why no service answers now, or "" if one does. None if it would cost money to know."""
        faults: list[SearchFault] = []
        for throttle in self._in_order(None):
            if throttle.service.price is None:
                try:
                    await throttle.page(CONTROL_QUERY, "en", 1)
                    return ""
                except SearchUnavailable as fault:
                    faults.append(fault)
        return str(_combined(faults)) if len(faults) == len(self._throttles) else None

    async def _next_page(
        self, query: str, language: str | None, earlier: list[ResultPage], toll: Toll | None
    ) -> tuple[ResultPage, ResultPage] | None:
        """The page, and what may be stored of it. None if no service can be asked for more."""
        faults: list[SearchFault] = []
        for throttle in self._in_order(earlier[-1].service if earlier else None):
            service = throttle.service
            # Services rank differently, so one that takes over begins with its own first page.
            number = 1 + sum(page.service == service.name for page in earlier)
            if service.deepest_page and number > service.deepest_page:
                continue
            try:
                results = await throttle.page(query, language, number, toll)
            except SearchFault as fault:
                faults.append(fault)
                if isinstance(fault, SearchUnavailable):
                    self._rests_until[throttle] = time.monotonic() + _REST_SECONDS
                continue
            self._rests_until[throttle] = 0
            page = ResultPage(service=service.name, hits=results.hits, is_last=results.is_last)
            addresses = page.model_copy(update={"hits": [SearchHit(hit.url, "", "") for hit in page.hits]})
            return page, page if service.may_store_text else addresses
        if faults:
            raise _combined(faults)
        return None

    def _in_order(self, preferred: str | None) -> list[Throttle]:
        now = time.monotonic()
        return sorted(self._throttles, key=lambda each: (self._rests_until[each] > now, each.service.name != preferred))


def _combined(faults: list[SearchFault]) -> SearchFault:
    if all(isinstance(fault, SpendingRefused) for fault in faults):
        return faults[0]
    kind = SearchBlocked if any(isinstance(fault, SearchBlocked) for fault in faults) else SearchUnavailable
    return kind(" ".join(dict.fromkeys(map(str, faults))))
