"""Every change of a task's status. Each commits with its next job and its message."""

from bot.agents.problems import close_problem, open_problem
from bot.agents.roles import is_admin
from bot.language.brief import Brief
from bot.language.lexicon import Lexicon
from bot.messages import Address
from bot.notebook.statuses import SourceStatus
from bot.settings import Settings
from bot.tasks import sign_ins, sources
from bot.tasks.kinds import task_kind
from bot.tasks.messages import reports
from bot.tasks.pause_rules import Stop
from bot.tasks.results.reassessment import set_brief
from bot.tasks.search.pagination import search_on
from bot.tasks.state import Recipe, Status, brief_of, end_pass, schedule_pass
from bot.tasks.strategies import strategy_of
from storage.store import Store
from storage.tables import Task


class NoSlot(Exception):
    def __init__(self, holders: list[Task], *, for_members: bool) -> None:
        super().__init__("no free slot")
        self.holders = holders
        self.for_members = for_members  # a slot is free, but kept for admins


def start(
    store: Store,
    settings: Settings,
    lexicon: Lexicon,
    *,
    agent_id: int,
    author: str,
    address: Address,
    request: str,
    brief: Brief,
    may_sign_in: bool,
    recipe: Recipe = Recipe.LIST,
) -> Task:
    """Raises `NoSlot`, with nothing stored."""
    task = Task(
        **vars(address),
        agent_id=agent_id,
        author=author,
        request=request,
        recipe=recipe,
        brief=brief.model_dump(mode="json"),
        status=Status.RUNNING,
        may_sign_in=may_sign_in,
        created_at=store.now,
    )
    _take_slot(store, settings, task)
    sources.add_sources(store, settings, task, brief.sources, sources.GIVEN)
    strategy_of(task).start(store, settings, lexicon, task)
    schedule_pass(store, task)
    return task


def pause(store: Store, task: Task) -> None:
    _halt(store, task, Status.PAUSED)


def cancel(store: Store, task: Task) -> None:
    close_problem(store, _stopped(task))
    task.stop_reason = ""
    _halt(store, task, Status.CANCELLED)


def finish(store: Store, settings: Settings, task: Task) -> None:
    _halt(store, task, Status.FINISHED)
    if task.awaited_by is None:
        strategy_of(task).post_summary(store, settings, task)


def stop(store: Store, task: Task, why: Stop) -> None:
    """The task pauses itself."""
    task.stop_reason = why.reason
    _halt(store, task, Status.PAUSED)
    reports.post_stop(store, task, why)
    open_problem(store, _stopped(task), f"{reports.name_of(task)} stopped. {why.reason} {why.advice}", task.agent_id)


def resume(store: Store, settings: Settings, task: Task) -> None:
    """Start a pass at once. A finished task needs a slot again, so this may raise `NoSlot`."""
    if task.status == Status.FINISHED:
        _take_slot(store, settings, task)
        strategy_of(task).go_further(store, settings, task)
    task.status, task.stop_reason = Status.RUNNING, ""
    task.passes_since_continue = task.failed_passes = task.idle_passes = 0
    close_problem(store, _stopped(task))
    sign_ins.retry_sources(store, task)
    schedule_pass(store, task)
    reports.post_progress(store, task)


def change_brief(store: Store, settings: Settings, lexicon: Lexicon, task: Task, brief: Brief) -> None:
    """Judge the stored cards under a new brief. `resume` then searches on."""
    old = brief_of(task)
    seeks_other = (old.subject, old.place) != (brief.subject, brief.place)
    needs_more = not set(brief.needed_fields) <= set(old.needed_fields)
    if old.subject != brief.subject:
        brief = brief.model_copy(update={"synonyms": tuple(each for each in brief.synonyms if each.is_label)})
    if seeks_other or needs_more:
        brief = brief.model_copy(update={"advice": None})
    search_on(task)
    set_brief(store, settings, lexicon, task, brief)
    # Pages were chosen and read for the old subject, place, fields and words.
    new_words = set(brief.synonyms) - set(old.synonyms)
    if seeks_other or needs_more or any(each.is_label for each in new_words):
        read_again(store, task)
    elif new_words:
        for source in store.sources.of_task(task.id):
            if source.status == SourceStatus.CHECKED and not source.items_read:
                sources.restart(store, source)
    sources.add_sources(store, settings, task, [url for url in brief.sources if url not in old.sources], sources.GIVEN)


def read_again(store: Store, task: Task) -> None:
    """Have every source read from its start, by a new pass. Research reads alike with and without a model."""
    task.round += 1
    if task.status == Status.RUNNING:
        schedule_pass(store, task)
    for source in store.sources.of_task(task.id) if task_kind(task).has_rows else ():
        sources.restart(store, source)


def _halt(store: Store, task: Task, status: Status) -> None:
    end_pass(task)
    task.status = status
    if status is not Status.PAUSED:
        task.slot = task.member_slot = None
    reports.save_progress(store, task)
    if task.awaited_by is not None and (step := store.runs.step(task.awaited_by)):
        store.wake(step, store.now)


def _take_slot(store: Store, settings: Settings, task: Task) -> None:
    member_slots = None if is_admin(store, settings, task.author) else settings.member_slots
    if not store.tasks.take_slot(task, settings.slots, member_slots):
        holders = store.tasks.holding_slots(task.agent_id)
        raise NoSlot(holders, for_members=len(holders) < settings.slots)


def _stopped(task: Task) -> str:
    return f"task {task.id} stopped"
