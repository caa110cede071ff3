"""`spadework read`: what the reader sees on a page, for people and for programs."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text
from w3lib.encoding import html_to_unicode

from bot.extraction.named_fields import best_group, pick
from bot.extraction.page import Cell, Page, Record
from bot.extraction.profiles.memory import SiteMemory, read_on_site
from bot.extraction.scene import host_of
from bot.language.lexicon import Lexicon, fold
from bot.language.pages.dates import find_dates
from bot.language.pages.fields import dimension_of, field_for, field_label
from bot.language.quantities.amounts import find_quantities
from bot.language.quantities.units import format_quantity

_EXAMPLE = '{"file": "page.html", "url": "https://example.com/", "fields": ["price"]}'
_OBSTACLES = {
    "login": "The page asks to sign in.",
    "captcha": "The page shows a CAPTCHA.",
    "script": "The page needs a browser to show its content.",
}


class _BadLine(Exception):
    """The message says what to change."""


@dataclass(frozen=True)
class _Order:
    file: str
    url: str
    encoding: str
    fields: dict[str, str]  # each name as it was asked for, and its key


def read_batch(lines: Iterable[str], lexicon: Lexicon) -> Iterator[str]:
    """A JSON line for each request, in their order. One that can't be served has no records and an `error`.

    All the requests are taken in first, so that the pages of a site can teach each other.
    """
    answers: dict[int, dict[str, object]] = {}
    sites: dict[str | int, dict[int, _Order]] = defaultdict(dict)
    for number, line in enumerate(lines, 1):
        if line.strip():
            answers[number] = {"file": None, "records": [], "next": []}
            try:
                request = _request(line)
                answers[number]["file"] = request.get("file")
                order = _order(request, lexicon)
                sites[host_of(order.url) or number][number] = order
            except _BadLine as error:
                answers[number]["error"] = f"Line {number}: {error}"
    for orders in sites.values():
        for number, answer in _read_site(orders, lexicon):
            answers[number] |= answer
    return map(json.dumps, answers.values())


def show_page(page: Page, asked: Sequence[str], console: Console) -> None:
    """`asked` are field keys. With none, the fields that most records have are shown."""
    console.print(_plain(page.heading or page.title or page.url, "bold"))
    if page.obstacle:
        console.print(_OBSTACLES[page.obstacle])
    elif not page.records:
        console.print(f"No records. The page has {len(page.links):,} links.")
    elif page.kind == "item":
        console.print(_item_table(page.records[0], asked))
    else:
        records = best_group(page.records, asked) if asked else page.records
        for _, group in groupby(records, lambda record: record.group):
            console.print(_list_table(list(group), asked))
        total = f" of {page.stated_total:,} that the page states" if page.stated_total else ""
        console.print(f"{len(records):,} record{'s' * (len(records) != 1)}{total}.")
    if any(cell.weak for record in page.records for cell in record.cells.values()):
        console.print("~ marks a value picked out of a title or prose.", style="dim")
    if page.next_url:
        console.print(_plain(f"Next page: {page.next_url}"), soft_wrap=True)


def _request(line: str) -> dict[str, object]:
    try:
        request = json.loads(line)
    except (ValueError, RecursionError):
        request = None
    if not isinstance(request, dict):
        raise _BadLine(f"not a JSON object. Write one such as {_EXAMPLE}.")
    return request


def _order(request: dict[str, object], lexicon: Lexicon) -> _Order:
    file, url, encoding = request.get("file"), request.get("url") or "", request.get("encoding") or ""
    names = request.get("fields") or []
    if not (isinstance(file, str) and isinstance(url, str) and isinstance(encoding, str)):
        raise _BadLine(f'"file" is required, and it, "url" and "encoding" are strings, as in {_EXAMPLE}.')
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise _BadLine(f'"fields" is a list of names, as in {_EXAMPLE}.')
    return _Order(file, url, encoding, {name: field_for(name, lexicon) or fold(name) for name in names})


def _read_site(orders: dict[int, _Order], lexicon: Lexicon) -> Iterator[tuple[int, dict[str, object]]]:
    """Answers each order, and answers again those that came before the last thing was learned."""
    memory = SiteMemory()
    read: list[tuple[int, SiteMemory]] = []
    pending = list(orders)
    for _ in range(2):
        for number in pending:
            try:
                answer, memory = _answer(orders[number], lexicon, before := memory)
            except _BadLine as error:
                yield number, {"error": f"Line {number}: {error}"}
            else:
                read.append((number, before))
                yield number, answer
        pending = [number for number, before in read if before != memory] if len(read) > 1 else []


def _answer(order: _Order, lexicon: Lexicon, memory: SiteMemory) -> tuple[dict[str, object], SiteMemory]:
    file, encoding, fields = order.file, order.encoding, order.fields
    try:
        body = Path(file).read_bytes()
    except (OSError, ValueError) as error:
        raise _BadLine(f"can't read {file}: {getattr(error, 'strerror', None) or error}.") from error
    _, html = html_to_unicode(f"text/html; charset={encoding}" if encoding else None, body)
    page, memory = read_on_site(html, order.url, list(dict.fromkeys(fields.values())), lexicon, memory)
    records = [
        {name: _value(cell, key, lexicon) for name, key in fields.items() if (cell := pick(record, key))}
        for record in best_group(page.records, list(fields.values()))
    ]
    if not fields:
        records = [{key: _value(cell, key, lexicon) for key, cell in record.cells.items()} for record in page.records]
    return {"records": records, "next": [page.next_url] if page.next_url else []}, memory


def _value(cell: Cell, key: str, lexicon: Lexicon) -> str | float:
    """A date is given in the page's words, and so is a number that is only a part of them."""
    if key == "year" and cell.kind == "date":
        return float(str(cell.value)[:4])
    if isinstance(cell.value, float) and cell.label and not dimension_of(key):
        is_whole = any(each.end - each.start >= len(cell.text) for each in find_quantities(cell.text, lexicon))
        return cell.value if is_whole else cell.text
    dates = find_dates(cell.text, lexicon) if cell.kind == "date" else []
    return cell.text[slice(*dates[0].at)] if dates else cell.value


