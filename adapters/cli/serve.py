"""`spadework serve`: the bot, on every platform that has tokens."""

import asyncio
import logging

from adapters.cli.shutdown import stop_signal, until
from adapters.configuration import StartError
from adapters.platforms import configured, keep_running, on_http
from adapters.processes import ProcessRole
from adapters.wiring import Bot, running_bot
from bot.agents import codes
from bot.delivery.ports import Platform
from bot.settings import Settings
from storage.store import Store

log = logging.getLogger(__name__)


async def serve(settings: Settings) -> None:
    platforms = configured(settings)
    if not platforms and settings.http_port is None:
        raise StartError(
            "No platform has a token. Set SPADEWORK_TELEGRAM_TOKEN, SPADEWORK_DISCORD_TOKEN, or both "
            "SPADEWORK_SLACK_BOT_TOKEN and SPADEWORK_SLACK_APP_TOKEN; or SPADEWORK_HTTP_PORT, for programs. "
            "To talk here instead, run `spadework chat`."
        )
    with stop_signal() as stop:
        async with running_bot(settings, ProcessRole.SERVE) as bot, on_http(bot, api=True):
            if platforms and not settings.owners and (code := await bot.database.write(_pairing_code)):
                print(f"I have no admin yet. To become one, send me this within a day: /pair {code}", flush=True)
                if settings.slack_bot_token:
                    print(f"In Slack, that is: /spadework pair {code}", flush=True)
            if await until(stop, _run_all(bot, platforms)):
                raise StartError("No platform is running. Mend the errors above; `spadework doctor` helps.")
    log.info("Stopped. Unfinished work goes on at the next start.")


def _pairing_code(store: Store) -> str | None:
    return None if store.people.admins() else codes.issue(store, codes.Purpose.PAIR)


async def _run_all(bot: Bot, platforms: list[Platform]) -> None:
    async with asyncio.TaskGroup() as group:
        for platform in platforms:
            group.create_task(keep_running(bot, platform))
    if bot.settings.http_port is not None:
        await asyncio.Event().wait()
