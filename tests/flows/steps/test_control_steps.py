"""The steps that shape data, branch, repeat and run code, each through a conversation."""

import json

import pytest
import yaml

from tests.flows import one_step
from tests.harness import sheet_rows
from tests.pages import listing, only_on, plot


def step(id, kind, **settings):
    return {"id": id, "kind": kind, **settings}


async def save(bot, *steps, report="", inputs=None):
    start, end = step("start", "start", inputs=inputs or {}), step("end", "end", text=report)
    answer = await bot.flow(yaml.safe_dump({"name": "Trial", "steps": [start, *steps, end]}))
    if "already a flow" in answer:
        answer = await bot.say("/draft save")
    assert "version" in answer, answer


async def run(bot, *steps, text="", **more):
    await save(bot, *steps, **more)
    return await bot.run_flow("Trial", text)


async def record(bot, number=1):
    await bot.say(f"/runs {number} file")
    return {row["step"]: row for row in json.loads(bot.shown[-1].file)["steps"]}


async def test_a_runs_text_replaces_the_default_and_stays_text(bot):
    inputs = {"text": "nobody", "times": 2}
    assert "nobody 2 2027-01-12" in await run(
        bot, inputs=inputs, report="{{ start.text }} {{ start.times }} {{ run.date }}"
    )
    assert "{{ 7*7 }} 2" in await bot.run_flow("Trial", "{{ 7*7 }}")


async def test_a_text_input_is_fixed_or_comes_with_the_run(bot):
    steps = step("greeting", "input", text="Hello"), step("who", "input", ask=True)
    assert "Hello, Porto" in await run(bot, *steps, text="Porto", report="{{ greeting }}, {{ who }}")
    assert "Step who failed. It needs a text" in await bot.run_flow("Trial")
    assert "Step who: A schedule gives it no text" in await bot.say("/flows Trial schedule every day at 8")


async def test_a_template_gives_a_value_that_can_be_posted_or_fails_the_run(bot):
    told = await run(
        bot, step("shares", "template", text="{{ [12 // start.text | int] }}"), report="{{ shares }}", text="4"
    )
    assert told.endswith("done.\n[3]")
    told = await bot.run_flow("Trial", "0")
    assert "Step shares failed" in told and "by zero" in told


async def test_a_template_cannot_leave_its_sandbox(bot):
    told = await run(bot, step("out", "template", text="{{ dict.__base__.__subclasses__() }}"), report="{{ out }}")
    assert "Step out failed" in told and "may not use “__base__”" in told


async def test_a_condition_skips_one_branch_and_an_aggregate_joins_them(bot):
    steps = (
        step("check", "condition", **{"if": "start.text | int > 5"}),
        step("big", "input", text="large"),
        step("small", "template", after="check.no", text=0),
        step("size", "aggregate", after=["big", "small"], of=["big", "small"]),
        step("both", "aggregate", of=["big", "small", "size"], mode="list"),
    )
    assert 'large ["large", "large"]' in await run(bot, *steps, text="9", report="{{ size }} {{ both }}")
    assert "0 [0, 0]" in await bot.run_flow("Trial", "2")
    assert (await record(bot, 2))["big"]["status"] == "skipped"


async def test_an_aggregate_of_nothing_leaves_nothing_to_report(bot):
    steps = step("check", "condition", **{"if": "{{ false }}"}), step("a", "input", text="x")
    told = await run(bot, *steps, step("any", "aggregate", after=["a", "check.no"], of="a"), report="{{ any }}")
    assert "not done" in told and "nothing to deliver" in told


async def test_a_condition_on_a_missing_field_fails_and_takes_no_branch(bot):
    told = await run(bot, step("check", "condition", **{"if": "start.size > 5"}), step("tell", "notify", text="Large"))
    assert "Step check failed" in told and "no attribute 'size'" in told and "Large" not in told


async def test_iterations_nest_and_list_their_rounds(bot):
    inner = step("inner", "iteration", items=[1, 2], body=[step("cell", "code", code="word * item")])
    body = [step("word", "code", code="f'{index}{item}'"), inner]
    each = step("each", "iteration", items="{{ start.text.split() }}", max=2, body=body)
    assert '[["1a", "1a1a"], ["2b", "2b2b"]]' in await run(bot, each, text="a b", report="{{ each }}")
    assert (await bot.run_flow("Trial")).endswith("done.\n[]")
    assert "It has 3 items, and its “max” is 2" in await bot.run_flow("Trial", "a b c")


