"""Chooses an export's columns: the asked ones first, then whatever else the cards record.

A column holds one unit. A value that can't be converted to it, such as another currency, gets a column of its own.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.language.brief import Column
from bot.language.fields import dimension_of, field_label, implied_unit
from bot.language.quantities.units import convert, convert_rate, dimension_of_unit, unit_label
from bot.notebook.cards import Card
from bot.notebook.statuses import ResultStatus
from storage.tables import Json

MAX_FIELDS = 100  # rarer ones share the last column
_PERCENTAGE = re.compile(r"([0-9]{1,3}(?:[.,][0-9]{1,2})?)\s?%")  # the reader keeps these as text
_OWN_HEADERS = ("key", "status", "reason", "other")


class Shape(NamedTuple):
    is_text: bool
    unit: str | None = None
    per: str | None = None


TEXT = Shape(is_text=True)


@dataclass(frozen=True)
class Heading:
    header: str
    field: str
    shape: Shape

    def value(self, cell: Json) -> str | float | None:
        """The cell as this column shows it, or None if it doesn't belong here."""
        value: str | float = cell["value"]
        shape = _shape_of(self.field, cell)
        if isinstance(value, str) and not shape.is_text:
            value = float(value.rstrip("%").replace(",", "."))
        return value if shape == self.shape else _as_shape(value, shape, self.shape)


@dataclass(frozen=True)
class Layout:
    asked: list[Heading]
    recorded: list[Heading]
    most_links: int
    has_other: bool


def lay_out(columns: Sequence[Column], cards: Iterable[Card]) -> Layout:
    shapes: defaultdict[str, Counter[Shape]] = defaultdict(Counter)
    of_matches: defaultdict[str, Counter[Shape]] = defaultdict(Counter)
    most_links = 1
    for card in cards:
        most_links = max(most_links, len(card.links))
        for field, cell in card.cells.items():
            shape = _shape_of(field, cell)
            shapes[field][shape] += 1
            if card.status is ResultStatus.MATCHES:
                of_matches[field][shape] += 1
    named = {column.field: column for column in reversed(columns)}
    unasked = sorted(shapes.keys() - {*named, "link"}, key=lambda name: (name != "title", -shapes[name].total(), name))
    taken = set(_OWN_HEADERS)
    asked: list[Heading] = []
    recorded: list[Heading] = []
    for field in dict.fromkeys([*(column.field for column in columns), "link", *unasked[:MAX_FIELDS]]):
        column = named.get(field) or Column(name=field_label(field), field=field)
        first, *more = _headings(column, of_matches[field] or shapes[field], shapes[field], taken)
        (asked if field in named or field == "link" else recorded).append(first)
        recorded += more
    return Layout(asked, recorded, most_links, has_other=len(unasked) > MAX_FIELDS)


def _headings(column: Column, telling: Counter[Shape], shapes: Counter[Shape], taken: set[str]) -> list[Heading]:
    main = _main_shape(column, telling)
    # Pages often leave the period unsaid, so the header names it only if most of them do.
    says_per = column.per or 2 * sum(count for shape, count in telling.items() if shape.per) > telling.total()
    kept, notes = [main], [_unit_note(main if says_per else main._replace(per=None))]
    for shape in _by_frequency(shapes):
        if all(_as_shape(1.0, shape, other) is None for other in kept):
            kept.append(shape)
            notes.append("as written" if shape.is_text else _unit_note(shape) or "no unit")
    headings = []
    for shape, note in zip(kept, notes, strict=True):
        header = f"{column.name} ({note})" if note and note != column.name else column.name
        while header.casefold() in taken:
            header += " on page"
        taken.add(header.casefold())
        headings.append(Heading(header, column.field, shape))
    return headings


def _main_shape(column: Column, shapes: Counter[Shape]) -> Shape:
    numbers = [shape for shape in _by_frequency(shapes) if not shape.is_text]
    if not (column.unit or dimension_of(column.field)) and 2 * shapes[TEXT] >= shapes.total():
        return TEXT
    unit = column.unit or next((shape.unit for shape in numbers if shape.unit), None)
    periods = (shape.per for shape in numbers if _may_go_unsaid(shape.per))
    return Shape(False, unit, column.per or next(periods, None) or (numbers[0].per if numbers else None))


def _as_shape(value: str | float, shape: Shape, target: Shape) -> str | float | None:
    if target.is_text:
        return value if shape.is_text else None
    if target.unit == "%" and shape == Shape(False):
        return value
    if shape.is_text or (converted := convert(float(value), shape.unit, target.unit)) is None:
        return None
    if shape.per is None and _may_go_unsaid(target.per):
        return converted
    return convert_rate(converted, shape.per, target.per)


def _shape_of(field: str, cell: Json) -> Shape:
    if isinstance(cell["value"], str):
        return Shape(False, "%") if cell["value"][-1:] == "%" and _PERCENTAGE.fullmatch(cell["value"]) else TEXT
    return Shape(False, cell.get("unit") or implied_unit(field), cell.get("per"))


def _may_go_unsaid(per: str | None) -> bool:
    """A list of rooms seldom repeats "a night", but a price by the m² always says so."""
    return per in ("night", "person") or dimension_of_unit(per) == "time"


def _by_frequency(shapes: Counter[Shape]) -> list[Shape]:
    return sorted(shapes, key=lambda shape: (-shapes[shape], repr(shape)))


def _unit_note(shape: Shape) -> str:
    per = shape.per if dimension_of_unit(shape.per) == "time" else unit_label(shape.per)
    return f"{unit_label(shape.unit)}/{per}" if per else unit_label(shape.unit)
