"""Lets a chat message go before wide crawls, with which it shares one interpreter."""

import asyncio
import math
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

_PAUSE_SECONDS = 0.2  # enough for the work under way to end, and for a reply
_CONVERSATION_SECONDS = 60


class CrawlGate:
    """Each pause is followed by as long a time without one, so that a busy chat can't stop a crawl."""

    def __init__(self) -> None:
        self._wide_crawls = 0
        self._opens_at = -math.inf
        self._queue = asyncio.Lock()

    @contextmanager
    def wide_crawl(self) -> Iterator[None]:
        """A few sites leave the interpreter idle, so they are never paused."""
        self._wide_crawls += 1
        try:
            yield
        finally:
            self._wide_crawls -= 1

    def pause(self) -> None:
        now = monotonic()
        if self._wide_crawls and now >= self._opens_at + _PAUSE_SECONDS:
            self._opens_at = now + _PAUSE_SECONDS

    async def wait(self) -> None:
        """Hundreds of steps at once make every turn of the loop long, so during a conversation they go singly.

        That costs CPU, which a crawl that nobody talks over is spared.
        """
        if monotonic() < self._opens_at + _CONVERSATION_SECONDS:
            async with self._queue:
                await asyncio.sleep(self._opens_at - monotonic())
