"""Deletes the rows and files that have served their purpose. Tasks, cards and unsent messages never do."""

import asyncio
import shutil
from contextlib import suppress
from functools import partial
from pathlib import Path

from bot.agents import programs
from bot.agents.codes import GUESS_WINDOW
from bot.flows.graph import ScheduleStatus
from bot.settings import Settings
from storage.database import Database
from storage.queries.upkeep import PRUNED
from storage.store import Store
from storage.tables import Table

_HOUR, _DAY = 3600, 86_400
_OVER = (ScheduleStatus.PROPOSED, ScheduleStatus.EXPIRED, ScheduleStatus.ENDED, ScheduleStatus.DELETED)


async def prune(settings: Settings, database: Database) -> None:
    """In short transactions, so that nobody waits for it."""
    for table in PRUNED:
        while await database.write(partial(_prune_some, settings, table)):
            pass
    has_erased = await database.write(partial(_forget, settings))
    now, unsent = await database.read(lambda store: (store.now, store.upkeep.unsent_keys()))
    await asyncio.to_thread(_prune_files, settings.home / "files", unsent, now - _HOUR)
    if has_erased:
        await database.compact()


def _prune_some(settings: Settings, table: type[Table], store: Store) -> bool:
    before = store.now - settings.keep_days * _DAY
    return store.upkeep.prune(table, before, unread_platform=programs.PLATFORM, over=_OVER)


def _forget(settings: Settings, store: Store) -> bool:
    store.history.forget(store.now - settings.history_days * _DAY)
    store.edits.forget_uploads((), before=store.now - _DAY)
    store.searches.forget(before=store.now - _DAY)
    store.upkeep.prune_codes(store.now, store.now - GUESS_WINDOW)
    return store.upkeep.complete_erasures(store.now - GUESS_WINDOW)


def _prune_files(folder: Path, unsent: set[str], before: float) -> None:
    """Each folder is named for the message that it belongs to. A crash or an erasure can leave one behind."""
    for left in folder.glob("*"):
        with suppress(OSError):
            if left.stem not in unsent and left.stat().st_mtime < before:
                shutil.rmtree(left)
