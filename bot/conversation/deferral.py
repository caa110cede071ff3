"""Stores a message until a model has read it, which takes too long for a transaction."""

from bot.conversation.turn import Turn
from bot.outbox import authored_by
from storage.tables import Riddle


def pose(turn: Turn, text: str, purpose: str = "") -> None:
    riddle = Riddle(
        **authored_by(turn.origin), text=text, purpose=purpose, name=turn.origin.name, sees_all=turn.origin.sees_all
    )
    turn.store.add(riddle)
    turn.store.wake(riddle, turn.store.now)
