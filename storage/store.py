"""One transaction, with every query that the bot can make in it."""

from typing import NamedTuple, Protocol, TypeVar

from sqlalchemy import select
from sqlalchemy.orm import Session

from storage.queries.agents import AgentQueries
from storage.queries.charges import ChargeQueries
from storage.queries.chats import ChatQueries
from storage.queries.history import HistoryQueries
from storage.queries.notebook.edits import EditQueries
from storage.queries.notebook.layouts import LayoutQueries
from storage.queries.notebook.results import ResultQueries
from storage.queries.notebook.views import ViewQueries
from storage.queries.notebook.watches import WatchQueries
from storage.queries.people import PeopleQueries
from storage.queries.research import ResearchQueries
from storage.queries.runs import RunQueries
from storage.queries.searches import SearchQueries
from storage.queries.sources import SourceQueries
from storage.queries.tasks import TaskQueries
from storage.queries.upkeep import UpkeepQueries
from storage.queries.workers import WorkerQueries
from storage.tables import PendingMessage, Run, Schedule, StepRun, Table, Waking

W = TypeVar("W", bound=Waking)
WAKING: dict[str, type[Waking]] = {table.__tablename__: table for table in (PendingMessage, Run, Schedule, StepRun)}
_EARLY_SECONDS = 0.01


class Job(NamedTuple):
    """A durable wake-up. All state is in the row; `seq` tells a wanted job from one that was overtaken."""

    kind: str
    row_id: int
    seq: int


class JobQueue(Protocol):
    def enqueue(self, session: Session, job: Job, delay: float) -> None:
        """Add a job that exists only if the session's transaction commits."""


class Store:
    def __init__(self, session: Session, jobs: JobQueue | None, now: float) -> None:
        self._session, self._jobs = session, jobs
        self.now = now
        self.agents = AgentQueries(session)
        self.charges = ChargeQueries(session)
        self.chats = ChatQueries(session)
        self.history = HistoryQueries(session)
        self.layouts = LayoutQueries(session)
        self.people = PeopleQueries(session)
        self.results = ResultQueries(session)
        self.runs = RunQueries(session)
        self.searches = SearchQueries(session)
        self.sources = SourceQueries(session)
        self.tasks = TaskQueries(session)
        self.watches = WatchQueries(session)
        self.upkeep = UpkeepQueries(session)
        self.workers = WorkerQueries(session)
        self.research = ResearchQueries(session)
        self.edits = EditQueries(session)
        self.views = ViewQueries(session)

    def add(self, row: Table) -> None:
        self._session.add(row)
        self._session.flush()

    def put(self, row: Table) -> None:
        """Add a row, or replace the one with its primary key."""
        self._session.merge(row)

    def delete(self, row: Table) -> None:
        self._session.delete(row)

    def flush(self) -> None:
        self._session.flush()

    def enqueue(self, job: Job, delay: float = 0) -> None:
        if self._jobs is None:
            raise RuntimeError("this database was opened without a job queue")
        self._jobs.enqueue(self._session, job, delay)

    def wake(self, row: Waking, at: float | None) -> None:
        """Have a job come for a stored row at that time, or with None, never. Any earlier job is void."""
        row.seq, row.wake_at = row.seq + 1, at
        if at is not None:
            self.enqueue(Job(row.__tablename__, row.id, row.seq), max(at - self.now, 0))

    def woken(self, table: type[W], job: Job) -> W | None:
        """The row that a job came for, unless the job was overtaken or the clock has been set back."""
        row = self._session.get(table, job.row_id, with_for_update=True)
        if row is None or row.seq != job.seq or row.wake_at is None:
            return None
        if row.wake_at > self.now + _EARLY_SECONDS:
            self.wake(row, row.wake_at)
            return None
        return row

    def due_jobs(self) -> list[Job]:
        """Those that should be running now, or have run."""
        return [
            Job(kind, *row)
            for kind, table in WAKING.items()
            for row in self._session.execute(select(table.id, table.seq).where(table.wake_at <= self.now))
        ]

    def replace_job(self, job: Job) -> None:
        if row := self.woken(WAKING[job.kind], job):
            self.wake(row, row.wake_at)
