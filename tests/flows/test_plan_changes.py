"""What people say just after they have set something for later."""

import pytest


@pytest.fixture(autouse=True)
def tuesday(bot):
    bot.set_clock("2027-01-12T10:00Z")


async def test_a_moved_reminder_keeps_the_other_half_of_its_time_and_fires_once(bot):
    await bot.say("remind me tomorrow at 9 to call the notary")
    assert "Wed 13 Jan, 10:00" in await bot.say("actually make it 10")
    assert "Fri 15 Jan, 10:00" in await bot.say("move plan 2 to Friday")
    assert "Plan 3 is as it was" in await bot.say("move plan 3 to the day after never")
    assert "Got it" not in await bot.say("move plan 3 to Saturday", "ana")
    assert not await bot.until("2027-01-15T09:59Z")
    assert [shown.text for shown in await bot.until("2027-01-20T00:00Z")] == ["Reminder: call the notary"]


async def test_a_reminder_is_cancelled_by_its_words_or_just_after_it_was_set(bot):
    await bot.say("remind me tomorrow at 9 to call the notary")
    await bot.say("remind me on Friday at 3pm to water the plants")
    assert "Cancelled: Plan 2" in await bot.say("cancel the reminder about the plants")
    await bot.say("remind me in an hour to stretch")
    assert "Cancelled: Plan 3" in await bot.say("cancel")
    assert [shown.text for shown in await bot.until("2027-01-20T00:00Z")] == ["Reminder: call the notary"]


async def test_again_repeats_the_text(bot):
    await bot.say("remind me in 5 minutes to stretch; remind me again in an hour")
    assert [shown.text for shown in await bot.until("2027-01-13T00:00Z")] == ["Reminder: stretch"] * 2


async def test_a_start_card_is_corrected_by_halves_and_its_schedule_stopped_by_its_words(bot):
    await bot.say("every Monday at 9 remind me to stretch")
    assert "every Tuesday at 09:00" in await bot.say("no, Tuesdays")
    assert "every Tuesday at 11:00" in await bot.say("at 11")
    assert "has started" in await bot.say("yes")
    assert "is paused" in await bot.say("stop reminding me to stretch")
    assert not await bot.until("2027-02-01T00:00Z")


async def test_a_mail_account_that_nobody_asked_for_is_not_stored(bot):
    assert "I stored nothing" in await bot.say("smtp.example.com:587 me@example.com hunter2")
    assert not any(b"hunter2" in file.read_bytes() for file in bot.home.iterdir() if file.is_file())


async def test_a_timer_a_snooze_and_a_pause_until(bot):
    await bot.say("set a timer for 10 minutes")
    assert len(await bot.until("2027-01-12T10:11Z")) == 1
    await bot.say("remind me at 11:00 to call the notary")
    await bot.until("2027-01-12T11:01Z")
    await bot.say("snooze for 20 minutes")
    assert await bot.until("2027-01-12T11:20Z") == []
    (again,) = await bot.until("2027-01-12T11:22Z")
    assert "call the notary" in again.text

    await bot.say(bot.web.request)
    bot.jobs.clear()  # its first pass would finish it
    await bot.say("pause the search until 3pm")
    await bot.until("2027-01-12T14:59Z")
    assert "paused" in await bot.say("/status")
    assert any("is finished" in shown.text for shown in await bot.until("2027-01-12T15:30Z"))
