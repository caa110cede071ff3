"""The loop that takes updates from Telegram and hands them to the engine."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

import telegram

from adapters.telegram.errors import translated_errors
from adapters.telegram.incoming import UPDATE_KINDS, event_of, is_anonymous_request
from adapters.telegram.privacy import Privacy
from bot.delivery.ports import DeliveryError, Host, RetryLater, SetupError
from bot.messages import Message, Press
from storage.errors import StorageError

POLL_SECONDS = 25
FIRST_PAUSE = 0.5
LONGEST_PAUSE = 30.0
ERASE_TRIES = 3
NOTICE_GAP = 60.0
ANONYMOUS_NOTICE = "I can't tell who you are while you post as a group or channel. Send that again as yourself."

log = logging.getLogger(__name__)


class Poller:
    """The SDK's own updater confirms updates before they are handled, so a crash would lose them. This one doesn't."""

    def __init__(self, bot: telegram.Bot, host: Host) -> None:
        self._bot = bot
        self._host = host
        self._privacy = Privacy(bot)
        self._offset: int | None = None
        self._quiet_until: dict[int, float] = {}

    async def run(self) -> None:
        pause = FIRST_PAUSE
        while True:
            try:
                await self._poll()
            except SetupError:
                raise
            except DeliveryError as error:
                log.warning("%s; trying again", error)
                pause = max(pause, _wait_asked(error))
            except Exception as error:
                log.error(
                    "A Telegram update was not stored; it will be fetched again: %s",
                    error,
                    exc_info=not isinstance(error, StorageError),
                )
            else:
                pause = FIRST_PAUSE
                continue
            await asyncio.sleep(pause)
            pause = min(2 * pause, LONGEST_PAUSE)

    async def _poll(self) -> None:
        with translated_errors(self._bot.token):
            updates = await self._bot.get_updates(self._offset, timeout=POLL_SECONDS, allowed_updates=UPDATE_KINDS)
        self._offset = None  # it has done its work, and after an idle week the ids may start lower
        for update in updates:
            await self._handle(update)
            self._offset = update.update_id + 1

    async def _handle(self, update: telegram.Update) -> None:
        message, me = update.message, self._bot.bot
        if update.my_chat_member:  # the bot was added, removed, promoted or demoted
            self._privacy.forget(update.my_chat_member.chat)
        if event := event_of(update, me):
            if isinstance(event, Message | Press) and (chat := update.effective_chat):
                event = replace(event, origin=replace(event.origin, sees_all=await self._privacy.sees_all(chat)))
            receipt = await self._host.receive(event)
            if receipt.erase and message:
                await self._attempt("delete a message that holds a secret", message.delete, ERASE_TRIES)
        elif message and is_anonymous_request(message, me):
            await self._explain_anonymity(message)
        if update.callback_query:
            await self._attempt("answer a button press", update.callback_query.answer)

    async def _explain_anonymity(self, message: telegram.Message) -> None:
        now = time.monotonic()
        if now < self._quiet_until.get(message.chat.id, 0):
            return
        self._quiet_until[message.chat.id] = now + NOTICE_GAP
        await self._attempt("answer an anonymous sender", partial(message.reply_text, ANONYMOUS_NOTICE))

    async def _attempt(self, purpose: str, call: Callable[[], Awaitable[object]], tries: int = 1) -> None:
        """Make a call whose failure must not hold up the updates behind it."""
        for tries_left in reversed(range(tries)):
            try:
                with translated_errors(self._bot.token):
                    await call()
            except DeliveryError as error:
                if tries_left and isinstance(error, RetryLater):
                    await asyncio.sleep(min(_wait_asked(error) or FIRST_PAUSE, LONGEST_PAUSE))
                    continue
                log.warning("Could not %s. %s", purpose, error)
            return


def _wait_asked(error: DeliveryError) -> float:
    return (error.seconds or 0) if isinstance(error, RetryLater) else 0
