"""Fetches the messages that were written while the bot was away. Slack and Discord don't deliver those."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

from bot.delivery.backlog import Backlog, Downtime
from bot.delivery.ports import DeliveryError, RetryLater
from bot.messages import Address
from storage.errors import StorageError

log = logging.getLogger(__name__)

_MARK_SECONDS = 60
_RETRY_SECONDS = 5


class CatchUp:
    def __init__(self, platform: str, backlog: Backlog, read: Callable[[Address, Downtime], Awaitable[None]]) -> None:
        """`read` passes to the engine what was written to the bot in one place during the gap."""
        self._platform, self._backlog, self._read = platform, backlog, read
        self._is_connected = False
        self._may_have_missed = asyncio.Event()

    def connected(self, *, is_resumed: bool = False) -> None:
        """A session that `is_resumed` has been given what it missed."""
        self._is_connected = True
        if not is_resumed:
            self._may_have_missed.set()

    def disconnected(self) -> None:
        self._is_connected = False

    def note_unstored(self) -> None:
        """A message arrived while the database was down."""
        self._may_have_missed.set()

    async def run(self) -> None:
        """Until cancelled."""
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(_MARK_SECONDS):
                    await self._may_have_missed.wait()
            try:
                await self._close_gap()
            except StorageError:
                self._may_have_missed.set()
                await asyncio.sleep(_RETRY_SECONDS)

    async def _close_gap(self) -> None:
        if self._may_have_missed.is_set():
            self._may_have_missed.clear()
            if gap := await self._backlog.gap(self._platform):
                for place in gap.places:
                    await self._read_patiently(place, gap)
        if self._is_connected and not self._may_have_missed.is_set():
            await self._backlog.note_heard(self._platform)

    async def _read_patiently(self, place: Address, gap: Downtime) -> None:
        while True:
            try:
                return await self._read(place, gap)
            except RetryLater as error:
                await asyncio.sleep(error.seconds or _RETRY_SECONDS)
            except DeliveryError as error:
                return log.info("Can't catch up on %s chat %s: %s", place.platform, place.chat, error)
            except StorageError:
                raise
            except Exception:
                return log.exception("Could not catch up on %s chat %s", place.platform, place.chat)
