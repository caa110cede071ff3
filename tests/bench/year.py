"""A simulated year of mixed schedules in five zones, with random stops: `python -m tests.bench.year`.

The occurrences that are expected come from a walk over the calendar, and not from the bot's own arithmetic.
"""

import asyncio
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from zoneinfo import ZoneInfo

from adapters.demo.web import DemoWeb
from tests.harness import Harness

ZONES = ("Europe/Berlin", "America/Los_Angeles", "Australia/Lord_Howe", "Asia/Kolkata", "America/Santiago")
RHYTHMS = {
    "every day": lambda day: True,
    "weekdays": lambda day: day.weekday() < 5,
    "every Monday": lambda day: day.weekday() == 0,
    "every Sunday": lambda day: day.weekday() == 6,
    "Tuesdays and Saturdays": lambda day: day.weekday() in (1, 5),
    "the first Friday of every month": lambda day: day.weekday() == 4 and day.day <= 7,
    "the last day of every month": lambda day: (day + timedelta(1)).day == 1,
    "on the 15th of every month": lambda day: day.day == 15,
}
CLOCKS = ((0, 30), (2, 15), (2, 30), (9, 0), (17, 45), (23, 30))
START = datetime(2027, 3, 7, 11, 11, tzinfo=UTC)


@dataclass
class Tally:
    ran: int = 0
    skipped: int = 0
    interrupted: int = 0
    restarts: int = 0
    faults: list = field(default_factory=list)


async def simulate(bot, *, schedules, days, seed):
    random, end, tally = Random(seed), START + timedelta(days), Tally()
    await bot.restart(kept_runs=10_000, max_schedules=schedules, messages_per_minute=10_000)
    bot.set_clock(START.isoformat())
    expected = {number: await _add(bot, random, number, end) for number in range(1, schedules + 1)}
    while bot.now() < end.timestamp():
        left = end.timestamp() - bot.now()
        # A small number of jobs stops it anywhere, also between a run's steps.
        await bot.run_jobs(random.choice((7, 25, 2000)), within=min(random.uniform(0, days * 3000), left))
        bot.advance(min(random.choice((5, 5, 4000, 90_000)) * random.random() * 2, end.timestamp() - bot.now()))
        await bot.crash()
        tally.restarts += 1
    await bot.work(most=10_000, within=0)
    posts = Counter(shown.text.partition("\n")[0] for shown in bot.shown)
    for number, times in expected.items():
        runs = await bot.parts.database.read(lambda store, n=number: _history(store, n))
        recorded = []
        for status, first, last, count in runs:
            among = [at for at in times if first <= at <= last] if status == "skipped" else [first]
            recorded += among
            if len(among) != count or status not in ("done", "skipped", "interrupted"):
                tally.faults.append((number, status, first))
        done = sum(status == "done" for status, *_ in runs)
        if sorted(recorded) != times or posts[f"note {number}"] != done:
            tally.faults.append((number, len(recorded), len(times), done, posts[f"note {number}"]))
        tally.ran += done
        tally.skipped += sum(count for status, *_, count in runs if status == "skipped")
        tally.interrupted += sum(status == "interrupted" for status, *_ in runs)
    return tally


async def _add(bot, random, number, end):
    zone, user = ZONES[number % len(ZONES)], f"user{number % len(ZONES)}"
    rhythm, (hour, minute) = random.choice(list(RHYTHMS)), random.choice(CLOCKS)
    await bot.say(f"/myzone {zone}", user)
    await bot.say(f'{rhythm} at {hour % 12 or 12}:{minute:02}{"ap"[hour > 11]}m, post "note {number}"', user)
    assert f"Schedule {number} " in await bot.press("Confirm and start", user)
    dates = ((START + timedelta(offset)).date() for offset in range(-1, (end - START).days + 2))
    moments = (
        datetime(*day.timetuple()[:3], hour, minute, tzinfo=ZoneInfo(zone)) for day in dates if RHYTHMS[rhythm](day)
    )
    return [at.timestamp() for at in moments if START < at <= end]


def _history(store, number):
    runs = store.runs.history(store.runs.schedule(number), 10_000)
    return [(run.status, run.due_at, run.ended_at, run.occurrences) for run in runs]


async def main():
    with TemporaryDirectory() as home:
        async with DemoWeb(sites=1) as web:
            bot = Harness(Path(home), web, {})
            await bot.start()
            try:
                tally = await simulate(bot, schedules=200, days=365, seed=1)
            finally:
                await bot.stop()
    print(tally)
    raise SystemExit(bool(tally.faults))


if __name__ == "__main__":
    asyncio.run(main())
