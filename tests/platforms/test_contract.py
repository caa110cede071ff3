"""One contract for Slack, Telegram and Discord: the real SDKs, on loopback fakes that enforce the platforms' limits."""

import asyncio
import io
import shutil
import time
from contextlib import AsyncExitStack, asynccontextmanager, closing

import pytest
from aiohttp import web
from openpyxl import load_workbook

from adapters.discord import interactions
from adapters.platforms import configured, keep_running
from adapters.wiring import running_bot, url_of
from bot.delivery.backlog import Backlog
from bot.messages import Address, bold, reply
from bot.outbox import post
from bot.settings import Settings
from storage.database import Database
from tests.harness import csv_rows, eventually, quick_settings, sheet_rows
from tests.pages import listing, only_on, plot
from tests.platforms.discord_fake import FakeDiscord
from tests.platforms.served_fake import ANSWER_SECONDS
from tests.platforms.slack_fake import FakeSlack
from tests.platforms.telegram_fake import FakeTelegram

ADMIN, ANA, BEN, STRANGER = 1, 2, 3, 900
PACE = 0.02
UPLOAD_BYTES = 100_000


class Stage:
    """A platform that outlives the bot, and the bot with real durable jobs."""

    def __init__(self, fake, web, home):
        self.fake, self.web = fake, web
        own = {"owners": fake.user_id(ADMIN), "chat_pace": PACE, "progress_seconds": 0.1, "search_patience": 0}
        own["max_upload_bytes"] = UPLOAD_BYTES
        self._settings = quick_settings(home, web) | fake.settings | own
        self._stack = AsyncExitStack()

    async def start(self, **settings):
        self.bot = await self._stack.enter_async_context(running_bot(Settings(**self._settings | settings)))
        await self._stack.enter_async_context(self._listening())
        await self.fake.connected()

    async def stop(self):
        """A message shows before the bot has noted it as sent, and after a stop in between Telegram gets it twice."""

        def is_sending(store):
            chats = store.chats.chats_with_mail(platform := self.fake.platform)
            return any(not row.message_id for chat in chats for row in store.chats.pending(platform, chat))

        async with asyncio.timeout(ANSWER_SECONDS):
            while await self.bot.database.read(is_sending):
                await asyncio.sleep(0.01)
        await self.close()

    async def close(self):
        await self._stack.aclose()

    @asynccontextmanager
    async def _listening(self):
        (platform,) = configured(self.bot.settings)
        running = asyncio.create_task(keep_running(self.bot, platform))
        yield
        running.cancel()
        await asyncio.gather(running, return_exceptions=True)

    async def posted(self, text, since=0):
        return await eventually(lambda: next((each for each in self.fake.posts[since:] if text in each.text), None))

    async def file(self, since=0, *, picture=False):
        def first():
            return next(
                (each for each in self.fake.posts[since:] if each.files and bool(each.pictures) == picture), None
            )

        return await eventually(first)

    async def say(self, user, text, where="group", *, expect, **options):
        since = len(self.fake.posts)
        await self.fake.say(user, text, where, **options)
        return await self.posted(expect, since)

    async def upload(self, user, name, content, text="", *, expect):
        since = len(self.fake.posts)
        await self.fake.upload(user, name, content, text)
        return await self.posted(expect, since)

    async def press(self, user, message, label, *, expect, **options):
        since = len(self.fake.posts)
        await eventually(lambda: label in message.buttons)
        await self.fake.press(user, message, label, **options)
        return await self.posted(expect, since)


@pytest.fixture(params=[FakeSlack, FakeTelegram, FakeDiscord], ids=lambda fake: fake.platform)
async def stage(request, new_web, tmp_path, monkeypatch, empty_database):
    shutil.copy(empty_database, tmp_path)
    monkeypatch.setattr(interactions, "ENGINE_SECONDS", ANSWER_SECONDS)  # or a busy machine opens no form
    async with request.param(pace=PACE) as fake:
        fake.set_sees_all(True)
        stage = Stage(fake, await new_web(), tmp_path)
        try:
            await stage.start(site_delay=0.3)
            await stage.say(ADMIN, "/enable", expect="Enabled")
            yield stage
        finally:
            await stage.close()
    assert fake.violations == []


