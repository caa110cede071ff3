"""Opens the database and runs transactions, each a plain function of a `Store`.

Writes and long reads run whole on a worker thread. So they can't wait on the network while they hold a lock, and
cancelling a caller can't cut one in half. Short reads run the same functions on the async engine.
"""

import asyncio
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import WeakSet

from sqlalchemy import URL, Connection, inspect, make_url
from sqlalchemy.exc import ArgumentError, DatabaseError, DBAPIError, OperationalError
from sqlalchemy.ext.asyncio import AsyncEngine, AsyncSession
from sqlalchemy.orm import Session

from storage.engines import async_engine_for, engines_for
from storage.errors import Displaced, StorageError
from storage.queries.workers import WorkerQueries
from storage.store import JobQueue, Store
from storage.writer import WriterQueue

if TYPE_CHECKING:
    from alembic.config import Config

T = TypeVar("T")
_VERSIONS = Path(__file__).parent / "migrations" / "versions"  # each file's name begins with its revision
_READERS = 4
_RETRY_SECONDS = 1
_READ_ONLY, _NO_PRIVILEGE, _TOO_LARGE = "25006", "42501", "54000"  # PostgreSQL's codes


def database_url(configured: str | None, home: Path) -> URL:
    if configured is None:
        return URL.create("sqlite", database=str(home / "spadework.db"))
    try:
        url = make_url(configured)
    except (ArgumentError, ValueError):
        url = URL.create("unknown")
    drivers = {"sqlite": "sqlite", "postgresql": "postgresql+psycopg", "postgres": "postgresql+psycopg"}
    if url.get_backend_name() not in drivers or url.database in (None, "", ":memory:"):
        raise StorageError("SPADEWORK_DATABASE_URL should look like sqlite:///FILE or postgresql://USER@HOST/NAME.")
    return url.set(drivername=drivers[url.get_backend_name()])


