"""Recurring work that is ordered in one sentence."""

from aiohttp import web

from tests.pages import site_of

LEAD = "We are opening a second factory this spring. It will double what we can make."


def company(server, *days):
    server.reply("/", '<nav><a href="/news">News</a></nav><main><a href="/buy">Buy our fine anvils today</a></main>')
    links = (f'<article><h2><a href="/news/{day}">Big announcement number {day}</a></h2></article>' for day in days)
    server.reply("/news", f"<main><h1>News</h1>{''.join(links)}</main>")
    for day in days:
        head = f'<head><meta property="article:published_time" content="2026-01-{day:02}T08:00:00Z"></head>'
        body = f"<h1>Big announcement number {day}</h1><p>{LEAD} Nobody needs a third sentence in a brief.</p>"
        server.reply(f"/news/{day}", f'<html lang="en">{head}<body><article>{body}</article></body></html>')


async def test_a_competitor_brief_finds_their_sites_and_reports_each_post_once(new_bot, new_server):
    acme, engine = await new_server(), await new_server()
    company(acme, 3, 5, 8)

    async def search(request):
        hits = [{"url": f"{acme.url}/", "title": "Acme: anvils", "content": ""}] * ("Acme" in request.query["q"])
        return web.json_response({"results": hits})

    engine.handlers["/search"] = search
    bot = await new_bot(searxng_url=engine.url)
    assert "Which competitors?" in await bot.say("Every Monday at 9, send me a brief on our competitors")
    await bot.say("Acme and Globex")
    await bot.say("yes")
    (first,) = await bot.until("2027-01-19T00:00Z")
    assert f"Acme ({site_of(acme)})" in first.text and "I found no site of Globex" in first.text
    assert f"8 Jan 2026: Big announcement number 8\n  {LEAD}\n  {acme.url}/news/8" in first.text

    company(acme, 20, 3, 5, 8)
    (second,) = await bot.until("2027-01-26T00:00Z")
    assert "1 new" in second.text and "number 20" in second.text and "number 8" not in second.text
    assert sum("Acme" in request.query.get("q", "") for request in engine.requests) == 1


async def test_new_things_every_morning_are_searched_for_once_and_then_watched(bot):
    card = await bot.say("every morning send me new land plots for sale in Madrid from 10,000 m²")
    assert "Start card" in card and "new, changed and gone" in card
    assert "Task 1" in await bot.say("yes")
    assert any("is finished" in each.text for each in await bot.until("2027-01-12T20:00Z"))
    assert not await bot.until("2027-01-13T20:00Z") and "Task 2" not in await bot.say("/tasks")


async def test_an_address_with_a_port_is_no_list_of_names(bot, server):
    assert "Find the site" not in await bot.say(f"every Monday at 9 send me a digest of {server.url}/blog")


async def test_a_watch_with_no_task_offers_to_search_first(bot):
    assert "Start card: watch barns in Kent" in await bot.say("monitor barns in Kent and tell me when new ones appear")
