import json
import os

import pytest

from tests.flows.one_step import record, run, save
from tests.pages import listing, only_on, plot, serve_pages
from tests.scripted_model import Use, use


@pytest.fixture
async def bot(new_bot, model):
    return await new_bot(**model.settings, step_bytes=5000, workspace_bytes=6000)


@pytest.fixture
def workspace(bot):
    (folder := bot.home / "workspaces" / "1").mkdir(parents=True)
    return folder


async def test_by_default_it_reads_files_the_notebook_and_the_web(new_bot, model, server):
    serve_pages(server, lambda page: listing(map(plot, range(3))))
    menu = '<nav><a href="/contact">Contact</a></nav>'
    server.reply("/news", menu + '<h1>Prices fall</h1><p hidden>unseen</p><p><a href="/more">Read more</a></p>')
    bot = await new_bot()
    await bot.find(only_on(server))
    await bot.restart(**model.settings)
    (folder := bot.home / "workspaces" / "1").mkdir(parents=True)
    (folder / "wish.txt").write_text("Near water")
    model.turns = [
        [use("list_files"), use("read_file", path="wish.txt"), use("list_tasks"), use("read_notebook", task=1)],
        [use("search_web", query=bot.web.request), use("read_page", url=f"{server.url}/news")],
        [use("read_notebook", task=2), use("read_file"), Use("list_tasks", [1]), use("read_page", url="file:x")],
        '```json\n{"best": 1}\n```',
    ]
    await bot.say(f"/allow host {server.url}")
    assert "done" in await run(bot, "agent", "ana", "plots", prompt="Rank {{ start.text }}", instructions="Be brief.")
    files, wish, tasks, notebook, hits, page, *errors = model.tool_results
    assert (files, wish) == ("wish.txt (10 bytes)", "Near water") and tasks.startswith("1: ") and "http://" in hits
    assert len(json.loads(notebook)["results"]) == 3 and all(error.startswith("Error: ") for error in errors)
    assert "Prices fall" in page and f"{server.url}/more" in page and "unseen" not in page
    assert f"Navigation:\nContact {server.url}/contact" in page
    system, prompt = (message["content"] for message in model.step_requests[0]["messages"])
    assert system.endswith("Be brief.") and prompt == "Rank plots" and "write_file" not in model.offered
    step = await record(bot)
    assert step["output"]["json"] == {"best": 1} and "10 tool calls, 4 refused" in step["note"]
    assert step["log"][1].startswith('read_file {"path": "wish.txt"}')
    assert "4 model calls with 480 tokens" in await bot.say("/cost")


async def test_it_writes_within_its_room_and_its_files_are_noted(bot, model, workspace):
    model.turns = [
        [use("write_file", path="a/b.txt", text="one"), use("edit_file", path="a/b.txt", old="one", new="two")],
        [use("edit_file", path="a/b.txt", new="!"), use("edit_file", path="a/b.txt", old="one", new="")],
        [use("write_file", path=name, text="x" * size) for name, size in (("c", 5001), ("c", 5000), ("d", 1000))],
        "Written.",
    ]
    assert "Written." in await run(bot, "agent", "ana", prompt="Write", profile="Workspace write")
    assert (workspace / "a" / "b.txt").read_text() == "two!" and (await record(bot))["files"] == ["a/b.txt", "c"]
    *_, absent, too_large, _, too_much = model.tool_results
    assert "0 times" in absent and "at most 5,000 bytes" in too_large and "is full" in too_much


async def test_no_path_leaves_the_workspace(bot, model, workspace):
    (beside := workspace.with_name("11")).mkdir()
    (private := beside / "private.txt").write_text("not yours")
    (workspace / "folder").symlink_to(beside)
    (workspace / "file").symlink_to(private)
    (workspace / "dangling").symlink_to(beside / "new.txt")
    paths = ["../11/private.txt", str(private), "folder/private.txt", "file", "dangling", "a/../../11/new.txt"]
    model.turns = [
        [use("read_file", path=path) for path in paths] + [use("list_files", folder="folder")],
        [use("write_file", path=path, text="changed") for path in paths],
        [use("list_files"), use("read_file", path="a\0"), use("write_file", path=".", text="")],
        "Tried.",
    ]
    await run(bot, "agent", prompt="Try", profile="workspace-write")
    *escapes, files, malformed, root = model.tool_results
    assert len(escapes) == 13 and all("is outside the workspace" in result for result in escapes)
    assert files == "No files." and "no valid path" in malformed and "is a folder" in root
    assert {file.name: file.read_text() for file in beside.iterdir()} == {"private.txt": "not yours"}


