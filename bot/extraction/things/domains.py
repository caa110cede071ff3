"""Which addresses belong to one owner, and how well an address fits a name."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from bot.extraction.scene import host_of

if TYPE_CHECKING:
    from tldextract import TLDExtract

# Hosts that give each owner a subdomain, and that the public suffix list lacks.
_SHARED_BY_NAME = frozenset(
    {"wordpress.com", "weebly.com", "squarespace.com", "jimdofree.com", "jimdosite.com", "jimdo.com", "business.site"}
    | {"godaddysites.com", "tumblr.com", "substack.com", "webnode.com", "site123.me", "strikingly.com", "over-blog.com"}
)
SOCIAL_HOSTS = {
    "facebook": ("facebook.com", "fb.com"),
    "instagram": ("instagram.com",),
    "linkedin": ("linkedin.com",),
    "twitter": ("twitter.com", "x.com"),
    "youtube": ("youtube.com",),
    "tiktok": ("tiktok.com",),
    "bluesky": ("bsky.app",),
}
# Hosts that give each owner a path, with the number of its steps.
_SHARED_BY_PATH = {"sites.google.com": 2, "linkedin.com": 2, "youtube.com": 2, "bsky.app": 2, "pitchero.com": 2}
_SHARED_BY_PATH |= dict.fromkeys(["facebook.com", "fb.com", "instagram.com", "twitter.com", "x.com", "tiktok.com"], 1)
_SHARED_BY_PATH |= dict.fromkeys(["linktr.ee", "meetup.com", "medium.com", "github.com", "wixsite.com"], 1)
_OWN_PATH = re.compile(r"(?:/[^/]+)?/(?:~[^/]+|[a-z-]*(?:19|20)\d\d)(?=/(?!\d)|$)", re.IGNORECASE)
_FRONT = re.compile(r"/?(?:[a-z]{2}(?:-[a-z]{2})?/+)?(?:(?:index|home|default)(?:\.\w+)?/*)?", re.IGNORECASE)
_VANITY_ENDINGS = frozenset({"io", "co", "ai", "me", "tv", "ly", "fm", "to", "cc", "gg", "sh", "so", "eu", "ws", "am"})
_SHORTEST_WORD = 3


@cache
def _suffixes() -> "TLDExtract":
    from tldextract import TLDExtract  # it takes long to import, and most tasks never need it

    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)


@lru_cache(maxsize=4096)
def domain_of(host: str) -> str:
    """The registrable domain, or the owner's subdomain of a shared host. A bare address keeps its port."""
    parts = _suffixes()(host)
    if parts.ipv4 or parts.ipv6 or "." not in host:
        return host
    labels = host.partition(":")[0].split(".")
    kept = len(parts.suffix.split(".")) + 1  # an unlisted ending counts as one label
    return ".".join(labels[-kept - (".".join(labels[-kept:]) in _SHARED_BY_NAME) :])


def owner_of(url: str) -> str:
    """Equal for all the addresses of one owner."""
    return domain_of(host_of(url)) + _shared_path(url).lower()


def home_of(url: str) -> str:
    """The front page of the site that an address is on. An edition, as in "/2027/", is a site of its own."""
    parts = urlsplit(url)
    own = _OWN_PATH.match(parts.path)
    return f"{parts.scheme}://{parts.netloc}{_shared_path(url) or (own[0] if own else '')}/"


def folder_of(url: str) -> str | None:
    """The topmost folder that an address lies in."""
    parts = urlsplit(url)
    first, slash, _ = parts.path[1:].partition("/")
    return f"{parts.scheme}://{parts.netloc}/{first}/" if first and slash else None


def is_front_page(url: str) -> bool:
    """Also in one of a site's languages, as "/en/" is."""
    parts = urlsplit(url)
    rest = f"{parts.path}/".removeprefix(urlsplit(home_of(url)).path)
    return _FRONT.fullmatch(rest) is not None and not parts.query


def network_of(url: str) -> str | None:
    domain = domain_of(host_of(url))
    return next((network for network, hosts in SOCIAL_HOSTS.items() if domain in hosts), None)


def country_of(host: str) -> str | None:
    """The code of the country whose ending it has."""
    ending = host.partition(":")[0].rpartition(".")[2].lower()
    if len(ending) != 2 or not ending.isalpha() or ending in _VANITY_ENDINGS:
        return None
    return "GB" if ending == "uk" else ending.upper()


def label_of(url: str) -> str:
    """The letters by which an address names its owner."""
    owner = owner_of(url)
    return re.sub(r"[^a-z0-9]", "", owner.rpartition("/")[2] if "/" in owner else owner.partition(".")[0])


def likeness(words: Sequence[str], url: str) -> float:
    """From 0 to 1: how much of an address's label these words, or their initials, make up."""
    label = label_of(url)
    if not label or label.isdigit():
        return 0
    if len(words) >= _SHORTEST_WORD and "".join(word[0] for word in words) == label:
        return 1
    rest = label
    for word in sorted(words, key=len, reverse=True):
        if len(word) >= _SHORTEST_WORD or rest.startswith(word):
            rest = rest.replace(word, "", 1)
    return 1 - len(rest) / len(label)


def _shared_path(url: str) -> str:
    host = host_of(url).partition(":")[0]
    steps = _SHARED_BY_PATH.get(host) or _SHARED_BY_PATH.get(host.partition(".")[2], 0)
    path = url.partition("//")[2].partition("?")[0].split("/")[1:]
    return "".join(f"/{step}" for step in path[:steps] if step)
