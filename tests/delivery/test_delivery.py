import io
from random import Random
from zipfile import ZipFile

import pytest

from bot.delivery.ports import DeadAddress, MessageGone, Rejected, RetryLater
from bot.delivery.splitter import split
from bot.messages import Button, Message, Reply, Span
from tests.harness import csv_rows, eventually, origin, sheet_rows


def raising(error, when):
    def refuse(to, reply):
        if when(to, reply):
            raise error

    return refuse


def test_any_reply_splits_into_parts_that_fit_and_lose_nothing():
    random = Random(1)
    bits = ["word ", "\n", "👩‍👩‍👧", "e\u0301", "<&>", "x" * 40, " "]

    def fits(part):
        return len(part.text.replace("&", "&amp;").encode("utf-16-le")) <= 200

    def marked(replies):
        return [(char, span.bold) for each in replies for span in each.spans for char in span.text if char.strip()]

    for _ in range(100):
        spans = [Span("".join(random.choices(bits, k=random.randint(1, 30))), random.random() < 0.5) for _ in range(4)]
        whole = Reply(tuple(spans), (Button("More", "/help"),))
        parts = split(whole, fits)
        assert all(map(fits, parts))
        assert marked(parts) == marked([whole])
        assert [part.buttons for part in parts] == [()] * (len(parts) - 1) + [whole.buttons]
        assert not any(part.text.startswith(("\u200d", "\u0301")) for part in parts)


async def test_what_could_not_be_sent_is_sent_in_order_after_a_restart(bot):
    screen = bot.screens["console"]
    screen.max_chars = 200
    screen.refuse = raising(RetryLater("down"), lambda to, reply: len(bot.shown) == 2)
    for text in ("help", "/whoami"):
        await bot.parts.engine.receive(Message(origin(), text))
    await eventually(lambda: len(bot.shown) == 2)
    await bot.stop()

    screen.refuse = lambda to, reply: None
    await bot.start()
    await bot.delivered()

    interrupted = "\n".join(shown.text for shown in bot.shown)
    assert interrupted == f"{await bot.say('help')}\n{await bot.say('/whoami')}"


async def test_one_stuck_chat_holds_up_no_other(bot):
    bot.screens["console"].refuse = raising(RetryLater("slow down", 60), lambda to, reply: to.chat == "ana")
    for user in ("ana", "ben"):
        await bot.parts.engine.receive(Message(origin(user), "hello"))
    assert [shown.to.chat for shown in await eventually(lambda: bot.shown)] == ["ben"]


async def test_edits_that_wait_are_sent_as_one(bot):
    await bot.say(bot.web.request)
    await bot.say("pause")
    progress = next(shown for shown in bot.shown if "Sources:" in shown.text)
    bot.screens["console"].refuse = raising(RetryLater("down"), lambda to, reply: True)
    for text in ("continue", "pause", "continue"):
        await bot.parts.engine.receive(Message(origin(), text))
    bot.screens["console"].refuse = lambda to, reply: None
    await bot.delivered()
    assert "running" in progress.text and progress.edits <= 2


async def test_a_deleted_progress_message_is_posted_afresh(bot):
    await bot.say(bot.web.request)
    await bot.say("pause")
    errors = [MessageGone("deleted")]

    def refuse(to, reply):
        if "Sources:" in reply.text and errors:
            raise errors.pop()

    bot.screens["console"].refuse = refuse
    assert "running, pass 0" in await bot.say("continue")


async def test_a_dead_chat_opens_a_problem_and_the_file_reaches_its_requester(bot):
    await bot.say("send problems here", chat="ops")
    await bot.say(bot.web.request, "ana", chat="general")
    bot.screens["console"].refuse = raising(DeadAddress("I was removed"), lambda to, reply: to.chat == "general")

    await bot.work()

    (delivered,) = [shown for shown in bot.shown if shown.files and "is finished" in shown.text]
    assert delivered.to.chat == "ana" and "is finished" in delivered.text
    assert sum("I was removed" in shown.text for shown in bot.shown if shown.to.chat == "ops") == 1
    bot.screens["console"].refuse = lambda to, reply: None
    await bot.say("hello", "ana", chat="general")
    assert "No open problems" in await bot.say("any problems?")


async def test_a_refused_file_is_owned_up_to(bot):
    bot.screens["console"].refuse = raising(Rejected("uploads are off"), lambda to, reply: reply.files)
    summary = await bot.find()
    assert "is finished" in summary.text and "couldn't attach the file: uploads are off" in summary.text
    assert "uploads are off" in await bot.say("/problems")
    assert not list((bot.home / "files").iterdir())


@pytest.mark.parametrize(("share", "several"), [(0.7, False), (0.12, True)])
async def test_a_csv_over_the_limit_is_zipped_and_if_need_be_split(bot, share, several):
    await bot.find()
    rows = await bot.rows()
    limit = bot.screens["console"].max_file_bytes = int(len(bot.shown[-1].file) * share)
    before = len(bot.shown)

    await bot.say("csv")

    files = [content for shown in bot.shown[before:] for content in shown.files.values()]
    assert (len(files) > 1) == several and max(map(len, files)) <= limit
    archives = [ZipFile(io.BytesIO(content)) for content in files]
    assert [row for archive in archives for row in csv_rows(archive.read(archive.namelist()[0]))] == rows


async def test_a_workbook_over_the_limit_comes_in_parts_that_each_open(bot):
    whole = (await bot.find()).file
    bot.screens["console"].max_file_bytes = int(len(whole) * 0.75)
    before = len(bot.shown)

    await bot.say("excel")

    files = [content for shown in bot.shown[before:] for content in shown.files.values()]
    assert len(files) > 1
    assert [row for content in files for row in sheet_rows(content)] == sheet_rows(whole)
