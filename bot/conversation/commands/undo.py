"""Takes back a change. Each command that makes one leaves its inverse with `Turn.undoable`."""

from bot.conversation.command import Command, Number, load
from bot.conversation.pending import confirm
from bot.conversation.situation import Situation, WorkType
from bot.conversation.slash import HelpTopic, SlashArguments, slash
from bot.conversation.turn import Refusal, Turn

_FRESH_SECONDS = 3600


class Undo(Command):
    """Take back the speaker's last change in this chat: to a brief, a plan, a schedule or a view."""

    title = "Undo my last change"

    step: Number | None = None
    just_now: bool = False  # "scratch that" means this only right after a task was changed

    def fits(self, situation: Situation) -> bool:
        return not self.just_now or self.is_expected(situation)

    def is_expected(self, situation: Situation) -> bool:
        return situation.is_about(WorkType.TASK) and any(isinstance(each, Undo) for each in situation.offered)

    def run(self, turn: Turn) -> None:
        step = turn.store.chats.undo_step(turn.origin.user, turn.origin.address, self.step)
        if step is None:
            why = "That is not your change, or it was undone already" if self.step else "There is nothing to undo here"
            raise Refusal(f"{why}, so nothing has changed.")
        if self.step is None and (step.is_overtaken or turn.store.now - step.at > _FRESH_SECONDS):
            question = f"The last thing here that I can undo is {step.change}. Undo that?"
            turn.ask(confirm(Undo(step=step.id), "Yes, undo it"), question)
            return
        turn.is_undoing = True
        try:
            for command in step.inverse["commands"]:
                turn.run(load(command))
        finally:
            turn.is_undoing = False
        turn.store.delete(step)
        turn.has_undone = True


@slash("undo", HelpTopic.YOU, "Take back your last change", numbers="change")
def _undo(line: SlashArguments) -> Command:
    return Undo(step=line.number)
