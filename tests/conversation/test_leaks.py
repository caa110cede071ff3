"""A secret that is sent where none was asked for."""

from tests.flows.one_step import save

KEY = "ghp_" + "Zq7" * 12


async def test_it_is_not_stored_repeated_or_shown_to_the_model(new_bot, model):
    bot = await new_bot(**model.chat_settings)
    for text in (
        "Find plots only on https://bob:hunter22@example.com/list",
        "remind me tomorrow to try ftp://bob:hunter22@example.com",
        f"hmm, whatever became of {KEY}",
        f"/instructions use {KEY}",
    ):
        assert "I stored nothing" in await bot.say(text) and bot.receipt.erase
    assert "I stored nothing" in await save(bot, "http", url="https://example.com", headers={"X-Key": KEY})
    assert not await bot.say(f"Anna, the key is {KEY}", addressed=False, chat="team") and not bot.receipt.erase
    stored = b"".join(file.read_bytes() for file in bot.home.glob("spadework.db*")).decode("latin-1")
    stored += f"{await bot.rows_by_table()} {bot.shown}"
    assert "Anna, the key is" in stored and "hunter22" not in stored and KEY not in stored and not bot.jobs


async def test_one_that_was_asked_for_is_taken(bot):
    await bot.say("/secret hub for api.example.com")
    assert "only for api.example.com" in await bot.say(KEY)
