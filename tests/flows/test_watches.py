import hashlib
from collections import Counter
from random import Random

import pytest
from aiohttp import web

from adapters.demo.pages import Pages
from adapters.demo.world import DemoLayout, Plot, Trouble
from tests.harness import sheet_rows
from tests.pages import listing, only_on, plot, site_of
from tests.spreadsheets import exported, file_of, send, table_in

DAY = 86_400
UNDER_450 = "Find land plots for sale in Madrid, under 450,000 €. I need the price, the area and a link"


class Shop:
    """A listing, three items a page, that a test can change. It answers conditional requests."""

    def __init__(self, server, count=4):
        self.server, self.prices, self.statuses = server, dict.fromkeys(range(1, count + 1), "120,000 €"), []
        self.broken = {}
        server.handlers["/"] = self._page

    async def _page(self, request):
        page, numbers = int(request.query.get("page", 1)), list(self.prices)
        items = [plot(number, self.prices[number]) for number in numbers[3 * page - 3 : 3 * page]]
        text = listing(items, f"/?page={page + 1}" if numbers[3 * page :] else None)
        tag = f'"{hashlib.sha256(text.encode()).hexdigest()[:12]}"'
        self.statuses.append(self.broken.get(page) or (304 if request.headers.get("If-None-Match") == tag else 200))
        return web.Response(status=self.statuses[-1], text=text, content_type="text/html", headers={"ETag": tag})


async def watch(bot, request=None, sentence="watch this"):
    await bot.find(request)
    card = await bot.say(sentence)
    assert "has started" in await bot.press("Confirm and start")
    return card


async def next_run(bot):
    before = len(bot.shown)
    await bot.work(most=200, within=max(min(bot.jobs)[0] - bot.now(), 0) + 3600)
    return bot.shown[before:]


async def test_unchanged_sites_give_silence_and_one_new_listing_gives_one_message(bot, server):
    shop = Shop(server, 6)
    assert "every day at 09:00" in await watch(bot, only_on(server))
    edits = sum(shown.edits for shown in bot.shown)
    shop.statuses.clear()
    for _ in range(3):
        assert await next_run(bot) == []
    assert shop.statuses == [304] * 6
    assert sum(shown.edits for shown in bot.shown) == edits
    assert (await bot.say("/schedules 1 history")).count("done. No change.") == 3

    shop.prices = {7: "99,000 €"} | shop.prices
    (alert,) = await next_run(bot)
    assert "1 new." in alert.text
    assert f"Land plot 7: price 99,000 EUR; area 20,959 m².\n{server.url}/item/7" in alert.text
    assert alert.text.count("•") == 1
    assert await next_run(bot) == []


async def test_a_price_that_falls_under_the_limit_gives_one_alert_with_both_prices(bot, server):
    shop = Shop(server, 3)
    shop.prices |= {2: "500,000 €", 3: "900,000 €"}
    await watch(bot, only_on(server, request=UNDER_450))
    shop.prices |= {2: "400,000 €", 3: "800,000 €"}
    (alert,) = await next_run(bot)
    assert "Land plot 2: price 500,000 EUR → 400,000 EUR. It now matches." in alert.text
    assert "plot 3" not in alert.text
    assert Counter(row["status"] for row in await bot.rows()) == {"matches": 2, "doesn't match": 1}
    assert await next_run(bot) == []

    shop.prices[2] = "460,000 €"
    (alert,) = await next_run(bot)
    assert "400,000 EUR → 460,000 EUR. It no longer matches." in alert.text


