"""Answers one page's requests from the fetcher. None is ever handed on to Chromium's own network code."""

import asyncio
import json
import re
import time
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import replace

from playwright.async_api import Error, Frame, Page, Route
from playwright.async_api import Request as Asked

from bot.web.access import SiteAccess
from bot.web.addresses import origin_of, request_url, site_of
from bot.web.browser.script_cache import ScriptCache
from bot.web.client import HttpResponse
from bot.web.fetcher import ON_ANOTHER_SITE, SENT_TO_SIGN_IN, FetchCause, Fetcher, FetchFailed, is_sign_in, outcome_of
from bot.web.request import Request

MAX_REQUESTS = 100
MAX_REPEATS = 3  # of one request; more is polling
MAX_PAGES_OF_BYTES = 5  # all answers together, in multiples of the limit for one
MAX_POST_BYTES = 100_000

_DATA = ("xhr", "fetch")
_METHODS = {"document": ("GET",), "script": ("GET",)} | dict.fromkeys(_DATA, ("GET", "POST"))
_OWN_HEADERS = re.compile(
    r"host|user-agent|accept-encoding|content-length|transfer-encoding|connection|range|(?::|sec-|if-|proxy-|upgrade).*"
)
_PLAIN_POST = re.compile(r"$|text/plain|application/x-www-form-urlencoded|multipart/form-data", re.IGNORECASE)
_ALLOW_ORIGIN = "access-control-allow-origin"


