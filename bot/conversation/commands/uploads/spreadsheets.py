"""Works out what a spreadsheet that a user sent would do. It only reads, so it holds up nobody's writing."""

import re

from bot.conversation.commands.tasks.choice import numbered_task
from bot.conversation.turn import Refusal, Turn
from bot.extraction.documents.uploads import UploadedTable
from bot.language.requests.columns.additions import read_additions
from bot.notebook.imports.differences import ExportComparison, keys_in
from bot.notebook.imports.own_lists import half_filled, propose_list, with_asked
from bot.notebook.imports.proposals import Proposal, Unclear
from bot.tasks.kinds import task_kind
from bot.tasks.results.imports import unknown_rows
from bot.wording import counted
from storage.tables import Task

_TASK = re.compile(r"(?:\btask[ _-]?#?|^/upload )([0-9]{1,9})\b", re.IGNORECASE)
_SAMPLE_KEYS = 500


def proposal_for(turn: Turn, sent: UploadedTable, name: str, caption: str) -> Proposal:
    asked, sites = read_additions(_TASK.sub("this", caption), turn.lexicon, is_list=False)
    if {"change", "key", "old value", "new value"} <= set(sent.headers):
        raise Refusal(f"{name} is a watch's list of changes, so I read no edits in it. Edit an export: /export")
    try:
        if tasks := _exported_tasks(turn, sent, name, caption):
            sent = _part_of(sent, tasks)
            proposal = ExportComparison(turn.store, turn.lexicon, tasks, sent).proposal(name)
            proposal.rows = unknown_rows(turn.store, tasks[-1], proposal.rows)
        else:
            proposal = propose_list(sent, name, turn.lexicon)
            proposal.sites = sites
            if not asked and all(column.filling == "never" for column in proposal.columns):
                asked = half_filled(proposal)
            if sent.key_column is not None:
                proposal.notes.append("Its keys are of no task that you may see here, so it is a list of its own.")
    except Unclear as doubt:
        raise Refusal(f"Nothing has changed. {doubt}, and send {name} again.") from None
    if sent.encoding:
        proposal.notes.append(
            f"I read it as {sent.encoding}. If a letter is wrong, save it as CSV in UTF-8 or as XLSX."
        )
    if sent.unread:
        proposal.notes.append(f"I did not read {' or '.join(sent.unread[:5])}.")
    return with_asked(proposal, asked)


def _part_of(sent: UploadedTable, tasks: list[Task]) -> UploadedTable:
    """A whole notebook's file without the rows of other tasks, and the columns that only those fill."""
    numbers = {task.id for task in tasks}
    others = {at for at, listed in _tasks_by_row(sent).items() if listed and listed.isdisjoint(numbers)}
    if not others:
        return sent
    rows = {at: row for at, row in sent.rows.items() if at not in others}
    columns = [
        column
        for column in range(len(sent.headers))
        if any(row[column].text for row in rows.values()) or not any(sent.rows[at][column].text for at in others)
    ]
    return UploadedTable(
        [sent.headers[column] for column in columns],
        {at: [row[column] for column in columns] for at, row in rows.items()},
        columns.index(sent.key_column) if sent.key_column in columns else None,
        [*sent.unread, f"{counted(len(others), 'row')} of other tasks"],
        sent.encoding,
    )


def _tasks_by_row(sent: UploadedTable) -> dict[int, set[int]]:
    """Empty unless it is a whole notebook's file."""
    if "tasks" not in (headers := [header.lower() for header in sent.headers]):
        return {}
    column = headers.index("tasks")
    return {at: set(map(int, _TASK.findall(row[column].text))) for at, row in sent.rows.items()}


def _exported_tasks(turn: Turn, sent: UploadedTable, name: str, caption: str) -> list[Task]:
    """Tasks share cards, so the caption or the file's name decides between those that have its rows."""
    if sent.key_column is None:
        return []
    results, agent_id = turn.store.results, turn.agent.id
    known = results.sightings(agent_id, list(keys_in(sent).values())[:_SAMPLE_KEYS])
    sightings = results.sightings_of_cards(agent_id, {seen.card_key for seen in known.values()})
    tasks = [task for task in turn.visible_tasks() if task_kind(task).has_rows]
    shared = {
        task.id: len({sightings[key].card_key for key in results.judgements(task.id, sightings)}) for task in tasks
    }
    tasks = [task for task in tasks if shared[task.id]]
    if said := _TASK.search(caption):
        if not shared.get(int(said[1])):
            numbered_task(turn, int(said[1]), manage=False)
            raise Refusal(f"Task {said[1]} has none of the rows in {name}. Send it again with no task number.")
        tasks = [task for task in tasks if task.id == int(said[1])]
    elif (named := _TASK.search(name.replace("_", "-"))) and shared.get(int(named[1])):
        tasks = [task for task in tasks if task.id == int(named[1])]
    elif by_row := _tasks_by_row(sent):
        listed = set().union(*by_row.values())
        tasks = [task for task in tasks if task.id in listed] or tasks
    else:
        tasks = [task for task in tasks if shared[task.id] == max(shared.values())]
        tasks = [task for task in tasks if turn.person.may_manage(task)] or tasks
        if len(tasks) > 1:
            numbers = " and ".join(str(task.id) for task in tasks[-5:])
            raise Refusal(f"Tasks {numbers} have these rows. Send {name} again with words such as: task {tasks[-1].id}")
    if others := [task.id for task in tasks if not turn.person.may_manage(task)]:
        raise Refusal(
            f"That file has rows of task {others[0]}, which only its author or an admin may change. Ask one of them to "
            "send it, or name a task of your own with the file."
        )
    return tasks