async def test_a_watch_reports_exactly_what_was_changed_on_a_whole_web(new_bot, new_web):
    demo = await new_web(sites=10)
    bot = await new_bot(web=demo)
    await watch(bot)
    searches = sum(request.path.startswith("/search") for request in demo.requests)
    *sound, down, down_too = demo.sites
    down.trouble = down_too.trouble = Trouble.DOWN

    listed = [(site, *pair) for site in sound for pair in site.plots.items()]
    chosen = Random(1).sample(
        [each for each in listed if each[2].wanted and each[2].price and not each[2].links[1:]], 40
    )
    expected = []
    for _, _, repriced in chosen[:20]:
        expected.append(("changed", repriced.links[0], f"{repriced.price:,} EUR → {repriced.price + 1500:,} EUR"))
        repriced.price += 1500
    for number, (site, reference, removed) in enumerate(chosen[20:]):
        del site.plots[reference]
        host = sound[number % len(sound)]
        host.plots = {number: Plot("plot", "Brunete", "Madrid", 200_000 + 3100 * number, 70_000 + number)} | host.plots
        expected += [("gone", removed.links[0], None), ("new", host.url + Pages(host).item_path(number), None)]
    assert {site.layout for site, _, _ in chosen[:20]} == set(DemoLayout)

    (alert,) = await next_run(bot)
    assert "20 new, 20 changed, 20 gone." in alert.text
    assert all(site.url.removeprefix("http://") in alert.text for site in (down, down_too))
    rows = sheet_rows(alert.file, "Changes")
    moves = [
        (row["change"], row["link"], row["old value"] and f"{row['old value']} → {row['new value']}") for row in rows
    ]
    assert Counter(moves) == Counter(expected)
    assert sum(request.path.startswith("/search") for request in demo.requests) == searches
    gone = {row["link"] for row in await bot.rows() if row["status"] == "gone"}
    assert gone == {address for kind, address, _ in expected if kind == "gone"}


@pytest.mark.parametrize("broken", [{1: 503}, {1: 404}, {2: 503}, {2: 404}, {2: 403}])
async def test_a_site_that_fails_never_makes_its_rows_gone(bot, server, broken):
    shop = Shop(server, 8)
    for number in shop.prices:
        server.reply(f"/item/{number}")
    await watch(bot, only_on(server))
    shop.broken = broken
    assert await next_run(bot) == []
    assert {row["status"] for row in await bot.rows()} == {"matches"}


async def test_a_site_that_stays_silent_is_named_once_and_its_return_is_no_news(bot, server):
    shop = Shop(server)
    await watch(bot, only_on(server))
    server.reply("/", "<h1>We are back soon</h1>", status=503)
    told = [await next_run(bot) for _ in range(4)]
    assert list(map(len, told)) == [0, 0, 1, 0]
    assert f"{site_of(server)} (answered 503; 3 runs in a row)" in told[2][0].text
    server.handlers["/"] = shop._page
    assert await next_run(bot) == []


async def test_a_notice_in_place_of_the_list_makes_nothing_gone_and_a_gone_row_can_come_back(bot, server):
    shop = Shop(server, 4)
    await watch(bot, only_on(server))
    server.reply("/", "<h1>We are back soon</h1>")
    assert await next_run(bot) == []
    server.handlers["/"], prices = shop._page, dict(shop.prices)
    del shop.prices[2]
    (alert,) = await next_run(bot)
    assert "1 gone." in alert.text
    assert "Land plot 2" in alert.text
    shop.prices = prices
    (alert,) = await next_run(bot)
    assert "1 new." in alert.text
    assert "It is back." in alert.text


async def test_new_criteria_are_no_news_and_keep_a_gone_row_gone(bot, server):
    shop = Shop(server)
    await watch(bot, only_on(server))
    del shop.prices[4]
    assert len(await next_run(bot)) == 1
    await bot.find("/criteria 1 at least 20,200 m²")
    assert await next_run(bot) == []
    assert Counter(row["status"] for row in await bot.rows()) == {"matches": 2, "doesn't match": 1, "gone": 1}


async def test_a_row_with_no_link_of_its_own_is_repriced_and_not_replaced(bot, server):
    def table(price):
        rows = [("North plot", price), ("South plot", 90_000), ("West plot", 70_000)]
        body = "".join(f"<tr><td>{name}<td>{cost:,} €<td>25,000 m²<td>Getafe" for name, cost in rows)
        server.reply("/", listing([f"<table><tr><th>Title<th>Price<th>Area<th>Location{body}</table>"]))

    table(80_000)
    await watch(bot, only_on(server))
    table(75_000)
    (alert,) = await next_run(bot)
    assert "1 changed." in alert.text
    assert "80,000 EUR → 75,000 EUR" in alert.text


