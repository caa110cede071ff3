"""What a task delivers, and how its progress is put. Messages and commands ask this; `strategy` does the work."""

from abc import ABC, abstractmethod
from collections import Counter

from bot.notebook.progress import progress_of, tally
from bot.notebook.statuses import SourceStatus
from bot.tasks.search.pagination import SearchState
from bot.tasks.state import DOCUMENT, Recipe, brief_of
from bot.tasks.things.gaps import filling_note
from bot.wording import counted, shorten
from storage.store import Store
from storage.tables import Task


class TaskKind(ABC):
    has_rows = True  # else it has findings, and delivers a document
    has_sources = True  # its results come from sites that it found or was given, and not from a user's file
    file_format = "xlsx"

    @property
    def can_be_watched(self) -> bool:
        return self.has_rows and self.has_sources

    @abstractmethod
    def note(self, store: Store, task: Task) -> str:
        """The line that a pass leaves for the next. It must change whenever a pass gets anywhere."""

    def results_line(self, store: Store, task: Task) -> str:
        return tally(progress_of(store, task).results)


class _WebList(TaskKind):
    def note(self, store: Store, task: Task) -> str:
        return f"{_crawl_note(store, task)} {filling_note(store, task)}".rstrip()


class _OwnList(TaskKind):
    has_sources = False

    def note(self, store: Store, task: Task) -> str:
        return filling_note(store, task)


class _ResearchReport(TaskKind):
    has_rows = False
    file_format = DOCUMENT

    def note(self, store: Store, task: Task) -> str:
        left = sum(article.status == SourceStatus.NOT_CHECKED for article in store.research.articles(task.id))
        found = Counter(finding.branch_id for finding in store.research.findings(task.id))
        titles = [f"{shorten(each.title, 50)} ({found[each.id]})" for each in store.research.branches(task.id)]
        note = f"Read {counted(store.sources.pages_read(task.id), 'page')}; {left:,} to go."
        return f"{note} Findings by branch: {'; '.join(titles)}." if titles else note

    def results_line(self, store: Store, task: Task) -> str:
        return counted(store.research.count(task.id), "finding")


def task_kind(task: Task) -> TaskKind:
    if task.recipe == Recipe.RESEARCH:
        return _ResearchReport()
    return _OwnList() if brief_of(task).own_rows else _WebList()


def _crawl_note(store: Store, task: Task) -> str:
    left = store.sources.counts(task.id).get(SourceStatus.NOT_CHECKED, 0)
    note = f"Read {counted(store.sources.pages_read(task.id), 'page')}; {counted(left, 'source')} to go."
    if brief_of(task).only_sources:
        return note
    search = SearchState.of(task)
    note += f" {counted(len(search.answered) + len(search.asking), 'search', 'searches')} done"
    if search.dry:
        note += f", the last {search.dry} with no new site"
    return f"{note}; {len(search.sites):,} sites found."
