import asyncio
import logging

import pytest

from adapters.slack.platform import Slack
from bot.delivery.ports import Rejected
from bot.messages import Address, Button, Form, Left, Receipt, Submission, reply
from tests.platforms.recording_host import running, settings_for
from tests.platforms.served_fake import until
from tests.platforms.slack_fake import THREAD, FakeSlack

FORM = Form("/secret key", "Store a secret", "The value", "Nobody else sees it")
IN_THREAD = Address("slack", "C1", THREAD)


async def test_a_direct_message_says_who_wrote_and_where(fake, host, slack):
    await fake.say(1, "plots > 1 ha on https://a.example/?x=1&y=2")
    [message] = host.events
    assert (message.text, message.addressed) == ("plots > 1 ha on https://a.example/?x=1&y=2", True)
    origin = message.origin
    assert (origin.user, origin.name, origin.space, origin.direct) == ("slack:U1", "User 1", "slack:T1", True)
    assert origin.address == Address("slack", "D1")


async def test_every_copy_of_a_mention_is_the_same_event_answered_in_its_thread(fake, host, slack):
    await fake.mention(1, "find plots", repeat=True)
    assert len(host.events) == 4
    [message] = set(host.events)
    assert (message.text, message.addressed, message.origin.direct) == ("find plots", True, False)
    assert message.origin.address == Address("slack", *fake.place(1, "group"))
    assert message.origin.address.thread

    await fake.mention(1, "find plots")
    assert host.events[-1].origin.delivery != message.origin.delivery


async def test_a_bare_mention_asks_for_help(fake, host, slack):
    await fake.mention(1, "")
    assert host.events[0].text == "/help"


async def test_a_reply_counts_only_under_the_bots_own_message(fake, host, slack):
    await slack.send(IN_THREAD, reply("Working"), "k", again=False)
    await fake.reply(1, fake.posts[0], "only with water")
    broadcast = {"subtype": "thread_broadcast", "thread_ts": "17.5", "root": {"user": "UBOT"}}
    await fake.emit(fake.message(1, "done") | broadcast)
    assert [(event.addressed, event.reply_to) for event in host.events] == [(False, ""), (True, "17.5")]


async def test_the_profiles_zone_is_checked_and_remembered_until_it_changes(fake, host, slack):
    fake.api.zones = {1: "Europe/Madrid", 2: "Mars/Olympus", 3: "../zone", 4: "Europe"}
    for user in (1, 1, 2, 3, 4, 5):
        await fake.say(user, "hello")
    assert [event.origin.zone for event in host.events] == ["Europe/Madrid"] * 2 + [""] * 4
    assert len(fake.calls("users.info")) == 5

    fake.api.zones[1] = "Asia/Tokyo"
    await fake.emit({"type": "user_change", "user": {"id": "U1", "team_id": "T1"}})
    await fake.say(1, "/tasks")
    assert host.events[-1].origin.zone == "Asia/Tokyo"


async def test_an_invitation_counts_at_once_and_is_remembered(fake, host, slack):
    for invited in (False, True, True):
        fake.set_sees_all(invited)
        await fake.say(1, "/tasks", "group")
    assert [event.origin.sees_all for event in host.events] == [False, True, True]
    assert len(fake.calls("conversations.history")) == 2


@pytest.mark.parametrize(
    "change",
    [
        {"user": "UBOT"},
        {"user": "USLACKBOT"},
        {"bot_id": "B2"},
        {"subtype": "message_changed"},
        {"subtype": "channel_join"},
        {"type": "app_mention", "edited": {"user": "U1"}},
        {"type": "reaction_added"},
        {"subtype": "file_share", "text": ""},
    ],
)
async def test_bots_edits_and_notices_are_acknowledged_and_dropped(fake, host, slack, change):
    await fake.emit(fake.message(1, "<@UBOT> stop", "D1") | change)
    assert (host.events, len(fake.acknowledged)) == ([], 1)


async def test_the_sign_in_page_is_not_taken_for_a_file(fake, host, slack):
    fake.api.scopes.remove("files:read")
    await fake.upload(1, "plots.csv", b"price")
    with pytest.raises(Rejected, match="Add files:read"):
        await host.events[0].files[0].download(1000)


async def test_a_file_kept_elsewhere_is_never_fetched(fake, host, slack):
    async with FakeSlack() as elsewhere:
        files = [elsewhere.file("plots.csv", b"price"), {"id": "F2", "file_access": "check_file_info"}]
        await fake.emit(fake.message(1, "like these", "D1") | {"subtype": "file_share", "files": files})
        assert len(host.events[0].files) == 2
        for file in host.events[0].files:
            with pytest.raises(Rejected, match="Upload a copy"):
                await file.download(1000)
        assert elsewhere.downloads == []


