"""The addresses that a site lists in its sitemaps."""

import asyncio
import heapq
import html
import re
import zlib
from collections.abc import Callable
from itertools import islice
from urllib.parse import urljoin

from w3lib.encoding import html_to_unicode

from bot.web.access import SiteAccess
from bot.web.addresses import clean_url, origin_of, site_of
from bot.web.fetcher import FetchCause, Fetcher, FetchFailed
from bot.web.request import Request

MAX_FILES = 12
MAX_DEPTH = 3  # an index, an index in it, and a sitemap
MAX_FILE_BYTES = 50 * 2**20  # this and the next are the protocol's own limits
MAX_FILE_ENTRIES = 50_000
MAX_BYTES = 100 * 2**20
MAX_ADDRESSES = 100_000

# Patterns in place of an XML parser: no entity is ever expanded, and a broken file still gives what it has.
_ROOT = re.compile(r"<(\w{1,20}:|)(urlset|sitemapindex)\b")
_LOCATION = r"<{prefix}loc>\s{{0,200}}(?:<!\[CDATA\[([^<>]{{1,2048}})\]\]>|([^<]{{1,2048}})<)"
_REFERENCE = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[0-9a-fA-F]{1,6});")
_PLAIN_LINE = re.compile(r"^https?://\S+", re.MULTILINE)
_GZIP_MARK = b"\x1f\x8b"


async def sitemap_urls(
    fetcher: Fetcher,
    url: str,
    *,
    limit: int,
    prefer: Callable[[str], int],
    access: SiteAccess | None = None,
    hosts: frozenset[str] | None = None,
) -> list[str]:
    """Up to `limit` addresses on the site of `url`, highest `prefer` first. Empty if no sitemap could be read.

    `prefer` also orders the sitemaps of an index, and is called off the event loop. With `hosts`, no other is asked.
    """
    rules = await fetcher.rules(url)
    if isinstance(rules, FetchFailed) or limit <= 0:
        return []
    usual = f"{origin_of(url)}/sitemap.xml"
    # robots.txt may name a sitemap on any host. Its pages must still be on this site.
    named = await asyncio.to_thread(_ranked, rules.sitemaps, usual, set(hosts) if hosts else None, prefer)
    waiting = [(score, 1, address) for address, score in named.items()]
    opened: set[str] = set()
    pages: dict[str, int] = {}
    bytes_left = MAX_BYTES
    while len(opened) < MAX_FILES and bytes_left > 0 and len(pages) < MAX_ADDRESSES:
        waiting = [entry for entry in waiting if entry[2] not in opened]
        if not waiting and (pages or usual in opened):
            break
        _, depth, address = max(waiting, key=lambda entry: entry[0], default=(0, 1, usual))
        opened.add(address)
        room = min(bytes_left, MAX_FILE_BYTES)
        answer = await fetcher.send(Request(address, room, access, sites=hosts))
        if isinstance(answer, FetchFailed):
            if answer.cause in (FetchCause.THROTTLED, FetchCause.LATER):
                break
            bytes_left -= room if answer.cause is FetchCause.UNUSABLE else 0  # it may have been read up to the limit
            continue
        size, is_index, entries = await asyncio.to_thread(_read, answer.body, room)
        bytes_left -= size
        sites = {site_of(url), site_of(address if is_index else url)}
        found = await asyncio.to_thread(_ranked, entries, address, sites, prefer)
        if not is_index:
            pages |= found
        elif depth < MAX_DEPTH:
            waiting += [(score, depth + 1, child) for child, score in found.items()]
    return heapq.nlargest(limit, pages, key=pages.__getitem__)


def _read(body: bytes, max_bytes: int) -> tuple[int, bool, list[str]]:
    """A file's unpacked size, whether it is an index, and its entries."""
    if body.startswith(_GZIP_MARK):
        try:
            body = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(body, max_bytes)
        except zlib.error:
            return len(body), False, []
    text = html_to_unicode(None, body)[1]
    if root := _ROOT.search(text):
        # Only the root's own prefix counts: `image:loc` is a picture.
        locations = re.finditer(_LOCATION.format(prefix=root[1]), text)
        entries = (found[1] or _REFERENCE.sub(lambda name: html.unescape(name[0]), found[2]) for found in locations)
    else:
        entries = (found[0] for found in _PLAIN_LINE.finditer("" if text.lstrip().startswith("<") else text))
    return len(body), bool(root and root[2] == "sitemapindex"), list(islice(entries, MAX_FILE_ENTRIES))


def _ranked(entries: list[str], base: str, sites: set[str] | None, prefer: Callable[[str], int]) -> dict[str, int]:
    scores = {}
    for entry in map(str.strip, entries):
        try:
            address = clean_url(urljoin(base, entry) if entry.startswith("/") else entry)
        except ValueError:
            continue
        if address and (sites is None or site_of(address) in sites):
            scores[address] = prefer(address)
    return scores
