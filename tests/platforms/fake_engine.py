"""A bot that only echoes, on all three platforms, set up by its environment: `python -m` this, with a file to send."""

import asyncio
import sys
from pathlib import Path
from uuid import uuid4

from adapters.discord.platform import Discord
from adapters.slack.platform import Slack
from adapters.telegram.platform import Telegram
from bot.delivery.ports import DeadAddress, RetryLater
from bot.messages import Button, Form, Press, Receipt, Reply, bold, reply, verbatim
from bot.settings import Settings
from tests.platforms.recording_host import StatedBacklog

BUTTONS = (Button("Export", "/export"), Button("Key", "/form key"))


class Echo:
    def __init__(self, platform, file):
        self._platform, self._file = platform, file
        self._seen = set()

    async def run(self):
        await self._platform.connect()
        await self._platform.listen(self, StatedBacklog())

    async def receive(self, event):
        if event.origin.delivery in self._seen:
            return Receipt()
        self._seen.add(event.origin.delivery)
        said = event.action if isinstance(event, Press) else event.text
        if said == "/form key":
            return Receipt(Form("/secret key", "Store a secret", "Value"))
        echo = reply(bold(event.origin.user), " said ", verbatim(said), buttons=BUTTONS)
        await self._send(event.origin, Reply(files=(self._file,)) if said == "/export" else echo)
        return Receipt()

    async def _send(self, origin, answer):
        to, key = origin.address, uuid4().hex[:25]
        try:
            await self._platform.send(to, answer, key, again=False)
        except RetryLater:
            await self._platform.send(to, answer, key, again=True)
        except DeadAddress:
            await self._platform.send(await self._platform.direct_address(origin.user), answer, key, again=False)


async def main(file):
    await asyncio.gather(*(Echo(adapter(Settings()), file).run() for adapter in (Slack, Telegram, Discord)))


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
