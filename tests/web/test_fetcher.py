import asyncio
import gzip
import tracemalloc

import pytest
from aiohttp import web

from bot.extraction.documents import CSV, PDF, XLSX
from bot.settings import Settings
from bot.web import sites
from bot.web.addresses import site_of
from bot.web.fetcher import FetchCause, Fetched, Fetcher, FetchFailed


async def test_a_page_comes_with_its_final_address_and_in_its_own_charset(server, fetcher):
    server.redirect("/old", "new?utm_source=x#top")
    server.reply("/new", '<meta charset="windows-1252">Alcalá 5 €'.encode("cp1252"))
    page = await fetcher.fetch(f"{server.url}/old")
    assert page == Fetched(f"{server.url}/new?utm_source=x", '<meta charset="windows-1252">Alcalá 5 €')


@pytest.mark.parametrize(
    ("status", "cause"),
    {
        401: FetchCause.LOGIN,
        403: FetchCause.BLOCKED,
        451: FetchCause.BLOCKED,
        404: FetchCause.MISSING,
        410: FetchCause.MISSING,
        400: FetchCause.MISSING,
        500: FetchCause.DOWN,
        503: FetchCause.DOWN,
        304: FetchCause.UNUSABLE,
    }.items(),
)
async def test_each_status_has_its_cause_after_one_try(server, fetcher, status, cause):
    server.reply("/", status=status)
    assert await fetcher.fetch(server.url) == FetchFailed(cause, f"answered {status}")
    assert server.paths == ["/robots.txt", "/"]


@pytest.mark.parametrize("target", ["/account/login?next=/", "/users/sign_in", "/wp-login.php", "/es/iniciar-sesion/"])
async def test_a_redirect_to_a_sign_in_page_is_not_followed(server, fetcher, target):
    server.redirect("/", target)
    assert (await fetcher.fetch(server.url)).cause is FetchCause.LOGIN
    assert server.paths == ["/robots.txt", "/"]


async def test_a_word_that_only_looks_like_login_is_followed(server, fetcher):
    server.redirect("/", "/blogin/login-lane-plots")
    server.reply("/blogin/login-lane-plots")
    assert isinstance(await fetcher.fetch(server.url), Fetched)


@pytest.mark.parametrize("target", ["/", "http://[broken", "mailto:a@example.com", "http://127.0.0.1:port/", ""])
async def test_a_redirect_that_leads_nowhere_is_unusable(server, new_fetcher, target):
    server.redirect("/", target)
    assert (await new_fetcher(max_redirects=2).fetch(server.url)).cause is FetchCause.UNUSABLE
    assert server.paths.count("/") <= 3


@pytest.mark.parametrize("url", ["", "plots", "http://", "http://[", "ftp://example.com/"])
async def test_a_malformed_address_is_unusable(fetcher, url):
    assert (await fetcher.fetch(url)).cause is FetchCause.UNUSABLE


@pytest.mark.parametrize(
    "headers", [{"Content-Type": "image/png"}, {"Content-Encoding": "gzip"}, {"Content-Encoding": "br"}]
)
async def test_a_body_that_is_not_html_is_unusable(server, fetcher, headers):
    server.reply("/", b"PNG", headers=headers)
    assert (await fetcher.fetch(server.url)).cause is FetchCause.UNUSABLE


@pytest.mark.parametrize("compressed", [False, True])
async def test_the_size_limit_is_exact(server, new_fetcher, compressed):
    for size in (1000, 1001):
        body = gzip.compress(b"a" * size) if compressed else b"a" * size
        server.reply(f"/{size}", body, headers={"Content-Encoding": "gzip"} if compressed else {})
    fetcher = new_fetcher(max_page_bytes=1000)
    assert (await fetcher.fetch(f"{server.url}/1000")).text == "a" * 1000
    assert (await fetcher.fetch(f"{server.url}/1001")).cause is FetchCause.UNUSABLE


async def test_a_compression_bomb_is_never_inflated(server, new_fetcher):
    server.reply("/", gzip.compress(bytes(40_000_000)), headers={"Content-Encoding": "gzip"})
    fetcher = new_fetcher(max_page_bytes=100_000)
    await fetcher.fetch(f"{server.url}/warm-up")
    tracemalloc.start()
    result = await fetcher.fetch(server.url)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert result.cause is FetchCause.UNUSABLE
    assert peak < 5_000_000


async def test_a_trickle_of_bytes_ends_at_the_time_limit(server, new_fetcher):
    async def trickle(request):
        response = web.StreamResponse(headers={"Content-Type": "text/html"})
        await response.prepare(request)
        while True:
            await response.write(b"a")
            await asyncio.sleep(0.02)

    server.handlers["/"] = trickle
    assert await new_fetcher(fetch_timeout=0.3).fetch(server.url) == FetchFailed(FetchCause.DOWN, "no answer in 0.3 s")


async def test_it_names_itself_and_sends_no_credentials(new_server, new_fetcher, monkeypatch, tmp_path):
    server, proxy = await new_server(), await new_server()
    (tmp_path / "netrc").write_text("default login ana password secret")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    monkeypatch.setenv("http_proxy", proxy.url)
    monkeypatch.setenv("no_proxy", "")
    with_password = server.url.replace("//", "//ana:secret@")
    server.redirect("/", f"{with_password}/next")
    server.reply("/next")
    page = await new_fetcher(contact="mailto:ops@example.com").fetch(with_password)
    assert page.url == f"{server.url}/next"
    assert proxy.requests == []
    for request in server.requests:
        assert "Authorization" not in request.headers
        assert request.headers["User-Agent"].startswith("Spadework/")
        assert request.headers["User-Agent"].endswith(" (+mailto:ops@example.com)")


