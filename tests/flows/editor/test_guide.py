"""Building a flow with buttons, where there is no model."""

from tests.platforms.fake import PNG_START


async def add(bot, label, *answers):
    await bot.press("Add a step")
    shown = await bot.press(label)
    for answer in answers:
        shown = await bot.say(answer)
    return shown


async def test_a_flow_is_built_tested_scheduled_and_run_by_its_name(bot, server):
    server.reply("/shop", "<p>Sold out</p>")
    assert "do first?" in await bot.say("I want to make a workflow")
    assert "Ask a model" not in bot.shown[-1].buttons
    await bot.press("Fetch a web address", forms=True)
    assert "page (http" in await bot.submit(f"{server.url}/shop") and bot.shown[-1].file.startswith(PNG_START)
    await add(bot, "Go on only if …")
    await bot.press("It mentions …")
    await bot.say("In Stock")
    await add(bot, "Post a message", "Back {{ again }}: [result]")
    await bot.press("Name it")
    assert "Draft: Shop check" in await bot.say("Shop check")

    await bot.press("Test run")
    await bot.work()
    assert not any(each.text.startswith("Back") for each in bot.shown)
    server.reply("/shop", "<p>Now in stock</p>")
    await bot.say("run shop check")
    await bot.work()
    assert any(each.text.startswith("Back {{ again }}:") and "Now in stock" in each.text for each in bot.shown)

    assert "Start card" in await bot.say("run Shop check every day at 8")
    await bot.say("yes")
    assert ["Now in stock" in each.text for each in await bot.until("2027-01-13T09:00Z")] == [True]


async def test_a_bad_answer_is_asked_again_and_a_step_can_be_undone(bot):
    await bot.say("build a flow that tells me about new plots")
    await bot.press("Wait a while")
    assert "I can't tell how long" in await bot.say("purple")
    assert "pause (delay" in await bot.say("2 hours")
    assert "No earlier step" in await add(bot, "Post a message", "[result]")
    await bot.say("cancel")
    assert "pause (delay" not in await bot.say("undo")
    assert "needs your mail account" in await add(bot, "Send an e-mail", "ana@example.com", "Hello", "Some words")


async def test_a_search_step_reports_its_file(bot):
    await bot.say("/draft guide")
    await bot.press("Search the web")
    await bot.say(bot.web.request)
    assert "is saved" in await bot.press("Save")
    assert "matches" in await bot.run_flow("my flow") and any(name.endswith(".xlsx") for name in bot.shown[-1].files)
