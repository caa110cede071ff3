"""A whole `find` of things that each have a site of their own, at two sizes."""

import resource

from adapters.demo.bakeries import BakeryWeb
from tests.bench.rig import LEAST_F1, SPADEWORK, Figure, measured
from tests.harness import csv_rows


async def measure(rig):
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 10_000), most_files))  # a port for each site
    (small, _, _), (large, megabytes, requests) = await _find(rig, 100), await _find(rig, 1000)
    return [
        Figure("CPU from 100 to 1,000 things' sites", large / small, 12, f"{small:.1f} to {large:.1f} s"),
        Figure("Requests a thing there", requests / 1000, 8, "with robots.txt and searches"),
        Figure("Peak memory there, in MB", megabytes, 500, "summed over its processes"),
    ]


async def _find(rig, count):
    async with BakeryWeb(count=count) as web:
        folder = rig.folder()
        environment = rig.environment(folder / "home", searxng_url=web.search_url, search_delay=0, max_sites=2 * count)
        cpu, _, megabytes = await measured((*SPADEWORK, "find", web.request, "--out", "a.csv"), environment, folder)
    rows = [row for row in csv_rows((folder / "a.csv").read_bytes()) if row["status"] == "matches"]
    found = {(row["title"], row["phone"], row["email"], row["founding year"]) for row in rows}
    wanted = {(each.name, each.phone, each.email, str(each.founded)) for each in web.bakeries if each.wanted}
    if (f1 := 2 * len(found & wanted) / (len(rows) + len(wanted))) < LEAST_F1:
        raise SystemExit(f"A wrong result has no speed: row F1 {f1:.2f}")
    return cpu, megabytes, len(web.requests)
