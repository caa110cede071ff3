"""Slack as a `Platform`."""

import json
from contextlib import aclosing
from pathlib import Path

from adapters.command_spelling import respell
from adapters.common import read_attachment
from adapters.slack import blocks
from adapters.slack.api import Api, BotIdentity, Json
from adapters.slack.checks import run_checks
from adapters.slack.listener import Listener
from adapters.slack.markup import slash_command
from adapters.slack.people import SlackUsers
from adapters.slack.repeats import block_stamp, earlier_post, metadata_stamp
from bot.delivery.backlog import Backlog
from bot.delivery.ports import Host, SetupCheck
from bot.messages import Address, Reply
from bot.settings import Settings

POST_GAP = 1.0  # in each channel
EDIT_GAP = 1.3  # Slack allows about 50 a minute in a workspace


class Slack:
    platform = "slack"
    max_file_bytes = 100_000_000  # Slack takes 1 GB, but an upload is held in memory
    files_apart = True

    def __init__(self, settings: Settings) -> None:
        self.edit_gap = EDIT_GAP * settings.chat_pace
        self._settings = settings
        self._api = Api(settings)
        self._people = SlackUsers(self._api)
        self._bot = BotIdentity("", "", "Spadework", "", None)

    async def connect(self) -> None:
        self._bot = await self._api.identity()
        await self._api.socket_url()

    async def listen(self, host: Host, backlog: Backlog) -> None:
        """Also ends, with `SetupError`, if the app token is revoked."""
        await Listener(self._api, self._bot, self._people, host, backlog, self._settings).run()

    async def close(self) -> None:
        await self._api.aclose()

    async def checks(self) -> list[SetupCheck]:
        async with aclosing(Api(self._settings)) as api:
            return await run_checks(api)

    def post_gap(self, to: Address) -> float:
        return POST_GAP * self._settings.chat_pace

    def fits(self, reply: Reply) -> bool:
        return all(blocks.fits(respell(reply, spell)) for spell in (slash_command, self._mention_command))

    async def send(self, to: Address, reply: Reply, key: str, *, again: bool) -> str:
        if again and (earlier := await earlier_post(self._api, self._bot.user, to, key)):
            return earlier
        if reply.files:
            return await self._share(to, reply.files[0], key)
        posted = await self._api.post(
            "chat.postMessage",
            channel=to.chat,
            thread_ts=to.thread or None,
            metadata=metadata_stamp(key),
            mrkdwn=False,
            unfurl_links=False,
            unfurl_media=False,
            **self._message(to, reply),
        )
        return str(posted["ts"])

    async def edit(self, to: Address, message_id: str, reply: Reply) -> None:
        await self._api.post("chat.update", channel=to.chat, ts=message_id, **self._message(to, reply))

    async def direct_address(self, user: str) -> Address:
        return Address(self.platform, await self._people.direct_chat(user.removeprefix("slack:")))

    def _message(self, to: Address, reply: Reply) -> Json:
        return blocks.message(respell(reply, self._mention_command if to.thread else slash_command))

    def _mention_command(self, name: str) -> str:
        """Slash commands don't work in threads."""
        return f"@{self._bot.name} /{name}"

    async def _share(self, to: Address, path: Path, key: str) -> str:
        """Returns the file's id, as Slack doesn't name the message that it makes."""
        file_id = await self._api.upload(path.name, await read_attachment(path))
        await self._api.query(
            "files.completeUploadExternal",
            files=json.dumps([{"id": file_id, "title": path.name}]),
            channel_id=to.chat,
            thread_ts=to.thread or None,
            blocks=json.dumps(blocks.caption(path.name, block_stamp(key))),
        )
        return file_id
