"""`spadework worker`: runs jobs beside `serve`, and holds no chat connection."""

import logging

from adapters.cli.shutdown import stop_signal
from adapters.configuration import StartError
from adapters.platforms import on_http
from adapters.processes import ProcessRole
from adapters.wiring import running_bot, url_of
from bot.settings import Settings

log = logging.getLogger(__name__)


async def work(settings: Settings) -> None:
    if url_of(settings).get_backend_name() == "sqlite":
        raise StartError(
            "Workers need PostgreSQL: set SPADEWORK_DATABASE_URL to postgresql://USER@HOST/NAME, here and for "
            "`spadework serve`. On SQLite, `serve` does all the work itself."
        )
    with stop_signal() as stop:
        async with running_bot(settings, ProcessRole.WORKER) as bot, on_http(bot, api=False):
            await stop.wait()
    log.info("Stopped. Other workers go on with what was under way here.")
