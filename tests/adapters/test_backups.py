import asyncio
import json
from random import Random
from zipfile import ZipFile

import pytest
from alembic import command
from dbos import DBOSClient
from sqlalchemy import select

from adapters import backups
from adapters.cli.backups import back_up, restore
from adapters.configuration import StartError
from adapters.wiring import url_of
from bot.settings import Settings
from storage.database import migrations
from storage.engines import engines_for
from storage.errors import StorageError
from storage.store import Job
from storage.tables import Table
from storage.tables.watches import Copy

ODD = 'a\0b "é"\n\\ 😀'


def contents(settings):
    """But for `seq`, which rises with each new job."""
    engine, _ = engines_for(url_of(settings))
    with engine.connect() as connection:
        stored = {
            table.name: connection.execute(
                select(*(column for column in table.c if column.name != "seq")).order_by(*table.primary_key)
            ).all()
            for table in Table.metadata.sorted_tables
            if not table.info.get("transient")
        }
    engine.dispose()
    return stored


def queued_jobs(settings):
    client = DBOSClient(system_database_url=url_of(settings).render_as_string(hide_password=False))
    jobs = [each.workflow_id.split(":") for each in client.list_workflows(load_input=False, load_output=False)]
    client.destroy()
    return [Job(kind, int(row_id), int(seq)) for kind, row_id, seq in jobs]


def rewritten(file, change):
    with ZipFile(file) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members["spadework.json"])
    change(members, manifest)
    with ZipFile(copy := file.with_name("changed.zip"), "w") as archive:
        for name, content in (members | {"spadework.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)
    return copy


async def test_a_running_bot_moves_to_another_database_and_back_with_all_its_work(bot, tmp_path, postgres, capsys):
    bot.set_clock("2099-01-05T12:00Z")
    await bot.find()
    results = await bot.rows("1")
    for text in ("/secret shop", "opensesame", "remind me tomorrow at 9 to call", f"/instructions {ODD}"):
        await bot.say(text)
    for text in ("every year on 1 May at 8 remind me to rest", "yes", bot.web.request):
        await bot.say(text)
    for text in ("/access example.com basic", "cancel", "/access example.com off"):
        await bot.say(text)
    page = Copy(source_id=1, key="odd", conditions={"a": ODD}, page=bytes(range(256)), at=0.1)
    await bot.parts.database.write(lambda store: store.add(page))
    files = {"words/en.toml": "# mine", "workspaces/1/a b/ü%41.txt": ODD}
    for name, text in files.items():
        (bot.home / name).parent.mkdir(parents=True)
        (bot.home / name).write_text(text)
    (bot.home / "workspaces/1/key").symlink_to(bot.home / "secret.key")
    key, settings = (bot.home / "secret.key").read_text(), bot.parts.settings
    before = contents(settings)

    for step, url in enumerate([postgres.blank(), None] if postgres else [None]):
        await asyncio.to_thread(back_up, settings, file := tmp_path / f"{step}.zip")
        with ZipFile(file) as archive:
            assert not any(
                secret.encode() in archive.read(name) for name in archive.namelist() for secret in (key, "opensesame")
            )
        settings = Settings(home=tmp_path / f"home{step}", database_url=url)
        await asyncio.to_thread(restore, settings, file, replace=False)
        assert contents(settings) == before and file.stat().st_mode & 0o077 == 0
    assert {str(path.relative_to(settings.home)): path.read_text() for path in backups.files_in(settings.home)} == files
    assert "Copy the old secret.key" in capsys.readouterr().out

    await bot.restart(home=settings.home, database_url=None, secret_key=key)
    bot.jobs = [(bot.now(), job) for job in queued_jobs(settings)]
    told = "\n".join(shown.text for shown in await bot.until("2099-05-02T00:00Z"))
    assert "Task 2" in told and "is finished" in told and "call" in told and "rest" in told
    assert await bot.rows("1") == results
    await bot.say("/access example.com basic")
    assert await bot.parts.database.read(lambda store: store.agents.sign_ins(1)["example.com"].id) == 2


async def test_nothing_is_overwritten_unasked_nor_by_a_bad_backup(bot, tmp_path):
    settings, file = bot.parts.settings, tmp_path / "backup.zip"
    await bot.say("find nurse jobs in Berlin")
    back_up(settings, file)
    saved = contents(settings)
    await bot.say("find boats in Berlin")
    before = contents(settings)
    with pytest.raises(StartError, match="overwrite nothing"):
        back_up(settings, file)
    with pytest.raises(StartError, match="No such file"):
        back_up(settings, tmp_path / "missing" / "backup.zip")
    with pytest.raises(StorageError, match="no database"):
        back_up(Settings(home=tmp_path / "nowhere"), tmp_path)
    if settings.database_url:
        with pytest.raises(StartError, match="is using"):
            restore(settings, file, replace=True)
    await bot.stop()
    with pytest.raises(StartError, match="--replace"):
        restore(settings, file, replace=False)

    def escape(members, manifest):
        members["home/words/%2E%2E/secret.key"], manifest["files"] = b"", 1

    for change, why in (
        (lambda members, manifest: manifest.update(format=2, database=None), "newer"),
        (lambda members, manifest: manifest["database"].update(revision="9999"), "newer"),
        (lambda members, manifest: members.update({"tables/outbox.jsonl": b""}), "damaged"),
        (escape, "damaged"),
    ):
        with pytest.raises(StartError, match=why):
            restore(settings, rewritten(file, change), replace=True)
    whole = file.read_bytes()
    middle = whole.index(b"tables/tasks.jsonl") + 60
    for content in (b"", whole[:-100], whole[:middle] + Random(1).randbytes(20) + whole[middle + 20 :]):
        (damaged := tmp_path / "damaged.zip").write_bytes(content)
        with pytest.raises(StartError, match="damaged"):
            restore(settings, damaged, replace=True)
    assert contents(settings) == before

    if not settings.database_url:
        (settings.home / "spadework.db").write_text("no database " * 100)
    await asyncio.to_thread(restore, settings, file, replace=True)
    assert contents(settings) == saved


async def test_a_name_with_no_ending_is_a_folder_of_dated_backups(bot, tmp_path):
    back_up(bot.parts.settings, tmp_path / "backups" / "spadework")
    assert [file.suffix for file in (tmp_path / "backups" / "spadework").iterdir()] == [".zip"]


def test_a_backup_of_the_first_version_is_brought_up_to_date(tmp_path):
    old, new = Settings(home=tmp_path), Settings(home=tmp_path / "new")
    engine, config = engines_for(url_of(old))[1], migrations()
    with engine.begin() as config.attributes["connection"]:
        command.upgrade(config, "0001")
        config.attributes["connection"].exec_driver_sql("UPDATE agents SET name = 'elder'")
    engine.dispose()
    back_up(old, tmp_path)
    restore(new, next(tmp_path.glob("spadework-*.zip")), replace=False)
    assert contents(new)["agents"][0].name == "elder"
