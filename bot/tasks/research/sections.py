"""Which sections a model is still to write, and from which passages."""

from bot.language.lexicon import Lexicon
from bot.language.research.prose import research_words
from bot.model.prompts.claims import Passage, Writing
from bot.tasks.research import articles, branches
from bot.tasks.research.comparison import distinct
from bot.tasks.state import brief_of
from storage.store import Store
from storage.tables import Task
from storage.tables.research import Branch

_MOST_PASSAGES = 14


def unwritten(store: Store, task: Task) -> list[Branch]:
    fruitful = {finding.branch_id for finding in store.research.findings(task.id)}
    return [branch for branch in store.research.branches(task.id) if branch.id in fruitful and not branch.writing]


def to_write(lexicon: Lexicon, task: Task, store: Store) -> list[tuple[Branch, list[Passage]]]:
    """None until all is read, so that each section is paid for once."""
    if articles.due_times(store, task) or not branches.is_searched_out(store, task):
        return []
    pages = {article.id: article for article in store.research.articles(task.id)}
    findings, stock = store.research.findings(task.id), research_words(lexicon, brief_of(task).language)
    waiting = []
    for branch in unwritten(store, task):
        best = distinct([each for each in findings if each.branch_id == branch.id], pages, stock, _MOST_PASSAGES)
        cited = [(pages[finding.article_id], finding.quote) for finding in best]
        passages = [Passage(page.id, f"{page.title} ({page.site})", quote, page.language) for page, quote in cited]
        waiting.append((branch, passages))
    return waiting


def save_writing(branch_id: int, writing: Writing, store: Store, task: Task) -> None:
    store.research.branch(branch_id).writing = writing.model_dump(mode="json")
