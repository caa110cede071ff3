"""Slack has no idempotent send, so each post is stamped with its key and a retry looks for the stamp first."""

from adapters.slack.api import Api, Json
from bot.delivery.ports import DeliveryError, RetryLater
from bot.messages import Address

PAGE_SIZE = 200
MAX_THREAD_PAGES = 10


def metadata_stamp(key: str) -> Json:
    return {"event_type": "spadework_reply", "event_payload": {"key": key}}


def block_stamp(key: str) -> str:
    """A block id for a shared file, which can have blocks but no metadata."""
    return f"spadework:{key}"


async def earlier_post(api: Api, bot_user: str, to: Address, key: str) -> str | None:
    """The id of the bot's post with that key, if the chat's history shows one."""
    try:
        messages = await _history(api, to)
    except RetryLater:
        raise
    except DeliveryError:
        return None  # with no history to read, a repeat is better than a loss
    return next((str(post["ts"]) for post in messages if post.get("user") == bot_user and _stamped(post, key)), None)


async def _history(api: Api, to: Address) -> list[Json]:
    common = {"channel": to.chat, "limit": PAGE_SIZE, "include_all_metadata": True}
    if not to.thread:
        return list((await api.query("conversations.history", **common)).get("messages", []))
    # A channel is listed newest first, but a thread oldest first.
    messages: list[Json] = []
    cursor = None
    for _ in range(MAX_THREAD_PAGES):
        page = await api.query("conversations.replies", ts=to.thread, cursor=cursor, **common)
        messages += page.get("messages", [])
        if not (cursor := (page.get("response_metadata") or {}).get("next_cursor")):
            break
    return messages


def _stamped(post: Json, key: str) -> bool:
    block_ids = [block.get("block_id") for block in post.get("blocks", [])]
    return post.get("metadata") == metadata_stamp(key) or block_stamp(key) in block_ids
