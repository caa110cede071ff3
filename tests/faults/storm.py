"""One fault run: set the bot up, keep it busy while faults strike, let it come to rest, and count."""

import asyncio
import resource
import signal
import time
from collections import Counter
from contextlib import AsyncExitStack, closing, suppress
from random import Random

from adapters.demo.web import DemoWeb
from storage.database import database_url
from storage.tables import Run
from tests.faults import audit, fleet
from tests.faults.fleet import PATIENCE, Member
from tests.faults.people import USER, People
from tests.faults.world import PACE, Shop, StormyDiscord, StormySlack, StormyTelegram, Tripwire
from tests.harness import eventually
from tests.postgres_server import Databases, Server
from tests.process import Commands

_TAKEOVER = 6
_TROUBLED_SHARE = 0.2
_MOMENTS = ("post", "effect", "page", "any")
_AMBUSH_SECONDS = 5
_SETTINGS = {
    "allow_networks": "127.0.0.1/32",
    "browser": False,
    "chat_pace": PACE,
    "search_delay": 0.05,
    "site_delay": 0.3,
    "pass_seconds": 20,
    "pass_pause": 1,
    "retry_pause": 1,
    "takeover_seconds": _TAKEOVER,
    "kept_runs": 100_000,
    "max_plans": 1000,
    "max_failed_runs": 1000,
    "messages_per_minute": 1000,
}