class Database:
    def __init__(
        self, url: URL, clock: Callable[[], float], jobs: JobQueue | None = None, worker: str | None = None
    ) -> None:
        """With the name of a `worker`, it commits only while that one is on the registry."""
        self._engine, self._writing = engines_for(url, worker or "spadework")
        self._clock, self._jobs, self._worker = clock, jobs, worker
        self.is_shared = url.get_backend_name() != "sqlite"  # other processes may write to it
        self.fault = ""  # why a transaction failed, until whoever watches has seen the database work again
        self._writer = WriterQueue()
        self._readers = ThreadPoolExecutor(_READERS, "database-reader")
        self._urgent_reader = ThreadPoolExecutor(1, "database-urgent-reader")
        self._mail_signals: WeakSet[asyncio.Event] = WeakSet()
        self._open_async_engine = partial(async_engine_for, url, worker or "spadework")
        self._async_engine: AsyncEngine | None = None
        self._short_reads: set[asyncio.Task[Any]] = set()

    def mail_signal(self) -> asyncio.Event:
        """A new event, set whenever a commit adds to the outbox."""
        signal = asyncio.Event()
        self._mail_signals.add(signal)
        return signal

    def _announce_mail(self) -> None:
        for signal in self._mail_signals:
            signal.set()

    def migrate(self) -> None:
        """Safe for several processes at once: one migrates, and the others then find nothing to do."""
        with outages(), self._engine.begin() as connection:
            if _is_current(connection):
                return
        with outages(), self._writing.begin() as connection:
            if _is_current(connection):
                return
            if inspect(connection).has_table("workers") and (older := WorkerQueries(Session(connection)).alive()):
                raise StorageError(
                    f"The database needs upgrading, but {older[0].name} is using it. Stop every older Spadework first."
                )
            from alembic import command

            config = migrations()
            config.attributes["connection"] = connection
            command.upgrade(config, "head")

    def check(self) -> None:
        """Raise `StorageError` unless this version can use the database. Changes nothing."""
        with outages(), self._engine.begin() as connection:
            _is_current(connection)

    async def write(self, work: Callable[[Store], T], agent_id: int | None = None) -> T:
        """Runs alone, and before any bulk write that waits.

        Work that changes only one agent's rows may name that agent. On PostgreSQL it then runs beside that of others.
        """
        return await self._write(work, agent_id, is_bulk=False)

    async def write_bulk(self, work: Callable[[Store], T], agent_id: int) -> T:
        """For work that nobody waits for."""
        return await self._write(work, agent_id, is_bulk=True)

    @property
    def is_awaited(self) -> bool:
        """Whether a write waits. Bulk work that can should then commit what it has."""
        return self._writer.is_awaited

    async def _write(self, work: Callable[[Store], T], agent_id: int | None, *, is_bulk: bool) -> T:
        loop = asyncio.get_running_loop()

        def transact() -> T:
            with self._watched(), Session(self._writing, expire_on_commit=False) as session, session.begin():
                session.connection(execution_options={"agent_id": agent_id})
                if self._worker and not WorkerQueries(session).has(self._worker):
                    raise Displaced
                store = Store(session, self._jobs, self._clock())
                result = work(store)
            if store.chats.posted:
                loop.call_soon_threadsafe(self._announce_mail)
            return result

        written = asyncio.wrap_future(self._writer.submit(transact, is_bulk=is_bulk))
        # A stop must not drop the note that a message was sent, or it would be sent again.
        return await (written if is_bulk else asyncio.shield(written))

    async def write_patiently(self, work: Callable[[Store], T], agent_id: int | None = None) -> T:
        """Waits out an outage. Only for work that may be done twice, since a commit's answer can get lost."""
        while True:
            with suppress(StorageError):
                return await self.write(work, agent_id)
            await asyncio.sleep(_RETRY_SECONDS)

    async def read(self, work: Callable[[Store], T]) -> T:
        """Run on one snapshot, beside any writer. Nothing is committed."""
        return await asyncio.get_running_loop().run_in_executor(self._readers, self._look, work)

    async def read_urgent(self, work: Callable[[Store], T]) -> T:
        """For small queries that a reply waits for. `read_short` takes many loop turns, which a crawl slows."""
        return await asyncio.get_running_loop().run_in_executor(self._urgent_reader, self._look, work)

    def _look(self, work: Callable[[Store], T]) -> T:
        with self._watched(), Session(self._engine, autoflush=False) as session:
            return work(Store(session, None, self._clock()))

    async def read_short(self, work: Callable[[Store], T]) -> T:
        """As `read`, for a few small queries. They queue behind no export, but `work` runs on the event loop."""
        if self.is_shared and sys.platform == "win32":  # psycopg can't use the event loop that Windows has
            return await self.read(work)
        engine = self._async_engine = self._async_engine or self._open_async_engine()

        async def look() -> T:
            with self._watched():
                async with AsyncSession(engine, autoflush=False) as session:
                    return await session.run_sync(lambda inner: work(Store(inner, None, self._clock())))

        looking = asyncio.create_task(look())
        self._short_reads.add(looking)
        looking.add_done_callback(self._short_reads.discard)
        return await asyncio.shield(looking)  # cancelled halfway, a query would cost its connection

    async def compact(self) -> None:
        """Rid the file of what deleted rows held. PostgreSQL's autovacuum does that by itself."""

        def vacuum() -> None:
            with outages(), self._engine.execution_options(bare=True).connect() as connection:
                connection.exec_driver_sql("VACUUM")
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

        if not self.is_shared:
            await asyncio.wrap_future(self._writer.submit(vacuum))

    async def aclose(self) -> None:
        await asyncio.gather(*self._short_reads, return_exceptions=True)
        if self._async_engine:
            await self._async_engine.dispose()
        self.close()

    def close(self) -> None:
        """Enough unless `read_short` was used."""
        self._writer.close()
        self._readers.shutdown()
        self._urgent_reader.shutdown()
        self._engine.dispose()
        self._writing.dispose()

    @contextmanager
    def _watched(self) -> Iterator[None]:
        try:
            with outages():
                yield
        except StorageError as error:
            if isinstance(error.__cause__, DBAPIError):
                self.fault = str(error)
            raise


def _is_current(connection: Connection) -> bool:
    """Raises `StorageError` for a database that is ahead of this version. Alembic would take long to say the same."""
    if not inspect(connection).has_table("alembic_version"):
        return False
    revision = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    known = sorted(script.name.partition("_")[0] for script in _VERSIONS.glob("[0-9]*.py"))
    if revision and revision not in known:
        raise StorageError("The database was written by a newer Spadework. Upgrade Spadework to use it.")
    return revision == known[-1]


def migrations() -> "Config":
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", "storage:migrations")
    return config


@contextmanager
def outages() -> Iterator[None]:
    """Translate a locked, full, damaged or unreachable database. Faults in our own queries surface as they are."""
    try:
        yield
    except DBAPIError as error:
        if not _is_outage(error):
            raise
        cause = str(error.orig).strip().partition("\n")[0].rstrip(".")
        advice = "Check the disk, SPADEWORK_HOME and SPADEWORK_DATABASE_URL."
        raise StorageError(f"Can't use the database: {cause}. {advice}") from error


def _is_outage(error: DBAPIError) -> bool:
    code = getattr(error.orig, "sqlstate", None) or getattr(error.orig, "sqlite_errorname", "")
    if error.connection_invalidated or code in (_READ_ONLY, _NO_PRIVILEGE):
        return True
    return type(error) in (OperationalError, DatabaseError) and code not in ("SQLITE_ERROR", _TOO_LARGE)
