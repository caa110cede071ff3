import pytest

from tests.harness import sheet_rows
from tests.pages import listing, only_on, plot, serve_pages

TEAM = {"chat": "team"}
FOLLOW_UP = "E-mail client@example.com on Thursday about the quote; if Anna hasn't replied here by Monday, tell me."


def texts(shown):
    return [each.text for each in shown]


async def test_a_reminder_fires_once_in_its_users_own_zone(bot):
    bot.set_clock("2027-01-15T20:00Z")
    await bot.say("my time zone is Los Angeles", "ana")
    assert "Fri 15 Jan, 17:00 (America/Los_Angeles)" in await bot.say("remind me at 17:00", "ana")
    assert not await bot.until("2027-01-16T00:59Z")
    assert texts(await bot.until("2027-01-16T01:01Z")) == ["Reminder."]
    assert not await bot.until("2027-03-01T00:00Z")


async def test_the_profiles_zone_comes_before_the_told_one_and_that_before_the_agents(bot):
    await bot.say("/enable", "console:me", **TEAM)
    await bot.say("/timezone Asia/Tokyo")
    assert "Asia/Tokyo" in await bot.say("/remind tomorrow at 9 to go", "ana")
    await bot.say("/myzone Berlin", "ana")
    assert "Europe/Berlin" in await bot.say("/remind me tomorrow at 9 to go", "ana")
    assert "Europe/Lisbon" in await bot.say("remind me tomorrow at 9 to go", "ana", zone="Europe/Lisbon")


@pytest.mark.parametrize(
    "wording", [": remind me in 1 minute", " to remind me in 1 minute", ' "remind me in 1 minute"']
)
async def test_a_reminders_text_is_never_taken_for_a_request(bot, wording):
    await bot.say(f"remind me in 5 minutes{wording}", "ana", **TEAM)
    (posted,) = await bot.until("2027-01-12T12:00Z")
    assert posted.text == "ana, Reminder: remind me in 1 minute" and posted.pinged == ["console:ana"]
    assert "no active plans" in await bot.say("my plans", "ana")


@pytest.mark.parametrize(
    ("request_text", "question", "answer", "resolved"),
    [
        ("remind me to water the plants", "When?", "in 20 minutes", "Tue 12 Jan, 10:20"),
        ("remind me on Friday at 6 to leave", "6:00 or 18:00", "pm", "Fri 15 Jan, 18:00"),
        ("remind me on Friday at 6 to leave", "6:00 or 18:00", "18:00", "Fri 15 Jan, 18:00"),
        ("remind me on Friday at 6 to leave", "6:00 or 18:00", "6:00", "Fri 15 Jan, 06:00"),
        ("remind me next Friday at 3pm to leave", "?", "22 January", "Fri 22 Jan, 15:00"),
    ],
)
async def test_when_unsure_it_asks_and_keeps_the_half_that_was_clear(bot, request_text, question, answer, resolved):
    assert question in await bot.say(request_text) and not bot.jobs
    said = await bot.say(answer)
    assert resolved in said and ("Reminder: leave" in said or "Reminder: water the plants" in said)


@pytest.mark.parametrize("text", ["find concerts in Madrid on Friday", "find flats within 30 minutes of Madrid"])
async def test_a_time_in_a_request_is_no_plan(bot, text):
    assert "Task 1 has started" in await bot.say(text)


async def test_a_step_that_fell_due_during_a_stop_runs_at_once_and_says_so(bot):
    await bot.say("remind me at 11:00 to stretch")
    bot.set_clock("2027-01-12T15:00Z")
    await bot.crash()
    (posted,) = await bot.until("2027-01-12T15:01Z")
    assert "stretch" in posted.text and "Late: this was due Tue 12 Jan, 11:00" in posted.text
    assert "[done, late]" in await bot.say("plan 1")


async def test_a_search_and_its_spreadsheet_can_be_put_off(bot, server):
    serve_pages(server, lambda page: listing(map(plot, range(4))))
    await bot.say(f"{only_on(server)}. Start this search at 2am and send me the spreadsheet on Friday")
    assert not await bot.until("2027-01-13T01:59Z") and not server.requests
    assert "4 matches" in (await bot.until("2027-01-13T03:00Z"))[-1].text
    (posted,) = await bot.until("2027-01-16T00:00Z")
    assert len(sheet_rows(posted.file)) == 4


async def test_a_running_search_can_be_held_until_night_and_a_later_one_waits_for_a_slot(new_bot, server):
    serve_pages(server, lambda page: listing(map(plot, range(4))))
    bot = await new_bot(slots=1)
    await bot.say(only_on(server))
    assert "Task 1 is paused until then" in await bot.say("start this search at 2am")
    await bot.say(f"at 1:50am, {only_on(server)}")
    await bot.until("2027-01-13T01:55Z")
    assert not server.requests and "[waiting]" in await bot.say("plan 2")
    assert sum("is finished" in text for text in texts(await bot.until("2027-01-13T03:00Z"))) == 2


