"""Slack has no idempotent send, so each post is stamped with its key and a retry looks for the stamp first."""

from adapters.slack.api import Api, Json
from adapters.slack.history import MAX_PAGES, messages_in
from bot.delivery.ports import DeliveryError, RetryLater
from bot.messages import Address


def metadata_stamp(key: str) -> Json:
    return {"event_type": "spadework_reply", "event_payload": {"key": key}}


def block_stamp(key: str) -> str:
    """A block id for a shared file, which can have blocks but no metadata."""
    return f"spadework:{key}"


async def earlier_post(api: Api, bot_user: str, to: Address, key: str) -> str | None:
    """The id of the bot's post with that key, if the chat's history shows one."""
    try:
        messages = await messages_in(api, to, pages=MAX_PAGES if to.thread else 1, include_all_metadata=True)
    except RetryLater:
        raise
    except DeliveryError:
        return None  # with no history to read, a repeat is better than a loss
    return next((str(post["ts"]) for post in messages if post.get("user") == bot_user and _stamped(post, key)), None)


def _stamped(post: Json, key: str) -> bool:
    block_ids = [block.get("block_id") for block in post.get("blocks", [])]
    return post.get("metadata") == metadata_stamp(key) or block_stamp(key) in block_ids
