"""More columns for a task, or another try at the empty cells of those that it has."""

from collections.abc import Sequence

from bot.conversation.command import Command
from bot.conversation.commands.tasks.choice import (
    NOT_CANCELLED,
    TaskCommand,
    choose,
    numbered_task,
    require_not_cancelled,
)
from bot.conversation.commands.tasks.control import Resume, slots_refusal
from bot.conversation.commands.tasks.exports import Export
from bot.conversation.pending import Fill
from bot.conversation.situation import Situation, WorkType
from bot.conversation.slash import HelpTopic, SlashArguments, slash
from bot.conversation.turn import Refusal, Turn
from bot.language.brief import Brief, Column
from bot.language.lexicon import fold
from bot.language.requests.columns.additions import asks_for_gaps, read_additions
from bot.messages import Button, bold
from bot.tasks import lifecycle
from bot.tasks.kinds import task_kind
from bot.tasks.messages.reports import name_of
from bot.tasks.state import Status, brief_of
from bot.tasks.things.columns import MAX_COLUMNS, start_filling, widen
from bot.tasks.things.gaps import gaps_of
from bot.wording import counted
from storage.tables import Task

_NOT_ASKED_AGAIN = ("title", "link")


class AddColumns(TaskCommand):
    """Add columns to a task, or fill the empty cells of those that it has."""

    title = "Add a column"
    suits = NOT_CANCELLED
    text_field = "columns"

    columns: str = ""  # "phone and website"

    def fits(self, situation: Situation) -> bool:
        return bool(situation.of(WorkType.TASK)) or not self.columns

    def run(self, turn: Turn) -> None:
        for task in choose(turn, self, NOT_CANCELLED):
            if not task_kind(task).has_rows:
                raise Refusal(f"{name_of(task)} is a report, and has no columns. Name a task that made a table.")
            require_not_cancelled(task)
            asked, _ = read_additions(self.columns, turn.lexicon, is_list=True)
            had = [each for each in brief_of(task).columns if each.filling != "never"]
            if not asked and asks_for_gaps(self.columns, turn.lexicon):
                sought = (each for each in had if each.field not in _NOT_ASKED_AGAIN)
                asked = [each.model_copy(update={"filling": "sought"}) for each in sought]
            if asked:
                add_columns(turn, task, asked)
            else:
                names = ", ".join(each.name for each in brief_of(task).columns)
                question = f"Task {task.id} has the columns {names}. Which should I add or fill? Such as: phone"
                turn.ask(Fill(command=AddColumns(task=task.id), takes_request=True), question)


class DropColumns(TaskCommand):
    """Takes back columns that were just added."""

    internal = True

    fields: tuple[str, ...]

    def run(self, turn: Turn) -> None:
        task = numbered_task(turn, self.task or 0, manage=True)
        brief = brief_of(task)
        names = ", ".join(column.name for column in brief.columns if column.field in self.fields)
        kept = tuple(column for column in brief.columns if column.field not in self.fields)
        lifecycle.change_brief(
            turn.store, turn.settings, turn.lexicon, task, brief.model_copy(update={"columns": kept})
        )
        turn.say(bold(f"Task {task.id}"), f" no longer has: {names or 'those columns'}.")


@slash("columns", HelpTopic.RESULTS, "Add columns to a task, and fill them", "columns", numbers="task")
def _columns(line: SlashArguments) -> Command:
    return AddColumns(task=line.number, columns=line.text)


def add_columns(turn: Turn, task: Task, columns: Sequence[Column]) -> None:
    had = {fold(column.name): column for column in brief_of(task).columns}
    columns = [
        had[fold(each.name)].model_copy(update={"filling": each.filling}) if fold(each.name) in had else each
        for each in columns
    ]
    fields = {column.field for column in had.values()}
    widen(turn.store, task, checked_width(task, columns))
    new = [column.name for column in columns if column.field not in fields]
    news = (
        f" has {'a new column' if len(new) == 1 else 'new columns'}: {', '.join(new)}." if new else " has that column."
    )
    outlook, buttons = fill_gaps(turn, task)
    if own := [column.name for column in columns if column.filling == "never"]:
        outlook = f"I leave {', '.join(own)} to you: fill it in the spreadsheet, and send that back.\n{outlook}"
    if added := tuple(column.field for column in columns if column.field not in fields):
        buttons += turn.undoable(f"the new columns of task {task.id}", DropColumns(task=task.id, fields=added))
    turn.say(bold(f"Task {task.id}"), f"{news}\n{outlook}", buttons=buttons)


def checked_width(task: Task, columns: Sequence[Column]) -> Sequence[Column]:
    if len({column.field for column in (*brief_of(task).columns, *columns)}) > MAX_COLUMNS:
        raise Refusal(f"A task has up to {MAX_COLUMNS} columns. Drop some first, as in: drop the phone column.")
    return columns


def fill_gaps(turn: Turn, task: Task, *, is_asked: bool = True) -> tuple[str, tuple[Button, ...]]:
    """Have the task's sought columns filled. Returns what happens next, in words and in buttons."""
    export = Export(task=task.id)
    buttons: tuple[Button, ...] = (export.but(format="xlsx").button("Excel"), export.but(format="csv").button("CSV"))
    gaps = gaps_of(turn.store, turn.lexicon, task) if task.status != Status.CANCELLED else []
    if not (is_asked or gaps):
        return "", buttons
    if task.status == Status.PAUSED:
        return "The task stays paused; continue it to go on.", (*buttons, Resume(task=task.id).button("Continue"))
    if task.status == Status.RUNNING:
        return f"When I have read the sites, {how_filled(brief_of(task))}", buttons
    if not gaps:
        return "I have nothing more to look for.", buttons
    try:
        start_filling(turn.store, turn.settings, task)
    except lifecycle.NoSlot as refused:
        return f"I can't fill it yet. {slots_refusal(turn, refused)} Then continue task {task.id}.", buttons
    rows = counted(len(gaps), "row")
    return f"For {rows} with an empty cell, {how_filled(brief_of(task))} I'll post the spreadsheet here.", ()


def how_filled(brief: Brief) -> str:
    if not brief.may_search_for_values:
        return "I read each row's own pages. I don't search, since the task is limited to its sites."
    where = f" on {', '.join(brief.row_sites)}" if brief.row_sites else ""
    return f"I read each row's own pages, and search{where} for the row if they don't tell."
