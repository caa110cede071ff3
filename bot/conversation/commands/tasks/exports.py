"""A task's file, or the whole notebook's."""

from typing import Literal

from bot.conversation.command import Command, Effect
from bot.conversation.commands.results.answers import ShowStoredView
from bot.conversation.commands.results.saved_views import last_shown
from bot.conversation.commands.tasks import research_results
from bot.conversation.commands.tasks.choice import TaskCommand, choose
from bot.conversation.options import choice
from bot.conversation.slash import HelpTopic, SlashArguments, slash
from bot.conversation.turn import Refusal, Turn
from bot.messages import bold
from bot.outbox import export_of
from bot.tasks.kinds import task_kind
from bot.tasks.messages.reports import name_of, results_line
from bot.tasks.state import DOCUMENT, UNFINISHED, Status
from bot.wording import counted

_FORMAT_WORDS = {
    "docx": "docx", "word": "docx", "md": "md", "markdown": "md", "document": "", "xlsx": "xlsx", "xls": "xlsx",
    "excel": "xlsx", "csv": "csv",
}  # fmt: skip
_WHOLE_WORDS = {"all", "notebook", "everything"}
_VIEW_MESSAGES = 2  # how far back "this" reaches


class Export(TaskCommand):
    """Send the file of a task, of the rows just shown, or of the whole notebook."""

    effect = Effect.SHOWS
    title = "Send the spreadsheet"

    format: Literal["", "xlsx", "csv", "docx", "md", "pdf", "other"] = ""
    notebook: bool = False
    shown: bool = False  # "this", which after a view means its rows

    def run(self, turn: Turn) -> None:
        table: Literal["csv", "xlsx"] = "csv" if self.format == "csv" else "xlsx"
        view = last_shown(turn, _VIEW_MESSAGES) if self.shown else None
        if self.format in ("pdf", "other"):
            buttons = (self.but(format="xlsx").button("Excel"), self.but(format="csv").button("CSV"))
            refusal = "I make no PDF." if self.format == "pdf" else "I can't do that format."
            turn.say(f"{refusal} A list comes as Excel or CSV, and research as a Word document.", buttons=buttons)
        elif view and self.format in ("", table):
            turn.run(ShowStoredView(view=view, format=table))
        elif self.notebook and self.task is None and not self.shown:
            self._send_all(turn, table)
        else:
            self._send_one(turn, table)

    def _send_one(self, turn: Turn, table: str) -> None:
        whole = choice("Whole notebook", Export(format=self.format, notebook=True))
        for task in choose(turn, self, list(Status), others=[whole]):
            if not task_kind(task).has_rows:
                research_results.send_files(turn, task, self.format or DOCUMENT)
            elif self.format not in ("", table):
                raise Refusal(f"{name_of(task)} is a list, which comes as Excel or CSV: /export {task.id} xlsx")
            else:
                results = f"{' so far' if task.status in UNFINISHED else ''}: {results_line(turn.store, task)}."
                turn.say(bold(name_of(task)), results, export=export_of(task.agent_id, [task.id], table))

    def _send_all(self, turn: Turn, table: str) -> None:
        visible = turn.visible_tasks()
        if not visible:
            raise Refusal("The notebook is empty. Tell me what to look for, and I'll start a task.")
        if lists := [task.id for task in visible if task_kind(task).has_rows]:
            order = export_of(turn.agent.id, lists, table)
            turn.say(bold("The notebook"), f": every card of {counted(len(lists), 'task')}.", export=order)
        else:
            research_results.send_files(turn, visible[-1], self.format or DOCUMENT)


@slash("export", HelpTopic.RESULTS, "Get Excel or CSV, for a task or for all", "format", numbers="task")
def _export(line: SlashArguments) -> Command:
    words = set(line.text.lower().replace(".", " ").split())
    if words - _FORMAT_WORDS.keys() - _WHOLE_WORDS:
        raise Refusal(
            "I can export Excel or CSV, for one task or for all. For example: /export 3 csv, or /export all. "
            "For some rows only: /view 3 matches under 200k as csv"
        )
    format = next((format for word, format in _FORMAT_WORDS.items() if word in words and format), "")
    return Export.model_validate({"task": line.number, "format": format, "notebook": bool(words & _WHOLE_WORDS)})
