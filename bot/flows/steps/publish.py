"""Posts a saved view, here or to a chat that an admin allowed."""

from typing import Literal

from bot.agents.allow_list import allow_list_of
from bot.agents.roles import Person
from bot.flows.step_kind import Context, Done, Result, StepFailed, StepKind
from bot.language.lexicon import fold
from bot.messages import Address, Button, bold, reply
from bot.notebook.query.columns import Columns
from bot.notebook.query.lookup import look_up
from bot.notebook.query.views import BadView, View
from bot.outbox import address_of, post
from bot.tasks.messages import view_text
from bot.tasks.messages.reports import name_of
from bot.wording import counted
from storage.store import Store
from storage.tables import Json, StoredAgent
from storage.tables.views import StoredView


class PublishStep(StepKind):
    """Post the saved `view` of that name with its file: here, or in the chat that an admin named `to`."""

    name = "publish"

    view: str
    to: str = ""
    format: Literal["xlsx", "csv"] = "xlsx"

    def describe(self) -> str:
        return f"Post the view “{self.view}” {f'to {self.to}' if self.to else 'here'}"

    @classmethod
    def may_act_outside(cls, settings: Json) -> bool:
        return bool(settings.get("to"))

    def run(self, context: Context) -> Result:
        store, run = context.store, context.run
        if (stored := saved_view(store, run.agent_id, context.author, self.view)) is None:
            return StepFailed(f"You have no view “{self.view[:40]}”. Save one under that name.")
        if (to := allowed_chat(store.agents.get(run.agent_id), self.to) if self.to else address_of(run)) is None:
            return StepFailed(f"No chat “{self.to[:40]}” is allowed. An admin can send /allow chat NAME in it.")
        if held := context.ask_if_held(self.describe()):
            return held
        task, view = store.tasks.existing(stored.task_id), View.model_validate(stored.view)
        columns = Columns(store, task, context.tools.lexicon)
        try:
            found = look_up(view, columns)
        except BadView as fault:
            return StepFailed(str(fault))
        has_file = bool(found.hits) and view_text.is_list(view)
        more = f"\n\nThe file has all {len(found.hits):,}." * (has_file and view_text.pages_of(found) > 1)
        is_steerable = run.schedule_id and not self.to
        message = reply(
            bold(stored.name or ""),
            f"\n{name_of(task)}, {view_text.scope(view, found)}",
            *view_text.details(view, found, columns),
            more,
            context.lateness,
            buttons=(Button("Pause schedule", f"/schedules {run.schedule_id} pause"),) if is_steerable else (),
        )
        export = view_text.file_of(task, view, self.format) if has_file else None
        post(
            store, to, message, requester=run.author, agent_id=run.agent_id, export=export, schedule_id=run.schedule_id
        )
        return Done({"text": message.text, "count": len(found.hits)}, f"Posted {counted(len(found.hits), 'card')}.")


def allowed_chat(agent: StoredAgent, name: str) -> Address | None:
    return next((chat.address for chat in allow_list_of(agent).chats if chat.name == name.lower()), None)


def visible_views(store: Store, agent_id: int, person: Person) -> list[StoredView]:
    """Whoever may see a task may see its views."""
    return [each for each in store.views.named(agent_id) if person.may_see(store.tasks.existing(each.task_id))]


def saved_view(store: Store, agent_id: int, person: Person, name: str) -> StoredView | None:
    """Of two with one name, the person's own."""
    alike = [each for each in visible_views(store, agent_id, person) if fold(each.name or "") == fold(name)]
    return min(alike, key=lambda each: each.author not in person.accounts, default=None)