def content(message):
    (file,) = message.files.values()
    return file


async def test_a_task_is_paused_by_button_outlives_a_restart_and_ends_in_its_thread(stage):
    fake = stage.fake
    await stage.say(ANA, stage.web.request, "thread", expect="Got it", repeat=True)
    progress = await stage.posted("Note:")
    await eventually(lambda: progress.edits)
    await stage.press(ANA, progress, "Pause", expect="is paused")
    await eventually(lambda: "Continue" in progress.buttons)

    await stage.stop()
    await stage.start()
    fake.fail_next("upload", 429)
    await stage.press(ANA, progress, "Continue", expect="running again")

    summary, attached = await stage.posted("is finished"), await stage.file()
    matches = [row for row in sheet_rows(content(attached)) if row["status"] == "matches"]
    assert len(matches) == sum(each.wanted for each in stage.web.plots)
    chart = await stage.file(picture=True)
    assert chart.pictures == ["task-1-chart.png"] and fake.posts.index(chart) < fake.posts.index(summary)
    assert {(each.chat, each.thread) for each in (progress, chart, summary, attached)} == {fake.place(ANA, "thread")}
    await eventually(lambda: "finished" in progress.text)
    assert [sum(text in each.text for each in fake.posts) for text in ("Got it", "Note:", "is finished")] == [1, 1, 1]
    await send_back(stage, content(attached))


async def send_back(stage, workbook):
    """An edited workbook and a CSV arrive whole, and files that can't be had are refused."""
    fake, book, edited = stage.fake, load_workbook(io.BytesIO(workbook)), io.BytesIO()
    sheet = book["Results"]
    sheet.cell(2, [cell.value for cell in sheet[1]].index("price (EUR)") + 1, 777)
    book.save(edited)
    offer = await stage.upload(ANA, "Alcalá plots.xlsx", edited.getvalue(), expect="is an export of task 1")
    await stage.press(ANA, offer, "Apply", expect="Task 1")
    view, since = await stage.say(ANA, "matches under 1,000 €", "direct", expect=": 1 card."), len(fake.posts)
    await fake.press(ANA, view, "CSV")
    assert [row["price (EUR)"] for row in csv_rows(content(await stage.file(since)))] == ["777"]

    await stage.upload(ANA, "names.csv", "name\nMüller\n".encode(), "add phone", expect="is a list of 1 row")
    fake.file_answers.append(web.Response(status=503))
    await stage.upload(ANA, "lost.csv", b"name\nAcme\n", expect="I couldn't get that file")
    await stage.upload(ANA, "huge.csv", bytes(UPLOAD_BYTES + 1), expect="and I read up to")
    await stage.upload(STRANGER, "theirs.csv", b"name\nAcme\n", expect="This bot is private")
    assert fake.downloads == ["Alcalá plots.xlsx", "names.csv"]


async def test_a_request_that_was_written_while_the_bot_was_down_is_answered_once(stage):
    fake = stage.fake
    await stage.say(ADMIN, "/whoami", "direct", expect=fake.user_id(ADMIN))
    await stage.stop()
    await fake.write_unheard(ADMIN, stage.web.request)
    await stage.start()
    await stage.posted("Got it")
    await stage.stop()
    await fake.write_unheard(ADMIN, "/timezone Asia/Tokyo")
    await stage.start()
    await stage.posted("Asia/Tokyo")
    assert len(await stage.bot.database.read(lambda store: store.tasks.of_agent(1))) == 1


