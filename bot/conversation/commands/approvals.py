"""What a model may not settle for the user."""

from bot.conversation.command import AnyCommand, Command, Effect
from bot.conversation.options import Yes
from bot.conversation.pending import confirm, open_question
from bot.conversation.turn import Turn


class AskFirst(Command):
    """For what can't be undone, and has no confirmation of its own."""

    internal = True

    proposed: AnyCommand

    def run(self, turn: Turn) -> None:
        work = f"{self.proposed.about} {self.proposed.work_number or ''}".strip()
        turn.ask(confirm(self.proposed, "Yes, run it"), f"Shall I run {work} now? Say yes or no.")


class AskForYes(Command):
    """The user seems to agree, in words that only the model knows."""

    internal = True
    effect = Effect.TALKS

    def run(self, turn: Turn) -> None:
        if (question := open_question(turn)) and question.choices:
            turn.ask(question, "To go ahead, press the button, or write “yes”.")
        else:
            turn.run(Yes())
