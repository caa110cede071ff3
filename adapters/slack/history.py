"""Reads a chat's or a thread's earlier messages."""

import asyncio
from typing import Any

from adapters.slack.api import Api, Json
from bot.delivery.backlog import Downtime
from bot.messages import Address

PAGE_SIZE = 200
MAX_PAGES = 10
READ_GAP = 1.3  # Slack allows about 50 a minute


async def messages_in(
    api: Api, place: Address, *, pages: int = MAX_PAGES, pause: float = 0, **filters: Any
) -> list[Json]:
    """A chat is listed newest first and without its threads' replies; a thread oldest first, after its root."""
    method = "conversations.replies" if place.thread else "conversations.history"
    messages: list[Json] = []
    cursor = None
    for _ in range(pages):
        page = await api.query(
            method, channel=place.chat, ts=place.thread or None, limit=PAGE_SIZE, cursor=cursor, **filters
        )
        messages += page.get("messages", [])
        await asyncio.sleep(pause)
        if not (cursor := (page.get("response_metadata") or {}).get("next_cursor")):
            break
    return messages


async def missed_events(api: Api, place: Address, gap: Downtime, pace: float) -> list[Json]:
    """As Slack would have delivered them, oldest first. Those of a chat include the threads that began in the gap."""

    async def read(where: Address) -> list[Json]:
        listed = await messages_in(api, where, pause=READ_GAP * pace, oldest=f"{gap.since:.6f}")
        return [message for message in listed if message["ts"] != where.thread]

    messages = await read(place)
    for root in [message for message in messages if message.get("reply_count")]:
        if (thread := Address(place.platform, place.chat, root["ts"])) not in gap.places:
            messages += await read(thread)
    return [_as_event(message, place.chat) for message in sorted(messages, key=lambda message: float(message["ts"]))]


def _as_event(message: Json, chat: str) -> Json:
    """History shows a message as it is now: perhaps edited, or the root of a thread."""
    event = {name: value for name, value in message.items() if name != "edited"}
    if event.get("thread_ts") == event["ts"]:
        del event["thread_ts"]
    return event | {"type": "message", "channel": chat}
