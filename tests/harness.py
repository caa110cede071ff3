"""A whole bot to talk to. Storage, fetching and delivery are real; the test moves the clock and runs the jobs."""

import asyncio
import csv
import io
import time
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from datetime import datetime
from textwrap import dedent
from uuid import uuid4

from openpyxl import load_workbook
from sqlalchemy import event, select

from adapters.wiring import assembled
from bot.messages import Address, Attachment, Message, Origin, Press, Submission
from bot.settings import Settings
from storage.tables import Table

ADMIN = "console:me"


def quick_settings(home, web):
    """Also usable as another process's environment."""
    return {
        "home": str(home),
        "searxng_url": web.search_url,
        "allow_networks": web.network,
        "search_delay": "0",
        "site_delay": "0",
        "retry_pause": "0",
        "pass_pause": "0",
        "dry_queries": "1",
    }


def csv_rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def sheet_rows(content, name="Results"):
    headers, *rows = load_workbook(io.BytesIO(content))[name].values
    return [dict(zip(headers, row, strict=True)) for row in rows]


async def eventually(condition, seconds=30):
    async with asyncio.timeout(seconds):
        while not (found := condition()):
            await asyncio.sleep(0.01)
    return found


@dataclass
class Shown:
    """One message, as a person sees it now."""

    to: Address
    text: str
    buttons: dict
    files: dict = field(default_factory=dict)
    edits: int = 0
    pinged: list = field(default_factory=list)

    @property
    def file(self):
        (content,) = self.files.values()
        return content


class Screen:
    """An outlet that keeps what it is sent. `refuse` may raise a platform's error for a reply."""

    max_file_bytes = 1 << 30
    max_chars = 1 << 30
    files_apart = False
    edit_gap = 0

    def __init__(self, platform, shown):
        self.platform, self._shown = platform, shown
        self.refuse = lambda to, reply: None

    def post_gap(self, to):
        return 0

    def fits(self, reply):
        return len(reply.text) <= self.max_chars

    async def send(self, to, reply, key, *, again):
        self.refuse(to, reply)
        files = {file.name: file.read_bytes() for file in reply.files}
        self._shown.append(Shown(to, reply.text, {button.label: button.action for button in reply.buttons}, files))
        self._shown[-1].pinged = [span.user for span in reply.spans if span.user]
        return str(len(self._shown) - 1)

    async def edit(self, to, message_id, reply):
        self.refuse(to, reply)
        shown = self._shown[int(message_id)]
        shown.text, shown.buttons = reply.text, {button.label: button.action for button in reply.buttons}
        shown.edits += 1

    async def direct_address(self, user):
        return Address(self.platform, user.partition(":")[2])


def origin(user=ADMIN, chat=None, thread="", delivery=None, **more):
    """With no chat, the user's direct messages. Any other chat is a group, and a space of its own."""
    platform, _, name = (user if ":" in user else f"console:{user}").partition(":")
    space = f"{platform}:{chat}" if chat else ""
    address = Address(platform, chat or name, thread)
    return Origin(delivery or uuid4().hex, address, f"{platform}:{name}", name, space, direct=not chat, **more)


