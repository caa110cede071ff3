"""Cookies, shared by the sites of one domain as in a browser, and kept apart for each sign-in."""

from collections import OrderedDict
from weakref import WeakValueDictionary

import httpx

from bot.extraction.things.domains import domain_of
from bot.web.access import SiteAccess
from bot.web.request import Request

MAX_COOKIES = 100
MAX_JARS = 32
# Cookies are bytes, in no stated charset. This one gives each byte back as it came, whereas Latin-1 would read the
# end of a UTF-8 "à" as a space, which the jar strips.
_BYTES_AS_TEXT = "cp437"


class DomainCookies:
    def __init__(self) -> None:
        self._jars: OrderedDict[tuple[SiteAccess | None, bool], httpx.Cookies] = OrderedDict()

    def add_to(self, outgoing: httpx.Request, request: Request) -> None:
        """A cookie that the site has set replaces a given one of that name, since it may be a renewed session."""
        outgoing.headers.encoding = _BYTES_AS_TEXT
        given = outgoing.headers.get_list("cookie")
        outgoing.headers.pop("cookie", None)
        if jar := self._jars.get(_owner(request)):
            jar.set_cookie_header(outgoing)
        if joined := _joined([outgoing.headers.get("cookie", ""), *given]):
            outgoing.headers["Cookie"] = joined

    def take_from(self, response: httpx.Response, outgoing: httpx.Request, request: Request) -> None:
        if "set-cookie" not in response.headers:
            return
        jar = self._jars.setdefault(_owner(request), httpx.Cookies())
        self._jars.move_to_end(_owner(request))
        if len(self._jars) > MAX_JARS:
            self._jars.popitem(last=False)
        if len(jar) > MAX_COOKIES:
            jar.clear()
        as_sent = httpx.Response(response.status_code, headers=response.headers.raw, request=outgoing)
        as_sent.headers.encoding = _BYTES_AS_TEXT
        jar.extract_cookies(as_sent)


class CookieStore:
    """A domain's cookies last while the client of one of its sites holds them."""

    def __init__(self) -> None:
        self._domains: WeakValueDictionary[str, DomainCookies] = WeakValueDictionary()

    def of_site(self, site: str) -> DomainCookies:
        return self._domains.setdefault(domain_of(site), DomainCookies())


def _owner(request: Request) -> tuple[SiteAccess | None, bool]:
    """What a sign-in earned is as secret as the sign-in, so it goes only where that goes."""
    return request.access, request.sign_in is not None


def _joined(cookie_headers: list[str]) -> str:
    """The first header to name a cookie wins."""
    kept: list[str] = []
    for header in cookie_headers:
        named = {pair.partition("=")[0] for pair in kept}
        pairs = (pair.strip(" \t") for pair in header.split(";"))
        kept += [pair for pair in pairs if pair and pair.partition("=")[0] not in named]
    return "; ".join(kept)
