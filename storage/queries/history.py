"""What was said in chats, as far as the bot was shown it."""

from sqlalchemy import ColumnElement, delete, select

from storage.queries.base import Queries
from storage.queries.chats import ChatPlace
from storage.tables import Json, Remark


class HistoryQueries(Queries):
    def note(self, remark: Json) -> None:
        """A repeated delivery is kept once."""
        self._insert_new(Remark, [remark])

    def get(self, remark_id: int) -> Remark | None:
        return self._session.get(Remark, remark_id)

    def delivered_as(self, platform: str, delivery: str) -> Remark:
        return self._session.scalars(select(Remark).filter_by(platform=platform, delivery=delivery)).one()

    def at(self, place: ChatPlace, since: float, *, with_channel: bool = False) -> list[Remark]:
        query = select(Remark).where(*_at(place, with_channel))
        return list(self._session.scalars(query.where(Remark.at >= since).order_by(Remark.id)))

    def latest_of(self, user: str, place: ChatPlace, count: int) -> list[Remark]:
        """In any thread of the chat, newest first."""
        query = select(Remark).filter_by(platform=place.platform, chat=place.chat, user=user)
        return list(self._session.scalars(query.order_by(Remark.id.desc()).limit(count)))

    def speakers(self, place: ChatPlace, since: float, *, with_channel: bool = False) -> dict[str, str]:
        """The latest name of each user."""
        query = select(Remark.user, Remark.name).where(*_at(place, with_channel))
        return dict(self._session.execute(query.where(Remark.at >= since).order_by(Remark.id)).all())

    def name_of(self, user: str) -> str | None:
        """As on their latest message."""
        return self._session.scalar(select(Remark.name).where(Remark.user == user).order_by(Remark.id.desc()).limit(1))

    def forget(self, before: float) -> None:
        self._session.execute(delete(Remark).where(Remark.at < before))


def _at(place: ChatPlace, with_channel: bool) -> tuple[ColumnElement[bool], ...]:
    threads = [place.thread, ""] if with_channel else [place.thread]
    return Remark.platform == place.platform, Remark.chat == place.chat, Remark.thread.in_(threads)
