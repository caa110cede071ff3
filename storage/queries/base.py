"""What every group of queries shares."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import Any

from sqlalchemy import JSON, ColumnElement, Executable, bindparam, func, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Session

from storage.tables import Table

_KEYS_AT_ONCE, _ROWS_AT_ONCE = 2000, 512


class OfKeys:
    """A query with a condition that a column is among some keys.

    SQLite gets them as one JSON value, since it would compile a statement for each length of list.
    """

    def __init__(self, build: Callable[[Callable[[Any], ColumnElement[bool]]], Executable]) -> None:
        listed = select(func.json_each(bindparam("keys", type_=JSON)).table_valued("value"))
        self.for_sqlite = build(lambda column: column.in_(listed))
        self.for_others = build(lambda column: column.in_(bindparam("keys")))


class Queries:
    def __init__(self, session: Session) -> None:
        self._session = session

    def _among(self, query: OfKeys, keys: Collection[Any], **parameters: object) -> Iterator[Any]:
        """Rows, past the session."""
        for statement, batch in self._batches(query, keys):
            yield from self._session.connection().execute(statement, parameters | batch).all()

    def _objects_among(self, query: OfKeys, keys: Collection[Any], **parameters: object) -> Iterator[Any]:
        for statement, batch in self._batches(query, keys):
            yield from self._session.scalars(statement, parameters | batch).all()

    def _batches(self, query: OfKeys, keys: Collection[Any]) -> Iterator[tuple[Executable, dict[str, object]]]:
        listed = list(keys)
        statement = query.for_sqlite if self._session.get_bind().dialect.name == "sqlite" else query.for_others
        for start in range(0, len(listed), _KEYS_AT_ONCE):
            yield statement, {"keys": listed[start : start + _KEYS_AT_ONCE]}

    def _insert_new(self, table: type[Table], rows: Sequence[dict[str, Any]]) -> None:
        """Insert in bulk, leaving alone the rows that exist."""
        if rows:
            connection = self._session.connection()
            connection.execute(_insertion(table, connection.dialect.name), rows)

    def _insert_tuples(self, table: type[Table], columns: tuple[str, ...], rows: list[tuple[Any, ...]]) -> None:
        """As `_insert_new`, for the biggest tables. Values go to the driver as they are, so JSON must be text."""
        connection = self._session.connection()
        places = f"({', '.join(['?' if connection.dialect.name == 'sqlite' else '%s'] * len(columns))})"
        into, start = f"INSERT INTO {table.__tablename__} ({', '.join(columns)}) VALUES", 0
        while left := len(rows) - start:
            # Each statement lets go of the interpreter, so they are few; their sizes are few too, as each is compiled.
            count = min(1 << left.bit_length() - 1, _ROWS_AT_ONCE)
            values = tuple(chain.from_iterable(rows[start : start + count]))
            connection.exec_driver_sql(f"{into} {', '.join([places] * count)} ON CONFLICT DO NOTHING", values)
            start += count


@cache
def _insertion(table: type[Table], dialect: str) -> Executable:
    """Building a statement costs more than running it, so those that every page needs are built once."""
    insert = sqlite.insert if dialect == "sqlite" else postgresql.insert
    return insert(table).on_conflict_do_nothing()
