"""Puts the bot together from its parts, and takes it apart again."""

import asyncio
import gc
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager, closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout
from sqlalchemy import URL

from adapters.background import in_background, repeat
from adapters.configuration import StartError, make_home, make_private
from adapters.processes import ProcessRole, note_lack_of_workers
from bot.agents import programs
from bot.agents.billing import Billing
from bot.agents.secrets import SecretStore
from bot.clock import Clock
from bot.conversation.engine import Engine
from bot.delivery.dispatcher import Dispatcher
from bot.delivery.ports import Outlet
from bot.flows.execution.deferred_work import retry_dead_sites
from bot.flows.execution.runner import expire_run, run_step
from bot.flows.probes import recheck
from bot.flows.schedules import run_occurrence
from bot.language.lexicon import load_lexicon
from bot.maintenance.retention import prune
from bot.maintenance.watchdog import Watchdog
from bot.model.client import ModelClient
from bot.priority import CrawlGate
from bot.settings import Settings
from bot.tasks.passes import repair, run_pass
from bot.tasks.results.reassessment import JUDGING_JOB, run_judging
from bot.tasks.state import PASS_JOB, TERMINAL_PLATFORM
from bot.tasks.tools import Tools
from bot.web.browser.driver import Browser
from bot.web.fetcher import Fetcher
from bot.web.mail import Mailer
from bot.web.processes.converter import Converter
from bot.web.search import Search
from storage.database import Database, database_url
from storage.errors import StorageError
from storage.jobs import DurableJobs
from storage.store import Job, JobQueue, Store
from storage.tables import PendingMessage, Run, Schedule, StepRun, Task

if TYPE_CHECKING:
    from storage.leases import WorkerRegistry

log = logging.getLogger(__name__)

_REPAIR_SECONDS, _CHECK_SECONDS, _TIDY_SECONDS, _WATCH_SECONDS = 30, 20, 3600, 5
_LONGEST_RETRY = 15

Duty = Callable[[], Coroutine[Any, Any, None]]


async def _at_once(name: str, duty: Duty) -> None:
    await duty()


@dataclass(frozen=True)
class Bot:
    settings: Settings
    database: Database
    engine: Engine
    tools: Tools
    watchdog: Watchdog
    alone: Callable[[str, Duty], Coroutine[Any, Any, None]] = _at_once  # runs what only one process may at a time

    async def handle(self, job: Job) -> None:
        handlers: dict[str, Callable[[Job], Awaitable[None]]] = {
            PASS_JOB: partial(run_pass, self.tools, finished=self._task_finished),
            JUDGING_JOB: partial(run_judging, self.tools),
            PendingMessage.__tablename__: self.engine.interpret,
            StepRun.__tablename__: partial(run_step, self.tools),
            Run.__tablename__: partial(expire_run, self.tools),
            Schedule.__tablename__: partial(run_occurrence, self.tools),
        }
        await handlers[job.kind](job)

    async def see_through(self, job: Job) -> None:
        """After an outage a job is run again, as after a crash. Passes, which fill the disk, wait for room on it."""
        pause = 0
        while True:
            try:
                if not (job.kind == PASS_JOB and self.watchdog.lack_of_room):
                    return await self.handle(job)
            except* StorageError:
                pass  # the watchdog reports that
            await asyncio.sleep(pause := min(pause + 1, _LONGEST_RETRY))

    async def repair(self, lost: Callable[[Collection[Job]], Awaitable[list[Job]]]) -> None:
        """Give new jobs in place of those that a shutdown or an outage cut short."""
        await repair(self.database, lost)
        for job in await lost(await self.database.read(Store.due_jobs)):
            await self.database.write(partial(Store.replace_job, job=job))

    def _task_finished(self, store: Store, task: Task) -> None:
        if task.platform not in (TERMINAL_PLATFORM, programs.PLATFORM):
            retry_dead_sites(self.settings, store, task)

    @asynccontextmanager
    async def delivering(self, outlet: Outlet) -> AsyncIterator[Dispatcher]:
        dispatcher = Dispatcher(self.settings, self.database, outlet)
        self.watchdog.outlets[outlet.platform] = outlet
        try:
            async with in_background(dispatcher.run()):
                yield dispatcher
        finally:
            self.watchdog.outlets.pop(outlet.platform, None)


def url_of(settings: Settings) -> URL:
    return database_url(settings.database_url.get_secret_value() if settings.database_url else None, settings.home)


def _search_for(settings: Settings, database: Database, registry: "WorkerRegistry | None") -> Search:
    try:
        return Search(settings, database, registry)
    except ValueError as error:
        raise StartError(str(error)) from error


