"""Slack's Web API: each call is one try, and fails only with a `DeliveryError`."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import aiohttp
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from adapters.common import FileHost, usable_token
from adapters.slack.errors import APP_TOKEN_FIX, BOT_TOKEN_FIX, outage, refusal, scope_fix
from bot.delivery.ports import DeliveryError, Rejected, RetryLater, SetupError
from bot.settings import Settings

Json = dict[str, Any]

# On Enterprise Grid, the first redirects to the second.
FILE_ORIGINS = ("https://files.slack.com", "https://files-origin.slack.com")
CALL_TIMEOUT = aiohttp.ClientTimeout(total=30)
UPLOAD_TIMEOUT = aiohttp.ClientTimeout(total=600, sock_connect=30, sock_read=120)

# At DEBUG the SDK logs whole payloads, and a submitted form may hold a secret.
sdk_log = logging.getLogger("adapters.slack.sdk")
sdk_log.setLevel(logging.WARNING)


@dataclass(frozen=True)
class BotIdentity:
    user: str
    bot_id: str
    name: str
    workspace: str
    scopes: frozenset[str] | None  # None if Slack, or a proxy in between, didn't list them


class Api:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._session: aiohttp.ClientSession | None = None
        # The SDK's own retry after a dropped connection can post twice, so the outbox does the retrying.
        self.client = AsyncWebClient(
            base_url=settings.slack_api_url or AsyncWebClient.BASE_URL, logger=sdk_log, retry_handlers=[]
        )

    async def identity(self) -> BotIdentity:
        response = await self._request("auth.test", self._bot_token())
        if not response.get("bot_id"):
            raise SetupError(f"The Slack bot token is not a bot's. {BOT_TOKEN_FIX}")
        listed = response.headers.get("x-oauth-scopes")
        scopes = None if listed is None else frozenset(listed.replace(",", " ").split())
        return BotIdentity(
            response["user_id"], response["bot_id"], response.get("user", ""), response.get("team", ""), scopes
        )

    async def socket_url(self) -> str:
        token = usable_token(self._settings.slack_app_token, "Slack app token", APP_TOKEN_FIX)
        return str((await self._request("apps.connections.open", token))["url"])

    async def post(self, method: str, **arguments: Any) -> AsyncSlackResponse:
        """Call a method that takes JSON. Arguments that are None are left out."""
        return await self._request(method, self._bot_token(), json=_given(arguments))

    async def query(self, method: str, **arguments: Any) -> AsyncSlackResponse:
        """Call a method with flat parameters, as those that read or handle files expect."""
        return await self._request(method, self._bot_token(), params=_given(arguments))

    async def upload(self, name: str, content: bytes) -> str:
        """Store a file, not yet shared, and return its id. The SDK's helper would hide a 429 and its wait."""
        slot = await self.query("files.getUploadURLExternal", filename=name, length=len(content))
        with _network_errors():
            async with self._open_session().post(
                slot["upload_url"], data=content, proxy=self.client.proxy, timeout=UPLOAD_TIMEOUT
            ) as response:
                if response.status == 413:
                    raise Rejected("The file is too large for Slack")
                if response.status != 200:
                    raise outage(response.status, response.headers.get("Retry-After"))
        return str(slot["file_id"])

    async def download(self, url: str, max_bytes: int, *, is_html: bool) -> bytes:
        """Slack answers a token that may not read the file with its sign-in page."""
        fix = f"Attach it again. If that fails too, the app lacks a scope. {scope_fix('files:read')}"
        host = FileHost("Slack", (*FILE_ORIGINS, self._settings.slack_api_url), fix)
        return await host.download(url, max_bytes, token=self._bot_token(), may_be_html=is_html)

    async def aclose(self) -> None:
        session, self._session = self._session, None
        if session:
            await session.close()

    async def _request(self, method: str, token: str, **body: Any) -> AsyncSlackResponse:
        self.client.session = self._open_session()
        try:
            with _network_errors():
                return await self.client.api_call(method, headers={"Authorization": f"Bearer {token}"}, **body)
        except SlackApiError as error:
            raise _explain(method, error.response) from None
        except AttributeError:  # the SDK's way of failing on a plain-text 200, such as a proxy's
            raise RetryLater("The answer didn't come from Slack's API") from None

    def _bot_token(self) -> str:
        return usable_token(self._settings.slack_bot_token, "Slack bot token", BOT_TOKEN_FIX)

    def _open_session(self) -> aiohttp.ClientSession:
        if self._session is None:
            self._session = aiohttp.ClientSession(timeout=CALL_TIMEOUT)
        return self._session


def _given(arguments: Json) -> Json:
    return {name: value for name, value in arguments.items() if value is not None}


@contextmanager
def _network_errors() -> Iterator[None]:
    try:
        yield
    except (aiohttp.ClientError, OSError) as error:
        # Only the kind of error is kept: aiohttp's own can hold the request's headers, and so the token.
        raise RetryLater(f"Slack can't be reached ({type(error).__name__})") from None


def _explain(method: str, response: AsyncSlackResponse | aiohttp.ClientResponse) -> DeliveryError:
    retry_after = response.headers.get("Retry-After")
    if isinstance(response, aiohttp.ClientResponse):  # the SDK couldn't parse the body
        return outage(response.status, retry_after)
    body = response.data if isinstance(response.data, dict) else {}
    if response.status_code == 429 or response.status_code >= 500 or "error" not in body:
        return outage(response.status_code, retry_after)
    return refusal(method, str(body["error"]), str(body.get("needed", "")))
