"""A message pauses wide crawls, but can't stop them."""

import asyncio

import pytest

from bot import priority


@pytest.fixture
def clock(monkeypatch):
    """The gate's time stands still, and a pause outlasts any test."""
    now = [0.0]
    monkeypatch.setattr(priority, "monotonic", lambda: now[0])
    monkeypatch.setattr(priority, "_PAUSE_SECONDS", 1000)
    return now


async def is_open(gate):
    waiting = asyncio.create_task(gate.wait())
    for _ in range(10):
        await asyncio.sleep(0)
    is_held = waiting.cancel()
    await asyncio.gather(waiting, return_exceptions=True)
    return not is_held


async def test_a_narrow_crawl_is_never_paused(clock):
    gate = priority.CrawlGate()
    gate.pause()
    assert await is_open(gate)


async def test_a_stream_of_messages_leaves_a_wide_crawl_half_of_the_time(clock):
    gate, states = priority.CrawlGate(), []
    with gate.wide_crawl():
        for clock[0] in range(0, 4000, 500):
            gate.pause()
            states.append(await is_open(gate))
    assert states == [False, False, True, True] * 2
