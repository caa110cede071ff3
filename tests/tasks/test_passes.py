"""How passes follow each other, and when a task ends or pauses itself."""

import asyncio

from bot.tasks.listings import crawl
from bot.tasks.passes import repair
from tests.harness import eventually, sheet_rows
from tests.pages import listing, only_on, plot, serve_pages, site_of


def hundred_pages(page):
    return listing([plot(3 * page + n) for n in range(3)], f"/?page={page + 1}" if page < 100 else None)


async def test_killed_after_40_of_100_pages_it_ends_with_the_rows_of_an_unbroken_run(new_bot, server):
    serve_pages(server, hundred_pages)
    unbroken, broken = await new_bot(), await new_bot()
    await unbroken.find(only_on(server))
    server.requests.clear()

    await broken.say(only_on(server))
    working = asyncio.create_task(broken.work())
    await eventually(lambda: len(server.requests) > 40)
    working.cancel()
    await asyncio.gather(working, return_exceptions=True)
    await broken.restart()

    async def all_lost(jobs):
        return list(jobs)

    await repair(broken.parts.database, all_lost)
    await broken.work()

    assert len(await unbroken.rows()) == 300
    assert await broken.rows() == await unbroken.rows()
    assert len([path for path in server.paths if path != "/robots.txt"]) <= 101


async def test_passes_are_apart_and_share_one_progress_message(new_bot, server):
    def page_of(page):
        bot.advance(100)
        return listing([plot(3 * page + n) for n in range(3)], f"/?page={page + 1}" if page < 7 else None)

    bot = await new_bot(pass_pause=30)
    serve_pages(server, page_of)
    await bot.say(only_on(server))
    await bot.run_jobs(1)

    assert 29 < bot.jobs[0][0] - bot.now() <= 30
    assert "running, pass 1" in bot.shown[-1].text and "Read 3 pages" in bot.shown[-1].text
    await bot.work()
    _, progress, _chart, summary = bot.shown
    assert "finished, pass 3" in progress.text and "21 matches" in summary.text


async def test_a_job_that_is_run_again_does_nothing(bot):
    await bot.say(bot.web.request)
    ((_, job),) = bot.jobs
    await bot.work()
    requests, shown = len(bot.web.requests), len(bot.shown)
    await bot.parts.handle(job)
    await bot.delivered()
    assert (len(bot.web.requests), len(bot.shown)) == (requests, shown)


async def assert_stopped(bot, reason):
    notice = bot.shown[-1]
    assert notice.text.startswith("Task stopped") and reason in notice.text
    assert "Continue" in notice.buttons and not bot.jobs
    assert reason in str(sheet_rows(notice.file, "About"))
    assert reason in await bot.say("/problems")
    return notice


async def test_a_search_outage_pauses_and_is_never_nothing_found(new_bot, new_web):
    bot = await new_bot(await new_web(search_down=True))
    await bot.find()
    await assert_stopped(bot, "search is down")

    bot.web.search_down = False
    await bot.say("continue")
    await bot.work()
    assert "is finished" in bot.shown[-1].text
    assert "No open problems" in await bot.say("/problems")


async def test_chat_answers_while_a_search_service_hangs(new_bot, server):
    server.reply("/search", after=60)
    bot = await new_bot(searxng_url=server.url, search_timeout=0.2)
    await bot.say(bot.web.request)
    working = asyncio.create_task(bot.work())
    await eventually(lambda: server.requests)
    assert "Sources:" in await bot.say("status")
    await working
    assert any("gave no answer" in shown.text and shown.files for shown in bot.shown)


async def test_three_failed_passes_pause(bot, monkeypatch):
    async def fail(self):
        raise RuntimeError("inner detail")

    monkeypatch.setattr(crawl.Crawl, "run", fail)
    await bot.find()
    assert "inner detail" not in (await assert_stopped(bot, "3 passes in a row failed")).text


async def test_three_passes_that_change_nothing_pause(bot, monkeypatch):
    monkeypatch.setattr(crawl.Crawl, "run", lambda self: asyncio.sleep(0))
    await bot.find()
    await assert_stopped(bot, "3 passes in a row brought no progress")


async def test_too_many_passes_pause_and_continue_starts_the_count_again(new_bot, server):
    def page_of(page):
        bot.advance(300)
        return hundred_pages(page)

    bot = await new_bot(max_passes=2)
    serve_pages(server, page_of)
    await bot.find(only_on(server))
    assert len(sheet_rows((await assert_stopped(bot, "2 passes without a break")).file)) == 6
    await bot.say("continue")
    await bot.work()
    assert len(sheet_rows(bot.shown[-1].file)) == 12


async def test_a_full_notebook_pauses_with_the_partial_file_and_loses_no_page(new_bot, server):
    serve_pages(server, lambda page: listing([plot(3 * page + n) for n in range(3)], f"/?page={page + 1}" * (page < 5)))
    bot = await new_bot(max_cards=8)
    await bot.find(only_on(server))
    assert len(sheet_rows((await assert_stopped(bot, "notebook is full")).file)) == 6

    await bot.restart(max_cards=100)
    await bot.say("continue")
    await bot.work()
    assert len(await bot.rows()) == 15


async def test_a_dead_site_is_unreadable_after_three_tries(bot, server):
    server.reply("/", status=503)
    summary = await bot.find(only_on(server))
    assert "1 unreadable" in summary.text and "0 checked" in summary.text
    assert server.paths.count("/") == 3
    assert "503" in (await bot.sources())[site_of(server)]["reason"]
