"""The fakes themselves: a suite that relies on them proves nothing unless they keep their promises."""

import asyncio
import os
import sys
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import pytest

from adapters.discord.platform import Discord
from adapters.slack.platform import Slack
from adapters.telegram.platform import Telegram
from bot.delivery.ports import Rejected, RetryLater
from bot.messages import Address, Button, reply
from tests.platforms.discord_fake import FakeDiscord
from tests.platforms.fake_fixtures import forget_proxies
from tests.platforms.recording_host import settings_for
from tests.platforms.served_fake import until
from tests.platforms.slack_fake import FakeSlack
from tests.platforms.telegram_fake import FakeTelegram

ROOT = Path(__file__).parents[2]
ADAPTERS = {FakeSlack: Slack, FakeTelegram: Telegram, FakeDiscord: Discord}


@pytest.fixture(params=ADAPTERS, ids=lambda fake_class: fake_class.platform)
async def pair(request, monkeypatch):
    forget_proxies(monkeypatch)
    async with request.param(pace=0) as fake:
        adapter = ADAPTERS[request.param](settings_for(fake))
        await adapter.connect()
        yield fake, adapter
        await adapter.close()


async def test_oversized_text_and_buttons_are_refused(pair):
    fake, adapter = pair
    for oversized in (reply("a" * 4097), reply("a", buttons=(Button("Pause", "a" * 2001),))):
        with pytest.raises(Rejected):
            await adapter.send(Address(fake.platform, *fake.place(1, "direct")), oversized, "k", again=False)
    assert (fake.posts, len(fake.violations)) == ([], 2)


async def test_a_flood_is_refused(pair):
    fake, adapter = pair
    fake.pace = 600
    with pytest.raises(RetryLater):
        for number in range(6):
            await adapter.send(Address(fake.platform, *fake.place(1, "direct")), reply("a"), str(number), again=False)
    assert len(fake.posts) >= 3
    assert len(fake.violations) == 1


@asynccontextmanager
async def echoing_process(fakes, file):
    """Ends with a kill, as a crash would."""
    settings = {f"SPADEWORK_{name.upper()}": value for fake in fakes for name, value in fake.settings.items()}
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "tests.platforms.fake_engine", file, cwd=ROOT, env=os.environ | settings
    )
    try:
        await asyncio.gather(*(fake.connected() for fake in fakes))
        yield
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


async def next_post(fake, action):
    count = len(fake.posts)
    await action
    return await until(lambda: fake.posts[count:] and fake.posts[count])


async def talk_before_the_crash(fake):
    for user, where, text in ((1, "direct", "/pause 3"), (900, "group", "@everyone a_b"), (1, "thread", "list plots")):
        post = await next_post(fake, fake.say(user, text, where, repeat=True))
        assert (post.text, post.bold, post.pings) == (f"{fake.user_id(user)} said {text}", [fake.user_id(user)], [])
        assert (post.chat, post.thread) == fake.place(user, where)


async def talk_after_the_crash(fake):
    earlier = fake.posts[2]
    fake.fail_next("upload", 429)
    upload = await next_post(fake, fake.press(1, earlier, "Export"))
    assert (upload.files, (upload.chat, upload.thread)) == ({"plots.csv": b"price"}, fake.place(1, "thread"))

    fake.fail_next("post", 503)
    forged = await next_post(fake, fake.press(2, earlier, "Export", forged_action="/cancel 3"))
    assert forged.text == f"{fake.user_id(2)} said /cancel 3"

    await fake.press(1, earlier, "Key")
    assert (await next_post(fake, fake.fill_form(1, "hunter2"))).text.endswith("said hunter2")

    fake.remove_bot_from_group()
    fallback = await next_post(fake, fake.press(1, earlier, "Export"))
    assert (fallback.chat, fallback.thread) == fake.place(1, "direct")
    assert (len(fake.posts), fake.violations) == (7, [])


async def test_a_bot_in_another_process_is_served_across_a_crash(tmp_path, monkeypatch):
    forget_proxies(monkeypatch)
    file = tmp_path / "plots.csv"
    file.write_bytes(b"price")
    async with FakeSlack(pace=0) as slack, FakeTelegram(pace=0) as telegram, FakeDiscord(pace=0) as discord:
        fakes = (slack, telegram, discord)
        async with echoing_process(fakes, file):
            await asyncio.gather(*map(talk_before_the_crash, fakes))
            await until(lambda: not telegram.unconfirmed and discord.whispers)  # this bot remembers no repeats
        async with echoing_process(fakes, file):
            await asyncio.gather(*map(talk_after_the_crash, fakes))
