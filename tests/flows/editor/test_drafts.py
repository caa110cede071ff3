import json

import pytest

from tests.platforms.fake import PNG_START


def flow_of(*steps, name="Greet", end="{id: end, kind: end}"):
    return f"name: {name}\nsteps:\n" + "".join(f"  - {step}\n" for step in ("{id: start, kind: start}", *steps, end))


HELLO = '{id: hi, kind: notify, text: "Hello {{ start.text }}"}'
BROKEN = '{id: hi, kind: notify, text: "{{ start.text.nope.nope }}"}'
NAP = "{id: nap, kind: delay, seconds: 86400}"


async def test_a_flow_is_built_by_commands_and_each_draft_is_pictured(bot):
    assert "1. start" in await bot.say("new flow Greet") and bot.shown[-1].file.startswith(PNG_START)
    assert "hi (notify, after start)" in await bot.say("/draft add notify as hi")
    await bot.say("/draft set hi text Hello {{ start.text }} <b>\\ &")
    assert "Still to mend" in await bot.say("add condition after step 1")
    assert "I saved nothing" in await bot.press("Save")
    await bot.say("set 2 if start.text == 'Ana'")
    assert "hi (notify, after condition.yes)" in await bot.say(
        '/draft add notify as who after condition.no text="Who?"'
    )
    assert "is saved" in await bot.press("Save")
    assert "Hello Ana <b>\\ &" in await bot.run_flow("greet", "Ana") and "Who?" in await bot.run_flow(1, "Bo")
    assert "Still to mend" in await bot.say("/draft connect who condition")
    await bot.say("/draft disconnect who condition")
    assert "hi (notify, after start)" in await bot.say("/draft remove condition")
    for wrong, cause in (
        ("remove start", "keeps its Start"),
        ("add teleport", "The kinds are"),
        ("remove 99", "no step"),
    ):
        assert cause in await bot.say(f"/draft {wrong}")
    assert "needs a model" in await bot.say("/draft make it sing")


async def test_an_older_draft_or_file_cannot_overwrite_a_newer_version(bot):
    await bot.flow(flow_of(HELLO), "ana")
    await bot.press("Download", "ana")
    old_file = bot.shown[-1].file
    await bot.say("edit flow 1", "ana")
    assert "version 2, is saved" in await bot.flow(old_file.replace(b"Hello", b"Howdy"))
    assert "now at version 2" in await bot.say("/draft save", "ana") and "now at version 2" in await bot.flow(
        old_file, "ana"
    )
    assert "Save replaces it" in await bot.flow(flow_of(NAP), "ana") and "Howdy" in await bot.run_flow(1, user="ana")


async def test_only_its_author_or_an_admin_changes_or_runs_a_flow(bot):
    await bot.flow(flow_of(HELLO), "ana")
    for action in ("run", "edit", "delete yes", "schedule daily"):
        assert "belongs to" in await bot.say(f"/flows 1 {action}", "ben")
    assert "belongs to" in await bot.flow(flow_of(NAP), "ben") and "Hello" in await bot.say("flow 1", "ben")
    await bot.say("/visitors on")
    assert "for members" in await bot.say("/flows", "telegram:7") and "No flows" not in await bot.say("/flows", "ben")
    await bot.flow(flow_of(NAP, name="Other"), "telegram:7")
    assert "1 flow." in await bot.say("/flows")


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (flow_of("{id: x, kind: teleport}"), "a.yaml", "line 4"),
        ("name: é".encode("utf-16"), "a.YML", "not UTF-8"),
        (b"#" * 300_000, "a.yaml", "up to 200,000 bytes"),
        (b"a,b", "a.pdf", "give me its web address"),
    ],
    ids=["kind", "encoding", "size", "pdf"],
)
async def test_a_file_that_is_no_flow_is_refused_with_its_cause(bot, content, name, cause):
    assert cause in (await bot.flow(content, name=name)).replace("Line", "line") and "No flows" in await bot.say(
        "/flows"
    )


async def test_a_run_keeps_its_version_and_a_flow_has_one_run_at_a_time(bot):
    await bot.flow(flow_of(NAP, HELLO))
    await bot.run_flow(1, "first")
    assert "one run at a time" in await bot.run_flow(1)
    await bot.flow("version: 1\n" + flow_of(HELLO.replace("Hello", "Bye")))
    await bot.crash()
    assert (await bot.until("2027-01-14T00:00Z"))[0].text == "Hello first" and "Bye" in await bot.run_flow(1)


