"""A little web of land-listing sites with a search service, each on its own port of 127.0.0.1."""

from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from random import Random
from typing import Self

from adapters.demo.pages import DIRECTORY_TITLE, Pages, directory
from adapters.demo.server import NOT_FOUND, UNAVAILABLE, DemoResponse, LoopbackWeb, results_page
from adapters.demo.wording import WORDING
from adapters.demo.world import REQUEST, DemoSite, Trouble, build_sites


class DemoWeb(LoopbackWeb):
    """The same seed gives the same web. Addresses, and so each plot's links, are known once it is entered."""

    request = REQUEST

    def __init__(
        self, *, seed: int = 1, sites: int = 12, latency: float = 0, troubles: bool = True, search_down: bool = False
    ) -> None:
        super().__init__(latency)
        self.sites = build_sites(seed, sites, troubles)
        self.plots = list(dict.fromkeys(plot for site in self.sites for plot in site.plots.values()))
        self.search_down = search_down
        self.search_url = ""
        self.directory_url = ""

    async def __aenter__(self) -> Self:
        self.search_url = await self._serve(self._search)
        self.directory_url = await self._serve(self._directory)
        for site in self.sites:
            site.url = await self._serve(partial(_site_reply, site))
            if site.readable:
                for reference, plot in site.plots.items():
                    plot.links.append(site.url + Pages(site).item_path(reference))
        return self

    def _search(self, path: str, query: dict[str, str]) -> DemoResponse:
        """Answers as SearXNG does. Every query finds the same sites, in an order of its own."""
        if self.search_down:
            return UNAVAILABLE
        if path != "/search":
            return NOT_FOUND
        hits = [{"url": f"{self.directory_url}/", "title": DIRECTORY_TITLE, "content": "Agencies that sell land."}]
        for index, site in enumerate(self.sites):
            if site.trouble is not Trouble.UNLISTED:
                words = WORDING[site.language]
                landing = "/" if index % 3 == 1 else words.list_path
                title = f"{words.heading} | {site.name}"
                hits.append({"url": site.url + landing, "title": title, "content": words.welcome})
        Random(query.get("q", "")).shuffle(hits)
        return results_page(hits, query)

    def _directory(self, path: str, query: dict[str, str]) -> DemoResponse:
        listed = [site for index, site in enumerate(self.sites) if index < 3 or site.trouble is Trouble.UNLISTED]
        return DemoResponse(HTTPStatus.OK, directory(listed)) if path == "/" else NOT_FOUND


def _site_reply(site: DemoSite, path: str, query: dict[str, str]) -> DemoResponse:
    pages = Pages(site)
    if path == "/robots.txt":
        closed = "/" if site.trouble is Trouble.FORBIDDEN else "/account/"
        return DemoResponse(HTTPStatus.OK, f"User-agent: *\nDisallow: {closed}\n", "text/plain")
    if site.trouble is Trouble.DOWN:
        return UNAVAILABLE
    if site.trouble is Trouble.LOGIN:
        return DemoResponse(HTTPStatus.UNAUTHORIZED, pages.sign_in())

    routes: dict[str, Callable[[], str]] = {"/": pages.home, "/about": pages.about, "/account/login": pages.sign_in}
    routes |= {pages.item_path(reference): partial(pages.item, reference) for reference in site.plots}
    routes |= {
        pages.list_path(page): partial(pages.listing, page, "sort" in query) for page in range(1, site.pages + 1)
    }
    page = query.get(pages.words.page_parameter, "1")
    render = routes.get(path if page == "1" else f"{path}?{pages.words.page_parameter}={page}")
    return DemoResponse(HTTPStatus.OK, render()) if render else NOT_FOUND
