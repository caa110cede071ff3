"""The strategies in which a row is a named thing, known from several pages."""

from datetime import date

from bot.notebook.sightings import realm_of
from bot.tasks.listings.pages.page_loader import Inspector
from bot.tasks.listings.strategy import ListingsStrategy
from bot.tasks.state import brief_of
from bot.tasks.things.candidates import CandidateFinder
from bot.tasks.things.needs import sought_in
from bot.tasks.tools import Tools
from storage.tables import Task


class ThingsStrategy(ListingsStrategy):
    """Organisations, events and programmes. They come from lists too, but also from articles and their own sites."""

    rows_have_sites = True

    def inspector(self, tools: Tools, task: Task, today: date) -> Inspector | None:
        brief = brief_of(task)
        sought = sought_in(brief, tools.lexicon)
        return CandidateFinder(tools, brief, sought, realm_of(task), today) if sought else None


class OwnRowsStrategy(ListingsStrategy):
    """The things come from a user's file, and only their values are looked for."""

    rows_have_sites = True
