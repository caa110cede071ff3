"""Sites with no plain listing: sitemaps, linked files, scripts, sign-ins and other words."""

import pytest
from aiohttp import web

from bot.settings import Settings
from bot.web.browser.chromium import why_missing
from tests.pages import HEADING, listing, only_on, plot, serve_pages, site_of

APP = '<body><div id="root"></div><noscript>Enable JavaScript.</noscript><script src="/app.js"></script></body>'


def front_page(links=""):
    return f"<html><body><main><h1>{HEADING}</h1><p>We have sold land here for years.</p>{links}</main></body></html>"


def serve_sitemap(server, paths):
    entries = "".join(f"<url><loc>{server.url}{path}</loc></url>" for path in paths)
    server.reply("/sitemap.xml", f"<urlset>{entries}</urlset>", headers={"Content-Type": "application/xml"})


async def test_a_site_with_no_listing_is_read_through_its_sitemap(bot, server):
    server.reply("/", front_page())
    for number in range(15):
        facts = f"<li>Price: {90 + number},000 €</li><li>Area: {2 + number} ha</li><li>Location: Getafe, Madrid</li>"
        server.reply(f"/land-plot-{number}", f"<main><h1>Land plot {number}</h1><ul>{facts}</ul></main>")
    posts = [f"/post-{number}" for number in range(60)]
    for path in posts:
        server.reply(path, "<main><h1>A day out</h1><p>It rained.</p></main>")
    serve_sitemap(server, ["/privacy", *posts, *(f"/land-plot-{number}" for number in range(15))])
    bot.web.sites[0].url = server.url  # so that the search finds it
    await bot.find()
    source = (await bot.sources())[site_of(server)]
    assert (source["items read"], source["status"]) == (15, "read in part")
    assert "/privacy" not in server.paths and len(server.paths) < 35


async def test_a_sitemap_is_left_alone_where_there_is_a_listing(bot, server):
    server.reply("/", front_page('<a href="/plots">Land plots for sale</a>'))
    server.reply("/plots", listing(map(plot, range(3))))
    assert "3 matches" in (await bot.find(only_on(server))).text and "/sitemap.xml" not in server.paths


async def test_a_linked_file_is_read_under_its_pages_heading(bot, server):
    server.reply("/", front_page('<a href="/files/2026.csv">Download</a> <a href="/privacy.pdf">Privacy policy</a>'))
    rows = "Our list\n\nName;Price;Area\nLot A;100.000 €;12.000 m²\nLot B;80.000 €;2 ha\nLot C;5.000 €;900 m²\n"
    server.reply("/files/2026.csv", rows, headers={"Content-Type": "text/csv; charset=utf-8"})
    await bot.find(only_on(server))
    statuses = {row["title"]: row["status"] for row in await bot.rows()}
    assert statuses == {"Lot A": "matches", "Lot B": "matches", "Lot C": "doesn't match"}
    assert "/privacy.pdf" not in server.paths


async def test_a_file_that_cannot_be_read_is_not_taken_for_an_empty_site(bot, server):
    server.reply("/", front_page('<a href="/plots.pdf">Land plots</a>'))
    server.reply("/plots.pdf", b"%PDF-1.4 broken", headers={"Content-Type": "application/pdf"})
    await bot.find(only_on(server))
    assert (await bot.sources())[site_of(server)]["status"] == "unreadable"


async def test_without_a_browser_a_scripted_page_is_said_to_need_one(new_bot, server):
    server.reply("/", APP)
    bot = await new_bot(browser=False)
    assert "Needs a browser" in (await bot.find(only_on(server))).text


@pytest.mark.skipif(bool(why_missing(Settings())), reason="needs Chromium")
async def test_a_scripted_listing_is_rendered(bot, server):
    server.reply("/", APP)
    script = "fetch('/part').then(r => r.text()).then(t => { document.getElementById('root').innerHTML = t })"
    server.reply("/app.js", script, headers={"Content-Type": "text/javascript"})
    server.reply("/part", listing(map(plot, range(4))))
    assert "4 matches" in (await bot.find(only_on(server))).text


