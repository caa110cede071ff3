"""The Socket Mode connection, which feeds the Bolt app."""

import asyncio
import logging
import time
from contextlib import suppress

import aiohttp
from slack_bolt.adapter.socket_mode.async_internals import run_async_bolt_app, send_async_response
from slack_bolt.async_app import AsyncApp
from slack_sdk.socket_mode.aiohttp import SocketModeClient
from slack_sdk.socket_mode.async_client import AsyncBaseSocketModeClient
from slack_sdk.socket_mode.request import SocketModeRequest

from adapters.catch_up import CatchUp
from adapters.slack.api import Api, sdk_log
from bot.delivery.ports import RetryLater

log = logging.getLogger(__name__)

CONNECT_SECONDS = 15
STEADY_SECONDS = 30  # a connection that lasted this long was not part of an outage
MAX_PAUSE = 60


class SocketConnection(SocketModeClient):
    """Stands in for Bolt's `AsyncSocketModeHandler`, whose client would retry a revoked token for ever."""

    def __init__(self, api: Api, app: AsyncApp, catch_up: CatchUp, pace: float) -> None:
        super().__init__(app_token="", web_client=api.client, logger=sdk_log)
        self.envelopes: asyncio.Queue[SocketModeRequest] = asyncio.Queue()
        self._api, self._app, self._catch_up = api, app, catch_up
        self._first_pause = max(pace, 0.01)
        self._lost = asyncio.Event()
        self.socket_mode_request_listeners.append(self._collect)

    async def stay_connected(self) -> None:
        """Run until cancelled. Raises `SetupError` if Slack refuses the app token."""
        pause = 0.0
        while True:
            started, asked_for = time.monotonic(), 0.0
            try:
                await self._open()
                self._catch_up.connected()
                await self._lost.wait()
                self._catch_up.disconnected()
            except RetryLater as error:
                log.warning("%s; connecting again", error)
                asked_for = error.seconds or 0
            else:
                if time.monotonic() - started > STEADY_SECONDS:
                    pause = 0
            await asyncio.sleep(max(pause, asked_for))
            pause = min(pause * 2 or self._first_pause, MAX_PAUSE)

    async def dispatch(self, envelope: SocketModeRequest) -> None:
        started = time.time()
        response = await run_async_bolt_app(self._app, envelope)
        # Should the socket have dropped, Slack delivers again and the engine knows the repeat.
        with suppress(ConnectionError, aiohttp.ClientError):
            await send_async_response(self, envelope, response, started)

    async def connect_to_new_endpoint(self, force: bool = False) -> None:
        self._lost.set()

    async def _open(self) -> None:
        self.wss_uri = await self._api.socket_url()
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                await self.connect()  # type: ignore[no-untyped-call]
        except TimeoutError:
            raise RetryLater("Slack's socket didn't open") from None
        self._lost.clear()

    async def _collect(self, _client: AsyncBaseSocketModeClient, envelope: SocketModeRequest) -> None:
        self.envelopes.put_nowait(envelope)
