"""What all tasks share."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass, field
from typing import TypeVar

from bot.agents.billing import Billing
from bot.agents.secrets import SecretStore
from bot.clock import Clock
from bot.language.lexicon import Lexicon
from bot.model.client import ModelClient
from bot.priority import CrawlGate
from bot.settings import Settings
from bot.tasks.listings.pages.reader_pool import ReaderPool
from bot.web.browser.driver import Browser
from bot.web.fetcher import Fetcher
from bot.web.mail import Mailer
from bot.web.processes.converter import Converter
from bot.web.search import Search
from storage.database import Database

T = TypeVar("T")


@dataclass(frozen=True)
class Tools:
    settings: Settings
    clock: Clock
    database: Database
    lexicon: Lexicon
    secret_store: SecretStore
    fetcher: Fetcher
    browser: Browser
    converter: Converter
    mailer: Mailer
    search: Search
    model: ModelClient
    billing: Billing
    gate: CrawlGate
    readers: Executor  # one thread
    reader_pool: ReaderPool = field(default_factory=ReaderPool)

    async def off_loop(self, work: Callable[[], T]) -> T:
        """For reading and judging, which would stall every chat and fetch."""
        return await asyncio.get_running_loop().run_in_executor(self.readers, work)
