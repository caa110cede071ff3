"""What `spadework doctor` says about the Discord application."""

import discord

from adapters.discord.errors import NO_CONTENT_INTENT, PORTAL
from bot.delivery.ports import SetupCheck

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    attach_files=True,
    embed_links=True,
    read_message_history=True,
)
MAX_SERVERS = 200  # one page of Discord's list


async def application_checks(client: discord.Client, *, read_all: bool) -> list[SetupCheck]:
    """For a client that has logged in, and need not be on the gateway."""
    application = client.application
    assert application
    checks = [SetupCheck("Discord token", True, str(client.user)), await _servers(client, application.id)]
    if application.interactions_endpoint_url:
        advice = f"Clear the Interactions Endpoint URL under General Information at {PORTAL}."
        checks.append(SetupCheck("Discord commands", False, f"Commands and buttons go to another program. {advice}"))
    if read_all:
        granted = application.flags.gateway_message_content or application.flags.gateway_message_content_limited
        checks.append(
            SetupCheck("Discord message content", granted, "the intent is on" if granted else NO_CONTENT_INTENT)
        )
    return checks


async def _servers(client: discord.Client, application_id: int) -> SetupCheck:
    invitation = discord.utils.oauth_url(application_id, permissions=PERMISSIONS)
    servers = await client.http.get_guilds(MAX_SERVERS, with_counts=False)  # the SDK's model drops the permissions
    if not servers:
        return SetupCheck("Discord servers", False, f"The bot is in no server. Invite it: {invitation}")
    faults = []
    for server in servers:
        granted = discord.Permissions(int(server.get("permissions", 0)))
        missing = [name.replace("_", " ") for name, lacks in PERMISSIONS & ~granted if lacks]
        if missing and not granted.administrator:
            faults.append(f"In {server['name']} the bot lacks: {', '.join(missing)}.")
    if faults:
        return SetupCheck("Discord servers", False, f"{' '.join(faults)} Invite it again: {invitation}")
    return SetupCheck("Discord servers", True, ", ".join(server["name"] for server in servers))
