import asyncio
import json
import os
import signal
import socket

import pytest
import pytest_asyncio
from aiohttp import web

from bot.settings import Settings
from bot.web.access import parse_access
from bot.web.browser import chromium
from bot.web.browser import driver as browser_module
from bot.web.browser.driver import Browser
from bot.web.fetcher import FetchCause, Fetched, Fetcher
from tests.extraction.reading import read, values
from tests.server import Server

MISSING = chromium.why_missing(Settings(browser=True, chromium=None))
pytestmark = [pytest.mark.skipif(bool(MISSING), reason=str(MISSING)), pytest.mark.asyncio(loop_scope="module")]

DELAY = 0.02
SCRIPT = {"Content-Type": "text/javascript"}
OPEN_TO_ALL = {"Access-Control-Allow-Origin": "*"}
FILLER = f"<p>{'Land and farms for sale. ' * 10}</p>"


async def only_own_names(host):
    """The one name that resolves does so to an address that is not allowed."""
    if host != "inside.example":
        raise OSError(host)
    return ["127.0.0.2"]


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    """One Chromium for all, because it takes a second to start."""
    settings = Settings(allow_networks="127.0.0.1", site_delay=DELAY, max_page_bytes=100_000, browser_pages=2)
    async with Fetcher(settings, resolver=only_own_names) as fetcher, Browser(settings, fetcher) as browser:
        yield browser


@pytest_asyncio.fixture(loop_scope="module")
async def sites():
    servers, runners = [Server(), Server()], []
    for server in servers:
        runners.append(web.ServerRunner(web.Server(server.handle, handler_cancellation=True), shutdown_timeout=0.1))
        await runners[-1].setup()
        await web.TCPSite(runners[-1], "127.0.0.1", 0).start()
        server.url = f"http://127.0.0.1:{runners[-1].addresses[0][1]}"
    yield servers
    for runner in runners:
        await runner.cleanup()


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr("bot.web.browser.renderer.QUIET_SECONDS", 0.2)
    monkeypatch.setattr("bot.web.browser.renderer.EMPTY_SECONDS", 0.4)
    monkeypatch.setattr("bot.web.browser.renderer.RESTLESS_SECONDS", 30)


def app(script, markup=""):
    return f"""{markup}<div id=app></div><script>
        const show = text => app.insertAdjacentHTML("beforeend", text), filler = "{FILLER}";
        const text = (...asked) => fetch(...asked).then(answer => answer.text()).catch(() => "refused");
        (async () => {{ {script} }})()</script>"""


async def test_a_list_made_by_scripts_is_read_politely_and_its_scripts_are_fetched_once(browser, sites):
    site, _ = sites
    plots = [{"title": f"Meadow in Alcalá {number}", "price": 1000 * number} for number in range(1, 9)]
    site.redirect("/", "/plots/")
    site.reply(
        "/plots/",
        '<link rel=stylesheet href=a.css><img src=a.png><video src=a.mp4></video><script src="app.js"></script>',
    )
    code = """fetch("data", {method: "POST", body: "page=1"}).then(answer => answer.json()).then(plots =>
        document.body.innerHTML = plots.map(plot => `<article><h2><a href="${plot.price}">${plot.title}</a></h2>
            <p>Price: ${plot.price} EUR</p></article>`).join(""))"""
    site.reply("/plots/app.js", code, headers=SCRIPT)

    async def data(request):
        return web.json_response(plots if await request.text() == "page=1" else [])

    site.handlers["/plots/data"] = data
    page = await browser.render(site.url)
    assert page.url == f"{site.url}/plots/"
    assert values(read(page.text), ("title", "price")) == plots
    assert await browser.render(page.url) == page
    assert site.paths == ["/robots.txt", "/", "/plots/", "/plots/app.js", "/plots/data", "/plots/", "/plots/data"]
    assert min(site.gaps) >= DELAY
    assert all(request.headers["User-Agent"].startswith("Spadework/") for request in site.requests)


async def test_every_request_meets_the_fetchers_rules(browser, sites):
    site, other = sites
    for server in sites:
        server.reply("/robots.txt", "User-agent: *\nDisallow: /closed")
        server.reply("/closed", "closed", headers=OPEN_TO_ALL)
    other.reply("/shared", "shared", headers=OPEN_TO_ALL)
    other.reply("/own", "its own")
    site.reply("/large", "a" * 100_001)
    site.redirect("/to-closed", f"{other.url}/closed")
    site.redirect("/to-own", f"{other.url}/own")
    asked = [
        "/closed",
        "/to-closed",
        "/large",
        "http://inside.example/",
        "/to-own",
        f"{other.url}/own",
        f"{other.url}/shared",
    ]
    script = f"""text("/erase", {{method: "DELETE"}}); navigator.sendBeacon("/beacon"); open("/popup");
        text("{other.url}/act", {{method: "POST", headers: {{"Content-Type": "application/json"}}, body: "1"}});
        show(filler + await Promise.all({json.dumps(asked)}.map(url => text(url))))"""
    site.reply("/", app(script, f"<script src=/closed></script><iframe src={other.url}/closed></iframe>"))
    page = await browser.render(site.url)
    assert f"</p>{'refused,' * 6}shared<" in page.text
    assert set(site.paths) == {"/robots.txt", "/", "/to-closed", "/large", "/to-own"}
    assert "/closed" not in other.paths
    assert [request.method for request in other.requests if request.path == "/act"] == ["OPTIONS"]