async def test_an_iteration_needs_a_list_and_stops_at_a_failing_round(bot):
    body = [step("part", "code", code="6 // item"), step("tell", "notify", text="Round done")]
    told = await run(bot, step("each", "iteration", items=[3, 0, 1], body=body))
    assert "Step part failed" in told and told.count("Round done") == 1
    told = await run(bot, step("each", "iteration", items="{{ start.text }}", body=body), text="abc")
    assert "Step each failed" in told and "list" in told


async def test_a_loop_sees_its_last_round_and_an_endless_one_fails_at_its_bound(bot):
    body = [step("total", "code", code="(previous['total'] or 0) + index")]
    loop = step("sums", "loop", until="total == start.text | int", max=3, body=body)
    assert (await run(bot, loop, text="6", report="{{ sums }}")).endswith("done.\n6")
    assert "Step sums failed. After 3 rounds" in await bot.run_flow("Trial", "-1")


async def test_a_confirmation_takes_the_branch_of_its_answer_and_no_answer_is_no(bot):
    steps = (
        step("ask", "confirm", text="Order 3 crates?"),
        step("order", "notify", text="Ordered"),
        step("drop", "notify", after="ask.no", text="Dropped"),
    )
    await save(bot, *steps)
    assert "Step ask: It waits for a person's approval" in await bot.say("/flows Trial schedule every day at 8")
    for label, wanted in (("Approve", "Ordered"), ("Reject", "Dropped"), (None, "Dropped")):
        before = len(bot.shown)
        await bot.say("/flows Trial run")
        await bot.work(within=5)
        assert "Order 3 crates?" in bot.shown[-1].text
        if label:
            await bot.press(label)
        await bot.work(within=30 * 86_400)
        assert [
            shown.text.partition("\n")[0] for shown in bot.shown[before + 2 :] if shown.text.startswith(("Ord", "Dro"))
        ] == [wanted]


async def test_code_gets_variables_and_gives_plain_data_and_a_log(bot):
    code = "import datetime\nprint('{{ seen }}')\n{'n': len(start['text']), 'on': (datetime.date(2027, 1, 2),)}"
    await run(bot, step("count", "code", code=code), text="four")
    row = (await record(bot))["count"]
    assert (row["output"], row["log"]) == ({"n": 4, "on": ["2027-01-02"]}, ["{{ seen }}"])


async def test_code_that_fails_or_oversteps_stops_the_run_with_the_cause(new_bot, tmp_path):
    (tmp_path / "note.txt").write_text("private")
    causes = {
        "x = 1\nx / 0": "on line 2: ZeroDivisionError",
        "def f(:": "on line 1",
        "while True: pass": "ran for more than 0.2 s",
        "'a' * 10**10": "more than 128 MB",
        "['a' * 10**6] * 10**4": "longer than 1,000,000 characters",
        "{1, 2}": "not plain data",
        f"open({str(tmp_path / 'note.txt')!r}).read()": "PermissionError",
        "import socket": "no network",
    }
    bot = await new_bot(messages_per_minute=100)
    for code, cause in causes.items():
        told = await run(bot, step("work", "code", code=code, seconds=0.2))
        assert "Step work failed" in told and cause in told


async def test_a_report_takes_a_tasks_number_from_the_runs_text(bot, server):
    server.reply("/", listing(map(plot, range(3))))
    await bot.find(only_on(server))

    await one_step.run(bot, "task_report", given="1", task="{{ start.text }}")

    assert "done." in bot.shown[-1].text and len(sheet_rows(bot.shown[-1].file)) == 3


@pytest.mark.parametrize(
    "export", [True, "cheese", {"tasks": [1]}, {"agent": 2, "tasks": [1], "format": "csv"}], ids=str
)
async def test_data_with_a_field_called_export_is_reported_with_no_file(bot, server, export):
    server.reply("/", listing(map(plot, range(3))))
    await bot.find(only_on(server))

    told = await one_step.run(bot, "template", text={"text": "Trade figures", "export": export})

    assert "done.\nTrade figures" in told and not bot.shown[-1].files
