"""Python programs that handle what is not trusted, each in a process of its own."""

import asyncio
import os
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

_PASSED_ON = ("PYTHON", "HOME", "LD_", "PATH", "TMP", "TEMP", "SYSTEMROOT")


def keyless_environment(*more: str) -> dict[str, str]:
    """What Python needs, and the variables that start with `more`. A page must find no key to steal."""
    return {name: value for name, value in os.environ.items() if name.upper().startswith(_PASSED_ON + more)}


@asynccontextmanager
async def python_child(*arguments: str, variables: tuple[str, ...] = ()) -> AsyncIterator[Process]:
    """It is killed on the way out."""
    # -P keeps the modules beside a script from hiding those that it imports.
    child = await asyncio.create_subprocess_exec(
        sys.executable, "-P", *arguments, stdin=PIPE, stdout=PIPE, stderr=PIPE, env=keyless_environment(*variables)
    )
    try:
        yield child
    finally:
        with suppress(ProcessLookupError):
            child.kill()
        await child.wait()
