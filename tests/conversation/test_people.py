"""Who may do what."""

import logging
import re
import stat

import pytest

from bot.agents import codes
from bot.agents.secrets import SecretStore
from bot.messages import Left, Moved, Press
from tests.harness import origin

OWNER, ANA, BEN = "telegram:1", "telegram:2", "telegram:3"
BOATS = "find sailing boats for sale in Valencia"
VALUE = "hunter2-Zq8xLm"


@pytest.fixture
async def bot(new_bot):
    return await new_bot(owners=OWNER)


async def pairing_code(bot):
    return await bot.parts.database.write(lambda store: codes.issue(store, codes.Purpose.PAIR))


@pytest.mark.parametrize("text", [BOATS, "/tasks", "help", "/enable", "/export all", "/link", "/admins add telegram:2"])
async def test_a_stranger_gets_one_line(bot, text):
    answer = await bot.say(text, ANA, chat="group")
    assert answer.startswith("This bot is private") and "\n" not in answer
    assert not bot.jobs


async def test_the_pairing_code_works_once(bot):
    code = await pairing_code(bot)
    assert "now an admin" in await bot.say(f"/pair {code.lower()}", ANA)
    assert "not the pairing code" in await bot.say(code, BEN)
    assert "role admin" in await bot.say("who am I?", ANA)


async def test_guessing_is_limited(bot):
    code = await pairing_code(bot)
    for number in range(5):
        await bot.say(f"/pair WRONG{number}", ANA)
    assert "too many" in await bot.say(f"/pair {code}", ANA)
    bot.advance(3601)
    assert "now an admin" in await bot.say(f"/pair {code}", ANA)


async def test_an_enabled_group_makes_members_until_they_leave_or_it_is_disabled(bot):
    assert "Enabled" in await bot.say("enable this group", OWNER, chat="group")
    assert "Task 1" in await bot.say(BOATS, ANA, chat="group")
    assert "role member" in await bot.say("/whoami", ANA)
    assert "private" in await bot.say("/tasks", ANA, chat="another group")
    assert "Only an admin" in await bot.say("/visitors on", ANA, chat="group")

    await bot.receive(Left(ANA, "telegram:group"))
    assert "private" in await bot.say("/tasks", ANA)
    await bot.say("/disable", OWNER, chat="group")
    assert "private" in await bot.press("Cancel", ANA, chat="group")


async def test_a_group_keeps_its_rights_and_its_mail_under_a_new_id(bot):
    await bot.say("/enable", OWNER, chat="old")
    await bot.say(bot.web.request, ANA, chat="old")
    await bot.receive(Moved("telegram", "old", "new"))
    await bot.work()
    assert bot.shown[-1].to.chat == "new" and bot.shown[-1].files
    assert "role member" in await bot.say("/whoami", BEN, chat="new")


async def test_admins_are_appointed_and_removed(bot):
    assert ANA in await bot.say(f"make {ANA} an admin", OWNER)
    assert "SPADEWORK_OWNERS" in await bot.say(f"/admins remove {OWNER}", ANA)
    await bot.say(f"/admins remove {ANA}", OWNER)
    assert "private" in await bot.say("/tasks", ANA)


async def test_visitors_see_only_their_own_work(bot):
    await bot.find(user=OWNER)
    await bot.say("/visitors on", OWNER)
    await bot.say(BOATS, ANA)
    await bot.say(BOATS, BEN)

    assert "1 unfinished task." in await bot.say("/tasks", ANA)
    assert "no task 1" in await bot.receive(Press(origin(ANA), "/export 1 csv"))
    assert await bot.rows("all", ANA) == []
    assert [number for number, _ in await bot.parts.engine.task_choices(origin(ANA))] == [2]
    refusal = await bot.say(BOATS, ANA)
    assert "Someone else's task" in refusal and BEN not in refusal


