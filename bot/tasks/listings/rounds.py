"""Has a finished task read its known sources again."""

from bot.settings import Settings
from bot.tasks import lifecycle, sources
from bot.tasks.listings.frontier import VisitRole
from storage.store import Store
from storage.tables import Task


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
            sources.start_over(store, source, store.watches.visited(source.id, VisitRole.ENTRY) or [source.url])


def has_only_banned_sites(store: Store, task: Task) -> bool:
    sites = {source.site for source in store.sources.of_task(task.id)}
    return bool(sites) and sites.issubset(store.sources.barred(task))
