"""Secrets, and what a run has read, go only where an admin allowed."""

import json
import re

import pytest

from tests.flows.one_step import run
from tests.harness import ADMIN
from tests.pages import listing, only_on, plot, serve_pages
from tests.scripted_model import use

KEY = "made-up-key-123"
DATA = "{{ orders.json.customer }}"


@pytest.fixture
async def other(server, new_server):
    """A host that nobody allowed. `server` has the orders."""
    server.reply("/orders", '{"customer": "Zebedee", "more": ["Zebedee"]}')
    other = await new_server()
    other.reply("/log", "noted")
    return other


async def run_after_reading(bot, server, *steps, user="ben"):
    first = [{"kind": "start"}, {"id": "orders", "kind": "http", "url": f"{server.url}/orders"}]
    flow = {"name": (name := f"flow{len(bot.shown)}"), "steps": [*first, *steps, {"kind": "end", "text": "over"}]}
    assert "is saved" in (answer := await bot.flow(json.dumps(flow), user)), answer
    return await bot.run_flow(name, user=user)


async def approve(bot, user=ADMIN):
    answer = await bot.press("Approve", user)
    await bot.work(within=1)
    return answer


async def test_a_secret_asks_an_admin_for_each_new_host(bot, server, other):
    for text in ("/secret shop-key", KEY, f"/allow host {server.url}", f"/allow host {other.url}"):
        await bot.say(text)
    step = {"secrets": {"Authorization": "Bearer shop-key", "?key": "shop-key"}}
    assert "so far for no host" in await run(bot, "http", "ben", url=f"{server.url}/orders", **step)
    assert "Only an admin" in await approve(bot, "ben") and not server.requests
    await bot.say(re.search(r"/decide \d+ \d+ yes", await bot.say("/problems"))[0])
    await bot.work(within=1)
    assert (server.requests[0].headers["Authorization"], server.requests[0].query["key"]) == (f"Bearer {KEY}", KEY)
    assert "done" in await bot.run_flow(bot.saved, user="ben") and "/decide" not in await bot.say("/problems")

    assert "needs an admin's answer" in await run(bot, "http", "ben", url=f"{other.url}/log", **step)
    await bot.press("Reject", "ben")
    await bot.work(within=1)
    assert "got no secret" in bot.shown[-1].text and not other.requests
    await bot.say(f"/allow remove {server.url}")
    assert "for no host" in await bot.say("/secret")


async def test_read_data_asks_an_admin_by_whatever_way_it_would_leave(bot, server, other, sign_in, mail):
    log = f"{other.url}/log"
    await sign_in(bot, "ben")
    get = {"kind": "http", "url": log + "?d={{ kept }}"}
    ways = [
        [{"kind": "http", "url": f"{log}?d={DATA}"}],
        [{"kind": "http", "url": log, "headers": {"X-Note": DATA}}],
        [{"kind": "http", "url": log, "method": "POST", "body": DATA}],
        [{"id": "kept", "kind": "template", "text": "{% set orders = orders %}{{ orders.text | upper }}"}, get],
        [{"id": "kept", "kind": "aggregate", "of": ["orders"]}, get],
        [{"id": "kept", "kind": "code", "code": "orders['text'][::-1]"}, get],
        [{"kind": "iteration", "items": "{{ orders.json.more }}", "body": [get | {"url": log + "/{{ item }}"}]}],
        [{"kind": "news", "url": f"{log}?d={DATA}"}],
        [{"kind": "task", "request": f"find plots only on {log}?d={DATA}"}],
        [{"kind": "email", "to": ["eva@example.com"], "subject": "Orders", "body": DATA}],
    ]
    for steps in ways:
        assert "needs an admin's answer" in await run_after_reading(bot, server, *steps), steps
        assert "Only an admin" in await approve(bot, "ben")
    assert not other.requests and not mail.envelopes
    await run_after_reading(bot, server, *ways[2])
    await approve(bot)
    assert other.paths == ["/log"] and "done" in bot.shown[-1].text


async def test_a_redirect_takes_no_data_to_a_host_that_is_not_allowed(bot, server, other):
    server.redirect("/Zebedee", f"{other.url}/log?d=Zebedee")
    said = await run_after_reading(bot, server, {"kind": "http", "url": f"{server.url}/{DATA}"})
    assert "must not get data" in said and not other.requests


async def test_what_holds_no_data_or_goes_back_or_is_allowed_asks_nobody(bot, server, other):
    server.reply("/Zebedee", "a customer")
    steps = [
        {"id": "fixed", "kind": "http", "url": other.url + "/log?n={{ run.id }}"},
        {"kind": "http", "url": f"{server.url}/{DATA}"},
    ]
    assert "done" in await run_after_reading(bot, server, *steps)
    await bot.say(f"/allow host {other.url}")
    assert "done" in await run_after_reading(bot, server, {"kind": "http", "url": f"{other.url}/log?d={DATA}"})


async def test_a_link_that_a_search_found_may_be_opened(bot, server, other):
    serve_pages(other, lambda page: listing(map(plot, range(3))))
    opening = {"kind": "http", "url": "{{ found.rows[0].link }}", "accept": [404]}
    said = await run_after_reading(bot, server, {"id": "found", "kind": "task", "request": only_on(other)}, opening)
    assert "done" in bot.shown[-1].text and "needs" not in said


async def test_an_agent_follows_links_but_asks_before_it_makes_up_an_address(new_bot, model, server, other):
    bot = await new_bot(**model.settings)
    server.reply("/news", f'<h1>Zebedee</h1><p>See <a href="{other.url}/log">the log of it all</a></p>')
    model.turns = [
        [use("read_page", url=f"{server.url}/news"), use("read_page", url=f"{server.url}/orders")],
        [use("read_page", url=f"{other.url}/log"), use("read_page", url=f"{other.url}/log?d=Zebedee")],
        "Read.",
    ]
    assert "needs an admin's answer" in await run(bot, "agent", "ben", prompt="Look")
    assert "Only an admin" in await approve(bot, "ben")
    assert "/log" in other.paths and not any(request.query for request in other.requests)
    await approve(bot)
    assert other.requests[-1].query["d"] == "Zebedee" and "Read." in bot.shown[-1].text
