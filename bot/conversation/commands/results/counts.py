"""Why a task has as many matches as it has, and no more."""

from bot.conversation.command import Effect
from bot.conversation.commands.results.sources import ListSources
from bot.conversation.commands.tasks.cards import ShowCards
from bot.conversation.commands.tasks.choice import TaskCommand, choose
from bot.conversation.commands.tasks.control import Resume
from bot.conversation.commands.tasks.revisions import ReviseByForm
from bot.conversation.situation import Situation
from bot.conversation.turn import Turn
from bot.messages import bold
from bot.notebook.progress import progress_of, tally
from bot.notebook.statuses import ResultStatus
from bot.tasks.kinds import task_kind
from bot.tasks.messages.diagnosis import Diagnosis
from bot.tasks.messages.reports import name_of, results_line
from bot.tasks.state import Status

_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "twelve", "twenty")


class ExplainCount(TaskCommand):
    """Say why there are so few matches: which criteria turned rows down, and which sites were not read."""

    effect = Effect.SHOWS
    title = "Why so few?"

    count: str = ""  # as the user said it: "why only 12?"

    def fits(self, situation: Situation) -> bool:
        return not self.count or self.count.isdigit() or self.count.lower() in _COUNTS

    def run(self, turn: Turn) -> None:
        for task in choose(turn, self):
            progress = progress_of(turn.store, task)
            lines = [f": {results_line(turn.store, task)}.", f"Sites: {tally(progress.sources)}."]
            buttons = []
            if task_kind(task).has_rows and (any(progress.results.values()) or task.status == Status.FINISHED):
                diagnosis = Diagnosis(turn.store, task, turn.lexicon)
                untestable = diagnosis.untestable()
                lines += [*untestable.lines, *diagnosis.causes()]
                buttons += untestable.buttons
            if task.status == Status.RUNNING:
                lines.append("I am still searching, so more may come.")
            buttons.append(ListSources(task=task.id).button("Sites"))
            if progress.results[ResultStatus.DOES_NOT_MATCH]:
                buttons.append(ShowCards(task=task.id, tab="rejected").button("Rejected"))
            if task_kind(task).has_rows and task.status != Status.CANCELLED:
                buttons.append(ReviseByForm(task=task.id).button("Change criteria"))
            if task.status in (Status.FINISHED, Status.PAUSED):
                buttons.append(Resume(task=task.id).button("Look further"))
            turn.say(bold(name_of(task)), "\n".join(lines), buttons=tuple(buttons))
