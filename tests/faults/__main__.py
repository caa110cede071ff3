"""The fault run. See docs/benchmarks.md. It needs Linux, and talks only to servers of its own on loopback."""

import argparse
import asyncio
import os
import shutil
import sys
import time
from pathlib import Path
from tempfile import mkdtemp

from tests.faults.storm import Storm
from tests.process import is_foreign

# On SQLite there is one process, so nobody could take over from a frozen one.
FULL = {"postgresql": {"kill": 100, "freeze": 10, "outage": 2}, "sqlite": {"kill": 25, "outage": 2}}
SHORT = {"postgresql": {"kill": 4, "freeze": 1, "outage": 1}, "sqlite": {"kill": 4, "outage": 1}}
_SECONDS_TO_REST = 900


def breaches(storm):
    for name, count in storm.counts.items():
        if name.startswith("messages repeated on"):
            if not 0 <= count <= storm.allowed_repeats(name.split()[-1]):
                yield name
        elif count and name.endswith(("lost", "repeated", "twice")):
            yield name


async def run(database, seed, faults, seconds):
    """Returns whether all was well."""
    folder, started = Path(mkdtemp(prefix="spadework-faults-")), time.monotonic()
    storm = Storm(folder, seed, faults, on_postgres=database == "postgresql")
    try:
        async with asyncio.timeout(seconds + _SECONDS_TO_REST):
            await storm.run(seconds)
        wrong = list(breaches(storm))
    except TimeoutError:
        wrong = ["the bot did not come to rest"]
    print(f"\n{database}, seed {seed}, {time.monotonic() - started:.0f} s")
    for name, count in storm.counts.items():
        print(f"{count:8}  {name}")
    for number, member in enumerate(storm.members):
        (folder / f"{member.role}-{number}.log").write_text("\n".join(member.lines))
    if wrong or storm.counts["tracebacks in the logs"]:
        print(f"The logs are in {folder}")
    else:
        shutil.rmtree(folder)
    print(f"FAILED: {'; '.join(wrong)}" if wrong else "Passed.", flush=True)
    return not wrong


async def main():
    parser = argparse.ArgumentParser(prog="python -m tests.faults", description=__doc__)
    parser.add_argument("--short", action="store_true", help="a few faults of each kind, as in CI")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--minutes", type=float, default=60, help="after which the remaining faults are left out")
    parser.add_argument("--database", choices=FULL, help="only this one, not both side by side")
    asked = parser.parse_args()
    for name in list(filter(is_foreign, os.environ)):
        del os.environ[name]
    faults = SHORT if asked.short else FULL
    databases = [asked.database] if asked.database else list(faults)
    return all(await asyncio.gather(*(run(each, asked.seed, faults[each], 60 * asked.minutes) for each in databases)))


if __name__ == "__main__":
    sys.exit(0 if asyncio.run(main()) else 1)
