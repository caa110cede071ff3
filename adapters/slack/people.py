"""Who a Slack user is, and where their direct messages are."""

import asyncio
import time
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from adapters.slack.api import Api
from bot.delivery.ports import DeliveryError

LOOKUP_SECONDS = 1  # of the three that Slack allows for an acknowledgement
REMEMBER_SECONDS = 3600


@dataclass(frozen=True)
class SlackUser:
    name: str
    team: str
    zone: str


class SlackUsers:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._known: dict[str, tuple[float, SlackUser]] = {}
        self._direct_chats: dict[str, str] = {}

    async def find(self, user: str) -> SlackUser | None:
        """None if Slack doesn't tell in time."""
        expires, person = self._known.get(user, (0, None))
        if time.monotonic() < expires:
            return person
        try:
            async with asyncio.timeout(LOOKUP_SECONDS):
                found = (await self._api.query("users.info", user=user)).get("user") or {}
        except (DeliveryError, TimeoutError):
            return person
        name = found.get("profile", {}).get("display_name") or found.get("real_name") or found.get("name", "")
        person = SlackUser(name, found.get("team_id", ""), _valid_zone(found.get("tz") or ""))
        self._known[user] = (time.monotonic() + REMEMBER_SECONDS, person)
        return person

    def forget(self, user: str) -> None:
        self._known.pop(user, None)

    async def direct_chat(self, user: str) -> str:
        if user not in self._direct_chats:
            self._direct_chats[user] = (await self._api.post("conversations.open", users=user))["channel"]["id"]
        return self._direct_chats[user]


def _valid_zone(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        return ""
