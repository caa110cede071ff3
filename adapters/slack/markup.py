"""Slack's message markup, to and from plain text."""

import re

from bot.conversation.catalogue import BY_NAME

_WRAPPED = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def unwrap(text: str) -> str:
    """What the user typed, before Slack rewrote its links, mentions and special characters."""
    text = _WRAPPED.sub(lambda found: _as_typed(found[1], found[2] or ""), text)
    # Entities come second, so that a typed "<@U1>" is not taken for a mention.
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&").replace("\xa0", " ").strip()


def without_mention(text: str, user: str) -> tuple[str, bool]:
    """The text without mentions of that user, and whether there were any."""
    rest, count = re.subn(rf"<@{re.escape(user)}(?:\|[^<>]*)?>[:,]? ?", "", text)
    return rest, count > 0


def slash_command(name: str) -> str:
    return f"/spadework {name}"


def slash_text(text: str) -> str:
    """What follows `/spadework`, as the engine reads it: "pause 3" is "/pause 3", and a sentence stays one."""
    first, *rest = text.split(maxsplit=1) or ["help"]
    return " ".join([f"/{first.lower()}", *rest]) if first.lower() in BY_NAME else text


def _as_typed(target: str, label: str) -> str:
    if target.startswith("@"):
        return f"slack:{target[1:]}"
    if target.startswith("#"):
        return f"#{label}" if label else target
    if target.startswith("!"):
        return label or f"@{target[1:]}"
    if target.startswith(("mailto:", "tel:")):
        return label or target.partition(":")[2]
    if label and target == f"http://{label}":  # a bare domain, to which Slack added the scheme
        return label
    if label.partition("…")[0] in target:  # no label, or the address itself, perhaps shortened
        return target
    return f"{label} {target}"
