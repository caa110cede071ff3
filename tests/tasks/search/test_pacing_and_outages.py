"""A task's searches: their order, their pace, and what happens while search is blocked."""

import asyncio

import pytest

from tests.pages import listing, plot
from tests.searxng_fake import SearxngFake

REQUESTS = ["find plots in Madrid", "find plots in Toledo", "find plots in Segovia"]


@pytest.fixture
def new_sites(new_server):
    async def start(count):
        servers = [await new_server() for _ in range(count)]
        for number, server in enumerate(servers):
            server.reply("/", listing([plot(3 * number + n) for n in range(3)]))
        return [f"{server.url}/" for server in servers]

    return start


def progress(bot):
    return next(shown.text for shown in bot.shown if "Note:" in shown.text)


@pytest.mark.parametrize(("delay", "is_tripped"), [(0.11, False), (0, True)])
async def test_three_tasks_at_once_trip_no_engine_unless_pacing_is_off(new_bot, server, new_sites, delay, is_tripped):
    sites = await new_sites(1)
    searxng = SearxngFake(server, lambda query, page: sites, shortest_gap=0.1)
    bot = await new_bot(searxng_url=searxng.url, search_delay=delay, dry_queries=2)
    for request in REQUESTS:
        await bot.say(request)
    await asyncio.gather(*(bot.parts.handle(job) for _, job in list(bot.jobs)))
    assert bool(searxng.trips) == is_tripped
    assert is_tripped or len(searxng.asked) == 3 * 4


async def test_first_pages_come_first_and_only_a_query_with_new_sites_goes_deeper(new_bot, server, new_sites):
    sites = await new_sites(4)

    def hits(query, page):
        turn = list(dict.fromkeys(query for query, _ in searxng.asked)).index(query)
        return [sites[{(1, 1): 1, (1, 2): 2, (1, 3): 3}.get((turn, page), 0)]]

    searxng = SearxngFake(server, hits)
    bot = await new_bot(searxng_url=searxng.url, search_delay=0.001, dry_queries=2)
    assert "4 checked" in (await bot.find(REQUESTS[0])).text
    first, second, third, fourth = dict.fromkeys(query for query, _ in searxng.asked)
    first_pages = [(query, 1) for query in (first, second, third, fourth)]
    assert searxng.asked == [*first_pages, (first, 2), (second, 2), (second, 3), (second, 4)]


async def test_a_task_reads_on_through_a_block_of_half_an_hour_and_finishes_by_itself(new_bot, server, new_sites):
    early, late = await new_sites(2)

    def hits(query, page):
        if len(searxng.asked) > 1:
            return [late]
        searxng.suspend(1800)
        return [early]

    searxng = SearxngFake(server, hits)
    bot = await new_bot(searxng_url=searxng.url)
    searxng.clock = bot.now
    await bot.say(REQUESTS[0])
    await bot.work(within=1700)
    assert "Web search is not answering" in progress(bot)
    assert "Suspended: CAPTCHA" in progress(bot)
    assert "1 checked" in progress(bot)
    assert len(searxng.asked) < 20

    await bot.work()
    assert "is finished" in bot.shown[-1].text
    assert "2 checked" in bot.shown[-1].text
    assert "not answering" not in progress(bot)
    assert not any("Task stopped" in shown.text for shown in bot.shown)


async def test_a_block_pauses_a_task_only_after_more_than_an_hour(new_bot, server):
    searxng = SearxngFake(server, lambda query, page: [])
    searxng.suspend(86_400)
    bot = await new_bot(searxng_url=searxng.url)
    started = bot.now()
    assert "Web search is down" in (await bot.find(REQUESTS[0])).text
    assert bot.now() - started > 3600


async def test_the_same_search_is_not_made_twice_in_a_day_unless_its_author_was_forgotten(new_bot, server, new_sites):
    sites = await new_sites(1)
    searxng = SearxngFake(server, lambda query, page: sites)
    bot = await new_bot(searxng_url=searxng.url)
    await bot.find(REQUESTS[0])
    once = list(searxng.asked)
    await bot.restart()
    await bot.find(f"{REQUESTS[0]} from 5,000 m²")
    assert searxng.asked == once

    await bot.parts.database.write(
        lambda store: store.upkeep.erase(["console:ana"], store.now, works=(), empty_brief={})
    )
    await bot.find(f"{REQUESTS[0]} from 6,000 m²")
    assert searxng.asked == once * 2