async def test_agents_never_see_each_others_cards(bot):
    await bot.find(user=OWNER)
    await bot.say("create an agent called Sales", OWNER)
    await bot.say("/agent use sales", OWNER, chat="sales")

    assert "no task 1" in await bot.say("/export 1", OWNER, chat="sales")
    await bot.say(bot.web.request, OWNER, chat="sales")
    assert "not checked" not in await bot.say("status", OWNER, chat="sales")
    assert await bot.rows("all", OWNER, chat="sales") == []


async def test_time_zone_and_instructions_belong_to_one_agent(bot):
    assert "America/New_York" in await bot.say("set the time zone to new york", OWNER)
    assert "Europe/Madrid" in await bot.say("/timezone Mars", OWNER)
    await bot.say("/instructions Prefer rustic land.", OWNER)
    await bot.restart()
    assert "Prefer rustic land." in await bot.say("/instructions", OWNER)
    await bot.say("/agent new other", OWNER)
    await bot.say("/agent use other", OWNER)
    assert "no standing instructions" in await bot.say("/instructions", OWNER)


async def test_linked_accounts_share_role_and_tasks(bot):
    await bot.say(BOATS, OWNER)
    assert "direct message" in await bot.say("/link", OWNER, chat="group")
    command = re.search("/link .+", await bot.say("link my accounts", OWNER))[0]

    assert "Linked" in await bot.say(command, "slack:U1")
    assert "is paused" in await bot.say("pause", "slack:U1")
    assert "wrong or has run out" in await bot.say(command, "slack:U2")
    await bot.say("/link off", OWNER)
    assert "private" in await bot.say("/tasks", "slack:U1")


async def test_an_admin_cannot_be_talked_into_lending_their_role(bot):
    await bot.say("/visitors on", OWNER)
    command = re.search("/link .+", await bot.say("/link", ANA))[0]
    assert "would make the other account an admin" in await bot.say(command, OWNER)
    assert "role visitor" in await bot.say("/whoami", ANA)


async def test_a_flood_is_told_once_and_holds_up_nobody_else(new_bot):
    bot = await new_bot(messages_per_minute=3)
    answers = [await bot.say("hello", "ana") for _ in range(6)]
    assert "Wait a minute" in answers[3] and answers[4:] == ["", ""]
    assert "Hello" in await bot.say("hello", "ben")
    bot.advance(61)
    assert "Hello" in await bot.say("hello", "ana")


@pytest.mark.parametrize("forms", [True, False])
async def test_a_secret_is_stored_encrypted_and_nowhere_else(bot, forms, caplog):
    caplog.set_level(logging.DEBUG, "bot")
    await bot.say("/secret shop-key", OWNER)
    await bot.press("Enter secret", OWNER, forms=forms)

    assert "is stored" in await (bot.submit if forms else bot.say)(VALUE, OWNER)

    assert bot.receipt.erase is not forms
    assert "shop-key" in await bot.say("/secret", OWNER)
    stored = await bot.parts.database.read(lambda store: store.agents.secrets(1)["shop-key"])
    assert SecretStore(bot.parts.settings).reveal(stored) == VALUE
    assert stat.S_IMODE((bot.home / "secret.key").stat().st_mode) == 0o600
    assert not [file for file in bot.home.rglob("*") if file.is_file() and VALUE.encode() in file.read_bytes()]
    assert VALUE not in caplog.text + "".join(shown.text for shown in bot.shown)


async def test_a_secret_is_not_taken_where_others_can_read_it(bot):
    assert "stored nothing" in await bot.say(f"/secret shop-key {VALUE}", OWNER, chat="group")
    assert bot.receipt.erase
    await bot.say("/secret shop-key", OWNER, chat="group")
    assert "direct message" in await bot.press("Enter secret", OWNER, chat="group")
    await bot.say("/enable", OWNER, chat="group")
    assert "Only an admin" in await bot.press("Enter secret", ANA, chat="group", forms=True)
    assert "none" in await bot.say("/secret", OWNER)
