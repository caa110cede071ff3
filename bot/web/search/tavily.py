"""Search through Tavily, which has one page of hits for a query."""

from pydantic import BaseModel, SecretStr

from bot.settings import Settings
from bot.web.search.paid_service import PaidService, shortened
from bot.web.search.service import SearchHit, SearchResults

ORIGIN = "https://api.tavily.com"
PATH = "/search"
PAGE_SIZE = 20


class _TavilyResult(BaseModel):
    url: str | None = None
    title: str | None = None
    content: str | None = None


class _TavilyReply(BaseModel):
    results: list[_TavilyResult]


class Tavily(PaidService):
    name = "Tavily"

    def __init__(self, key: SecretStr, settings: Settings) -> None:
        super().__init__(key, "Authorization", "Bearer ", settings)
        self.price = settings.tavily_price
        self._url = (settings.tavily_url or ORIGIN).rstrip("/").removesuffix(PATH) + PATH

    async def page(self, query: str, language: str | None, number: int) -> SearchResults:
        # The deeper search costs double for longer excerpts, and only the addresses are used.
        body = {"query": shortened(query), "max_results": PAGE_SIZE, "search_depth": "basic"}
        reply = await self._call(_TavilyReply, self._url, body=body)
        hits = [
            SearchHit(result.url, result.title or "", result.content or "") for result in reply.results if result.url
        ]
        return SearchResults(hits, is_last=True)
