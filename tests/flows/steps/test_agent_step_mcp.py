import asyncio
import json
import socket
import sys

import pytest
import uvicorn
from pydantic import ValidationError

from bot.settings import Settings
from tests.flows.one_step import record, run, save
from tests.flows.steps import notes_server
from tests.harness import eventually
from tests.scripted_model import use


class Notes(list):
    seconds = 0

    async def stored(self):
        await asyncio.sleep(self.seconds)


@pytest.fixture
async def notes():
    notes = Notes()
    app = notes_server.notes_server(notes).streamable_http_app(json_response=True)
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none", timeout_graceful_shutdown=0))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        notes.url = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        serving = asyncio.create_task(server.serve([listener]))
        yield notes
        server.should_exit = True
        await serving


@pytest.fixture
def bot_with(new_bot, model, tmp_path):
    async def start(**servers):
        (file := tmp_path / "mcp.json").write_text(json.dumps({"mcpServers": servers}))
        return await new_bot(**model.settings, mcp_servers=str(file))

    return start


async def test_a_tool_that_may_write_is_held_each_time_even_across_a_restart(bot_with, model, notes):
    bot = await bot_with(notes={"url": notes.url})
    model.turns = [[use("notes__find"), use("notes__add", text="milk"), use("notes__add", text="milk")], "Both added."]
    said = await run(bot, "agent", prompt="Note milk twice", tools=["notes.find", "notes.add"])
    assert "notes.add" in said and '"text": "milk"' in said and not notes
    assert model.offered == ["notes__find", "notes__add"]
    await bot.restart()
    await bot.press("Approve")
    await bot.work()
    assert notes == ["milk"] and "needs your answer" in bot.shown[-1].text
    await bot.press("Approve")
    await bot.work()
    assert "Both added." in bot.shown[-1].text and notes == ["milk", "milk"]
    assert model.tool_results == ["Notes: ", "Added.", "Added."] and len(model.step_requests) == 2


async def test_a_refusal_an_expiry_and_an_unlisted_tool_each_fail_the_step(bot_with, model, notes):
    bot = await bot_with(notes={"url": notes.url})
    model.turns = [use("notes__add", text="milk")] * 3
    await run(bot, "agent", prompt="Note milk", tools=["notes.*"])
    await bot.press("Reject")
    await bot.work()
    assert "failed. You said no: notes.add was not called" in bot.shown[-1].text
    await bot.run_flow(bot.saved)
    assert "failed. Nobody answered in time" in (await bot.until("2027-01-14T00:00Z"))[-1].text
    said = await run(bot, "agent", prompt="Note milk", tools=["notes.find"])
    assert "I refused it" in said and "needs your answer" not in said and not notes
    assert "Its tools are: find, add" in await run(bot, "agent", prompt="Note milk", tools=["notes.put"])


async def test_a_kill_in_an_approved_call_never_makes_it_again(bot_with, model, notes):
    bot = await bot_with(notes={"url": notes.url})
    model.turns, notes.seconds = [use("notes__add", text="milk")], 30
    await run(bot, "agent", prompt="Note milk", tools=["notes.add"])
    await bot.press("Approve")
    working = asyncio.create_task(bot.work())
    await eventually(lambda: notes)
    working.cancel()
    await bot.crash()
    (told,) = await bot.until("2027-01-15T00:00Z")
    assert "interrupted" in told.text and "may or may not" in told.text and notes == ["milk"]


async def test_a_program_gets_only_its_own_keys_and_they_stay_hidden(bot_with, model, monkeypatch):
    monkeypatch.setenv("SPADEWORK_MODEL_KEY", "the-operators-key")
    entry = {"command": sys.executable, "args": [notes_server.__file__], "env": {"NOTES_KEY": "the-servers-key"}}
    bot = await bot_with(notes=entry | {"readOnly": ["surroundings"]})
    model.turns = [use("notes__surroundings"), "Seen."]
    assert "Seen." in await run(bot, "agent", prompt="Look", tools=["notes.surroundings"])
    (seen,) = model.tool_results
    assert "'NOTES_KEY': '[secret]'" in seen and "SPADEWORK" not in seen


async def test_a_server_is_started_only_for_a_step_that_lists_it(bot_with, model, server, tmp_path):
    server.reply("/mcp", status=401)
    broken = {"command": sys.executable, "args": ["-S", "-c", f"open({str(tmp_path / 'started')!r}, 'w')"]}
    bot = await bot_with(broken=broken, locked={"url": f"{server.url}/mcp"})
    model.turns = ["Hello."]
    assert "Hello." in await run(bot, "agent", prompt="Greet")
    assert "Choose from: broken, locked" in await save(bot, "agent", prompt="Greet", tools=["mail.send"])
    await save(bot, "agent", prompt="Greet", tools=["broken.*"])
    assert "MCP server broken: to check" in await bot.say("/capabilities mcp")
    assert not (tmp_path / "started").exists() and not server.requests
    assert "failed. The MCP server broken could not be started" in await bot.run_flow(bot.saved)
    assert "locked needs a login" in await run(bot, "agent", prompt="Greet", tools=["locked.*"])
    assert (await record(bot))["status"] == "gap"


@pytest.mark.parametrize("content", ["", "[]", '{"mcpServers": {"a.b": {"url": "x"}}}', '{"mcpServers": {"a": {}}}'])
def test_a_wrong_file_of_servers_is_refused_at_the_start(tmp_path, content):
    (file := tmp_path / "mcp.json").write_text(content)
    with pytest.raises(ValidationError, match=r"JSON file|each server"):
        Settings(mcp_servers=str(file))
