"""The Edit button of a plan's e-mail."""

from bot.conversation.command import Command, Number
from bot.conversation.pending import PendingQuestion
from bot.conversation.slash import SlashArguments, slash
from bot.conversation.turn import Refusal, Turn
from bot.conversation.understanding.utterance import Utterance
from bot.flows.execution import runs
from bot.flows.graph import RunCause, StepStatus
from bot.flows.mail_edits import await_send, rewrite
from bot.flows.steps.email import Email, edit_button
from storage.tables import Run, StepRun

_UNSENT = (StepStatus.PENDING, StepStatus.DUE, StepStatus.WAITING)


class NewWording(PendingQuestion):
    takes_any_text = True

    step: Number

    def answer(self, turn: Turn, said: Utterance) -> tuple[Command, ...]:
        return (RewriteMail(step=self.step, text=None if said.calls_off else said.typed),) if said.typed.strip() else ()


class EditMail(Command):
    step: Number

    def run(self, turn: Turn) -> None:
        run, row = _unsent_mail(turn, self.step)
        await_send(run, row)
        turn.ask(
            NewWording(step=row.id),
            "Send me the new text as your next message, or say cancel. To change the subject too, open with a line "
            "“Subject: …”. Without a new text, this e-mail goes only after you press Send.",
        )


class RewriteMail(Command):
    internal = True

    step: Number
    text: str | None  # None keeps the old one

    def run(self, turn: Turn) -> None:
        run, row = _unsent_mail(turn, self.step)
        if self.text is None:
            turn.say("All right, its text stays. I'll ask you before it goes.")
            return
        is_shown_again = row.status == StepStatus.WAITING
        rewrite(turn.store, run, row, self.text)
        mail = Email.model_validate(runs.step_of(row).settings)
        shown = "" if is_shown_again else f"\n{mail.in_full}"
        turn.say(f"Changed the e-mail of plan {run.id}.", shown, buttons=() if is_shown_again else (edit_button(row),))


@slash("reword", numbers="step")
def _reword(line: SlashArguments) -> Command:
    return EditMail(step=line.number or 0)


def _unsent_mail(turn: Turn, number: int) -> tuple[Run, StepRun]:
    row = turn.store.runs.step(number)
    run = turn.store.runs.locked(row.run_id) if row else None
    if not (row and run and run.cause == RunCause.PLAN and row.step["kind"] == Email.name and turn.person.owns(run)):
        raise Refusal("Only the person who planned that e-mail can edit it.")
    if row.status not in _UNSENT:
        raise Refusal(f"That e-mail can no longer be changed: its step is {row.status}.")
    return run, row
