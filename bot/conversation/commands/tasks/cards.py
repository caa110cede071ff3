"""Pages through a task's cards in chat."""

import math
import re
from dataclasses import replace

from bot.conversation.commands.tasks import research_results
from bot.conversation.commands.tasks.choice import choose
from bot.conversation.intents import Intent, stems
from bot.conversation.turn import Refusal, Turn
from bot.messages import Button, Span, bold
from bot.notebook.cards import read_cards
from bot.notebook.progress import progress_of
from bot.notebook.query.views import STATUSES
from bot.notebook.statuses import ResultStatus
from bot.tasks.reports import name_of, topic_words
from bot.tasks.state import Status, brief_of
from bot.tasks.strategy import strategy_of
from bot.tasks.view_text import PAGE, entry, why_buttons
from bot.wording import counted, shorten
from storage.tables import Source, Task

_TABS = {
    "results": STATUSES["all"],
    **{name: STATUSES[name] for name in ("matches", "unsure", "rejected", "gone")},
    "sources": [],
}
_UNFILTERED = (
    "I couldn't use all of your words, so these cards are not filtered. "
    'To filter, say "matches mentioning WORD" or "matches under €200k". To search anew, start with "find".'
)
_IN_FULL = "I can't filter findings, so these are all of them. /export xlsx has them in a sheet that you can."


def cards(turn: Turn, intent: Intent) -> None:
    words = intent.argument.lower().split()
    numbers = [word for word in words if re.fullmatch("[0-9]{1,9}", word)]
    if intent.explicit and set(words) - {*_TABS, *numbers, "page", "all"}:
        raise Refusal(f"I can show {', '.join(_TABS)}, a page at a time. For example: /cards 3 matches 2.")
    view = next((word for word in words if word in _TABS), "results")
    page = int(numbers[0]) if numbers else 1
    for task in choose(turn, replace(intent, argument=view), list(Status)):
        if not intent.about <= stems(topic_words(task)):
            turn.say(_UNFILTERED if strategy_of(task).has_rows else _IN_FULL)
        if not strategy_of(task).has_rows:
            research_results.show_cards(turn, task, page, of_pages=view == "sources")
        else:
            _show(turn, task, view, page)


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
    buttons = [Button(label, f"/cards {task.id} {view} {to}") for label, to in turns if 1 <= to <= pages]
    buttons += why_buttons(task, keys, start + 1)
    needless = {
        "gone": not progress.results[ResultStatus.GONE],
        "sources": not strategy_of(task).has_sources,
        view: True,
    }
    buttons += [Button(tab.title(), f"/cards {task.id} {tab}") for tab in _TABS if page == 1 and not needless.get(tab)]
    heading = f", {view}: page {page:,} of {pages:,}, {counted(total, 'card')}" if total else f", {view}: none yet."
    turn.say(bold(name_of(task)), heading, *(piece for each in entries for piece in each), buttons=tuple(buttons))


def _source_entry(source: Source) -> list[str | Span]:
    read = f"{counted(source.pages_read, 'page')}, {counted(source.items_read, 'item')}"
    return ["\n\n", bold(source.site), f": {source.status}; {read}. {shorten(source.reason, 160)}".rstrip()]
