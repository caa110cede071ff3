"""Stops a message that holds a secret, before anything can store it, repeat it or show it to a model."""

from bot.agents import programs
from bot.conversation.commands.admin.secrets import EnterSecret, StoreSecret
from bot.conversation.slash import command_of, slash_named
from bot.conversation.turn import Refusal, Turn
from bot.language.credentials import credential_fault
from bot.messages import Message, Press, Receipt, Submission
from bot.web.mail import looks_like_account

_TOKEN_REVOKED = "That message held a token of my HTTP API, which now works no more. Ask the operator for a new one."
_STRAY_ACCOUNT = "That looks like a mail account, and I stored nothing. Send me /mail, and I'll ask for it in private."


def screen(turn: Turn, event: Message | Press | Submission) -> None:
    """Raises `Refusal`, unless the bot had asked for a secret."""
    if _was_asked_for(turn, event):
        return
    text = event.action if isinstance(event, Press) else event.text
    if tokens := set(programs.TOKEN.findall(text)):
        for token in filter(None, (programs.token_for(turn.store, each) for each in tokens)):
            turn.store.delete(token)
        fault = _TOKEN_REVOKED
    elif fault := _STRAY_ACCOUNT if looks_like_account(text) else credential_fault(text):
        fault += " If others could see that message, change the secret."
    if fault:
        turn.receipt = Receipt(erase=isinstance(event, Message))
        raise Refusal(fault)


def _was_asked_for(turn: Turn, event: Message | Press | Submission) -> bool:
    if isinstance(event, Message):
        return bool(turn.question and turn.question.is_secret) and not slash_named(event.text)
    form = command_of(event.action, turn.lexicon) if isinstance(event, Submission) else None
    return isinstance(form, EnterSecret | StoreSecret)
