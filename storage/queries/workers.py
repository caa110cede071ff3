"""The processes that share a PostgreSQL database. On SQLite there are none to list."""

from sqlalchemy import bindparam, extract, func, select

from storage.queries.base import Queries
from storage.tables.workers import Worker

_NAMED = select(Worker.name).where(Worker.name == bindparam("name"))


class WorkerQueries(Queries):
    def alive(self) -> list[Worker]:
        is_fresh = Worker.beat_at + Worker.patience > extract("epoch", func.now())
        return list(self._session.scalars(select(Worker).where(is_fresh).order_by(Worker.name)))

    def has(self, name: str) -> bool:
        return self._session.connection().scalar(_NAMED, {"name": name}) is not None