async def test_a_restart_in_the_middle_of_a_run_loses_no_change(bot, server):
    shop = Shop(server)
    await watch(bot, only_on(server))
    shop.prices[1] = "110,000 €"
    await bot.run_jobs(2, within=DAY)
    await bot.crash()
    before = len(bot.shown)
    await bot.work()
    (alert,) = bot.shown[before:]
    assert "120,000 EUR → 110,000 EUR" in alert.text


async def test_a_watch_waits_for_a_slot(new_bot, server):
    bot = await new_bot(slots=1)
    shop = Shop(server)
    await watch(bot, only_on(server))
    await bot.say("find nurse jobs in Berlin")
    await bot.say("/pause 2")
    shop.prices[1] = "110,000 €"
    await bot.say("/schedules 1 run")
    await bot.work(within=300)
    assert "110,000" not in bot.shown[-1].text
    await bot.say("/cancel 2 yes")
    await bot.work(within=300)
    assert "110,000" in bot.shown[-1].text


async def test_how_a_watch_is_asked_for_and_stopped(bot, server):
    assert "no task to watch" in await bot.say("watch this")
    Shop(server)
    await bot.find(only_on(server))
    timings = {
        "Watch this every Monday at 8am, and tell me when anything changes": "Monday at 08:00",
        "keep an eye on the plots hourly": "every hour",
        "watch task 1 at 7pm": "every day at 19:00",
        "/watch": "every day at 09:00",
    }
    for sentence, timing in timings.items():
        assert timing in await bot.say(sentence), sentence
    assert "can't tell what “boats” means" in await bot.say("watch the boats")
    assert "no task 1 that you may change" in await bot.say("/watch 1", "ana")
    await bot.press("Confirm and start")
    assert "already does that" in await bot.press("Watch this")
    assert "is paused" in await bot.say("stop watching")


async def test_a_users_edits_are_no_news_and_outlast_what_the_site_changes(bot, server):
    shop = Shop(server, 5)
    await watch(bot, only_on(server))
    await next_run(bot)
    header, *rows = table_in(await exported(bot, "csv"))
    by_number = {row[header.index("link")][-1]: row for row in rows}
    by_number["1"][header.index("status")] = "rejected"
    by_number["2"][header.index("price (EUR)")] = "100000"
    await send(bot, "plots.csv", file_of([header, *rows], "csv"))
    await bot.press("Apply")
    await bot.work()
    assert await next_run(bot) == []

    del shop.prices[1]
    shop.prices[2] = "130,000 €"
    (alert,) = await next_run(bot)
    assert ": 1 changed." in alert.text
    assert "120,000 EUR → 130,000 EUR" in alert.text
    kept = {row["link"][-1]: row for row in await bot.rows()}
    assert (kept["1"]["status"], kept["2"]["price (EUR)"]) == ("doesn't match", "100000")


async def test_a_watch_is_steered_in_words(bot, server):
    shop = Shop(server)
    assert "You have no watch" in await bot.say("what changed?")
    await watch(bot, only_on(server), "let me know if the price drops")
    del shop.prices[4]
    await next_run(bot)
    assert "1 gone" in await bot.say("what changed?")
    assert "/item/4" in await bot.say("/cards 1 gone")
    assert "will store again" in await bot.say("/prune 1 matches")
    await bot.say("stop watching")
    await bot.say("resume the watch")
    shop.prices[9] = "99,000 €"
    while not (alerts := await next_run(bot)):
        assert bot.jobs
    assert "1 new" in alerts[0].text

    assert "Start card: watch flats in Getafe" in await bot.say("watch for new flats in Getafe under 200k")
    assert "Task 2 searches now" in await bot.say("yes")


async def test_a_watch_whose_sites_are_all_banned_says_so(bot, server):
    Shop(server)
    await watch(bot, only_on(server))
    await bot.say(f"/sources ban {site_of(server)}")
    server.requests.clear()
    assert "Every site of task 1 is banned" in "".join(each.text for each in await next_run(bot))
    assert not server.requests
