"""What the Slack app must be allowed, and the lines of `spadework doctor` that test it."""

from adapters.common import failed_check
from adapters.slack.api import Api
from adapters.slack.errors import scope_fix
from bot.delivery.ports import DeliveryError, SetupCheck

URL_SETTING = "SPADEWORK_SLACK_API_URL"
SCOPES = {
    "app_mentions:read": "hear mentions",
    "channels:history": "follow public channels",
    "chat:write": "post",
    "commands": "take /spadework",
    "files:read": "read attached files",
    "files:write": "attach spreadsheets",
    "groups:history": "follow private channels",
    "im:history": "hear direct messages",
    "im:write": "open direct messages",
    "users:read": "see people's names, time zones and workspaces",
}
EVENTS = {"app_home_opened", "app_mention", "message.channels", "message.groups", "message.im", "user_change"}


async def run_checks(api: Api) -> list[SetupCheck]:
    return [*await _bot_token(api), await _app_token(api)]


async def _bot_token(api: Api) -> list[SetupCheck]:
    try:
        bot = await api.identity()
    except DeliveryError as error:
        return [failed_check("Slack bot token", error, URL_SETTING)]
    return [SetupCheck("Slack bot token", True, f"@{bot.name} in {bot.workspace}"), _scopes(bot.scopes)]


def _scopes(granted: frozenset[str] | None) -> SetupCheck:
    if granted is None:
        return SetupCheck("Slack scopes", True, "not tested: Slack's answer didn't list them")
    if missing := [scope for scope in SCOPES if scope not in granted]:
        unable = ", ".join(SCOPES[scope] for scope in missing)
        return SetupCheck("Slack scopes", False, f"The bot can't {unable}. {scope_fix(', '.join(missing))}")
    return SetupCheck("Slack scopes", True, f"all {len(SCOPES)} granted")


async def _app_token(api: Api) -> SetupCheck:
    try:
        await api.socket_url()  # never connected to, so a running bot keeps all its events
    except DeliveryError as error:
        return failed_check("Slack app token", error, URL_SETTING)
    return SetupCheck("Slack app token", True, "may open a Socket Mode connection")
