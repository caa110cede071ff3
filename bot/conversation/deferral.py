"""Stores a message until a model has read it, which takes too long for a transaction."""

from pydantic import BaseModel

from bot.conversation.command import AnyCommand
from bot.conversation.history import opens_its_thread
from bot.conversation.pending import PendingQuestion, question_of
from bot.conversation.turn import Turn
from bot.outbox import authored_by
from storage.tables import PendingMessage, StoredQuestion

ANSWERING = "answer"


class Details(BaseModel):
    """What else the job needs of the turn that the message came in."""

    reply_to: str = ""
    question: tuple[str, str] | None = None  # the kind and the content of the one that was open
    opens_thread: bool = False
    command: AnyCommand | None = None  # that waits for the model

    @property
    def open_question(self) -> PendingQuestion | None:
        return question_of(StoredQuestion(kind=self.question[0], about=self.question[1])) if self.question else None


def pose_message(turn: Turn, text: str, reply_to: str) -> None:
    """It waits for the speaker's earlier messages here, since it may refer to what they do."""
    asked = turn.question
    question = (type(asked).__name__, asked.model_dump_json(exclude_defaults=True)) if asked else None
    details = Details(reply_to=reply_to, question=question, opens_thread=opens_its_thread(turn))
    is_first = not unread(turn)
    pending_message = _stored(turn, text, "", details)
    if is_first:
        turn.store.wake(pending_message, turn.store.now)


def pose(turn: Turn, text: str, purpose: str, details: Details | None = None) -> None:
    turn.store.wake(_stored(turn, text, purpose, details or Details()), turn.store.now)


def unread(turn: Turn) -> list[PendingMessage]:
    """The speaker's messages here that have yet to be understood, oldest first."""
    return turn.store.chats.unread(turn.origin.user, turn.origin.address)


def _stored(turn: Turn, text: str, purpose: str, details: Details) -> PendingMessage:
    origin, content = turn.origin, details.model_dump(mode="json", exclude_defaults=True)
    pending_message = PendingMessage(
        **authored_by(origin), text=text, purpose=purpose, name=origin.name, sees_all=origin.sees_all, details=content
    )
    turn.store.add(pending_message)
    return pending_message
