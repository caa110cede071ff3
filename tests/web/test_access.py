import logging

import pytest

from bot.web.access import parse_access
from bot.web.fetcher import FetchCause, Fetched
from bot.web.request import Request

SECRETS = {"cookie": "key=hidden", "basic": "ana:hidden"}


def signed(server):
    return [r.path for r in server.requests if "Authorization" in r.headers or "Cookie" in r.headers]


@pytest.fixture(params=SECRETS)
def access(request, server):
    return parse_access(server.url, request.param, SECRETS[request.param])


async def test_it_goes_to_its_sites_pages_and_to_no_robots_txt_or_log(server, fetcher, access, caplog):
    caplog.set_level(logging.DEBUG)
    server.redirect("/", "/list")
    server.reply("/list")
    assert isinstance(await fetcher.fetch(server.url, access), Fetched)
    assert signed(server) == ["/", "/list"]
    assert access.header_value in server.requests[-1].headers[access.header_name]
    assert access.header_value not in caplog.text + repr(access) + repr(Request(server.url, 1, access))


async def test_it_stays_behind_when_a_redirect_leaves_the_site_even_if_it_returns(server, new_server, fetcher, access):
    other = await new_server()
    server.redirect("/", f"{other.url}/away")
    other.redirect("/away", f"{server.url}/back")
    await fetcher.fetch(server.url, access)
    await fetcher.fetch(f"{other.url}/away", access)
    assert server.paths.count("/back") == 2
    assert (signed(server), signed(other)) == (["/"], [])


async def test_cookies_earned_by_a_sign_in_are_not_lent_to_other_callers(server, fetcher, access):
    server.reply("/", headers={"Set-Cookie": "key=renewed"})
    await fetcher.fetch(server.url, access)
    await fetcher.fetch(f"{server.url}/again", access)
    assert server.requests[-1].cookies == {"key": "renewed"}
    await fetcher.fetch(f"{server.url}/anonymous")
    assert signed(server) == ["/", "/again"]


async def test_a_sign_in_that_stopped_working_is_a_login_failure(server, fetcher, access):
    server.reply("/", status=401)
    assert (await fetcher.fetch(server.url, access)).cause is FetchCause.LOGIN


@pytest.mark.parametrize(
    ("url", "covered"),
    {
        "https://land.example/a": True,
        "https://WWW.land.example/": True,
        "http://land.example/": False,
        "https://land.example:8443/": False,
        "https://files.land.example/": False,
        "https://land.example.other.example/": False,
        "https://land.example@other.example/": False,
    }.items(),
)
def test_a_bare_host_covers_that_host_over_https(url, covered):
    assert parse_access("land.example", "cookie", "Cookie: a=1;b=2;").covers(url) is covered


def test_it_is_withheld_once_a_redirect_drops_https():
    request = Request("https://land.example/", 1, parse_access("http://land.example", "basic", "ana:hidden"))
    assert request.sign_in
    assert not request.redirected("http://land.example/", 302).sign_in


@pytest.mark.parametrize(
    ("site", "kind", "secret", "advice"),
    [
        ("not a host", "cookie", "a=hidden", "host or address"),
        ("land.example", "cookie", "hidden", "name=value"),
        ("land.example", "cookie", "a=hidden\r\nHost: b", "one line"),
        ("land.example", "cookie", "a=" + "hidden" * 2000, "longer than"),
        ("land.example", "basic", "hidden", "user:password"),
    ],
    ids=lambda value: value[:16],
)
def test_a_malformed_sign_in_is_refused_without_quoting_it(site, kind, secret, advice):
    with pytest.raises(ValueError, match=advice) as refusal:
        parse_access(site, kind, secret)
    assert "hidden" not in str(refusal.value)
