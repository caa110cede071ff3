import logging
import traceback

import pytest

from adapters.telegram.platform import Telegram
from bot.conversation.catalogue import COMMANDS
from bot.delivery.ports import RetryLater, SetupError
from bot.messages import Address, reply
from tests.platforms.recording_host import running, settings_for
from tests.platforms.served_fake import Refusal
from tests.platforms.telegram_fake import TOKEN, FakeTelegram


async def test_the_menu_lists_every_command(telegram, fake):
    (menu,) = fake.calls("setMyCommands")
    assert [entry["command"] for entry in menu["commands"]] == [command.name for command in COMMANDS]


@pytest.mark.parametrize("wrong", ["1:wrong", "1:cut\nin-two", "“1:quoted”", None])
async def test_a_bad_token_names_the_setting_but_not_itself(fake, wrong):
    platform = Telegram(settings_for(fake, telegram_token=wrong))
    with pytest.raises(SetupError, match="SPADEWORK_TELEGRAM_TOKEN") as caught:
        await platform.connect()
    assert str(wrong) not in "".join(traceback.format_exception(caught.value))
    (check,) = await platform.checks()
    assert (check.ready, check.detail) == (False, str(caught.value))


async def test_an_outage_is_not_blamed_on_the_token(fake):
    async with FakeTelegram() as gone:
        platform = Telegram(settings_for(gone))
    with pytest.raises(RetryLater):
        await platform.connect()
    (check,) = await platform.checks()
    assert (check.ready, "network" in check.detail) == (False, True)


async def test_neither_the_token_nor_a_message_reaches_logs_or_errors(fake, host, caplog):
    caplog.set_level(logging.DEBUG)
    platform = Telegram(settings_for(fake))
    async with running(platform, fake, host):
        await fake.say(1, "hunter2")
        await host.received(1)
        fake.refuse_next("post", Refusal(502, f"A proxy could not reach /bot{TOKEN}/sendMessage"))
        with pytest.raises(RetryLater) as caught:
            await platform.send(Address("telegram", "1"), reply("hello"), "k", again=False)
    written = caplog.text + "".join(traceback.format_exception(caught.value))
    assert TOKEN not in written
    assert "hunter2" not in written


async def test_checks_find_a_webhook_and_privacy_mode_and_change_nothing(fake):
    fake.webhook = "https://other.example/hook"
    fake.me["can_read_all_group_messages"] = False
    token, webhook, groups = await Telegram(settings_for(fake)).checks()
    assert (token.ready, token.detail, webhook.ready) == (True, "@SpadeBot", False)
    assert "/setprivacy" in groups.detail
    assert [method for method, _ in fake.requests] == ["getMe", "getWebhookInfo"]
