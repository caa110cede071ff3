"""What the fakes share: a loopback server and, for Telegram and Discord, rate windows and scripted failures."""

import asyncio
import time
from abc import abstractmethod
from collections import defaultdict

from aiohttp import web

from tests.platforms.fake import FakePlatform

FIRST_STRANGER = 900
# The platforms allow 3. On a busy machine that would fail a sound bot, so the fakes catch only an answer never given.
ANSWER_SECONDS = 60
SETTLE_SECONDS = 0.005  # for the connection of a bot that has just stopped to be seen closing


async def until(condition, seconds=ANSWER_SECONDS):
    """Wait until the condition gives something true, and return that."""
    async with asyncio.timeout(seconds):
        while not (found := condition()):
            await asyncio.sleep(0.005)
    return found


class Refusal(Exception):
    """An error answer. `details` are the further fields that the platform gives with it."""

    def __init__(self, status, message, **details):
        self.status, self.message, self.details = status, message, details


class ServedFake(FakePlatform):
    def __init__(self, pace=1.0):
        super().__init__(pace)
        self.hosted = {}  # the files that people attached: id -> name and content
        self.age = 0  # seconds by which people's messages are dated back
        self.file_answers = []  # responses to give in place of the next files

    async def __aenter__(self):
        app = web.Application(client_max_size=2**30)
        app.router.add_route("*", "/{path:.*}", self._serve)
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.05)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.origin = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *error):
        await self._runner.cleanup()

    async def connected(self):
        await asyncio.sleep(SETTLE_SECONDS)
        await until(self._is_listening)

    @property
    def is_listening(self):
        return bool(self._is_listening())

    def calls(self, name):
        return [parameters for called, parameters in self.requests if called == name]

    def _host(self, name, content):
        file_id = str(len(self.hosted) + 1)
        self.hosted[file_id] = (name, content)
        return file_id

    def _serve_file(self, file_id):
        if self.file_answers:
            return self.file_answers.pop(0)
        name, content = self.hosted[file_id]
        self.downloads.append(name)
        return web.Response(body=content)

    @abstractmethod
    def _is_listening(self):
        """Whether a bot is waiting for events."""

    @abstractmethod
    async def _serve(self, request):
        """Answer any request."""


class RefusingFake(ServedFake):
    """For a platform that refuses with an HTTP status."""

    def __init__(self, pace=1.0):
        super().__init__(pace)
        self.group_refuses = False
        self._scripted = defaultdict(list)
        self._calls = defaultdict(list)

    def fail_next(self, what, status):
        self.refuse_next(what, self._too_many(self.pace) if status == 429 else Refusal(status, "Server error"))

    def refuse_next(self, what, refusal):
        """Refuse the next "post", "upload", "edit" or "delete"."""
        self._scripted[what].append(refusal)

    def remove_bot_from_group(self):
        self.group_refuses = True

    @abstractmethod
    def _too_many(self, seconds):
        """The platform's 429."""

    def _fail_if_scripted(self, what):
        if self._scripted[what]:
            raise self._scripted[what].pop(0)

    def _require(self, condition, fault, **details):
        if not condition:
            self.violations.append(fault)
            raise Refusal(400, fault, **details)

    def _limit_rate(self, bucket, count, seconds):
        now, window = time.monotonic(), seconds * self.pace
        recent = self._calls[bucket] = [then for then in self._calls[bucket] if now - then < window]
        if len(recent) >= count:
            self.violations.append(f"more than {count} calls in {seconds} s: {bucket}")
            raise self._too_many(recent[0] + window - now)
        recent.append(now)

    def _find_post(self, message_id):
        return next((post for post in self.posts if post.id == str(message_id)), None)
