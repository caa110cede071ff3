import asyncio

import pytest

from bot.web import pacing
from bot.web.fetcher import FetchCause, Fetched
from bot.web.pacing import retry_after_seconds


async def test_callers_take_turns_with_a_gap_after_each_request(server, new_fetcher):
    server.redirect("/old", "/")
    server.reply("/")
    fetcher = new_fetcher(site_delay=0.05)
    pages = await asyncio.gather(*(fetcher.fetch(f"{server.url}/old") for _ in range(3)))
    assert all(isinstance(page, Fetched) for page in pages)
    assert len(server.requests) == 7
    assert min(server.gaps) >= 0.05


async def test_requests_to_a_site_never_overlap(server, fetcher):
    server.reply("/", after=0.05)
    await asyncio.gather(*(fetcher.fetch(server.url) for _ in range(3)))
    assert min(server.gaps[1:]) >= 0.045


async def test_a_stalled_site_holds_up_no_other(new_server, fetcher):
    stalled, sound = await new_server(), await new_server()
    stalled.reply("/robots.txt", after=60)
    sound.reply("/")
    waiting = asyncio.create_task(fetcher.fetch(stalled.url))
    assert isinstance(await fetcher.fetch(sound.url), Fetched)
    assert not waiting.done()
    waiting.cancel()


@pytest.mark.parametrize(("site_delay", "crawl_delay"), [(0.01, 0.1), (0.1, 0.01)])
async def test_the_longer_of_the_two_delays_holds(server, new_fetcher, site_delay, crawl_delay):
    server.reply("/robots.txt", f"User-agent: *\nCrawl-delay: {crawl_delay}")
    fetcher = new_fetcher(site_delay=site_delay)
    await fetcher.fetch(server.url)
    await fetcher.fetch(server.url)
    assert min(server.gaps) >= 0.1


@pytest.mark.parametrize("status", [429, 503])
async def test_a_long_retry_after_sends_every_caller_away(server, fetcher, status):
    server.reply("/", status=status, headers={"Retry-After": "120"})
    first, second = await asyncio.gather(fetcher.fetch(server.url), fetcher.fetch(f"{server.url}/other"))
    assert (first.cause, first.retry_after) == (FetchCause.THROTTLED, 120)
    assert second.cause is FetchCause.LATER
    assert 100 < second.retry_after <= 120
    assert server.paths == ["/robots.txt", "/"]


async def test_a_short_retry_after_is_waited_out(server, fetcher):
    server.reply("/busy", status=429, headers={"Retry-After": "0.2"})
    server.reply("/")
    await fetcher.fetch(f"{server.url}/busy")
    assert isinstance(await fetcher.fetch(server.url), Fetched)
    assert server.gaps[-1] >= 0.2


async def test_a_bare_429_still_earns_a_pause(server, fetcher):
    server.reply("/", status=429)
    result = await fetcher.fetch(server.url)
    assert (result.cause, result.retry_after) == (FetchCause.THROTTLED, 10)


async def test_redirects_on_a_slow_site_go_on_where_they_stopped(server, fetcher, monkeypatch):
    monkeypatch.setattr(pacing, "LONGEST_WAIT", 0.05)
    server.reply("/robots.txt", "User-agent: *\nCrawl-delay: 0.15")
    server.redirect("/old", "/new")
    server.reply("/new")
    for _ in range(3):
        result = await fetcher.fetch(f"{server.url}/old")
        await asyncio.sleep(getattr(result, "retry_after", 0))
    assert result.url == f"{server.url}/new"
    assert server.paths == ["/robots.txt", "/old", "/new"]


@pytest.mark.parametrize("stalled", ["/robots.txt", "/"])
async def test_a_cancelled_fetch_frees_the_site_and_still_counts(server, new_fetcher, stalled):
    server.reply(stalled, after=60)
    fetcher = new_fetcher(site_delay=0.1)
    callers = [asyncio.create_task(fetcher.fetch(server.url)) for _ in range(2)]
    while stalled not in server.paths:
        await asyncio.sleep(0.005)
    for caller in callers:
        caller.cancel()
    await asyncio.wait(callers)
    assert all(caller.cancelled() for caller in callers)

    server.reply("/robots.txt", "")
    server.reply("/")
    assert isinstance(await fetcher.fetch(server.url), Fetched)
    assert min(server.gaps) >= 0.1


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        ("30", 30),
        ("Wed, 21 Oct 2015 07:29:30 GMT", 90),
        ("Wed Oct 21 07:29:30 2015", 90),
        ("Wed, 21 Oct 2015 07:00:00 GMT", 0),
        ("9" * 30, 24 * 3600),
        *[(junk, None) for junk in ("", "soon", "-5", "nan", "²")],
    ],
)
def test_retry_after_is_seconds_or_a_date_by_the_servers_clock(header, seconds):
    assert retry_after_seconds(header, "Wed, 21 Oct 2015 07:28:00 GMT") == seconds


async def test_cancelling_at_any_moment_never_wedges_a_site(server, new_fetcher):
    server.reply("/", headers={"Connection": "close"})
    fetcher = new_fetcher(fetch_timeout=2)
    await fetcher.fetch(server.url)
    for steps in [*range(20)] * 12:
        fetching = asyncio.create_task(fetcher.fetch(server.url))
        for _ in range(steps):
            await asyncio.sleep(0)
        while fetching.cancel():
            await asyncio.sleep(0)
    assert isinstance(await fetcher.fetch(server.url), Fetched)
