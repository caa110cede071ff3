"""A task's progress, always counted from its stored cards."""

from dataclasses import dataclass

from bot.notebook.statuses import ResultStatus, SourceStatus
from bot.wording import counted
from storage.store import Store
from storage.tables import Task

_ALWAYS_TOLD = (ResultStatus.MATCHES, SourceStatus.CHECKED)  # even if none is
_FORMS: dict[str, tuple[str, str]] = {
    ResultStatus.MATCHES: ("match", "matches"),
    ResultStatus.DOES_NOT_MATCH: ("doesn't match", "don't match"),
}


@dataclass(frozen=True)
class Progress:
    sources: dict[SourceStatus, int]
    results: dict[ResultStatus, int]


def progress_of(store: Store, task: Task) -> Progress:
    sources, results = store.sources.counts(task.id), store.results.counts(task)
    return Progress(
        {status: sources.get(status, 0) for status in SourceStatus},
        {status: results.get(status.rank, 0) for status in ResultStatus},
    )


def tally(counts: dict[SourceStatus, int] | dict[ResultStatus, int]) -> str:
    return ", ".join(_told(count, status) for status, count in counts.items() if count or status in _ALWAYS_TOLD)


def _told(count: int, status: SourceStatus | ResultStatus) -> str:
    return counted(count, *_FORMS.get(status, (status, status)))
