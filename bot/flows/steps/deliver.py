"""Posts to another chat, on any platform, that an admin allowed."""

from typing import Literal

from bot.flows.step_kind import MOST_SHOWN, Context, Done, Result, StepFailed, StepKind
from bot.flows.steps.publish import allowed_chat
from bot.flows.steps.tasks import file_order, task_for
from bot.messages import reply, verbatim
from bot.outbox import post
from bot.wording import shorten
from storage.tables import Json


class Deliver(StepKind):
    """Post `text` to the chat that an admin named `to` with /allow chat, with the file of task `attach` if given."""

    name = "deliver"

    to: str
    text: str
    attach: int | None = None
    format: Literal["xlsx", "csv"] = "xlsx"

    def describe(self) -> str:
        return f"Post to {self.to}"

    @classmethod
    def may_act_outside(cls, settings: Json) -> bool:
        return True

    def run(self, context: Context) -> Result:
        store, run = context.store, context.run
        if (to := allowed_chat(store.agents.get(run.agent_id), self.to)) is None:
            return StepFailed(f"No chat “{self.to[:40]}” is allowed. An admin can send /allow chat NAME in it.")
        task = task_for(context, self.attach or 0)
        if self.attach is not None and task is None:
            return StepFailed(f"You have no task {self.attach} whose file could be attached.")
        if not self.text.strip():
            return StepFailed("Its text is empty.")
        if held := context.ask_if_held(f"{self.describe()}:\n{shorten(self.text, MOST_SHOWN)}"):
            return held
        export = file_order(task, self.format) if task else None
        post(store, to, reply(verbatim(self.text)), requester=run.author, agent_id=run.agent_id, export=export)
        return Done(self.text, f"Posted to {self.to}.")
