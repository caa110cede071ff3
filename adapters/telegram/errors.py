"""Telegram's refusals, as the engine's errors."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from telegram import error as sdk

from bot.delivery.ports import ChatMoved, DeadAddress, DeliveryError, MessageGone, Rejected, RetryLater, SetupError

TOKEN_FIX = "Set SPADEWORK_TELEGRAM_TOKEN to the API token that @BotFather gives after /newbot, or under /mybots."
BAD_TOKEN = f"Telegram refused the token. {TOKEN_FIX}"
SECOND_READER = (
    "Another program is reading this Telegram bot's messages, and Telegram allows only one. "
    "Stop the other one, or give this one a bot of its own in SPADEWORK_TELEGRAM_TOKEN."
)

# Telegram tells its 400s apart only by their descriptions.
_DEAD_ADDRESS = (
    "chat not found",
    "thread not found",
    "topic_closed",
    "topic_deleted",
    "not enough rights",
    "have no rights",
    "need administrator rights",
    "chat_write_forbidden",
    "chat_restricted",
    "peer_id_invalid",
)
_MESSAGE_GONE = ("message to edit not found", "message can't be edited", "message_id_invalid", "no text in the message")


class Unchanged(Rejected):
    """An edit that changes nothing."""


@contextmanager
def translated_errors(token: str) -> Iterator[None]:
    try:
        yield
    except sdk.TelegramError as error:
        # The token is part of every address, so the SDK's error and its causes may quote it.
        raise _translate(error, "Telegram: " + error.message.replace(token, "[token]")) from None


def _translate(error: sdk.TelegramError, reason: str) -> DeliveryError:
    said = reason.lower()
    match error:
        case sdk.InvalidToken():
            return SetupError(BAD_TOKEN)
        case sdk.Conflict():
            return SetupError(SECOND_READER)
        case sdk.RetryAfter():
            return RetryLater(reason, _seconds_to_wait(error))
        case sdk.ChatMigrated():
            return ChatMoved(str(error.new_chat_id))
        case sdk.Forbidden():
            return DeadAddress(reason)
        case sdk.BadRequest() if any(words in said for words in _DEAD_ADDRESS):
            return DeadAddress(reason)
        case sdk.BadRequest() if any(words in said for words in _MESSAGE_GONE):
            return MessageGone(reason)
        case sdk.BadRequest():
            return Unchanged(reason) if "message is not modified" in said else Rejected(reason)
        case _:
            # The SDK reports a 413 as a network error.
            return Rejected(reason) if "too large" in said else RetryLater(reason)


def _seconds_to_wait(error: sdk.RetryAfter) -> float:
    with warnings.catch_warnings(action="ignore"):  # it announces a change of type, and both types are handled
        wait = error.retry_after
    return wait.total_seconds() if isinstance(wait, timedelta) else wait
