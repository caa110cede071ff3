"""What a task tells its chat: its progress, and why it stopped."""

from bot.agents.credits import describe_cost
from bot.language.lexicon import load_lexicon
from bot.language.research.prose import research_words
from bot.messages import Button, Reply, bold, reply
from bot.notebook.progress import progress_of, tally
from bot.outbox import address_of, export_of, post
from bot.tasks.kinds import task_kind
from bot.tasks.pause_rules import Stop
from bot.tasks.search.outages import outage_note
from bot.tasks.state import UNFINISHED, Status, brief_of
from bot.wording import shorten
from storage.store import Store
from storage.tables import Json, Task


def topic_of(task: Task) -> str:
    brief = brief_of(task)
    return shorten(f"{brief.subject} in {brief.place}" if brief.place else brief.subject, 80)


def topic_words(task: Task) -> str:
    """Those by which a user may name it. A question's "how" and "is" name nothing."""
    if task_kind(task).has_rows:
        return topic_of(task)
    return " ".join(["research", *research_words(load_lexicon(), brief_of(task).language).key_words(topic_of(task))])


def name_of(task: Task) -> str:
    return f"Task {task.id} ({topic_of(task)})"


def status_of(task: Task) -> str:
    return "working now" if task.working else task.status


def results_line(store: Store, task: Task) -> str:
    return task_kind(task).results_line(store, task)


def file_of(task: Task) -> Json:
    """An order for what the task delivers."""
    return export_of(task.agent_id, [task.id], task_kind(task).file_format)


def progress_reply(store: Store, task: Task) -> Reply:
    progress = progress_of(store, task)
    results = tally(progress.results) if task_kind(task).has_rows else results_line(store, task)
    lines = [
        f": {status_of(task)}, pass {task.pass_number}",
        *[f"Sources: {tally(progress.sources)}"] * task_kind(task).has_sources,
        f"Results: {results}",
        f"Note: {task.note or 'Nothing read yet.'}",
    ]
    if task.status == Status.RUNNING and (outage := outage_note(task)):
        lines.append(outage)
    if task.stop_reason:
        lines.append(f"Stopped: {task.stop_reason}")
    return reply(bold(name_of(task)), "\n".join(lines), buttons=buttons_for(task))


def buttons_for(task: Task) -> tuple[Button, ...]:
    is_list, is_finished = task_kind(task).has_rows, task.status == Status.FINISHED
    offered = {
        "Pause": (task.status == Status.RUNNING, "/pause {}"),
        "Continue": (task.status == Status.PAUSED, "/continue {}"),
        "Dig deeper": (is_finished and not is_list, "/continue {}"),
        "Progress": (task.status in UNFINISHED, "/status {}"),
        "Change criteria": (task.status != Status.CANCELLED and is_list, "/form criteria {}"),
        "Change focus": (task.status != Status.CANCELLED and not is_list, "/criteria {}"),
        "Cards": (True, "/cards {}"),
        "Excel": (is_list, "/export {} xlsx"),
        "CSV": (is_list, "/export {} csv"),
        "Document": (not is_list, "/export {}"),
        "Watch this": (is_finished and task_kind(task).can_be_watched, "/watch {}"),
        "Cancel": (task.status in UNFINISHED, "/cancel {}"),
    }
    return tuple(Button(label, action.format(task.id)) for label, (shown, action) in offered.items() if shown)


def save_progress(store: Store, task: Task) -> None:
    task.note = task_kind(task).note(store, task)
    post_progress(store, task)


def post_progress(store: Store, task: Task) -> None:
    if not task.is_quiet:
        tell(store, task, progress_reply(store, task), topic=f"progress of task {task.id}")


def cost_line(store: Store, task: Task) -> str:
    return f"Cost: {describe_cost(store.charges.of_task(task.id))}."


def post_stop(store: Store, task: Task, why: Stop) -> None:
    results = results_line(store, task)
    text = f"{name_of(task)} is paused. {why.reason}\n{why.advice}\nResults so far: {results}\n{cost_line(store, task)}"
    tell(store, task, reply(bold("Task stopped. "), text, buttons=buttons_for(task)), with_file=True)


def tell(store: Store, task: Task, message: Reply, *, topic: str | None = None, with_file: bool = False) -> None:
    export = file_of(task) if with_file else None
    post(store, address_of(task), message, requester=task.author, agent_id=task.agent_id, topic=topic, export=export)
