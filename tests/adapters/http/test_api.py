import asyncio
import gzip
import json
import logging
import re
from dataclasses import replace
from types import SimpleNamespace

import httpx
import pytest
from aiohttp.test_utils import TestClient, TestServer

from adapters.cli import tokens
from adapters.configuration import StartError
from adapters.http.server import application, listening
from bot.settings import Settings
from storage.errors import StorageError
from tests.harness import csv_rows, sheet_rows
from tests.model.chat import command, condition

NURSES = {"request": "find nurse jobs in Berlin"}


async def test_a_model_reads_the_request_and_is_not_asked_again_for_a_repeat(new_api, model):
    api = await new_api(**model.chat_settings)
    find = command("Find", condition("w Krakowie", "in", "Kraków"), subject="dentyści", english="dentists")
    model.script["understanding"] = {"commands": [find]}
    asked = {"json": {"request": "potrzebuję dentysty w Krakowie"}, "headers": {"Idempotency-Key": "k"}}
    assert [(await api.call("createTask", **asked)).status_code for _ in range(2)] == [201, 200]
    brief = (await api.bot.parts.database.read(lambda store: store.tasks.existing(1))).brief
    assert (brief["subject"], brief["place"], len(model.calls)) == ("dentists", "Kraków", 1)


async def test_a_program_runs_a_task_and_the_document_is_true(new_api):
    api = await new_api()
    bot, asked = api.bot, {"json": {"request": api.bot.web.request}, "headers": {"Idempotency-Key": "order 1"}}
    tries = await asyncio.gather(*(api.call("createTask", **asked) for _ in range(3)))
    assert sorted(each.status_code for each in tries) == [200, 200, 201]
    assert {each.headers["Location"] for each in tries} == {"/v1/tasks/1"}
    assert await api.outcome("createTask", **asked | {"json": NURSES}) == (422, "key_reused")
    for _ in range(2):
        assert await api.outcome("pauseTask", 1) == (200, "paused")
    await bot.work()
    assert (await api.call("getTask", 1)).json()["passes"] == 0
    assert await api.outcome("continueTask", 1) == (200, "running")
    await bot.work()

    task = (await api.call("getTask", 1)).json()
    rows = csv_rows((await api.call("exportTask", 1, params={"format": "csv"})).content)
    assert task["status"] == "finished" and task["sources"]["checked"] >= 2 and not bot.shown
    assert 0 < task["results"]["matches"] == sum(row["status"] == "matches" for row in rows)
    assert rows == await bot.rows("1")
    workbook = await api.call("exportTask", 1)
    assert len(sheet_rows(workbook.content)) == len(rows) and ".xlsx" in workbook.headers["Content-Disposition"]
    assert await api.outcome("cancelTask", 1) == await api.outcome("pauseTask", 1) == (409, "task_ended")

    await bot.say(NURSES["request"], "ana")
    assert await api.outcome("createTask", json=NURSES) == (201, "running")
    assert await api.outcome("createTask", json=NURSES) == await api.outcome("continueTask", 1) == (409, "no_slot")
    assert "has started" in await bot.say(NURSES["request"])
    assert await api.outcome("cancelTask", 3) == await api.outcome("cancelTask", 3) == (200, "cancelled")
    assert await api.outcome("continueTask", 3) == (409, "task_ended")
    assert [task["id"] for task in (await api.call("listTasks")).json()["tasks"]] == [1, 3]
    assert not (await bot.parts.database.read(lambda store: store.tasks.existing(1).may_sign_in))

    metrics = (await api.call("metrics")).text
    assert 'spadework_tasks{status="running"} 2.0' in metrics and "crm" not in metrics
    assert 'spadework_http_request_seconds_count{route="createTask",status="201"} 2.0' in metrics
    assert await api.outcome("health") == (200, "ok") and (await api.call("openapi")).json() == api.document
    assert {name for name, status in api.answered if status == 200} == set(api.operations)
    served = {(route.method, route.resource.canonical) for route in application(bot.parts, api=True).router.routes()}
    assert served == {(method.upper(), path) for method, path, _ in api.operations.values()}


async def test_a_token_opens_only_its_own_tasks_and_is_stored_nowhere(new_api, capsys, caplog):
    caplog.set_level(logging.DEBUG, "adapters")
    api = await new_api()
    bot, settings = api.bot, api.bot.parts.settings
    await bot.say("/agent new sales")
    await asyncio.to_thread(tokens.make, settings, "Shop", "sales")
    shop, neighbour = capsys.readouterr().out.strip(), await api.new_token("books")
    for name, agent, why in (("shop", "", "exists"), ("a b", "", "one word"), ("x", "nobody", "main, sales")):
        with pytest.raises(StartError, match=why):
            await asyncio.to_thread(tokens.make, settings, name, agent)
    await api.call("createTask", json=NURSES)
    for name, (_, path, operation) in api.operations.items():
        if operation["security"]:
            assert await api.outcome(name, 1, token="spw_" + "0" * 64) == (401, "unauthorised")
        for token in (shop, neighbour) if "{id}" in path else ():
            assert await api.outcome(name, 1, token=token) == (404, "not_found")
    assert (await api.client.get("/v1/tasks", params={"token": api.token})).status_code == 401

    assert "shop: agent sales" in await bot.say("list the API tokens")
    assert "Only an admin" in await bot.say("/token revoke crm yes", "ana")
    assert "spadework token new" in await bot.say("/token new other")
    await bot.say("revoke token crm")
    assert (await api.call("listTasks")).status_code == 200
    await bot.say("yes")
    await asyncio.to_thread(tokens.revoke, settings, "shop")
    assert "works no more" in await bot.say(f"find {neighbour} in Madrid", "ana") and bot.receipt.erase
    for token in (api.token, shop, neighbour):
        assert await api.outcome("listTasks", token=token) == (401, "unauthorised")
        assert not any(token.encode() in file.read_bytes() for file in bot.home.rglob("*") if file.is_file())
        assert token not in "".join(record.getMessage() for record in caplog.records if "adapters" in record.name)
    assert await api.outcome("getTask", 1, token=await api.new_token("crm")) == (200, "running")


