"""The Results of 50,000 cards as a workbook, beside a bare openpyxl write of the same cells; and the whole export."""

import asyncio
import time
from contextlib import closing
from functools import partial

from openpyxl import Workbook

from bot.notebook.export.files import CardExport
from bot.notebook.export.sheets import Sheet, write_workbook
from bot.settings import Settings
from storage.database import Database, database_url
from storage.queries.agents import FIRST_AGENT
from tests.bench.rig import Figure


async def measure(rig):
    home, path = await rig.notebook(), rig.folder() / "export.xlsx"
    with closing(Database(database_url(None, home), time.time)) as database:
        export = partial(CardExport, settings=Settings(home=home), agent_id=FIRST_AGENT, task_ids=[1])
        sheet = await database.read(lambda store: _in_memory(export(store)))
        bare, own = _seconds(_bare_write, path, sheet), _seconds(write_workbook, path, [sheet])
        cards = len(sheet.rows)
        del sheet
        whole, stall = await _with_longest_stall(database.read(lambda store: _seconds(_write, export, store, path)))
    return [
        Figure(
            "Results to xlsx, to a bare write", own / bare, 1.5, f"{own:.1f} s for {cards:,} cards; bare {bare:.1f} s"
        ),
        Figure("Whole export, to that bare write", whole / bare, None, f"{whole:.1f} s with the queries and Evidence"),
        Figure("Event loop's longest stall, in ms", stall * 1000, 300, "during the whole export"),
    ]


def _in_memory(export):
    sheet = export.results(export.keys)
    return Sheet(sheet.name, sheet.headers, list(sheet.rows))


def _write(export, store, path):
    export(store).write(path)


def _bare_write(path, sheet):
    book = Workbook(write_only=True)
    tab = book.create_sheet()
    for row in (sheet.headers, *sheet.rows):
        tab.append(row)
    book.save(path)


def _seconds(work, *arguments):
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


async def _with_longest_stall(work):
    running, longest = asyncio.ensure_future(work), 0
    while not running.done():
        before = time.perf_counter()
        await asyncio.wait([running], timeout=0.05)
        longest = max(longest, time.perf_counter() - before - 0.05)
    return running.result(), longest
