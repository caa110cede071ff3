"""Chooses an export's columns: the name, the asked ones, then whatever else the cards record.

A column holds one unit. A value that can't be converted to it, such as another currency, gets a column of its own.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.criteria.layouts import SECTION, TITLE
from bot.language.brief import Column
from bot.language.pages.fields import dimension_of, field_label, implied_unit
from bot.language.quantities.units import convert, convert_rate, dimension_of_unit, unit_label
from bot.notebook.cards import FAR_ENDS, Card
from bot.notebook.statuses import ResultStatus
from storage.shapes import StoredCell

MAX_FIELDS = 100  # rarer ones share the last column
_PERCENTAGE = re.compile(r"([0-9]{1,3}(?:[.,][0-9]{1,2})?)\s?%")  # the reader keeps these as text
_UNIT_NOTE = re.compile(r"\s*\([^()\d]{1,8}[23]?\)$")
_SCALE_NOTE = re.compile(r"\s*\([^()]*(?:[mb]illion|thousand)[^()]*\)", re.IGNORECASE)  # the cells are in full
_FEW_ROWS = 2
_EXACT_DIGITS, _ROUNDED_DIGITS = 9, 5
_MOSTLY_WORDS = 0.5  # share of cells
_SAME_NAMES = 0.8  # share of rows
_OWN_HEADERS = ("key", "status", "reason", "other")


class Shape(NamedTuple):
    is_text: bool
    unit: str | None = None
    per: str | None = None


TEXT, _COUNT = Shape(is_text=True), Shape(is_text=False)


@dataclass(frozen=True)
class Heading:
    header: str
    field: str
    shape: Shape
    takes_numbers: bool = False  # a column that is mostly text shows its few numbers as they are written

    def value(self, cell: StoredCell) -> str | float | None:
        """The cell as this column shows it, or None if it doesn't belong here."""
        value: str | float = cell["value"]
        shape = _shape_of(self.field, cell)
        if self.takes_numbers and not shape.is_text:
            return cell["text"] or str(value)
        if self.shape == _COUNT and _are_numbers(cell):
            return value
        if isinstance(value, str) and not shape.is_text:
            value = float(value.rstrip("%").replace(",", "."))
        if shape == self.shape:
            return value
        converted = _as_shape(value, shape, self.shape)
        return _rounded(converted) if isinstance(converted, float) and converted != value else converted


@dataclass(frozen=True)
class ExportLayout:
    asked: list[Heading]
    recorded: list[Heading]
    most_links: int
    has_other: bool
    copies: frozenset[str] = frozenset()  # the fields that only repeat a column that is shown


class _Census:
    """What the cards hold under each field."""

    def __init__(self, asked: Sequence[str]) -> None:
        self._asked = asked
        self.shapes: defaultdict[str, Counter[Shape]] = defaultdict(Counter)
        self.of_matches: defaultdict[str, Counter[Shape]] = defaultdict(Counter)
        self.labels: dict[str, str] = {}  # empty where the cards differ
        self.originals: set[str] = set()  # the fields that are not always a copy of an asked one, or of the title
        self.wordy = Counter[str]()  # the cells that one number does not tell
        self.as_title = Counter[str]()
        self.sections: set[str] = set()  # the first two
        self.most_links = 1

    def add(self, card: Card) -> None:
        cells = card.cells
        self.most_links = max(self.most_links, len(card.links))
        shown = [(cells[field]["text"], cells[field].get("label")) for field in (TITLE, *self._asked) if field in cells]
        name = (cells[TITLE]["text"] or None) if TITLE in cells else None
        if SECTION in cells and len(self.sections) < 2:
            self.sections.add(cells[SECTION]["text"])
        for field, cell in cells.items():
            shape, label = _shape_of(field, cell), cell.get("label", "")
            shape = _COUNT if _are_numbers(cell) else shape
            self.shapes[field][shape] += 1
            self.wordy[field] += shape.is_text or "end" in cell or (cell["value"] == 0 and cell["text"].isalpha())
            if card.status is ResultStatus.MATCHES:
                self.of_matches[field][shape] += 1
            if self.labels.setdefault(field, label) != label:
                self.labels[field] = ""
            if field not in self.originals and not (cell["text"] == name or (label and (cell["text"], label) in shown)):
                self.originals.add(field)
        if TITLE in cells:
            self.as_title.update(
                field for field in self._asked if field in cells and cells[field]["text"] == cells[TITLE]["text"]
            )


