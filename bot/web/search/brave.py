"""Search through the Brave Search API."""

from typing import Literal

from pydantic import BaseModel, SecretStr

from bot.settings import Settings
from bot.web.search.paid_service import PaidService, shortened
from bot.web.search.service import SearchHit, SearchResults

ORIGIN = "https://api.search.brave.com"
PATH = "/res/v1/web/search"
PAGE_SIZE = 20
LAST_PAGE = 10

# Brave refuses a code that it doesn't know, and assumes the United States where no country is named.
_LANGUAGES = {code: code for code in ("de", "en", "es", "fr", "it", "nl")} | {"pt": "pt-pt"}
_COUNTRIES = frozenset({
    "AR", "AT", "AU", "BE", "BR", "CA", "CH", "CL", "CN", "DE", "DK", "ES", "FI", "FR", "GB", "HK", "ID", "IN",
    "IT", "JP", "KR", "MX", "MY", "NL", "NO", "NZ", "PH", "PL", "PT", "RU", "SA", "SE", "TR", "TW", "US", "ZA",
})  # fmt: skip


def _locale(language: str | None) -> dict[str, str]:
    """Brave's parameters for "es" or "es-MX"."""
    code, _, country = (language or "").lower().replace("_", "-").partition("-")
    locale = {"country": country.upper() if country.upper() in _COUNTRIES else "ALL"}
    if code in _LANGUAGES:
        locale["search_lang"] = "pt-br" if (code, country) == ("pt", "br") else _LANGUAGES[code]
    return locale


class _BraveResult(BaseModel):
    url: str | None = None
    title: str | None = None
    description: str | None = None


class _Web(BaseModel):
    results: list[_BraveResult] = []


class _Query(BaseModel):
    more_results_available: bool | None = None


class _BraveReply(BaseModel):
    type: Literal["search"]
    query: _Query | None = None
    web: _Web | None = None  # left out when there are no hits


class Brave(PaidService):
    name = "Brave"
    may_store_text = False  # only some of its plans allow that

    def __init__(self, key: SecretStr, settings: Settings) -> None:
        super().__init__(key, "X-Subscription-Token", "", settings)
        self.price = settings.brave_price
        self._url = (settings.brave_url or ORIGIN).rstrip("/").removesuffix(PATH) + PATH

    async def page(self, query: str, language: str | None, number: int) -> SearchResults:
        parameters = {
            "q": shortened(query),
            "count": str(PAGE_SIZE),
            "offset": str(number - 1),  # in pages, not hits
            "result_filter": "web",
            "text_decorations": "false",
        }
        reply = await self._call(_BraveReply, self._url, parameters=parameters | _locale(language))
        results = reply.web.results if reply.web else []
        hits = [SearchHit(result.url, result.title or "", result.description or "") for result in results if result.url]
        has_ended = reply.query is not None and reply.query.more_results_available is False
        return SearchResults(hits, is_last=has_ended or number >= LAST_PAGE)