def _list_table(records: list[Record], asked: Sequence[str]) -> Table:
    names = {key: cell.label or field_label(key) for record in records for key, cell in record.cells.items()}
    usual = [key for key in names if 2 * sum(key in record.cells for record in records) >= len(records)]
    columns = list(dict.fromkeys(["title", *(asked or usual)]))
    table = Table()
    for key in columns:
        table.add_column(_plain(field_label(key) if asked else names.get(key, key)), overflow="fold")
    for record in records:
        table.add_row(*(_shown(pick(record, key) if asked else record.cells.get(key)) for key in columns))
    return table


def _item_table(record: Record, asked: Sequence[str]) -> Table:
    table = Table()
    for heading in ("field", "value", "on the page"):
        table.add_column(heading, overflow="fold")
    for key in dict.fromkeys([*asked, *record.cells]):
        cell = pick(record, key) if key in asked else record.cells[key]
        table.add_row(_plain(field_label(key)), _shown(cell), _plain(cell.text if cell else "not found", "dim"))
    return table


def _shown(cell: Cell | None) -> Text:
    if cell is None:
        return Text()
    value = cell.value if isinstance(cell.value, str) else format_quantity(cell.value, cell.unit, cell.per)
    if cell.end is not None:
        value += f" to {cell.end if isinstance(cell.end, str) else format_quantity(cell.end, cell.unit, cell.per)}"
    return _plain(f"~{value}" if cell.weak else value)


def _plain(text: str, style: str = "") -> Text:
    """A page's text is never markup, nor a terminal's control sequence."""
    return Text("".join(filter(str.isprintable, text)), style)
