"""A whole `find` on the test web: against the peer, against the politeness floor, and at ten times the size."""

import asyncio

from tests.bench.rig import CARD_SITES, LEAST_F1, Figure
from tests.bench.web import world
from tests.bench.web.topics import TOPICS


async def cpu(rig):
    own, peer = await rig.crawl(400), await rig.crawl(400, peer=True)
    detail = f"{own.cpu:.1f} s at F1 {own.f1}; the peer {peer.cpu:.1f} s at F1 {peer.f1}"
    return [Figure("CPU for 400 sites, to the peer's", own.cpu / peer.cpu, 1, detail)]


async def wall(rig):
    run = await rig.crawl(400, delay=1, latency=0.05)
    detail = f"{run.wall:.1f} s at F1 {run.f1}; the floor is {run.floor:g} s"
    return [
        Figure("Wall time for 400 sites, to the floor", run.wall / run.floor, 1.3, detail),
        Figure("Peak memory there, in MB", run.megabytes, 500, "summed over its processes"),
    ]


async def sites(rig):
    return _growth("40 to 400 sites", await rig.crawl(40), await rig.crawl(400))


async def cards(rig):
    small, large = await rig.crawl(CARD_SITES, cards=5000), await rig.crawl(CARD_SITES, cards=50_000)
    return _growth("5,000 to 50,000 cards", small, large)


async def accuracy(rig):
    """Both topics at once, on 40 sites in three languages, of which ten have a trouble."""

    async def measure(name, topic):
        async with rig.serving(world.build(topic, 40, ["en", "es", "de"], 1, True), 0.05, topic) as web:
            run = await rig.run(web, delay=1)
        return Figure(f"Row F1 short of 1, in %: {name}", 100 - 100 * run.f1, 100 - 100 * LEAST_F1, f"F1 {run.f1}")

    return await asyncio.gather(*(measure(name, topic) for name, topic in TOPICS.items()))


def _growth(what, small, large):
    memory = f"{small.megabytes:.0f} to {large.megabytes:.0f} MB"
    return [
        Figure(f"CPU from {what}", large.cpu / small.cpu, 12, f"{small.cpu:.1f} to {large.cpu:.1f} s"),
        Figure(f"Memory from {what}", large.megabytes / small.megabytes, 1.5, memory),
    ]