async def test_someone_from_another_organisation_is_not_in_our_workspace(fake, host, slack):
    event = fake.message(900, "<@UBOT> find plots")
    del event["user_team"]
    await fake.emit(event, is_ext_shared_channel=True)
    assert host.events[0].origin.space == "slack:T9"


async def test_without_profiles_a_shared_channel_makes_nobody_a_member(fake, host, slack):
    fake.api.scopes.remove("users:read")
    await fake.emit(fake.message(1, "<@UBOT> hello"))
    await fake.emit(fake.message(900, "<@UBOT> hello"), is_ext_shared_channel=True)
    await fake.emit(fake.message(901, "<@UBOT> hello") | {"user_team": None}, is_ext_shared_channel=True)
    assert [event.origin.space for event in host.events] == ["slack:T1", "slack:T9", ""]


async def test_a_deactivated_user_has_left(fake, host, slack):
    for deleted in (False, True):
        await fake.emit({"type": "user_change", "user": {"id": "U2", "team_id": "T1", "deleted": deleted}})
    assert host.events == [Left("slack:U2", "slack:T1")]


async def test_a_command_is_answered_in_its_channel_but_not_in_a_chat_with_a_colleague(fake, host, slack):
    await fake.command(1, "admins add slack:U2", "C1")
    await fake.command(1, "pause 3", "DCOLLEAGUE")
    assert [(event.text, event.origin.address, event.origin.direct) for event in host.events] == [
        ("/admins add slack:U2", Address("slack", "C1"), False),
        ("/pause 3", Address("slack", "D1"), True),
    ]


async def test_an_event_is_acknowledged_only_once_stored_and_a_users_events_keep_their_order(fake, host, slack):
    begun, stored = asyncio.Event(), asyncio.Event()

    async def receive(event):
        if event.text == "first":
            begun.set()
            await stored.wait()
        host.events.append(event.text)
        return Receipt()

    host.receive = receive
    waiting = asyncio.gather(fake.say(1, "first"), fake.say(1, "second"))
    await begun.wait()
    await fake.say(2, "other")
    assert (host.events, len(fake.acknowledged)) == (["other"], 1)
    stored.set()
    await waiting
    assert (host.events, len(fake.acknowledged)) == (["other", "first", "second"], 3)


async def test_an_event_that_fails_is_left_for_slack_to_deliver_again(fake, host, slack, caplog):
    async def receive(event):
        del host.receive
        raise RuntimeError("the disk is full")

    host.receive = receive
    unanswered = asyncio.create_task(fake.say(1, "lost"))
    await until(lambda: "the disk is full" in caplog.text)
    await fake.say(1, "next")
    unanswered.cancel()
    assert ([event.text for event in host.events], len(fake.acknowledged)) == (["next"], 1)


async def test_a_form_outlives_a_restart_and_nothing_secret_is_logged(fake, host, caplog):
    caplog.set_level(logging.DEBUG)
    host.receipt = Receipt(form=FORM)
    async with running(slack := Slack(settings_for(fake)), fake, host):
        await slack.send(IN_THREAD, reply("Key?", buttons=(Button("Enter", "/form key"),)), "k", again=False)
        await fake.press(1, fake.posts[0], "Enter")
        await until(lambda: fake.api.modals)
    async with running(Slack(settings_for(fake)), fake, host):
        await fake.fill_form(1, "p4ss <&amp;>")

    press, submission = host.events
    assert (press.action, press.can_show_form, press.origin.address) == ("/form key", True, IN_THREAD)
    assert submission == Submission(submission.origin, "/secret key", "p4ss <&amp;>")
    assert submission.origin.address == IN_THREAD
    assert not any(secret in caplog.text for secret in ("p4ss", "xoxb-", "xapp-"))


async def test_the_author_alone_is_asked_to_delete_a_secret(fake, host, slack):
    host.receipt = Receipt(erase=True)
    await fake.say(1, "/secret key p4ss", "group")  # a slash command leaves nothing to delete
    await fake.mention(1, "/secret key p4ss")
    [notice] = await until(lambda: fake.api.ephemerals)
    assert (notice["channel"], notice["user"], notice.get("thread_ts")) == ("C1", "U1", None)
    assert "delete it yourself" in notice["text"]
