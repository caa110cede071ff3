"""After a restore, nothing acts outside before its owner's yes."""

import asyncio

import pytest

from adapters.cli.backups import back_up, restore
from bot.settings import Settings
from tests.adapters.test_backups import queued_jobs
from tests.flows.one_step import save


@pytest.fixture
def restored(bot, tmp_path, capsys):
    """Goes on from a backup that is made now, and gives what `restore` printed."""
    bot.set_clock("2099-01-05T12:00Z")  # after the real clock, by which `restore` queues its jobs

    async def go_back():
        await asyncio.to_thread(back_up, bot.parts.settings, file := tmp_path / "backup.zip")
        key, settings = (bot.home / "secret.key"), Settings(home=tmp_path / "restored", database_url=None)
        await asyncio.to_thread(restore, settings, file, replace=False)
        await bot.restart(home=settings.home, database_url=None, secret_key=key.read_text() if key.exists() else None)
        bot.jobs = [(bot.now(), job) for job in queued_jobs(settings)]
        return capsys.readouterr().out

    return go_back


async def test_each_planned_or_approved_mail_asks_again(bot, restored, mail, sign_in):
    await sign_in(bot)
    for name in ("ana", "ben"):
        await bot.say(f"e-mail {name}@example.com: for now")
        await bot.work(within=1)
    await bot.press("Send")
    await bot.say("in 2 hours e-mail eva@example.com: planned")
    await bot.say("remind me in 1 hour to call")
    printed = await restored()
    assert all(f"E-mail {name}@example.com" in printed for name in ("ana", "ben", "eva")) and "call" not in printed
    told = await bot.until("2099-01-05T15:00Z")
    assert sum("restored from a backup" in each.text for each in told) == 3 == len(told) - 1 and not mail.envelopes
    await bot.press("Send")
    await bot.until("2099-01-07T15:00Z")
    assert [message["To"] for message in mail.messages] == ["eva@example.com"]


async def test_a_schedule_that_sends_asks_until_its_owner_says_yes(bot, restored, server):
    server.reply("/orders", "taken")
    await bot.say(f"/allow host {server.url}")
    await save(bot, "http", "ben", method="POST", url=f"{server.url}/orders")
    await bot.say(f"/flows {bot.saved} schedule every day at 14:00", "ben")
    await bot.press("Confirm and start", "ben")
    assert f"POST {server.url}/orders" in await restored()
    await bot.until("2099-01-05T15:00Z")
    assert "Only the person" in await bot.press("Approve")
    await bot.press("Reject", "ben")
    await bot.until("2099-01-06T15:00Z")
    assert not server.requests
    await bot.press("Approve", "ben")
    await bot.until("2099-01-07T15:00Z")
    assert server.paths == ["/orders"] * 2


async def test_a_post_to_another_chat_waits_too(bot, restored):
    await bot.say("/allow chat news", chat="team")
    await save(bot, "deliver", to="news", text="Prices are down")
    await bot.say(f"/flows {bot.saved} run")
    assert "Post to news" in await restored()
    assert [each.to.chat for each in await bot.until("2099-01-05T13:00Z")] == ["me"]
    await bot.press("Approve")
    assert "team" in [each.to.chat for each in await bot.until("2099-01-05T14:00Z")]