async def test_a_tool_outside_the_allowlist_or_the_profile_is_refused_outright(bot, model, workspace, server):
    model.turns = [[use("write_file", path="a", text="x"), use("read_page", url=server.url)]] * 3
    for settings in ({"profile": "workspace-write", "tools": "write_file, read_file"}, {}, {"tools": []}):
        said = await run(bot, "agent", prompt="Go", **settings)
        assert "failed" in said and "not allowed here, so I refused it" in said
    assert not model.offered and not server.requests and not list(workspace.iterdir())
    assert "needs “profile: full”" in await save(bot, "agent", prompt="Go", tools=["run_command"])
    assert "There is no tool “read”" in await save(bot, "agent", prompt="Go", tools=["read"])
    assert "“profile” is wrong" in await save(bot, "agent", prompt="Go", profile="{{ start.text }}")
    await save(bot, "agent", prompt="Go")
    assert "needs an allowlist" in await bot.say(f"/flows {bot.saved} schedule every day at 8")


@pytest.mark.skipif(os.name != "posix", reason="commands need process groups")
async def test_the_full_profile_is_for_admins_once_the_operator_enables_it(bot, model, server):
    assert "SPADEWORK_ALLOW_FULL_PROFILE" in await save(bot, "agent", prompt="Go", profile="full")
    await bot.restart(allow_full_profile=True, browser=False)
    assert "Only an admin" in await save(bot, "agent", "ana", prompt="Go", profile=" FULL")
    model.turns = [[use("run_command", command="echo hi | tee made; exit 2"), use("browse", url=server.url)], "Ran."]
    assert "Ran." in await run(bot, "agent", prompt=f"Go to {server.url}", profile="full")
    command, browsed = model.tool_results
    assert command == "The command ended with exit code 2.\nhi\n" and "browser" in browsed.lower()
    assert (await record(bot))["files"] == ["made"]
    await bot.restart(allow_full_profile=False)
    assert "SPADEWORK_ALLOW_FULL_PROFILE" in await bot.run_flow(bot.saved)


async def test_it_is_bounded_in_requests_money_and_time(bot, model):
    model.turns = [use("list_files")] * 20
    assert "no answer after 2 requests" in await run(bot, "agent", prompt="Go", max_requests=2)
    await bot.restart(model_input_price=1, model_output_price=1)
    await bot.say("/credits allow")
    model.tokens = (400_000, 0)
    assert "cap of $1.00 for a step" in await run(bot, "agent", prompt="Go")
    assert len(model.step_requests) == 2 + 2
    await bot.restart(agent_seconds=0.1)
    model.seconds = 30
    assert "stopped after 0.1 s" in await bot.run_flow(bot.saved)


async def test_it_speaks_anthropics_protocol_too(new_bot, model):
    bot = await new_bot(model="anthropic:claude-haiku-4-5", model_url=model.url, model_key="key")
    await bot.say("/credits allow")
    model.turns = [use("list_files"), "Nothing there."]
    assert "Nothing there." in await run(bot, "agent", prompt="Look")
    assert "No files." in json.dumps(model.step_requests[1]["messages"][-1])


async def test_an_llm_step_is_one_metered_call_with_no_tools(bot, model):
    model.turns = ["Hola", 500, "", "Cut of"]
    assert "Hola" in await run(bot, "llm", given="hello", prompt="{{ start.text }}", instructions="Translate.")
    assert [message["content"] for message in model.step_requests[0]["messages"]] == ["Translate.", "hello"]
    assert not model.offered and "1 model call with 120 tokens" in await bot.say("/cost")
    assert "prompt is empty" in await bot.run_flow(bot.saved)
    assert "failed: it answered 500" in await bot.run_flow(bot.saved, "hello")
    assert "was empty" in await bot.run_flow(bot.saved, "hello")
    model.finish_reason = "length"
    assert "cut off" in await bot.run_flow(bot.saved, "hello")
    assert "larger than 5,000 bytes" in await run(bot, "llm", prompt="{{ 'x' * 5001 }}")


async def test_no_model_or_no_consent_is_a_gap_and_a_steps_own_model_dodges_nothing(new_bot, model):
    bot = await new_bot()
    assert "SPADEWORK_MODEL" in await run(bot, "llm", prompt="Hi", model="ollama:other")
    assert (await record(bot))["status"] == "gap"
    await bot.restart(**model.settings)
    assert "operator's provider" in await bot.run_flow(bot.saved)
    assert "operator's provider" in await save(bot, "llm", prompt="Hi", model="anthropic:claude-haiku-4-5")
    assert "/credits allow" in await run(bot, "llm", prompt="Hi", model="gpt-4o")
    assert (await record(bot))["status"] == "gap" and not model.step_requests
    await bot.restart(model_input_price=0.001)
    await bot.say("/credits allow")
    model.turns, model.tokens = ["Hello"], (100_000, 0)
    assert "Hello" in await bot.run_flow(bot.saved) and model.step_requests[0]["model"] == "gpt-4o"
    assert "$0.25" in await bot.say("/cost")
    assert "no known price" in await save(bot, "llm", prompt="Hi", model="openai:unlisted")
