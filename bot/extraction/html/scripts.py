"""Finds the JSON that a page's scripts carry. Nothing is run."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from html import unescape
from itertools import islice
from typing import Any

from bot.extraction.html.tree import Document
from bot.extraction.page import Cell

Json = Any
CONTAINERS = (dict, list)  # `dict | list` would be built anew at each use

_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
_START = re.compile(r"""[=(:,]\s{0,20}(?=\{\s{0,40}"|\[\s{0,40}\{\s{0,40}")|JSON\.parse\((?=")""")
_FLIGHT = re.compile(r'__next_f\.push\(\[1, ?(?=")')
_FLIGHT_ROW = re.compile(r"^\w{1,6}:(?=[\[{])", re.MULTILINE)
_UNDEFINED = re.compile(r"(?<=[:,\[])undefined(?=[,}\]])")
_TRAILING_COMMA = re.compile(r",(?=\s{0,80}[}\]])")
_WRAPPER = re.compile(r"\A(?:\s|<!--|<!\[CDATA\[|/[/*]|\*/){1,200}")
_PRICE = re.compile(r"""[Pp]rice["']? ?[:=] ?["']?(\d{1,9}\.\d\d?)(?!\d)""")
_MOST_KEYS = 100
_MOST_FAILURES = 20
_SHORTEST = 60
_ERRORS = (ValueError, RecursionError)


class Data:
    """A page's JSON, parsed when it is first wanted."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._state: list[Json] | None = None
        self.linked = _linked_data(document)

    @property
    def state(self) -> list[Json]:
        if self._state is None:
            self._state = _application_state(self._document)
        return self._state


def price_in_scripts(document: Document) -> Cell | None:
    """Where a script fills in the price, the calls that report the visit still state it, mostly more than once."""
    stated = [found for _, text in document.scripts for found in islice(_PRICE.finditer(text), 20)]
    counts = Counter(float(found[1]) for found in stated)
    for value, count in counts.most_common(1):
        if value and count > len(stated) / 2:
            return Cell(value, next(found[0] for found in stated if float(found[1]) == value), weak=True)
    return None


def _linked_data(document: Document) -> list[Json]:
    return [value for kind, text in document.scripts if "ld+json" in kind and (value := _whole(text))]


def _application_state(document: Document) -> list[Json]:
    """What a script would render: JSON islands, assigned literals, and the streams of Next.js and Nuxt."""
    values: list[Json] = []
    flight: list[str] = []
    for kind, text in document.scripts:
        if "ld+json" in kind or len(text) < _SHORTEST or ('"' not in text and "json" not in kind):
            continue
        if "json" in kind:
            values.append(_revived(_whole(text)))
        elif found := _FLIGHT.search(text, 0, 80):
            with suppress(*_ERRORS):
                flight.append(_DECODER.raw_decode(text, found.end())[0])
        elif '{"' in text or '":' in text or "JSON.parse(" in text:
            values += _literals(_UNDEFINED.sub("null", text) if "undefined" in text else text, _START)
    values += _literals("".join(flight), _FLIGHT_ROW)
    for node in document.nodes[:200]:
        for value in node.attributes.values():
            if value and len(value) > 200 and value[0] in "[{":
                values.append(_whole(value))
    roots = [value for value in values if isinstance(value, CONTAINERS)]
    if roots and any('"' in text and '"__ref"' in text for _, text in document.scripts):
        _resolve_references(roots)
    return roots


def _resolve_references(roots: list[Json]) -> None:
    """Apollo keeps each object once, under a key, and puts {"__ref": key} wherever it is used."""
    kept: dict[str, Json] = {}
    references: list[dict[str, Json]] = []
    pending, seen = list(roots), set()
    while pending:
        holder = pending.pop()
        if id(holder) in seen:
            continue
        seen.add(id(holder))
        if isinstance(holder, dict) and isinstance(holder.get("__ref"), str):
            references.append(holder)
        elif isinstance(holder, dict) and "ROOT_QUERY" in holder:
            kept |= holder
        members = holder.values() if isinstance(holder, dict) else holder
        pending += (member for member in members if isinstance(member, CONTAINERS))
    for reference in references:
        if isinstance(target := kept.get(reference.pop("__ref")), dict):
            reference.update(islice(target.items(), _MOST_KEYS))


def _whole(text: str) -> Json:
    text = _WRAPPER.sub("", text)
    with suppress(*_ERRORS):
        return _DECODER.raw_decode(text)[0]
    with suppress(*_ERRORS):
        return _DECODER.raw_decode(_TRAILING_COMMA.sub("", unescape(text) if "&quot;" in text[:20] else text))[0]
    return None


def _literals(text: str, start: re.Pattern[str]) -> Iterator[Json]:
    position = failures = 0
    while failures < _MOST_FAILURES and (found := start.search(text, position)):
        try:
            value, position = _DECODER.raw_decode(text, found.end())
        except _ERRORS:
            position, failures = found.end() + 1, failures + 1
            continue
        if position - found.end() >= _SHORTEST:
            yield _whole(value) if isinstance(value, str) else value


def _revived(table: Json) -> Json:
    """Nuxt writes its state as one flat array, in which containers hold the positions of their members."""
    if not (isinstance(table, list) and table and isinstance(table[0], list) and table[0][:1] == ["ShallowReactive"]):
        return table
    shells: list[Json] = [type(entry)() if isinstance(entry, CONTAINERS) else entry for entry in table]

    def member(place: Json) -> Json:
        for _ in range(4):
            if not isinstance(place, int) or not 0 <= place < len(table):
                return None
            entry = table[place]
            if not (isinstance(entry, list) and len(entry) == 2 and isinstance(entry[0], str)):
                return shells[place]
            place = entry[1]  # a wrapper such as ["Ref", 7]
        return None

    for shell, entry in zip(shells, table, strict=True):
        if isinstance(entry, dict):
            shell.update({key: member(place) for key, place in entry.items()})
        elif isinstance(entry, list):
            shell.extend(map(member, entry))
    return member(0)
