"""Words for the sites that a task did not read in full."""

from collections import defaultdict

from bot.notebook.statuses import SourceStatus
from bot.tasks.state import brief_of
from bot.web.addresses import site_of
from bot.wording import shorten
from storage.store import Store
from storage.tables import Task

_REASONS, _SITES_A_REASON, _REASON_CHARS = 4, 3, 200


def shortfall_lines(store: Store, task: Task) -> list[str]:
    """A line for each reason, with its sites: first those that the user named, then the commonest reasons."""
    sources, named = store.sources.of_task(task.id), set(map(site_of, brief_of(task).sources))
    sites = defaultdict(list)
    for source in sorted(sources, key=lambda source: source.site not in named):
        if source.status != SourceStatus.CHECKED:
            reason = shorten(source.reason, _REASON_CHARS).rstrip(".") or source.status
            sites[f"read in part. {reason}" if source.status == SourceStatus.READ_IN_PART else reason].append(
                source.site
            )
    banned = store.sources.banned(task.agent_id)
    for site in sorted((named & store.sources.barred(task)) - {source.site for source in sources}):
        undo = f"Banned, so not read. An admin can lift that with /sources unban {site}"
        sites[undo if site in banned else "Excluded from this task, so not read"].append(site)
    reasons = sorted(sites, key=lambda reason: (sites[reason][0] not in named, -len(sites[reason])))
    lines = [f"{_some_of(sites[reason])}: {reason}." for reason in reasons[:_REASONS]]
    if rest := sum(len(sites[reason]) for reason in reasons[_REASONS:]):
        lines.append(f"And {rest:,} more, on the Sources sheet.")
    return lines


def _some_of(sites: list[str]) -> str:
    more = len(sites) - _SITES_A_REASON
    return ", ".join(sites[:_SITES_A_REASON]) + f" and {more:,} more" * (more > 0)
