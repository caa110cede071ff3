"""Several processes on one PostgreSQL database. These run where TEST_POSTGRES_URL names a server."""

import asyncio
import math
import os
import threading
import time
from collections import defaultdict
from contextlib import closing, suppress
from functools import partial
from itertools import pairwise
from pathlib import Path

import pytest
from sqlalchemy import create_engine, text

from adapters.background import in_background
from adapters.processes import ProcessRole, note_lack_of_workers
from bot.agents.credits import CapReached, Cost, Payer, reserve
from bot.settings import Settings
from bot.web.fetcher import FetchCause, Fetcher
from bot.web.search import Search
from storage.database import Database, database_url
from storage.errors import Displaced, StorageError
from storage.leases import WorkerRegistry
from storage.tables import StoredAgent
from tests import postgres_server
from tests.faults import fleet
from tests.faults.people import USER, answer, ask
from tests.harness import csv_rows, eventually
from tests.platforms.telegram_fake import FakeTelegram
from tests.searxng_fake import SearxngFake

AGENTS = ("alpha", "beta", "gamma")

pytestmark = pytest.mark.skipif(not os.environ.get(postgres_server.VARIABLE), reason="needs PostgreSQL")


@pytest.fixture
def url(new_database, tmp_path):
    return database_url(new_database(tmp_path)["database_url"], tmp_path)


@pytest.fixture
def new_registry(stack, url):
    async def join(patience=3600):
        registry = stack.enter_context(closing(WorkerRegistry(url, longest_request=3600)))
        await registry.join("worker", "", patience)
        return registry

    return join


async def test_many_that_start_at_once_migrate_once_and_never_under_a_running_worker(postgres, stack):
    url = database_url(postgres.blank(), Path())
    databases = [stack.enter_context(closing(Database(url, time.time))) for _ in range(4)]
    await asyncio.gather(*(asyncio.to_thread(database.migrate) for database in databases))
    assert len(await databases[0].read(lambda store: store.agents.all())) == 1

    await stack.enter_context(closing(WorkerRegistry(url, 1))).join("worker", "", 3600)
    engine = create_engine(url)
    stack.callback(engine.dispose)
    for revision, refusal in (("0006", "Stop every older Spadework"), ("9999", "newer Spadework")):
        with engine.begin() as connection:
            connection.execute(text("UPDATE alembic_version SET version_num = :it"), {"it": revision})
        with pytest.raises(StorageError, match=refusal):
            databases[0].migrate()


async def test_slots_and_caps_hold_when_processes_race(new_bot, url, stack):
    address = url.render_as_string(hide_password=False)
    bots = [await new_bot(database_url=address) for _ in range(2)]
    await asyncio.gather(
        *(bots[n % 2].say(f"find nurse jobs in Berlin, from {n + 1}000 euros", f"u{n}") for n in range(8))
    )
    assert len(await bots[0].parts.database.read(lambda store: store.tasks.of_agent(1))) == 2

    async def pay():
        database, most = stack.enter_context(closing(Database(url, time.time))), Cost(1, 3)
        with suppress(CapReached):
            return await database.write(lambda store: reserve(store, Settings(), Payer(1), "a", "", most, is_free=True))

    assert sum(map(bool, await asyncio.gather(*(pay() for _ in range(12))))) == 20 // 3


async def test_bulk_writes_wait_for_their_own_agent_only_and_other_writes_for_all(url, stack):
    first, *others = [stack.enter_context(closing(Database(url, time.time))) for _ in range(4)]
    inside, may_end = threading.Event(), threading.Event()
    stack.callback(may_end.set)
    holding = asyncio.create_task(first.write_bulk(lambda store: inside.set() or may_end.wait(60), 1))
    await eventually(inside.is_set)
    async with asyncio.timeout(30):
        await others[0].write_bulk(lambda store: None, 2)
    same_agent = asyncio.create_task(others[1].write_bulk(lambda store: may_end.is_set(), 1))
    ordinary = asyncio.create_task(others[2].write(lambda store: may_end.is_set()))
    await asyncio.sleep(0.5)
    may_end.set()
    assert await asyncio.gather(holding, same_agent, ordinary) == [True, True, True]


async def test_one_that_froze_in_a_transaction_loses_its_lock_its_duty_and_its_writes(new_registry, url, stack):
    frozen, other = await new_registry(patience=0), await new_registry()
    databases = [stack.enter_context(closing(Database(url, time.time, worker=each.name))) for each in (frozen, other)]
    inside, thawed = threading.Event(), threading.Event()
    stack.callback(thawed.set)

    def add_agent(name, store):
        store.add(StoredAgent(name=name))
        inside.set()
        assert name != "late" or thawed.wait(60)

    assert await frozen.lease("telegram") == await other.lease("telegram") == frozen.name
    late = asyncio.create_task(databases[0].write(partial(add_agent, "late")))
    await eventually(inside.is_set)
    assert await other.dismiss_the_dead(in_touch=0) == []  # just after an outage, silence proves nothing
    assert await other.dismiss_the_dead(math.inf) == [frozen.name]
    await databases[1].write(partial(add_agent, "successor"))
    thawed.set()

    with pytest.raises(StorageError):
        await late
    with pytest.raises(Displaced):
        await databases[0].write(partial(add_agent, "later"))
    assert [agent.name for agent in await databases[1].read(lambda store: store.agents.all())] == ["main", "successor"]
    assert not await frozen.beat() and await other.lease("telegram") == other.name


