"""Pausing, continuing and cancelling."""

from bot.conversation.command import Command, Effect
from bot.conversation.commands.tasks.choice import NOT_CANCELLED, TaskCommand, choose
from bot.conversation.commands.tasks.exports import Export
from bot.conversation.pending import confirm
from bot.conversation.situation import Situation, WorkType
from bot.conversation.slash import HelpTopic, SlashArguments, slash
from bot.conversation.turn import Turn
from bot.tasks import lifecycle
from bot.tasks.kinds import task_kind
from bot.tasks.messages.reports import name_of, status_of, topic_of
from bot.tasks.state import UNFINISHED, Status
from bot.wording import counted
from storage.tables import Task


class Pause(TaskCommand):
    """Stop working on a task for now, and keep what it has found."""

    title = "Pause the search"
    suits = (Status.RUNNING,)

    all: bool = False

    def run(self, turn: Turn) -> None:
        for task in choose(turn, self, [Status.RUNNING], [Status.PAUSED]):
            if task.status != Status.RUNNING:
                turn.say(f"{name_of(task)} is already {task.status}.")
                continue
            lifecycle.pause(turn.store, task)
            resume = Resume(task=task.id)
            turn.undoable(f"the pause of task {task.id}", resume)
            turn.say(f"{name_of(task)} is paused. All that it found is kept.", buttons=(resume.button("Continue"),))


class Resume(TaskCommand):
    """Go on with a paused task, or look further for a finished one."""

    title = "Continue the search"
    suits = NOT_CANCELLED

    again: bool = False  # also read a finished task's sites anew
    all: bool = False

    def run(self, turn: Turn) -> None:
        for task in choose(turn, self, [Status.PAUSED], [Status.RUNNING], [Status.FINISHED]):
            if task.status == Status.CANCELLED:
                hint = "Set a new task; it will start from known sources."
                turn.say(f"{name_of(task)} was cancelled, which is final. {hint}")
            elif task.working:
                turn.say(f"{name_of(task)} is already working now.")
            else:
                try:
                    self._resume(turn, task)
                except lifecycle.NoSlot as refused:
                    turn.say(f"I can't reopen task {task.id} now. {slots_refusal(turn, refused)}")

    def _resume(self, turn: Turn, task: Task) -> None:
        was, pause = task.status, Pause(task=task.id)
        is_read = was == Status.FINISHED and task_kind(task).can_be_watched
        lifecycle.resume(turn.store, turn.settings, task)
        outlook = ""
        if is_read and self.again:
            lifecycle.read_again(turn.store, task)
            outlook = (
                ' I read its sites for new rows and values. To learn what is gone too, say "watch this" afterwards.'
            )
        elif is_read:
            outlook = ' I look for further sites. To have the known ones read anew, say "check again" afterwards.'
        if was != Status.RUNNING:
            turn.undoable(f"continuing task {task.id}", pause)
        state = "is still running" if was == Status.RUNNING else "is running again"
        turn.say(f"{name_of(task)} {state}.{outlook}", buttons=(pause.button("Pause"),))


class Cancel(TaskCommand):
    """End a task for good, once the user has confirmed it. Its cards stay."""

    title = "Cancel the search"
    asks_first = True
    suits = UNFINISHED

    confirmed: bool = False
    all: bool = False

    def fits(self, situation: Situation) -> bool:
        return not self.all or bool(situation.of(WorkType.TASK))

    def run(self, turn: Turn) -> None:
        tasks = choose(turn, self, UNFINISHED)
        if len(tasks) > 1 and not self.confirmed:
            question = f"Cancel {'; '.join(map(name_of, tasks))} for good? Their cards stay. Say yes or no."
            turn.ask(confirm(self.but(confirmed=True), "Yes, cancel them", "No, keep them"), question)
            return
        for task in tasks:
            if task.status not in UNFINISHED:
                lead = f"Your last change was to start task {task.id}. " if turn.is_undoing else ""
                turn.say(
                    f"{lead}{name_of(task)} is already {task.status}. To delete its cards, send /prune {task.id} all."
                )
            elif self.confirmed:
                lifecycle.cancel(turn.store, task)
                excel = Export(task=task.id, format="xlsx").button("Excel")
                turn.say(f"{name_of(task)} is cancelled. Its cards stay.", buttons=(excel,))
            else:
                turn.ask(
                    confirm(Cancel(task=task.id, confirmed=True), "Yes, cancel it", "No, keep it", Keep(task=task.id)),
                    f"Cancel task {task.id} ({topic_of(task)}) for good? Its cards stay. Say yes or no.",
                )


class Keep(TaskCommand):
    """Leave a task as it is."""

    effect = Effect.SHOWS

    def run(self, turn: Turn) -> None:
        for task in choose(turn, self, UNFINISHED):
            turn.say(f"{name_of(task)} stays as it is: {task.status}.")


@slash("pause stop", HelpTopic.TASKS, "Pause a task", numbers="task")
def _pause(line: SlashArguments) -> Command:
    return Pause(task=line.number, all="all" in line.words)


@slash(
    "continue resume",
    HelpTopic.TASKS,
    "Continue a task; 'again' reads a finished one's sites anew",
    "how",
    numbers="task",
)
def _continue(line: SlashArguments) -> Command:
    return Resume(task=line.number, again=line.words == ["again"], all="all" in line.words)


@slash("cancel", HelpTopic.TASKS, "Cancel a task for good; its cards stay", numbers="task")
def _cancel(line: SlashArguments) -> Command:
    answer = line.words if line.number is not None else []
    return Keep(task=line.number) if answer == ["no"] else Cancel(task=line.number, confirmed=answer == ["yes"])


def slots_refusal(turn: Turn, refused: lifecycle.NoSlot) -> str:
    settings = turn.settings
    if refused.for_members:
        limit = f"People who aren't admins share {counted(settings.member_slots, 'slot')} for unfinished tasks"
    else:
        limit = f"I have {counted(settings.slots, 'slot')} for unfinished tasks"
    holders = [task for task in refused.holders if task.member_slot is not None or not refused.for_members]
    lines = [
        f"{name_of(task)}, {status_of(task)}, set by {turn.name_of(task.author)}"
        if turn.person.may_see(task)
        else "Someone else's task"
        for task in holders
    ]
    return "\n".join(
        [f"{limit}, and none is free. They are held by:", *lines, "Wait for one to finish, or cancel one."]
    )
