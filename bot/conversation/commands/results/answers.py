"""Shows a view of a task's cards: a page of it, or its file."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from bot.conversation.command import Command, Effect, Number
from bot.conversation.commands.results.saved_views import SaveView, last_shown, recall, remember
from bot.conversation.commands.tasks.choice import TaskCommand, named_by, numbered_task
from bot.conversation.recent_work import recent_buttons
from bot.conversation.turn import Refusal, Turn
from bot.conversation.understanding.references import stems
from bot.conversation.understanding.utterance import Reading, Utterance, reading
from bot.messages import Button, Span, bold
from bot.notebook.query.columns import Columns
from bot.notebook.query.lookup import look_up
from bot.notebook.query.views import BadView, View
from bot.outbox import address_of
from bot.tasks.kinds import task_kind
from bot.tasks.messages import view_text
from bot.tasks.messages.reports import name_of
from bot.tasks.state import UNFINISHED
from storage.tables import Task

_PAGE = re.compile(r"(?:go to |show )?page ([0-9]{1,9})")
_MOST_BUTTONS = 10
_TURNS = ("Previous", "Next")


class ShowStoredView(Command):
    effect = Effect.SHOWS

    view: Number
    page: Number = 1
    format: Literal["", "xlsx", "csv"] = ""

    def run(self, turn: Turn) -> None:
        task, view = recall(turn, self.view)
        answer(turn, Columns(turn.store, task, turn.lexicon), view, self.page, self.format)


class LookUp(TaskCommand):
    """Filter, order or sum up a task's rows."""

    effect = Effect.SHOWS

    view: View = View()
    average: str = ""  # short for a view that averages this column

    def run(self, turn: Turn) -> None:
        view = View(show="average", field=self.average) if self.average else self.view
        answer(turn, Columns(turn.store, task_meant(turn, self.task), turn.lexicon), view)


def answer(
    turn: Turn, columns: Columns, view: View, page: int = 1, format: str | None = None, undo: tuple[Button, ...] = ()
) -> None:
    task = columns.task
    with refusing(task):
        found = look_up(view, columns)
    stored = remember(turn, task, view)
    again, save = ShowStoredView(view=stored.id), SaveView(view=stored.id).button()
    heading: list[str | Span] = [
        bold(name_of(task)),
        f"{' so far' * (task.status in UNFINISHED)}, {view_text.scope(view, found)}",
    ]
    if format and found.hits:
        turn.say(*heading, buttons=(save,), export=view_text.file_of(task, view, format))
        return
    pages = view_text.pages_of(found) if view_text.is_list(view) else 1
    page = min(max(page, 1), pages)
    start = (page - 1) * view_text.PAGE
    buttons = [
        again.but(page=to).button(label)
        for label, to in (("Previous", page - 1), ("Next", page + 1))
        if 1 <= to <= pages
    ]
    if view_text.is_list(view):
        buttons += view_text.why_buttons(task, found.keys[start : start + view_text.PAGE], start + 1)
    if found.hits:
        buttons += [again.but(format="xlsx").button("Excel"), again.but(format="csv").button("CSV")]
    elif view.status != "all":
        wider = remember(turn, task, view.model_copy(update={"status": "all"}))
        buttons.append(ShowStoredView(view=wider.id).button("Look in all results"))
    paging = f" Page {page:,} of {pages:,}." * (pages > 1)
    details = view_text.details(view, found, columns, page)
    turn.say(*heading, paging, *details, buttons=(*buttons, save, *undo)[:_MOST_BUTTONS])


@contextmanager
def refusing(task: Task) -> Iterator[None]:
    try:
        yield
    except BadView as fault:
        raise Refusal(f"{name_of(task)}: {fault}") from None


def recognise_page(turn: Turn, said: Utterance) -> Reading | None:
    """Reads "more" or "page 3" as a press of the latest button that turns pages."""
    words = said.bare
    number = _PAGE.fullmatch(words)
    labels = [label for label in _TURNS if number or words in turn.lexicon.words("query", label.lower())]
    for buttons in recent_buttons(turn) if labels else ():
        for label, command in buttons:
            if label in labels:
                return reading(command.but(page=int(number[1])) if number else command)
    if labels and last_shown(turn, 1) and said.command is None:
        raise Refusal("That view has only this page.")
    return None


def list_tasks(turn: Turn) -> list[Task]:
    """Those that a question with no task's number may be about."""
    return [task for task in turn.own_tasks() or turn.visible_tasks() if task_kind(task).has_rows]


def task_meant(turn: Turn, number: int | None, text: str = "") -> Task:
    """The one numbered, or named, or looked at last, or set in this thread, or else the latest."""
    if number is not None:
        task = numbered_task(turn, number, manage=False)
        if not task_kind(task).has_rows:
            raise Refusal(f"{name_of(task)} is research, which has findings and no rows. /cards {task.id} shows them.")
        return task
    if not (tasks := list_tasks(turn)):
        raise Refusal("You have no task that this could be about. Tell me what to look for, and I'll start one.")
    named = named_by(stems(text) - {"in", "for", "on"}, tasks)
    shown = last_shown(turn)
    stored = turn.store.views.get(shown) if shown else None
    looked_at = [task for task in named or turn.visible_tasks() if stored and task.id == stored.task_id]
    in_thread = [task for task in named or tasks if task.thread and address_of(task) == turn.origin.address]
    if looked_at and stored and not named and tasks[-1].created_at > stored.created_at:
        looked_at = []
    return (looked_at or in_thread or named or tasks)[-1]
