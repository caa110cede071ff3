"""Limits on a child process, for the systems on which it can't limit itself."""

import asyncio
import sys
from asyncio.subprocess import Process
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import psutil

# Windows has no `resource` module, and macOS ignores its limits on memory.
CHILD_LIMITS_ITSELF = sys.platform == "linux"
_LOOK_SECONDS = 0.02


@asynccontextmanager
async def limited(child: Process, *, cpu_seconds: float, memory_bytes: int) -> AsyncIterator[None]:
    """Kill the child once it is seen to have used more than this."""
    if CHILD_LIMITS_ITSELF:
        yield
        return
    watching = asyncio.create_task(_watch(child.pid, cpu_seconds, memory_bytes))
    try:
        yield
    finally:
        watching.cancel()


async def _watch(pid: int, cpu_seconds: float, memory_bytes: int) -> None:
    with suppress(psutil.Error):  # it has ended
        child = psutil.Process(pid)
        while True:
            # In a virtual environment on Windows, the child only launches the real interpreter.
            family = [*child.children(), child]
            seconds = sum(times.user + times.system for times in (each.cpu_times() for each in family))
            if seconds > cpu_seconds or sum(each.memory_info().rss for each in family) > memory_bytes:
                break
            await asyncio.sleep(_LOOK_SECONDS)
        for each in family:
            each.kill()
