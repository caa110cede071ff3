"""What the rules make of a message. None of these sentences is among the word files' examples."""

import random

import pytest

from bot.conversation.command import ACTION_BYTES, COMMAND_TYPES, Effect, decode, dump, load
from bot.conversation.router import read
from bot.conversation.turn import Refusal
from bot.conversation.understanding.examples import indexes
from bot.language.lexicon import load_lexicon
from bot.messages import Press
from tests.harness import origin

REMINDER = "remind me tomorrow at 10:00 to call the dentist"
WHILE_SEARCHING = {
    "ShowStatus": ["hows it goign", "you still at it?", "¿algo nuevo?", "wie weit bist du denn?"],
    "Pause": ["could u pls pasue it", "stop the land search for now", "mach bitte mal Pause"],
    "Cancel": ["please call off that search", "I changed my mind, cancel it"],
    "Revise": [
        "I meant Barcelona",
        "also get the agent's name",
        "remove the size filter",
        "spoke to Jo, max 90k",
        "ok we can stretch to €600k",
    ],
    "Export": ["spreadhseet please", "mándame el excel porfa"],
    "Pause Export": ["pause it and send me the csv"],
    "MakePlan Find": ["remind me at 5 to leave. also find kayaks in Ghent"],
    "SmallTalk": ["thanks a bunch!!", "who created you?"],
}
AFTER_A_REMINDER = {
    "MovePlan": [
        "wait no, 8am",
        "not tomorrow, thursday",
        "bring it forward by an hour",
        "move the dentist thing to 5pm",
    ],
    "CancelPlan": ["delete that pls", "get rid of the dentist reminder", "bórralo"],
    "ShowPlans": ["¿qué recordatorios tengo?"],
}
NO_ORDERS = [
    "don't cancel it",
    "did you pause it?",
    "what happens if I cancel?",
    "my sister pays 900 a month",
    "the bus stop is far away",
    "I find these prices odd",
    "I had to cancel my gym membership",
]


async def readings(bot, texts):
    def read_all(store):
        turn = bot.parts.engine._turn(store, origin())
        return [read(turn, text) for text in texts]

    return await bot.parts.database.read(read_all)


@pytest.mark.parametrize(("first", "meanings"), [(None, WHILE_SEARCHING), (REMINDER, AFTER_A_REMINDER)])
async def test_typos_slang_other_languages_and_two_requests(bot, first, meanings):
    await bot.say(first or bot.web.request)
    expected = {text: names for names, texts in meanings.items() for text in texts}
    names = (" ".join(type(each).__name__ for each in found.commands) for found in await readings(bot, expected))
    assert dict(zip(expected, names, strict=True)) == expected


async def test_denials_questions_and_remarks_change_nothing(bot):
    await bot.say(bot.web.request)
    for text in NO_ORDERS:
        await bot.say(text)
        assert "1 unfinished task" in (tasks := await bot.say("/tasks")) and "running" in tasks, text
    assert not any("new brief" in shown.text for shown in bot.shown)


async def test_the_part_of_a_message_that_was_not_understood_is_named(bot):
    await bot.say(bot.web.request)
    answer = await bot.say("pause it and feed my goldfish")
    assert "is paused" in answer and "I did nothing about “feed my goldfish”" in answer


async def test_a_doubt_is_a_question_with_buttons_and_a_typed_label_answers_it(bot):
    await bot.say(bot.web.request)
    await bot.say("skasuj wszystko")
    assert "Task 2" not in await bot.say("skasuj wszystko")
    assert "paused" not in await bot.say("pause the goldfish")
    label = next(label for label in bot.shown[-1].buttons if "pause" in label.lower())
    assert "is paused" in await bot.say(label.lower())


async def test_a_jumble_of_known_words_is_read_without_a_fault(bot):
    await bot.say(bot.web.request)
    await bot.say(REMINDER)
    sentences = [each for group in load_lexicon().table("examples", "en").values() for each in group]
    words, chance = " ".join([*sentences, "3 ² 9999999999999 , . ? ' 🙂"]).split(), random.Random(1)
    for _ in range(60):
        try:
            (found,) = await readings(bot, [" ".join(chance.choices(words, k=chance.randint(1, 7)))])
        except Refusal:
            continue
        assert all(load(dump(command)) == command for command in found.commands)
        assert not found.is_guess or all(command.effect is not Effect.CHANGES for command in found.commands)


def test_every_example_is_of_a_command():
    assert {index.dialect.language for index in indexes(load_lexicon())} >= {"en", "es", "de"}


async def test_buttons_fit_every_platform_and_old_ones_still_work(bot):
    await bot.find()
    for text in ("/status", "/tasks", "/help", "/cards", REMINDER, "/plans", "blah", "why so few?", "make a workflow"):
        await bot.say(text)
    actions = [action for shown in bot.shown for action in shown.buttons.values()]
    assert max(len(action.encode()) for action in actions) <= ACTION_BYTES
    assert "Cancelled" in await bot.receive(Press(origin(), "/unplan 1"))


def test_an_action_that_the_bot_never_offers_is_no_command():
    internal = [f"!{name}{{}}" for name, kind in COMMAND_TYPES.items() if kind.internal]
    broken = ["", "!", "!Pause", "!Pause{", '!Pause{"task":-1}', '!Pause{"other":1}', "!Nothing{}", "xPause{}"]
    assert internal and not any(map(decode, internal + broken))


async def test_a_statement_before_a_bare_reminder_is_its_text(bot):
    assert "Reminder: My licence runs out" in await bot.say("My licence runs out. Can you remind me on Friday at 9?")
    assert "Reminder: call her" in await bot.say("I wrote to Jo today. remind me to call her in 3 days")


async def test_a_time_that_is_turned_down_is_not_taken_for_the_new_one(bot):
    await bot.say(REMINDER)
    assert "10:00" not in await bot.say("10 wont do, make it 12:15")
