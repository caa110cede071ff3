"""The commands, each as a real process on real durable jobs."""

import asyncio
import json
import signal
from random import Random

import pytest

from adapters.demo.bakeries import BakeryWeb
from adapters.demo.web import DemoWeb
from tests.harness import csv_rows, eventually, sheet_rows
from tests.pages import listing, plot


@pytest.fixture
async def web(new_web):
    return await new_web()


@pytest.fixture
def commands(new_commands, web):
    return new_commands(web)


async def test_the_demo_leaves_a_workbook_and_a_chart_and_touches_nothing_else(commands, web, tmp_path):
    ended = await commands.run("demo", database_url="postgresql://nobody@nowhere.invalid/none")
    assert ended.code == 0 and "Got it" in ended.out and "is finished" in ended.out
    bakeries, workbook = sorted(tmp_path.glob("*.xlsx"))
    assert {path.suffix for path in tmp_path.iterdir()} == {".png", ".xlsx"}
    names = {row["title"] for row in sheet_rows(bakeries.read_bytes()) if row["status"] == "matches"}
    assert names == {each.name for each in BakeryWeb().bakeries if each.wanted}
    wanted = {plot for site in DemoWeb().sites if site.readable for plot in site.plots.values() if plot.wanted}
    assert sum(row["status"] == "matches" for row in sheet_rows(workbook.read_bytes())) == len(wanted)
    assert not web.requests


async def test_find_refuses_a_password_and_leaves_only_private_files(commands, web, tmp_path):
    refused = await commands.run("find", "Find plots on https://bob:hunter22@example.com/", "--out", "a.csv")
    assert refused.code == 1 and "stored nothing" in refused.err and "hunter22" not in refused.err + refused.out
    (older := tmp_path / "older").mkdir()
    (older / "exports").mkdir(0o755)
    (older / "spadework.db").touch(0o644)
    assert (await commands.run("find", web.request, "--out", older / "plots.csv", home=older)).code == 0
    assert [path.name for path in older.iterdir() if path.stat().st_mode & 0o077] == []


async def test_find_ends_with_the_same_file_after_two_kills(new_commands, new_web, tmp_path):
    web = await new_web(sites=3, latency=0.02)
    commands, random = new_commands(web), Random(1)
    assert (await commands.run("find", web.request, "--out", "unbroken.csv", home=tmp_path / "other")).code == 0
    requests = len(web.requests)

    for _ in range(2):
        web.requests.clear()
        process = await commands.start("find", web.request, "--out", "broken.csv")
        moment = random.randint(1, requests // 3)
        await eventually(lambda: len(web.requests) >= moment or process.returncode is not None)  # noqa: B023
        await asyncio.sleep(random.uniform(0, 0.03))
        if process.returncode is not None:
            break
        process.kill()
        await process.communicate()
    else:
        assert "Task 1 goes on" in (await commands.run("find", web.request, "--out", "broken.csv")).out

    assert len(csv_rows((tmp_path / "unbroken.csv").read_bytes())) == len(web.plots)
    assert (tmp_path / "broken.csv").read_bytes() == (tmp_path / "unbroken.csv").read_bytes()


async def test_find_gives_the_reason_and_a_partial_file_and_is_resumed(commands, web, tmp_path):
    web.search_down = True
    stopped = await commands.run("find", web.request, "--out", "plots.xlsx")
    assert stopped.code == 1 and "search is down" in stopped.out
    assert sheet_rows((tmp_path / "plots.xlsx").read_bytes()) == []

    web.search_down = False
    web.requests.clear()
    process = await commands.start("find", web.request, "--out", "plots.xlsx", site_delay=5)
    await eventually(lambda: web.requests)
    process.send_signal(signal.SIGINT)
    interrupted = await commands.ended(process)
    assert interrupted.code == 130 and "interrupted" in interrupted.out

    finished = await commands.run("find", web.request, "--out", "plots.xlsx")
    assert finished.code == 0 and "Task 1 goes on" in finished.out
    assert len(sheet_rows((tmp_path / "plots.xlsx").read_bytes())) == len(web.plots)


async def test_chat_in_json_lines_with_other_commands_beside_it(commands, web):
    chat = await commands.start("chat", "--json")
    lines = []

    async def say(until, line):
        chat.stdin.write(f"{line if isinstance(line, str) else json.dumps(line)}\n".encode())
        while True:
            lines.append(json.loads(await asyncio.wait_for(chat.stdout.readline(), 60)))
            if until in lines[-1]["text"]:
                return lines[-1]

    summary = await say("is finished", {"user": "ana", "chat": "general", "text": web.request})
    assert summary.keys() == {"id", "chat", "text", "buttons", "files"} and summary["chat"] == "general"
    exported = await say("matches", {"user": "ana", "chat": "general", "press": "CSV"})
    while not exported["files"]:  # the last edit of the progress message may come between
        exported = await say("matches", "")
    with open(exported["files"][0], "rb") as file:  # noqa: PTH123
        assert len(csv_rows(file.read())) == len(web.plots)
    await say("one JSON object a line", "{oops")
    await say("no button", {"user": "ana", "chat": "general", "press": "Launch"})
    progress = [line for line in lines if "Note:" in line["text"]]
    assert len(progress) > 1 and len({line["id"] for line in progress}) == 1

    doctor, second = await asyncio.gather(commands.run("doctor", "--json"), commands.run("chat"))
    assert doctor.code == 0 and json.loads(doctor.out)["ready"]
    assert second.code == 1 and "Another Spadework" in second.err
    assert (await commands.ended(chat)).code == 0


async def test_chat_for_a_person(commands):
    ended = await commands.run("chat", typed="who am I?\nfind nurse\x1b[2J jobs in Berlin\npause\nquit\n")
    assert ended.code == 0 and "role admin" in ended.out and "Type: Continue" in ended.out
    assert "\x1b" not in ended.out


async def test_read_and_explain(commands, tmp_path):
    (tmp_path / "page.html").write_bytes(listing(plot(n, location="Alcalá") for n in range(3)).encode())
    read, explained, batch = await asyncio.gather(
        commands.run("read", "page.html", "--fields", "Price, location"),
        commands.run("explain", "list every plot for sale around Madrid, one hectare and up"),
        commands.run("explain", "--batch", typed='{"text": "1,2 ha", "now": "2027-01-15T09:00", "lang": "es"}\nx\n'),
    )
    assert read.out.count("Alcalá") >= 3
    assert "Place: Madrid" in explained.out and "1 ha" in explained.out
    good, bad = map(json.loads, batch.out.splitlines())
    assert good["quantities"] == [{"value": 1.2, "unit": "ha"}] and "error" in bad


async def test_bad_set_up_names_the_cause(commands, web, tmp_path):
    web.search_down = True
    cases = {
        ".xlsx or .csv": commands.run("find", "plots in Madrid", "--out", "plots.pdf"),
        "No platform has a token": commands.run("serve"),
        "Workers need PostgreSQL": commands.run("worker"),
        "SPADEWORK_SITE_DELAY": commands.run("explain", "hi", site_delay="soon"),
        "Can't open": commands.run("read", "missing.html"),
        "MEND Search": commands.run("doctor", telegram_bot_token="x"),
    }
    for cause, ended in zip(cases, await asyncio.gather(*cases.values()), strict=True):
        assert ended.code == 1 and cause in ended.out + ended.err
    assert "Did you mean SPADEWORK_TELEGRAM_TOKEN?" in ended.out
    assert not (tmp_path / "home").exists()
