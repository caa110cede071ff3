"""Which platforms the settings switch on, and keeping each one running apart from the others."""

import asyncio
import logging
import time
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from functools import partial

from adapters.wiring import Bot
from bot.agents.problems import close_problem, open_problem
from bot.delivery.backlog import Backlog
from bot.delivery.ports import DeliveryError, Platform, RetryLater, SetupError
from bot.flows.probes import note_probe
from bot.settings import Settings
from storage.errors import StorageError

log = logging.getLogger(__name__)

_LONGEST_PAUSE = 120  # Discord resets a token after 1,000 logins in a day
_SETTLED_SECONDS, _MOST_REFUSALS = 5, 3


def configured(settings: Settings) -> list[Platform]:
    """An SDK is imported only if its platform has a token."""
    platforms: list[Platform] = []
    if settings.slack_bot_token or settings.slack_app_token:
        from adapters.slack.platform import Slack

        platforms.append(Slack(settings))
    if settings.telegram_token:
        from adapters.telegram.platform import Telegram

        platforms.append(Telegram(settings))
    if settings.discord_token:
        from adapters.discord.platform import Discord

        platforms.append(Discord(settings))
    return platforms


def on_http(bot: Bot, *, api: bool) -> AbstractAsyncContextManager[object]:
    if bot.settings.http_port is None:
        return nullcontext()
    from adapters.http.server import listening

    return listening(bot, api=api)


async def keep_running(bot: Bot, platform: Platform) -> None:
    """Rides out outages and faults, and stands by while another process has the platform.

    Returns only if the platform's set-up is wrong.
    """
    await bot.alone(platform.platform, partial(_keep_connected, bot, platform))


async def _keep_connected(bot: Bot, platform: Platform) -> None:
    name, pause, refusals = platform.platform.title(), 0.0, 0
    cause = f"{platform.platform} is not connected"
    while True:
        started, listening = time.monotonic(), False
        try:
            await platform.connect()
            await bot.database.write(partial(close_problem, cause=cause))
            await bot.database.write(partial(note_probe, name=platform.platform))
            log.info("%s is connected.", name)
            async with bot.delivering(platform):
                listening = True
                await platform.listen(bot.engine, Backlog(bot.database))
        except SetupError as error:
            # Two readers of one token throw each other out. The one that was settled there gets the last word.
            pause, refusals = 1, 0 if time.monotonic() - started > _SETTLED_SECONDS else refusals + 1
            if not listening or refusals == _MOST_REFUSALS:
                log.error("%s is off: %s", name, error)
                with suppress(StorageError):
                    await bot.database.write(partial(open_problem, cause=cause, text=f"{name} is off: {error}"))
                return
            log.warning("%s is tried again: %s", name, error)
        except Exception as error:
            asked = error.seconds if isinstance(error, RetryLater) else None
            held = time.monotonic() - started > _LONGEST_PAUSE
            pause = asked or (1 if held else min(2 * pause + 1, _LONGEST_PAUSE))
            expected = isinstance(error, DeliveryError | StorageError)
            log.warning("%s failed, and is tried again in %g s: %s", name, pause, error, exc_info=not expected)
        finally:
            await platform.close()
        await asyncio.sleep(pause)
