"""One pass's use of the model: its calls, its time, and the pages that it is shown."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from bot.agents.credits import Payer
from bot.language.brief import Brief
from bot.language.requests.description import describe_criterion
from bot.model.client import Inquiry, Shape
from bot.model.faults import NoAnswer
from bot.tasks import sign_ins
from bot.tasks.allowance import Allowance
from bot.tasks.state import PassClaim, brief_of
from bot.tasks.tools import Tools
from bot.web.access import SiteAccess
from bot.web.addresses import site_of
from bot.web.fetcher import Fetched
from storage.store import Store
from storage.tables import StoredAgent, Task

log = logging.getLogger(__name__)
T = TypeVar("T")

_SHARE_OF_A_PASS = 0.75  # after which no call starts


def sought_by(brief: Brief) -> str:
    place = f" in {brief.place}" if brief.place else ""
    return "; ".join([f"{brief.subject}{place}", *map(describe_criterion, brief.criteria)])


class Assistant:
    def __init__(self, tools: Tools, claim: PassClaim, task: Task, agent: StoredAgent, started: float) -> None:
        self.tools, self.task, self.brief, self.instructions = tools, task, brief_of(task), agent.instructions
        self._claim, self._payer = claim, Payer(agent.id, task.id)
        self._allowance = Allowance(tools.clock, started + _SHARE_OF_A_PASS * tools.settings.pass_seconds)
        self._has_worked = False  # a pass does one job at least, however late it is
        self.owes_more = False

    async def ask(self, inquiry: Inquiry[Shape, T]) -> T:
        return await self.tools.model.ask(self._payer, inquiry)

    async def write(self, work: Callable[[Store, Task], T]) -> T:
        return await self.tools.database.write(lambda store: work(store, self._claim.task(store)))

    async def work_off(self, jobs: Iterable[T], work: Callable[[T], Awaitable[None]]) -> bool:
        """Returns whether all were done. One that the model fails is left undone. Raises `CapReached`."""
        waiting, done = deque(jobs), 0
        count = len(waiting)

        async def worker() -> None:
            nonlocal done
            while waiting and (self._allowance.is_left or not self._has_worked):
                self._has_worked = True
                with suppress(NoAnswer), self._allowance.ending_at_a_cap():
                    await work(waiting.popleft())
                    done += 1

        async with asyncio.TaskGroup() as group:
            for _ in range(min(count, self.tools.settings.model_calls_at_once)):
                group.create_task(worker())
        self._allowance.raise_cap()
        self.owes_more |= bool(waiting)
        return done == count

    async def read(self, url: str, reader: Callable[[Fetched], T], at_hand: Fetched | None = None) -> T | None:
        """Gets a page that is on the site of this address, and has it read off the event loop."""
        fetched = at_hand or await self._fetch(url)
        try:
            return await self.tools.off_loop(partial(reader, fetched)) if fetched else None
        except Exception:  # one page that trips the reader must not stop the task for good
            log.exception("Could not make sense of %s", url)
            return None

    async def _fetch(self, url: str) -> Fetched | None:
        tools, site = self.tools, site_of(url)
        is_barred, access = await tools.database.read(partial(self._standing, site))
        if is_barred:
            return None
        try:
            fetched = await tools.fetcher.fetch(url, access, sites=frozenset([site]))
        finally:
            await tools.fetcher.release(site)
        fetched = await tools.converter.page(fetched) if isinstance(fetched, Fetched) else fetched
        return fetched if isinstance(fetched, Fetched) else None

    def _standing(self, site: str, store: Store) -> tuple[bool, SiteAccess | None]:
        return site in store.sources.barred(self.task), sign_ins.access_for(
            store, self.tools.secret_store, self.task, site
        )