class Storm:
    def __init__(self, folder, seed, faults, *, on_postgres):
        """`faults` says how many there are of each kind: "kill", "freeze" and "outage"."""
        self._folder, self._random, self._on_postgres = folder, Random(seed), on_postgres
        self._faults = list(Counter(faults).elements())
        self._random.shuffle(self._faults)
        self._tripwire = Tripwire()
        self.members = []
        self.counts = Counter()

    async def run(self, seconds):
        """No fault strikes after that many seconds."""
        end = time.monotonic() + seconds
        async with AsyncExitStack() as stack:
            kinds = (StormySlack, StormyTelegram, StormyDiscord)
            self._fakes = [await stack.enter_async_context(kind(self._dice(), self._tripwire)) for kind in kinds]
            shop = await stack.enter_async_context(Shop(self._tripwire))
            people = People(self._dice(), stack, self._fakes, self._tripwire)
            books = await self._start_the_bot(stack, await stack.enter_async_context(DemoWeb(sites=2, troubles=False)))
            await people.set_up(shop)

            for fake in self._fakes:
                fake.share = _TROUBLED_SHARE
            async with asyncio.TaskGroup() as group:
                asking = group.create_task(people.keep_asking())
                await self._strike_all(end)
                asking.cancel()
            for fake in self._fakes:
                fake.share = 0
            await self._count(books, people, shop)

    def allowed_repeats(self, platform):
        """Telegram can't say whether a post arrived. Slack can, but not whether a frozen process will yet send it."""
        serving = [member for member in self.members if member.role == "serve"]
        thawed = sum(member.count("given up for dead") for member in serving) + self.counts["frozen processes"]
        fake = next(fake for fake in self._fakes if fake.platform == platform)
        unanswered = fake.troubles["answer dropped"] + self.counts["kills of serve"]
        return {"discord": 0, "slack": thawed, "telegram": thawed + unanswered}[platform]

    def _dice(self):
        return Random(self._random.random())

    async def _start_the_bot(self, stack, web):
        home, url = self._folder / "home", None
        if self._on_postgres:
            self._server = stack.enter_context(Server())
            url = stack.enter_context(closing(Databases(self._server.url))).blank()
        owners = ",".join(fake.user_id(USER) for fake in self._fakes)
        tokens = {name: value for fake in self._fakes for name, value in fake.settings.items()}
        own = {"home": home, "database_url": url or "", "owners": owners, "searxng_url": web.search_url}
        commands = Commands(self._folder, _SETTINGS | own)
        self.members = [Member(commands, "serve", **tokens)]
        if self._on_postgres:
            standby = Member(commands, "serve", **tokens, serve_works=False)
            self.members += [standby, Member(commands, "worker"), Member(commands, "worker")]
        keepers = [asyncio.create_task(member.keep_running()) for member in self.members]
        stack.push_async_callback(fleet.stop, self.members, keepers)
        await self._all_up()
        await eventually(lambda: all(fake._is_listening() for fake in self._fakes), PATIENCE)
        return stack.enter_context(closing(audit.Books(database_url(url, home))))

    async def _all_up(self):
        for member in self.members:
            await member.up()

    async def _strike_all(self, end):
        strikes = {"kill": self._kill, "freeze": self._freeze, "outage": self._outage}
        for number, fault in enumerate(self._faults):
            # Drawn first, so that the same seed gives the same faults however long each takes.
            dice = self._dice()
            # Where there are several, one may still be starting.
            await eventually(
                lambda: sum(each.is_up for each in self.members) >= max(len(self.members) - 1, 1), PATIENCE
            )
            if time.monotonic() > end:
                return
            await asyncio.sleep(dice.uniform(0.3, 2))
            await strikes[fault](dice, _MOMENTS[number % len(_MOMENTS)])
            if dice.random() < 0.25:
                self.counts["event connections dropped"] += 1
                with suppress(TimeoutError):
                    await asyncio.wait_for(dice.choice(self._fakes).drop_connections(), 2)

    async def _victim(self, dice, moment, harm):
        """The process that next makes such a request; failing that, any."""

        def strike(port):
            victim = next((member for member in self.members if member.is_up and member.has_port(port)), None)
            if victim:
                harm(victim)
            return victim

        order = dice.sample(self.members, len(self.members))
        if moment != "any":
            with suppress(TimeoutError):
                victim = await asyncio.wait_for(self._tripwire.arm(moment, strike), _AMBUSH_SECONDS)
                self.counts[f"struck awaiting the answer to its {moment}"] += 1
                return victim
        anyone = await eventually(lambda: next((member for member in order if member.is_up), None), PATIENCE)
        harm(anyone)
        return anyone

    async def _kill(self, dice, moment):
        victim = await self._victim(dice, moment, Member.kill)
        self.counts[f"kills of {victim.role}"] += 1

    async def _freeze(self, dice, moment):
        victim = await self._victim(dice, moment, lambda member: member.send(signal.SIGSTOP))
        self.counts["frozen processes"] += 1
        taken = f"{victim.name}, which has fallen silent"
        with suppress(TimeoutError):
            await eventually(lambda: any(member.count(taken) for member in self.members), 5 * _TAKEOVER)
        await asyncio.sleep(dice.uniform(1, 4))  # so that its successors are at work when it wakes
        victim.send(signal.SIGCONT)

    async def _outage(self, dice, moment):
        await self._victim(dice, moment, lambda member: None if self._on_postgres else member.limit_files(0))
        if self._on_postgres:
            self.counts["PostgreSQL crashes"] += 1
            self._server.crash()
            await asyncio.sleep(dice.uniform(3, 8))
            await asyncio.to_thread(self._server.start)
        else:
            self.counts["full disks"] += 1
            await asyncio.sleep(dice.uniform(3, 8))
            self.members[0].limit_files(resource.RLIM_INFINITY)

    async def _count(self, books, people, shop):
        _, telegram, _ = self._fakes
        await self._all_up()
        await _until(lambda: not telegram.unconfirmed and _has_reminded(books) and books.is_at_rest())
        self.counts.update(await audit.cards(books, people, telegram))
        # All are stopped between two looks that find nothing under way, so the books and the platforms stand still.
        while True:
            await _until(books.is_at_rest)
            for member in self.members:
                member.send(signal.SIGSTOP)
            await asyncio.sleep(1)  # for a commit that was on its way
            if books.is_at_rest():
                break
            for member in self.members:
                member.send(signal.SIGCONT)
        self.counts.update(audit.steps(books, shop))
        self.counts.update(audit.occurrences(books))
        for fake in self._fakes:
            self.counts.update(audit.messages(books, people, fake))
        for fake in self._fakes:
            self.counts.update(
                {f"posts met with: {trouble}": count for trouble, count in fake.troubles.items() if trouble}
            )
        self.counts["tracebacks in the logs"] = sum(member.count("Traceback (most") for member in self.members)


def _has_reminded(books):
    return len({run.schedule_id for run in books.rows(Run, Run.title.contains("stretch"))}) == 3


async def _until(condition):
    async with asyncio.timeout(2 * PATIENCE):
        while not condition():
            await asyncio.sleep(0.5)
