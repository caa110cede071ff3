"""Writes every table to a zip archive, and reads it back into either kind of database.

Tables are taken as of the database's revision, not as the code declares them. A snapshot is loaded into the tables of
its own revision, and the usual migrations then bring it up to date. So every later version can load it.
"""

import json
from base64 import b64decode, b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import IO, Any
from zipfile import ZipFile

from alembic import command
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from pydantic import BaseModel
from sqlalchemy import JSON, URL, Connection, MetaData, NullPool, Table, create_engine, func, inspect, select, text

from storage import tables
from storage.database import migrations, outages
from storage.engines import engines_for
from storage.errors import StorageError

_ROWS_AT_ONCE, _BYTES_AT_ONCE = 200, 1 << 18
# What a bot stores by merely starting.
_ROWS_WHEN_UNUSED = {"agents": 1, "codes": 1}
_OF_NO_WORTH = ("probes", "problems")


class TableFacts(BaseModel):
    columns: list[str]
    rows: int
    last_id: int | None  # ids of deleted rows must not come again, since old buttons name them


class Snapshot(BaseModel):
    """Backups hold this, so its shape is a file format."""

    revision: str
    tables: dict[str, TableFacts]


def is_known(revision: str | None) -> bool:
    return any(script.revision == revision for script in ScriptDirectory.from_config(migrations()).walk_revisions())


def dump(url: URL, archive: ZipFile) -> Snapshot:
    """From one snapshot, beside any writer."""
    if _is_missing(url):
        raise StorageError(f"There is no database at {url.database}. Check SPADEWORK_HOME and SPADEWORK_DATABASE_URL.")
    with _transaction(url) as connection:
        if (revision := _revision(connection)) is None:
            raise StorageError("The database is empty. Check SPADEWORK_HOME and SPADEWORK_DATABASE_URL.")
        if not is_known(revision):
            raise StorageError("The database was written by a newer Spadework. Back it up with that version.")
        dumped = {table.name: _dump(connection, table, archive) for table in _tables_at(revision)}
        return Snapshot(revision=revision, tables=dumped)


def holds_data(url: URL) -> bool:
    """Also true of a SQLite file that can't be read."""
    if _is_missing(url):
        return False
    try:
        with _transaction(url) as connection:
            revision = _revision(connection)
            if revision is None or not is_known(revision):
                return revision is not None or (_is_file(url) and bool(inspect(connection).get_table_names()))
            return any(
                connection.execute(select(func.count()).select_from(table)).scalar_one()
                > _ROWS_WHEN_UNUSED.get(table.name, 0)
                for table in _tables_at(revision)
                if not (_is_transient(table) or table.name in _OF_NO_WORTH)
            )
    except StorageError:
        if not _is_file(url):
            raise
        return True


def is_in_use(url: URL) -> bool:
    """By another Spadework process, which always keeps a connection open. A SQLite file has a lock for that."""
    if _is_file(url):
        return False
    others = text(
        "SELECT count(*) FROM pg_stat_activity"
        " WHERE datname = current_database() AND application_name LIKE 'spadework%' AND pid != pg_backend_pid()"
    )
    with _transaction(url) as connection:
        return bool(connection.scalar(others))


def load(url: URL, archive: ZipFile, snapshot: Snapshot) -> None:
    """Replace all that the database holds, its jobs too, or else change nothing. Nobody may be using it."""
    if not _is_file(url):
        with _transaction(url, writes=True) as connection:
            _drop_all(connection)
            _fill(connection, archive, snapshot)
        return
    draft = url.set(database=f"{url.database}.restoring")  # the present file may be too damaged to open
    try:
        _remove(draft, "", "-wal", "-shm")
        with _transaction(draft, writes=True) as connection:
            _fill(connection, archive, snapshot)
        _remove(url, "-wal", "-shm")
        Path(str(draft.database)).replace(str(url.database))
    finally:
        _remove(draft, "", "-wal", "-shm")


def _dump(connection: Connection, table: Table, archive: ZipFile) -> TableFacts:
    query, count = select(table).order_by(*table.primary_key).execution_options(yield_per=_ROWS_AT_ONCE), 0
    with archive.open(_member(table), "w", force_zip64=True) as member:
        for rows in () if _is_transient(table) else connection.execute(query).partitions():
            member.write("".join(f"{json.dumps(list(row), default=_as_text)}\n" for row in rows).encode())
            count += len(rows)
    return TableFacts(columns=list(table.c.keys()), rows=count, last_id=_last_id(connection, table))


