"""Runs the speed benchmarks, and exits with 1 if a figure is over its limit. See docs/benchmarks.md."""

import argparse
import asyncio
import compileall
import subprocess
import sys
from tempfile import TemporaryDirectory

from adapters.cli.interpreter import tune_process
from tests.bench import crawling, export, idle, query, reading, status, things
from tests.bench.rig import Rig
from tests.process import ROOT

BENCHMARKS = {
    "cpu": crawling.cpu,
    "wall": crawling.wall,
    "sites": crawling.sites,
    "cards": crawling.cards,
    "things": things.measure,
    "tables": reading.tables,
    "status": status.measure,
    "judging": status.while_judging,
    "export": export.measure,
    "query": query.measure,
    "idle": idle.measure,
}
ON_REQUEST = {"accuracy": crawling.accuracy}


async def run(rig, names):
    missed = 0
    for name in names:
        for figure in await (BENCHMARKS | ON_REQUEST)[name](rig):
            verdict = "" if figure.most is None else f"{'within' if figure.is_reached else 'OVER'} {figure.most:g}"
            print(f"{figure.name:<42}{figure.value:>7.2f}  {verdict:<11}{figure.detail}", flush=True)
            missed += not figure.is_reached
    return int(missed > 0)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.bench", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=BENCHMARKS | ON_REQUEST, default=list(BENCHMARKS))
    parser.add_argument("--peer", default=sys.executable, help="a Python that has Scrapy")
    arguments = parser.parse_args()
    if "cpu" in arguments.only and subprocess.call([arguments.peer, "-c", "import scrapy"], stderr=subprocess.DEVNULL):
        parser.error("The peer needs Scrapy. Install the `bench` extra, or name a Python that has it with --peer.")
    for package in ("adapters", "bot", "storage"):  # as pip does, and did for the peer
        compileall.compile_dir(ROOT / package, quiet=1)
    tune_process()
    with TemporaryDirectory() as scratch:
        return asyncio.run(run(Rig(arguments.peer, scratch), arguments.only))


if __name__ == "__main__":
    sys.exit(main())
