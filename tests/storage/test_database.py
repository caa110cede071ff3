import sqlite3
import time
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_engine, func, select
from sqlalchemy.exc import IntegrityError

from storage.database import Database, database_url
from storage.errors import StorageError
from storage.tables import StoredAgent, Table


def migrate(home):
    with closing(Database(database_url(None, home), time.time)) as database:
        database.migrate()


def test_the_migrations_make_the_tables_that_the_code_declares(tmp_path):
    migrate(tmp_path)
    engine = create_engine(database_url(None, tmp_path))
    with engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Table.metadata) == []
    engine.dispose()


def test_a_database_from_a_newer_version_is_refused(tmp_path):
    migrate(tmp_path)
    with closing(sqlite3.connect(tmp_path / "spadework.db")) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(StorageError, match="newer Spadework"):
        migrate(tmp_path)


def test_a_file_that_is_no_database_is_named_and_left_alone(tmp_path):
    (tmp_path / "spadework.db").write_text("my notes " * 100)
    with pytest.raises(StorageError, match="not a database"):
        migrate(tmp_path)
    assert (tmp_path / "spadework.db").read_text() == "my notes " * 100


async def test_the_database_itself_keeps_two_tasks_out_of_one_slot(bot):
    for user in ("ana", "ben"):
        await bot.say("find nurse jobs in Berlin", user)

    def share_a_slot(store):
        store.tasks.existing(2).slot = store.tasks.existing(1).slot

    with pytest.raises(IntegrityError):
        await bot.parts.database.write(share_a_slot)


async def test_odd_text_and_large_numbers_are_kept_and_sorted_alike_on_either_database(bot):
    names = ["a\0b", "a\ufdd00", "Zebra", "apple", "Éclair", "_x", "𝔘", "100%"]
    odd = ["\0", "\\u0000", "\\\0", "\ufdd00", "\\ufdd00"]

    def add(store):
        for name in names:
            store.add(StoredAgent(name=name, card_count=2**40, allowed={"odd": odd, "name": name}))

    def look(store):
        agent = store.agents.named("a\0b")
        in_order = store._session.scalars(select(StoredAgent.name).order_by(StoredAgent.name)).all()
        assert store._session.scalar(select(StoredAgent.id).where(StoredAgent.allowed["name"].as_string() == "apple"))
        return agent.allowed, in_order, store._session.scalar(select(func.sum(StoredAgent.card_count)))

    await bot.parts.database.write(add)
    allowed, in_order, total = await bot.parts.database.read(look)
    assert allowed["odd"] == odd and type(total) is int and total == len(names) * 2**40
    assert set(in_order) == {"main", *names}
    assert [name for name in in_order if "\0" not in name] == sorted({"main", *names} - {"a\0b"})
    assert await bot.parts.database.read(lambda store: store.tasks.get(2**50)) is None
