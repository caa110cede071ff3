"""Discord as a `Platform`."""

import logging
from io import BytesIO

import discord
from discord.gateway import DiscordWebSocket
from discord.http import Route
from yarl import URL

from adapters.common import failed_check, read_attachment, usable_token
from adapters.discord import rendering
from adapters.discord.checks import application_checks
from adapters.discord.client import Client
from adapters.discord.errors import TOKEN_FIX, translated_errors
from adapters.discord.incoming import PLATFORM
from bot.delivery.backlog import Backlog
from bot.delivery.ports import DeliveryError, Host, RetryLater, SetupCheck, SetupError
from bot.messages import Address, Reply
from bot.settings import Settings

API_URL = Route.BASE
GATEWAY_URL = DiscordWebSocket.DEFAULT_GATEWAY
CHANNEL_GAP = 1.3  # five in five seconds, with a margin
EDIT_GAP = 1 / 40  # 50 calls a second over all channels, with room for posts


class Discord:
    platform = PLATFORM
    max_file_bytes = 10 * 1024 * 1024
    files_apart = True  # three full files would pass the limit of one request

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.edit_gap = EDIT_GAP * settings.chat_pace
        self.client: Client | None = None
        self._command_ids: dict[str, str] = {}
        logging.getLogger("discord").setLevel(logging.INFO)  # below that it logs interaction tokens and form fields
        logging.getLogger("httpx").setLevel(logging.WARNING)  # and this one the signed addresses of attachments
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # voice is never used

    async def connect(self) -> None:
        await self.close()
        client = Client(read_all=self._settings.discord_read_all)
        try:
            with translated_errors():
                await self._log_in(client)
            self.client, self._command_ids = client, client.command_ids
        except (RetryLater, SetupError):
            raise
        except DeliveryError as error:
            raise SetupError(f"{error}. Run `spadework doctor`.") from None
        finally:
            if self.client is not client:
                await client.close()

    async def listen(self, host: Host, backlog: Backlog) -> None:
        await self._connected.listen(host, backlog)

    async def close(self) -> None:
        client, self.client = self.client, None
        if client:
            await client.close()

    async def checks(self) -> list[SetupCheck]:
        try:
            with translated_errors():
                async with discord.Client(intents=discord.Intents(guilds=True)) as client:
                    await self._log_in(client)
                    return await application_checks(client, read_all=self._settings.discord_read_all)
        except DeliveryError as error:
            return [failed_check("Discord token", error, "SPADEWORK_DISCORD_API_URL")]

    def post_gap(self, to: Address) -> float:
        return CHANNEL_GAP * self._settings.chat_pace

    def fits(self, reply: Reply) -> bool:
        return rendering.fits(reply, self._command_ids)

    async def send(self, to: Address, reply: Reply, key: str, *, again: bool) -> str:
        """For a few minutes, Discord answers a repeated nonce with the message that it already has."""
        files = [discord.File(BytesIO(await read_attachment(path)), path.name) for path in reply.files]
        with translated_errors():
            sent = await self._channel(to).send(
                rendering.markdown(reply, self._command_ids) or None,
                view=rendering.buttons(reply),
                allowed_mentions=rendering.allowed_mentions(reply),
                files=files,
                nonce=key,
                suppress_embeds=True,
            )
        return str(sent.id)

    async def edit(self, to: Address, message_id: str, reply: Reply) -> None:
        message = self._channel(to).get_partial_message(int(message_id))
        with translated_errors():
            await message.edit(
                content=rendering.markdown(reply, self._command_ids),
                view=rendering.buttons(reply),
                allowed_mentions=rendering.allowed_mentions(reply),
            )

    async def direct_address(self, user: str) -> Address:
        with translated_errors():
            channel = await self._connected.http.start_private_message(user.removeprefix(f"{PLATFORM}:"))
        return Address(PLATFORM, str(channel["id"]))

    @property
    def _connected(self) -> Client:
        if self.client is None or self.client.is_closed():
            raise RetryLater("Discord is not connected")
        return self.client

    def _channel(self, to: Address) -> discord.PartialMessageable:
        # By id alone, since archived threads leave the SDK's cache.
        return self._connected.get_partial_messageable(int(to.thread or to.chat))

    async def _log_in(self, client: discord.Client) -> None:
        settings = self._settings
        token = usable_token(settings.discord_token, "Discord token", TOKEN_FIX)
        # The SDK keeps both addresses for the whole process.
        Route.BASE = (settings.discord_api_url or API_URL).rstrip("/")
        DiscordWebSocket.DEFAULT_GATEWAY = URL(settings.discord_gateway_url or GATEWAY_URL)
        await client.login(token)
