"""A SearXNG whose engines are suspended by a burst of searches, as the public engines behind a real one are."""

import time

from aiohttp import web

SUSPENSION = 180


class SearxngFake:
    def __init__(self, server, hits, *, shortest_gap=0, clock=time.time):
        """`hits` gives the addresses for a query and a page number."""
        self.url, self._hits, self._shortest_gap, self.clock = server.url, hits, shortest_gap, clock
        self.asked = []  # the query and page number of each request
        self.trips = 0
        self._suspended_until = self._last_at = float("-inf")
        server.handlers["/search"] = self._search

    def suspend(self, seconds):
        self._suspended_until = self.clock() + seconds

    async def _search(self, request):
        query, page = request.query["q"], int(request.query["pageno"])
        self.asked.append((query, page))
        if time.monotonic() - self._last_at < self._shortest_gap:
            self.trips += 1
            self.suspend(SUSPENSION)
        self._last_at = time.monotonic()
        if self.clock() < self._suspended_until:
            silent = [["brave", "Suspended: too many requests"], ["duckduckgo", "Suspended: CAPTCHA"]]
            return web.json_response({"results": [], "unresponsive_engines": silent})
        results = [{"url": url, "title": query, "content": ""} for url in self._hits(query, page)]
        return web.json_response({"results": results, "unresponsive_engines": []})