async def test_chromium_itself_reaches_nothing(browser, sites):
    site, _ = sites
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        stream, datagram = (f"127.0.0.1:{listener.getsockname()[1]}" for listener in (tcp, udp))
        site.reply("/worker.js", f'new WebSocket("ws://{stream}")', headers=SCRIPT)
        site.reply("/slow", after=0.4)
        script = f"""new Worker("/worker.js"); new SharedWorker("/worker.js");
            navigator.serviceWorker.register("/worker.js");
            new EventSource("http://{stream}/events"); new WebTransport("https://{datagram}").ready.catch(() => 0);
            new WebSocket("ws://{stream}");
            const inner = app.appendChild(document.createElement("iframe")).contentWindow;
            await text("/slow"); show(filler + [typeof RTCPeerConnection, typeof inner.RTCPeerConnection])"""
        rules = json.dumps({"prefetch": [{"urls": [f"http://{stream}/next"]}]})
        hints = "".join(f"<link rel={hint} href=http://{stream}/hint>" for hint in ("preconnect", "prefetch"))
        site.reply("/", app(script, f"{hints}<script type=speculationrules>{rules}</script>"))
        assert "undefined,undefined" in (await browser.render(site.url)).text
        for listener, take in ((tcp, tcp.accept), (udp, lambda: udp.recv(1))):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                take()


async def test_a_sign_in_serves_its_own_site_and_no_other_page_or_frame(browser, sites):
    site, other = sites
    script = (
        f'text("{other.url}/count"); document.cookie = "seen=1"; await text("/data"); show(filler + document.cookie)'
    )
    site.reply("/", app(script, f"<iframe src={other.url}></iframe>"), headers={"Set-Cookie": "csrf=7"})
    other.reply("/", app(f'await text("{site.url}/borrowed"); show("Advert")'))
    page = await browser.render(site.url, parse_access(site.url, "cookie", "key=hidden"))
    cookies = {request.path: dict(request.cookies) for request in site.requests}
    assert cookies["/data"] == {"key": "hidden", "csrf": "7", "seen": "1"}
    assert "key" not in cookies["/borrowed"]
    assert not any("key" in request.cookies for request in other.requests)
    assert "csrf=7" in page.text
    assert "hidden" not in page.text


async def test_a_script_may_move_on_and_a_frame_may_hold_the_content(browser, sites):
    site, other = sites
    site.reply("/", '<script>location = "/moved"</script>')
    site.redirect("/moved", "/here")
    site.reply("/here", f"<iframe src={other.url}/list/></iframe>")
    other.reply("/list/", f"{FILLER}<a href=7>Meadow</a>")
    page = await browser.render(site.url)
    assert page.url == f"{site.url}/here"
    assert f'<a href="{other.url}/list/7">Meadow</a>' in page.text
    assert site.paths == ["/robots.txt", "/", "/moved", "/here"]


async def test_a_list_that_grows_when_scrolled_is_scrolled(browser, sites):
    site, _ = sites
    script = """let part = 0;
        const more = async () => show(`<div style="height: 2000px">${filler} Part ${++part}</div>`);
        more(); onscroll = () => part < 3 && more()"""
    site.reply("/", app(script))
    assert "Part 3" in (await browser.render(site.url)).text


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ('location = "/login"', FetchCause.LOGIN),
        ('text("/closed")', FetchCause.FORBIDDEN),
        ('show(filler); text("/busy")', FetchCause.THROTTLED),
        ("show(filler.repeat(500))", FetchCause.UNUSABLE),
    ],
)
async def test_a_page_that_cannot_be_shown_says_why(browser, sites, script, cause):
    site, _ = sites
    site.reply("/robots.txt", "User-agent: *\nDisallow: /closed")
    site.reply("/busy", status=429)
    site.reply("/", app(script))
    assert (await browser.render(site.url)).cause is cause


async def test_requests_are_limited(browser, sites, monkeypatch):
    monkeypatch.setattr("bot.web.browser.relay.MAX_REQUESTS", 5)
    site, _ = sites
    site.reply("/", app('show(filler); for (let n = 0; n < 20; n++) await text(n < 10 ? "/poll" : `/${n}`)'))
    assert isinstance(await browser.render(site.url), Fetched)
    assert site.paths[2:] == ["/poll", "/poll", "/poll", "/10", "/11"]


async def test_a_script_that_never_ends_is_ended(browser, sites, monkeypatch):
    monkeypatch.setattr(browser_module, "PAGE_SECONDS", 0.8)
    monkeypatch.setattr(browser_module, "GRACE_SECONDS", 0.5)
    site, _ = sites
    site.reply("/", app("for (;;);"))
    assert "did not finish" in (await browser.render(site.url)).detail


async def test_no_more_pages_are_open_than_allowed_and_a_cancelled_one_is_closed(browser, sites):
    site, other = sites
    site.reply("/", app(f'text("{other.url}/never")'))
    other.reply("/never", after=60)
    visits = [asyncio.create_task(browser.render(site.url)) for _ in range(3)]
    while "/never" not in other.paths or sum(len(c.pages) for c in browser._process.contexts) < 2:
        await asyncio.sleep(0.01)
    assert len(browser._process.contexts) == 2
    for visit in visits:
        visit.cancel()
    await asyncio.wait(visits)
    assert browser._process.contexts == []


async def test_a_crashed_browser_is_started_again(browser, sites):
    site, _ = sites
    site.reply("/stuck", app('text("/never")'))
    site.reply("/never", after=60)
    site.reply("/", FILLER)
    visit = asyncio.create_task(browser.render(f"{site.url}/stuck"))
    while "/never" not in site.paths:
        await asyncio.sleep(0.01)
    session = await browser._process.new_browser_cdp_session()
    processes = (await session.send("SystemInfo.getProcessInfo"))["processInfo"]
    os.kill(next(one["id"] for one in processes if one["type"] == "browser"), getattr(signal, "SIGKILL", 9))
    assert (await visit).cause is FetchCause.DOWN
    assert FILLER in (await browser.render(site.url)).text