def lay_out(columns: Sequence[Column], cards: Iterable[Card], *, keeps_order: bool = False) -> ExportLayout:
    """With `keeps_order`, as for a user's own list, the name is not moved to the front."""
    named = {column.field: column for column in reversed(columns)}
    census = _Census([field for field in named if field != "link"])
    for card in cards:
        census.add(card)
    shapes = census.shapes
    columns = [column for column in columns if shapes[column.field] or not (column.is_usual and shapes[TITLE])]
    # The name may have been asked for by another word, such as "lake".
    names = [field for field, count in census.as_title.items() if count >= _SAME_NAMES * shapes[TITLE].total()]
    name = TITLE if TITLE in named else next(iter(names), TITLE if shapes[TITLE] else None)
    front = [
        *([name] if name and not (keeps_order and name in named) else []),
        *(each for column in columns for each in (column.field, *_far_ends(column.field, shapes))),
        "link",
    ]
    others = {field for field in shapes.keys() - {*front} if shapes[field]}
    is_one_section = len(census.sections) == 1 and shapes[SECTION].total() == shapes[TITLE].total() > _FEW_ROWS
    copies = frozenset(others - census.originals | others & {TITLE, SECTION if is_one_section else TITLE})
    unasked = sorted(others - copies, key=lambda field: (-shapes[field].total(), field))
    taken = set(_OWN_HEADERS)
    asked: list[Heading] = []
    recorded: list[Heading] = []
    for field in dict.fromkeys([*front, *unasked[:MAX_FIELDS]]):
        column = named.get(field) or Column(name=_name_of(field, census.labels, named), field=field)
        is_text = census.wordy[field] > _MOSTLY_WORDS * shapes[field].total() and not column.unit
        main = TEXT if is_text else _main_shape(column, census.of_matches[field] or shapes[field])
        first, *more = _headings(column, main, census.of_matches[field] or shapes[field], shapes[field], taken)
        (asked if field in front else recorded).append(first)
        recorded += more
    return ExportLayout(asked, recorded, census.most_links, len(unasked) > MAX_FIELDS, copies)


def _far_ends(field: str, shapes: Mapping[str, Counter[Shape]]) -> list[str]:
    return [end for word in FAR_ENDS if (end := f"{field} {word}") in shapes]


def _name_of(field: str, labels: Mapping[str, str], named: Mapping[str, Column]) -> str:
    """The page's own label, if all the cards have the same."""
    for word in FAR_ENDS:
        if (start := field.removesuffix(f" {word}")) in named:
            return f"{named[start].name} {word}"
    label = labels.get(field, "") if field != "link" else ""
    return _UNIT_NOTE.sub("", _SCALE_NOTE.sub("", label)).lower() or field_label(field)


def _headings(
    column: Column, main: Shape, telling: Counter[Shape], shapes: Counter[Shape], taken: set[str]
) -> list[Heading]:
    # Pages often leave the period unsaid, so the header names it only if most of them do.
    says_per = column.per or 2 * sum(count for shape, count in telling.items() if shape.per) > telling.total()
    kept, notes = [main], [_unit_note(main if says_per else main._replace(per=None))]
    for shape in _by_frequency(shapes) if not main.is_text else ():
        if all(_as_shape(1.0, shape, other) is None for other in kept):
            kept.append(shape)
            notes.append("as written" if shape.is_text else _unit_note(shape) or "no unit")
    headings = []
    for shape, note in zip(kept, notes, strict=True):
        header = f"{column.name} ({note})" if note and note != column.name else column.name
        while header.casefold() in taken:
            header += " on page"
        taken.add(header.casefold())
        headings.append(Heading(header, column.field, shape, takes_numbers=main.is_text))
    return headings


def _main_shape(column: Column, shapes: Counter[Shape]) -> Shape:
    numbers = [shape for shape in _by_frequency(shapes) if not shape.is_text]
    is_measure = column.unit or dimension_of(column.field)
    if (shapes and not numbers and not column.unit) or (not is_measure and 2 * shapes[TEXT] >= shapes.total()):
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


def _are_numbers(cell: StoredCell) -> bool:
    """Such as "4/9", which belongs in its column although it is no one number."""
    return cell.get("kind") == "list" and str(cell["value"]).replace("/", "").isdecimal()


def _rounded(number: float) -> float:
    """120 m are 393.7 ft, not 393.7007874016. A conversion that comes out even stays exact."""
    if float(f"{number:.{_EXACT_DIGITS}g}") == number:
        return number
    return float(round(number) if abs(number) >= 10**_ROUNDED_DIGITS else f"{number:.{_ROUNDED_DIGITS}g}")


def _shape_of(field: str, cell: StoredCell) -> Shape:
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
