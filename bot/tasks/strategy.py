"""How a task comes by its results. The pass loop, the lifecycle and the commands know a task only through this."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from bot.language.lexicon import Lexicon, load_lexicon
from bot.settings import Settings
from bot.tasks.pause_rules import Stop
from bot.tasks.state import PassClaim, Recipe, brief_of
from bot.tasks.tools import Tools
from bot.web.search import SearchFault
from storage.store import Store
from storage.tables import StoredAgent, Task

_built_in_words = cache(load_lexicon)


@dataclass
class PassOutcome:
    """Filled in as a pass goes, so that one which fails still tells how far it came."""

    is_searched_out: bool = False
    search_outage: SearchFault | None = None
    owes_more: bool = False  # work that no source's due time shows
    stop: Stop | None = None


class WorkLeft(NamedTuple):
    is_searched_out: bool
    due_times: Collection[float]  # of the pages or sources still to be read
    owes_more: bool


class Strategy(ABC):
    has_rows: bool  # else it has findings, and delivers a document
    has_sources: bool  # its results come from sites that it found or was given
    file_format: str

    @property
    def can_be_watched(self) -> bool:
        return self.has_rows and self.has_sources

    @abstractmethod
    def start(self, store: Store, settings: Settings, lexicon: Lexicon, task: Task) -> None:
        """Store what a new task needs before its first pass."""

    @abstractmethod
    def go_further(self, store: Store, settings: Settings, task: Task) -> None:
        """Give a finished task more to do."""

    @abstractmethod
    async def work(self, tools: Tools, claim: PassClaim, task: Task, agent: StoredAgent, outcome: PassOutcome) -> None:
        """One pass. Raises `CapReached`; or `Overtaken` or `NotebookFull`, perhaps inside an exception group."""

    @abstractmethod
    def work_left(self, store: Store, settings: Settings, task: Task, outcome: PassOutcome) -> WorkLeft: ...

    @abstractmethod
    def note(self, store: Store, task: Task) -> str:
        """The line that a pass leaves for the next. It must change whenever a pass gets anywhere."""

    @abstractmethod
    def results_line(self, store: Store, task: Task) -> str: ...

    @abstractmethod
    def post_summary(self, store: Store, settings: Settings, task: Task) -> None: ...


def strategy_of(task: Task) -> Strategy:
    # Imported here, since the strategies report their progress through modules that call this function.
    from bot.tasks.listings.strategy import ListingsStrategy
    from bot.tasks.research.strategy import ResearchStrategy
    from bot.tasks.things.needs import sought_in
    from bot.tasks.things.strategy import OwnRowsStrategy, ThingsStrategy

    if task.recipe == Recipe.RESEARCH:
        return ResearchStrategy()
    if (brief := brief_of(task)).own_rows:
        return OwnRowsStrategy()
    return ThingsStrategy() if sought_in(brief, _built_in_words()) else ListingsStrategy()
