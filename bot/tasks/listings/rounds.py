"""Has a finished task read its known sources again, and works out which of its items they no longer list."""

from collections.abc import Collection
from dataclasses import dataclass, field

from bot.notebook.statuses import ResultStatus, SourceStatus
from bot.settings import Settings
from bot.tasks import lifecycle, sources
from bot.tasks.coverage import was_seen_whole
from bot.tasks.listings.frontier import Role
from storage.store import Store
from storage.tables import Task

_GONE = ResultStatus.GONE.rank


@dataclass
class Absences:
    """The items that a round did not meet, but for those of sites that it could not read."""

    gone: list[str] = field(default_factory=list)
    doubtful: dict[str, str] = field(default_factory=dict)  # their list was not read whole; each with its own page
    unread: dict[str, str] = field(default_factory=dict)  # the sites that have such items, each with the reason


def revisit(store: Store, settings: Settings, task: Task) -> None:
    """Raises `NoSlot`, with nothing changed. No search is made."""
    searched, task.is_quiet = task.search, True
    try:
        lifecycle.resume(store, settings, task)
    except lifecycle.NoSlot:
        task.is_quiet = False
        raise
    task.search = searched
    task.round += 1
    banned = store.sources.barred(task)
    for source in store.sources.of_task(task.id):
        if source.site not in banned:
            sources.start_over(store, source, store.watches.visited(source.id, Role.ENTRY) or [source.url])


def has_only_banned_sites(store: Store, task: Task) -> bool:
    sites = {source.site for source in store.sources.of_task(task.id)}
    return bool(sites) and sites.issubset(store.sources.barred(task))


def absences(store: Store, task: Task) -> Absences:
    missing = store.watches.not_seen_again(task, _GONE)
    by_id = {source.id: source for source in store.sources.of_task(task.id)}
    banned, found = store.sources.barred(task), Absences()
    for key, seen in store.results.sightings(task.agent_id, missing).items():
        source = by_id[missing[key]]
        if source.site in banned:
            continue
        if source.status not in (SourceStatus.CHECKED, SourceStatus.READ_IN_PART):
            found.unread[source.site] = source.reason
        elif was_seen_whole(source):
            found.gone.append(key)
        elif "link" in seen.cells:
            found.doubtful[key] = seen.cells["link"]["value"]
        if source.status == SourceStatus.CHECKED and not source.items_read:
            found.unread[source.site] = "It shows no items any more"
    return found


def mark_gone(store: Store, task: Task, keys: Collection[str]) -> None:
    """A status that a user set stays."""
    sites: dict[int | None, str] = {source.id: source.site for source in store.sources.of_task(task.id)}
    store.results.update_judgements(
        [
            judged._replace(rank=_GONE, reason=f"no longer listed on {sites[judged.source_id]}")
            for judged in store.results.judgements(task.id, keys).values()
            if judged.round != task.round and "status" not in (judged.edits or {})
        ]
    )
