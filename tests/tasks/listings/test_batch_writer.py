"""Work that shares a transaction still stands or falls alone, and only under the pass's claim."""

import asyncio
import json
import threading

import pytest

from adapters.background import in_background
from bot.tasks.listings.batch_writer import BatchWriter
from bot.tasks.state import Overtaken, PassClaim
from tests.pages import HEADING, only_on


async def test_failed_work_undoes_only_itself_and_nothing_commits_after_a_pause(bot):
    def noting(word):
        def work(commit):
            commit.task.note += word
            if word == "bad ":
                raise ValueError(word)
            return word

        return work

    async def note():
        return await bot.parts.database.read(lambda store: store.tasks.existing(1).note)

    await bot.say(bot.web.request)
    task = await bot.parts.database.read(lambda store: store.tasks.existing(1))
    batch_writer = BatchWriter(bot.parts.tools, PassClaim(1, task.id, task.seq, task.attempt), "", writers=lambda: 3)
    running = asyncio.create_task(batch_writer.run())

    shared = (batch_writer.commit(noting(word)) for word in ("one ", "bad ", "two"))
    one, bad, two = await asyncio.gather(*shared, return_exceptions=True)
    assert (one, type(bad), two) == ("one ", ValueError, "two")
    assert await note() == "one two"

    await bot.say("/pause 1")
    late = asyncio.create_task(batch_writer.commit(noting("late")))
    with pytest.raises(Overtaken):
        await running
    late.cancel()
    assert "late" not in await note()


async def test_half_a_surrogate_pair_in_a_pages_data_costs_no_row(bot, server):
    plots = [
        {"title": f"Land plot \ud83c {n}", "url": f"/item/{n}", "price": 1000 * n, "area": "2 ha", "location": "Getafe"}
        for n in range(101, 105)
    ]
    data = f'<script id="__NEXT_DATA__" type="application/json">{json.dumps({"results": plots})}</script>'
    server.reply("/", f"<title>{HEADING}</title><div id='__next'></div>{data}")
    await bot.find(only_on(server))
    assert len(await bot.rows()) == 4


async def test_a_transaction_ends_early_for_another_write_and_the_rest_follows_in_order(bot):
    order, is_asked = [], threading.Event()
    database, loop = bot.parts.database, asyncio.get_running_loop()

    async def interrupt():
        writing = asyncio.create_task(database.write(lambda store: order.append("chat")))
        await asyncio.sleep(0)
        is_asked.set()
        await writing

    def first(commit):
        asyncio.run_coroutine_threadsafe(interrupt(), loop)
        assert is_asked.wait(30)
        order.append("first")

    await bot.say(bot.web.request)
    task = await database.read(lambda store: store.tasks.existing(1))
    batch_writer = BatchWriter(bot.parts.tools, PassClaim(1, task.id, task.seq, task.attempt), "", writers=lambda: 3)
    works = first, lambda commit: order.append("second"), lambda commit: order.append("third")
    async with in_background(batch_writer.run()):
        await asyncio.gather(*map(batch_writer.commit, works))

    assert order == ["first", "chat", "second", "third"]
