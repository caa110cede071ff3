"""The Bolt app. It passes what Slack delivers to the engine, and acknowledges it once it is stored."""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable
from dataclasses import replace
from weakref import WeakValueDictionary

from slack_bolt.async_app import AsyncAck, AsyncApp
from slack_bolt.authorization import AuthorizeResult

from adapters.catch_up import CatchUp
from adapters.slack.api import Api, BotIdentity, Json, sdk_log
from adapters.slack.blocks import FORM_ID, form_view
from adapters.slack.connection import SocketConnection
from adapters.slack.history import missed_events
from adapters.slack.home import Home
from adapters.slack.incoming import Incoming, Translator, sender
from adapters.slack.people import SlackUsers
from bot.delivery.backlog import Backlog, Downtime
from bot.delivery.ports import DeliveryError, Host, SetupError
from bot.messages import Address, Message, Press, Receipt
from bot.settings import Settings
from storage.errors import StorageError

log = logging.getLogger(__name__)

CANNOT_ERASE = "Your message holds a secret, and Slack doesn't let me delete it. Please delete it yourself."
_ANY = re.compile(".*")

Translation = Callable[[Json], Awaitable[Incoming]]


class Listener:
    def __init__(
        self, api: Api, bot: BotIdentity, people: SlackUsers, host: Host, backlog: Backlog, settings: Settings
    ) -> None:
        self._api, self._bot, self._host, self._pace = api, bot, host, settings.chat_pace
        self._translator = Translator(api, bot.user, people)
        self._home = Home(api, host, settings)
        self._catch_up = CatchUp("slack", backlog, self._read_missed)
        # One user's events keep their order, without holding up anyone else's.
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def run(self) -> None:
        connection = SocketConnection(self._api, self._app(), self._catch_up, self._pace)
        try:
            async with asyncio.TaskGroup() as self._tasks:
                for lasting in (connection.stay_connected(), self._home.keep_fresh(), self._catch_up.run()):
                    self._tasks.create_task(lasting)
                while True:
                    self._tasks.create_task(connection.dispatch(await connection.envelopes.get()))
        except* SetupError as refused:
            raise refused.exceptions[0] from None
        finally:
            await connection.close()  # type: ignore[no-untyped-call]

    def _app(self) -> AsyncApp:
        """Bolt acknowledges only when a listener has returned. After a failure, Slack delivers the event again."""

        async def authorize() -> AuthorizeResult:
            """The token was checked on connecting. Bolt would check it again in the first event's three seconds."""
            bot = self._bot
            return AuthorizeResult(enterprise_id=None, team_id=None, bot_user_id=bot.user, bot_id=bot.bot_id)

        app = AsyncApp(
            name="Spadework",
            client=self._api.client,
            authorize=authorize,
            logger=sdk_log,
            process_before_response=True,
        )
        translator = self._translator
        routes = (
            (app.event("message"), translator.message),
            (app.event("app_mention"), translator.message),
            (app.event("app_home_opened"), translator.home_opened),
            (app.event("user_change"), translator.user_change),
            (app.command(_ANY), translator.command),  # the app's owner may rename /spadework
            (app.block_action(_ANY), translator.press),
            (app.view_submission(FORM_ID), translator.submission),
        )
        for register, translate in routes:
            register(self._listener(translate))
        app.event(_ANY)(_ignore)
        app.view(_ANY)(_ignore)
        app.error(_log_failure)
        return app

    def _listener(self, translate: Translation) -> Callable[..., Awaitable[None]]:
        async def listen(body: Json, ack: AsyncAck) -> None:
            try:
                async with self._turn_of(body):
                    await self._store(await translate(body))
            except StorageError:
                self._catch_up.note_unstored()  # the outage may outlast Slack's own retries
                raise
            await ack()

        return listen

    async def _read_missed(self, place: Address, gap: Downtime) -> None:
        for event in await missed_events(self._api, place, gap, self._pace):
            # History doesn't say whether a channel is shared, so only a profile makes someone a member.
            payload = {"event": event, "is_ext_shared_channel": True}
            if self._translator.is_addressed(event):
                async with self._turn_of(payload):
                    incoming = await self._translator.message(payload)
                    if isinstance(incoming.event, Message):
                        await self._store(
                            replace(incoming, event=replace(incoming.event, missed_at=float(event["ts"])))
                        )

    def _turn_of(self, payload: Json) -> asyncio.Lock:
        return self._turns.setdefault(sender(payload), asyncio.Lock())

    async def _store(self, incoming: Incoming) -> None:
        receipt = await self._host.receive(incoming.event) if incoming.event else Receipt()
        if incoming.viewer:
            self._home.show(incoming.viewer)
        self._tasks.create_task(self._honour(receipt, incoming))

    async def _honour(self, receipt: Receipt, incoming: Incoming) -> None:
        if not isinstance(incoming.event, Message | Press):
            return
        origin = incoming.event.origin
        try:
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
        except Exception as error:
            await _log_failure(error)


async def _ignore(ack: AsyncAck) -> None:
    await ack()


async def _log_failure(error: Exception) -> None:
    is_expected = isinstance(error, DeliveryError | StorageError)
    log.error("A Slack event wasn't fully handled: %s", error, exc_info=None if is_expected else error)
