import asyncio
import time
from contextlib import closing

from storage.database import Database, database_url
from storage.jobs import DurableJobs
from storage.store import Job
from tests.harness import eventually


async def test_passes_are_capped_and_no_other_job_waits_behind_them(tmp_path, new_database):
    url, begun, may_end = database_url(new_database(tmp_path).get("database_url"), tmp_path), [], asyncio.Event()

    async def handle(job):
        begun.append(job.kind)
        await may_end.wait()

    jobs = DurableJobs(url)
    with closing(Database(url, time.time, jobs)) as database:
        async with jobs.running(handle, passes_at_once=2):
            await database.write(lambda store: [store.enqueue(Job("pass", task, 1)) for task in range(3)])
            await eventually(lambda: len(begun) >= 2)
            await database.write(lambda store: store.enqueue(Job("schedules", 1, 1), delay=0.6))
            await eventually(lambda: "schedules" in begun)
            assert begun == ["pass", "pass", "schedules"]
            may_end.set()
            await eventually(lambda: begun.count("pass") == 3)
