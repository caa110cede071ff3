"""A message that was written long ago, while the bot was away. It is acted on only if its author still wants that."""

from bot.agents.roles import Role
from bot.clock import local_time
from bot.conversation.command import Command, Effect, Number
from bot.conversation.history import keep
from bot.conversation.pending import confirm
from bot.conversation.router import route
from bot.conversation.slash import looks_like_slash, read_slash
from bot.conversation.turn import Refusal, Turn
from bot.messages import Message, verbatim
from bot.wording import shorten
from storage.tables import Received

_FRESH_SECONDS = 600
_QUOTED_CHARS = 300


class ActOnMissed(Command):
    effect = Effect.TALKS  # what the message asks for may do more

    remark: Number

    def run(self, turn: Turn) -> None:
        store, origin = turn.store, turn.origin
        remark = store.history.get(self.remark)
        if remark is None or (remark.user, remark.chat) != (origin.user, origin.address.chat):
            raise Refusal("That message was not yours, or I no longer have it. Tell me again what you want.")
        delivery = f"{remark.delivery} confirmed"
        if store.chats.received(remark.platform, delivery):
            raise Refusal("I have dealt with that message already.")
        turn.question = None
        route(turn, Message(origin, remark.text))
        store.add(Received(platform=remark.platform, delivery=delivery, user=origin.user, at=store.now, erase=False))


def is_stale(message: Message, now: float) -> bool:
    return message.missed_at is not None and now - message.missed_at > _FRESH_SECONDS


def offer(turn: Turn, message: Message) -> None:
    """Raises `Refusal`."""
    written = local_time(message.missed_at or turn.store.now, turn.zone)
    away = f"I was offline when you wrote on {written:%A at %H:%M}"
    if turn.person.role is Role.STRANGER and not looks_like_slash(message.text):
        return route(turn, message)
    if looks_like_slash(message.text):
        read_slash(message.text, turn.lexicon)  # it refuses one that holds a secret, and has that erased
    # Neither a file nor a command is kept in the history.
    if message.files or looks_like_slash(message.text):
        what = "file" if message.files else "command"
        raise Refusal(f"{away}, and did nothing with your {what}. Send it again if you still want it.")
    keep(turn, message)
    remark = turn.store.history.delivered_as(turn.origin.address.platform, turn.origin.delivery)
    question = confirm(ActOnMissed(remark=remark.id), "Do it now", "Leave it")
    return turn.ask(
        question, f"{away}:\n", verbatim(shorten(message.text, _QUOTED_CHARS)), "\nShall I act on that now?"
    )
