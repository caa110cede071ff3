import pytest

from adapters.discord import interactions
from adapters.discord.platform import Discord
from bot.conversation.catalogue import COMMANDS
from bot.messages import Address, Button, Form, Receipt, reply
from tests.platforms.discord_fake import AUTOCOMPLETE, COMMAND, NO_CHANGE
from tests.platforms.discord_gateway import CHANNEL
from tests.platforms.recording_host import running, settings_for
from tests.platforms.served_fake import until

BUTTONS = reply("Task 3", buttons=(Button("Pause", "/pause 3"), Button("Enter", "/form key")))


@pytest.fixture
async def post(discord, fake):
    await discord.send(Address("discord", str(CHANNEL)), BUTTONS, "k", again=False)
    return fake.posts[0]


async def answer_to(interaction):
    return await until(lambda: interaction.answer)


async def test_slash_commands_become_typed_ones_in_order(discord, fake, host):
    assert list(fake.commands) == [command.name for command in COMMANDS]
    typed = ["/tasks", "/pause 3", "/criteria 3 under 90,000", "/pair 1234"]
    for text in typed:
        await fake.say(1, text, "thread")
    assert [event.text for event in await host.received(4)] == typed
    assert host.events[0].origin.address == Address("discord", *fake.place(1, "thread"))
    await until(lambda: len(fake.whispers) == 4)
    assert fake.posts == []


async def test_the_task_comes_first_whatever_order_it_was_filled_in(discord, fake, host):
    options = [{"name": "format", "type": 3, "value": "csv"}, {"name": "task", "type": 4, "value": 3}]
    await answer_to(await fake.interact(COMMAND, 1, CHANNEL, {"name": "export", "options": options}))
    assert (await host.received(1))[0].text == "/export 3 csv"


async def test_a_slow_engine_misses_no_deadline(post, fake, host, monkeypatch):
    monkeypatch.setattr(interactions, "ENGINE_SECONDS", 0.02)
    host.working.clear()
    await answer_to(await fake.say(1, "/tasks", "group"))
    assert (await answer_to(await fake.press(1, post, "Pause")))["type"] == NO_CHANGE
    await answer_to(await fake.press(1, post, "Enter"))
    choices = await answer_to(await fake.interact(AUTOCOMPLETE, 1, CHANNEL, {"name": "pause"}))
    assert (fake.whispers, choices["data"]) == ([interactions.RECEIVED, interactions.TOO_SLOW], {"choices": []})
    host.working.set()
    await host.received(3)


async def test_a_command_that_was_not_stored_is_never_said_to_be_received(discord, fake, host, monkeypatch):
    monkeypatch.setattr(interactions, "ENGINE_SECONDS", 60)
    host.failures = 1
    await answer_to(await fake.say(1, "/tasks"))
    assert fake.whispers == [interactions.FAILED]


async def test_a_user_is_told_when_the_engine_fails_after_the_deadline(discord, fake, host, monkeypatch):
    monkeypatch.setattr(interactions, "ENGINE_SECONDS", 0)
    host.failures = 1
    host.working.clear()
    await answer_to(await fake.say(1, "/tasks"))
    host.working.set()
    await until(lambda: len(fake.whispers) == 2)
    assert fake.whispers == [interactions.RECEIVED, interactions.FAILED]


async def test_a_user_is_told_when_the_bot_cannot_post_there(discord, fake):
    fake.permissions = 0
    await answer_to(await fake.say(1, "/tasks", "group"))
    assert fake.whispers == [interactions.CANNOT_POST]


async def test_task_numbers_are_suggested(discord, fake, host):
    async def suggested(typed):
        data = {"name": "pause", "options": [{"name": "task", "type": 4, "value": typed, "focused": True}]}
        answer = await answer_to(await fake.interact(AUTOCOMPLETE, 1, CHANNEL, data))
        return [choice["value"] for choice in answer["data"]["choices"]]

    host.tasks = [(40, "Plots near Madrid"), *((number, "long " * 40) for number in range(30, 0, -1))]
    assert len(await suggested("")) == 25
    assert await suggested("madrid") == await suggested("40") == [40]


async def test_buttons_and_an_open_form_outlive_a_restart(fake, host):
    host.receipt = Receipt(Form("/secret key", "Store a secret", "Value", "Never shown again"))
    platform = Discord(settings_for(fake))
    async with running(platform, fake, host):
        await platform.send(await platform.direct_address("discord:1"), BUTTONS, "k", again=False)
        await answer_to(await fake.press(1, fake.posts[0], "Enter"))
    async with running(platform, fake, host):
        await answer_to(await fake.fill_form(1, " hunter2 <@7>"))
        await answer_to(await fake.press(1, fake.posts[0], "Pause"))
    opening, submission, pause = host.events
    assert (opening.can_show_form, opening.origin.direct) == (True, True)
    assert (submission.action, submission.text) == ("/secret key", " hunter2 <@7>")
    assert pause.action == "/pause 3"


async def test_a_press_that_is_refused_its_form_is_still_answered(post, fake):
    assert (await answer_to(await fake.press(1, post, "Enter")))["type"] == NO_CHANGE
