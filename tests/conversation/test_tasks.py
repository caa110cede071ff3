"""Setting and steering tasks, by talking."""

import asyncio

from bot.conversation.commands.tasks.briefs import Find
from bot.messages import Message
from tests.harness import eventually, origin, sheet_rows

BOATS = "find sailing boats for sale in Valencia under 50,000 €"
JOBS = "find nurse jobs in Berlin"


def matches(rows):
    return [row for row in rows if row["status"] == "matches"]


async def test_a_request_is_answered_with_its_brief_and_ends_in_a_workbook(bot):
    answer = await bot.say(bot.web.request, "ana", chat="general", thread="7")
    for part in ("Got it", "Task 1", "land plots", "Madrid", "10,000 m²", "price", "link"):
        assert part in answer

    await bot.work()

    _, progress, _chart, summary = bot.shown
    wanted = [plot for plot in bot.web.plots if plot.wanted]
    assert {shown.to for shown in bot.shown} == {origin("ana", "general", "7").address}
    assert "finished, pass 1" in progress.text
    assert f"is finished: {len(wanted)} matches" in summary.text
    found = matches(sheet_rows(summary.file))
    assert {(row["area (m²)"], row["price (EUR)"]) for row in found} == {(plot.area, plot.price) for plot in wanted}


async def test_a_repeated_delivery_is_handled_once_even_after_a_restart(bot):
    message = Message(origin(delivery="the same"), bot.web.request)
    await asyncio.gather(bot.parts.engine.receive(message), bot.parts.engine.receive(message))
    await bot.delivered()
    await bot.restart()
    assert await bot.receive(message) == ""
    assert len(bot.shown) == len(bot.jobs) == 1


async def test_a_missing_place_is_asked_for_once(bot):
    assert "Where" in await bot.say("find land plots for sale, from 1 ha")
    assert not bot.jobs
    await bot.restart()
    answer = await bot.say("around Toledo")
    assert "Task 1" in answer and "Toledo" in answer and "1 ha" in answer


async def test_the_place_question_has_a_button_for_its_own_user_only(bot):
    await bot.say("find flats for rent", "ana", chat="general")
    assert "not for you" in await bot.press("Anywhere", "ben", chat="general")
    assert "Task 1" in await bot.press("Anywhere", "ana", chat="general")


async def test_a_missing_subject_is_asked_for_and_no_second_question_follows(bot):
    assert "What should I look for" in await bot.say("/find")
    assert "Task 1" in await bot.say("land plots")


async def test_a_question_does_not_swallow_another_request(bot):
    await bot.say("find land plots for sale")
    assert "No unfinished tasks" in await bot.say("what are you working on?")
    assert "didn't understand" in await bot.say("Toledo")


async def test_a_criterion_that_cannot_be_tested_is_named_in_the_brief_and_the_summary(bot):
    assert "helipad" in await bot.say("find land plots in Madrid over 1 ha with a helipad")
    await bot.work()
    assert "could not test “helipad”" in bot.shown[-1].text


async def test_status_and_pause_during_a_slow_pass(new_bot, new_web):
    bot = await new_bot(await new_web(latency=0.1))
    await bot.say(bot.web.request)
    working = asyncio.create_task(bot.work())
    await eventually(lambda: len(bot.web.requests) > 6)

    status = await bot.say("how's it going?")
    assert "working now, pass 1" in status and "not checked" in status and "Note:" in status
    assert "paused" in await bot.say("pause")
    await working

    assert not bot.jobs
    assert "paused, pass 1" in await bot.say("status")


async def test_a_paused_task_stays_paused_after_a_restart_and_continues_at_once(new_bot):
    bot = await new_bot(pass_pause=30)
    await bot.say(bot.web.request)
    await bot.say("STOP")
    await bot.restart()
    await bot.work()
    assert not bot.web.requests

    assert "running again" in await bot.press("Continue")
    assert bot.jobs[0][0] <= bot.now()
    await bot.work()
    assert "is finished" in bot.shown[-1].text


async def test_cancel_asks_first_is_final_and_keeps_the_cards(new_bot):
    bot = await new_bot()
    await bot.find()
    rows = await bot.rows()
    await bot.say("continue")

    assert "for good?" in await bot.say("cancel")
    assert "stays as it is" in await bot.say("no")
    await bot.say("cancel it")
    assert "is cancelled" in await bot.say("Yes, cancel it")

    assert "final" in await bot.say("continue")
    assert "final" in await bot.say("from 5,000 m², not 10,000")
    assert await bot.rows() == rows


async def test_a_yes_that_answers_nothing_cancels_nothing(bot):
    await bot.say(BOATS)
    await bot.say("cancel")
    bot.advance(2 * 3600)
    assert "nothing has changed" in await bot.say("yes")
    assert "running" in await bot.say("status")


async def test_another_user_can_neither_cancel_a_task_nor_learn_of_it_by_trying(bot):
    await bot.say(BOATS, "ana", chat="general")
    await bot.say("cancel", "ana", chat="general")

    refusal = await bot.say("cancel task 1", "ben", chat="general")
    assert refusal.replace("1", "2") == await bot.say("cancel task 2", "ben", chat="general")
    assert await bot.press("Yes, cancel it", "ben", chat="general") == refusal
    assert "no tasks" in await bot.say("stop", "ben", chat="general")
    assert "running" in await bot.say("status", "ana")
    assert "is paused" in await bot.say("pause 1")  # an admin may


