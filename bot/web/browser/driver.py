"""Pages that need JavaScript. Chromium runs their scripts, and the fetcher makes every request."""

import asyncio
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Self

from bot.settings import Settings
from bot.web.access import SiteAccess
from bot.web.browser import chromium
from bot.web.browser.actions import Actions, BrowserViews
from bot.web.browser.script_cache import ScriptCache
from bot.web.client import user_agent
from bot.web.fetcher import FetchCause, Fetched, Fetcher, FetchFailed, outcome_of
from bot.web.request import Request

if TYPE_CHECKING:
    from playwright.async_api import Browser as Process
    from playwright.async_api import Playwright

    from bot.web.browser.relay import Relay

PAGE_SECONDS = 60  # at a request a second, a page's scripts take a while
GRACE_SECONDS = 10  # for a page to hand over its content, and again to close
START_SECONDS = 60
REST_SECONDS = 300  # after a start that failed

_NO_START = (
    "Chromium could not be started. Check that it runs for this user, with its sandbox, "
    "or set SPADEWORK_CHROMIUM to one that does."
)


class Browser:
    """Shared by all tasks. Chromium starts with the first page, and again after a crash."""

    def __init__(self, settings: Settings, fetcher: Fetcher) -> None:
        self._settings, self._fetcher = settings, fetcher
        self._slots = asyncio.Semaphore(settings.browser_pages)
        self._starting = asyncio.Lock()
        self._scripts = ScriptCache()
        self._driver: Playwright | None = None
        self._process: Process | None = None
        self._rests_until = 0.0

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._stop()

    @property
    def missing(self) -> str | None:
        """Why no browser can be used, and how to get one."""
        return _NO_START if time.monotonic() < self._rests_until else chromium.why_missing(self._settings)

    async def render(
        self, url: str, access: SiteAccess | None = None, sites: frozenset[str] | None = None
    ) -> Fetched | FetchFailed:
        """As `Fetcher.fetch`, with the page as its scripts leave it."""
        views = await self.act(url, access, sites, Actions())
        return views if isinstance(views, FetchFailed) else views.pages[-1]

    async def act(
        self, url: str, access: SiteAccess | None, sites: frozenset[str] | None, actions: Actions
    ) -> BrowserViews | FetchFailed:
        """As `render`, with the page's controls worked."""
        if reason := self.missing:
            return FetchFailed(FetchCause.UNUSABLE, reason)
        from bot.web.browser.relay import Relay

        answer = await self._fetcher.send(
            Request(url, self._settings.max_page_bytes, access, readable_only=True, sites=sites)
        )
        if isinstance(answer, FetchFailed):
            return answer
        plain = outcome_of(answer)
        if isinstance(plain, FetchFailed):
            return plain
        if plain.document is not None:
            return BrowserViews([plain])
        async with self._slots:
            process = await self._running()
            if process is None:
                return FetchFailed(FetchCause.UNUSABLE, _NO_START)
            relay = Relay(self._fetcher, self._scripts, answer, access, self._settings.max_page_bytes, sites)
            return await self._visit(process, relay, answer.url, actions)

    async def _visit(
        self, process: "Process", relay: "Relay", url: str, actions: Actions
    ) -> BrowserViews | FetchFailed:
        from bot.web.browser.renderer import rendered

        context = None
        try:
            async with asyncio.timeout(PAGE_SECONDS + GRACE_SECONDS):
                context = await process.new_context(
                    user_agent=user_agent(self._settings).decode(), service_workers="block", accept_downloads=False
                )
                return await rendered(context, relay, url, actions, PAGE_SECONDS, self._settings.max_page_bytes)
        except Exception as error:  # Playwright raises a bare Exception when its driver dies
            if context is None:
                self._discard(process)
            elif isinstance(error, TimeoutError):
                return FetchFailed(FetchCause.UNUSABLE, f"its scripts did not finish in {PAGE_SECONDS:g} s")
            return relay.verdict or FetchFailed(FetchCause.DOWN, "the browser crashed on it")
        finally:
            await relay.close()
            try:
                if context:
                    await asyncio.wait_for(context.close(), GRACE_SECONDS)
            except Exception:
                self._discard(process)

    def _discard(self, process: "Process") -> None:
        if self._process is process:
            self._process = None  # the next page stops what is left of it

    async def _running(self) -> "Process | None":
        from playwright.async_api import Error, async_playwright

        async with self._starting:
            if self._process and self._process.is_connected():
                return self._process
            await self._stop()
            if self.missing:
                return None
            try:
                self._driver = await async_playwright().start()
                self._process = await self._driver.chromium.launch(
                    executable_path=chromium.find_chromium(self._settings),
                    args=chromium.ARGUMENTS,
                    env=chromium.environment(),
                    chromium_sandbox=chromium.can_be_sandboxed(),
                    timeout=START_SECONDS * 1000,
                    handle_sigint=False,
                )
            except (Error, OSError):
                self._rests_until = time.monotonic() + REST_SECONDS
                await self._stop()
            return self._process

    async def _stop(self) -> None:
        driver, self._driver, self._process = self._driver, None, None
        if driver:
            with suppress(Exception):
                await asyncio.wait_for(driver.stop(), GRACE_SECONDS)  # it takes its Chromium with it
