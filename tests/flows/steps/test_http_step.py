import asyncio
import json
import random
from base64 import b64encode
from urllib.parse import quote

import pytest
from aiohttp import web

from bot.flows.agent_tools.texts import data_in, without_secrets
from tests.flows.one_step import record, run, save
from tests.harness import eventually

KEY = "k3y/with+odd<signs"
SIGNED = {"Authorization": "Bearer shop-key"}


@pytest.fixture
def orders(server):
    """The bodies that /orders was sent."""
    got = []

    async def take(request):
        got.append(await request.text())
        return web.json_response({"id": len(got)}, status=201)

    server.handlers["/orders"] = take
    return got


async def trust(bot, server):
    await bot.say(f"/allow host {server.url}")
    await bot.say(f"/secret shop-key for {server.url}")
    await bot.say(KEY)


async def test_a_get_gives_status_text_and_json_and_a_bad_status_fails(bot, server):
    server.redirect("/old", "/stock")
    server.reply("/stock", '{"left": 3}')
    server.reply("/gone", "No such shelf", status=404)
    server.reply("/mine", status=401)
    assert "done" in await run(bot, "http", "ana", "old", url=server.url + "/{{ start.text }}")
    assert (await record(bot))["output"] == {"status": 200, "text": '{"left": 3}', "json": {"left": 3}}
    said = await run(bot, "http", url=f"{server.url}/gone")
    assert "failed" in said and "answered 404. It said: “No such shelf”" in said
    assert "done" in await run(bot, "http", url=f"{server.url}/gone", accept=[404])
    assert "needs a login" in await run(bot, "http", url=f"{server.url}/mine")
    assert (await record(bot))["status"] == "gap"


async def test_sending_asks_each_time_until_an_admin_allows_the_host(bot, server, orders):
    said = await run(
        bot, "http", given='a "b"', method="post", url=f"{server.url}/orders", json={"x": "{{ start.text }}"}
    )
    assert f"POST {server.url}/orders" in said and '{"x": "a \\"b\\""}' in said and not server.requests
    await bot.press("Approve")
    await bot.work()
    assert orders == ['{"x": "a \\"b\\""}'] and server.requests[0].content_type == "application/json"
    assert "needs your answer" in await bot.run_flow(bot.saved)
    await bot.press("Reject")
    await bot.work()
    assert "was not sent" in bot.shown[-1].text and len(orders) == 1
    await bot.say(f"/allow host {server.url}")
    assert "needs your answer" not in await bot.run_flow(bot.saved) and len(orders) == 2


async def test_what_sends_follows_no_redirect(bot, server, new_server):
    other = await new_server()
    server.reply("/orders", status=307, headers={"Location": f"{other.url}/orders"})
    await bot.say(f"/allow host {server.url}")
    assert "follows no redirect" in await run(bot, "http", method="PUT", url=f"{server.url}/orders", body="x")
    assert not other.requests


async def test_a_secret_goes_only_to_its_own_host_and_is_never_shown(bot, server, new_server):
    other = await new_server()
    other.reply("/in", "arrived")
    server.redirect("/away", f"{other.url}/in")
    server.redirect("/near", "/echo")
    server.redirect("/tell", f"{other.url}/in?key={quote(KEY, safe='')}")

    async def echo(request):
        said = {"got": request.headers.get("Authorization"), "cookie": request.headers.get("Cookie")}
        return web.json_response(said, status=int(request.query.get("status", 200)), headers={"Set-Cookie": "s=1"})

    server.handlers["/echo"] = echo
    await trust(bot, server)
    assert "shop-key is not for" in await run(bot, "http", "ana", url=f"{other.url}/in", secrets=SIGNED)
    assert not other.requests
    assert "[secret]" in await run(bot, "http", "ana", url=f"{server.url}/echo", secrets=SIGNED)
    assert server.requests[-1].headers["Authorization"] == f"Bearer {KEY}"
    assert "[secret]" in await run(bot, "http", url=f"{server.url}/echo?status=500", secrets=SIGNED)
    assert '{"got": null, "cookie": null}' in await run(bot, "http", url=f"{server.url}/near", secrets=SIGNED)
    assert "arrived" in await run(bot, "http", url=f"{server.url}/away", secrets=SIGNED)
    assert "did not follow" in await run(bot, "http", url=f"{server.url}/tell", secrets=SIGNED)
    assert not any("Authorization" in request.headers or request.query for request in other.requests)
    assert "/secret lost" in await run(bot, "http", url=f"{server.url}/echo", secrets={"X-Key": "lost"})
    assert (await record(bot))["status"] == "gap"
    stored = b"".join(file.read_bytes() for file in bot.home.glob("spadework.db*"))
    assert b"k3y" not in stored and "k3y" not in str(bot.shown)


async def test_the_address_rules_and_limits_hold(new_bot, server):
    server.reply("/robots.txt", "User-agent: *\nDisallow: /api")
    server.reply("/api", "x" * 101)
    bot = await new_bot(step_bytes=100)
    assert "robots.txt forbids" in await run(bot, "http", url=f"{server.url}/api")
    await bot.say(f"/allow host {server.url}")
    assert "larger than 100 bytes" in await bot.run_flow(bot.saved)
    asked = len(server.requests)
    await bot.restart(allow_networks="")
    assert "a private address" in await bot.run_flow(bot.saved) and len(server.requests) == asked


async def test_wrong_settings_are_named(bot, server):
    for settings, fault in [
        ({"headers": {"Host": "other.example"}}, "can't set the header “Host”"),
        ({"secrets": {"Cookie": "site:1"}}, "name that the secret has"),
        ({"secrets": {"X-Key": "{{ start.text }}"}}, "name that the secret has"),
        ({"method": "{{ start.text }}"}, "“method” is wrong"),
        ({"body": "x"}, "has no body"),
    ]:
        assert fault in await save(bot, "http", url=server.url, **settings)
    assert "not a web address" in await run(bot, "http", url="shop")
    assert "one line of ASCII" in await run(bot, "http", url=server.url, headers={"X-Note": "a\nb"})
    assert not server.requests


async def test_a_kill_while_sending_is_interrupted_and_never_sent_again(bot, server):
    server.reply("/orders", after=30)
    await bot.say(f"/allow host {server.url}")
    await save(bot, "http", method="DELETE", url=f"{server.url}/orders")
    working = asyncio.create_task(bot.run_flow(bot.saved))
    await eventually(lambda: server.requests)
    working.cancel()
    await bot.crash()
    (told,) = await bot.until("2027-01-13T00:00Z")
    assert "interrupted" in told.text and "may or may not" in told.text and server.paths == ["/orders"]


def test_an_echoed_secret_is_hidden_however_it_is_spelled():
    chance = random.Random(1)
    for _ in range(200):
        secret = "".join(chance.choices("abcXYZ019/+=&<\"'\\", k=chance.randint(12, 30)))
        escaped = "".join(f"\\u{ord(sign):04x}" if chance.random() < 0.5 else json.dumps(sign)[1:-1] for sign in secret)
        assert data_in(without_secrets(f'{{"a": ["{escaped}"]}}', [secret])) == {"a": ["[secret]"]}
        for form in (secret, quote(secret), b64encode(secret.encode()).decode().rstrip("=")):
            assert without_secrets(f"got {form}.", [secret]) == "got [secret]."
