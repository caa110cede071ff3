"""Pages through a task's cards in chat."""

import math
import re
from typing import Literal

from bot.conversation.command import Command, Effect, Number
from bot.conversation.commands.tasks.choice import TaskCommand, choose
from bot.conversation.slash import HelpTopic, SlashArguments, slash
from bot.conversation.turn import Refusal, Turn
from bot.messages import Span, bold
from bot.notebook.cards import read_cards
from bot.notebook.progress import progress_of
from bot.notebook.query.views import STATUSES
from bot.notebook.statuses import ResultStatus
from bot.tasks.kinds import task_kind
from bot.tasks.messages.reports import name_of
from bot.tasks.messages.view_text import PAGE, entry, why_buttons
from bot.tasks.state import Status, brief_of
from bot.wording import counted, shorten
from storage.tables import Source, Task

_TABS = {
    "results": STATUSES["all"],
    **{name: STATUSES[name] for name in ("matches", "unsure", "rejected", "gone")},
    "sources": [],
}


class ShowCards(TaskCommand):
    """Show a page of a task's results, or of its sources."""

    effect = Effect.SHOWS
    title = "Show the results"

    tab: Literal["results", "matches", "unsure", "rejected", "gone", "sources"] = "results"
    page: Number = 1

    def run(self, turn: Turn) -> None:
        for task in choose(turn, self, list(Status)):
            if task_kind(task).has_rows:
                _show(turn, task, self.tab, self.page)
            else:
                _show_findings(turn, task, self.tab, self.page)


@slash("cards", HelpTopic.RESULTS, "Page through a task's results or sources", "which", numbers="task")
def _cards(line: SlashArguments) -> Command:
    numbers = [word for word in line.words if re.fullmatch("[0-9]{1,9}", word)]
    if set(line.words) - {*_TABS, *numbers, "page", "all"}:
        raise Refusal(f"I can show {', '.join(_TABS)}, a page at a time. For example: /cards 3 matches 2.")
    tab = next((word for word in line.words if word in _TABS), "results")
    return ShowCards.model_validate({"task": line.number, "tab": tab, "page": numbers[0] if numbers else 1})


def _show(turn: Turn, task: Task, view: str, page: int) -> None:
    progress = progress_of(turn.store, task)
    total = sum(progress.results[status] for status in _TABS[view]) if _TABS[view] else sum(progress.sources.values())
    pages = max(math.ceil(total / PAGE), 1)
    page = min(max(page, 1), pages)
    start = (page - 1) * PAGE
    keys: list[str] = []
    if view == "sources":
        entries = [_source_entry(source) for source in turn.store.sources.of_task(task.id)[start : start + PAGE]]
    else:
        ranks = [status.rank for status in _TABS[view]]
        keys = turn.store.results.card_keys(task.agent_id, [task.id], ranks, start, PAGE)
        shown = enumerate(read_cards(turn.store, task.agent_id, [task.id], keys), start + 1)
        entries = [entry(number, card, brief_of(task)) for number, card in shown]
    turns = (("Previous", page - 1), ("Next", page + 1))
    buttons = [ShowCards(task=task.id).but(tab=view, page=to).button(label) for label, to in turns if 1 <= to <= pages]
    buttons += why_buttons(task, keys, start + 1)
    needless = {
        "gone": not progress.results[ResultStatus.GONE],
        "sources": not task_kind(task).has_sources,
        view: True,
    }
    tabs = [tab for tab in _TABS if page == 1 and not needless.get(tab)]
    buttons += [ShowCards(task=task.id).but(tab=tab).button(tab.title()) for tab in tabs]
    heading = f", {view}: page {page:,} of {pages:,}, {counted(total, 'card')}" if total else f", {view}: none yet."
    turn.say(bold(name_of(task)), heading, *(piece for each in entries for piece in each), buttons=tuple(buttons))


def _source_entry(source: Source) -> list[str | Span]:
    read = f"{counted(source.pages_read, 'page')}, {counted(source.items_read, 'item')}"
    return ["\n\n", bold(source.site), f": {source.status}; {read}. {shorten(source.reason, 160)}".rstrip()]


def _show_findings(turn: Turn, task: Task, tab: str, page: int) -> None:
    research, of_pages = turn.store.research, tab == "sources"
    articles = {article.id: article for article in research.articles(task.id)}
    if of_pages:
        entries = [
            (each.title or each.site, f"{each.status}. {each.reason}".strip(), each.url) for each in articles.values()
        ]
    else:
        titles = {branch.id: branch.title for branch in research.branches(task.id)}
        found = research.findings(task.id)
        entries = [(titles[each.branch_id], f"“{each.quote}”", articles[each.article_id].url) for each in found]
    view, other = ("sources", "Findings") if of_pages else ("results", "Sources")
    pages = max(math.ceil(len(entries) / PAGE), 1)
    page = min(max(page, 1), pages)
    pieces: list[str | Span] = []
    for name, text, url in entries[(page - 1) * PAGE : page * PAGE]:
        pieces += ["\n\n", bold(shorten(name, 80)), f": {text}\n{url}"]
    turns = (("Previous", page - 1), ("Next", page + 1))
    buttons = [ShowCards(task=task.id).but(tab=view, page=to).button(label) for label, to in turns if 1 <= to <= pages]
    buttons.append(ShowCards(task=task.id, tab="results" if of_pages else "sources").button(other))
    total = counted(len(entries), "source page" if of_pages else "finding")
    heading = f": {total}" + (f", page {page:,} of {pages:,}" if entries else " yet.")
    turn.say(bold(name_of(task)), heading, *pieces, buttons=tuple(buttons))