async def test_a_cookie_set_on_the_way_comes_back(server, fetcher):
    server.reply("/", status=302, headers={"Location": "/next", "Set-Cookie": "language=es"})
    await fetcher.fetch(server.url)
    assert server.requests[-1].cookies == {"language": "es"}


@pytest.mark.parametrize("charset", ["utf-8", "latin-1"])
async def test_a_cookie_with_an_accent_comes_back_byte_for_byte(stack, fetcher, charset):
    cookie, heads = "town=Alcalà".encode(charset), []

    async def answer(reader, writer):
        heads.append(await reader.readuntil(b"\r\n\r\n"))
        writer.write(b"HTTP/1.1 200 OK\r\nConnection: close\r\nSet-Cookie: " + cookie + b"; Path=/\r\n\r\n")
        writer.close()

    server = await stack.enter_async_context(await asyncio.start_server(answer, "127.0.0.1", 0))
    assert isinstance(await fetcher.fetch(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/"), Fetched)
    assert b"\r\nCookie: " + cookie + b"\r\n" in heads[-1]


@pytest.fixture
def named_fetcher(stack):
    """To which every name is this machine."""

    async def resolver(host):
        return ["127.0.0.1"]

    return stack.push_async_exit(Fetcher(Settings(allow_networks="127.0.0.1", site_delay=0), resolver=resolver))


def on_host(server, host):
    return server.url.replace("127.0.0.1", host)


@pytest.mark.parametrize("sibling", ["id.example.org", "auth.example.org"])
async def test_a_cookie_hop_through_a_sibling_is_no_sign_in(server, named_fetcher, sibling):
    page, hop = on_host(server, "www.example.org") + "/list", on_host(server, sibling)

    async def listing(request):
        if "visitor" not in request.cookies:
            raise web.HTTPFound(f"{hop}/authorize?type=cookie")
        return web.Response(text="plots", content_type="text/html")

    server.handlers["/list"] = listing
    server.redirect("/authorize", "/transit")
    server.reply("/transit", status=302, headers={"Location": page, "Set-Cookie": "visitor=1; Domain=example.org"})
    assert await named_fetcher.fetch(page, sites=frozenset([site_of(page)])) == Fetched(page, "plots")


@pytest.mark.parametrize("then", ["", "/ask", "/login"])
async def test_a_hop_that_does_not_come_back_is_a_sign_in(server, named_fetcher, then):
    server.redirect("/", on_host(server, "id.example.org") + "/oauth2/authorize")
    server.reply("/oauth2/authorize", status=302 if then else 200, headers={"Location": then})
    server.reply("/ask")
    assert (await named_fetcher.fetch(on_host(server, "example.org"))).cause is FetchCause.LOGIN


async def test_no_cookie_passes_between_owners_who_share_a_suffix(server, named_fetcher):
    server.reply("/", headers={"Set-Cookie": "visitor=1; Domain=co.uk"})
    await named_fetcher.fetch(on_host(server, "one.co.uk"))
    await named_fetcher.fetch(on_host(server, "other.co.uk"))
    assert not server.requests[-1].cookies


def connection_of(request):
    return request.protocol


async def test_release_closes_the_connection_and_remembers_the_rest(server, new_fetcher):
    server.reply("/")
    fetcher = new_fetcher(site_delay=0.1)
    await fetcher.fetch(server.url)
    await fetcher.fetch(server.url)
    await fetcher.release(site_of(server.url))
    await fetcher.release("never.seen.example")
    await fetcher.fetch(server.url)
    _, first, second, third = map(connection_of, server.requests)
    assert first is second is not third
    assert first.transport is None
    assert min(server.gaps) >= 0.1


async def test_release_does_not_break_another_callers_request(server, fetcher):
    server.reply("/", after=0.1)
    fetching = asyncio.create_task(fetcher.fetch(server.url))
    while "/" not in server.paths:
        await asyncio.sleep(0.005)
    await fetcher.release(site_of(server.url))
    assert isinstance(await fetching, Fetched)


async def test_connections_and_remembered_sites_are_bounded(new_server, new_fetcher, monkeypatch):
    monkeypatch.setattr(sites, "REMEMBERED_SITES", 4)
    fetcher = new_fetcher(sites_at_once=2)
    servers = [await new_server() for _ in range(8)]
    for server in servers:
        server.reply("/")
        assert isinstance(await fetcher.fetch(server.url), Fetched)
    still_open = [server for server in servers if connection_of(server.requests[-1]).transport]
    assert still_open == servers[-2:]
    assert len(fetcher._sites._sites) <= 4


@pytest.mark.parametrize(
    ("path", "headers", "media_type"),
    [
        ("/list", {"Content-Type": "application/PDF; x=1"}, PDF),
        ("/list.CSV", {"Content-Type": "application/vnd.ms-excel"}, CSV),
        ("/get", {"Content-Type": "binary/octet-stream", "Content-Disposition": 'attachment; filename="a.xlsx"'}, XLSX),
    ],
)
async def test_a_document_comes_as_it_was_sent(server, fetcher, path, headers, media_type):
    server.reply(path, b"Alcal\xe1", headers=headers)
    assert await fetcher.fetch(server.url + path) == Fetched(server.url + path, "", b"Alcal\xe1", media_type)
