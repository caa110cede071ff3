"""The kinds of process, and the problem of having none that works."""

import asyncio
from enum import StrEnum
from functools import partial

from adapters.background import repeat
from bot.agents.problems import close_problem, open_problem
from storage.database import Database
from storage.store import Store

_NO_WORKER = "no worker runs"
_ADVICE = "No worker is running, so all work waits. Start `spadework worker`, or unset SPADEWORK_SERVE_WORKS."


class ProcessRole(StrEnum):
    SERVE = "serve"  # on the registry, one that runs jobs counts as a worker
    WORKER = "worker"
    TERMINAL = "terminal"


async def note_lack_of_workers(database: Database, seconds: float) -> None:
    """Until cancelled. The first wait gives them time to start."""
    await asyncio.sleep(seconds)
    await repeat(partial(database.write, _note), seconds)


def _note(store: Store) -> None:
    roles = {process.role for process in store.workers.alive()}
    if ProcessRole.SERVE in roles and ProcessRole.WORKER not in roles:
        open_problem(store, _NO_WORKER, _ADVICE)
    else:
        close_problem(store, _NO_WORKER)
