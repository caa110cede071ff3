"""Slash commands, buttons and modals. Discord wants each answered within three seconds."""

import asyncio
import logging
from collections.abc import Awaitable
from contextlib import suppress
from typing import Any, cast

import discord
from discord import InteractionType

from adapters.discord import incoming, rendering, slash
from adapters.discord.errors import attempt
from bot.conversation.catalogue import FORM_ACTION
from bot.delivery.ports import Host
from bot.messages import Event, Message, Origin, Press, Receipt, Submission
from storage.errors import StorageError

ENGINE_SECONDS = 1.5  # of the three; the rest is for the way there and back
RECEIVED = "Got it."
CANNOT_POST = "Got it, but I can't post here. Ask a server admin to let me view this channel and send messages in it."
TOO_SLOW = "That took too long. Please press the button again."
FAILED = "Something went wrong on my side, and that was not saved. Please try again."

log = logging.getLogger(__name__)


async def handle(interaction: discord.Interaction, host: Host, turn: asyncio.Lock) -> None:
    """Pass an interaction on and answer it. `turn` keeps a channel's events in order."""
    data = cast(dict[str, Any], interaction.data)
    channel = interaction.channel or discord.Object(interaction.channel_id or 0)
    reads = interaction.client.intents.message_content and interaction.app_permissions.view_channel
    origin = incoming.origin(interaction.id, interaction.user, channel, interaction.guild_id, reads_channel=reads)
    match interaction.type:
        case InteractionType.autocomplete:
            await _suggest_tasks(interaction, host, origin, data)
        case InteractionType.component:
            await _pass_on(interaction, host, turn, Press(origin, data["custom_id"], can_show_form=True))
        case InteractionType.modal_submit:
            await _pass_on(
                interaction, host, turn, Submission(origin, data["custom_id"], incoming.submitted_text(data))
            )
        case InteractionType.application_command:
            await _pass_on(interaction, host, turn, Message(origin, incoming.plain(slash.command_line(data))))


async def _pass_on(interaction: discord.Interaction, host: Host, turn: asyncio.Lock, event: Event) -> None:
    """Answer once the event is stored or, if the engine is slow, while Discord still takes an answer."""
    async with asyncio.TaskGroup() as group:
        receiving = group.create_task(_receive(host, event, turn))
        in_time, _ = await asyncio.wait([receiving], timeout=ENGINE_SECONDS)
        if in_time:
            await _respond(_answer(interaction, event, receiving.result()))
        elif isinstance(event, Press) and event.action.startswith(FORM_ACTION):  # a modal can only be the first answer
            await _respond(interaction.response.send_message(TOO_SLOW, ephemeral=True))
        else:
            await _respond(_answer(interaction, event, Receipt()))
    if not in_time and receiving.result() is None:
        await _respond(interaction.followup.send(FAILED, ephemeral=True))


def _answer(interaction: discord.Interaction, event: Event, receipt: Receipt | None) -> Awaitable[object]:
    response = interaction.response
    if receipt is None:
        return response.send_message(FAILED, ephemeral=True)
    if receipt.form and not isinstance(event, Submission):  # Discord lets no modal follow another
        return response.send_modal(rendering.modal(receipt.form))
    if isinstance(event, Message):
        # A public answer would show everyone what was typed, pairing codes included.
        return response.send_message(_acknowledgement(interaction), ephemeral=True)
    return response.defer()


async def _suggest_tasks(interaction: discord.Interaction, host: Host, origin: Origin, data: dict[str, Any]) -> None:
    tasks: list[tuple[int, str]] = []
    try:
        with suppress(TimeoutError):
            tasks = await asyncio.wait_for(host.task_choices(origin), ENGINE_SECONDS)
    finally:
        await _respond(interaction.response.autocomplete(slash.matching_tasks(data, tasks)))


async def _receive(host: Host, event: Event, turn: asyncio.Lock) -> Receipt | None:
    """None if the engine failed. Discord won't deliver the event again, so its sender must be told."""
    try:
        async with turn:
            return await host.receive(event)
    except Exception as error:
        log.error("A Discord interaction was not stored: %s", error, exc_info=not isinstance(error, StorageError))
        return None


async def _respond(answer: Awaitable[object]) -> None:
    await attempt("answer an interaction", answer)


def _acknowledgement(interaction: discord.Interaction) -> str:
    allowed = interaction.app_permissions
    in_thread = isinstance(interaction.channel, discord.Thread)
    may_post = allowed.view_channel and (allowed.send_messages_in_threads if in_thread else allowed.send_messages)
    return RECEIVED if may_post or interaction.guild_id is None else CANNOT_POST
