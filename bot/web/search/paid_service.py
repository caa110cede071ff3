"""What the search services that take a key have in common."""

import asyncio
import re
from typing import TypeVar

import httpx
from pydantic import BaseModel, SecretStr, ValidationError

from bot.settings import Settings
from bot.web.client import user_agent
from bot.web.search.service import SearchBlocked, SearchService, SearchUnavailable

MAX_QUERY_CHARS = 400
MAX_QUERY_WORDS = 50
BURST_PAUSE = 1.1  # seconds; small plans allow one query a second

Reply = TypeVar("Reply", bound=BaseModel)


def shortened(query: str) -> str:
    """The services refuse a longer query outright."""
    return " ".join(query.split()[:MAX_QUERY_WORDS])[:MAX_QUERY_CHARS]


class PaidService(SearchService):
    """Follows no redirect, and quotes neither an answer nor a library's error: each could give the key away."""

    def __init__(self, key: SecretStr, header: str, prefix: str, settings: Settings) -> None:
        self._setting = f"SPADEWORK_{self.name.upper()}"
        secret = key.get_secret_value().strip()
        if not re.fullmatch("[!-~]+", secret):
            raise ValueError(f"{self._setting}_KEY has spaces or other characters that no key has. Copy it again.")
        headers = {
            b"User-Agent": user_agent(settings),
            b"Accept": b"application/json",
            header.encode(): (prefix + secret).encode(),
        }
        self._http = httpx.AsyncClient(headers=headers, timeout=None, trust_env=False)

    async def close(self) -> None:
        await self._http.aclose()

    async def _call(
        self,
        shape: type[Reply],
        url: str,
        *,
        parameters: dict[str, str] | None = None,
        body: dict[str, object] | None = None,
    ) -> Reply:
        method = "POST" if body else "GET"
        try:
            response = await self._http.request(method, url, params=parameters, json=body)
            if response.status_code == 429:
                await asyncio.sleep(BURST_PAUSE)
                response = await self._http.request(method, url, params=parameters, json=body)
        except (httpx.HTTPError, httpx.InvalidURL, OSError):
            raise SearchUnavailable(
                f"{self.name} could not be reached. Check the connection, and {self._setting}_URL if it is set."
            ) from None
        if not response.is_success:
            status = response.status_code
            fault = SearchBlocked if status == 429 else SearchUnavailable
            raise fault(f"{self.name} answered {status}. {self._advice(status)}")
        try:
            return shape.model_validate_json(response.content)
        except ValidationError:
            raise SearchUnavailable(f"{self.name}'s answer was not a list of results. Try again later.") from None

    def _advice(self, status: int) -> str:
        if status in (401, 403, 422):  # Brave's answer to an unknown key is 422
            return f"Check {self._setting}_KEY, and that its plan includes web search."
        if status in (402, 429, 432, 433):
            return "The plan's limit is reached: wait, or raise it in the service's dashboard."
        return "Try again later." if status >= 500 else f"Check {self._setting}_URL if it is set."
