"""One call to a model, with no tools."""

from functools import partial

from bot.flows.agent_tools.model_step import ModelStep, answered, next_reply
from bot.flows.step_kind import Context, Result, StepWork
from bot.model.dialogue import Dialogue, DialogueSetup, ModelReply
from bot.wording import shorten


class Llm(ModelStep):
    """Ask a model once, with no tools. Its output has the answer as `text`, and as `json` if it is JSON."""

    name = "llm"
    reads = False
    literal = ("model",)

    def describe(self) -> str:
        return f"Ask the model: {shorten(str(getattr(self, 'prompt', '')), 200)}"

    def run(self, context: Context) -> Result:
        role = self.role(context)
        return StepWork(partial(self._ask, context, role)) if isinstance(role, DialogueSetup) else role

    async def _ask(self, context: Context, role: DialogueSetup) -> Result:
        dialogue = Dialogue(prompt=self.prompt)
        reply = await next_reply(context, role, dialogue)
        return answered(role, dialogue, reply.text) if isinstance(reply, ModelReply) else reply
