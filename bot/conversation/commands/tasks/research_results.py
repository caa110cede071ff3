"""What the export and the criteria are for a research task."""

import re

from bot.conversation.turn import Refusal, Turn
from bot.language.research.prose import ResearchWords, research_words
from bot.language.research.questions import (
    MOST_QUESTION_CHARS,
    angle_on,
    any_of,
    parts_of,
    split_question,
    without_opening,
    without_sites,
)
from bot.messages import Button, bold
from bot.outbox import export_of
from bot.tasks import lifecycle, sources
from bot.tasks.messages.reports import name_of, results_line, save_progress
from bot.tasks.research import branches
from bot.tasks.state import UNFINISHED, Status, brief_of, schedule_pass
from storage.tables import Task
from storage.tables.research import Branch

_CHANGE_EXAMPLE = '"also cover noise", "drop costs" or "also read example.com/report"'
_TIMES_THE_BRANCHES = 2  # that a task may grow to


def send_files(turn: Turn, task: Task, format: str) -> None:
    """Excel and CSV have every finding."""
    results = f"{' so far' * (task.status in UNFINISHED)}: {results_line(turn.store, task)}."
    table = (Button("Findings as Excel", f"/export {task.id} xlsx"),) * (format != "xlsx")
    turn.say(bold(name_of(task)), results, buttons=table, export=export_of(task.agent_id, [task.id], format))


def focus_question(turn: Turn, task: Task) -> str:
    return f"What should change in task {task.id}? For example: {_CHANGE_EXAMPLE}.{_branches_line(turn, task)}"


def refocus(turn: Turn, task: Task, change: str) -> None:
    """Add or drop branches, or name sites to read."""
    store, brief = turn.store, brief_of(task)
    stock = research_words(turn.lexicon, brief.language)
    if len(change) > MOST_QUESTION_CHARS:
        raise Refusal(f"That is too long, so task {task.id} is as it was. Say it like {_CHANGE_EXAMPLE}.")
    if not store.research.branches(task.id):
        branches.plant(store, task, split_question(brief.subject, stock, turn.settings.research_branches))
    words, addresses, only = without_sites(change, turn.lexicon)
    if (dropped := without_opening(words, stock, "drop")) != words and not addresses:
        _drop(turn, task, re.sub(any_of(stock, "branch"), "", dropped), stock)
        return
    if addresses:
        named = {"sources": (*brief.sources, *addresses), "only_sources": only or brief.only_sources}
        task.brief = brief.model_copy(update=named).model_dump(mode="json")
        sources.add_sources(store, turn.settings, task, addresses, sources.GIVEN)
        done = f" will {'search no further, and ' * only}read {', '.join(addresses)}."
    else:
        done = f" will also cover: {_add(turn, task, without_opening(words, stock, 'add'), stock)}."
    turn.say(bold(f"Task {task.id}"), done, _branches_line(turn, task), f"\n{_go_on(turn, task)}")


def _add(turn: Turn, task: Task, words: str, stock: ResearchWords) -> str:
    held, question = turn.store.research.branches(task.id), brief_of(task).subject
    parts = [] if re.match(r"\W*(?:\w+ ){0,2}\W?\d", words) else parts_of(words, stock)  # "under 900" is for a list
    angles = [angle_on(part, question, stock) for part in parts]
    new = [each for each in angles if all(stock.terms(each.title) != stock.terms(branch.title) for branch in held)]
    if not new:
        why = "It covers that already" if angles else "I can't tell what to change"
        raise Refusal(f"{why}, so research task {task.id} is as it was. Say it like {_CHANGE_EXAMPLE}.")
    if len(held) + len(new) > (most := _TIMES_THE_BRANCHES * turn.settings.research_branches):
        raise Refusal(f"A research task has up to {most} branches. Drop one, or ask a new question.")
    branches.graft(turn.store, turn.settings, task, new)
    return "; ".join(angle.title for angle in new)


def _drop(turn: Turn, task: Task, words: str, stock: ResearchWords) -> None:
    held = turn.store.research.branches(task.id)
    named: list[Branch] = [
        branch
        for branch in held
        if any(stock.terms(part) <= stock.terms(branch.title) for part in parts_of(words, stock))
    ]
    if not 0 < len(named) < len(held):
        why = "That would leave no branch" if named else "No branch has that name"
        raise Refusal(f"{why}, so task {task.id} is as it was.{_branches_line(turn, task)}")
    for branch in named:
        branches.prune(turn.store, task, branch)
    if task.status == Status.RUNNING:  # the pass in hand still works for them
        schedule_pass(turn.store, task)
    save_progress(turn.store, task)
    done = f" no longer covers: {'; '.join(branch.title for branch in named)}."
    document = (Button("Document", f"/export {task.id}"),)
    turn.say(bold(f"Task {task.id}"), done, _branches_line(turn, task), buttons=document)


def _go_on(turn: Turn, task: Task) -> str:
    if task.status == Status.PAUSED:
        return "It stays paused; continue it to go on."
    try:
        lifecycle.resume(turn.store, turn.settings, task)
    except lifecycle.NoSlot:
        return f"No slot is free, so it can't go on yet. When one is, continue task {task.id}."
    return "I'll post the new document when I'm done."


def _branches_line(turn: Turn, task: Task) -> str:
    titles = [branch.title for branch in turn.store.research.branches(task.id)]
    return f"\nBranches: {'; '.join(titles)}" if titles else ""
