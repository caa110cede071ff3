"""Slack's error codes as the outbox's errors."""

from bot.delivery.ports import DeadAddress, DeliveryError, MessageGone, Rejected, RetryLater, SetupError

BOT_TOKEN_FIX = "Set SPADEWORK_SLACK_BOT_TOKEN to the Bot User OAuth Token (xoxb-…) on the app's Install App page."
APP_TOKEN_FIX = (
    "Set SPADEWORK_SLACK_APP_TOKEN to a token (xapp-…) with the scope connections:write, "
    "made on the app's Basic Information page under App-Level Tokens."
)

BAD_TOKEN = {
    "account_inactive",
    "invalid_auth",
    "not_allowed_token_type",
    "not_authed",
    "token_expired",
    "token_revoked",
}
TEMPORARY = {
    "external_channel_migrating",
    "fatal_error",
    "file_update_failed",
    "internal_error",
    "message_limit_exceeded",
    "org_login_required",
    "rate_limited",
    "ratelimited",
    "request_timeout",
    "service_unavailable",
    "team_added_to_org",
    "update_failed",
}
DEAD_ADDRESS = {
    "access_denied",
    "app_access_restricted",
    "cannot_reply_to_message",
    "channel_not_found",
    "ekm_access_denied",
    "invalid_channel",
    "is_archived",
    "is_inactive",
    "no_permission",
    "not_in_channel",
    "posting_to_channel_denied",
    "slack_connect_file_upload_sharing_blocked",
    "team_access_not_granted",
    "thread_not_found",
    "user_disabled",
    "user_not_found",
    "user_not_visible",
}
MESSAGE_GONE = {"cant_update_message", "edit_window_closed", "message_not_found"}


def scope_fix(scopes: str) -> str:
    return f"Add {scopes} to the Bot Token Scopes on the app's OAuth & Permissions page, then reinstall the app."


def refusal(method: str, code: str, needed_scope: str = "") -> DeliveryError:
    """What a Web API error code means for the caller."""
    if code in TEMPORARY:
        return RetryLater(f"Slack is busy ({code})")
    if method == "apps.connections.open":
        return SetupError(f"Slack refused the app token ({code}). {APP_TOKEN_FIX}")
    if code in BAD_TOKEN or method == "auth.test":
        return SetupError(f"Slack refused the bot token ({code}). {BOT_TOKEN_FIX}")
    if code == "missing_scope":
        return SetupError(f"The Slack app may not call {method}. {scope_fix(needed_scope or 'its scope')}")
    if code == "messages_tab_disabled":
        return SetupError("The Slack app takes no direct messages. Turn on the Messages Tab on its App Home page.")
    if code in DEAD_ADDRESS or code.startswith("restricted_action"):
        return DeadAddress(f"Slack doesn't let me post there ({code})")
    if code in MESSAGE_GONE:
        return MessageGone(f"Slack can't edit the message ({code})")
    return Rejected(f"Slack refused {method} ({code})")


def outage(status: int, retry_after: str | None) -> RetryLater:
    try:
        seconds = float(retry_after or "")
    except ValueError:
        seconds = None
    return RetryLater("Slack's rate limit was reached" if status == 429 else f"Slack answered HTTP {status}", seconds)
