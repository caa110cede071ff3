"""The one way to a web page. Every request on it is checked, paced and limited."""

import re
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import cache
from typing import Self
from urllib.parse import urljoin, urlsplit

import httpcore
import httpx
from w3lib.encoding import html_to_unicode

from bot.extraction.documents import DOCUMENT_TYPES
from bot.extraction.things.domains import domain_of
from bot.priority import CrawlGate
from bot.settings import Settings
from bot.web import robots
from bot.web.access import SiteAccess
from bot.web.addresses import origin_of, request_url, site_of
from bot.web.client import HttpResponse, SiteClient, media_type, user_agent
from bot.web.cookies import CookieStore, DomainCookies
from bot.web.guard import GuardedNetwork, GuardedTransport, Resolver, system_resolver
from bot.web.outcomes import FetchCause, Fetched, FetchFailed
from bot.web.pacing import Turns, TurnTooFarError, retry_after_seconds
from bot.web.request import Request
from bot.web.robots import Robots, RobotsCache
from bot.web.sites import Sites

__all__ = ["FetchCause", "FetchFailed", "Fetched", "Fetcher"]

REDIRECTS = (301, 302, 303, 307, 308)
UNSTATED_RETRY_AFTER = 10  # seconds owed after a 429 that names none
MAX_POSTPONED = 1000
SENT_TO_SIGN_IN = FetchFailed(FetchCause.LOGIN, "redirects to a sign-in page")
ON_ANOTHER_SITE = FetchFailed(FetchCause.UNUSABLE, "it is on a site that the request does not name")

_VALIDATORS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
_SIGN_IN_HOST = re.compile(r"(?:login|signin|sso|auth|accounts)\.[^.]+\.")
_SIGN_IN_PATH = re.compile(
    r"/(?:(?:wp-|user_?)?log[-_]?[io]n|sign[-_]?in|authwall"
    r"|acceder|iniciar?[-_]sesion|anmelden|anmeldung|einloggen|connexion)(?:\.\w+)?(?:[/;]|$)",
    re.IGNORECASE,
)
# These lead to a sign-in, or else only set a cookie and send the visitor back.
_DETOUR_PATH = re.compile(r"/(?:sso|oauth2?|authori[sz]e)(?:\.\w+)?(?:[/;]|$)", re.IGNORECASE)

Hop = Callable[[Request], Awaitable[HttpResponse | FetchFailed]]
_shared_tls = cache(httpx.create_ssl_context)


