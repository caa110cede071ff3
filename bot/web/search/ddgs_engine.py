"""Search through the ddgs library, which needs no key because it reads the result pages of public engines."""

import json
from logging import getLogger
from pathlib import Path

from bot.settings import Settings
from bot.web.processes.children import python_child
from bot.web.search.service import SearchHit, SearchResults, SearchService, SearchUnavailable

log = getLogger(__name__)

ENGINES = ("duckduckgo", "brave", "mojeek", "startpage", "yahoo")

_ADVICE = "For steadier search, set SPADEWORK_SEARXNG_URL or SPADEWORK_BRAVE_KEY."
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


class DdgsEngine(SearchService):
    """Runs each request in a child process, because ddgs can hang in native code where nothing can cancel it."""

    def __init__(self, engine: str, settings: Settings) -> None:
        self.name = f"ddgs ({engine})"
        # ddgs asks for DuckDuckGo's later pages without the token that they need, which gets a machine blocked.
        self.deepest_page = 1 if engine == "duckduckgo" else None
        self._engine, self._lifetime = engine, settings.search_timeout

    async def page(self, query: str, language: str | None, number: int) -> SearchResults:
        question = {
            "engine": self._engine,
            "query": query,
            "region": region_of(language),
            "page": number,
            "lifetime": self._lifetime,
        }
        async with python_child(str(_CHILD), variables=_NETWORK_VARIABLES) as child:
            output, errors = await child.communicate(json.dumps(question).encode())
        if child.returncode:
            log.info("%s failed: %s", self.name, errors.decode(errors="replace").strip().rpartition("\n")[2])
            raise SearchUnavailable(f"The public search engines can't be reached. Check the connection. {_ADVICE}")
        hits = [SearchHit(hit["href"], hit["title"], hit["body"]) for hit in json.loads(output)]
        # ddgs reports a refusal and an empty page in the same words.
        return SearchResults(hits, suspicion=f"The public search engines are refusing this machine. {_ADVICE}")