def _fill(connection: Connection, archive: ZipFile, snapshot: Snapshot) -> None:
    _upgrade(connection, snapshot.revision)
    ours = _tables_at(snapshot.revision)
    for table in reversed(ours):
        connection.execute(table.delete())
    for table in ours:
        facts, count = snapshot.tables[table.name], 0
        with archive.open(_member(table)) as member:
            for rows in _batches(member, table, facts.columns):
                connection.execute(table.insert(), rows)
                count += len(rows)
        if count != facts.rows:
            raise ValueError(f"it has {count} of the {facts.rows} rows of {table.name}")
        _continue_ids(connection, table, facts.last_id or 0)
    _upgrade(connection, "head")


def _batches(member: IO[bytes], table: Table, columns: list[str]) -> Iterator[list[dict[str, Any]]]:
    binary = [name for name in columns if table.c[name].type.python_type is bytes]
    while lines := member.readlines(_BYTES_AT_ONCE):
        rows = [dict(zip(columns, json.loads(line), strict=True)) for line in lines]
        yield [row | {name: b64decode(row[name]) for name in binary if row[name] is not None} for row in rows]


@cache
def _tables_at(revision: str) -> list[Table]:
    """As the migrations make them, parents first. So the job queue's tables and anybody else's are left out."""
    metadata = MetaData()
    with create_engine("sqlite://", poolclass=NullPool).begin() as model:
        _upgrade(model, revision)
        metadata.reflect(model, only=lambda name, _: name != "alembic_version")
    for table in metadata.tables.values():
        for column in table.c:
            column.type = JSON(none_as_null=True) if isinstance(column.type, JSON) else column.type.as_generic()
    return metadata.sorted_tables


def _drop_all(connection: Connection) -> None:
    if revision := _revision(connection):
        if not is_known(revision):
            raise StorageError("That database was written by a newer Spadework. Restore into a new, empty one.")
        for table in reversed(_tables_at(revision)):
            table.drop(connection)
        connection.execute(text("DELETE FROM alembic_version"))
        connection.execute(text("DROP SCHEMA IF EXISTS dbos CASCADE"))


def _last_id(connection: Connection, table: Table) -> int | None:
    if table.autoincrement_column is None:
        return None
    if connection.dialect.name == "sqlite":
        query = text("SELECT seq FROM sqlite_sequence WHERE name = :name")
        return connection.execute(query, {"name": table.name}).scalar()
    sequence = func.pg_get_serial_sequence(table.name, table.autoincrement_column.name)
    return connection.execute(select(func.pg_sequence_last_value(sequence))).scalar()


def _continue_ids(connection: Connection, table: Table, last_id: int) -> None:
    if (column := table.autoincrement_column) is None:
        return
    if not (last := max(last_id, connection.scalar(select(func.max(column))) or 0)):
        return
    if connection.dialect.name == "sqlite":
        entry = {"name": table.name, "last": last}
        connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), entry)
        connection.execute(text("INSERT INTO sqlite_sequence VALUES (:name, :last)"), entry)
    else:
        connection.execute(select(func.setval(func.pg_get_serial_sequence(table.name, column.name), last)))


@contextmanager
def _transaction(url: URL, *, writes: bool = False) -> Iterator[Connection]:
    reading, writing = engines_for(url)
    try:
        with outages(), (writing if writes else reading).begin() as connection:
            yield connection
    finally:
        reading.dispose()
        writing.dispose()


def _upgrade(connection: Connection, revision: str) -> None:
    config = migrations()
    config.attributes["connection"] = connection
    command.upgrade(config, revision)


def _revision(connection: Connection) -> str | None:
    return MigrationContext.configure(connection).get_current_revision()


def _is_transient(table: Table) -> bool:
    declared = tables.Table.metadata.tables.get(table.name)
    return declared is not None and bool(declared.info.get("transient"))


def _member(table: Table) -> str:
    return f"tables/{table.name}.jsonl"


def _as_text(content: bytes) -> str:
    return b64encode(content).decode()


def _is_file(url: URL) -> bool:
    return url.get_backend_name() == "sqlite"


def _is_missing(url: URL) -> bool:
    return _is_file(url) and not Path(str(url.database)).exists()


def _remove(url: URL, *endings: str) -> None:
    for ending in endings:
        Path(f"{url.database}{ending}").unlink(missing_ok=True)
