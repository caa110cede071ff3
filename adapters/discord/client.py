"""The SDK's client: it declares the slash commands and hands the gateway's events to the engine."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

import discord

from adapters.catch_up import CatchUp
from adapters.discord import incoming, interactions, slash
from adapters.discord.errors import attempt, translated_errors
from bot.delivery.backlog import Backlog, Downtime
from bot.delivery.ports import DeliveryError, Host, RetryLater
from bot.messages import Address, Origin
from storage.errors import StorageError

# Discord resets the token after 1,000 logins in a day. These keep the worst case below that.
MAX_DROPS = 4
DROP_WINDOW = 360.0
FIRST_PAUSE = 5.0
LONGEST_PAUSE = 600.0

MAX_MESSAGES = 2000  # the latest of one channel that are looked at after an absence
POSTPONED = "I can't store that right now. I'll look at this chat again as soon as I can; if I don't answer, resend it."
DRAIN_SECONDS = 3.0
LONGEST_SDK_WAIT = 30.0  # a longer rate limit is raised, and left to the outbox

log = logging.getLogger(__name__)


class Client(discord.Client):
    def __init__(self, *, read_all: bool) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True, messages=True, message_content=read_all),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            max_ratelimit_timeout=LONGEST_SDK_WAIT,
        )
        self.host: Host | None = None
        self.command_ids: dict[str, str] = {}  # by name
        self._catch_up: CatchUp | None = None
        self._read_all = read_all
        self._turns: WeakValueDictionary[int | None, asyncio.Lock] = WeakValueDictionary()
        self._at_work: set[asyncio.Task[Any]] = set()
        self._drops: deque[float] = deque(maxlen=MAX_DROPS)
        self._flapping = asyncio.Event()

    async def setup_hook(self) -> None:
        assert self.application_id
        declared = await self.http.bulk_upsert_global_commands(self.application_id, slash.declarations())
        self.command_ids = {command["name"]: str(command["id"]) for command in declared}

    async def listen(self, host: Host, backlog: Backlog) -> None:
        self.host = host
        self._catch_up = CatchUp(incoming.PLATFORM, backlog, partial(self._read_missed, host))
        catching_up, pause = asyncio.create_task(self._catch_up.run()), FIRST_PAUSE
        try:
            while True:
                started = time.monotonic()
                await self._stay_connected()
                if time.monotonic() - started > DROP_WINDOW:
                    pause = FIRST_PAUSE
                log.warning("The connection to Discord keeps dropping; trying again in %.0f s", pause)
                await asyncio.sleep(pause)
                pause = min(2 * pause, LONGEST_PAUSE)
        finally:
            self.host = None
            catching_up.cancel()
            await asyncio.wait([catching_up])
            await self._drain()

    async def on_connect(self) -> None:
        if self._catch_up:
            self._catch_up.connected()

    async def on_resumed(self) -> None:
        if self._catch_up:
            self._catch_up.connected(is_resumed=True)

    async def on_disconnect(self) -> None:
        if self._catch_up:
            self._catch_up.disconnected()
        self._drops.append(time.monotonic())
        if len(self._drops) == MAX_DROPS and self._drops[-1] - self._drops[0] < DROP_WINDOW:
            self._flapping.set()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if self.host:
            with self._handling(interaction.channel_id) as turn:
                await interactions.handle(interaction, self.host, turn)

    async def on_message(self, message: discord.Message) -> None:
        host, me = self.host, self.user
        if host is None or me is None or not incoming.is_from_person(message):
            return
        if not (message.content or self._read_all or isinstance(message.channel, discord.DMChannel)):
            return  # Discord has withheld what it says
        with self._handling(message.channel.id) as turn:
            try:
                async with turn:
                    origin = await self._origin_of(message)
                    receipt = await host.receive(incoming.message_of(message, me.id, origin))
            except Exception as error:
                log.error("A Discord message was not stored: %s", error, exc_info=not isinstance(error, StorageError))
                notice = interactions.FAILED
                if isinstance(error, StorageError) and self._catch_up:
                    self._catch_up.note_unstored()
                    notice = POSTPONED
                if incoming.is_addressed(message, me.id):
                    await attempt("report a failure", message.channel.send(notice, suppress_embeds=True))
                return
            if receipt.erase:
                await attempt("delete a message that holds a secret", message.delete())

    async def _read_missed(self, host: Host, place: Address, gap: Downtime) -> None:
        assert self.user
        with translated_errors():
            # A message from history doesn't say what kind of channel it is in.
            channel_id = int(place.thread or place.chat)
            channel = self.get_channel(channel_id) or await self.fetch_channel(channel_id)
            if not isinstance(channel, discord.abc.Messageable):  # a forum holds only threads
                return
            history = channel.history(
                limit=MAX_MESSAGES, after=datetime.fromtimestamp(gap.since, UTC), oldest_first=False
            )
            messages = [message async for message in history]
        for message in reversed(messages):
            if incoming.is_from_person(message) and incoming.is_addressed(message, self.user.id):
                async with self._turns.setdefault(channel_id, asyncio.Lock()):
                    event = incoming.message_of(message, self.user.id, await self._origin_of(message))
                    receipt = await host.receive(replace(event, missed_at=message.created_at.timestamp()))
                if receipt.erase:
                    await attempt("delete a message that holds a secret", message.delete())

    async def _origin_of(self, message: discord.Message) -> Origin:
        """A message names only its channel's id. If that isn't cached, ask whether it is a thread, and of what."""
        channel: discord.abc.Snowflake = message.channel
        if isinstance(channel, discord.PartialMessageable):
            with suppress(DeliveryError), translated_errors():
                channel = await self.fetch_channel(channel.id)
        guild_id = message.guild.id if message.guild else getattr(message.channel, "guild_id", None)
        return incoming.origin(message.id, message.author, channel, guild_id, reads_channel=self._read_all)

    async def _stay_connected(self) -> None:
        """Let the SDK resume dropped sessions, which it does with no pause, until they drop too often."""
        self._flapping.clear()
        self._drops.clear()
        session, flapping = asyncio.create_task(self.connect()), asyncio.create_task(self._flapping.wait())
        try:
            await asyncio.wait([session, flapping], return_when=asyncio.FIRST_COMPLETED)
        finally:
            session.cancel()
            flapping.cancel()
            outcome, _ = await asyncio.gather(session, flapping, return_exceptions=True)
            if self._catch_up:
                self._catch_up.disconnected()
            if self.ws is not None:
                await self.ws.close(code=1000)
        # The SDK gave up for good, and only a new login helps. For a refused intent it doesn't close itself.
        if self.is_closed() or isinstance(outcome, discord.PrivilegedIntentsRequired):
            with translated_errors():
                raise outcome if isinstance(outcome, Exception) else RetryLater("Discord is not connected")
        if isinstance(outcome, Exception):
            log.warning("The Discord session ended with %s", type(outcome).__name__)

    @contextmanager
    def _handling(self, channel_id: int | None) -> Iterator[asyncio.Lock]:
        """The SDK starts a task for each event and forgets it. Keep it, and give it its channel's lock."""
        task = asyncio.current_task()
        assert task
        self._at_work.add(task)
        try:
            yield self._turns.setdefault(channel_id, asyncio.Lock())
        finally:
            self._at_work.discard(task)

    async def _drain(self) -> None:
        """Discord won't deliver these events again, so give them a moment to be stored."""
        if self._at_work:
            _, unfinished = await asyncio.wait(self._at_work, timeout=DRAIN_SECONDS)
            for task in unfinished:
                task.cancel()
            await asyncio.gather(*unfinished, return_exceptions=True)
