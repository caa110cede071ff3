"""How a task comes by its results. The pass loop and the lifecycle work on a task only through this."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from bot.language.lexicon import Lexicon
from bot.settings import Settings
from bot.tasks.pause_rules import Stop
from bot.tasks.state import PassClaim
from bot.tasks.tools import Tools
from bot.web.search import SearchFault
from storage.store import Store
from storage.tables import StoredAgent, Task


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
    def post_summary(self, store: Store, settings: Settings, task: Task) -> None: ...
