"""The files of a research task: its document, or its findings as a table."""

import re
from pathlib import Path

from bot.language.lexicon import fold, load_lexicon
from bot.notebook.export.sheets import Sheet, Url, Value, write_csv, write_workbook
from bot.outbox import TaskFileOrder
from bot.settings import Settings
from bot.tasks.kinds import task_kind
from bot.tasks.research.layout import paragraphs_of
from bot.tasks.research.markdown import write_markdown
from bot.tasks.research.report import report_on
from bot.tasks.state import DOCUMENT, brief_of
from storage.store import Store
from storage.tables import Task

_NAME_CHARS = 50


def is_research(store: Store, order: TaskFileOrder) -> bool:
    """Whether an order for a file is that of one research task."""
    tasks = [store.tasks.get(number) for number in order.tasks[:2]]
    return len(tasks) == 1 and tasks[0] is not None and not task_kind(tasks[0]).has_rows


def write_files(store: Store, settings: Settings, task_id: int, format: str, folder: Path) -> list[Path]:
    """The format is `DOCUMENT`, for both docx and md, or a file's ending."""
    task = store.tasks.existing(task_id)
    name = "-".join(re.findall("[a-z0-9]+", fold(f"task {task.id} {brief_of(task).subject}")))[:_NAME_CHARS].rstrip("-")
    paths = {ending: folder / f"{name}.{ending}" for ending in (("docx", "md") if format == DOCUMENT else (format,))}
    if format == "csv":
        write_csv(paths[format], _findings(store, task))
    elif format == "xlsx":
        write_workbook(paths[format], [_findings(store, task), _pages(store, task)])
    else:
        paragraphs = list(paragraphs_of(report_on(store, settings, load_lexicon(settings.home / "words"), task)))
        if "md" in paths:
            write_markdown(paths["md"], paragraphs)
        if "docx" in paths:
            from bot.tasks.research.word import write_word

            write_word(paths["docx"], paragraphs, store.now)
    return list(paths.values())


def _findings(store: Store, task: Task) -> Sheet:
    titles = {branch.id: branch.title for branch in store.research.branches(task.id)}
    pages = {article.id: article for article in store.research.articles(task.id)}
    rows: list[list[Value]] = [
        [titles[each.branch_id], each.quote, Url(pages[each.article_id].url)]
        for each in store.research.findings(task.id)
    ]
    return Sheet("Findings", ["branch", "quote", "link"], rows)


def _pages(store: Store, task: Task) -> Sheet:
    rows: list[list[Value]] = [
        [each.title, each.status, each.reason, each.published, Url(each.url)]
        for each in store.research.articles(task.id)
    ]
    return Sheet("Pages", ["title", "status", "reason", "dated", "link"], rows)