@asynccontextmanager
async def assembled(
    settings: Settings, clock: Clock, jobs: JobQueue, registry: "WorkerRegistry | None" = None
) -> AsyncIterator[Bot]:
    """A bot whose jobs the caller runs."""
    lexicon = load_lexicon(settings.home / "words")
    async with AsyncExitStack() as stack:
        database = Database(url_of(settings), clock, jobs, registry.name if registry else None)
        stack.push_async_callback(database.aclose)
        database.migrate()
        gate = CrawlGate()
        fetcher = await stack.enter_async_context(Fetcher(settings, turns=registry, gate=gate))
        billing = Billing(settings, database)
        tools = Tools(
            settings,
            clock,
            database,
            lexicon,
            SecretStore(settings),
            fetcher,
            browser=await stack.enter_async_context(Browser(settings, fetcher)),
            converter=Converter(settings),
            mailer=Mailer(settings),
            search=await stack.enter_async_context(_search_for(settings, database, registry)),
            model=await stack.enter_async_context(ModelClient(settings, clock, database, billing)),
            billing=billing,
            gate=gate,
            readers=stack.enter_context(ThreadPoolExecutor(1, "page-reader")),
        )
        engine = Engine(settings, database, lexicon, tools.secret_store, tools.model, gate)
        yield Bot(settings, database, engine, tools, Watchdog(settings, clock, database))


@asynccontextmanager
async def running_bot(settings: Settings, role: ProcessRole = ProcessRole.TERMINAL) -> AsyncIterator[Bot]:
    """The whole bot but for its platforms. Work that an earlier process left goes on by itself."""
    url = url_of(settings)
    async with (_alone if url.get_backend_name() == "sqlite" else partial(_in_a_cluster, role))(settings, url) as bot:
        gc.freeze()  # what has been loaded stays, so the collector need not go through it again and again
        yield bot


@asynccontextmanager
async def _alone(settings: Settings, url: URL) -> AsyncIterator[Bot]:
    with only_process(settings.home, url):
        jobs = DurableJobs(url)
        async with assembled(settings, time.time, jobs) as bot, _working(bot, jobs):
            yield bot


@asynccontextmanager
async def _in_a_cluster(role: ProcessRole, settings: Settings, url: URL) -> AsyncIterator[Bot]:
    from adapters.cluster import Cluster
    from storage.leases import WorkerRegistry

    make_home(settings.home)
    async with AsyncExitStack() as stack:
        if role is ProcessRole.TERMINAL:
            stack.enter_context(only_process(settings.home, url))
        registry = stack.enter_context(closing(WorkerRegistry(url, longest_request=2 * settings.fetch_timeout)))
        jobs = DurableJobs(url, registry.name)
        cluster = Cluster(settings, registry, jobs)
        bot = replace(
            await stack.enter_async_context(assembled(settings, time.time, jobs, registry)), alone=cluster.alone
        )
        if role is ProcessRole.SERVE and settings.serve_works:
            role = ProcessRole.WORKER
        others = await stack.enter_async_context(cluster.joined(role, bot.tools.secret_store))
        # A command in a terminal may end at any moment, so it leaves the jobs to a bot that is running.
        takes_jobs = role is ProcessRole.WORKER or others | {role} == {ProcessRole.TERMINAL}
        await stack.enter_async_context(_working(bot, jobs, takes_jobs=takes_jobs))
        await stack.enter_async_context(cluster.taking_over())
        await stack.enter_async_context(in_background(note_lack_of_workers(bot.database, settings.takeover_seconds)))
        log.info("Running as %s.", registry.name)
        yield bot


@asynccontextmanager
async def _working(bot: Bot, jobs: DurableJobs, *, takes_jobs: bool = True) -> AsyncIterator[None]:
    async def mend() -> None:
        await jobs.free_stuck()
        await bot.repair(jobs.lost)

    async def tidy() -> None:
        await prune(bot.settings, bot.database)
        await jobs.prune()

    async def keep_up() -> None:
        await asyncio.gather(repeat(partial(recheck, bot.tools), _CHECK_SECONDS), repeat(tidy, _TIDY_SECONDS))

    async with (
        jobs.running(bot.see_through, passes_at_once=bot.settings.passes_at_once, takes_jobs=takes_jobs),
        in_background(
            repeat(mend, min(bot.settings.takeover_seconds / 2, _REPAIR_SECONDS)),
            repeat(bot.watchdog.look, _WATCH_SECONDS),
            bot.alone("upkeep", keep_up),
        ),
    ):
        yield


@contextmanager
def only_process(home: Path, url: URL) -> Iterator[None]:
    """The system frees the lock when its process dies, however it dies."""
    lock = FileLock(f"{url.database}.lock" if url.get_backend_name() == "sqlite" else home / "spadework.lock")
    make_home(home)
    if url.get_backend_name() == "sqlite":
        make_private(Path(f"{url.database}{ending}") for ending in ("", "-wal", "-shm"))
    try:
        lock.acquire(timeout=2)
    except Timeout:
        raise StartError(
            f"Another Spadework is using {lock.lock_file.removesuffix('.lock')}. "
            "Ask that one in chat, stop it, or give this one its own SPADEWORK_HOME."
        ) from None
    except OSError as error:
        raise StartError(
            f"Can't use {error.filename}: {error.strerror}. Set SPADEWORK_HOME to a folder of yours."
        ) from None
    try:
        yield
    finally:
        lock.release()
