import asyncio

import pytest

from bot.flows import schedules
from bot.flows.probes import recheck
from tests.bench.year import simulate
from tests.harness import eventually, sheet_rows
from tests.pages import listing, only_on, plot, serve_pages, site_of

PILLS = "remind me every day at 22:00 to take my pills"


def blog(server, *numbers):
    posts = "".join(
        f'<article><h2><a href="/post/{n}">Our big announcement {n}</a></h2><p>Some words on it.</p></article>'
        for n in numbers
    )
    server.reply("/", f"<html><body><main><h1>Blog</h1>{posts}</main></body></html>")


async def started(bot, request, user="console:me", **where):
    await bot.say(request, user, **where)
    return await bot.press("Confirm and start", user, **where)


async def test_a_digest_from_its_start_card_to_its_history(bot, new_server):
    rival, members = await new_server(), await new_server()
    blog(rival, 1, 2, 3)
    members.reply("/", status=401)
    card = await bot.say("Send me a digest of what our competitors published, Mondays at nine.")
    assert (
        "Mon 18 Jan, 09:00 (UTC); Mon 25 Jan, 09:00 (UTC); Mon 1 Feb" in card
        and "Your choice: Which competitors?" in card
    )
    assert all(part in card for part in ("Deliverable:", "Where:", "Confirming means"))
    assert "Still to set up" not in card
    assert "still yours to make" in await bot.press("Confirm and start")
    assert "Your choice" not in await bot.say(f"{rival.url} and {members.url}")
    await recheck(bot.parts.tools)
    assert "Still to set up" in await bot.press("Confirm and start")
    assert "already started" in await bot.press("Confirm and start") and "1 schedule." in await bot.say("/schedules")
    (first,) = await bot.until("2027-01-19T00:00Z")
    assert "done, with gaps" in first.text and f"{rival.url}/post/3" in first.text
    assert f"{site_of(members)} was not read" in first.text and "/access" in first.text
    blog(rival, 4, 1, 2, 3)
    second, third = await bot.until("2027-02-02T00:00Z")
    assert "announcement 4" in second.text and "announcement 3" not in second.text and "nothing new" in third.text
    assert (await bot.say("history of schedule 2")).count("done, with gaps") == 3


async def test_a_start_card_lapses_and_is_its_authors_alone(bot):
    await bot.say(PILLS, "ana", chat="team")
    assert "no schedule 1" in await bot.press("Confirm and start", chat="team")
    bot.advance(31 * 60)
    assert "lapsed" in await bot.press("Confirm and start", "ana", chat="team")
    assert not await bot.until("2027-01-15T00:00Z")


async def test_a_rewording_does_not_ask_again_and_a_new_timing_does(bot):
    await started(bot, PILLS)
    assert "already does that" in await bot.say("Daily at 10pm, remind me to take the pills please")
    assert "no new confirmation" in await bot.say("change schedule 1: call it Pills")
    assert "Start card" in await bot.say("remind me every day at 22:00 not to take my pills")
    await bot.say("no")
    await bot.say("change schedule 1")
    assert "every day at 21:00" in await bot.say("at 9pm")
    assert "at 22:00" in await bot.say("schedule 1")
    assert "Schedule 1 (Pills) has started" in await bot.press("Confirm and start")
    assert len(await bot.until("2027-01-12T21:30Z")) == 1 and not await bot.until("2027-01-13T00:00Z")
    assert "every Friday at 21:00" in await bot.say("change schedule 1 to Fridays")


async def test_a_restart_after_a_run_repeats_nothing_and_missed_runs_are_skipped(bot):
    await started(bot, PILLS)
    assert len(await bot.until("2027-01-12T22:30Z")) == 1
    await bot.crash()
    assert not await bot.until("2027-01-13T12:00Z")
    bot.set_clock("2027-01-15T22:30Z")
    await bot.crash()
    (told,) = await bot.until("2027-01-16T11:00Z")
    assert "pills" in told.text and "3 times while I was stopped" in told.text and "Run now" in told.buttons
    await bot.crash()
    assert not await bot.until("2027-01-16T12:00Z")
    assert "3 times from Wed 13 Jan, 22:00 (UTC) to Fri 15 Jan, 22:00 (UTC): skipped" in await bot.press("History")
    assert len(await bot.until("2027-01-17T00:00Z")) == 1


async def test_a_stop_that_takes_several_jobs_to_record_is_told_once(bot, monkeypatch):
    monkeypatch.setattr(schedules, "_SKIPS_AT_ONCE", 3)
    await started(bot, PILLS)
    bot.set_clock("2027-01-18T22:30Z")
    await bot.crash()
    (told,) = await bot.until("2027-01-19T12:00Z")
    assert "7 times" in told.text


@pytest.mark.parametrize("moment", ["once it is claimed", "inside a step"])
async def test_a_killed_run_is_interrupted_and_its_owner_is_told_once(bot, server, moment):
    server.reply("/", after=60)
    await started(bot, f"every day at 11:00 send me a digest of {server.url}")
    await bot.run_jobs(1)
    if moment == "inside a step":
        working = asyncio.create_task(bot.work())
        await eventually(lambda: "/" in server.paths)
        working.cancel()
    bot.advance(600)
    await bot.crash()
    (told,) = await bot.until("2027-01-12T12:00Z")
    await bot.crash()
    assert "interrupted" in told.text and not await bot.until("2027-01-13T00:00Z") and server.paths.count("/") < 2
    assert "interrupted" in await bot.press("History") and "is active" in await bot.say("schedule 1")


