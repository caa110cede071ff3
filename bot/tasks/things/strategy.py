"""The strategies in which a row is a named thing, known from several pages."""

from bot.tasks.listings.strategy import Listings
from bot.tasks.things.gaps import filling_note
from storage.store import Store
from storage.tables import Task


class OwnRows(Listings):
    """The things come from a user's file, and only their values are looked for."""

    has_sources = False

    def note(self, store: Store, task: Task) -> str:
        return filling_note(store, task)
