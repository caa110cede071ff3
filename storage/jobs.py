"""Durable jobs on DBOS, which is used only as a queue: rows hold all state."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any

from dbos import DBOS, DBOSClient, DBOSConfig, EnqueueOptions, WorkflowSerializationFormat, WorkflowStatus
from sqlalchemy import URL, event
from sqlalchemy.orm import Session

from storage.database import outages
from storage.store import WAKING, Job

_QUEUE, _PASS_QUEUE = "jobs", "passes"
_WORKFLOW = "job"
# Under the default, a hash of the source, an upgrade would strand running jobs.
_VERSION = "1"
_PRUNED_AT_ONCE = 500
_ENDED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]
_CONNECTIONS = 5
_STUCK_SECONDS = 20
_FORMAT = WorkflowSerializationFormat.PORTABLE


def _job_id(job: Job) -> str:
    return f"{job.kind}:{job.row_id}:{job.seq}"


async def _listed(status: list[str], **which: Any) -> list[WorkflowStatus]:
    with outages():
        return await DBOS.list_workflows_async(status=status, load_input=False, load_output=False, **which)


class DurableJobs:
    """One to a process, as DBOS is. Jobs of one row run one at a time, and again after a crash."""

    def __init__(self, url: URL, worker: str | None = None) -> None:
        """`worker` names this process among several. Without, its jobs are those of any earlier process."""
        self._url, self._worker = url, worker
        self._client = DBOSClient(system_database_url=url.render_as_string(hide_password=False), lazy=True)
        self._running: dict[asyncio.Task[None], str] = {}  # with the id of each job
        self._adrift: dict[str, float] = {}  # since when each job has been this process's without running
        self._open = False

    def enqueue(self, session: Session, job: Job, delay: float) -> None:
        queue = _QUEUE if job.kind in WAKING else _PASS_QUEUE
        options: EnqueueOptions = {
            "workflow_name": _WORKFLOW,
            "queue_name": queue,
            "workflow_id": _job_id(job),
            "queue_partition_key": f"{job.kind}:{job.row_id}",
            "serialization_type": _FORMAT,
            "app_version": _VERSION,
        }
        if delay:
            options["delay_seconds"] = delay
        self._client.enqueue_in_transaction(session, options, *job)
        # A long job goes to whichever worker looks first, which spreads the load.
        if not self._worker or queue == _QUEUE:
            event.listen(session, "after_commit", lambda _: self._wake(queue), once=True)

    @contextmanager
    def enqueuing(self) -> Iterator[None]:
        """For a command that adds jobs and runs none."""
        with outages():
            DBOS.migrate(self._url.render_as_string(hide_password=False))
        try:
            yield
        finally:
            self._client.destroy()

    async def lost(self, jobs: Collection[Job]) -> list[Job]:
        """Those of these jobs that will never run again."""
        if not jobs:
            return []
        alive = await _listed(["ENQUEUED", "DELAYED", "PENDING"], workflow_ids=[_job_id(job) for job in jobs])
        alive_ids = {workflow.workflow_id for workflow in alive}
        return [job for job in jobs if _job_id(job) not in alive_ids]

    async def take_over(self, living: Callable[[], Awaitable[set[str]]]) -> None:
        """Put the jobs of workers that are gone back in the queue."""
        # In this order, since a worker is among the living before it takes a job.
        holders = {workflow.executor_id for workflow in await _listed(["PENDING"]) if workflow.executor_id}
        if gone := holders - await living():
            with outages():
                await DBOS.recover_workflows_async(sorted(gone))

    async def free_stuck(self) -> None:
        """A job whose end could not be stored would hold up its row for ever. After a while, it is `lost`."""
        mine = {each.workflow_id for each in await _listed(["PENDING"]) if each.executor_id == DBOS.executor_id}
        now = time.monotonic()
        self._adrift = {job_id: self._adrift.get(job_id, now) for job_id in mine - set(self._running.values())}
        if stuck := [job_id for job_id, since in self._adrift.items() if now - since > _STUCK_SECONDS]:
            with outages():
                await DBOS.cancel_workflows_async(stuck)

    async def cut_short(self) -> None:
        """Stop the jobs that run here."""
        for running in self._running:
            running.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)

    async def prune(self) -> None:
        """Forget jobs that have ended, which a busy schedule would pile up. Rows hold all that matters."""
        while ended := await _listed(_ENDED, limit=_PRUNED_AT_ONCE):
            await DBOS.delete_workflows_async([workflow.workflow_id for workflow in ended])

    @asynccontextmanager
    async def running(
        self, handle: Callable[[Job], Awaitable[None]], *, passes_at_once: int, takes_jobs: bool = True
    ) -> AsyncIterator[None]:
        """Run jobs on this loop. One that is cut short by leaving is afterwards `lost`."""
        DBOS(config=self._configuration())
        DBOS.listen_queues([_QUEUE, _PASS_QUEUE] if takes_jobs else [])
        self._register(handle)
        self._open = takes_jobs
        try:
            with outages():
                DBOS.launch()
                await DBOS.register_queue_async(_QUEUE, partition_concurrency=1, polling_interval_sec=0.25)
                # A full worker leaves the next pass to another, and no other job waits behind passes.
                await DBOS.register_queue_async(
                    _PASS_QUEUE, partition_concurrency=1, worker_concurrency=passes_at_once, polling_interval_sec=0.5
                )
            yield
        finally:
            self._open = False
            await self.cut_short()
            with ThreadPoolExecutor(1) as thread:
                await asyncio.get_running_loop().run_in_executor(thread, self._destroy)
            # DBOS made its own pool the loop's default and has now shut it down.
            asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor())

    def _configuration(self) -> DBOSConfig:
        config: DBOSConfig = {
            "name": "spadework",
            "system_database_url": self._url.render_as_string(hide_password=False),
            "application_version": _VERSION,
            "log_level": "ERROR",
        }
        if self._worker:
            from storage.postgres import connection_options

            config["executor_id"], config["sys_db_pool_size"] = self._worker, _CONNECTIONS
            config["db_engine_kwargs"] = {"connect_args": connection_options(self._url, self._worker)}
        return config

    def _register(self, handle: Callable[[Job], Awaitable[None]]) -> None:
        """One workflow of one step. Stored jobs depend on this shape, so it never changes."""

        async def work(job: Job) -> None:
            await handle(job)

        @DBOS.step(name="run")
        async def step(kind: str, row_id: int, seq: int) -> None:
            if self._open:
                running = asyncio.create_task(work(job := Job(kind, row_id, seq)))
                self._running[running] = _job_id(job)
                self._adrift.pop(_job_id(job), None)
                running.add_done_callback(self._running.pop)
                with suppress(asyncio.CancelledError):
                    await running

        @DBOS.workflow(name=_WORKFLOW, serialization_type=_FORMAT)
        async def workflow(kind: str, row_id: int, seq: int) -> None:
            await step(kind, row_id, seq)

    def _wake(self, queue: str) -> None:
        if self._open:
            DBOS.wake_queue(queue)

    def _destroy(self) -> None:
        DBOS.destroy(destroy_registry=True, workflow_completion_timeout_sec=5)
        self._client.destroy()
