"""Shows a view of a task's cards: a page of it, or its file."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from bot.conversation.commands.tasks.choice import named_by, numbered_task
from bot.conversation.intents import stems
from bot.conversation.turn import Refusal, Turn
from bot.language.phrases import plain_words
from bot.messages import Button, Span, bold
from bot.notebook.query.columns import Columns
from bot.notebook.query.lookup import look_up
from bot.notebook.query.views import BadView, View
from bot.outbox import address_of, reply_of
from bot.tasks import view_text
from bot.tasks.reports import name_of
from bot.tasks.state import UNFINISHED
from bot.tasks.strategy import strategy_of
from storage.tables import Task
from storage.tables.views import StoredView

_RECENT_MESSAGES = 5
SCROLLBACK = 30  # messages, for what clearly points back: "this view", "why 2"
_SAVING = re.compile(r"/views keep ([0-9]{1,9})")
_PAGE = re.compile(r"(?:go to |show )?page ([0-9]{1,9})")
_TURNS = ("Previous", "Next")
_GONE = "That view is no longer kept, or is not yours to see. Ask for it again, or see /views."


def answer(turn: Turn, columns: Columns, view: View, page: int = 1, format: str | None = None) -> None:
    task = columns.task
    with refusing(task):
        found = look_up(view, columns)
    stored = remember(turn, task, view)
    heading: list[str | Span] = [
        bold(name_of(task)),
        f"{' so far' * (task.status in UNFINISHED)}, {view_text.scope(view, found)}",
    ]
    if format and found.hits:
        turn.say(*heading, buttons=(_save_button(stored),), export=view_text.file_of(task, view, format))
        return
    pages = view_text.pages_of(found) if view_text.is_list(view) else 1
    page = min(max(page, 1), pages)
    start = (page - 1) * view_text.PAGE
    buttons = [
        Button(label, f"/view stored {stored.id} {to}")
        for label, to in (("Previous", page - 1), ("Next", page + 1))
        if 1 <= to <= pages
    ]
    if view_text.is_list(view):
        buttons += view_text.why_buttons(task, found.keys[start : start + view_text.PAGE], start + 1)
    if found.hits:
        buttons += [
            Button(label, f"/view stored {stored.id} {to}") for label, to in (("Excel", "xlsx"), ("CSV", "csv"))
        ]
    elif view.status != "all":
        wider = remember(turn, task, view.model_copy(update={"status": "all"}))
        buttons.append(Button("Look in all results", f"/view stored {wider.id} 1"))
    paging = f" Page {page:,} of {pages:,}." * (pages > 1)
    details = view_text.details(view, found, columns, page)
    turn.say(*heading, paging, *details, buttons=(*buttons, _save_button(stored)))


@contextmanager
def refusing(task: Task) -> Iterator[None]:
    try:
        yield
    except BadView as fault:
        raise Refusal(f"{name_of(task)}: {fault}") from None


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


def recent_buttons(turn: Turn, messages: int = _RECENT_MESSAGES) -> Iterator[tuple[Button, ...]]:
    """Of the bot's latest messages here, newest first."""
    return (reply_of(outgoing).buttons for outgoing in turn.store.chats.latest(turn.origin.address, messages))


def turned_page(turn: Turn, text: str) -> str | None:
    """The action that "more" or "page 3" stands for. That of any button for turning pages ends in the page."""
    said = " ".join(plain_words(text))
    number = _PAGE.fullmatch(said)
    labels = [label for label in _TURNS if number or said in turn.lexicon.words("query", label.lower())]
    for buttons in recent_buttons(turn) if labels else ():
        for button in buttons:
            if button.label in labels:
                return f"{button.action.rpartition(' ')[0]} {number[1]}" if number else button.action
    if labels and last_shown(turn, 1):
        raise Refusal("That view has only this page.")
    return None


def last_shown(turn: Turn, messages: int = _RECENT_MESSAGES) -> int | None:
    """The number of the view that this chat is looking at."""
    actions = (_SAVING.fullmatch(button.action) for buttons in recent_buttons(turn, messages) for button in buttons)
    return next((int(found[1]) for found in actions if found), None)


def list_tasks(turn: Turn) -> list[Task]:
    """Those that a question with no task's number may be about."""
    return [task for task in turn.own_tasks() or turn.visible_tasks() if strategy_of(task).has_rows]


def task_meant(turn: Turn, number: int | None, text: str = "") -> Task:
    """The one numbered, or named, or looked at last, or set in this thread, or else the latest."""
    if number is not None:
        task = numbered_task(turn, number, manage=False)
        if not strategy_of(task).has_rows:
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


def _save_button(stored: StoredView) -> Button:
    """Every answer has it, so it also tells `last_shown` where the chat is."""
    return Button("Save view", f"/views keep {stored.id}")
