"""What was written to the bot while it was away, on the platforms that don't deliver it later."""

import asyncio
import time

import pytest

from adapters.discord.platform import Discord
from adapters.slack.platform import Slack
from bot.delivery.backlog import Downtime
from bot.messages import Address
from storage.errors import StorageError
from tests.platforms.discord_fake import FakeDiscord
from tests.platforms.recording_host import RecordingHost, running, settings_for
from tests.platforms.served_fake import until
from tests.platforms.slack_fake import FakeSlack

ADAPTERS = {FakeSlack: Slack, FakeDiscord: Discord}
HOUR = 3600


@pytest.fixture(params=ADAPTERS, ids=lambda fake: fake.platform)
async def fake(request):
    async with request.param(pace=0) as fake:
        yield fake
    assert fake.violations == []


def host_back_after_an_hour(fake, *wheres):
    host = RecordingHost()
    host.backlog.missed = Downtime(
        time.time() - HOUR, [Address(fake.platform, *fake.place(1, where)) for where in wheres]
    )
    return host


async def caught_up(fake, host):
    async with running(ADAPTERS[type(fake)](settings_for(fake)), fake, host):
        await until(lambda: host.backlog.marks)
    return host.events


async def test_what_was_written_to_the_bot_in_the_gap_arrives_in_order_and_dated(fake):
    fake.age = 2 * HOUR
    await fake.write_unheard(1, "before the gap")
    fake.age = HOUR / 2
    direct = [f"request {number}" for number in range(120)]
    for text in direct:
        await fake.write_unheard(1, text)
    await fake.write_unheard(1, "in the channel", "group")
    await fake.write_unheard(1, "in the thread", "thread")

    events = await caught_up(fake, host_back_after_an_hour(fake, "direct", "group", "thread"))
    assert [event.text for event in events] == [*direct, "in the channel", "in the thread"]
    assert [event.origin.direct for event in events[-3:]] == [True, False, False]
    assert events[-1].origin.address == Address(fake.platform, *fake.place(1, "thread"))
    assert events[-1].origin.space
    assert all(abs(time.time() - HOUR / 2 - event.missed_at) < 60 for event in events)


async def test_a_message_that_did_arrive_comes_under_the_same_id_and_chatter_not_at_all(fake):
    fake.set_sees_all(True)
    before = RecordingHost()
    async with running(ADAPTERS[type(fake)](settings_for(fake)), fake, before):
        await fake.say(1, "find plots")
        await before.received(1)
        await fake.chatter(1, "lunch?")
        await before.received(2)
    (again,) = await caught_up(fake, host_back_after_an_hour(fake, "direct", "group"))
    assert again.origin == before.events[0].origin


async def test_a_chat_that_can_no_longer_be_read_holds_up_no_other(fake):
    await fake.write_unheard(1, "find plots")
    fake.remove_bot_from_group()
    events = await caught_up(fake, host_back_after_an_hour(fake, "group", "direct"))
    assert [event.text for event in events] == ["find plots"]


async def test_a_message_that_came_during_a_database_outage_is_fetched_again(fake):
    host = host_back_after_an_hour(fake, "direct")

    async def fail_once(event):
        del host.receive
        raise StorageError("the database is away")

    async with running(ADAPTERS[type(fake)](settings_for(fake)), fake, host):
        await until(lambda: host.backlog.marks)
        host.receive = fail_once
        saying = asyncio.create_task(fake.say(1, "find plots"))
        (event,) = await host.received(1)
        saying.cancel()
    assert (event.text, bool(event.missed_at)) == ("find plots", True)


@pytest.mark.parametrize("fake", [FakeSlack], indirect=True)
async def test_slack_is_asked_again_after_a_429_and_new_threads_are_read(fake):
    root = fake.message(2, "a question for everyone")
    fake.message(1, "<@UBOT> find plots", thread=root["ts"])
    fake.pace = 0.01
    fake.api.fail("conversations.history", 429)
    (event,) = await caught_up(fake, host_back_after_an_hour(fake, "group"))
    assert (event.text, event.origin.address.thread) == ("find plots", root["ts"])
