"""A research task's branches: how they share its pages, and how they change."""

import math
from collections.abc import Sequence

from bot.language.research.questions import QuestionBranch
from bot.model.prompts.claims import Writing
from bot.notebook.statuses import SourceStatus
from bot.settings import Settings
from bot.tasks.research import articles
from bot.tasks.state import brief_of
from storage.store import Store
from storage.tables import Task
from storage.tables.research import Branch

_KEPT_FOR_LINKS = 1 / 6  # of the pages


def plant(store: Store, task: Task, angles: Sequence[QuestionBranch]) -> None:
    for angle in angles:
        store.add(_branch(task, angle))
    _share_pages(store, task)


def graft(store: Store, settings: Settings, task: Task, angles: Sequence[QuestionBranch]) -> None:
    """Add branches, with pages of their own. The pages in hand are read again, since they may bear on these too."""
    share = math.ceil(settings.research_pages / settings.research_branches)
    for angle in angles:
        store.add(_branch(task, angle, share))
    store.research.study(task.id).pages += share * len(angles)
    articles.queue_again(
        store, task, [each for each in store.research.articles(task.id) if each.status == articles.READ]
    )


def prune(store: Store, task: Task, branch: Branch) -> None:
    store.agents.count_cards(task.agent_id, -store.research.forget_of_branch(branch.id))
    store.delete(branch)


def deepen(store: Store, settings: Settings, task: Task) -> None:
    """Have a finished task search further and try again what failed, unless it has just been given other work."""
    if not is_searched_out(store, task) or store.sources.due_times(task.id, articles.DUE):
        return
    store.research.study(task.id).pages += settings.research_pages
    for branch in store.research.branches(task.id):
        branch.answered, branch.depth = 0, branch.depth + 1
        if branch.writing and Writing.model_validate(branch.writing).fault:
            branch.writing = None
    _share_pages(store, task)
    held = store.research.articles(task.id)
    has_lost_cards = not store.research.count(task.id)
    again = [each for each in held if has_lost_cards or each.status == SourceStatus.UNREADABLE]
    articles.queue_again(store, task, again)


def spare_pages(store: Store, task: Task) -> int:
    """Those that links may have: what no branch that still searches is counting on."""
    promised = sum(branch.room for branch in store.research.branches(task.id) if queries_left(task, branch))
    return store.research.study(task.id).pages - len(store.research.articles(task.id)) - promised


def is_searched_out(store: Store, task: Task) -> bool:
    branches = store.research.branches(task.id)
    return bool(branches) and not any(queries_left(task, branch) for branch in branches)


def queries_left(task: Task, branch: Branch) -> list[str]:
    return [] if brief_of(task).only_sources or not branch.room else branch.queries.splitlines()[branch.answered :]


def _branch(task: Task, angle: QuestionBranch, room: int = 0) -> Branch:
    return Branch(task_id=task.id, title=angle.title, queries="\n".join(angle.queries), cues=angle.cues, room=room)


def _share_pages(store: Store, task: Task) -> None:
    branches = store.research.branches(task.id)
    left = max(store.research.study(task.id).pages - len(store.research.articles(task.id)), 0)
    each, spare = divmod(left - int(left * _KEPT_FOR_LINKS), max(len(branches), 1))
    for place, branch in enumerate(branches):
        branch.room = each + (place < spare)
