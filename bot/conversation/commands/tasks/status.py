"""A task's progress, and the panel of all. Both are counted from stored cards."""

from bot.agents.roles import Role
from bot.conversation.command import Command, Effect
from bot.conversation.commands.schedules.management import standing
from bot.conversation.commands.tasks.choice import TaskCommand, choose
from bot.conversation.commands.tasks.exports import Export
from bot.conversation.recent_work import active_plans
from bot.conversation.slash import HelpTopic, SlashArguments, slash
from bot.conversation.turn import Turn
from bot.messages import Button, Reply, bold, reply
from bot.tasks.messages.reports import name_of, progress_reply, results_line
from bot.tasks.state import UNFINISHED, Status
from bot.wording import counted

_ENDED_ON_PANEL = 5


class ShowStatus(TaskCommand):
    """Say how far a task has come."""

    effect = Effect.SHOWS
    title = "Show the progress"

    all: bool = False

    def run(self, turn: Turn) -> None:
        for task in choose(turn, self, UNFINISHED, list(Status)):
            turn.send(progress_reply(turn.store, task))


class ShowTasks(Command):
    """List the tasks."""

    effect = Effect.SHOWS
    title = "List my tasks"

    def run(self, turn: Turn) -> None:
        for message in panel(turn):
            turn.send(message)


@slash("status progress", HelpTopic.TASKS, "Show a task's progress", numbers="task")
def _status(line: SlashArguments) -> Command:
    return ShowStatus(task=line.number, all="all" in line.words)


@slash("tasks panel", HelpTopic.TASKS, "Show what I am working on")
def _tasks(line: SlashArguments) -> Command:
    return ShowTasks()


def panel(turn: Turn) -> list[Reply]:
    visible = turn.visible_tasks()
    unfinished = [task for task in visible if task.status in UNFINISHED]
    ended = [task for task in visible if task.status not in UNFINISHED][-_ENDED_ON_PANEL:]
    lines = [f"\n{name_of(task)}: {task.status}; {results_line(turn.store, task)}" for task in ended]
    if not unfinished:
        lines.insert(0, " Tell me what to look for, and I'll start one.")
    buttons = [ShowStatus(task=task.id).button(f"Task {task.id}") for task in ended]
    if visible:
        buttons.append(Export(notebook=True, format="xlsx").button("Notebook as Excel"))
        buttons.append(Export(notebook=True, format="csv").button("Notebook as CSV"))
    for label, count in (("Plans", len(active_plans(turn))), ("Schedules", len(standing(turn)))):
        buttons += [Button(f"{label} ({count})", f"/{label.lower()}")] * bool(count)
    if turn.person.role is Role.ADMIN and (problems := turn.store.agents.open_problems(turn.agent.id)):
        lines += [f"\nProblem: {problem.text}" for problem in problems[-3:]]
        buttons.append(Button(f"Problems ({len(problems)})", "/problems"))
    total = f"{counted(len(unfinished), 'unfinished task')}." if unfinished else "No unfinished tasks."
    heading = reply(bold(total), *lines, buttons=tuple(buttons))
    return [heading, *(progress_reply(turn.store, task) for task in unfinished)]
