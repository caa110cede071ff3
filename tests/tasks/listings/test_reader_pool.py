import asyncio
import sys
from asyncio.subprocess import PIPE

import psutil

from tests.harness import eventually
from tests.process import ROOT

HOLDER = """
import asyncio, pathlib, sys
from bot.tasks.listings.pages.reader_pool import ReaderPool

async def main():
    pool, words = ReaderPool(), pathlib.Path(sys.argv[1])
    async with pool.held(words):
        print(await pool.read(None, words, []), flush=True)
        await asyncio.sleep(600)

asyncio.run(main())
"""


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def test_no_process_outlives_a_bot_that_is_killed(tmp_path):
    holder = await asyncio.create_subprocess_exec(sys.executable, "-c", HOLDER, tmp_path, stdout=PIPE, cwd=ROOT)
    try:
        assert await holder.stdout.readline() == b"[]\n"
        children = psutil.Process(holder.pid).children()
    finally:
        holder.kill()
    assert children
    await eventually(lambda: all(map(is_gone, children)))
    await holder.wait()
