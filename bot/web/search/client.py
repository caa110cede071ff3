"""Web search, over whichever of the configured services answers."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Self

from bot.settings import Settings
from bot.web.addresses import clean_url
from bot.web.search.brave import Brave
from bot.web.search.ddgs_engine import Ddgs
from bot.web.search.searxng import Searxng
from bot.web.search.service import Hit, SearchService, SearchUnavailable, SpendingRefused, Toll
from bot.web.search.tavily import Tavily

__all__ = ["Hit", "Search", "SearchService", "SearchUnavailable", "SpendingRefused", "Toll", "service_names"]

REST = 120  # seconds for which a service that failed is asked last
REMEMBERED_QUERIES = 1000


class Search:
    """Raises ValueError if the settings name a service that does not exist or is not set up."""

    def __init__(self, settings: Settings, services: Sequence[SearchService] | None = None) -> None:
        self._seconds = settings.search_timeout
        if services is None:
            services = [_service(name, settings) for name in service_names(settings)]
        self._services = services
        self._slots = [asyncio.Semaphore(service.queries_at_once) for service in self._services]
        self._rests_until = [0.0] * len(self._services)
        self._answered_by: OrderedDict[tuple[str, str | None], int] = OrderedDict()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        for service in self._services:
            await service.close()

    async def page(self, query: str, language: str | None, number: int, *, toll: Toll | None = None) -> list[Hit]:
        """A page of hits, counted from 1. Empty only if there truly are none.

        If no service answers, raises the toll's SpendingRefused if there was one, else SearchUnavailable.
        """
        now = time.monotonic()
        # Services rank differently, so a query stays with the one that gave its earlier pages.
        earlier = self._answered_by.get((query, language), 0) if number > 1 else None
        order = sorted(range(len(self._services)), key=lambda index: (self._rests_until[index] > now, index != earlier))
        reasons: list[str] = []
        refusal: SpendingRefused | None = None
        for index in order:
            service = self._services[index]
            if not service.may_have_page(query, language, number):
                if index == earlier:
                    return []
                continue  # the end of its hits says nothing about another service's
            try:
                return await self._ask(index, query, language, number, toll)
            except SpendingRefused as error:
                refusal = refusal or error
                continue  # no rest: another caller may be allowed to pay
            except TimeoutError:
                reasons.append(
                    f"{service.name} gave no answer in {self._seconds:g} s. "
                    "Check that it can be reached, or raise SPADEWORK_SEARCH_TIMEOUT."
                )
            except SearchUnavailable as error:
                reasons.append(str(error))
            self._rests_until[index] = time.monotonic() + REST
        raise refusal or SearchUnavailable(" ".join(reasons))

    async def _ask(self, index: int, query: str, language: str | None, number: int, toll: Toll | None) -> list[Hit]:
        service = self._services[index]
        async with (
            self._slots[index],
            toll(service.name, service.price) if toll and service.price is not None else nullcontext(),
            # Waiting for a slot or the toll is not the service's fault, so the deadline starts after them.
            asyncio.timeout(self._seconds),
        ):
            hits = await service.page(query, language, number)
        self._answered_by[query, language] = index
        self._answered_by.move_to_end((query, language))
        if len(self._answered_by) > REMEMBERED_QUERIES:
            self._answered_by.popitem(last=False)
        return _usable(hits)


def service_names(settings: Settings) -> list[str]:
    """The services that these settings choose, in the order in which they are asked."""
    if settings.search_services:
        return list(dict.fromkeys(name.lower() for name in settings.search_services))
    if settings.searxng_url:
        return ["searxng"]
    keys = {"brave": settings.brave_key, "tavily": settings.tavily_key}
    return [*(name for name, key in keys.items() if key), "ddgs"]


def _service(name: str, settings: Settings) -> SearchService:
    match name:
        case "ddgs":
            return Ddgs(settings)
        case "searxng" if settings.searxng_url:
            return Searxng(settings.searxng_url, settings)
        case "brave" if settings.brave_key:
            return Brave(settings.brave_key, settings)
        case "tavily" if settings.tavily_key:
            return Tavily(settings.tavily_key, settings)
        case "searxng" | "brave" | "tavily":
            needed = "SEARXNG_URL" if name == "searxng" else f"{name.upper()}_KEY"
            raise ValueError(f"SPADEWORK_SEARCH_SERVICES names {name}, so SPADEWORK_{needed} must be set.")
    raise ValueError(f'SPADEWORK_SEARCH_SERVICES names "{name}"; the services are searxng, brave, tavily and ddgs.')


def _usable(hits: list[Hit]) -> list[Hit]:
    by_url: dict[str, Hit] = {}
    for hit in hits:
        if url := clean_url(hit.url):
            by_url.setdefault(url, replace(hit, url=url))
    return list(by_url.values())
