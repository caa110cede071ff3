"""One person on each platform, who keeps giving the bot work whatever happens to it."""

import asyncio
import itertools
import re
from contextlib import suppress

from tests.faults.fleet import PATIENCE
from tests.faults.world import WiredWeb
from tests.harness import eventually

USER = 1
STEPS = ("first", "second")  # of the flow, each an order at the shop
_TASKS_AT_ONCE = 2
_FLOW = """
name: Errand
steps:
  - {id: start, kind: start}
  - {id: first, kind: http, method: POST, url: "SHOP/?run={{ run.id }}&step=first"}
  - {id: rest, kind: delay, seconds: 2}
  - {id: second, kind: http, method: POST, url: "SHOP/?run={{ run.id }}&step=second"}
  - {id: end, kind: end, text: "Errand {{ run.id }} is over."}
"""


async def answer(fake, sending, expected):
    since = len(fake.posts)
    await sending
    return await eventually(lambda: next((post for post in fake.posts[since:] if expected(post)), None), PATIENCE)


async def ask(fake, text, expected):
    return await answer(fake, fake.say(USER, text), lambda post: expected in post.text)


class People:
    def __init__(self, random, stack, fakes, tripwire):
        self._random, self._stack, self._fakes, self._tripwire = random, stack, fakes, tripwire
        self.webs = {}  # those of the tasks that were asked for, by an address that the request names
        self.sent = {fake.platform: [] for fake in fakes}  # the text of each request
        self._numbers = itertools.count(1)

    async def set_up(self, shop):
        """In fair weather: a flow, a schedule of it, and a reminder each minute on every platform."""
        telegram = self._telegram
        await ask(telegram, f"/allow host {shop.url}", shop.url.removeprefix("http://"))
        uploading = telegram.upload(USER, "errand.yaml", _FLOW.replace("SHOP", shop.url).encode())
        await answer(telegram, uploading, lambda post: "Errand" in post.text)
        requests = [(fake, f"remind me every minute to stretch on {fake.platform}") for fake in self._fakes]
        for fake, request in [*requests, (telegram, "/flows errand schedule every minute")]:
            card = await ask(fake, request, "Start card")
            await answer(fake, fake.press(USER, card, "Confirm and start"), lambda post: "Schedule" in post.text)

    async def keep_asking(self):
        """Commands go through Telegram, since on the others they fail while no bot listens."""
        async with asyncio.TaskGroup() as group:
            for fake in self._fakes:
                group.create_task(self._keep_asking_on(fake))

    async def _keep_asking_on(self, fake):
        for turn in itertools.count():
            mark = f"mark{next(self._numbers)}x"
            if fake is self._telegram and len(self.webs) - self._finished_tasks() < _TASKS_AT_ONCE:
                text = await self._task()
            elif turn % 2:
                text = f"/flows errand run {mark}" if fake is self._telegram else f"remind me in 9 seconds to {mark}"
            else:
                text = f'in 3 seconds post "{mark} one"; 4 seconds later post "{mark} two"'
            self.sent[fake.platform].append(text)
            with suppress(TimeoutError, ConnectionError):
                await (fake.say if fake.is_listening else fake.write_unheard)(USER, text)
            await self._enable_what_paused(fake)
            await asyncio.sleep(self._random.uniform(1, 3) if fake is self._telegram else self._random.uniform(3, 7))

    async def _task(self):
        web = await self._stack.enter_async_context(WiredWeb(self._tripwire, seed=len(self.webs) + 1, sites=3))
        self.webs[web.sites[0].url] = web
        return f"/find {web.request} Only on {' and '.join(site.url for site in web.sites)}"

    async def _enable_what_paused(self, fake):
        for post in fake.posts[-5:]:
            if "Enable" in post.buttons and fake is self._telegram:
                await fake.press(USER, post, "Enable")
                del post.buttons["Enable"]

    def _finished_tasks(self):
        ends = (re.match(r"Task (\d+) .* is finished", post.text) for post in self._telegram.posts)
        return len({end[1] for end in ends if end})

    @property
    def _telegram(self):
        return next(fake for fake in self._fakes if fake.platform == "telegram")