class Harness:
    def __init__(self, home, web, settings):
        self.home, self.web = home, web
        self.overrides = settings
        self.shown = []
        self.screens = {platform: Screen(platform, self.shown) for platform in ("console", "slack", "telegram")}
        self.jobs = []  # when each is due, and the job
        self.receipt = None
        self._ahead = 0
        self._stack = AsyncExitStack()

    def now(self):
        return time.time() + self._ahead

    def advance(self, seconds):
        self._ahead += max(seconds, 0)

    def enqueue(self, session, job, delay):
        event.listen(session, "after_commit", lambda _: self.jobs.append((self.now() + delay, job)), once=True)

    async def start(self):
        settings = Settings(**quick_settings(self.home, self.web) | {"chat_pace": 0} | self.overrides)
        self.parts = await self._stack.enter_async_context(assembled(settings, self.now, self))
        delivering = [self.parts.delivering(screen) for screen in self.screens.values()]
        self._couriers = [await self._stack.enter_async_context(each) for each in delivering]

    async def stop(self):
        await self._stack.aclose()

    async def restart(self, **settings):
        await self.stop()
        self.overrides |= settings
        await self.start()

    async def delivered(self):
        async with asyncio.timeout(30):
            for dispatcher in self._couriers:
                await dispatcher.drained()

    async def receive(self, incoming):
        """The text of what the bot posts in answer."""
        await self.delivered()
        before = len(self.shown)
        self.receipt = await self.parts.engine.receive(incoming)
        await self.delivered()
        return "\n".join(shown.text for shown in self.shown[before:])

    async def say(self, text, user=ADMIN, *, addressed=True, reply_to="", **where):
        return await self.receive(Message(origin(user, **where), text, addressed, reply_to))

    async def press(self, label, user=ADMIN, *, forms=False, **where):
        action = next(shown.buttons[label] for shown in reversed(self.shown) if label in shown.buttons)
        return await self.receive(Press(origin(user, **where), action, forms))

    async def submit(self, text, user=ADMIN, **where):
        return await self.receive(Submission(origin(user, **where), self.receipt.form.action, text))

    async def work(self, most=50, within=7200):
        """Run the jobs due `within` so many seconds, and the jobs that they leave, moving the clock to each."""
        assert not await self.run_jobs(most, within), f"Jobs are still due after {most}: {sorted(self.jobs)[:3]}"

    async def run_jobs(self, count, within=7200):
        """As `work`, but stop after so many. Returns whether more are due."""
        end = self.now() + within

        def is_due():
            return bool(self.jobs) and min(self.jobs)[0] <= max(end, self.now())

        for _ in range(count):
            if not is_due():
                break
            due, job = self.jobs.pop(self.jobs.index(min(self.jobs)))
            self.advance(due - self.now())
            await self.parts.handle(job)
        await self.delivered()
        return is_due()

    def set_clock(self, moment):
        self._ahead = datetime.fromisoformat(moment).timestamp() - time.time()

    async def until(self, moment):
        """Live through the time until then, and return what was posted."""
        before, end = len(self.shown), datetime.fromisoformat(moment).timestamp()
        await self.work(most=5000, within=end - self.now())
        self.advance(end - self.now())
        return self.shown[before:]

    async def crash(self):
        """Lose the jobs that are due, as a restart does with those that were under way."""
        await self.restart()
        self.jobs = [(due, job) for due, job in self.jobs if due > self.now()]

        async def all_lost(jobs):
            return list(jobs)

        await self.parts.repair(all_lost)

    async def find(self, request=None, user=ADMIN, **where):
        """Run a task until it no longer runs, and return its last message."""
        await self.say(request or self.web.request, user, **where)
        await self.work()
        return self.shown[-1]

    async def flow(self, text, user=ADMIN, name="flow.yaml", **where):
        """Upload a flow file, which saves it."""
        content = dedent(text).encode() if isinstance(text, str) else text

        async def download(max_bytes):
            return content

        return await self.receive(Message(origin(user, **where), "", files=(Attachment(name, len(content), download),)))

    async def run_flow(self, name, text="", user=ADMIN, action="run", **where):
        """The text of all that is posted, up to the run's end or to a wait."""
        before = len(self.shown)
        await self.say(f"/flows {name} {action} {text}", user, **where)
        await self.work(most=2000)
        return "\n".join(shown.text for shown in self.shown[before:])

    async def rows(self, which="", user=ADMIN, **where):
        await self.say(f"/export {which} csv", user, **where)
        return csv_rows(self.shown[-1].file)

    async def rows_by_table(self):
        def read(store):
            return {table.name: store._session.execute(select(table)).all() for table in Table.metadata.sorted_tables}

        return await self.parts.database.read(read)

    async def sources(self, which=""):
        await self.say(f"/export {which} xlsx")
        return {row["site"]: row for row in sheet_rows(self.shown[-1].file, "Sources")}
