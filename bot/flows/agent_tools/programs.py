"""Runs an admin's script or an Agent step's command, with nothing of the bot's environment but its PATH."""

import asyncio
import json
import os
import sys
from asyncio.subprocess import DEVNULL, PIPE
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from pydantic import BaseModel

from bot.flows.agent_tools.faults import ToolRefused
from bot.flows.agent_tools.texts import without_secrets
from bot.settings import Settings

Language = Literal["shell", "python"]

# Isolated, Python imports nothing from the working directory, where a member's Agent step may have written.
_INTERPRETERS: dict[Language, tuple[str, ...]] = {
    "shell": ("/bin/sh", "-e"),
    "python": (sys.executable, "-I", "-X", "utf8", "-u"),
}
_SUPERVISOR = (sys.executable, "-I", "-S", str(Path(__file__).with_name("supervisor.py")))
_SHORTEST_SECRET = 8  # a shorter one would hide ordinary words


@dataclass(frozen=True)
class ProgramSpec:
    code: str
    language: Language
    seconds: float
    directory: Path | None  # else an empty one, removed afterwards
    data: object = None  # on its input, as JSON
    variables: dict[str, str] = field(default_factory=dict)


class ProgramExit(BaseModel):
    code: int
    limit: Literal["", "time", "output"]
    output: str
    errors: str

    def fault(self, program: ProgramSpec, settings: Settings) -> str:
        if self.limit == "time":
            return f"was stopped after {program.seconds:g} s"
        if self.limit == "output":
            return f"was stopped for writing more than {settings.step_bytes:,} bytes of output"
        return f"ended with exit code {self.code}" if self.code else ""


def why_barred(what: str, switch: str, *, is_on: bool, is_admin: bool) -> str:
    """Why a flow may not run programs, or nothing."""
    if not is_admin:
        return f"Only an admin may save a flow that uses {what}. Ask an admin to save it."
    if not is_on:
        return f"The operator has not enabled {what}. They can set SPADEWORK_{switch}=true."
    return "" if os.name == "posix" else f"On Windows, {what} can't be used. Run the bot in its container."


async def run_program(settings: Settings, program: ProgramSpec) -> ProgramExit:
    """Safe to cancel, which kills it. Raises `ToolRefused`."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        code, data, home = (Path(folder, name) for name in ("script", "input.json", "home"))
        home.mkdir()
        code.write_bytes(program.code.encode(errors="replace"))
        data.write_bytes(json.dumps(program.data, ensure_ascii=False).encode(errors="replace"))
        basics = {"PATH": os.environ.get("PATH", os.defpath), "LANG": "C.UTF-8", "HOME": str(home), "TMPDIR": str(home)}
        limits = str(program.seconds), str(settings.step_bytes)
        supervisor = await asyncio.create_subprocess_exec(
            *(*_SUPERVISOR, *limits, str(data), *_INTERPRETERS[program.language], str(code)),
            stdin=PIPE,
            stdout=PIPE,
            stderr=DEVNULL,
            cwd=program.directory or home,
            env=program.variables | basics | {"FLOW_INPUT": str(data)},
            start_new_session=True,
        )
        assert supervisor.stdin and supervisor.stdout
        try:
            report = await supervisor.stdout.read()
        finally:
            supervisor.stdin.close()
            await supervisor.stdout.read()
            await supervisor.wait()
    if supervisor.returncode:
        raise ToolRefused("The program could not be run to its end. Check that the machine has memory to spare.")
    # Against an accident, such as a script that prints the .env file.
    ended, secrets = ProgramExit.model_validate_json(report), settings.secret_values(_SHORTEST_SECRET)
    ended.output, ended.errors = without_secrets(ended.output, secrets), without_secrets(ended.errors, secrets)
    return ended