class Fetcher:
    """Shared by all tasks, so that a site sees one polite visitor."""

    def __init__(
        self,
        settings: Settings,
        *,
        resolver: Resolver = system_resolver,
        network: httpcore.AsyncNetworkBackend | None = None,
        turns: Turns | None = None,
        gate: CrawlGate | None = None,
    ) -> None:
        self._gate = gate or CrawlGate()
        self._network = GuardedNetwork(settings.allow_networks, resolver, network or httpcore.AnyIOBackend())
        self._settings, self._agent, self._tls = settings, user_agent(settings), _shared_tls()
        cookies = CookieStore()
        self._sites = Sites(
            settings.site_delay, settings.sites_at_once, lambda site: self._new_client(cookies.of_site(site)), turns
        )
        self._robots = RobotsCache()
        # Where each chain of redirects stood when it had to wait. Starting over would never pass the first hop.
        self._postponed: OrderedDict[Request, tuple[Request, int]] = OrderedDict()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._sites.close()

    async def fetch(
        self,
        url: str,
        access: SiteAccess | None = None,
        conditions: tuple[tuple[str, str], ...] = (),
        *,
        sites: frozenset[str] | None = None,
    ) -> Fetched | FetchFailed:
        """One try at a page or document. Never raises for network trouble or a malformed address; safe to cancel."""
        limit = self._settings.max_page_bytes
        answer = await self.send(Request(url, limit, access, readable_only=True, sites=sites, headers=conditions))
        if conditions and isinstance(answer, HttpResponse) and answer.status == httpx.codes.NOT_MODIFIED:
            return FetchFailed(FetchCause.UNCHANGED, "not modified")
        return answer if isinstance(answer, FetchFailed) else outcome_of(answer)

    async def send(self, request: Request) -> HttpResponse | FetchFailed:
        """As `fetch`, under the same rules, for content of any type and an answer of any status."""
        address = request_url(request.url)
        if address is None:
            return FetchFailed(FetchCause.UNUSABLE, "not a web address")
        answer = await self._follow(replace(request, url=address), self._page_hop, self._settings.max_redirects)
        if isinstance(answer, HttpResponse) and len(answer.body) > request.max_bytes:
            return FetchFailed(FetchCause.UNUSABLE, f"larger than {request.max_bytes:,} bytes")
        return answer

    async def call(self, request: Request, *, is_invited: bool) -> HttpResponse | FetchFailed:
        """One request to a service: guarded and paced, following no redirect and sharing no cookie with any other.

        robots.txt speaks to crawlers, so it is not asked where a person has chosen this service (`is_invited`).
        """
        if not is_invited:
            rules = await self.rules(request.url)
            if isinstance(rules, FetchFailed):
                return rules
            if not rules.allows(request.url):
                return FetchFailed(FetchCause.FORBIDDEN, "robots.txt forbids it")
        client = self._new_client(DomainCookies())
        with self._sites.using(site_of(request.url)) as site:
            try:
                async with site.pace.turn():
                    answer = await client.send(request)
                    if isinstance(answer, HttpResponse) and (pause := _pause_asked(answer)) is not None:
                        site.pace.hold(pause)
            except TurnTooFarError as turn:
                return FetchFailed(FetchCause.LATER, f"the site's next turn is in {turn.seconds:.0f} s", turn.seconds)
            finally:
                await client.close()
        if isinstance(answer, HttpResponse) and len(answer.body) > request.max_bytes:
            return FetchFailed(FetchCause.UNUSABLE, f"its answer is larger than {request.max_bytes:,} bytes")
        return answer

    async def rules(self, url: str) -> Robots | FetchFailed:
        """The robots.txt that rules over an address. It is shared by all, so it is asked for without any sign-in."""
        origin = origin_of(url)
        if not origin:
            return FetchFailed(FetchCause.UNUSABLE, "not a web address")
        with self._sites.using(site_of(url)) as site:
            async with site.robots_lock:
                rules = self._robots.get(origin) or await self._fetch_robots(origin)
            if isinstance(rules, Robots):
                site.pace.set_crawl_delay(origin, rules.crawl_delay)
            return rules

    async def release(self, site: str) -> None:
        """Closes a site's client, unless another caller is using it. Its pace and robots.txt are remembered."""
        await self._sites.release(site)

    def _new_client(self, cookies: DomainCookies) -> SiteClient:
        return SiteClient(self._settings, self._agent, GuardedTransport(self._network, self._tls), cookies)

    async def _follow(self, start: Request, hop: Hop, max_redirects: int) -> HttpResponse | FetchFailed:
        request, followed = self._postponed.pop(start, (start, 0))
        for redirects in range(followed, max_redirects + 1):
            answer = await hop(request)
            if isinstance(answer, FetchFailed):
                if answer.cause is FetchCause.LATER and redirects:
                    self._postponed[start] = request, redirects
                    if len(self._postponed) > MAX_POSTPONED:
                        self._postponed.popitem(last=False)
                return SENT_TO_SIGN_IN if request.detour_from and answer.cause is FetchCause.FORBIDDEN else answer
            if answer.status not in REDIRECTS:
                return SENT_TO_SIGN_IN if request.detour_from else answer
            following = _redirected(request, answer)
            if isinstance(following, FetchFailed):
                return following
            request = following
        return FetchFailed(FetchCause.UNUSABLE, "too many redirects")

    async def _page_hop(self, request: Request) -> HttpResponse | FetchFailed:
        rules = await self.rules(request.url)
        if isinstance(rules, FetchFailed):
            return rules
        if not rules.allows(request.url):
            return FetchFailed(FetchCause.FORBIDDEN, "robots.txt forbids it")
        return await self._request(request)

    async def _robots_hop(self, request: Request) -> HttpResponse | FetchFailed:
        answer = await self._request(request)
        if isinstance(answer, FetchFailed) and answer.cause is FetchCause.UNUSABLE:
            return replace(answer, cause=FetchCause.DOWN)  # there are rules, and they can't be read
        return answer

    async def _fetch_robots(self, origin: str) -> Robots | FetchFailed:
        request = Request(f"{origin}/robots.txt", robots.MAX_BYTES)
        answer = await self._follow(request, self._robots_hop, robots.MAX_REDIRECTS)
        if isinstance(answer, FetchFailed):
            if answer.cause not in (FetchCause.UNUSABLE, FetchCause.LOGIN):
                return answer
            rules = Robots()  # redirects that lead to no file mean that there is none (RFC 9309, 2.3.1.2)
        elif answer.status >= 500:
            return FetchFailed(FetchCause.DOWN, f"answered {answer.status} for robots.txt")
        else:
            rules = Robots(answer.body)
            # The pages usually redirect to the same place, which need not be asked twice.
            if answer.url == f"{origin_of(answer.url)}/robots.txt":
                self._robots.put(origin_of(answer.url), rules)
        self._robots.put(origin, rules)
        return rules

    async def _request(self, request: Request) -> HttpResponse | FetchFailed:
        with self._sites.using(site_of(request.url)) as site:
            try:
                async with site.pace.turn():
                    await self._gate.wait()
                    client = await self._sites.client(site)
                    answer = await client.send(request)
                    if isinstance(answer, HttpResponse) and (pause := _pause_asked(answer)) is not None:
                        site.pace.hold(pause)
                        detail = f"answered {answer.status} and asked for a pause"
                        return FetchFailed(FetchCause.THROTTLED, detail, max(pause, site.pace.gap))
                    return answer
            except TurnTooFarError as turn:
                return FetchFailed(FetchCause.LATER, f"the site's next turn is in {turn.seconds:.0f} s", turn.seconds)


