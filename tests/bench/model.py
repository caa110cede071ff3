"""Measures what a model costs on sites whose labels no word file knows: `python -m tests.bench.model`.

The sites are on loopback, the model is scripted, and the crawl is the real one. It exits 1 if a row is wrong, if a site
takes over three calls, if the prompts come to a twentieth of the pages' text, or if a second round takes a call.
"""

import argparse
import asyncio
import sys
from collections import Counter
from contextlib import AsyncExitStack
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from aiohttp import web

from adapters.demo.web import DemoWeb
from tests.harness import Harness
from tests.model.foreign_sites import LAYOUTS, ForeignSite, bind_figures, figures
from tests.pages import only_on
from tests.scripted_model import ScriptedModel
from tests.server import Server

REQUEST = "Find land plots for sale in Madrid. I need the price, the area and a link"
MOST_CALLS_A_SITE, MOST_SHARE = 3, 1 / 20


async def new_server(stack):
    server = Server()
    runner = web.ServerRunner(web.Server(server.handle), shutdown_timeout=0.1)
    await runner.setup()
    stack.push_async_callback(runner.cleanup)
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    server.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
    return server


async def new_sites(stack, count):
    """Every layout, with units and without, from 2 to 20 pages of 10 to 20 plots."""
    random = Random(1)
    return [
        ForeignSite(
            await new_server(stack),
            LAYOUTS[number % len(LAYOUTS)],
            pages=random.randint(2, 20),
            per_page=random.randint(10, 20),
            units=number % 2 == 1,
        )
        for number in range(count)
    ]


def site_shown(call, sites):
    return max(sites, key=lambda site: sum(str(price) in call.prompt for price, _ in site.plots.values()))


async def rows_right(bot, sites, message):
    await bot.find(message)
    found = figures(await bot.rows())
    return sum(found.get(link) == plot for site in sites for link, plot in site.plots.items())


async def measure(count):
    async with AsyncExitStack() as stack:
        sites, model = await new_sites(stack, count), ScriptedModel(await new_server(stack))
        model.script["binding"] = bind_figures
        search = await stack.enter_async_context(DemoWeb(sites=2, troubles=False))
        bot = Harness(Path(stack.enter_context(TemporaryDirectory())), search, model.settings | {"browser": False})
        stack.push_async_callback(bot.stop)
        await bot.start()
        right = await rows_right(bot, sites, only_on(*(site.server for site in sites), request=REQUEST))
        calls, readings = list(model.calls), model.calls_for("binding")
        await bot.restart()
        requests = sum(len(site.server.requests) for site in sites)
        right_again = await rows_right(bot, sites, "run it again")
        requests, later = sum(len(site.server.requests) for site in sites) - requests, len(model.calls) - len(calls)

    plots, text = sum(len(site.plots) for site in sites), sum(site.text_chars for site in sites)
    most = max(Counter(site_shown(call, sites) for call in readings).values(), default=0)
    bodies, prompts = sum(len(call.body) for call in calls), sum(len(call.prompt) for call in calls)
    print(f"{count} sites, {sum(len(site.pages) for site in sites)} pages, {text:,} characters of text")
    print(f"rows right: {right} of {plots}")
    print(f"calls: {len(calls)}, of which {len(readings)} bound a layout; the most for a site: {most}")
    print(f"request bodies: {bodies:,} characters, 1/{text / bodies:.1f} of the text")
    print(f"prompts alone: {prompts:,} characters, 1/{text / prompts:.1f} of the text")
    print(f"second round, after a restart: {requests} requests, {later} calls, {right_again} rows right")
    is_cheap = most <= MOST_CALLS_A_SITE and prompts < MOST_SHARE * text and not later
    return right == right_again == plots and requests > 0 and is_cheap


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sites", type=int, default=20, choices=range(1, 101), metavar="1-100")
    sys.exit(not asyncio.run(measure(parser.parse_args().sites)))


if __name__ == "__main__":
    main()
