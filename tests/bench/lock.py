"""How long two agents' crawls, on two PostgreSQL workers, wait for locks.

python -m tests.postgres_server python -m tests.bench.lock
"""

import asyncio
import os
import sys
import time
from collections import Counter
from contextlib import AsyncExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import text

from adapters.demo.web import DemoWeb
from storage.database import database_url
from storage.engines import engines_for
from tests.faults import fleet
from tests.faults.people import USER, ask
from tests.harness import eventually, quick_settings
from tests.platforms.telegram_fake import FakeTelegram
from tests.postgres_server import VARIABLE, Databases
from tests.process import Commands

AGENTS, SITES, MOST_WAITING = ("alpha", "beta"), 100, 0.1
_SAMPLE_SECONDS, _PATIENCE = 0.01, 900
_LOCKS = text(
    "SELECT DISTINCT application_name, granted FROM pg_locks JOIN pg_stat_activity USING (pid) "
    "WHERE (locktype = 'advisory' OR NOT granted) AND datname = current_database()"
)


async def main():
    async with AsyncExitStack() as stack:
        url = stack.enter_context(closing(Databases(os.environ[VARIABLE]))).new()
        folder = Path(stack.enter_context(TemporaryDirectory()))
        web = await stack.enter_async_context(DemoWeb(sites=SITES, troubles=False))
        telegram = await stack.enter_async_context(FakeTelegram(pace=0))
        own = {"database_url": url, "owners": telegram.user_id(USER), "chat_pace": 0, "passes_at_once": 1}
        commands = Commands(folder, quick_settings(folder, web) | own)
        workers = [fleet.Member(commands, "worker") for _ in AGENTS]
        members = [*workers, fleet.Member(commands, "serve", **telegram.settings, serve_works=False)]
        stack.push_async_callback(fleet.stop, members, [asyncio.create_task(each.keep_running()) for each in members])
        for member in members:
            await member.up()
        for task, agent in enumerate(AGENTS, 1):
            await ask(telegram, f"/agent new {agent}", agent)
            await ask(telegram, f"/agent use {agent}", agent)
            await ask(telegram, web.request, f"Task {task} has started")

        def finished():
            return sum("is finished" in post.text for post in telegram.posts)

        # Only while both crawl, since one alone has nobody to wait for.
        wall, seconds = await asyncio.to_thread(_sample, url, finished)
        await eventually(lambda: finished() == len(AGENTS), _PATIENCE)
    waiting = sum(seconds[worker.name, False] for worker in workers) / wall
    writing = " and ".join(f"{seconds[worker.name, True]:.1f} s" for worker in workers)
    print(f"{len(web.requests)} requests. Both crawled for {wall:.1f} s, and the workers held locks for {writing}")
    print(f"Both workers' lock waiting, to wall time: {waiting:.3f} (at most {MOST_WAITING})")
    return int(waiting > MOST_WAITING)


def _sample(url, is_over):
    """The wall time, and the seconds for which each process held a lock (True) or waited for one (False)."""
    engine, _ = engines_for(database_url(url, Path()), "bench")
    seconds, started = Counter(), time.monotonic()
    last = started
    with engine.execution_options(isolation_level="AUTOCOMMIT").connect() as connection:
        while not is_over() and last - started < _PATIENCE:
            time.sleep(_SAMPLE_SECONDS)
            states, now = connection.execute(_LOCKS).all(), time.monotonic()
            seconds.update(dict.fromkeys(map(tuple, states), now - last))
            last = now
    engine.dispose()
    return last - started, seconds


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
