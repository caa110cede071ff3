"""Reasons, saved views, publications, the registry of sources, and deleting."""

import asyncio

from aiohttp import web

from tests.conversation.results.conftest import PLOTS, items
from tests.harness import csv_rows, sheet_rows
from tests.pages import listing, only_on, plot, serve_pages, site_of
from tests.spreadsheets import send

DAY = 86400


async def test_why_gives_each_verdict_with_its_quote_and_link_and_the_history(bot, server):
    await bot.say("all results, smallest first")
    said = await bot.say("why 1")
    assert "Tiny land plot in task 1: doesn't match" in said and "Yes: in Madrid\n“Getafe, Madrid”" in said
    assert f"No: area 4,000 m² is under 10,000 m² (asked: area at least 10,000 m²)\n“4,000 m²” {server.url}/" in said
    assert "has no row 9" in await bot.say("why 9") and "Which row?" in await bot.say("why this row?")
    assert "2 rows of task 1 fit" in await bot.say("why is the olive a match?")
    key = next(row["key"] for row in await bot.rows() if row["link"].endswith("/item/1"))
    for name in (key, f"{server.url}/item/1"):
        assert "by the river in task 1" in await bot.say(f"why {name}")

    serve_pages(server, lambda page: listing(items([("85,000 €", *PLOTS[0][1:]), *PLOTS[1:]])))
    bot.advance(3 * DAY)
    await bot.find(only_on(server))
    said = await bot.say("price history of olive land plot")
    assert "History\nprice: 100,000 EUR (seen " in said and "→ 85,000 EUR (seen " in said

    await bot.say("/export 1 csv")
    await send(bot, "plots.csv", bot.shown[-1].file.replace(b",90000,", b",1234,"), "task 1")
    await bot.press("Apply")
    assert "by the river" in await bot.say("task 1 matches under 2,000 €")
    assert "90,000 EUR (seen " in await bot.say("why 1") and "→ 1,234 EUR (typed by console:me" in bot.shown[-1].text
    assert "I keep 1 card that someone typed or corrected" in await bot.say("/prune 1 all")

    await bot.say("/visitors on")
    assert "no task 1 that you may see" in await bot.say(f"/why task 1 {key}", "telegram:7")


async def test_a_saved_view_is_published_on_schedule_where_an_admin_allowed_it(bot):
    bot.set_clock("2030-01-04T12:00:00+00:00")
    await bot.say("/timezone UTC")
    assert "no view here to save" in await bot.say("save this view as bargains", chat="other")
    await bot.say("matches under 150k, cheapest first")
    await bot.press("Save view")
    assert "Saved cheap matches" in await bot.say("cheap matches")
    assert "3 cards" in await bot.say("Cheap matches") and "3 cards" in await bot.say("show me cheap matches", "ana")
    assert "stays" in await bot.say("delete view cheap matches", "ana")

    request = "post cheap matches to deals every Monday at 9 as csv"
    assert "An admin can send /allow" in await bot.say(request)
    await bot.say("/allow chat deals", chat="deals")
    assert "Start card" in await bot.say(request) and "has started" in await bot.say("yes")
    (posted,) = await bot.until("2030-01-08T00:00:00+00:00")
    assert posted.to.chat == "deals" and "1. Small land plot" in posted.text
    assert [row["price (EUR)"] for row in csv_rows(posted.file)] == ["50000", "90000", "100000"]

    await bot.say("matches in Pinto")
    assert "in place of" in await bot.say('save this view as "cheap matches"')
    (posted,) = await bot.until("2030-01-15T00:00:00+00:00")
    assert "in Pinto: 2 cards" in posted.text
    await bot.say("/allow remove deals")
    (refused,) = await bot.until("2030-01-22T00:00:00+00:00")
    assert refused.to.chat == "me" and "No chat “deals” is allowed" in refused.text

    await bot.say("/schedules 1 delete yes")
    assert "Start card" in await bot.say("send me the 2 largest matches every Friday at 8")
    await bot.say("yes")
    (posted,) = await bot.until("2030-01-26T00:00:00+00:00")
    assert posted.to.chat == "me" and len(sheet_rows(posted.file)) == 2
    await bot.say("/visitors on")
    assert "No saved views" in await bot.say("/views", "telegram:7") and "2 saved views" in await bot.say("my views")