class Relay:
    def __init__(
        self,
        fetcher: Fetcher,
        scripts: ScriptCache,
        first: HttpResponse,
        access: SiteAccess | None,
        max_bytes: int,
        sites: frozenset[str] | None,
    ) -> None:
        """With `sites`, the page may not move on to any other."""
        self._sites = sites
        self._fetcher, self._scripts, self._access, self._max_bytes = fetcher, scripts, access, max_bytes
        self._site = site_of(first.url)
        self._held = {first.url: first}  # pages that were fetched before the browser asked for them
        self._asked: Counter[tuple[str, bytes]] = Counter()
        self._bytes_left = MAX_PAGES_OF_BYTES * max_bytes
        # A page asks for dozens of files at once, which would overrun the fetcher's wait for a turn.
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._pending: set[asyncio.Task[None]] = set()
        self._last_busy = time.monotonic()
        self._closed = False
        self.verdict: FetchFailed | None = None  # what ends the visit, whatever is shown
        self.loss: FetchFailed | None = None  # what explains a page that stays empty
        self.losses = 0  # requests of its scripts for data on its own site that failed

    @property
    def quiet_seconds(self) -> float:
        return 0 if self._pending else time.monotonic() - self._last_busy

    @property
    def is_waiting(self) -> bool:
        return bool(self._pending)

    def take(self, page: Page, route: Route) -> None:
        if not self._closed:
            task = asyncio.create_task(self._serve(page, route))
            self._pending.add(task)
            task.add_done_callback(self._pending.discard)

    async def close(self) -> None:
        self._closed = True
        for task in self._pending:
            task.cancel()
        await asyncio.gather(*self._pending, return_exceptions=True)

    async def _serve(self, page: Page, route: Route) -> None:
        asked = route.request
        with suppress(Error):  # the page may have moved on
            if asked.resource_type == "stylesheet":
                await route.fulfill(content_type="text/css", body="")  # many apps stop at a style that fails
            elif (request := await self._request_for(page, asked)) and (answer := await self._answer(asked, request)):
                await _deliver(route, request, answer, self._held)
                self._last_busy = time.monotonic()
            else:
                self.losses += asked.resource_type in _DATA and site_of(asked.url) == self._site
                await route.abort("aborted")

    async def _request_for(self, page: Page, asked: Asked) -> Request | None:
        url, body = request_url(asked.url), asked.post_data_buffer or b""
        if not url or asked.method not in _METHODS.get(asked.resource_type, ()) or len(body) > MAX_POST_BYTES:
            return None
        try:
            frame = asked.frame
        except Error:  # a new window has none yet
            return None
        if frame.page is not page or self._asked[url, body] >= MAX_REPEATS:
            return None
        self._asked[url, body] += 1
        headers = tuple(pair for pair in (await asked.all_headers()).items() if not _OWN_HEADERS.fullmatch(pair[0]))
        asker = frame.parent_frame or frame if asked.is_navigation_request() else frame
        withheld = not self._is_signed_in(asker)
        return Request(url, self._max_bytes, self._access, withheld, method=asked.method, headers=headers, body=body)

    def _is_signed_in(self, frame: Frame) -> bool:
        """Another site's page or frame can't borrow the sign-in."""
        covered = self._access is not None and self._access.covers(frame.url)
        return covered and (frame.parent_frame is None or self._is_signed_in(frame.parent_frame))

    async def _answer(self, asked: Asked, request: Request) -> HttpResponse | None:
        is_script = asked.resource_type == "script"
        if asked.is_navigation_request() and request.url in self._held:
            return self._held.pop(request.url)
        if is_script and (kept := self._scripts.get(request)):
            self._asked[request.url, b""] -= 1
            return kept
        moves_on = asked.is_navigation_request() and asked.frame.parent_frame is None
        answer = await (self._move_on(request) if moves_on else self._send(request))
        if isinstance(answer, FetchFailed):
            self._note(request, answer, moves_on=moves_on)
            return None
        if answer.status >= 300 and isinstance(failure := outcome_of(answer), FetchFailed):
            self.losses += asked.resource_type in _DATA and site_of(request.url) == self._site
            self._note(request, failure, moves_on=moves_on)
        elif is_script:
            self._scripts.put(request, answer)
        # Chromium takes a relayed answer for that of the address it asked, and would let the page read it.
        strayed = origin_of(answer.url) != origin_of(request.url)
        shared = answer.headers.get(_ALLOW_ORIGIN) in ("*", origin_of(asked.frame.url))
        return (
            None
            if answer.status in range(300, 400) or (strayed and asked.resource_type in _DATA and not shared)
            else answer
        )

    async def _move_on(self, request: Request) -> HttpResponse | FetchFailed:
        if is_sign_in(request.url):
            return SENT_TO_SIGN_IN
        if self._sites and site_of(request.url) not in self._sites:
            return ON_ANOTHER_SITE
        return await self._send(replace(request, sites=self._sites))

    async def _send(self, request: Request) -> HttpResponse | FetchFailed:
        if self._asked.total() > MAX_REQUESTS + 1:  # the page itself is not counted
            return FetchFailed(FetchCause.UNUSABLE, f"more than {MAX_REQUESTS} requests")
        async with self._turns[site_of(request.url)]:
            if self._bytes_left <= 0:
                return FetchFailed(FetchCause.UNUSABLE, f"more than {MAX_PAGES_OF_BYTES * self._max_bytes:,} bytes")
            if not await self._may_post(request):
                return FetchFailed(FetchCause.BLOCKED, "another site does not take its requests")
            answer = await self._fetcher.send(request)
        self._bytes_left -= len(answer.body) if isinstance(answer, HttpResponse) else 0
        return answer

    async def _may_post(self, request: Request) -> bool:
        """The preflight of CORS, which Playwright would grant by itself."""
        headers = dict(request.headers)
        origin = headers.get("origin", "null")
        is_plain = _PLAIN_POST.match(headers.get("content-type", ""))
        if request.method != "POST" or origin == origin_of(request.url) or is_plain:
            return True
        asking = {
            "origin": origin,
            "access-control-request-method": "POST",
            "access-control-request-headers": "content-type",
        }
        preflight = replace(request, method="OPTIONS", withheld=True, headers=tuple(asking.items()), body=b"")
        answer = await self._fetcher.send(preflight)
        return isinstance(answer, HttpResponse) and answer.headers.get(_ALLOW_ORIGIN) in ("*", origin)

    def _note(self, request: Request, failure: FetchFailed, *, moves_on: bool) -> None:
        at_home = site_of(request.url) == self._site
        if moves_on or (at_home and failure.cause in (FetchCause.THROTTLED, FetchCause.LATER)):
            self.verdict = self.verdict or failure
        elif at_home and not self.loss:
            self.loss = replace(failure, detail=f"what its scripts asked for failed: {failure.detail}")


async def _deliver(route: Route, request: Request, answer: HttpResponse, held: dict[str, HttpResponse]) -> None:
    if route.request.is_navigation_request() and answer.url != request.url:
        # Chromium would follow a real redirect by itself. This way, the page still gets its true address.
        held[answer.url] = answer
        target = json.dumps(answer.url).replace("<", "\\u003c")
        await route.fulfill(content_type="text/html", body=f"<script>location.replace({target})</script>")
        return
    # Where the header is missing, Playwright allows every origin.
    headers = {_ALLOW_ORIGIN: "none"}
    headers |= {name: value for name, value in answer.headers.items() if name.startswith("access-control-")}
    headers["content-type"] = answer.headers.get(
        "content-type", "text/html" if route.request.is_navigation_request() else ""
    )
    # The fetcher keeps the cookies. Scripts get those that they may read, such as a CSRF token.
    cookies = [line for line in answer.headers.get_list("set-cookie") if "httponly" not in line.lower()]
    if cookies and origin_of(answer.url) == origin_of(request.url):
        headers["set-cookie"] = "\n".join(cookies)
    await route.fulfill(status=answer.status, headers=headers, body=answer.body)