async def test_new_criteria_judge_the_cards_at_once_and_reopen_a_finished_task(bot):
    await bot.find()
    fetched = len(bot.web.requests)

    answer = await bot.say("from 5,000 m², not 10,000")

    wanted = [
        p for p in bot.web.plots if p.area >= 5000 and p.province == "Madrid" and p.kind not in ("house", "warehouse")
    ]
    assert len(wanted) > sum(plot.wanted for plot in bot.web.plots)
    assert "5,000 m²" in answer and f"{len(wanted)} matches" in answer
    assert len(matches(await bot.rows())) == len(wanted)
    assert len(bot.web.requests) == fetched
    await bot.work()
    assert f"is finished: {len(wanted)} matches" in bot.shown[-1].text
    assert len(bot.web.requests) > fetched


async def test_criteria_change_by_form_or_else_by_question(bot):
    await bot.say(bot.web.request)
    assert await bot.press("Change criteria", forms=True) == ""
    assert "2 ha" in await bot.submit("2 ha or more")
    assert "What should change" in await bot.press("Change criteria")
    assert "200,000 EUR" in await bot.say("under 200,000 €")


async def test_with_several_tasks_it_asks_which(bot):
    await bot.say(BOATS)
    await bot.say(JOBS)

    assert "Which task?" in await bot.say("pause")
    assert "Task 2 (nurse jobs in Berlin) is paused" in await bot.say("2")
    assert "Which task?" in await bot.say("make it under 30,000 €")
    assert "30,000" in await bot.press(next(iter(bot.shown[-1].buttons)))
    assert "Which task?" in await bot.say("status")
    assert "nurse" in await bot.say("the nurse one")
    assert "Task 1" in await bot.say("stop the boats search")
    assert (await bot.say("resume all")).count("running again") == 2


async def test_words_that_name_no_task_do_not_stop_the_only_one(bot):
    await bot.say(JOBS)
    assert "nothing has changed" in await bot.say("stop the boats")
    assert "is paused" in await bot.press("Yes, pause the search")


async def test_in_a_tasks_thread_that_task_is_meant_and_chatter_is_ignored(bot):
    await bot.say(BOATS, chat="general", thread="1")
    await bot.say(JOBS, chat="general", thread="2")
    assert await bot.say("lunch anyone?", chat="general", thread="2", addressed=False) == ""
    assert await bot.say("stop", chat="general", thread="3", addressed=False) == ""
    assert "Task 2" in await bot.say("stop", chat="general", thread="2", addressed=False)


async def test_slots_and_what_holds_them(bot):
    answers = await asyncio.gather(*(bot.parts.engine.receive(Message(origin(f"u{n}"), BOATS)) for n in range(5)))
    assert len(answers) == 5 and len(bot.jobs) == 2
    await bot.say("pause", "u0")

    refusal = await bot.say(JOBS, "ana")
    assert "share 2 slots" in refusal and "Task 1 (sailing boats for sale in Valencia), paused, set by u0" in refusal
    assert "Task 3" in await bot.say(JOBS)
    assert "3 slots" in await bot.say(JOBS)
    await bot.say("/cancel 1 yes")
    assert "Task 4" in await bot.say(JOBS, "ana")


async def test_a_finished_task_needs_a_slot_to_reopen(new_bot):
    bot = await new_bot(slots=1)
    await bot.find()
    await bot.say(BOATS)
    answer = await bot.say("task 1: from 5,000 m², not 10,000")
    assert "judged the stored cards again" in answer and "can't go on yet" in answer
    assert "finished" in await bot.say("status 1")


async def test_the_panel_shows_each_unfinished_task_with_its_buttons(bot):
    await bot.find()
    await bot.say(BOATS, "ana")
    await bot.say(JOBS, "ben")

    await bot.say("What are you working on?", "ana")

    heading, boats, jobs = bot.shown[-3:]
    assert "2 unfinished tasks" in heading.text and "Task 1 (land plots on sale in Madrid): finished" in heading.text
    assert "Task 2" in boats.text and "0 matches" in jobs.text
    assert {"Pause", "Cancel", "Excel", "CSV", "Cards", "Change criteria"} <= jobs.buttons.keys()


async def test_paging_shows_every_card_once_and_buttons_can_be_typed(bot):
    await bot.find()
    links = [row["link"] for row in matches(await bot.rows())]

    pages = [await bot.say("show me the matches")]
    while "Next" in bot.shown[-1].buttons:
        pages.append(await bot.say("next"))

    assert len(pages) > 2
    assert [line for page in pages for line in page.splitlines() if line in links] == links
    assert "checked" in await bot.press("Sources")


async def test_odd_input_gets_a_next_step(bot):
    assert "/help" in await bot.say("/frobnicate")
    assert "no tasks" in await bot.say("send me the spreadsheet")
    assert "no task 999999999" in await bot.say("/status 999999999")
    assert "Excel or CSV" in await bot.say("/export pdf")
    assert "shorter" in await bot.say("find " + "plots " * 1000)
    assert "/pause" in await bot.say("help", "ana")
    assert "/admins" not in bot.shown[-1].text


async def test_a_fault_in_a_handler_changes_nothing_and_shows_no_traceback(bot, monkeypatch):
    start = Find.run

    def start_then_fail(command, turn):
        start(command, turn)
        raise KeyError("inner detail")

    monkeypatch.setattr(Find, "run", start_then_fail)
    answer = await bot.say(BOATS)
    assert "nothing has changed" in answer and "inner detail" not in answer
    assert not bot.jobs
    assert "No unfinished tasks" in await bot.say("/tasks")


async def test_a_last_column_is_not_taken_for_small_talk(bot):
    assert "rent, waiting list" in await bot.say("find allotments in Leeds, with rent and waiting list")
