"""Passes what Slack delivers to the engine, and acknowledges it once it is stored."""

import asyncio
import logging
from weakref import WeakValueDictionary

from slack_sdk.socket_mode.request import SocketModeRequest

from adapters.slack.api import Api
from adapters.slack.blocks import form_view
from adapters.slack.connection import Connection
from adapters.slack.home import Home
from adapters.slack.incoming import Incoming, Translator, sender
from bot.delivery.ports import DeliveryError, Host, SetupError
from bot.messages import Message, Press, Receipt
from bot.settings import Settings
from storage.errors import StorageError

log = logging.getLogger(__name__)

CANNOT_ERASE = "Your message holds a secret, and Slack doesn't let me delete it. Please delete it yourself."


class Listener:
    def __init__(self, api: Api, translator: Translator, host: Host, settings: Settings) -> None:
        self._api = api
        self._translator = translator
        self._host = host
        self._home = Home(api, host, settings)
        self._connection = Connection(api, settings.chat_pace)
        # One user's events keep their order, without holding up anyone else's.
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def run(self) -> None:
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._connection.stay_connected())
                tasks.create_task(self._home.keep_fresh())
                while True:
                    tasks.create_task(self._handle(await self._connection.envelopes.get()))
        except* SetupError as refused:
            raise refused.exceptions[0] from None
        finally:
            await self._connection.close()  # type: ignore[no-untyped-call]

    async def _handle(self, envelope: SocketModeRequest) -> None:
        """A failure before the acknowledgement makes Slack deliver an event again, or tell the user to retry."""
        try:
            async with self._turns.setdefault(sender(envelope.payload), asyncio.Lock()):
                incoming = await self._translator.translate(envelope.payload)
                receipt = await self._host.receive(incoming.event) if incoming.event else Receipt()
            await self._connection.acknowledge(envelope)
            if incoming.viewer:
                self._home.show(incoming.viewer)
            await self._honour(receipt, incoming)
        except DeliveryError as error:
            log.warning("A Slack event wasn't fully handled: %s", error)
        except Exception as error:
            log.error("A Slack event couldn't be handled: %s", error, exc_info=not isinstance(error, StorageError))

    async def _honour(self, receipt: Receipt, incoming: Incoming) -> None:
        if not isinstance(incoming.event, Message | Press):
            return
        origin = incoming.event.origin
        if receipt.form and incoming.trigger:
            view = form_view(receipt.form, origin.address)
            await self._api.post("views.open", trigger_id=incoming.trigger, view=view)
        if receipt.erase and incoming.stays_in_chat:  # a bot token deletes only the bot's own messages
            await self._api.post(
                "chat.postEphemeral",
                channel=origin.address.chat,
                thread_ts=incoming.written_in_thread or None,
                user=origin.user.removeprefix("slack:"),
                text=CANNOT_ERASE,
            )
