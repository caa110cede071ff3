"""Search through the ddgs library, which needs no key because it reads the result pages of public engines."""

import json
from collections import OrderedDict
from logging import getLogger
from pathlib import Path

from bot.settings import Settings
from bot.web.children import python_child
from bot.web.pacing import Pace
from bot.web.search.service import CONTROL_QUERY, Hit, SearchService, SearchUnavailable

log = getLogger(__name__)

ENGINES = ("duckduckgo", "brave", "mojeek", "startpage", "yahoo")
GAP = 2  # seconds between two requests to one engine
PINNED_QUERIES = 1000

_NETWORK_VARIABLES = ("DDGS_", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "SSL_CERT_", "PRIMP_")
_CHILD = Path(__file__).with_name("ddgs_child.py")
# Languages whose code is not also that of their main country.
_COUNTRIES = {
    "en": "us", "ca": "es", "eu": "es", "gl": "es", "cs": "cz", "da": "dk", "el": "gr", "et": "ee", "he": "il",
    "hi": "in", "ja": "jp", "ko": "kr", "nb": "no", "sl": "si", "sv": "se", "uk": "ua", "vi": "vn", "zh": "cn",
}  # fmt: skip


def region_of(language: str | None) -> str:
    """The country-language pair that ddgs wants, from "es" or "es-MX"."""
    code, _, country = (language or "en").lower().replace("_", "-").partition("-")
    return f"{country if len(country) == 2 else _COUNTRIES.get(code, code)}-{code}"


class Ddgs(SearchService):
    """Runs each request in a child process, because ddgs can hang in native code where nothing can cancel it."""

    name = "Web search (ddgs)"
    queries_at_once = 1

    def __init__(self, settings: Settings, gap: float = GAP) -> None:
        self._lifetime = settings.search_timeout
        self._engines = list(ENGINES)  # the last to fail is last
        self._paces = {engine: Pace(gap) for engine in ENGINES}
        # Engines rank differently, so the pages of a query only add up if they come from one of them.
        self._pinned: OrderedDict[tuple[str, str], str] = OrderedDict()

    async def page(self, query: str, language: str | None, number: int) -> list[Hit]:
        region = region_of(language)
        pinned = self._pinned.pop((query, region), None)
        for engine in sorted(self._engines, key=lambda engine: engine != pinned):
            hits = None
            try:
                hits = await self._trusted_hits(engine, query, region, number)
            finally:
                if hits is None:  # also when it hung until the deadline
                    self._engines.remove(engine)
                    self._engines.append(engine)
            if hits is not None:
                self._pinned[query, region] = engine
                if len(self._pinned) > PINNED_QUERIES:
                    self._pinned.popitem(last=False)
                return hits
        raise SearchUnavailable(
            "The public search engines can't be reached, or are refusing this machine. "
            "Check the connection and try again later, or set SPADEWORK_SEARXNG_URL to a SearXNG server."
        )

    async def _trusted_hits(self, engine: str, query: str, region: str, number: int) -> list[Hit] | None:
        hits = await self._ask(engine, query, region, number)
        # ddgs reports a refusal and an empty page in the same words.
        if hits == [] and not await self._ask(engine, CONTROL_QUERY, region, number=1):
            return None
        return hits

    async def _ask(self, engine: str, query: str, region: str, number: int) -> list[Hit] | None:
        question = {"engine": engine, "query": query, "region": region, "page": number, "lifetime": self._lifetime}
        async with self._paces[engine].turn(), python_child(str(_CHILD), variables=_NETWORK_VARIABLES) as child:
            output, errors = await child.communicate(json.dumps(question).encode())
        if child.returncode:
            log.info("ddgs failed on %s: %s", engine, errors.decode(errors="replace").strip().rpartition("\n")[2])
            return None
        return [Hit(hit["href"], hit["title"], hit["body"]) for hit in json.loads(output)]
