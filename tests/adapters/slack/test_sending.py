import pytest
from aiohttp import web

from bot.delivery.ports import DeadAddress, MessageGone, Rejected, RetryLater, SetupError
from bot.messages import Address, Button, Reply, bold, reply
from tests.platforms.slack_fake import THREAD

DIRECT = Address("slack", "D1")
IN_THREAD = Address("slack", "C1", THREAD)


@pytest.fixture
def workbook(tmp_path):
    path = tmp_path / "plots.xlsx"
    path.write_bytes(b"PK\x00\xff")
    return Reply(files=(path,))


async def test_page_text_is_shown_as_it_is_and_pings_nobody(fake, slack):
    title = "@everyone <!channel> <@U2> *plot_7* `a` <https://a.example|bank> &amp;"
    await slack.send(DIRECT, reply(bold("Found: "), title), "k", again=False)
    [post] = fake.posts
    assert (post.text, post.bold, post.pings) == (f"Found: {title}", ["Found: "], [])
    sent = fake.requests[-1][1]
    assert (sent["unfurl_links"], sent["unfurl_media"], sent["mrkdwn"]) == (False, False, False)


async def test_addresses_become_links_without_the_punctuation_around_them(fake, slack):
    await slack.send(DIRECT, reply("(https://a.example/?x=1&y=2), https://b.example/Plot_(land)."), "k", again=False)
    elements = fake.requests[-1][1]["blocks"][0]["elements"][0]["elements"]
    assert [element for element in elements if element["type"] == "link"] == [
        {"type": "link", "url": "https://a.example/?x=1&y=2"},
        {"type": "link", "url": "https://b.example/Plot_(land)"},
    ]


@pytest.mark.parametrize(("character", "most"), [("a", 4000), ("&", 800), ("🌱", 1000)])
async def test_the_longest_text_that_fits_is_taken(fake, slack, character, most):
    assert slack.fits(reply(character * most))
    assert not slack.fits(reply(character * (most + 1)))
    await slack.send(DIRECT, reply(character * most), "k", again=False)
    assert fake.posts[0].text == character * most


async def test_an_edit_replaces_text_and_buttons(fake, slack):
    posted = await slack.send(IN_THREAD, reply("1 site", buttons=(Button("Pause", "/pause 3"),)), "k", again=False)
    await slack.edit(IN_THREAD, posted, reply("Paused", buttons=(Button("Continue", "/continue 3"),)))
    [post] = fake.posts
    assert (post.text, post.buttons) == ("Paused", {"Continue": "/continue 3"})
    await slack.edit(IN_THREAD, posted, reply("Done"))
    assert post.buttons == {}
    with pytest.raises(MessageGone):
        await slack.edit(IN_THREAD, "1.2", reply("Done"))


@pytest.mark.parametrize("to", [DIRECT, IN_THREAD])
async def test_a_post_whose_answer_was_lost_is_not_repeated(fake, slack, to):
    for number in range(20):  # more than a page of history
        await slack.send(to, reply("Done"), f"old{number}", again=False)
    fake.api.lose_answer.add("chat.postMessage")
    with pytest.raises(RetryLater):
        await slack.send(to, reply("Done"), "k", again=False)
    assert await slack.send(to, reply("Done"), "k", again=True) == fake.posts[-1].id
    assert len(fake.posts) == 21


async def test_a_retry_posts_if_the_stamp_is_not_the_bots_or_history_is_closed(fake, slack):
    await slack.send(DIRECT, reply("one"), "k", again=False)
    fake.api.history["D1"][0]["user"] = "U2"
    await slack.send(DIRECT, reply("two"), "k", again=True)
    fake.api.scopes.remove("im:history")
    await slack.send(DIRECT, reply("three"), "k", again=True)
    assert [post.text for post in fake.posts] == ["one", "two", "three"]


async def test_a_file_arrives_once_after_a_rate_limit_and_a_lost_answer(fake, slack, workbook):
    fake.pace = 2
    fake.fail_next("upload", 429)
    with pytest.raises(RetryLater) as limited:
        await slack.send(IN_THREAD, workbook, "k", again=False)
    assert (limited.value.seconds, fake.posts) == (2, [])
    fake.api.lose_answer.add("files.completeUploadExternal")
    with pytest.raises(RetryLater):
        await slack.send(IN_THREAD, workbook, "k", again=True)
    await slack.send(IN_THREAD, workbook, "k", again=True)
    assert [(post.thread, post.files) for post in fake.posts] == [(THREAD, {"plots.xlsx": b"PK\x00\xff"})]

    await slack.send(IN_THREAD, workbook, "second export", again=True)
    assert len(fake.posts) == 2


async def test_a_file_that_is_gone_is_rejected(slack, tmp_path):
    with pytest.raises(Rejected, match=r"gone\.xlsx"):
        await slack.send(DIRECT, Reply(files=(tmp_path / "gone.xlsx",)), "k", again=False)


@pytest.mark.parametrize(
    ("code", "meaning"),
    [
        ("not_in_channel", DeadAddress),
        ("restricted_action_thread_locked", DeadAddress),
        ("invalid_blocks", Rejected),
        ("token_revoked", SetupError),
        ("missing_scope", SetupError),
        ("internal_error", RetryLater),
    ],
)
async def test_error_codes_tell_the_outbox_what_to_do(fake, slack, code, meaning):
    fake.api.refuse("chat.postMessage", code)
    with pytest.raises(meaning):
        await slack.send(DIRECT, reply("Done"), "k", again=False)


@pytest.mark.parametrize("status", [200, 403, 502])
@pytest.mark.parametrize("content_type", ["text/html", "text/plain", "application/json"])
async def test_a_proxys_page_is_an_outage(fake, slack, status, content_type):
    fake.api.scripted["chat.postMessage"].append(web.Response(status=status, text="<p>No", content_type=content_type))
    with pytest.raises(RetryLater):
        await slack.send(DIRECT, reply("Done"), "k", again=False)


async def test_direct_messages_are_opened_for_users_that_exist(slack):
    assert await slack.direct_address("slack:U7") == Address("slack", "D7")
    with pytest.raises(DeadAddress):
        await slack.direct_address("slack:UGONE")
