"""Progress, the panel and exports: all counted from stored cards, and none changes anything."""

from dataclasses import replace

from bot.agents.roles import Role
from bot.conversation.commands.plans.creation import active_plans
from bot.conversation.commands.schedules.management import standing
from bot.conversation.commands.tasks import research_results
from bot.conversation.commands.tasks.choice import choose
from bot.conversation.intents import Intent
from bot.conversation.turn import Refusal, Turn
from bot.messages import Button, Reply, bold, reply
from bot.outbox import export_of
from bot.tasks.reports import name_of, progress_reply, results_line
from bot.tasks.state import UNFINISHED, Status
from bot.tasks.strategy import strategy_of
from bot.wording import counted

_ENDED_ON_PANEL = 5
_FORMAT_WORDS = {"xlsx": "xlsx", "xls": "xlsx", "excel": "xlsx", "csv": "csv"}
_WHOLE_WORDS = {"all", "notebook", "everything"}


def status(turn: Turn, intent: Intent) -> None:
    for task in choose(turn, intent, UNFINISHED, list(Status)):
        turn.send(progress_reply(turn.store, task))


def tasks(turn: Turn, intent: Intent) -> None:
    for message in panel(turn):
        turn.send(message)


def panel(turn: Turn) -> list[Reply]:
    visible = turn.visible_tasks()
    unfinished = [task for task in visible if task.status in UNFINISHED]
    ended = [task for task in visible if task.status not in UNFINISHED][-_ENDED_ON_PANEL:]
    lines = [f"\n{name_of(task)}: {task.status}; {results_line(turn.store, task)}" for task in ended]
    if not unfinished:
        lines.insert(0, " Tell me what to look for, and I'll start one.")
    buttons = [Button(f"Task {task.id}", f"/status {task.id}") for task in ended]
    if visible:
        buttons += [Button("Notebook as Excel", "/export all xlsx"), Button("Notebook as CSV", "/export all csv")]
    for label, count in (("Plans", len(active_plans(turn))), ("Schedules", len(standing(turn)))):
        buttons += [Button(f"{label} ({count})", f"/{label.lower()}")] * bool(count)
    if turn.person.role is Role.ADMIN and (problems := turn.store.agents.open_problems(turn.agent.id)):
        lines += [f"\nProblem: {problem.text}" for problem in problems[-3:]]
        buttons.append(Button(f"Problems ({len(problems)})", "/problems"))
    heading = reply(bold(f"{counted(len(unfinished), 'unfinished task')}."), *lines, buttons=tuple(buttons))
    return [heading, *(progress_reply(turn.store, task) for task in unfinished)]


def export(turn: Turn, intent: Intent) -> None:
    words = set(intent.argument.lower().replace(".", " ").split())
    formats = words & {*_FORMAT_WORDS, *research_results.FORMAT_WORDS}
    if intent.explicit and words - formats - _WHOLE_WORDS:
        raise Refusal(
            "I can export Excel or CSV, for one task or for all. For example: /export 3 csv, or /export all. "
            "For some rows only: /view 3 matches under 200k as csv"
        )
    format = next((_FORMAT_WORDS[word] for word in sorted(words) if word in _FORMAT_WORDS), "xlsx")
    if intent.task is None and words & _WHOLE_WORDS:
        _export_all(turn, format, words)
        return
    for task in choose(turn, replace(intent, argument=" ".join(sorted(formats)[:2])), list(Status)):
        if not strategy_of(task).has_rows:
            research_results.send_files(turn, task, words)
            continue
        if formats and formats.isdisjoint(_FORMAT_WORDS):
            raise Refusal(f"{name_of(task)} is a list, which comes as Excel or CSV: /export {task.id} xlsx")
        so_far = " so far" if task.status in UNFINISHED else ""
        results = f"{so_far}: {results_line(turn.store, task)}."
        turn.say(bold(name_of(task)), results, export=export_of(task.agent_id, [task.id], format))


def _export_all(turn: Turn, format: str, words: set[str]) -> None:
    visible = turn.visible_tasks()
    if not visible:
        raise Refusal("The notebook is empty. Tell me what to look for, and I'll start a task.")
    if lists := [task.id for task in visible if strategy_of(task).has_rows]:
        order = export_of(turn.agent.id, lists, format)
        turn.say(bold("The notebook"), f": every card of {counted(len(lists), 'task')}.", export=order)
    else:
        research_results.send_files(turn, visible[-1], words)
