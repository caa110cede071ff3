"""How long "status" takes while tasks crawl or cards are judged again, and with the same tasks at rest."""

import asyncio
import time
from statistics import median, quantiles

from tests.bench.rig import CARD_SITES, Figure
from tests.bench.web.topics import PLOTS

REPLIES = 80
SITES = 400
JUDGED_CARDS, FEWEST_REPLIES = 23_000, 20
OTHER_REQUESTS = ("Find warehouses for sale in Madrid, with the price", "Find land plots for sale in Toledo, with area")


async def measure(rig):
    async with rig.serving(rig.sites(SITES), latency=0.05) as web:
        environment = rig.environment(rig.folder(), web, delay=1, messages_per_minute=100_000)
        async with rig.chatting(environment) as chat:
            for number, request in enumerate((PLOTS.request, *OTHER_REQUESTS), 1):
                await chat.say(request, f"task{number}")
            while sum(map(len, web.hits.values())) < 2 * SITES:
                await asyncio.sleep(0.1)
            busy = await _replies(chat, "working now")
            for number in (1, 2, 3):
                await chat.say(f"/pause {number}")
            await asyncio.sleep(2)
            idle = await _replies(chat, "paused")
    return _figures("under load", busy, idle)


async def while_judging(rig):
    async with rig.serving(rig.sites(CARD_SITES, JUDGED_CARDS)) as web:
        environment = rig.environment(rig.folder(), web, messages_per_minute=100_000, max_cards=2 * JUDGED_CARDS)
        async with rig.chatting(environment) as chat:
            await chat.say(PLOTS.request, "task")
            await chat.wait_for("is finished")
            await asyncio.sleep(10)  # its file is being written
            idle = [await _timed(chat, "finished") for _ in range(REPLIES // 4)]
            started, busy = time.monotonic(), []
            await chat.say("/criteria 1 from 20,000 m²", "task")
            while not chat.has_heard("is judged again") and time.monotonic() < started + 600:
                busy.append(await _timed(chat, "Task 1", pause=0.15))
            seconds = time.monotonic() - started
    if not chat.has_heard("is judged again") or len(busy) < FEWEST_REPLIES:
        raise SystemExit(f"Too few replies came while the cards were judged: {chat.heard[-3:]}")
    detail = f"{JUDGED_CARDS:,} cards, with {len(busy)} replies meanwhile"
    return [*_figures("while judging", busy, idle), Figure("A change of criteria, in s", seconds, None, detail)]


def _figures(when, busy, idle):
    slow, usual = quantiles(busy, n=20)[-1], median(idle)
    return [
        Figure(f"Status {when} (p95), to idle", slow / usual, 5, f"{slow:.0f} ms; idle median {usual:.0f} ms"),
        Figure(f"Status {when} (p95), in ms", slow, 300, f"median {median(busy):.0f} ms"),
    ]


async def _replies(chat, state):
    return [await _timed(chat, state, tasks=3) for _ in range(REPLIES)]


async def _timed(chat, state, tasks=1, pause=0.4):
    """Milliseconds from a message to its answer, which must show so many tasks in this state."""
    await asyncio.sleep(pause)
    started = time.perf_counter()
    text = await chat.say("status")
    assert text.count(state) >= tasks, text
    return (time.perf_counter() - started) * 1000
