"""A stand-in for the engine, to try an adapter on its own."""

import asyncio
from contextlib import asynccontextmanager

from bot.messages import Receipt, reply
from bot.settings import Settings
from tests.platforms.served_fake import until


class StatedBacklog:
    def __init__(self):
        self.missed = None  # a `Gap`
        self.marks = 0

    async def gap(self, platform):
        return self.missed

    async def note_heard(self, platform):
        self.marks += 1


class RecordingHost:
    def __init__(self):
        self.backlog = StatedBacklog()
        self.events = []
        self.receipt = Receipt()
        self.tasks = []
        self.entries = [reply("No tasks yet")]  # of the panel
        self.viewers = []
        self.failures = 0  # how many of the next events can't be stored
        self.working = asyncio.Event()  # clear it to hold every call up
        self.working.set()
        self.begun = 0  # events that were handed over, stored or not

    async def receive(self, event):
        self.begun += 1
        await self.working.wait()
        if self.failures:
            self.failures -= 1
            raise OSError("the database is away")
        self.events.append(event)
        return self.receipt

    async def panel(self, origin):
        self.viewers.append(origin)
        return self.entries

    async def task_choices(self, origin):
        await self.working.wait()
        return self.tasks

    async def received(self, count):
        await until(lambda: len(self.events) >= count)
        return self.events


def settings_for(fake, **changes):
    return Settings(**{"chat_pace": fake.pace, "progress_seconds": 0.02, **fake.settings, **changes})


@asynccontextmanager
async def running(platform, fake, host):
    """Connect and listen. Gives the listening task."""
    await platform.connect()
    listening = asyncio.create_task(platform.listen(host, host.backlog))
    try:
        await fake.connected()
        yield listening
    finally:
        listening.cancel()
        await asyncio.gather(listening, return_exceptions=True)
        await platform.close()
