"""Second thoughts, and messages that lean on the one before."""

import pytest

TEAM = {"chat": "team"}
REMINDER = "remind me tomorrow at 10:00 to call the dentist"


@pytest.fixture
async def bot(new_bot):
    """On Tuesday 12 January 2027."""
    bot = await new_bot(timezone="UTC")
    bot.set_clock("2027-01-12T10:00Z")
    return bot


async def test_changes_to_a_brief_are_undone_one_by_one_and_only_by_their_maker(bot):
    await bot.say("/enable", **TEAM)
    await bot.say(bot.web.request, "ana", **TEAM)
    await bot.say("make it 5,000 m²", "ana", **TEAM)
    await bot.say("under 200k", "ana", **TEAM)
    assert "not your change" in await bot.press("Undo", "ben", **TEAM)
    await bot.press("Undo", "ana", **TEAM)
    brief = await bot.say("what are you looking for?", "ana", **TEAM)
    assert "5,000 m²" in brief and "200,000" not in brief
    assert "10,000 m²" in await bot.say("oops, undo that", "ana", **TEAM)
    assert "Cancel task 1" in await bot.say("undo", "ana", **TEAM)
    assert "nothing to undo" in await bot.say("undo", "ben", **TEAM)


async def test_an_old_change_is_undone_only_after_a_question(bot):
    await bot.say("remind me on Friday at 9 to pay")
    await bot.say("move it to 11")
    bot.advance(7200)
    assert "Undo that?" in await bot.say("undo") and "09:00" in await bot.say("yes")


async def test_a_reminder_is_moved_cancelled_and_brought_back(bot):
    await bot.say(REMINDER)
    assert "Wed 13 Jan, 11:00" in await bot.say("make it 11")
    assert "Fri 15 Jan, 11:00" in await bot.say("actually friday")
    assert "Cancelled" in await bot.say("cancel the dentist one")
    assert "Fri 15 Jan, 11:00" in await bot.say("undo")
    assert not await bot.until("2027-01-15T10:59Z")
    assert ["call the dentist" in each.text for each in await bot.until("2027-01-20T00:00Z")] == [True]


async def test_two_reminders_in_one_sentence(bot):
    await bot.say("remind me at 3pm to call Bo and at 5pm to buy milk")
    early, late = await bot.until("2027-01-13T00:00Z")
    assert "call Bo" in early.text and "milk" not in early.text and "buy milk" in late.text


async def test_a_schedule_is_moved_and_moved_back(bot):
    await bot.say('every Monday at 9 post "stand-up"')
    await bot.say("yes")
    assert "Tue 19 Jan, 09:00" in await bot.say("make it Tuesdays instead")
    await bot.say("yes")
    await bot.say("undo")
    assert [each.text for each in await bot.until("2027-01-18T10:00Z")] == ["stand-up"]


async def test_rows_are_meant_by_their_place_in_the_last_view(bot):
    await bot.find()
    cheapest = sorted((plot for plot in bot.web.plots if plot.wanted and plot.price), key=lambda plot: plot.price)
    await bot.say("show me the 3 cheapest")
    assert f"{cheapest[1].price:,}" in await bot.say("tell me more about the second one")
    assert "http" in await bot.say("link to the first one?")
    assert "10,000 m²" in await bot.say("why does number 2 match?")
    assert "Ruled out by “area at least 10,000 m²”" in await bot.say("why so few?")


async def test_the_same_search_elsewhere_keeps_the_criteria(bot):
    await bot.find()
    answer = await bot.say("now the same for Toledo")
    assert all(part in answer for part in ("Task 2", "Toledo", "10,000 m²"))
