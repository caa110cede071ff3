"""Pausing, continuing and cancelling."""

from bot.conversation.commands.tasks.briefs import slots_refusal
from bot.conversation.commands.tasks.choice import choose
from bot.conversation.intents import Intent
from bot.conversation.turn import Asked, Turn
from bot.messages import Button
from bot.tasks import lifecycle
from bot.tasks.reports import name_of, topic_of
from bot.tasks.state import UNFINISHED, Status
from bot.tasks.strategy import strategy_of
from storage.tables import Task


def pause(turn: Turn, intent: Intent) -> None:
    for task in choose(turn, intent, [Status.RUNNING], [Status.PAUSED]):
        if task.status != Status.RUNNING:
            turn.say(f"{name_of(task)} is already {task.status}.")
            continue
        lifecycle.pause(turn.store, task)
        text = f"{name_of(task)} is paused. All that it found is kept."
        turn.say(text, buttons=(Button("Continue", f"/continue {task.id}"),))


def resume(turn: Turn, intent: Intent) -> None:
    again = intent.argument.strip().lower() == "again"
    for task in choose(turn, intent, [Status.PAUSED], [Status.RUNNING], [Status.FINISHED]):
        if task.status == Status.CANCELLED:
            turn.say(
                f"{name_of(task)} was cancelled, which is final. Set a new task; it will start from known sources."
            )
        elif task.working:
            turn.say(f"{name_of(task)} is already working now.")
        else:
            try:
                _resume(turn, task, again=again)
            except lifecycle.NoSlot as refused:
                turn.say(f"I can't reopen task {task.id} now. {slots_refusal(turn, refused)}")


def _resume(turn: Turn, task: Task, *, again: bool) -> None:
    is_read = task.status == Status.FINISHED and strategy_of(task).can_be_watched
    lifecycle.resume(turn.store, turn.settings, task)
    outlook = ""
    if is_read and again:
        lifecycle.read_again(turn.store, task)
        outlook = ' I read its sites for new rows and values. To learn what is gone too, say "watch this" afterwards.'
    elif is_read:
        outlook = ' I look for further sites. To have the known ones read anew, say "check again" afterwards.'
    turn.say(f"{name_of(task)} is running again.{outlook}", buttons=(Button("Pause", f"/pause {task.id}"),))


def cancel(turn: Turn, intent: Intent) -> None:
    for task in choose(turn, intent, UNFINISHED):
        answer = intent.argument.strip().lower() if intent.task is not None else ""
        if task.status not in UNFINISHED:
            turn.say(f"{name_of(task)} is already {task.status}. To delete its cards, send /prune {task.id} all.")
        elif answer == "yes":
            lifecycle.cancel(turn.store, task)
            turn.say(f"{name_of(task)} is cancelled. Its cards stay.", buttons=(_excel(task),))
        elif answer == "no":
            turn.say(f"{name_of(task)} stays as it is: {task.status}.")
        else:
            buttons = (
                Button("Yes, cancel it", f"/cancel {task.id} yes"),
                Button("No, keep it", f"/cancel {task.id} no"),
            )
            question = f"Cancel task {task.id} ({topic_of(task)}) for good? Its cards stay."
            turn.ask(Asked.CANCEL, str(task.id), f"{question} Say yes or no.", buttons=buttons)


def _excel(task: Task) -> Button:
    return Button("Excel", f"/export {task.id} xlsx")
