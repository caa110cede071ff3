import random

import pytest

from adapters.discord import rendering
from bot.delivery.ports import DeadAddress, DeliveryError, MessageGone, Rejected, RetryLater, SetupError
from bot.messages import Address, Button, Reply, Span, bold, reply
from tests.platforms import discord_markdown
from tests.platforms.served_fake import Refusal

GROUP = Address("discord", "7001")


@pytest.mark.parametrize(
    ("message", "markdown"),
    [
        (reply("plot_7 [a](b) <@1>"), r"plot\_7 \[a\](b) \<\@1>"),
        (reply("# a\n > b\n- c\n1. d\n1.5 ha"), "\\# a\n \\> b\n\\- c\n1\\. d\n1.5 ha"),
        (reply("See https://plots.example/a_b."), "See <https://plots.example/a_b>."),
        (reply("(https://plots.example/Oak_(tree))"), "(<https://plots.example/Oak_(tree)>)"),
        (reply(bold(" a "), bold("b* "), "c", bold(" ")), r" **a b\*** c "),
    ],
)
def test_markdown(message, markdown):
    assert rendering.markdown(message) == markdown


def test_any_text_reads_back_unchanged():
    pieces = [*"*_~`|\\[]()<>#-+@. \n1a🌳", "**", "@everyone", "<@1>", "https://a.example/b_c"]
    chance = random.Random(0)
    for _ in range(2000):
        spans = [Span("".join(chance.choices(pieces, k=4)), chance.random() < 0.5) for _ in range(3)]
        text, _, stray = discord_markdown.read(rendering.markdown(reply(*spans)))
        assert (text, stray) == (reply(*spans).text, [])


def test_more_mentions_than_discord_allows_do_not_fit():
    mentions = [Span("a", user=f"discord:{number}") for number in range(101)]
    assert rendering.fits(reply(*mentions[:100]))
    assert not rendering.fits(reply(*mentions))


def test_escapes_count_towards_the_limit():
    assert rendering.fits(reply("_" * 1000))
    assert not rendering.fits(reply("_" * 1000, "a"))


async def test_posts_and_edits_ping_nobody(discord, fake):
    buttons = tuple(Button(f"Task {number}", f"/status {number % 9}") for number in range(10))
    message_id = await discord.send(GROUP, reply("@everyone", buttons=buttons), "k", again=False)
    (post,) = fake.posts
    assert (post.text, post.pings, len(post.buttons)) == ("@everyone", [], 9)
    await discord.edit(GROUP, message_id, reply(bold("@here")))
    assert (post.bold, post.pings, post.buttons) == (["@here"], [], {})


async def test_a_second_try_posts_nothing_new(discord, fake):
    assert await discord.send(GROUP, reply("a"), "k", again=False) == await discord.send(
        GROUP, reply("a"), "k", again=True
    )
    assert len(fake.posts) == 1


async def test_a_file_reaches_its_thread_whole_after_a_429(discord, fake, tmp_path):
    path = tmp_path / "plots.xlsx"
    path.write_bytes(b"cells")
    fake.fail_next("upload", 429)
    await discord.send(Address("discord", *fake.place(1, "thread")), Reply(files=(path,)), "k", again=False)
    assert [(post.thread, post.files) for post in fake.posts] == [("7002", {"plots.xlsx": b"cells"})]
    path.unlink()
    with pytest.raises(Rejected, match="can't be read"):
        await discord.send(GROUP, Reply(files=(path,)), "other", again=False)


async def test_refusals_become_the_engines_errors(discord, fake):
    async def error_for(status, **details):
        fake.refuse_next("edit", Refusal(status, "No", **details))
        with pytest.raises(DeliveryError) as caught:
            await discord.edit(GROUP, "1", reply("hello"))
        return caught.value

    for status, code, expected in [
        (503, 0, RetryLater),
        (401, 0, SetupError),
        (403, 50013, DeadAddress),
        (404, 10003, DeadAddress),
        (400, 160005, DeadAddress),
        (404, 10008, MessageGone),
        (400, 50083, MessageGone),
        (400, 50035, Rejected),
    ]:
        assert type(await error_for(status, code=code)) is expected, code
    limited = await error_for(429, retry_after=90)
    assert (type(limited), limited.seconds) == (RetryLater, 90)