async def test_sources_are_added_retried_banned_and_unbanned(bot, server, new_server):
    other = await new_server()
    other.reply("/", "Closed", status=403)
    assert "among its sources" in await bot.say(f"add the site {other.url}/")
    await bot.work()
    assert f"Not read in full\n{site_of(other)}: " in bot.shown[-1].text
    assert "2 sites, 1 failed" in await bot.press("Unread sites")
    said = await bot.say("/sources")
    assert f"{site_of(server)}: checked" in said and "8 matches; 9 items read on 1 page. Last visit: " in said

    asked, banned = asyncio.Event(), asyncio.Event()

    async def endless(request):
        page = int(request.query.get("page", 1))
        if page == 2:
            asked.set()
            await banned.wait()
        html = listing((plot(10 * page + n) for n in range(3)), next_page=f"/?page={page + 1}")
        return web.Response(text=html, content_type="text/html")

    other.handlers["/"] = endless
    assert "tries 1 site again" in await bot.press("Retry the failed")
    working = asyncio.create_task(bot.work())
    await asked.wait()
    assert "1 task stopped reading it" in await bot.say(f"ban {other.url}")
    requests = len(other.paths)
    banned.set()
    await working
    assert "Banned" in bot.shown[-1].text
    await bot.find(only_on(server, other))
    assert "is banned" in await bot.say(f"retry {other.url}") and len(other.paths) == requests

    await bot.say("/visitors on")
    assert "only an admin" in await bot.say(f"unban {other.url}", "telegram:7")
    assert "no sites" in await bot.say("/sources", "telegram:7")
    await bot.say(f"unban {other.url}")
    assert "Task 1 (land plots for sale in Madrid) tries" in await bot.press("Retry")


async def test_old_cards_are_deleted_only_after_a_yes_and_the_count_stays_right(bot, server):
    assert "deleted nothing" in await bot.say("/prune everything nice")
    assert "No task" in await bot.say("delete old cards")
    bot.advance(40 * DAY)
    assert "No task" in await bot.say("/prune 90 days")
    assert "Delete 9 cards last read before" in await bot.say("delete cards older than a month")
    assert "not for you" in await bot.press("Yes, delete them", "ana")

    serve_pages(server, lambda page: listing(items(PLOTS[:4])))
    await bot.find(only_on(server))
    assert "no task 1 that you may change" in await bot.say("/prune 1 all", "ana")
    await bot.say("delete cards older than a month")
    assert "Other tasks still have 4 of them. The notebook holds 5 of" in await bot.say("yes")
    assert (len(await bot.rows("1")), len(await bot.rows("2"))) == (0, 4)

    serve_pages(server, lambda page: listing(items()))
    await bot.say(only_on(server))
    assert "Pause it first" in await bot.say("/prune 3 all")
    await bot.work()
    await bot.say("delete the rejected cards")
    assert "I deleted 1 card. The notebook holds 9 of" in await bot.say("yes")


async def test_a_member_cannot_ban_but_can_exclude_a_site_from_their_own_task(new_bot, server, new_server):
    bot, other = await new_bot(), await new_server()
    for each in (server, other):
        serve_pages(each, lambda page: listing(map(plot, range(3))))
    assert "only an admin" in await bot.say(f"ban {other.url}", "ben")
    await bot.say(only_on(server, other), "ben")
    assert "no task" in await bot.say(f"exclude {other.url}", "eva")
    assert "no longer reads" in await bot.say(f"exclude {other.url}", "ben")
    await bot.work()
    await bot.say("/continue again", "ben")
    await bot.work()
    assert server.paths and not other.paths
    await bot.find(only_on(other), "eva")
    assert (asked := len(other.paths))
    await bot.say(f"/sources add {other.url}", "ben")
    await bot.work()
    assert len(other.paths) > asked
