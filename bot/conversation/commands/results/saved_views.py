"""Stored views: the one that a chat is looking at, and those that are saved by name."""

from bot.conversation.command import Command, Number
from bot.conversation.pending import Fill
from bot.conversation.recent_work import RECENT_MESSAGES, recent_buttons
from bot.conversation.turn import Refusal, Turn
from bot.flows.steps.publish import saved_view
from bot.language.plans.words import unquoted
from bot.messages import Button, bold
from bot.notebook.query.views import View, describe
from storage.tables import Task
from storage.tables.views import StoredView

SCROLLBACK = 30  # messages, for what clearly points back: "this view", "why 2"
HOW_TO_SAVE = 'Ask for some rows, then say "save this view as NAME".'
_NAME_CHARS, _MOST_VIEWS = 40, 50
_GONE = "That view is no longer kept, or is not yours to see. Ask for it again, or see /views."


class SaveView(Command):
    """Save the rows just shown as a view with a name. Every answer has this button, so it also marks the last view."""

    title = "Save view"
    text_field = "name"

    view: Number | None = None
    name: str = ""

    def run(self, turn: Turn) -> None:
        if (number := self.view or last_shown(turn, SCROLLBACK)) is None:
            raise Refusal(f"There is no view here to save. {HOW_TO_SAVE}")
        task, view = recall(turn, number)
        if not (name := _cleaned(self.name)):
            turn.ask(Fill(command=SaveView(view=number)), f"What should I call this view ({describe(view)})?")
            return
        if len(name) > _NAME_CHARS or not name.isprintable() or not any(map(str.isalpha, name)):
            raise Refusal(f"A view's name has letters, and up to {_NAME_CHARS} characters. Save it under another.")
        old = named(turn, name)
        replaces = old is not None and old.author in turn.person.accounts
        back = _saving_again(turn, old) if old and replaces else DeleteView(name=name)
        stored = save(turn, task, view, name)
        turn.say(
            "Saved ",
            bold(name),
            f"{', in place of your view of that name' if replaces else ''}: task {task.id}, {describe(view)}.",
            f'\nSay "{name}" to see it, or "publish {name} every Monday at 9".',
            buttons=(Button("Publish", f"/publish stored {stored.id}"), *turn.undoable(f"saving “{name}”", back)),
        )


class DeleteView(Command):
    """Delete a saved view. Its cards stay."""

    text_field = "name"

    name: str = ""

    def run(self, turn: Turn) -> None:
        if not self.name:
            turn.ask(Fill(command=self), "Which one? Give its name; /views lists them.")
            return
        stored = required(turn, self.name)
        if stored.author not in turn.person.accounts and not turn.person.may_manage(recall(turn, stored.id)[0]):
            whose = turn.name_of(stored.author)
            raise Refusal(f"“{stored.name}” is a view of {whose}, so it stays. They or an admin can delete it.")
        undo = turn.undoable(f"deleting “{stored.name}”", _saving_again(turn, stored))
        turn.store.delete(stored)
        turn.say(f"The view “{stored.name}” is deleted. Its cards stay, and a publication of it fails.", buttons=undo)


def remember(turn: Turn, task: Task, view: View, name: str | None = None) -> StoredView:
    author, content = turn.origin.user, view.model_dump(mode="json")
    stored = StoredView(
        agent_id=task.agent_id, task_id=task.id, author=author, name=name, view=content, created_at=turn.store.now
    )
    turn.store.add(stored)
    return stored


def recall(turn: Turn, number: int) -> tuple[Task, View]:
    """The refusal is the same whether or not the view exists."""
    stored = turn.store.views.get(number)
    task = turn.store.tasks.get(stored.task_id) if stored and stored.agent_id == turn.agent.id else None
    if stored is None or task is None or not turn.person.may_see(task):
        raise Refusal(_GONE)
    return task, View.model_validate(stored.view)


def last_shown(turn: Turn, messages: int = RECENT_MESSAGES) -> int | None:
    """The number of the view that this chat is looking at."""
    commands = (command for buttons in recent_buttons(turn, messages) for _, command in buttons)
    return next((command.view for command in commands if isinstance(command, SaveView)), None)


def named(turn: Turn, name: str) -> StoredView | None:
    return saved_view(turn.store, turn.agent.id, turn.person, _cleaned(name))


def required(turn: Turn, name: str) -> StoredView:
    if (stored := named(turn, name)) is None:
        raise Refusal(f"You have no view “{_cleaned(name)[:_NAME_CHARS]}”. /views lists them.")
    return stored


def save(turn: Turn, task: Task, view: View, name: str) -> StoredView:
    """In place of the user's view of that name, if they have one."""
    old = named(turn, name)
    if old and old.author in turn.person.accounts:
        old.task_id, old.view = task.id, view.model_dump(mode="json")
        return old
    if sum(each.author in turn.person.accounts for each in turn.store.views.named(turn.agent.id)) >= _MOST_VIEWS:
        raise Refusal(f"You have {_MOST_VIEWS} saved views, which is the limit. Delete one with /views delete NAME.")
    return remember(turn, task, view, name)


def _saving_again(turn: Turn, stored: StoredView) -> SaveView:
    return SaveView(view=remember(turn, *recall(turn, stored.id)).id, name=stored.name or "")


def _cleaned(name: str) -> str:
    return " ".join(unquoted(name.strip().rstrip(".!")).split())
