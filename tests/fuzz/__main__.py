"""Feeds our parsers mangled, repetitive and huge inputs, and exits with 1 if one falls. See docs/benchmarks.md."""

import argparse
import multiprocessing
import resource
import signal
import sys
import traceback
from collections import Counter
from functools import partial
from random import Random
from time import thread_time

from adapters.cli.interpreter import tune_process
from tests.fuzz.cases import grown, mangled, some_shape
from tests.fuzz.parsers import PARSERS

MANGLED, REPETITIVE = 1000, 20  # cases a parser, at an effort of 1
SECONDS, BOMB_SECONDS = 10, 60  # of CPU, for one input
MEMORY = 2**30
STEP, MOST_GROWTH = 4, 8  # four times the input may take eight times as long; a square would take sixteen
NOTICEABLE = 0.04  # seconds


class TooSlow(BaseException):
    """Not an `Exception`, which a parser might catch."""


def give_up(*_):
    raise TooSlow("over the cap on time")


def cpu_time(work, cap=SECONDS):
    start = thread_time()
    # A call into C may never let the timer's handler run. Then the system ends the process.
    usage = resource.getrusage(resource.RUSAGE_SELF)
    hard = resource.getrlimit(resource.RLIMIT_CPU)[1]
    resource.setrlimit(resource.RLIMIT_CPU, (int(usage.ru_utime + usage.ru_stime) + 2 * cap, hard))
    signal.setitimer(signal.ITIMER_PROF, cap)
    try:
        work()
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return thread_time() - start


def check_growth(parser, shape):
    def seconds(size, tries):
        return min(cpu_time(partial(parser.survive, grown(shape, size))) for _ in range(tries))

    # A busy machine or a guard that sets in at some size must not look like growth, so it has to show twice.
    taken = seconds(parser.size, 1)
    if taken > NOTICEABLE and taken > MOST_GROWTH * seconds(parser.size // STEP, 1):
        taken, larger = seconds(parser.size, 2), seconds(parser.size * STEP, 1)
        if larger > MOST_GROWTH * taken:
            raise TooSlow(f"{STEP} times the input took {larger / taken:.0f} times as long, {larger:.2f} s")
    return taken


def cases(name, parser, seed, effort):
    """Each one's kind, number, input and check."""
    for number in range(int(MANGLED * effort / parser.weight)):
        text = mangled(parser, Random(f"{name} {seed} {number}"))
        yield "mangled", number, text, partial(cpu_time, partial(parser.survive, text))
    drawn = range(int(REPETITIVE * effort / parser.weight))
    shapes = [*parser.shapes, *(some_shape(parser, Random(f"{name} {seed} {number}")) for number in drawn)]
    for number, shape in enumerate(shapes):
        yield "repetitive", number, shape, partial(check_growth, parser, shape)
    for number, (label, bomb) in enumerate(parser.bombs.items()):
        yield "huge", number, label, partial(cpu_time, bomb, BOMB_SECONDS)


def fuzz(name, arguments, current):
    tune_process()
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    signal.signal(signal.SIGPROF, give_up)
    parser, counts, faults, slowest = PARSERS[name](), Counter(), set(), 0.0
    for sample in parser.samples:
        parser.survive(sample)
    for kind, number, text, check in cases(name, parser, arguments.seed, arguments.effort):
        current.value = (case := f"{kind}-{number}").encode()
        if arguments.case not in (None, kind, case):
            continue
        counts[kind] += 1
        try:
            slowest = max(slowest, check())
        except (Exception, TooSlow) as fault:
            place = [frame for frame in traceback.extract_tb(fault.__traceback__) if "bot" in frame.filename][-1:]
            where = "".join(f" at {frame.filename}:{frame.lineno}" for frame in place)
            if (where or case) not in faults:
                print(f"FELL {name} {case}: {repr(fault)[:200]}{where}\n  {_short(text)}", flush=True)
            faults.add(where or case)
            if arguments.case == case:
                traceback.print_exc()
                print(ascii(text))
    done = ", ".join(f"{count} {kind}" for kind, count in counts.items())
    print(f"{name}: {done}; slowest {slowest:.2f} s; {len(faults)} fell", flush=True)
    sys.exit(bool(faults))


def _short(text):
    parts = text.split("¶")
    return ascii("¶".join(part if len(part) < 200 else f"{part[:60]}…{part[-60:]}" for part in parts))


def main():
    options = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    options.add_argument("--only", nargs="+", choices=PARSERS, default=list(PARSERS))
    options.add_argument("--seed", type=int, default=0)
    options.add_argument("--effort", type=float, default=1, help="multiplies the number of drawn cases")
    options.add_argument("--case", help="one case, such as mangled-17, or one kind: mangled, repetitive or huge")
    arguments, fell = options.parse_args(), False
    processes = multiprocessing.get_context("fork")
    for name in arguments.only:
        current = processes.Array("c", 40)
        child = processes.Process(target=fuzz, args=(name, arguments, current))
        child.start()
        child.join()
        if child.exitcode < 0:
            print(f"FELL {name} {current.value.decode()}: ended by {signal.Signals(-child.exitcode).name}", flush=True)
        fell = fell or child.exitcode != 0
    return int(fell)


if __name__ == "__main__":
    sys.exit(main())
