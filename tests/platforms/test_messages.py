"""Mentions, bystanders, replies and files: the same through every adapter."""

import logging
import random
import traceback

import pytest
from aiohttp import web

from bot.delivery.ports import Rejected, RetryLater
from bot.delivery.splitter import split
from bot.messages import Address, Reply, Span, bold, reply
from tests.platforms.fake import PNG_START
from tests.platforms.fake_fixtures import forget_proxies
from tests.platforms.recording_host import RecordingHost, running, settings_for
from tests.platforms.telegram_fake import TOKEN, FakeTelegram
from tests.platforms.test_fakes import ADAPTERS


@pytest.fixture(params=ADAPTERS, ids=lambda fake_class: fake_class.platform)
async def fake(request, monkeypatch):
    forget_proxies(monkeypatch)
    async with request.param(pace=0) as fake:
        yield fake
    assert fake.violations == []


@pytest.fixture
def host():
    return RecordingHost()


@pytest.fixture
async def adapter(fake, host):
    fake.set_sees_all(True)
    async with running(adapter := ADAPTERS[type(fake)](settings_for(fake)), fake, host):
        yield adapter


def address(fake, where):
    return Address(fake.platform, *fake.place(1, where))


async def test_a_mention_notifies_that_user_and_nobody_else(fake, adapter):
    others = " @everyone <!channel> <@3> <@U3> @someone "
    strays = (Span("Far", user="console:3"), Span("Odd", user=f"{fake.platform}:3> <!here"))
    message = reply(bold("Due: "), Span("User 2", user=fake.user_id(2)), others, *strays)
    message_id = await adapter.send(address(fake, "group"), message, "k", again=False)
    (post,) = fake.posts
    assert post.pings == [fake.user_id(2)]
    assert post.text.endswith(f"User 2{others}FarOdd")
    await adapter.edit(address(fake, "group"), message_id, reply("Done: ", *message.spans[1:]))
    assert post.pings == [fake.user_id(2)]


async def test_a_long_reply_notifies_each_user_once(fake, adapter):
    spans = [span for n in range(1, 151) for span in (Span(f"User {n}", user=fake.user_id(n)), Span("." * 30))]
    for number, part in enumerate(split(reply(*spans, Span("", user=fake.user_id(151))), adapter.fits)):
        await adapter.send(address(fake, "group"), part, str(number), again=False)
    assert len(fake.posts) > 1
    assert [user for post in fake.posts for user in post.pings] == [fake.user_id(n) for n in range(1, 152)]


def test_no_cut_falls_inside_a_mention():
    chance = random.Random(0)
    for _ in range(300):
        spans = [
            Span("a long name", user=f"slack:U{n}") if chance.random() < 0.4 else Span("x " * chance.randrange(9))
            for n in range(12)
        ]
        limit = chance.randrange(11, 40)
        parts = split(reply(*spans), lambda part, limit=limit: len(part.text) <= limit)
        assert [span for part in parts for span in part.spans if span.user] == [span for span in spans if span.user]
        assert all(len(part.text) <= limit for part in parts)


async def test_bystanders_are_overheard_by_name_in_the_channel_and_in_threads(fake, host, adapter):
    text = f"🌳 ask {fake.user_id(3)} or {fake.user_id(4)}"
    for count, where in enumerate(("group", "thread"), start=1):
        await fake.chatter(2, text, where)
        heard = (await host.received(count))[-1]
        assert (heard.text, heard.addressed, heard.reply_to) == (text, False, "")
        assert (heard.origin.name, heard.origin.address, heard.origin.sees_all) == (
            "User 2",
            address(fake, where),
            True,
        )


async def test_the_engine_is_told_where_it_will_not_overhear(fake, host):
    fake.set_sees_all(False)
    async with running(ADAPTERS[type(fake)](settings_for(fake)), fake, host):
        await fake.chatter(2, "lunch?")
        for count, where in enumerate(("group", "direct"), start=1):
            await fake.say(1, "/help", where)
            await host.received(count)
    assert [(event.text, event.origin.sees_all) for event in host.events] == [("/help", False), ("/help", True)]


async def test_a_reply_names_the_message_that_it_answers(fake, host, adapter):
    for count, where in enumerate(("group", "direct"), start=1):
        message_id = await adapter.send(address(fake, where), reply("Which day?"), where, again=False)
        await fake.reply(1, fake.posts[-1], "Friday")
        heard = (await host.received(count))[-1]
        assert (heard.text, heard.addressed, heard.reply_to) == ("Friday", True, message_id)


async def test_a_file_is_fetched_only_when_asked_for_and_within_the_limit(fake, host, adapter):
    for count, (text, where) in enumerate((("", "direct"), ("", "thread"), ("like these", "group")), start=1):
        await fake.upload(1, "Alcalá.csv", b"price", text, where)
        heard = (await host.received(count))[-1]
        (file,) = heard.files
        assert (heard.text, heard.addressed, file.name, file.size) == (text, True, "Alcalá.csv", 5)
    with pytest.raises(Rejected, match="larger than 4 bytes"):
        await file.download(4)
    assert fake.downloads == []
    assert await file.download(5) == b"price"


async def test_a_download_that_goes_wrong_says_so_safely(fake, host, adapter, caplog):
    caplog.set_level(logging.DEBUG)
    await fake.upload(1, "plots.csv", b"price")
    (file,) = (await host.received(1))[0].files

    async def endless():
        while True:
            yield bytes(4096)

    async with FakeTelegram() as elsewhere:
        for answer, error, words in [
            (web.Response(body=endless()), Rejected, "larger than"),
            (web.Response(status=404), Rejected, "Attach it again"),
            (web.Response(status=503), RetryLater, "Try again"),
            (web.Response(body=b"not gzip", headers={"Content-Encoding": "gzip"}), RetryLater, "Try again"),
            (
                web.Response(status=302, headers={"Location": f"{elsewhere.origin}/bot{TOKEN}/getMe"}),
                Rejected,
                "didn't give",
            ),
        ]:
            fake.file_answers.append(answer)
            with pytest.raises(error, match=words) as caught:
                await file.download(10_000)
            shown = "".join(traceback.format_exception(caught.value)) + caplog.text
            assert not any(value in shown for name, value in fake.settings.items() if name.endswith("token"))
        assert elsewhere.requests == []

    fake.file_answers.append(web.Response(status=302, headers={"Location": "?moved"}))
    assert await file.download(5) == b"price"


async def test_a_png_is_shown_as_a_picture(fake, adapter, tmp_path):
    for name in ("flow.png", "plots.csv"):
        (tmp_path / name).write_bytes(PNG_START)
        await adapter.send(address(fake, "thread"), Reply(files=(tmp_path / name,)), name, again=False)
    assert [(list(post.files), post.pictures) for post in fake.posts] == [
        (["flow.png"], ["flow.png"]),
        (["plots.csv"], []),
    ]
