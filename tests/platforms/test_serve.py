"""`spadework serve` as a process, on all three fakes at once."""

import asyncio
import json
import re

import pytest

from tests.harness import eventually, sheet_rows
from tests.platforms.discord_fake import FakeDiscord
from tests.platforms.slack_fake import FakeSlack
from tests.platforms.telegram_fake import FakeTelegram

PACE = 0.02


@pytest.fixture
async def fakes(stack):
    return [await stack.enter_async_context(fake(pace=PACE)) for fake in (FakeSlack, FakeTelegram, FakeDiscord)]


@pytest.fixture
async def web(new_web):
    return await new_web()


@pytest.fixture
def commands(new_commands, web, fakes):
    return new_commands(web, chat_pace=PACE, **{name: value for fake in fakes for name, value in fake.settings.items()})


async def answer(fake, text, expect):
    since = len(fake.posts)
    await fake.say(1, text)
    return await eventually(lambda: next((post.text for post in fake.posts[since:] if expect in post.text), None))


async def test_pairing_the_main_job_on_each_platform_a_kill_and_a_clean_stop(commands, web, fakes):
    slack, *others = fakes
    process = await commands.start("serve", site_delay=1)
    pairing = re.search("/pair .+", (await asyncio.wait_for(process.stdout.readline(), 60)).decode())[0]
    for fake in fakes:
        await fake.connected()
    await answer(slack, pairing, "now an admin")
    for fake in others:
        await answer(fake, "/" + re.search("link .+", await answer(slack, "/link", "ten minutes"))[0], "Linked")
    for fake in fakes:
        await fake.say(1, web.request, "thread")
        await eventually(lambda: any("Note:" in post.text for post in fake.posts))  # noqa: B023
    process.kill()
    await process.communicate()

    process = await commands.start("serve")
    for fake in fakes:
        attached = await eventually(
            lambda: next((post for post in fake.posts if post.files and not post.pictures), None),  # noqa: B023
            60,
        )
        (workbook,) = attached.files.values()
        assert (attached.chat, attached.thread) == fake.place(1, "thread")
        assert sum(row["status"] == "matches" for row in sheet_rows(workbook)) == sum(plot.wanted for plot in web.plots)
    doctor = await commands.run("doctor", "--json")
    assert doctor.code == 0, [check for check in json.loads(doctor.out)["checks"] if not check["ready"]]

    process.terminate()
    ended = await commands.ended(process)
    assert ended.code == 0 and "Stopped" in ended.err and "/pair" not in ended.out
    tokens = [value for name, value in commands.settings.items() if name.endswith("token")]
    assert len(tokens) == 4 and not any(token in ended.out + ended.err + doctor.out for token in tokens)
    assert [fake.violations for fake in fakes] == [[], [], []]


async def test_a_bad_token_is_named_at_start_and_stops_no_other_platform(commands, fakes):
    slack = fakes[0]
    process = await commands.start("serve", telegram_token="123456:not-the-token", owners=slack.user_id(1))
    await slack.connected()
    async with asyncio.timeout(60):
        while "SPADEWORK_TELEGRAM_TOKEN" not in (line := (await process.stderr.readline()).decode()):
            assert line
    assert "not-the-token" not in line
    await answer(slack, "/problems", "Telegram is off")
    process.terminate()
    assert (await commands.ended(process)).code == 0
