"""What the LLM and Agent steps share: a model of their choice, and what becomes of its failures."""

from pydantic import Field

from bot.agents import roles
from bot.agents.credits import CapReached, NoConsent, Payer, caps_of
from bot.flows.agent_tools.texts import data_in
from bot.flows.step_kind import Context, Done, StepFailed, StepGap, StepKind
from bot.model.client import may_use_model
from bot.model.dialogue import Dialogue, DialogueSetup, ModelReply
from bot.model.faults import NoAnswer, NotSetUp
from bot.model.pricing import with_model
from bot.settings import Settings
from bot.wording import counted
from storage.tables import Json

_NO_CONSENT = StepGap("The model costs money, and no admin has agreed to that. An admin can send /credits allow.")


class ModelStep(StepKind):
    needs = ("model",)

    prompt: str = Field(description="What the model is asked.")
    instructions: str = Field("", description="How it is to go about it.")
    model: str = Field("", description="Another model of the operator's provider.")
    max_tokens: int = Field(3000, ge=1, le=16_000, description="The length of one answer.")

    @classmethod
    def forbidden(cls, settings: Json, operator_settings: Settings, *, is_admin: bool) -> str:
        try:
            if operator_settings.model:
                with_model(operator_settings, str(settings.get("model") or ""))
        except NotSetUp as fault:
            return f"Its model can't be used: {fault}."
        return ""

    def role(self, context: Context) -> DialogueSetup | StepGap | StepFailed:
        agent = context.store.agents.get(context.run.agent_id)
        if context.author.role < roles.Role.VISITOR:
            return StepFailed("The run's author may no longer use this agent. Ask an admin for access.")
        try:
            settings = with_model(context.tools.settings, self.model)
        except NotSetUp as fault:
            return StepGap(f"The model was not asked: {fault}.")
        if not may_use_model(settings, agent):
            return _NO_CONSENT
        if not self.prompt.strip():
            return StepFailed("Its prompt is empty. Check the variables that it uses.")
        if len(f"{self.instructions}{self.prompt}".encode()) > settings.step_bytes:
            return StepFailed(f"Its prompt is larger than {settings.step_bytes:,} bytes. Give it less.")
        return DialogueSetup(
            f"{self.name} step", settings, caps_of(settings, agent), self.instructions, self.max_tokens
        )


async def next_reply(context: Context, role: DialogueSetup, dialogue: Dialogue) -> ModelReply | StepGap | StepFailed:
    try:
        reply = await context.tools.model.reply(Payer(context.run.agent_id), role, dialogue)
    except NoConsent:
        return _NO_CONSENT
    except CapReached as cap:
        return StepFailed(str(cap))
    except NoAnswer as fault:
        return (StepGap if isinstance(fault, NotSetUp) else StepFailed)(
            f"The model {role.settings.model} failed: {fault}."
        )
    if reply.is_cut:
        return StepFailed(
            f"The model's answer was cut off at {role.most_tokens:,} tokens. Raise the step's max_tokens."
        )
    return reply


def answered(role: DialogueSetup, dialogue: Dialogue, text: str, **more: object) -> Done | StepFailed:
    if not text:
        return StepFailed("The model's answer was empty. Reword the prompt, or choose another model.")
    unfenced = text.removeprefix("```json").removeprefix("```").removesuffix("```")
    used = f"{counted(dialogue.requests, 'request')} and {counted(dialogue.tokens, 'token')}"
    return Done({"text": text, "json": data_in(unfenced), **more}, f"{role.settings.model} answered, with {used}.")
