import os

from bot.agents import programs
from bot.agents.problems import open_problem
from bot.maintenance.retention import prune
from bot.tasks.state import PASS_JOB
from storage.tables import Charge
from tests.harness import ADMIN
from tests.pages import listing, only_on, plot, serve_pages, site_of

ZELDA, TWIN = "console:zelda", "telegram:770077"
DAY = 86_400


async def tidy(bot, seconds):
    bot.advance(seconds)
    await prune(bot.parts.settings, bot.parts.database)


async def traces(bot, *words):
    places = {name: repr(rows).encode() for name, rows in (await bot.rows_by_table()).items()}
    places |= {str(file): bytes(file) + file.read_bytes() for file in bot.home.rglob("*") if file.is_file()}
    return {(place, word) for place, held in places.items() for word in words if word.encode() in held.lower()}


def left_behind(bot, name, text=""):
    folder = bot.home / "files" / name
    folder.mkdir(parents=True)
    (folder / "export.csv").write_text(text)
    os.utime(folder, (0, 0))
    return folder


async def test_nothing_is_left_of_someone_who_asked_to_be_forgotten(bot, server):
    serve_pages(server, lambda page: listing(map(plot, range(4))))
    await bot.say("/problems here")
    await bot.find(user="ben")
    bens, cards = await bot.rows("1"), (await bot.rows_by_table())["agents"][0].card_count
    code = (await bot.say("/link", ZELDA)).split()[-1]
    await bot.say(f"/link {code}", TWIN)
    for admin in ("slack:U1", ZELDA):
        await bot.say(f"/admins add {admin}")
    await bot.find(user=ZELDA)
    await bot.find(only_on(server), ZELDA, chat="team")
    await bot.parts.database.write(
        lambda store: store.add(Charge(agent_id=1, task_id=3, service="m", purpose="p", tokens=9, dollars=2, at=1))
    )
    for text in (
        "/watch 3 every day at 9",
        "yes",
        "/view 1 matches under 200000 euros",
        "/views save quokka",
        "/myzone Asia/Kathmandu",
        "remind me tomorrow at 9 to see the podiatrist",
        "every Monday at 8 remind me to feed the axolotl",
        "yes",
        "/draft example page-digest",
        "/draft save",
        "/mail",
        "mail.example:587 zelda@example.org hunter22",
        "/link WRON-GCOD-E234",
        "find harpsichords in Berlin",
    ):
        await bot.say(text, ZELDA)
    await bot.say("/tasks", "ben")
    await bot.parts.database.write(lambda store: open_problem(store, "dead", "I can't post in telegram chat 770077."))
    left_behind(bot, "0123", "harpsichords")
    words = ("zelda", "770077", "kathmandu", "podiatrist", "axolotl", "harpsichord", "quokka", site_of(server))
    assert {word for _, word in await traces(bot, *words)} == set(words)

    question = await bot.say("Please delete all my data.", ZELDA, chat="team")
    assert "3 tasks, 1 active plan, 2 schedules, 1 flow" in question and TWIN in question
    assert "not for you" in await bot.press("Yes, delete it all", "ben", chat="team")
    assert "Your data is deleted" in await bot.say("yes", ZELDA, chat="team")
    assert any(job.kind == PASS_JOB for _, job in bot.jobs)
    shown = len(bot.shown)
    await bot.work(within=8 * DAY)
    await tidy(bot, 3601)

    assert len(bot.shown) == shown and await traces(bot, *words) == set()
    stored = await bot.rows_by_table()
    assert stored["agents"][0].card_count == cards and [charge.dollars for charge in stored["charges"]] == [2]
    assert await bot.rows("1") == bens and "Task 2" not in await bot.say("/tasks")
    assert "Task 5 has started" in await bot.say("find nurse jobs in Berlin", ZELDA)


async def test_who_may_have_whom_forgotten(bot):
    await bot.say("/admins add slack:U1")
    await bot.say("find nurse jobs in Berlin", "ana")
    assert "1 task," in await bot.say("What do you know about me?", "ana")
    assert "Only an admin" in await bot.say("/forgetme console:ana", "ben")
    assert "last admin" in await bot.say("/forgetme", "slack:U1")
    assert "keep nothing about" in await bot.say("/forgetme console:anna", "slack:U1")
    assert "Say yes or no" in await bot.say("/forgetme yes", "ana")
    await bot.press("No, keep it", "ana")
    assert "no longer open" in await bot.press("Yes, delete it all", "ana")
    assert "running" in await bot.say("/status 1", "ana")

    assert "1 task," in await bot.say("delete the data of console:ana", "slack:U1")
    assert "Their data is deleted" in await bot.press("Yes, delete it all", "slack:U1")
    assert "private" in await bot.say("hello", "telegram:990099")
    await bot.say("/forgetme", "telegram:990099")
    assert "Your data is deleted" in await bot.press("Yes, delete it all", "telegram:990099")
    await tidy(bot, 3601)
    assert await traces(bot, "console:ana", "nurse", "990099") == set()


async def test_a_watch_does_not_bring_a_deleted_task_back(bot, server):
    serve_pages(server, lambda page: listing(map(plot, range(4))))
    await bot.find(only_on(server), "ana")
    for text, user in (("/watch 1 every day at 9", ADMIN), ("yes", ADMIN), ("/forgetme", "ana"), ("yes", "ana")):
        await bot.say(text, user)
    await bot.work(within=4 * DAY)
    assert (await bot.rows_by_table())["sources"] == [] and "is paused" in await bot.say("/schedules")


async def test_old_rows_and_files_are_pruned_and_what_is_still_needed_stays(bot):
    await bot.find()
    results = await bot.rows("1")
    for text in ("remind me in 5 minutes to stretch", "every year on 1 May at 8 remind me to rest", "yes"):
        await bot.say(text)
    await bot.say("every Monday at 8 remind me to sing", "ana")
    await bot.work()
    for user in ("discord:7", f"{programs.PLATFORM}:crm"):  # no courier runs for these
        await bot.say("hello", user)
    before = await bot.rows_by_table()
    (waiting,) = (row for row in before["outbox"] if row.platform == "discord")
    kept, orphan = left_behind(bot, waiting.key), left_behind(bot, "0123.draft")

    await tidy(bot, 29 * DAY)
    recent = await bot.rows_by_table()
    assert [len(before[name]) - len(recent[name]) for name in ("inbox", "outbox", "runs", "schedules")] == [0, 1, 0, 0]
    assert kept.exists() and not orphan.exists()

    await tidy(bot, 2 * DAY)
    old = await bot.rows_by_table()
    assert before["runs"] and not any(old[name] for name in ("inbox", "remarks", "questions", "runs", "copies"))
    assert old["outbox"] == [waiting] and kept.exists() and [row.status for row in old["schedules"]] == ["active"]
    assert await bot.rows("1") == results
