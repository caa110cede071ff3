import asyncio
import logging

import pytest

from adapters.discord import client
from adapters.discord.platform import Discord
from bot.delivery.ports import RetryLater, SetupError
from tests.platforms.discord_fake import INVITED_PERMISSIONS, FakeDiscord
from tests.platforms.discord_gateway import TOKEN
from tests.platforms.recording_host import running, settings_for
from tests.platforms.served_fake import until


async def test_a_dropped_session_resumes_and_misses_nothing(discord, fake, host):
    await fake.gateway.drop()
    await fake.write(1, "said meanwhile")
    assert (await host.received(1))[0].text == "said meanwhile"
    assert fake.gateway.logins == 1


async def test_a_gateway_that_keeps_dropping_is_left_alone_for_a_while(discord, fake, host, monkeypatch, caplog):
    real_sleep, pauses, go_on = asyncio.sleep, [], asyncio.Semaphore(0)

    async def sleep(seconds, *result):
        if seconds < client.FIRST_PAUSE:
            return await real_sleep(seconds, *result)
        pauses.append(seconds)
        return await go_on.acquire()

    monkeypatch.setattr(asyncio, "sleep", sleep)
    fake.gateway.hang_up_with = 4000
    await fake.gateway.drop()
    await until(lambda: pauses)
    go_on.release()
    await until(lambda: len(pauses) == 2)
    assert pauses == [5, 10]
    assert fake.gateway.connections <= 2 * (client.MAX_DROPS + 1)

    fake.gateway.hang_up_with = None
    go_on.release()
    await fake.say(1, "back again")
    await host.received(1)


async def test_a_token_that_is_reset_ends_the_listening(fake, host):
    async with running(Discord(settings_for(fake)), fake, host) as listening:
        await fake.gateway.drop(4004)
        with pytest.raises(SetupError, match="SPADEWORK_DISCORD_TOKEN"):
            await listening


@pytest.mark.parametrize("token", ["wrong", "cut\nin-two", None])
async def test_a_bad_token_names_the_setting(fake, token):
    platform = Discord(settings_for(fake, discord_token=token))
    with pytest.raises(SetupError, match="SPADEWORK_DISCORD_TOKEN") as caught:
        await platform.connect()
    (check,) = await platform.checks()
    assert (check.ready, check.detail) == (False, str(caught.value))


async def test_an_outage_is_not_blamed_on_the_token(fake):
    async with FakeDiscord() as gone:
        platform = Discord(settings_for(gone))
    with pytest.raises(RetryLater):
        await platform.connect()
    (check,) = await platform.checks()
    assert (check.ready, "network" in check.detail) == (False, True)


async def test_reading_all_needs_its_intent(fake, host):
    platform = Discord(settings_for(fake, discord_read_all=True))
    await platform.connect()
    with pytest.raises(SetupError, match="Message Content Intent") as caught:
        await asyncio.wait_for(platform.listen(host, host.backlog), 10)
    await platform.close()
    assert [check.detail for check in await platform.checks() if not check.ready] == [str(caught.value)]


async def test_checks_say_how_to_mend_the_set_up_and_change_nothing(fake):
    async def faults():
        return [check.detail for check in await Discord(settings_for(fake)).checks() if not check.ready]

    assert await faults() == []
    fake.permissions &= ~(1 << 15)
    assert "lacks: attach files." in (await faults())[0]
    fake.servers = []
    fake.application["interactions_endpoint_url"] = "https://other.example/"
    invitation, endpoint = await faults()
    assert f"permissions={INVITED_PERMISSIONS}" in invitation
    assert "Clear the Interactions Endpoint URL" in endpoint
    assert (fake.gateway.connections, fake.commands) == (0, {})


async def test_no_token_or_typed_code_reaches_the_logs(fake, host, caplog):
    caplog.set_level(logging.DEBUG)
    async with running(Discord(settings_for(fake)), fake, host):
        await fake.say(1, "/pair hunter2")
        await until(lambda: fake.whispers)
    assert not [secret for secret in (TOKEN, "hunter2", "reply-") if secret in caplog.text]
