"""Whether Telegram sends the bot all of a group's messages."""

import asyncio
import time

import telegram

from adapters.telegram.errors import translated_errors
from bot.delivery.ports import DeliveryError

LOOKUP_SECONDS = 3  # every update behind this one waits
REMEMBER_SECONDS = 600


class Privacy:
    def __init__(self, bot: telegram.Bot) -> None:
        self._bot = bot
        self._known: dict[int, tuple[float, bool]] = {}

    async def sees_all(self, chat: telegram.Chat) -> bool:
        if chat.type == telegram.Chat.PRIVATE:
            return True
        expires, sees_all = self._known.get(chat.id, (0, bool(self._bot.bot.can_read_all_group_messages)))
        if time.monotonic() < expires:
            return sees_all
        try:
            async with asyncio.timeout(LOOKUP_SECONDS):
                sees_all = await self._ask(chat)
        except (DeliveryError, TimeoutError):
            return sees_all
        self._known[chat.id] = (time.monotonic() + REMEMBER_SECONDS, sees_all)
        return sees_all

    def forget(self, chat: telegram.Chat) -> None:
        self._known.pop(chat.id, None)

    async def _ask(self, chat: telegram.Chat) -> bool:
        with translated_errors(self._bot.token):
            me = await self._bot.get_me()  # privacy mode may have been switched since the start
            if me.can_read_all_group_messages:
                return True
            return (await self._bot.get_chat_member(chat.id, me.id)).status == telegram.ChatMember.ADMINISTRATOR
