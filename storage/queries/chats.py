"""The inbox, the outbox and open questions, and what can be undone."""

from typing import Protocol

from sqlalchemy import ColumnElement, and_, bindparam, delete, func, select, union_all, update

from storage.queries.base import Queries
from storage.tables import (
    ChatAgent,
    Membership,
    Outgoing,
    PendingMessage,
    ProblemChat,
    Received,
    Remark,
    Run,
    Schedule,
    Space,
    StoredQuestion,
    Task,
    UndoStep,
)

_WITH_MAIL = (
    select(Outgoing.chat).where(Outgoing.pending.is_(True), Outgoing.platform == bindparam("platform")).distinct()
)


class ChatPlace(Protocol):
    @property
    def platform(self) -> str: ...
    @property
    def chat(self) -> str: ...
    @property
    def thread(self) -> str: ...


def _asked(user: str, place: ChatPlace) -> ColumnElement[bool]:
    return and_(
        StoredQuestion.user == user, StoredQuestion.platform == place.platform, StoredQuestion.chat == place.chat
    )


class ChatQueries(Queries):
    posted = False  # whether this transaction left the dispatcher something to do

    def received(self, platform: str, delivery: str) -> Received | None:
        return self._session.get(Received, (platform, delivery))

    def count_received(self, user: str, since: float) -> int:
        query = select(func.count()).where(Received.user == user, Received.at > since)
        return self._session.execute(query).scalar_one()

    def post(self, outgoing: Outgoing) -> None:
        """Queue a message. If its topic has one already, that message is edited instead."""
        earlier = outgoing.topic and self._session.scalar(select(Outgoing).where(Outgoing.topic == outgoing.topic))
        if not earlier:
            self._session.add(outgoing)
        elif earlier.content != outgoing.content:
            earlier.content, earlier.version, earlier.pending = outgoing.content, earlier.version + 1, True
        self.posted = True

    def outgoing(self, outgoing_id: int) -> Outgoing:
        return self._session.get_one(Outgoing, outgoing_id)

    def chats_with_mail(self, platform: str) -> list[str]:
        return list(self._session.connection().scalars(_WITH_MAIL, {"platform": platform}))

    def pending(self, platform: str, chat: str) -> list[Outgoing]:
        query = select(Outgoing).where(Outgoing.pending.is_(True), Outgoing.platform == platform, Outgoing.chat == chat)
        return list(self._session.scalars(query.order_by(Outgoing.id)))

    def latest(self, place: ChatPlace, count: int) -> list[Outgoing]:
        query = select(Outgoing).filter_by(platform=place.platform, chat=place.chat, thread=place.thread)
        return list(self._session.scalars(query.order_by(Outgoing.id.desc()).limit(count)))

    def places(self, platform: str, count: int) -> list[tuple[str, str]]:
        """The chats where the bot has posted or has a task, then their threads; of each, the latest come first."""
        used = union_all(
            *(
                select(table.chat, table.thread, table.created_at).filter_by(platform=platform)
                for table in (Outgoing, Task)
            )
        ).subquery()
        latest = func.max(used.c.created_at).desc()
        chats = select(used.c.chat).group_by(used.c.chat).order_by(latest).limit(count)
        threads = select(used.c.chat, used.c.thread).where(used.c.thread != "").group_by(used.c.chat, used.c.thread)
        in_threads = self._session.execute(threads.order_by(latest).limit(count))
        return [*((chat, "") for chat in self._session.scalars(chats)), *((row.chat, row.thread) for row in in_threads)]

    def sent_as(self, place: ChatPlace, message_id: str) -> Outgoing | None:
        query = select(Outgoing).filter_by(platform=place.platform, chat=place.chat, message_id=message_id)
        return self._session.scalar(query)

    def pending_messages(self) -> list[PendingMessage]:
        return list(self._session.scalars(select(PendingMessage).order_by(PendingMessage.id)))

    def unread(self, user: str, place: ChatPlace) -> list[PendingMessage]:
        query = select(PendingMessage).filter_by(
            platform=place.platform, chat=place.chat, thread=place.thread, author=user
        )
        return list(self._session.scalars(query.filter_by(purpose="").order_by(PendingMessage.id)))

    def question(self, user: str, place: ChatPlace) -> StoredQuestion | None:
        return self._session.scalar(select(StoredQuestion).where(_asked(user, place)))

    def forget_question(self, user: str, place: ChatPlace) -> None:
        self._session.execute(delete(StoredQuestion).where(_asked(user, place)))

    def undo_step(self, user: str, place: ChatPlace, step_id: int | None) -> UndoStep | None:
        """The user's step of that id in this chat, or else their latest in this thread."""
        query = select(UndoStep).filter_by(user=user, platform=place.platform, chat=place.chat)
        query = query.filter_by(thread=place.thread) if step_id is None else query.filter_by(id=step_id)
        return self._session.scalar(query.order_by(UndoStep.id.desc()).limit(1))

    def overtake_undo_steps(self, user: str, place: ChatPlace) -> None:
        own = update(UndoStep).filter_by(user=user, platform=place.platform, chat=place.chat, thread=place.thread)
        self._session.execute(own.values(is_overtaken=True))

    def move(self, platform: str, old: str, new: str) -> None:
        """Follow a chat to its new id. Such a chat is a group, and so a space of its own."""
        # Ids of messages don't carry over, so a message that is kept up to date is posted afresh.
        in_old_chat = and_(Outgoing.platform == platform, Outgoing.chat == old)
        self._session.execute(update(Outgoing).where(in_old_chat).values(message_id=None, parts_sent=0))
        self._session.execute(
            delete(StoredQuestion).where(StoredQuestion.platform == platform, StoredQuestion.chat == old)
        )
        for table in (Task, Outgoing, ProblemChat, PendingMessage, Run, Schedule, Remark, UndoStep):
            self._session.execute(update(table).where(table.platform == platform, table.chat == old).values(chat=new))
        if choice := self._session.get(ChatAgent, (platform, old)):
            self._session.merge(ChatAgent(platform=platform, chat=new, agent_id=choice.agent_id))
            self._session.delete(choice)
        old_space, new_space = f"{platform}:{old}", f"{platform}:{new}"
        for authored in (PendingMessage, Run, Schedule):
            self._session.execute(update(authored).where(authored.space == old_space).values(space=new_space))
        if space := self._session.get(Space, old_space):
            self._session.merge(Space(name=new_space))
            self._session.delete(space)
        for member in self._session.scalars(select(Membership).where(Membership.space == old_space)).all():
            self._session.merge(Membership(user=member.user, space=new_space, seen_at=member.seen_at))
            self._session.delete(member)
        self.posted = True