class Members:
    def __init__(self, server, outside=""):
        self.wanted, self._outside = ("Cookie", "session=s3cr3t-value"), outside
        server.handlers["/"] = self.handle

    async def handle(self, request):
        if request.headers.get(self.wanted[0]) != self.wanted[1]:
            return web.Response(status=401)
        items = [plot(number, price=f"{100 + number},000 €") for number in range(3)]
        items[2] = plot(2, price="").replace("/item/2", f"{self._outside}/item/2")
        return web.Response(text=listing(items), content_type="text/html")


async def sign_in(bot, server, value, kind="cookie"):
    await bot.say(f"/access {server.url} {kind}", chat="team")
    await bot.press("Enter secret", chat="team", forms=True)
    return await bot.submit(value, chat="team")


async def test_a_sign_in_goes_to_its_site_alone_and_shows_when_it_stops_working(bot, server, new_server):
    outside = await new_server()
    site = Members(server, outside.url)
    assert "1 login needed" in (await bot.find(only_on(server, outside))).text
    assert "name=value" in await sign_in(bot, server, "no cookie at all")
    assert "is stored" in await sign_in(bot, server, "session=s3cr3t-value")
    assert "3 matches" in (await bot.find("continue")).text
    assert outside.requests and not any("Cookie" in request.headers for request in outside.requests)
    assert "(cookie): verified" in await bot.say("/access")
    bot.advance(16 * 60)
    assert "not verified" in await bot.say("/access")
    site.wanted = ("Authorization", "Basic YW5hOnB3")
    assert "sign-in does not work" in (await bot.find(only_on(server))).text
    assert "login needed" in await bot.say("/access") and "does not work" in await bot.say("/problems")
    await sign_in(bot, server, "ana:pw", "basic")
    assert "3 matches" in (await bot.find("/continue 2")).text and "No open" in await bot.say("/problems")
    assert "none" in await bot.say("/secret") and "is deleted" in await bot.say(f"/access {server.url} off")
    stored = b"".join(file.read_bytes() for file in bot.home.glob("spadework.db*"))
    assert b"s3cr3t" not in stored and "s3cr3t" not in str(bot.shown)


async def test_visitors_and_other_agents_get_no_sign_in(bot, server):
    Members(server)
    await sign_in(bot, server, "session=s3cr3t-value")
    await bot.say("/visitors on")
    assert "1 login needed" in (await bot.find(only_on(server), "telegram:7")).text
    await bot.say("/agent new other")
    await bot.say("/agent use other")
    assert "1 login needed" in (await bot.find(only_on(server))).text
    assert "Only an admin" in await bot.say("/access example.com cookie a=b", "ana") and bot.receipt.erase


@pytest.mark.parametrize(
    "words", ["also called quinta, tontti", "They're also known as Tontti or quinta.", "aka tontti/quinta"]
)
async def test_other_words_judge_the_cards_again(bot, server, words):
    titles = [
        "Tontti Getafe",
        "Quintas al sur",
        "Big land plot",
        "Wet land plot",
        "Dry land plot",
        "Casa con quinta",
        "Kohde 4",
    ]
    serve_pages(server, lambda page: listing((plot(n, title=each) for n, each in enumerate(titles)), heading="Madrid"))
    assert "3 matches" in (await bot.find(only_on(server))).text
    fetched = len(server.requests)
    said = await bot.say(words)
    assert "Also called: " in said and "5 matches" in said and len(server.requests) == fetched
    assert {row["title"] for row in await bot.rows() if row["status"] == "matches"} == set(titles[:5])


async def test_another_label_has_the_sites_read_again(bot, server):
    items = [
        plot(n, area=f"{20_000 + n}").replace("Area", "Koko").replace("<li>Price", "<li>Nro: 7</li><li>Price")
        for n in range(3)
    ]
    serve_pages(server, lambda page: listing(items))
    await bot.find(only_on(server, request="Find land plots in Madrid. I need the area and a link"))
    assert {row["area"] for row in await bot.rows()} == {""}
    await bot.find("the area is also called koko")
    assert {row["area"] for row in await bot.rows()} == {"20000", "20001", "20002"}
