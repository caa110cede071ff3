"""Discord's refusals, as the engine's errors."""

import logging
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager
from http import HTTPStatus

import aiohttp
import discord

from bot.delivery.ports import DeadAddress, DeliveryError, MessageGone, Rejected, RetryLater, SetupError

PORTAL = "https://discord.com/developers/applications"
TOKEN_FIX = f"Set SPADEWORK_DISCORD_TOKEN to what Reset Token shows on the application's Bot page at {PORTAL}."
BAD_TOKEN = f"Discord refused the token. {TOKEN_FIX}"
NO_CONTENT_INTENT = (
    f"SPADEWORK_DISCORD_READ_ALL needs the Message Content Intent. Switch it on under Bot at {PORTAL}, "
    "or remove the setting."
)


_MESSAGE_GONE = {
    10008,  # unknown message
    30046,  # too many edits to a message over an hour old
    50083,  # the thread is archived; a new post reopens it
}
_DEAD_ADDRESS = {
    50007,  # the user takes no direct messages
    50033,  # no such recipient
    160005,  # the thread is locked
}

log = logging.getLogger(__name__)


@contextmanager
def translated_errors() -> Iterator[None]:
    try:
        yield
    except (discord.DiscordException, aiohttp.ClientError, OSError) as error:
        raise _translate(error) from None


async def attempt(purpose: str, call: Awaitable[object]) -> None:
    """Make a call whose failure is only worth a line in the log."""
    try:
        with translated_errors():
            await call
    except DeliveryError as error:
        log.warning("Could not %s. %s", purpose, error)


def _translate(error: Exception) -> DeliveryError:
    match error:
        case discord.LoginFailure() | discord.ConnectionClosed(code=4004):  # "authentication failed"
            return SetupError(BAD_TOKEN)
        case discord.PrivilegedIntentsRequired():
            return SetupError(NO_CONTENT_INTENT)
        case discord.RateLimited():
            return RetryLater("Discord: rate limited", error.retry_after)
        case discord.HTTPException():
            return _refusal(error)
        case _:
            # Only its name: a network error may quote an address that holds an interaction's token.
            return RetryLater(f"Discord could not be reached ({type(error).__name__})")


def _refusal(error: discord.HTTPException) -> DeliveryError:
    if error.status == HTTPStatus.UNAUTHORIZED:
        return SetupError(BAD_TOKEN)
    if error.status == HTTPStatus.TOO_MANY_REQUESTS and error.code not in _MESSAGE_GONE:
        wait = error.response.headers.get("Retry-After", "")
        return RetryLater("Discord: rate limited", float(wait) if wait.isdecimal() else None)
    if error.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return RetryLater(f"Discord answered with status {error.status}")
    reason = f"Discord: {error.text[:200]} ({error.code or error.status})"
    if error.code in _MESSAGE_GONE:
        return MessageGone(reason)
    if error.code in _DEAD_ADDRESS or error.status in (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND):
        return DeadAddress(reason)
    return Rejected(reason)
