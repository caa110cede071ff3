"""Whether Slack sends the bot a channel's messages."""

import asyncio
import time

from adapters.slack.api import Api
from adapters.slack.people import LOOKUP_SECONDS
from bot.delivery.ports import DeadAddress, DeliveryError, SetupError

REMEMBER_SECONDS = 300


def is_direct(chat: str) -> bool:
    return chat.startswith("D")


class Channels:
    """Only a yes is remembered, so that an invitation counts at once."""

    def __init__(self, api: Api) -> None:
        self._api = api
        self._heard_until: dict[str, float] = {}

    def note_heard(self, chat: str) -> None:
        self._heard_until[chat] = time.monotonic() + REMEMBER_SECONDS

    async def hears(self, chat: str) -> bool:
        """Reading the history takes the same membership and scope as hearing. True if Slack doesn't tell in time."""
        if is_direct(chat) or time.monotonic() < self._heard_until.get(chat, 0):
            return True
        try:
            async with asyncio.timeout(LOOKUP_SECONDS):
                await self._api.query("conversations.history", channel=chat, limit=1)
        except (DeliveryError, TimeoutError) as error:
            return not isinstance(error, DeadAddress | SetupError)
        self.note_heard(chat)
        return True
