"""An Agent step at work: the model's turns and the tool calls between them, up to its answer or to an approval."""

import asyncio
import json
import time
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace

from pydantic import BaseModel

from bot.flows.agent_tools.exposure import barred_hosts, note_reading
from bot.flows.agent_tools.faults import ServerFault, ToolRefused
from bot.flows.agent_tools.model_step import answered, next_reply
from bot.flows.agent_tools.texts import data_in
from bot.flows.agent_tools.toolset import AllowedTool, open_toolset
from bot.flows.execution import outbound
from bot.flows.step_kind import ELSEWHERE, MOST_SHOWN, Ask, Context, Done, Result, StepFailed, StepGap
from bot.model.dialogue import Call, Dialogue, DialogueSetup, ModelReply
from bot.wording import counted, shorten
from storage.tables import Json

_CALLS_A_TURN = 20


class AgentProgress(BaseModel):
    """Kept in the step's memo while it waits for an approval."""

    dialogue: Dialogue
    calls: list[Call] = []  # asked for and not yet made
    held: str = ""  # the first of them, as it was shown for approval
    seconds: float = 0
    used: int = 0
    refused: int = 0


@dataclass
class AgentLoop:
    context: Context
    role: DialogueSetup
    allowlist: list[str]
    progress: AgentProgress
    approved: str  # the one call that may be made, as it was shown
    most_requests: int
    allowed_hosts: list[str]

    async def run(self) -> Result:
        most_seconds, began = self.role.settings.agent_seconds, time.monotonic()
        try:
            async with AsyncExitStack() as stack, asyncio.timeout(most_seconds - self.progress.seconds):
                result = await self._converse(await open_toolset(self.context, self.allowlist, stack))
        except TimeoutError:
            return StepFailed(
                f"It was stopped after {most_seconds:g} s. Ask for less, or raise SPADEWORK_AGENT_SECONDS."
            )
        except ServerFault as fault:
            return (StepGap if fault.wants_login else StepFailed)(str(fault))
        if isinstance(result, Ask):
            self.progress.seconds += time.monotonic() - began
            self.progress.held = result.text
            self.context.memo["progress"] = self.progress.model_dump(mode="json")
        return result

    async def _converse(self, toolset: dict[str, AllowedTool]) -> Result:
        progress, role = self.progress, replace(self.role, tools=[usable.offer for usable in toolset.values()])
        while True:
            if stop := await self._make_calls(toolset):
                return stop
            reply = await next_reply(self.context, role, progress.dialogue)
            if not isinstance(reply, ModelReply):
                return reply
            if not reply.calls:
                return self._done(reply.text)
            if progress.dialogue.requests >= self.most_requests:
                asked = counted(progress.dialogue.requests, "request")
                return StepFailed(f"It had no answer after {asked} to the model. Ask for less, or allow it more.")
            if len(reply.calls) > _CALLS_A_TURN:
                return StepFailed(f"The model asked for more than {_CALLS_A_TURN} tool calls at once. Ask for less.")
            progress.calls = reply.calls

    async def _make_calls(self, toolset: dict[str, AllowedTool]) -> Ask | StepFailed | None:
        calls = self.progress.calls
        if barred := next((call for call in calls if call.name not in toolset), None):
            name = shorten(barred.name, 70)
            self.context.log.append(f"{name}: refused, not on the allowlist")
            advice = "If it should be, add it to the step's tools and check the profile."
            return StepFailed(
                f"The model called the tool “{name}”, which is not allowed here, so I refused it. {advice}"
            )
        while calls:
            usable, arguments = toolset[calls[0].name], data_in(calls[0].arguments or "{}")
            if isinstance(arguments, dict) and (held := self._held(usable, arguments)):
                if isinstance(held, StepFailed) or held.text != self.approved:
                    self.context.log.append(f"{usable.name}: held for approval")
                    return held
                self.approved = ""
            result = await self._use(usable, arguments)
            self.progress.dialogue.results.append((calls.pop(0), result))
        return None

    def _held(self, usable: AllowedTool, arguments: Json) -> Ask | StepFailed | None:
        shown = f"Tool call to make: {usable.name}\n{json.dumps(arguments, ensure_ascii=False, indent=2)}"
        refused = StepFailed(f"{usable.name} was not called.")
        if usable.reaches_hosts and (hosts := barred_hosts(self.context, arguments, self.allowed_hosts)):
            return outbound.question(hosts, shown, refused)
        if usable.needs_approval and len(shown) > MOST_SHOWN:
            return StepFailed(f"Its call of {usable.name} is too long to show for approval. Ask for less.")
        return Ask(shown, refused) if usable.needs_approval else None

    async def _use(self, usable: AllowedTool, arguments: object) -> str:
        log = self.context.log
        log.append(f"{usable.name} {shorten(json.dumps(arguments, ensure_ascii=False), 200)}")
        self.progress.used += 1
        note_reading(self.context, [ELSEWHERE] if usable.reads else [])
        try:
            if not isinstance(arguments, dict):
                raise ToolRefused("Its arguments must be a JSON object.")
            result = await usable.use(arguments)
        except ToolRefused as refusal:
            self.progress.refused += 1
            log[-1] += f": refused. {shorten(str(refusal), 200)}"
            return f"Error: {refusal}"
        log[-1] += f": {counted(len(result), 'character')}"
        return result or "(empty)"

    def _done(self, text: str) -> Result:
        progress = self.progress
        result = answered(self.role, progress.dialogue, text, files=list(self.context.files))
        if not isinstance(result, Done):
            return result
        refused = f", {progress.refused} refused" * bool(progress.refused)
        return replace(result, note=f"{result.note} It made {counted(progress.used, 'tool call')}{refused}.")
