"""Takes payment around each call that costs."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial

from bot.agents.credits import CapReached, Cost, Payer, reserve, settle
from bot.settings import Settings
from storage.database import Database
from storage.errors import StorageError


@dataclass
class Bill:
    """Left as it is, the call stays charged at its most: it may have been billed without our hearing so."""

    cost: Cost | None = None
    is_void: bool = False  # the service refused the call, or never got it


class Billing:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._settings, self._database = settings, database
        self._open: dict[int, set[asyncio.Event]] = {}  # by agent: set as each call under way ends

    @asynccontextmanager
    async def charging(
        self, payer: Payer, service: str, purpose: str, most: Cost, *, is_free: bool = False
    ) -> AsyncIterator[Bill]:
        """Raises `NoConsent` or `CapReached` on entering."""
        others, ended, bill = self._open.setdefault(payer.agent_id, set()), asyncio.Event(), Bill()
        pay = partial(
            reserve, settings=self._settings, payer=payer, service=service, purpose=purpose, most=most, is_free=is_free
        )
        while True:
            before = set(others)
            try:
                charge_id = await self._database.write_patiently(pay)
                break
            except CapReached:
                # Calls under way count at their most, and will mostly give some of that back.
                if not (under_way := before | others):
                    raise
                await under_way.pop().wait()
        others.add(ended)
        try:
            yield bill
        finally:
            try:
                if bill.cost or bill.is_void:
                    with suppress(StorageError):  # it stays at its most, and the answer that was paid for is kept
                        await self._database.write(partial(settle, charge_id=charge_id, cost=bill.cost))
            finally:
                others.discard(ended)
                ended.set()
