"""Stops a step's long work when its run ends, which may be decided in another process."""

import asyncio
from collections.abc import Awaitable, Callable

from bot.flows.graph import StepStatus
from bot.flows.step_kind import Context, Result, StepFailed
from storage.store import Store

_LOOK_SECONDS = 0.5


async def while_wanted(context: Context, do: Callable[[], Awaitable[Result]]) -> Result:
    def is_wanted(store: Store) -> bool:
        row = store.runs.step(context.row.id)
        return row is not None and row.status == StepStatus.RUNNING

    work = asyncio.ensure_future(do())
    try:
        while not (await asyncio.wait([work], timeout=_LOOK_SECONDS))[0]:
            if not await context.tools.database.read(is_wanted):
                return StepFailed("Its run has ended.")
        return work.result()
    finally:
        work.cancel()
        await asyncio.gather(work, return_exceptions=True)
