"""Messages that an adapter fetched after the bot had been away."""

from bot.messages import Message
from tests.harness import origin

HOUR = 3600


async def missed(bot, text, age=5 * HOUR, **where):
    return await bot.receive(Message(origin(**where), text, missed_at=bot.now() - age))


async def tasks(bot):
    return [task.request for task in await bot.parts.database.read(lambda store: store.tasks.of_agent(1))]


async def test_a_recent_one_is_acted_on_at_once(bot):
    assert "has started" in await missed(bot, "find plots in Madrid", age=60)


async def test_each_old_one_waits_for_its_authors_word_however_long_and_is_done_once(bot):
    assert "find plots in Madrid" in await missed(bot, "find plots in Madrid", chat="team")
    first = bot.shown[-1]
    await missed(bot, "find tractors in Bavaria", chat="team")
    assert await tasks(bot) == []

    assert "not yours" in await bot.press("Do it now", "ana", chat="team")
    await bot.say("yes", chat="team")
    assert await tasks(bot) == ["find tractors in Bavaria"]

    bot.advance(9 * HOUR)
    bot.shown.append(first)
    assert "has started" in await bot.press("Do it now", chat="team")
    assert "already" in await bot.press("Do it now", chat="team")
    assert await tasks(bot) == ["find tractors in Bavaria", "find plots in Madrid"]


async def test_none_answers_a_question_that_was_asked_after_it_was_written(bot):
    await missed(bot, "find plots in Madrid")
    await missed(bot, "yes", age=60)
    assert await tasks(bot) == []


async def test_an_old_command_is_not_run_and_a_secret_in_it_is_erased(bot):
    assert "did nothing with your command" in await missed(bot, "/timezone Asia/Tokyo")
    assert "hunter2" not in await missed(bot, "/secret shop hunter2", chat="team")
    assert bot.receipt.erase
