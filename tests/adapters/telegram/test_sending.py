import pytest

from adapters.telegram import rendering
from bot.delivery.ports import ChatMoved, DeadAddress, DeliveryError, MessageGone, Rejected, RetryLater
from bot.messages import Address, Button, Reply, Span, bold, reply
from tests.platforms.served_fake import Refusal

DIRECT = Address("telegram", "1")


async def test_page_text_is_shown_as_it_is_and_pings_nobody(telegram, fake):
    message = reply("🌳 <b>plot_7</b> [a](b) @every", bold("one 🏡 by @agent now"), " https://plots.example/7")
    await telegram.send(DIRECT, message, "k", again=False)
    (post,) = fake.posts
    assert (post.text, post.bold, post.pings) == (message.text, [" 🏡 by ", " now"], [])


def test_length_is_counted_in_utf16_units():
    assert rendering.fits(reply("🌳" * 2048))
    assert not rendering.fits(reply("🌳" * 2048, "a"))


def test_more_names_than_can_be_silenced_do_not_fit():
    assert rendering.fits(reply("@name " * 100))
    assert not rendering.fits(reply("@name " * 101))


async def test_a_document_lands_in_its_topic(telegram, fake, tmp_path):
    path = tmp_path / "Alcalá.xlsx"
    path.write_bytes(b"cells")
    await telegram.send(Address("telegram", *fake.place(1, "thread")), Reply(files=(path,)), "k", again=False)
    assert [(post.thread, post.files) for post in fake.posts] == [("345", {"Alcalá.xlsx": b"cells"})]
    path.unlink()
    with pytest.raises(Rejected, match="can't be read"):
        await telegram.send(DIRECT, Reply(files=(path,)), "k", again=False)


async def test_the_general_topic_is_not_named(telegram, fake):
    await telegram.send(Address("telegram", "-1001", "1"), reply("hello"), "k", again=False)
    assert fake.posts[0].thread == ""


async def test_edits(telegram, fake):
    message_id = await telegram.send(DIRECT, reply("1", buttons=(Button("Pause", "/pause 3"),)), "k", again=False)
    for _ in range(2):  # the second changes nothing, which is no error
        await telegram.edit(DIRECT, message_id, reply("Done"))
    assert [(post.text, post.buttons, post.edits) for post in fake.posts] == [("Done", {}, 1)]
    with pytest.raises(MessageGone):
        await telegram.edit(DIRECT, "999", reply("Done"))


async def test_refusals_become_the_engines_errors(telegram, fake):
    async def error_for(status, description, **details):
        fake.refuse_next("post", Refusal(status, description, **details))
        with pytest.raises(DeliveryError) as caught:
            await telegram.send(DIRECT, reply("hello"), "k", again=False)
        return caught.value

    limited = await error_for(429, "Too Many Requests", retry_after=7)
    assert (type(limited), limited.seconds) == (RetryLater, 7)
    moved = await error_for(400, "group chat was upgraded", migrate_to_chat_id=-1002)
    assert (type(moved), moved.new_chat) == (ChatMoved, "-1002")
    for status, description, expected in [
        (502, "Bad Gateway", RetryLater),
        (403, "Forbidden: bot was blocked by the user", DeadAddress),
        (400, "chat not found", DeadAddress),
        (400, "message thread not found", DeadAddress),
        (400, "TOPIC_CLOSED", DeadAddress),
        (400, "message is too long", Rejected),
        (413, "Request Entity Too Large", Rejected),
    ]:
        assert type(await error_for(status, description)) is expected, description


async def test_a_name_that_looks_like_a_username_notifies_only_its_bearer(telegram, fake):
    await telegram.send(DIRECT, reply("🌳 ", Span("@another", user="telegram:2")), "k", again=False)
    assert fake.posts[0].pings == ["telegram:2"]


async def test_a_picture_that_is_refused_goes_as_a_document(telegram, fake, tmp_path):
    path = tmp_path / "flow.png"
    path.write_bytes(b"pixels")
    fake.refuse_next("upload", Refusal(400, "PHOTO_INVALID_DIMENSIONS"))
    await telegram.send(DIRECT, Reply(files=(path,)), "k", again=False)
    assert [(post.files, post.pictures) for post in fake.posts] == [({"flow.png": b"pixels"}, [])]
