"""Telegram as a `Platform`."""

import logging
from contextlib import suppress
from typing import Any

import telegram
from telegram.request import HTTPXRequest

from adapters.command_spelling import respell
from adapters.common import failed_check, read_attachment, usable_token
from adapters.telegram import rendering
from adapters.telegram.errors import TOKEN_FIX, Unchanged, translated_errors
from adapters.telegram.incoming import PLATFORM
from adapters.telegram.polling import Poller
from bot.conversation.catalogue import COMMANDS
from bot.delivery.backlog import Backlog
from bot.delivery.ports import DeliveryError, Host, Rejected, RetryLater, SetupCheck, SetupError
from bot.messages import Address, Reply
from bot.settings import Settings

API_ORIGIN = "https://api.telegram.org"
GENERAL_TOPIC = "1"
PRIVATE_GAP = 1.0
GROUP_GAP = 3.2  # 20 a minute, with a margin
EDIT_GAP = 1 / 25  # 30 calls a second over all chats, with room for posts
ANSWER_SECONDS = 20
UPLOAD_SECONDS = 300
MAX_PHOTO_BYTES = 10_000_000
NO_PREVIEW = telegram.LinkPreviewOptions(is_disabled=True)

log = logging.getLogger(__name__)


class Telegram:
    platform = PLATFORM
    max_file_bytes = 50_000_000
    files_apart = True

    def __init__(self, settings: Settings) -> None:
        self._secret = settings.telegram_token
        self._origin = (settings.telegram_api_url or API_ORIGIN).rstrip("/")
        self._pace = settings.chat_pace
        self.edit_gap = EDIT_GAP * self._pace
        self._open_bot: telegram.Bot | None = None
        self._username = ""
        # Below these levels they log every address, which holds the token, and every message.
        logging.getLogger("httpx").setLevel(logging.WARNING)
        logging.getLogger("httpcore").setLevel(logging.INFO)
        logging.getLogger("telegram").setLevel(logging.INFO)

    async def connect(self) -> None:
        await self.close()
        self._open_bot = bot = self._new_bot()
        try:
            with translated_errors(self._token):
                await bot.initialize()
                self._username = bot.username
                await bot.delete_webhook()  # while one is set, polling is refused
        except DeliveryError as error:
            await self.close()
            raise error if isinstance(error, RetryLater) else SetupError(str(error)) from None
        try:
            with translated_errors(self._token):
                await bot.set_my_commands([(command.name, command.summary) for command in COMMANDS])
        except DeliveryError as error:
            log.warning("The command menu was not updated; typed commands still work. %s", error)

    async def listen(self, host: Host, backlog: Backlog) -> None:
        """Telegram itself keeps what the bot has missed, so `backlog` goes unused."""
        await Poller(self._bot, host).run()

    async def close(self) -> None:
        bot, self._open_bot = self._open_bot, None
        if bot:
            await bot.shutdown()

    async def checks(self) -> list[SetupCheck]:
        try:
            with translated_errors(self._token):
                async with self._new_bot() as bot:
                    me, webhook = bot.bot, await bot.get_webhook_info()
        except DeliveryError as error:
            return [failed_check("Telegram token", error, "SPADEWORK_TELEGRAM_API_URL")]
        return [SetupCheck("Telegram token", True, f"@{me.username}"), _webhook_check(webhook), _groups_check(me)]

    def post_gap(self, to: Address) -> float:
        return self._pace * (GROUP_GAP if to.chat.startswith("-") else PRIVATE_GAP)

    def fits(self, reply: Reply) -> bool:
        return rendering.fits(respell(reply, self._group_command))

    async def send(self, to: Address, reply: Reply, key: str, *, again: bool) -> str:
        """Telegram offers no way to prevent a repeat, so `key` and `again` go unused."""
        topic = int(to.thread) if to.thread not in ("", GENERAL_TOPIC) else None  # General is refused by its id
        reply = self._respelled(to, reply)
        if reply.files:
            return str((await self._send_file(to.chat, topic, reply)).id)
        with translated_errors(self._token):
            sent = await self._bot.send_message(
                to.chat,
                reply.text,
                entities=rendering.entities(reply),
                message_thread_id=topic,
                reply_markup=rendering.keyboard(reply),
                link_preview_options=NO_PREVIEW,
            )
        return str(sent.id)

    async def edit(self, to: Address, message_id: str, reply: Reply) -> None:
        reply = self._respelled(to, reply)
        with suppress(Unchanged), translated_errors(self._token):
            await self._bot.edit_message_text(
                reply.text,
                to.chat,
                int(message_id),
                entities=rendering.entities(reply),
                reply_markup=rendering.keyboard(reply),
                link_preview_options=NO_PREVIEW,
            )

    async def direct_address(self, user: str) -> Address:
        return Address(PLATFORM, user.removeprefix(f"{PLATFORM}:"))  # a private chat has its user's id

    def _respelled(self, to: Address, reply: Reply) -> Reply:
        return respell(reply, self._group_command) if to.chat.startswith("-") else reply

    def _group_command(self, name: str) -> str:
        """In a group, a bare command reaches only the bot that spoke last."""
        return f"/{name}@{self._username}"

    async def _send_file(self, chat: str, topic: int | None, reply: Reply) -> telegram.Message:
        (path,) = reply.files
        content = await read_attachment(path)
        options: dict[str, Any] = {
            "filename": path.name,
            "message_thread_id": topic,
            "reply_markup": rendering.keyboard(reply),
            "read_timeout": UPLOAD_SECONDS,
        }
        if path.suffix.lower() == ".png" and len(content) <= MAX_PHOTO_BYTES:
            # Telegram refuses a very large or very narrow picture, but takes it as a document.
            with suppress(Rejected), translated_errors(self._token):
                return await self._bot.send_photo(chat, content, **options)
        with translated_errors(self._token):
            return await self._bot.send_document(chat, content, **options)

    @property
    def _bot(self) -> telegram.Bot:
        if self._open_bot is None:
            raise RetryLater("Telegram is not connected")
        return self._open_bot

    @property
    def _token(self) -> str:
        return usable_token(self._secret, "Telegram token", TOKEN_FIX)

    def _new_bot(self) -> telegram.Bot:
        request = HTTPXRequest(read_timeout=ANSWER_SECONDS, media_write_timeout=UPLOAD_SECONDS)
        api, files = f"{self._origin}/bot", f"{self._origin}/file/bot"
        return telegram.Bot(self._token, api, files, request=request, get_updates_request=request)


def _webhook_check(webhook: telegram.WebhookInfo) -> SetupCheck:
    if not webhook.url:
        return SetupCheck("Telegram webhook", True, "none is set, so messages can be fetched")
    advice = "`spadework serve` removes it; if that program still needs this bot, make another with @BotFather."
    return SetupCheck("Telegram webhook", False, f"A webhook sends this bot's messages to another program. {advice}")


def _groups_check(me: telegram.User) -> SetupCheck:
    if not me.can_join_groups:
        detail = "private chats only; to allow groups, send /setjoingroups to @BotFather"
    elif me.can_read_all_group_messages:
        detail = "commands, replies and mentions arrive"
    else:
        detail = "commands and replies arrive; for mentions too, disable /setprivacy at @BotFather and re-add the bot"
    return SetupCheck("Telegram groups", True, detail)
