"""Views that are saved by name."""

import re

from bot.conversation.commands.results.answers import SCROLLBACK, answer, last_shown, recall, remember
from bot.conversation.intents import Intent
from bot.conversation.turn import Asked, Refusal, Turn
from bot.flows.steps.publish import saved_view, visible_views
from bot.language.plans.words import unquoted
from bot.messages import Button, Span, bold
from bot.notebook.query.columns import Columns
from bot.notebook.query.views import View, describe
from bot.wording import counted
from storage.tables import Task
from storage.tables.views import StoredView

_NAME_CHARS, _MOST_VIEWS, _BUTTONS = 40, 50, 10
_KEEPING = re.compile(r"([0-9]{1,9})(?:\s+(.+))?", re.DOTALL)
_FORMATS = {"csv": "csv", "excel": "xlsx", "xlsx": "xlsx", "spreadsheet": "xlsx"}
_HOW = 'Ask for some rows, then say "save this view as NAME".'


def views(turn: Turn, intent: Intent) -> None:
    action, _, rest = intent.argument.strip().partition(" ")
    match action.lower():
        case "":
            _list(turn)
        case "keep" if kept := _KEEPING.fullmatch(rest):
            _save_shown(turn, int(kept[1]), kept[2] or "")
        case "save":
            if (shown := last_shown(turn, SCROLLBACK)) is None:
                raise Refusal(f"There is no view here to save. {_HOW}")
            _save_shown(turn, shown, rest)
        case "delete" if not rest:
            raise Refusal('Which one? Say "delete view NAME". /views lists them.')
        case "delete":
            _delete(turn, required(turn, rest))
        case _:
            task, view = recall(turn, required(turn, rest if action.lower() == "show" else intent.argument).id)
            answer(turn, Columns(turn.store, task, turn.lexicon), view)


def named(turn: Turn, name: str) -> StoredView | None:
    return saved_view(turn.store, turn.agent.id, turn.person, _cleaned(name))


def required(turn: Turn, name: str) -> StoredView:
    if (stored := named(turn, name)) is None:
        raise Refusal(f"You have no view “{_cleaned(name)[:_NAME_CHARS]}”. /views lists them.")
    return stored


def save(turn: Turn, task: Task, view: View, name: str) -> tuple[StoredView, bool]:
    """Also tells whether it took the place of the user's view of that name."""
    old = named(turn, name)
    if old and old.author in turn.person.accounts:
        old.task_id, old.view = task.id, view.model_dump(mode="json")
        return old, True
    if sum(each.author in turn.person.accounts for each in turn.store.views.named(turn.agent.id)) >= _MOST_VIEWS:
        raise Refusal(f"You have {_MOST_VIEWS} saved views, which is the limit. Delete one with /views delete NAME.")
    return remember(turn, task, view, name), False


def _cleaned(name: str) -> str:
    return " ".join(unquoted(name.strip().rstrip(".!")).split())


def _save_shown(turn: Turn, number: int, name: str) -> None:
    task, view = recall(turn, number)
    if not (name := _cleaned(name)):
        turn.ask(Asked.REST, f"/views keep {number}", f"What should I call this view ({describe(view)})?")
        return
    if format := _FORMATS.get(name.lower().removeprefix("a ").removesuffix(" file")):  # "save it as CSV"
        answer(turn, Columns(turn.store, task, turn.lexicon), view, format=format)
        return
    if len(name) > _NAME_CHARS or not name.isprintable() or not any(map(str.isalpha, name)):
        raise Refusal(f"A view's name has letters, and up to {_NAME_CHARS} characters. Save it under another.")
    stored, replaced = save(turn, task, view, name)
    turn.say(
        "Saved ",
        bold(name),
        f"{', in place of your view of that name' * replaced}: task {task.id}, {describe(view)}.",
        f'\nSay "{name}" to see it, or "publish {name} every Monday at 9".',
        buttons=(Button("Publish", f"/publish stored {stored.id}"),),
    )


def _delete(turn: Turn, stored: StoredView) -> None:
    if stored.author not in turn.person.accounts and not turn.person.may_manage(recall(turn, stored.id)[0]):
        raise Refusal(f"“{stored.name}” is {stored.author}'s view, so it stays. They or an admin can delete it.")
    task, view = recall(turn, stored.id)
    turn.store.delete(stored)
    undo = Button("Save it again", f"/views keep {remember(turn, task, view).id}")
    turn.say(f"The view “{stored.name}” is deleted. Its cards stay, and a publication of it fails.", buttons=(undo,))


def _list(turn: Turn) -> None:
    listed = visible_views(turn.store, turn.agent.id, turn.person)
    pieces: list[str | Span] = []
    for stored in listed:
        whose = "" if stored.author in turn.person.accounts else f" Saved by {stored.author}."
        about = describe(View.model_validate(stored.view))
        pieces += ["\n", bold(stored.name or ""), f": task {stored.task_id}, {about}.{whose}"]
    buttons = tuple(Button(stored.name or "", f"/view stored {stored.id} 1") for stored in listed[:_BUTTONS])
    turn.say(bold(f"{counted(len(listed), 'saved view')}."), *(pieces or [f" {_HOW}"]), buttons=buttons)
