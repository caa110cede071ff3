"""/columns: more columns for a task, or another try at the empty cells of those that it has."""

from bot.conversation.commands.tasks import briefs
from bot.conversation.commands.tasks.choice import choose, numbered_task
from bot.conversation.intents import Intent
from bot.conversation.turn import Asked, Refusal, Turn
from bot.language.requests.additions import asks_for_gaps, read_additions
from bot.tasks.reports import name_of
from bot.tasks.state import Status, brief_of
from bot.tasks.strategy import strategy_of

_NOT_ASKED_AGAIN = ("title", "link")


def columns(turn: Turn, intent: Intent) -> None:
    for chosen in choose(turn, intent, (Status.RUNNING, Status.PAUSED, Status.FINISHED)):
        task = numbered_task(turn, chosen.id, manage=True)
        if not strategy_of(task).has_rows:
            raise Refusal(f"{name_of(task)} is a report, and has no columns. Name a task that made a table.")
        if task.status == Status.CANCELLED:
            raise Refusal(f"{name_of(task)} was cancelled, which is final. Set a new task.")
        asked, _ = read_additions(intent.argument, turn.lexicon, is_list=True)
        had = [each for each in brief_of(task).columns if each.filling != "never"]
        if not asked and asks_for_gaps(intent.argument, turn.lexicon):
            asked = [
                each.model_copy(update={"filling": "sought"}) for each in had if each.field not in _NOT_ASKED_AGAIN
            ]
        if asked:
            briefs.add_columns(turn, task, asked)
        else:
            names = ", ".join(each.name for each in brief_of(task).columns)
            question = f"Task {task.id} has the columns {names}. Which should I add or fill? Such as: phone"
            turn.ask(Asked.REST, f"/columns {task.id}", question)
