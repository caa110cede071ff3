"""Which task is meant: the one named, the only one that suits, or else the user is asked."""

from collections.abc import Collection, Sequence

from bot.conversation.command import Command, Effect, Number
from bot.conversation.options import AnswerOption, choice
from bot.conversation.pending import Choose
from bot.conversation.situation import WorkType
from bot.conversation.turn import Refusal, Turn
from bot.conversation.understanding.references import stems
from bot.outbox import address_of
from bot.tasks.messages.reports import name_of, status_of, topic_of, topic_words
from bot.tasks.state import Status
from storage.tables import Task

NOT_CANCELLED = (Status.RUNNING, Status.PAUSED, Status.FINISHED)
_MOST_CHOICES = 8


class TaskCommand(Command, abstract=True):
    about = WorkType.TASK

    task: Number | None = None


def numbered_task(turn: Turn, number: int, *, manage: bool) -> Task:
    """The refusal is the same whether or not the task exists."""
    task = turn.store.tasks.get(number)
    allowed = turn.person.may_manage if manage else turn.person.may_see
    if task is None or task.agent_id != turn.agent.id or not allowed(task):
        raise Refusal(
            f"You have no task {number} that you may {'change' if manage else 'see'}. /tasks lists the tasks."
        )
    return turn.store.tasks.locked(number) if manage else task


def require_not_cancelled(task: Task) -> None:
    if task.status == Status.CANCELLED:
        raise Refusal(f"{name_of(task)} was cancelled, which is final. Set a new task.")


def choose(
    turn: Turn,
    command: TaskCommand,
    *preferences: Collection[str],
    among: Sequence[Task] = (),
    others: Sequence[AnswerOption] = (),
) -> list[Task]:
    """The task that is meant, or several if the user said "all". Empty if they had to be asked.

    With no number, only the speaker's own tasks count: those with the first of `preferences` that any has.
    """
    manage, wants_all = command.effect is Effect.CHANGES, getattr(command, "all", None)
    if command.task is not None:
        return [numbered_task(turn, command.task, manage=manage)]
    own = list(among or turn.own_tasks())
    if not own:
        hint = " /tasks shows other people's." if turn.visible_tasks() else ""
        raise Refusal(f"You have no tasks. Tell me what to look for, and I'll start one.{hint}")
    in_thread = [task for task in own if task.thread and address_of(task) == turn.origin.address]
    pool = own if wants_all else in_thread or own
    by_preference = ([task for task in pool if task.status in wanted] for wanted in preferences)
    suiting = next(filter(None, by_preference), pool[-1:])
    if len(suiting) == 1 or wants_all:
        return [numbered_task(turn, task.id, manage=manage) for task in suiting]
    suiting = suiting[-_MOST_CHOICES:]
    choices = [choice(f"Task {task.id}: {topic_of(task)}", command.but(task=task.id)) for task in suiting]
    lines = "".join(f"\n{task.id}: {topic_of(task)} ({status_of(task)})" for task in suiting)
    turn.ask(Choose(choices=(*choices, *others), takes_all=wants_all is not None), f"Which task?{lines}")
    return []


def named_by(words: frozenset[str], tasks: Sequence[Task]) -> list[Task]:
    """The tasks whose topic shares the most of these words."""
    shared = [len(words & stems(topic_words(task))) for task in tasks]
    return [task for task, count in zip(tasks, shared, strict=True) if count and count == max(shared)]
