import asyncio
import threading
from contextlib import closing

import pytest

from storage import writer
from storage.tables import StoredAgent
from storage.writer import WriterQueue


@pytest.mark.parametrize(("longest_wait", "order"), [(60, ["reply", "pages"]), (0, ["pages", "reply"])])
def test_a_short_write_passes_bulk_work_unless_that_has_waited_too_long(monkeypatch, longest_wait, order):
    monkeypatch.setattr(writer, "_LONGEST_YIELD", longest_wait)
    done, begun, may_end = [], threading.Event(), threading.Event()
    with closing(WriterQueue()) as queue:
        queue.submit(lambda: begun.set() or may_end.wait())
        begun.wait()
        queue.submit(lambda: done.append("pages"), is_bulk=True)
        queue.submit(lambda: done.append("cancelled")).cancel()
        queue.submit(lambda: done.append("reply"))
        may_end.set()
    assert done == order


async def test_a_short_read_sees_what_a_long_one_does_and_outlives_its_cancelled_caller(bot):
    database = bot.parts.database
    await database.write(lambda store: store.add(StoredAgent(name="a\0b", card_count=2**40, allowed={"odd": "\0"})))

    def look(store):
        return [(agent.name, agent.card_count, agent.allowed) for agent in store.agents.all()]

    for steps in range(10):
        reading = asyncio.create_task(database.read_short(look))
        for _ in range(steps):
            await asyncio.sleep(0)
        reading.cancel()
    assert await database.read_short(look) == await database.read_urgent(look) == await database.read(look)
    assert await database.read_short(lambda store: threading.current_thread()) is threading.main_thread()


async def test_a_write_that_waits_its_turn_outlives_its_cancelled_caller(bot):
    database, may_end = bot.parts.database, threading.Event()
    before = asyncio.create_task(database.write(lambda store: may_end.wait()))
    writing = asyncio.create_task(database.write(lambda store: store.add(StoredAgent(name="late"))))
    await asyncio.sleep(0)
    writing.cancel()
    await asyncio.wait([writing])
    may_end.set()
    await before

    assert "late" in await database.write(lambda store: [agent.name for agent in store.agents.all()])
