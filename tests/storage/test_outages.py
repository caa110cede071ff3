"""A database that fails for a while, and a disk that fills. tests/faults does the same to real processes."""

import asyncio
import shutil
from types import SimpleNamespace

import pytest
from aiohttp import web
from sqlalchemy import event
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Session

from bot.delivery import attachments
from storage import database
from tests.flows.one_step import save
from tests.harness import eventually


@pytest.fixture
def outage(monkeypatch):
    """While it is `on`, every commit fails."""
    state = SimpleNamespace(on=False, failures=0)

    def fail(session):
        if state.on:
            state.failures += 1
            raise OperationalError("COMMIT", None, Exception("database or disk is full"))

    monkeypatch.setattr(database, "_RETRY_SECONDS", 0.01)
    event.listen(Session, "before_commit", fail)
    yield state
    event.remove(Session, "before_commit", fail)


async def ride_out(outage, work):
    working = asyncio.create_task(work)
    await eventually(lambda: outage.failures > 1 or working.done())
    outage.on, outage.failures = False, 0
    return await working


async def test_what_was_done_or_sent_as_an_outage_began_is_kept_and_not_repeated(bot, server, outage):
    async def order(request):
        outage.on = True
        return web.Response(text="taken")

    def post(to, reply):
        outage.on = True

    server.handlers["/order"] = order
    await bot.say(f"/allow host {server.url}")
    await save(bot, "http", method="post", url=f"{server.url}/order")
    said = await ride_out(outage, bot.run_flow(bot.saved))
    assert "taken" in said and "interrupted" not in said and server.paths == ["/order"]

    bot.screens["console"].refuse = post
    assert (await ride_out(outage, bot.say("who am I?"))).count("role admin") == 1


async def test_an_outage_is_told_without_the_database_and_costs_a_task_no_pass(new_bot, outage):
    bot = await new_bot(max_failed_passes=1)
    await bot.say("/problems here")
    await bot.parts.watchdog.look()
    await bot.say(bot.web.request)
    working = asyncio.create_task(bot.parts.see_through(bot.jobs.pop()[1]))
    await eventually(lambda: bot.web.requests)
    outage.on = True
    await eventually(lambda: bot.parts.watchdog.fault)
    for _ in range(3):
        await bot.parts.watchdog.look()
        bot.advance(31)
    assert sum("all work waits" in shown.text and "disk is full" in shown.text for shown in bot.shown) == 1

    outage.on = False
    await working
    await bot.parts.watchdog.look()
    await bot.work()
    assert not bot.parts.watchdog.fault and len(await bot.rows()) == len(bot.web.plots)
    assert "Work stood still" in await bot.say("/problems")
    bot.advance(601)
    await bot.parts.watchdog.look()
    assert "Work stood still" not in await bot.say("/problems")


async def test_tasks_and_files_wait_for_room_on_the_disk(bot, monkeypatch):
    disk, make = SimpleNamespace(free=1000, refused=0), attachments.make

    def make_if_there_is_room(*arguments):
        if disk.free < 1e6:
            disk.refused += 1
            raise OSError(28, "No space left on device")
        make(*arguments)

    monkeypatch.setattr(shutil, "disk_usage", lambda path: disk)
    monkeypatch.setattr(attachments, "make", make_if_there_is_room)
    await bot.say(bot.web.request)
    working = asyncio.create_task(bot.parts.see_through(bot.jobs.pop()[1]))
    await bot.parts.watchdog.look()
    assert "under 50 MB left" in await bot.say("/problems") and not bot.web.requests
    exporting = asyncio.create_task(bot.say("/export 1 csv"))
    await eventually(lambda: disk.refused > 1)

    disk.free = 1e9
    await asyncio.gather(working, exporting)
    await bot.parts.watchdog.look()
    assert "50 MB" not in await bot.say("/problems") and bot.web.requests
    assert any(name.endswith(".csv") for shown in bot.shown for name in shown.files)


async def test_a_file_that_cannot_be_made_holds_up_no_other_message(bot, monkeypatch):
    await bot.say(bot.web.request)
    monkeypatch.setattr(attachments, "make", lambda *arguments: 1 / 0)
    assert "couldn't attach the file" in await bot.say("/export 1 csv")
    assert "role admin" in await bot.say("who am I?")