@pytest.mark.parametrize("stage", [FakeSlack, FakeDiscord], indirect=True, ids=lambda fake: fake.platform)
async def test_an_old_request_is_found_in_its_thread_and_waits_for_a_press(stage):
    await stage.say(ANA, "/whoami", "thread", expect=stage.fake.user_id(ANA))
    await stage.stop()
    stage.fake.age = 3600
    await stage.fake.write_unheard(ANA, stage.web.request, "thread")
    with closing(Database(url_of(stage.bot.settings), lambda: time.time() - 7200)) as database:
        await Backlog(database).note_heard(stage.fake.platform)
    await stage.start()
    offer = await stage.posted("I was offline")
    assert (offer.chat, offer.thread) == stage.fake.place(ANA, "thread")
    assert not any("Got it" in each.text for each in stage.fake.posts)
    await stage.press(ANA, offer, "Do it now", expect="Got it")


@pytest.mark.parametrize("stage", [FakeSlack], indirect=True)
async def test_the_bots_commands_are_spelled_for_the_platform_and_a_reminders_words_are_not(stage):
    advice = await stage.say(ADMIN, "/visitors maybe", "direct", expect="visitors on")
    assert "/spadework visitors on" in advice.text
    await stage.say(ADMIN, "remind me in 1 second to send /status to Ana", "direct", expect="send /status to Ana")
    await eventually(lambda: sum("send /status to Ana" in each.text for each in stage.fake.posts) == 2)


async def test_slots_strangers_and_forged_presses(stage):
    stage.web.search_down = True
    await stage.say(ANA, "/find nurse jobs in Berlin", expect="Got it")
    notice = await stage.posted("Task stopped")
    assert "search is down" in notice.text and sheet_rows(content(await stage.file()), "About")

    await stage.say(BEN, "find sailing boats in Valencia", expect="Got it")
    await stage.say(BEN, "find tractors in Bavaria", expect="share 2 slots")
    await stage.say(ADMIN, "find tractors in Bavaria", expect="Got it")
    await stage.say(STRANGER, "/tasks", "direct", expect="This bot is private")
    await stage.press(BEN, notice, "Continue", forged_action="/cancel 1 yes", expect="no task 1 that you may change")
    await stage.say(ANA, "/status 1", expect="Task 1 (nurse jobs in Berlin): paused")


async def test_long_text_arrives_whole_and_page_text_pings_nobody(stage, server):
    fake, since = stage.fake, len(stage.fake.posts)
    plain, strong = "plot_7 [a] <b> & *x* 🌳👩‍👩‍👧 " * 150, "bold across the split " * 200
    to = Address(fake.platform, *fake.place(ANA, "thread"))
    await stage.bot.database.write(
        lambda store: post(store, to, reply(plain, bold(strong), plain[:900], " END"), requester=None)
    )
    await stage.posted("END", since)
    parts = fake.posts[since:]
    assert len(plain + strong) + 900 > 9000 and len(parts) > 1
    assert "".join(part.text for part in parts).replace(" ", "") == f"{plain}{strong}{plain[:900]}END".replace(" ", "")
    assert "".join(text for part in parts for text in part.bold).replace(" ", "") == strong.replace(" ", "")

    title = "@everyone <!channel> <@1> @here"
    server.reply("/", listing(plot(n, title=f"{title} land plot {n}") for n in range(3)))
    await stage.say(ANA, only_on(server), expect="is finished")
    await stage.say(ANA, "/cards", expect="everyone")
    assert not any(each.pings for each in fake.posts)


async def test_a_secret_and_a_dead_destination(stage):
    fake = stage.fake
    invitation = await stage.say(ADMIN, "/secret shop-key", "direct", expect="in private")
    await fake.press(ADMIN, invitation, "Enter secret")
    await fake.fill_form(ADMIN, "hunter2-Zq8xLm")
    await stage.posted("is stored")
    await eventually(lambda: fake.erased == ["hunter2-Zq8xLm"] * (fake.platform == "telegram"))

    await stage.say(ANA, stage.web.request, expect="Got it")
    fake.remove_bot_from_group()
    attached = await stage.file()
    assert (attached.chat, attached.thread) == fake.place(ANA, "direct")
    await stage.say(ADMIN, "/problems", "direct", expect="I can't post in")
    since = len(fake.posts)
    await fake.say(ANA, "send me the CSV")
    assert len(csv_rows(content(await stage.file(since)))) == len(stage.web.plots)


