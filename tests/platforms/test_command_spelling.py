import pytest

from adapters.command_spelling import respell
from adapters.discord.platform import Discord
from adapters.slack.markup import slash_command
from adapters.slack.platform import Slack
from adapters.telegram.platform import Telegram
from bot.messages import Address, bold, reply, verbatim
from tests.platforms.discord_fake import FakeDiscord
from tests.platforms.recording_host import RecordingHost, running, settings_for
from tests.platforms.slack_fake import FakeSlack
from tests.platforms.telegram_fake import FakeTelegram


@pytest.mark.parametrize(
    ("fake_class", "adapter_class", "where", "spelled"),
    [
        (FakeSlack, Slack, "direct", "/spadework status"),
        (FakeSlack, Slack, "thread", "@spadework /status"),
        (FakeTelegram, Telegram, "direct", "/status"),
        (FakeTelegram, Telegram, "group", "/status@SpadeBot"),
        (FakeDiscord, Discord, "group", "/status"),
    ],
)
async def test_a_command_is_spelled_as_it_must_be_typed_there(fake_class, adapter_class, where, spelled):
    async with fake_class(pace=0) as fake, running(adapter := adapter_class(settings_for(fake)), fake, RecordingHost()):
        to = Address(fake.platform, *fake.place(1, where))
        sent = await adapter.send(to, reply("Send /status 3. ", verbatim("See /status")), "key", again=False)
        assert fake.posts[0].text == f"Send {spelled} 3. See /status"
        await adapter.edit(to, sent, reply("Now: /status"))
        assert fake.posts[0].text == f"Now: {spelled}"
    assert fake.violations == []
    if fake_class is FakeDiscord:
        assert fake.requests[-1][1]["content"] == f"Now: </status:{fake.commands['status']['id']}>"


@pytest.mark.parametrize(
    "piece",
    [
        "https://a.example/status and a.example /help/faq or /help.html",
        "and/or 5 € /plan, /unknown",
        "You wrote “send /status to Ana”.",
        bold("Task 3 (pages about /help)"),
        verbatim("/status"),
    ],
)
def test_what_is_not_the_bots_own_command_is_left_alone(piece):
    assert respell(reply(piece), slash_command) == reply(piece)
