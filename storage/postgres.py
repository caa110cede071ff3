"""Makes PostgreSQL behave as SQLite does, so that every query and every transaction is written once.

Writes that could meet run one at a time, integers have 64 bits, text sorts by code point and may hold NUL.
"""

import json
import re
from typing import Any

from psycopg.abc import Buffer
from psycopg.adapt import Loader
from psycopg.types.string import StrDumperUnknown
from sqlalchemy import URL, Column, Connection, Engine, Integer, create_engine, event
from sqlalchemy.dialects.postgresql.base import PGCompiler, PGDDLCompiler

WRITE_LOCK = int.from_bytes(b"spadewrk")
AGENT_LOCKS = int.from_bytes(b"spag")  # the first half of each agent's key
# A worker that freezes with the lock is cut off by the others. This frees it from a command such as `restore`.
_IDLE_LIMIT = "set_config('idle_in_transaction_session_timeout', '10min', true)"
# Without these, a server that has vanished is waited for by the hour.
_PATIENCE = {"connect_timeout": "10", "keepalives_idle": "10", "keepalives_interval": "5", "tcp_user_timeout": "30000"}
_COLUMN_TYPES = {"INTEGER": "BIGINT", "SERIAL": "BIGSERIAL", "TEXT": 'TEXT COLLATE "C"'}
_ESCAPE = "\ufdd0"  # a noncharacter, which Unicode sets aside for such use
_ESCAPED = re.compile(f"{_ESCAPE}[01]")
# The same, as JSON spells it. An escaped backslash is matched only so that what follows it is left alone.
_IN_JSON = {"\\u0000": "\\ufdd00", "\\ufdd0": "\\ufdd01"}
_OUT_OF_JSON = {escaped: plain for plain, escaped in _IN_JSON.items()}
_TO_ESCAPE, _TO_RESTORE = re.compile(r"\\(?:\\|u0000|ufdd0)"), re.compile(r"\\(?:\\|ufdd0[01])")


def connection_options(url: URL, name: str) -> dict[str, Any]:
    """`name` marks the connection as this process's, in pg_stat_activity."""
    return {**_PATIENCE, **url.query, "application_name": name, "client_encoding": "utf8"}


def engine_options(url: URL, name: str, isolation_level: str) -> dict[str, Any]:
    return {
        "connect_args": connection_options(url, name),
        "isolation_level": isolation_level,
        "pool_pre_ping": True,
        "hide_parameters": True,
        "json_serializer": _dump_json,
        "json_deserializer": _load_json,
    }


def postgres_engine(url: URL, name: str, isolation_level: str) -> Engine:
    return adapt(create_engine(url, **engine_options(url, name, isolation_level)))


def adapt(engine: Engine) -> Engine:
    engine.dialect.statement_compiler, engine.dialect.ddl_compiler = _Statements, _Columns

    @event.listens_for(engine, "connect")
    def prepare(connection: Any, _: object) -> None:
        connection.adapters.register_dumper(str, _TextDumper)
        connection.adapters.register_loader("text", _TextLoader)
        connection.adapters.register_loader("numeric", _NumberLoader)

    return engine


def lock_for_writing(connection: Connection) -> None:
    """Held to the transaction's end. Under READ COMMITTED, what follows sees all that the last holder wrote."""
    agent_id = connection.get_execution_options().get("agent_id")
    if agent_id is None:
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({WRITE_LOCK}), {_IDLE_LIMIT}")
    else:
        # The agent's lock comes first, so that waiting for it holds up nobody else.
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({AGENT_LOCKS}, {agent_id:d}), {_IDLE_LIMIT}")
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock_shared({WRITE_LOCK})")


def _dump_json(value: object) -> str:
    """PostgreSQL stores JSON that holds a NUL, but then refuses to look into it."""
    return _TO_ESCAPE.sub(lambda found: _IN_JSON.get(found[0], found[0]), json.dumps(value, separators=(",", ":")))


def _load_json(data: str | bytes) -> Any:
    text = data if isinstance(data, str) else data.decode()
    return json.loads(_TO_RESTORE.sub(lambda found: _OUT_OF_JSON.get(found[0], found[0]), text))


class _Statements(PGCompiler):
    def render_bind_cast(self, type_: Any, dbapi_type: Any, sqltext: str) -> str:
        """No integer is cast to 32 bits. Only an insert needs a cast at all, for a column of NULLs."""
        if isinstance(dbapi_type, Integer):
            return f"{sqltext}::BIGINT" if self.isinsert else sqltext
        return str(super().render_bind_cast(type_, dbapi_type, sqltext))  # type: ignore[no-untyped-call]


class _Columns(PGDDLCompiler):
    def get_column_specification(self, column: Column[Any], **options: Any) -> str:
        written: str = super().get_column_specification(column, **options)  # type: ignore[no-untyped-call]
        return " ".join(_COLUMN_TYPES.get(word, word) for word in written.split(" "))


class _TextDumper(StrDumperUnknown):
    def dump(self, text: str) -> bytes:
        return text.replace(_ESCAPE, f"{_ESCAPE}1").replace("\0", f"{_ESCAPE}0").encode()


class _TextLoader(Loader):
    def load(self, data: Buffer) -> str:
        text = str(data, "utf-8")
        return _ESCAPED.sub(lambda found: "\0" if found[0][1] == "0" else _ESCAPE, text) if _ESCAPE in text else text


class _NumberLoader(Loader):
    """A sum of integers, which would come as a Decimal."""

    def load(self, data: Buffer) -> float:
        text = str(data, "ascii")
        return float(text) if "." in text else int(text)
