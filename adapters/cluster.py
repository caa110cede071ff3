"""This process as one of several on PostgreSQL: it shows that it lives, and takes over from those that don't."""

import asyncio
import logging
import math
import time
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any

from adapters.background import in_background, repeat
from adapters.configuration import StartError
from bot.agents.secrets import SecretStore
from bot.settings import Settings
from storage.errors import StorageError
from storage.jobs import DurableJobs
from storage.leases import WorkerRegistry

log = logging.getLogger(__name__)

_LONGEST_BEAT, _HOUR = 2, 3600


class Cluster:
    def __init__(self, settings: Settings, registry: WorkerRegistry, jobs: DurableJobs) -> None:
        self._settings, self._registry, self._jobs = settings, registry, jobs
        self._beat_seconds = min(settings.takeover_seconds / 6, _LONGEST_BEAT)
        self._duties: set[asyncio.Task[None]] = set()
        self._in_touch_since = -math.inf

    @asynccontextmanager
    async def joined(self, role: str, secret_store: SecretStore) -> AsyncIterator[set[str]]:
        """Gives the roles of the others. Raises `StartError` unless they have this process's files and key."""
        try:
            seal = secret_store.seal()
        except OSError as error:
            raise StartError(
                f"Can't use {error.filename}: {error.strerror}. Let every process write to SPADEWORK_HOME."
            ) from None
        join = partial(self._registry.join, role, seal, self._settings.takeover_seconds)
        await join()
        try:
            others = await self._registry.others()
            if stranger := next((other for other in others if not secret_store.opens(other.seal)), None):
                raise StartError(
                    f"{stranger.name} uses this database with another home folder or another secret key. "
                    "Give every process the same SPADEWORK_SECRET_KEY, or none, and one shared folder as "
                    "SPADEWORK_HOME."
                )
            async with in_background(repeat(partial(self._beat, join), self._beat_seconds)):
                yield {other.role for other in others}
        finally:
            with suppress(StorageError):
                await self._registry.leave()

    @asynccontextmanager
    async def taking_over(self) -> AsyncIterator[None]:
        """Needs the jobs to be running."""
        dismissing = repeat(self._dismiss_the_dead, self._beat_seconds)
        # Whoever dismissed a worker may have died before it could requeue that one's jobs.
        sweeping = repeat(partial(self._jobs.take_over, self._registry.names), self._settings.takeover_seconds / 2)
        async with in_background(dismissing, sweeping, repeat(self._registry.forget_old_turns, _HOUR)):
            yield

    async def alone(self, duty: str, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Do what only one process may do at a time, standing by while another does. Returns when the work does."""
        while True:
            await self._stand_by(duty)
            doing = asyncio.create_task(work())
            self._duties.add(doing)
            try:
                await asyncio.wait([doing])
            finally:
                doing.cancel()
                await asyncio.wait([doing])
                self._duties.discard(doing)
            if not doing.cancelled():
                with suppress(StorageError):
                    await self._registry.release(duty)
                return doing.result()

    async def _stand_by(self, duty: str) -> None:
        told = None
        while True:
            with suppress(StorageError):
                if (holder := await self._registry.lease(duty)) == self._registry.name:
                    return
                if holder and holder != told:
                    log.info("%s is in the hands of %s. Standing by.", duty.capitalize(), told := holder)
            await asyncio.sleep(self._beat_seconds)

    async def _beat(self, join: Callable[[], Coroutine[Any, Any, None]]) -> None:
        try:
            if not await self._registry.beat():
                log.warning("This process was given up for dead. It drops what it was doing, and joins again.")
                await self._drop_everything()
                await join()
        except StorageError:
            self._in_touch_since = time.monotonic()

    async def _dismiss_the_dead(self) -> None:
        if dead := await self._registry.dismiss_the_dead(time.monotonic() - self._in_touch_since):
            log.warning("Taking over from %s, which has fallen silent.", " and ".join(dead))
            await self._jobs.take_over(self._registry.names)

    async def _drop_everything(self) -> None:
        duties = list(self._duties)
        for doing in duties:
            doing.cancel()
        await asyncio.gather(self._jobs.cut_short(), *duties, return_exceptions=True)