async def test_a_serve_that_runs_no_jobs_has_a_problem_until_a_worker_comes(new_bot, new_registry, url, stack):
    bot = await new_bot(database_url=url.render_as_string(hide_password=False))
    await stack.enter_context(closing(WorkerRegistry(url, 1))).join(ProcessRole.SERVE, "", 3600)
    await bot.say("/problems here")
    await stack.enter_async_context(in_background(note_lack_of_workers(bot.parts.database, 0.05)))
    await eventually(lambda: "No worker is running" in bot.shown[-1].text)
    await new_registry()
    async with asyncio.timeout(30):
        while await bot.parts.database.read(lambda store: store.agents.open_problems(1)):
            await asyncio.sleep(0.05)


async def test_a_crawl_delay_and_a_retry_after_bind_every_process(new_registry, server, stack):
    settings = Settings(allow_networks="127.0.0.1", site_delay=0.05)
    first, *others = [await stack.enter_async_context(Fetcher(settings, turns=await new_registry())) for _ in range(3)]
    server.reply("/robots.txt", "User-agent: *\nCrawl-delay: 0.2")
    server.reply("/page")
    server.reply("/busy", status=429, headers={"Retry-After": "600"})
    await first.fetch(f"{server.url}/page")
    await asyncio.gather(*(fetcher.fetch(f"{server.url}/page") for fetcher in (first, *others) * 2))
    assert server.paths.count("/page") == 7 and min(server.gaps) >= 0.2

    assert (await first.fetch(f"{server.url}/busy")).cause is FetchCause.THROTTLED
    assert (await others[0].fetch(f"{server.url}/page")).cause is FetchCause.LATER and server.paths[-1] == "/busy"


async def test_searches_keep_their_pace_across_processes(new_registry, server, url, stack):
    searxng = SearxngFake(server, lambda query, page: ["https://land.example/"], shortest_gap=0.1)
    settings = Settings(searxng_url=searxng.url, search_delay=0.11)
    database = stack.enter_context(closing(Database(url, time.time)))
    searches = [await stack.enter_async_context(Search(settings, database, await new_registry())) for _ in range(3)]
    await asyncio.gather(*(search.page(f"land {n}", None, 1) for n, search in enumerate(searches * 2)))
    assert (len(searxng.asked), searxng.trips) == (6, 0)


async def test_three_workers_one_killed_for_good_export_what_one_process_does_on_sqlite(
    postgres, new_web, new_commands, stack, tmp_path
):
    web, delay = await new_web(sites=8, troubles=True, latency=0.01), 0.1
    telegram = await stack.enter_async_context(FakeTelegram(pace=0))
    shared = {"database_url": postgres.blank(), "site_delay": delay, "takeover_seconds": 6, "chat_pace": 0}
    alone, commands = new_commands(web), new_commands(web, **shared, owners=telegram.user_id(USER))
    workers = [fleet.Member(commands, "worker") for _ in range(3)]
    members = [*workers, fleet.Member(commands, "serve", **telegram.settings, serve_works=False)]
    stack.callback(lambda: print(*(line for each in members for line in each.lines), sep="\n"))  # shown on failure
    stack.push_async_callback(fleet.stop, members, [asyncio.create_task(each.keep_running()) for each in members])
    assert (await alone.run("find", web.request, "--out", "alone.csv", home=tmp_path / "alone")).code == 0
    for member in members:
        await member.up()
    stranger = await commands.run("worker", home=tmp_path / "elsewhere")
    assert stranger.code == 1 and "another home folder or another secret key" in stranger.err

    # Three agents' tasks want the same sites at once, and share no notebook that could hide a loss.
    web.requests.clear()
    for task, agent in enumerate(AGENTS, 1):
        await ask(telegram, f"/agent new {agent}", agent)
        await ask(telegram, f"/agent use {agent}", agent)
        await ask(telegram, web.request, f"Task {task} has started")
    ports = {int(site.url.rpartition(":")[2]) for site in web.sites}
    await eventually(lambda: len(web.requests) > 40, fleet.PATIENCE)
    victim = await eventually(lambda: next((each for each in workers if each.talks_to(ports)), None))
    victim.for_good = True
    victim.kill()
    await eventually(lambda: sum("is finished" in post.text for post in telegram.posts) >= 3, fleet.PATIENCE)

    expected = (tmp_path / "alone.csv").read_bytes()
    assert len(csv_rows(expected)) > 100
    for task, agent in enumerate(AGENTS, 1):
        await ask(telegram, f"/agent use {agent}", agent)
        exported = await answer(telegram, telegram.say(USER, f"/export {task} csv"), lambda post: post.files)
        assert list(exported.files.values()) == [expected]
    await eventually(lambda: any(each.count(f"Taking over from {victim.name}") for each in members))
    times = defaultdict(list)
    for request in web.requests:
        if not web.search_url.endswith(request.site):
            times[request.site].append(request.time)
    assert min(later - earlier for each in times.values() for earlier, later in pairwise(each)) >= delay
