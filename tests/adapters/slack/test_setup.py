import asyncio
import traceback
from contextlib import AsyncExitStack

import pytest

from adapters.slack.platform import Slack
from bot.delivery.ports import RetryLater, SetupError
from tests.platforms.recording_host import settings_for
from tests.platforms.served_fake import until
from tests.platforms.slack_fake import FakeSlack
from tests.platforms.slack_fake_api import APP_TOKEN, BOT_TOKEN


@pytest.fixture
async def make_adapter():
    async with AsyncExitStack() as stack:

        def make(fake, **settings):
            slack = Slack(settings_for(fake, **settings))
            stack.push_async_callback(slack.close)
            return slack

        yield make


async def test_a_good_setup_passes_without_taking_events(fake):
    checks = await Slack(settings_for(fake)).checks()
    assert [check.ready for check in checks] == [True, True, True]
    assert checks[0].detail == "@spadework in Workspace"
    assert fake.sockets == []


@pytest.mark.parametrize(
    ("setting", "token"),
    [
        ("slack_bot_token", "xoxb-wrong"),
        ("slack_bot_token", "xoxb-cut\nin-two"),
        ("slack_bot_token", APP_TOKEN),
        ("slack_bot_token", None),
        ("slack_app_token", "xapp-wrong"),
        ("slack_app_token", BOT_TOKEN),
        ("slack_app_token", None),
    ],
)
async def test_a_bad_token_is_named_but_never_shown(fake, make_adapter, setting, token):
    slack = make_adapter(fake, **{setting: token})
    with pytest.raises(SetupError, match=f"SPADEWORK_{setting.upper()}") as refused:
        await slack.connect()
    assert str(token) not in "".join(traceback.format_exception(refused.value))
    assert [check.detail for check in await slack.checks() if not check.ready] == [str(refused.value)]


async def test_missing_scopes_are_listed_with_their_cost(fake):
    fake.api.scopes -= {"files:write", "commands"}
    [failed] = [check for check in await Slack(settings_for(fake)).checks() if not check.ready]
    assert "Add commands, files:write" in failed.detail
    assert "attach spreadsheets" in failed.detail


async def test_an_outage_is_not_blamed_on_the_tokens(fake, make_adapter):
    async with FakeSlack() as gone:
        slack = make_adapter(gone)
    with pytest.raises(RetryLater):
        await slack.connect()
    assert [(check.ready, "network" in check.detail) for check in await slack.checks()] == [(False, True)] * 2


async def test_it_can_be_closed_in_any_state_and_connected_again(fake, make_adapter):
    slack = make_adapter(fake)
    await slack.close()
    await slack.connect()
    await slack.close()
    await slack.connect()
    assert (await slack.direct_address("slack:U1")).chat == "D1"


@pytest.mark.parametrize("warned", [True, False])
async def test_a_lost_socket_is_replaced_through_an_outage(fake, host, slack, warned):
    [old] = fake.sockets
    fake.api.fail("apps.connections.open", 503)
    await (old.send_json({"type": "disconnect", "reason": "refresh_requested"}) if warned else old.close())
    await until(lambda: fake.sockets and old not in fake.sockets)
    await fake.say(1, "still there?")
    assert [event.text for event in host.events] == ["still there?"]


async def test_a_revoked_app_token_ends_listening_and_leaves_nothing_running(fake, host, make_adapter):
    slack = make_adapter(fake)
    await slack.connect()
    listener = asyncio.create_task(slack.listen(host, host.backlog))
    await fake.connected()
    fake.api.tokens["app"] = "xapp-new"
    await fake.sockets[0].send_json({"type": "disconnect", "reason": "link_disabled"})
    with pytest.raises(SetupError, match="SPADEWORK_SLACK_APP_TOKEN"):
        await listener
    await slack.close()
    await until(lambda: len(asyncio.all_tasks()) == 1, seconds=2)
