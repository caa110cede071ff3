"""What a bot with 1,000 agents and 10,000 waiting schedules costs when nothing is due."""

import asyncio
import time
from contextlib import closing

import psutil

from bot.flows.schedules import enable
from storage.database import Database, database_url
from storage.jobs import DurableJobs
from storage.tables import Schedule, StoredAgent
from tests.bench.rig import Figure

AGENTS, SCHEDULES_EACH = 1000, 10
SECONDS = 30  # every frequent chore comes round in this time


async def measure(rig):
    home = rig.folder()
    async with rig.chatting(rig.environment(home)) as chat:
        await chat.say('on the 15th of every month at 3:30am, post "the report is due"')
        assert "Schedule 1" in await chat.press("Confirm and start")
    url = database_url(None, home)
    with closing(Database(url, time.time, DurableJobs(url))) as database:
        await database.write(_multiply)
    async with rig.chatting(rig.environment(home)) as chat:
        await chat.say("status")
        await asyncio.sleep(3)
        process = psutil.Process(chat.process.pid)
        process.cpu_percent()
        await asyncio.sleep(SECONDS)
        share = process.cpu_percent()
    detail = f"{AGENTS:,} agents and {AGENTS * SCHEDULES_EACH:,} schedules, over {SECONDS} s"
    return [Figure("Idle CPU, in % of a core", share, 5, detail)]


def _multiply(store):
    first = store.runs.schedule(1)
    columns = {column.key: getattr(first, column.key) for column in Schedule.__table__.columns if column.key != "id"}
    for number in range(AGENTS):
        agent = StoredAgent(name=f"agent {number}")
        store.add(agent)
        for _ in range(SCHEDULES_EACH):
            schedule = Schedule(**columns | {"agent_id": agent.id})
            store.add(schedule)
            enable(store, schedule)
