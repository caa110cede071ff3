"""Search through the Brave Search API."""

from collections import OrderedDict
from typing import Literal

from pydantic import BaseModel, SecretStr

from bot.settings import Settings
from bot.web.search.paid_service import PaidService, shortened
from bot.web.search.service import Hit

ORIGIN = "https://api.search.brave.com"
PATH = "/res/v1/web/search"
PAGE_SIZE = 20
LAST_PAGE = 10
REMEMBERED_QUERIES = 1000

# Brave refuses a code that it doesn't know, and assumes the United States where no country is named.
_LOCALES = {code: {"search_lang": code, "country": code.upper()} for code in ("de", "es", "fr", "it", "nl")} | {
    "en": {"search_lang": "en"},
    "pt": {"search_lang": "pt-pt", "country": "PT"},
}


class _Result(BaseModel):
    url: str | None = None
    title: str | None = None
    description: str | None = None


class _Web(BaseModel):
    results: list[_Result] = []


class _Query(BaseModel):
    more_results_available: bool | None = None


class _Reply(BaseModel):
    type: Literal["search"]
    query: _Query | None = None
    web: _Web | None = None  # left out when there are no hits


class Brave(PaidService):
    name = "Brave"

    def __init__(self, key: SecretStr, settings: Settings) -> None:
        super().__init__(key, "X-Subscription-Token", "", settings)
        self.price = settings.brave_price
        self._url = (settings.brave_url or ORIGIN).rstrip("/").removesuffix(PATH) + PATH
        self._last_pages: OrderedDict[tuple[str, str | None], int] = OrderedDict()

    def may_have_page(self, query: str, language: str | None, number: int) -> bool:
        return number <= self._last_pages.get((query, language), LAST_PAGE)

    async def page(self, query: str, language: str | None, number: int) -> list[Hit]:
        parameters = {
            "q": shortened(query),
            "count": str(PAGE_SIZE),
            "offset": str(number - 1),  # in pages, not hits
            "result_filter": "web",
            "text_decorations": "false",
        }
        locale = _LOCALES.get((language or "").lower().replace("_", "-").partition("-")[0], {})
        reply = await self._call(_Reply, self._url, parameters=parameters | locale)
        self._last_pages.pop((query, language), None)
        if reply.query and reply.query.more_results_available is False:
            self._last_pages[query, language] = number
            if len(self._last_pages) > REMEMBERED_QUERIES:
                self._last_pages.popitem(last=False)
        results = reply.web.results if reply.web else []
        return [Hit(result.url, result.title or "", result.description or "") for result in results if result.url]
