"""Which task is meant: the one named, the only one that suits, or else the user is asked."""

import json
from collections.abc import Sequence

from bot.conversation.intents import Intent, stems
from bot.conversation.turn import Asked, Refusal, Turn
from bot.messages import Button
from bot.outbox import address_of
from bot.tasks.reports import status_of, topic_of, topic_words
from bot.tasks.state import Status
from bot.tasks.strategy import strategy_of
from bot.wording import shorten
from storage.tables import Task

MANAGING = ("pause", "continue", "cancel", "criteria")
_MOST_CHOICES = 8
_LABEL_CHARS = 40


def numbered_task(turn: Turn, number: int, *, manage: bool) -> Task:
    """The refusal is the same whether or not the task exists."""
    task = turn.store.tasks.get(number)
    allowed = turn.person.may_manage if manage else turn.person.may_see
    if task is None or task.agent_id != turn.agent.id or not allowed(task):
        raise Refusal(
            f"You have no task {number} that you may {'change' if manage else 'see'}. /tasks lists the tasks."
        )
    return turn.store.tasks.locked(number) if manage else task


def choose(turn: Turn, intent: Intent, *preferences: Sequence[Status]) -> list[Task]:
    """The task that is meant, or several if the user said "all". None if they had to be asked.

    With no number, only the speaker's own tasks count: those with the first of `preferences` that any has.
    """
    manage = intent.name in MANAGING
    if intent.task is not None:
        return [numbered_task(turn, intent.task, manage=manage)]
    own = turn.own_tasks()
    if not own:
        others = " /tasks shows other people's." if turn.visible_tasks() else ""
        raise Refusal(f"You have no tasks. Tell me what to look for, and I'll start one.{others}")
    if intent.name == "criteria" and not intent.explicit:
        own = [task for task in own if strategy_of(task).has_rows] or own
    named = named_by(intent.about, own)
    in_thread = [task for task in own if task.thread and address_of(task) == turn.origin.address]
    wants_all = intent.name in ("pause", "continue", "status") and "all" in intent.argument.split()
    pool = own if wants_all else named or in_thread or own
    suiting = next(
        filter(None, ([task for task in pool if task.status in wanted] for wanted in preferences)), pool[-1:]
    )
    # "Stop the boats" must not stop the only task if that seeks plots.
    unclear = intent.name in ("pause", "continue") and intent.about and not named
    if (len(suiting) == 1 or wants_all) and not unclear:
        return [numbered_task(turn, task.id, manage=manage) for task in suiting]
    _ask_which(turn, intent, suiting[-_MOST_CHOICES:])
    return []


def named_by(words: frozenset[str], tasks: Sequence[Task]) -> list[Task]:
    """The tasks whose topic shares the most of these words."""
    shared = [len(words & stems(topic_words(task))) for task in tasks]
    return [task for task, count in zip(tasks, shared, strict=True) if count and count == max(shared)]


def _ask_which(turn: Turn, intent: Intent, tasks: Sequence[Task]) -> None:
    # A button's action is too short to hold a change of criteria, so that waits with the question.
    action = "/pick {}" if intent.name == "criteria" else f"/{intent.name} {{}} {intent.argument}".strip()
    buttons = [
        Button(shorten(f"Task {task.id}: {topic_of(task)}", _LABEL_CHARS), action.format(task.id)) for task in tasks
    ]
    if intent.name == "export":
        buttons.append(Button("Whole notebook", f"/export all {intent.argument}".strip()))
    lines = "".join(f"\n{task.id}: {topic_of(task)} ({status_of(task)})" for task in tasks)
    about = json.dumps([intent.name, intent.argument])
    turn.ask(Asked.WHICH, about, f"Which task? Send its number.{lines}", buttons=tuple(buttons))
