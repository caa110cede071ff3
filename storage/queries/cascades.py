"""Deletes rows with all that refers to them, in whichever table that is."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, FromClause, delete, select, tuple_
from sqlalchemy.orm import Session

from storage.tables import Table


def delete_rows(session: Session, table: FromClause, which: ColumnElement[bool]) -> None:
    delete_dependants(session, table, which)
    session.execute(delete(Table.metadata.tables[str(table)]).where(which))


def delete_dependants(
    session: Session, table: FromClause, which: ColumnElement[bool], spared: Collection[FromClause] = ()
) -> None:
    for other in Table.metadata.sorted_tables:
        for key in other.foreign_key_constraints:
            if key.referred_table is table and other not in (table, *spared) and key.ondelete != "SET NULL":
                doomed = select(*(part.column for part in key.elements)).where(which).correlate(None)
                delete_rows(session, other, tuple_(*key.columns).in_(doomed))
