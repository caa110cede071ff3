"""A new amount for a limit, in words that the grammar of changes lacks: "we can stretch to 600k"."""

from bot.conversation.commands.tasks.choice import NOT_CANCELLED, TaskCommand
from bot.conversation.commands.tasks.revisions import Revise
from bot.conversation.situation import Situation, WorkType
from bot.conversation.turn import Turn
from bot.language.lexicon import Lexicon
from bot.language.quantities.amounts import find_quantities

_LEAST_BARE = 100


class SetLimit(TaskCommand):
    """Give one of a task's limits another amount."""

    suits = NOT_CANCELLED

    amount: str
    is_budget: bool = False

    @property
    def label(self) -> str:
        return f"Change the limit to {self.amount}"

    def fits(self, situation: Situation) -> bool:
        return bool(situation.of(WorkType.TASK)) and amount_in(self.amount, situation.lexicon) == self.amount

    def run(self, turn: Turn) -> None:
        change = f"price at most {self.amount}" if self.is_budget else f"make it {self.amount}"
        turn.run(Revise(task=self.task, change=change, is_sure=False))


def amount_in(text: str, lexicon: Lexicon) -> str:
    """Its only one, as typed. A small bare number could as well be an hour or a row."""
    found = [each for each in find_quantities(text, lexicon) if each.dimension != "time"]
    is_amount = len(found) == 1 and (found[0].unit or found[0].value >= _LEAST_BARE)
    return text[found[0].start : found[0].end] if is_amount else ""