async def test_a_failing_step_stops_the_run_and_history_keeps_the_latest_runs_with_their_steps(new_bot):
    bot = await new_bot(kept_runs=3)
    await bot.flow(flow_of(BROKEN, HELLO.replace("hi", "later")))
    for _ in range(4):
        told = await bot.run_flow(1, action="test")
    assert "a test: failed" in told and "later: cancelled" in told and "Hello" not in told
    assert bot.shown[-1].file.startswith(PNG_START)
    history = await bot.say("history of flow 1")
    assert history.count("failed.") >= 3 and "Run 1," not in history and "hi: failed" in await bot.press("Run 4")
    await bot.press("Run as file")
    assert [step["status"] for step in json.loads(bot.shown[-1].file)["steps"]] == [
        "done",
        "failed",
        "cancelled",
        "cancelled",
    ]


@pytest.mark.parametrize(
    ("step", "end", "told"),
    [
        (HELLO, '{id: end, kind: end, text: "{{ start.text }}"}', "not done. There is nothing to deliver"),
        (HELLO, "{id: end, kind: end, text: Total, must_include: [average]}", "not done. The report lacks “average”"),
        (
            "{id: x, kind: email, to: [a@example.com], subject: Hi, body: Hi}",
            "{id: end, kind: end, text: Ok}",
            "with gaps",
        ),
        ("{id: x, kind: task_report, task: 9}", None, "failed. You have no task 9"),
        ("{id: x, kind: steer, task: 9, action: pause}", None, "failed. You have no task 9"),
        ("{id: x, kind: task, request: please}", None, "failed. Its request doesn't say"),
        ('{id: x, kind: delay, seconds: "{{ start.text }}"}', None, "failed. Its setting seconds came out wrong"),
        (
            "{id: x, kind: wait, keyword: go, seconds: 60}",
            '{id: end, kind: end, text: "said {{ x.text if x else 0 }}"}',
            "said 0",
        ),
    ],
)
async def test_what_a_step_or_a_report_lacks_is_told(bot, step, end, told):
    await bot.flow(flow_of(step, end=end or "{id: end, kind: end}"))
    assert told in await bot.run_flow(1)


async def test_a_scheduled_flow_stays_schedulable_and_goes_with_its_flow(bot):
    confirming = flow_of("{id: sure, kind: confirm, text: Sure}")
    await bot.flow(confirming.replace("Greet", "Ask"))
    assert "can't be scheduled" in await bot.say("schedule flow 1 every hour")
    await bot.flow(flow_of(HELLO))
    await bot.say("schedule flow 2 every hour")
    await bot.press("Confirm and start")
    assert "I saved nothing" in await bot.flow(f"version: 1\n{confirming}")
    assert "flow Greet: ready" in await bot.say("/capabilities flow") and await bot.until("2027-01-12T11:30Z")
    await bot.say("delete flow 2")
    assert "is deleted" in await bot.say("yes") and not await bot.until("2027-01-13T00:00Z")


async def test_a_model_drafts_changes_and_repairs_but_never_saves(new_bot, model):
    answers = [flow_of("{id: x, kind: teleport}"), flow_of(BROKEN), flow_of(HELLO), flow_of(HELLO, NAP), *["no"] * 3]
    model.script["building"] = lambda call: {"yaml": answers.pop(0)}
    bot = await new_bot(**model.settings)

    async def said(action):
        await action
        await bot.work()
        return bot.shown[-1].text

    assert "Draft: Greet" in await said(bot.say("Build a flow that greets whoever I name"))
    assert "teleport" in model.calls[1].material["faults"] and "No flows" in await bot.say("/flows")
    assert "a test: failed" in await said(bot.press("Test run"))
    assert "Hello" in await said(bot.press("Repair")) and "hi: failed" in model.calls[2].material["last_run"]
    assert "3. nap" in await said(bot.say("add a pause of a day after step 2"))
    assert "nothing has changed" in await said(bot.say("make it sing")) and "version 1" in await bot.say("flow 1")


async def test_the_terminal_checks_and_runs_a_file(new_commands, new_web, tmp_path):
    commands = new_commands(await new_web())
    (tmp_path / "bad.yaml").write_text(flow_of("{id: x, kind: teleport}"))
    (tmp_path / "good.yaml").write_text(flow_of(HELLO, "{id: sure, kind: confirm, text: Sure}"))
    checked = await commands.run("flow", "check", "bad.yaml")
    ran = await commands.run("flow", "run", "good.yaml", "--text", "Ana")
    assert checked.code == 1 and "teleport" in checked.err and "Traceback" not in checked.err
    assert ran.code == 0 and "Hello Ana" in ran.out and "You said no" in ran.out
