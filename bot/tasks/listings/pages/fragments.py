"""Makes a page of what a "load more" address answers: a piece of HTML, or JSON with items or HTML in it. Pure."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from html import escape
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from bot.extraction.navigation import Control, Navigation
from bot.extraction.page import Page, Record
from bot.extraction.scene import absolute
from bot.tasks.listings.trail import ListPage

_WHOLE_PAGE = re.compile(r"<(?:html|body)[\s>]", re.IGNORECASE)
_TAG = re.compile(r"<[a-zA-Z][^<>]*>")
_NOT_LETTERS = re.compile("[^a-z]")
_NEXT = re.compile(r"next(?:page)?(?:url|link|href|uri|cursor|token|offset|number)?|(?:end)?cursor|after|moreurl")
_HAS_MORE = re.compile(r"has(?:more|next)\w*|more|moreresults")
_TOTAL = re.compile(r"total(?:count|items|results|hits|records)?|found|nbhits")
_PAGE = re.compile(r"p|pg|pn|pag\w{0,8}(?<!size)|seite", re.IGNORECASE)
_OFFSET = re.compile(r"offset|start|skip|from", re.IGNORECASE)
_CURSOR = re.compile(r"cursor|after|\w*token", re.IGNORECASE)
_MOST_DEPTH = 3
_UNLIKE_SIZE = 20  # times the usual value


@dataclass(frozen=True)
class Fragment:
    html: str
    url: str  # that answered
    is_empty: bool = False
    is_whole_page: bool = False
    has_more: bool | None = None  # as its JSON says
    next_url: str | None = None
    total: int | None = None

    def completed(self, page: Page, list_page: ListPage) -> Page:
        """The page that was read from it, with the way on that it gives."""
        if self.is_whole_page:
            return page
        shown = page.navigation.control
        url = self.next_url or (shown and shown.url) or page.next_url
        control = Control("Load more", url)
        if not url:
            guess = _stepped(self.url, len(page.records))
            control = Control("Load more", guess, is_guessed=not self.has_more)
        is_last = self.has_more is False or not (control.url or self.has_more)
        return replace(
            page,
            kind="list" if page.records else "other",
            records=[_with_units(record, list_page) for record in page.records],
            next_url=None,
            obstacle=None,
            stated_total=self.total,
            navigation=Navigation(
                control=None if is_last else control, says_empty=self.is_empty or page.navigation.says_empty
            ),
        )


def fragment_of(text: str, url: str, page: ListPage) -> Fragment:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        if _WHOLE_PAGE.search(text):
            return Fragment(text, url, is_whole_page=True)
        return Fragment(_framed(text, page), url, is_empty=not text.strip())
    fields = list(_fields(data))
    texts = [value for _, value in [("", data), *fields] if isinstance(value, str)]
    arrays = [value for _, value in [("", data), *fields] if isinstance(value, list)]
    texts += ["".join(array) for array in arrays if all(isinstance(member, str) for member in array)]
    body = max((each for each in texts if _TAG.search(each)), key=len, default="")
    if any(isinstance(member, dict) for array in arrays for member in array[:1]):
        script = json.dumps(data, indent=1).replace("<", "\\u003c")
        body += f'<script type="application/json">{script}</script>'
    is_empty = not body and (not data or [] in arrays or ("html", "") in fields)
    total = next((value for key, value in fields if _TOTAL.fullmatch(key) and type(value) is int), None)
    has_more, next_url = _way_on(fields, url)
    return Fragment(_framed(body, page), url, is_empty, has_more=has_more, next_url=next_url, total=total)


def _with_units(record: Record, page: ListPage) -> Record:
    """Data leaves the unit to the script that shows it like the page's own items, unless it is in cents or the like."""
    cells = dict(record.cells)
    for name, measure in page.measures.items():
        cell = cells.get(name)
        if cell and not cell.unit and not isinstance(cell.value, str):
            is_alike = measure.usual / _UNLIKE_SIZE < cell.value < measure.usual * _UNLIKE_SIZE
            cells[name] = replace(cell, unit=measure.unit, per=measure.per) if is_alike else cell
    return replace(record, cells=cells)


def _fields(data: Any, depth: int = _MOST_DEPTH) -> Iterator[tuple[str, Any]]:
    """Of an object and the objects in it, but not of the items in its arrays. Keys keep only their letters."""
    for key, value in data.items() if isinstance(data, dict) and depth else ():
        name = _NOT_LETTERS.sub("", key.lower())
        yield name, value.get("href") if name == "next" and isinstance(value, dict) else value
        yield from _fields(value, depth - 1)


def _way_on(fields: list[tuple[str, Any]], url: str) -> tuple[bool | None, str | None]:
    flag = next((bool(value) for key, value in fields if _HAS_MORE.fullmatch(key)), None)
    named = [(key, value) for key, value in fields if _NEXT.fullmatch(key)]
    for key, value in named if flag is not False else ():
        if isinstance(value, str) and value.startswith(("/", "?", "http://", "https://")):
            return True, absolute(value, url)
        if value and value is not True and isinstance(value, str | int):
            is_number = str(value).isdecimal() and not _CURSOR.search(key) and "cursor" not in key
            return True, _with(url, (_PAGE, _OFFSET) if is_number else (_CURSOR,), str(value))
    return (any(value for _, value in named) if named and flag is None else flag), None


def _with(url: str, names: tuple[re.Pattern[str], ...], value: str) -> str | None:
    """With its first parameter of such a name set to this value."""
    parts = urlsplit(url)
    pairs = parse_qsl(parts.query, keep_blank_values=True)
    for place, (name, _) in enumerate(pairs):
        if any(pattern.fullmatch(name) for pattern in names):
            pairs[place] = name, value
            return parts._replace(query=urlencode(pairs, errors="replace")).geturl()
    return None


def _stepped(url: str, shown: int) -> str | None:
    for name, value in parse_qsl(urlsplit(url).query):
        for pattern, step in ((_PAGE, 1), (_OFFSET, shown)):
            if pattern.fullmatch(name) and value.isdecimal() and len(value) < 10:
                return _with(url, (pattern,), str(int(value) + step))
    found = re.search(r"/(\d{1,5})/?$", urlsplit(url).path)
    return url.replace(found[0], found[0].replace(found[1], str(int(found[1]) + 1)), 1) if found else None


def _framed(body: str, page: ListPage) -> str:
    if body.lstrip()[:3].lower() == "<tr":
        headers = "".join(f"<th>{escape(header)}</th>" for header in page.headers)
        body = f"<table><tr>{headers}</tr>{body}</table>"
    head = f'<html lang="{escape(page.language)}"><title>{escape(page.title)}</title>'
    return f"{head}<body><main><h1>{escape(page.heading)}</h1><div>{body}</div></main></body></html>"