@pytest.mark.parametrize(
    ("timing", "start", "times"),
    [
        ("weekdays at 9:00", "2026-10-23", ["10-23T07:00", "10-26T08:00"]),
        ("daily at 02:30", "2026-10-24", ["10-24T00:30", "10-25T00:30", "10-26T01:30"]),
        ("daily at 02:30", "2026-03-28", ["03-28T01:30", "03-29T01:30", "03-30T00:30"]),
    ],
)
async def test_clock_changes(bot, timing, start, times):
    bot.set_clock(f"{start}T00:00Z")
    await bot.say("/myzone Europe/Berlin")
    await started(bot, f"remind me {timing} to look")
    for time in times:
        assert not await bot.until(f"2026-{time}:00+00:00:05") and len(await bot.until(f"2026-{time}:59Z")) == 1


async def test_two_runs_due_in_one_second_each_run_once(bot):
    for word in ("this", "that"):
        await started(bot, f"every day at 11:00 post {word}")
    bot.set_clock("2027-01-12T11:00:01Z")
    jobs, bot.jobs = bot.jobs, []
    await asyncio.gather(*(bot.parts.handle(job) for _, job in jobs * 2))
    assert sorted(each.text for each in await bot.until("2027-01-12T12:00Z")) == ["that", "this"]


async def test_stop_this_pauses_the_schedule_that_it_answers_or_says_that_it_did_not(bot):
    await started(bot, "every day at 11:00 post coffee", "ana", chat="team")
    await started(bot, "every day at 12:00 post lunch", "ana", chat="team")
    coffee, _ = await bot.until("2027-01-12T13:00Z")
    reply = {"chat": "team", "reply_to": str(bot.shown.index(coffee))}
    assert "stays as it is" in await bot.say("stop this", "ben", **reply)
    assert "Schedule 1 (coffee) is paused" in await bot.say("stop this", "ana", **reply)
    assert [each.text for each in await bot.until("2027-01-13T13:00Z")] == ["lunch"]
    assert "Schedule 2 (lunch) is paused" in await bot.say("stop this", "ana", chat="team")


async def test_a_search_is_done_only_once_its_file_is_checked_and_repeated_failures_pause_it(bot, server):
    serve_pages(server, lambda page: listing(map(plot, range(4))))
    await started(bot, f"Every day at 11:00, {only_on(server)}")
    progress, report = await bot.until("2027-01-12T12:00Z")
    assert "done." in report.text and len(sheet_rows(report.file)) == 4 and not progress.files
    server.reply("/", "<p>Gone</p>")
    told = [each.text for each in await bot.until("2027-01-20T00:00Z") if "Schedule" in each.text]
    assert len(told) == 3 and all("not done" in text and "has no rows" in text for text in told)
    assert "paused until you enable it" in told[-1] and "paused itself" in await bot.say("/problems")
    await bot.say("enable schedule 1")
    assert "No open problems" in await bot.say("/problems")


async def test_one_run_at_a_time_and_the_other_commands(bot, sign_in):
    await sign_in(bot)
    await started(bot, "every hour e-mail bob@example.com: still here")
    assert "is running now" in await bot.say("run schedule 1 now")
    await bot.until("2027-01-12T13:30Z")
    assert "one run at a time" in await bot.press("Run now")
    assert "skipped. The last run was still going" in await bot.say("/schedules 1 history")
    assert "no schedule 1" in await bot.say("delete schedule 1", "ana")
    assert "for good?" in await bot.say("delete schedule 1") and "is deleted" in await bot.say("yes")
    assert "answered already" in await bot.press("Send") and not await bot.until("2027-01-20T00:00Z")


async def test_a_schedule_stops_when_its_owner_is_shut_out(new_bot):
    bot = await new_bot(owners="slack:A")
    await bot.say("/enable", "slack:A", chat="team")
    await started(bot, PILLS, "slack:B", chat="team")
    await bot.say("/disable", "slack:A", chat="team")
    (notice,) = await bot.until("2027-01-20T00:00Z")
    assert "may no longer use me" in notice.text


async def test_capabilities_are_checked_by_themselves_and_the_web_only_while_work_needs_it(bot, server, mail, sign_in):
    blog(server, 1, 2, 3)
    assert "To check: web, search" in await bot.say("What can you do?")
    assert "mail: needs setup. Send me /mail" in await bot.press("Needs setup")
    await sign_in(bot)
    await started(bot, f"every day at 11:00 send me a digest of {server.url}")
    posted = len(bot.shown)
    for _ in range(3):
        await recheck(bot.parts.tools)
        bot.advance(8 * 60)
    assert server.paths.count("/") == 3 and len(mail.logins) == 1 and len(bot.shown) == posted
    assert "web: ready" in await bot.say("/capabilities web") and "mail: ready" in await bot.say("/capabilities ready")
    await bot.say("pause schedule 1")
    bot.advance(8 * 86_400)
    await recheck(bot.parts.tools)
    assert server.paths.count("/") == 3 and len(mail.logins) == 2 and not bot.web.requests


async def test_every_occurrence_is_run_once_or_recorded_as_skipped(new_bot):
    tally = await simulate(await new_bot(), schedules=10, days=12, seed=1)
    assert tally.ran > 10 and tally.skipped > 2 and tally.restarts > 2 and tally.faults == []