async def test_bad_large_and_frequent_requests_are_refused(new_api, monkeypatch):
    monkeypatch.setattr("tests.harness.time", SimpleNamespace(time=lambda: 2e9))
    api = await new_api(http_requests_per_minute=14)

    async def unannounced():
        yield b" " * 20_000

    packed = {"content": gzip.compress(b'{"request": "find boats"}'), "headers": {"Content-Encoding": "gzip"}}
    malformed = [{"content": b"\xff{"}, {"content": b"[" * 10_000}, {"json": NURSES | {"agent": 2}}, packed]
    for request in [*malformed, {"json": NURSES, "headers": {"Idempotency-Key": "k" * 201}}]:
        assert await api.outcome("createTask", **request) == (400, "bad_request")
    for request in ({"content": b" " * 20_000}, {"content": unannounced()}, {"json": {"request": "boats " * 700}}):
        assert await api.outcome("createTask", **request) == (413, "too_large")
    assert await api.outcome("createTask", json={"request": " "}) == (422, "no_subject")
    assert await api.outcome("exportTask", 1, params={"format": "../x"}) == (400, "bad_request")
    assert (await api.client.get(f"/v1/tasks/{10**30}")).json()["error"] == "not_found"
    assert (await api.client.delete("/v1/tasks/1")).headers["Allow"] == "GET"

    api.bot.advance(60)
    for token, status in (("wrong", 401), (api.token, 200)):
        answers = [await api.call("listTasks", token=token) for _ in range(15)]
        assert [each.status_code for each in answers] == [status] * 14 + [429]
    assert answers[-1].headers["Retry-After"] == "60" and await api.outcome("health") == (200, "ok")
    api.bot.advance(60)
    assert (await api.call("listTasks")).json() == {"tasks": []}


async def test_metrics_need_a_token_unless_they_are_on_loopback(new_api):
    api = await new_api()
    assert (await api.client.get("/metrics")).status_code == 200
    assert (await api.client.get("/metrics", headers={"X-Forwarded-For": "192.0.2.1"})).status_code == 401
    parts = api.bot.parts
    opened = replace(parts, settings=parts.settings.model_copy(update={"http_host": "0.0.0.0"}))
    async with TestClient(TestServer(application(opened, api=False))) as client:
        assert [(await client.get(path)).status for path in ("/metrics", "/health")] == [401, 200]
        assert (await client.get("/metrics", headers={"Authorization": f"Bearer {api.token}"})).status == 200


async def test_a_request_with_a_password_is_refused_without_being_quoted(new_api):
    api = await new_api()
    refused = await api.call("createTask", json={"request": "Find plots on https://bob:hunter22@example.com/"})
    assert refused.json()["error"] == "holds_secret" and "hunter22" not in refused.text
    assert (await api.call("listTasks")).json() == {"tasks": []}


async def test_a_worker_reports_its_health_and_takes_no_tasks(new_api, monkeypatch):
    api = await new_api(api=False, min_free_bytes=1 << 60)
    assert "disk" in (await api.call("health")).json()["message"]
    assert set(api.operations) == {"health", "metrics", "openapi"}
    assert (await api.client.get("/v1/tasks")).status_code == 404
    taken = api.bot.parts.settings.model_copy(update={"http_port": api.client.base_url.port})
    with pytest.raises(StartError, match="another SPADEWORK_HTTP_PORT"):
        async with listening(replace(api.bot.parts, settings=taken), api=True):
            pass

    async def outage(work):
        raise StorageError("Can't use the database at db.internal")

    monkeypatch.setattr(api.bot.parts.database, "read", outage)
    health = await api.call("health")
    assert health.status_code == 503 and "db.internal" not in health.text
    assert "spadework_database_up 0.0" in (await api.call("metrics")).text


async def test_serve_needs_no_chat_platform(new_commands, new_web, stack, capsys):
    commands = new_commands(await new_web(), http_port=0, log_format="json")
    await asyncio.to_thread(tokens.make, Settings(**commands.settings), "crm", "")
    token = capsys.readouterr().out.strip()
    serving = await commands.start("serve")
    while not (url := re.search(rb"http://[0-9.:]+", await asyncio.wait_for(serving.stderr.readuntil(), 120))):
        pass
    client = httpx.AsyncClient(
        base_url=url[0].decode(), headers={"Authorization": f"Bearer {token}"}, timeout=60, verify=False
    )
    await stack.enter_async_context(client)
    assert (await client.post("/v1/tasks", json=NURSES)).status_code == 201
    serving.terminate()
    ended = await commands.ended(serving)
    logged = [json.loads(line) for line in ended.err.splitlines()]
    assert ended.code == 0 and ("http:crm", 201) in [(entry.get("user"), entry.get("status")) for entry in logged]
