"""SQLAlchemy's engines, set up for either database."""

import json
from contextlib import closing
from functools import partial
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

_SQLITE_OPTIONS: dict[str, Any] = {
    "hide_parameters": True,
    "json_serializer": partial(json.dumps, separators=(",", ":")),
    "connect_args": {"timeout": 30},
}


def engines_for(url: URL, name: str = "spadework") -> tuple[Engine, Engine]:
    """One whose transactions see a snapshot, and one whose transactions run one at a time."""
    if url.get_backend_name() != "sqlite":
        from storage.postgres import lock_for_writing, postgres_engine

        engine = postgres_engine(url, name, isolation_level="REPEATABLE READ")
        writing = engine.execution_options(isolation_level="READ COMMITTED")
        event.listen(writing, "begin", lock_for_writing)
        return engine, writing
    # The writer has a pool of its own, since a connection drops its cache whenever another has written.
    return _sqlite_engine(url, cache_kib=2000), _sqlite_engine(url, cache_kib=20_000).execution_options(writes=True)


def async_engine_for(url: URL, name: str) -> AsyncEngine:
    """Its transactions see a snapshot."""
    if url.get_backend_name() != "sqlite":
        from storage.postgres import adapt, engine_options

        engine = create_async_engine(url, pool_size=2, max_overflow=0, **engine_options(url, name, "REPEATABLE READ"))
        adapt(engine.sync_engine)
    else:
        engine = create_async_engine(url.set(drivername="sqlite+aiosqlite"), **_SQLITE_OPTIONS)
        _adapt_sqlite(engine.sync_engine, cache_kib=2000)
    return engine


def _sqlite_engine(url: URL, cache_kib: int) -> Engine:
    return _adapt_sqlite(create_engine(url, **_SQLITE_OPTIONS), cache_kib)


def _adapt_sqlite(engine: Engine, cache_kib: int) -> Engine:
    @event.listens_for(engine, "connect")
    def prepare(connection: Any, _: object) -> None:
        connection.isolation_level = None  # `begin` below opens transactions, not the driver
        with closing(connection.cursor()) as cursor:
            cursor.execute("PRAGMA journal_mode=WAL")
            cursor.execute("PRAGMA foreign_keys=ON")
            cursor.execute(f"PRAGMA cache_size=-{cache_kib}")
            cursor.execute("PRAGMA wal_autocheckpoint=8000")  # a crawl dirties the same index pages in every commit

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A transaction that reads and then writes fails at once under contention, unless it locks first.
        options = connection.get_execution_options()
        if not options.get("bare"):
            connection.exec_driver_sql("BEGIN IMMEDIATE" if options.get("writes") else "BEGIN")

    return engine
