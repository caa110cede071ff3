"""Sentences that look like an order and may be none, and answers in a user's own words."""

import pytest

from tests.pages import listing, only_on, plot

REQUEST = "Find land plots for sale in Madrid, under 400,000 €. I need the price, the location and a link"


@pytest.fixture
async def bot(bot, server):
    server.reply("/", listing([plot(1), plot(2, "450,000 €"), plot(3, "90,000 €", location="Pinto, Madrid")]))
    await bot.find(only_on(server, request=REQUEST))
    return bot


async def test_a_question_or_a_slip_changes_no_task_without_a_yes(bot):
    answers = {
        "how do I add a column?": "/columns",
        "add milk to my shopping list": "nothing has changed",
        "actually my budget is 250": "from 400,000 to 250",
        "what if it rains": "Nothing has changed",
        "skip next week": "didn't understand",
        "delete task 1": "/prune 1 all",
        "what if I went up to 500k?": "Shall I make it “up to 500k”?",
    }
    for sentence, answer in answers.items():
        assert answer in await bot.say(sentence), sentence
        assert not bot.jobs
    assert "3 matches" in await bot.say("ok, go ahead")


async def test_a_figure_covers_all_matches_unless_it_is_of_those(bot):
    assert "1 card" in await bot.say("how many matches are in Pinto?")
    assert "/item/1" in await bot.say("cheapest first")
    await bot.say("matches in Pinto")
    assert "price: 90,000 EUR" in await bot.say("average price of those")
    assert "price: 105,000 EUR" in await bot.say("what's the average price?")
    by_town = await bot.say("which towns are they in?")
    assert "Getafe, Madrid: 1\nPinto, Madrid: 1" in by_town
    assert "/item/3" in await bot.say("which town is the cheapest?")


async def test_a_finished_task_reads_its_sites_anew_only_when_asked_to(bot, server):
    server.reply("/", listing([plot(1, "110,000 €"), plot(4), plot(5)]))
    assert "check again" in await bot.say("continue")
    await bot.work()
    assert len(await bot.rows()) == 3
    await bot.say("check again")
    await bot.work()
    prices = {row["link"][-1]: row["price (EUR)"] for row in await bot.rows()}
    assert prices["1"] == "110000" and len(prices) == 5


async def test_a_start_card_stays_open_while_its_time_is_settled(bot):
    await bot.say("let me know if anything new comes up")
    assert "7:00 or 19:00" in await bot.say("make it 7")
    assert "every day at 07:30" in await bot.say("7:30 am")
    assert "has started" in await bot.say("sounds good")

    await bot.say("remind me every day at 22:00 to take my pills")
    await bot.say("yes")
    assert "take my pills" in await bot.say("cancel all my reminders")
    assert (await bot.say("pause all schedules")).count("is paused") == 2
    assert (await bot.say("resume my schedules")).count("is active") == 2