async def test_a_reminder_and_a_waiting_plan_outlive_a_restart_in_their_thread(stage):
    fake, thread = stage.fake, stage.fake.place(ANA, "thread")
    await stage.say(BEN, "hello", "thread", expect="Tell me what to look for")
    await stage.say(ANA, 'when User 3 says "signed", tell me: file the deed', "thread", expect="Wait for User 3")
    await stage.press(
        ANA, await stage.say(ANA, "/remind tomorrow to rest", expect="Plan 2"), "Cancel", expect="Cancelled"
    )
    await stage.say(ANA, "remind me in 1 second: @everyone call", "thread", expect="Plan 3")
    await stage.stop()
    since = len(fake.posts)
    await stage.start()
    await fake.chatter(BEN, "It is signed.", "thread")
    told = await stage.posted("User 3 wrote: It is signed", since)
    reminder = await eventually(lambda: next((each for each in fake.posts if each.pings and "call" in each.text), None))
    assert {(each.chat, each.thread, *each.pings) for each in (told, reminder)} == {(*thread, fake.user_id(ANA))}


async def test_a_start_card_starts_one_schedule_and_a_reply_pauses_it(stage):
    fake = stage.fake
    await stage.say(ANA, "what can you do?", expect="Needs setup")
    card = await stage.say(ANA, 'every Monday at 9 post "stand-up time"', "direct", expect="Start card")
    started = await stage.press(ANA, card, "Confirm and start", expect="First run")
    await stage.press(ANA, card, "Confirm and start", expect="already started")
    await stage.press(ANA, started, "Run now", expect="running now")
    posted = await eventually(lambda: next((each for each in fake.posts if each.text == "stand-up time"), None))
    await fake.reply(ANA, posted, "stop this")
    await stage.posted("Schedule 1 (stand-up time) is paused")


async def test_a_flow_is_uploaded_pictured_approved_and_downloaded(stage):
    fake = stage.fake
    steps = "[{id: start, kind: start}, {id: sure, kind: confirm, text: 'Go?'}, {id: end, kind: end, text: Went}]"
    await fake.upload(ADMIN, "go.yaml", f"name: Go\nsteps: {steps}".encode())
    saved = await stage.posted("is saved")
    assert (await stage.file(picture=True)).pictures == ["flow.png"]
    await stage.press(ADMIN, await stage.press(ADMIN, saved, "Run now", expect="Go?"), "Approve", expect="Went")
    since = len(fake.posts)
    await fake.press(ADMIN, saved, "Download")
    assert b"kind: confirm" in content(await stage.file(since))


async def test_a_doubt_is_settled_by_a_button_and_a_change_is_undone_by_one(stage):
    await stage.say(ANA, "remind me tomorrow at 10:00 to call the dentist", expect="Plan 1")
    moved = await stage.say(ANA, "make it 11", expect="11:00")
    await stage.press(BEN, moved, "Undo", expect="not your change")
    await stage.press(ANA, moved, "Undo", expect="10:00")
    await stage.say(ANA, "remind me tomorrow at 12:00 to pay the dentist", expect="12:00")
    which = await stage.say(ANA, "cancel the dentist reminder", expect="Which")
    await stage.press(ANA, which, next(label for label in which.buttons if "call" in label), expect="Cancelled")


async def test_a_flow_is_built_with_buttons_and_a_form(stage):
    fake = stage.fake
    offer = await stage.say(ADMIN, "make a workflow", "direct", expect="do first?")
    await fake.press(ADMIN, offer, "Post a message")
    if fake.platform == "telegram":
        await stage.posted("What should it say?")
    await fake.fill_form(ADMIN, "Good morning")
    await stage.press(ADMIN, await stage.posted("Draft: My flow"), "Test run", expect="Good morning")
