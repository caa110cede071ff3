"""Data that a released version stored opens whole.

Each folder of `released` has that version's home, messages with what their replies must say, and an export.
"""

import asyncio
import json
import re
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from adapters.cli.backups import back_up, restore
from bot.extraction.page import Cell, Record
from bot.language.lexicon import load_lexicon
from bot.notebook.sightings import keyed
from bot.settings import Settings
from bot.tasks.listings.records.item_keys import ItemKeys, known_items
from bot.tasks.results.assessment import with_address
from bot.web.addresses import site_of
from storage.store import Job
from storage.tables import Table
from tests.harness import Harness, csv_rows

RELEASES = sorted((Path(__file__).parent / "released").iterdir())


def row_counts(home):
    with closing(sqlite3.connect(home / "spadework.db")) as connection:
        stored = {name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
        kept = stored.intersection(Table.metadata.tables)
        return {name: connection.execute(f"SELECT count(*) FROM {name}").fetchone()[0] for name in kept}


def delayed_jobs(home):
    """As the queue holds them, each with the time that it is due."""
    query = "SELECT delay_until_epoch_ms / 1000, workflow_uuid FROM workflow_status WHERE status = 'DELAYED'"
    with closing(sqlite3.connect(home / "spadework.db")) as connection:
        jobs = [(due, *name.split(":")) for due, name in connection.execute(query)]
    return [(due, Job(kind, int(row_id), int(seq))) for due, kind, row_id, seq in jobs]


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def old_home(release, tmp_path):
    with tarfile.open(release / "home.tar.gz") as archive:
        archive.extractall(tmp_path / "old", filter="data")
    return tmp_path / "old"


@pytest.fixture
def open_bot(stack, new_web):
    async def start(home, **settings):
        bot = Harness(home, await new_web(), settings)
        bot.set_clock("2027-01-01T12:00Z")
        stack.push_async_callback(bot.stop)
        await bot.start()
        return bot

    return start


async def assert_whole(bot, release):
    expected = json.loads((release / "messages.json").read_text())
    for message in expected["messages"]:
        before = len(bot.shown)
        await bot.say(message["text"])
        await bot.work(within=5)
        replies = "\n".join(shown.text for shown in bot.shown[before:])
        for pattern in message["must_match"]:
            assert re.search(pattern, replies, re.IGNORECASE), (message["text"], replies)

    export = expected["export"]
    await bot.say(export["text"])
    rows, old_rows = csv_rows(bot.shown[-1].file), csv_rows((release / export["like_file"]).read_bytes())
    headers = [header for header in old_rows[0] if header.partition(" (")[0] in ("key", *export["columns"])]
    assert sorted([row[header] for header in headers] for row in rows) == sorted(
        [row[header] for header in headers] for row in old_rows
    )


async def test_a_released_home_opens_whole_and_its_waiting_work_is_done(release, old_home, open_bot):
    before = row_counts(old_home)
    bot = await open_bot(old_home)
    after = row_counts(old_home)
    assert [name for name, count in before.items() if after[name] < count] == []
    await assert_whole(bot, release)

    bot.jobs += delayed_jobs(old_home)
    assert "pay the land tax" in "\n".join(shown.text for shown in await bot.until("2027-03-02T00:00Z"))
    assert "renew the lease" in "\n".join(shown.text for shown in await bot.until("2036-12-16T00:00Z"))


async def test_a_released_backup_is_restored_whole(release, old_home, open_bot, tmp_path, postgres):
    """Onto PostgreSQL, where the suite has it. The backup holds the old tables, so the migrations run there."""
    url, home, file = postgres and postgres.blank(), tmp_path / "new", tmp_path / "old.zip"
    await asyncio.to_thread(back_up, Settings(home=old_home), file)
    await asyncio.to_thread(restore, Settings(home=home, database_url=url), file, replace=False)
    await assert_whole(await open_bot(home, database_url=url), release)


async def test_tasks_that_shared_a_sighting_each_keep_it_when_one_reads_it_anew(release, old_home, open_bot):
    with closing(sqlite3.connect(old_home / "spadework.db")) as connection, connection:
        columns = "sighting_key, round, rank, reason, listing"
        connection.execute(
            f"INSERT INTO judgements (task_id, {columns}) SELECT 2, {columns} FROM judgements WHERE task_id = 1"
        )
    bot = await open_bot(old_home)
    before = await bot.rows(1)

    def read_anew(store):
        task = store.tasks.existing(2)
        shared = store.results.sightings_of_task(task, [row["key"] for row in before]).values()
        store.results.update_sightings(task, [seen._replace(cells={"title": seen.cells["title"]}) for seen in shared])
        return len(shared)

    assert await bot.parts.database.write(read_anew) == len(before)
    assert await bot.rows(1) == before


async def test_released_keys_still_find_their_items_when_the_links_gain_a_token(release, old_home, open_bot):
    bot = await open_bot(old_home)
    rows = await bot.rows(1)

    def keys_found(store):
        task, site = store.tasks.existing(1), site_of(rows[0]["link"])
        task.round += 1
        cells = ({"title": row["title"], "link": f"{row['link']}?visit=x7"} for row in rows)
        records = (Record({name: Cell(value, value) for name, value in each.items()}) for each in cells)
        keys = ItemKeys(known_items(store, task, site), load_lexicon())
        return list(keys.rekeyed(store.sources.of_task(1)[0].url, keyed("", site, map(with_address, records))))

    assert await bot.parts.database.write(keys_found) == [row["key"] for row in rows]


async def test_a_secret_that_was_awaited_before_the_upgrade_is_still_taken_as_one(old_home, open_bot):
    with closing(sqlite3.connect(old_home / "spadework.db")) as connection, connection:
        connection.execute(
            "INSERT OR REPLACE INTO questions (user, kind, about, asked_at, platform, chat, thread)"
            " VALUES ('console:me', 'secret', 'shop-key', 0, 'console', 'me', '')"
        )
    bot = await open_bot(old_home)
    answer = await bot.say("find 9f8e7d6c")
    assert "shop-key is stored" in answer and "9f8e7d6c" not in answer