def outcome_of(answer: HttpResponse) -> Fetched | FetchFailed:
    if not httpx.codes.is_success(answer.status):
        return FetchFailed(_cause(answer.status), f"answered {answer.status}")
    kind = media_type(answer.url, answer.headers)
    stated = ((asking, answer.headers.get(name, "")) for name, asking in _VALIDATORS.items())
    conditions = tuple((asking, value) for asking, value in stated if value and value.isascii())
    if kind in DOCUMENT_TYPES:
        return Fetched(answer.url, "", answer.body, kind, conditions)
    text = html_to_unicode(answer.headers.get("content-type"), answer.body)[1]
    return Fetched(answer.url, text, conditions=conditions)


def is_sign_in(url: str) -> bool:
    parts = urlsplit(url)
    return parts.path != "/robots.txt" and bool(
        _SIGN_IN_HOST.match(parts.netloc) or _SIGN_IN_PATH.search(parts.path) or _DETOUR_PATH.search(parts.path)
    )


def redirect_target(answer: HttpResponse) -> str | FetchFailed:
    target = _location(answer)
    return SENT_TO_SIGN_IN if isinstance(target, str) and is_sign_in(target) else target


def _location(answer: HttpResponse) -> str | FetchFailed:
    location = answer.headers.get("location")
    try:
        target = request_url(urljoin(answer.url, location)) if location else None
    except ValueError:
        target = None
    return target or FetchFailed(FetchCause.UNUSABLE, "redirects to something that is not a web address")


def _redirected(request: Request, answer: HttpResponse) -> Request | FetchFailed:
    """The request that follows a redirect."""
    if isinstance(target := _location(answer), FetchFailed):
        return target
    path, site, home = urlsplit(target).path, site_of(target), request.detour_from
    if _SIGN_IN_PATH.search(path):
        return SENT_TO_SIGN_IN
    if _DETOUR_PATH.search(path):
        home = home or site_of(request.url)
    elif site == home:
        home = ""
    elif not home and is_sign_in(target):
        return SENT_TO_SIGN_IN
    is_own_detour = bool(home) and domain_of(site) == domain_of(home)
    if request.sites is not None and site not in request.sites and not is_own_detour:
        return SENT_TO_SIGN_IN if home else ON_ANOTHER_SITE
    return replace(request.redirected(target, answer.status), detour_from=home)


def _pause_asked(answer: HttpResponse) -> float | None:
    if answer.status not in (429, 503):
        return None
    seconds = retry_after_seconds(answer.headers.get("retry-after", ""), answer.headers.get("date", ""))
    return UNSTATED_RETRY_AFTER if seconds is None and answer.status == 429 else seconds


def _cause(status: int) -> FetchCause:
    if status == 401:
        return FetchCause.LOGIN
    if status in (403, 451):
        return FetchCause.BLOCKED
    if status >= 500:
        return FetchCause.DOWN
    return FetchCause.MISSING if status >= 400 else FetchCause.UNUSABLE
