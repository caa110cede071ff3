"""Search through a SearXNG server."""

import httpx
from pydantic import BaseModel, ValidationError

from bot.settings import Settings
from bot.web.client import user_agent
from bot.web.search.service import SearchBlocked, SearchHit, SearchResults, SearchService, SearchUnavailable

_CHECK_URL = "Check SPADEWORK_SEARXNG_URL and that the server is running."
_ADVICE = {
    403: "Its JSON output is off: add json to search.formats in its settings.yml.",
    429: "Its limiter is on: turn off server.limiter in its settings.yml, or let this machine pass.",
}


class _SearxngResult(BaseModel):
    url: str | None = None
    title: str | None = None
    content: str | None = None


class _SearxngReply(BaseModel):
    results: list[_SearxngResult]
    unresponsive_engines: list[list[object] | str] = []


class Searxng(SearchService):
    """The operator chose this server, so the address rules and the site delay don't apply to it."""

    name = "SearXNG"

    def __init__(self, url: str, settings: Settings) -> None:
        self._url = url.rstrip("/").removesuffix("/search") + "/search"
        self._http = httpx.AsyncClient(headers={b"User-Agent": user_agent(settings)}, timeout=None, trust_env=False)

    async def page(self, query: str, language: str | None, number: int) -> SearchResults:
        reply = await self._ask(query, language, number)
        hits = [
            SearchHit(result.url, result.title or "", result.content or "") for result in reply.results if result.url
        ]
        # Most servers have some engine failing at any time; that is a block only if the others are silent too.
        failing = "; ".join(
            ": ".join(map(str, engine)) if isinstance(engine, list) else engine for engine in reply.unresponsive_engines
        )
        suspicion = (
            f"SearXNG's engines are not answering ({failing[:200]}). "
            "If that happens often, raise SPADEWORK_SEARCH_DELAY or enable other engines in its settings.yml."
        )
        return SearchResults(hits, suspicion=suspicion if failing else "")

    async def close(self) -> None:
        await self._http.aclose()

    async def _ask(self, query: str, language: str | None, number: int) -> _SearxngReply:
        parameters = {"q": query, "format": "json", "pageno": str(number), "language": language or "all"}
        try:
            response = await self._http.get(self._url, params=parameters)
        except (httpx.HTTPError, httpx.InvalidURL, OSError) as error:
            raise SearchUnavailable(f"SearXNG could not be reached. {_CHECK_URL}") from error
        if not response.is_success:
            status = response.status_code
            fault = SearchBlocked if status == 429 else SearchUnavailable
            raise fault(f"SearXNG answered {status}. {_ADVICE.get(status, _CHECK_URL)}")
        try:
            return _SearxngReply.model_validate_json(response.content)
        except ValidationError as error:
            raise SearchUnavailable(f"SearXNG's answer was not a list of results. {_CHECK_URL}") from error
