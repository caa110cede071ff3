"""What a task tells its chat: its progress, and why it stopped."""

from collections import Counter

from bot.agents.credits import describe_cost
from bot.language.lexicon import load_lexicon
from bot.language.prose import wordstock
from bot.messages import Button, Reply, bold, reply
from bot.notebook.progress import progress_of, tally
from bot.notebook.statuses import SourceStatus
from bot.outbox import address_of, export_of, post
from bot.tasks.pausing import Stop
from bot.tasks.search.paging import SearchState
from bot.tasks.state import DOCUMENT, UNFINISHED, Recipe, Status, brief_of
from bot.tasks.things.gaps import filling_note
from bot.wording import counted, shorten
from storage.store import Store
from storage.tables import Json, Task


def topic_of(task: Task) -> str:
    brief = brief_of(task)
    return shorten(f"{brief.subject} in {brief.place}" if brief.place else brief.subject, 80)


def topic_words(task: Task) -> str:
    """Those by which a user may name it. A question's "how" and "is" name nothing."""
    if task.recipe == Recipe.LIST:
        return topic_of(task)
    return " ".join(["research", *wordstock(load_lexicon(), brief_of(task).language).key_words(topic_of(task))])


def name_of(task: Task) -> str:
    return f"Task {task.id} ({topic_of(task)})"


def status_of(task: Task) -> str:
    return "working now" if task.working else task.status


def results_line(store: Store, task: Task) -> str:
    if task.recipe == Recipe.RESEARCH:
        return counted(store.research.count(task.id), "finding")
    return tally(progress_of(store, task).results)


def file_of(task: Task) -> Json:
    """An order for what the task delivers."""
    return export_of(task.agent_id, [task.id], DOCUMENT if task.recipe == Recipe.RESEARCH else "xlsx")


def note_on(store: Store, task: Task) -> str:
    """The line that a pass leaves for the next."""
    pages = counted(store.sources.pages_read(task.id), "page")
    if task.recipe == Recipe.RESEARCH:
        return _research_note(store, task, pages)
    filling = filling_note(store, task)
    return filling if brief_of(task).own_rows else f"{_crawl_note(store, task, pages)} {filling}".rstrip()


def _crawl_note(store: Store, task: Task, pages: str) -> str:
    left = store.sources.counts(task.id).get(SourceStatus.NOT_CHECKED, 0)
    note = f"Read {pages}; {counted(left, 'source')} to go."
    if brief_of(task).only_sources:
        return note
    search = SearchState.of(task)
    note += f" {counted(len(search.answered), 'search', 'searches')} done"
    if search.dry:
        note += f", the last {search.dry} with no new site"
    return note + (f"; on result page {search.page} of the next." if search.page > 1 else ".")


def _research_note(store: Store, task: Task, pages: str) -> str:
    left = sum(article.status == SourceStatus.NOT_CHECKED for article in store.research.articles(task.id))
    found = Counter(finding.branch_id for finding in store.research.findings(task.id))
    branches = [f"{shorten(each.title, 50)} ({found[each.id]})" for each in store.research.branches(task.id)]
    return f"Read {pages}; {left:,} to go." + f" Findings by branch: {'; '.join(branches)}." * bool(branches)


def progress_reply(store: Store, task: Task) -> Reply:
    progress = progress_of(store, task)
    results = results_line(store, task) if task.recipe == Recipe.RESEARCH else tally(progress.results)
    lines = [
        f": {status_of(task)}, pass {task.pass_number}",
        *[f"Sources: {tally(progress.sources)}"] * (not brief_of(task).own_rows),
        f"Results: {results}",
        f"Note: {task.note or 'Nothing read yet.'}",
    ]
    if task.stop_reason:
        lines.append(f"Stopped: {task.stop_reason}")
    return reply(bold(name_of(task)), "\n".join(lines), buttons=buttons_for(task))


def buttons_for(task: Task) -> tuple[Button, ...]:
    is_list, is_finished = task.recipe == Recipe.LIST, task.status == Status.FINISHED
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
        "Watch this": (is_finished and is_list and not brief_of(task).own_rows, "/watch {}"),
        "Cancel": (task.status in UNFINISHED, "/cancel {}"),
    }
    return tuple(Button(label, action.format(task.id)) for label, (shown, action) in offered.items() if shown)


def save_progress(store: Store, task: Task) -> None:
    task.note = note_on(store, task)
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
