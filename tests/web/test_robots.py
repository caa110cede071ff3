import pytest

from bot.web import robots
from bot.web.fetcher import FetchCause, Fetched
from bot.web.robots import Robots, RobotsCache

CLOSED = "User-agent: *\nDisallow: /"


async def test_our_own_group_is_obeyed_even_after_a_byte_order_mark(server, fetcher):
    server.reply("/robots.txt", f"\ufeffUser-agent: spadework\nDisallow: /a\nAllow: /a/open\n\n{CLOSED}")
    server.reply("/a/open")
    assert (await fetcher.fetch(f"{server.url}/a/shut")).cause is FetchCause.FORBIDDEN
    assert (await fetcher.fetch(f"{server.url}/b/../a/shut")).cause is FetchCause.FORBIDDEN
    assert isinstance(await fetcher.fetch(f"{server.url}/a/open"), Fetched)
    assert server.paths == ["/robots.txt", "/a/open"]


@pytest.mark.parametrize("status", [401, 403, 404])
async def test_a_client_error_means_no_rules(server, fetcher, status):
    server.reply("/robots.txt", CLOSED, status=status)
    server.reply("/")
    assert isinstance(await fetcher.fetch(server.url), Fetched)


async def test_nothing_is_fetched_while_the_rules_are_unreachable(server, fetcher):
    server.reply("/robots.txt", status=500)
    server.reply("/")
    assert (await fetcher.fetch(server.url)).cause is FetchCause.DOWN
    assert server.paths == ["/robots.txt"]
    server.reply("/robots.txt", "")
    assert isinstance(await fetcher.fetch(server.url), Fetched)


async def test_a_429_is_not_taken_for_permission(server, fetcher):
    server.reply("/robots.txt", status=429)
    assert (await fetcher.fetch(server.url)).cause is FetchCause.THROTTLED
    assert server.paths == ["/robots.txt"]


async def test_a_redirect_is_held_to_the_rules_of_the_site_it_leads_to(new_server, fetcher):
    first, second = await new_server(), await new_server()
    first.redirect("/", f"{second.url}/page")
    second.reply("/robots.txt", CLOSED)
    assert (await fetcher.fetch(first.url)).cause is FetchCause.FORBIDDEN
    assert second.paths == ["/robots.txt"]


async def test_rules_may_live_on_another_site(new_server, fetcher):
    first, second = await new_server(), await new_server()
    first.redirect("/robots.txt", f"{second.url}/robots.txt")
    second.reply("/robots.txt", CLOSED)
    assert (await fetcher.fetch(first.url)).cause is FetchCause.FORBIDDEN
    assert (await fetcher.fetch(second.url)).cause is FetchCause.FORBIDDEN
    assert first.paths == second.paths == ["/robots.txt"]


async def test_endless_redirects_mean_no_rules(server, fetcher):
    server.redirect("/robots.txt", "/robots.txt")
    server.reply("/")
    assert isinstance(await fetcher.fetch(server.url), Fetched)


async def test_a_huge_file_is_read_up_to_the_last_whole_line_in_the_limit(server, fetcher):
    start, cut = "User-agent: *\nDisallow: /early\n", "\nDisallow: /"
    server.reply("/robots.txt", start.ljust(robots.MAX_BYTES - len(cut), "#") + cut + "late\n")
    server.reply("/")
    assert (await fetcher.fetch(f"{server.url}/early")).cause is FetchCause.FORBIDDEN
    assert isinstance(await fetcher.fetch(server.url), Fetched)


async def test_old_rules_are_asked_for_again(server, fetcher, monkeypatch):
    monkeypatch.setattr(robots, "LIFETIME", 0)
    server.reply("/")
    assert isinstance(await fetcher.fetch(server.url), Fetched)
    server.reply("/robots.txt", CLOSED)
    assert (await fetcher.fetch(server.url)).cause is FetchCause.FORBIDDEN


def test_a_full_cache_forgets_the_least_recently_used(monkeypatch):
    monkeypatch.setattr(robots, "CACHE_BYTES", 2 * robots.LEAST_WEIGHT)
    cache = RobotsCache()
    cache.put("a", Robots())
    cache.put("b", Robots())
    cache.get("a")
    cache.put("c", Robots())
    assert [origin for origin in "abc" if cache.get(origin)] == ["a", "c"]
