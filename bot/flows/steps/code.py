"""Runs a flow's own Python in Monty, an interpreter that has no way to the machine or the network."""

import asyncio
import json
import keyword
import sys
from datetime import date
from functools import partial

from pydantic import Field
from pydantic_core import from_json
from pydantic_monty import (
    CollectString,
    Monty,
    MontyCrashedError,
    MontyError,
    MontyRuntimeError,
    MontySyntaxError,
    ResourceLimits,
)

from bot.flows.step_kind import Context, Done, Result, StepFailed, StepKind, StepWork
from bot.flows.templates_child import MAX_CHARS
from bot.wording import shorten
from storage.tables import Json

_MEMORY_MB = 128
_PRINTED_BYTES = 100_000
_WALL_SECONDS = 120
_NOT_DATA = "End with text, numbers, lists and dicts only; str() and list() convert the rest."


class Code(StepKind):
    """Run Python `code` in a sandbox for at most `seconds`. Variables are its names; its last expression is output."""

    name = "code"
    reads = False
    literal = programs = ("code",)

    code: str = Field(min_length=1)
    seconds: float = Field(2, gt=0, le=10)

    def describe(self) -> str:
        return f"Run code: {shorten(self.code, 80)}"

    def run(self, context: Context) -> Result:
        inputs = {
            name: value
            for name, value in context.variables.items()
            if name.isidentifier() and not keyword.iskeyword(name) and name in self.code
        }
        # Monty's own async pool can abort the interpreter as that exits.
        return StepWork(partial(asyncio.to_thread, self._execute, inputs, context.log))

    def _execute(self, inputs: Json, log: list[str]) -> Result:
        printed = CollectString(_PRINTED_BYTES)
        limits = ResourceLimits(
            max_feed_duration_secs=self.seconds, max_memory=_MEMORY_MB << 20, max_total_sleep_secs=0
        )
        pool = Monty(
            max_processes=1, request_timeout=_WALL_SECONDS, execution_clock="cpu" if sys.platform == "linux" else "wall"
        )
        try:
            with pool, pool.checkout(limits=limits) as session:
                return _as_output(session.feed_run(self.code, inputs=inputs, print_callback=printed))
        except MontyError as error:
            return StepFailed(self._explained(error))
        finally:
            log.extend(shorten(line, 500) for line in printed.output.splitlines())

    def _explained(self, error: MontyError) -> str:
        cause = error.exception()
        if isinstance(cause, TimeoutError) or (isinstance(error, MontyCrashedError) and error.timed_out):
            return f"Its code slept, or ran for more than {self.seconds:g} s. Look for a loop that never ends."
        if isinstance(cause, MemoryError):
            return f"Its code used more than {_MEMORY_MB} MB of memory, or printed more than {_PRINTED_BYTES:,} bytes."
        frames = error.traceback() if isinstance(error, MontyRuntimeError | MontySyntaxError) else []
        place = f" on line {frames[-1].line}" if frames else ""
        wall = " Code has no files, no network and few modules." * isinstance(cause, OSError | ImportError)
        return f"Its code stopped{place}: {shorten(str(error), 300).rstrip('.')}.{wall}"


def _as_output(value: object) -> Result:
    if _is_too_large(value):
        return StepFailed(f"Its output is longer than {MAX_CHARS:,} characters. Keep only what later steps need.")
    try:
        return Done(from_json(json.dumps(value, allow_nan=False, default=_date_as_text)))
    except (TypeError, ValueError, RecursionError) as error:
        return StepFailed(f"Its output is not plain data ({shorten(str(error), 100)}). {_NOT_DATA}")


def _is_too_large(value: object) -> bool:
    """Measured before it is written out, since a small value whose parts are shared can then be any size."""
    size, unseen = 0, [value]
    while unseen and size <= MAX_CHARS:
        part = unseen.pop()
        if isinstance(part, dict | list | tuple):
            inner = [*part, *part.values()] if isinstance(part, dict) else part
            size += 2 * len(inner)
            unseen.extend(inner)
        elif isinstance(part, str | int):
            size += len(part) if isinstance(part, str) else part.bit_length() // 3
    return size > MAX_CHARS


def _date_as_text(value: object) -> str:
    if isinstance(value, date):
        return value.isoformat()
    raise TypeError(f"it holds a {type(value).__name__}")