@pytest.mark.parametrize("replies", [False, True])
async def test_a_follow_up_mails_and_tells_only_if_there_was_no_reply(bot, mail, sign_in, replies):
    await sign_in(bot, "ben")
    await bot.say("I'll look at it", "Anna", addressed=False, **TEAM)
    said = await bot.say(FOLLOW_UP, "ben", **TEAM)
    assert "Thu 14 Jan, 09:00 (UTC)" in said and "until Mon 18 Jan" in said and "I am writing about the quote" in said
    await bot.until("2027-01-15T12:00Z")
    assert [envelope.rcpt_tos for envelope in mail.envelopes] == [["client@example.com"]]
    await bot.crash()
    await bot.say("me too", "carl", addressed=False, **TEAM)
    await bot.say("elsewhere", "Anna", addressed=False, thread="other", **TEAM)
    if replies:
        await bot.say("Sorry, here now", "Anna", addressed=False, **TEAM)
    told = texts(await bot.until("2027-01-19T00:00Z"))
    assert told == ([] if replies else ["ben, Anna had not replied here by Mon 18 Jan, 09:00 (UTC)."])
    assert len(mail.envelopes) == 1 and "Plan 1 is done" in await bot.say("plan 1", "ben")


async def test_a_keyword_counts_only_from_the_named_person_and_wakes_the_plan_itself(bot):
    await bot.say("hi", "Anna", addressed=False, **TEAM)
    await bot.say('when Anna says "go ahead", remind me 2 hours later to order', "ben", **TEAM)
    for user, text in (("carl", "go ahead"), ("Anna", "no go, not ahead of time"), ("ben", "go ahead?")):
        await bot.say(text, user, addressed=False, **TEAM)
    assert not await bot.until("2027-01-13T10:00Z")
    await bot.say("OK, GO AHEAD!", "Anna", addressed=False, **TEAM)
    assert not await bot.until("2027-01-13T11:59Z")
    assert texts(await bot.until("2027-01-13T12:01Z")) == ["ben, Reminder: order"]


async def test_history_is_checked_and_each_branch_is_its_own(bot):
    await bot.say("the Invoice went out", "Anna", addressed=False, **TEAM)
    for word in ("invoice", "contract"):
        await bot.say(
            f"On Friday check whether Anna mentioned {word}; if not, remind her: {word}; if so, post fine", **TEAM
        )
    chase, fine = sorted(await bot.until("2027-01-16T00:00Z"), key=lambda each: each.text)
    assert (
        fine.text.startswith("fine") and "Reminder from me: contract" in chase.text and chase.pinged == ["console:Anna"]
    )


async def test_people_come_only_from_the_thread_and_a_blind_spot_is_said(new_bot):
    bot = await new_bot(owners="telegram:1")
    await bot.say("hello", "Anna", addressed=False, chat="other")
    assert "don't know “Anna” here" in await bot.say(FOLLOW_UP, **TEAM) and not bot.jobs
    said = await bot.say("tell me when telegram:7 replies", "telegram:1", chat="group", sees_all=False)
    assert "only messages meant for me" in said and "privacy mode" in said


async def test_a_plan_expires_with_a_notice_but_a_far_reminder_does_not(bot):
    await bot.say("wait for a reply", **TEAM)
    await bot.say("remind me on 1 June to renew", **TEAM)
    (notice,) = await bot.until("2027-02-12T00:00Z")
    assert "Plan 1" in notice.text and "expired" in notice.text and "Wait for anyone" in notice.text
    assert "renew" in (await bot.until("2027-06-02T00:00Z"))[0].text


async def test_limits_are_refused_with_nothing_planned(bot):
    assert "up to 10" in await bot.say("; ".join(f"remind me in {n} hours to rest" for n in range(1, 12)))
    assert "lasts 30 days" in await bot.say("remind me tomorrow to go; then on 1 June tell me to come back")
    assert "only what is said in this chat" in await bot.say("if nobody replies by email by Friday, tell me")
    assert not bot.jobs


async def test_cancelling_stops_only_the_speakers_own_plans(bot):
    for user in ("ana", "ana", "ana", "ben"):
        await bot.say(f"remind me tomorrow: for {user}", user, **TEAM)
    refusal = await bot.say("cancel plan 1", "ben", **TEAM)
    assert refusal.replace("1", "9") == await bot.say("cancel plan 9", "ben", **TEAM) and "ana" not in refusal
    assert "no plan 4" in await bot.press("Cancel", "ana", **TEAM)
    assert "Cancelled: Plan 1" in await bot.say("cancel plan 1", "ana")
    assert "Plan 3" in await bot.say("cancel everything", "ana")
    assert texts(await bot.until("2027-03-01T00:00Z")) == ["ben, Reminder: for ben"]


async def test_the_agent_lists_its_own_retry_of_a_dead_site_and_does_it_once(bot, new_server):
    back, dead = await new_server(), await new_server()
    for server in (back, dead):
        server.reply("/", status=503)
    assert "2 unreadable" in (await bot.find(only_on(back, dead))).text
    assert "which I made myself" in await bot.say("what is planned?")
    serve_pages(back, lambda page: listing(map(plot, range(4))))
    assert "4 matches" in (await bot.until("2027-01-12T17:00Z"))[-1].text
    assert "no active plans" in await bot.say("/plans")


async def test_a_wait_is_not_fired_by_a_denial_of_its_keyword_but_a_mention_is_any(bot):
    await bot.say("hello", "Anna", **TEAM)
    await bot.say('when Anna says "approved", remind me to order the tiles', **TEAM)
    await bot.say("when Anna mentions invoice, remind me to pay", **TEAM)
    await bot.say("not approved yet. Where is the invoice?", "Anna", addressed=False, **TEAM)
    (posted,) = await bot.until("2027-01-12T11:00Z")
    assert "Reminder: pay" in posted.text
    await bot.say("Approved!", "Anna", addressed=False, **TEAM)
    assert "order the tiles" in (await bot.until("2027-01-12T12:00Z"))[0].text
