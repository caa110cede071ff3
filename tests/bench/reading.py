"""Measures what reading a page costs: `python -m tests.bench.reading FOLDER`.

Every `.html` and `.html.gz` file under the folder is read once. A bare parse of the same page is timed beside it,
so that the ratio can be compared between machines. Where a `gold.jsonl` stands by a page, with lines of "file", "url"
and "encoding", the page is read as that says.
"""

import argparse
import gzip
import json
from itertools import count, islice
from pathlib import Path
from statistics import median, quantiles
from time import process_time

from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode

from adapters.cli.interpreter import tune_process
from bot.extraction.reader import read_page
from bot.language.lexicon import load_lexicon
from tests.bench.rig import Figure
from tests.extraction.catalogues import FRAMES, SHEETS, page, things

USUAL = {"url": "https://example.com/", "encoding": None}


def saved_pages(folder):
    lists = folder.rglob("gold.jsonl")
    lines = ((path.parent, json.loads(line)) for path in lists for line in path.read_bytes().splitlines() if line)
    described = {parent / line["file"]: line for parent, line in lines}
    for path in sorted([*folder.rglob("*.html"), *folder.rglob("*.html.gz")]):
        about = USUAL | described.get(path, {})
        body = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        header = about["encoding"] and f"text/html; charset={about['encoding']}"
        yield html_to_unicode(header, body)[1], about["url"] or ""


def milliseconds(work, *arguments):
    start = process_time()
    work(*arguments)
    return (process_time() - start) * 1000


async def tables(_rig):
    """Reading grows no faster than a table does. No row is read twice, so nothing is remembered of it."""
    lexicon, numbers = load_lexicon(), count(1)
    cells = '<td><a href="/m/{0}">Mill {0}</a></td><td>Wend</td><td>{1} May {2}</td><td>{0}.5 m</td><td>yes</td>'

    def cost(rows):
        body = "".join(f"<tr>{cells.format(n, n % 28 + 1, 1000 + n % 997)}</tr>" for n in islice(numbers, rows))
        html = page(f"<table><tr><th>Name<th>River<th>Opened<th>Wheel<th>Working</tr>{body}</table>")
        start = process_time()
        assert len(read_page(html, USUAL["url"], lexicon).records) == rows
        return (process_time() - start) * 1000

    small, large = (median(cost(rows) for _ in range(3)) for rows in (1000, 10_000))
    return [Figure("CPU from 1,000 to 10,000 table rows", large / small, 12, f"{small:.0f} to {large:.0f} ms")]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    tune_process()
    lexicon = load_lexicon()
    # Start-up, which compiles the word files and loads the gazetteer, is not timed.
    read_page(page(FRAMES["articles"](things("de", 3), SHEETS["dl"])), USUAL["url"], lexicon)
    parsing, reading = [], []
    for html, url in saved_pages(folder):
        parsing.append(milliseconds(LexborHTMLParser, html))
        reading.append(milliseconds(read_page, html, url, lexicon))
    if len(reading) < 2:
        parser.error(f"{folder} needs at least two .html or .html.gz files.")
    print(f"{len(reading)} pages, CPU time a page")
    print(f"reading: median {median(reading):.1f} ms, 90th percentile {quantiles(reading, n=10)[-1]:.1f} ms")
    print(f"bare selectolax parse: median {median(parsing):.2f} ms")
    print(f"ratio of the medians: {median(reading) / median(parsing):.1f}")


if __name__ == "__main__":
    main()
