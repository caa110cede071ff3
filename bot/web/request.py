"""What is asked of a site, and what is left of it after a redirect."""

from dataclasses import dataclass, field, replace
from typing import Self

from bot.web.access import SiteAccess
from bot.web.addresses import origin_of, site_of


@dataclass(frozen=True, slots=True)
class Request:
    url: str
    max_bytes: int
    access: SiteAccess | None = None  # whose cookies these are, even where the sign-in itself is not sent
    withheld: bool = False
    readable_only: bool = False  # the body is wanted only if it is a page or a document
    error_body: bool = False  # the body is wanted whatever the status
    sites: frozenset[str] | None = None  # the only ones to which it may be redirected
    detour_from: str = ""  # the site to which its redirects must return, or else they led to a sign-in
    method: str = "GET"
    headers: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    body: bytes = field(default=b"", repr=False)

    @property
    def sign_in(self) -> SiteAccess | None:
        return self.access if self.access and not self.withheld and self.access.covers(self.url) else None

    def redirected(self, target: str, status: int) -> Self:
        """Once a chain has left its site or dropped https, nothing secret is sent, even if it comes back."""
        downgraded = self.url.startswith("https:") and not target.startswith("https:")
        strayed = downgraded or site_of(target) != site_of(self.url)
        request = replace(self, url=target, withheld=self.withheld or strayed)
        if origin_of(target) != origin_of(self.url):
            request = replace(request, headers=())
        if self.method == "POST" and (strayed or status not in (307, 308)):
            request = replace(request, method="GET", body=b"")
        return request
