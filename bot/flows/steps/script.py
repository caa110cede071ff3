"""Runs an admin's script on the bot's machine."""

import asyncio
import json
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from pydantic import Field, PositiveFloat, field_validator

from bot.agents.roles import Role
from bot.flows.agent_tools.cancellation import while_wanted
from bot.flows.agent_tools.faults import ToolRefused
from bot.flows.agent_tools.programs import Language, ProgramSpec, run_program, why_barred
from bot.flows.agent_tools.texts import data_in
from bot.flows.agent_tools.workspace import Workspace, note_files
from bot.flows.step_kind import Context, Done, Result, StepFailed, StepKind, StepWork
from bot.settings import Settings
from bot.wording import shorten
from storage.tables import Json

_LOGGED_LINES = 50
_VARIABLE_CHARS = 4000  # all of them together must fit in the system's room for an environment


class Script(StepKind):
    """Run shell or Python `code` on the bot's machine (admins only). What it prints is its `text` and `json`.

    The code is never a template. It gets `input` as JSON on its standard input, and each entry as $INPUT_NAME.
    `directory` is a folder of the agent's workspace; the `files` that it writes there are kept.
    """

    name = "script"
    literal = ("code", "language", "directory")

    code: str = Field(min_length=1)
    language: Language = "shell"
    input: dict[str, Any] = Field({}, max_length=30, description="Its data; without it, every earlier step's output.")
    directory: str = Field("", description="Where it runs; without it, an empty folder that is then removed.")
    seconds: PositiveFloat | None = Field(None, description="Less time than the operator allows.")

    @field_validator("language", mode="before")
    @classmethod
    def _in_lower_case(cls, language: object) -> str:
        return str(language).strip().lower()

    @field_validator("directory")
    @classmethod
    def _inside(cls, directory: str) -> str:
        if PurePosixPath(directory).is_absolute() or ".." in PurePosixPath(directory).parts:
            raise ValueError("It is outside the workspace. Name a folder inside it, such as reports")
        return directory.strip()

    def describe(self) -> str:
        return f"Run a {self.language} script: {shorten(str(getattr(self, 'code', '')), 200)}"

    @classmethod
    def may_act_outside(cls, settings: Json) -> bool:
        return True

    @classmethod
    def unschedulable(cls, settings: Json) -> str:
        has_one = str(settings.get("directory") or "").strip()
        return "" if has_one else "A scheduled Script step needs a working directory. Set its “directory”."

    @classmethod
    def forbidden(cls, settings: Json, operator_settings: Settings, *, is_admin: bool) -> str:
        return why_barred("scripts", "ALLOW_SCRIPTS", is_on=operator_settings.allow_scripts, is_admin=is_admin)

    def run(self, context: Context) -> Result:
        if context.author.role < Role.MEMBER:
            return StepFailed("Only a member may run a Script step. Ask an admin for access.")
        if reason := self.forbidden({}, context.tools.settings, is_admin=context.is_admins_flow):
            return StepFailed(reason)
        return StepWork(partial(while_wanted, context, partial(self._run, context)), acts_outside=True)

    async def _run(self, context: Context) -> Result:
        settings = context.tools.settings
        workspace = Workspace(settings, context.run.agent_id)
        try:
            program = ProgramSpec(
                self.code,
                self.language,
                min(self.seconds or settings.script_seconds, settings.script_seconds),
                workspace.folder(self.directory) if self.directory else None,
                self.input if "input" in self.model_fields_set else context.variables,
                _as_variables(self.input),
            )
            before = await asyncio.to_thread(workspace.listing, self.directory) if self.directory else {}
            ended = await run_program(settings, program)
            if self.directory:
                note_files(context, await asyncio.to_thread(workspace.changed_since, before, self.directory))
        except ToolRefused as refusal:
            return StepFailed(str(refusal))
        errors = [shorten(line, 300) for line in ended.errors.strip().splitlines()[-_LOGGED_LINES:]]
        context.log += errors
        if fault := ended.fault(program, settings):
            said = f" It said: “{errors[-1]}”" if errors else ""
            return StepFailed(f"The script {fault}.{said} Check what it did, mend it, and run the flow again.")
        output = {"text": ended.output.rstrip("\n"), "json": data_in(ended.output), "files": list(context.files)}
        return Done(output, "The script ended well.")


def _as_variables(data: Json) -> dict[str, str]:
    """Those that an environment can hold."""
    texts = {name: value if isinstance(value, str) else json.dumps(value) for name, value in data.items()}
    return {
        f"INPUT_{name.upper()}": text.encode(errors="replace").decode()
        for name, text in texts.items()
        if name.isascii() and name.isidentifier() and len(name + text) <= _VARIABLE_CHARS and "\0" not in text
    }
