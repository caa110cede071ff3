"""What the benchmarks share: the test web, and commands that are run and measured against it."""

import asyncio
import json
import os
import resource
import sys
import time
from asyncio.subprocess import DEVNULL, PIPE
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from random import Random
from tempfile import mkdtemp

import psutil

from tests.bench.web import grade, world
from tests.bench.web.server import SEARCH_HOST, Web
from tests.bench.web.topics import PLOTS
from tests.process import ROOT, is_foreign

SPADEWORK = (sys.executable, "-m", "adapters.cli")
LEAST_F1 = 0.97
CARD_SITES = 50


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    most: float | None
    detail: str

    @property
    def is_reached(self):
        return self.most is None or self.value <= self.most


@dataclass(frozen=True)
class Run:
    home: Path
    cpu: float
    wall: float
    megabytes: float  # the peak of the sum over its processes
    floor: float
    f1: float


class Rig:
    def __init__(self, peer_python, scratch):
        self._peer = (peer_python, "-m", "tests.bench.web.scrapy_peer")
        self._scratch, self._runs = scratch, {}

    def folder(self):
        return Path(mkdtemp(dir=self._scratch))

    def sites(self, count, cards=None):
        """With `cards`, that many are spread over sites whose lists state every field."""
        sites = world.build(PLOTS, count, ["en"], 1, False)
        fresh = self._distinct_items()
        for site in sites if cards else ():
            site.list_style = site.list_style.replace("teasers", "cards")
            site.items += islice(fresh, cards // count - len(site.items))
        return sites

    def _distinct_items(self):
        """Among tens of thousands, chance would make twins that nobody could tell from one item posted twice."""
        rng, had = Random(2), set()
        while True:
            item = PLOTS.make_item(rng)
            if (values := tuple(item.values[column.name] for column in PLOTS.columns)) not in had:
                had.add(values)
                yield item

    @asynccontextmanager
    async def serving(self, sites, latency=0, topic=PLOTS):
        web = Web(topic, sites, latency)
        await web.start()
        try:
            yield web
        finally:
            for listener in web.listeners:
                listener.close()

    def environment(self, home, web=None, delay=0, **settings):
        settings |= {"home": home, "allow_networks": "127.0.0.0/8", "site_delay": delay, "pass_pause": 0}
        settings |= {"searxng_url": web.url(SEARCH_HOST), "search_delay": 0} if web else {}
        kept = {name: value for name, value in os.environ.items() if not is_foreign(name)}
        own = {f"SPADEWORK_{name.upper()}": str(value) for name, value in settings.items()}
        return kept | own | {"PYTHONPATH": str(ROOT)}

    async def crawl(self, sites, *, cards=None, delay=0, latency=0, peer=False):
        """A `find`, or the peer, from its start to its file. The same one is run only once."""
        key = sites, cards, delay, latency, peer
        if key not in self._runs:
            async with self.serving(self.sites(sites, cards), latency) as web:
                self._runs[key] = await self.run(web, delay, peer)
        return self._runs[key]

    async def notebook(self):
        """The home of a finished task of about 50,000 cards."""
        return (await self.crawl(CARD_SITES, cards=50_000)).home

    async def run(self, web, delay, peer=False):
        folder = self.folder()
        out, home = folder / "result.csv", folder / "home"
        environment = self.environment(home, web, delay, max_cards=60_000)
        own = (*SPADEWORK, "find", web.topic.request, "--out")
        command = (*self._peer, environment["SPADEWORK_SEARXNG_URL"]) if peer else own
        cpu, wall, megabytes = await measured((*command, out), environment, folder)
        report = grade.rows(web, out) | grade.manners(web, delay)
        if not peer and (report["row_f1"] < LEAST_F1 or report["forbidden_fetches"] or report["too_soon"]):
            raise SystemExit(f"A wrong result has no speed: {report}")
        return Run(home, cpu, wall, megabytes, report["floor_s"], report["row_f1"])

    @asynccontextmanager
    async def chatting(self, environment):
        process = await asyncio.create_subprocess_exec(
            *SPADEWORK, "chat", "--json", env=environment, cwd=self._scratch, stdin=PIPE, stdout=PIPE
        )
        try:
            yield Chat(process)
        finally:
            process.stdin.close()
            await process.communicate()


class Chat:
    def __init__(self, process):
        self.process = process
        self.heard = []  # the messages of all chats

    async def say(self, text, chat="me"):
        """The next message in that chat."""
        return await self._answer(chat, text=text)

    async def press(self, label):
        return await self._answer("me", press=label)

    async def _answer(self, chat, **said):
        self.process.stdin.write(json.dumps({"user": "me", "chat": chat} | said).encode() + b"\n")
        async with asyncio.timeout(120):
            while (line := await self._next())["chat"] != chat:
                pass
        return line["text"]

    def has_heard(self, words):
        return any(words in text for text in self.heard)

    async def wait_for(self, words):
        async with asyncio.timeout(900):
            while not self.has_heard(words):
                await self._next()

    async def _next(self):
        line = json.loads(await self.process.stdout.readline())
        self.heard.append(line.get("text", ""))
        return line


async def measured(command, environment, folder):
    """Its CPU time, its wall time and its peak memory."""
    cpu, started = _children_cpu(), time.monotonic()
    process = await asyncio.create_subprocess_exec(*command, env=environment, cwd=folder, stdout=DEVNULL)
    peak = asyncio.create_task(_peak_megabytes(process))
    if await process.wait():
        raise SystemExit(f"{command[2]} ended with code {process.returncode}.")
    return _children_cpu() - cpu, time.monotonic() - started, await peak


def _children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


async def _peak_megabytes(process):
    peak = 0
    while process.returncode is None:
        with suppress(psutil.Error):
            parent = psutil.Process(process.pid)
            peak = max(peak, sum(each.memory_info().rss for each in (parent, *parent.children(recursive=True))))
        await asyncio.sleep(0.25)
    return peak / 2**20
