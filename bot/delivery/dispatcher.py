"""Empties the outbox of one platform: each chat in order and at its own pace, so that none holds up another."""

import asyncio
import logging
import math
import time
from contextlib import suppress
from functools import partial

from bot.agents.problems import close_problem, open_problem
from bot.delivery.ports import Outlet, RetryLater, SetupError
from bot.delivery.sender import Delivery
from bot.outbox import address_of
from bot.settings import Settings
from storage.database import Database
from storage.errors import StorageError
from storage.store import Store
from storage.tables import Outgoing

log = logging.getLogger(__name__)

_LONGEST_BACKOFF = 60
_LOOK_SECONDS = 0.1
_POLL_SECONDS = 0.5


class Dispatcher:
    def __init__(self, settings: Settings, database: Database, outlet: Outlet) -> None:
        self._settings, self._database, self._outlet = settings, database, outlet
        self._mail = database.mail_signal()
        self._busy: set[str] = set()
        self._chat_free_at: dict[str, float] = {}
        self._edit_free_at = 0.0

    async def run(self) -> None:
        """Until cancelled."""
        async with asyncio.TaskGroup() as group:
            while True:
                self._mail.clear()
                try:
                    mail = await self._database.read_urgent(partial(self._mail_for_idle_chats, frozenset(self._busy)))
                except StorageError:
                    await asyncio.sleep(_POLL_SECONDS)
                    continue
                for chat, rows in mail.items():
                    self._busy.add(chat)
                    group.create_task(self._serve(chat, rows))
                with suppress(TimeoutError):  # what another process posts sets no signal here
                    async with asyncio.timeout(_POLL_SECONDS if self._database.is_shared else None):
                        await self._mail.wait()

    async def drained(self) -> None:
        """Wait until all that was posted has been delivered."""
        while await self._chats_with_mail():  # noqa: ASYNC110  # the answer is in the database
            await asyncio.sleep(_LOOK_SECONDS / 5)

    async def _chats_with_mail(self) -> list[str]:
        return await self._database.read_urgent(lambda store: store.chats.chats_with_mail(self._outlet.platform))

    def _mail_for_idle_chats(self, busy: frozenset[str], store: Store) -> dict[str, list[Outgoing]]:
        platform = self._outlet.platform
        return {
            chat: store.chats.pending(platform, chat)
            for chat in store.chats.chats_with_mail(platform)
            if chat not in busy
        }

    async def _serve(self, chat: str, first_rows: list[Outgoing]) -> None:
        failures, last_edited = 0, 0
        while True:
            try:
                rows, first_rows = first_rows or await self._pending(chat), []
                if not rows:
                    break
                # New messages go first, in order. Edits wait and take turns, so only their latest text is sent.
                row = min(rows, key=lambda row: (row.is_edit, row.is_edit and row.id <= last_edited, row.id))
                if row.is_edit:
                    if (wait := self._claim_edit(chat)) > 0:
                        await asyncio.sleep(min(wait, _LOOK_SECONDS))
                        continue
                    last_edited = row.id
                await self._deliver(row)
                if failures:
                    await self._database.write(partial(close_problem, cause=self._refusing))
                failures = 0
            except Exception as error:
                failures += 1
                await self._back_off(error, failures)
        self._busy.discard(chat)
        now = time.monotonic()
        self._chat_free_at = {each: at for each, at in self._chat_free_at.items() if at > now}
        self._mail.set()  # mail may have come since the last look

    async def _pending(self, chat: str) -> list[Outgoing]:
        return await self._database.read_urgent(lambda store: store.chats.pending(self._outlet.platform, chat))

    def _claim_edit(self, chat: str) -> float:
        """Take the platform's next turn to edit, or else return the seconds until it."""
        wait = max(self._edit_free_at, self._chat_free_at.get(chat, 0)) - time.monotonic()
        if wait <= 0:
            self._edit_free_at = time.monotonic() + self._outlet.edit_gap
        return wait

    async def _deliver(self, row: Outgoing) -> None:
        gap = self._outlet.post_gap(address_of(row))
        called = False

        async def turn() -> None:
            nonlocal called
            # Counted from the end of the last call, since the platform may have seen that call late.
            await asyncio.sleep(gap if called else self._chat_free_at.get(row.chat, -math.inf) - time.monotonic())
            called = True

        try:
            await Delivery(self._settings, self._database, self._outlet, row).attempt(turn)
        finally:
            self._chat_free_at[row.chat] = time.monotonic() + gap

    @property
    def _refusing(self) -> str:
        return f"{self._outlet.platform} refuses to post"

    async def _back_off(self, error: Exception, failures: int) -> None:
        seconds = min(_LONGEST_BACKOFF, 2 ** min(failures - 1, 6)) * max(self._settings.chat_pace, 0.05)
        if isinstance(error, RetryLater) and error.seconds is not None:
            seconds = error.seconds
        expected = isinstance(error, RetryLater | SetupError | StorageError)
        log.warning("Delivery on %s waits %g s: %s", self._outlet.platform, seconds, error, exc_info=not expected)
        if isinstance(error, SetupError):
            with suppress(StorageError):
                await self._database.write(partial(open_problem, cause=self._refusing, text=str(error)))
        await asyncio.sleep(seconds)
