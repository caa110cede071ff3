"""What the fetcher keeps for each site, within bounds."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from bot.web.client import SiteClient
from bot.web.pacing import Pace, Turns

REMEMBERED_SITES = 5000


@dataclass(slots=True)
class FetcherSite:
    name: str
    pace: Pace
    robots_lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    callers: int = 0


class Sites:
    """Forgets the least recently used sites and closes their clients, but never one that a caller is using."""

    def __init__(
        self, delay: float, max_clients: int, new_client: Callable[[str], SiteClient], turns: Turns | None = None
    ) -> None:
        self._delay, self._turns = delay, turns
        self._max_clients = max_clients
        self._new_client = new_client
        self._sites: OrderedDict[str, FetcherSite] = OrderedDict()
        self._clients: OrderedDict[str, SiteClient] = OrderedDict()

    @contextmanager
    def using(self, name: str) -> Iterator[FetcherSite]:
        if name not in self._sites:
            self._make_room()
            self._sites[name] = FetcherSite(name, Pace(self._delay, self._turns, name))
        self._sites.move_to_end(name)
        site = self._sites[name]
        site.callers += 1
        try:
            yield site
        finally:
            site.callers -= 1

    async def client(self, site: FetcherSite) -> SiteClient:
        if site.name not in self._clients:
            while len(self._clients) >= self._max_clients and (idle := next(filter(self._is_idle, self._clients), "")):
                await self.release(idle)
            self._clients[site.name] = self._new_client(site.name)
        self._clients.move_to_end(site.name)
        return self._clients[site.name]

    async def release(self, name: str) -> None:
        if name in self._clients and self._is_idle(name):
            await self._clients.pop(name).close()

    async def close(self) -> None:
        while self._clients:
            await self._clients.popitem()[1].close()

    def _is_idle(self, name: str) -> bool:
        return not self._sites[name].callers

    def _make_room(self) -> None:
        if len(self._sites) < REMEMBERED_SITES:
            return
        unused = [site for site in self._sites.values() if not site.callers and site.name not in self._clients]
        # A site that is still owed a pause goes last.
        for site in sorted(unused, key=lambda site: site.pace.seconds_left)[: REMEMBERED_SITES // 10 + 1]:
            del self._sites[site.name]
