"""The Home tab, kept fresh for those who looked at it lately. Slack doesn't say when they look away."""

import asyncio
import logging
import time
from dataclasses import dataclass

from adapters.command_spelling import respell
from adapters.slack.api import Api, Json
from adapters.slack.blocks import home_view
from adapters.slack.markup import slash_command
from bot.delivery.ports import DeliveryError, Host, RetryLater
from bot.messages import Origin
from bot.settings import Settings

log = logging.getLogger(__name__)

MAX_VIEWERS = 20
WATCH_SECONDS = 600
PUBLISH_GAP = 0.7  # Slack allows about 100 a minute


@dataclass
class Viewer:
    origin: Origin
    until: float
    due: float = 0  # a new viewer goes before every refresh
    shown: Json | None = None


class Home:
    def __init__(self, api: Api, host: Host, settings: Settings) -> None:
        self._api = api
        self._host = host
        self._gap = PUBLISH_GAP * settings.chat_pace
        self._refresh_seconds = settings.progress_seconds
        self._viewers: dict[str, Viewer] = {}  # the latest to look comes last
        self._arrived = asyncio.Event()

    def show(self, origin: Origin) -> None:
        self._viewers.pop(origin.user, None)
        self._viewers[origin.user] = Viewer(origin, until=time.monotonic() + WATCH_SECONDS)
        if len(self._viewers) > MAX_VIEWERS:
            del self._viewers[next(iter(self._viewers))]
        self._arrived.set()

    async def keep_fresh(self) -> None:
        """Run until cancelled. Views are published one at a time, which holds the rate."""
        while True:
            viewer = await self._next_due()
            try:
                await self._publish(viewer)
            except RetryLater as error:
                await asyncio.sleep(error.seconds or self._refresh_seconds)
            except DeliveryError as error:
                log.warning("The Home tab can't be shown: %s", error)
                viewer.until = 0
            except Exception:
                log.exception("The Home tab couldn't be made")
                viewer.until = 0
            viewer.due = time.monotonic() + self._refresh_seconds

    async def _next_due(self) -> Viewer:
        while True:
            now = time.monotonic()
            self._viewers = {user: viewer for user, viewer in self._viewers.items() if viewer.until > now}
            first = min(self._viewers.values(), key=lambda viewer: viewer.due, default=None)
            if first and first.due <= now:
                return first
            self._arrived.clear()
            try:
                async with asyncio.timeout(first.due - now if first else None):
                    await self._arrived.wait()
            except TimeoutError:
                continue

    async def _publish(self, viewer: Viewer) -> None:
        view = home_view([respell(entry, slash_command) for entry in await self._host.panel(viewer.origin)])
        if view != viewer.shown:
            await self._api.post("views.publish", user_id=viewer.origin.user.removeprefix("slack:"), view=view)
            viewer.shown = view
            await asyncio.sleep(self._gap)
