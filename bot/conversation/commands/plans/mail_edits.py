"""The Edit button of a plan's e-mail."""

from bot.conversation.intents import Intent, is_command
from bot.conversation.turn import Asked, Refusal, Turn
from bot.flows import runs
from bot.flows.graph import Cause, StepStatus
from bot.flows.mail_edits import await_send, rewrite
from bot.flows.steps.email import Email, edit_button
from bot.language.phrases import plain_words
from storage.tables import Run, StepRun

_UNSENT = (StepStatus.PENDING, StepStatus.DUE, StepStatus.WAITING)


def reword(turn: Turn, intent: Intent) -> None:
    run, row = _unsent_mail(turn, intent.argument)
    await_send(run, row)
    turn.ask(
        Asked.WORDING,
        str(row.id),
        "Send me the new text as your next message, or say cancel. To change the subject too, open with a line "
        "“Subject: …”. Without a new text, this e-mail goes only after you press Send.",
    )


def answer(turn: Turn, about: str, text: str) -> bool:
    """Returns whether the message was the answer."""
    if is_command(text) or not text.strip():
        return False
    run, row = _unsent_mail(turn, about)
    if plain_words(text) in (["cancel"], ["no"], ["never", "mind"]):
        turn.say("All right, its text stays. I'll ask you before it goes.")
        return True
    is_shown_again = row.status == StepStatus.WAITING
    rewrite(turn.store, run, row, text)
    mail = Email.model_validate(runs.step_of(row).settings)
    shown = "" if is_shown_again else f"\n{mail.in_full}"
    turn.say(f"Changed the e-mail of plan {run.id}.", shown, buttons=() if is_shown_again else (edit_button(row),))
    return True


def _unsent_mail(turn: Turn, number: str) -> tuple[Run, StepRun]:
    row = turn.store.runs.step(int(number)) if number.isdecimal() and len(number) < 10 else None
    run = turn.store.runs.locked(row.run_id) if row else None
    if not (row and run and run.cause == Cause.PLAN and row.step["kind"] == Email.name and turn.person.owns(run)):
        raise Refusal("Only the person who planned that e-mail can edit it.")
    if row.status not in _UNSENT:
        raise Refusal(f"That e-mail can no longer be changed: its step is {row.status}.")
    return run, row
