"""Puts rows in the order that a brief prefers."""

import struct
from collections.abc import Sequence

from bot.criteria.columns import ColumnFinder
from bot.criteria.layouts import TIMES, Target
from bot.criteria.numbers import Measure
from bot.criteria.periods import days_of
from bot.criteria.rows import CheckResult, Row
from bot.criteria.words import Phrase, WordRules
from bot.language.brief import Brief
from bot.language.criteria import Order, Period, Range
from bot.language.lexicon import fold
from bot.language.quantities.units import convert, format_quantity

_MISSING = "z"  # after any hexadecimal digit
_NAME_CHARS = 16
_BEST_IS_HIGHEST = {"price": False, "salary": True, "funding": True, "rating": True}


class OrderCheck:
    """As a test, it holds if the row has the number to be ordered by."""

    def __init__(self, order: Order, name: str, grammar: WordRules) -> None:
        self.name, self._order, self._lexicon = name, order, grammar.lexicon
        self._measure = Measure(order, grammar)
        self.about = self._measure.name
        self.phrases: list[Phrase] = [self._measure.phrase] if order.attribute else []

    def bind(self, finder: ColumnFinder) -> tuple[Target, ...]:
        order = self._order
        target = self._measure.bind(finder)
        if target and target.by == "type" and order.field and not order.unit:  # just any number is no date or price
            target = None
        if order.field == "area" and (size := _asked_size(finder, order.attribute, target)):
            return (size,)
        is_time = order.field in ("date", "year", "deadline") or any(
            group.startswith("time.") for group in finder.labels.groups(order.attribute)
        )
        if is_time and not target:
            target = finder.by_type(order.attribute, "", lambda column: column.share(TIMES) > 0.5)
        if target and target.is_doubt:
            shown = [key for key in target.keys if any(key == each.keys[0] for each in finder.asked.values())]
            target = finder.target(shown, target.by) if len(shown) == 1 else target
        return (target,) if target and not target.is_doubt else ()

    def test(self, row: Row, targets: tuple[Target, ...]) -> CheckResult:
        for target in targets:
            for key, cell in row.cells(target):
                if self.value(row, targets) is not None:
                    shown = cell.text if isinstance(cell.value, str) else format_quantity(cell.value, cell.unit)
                    return CheckResult(True, f"{target.label.lower()} {shown}", key)
        return CheckResult(None, f"no {self._measure.name} is given")

    def value(self, row: Row, targets: tuple[Target, ...]) -> float | None:
        """Lowest is best."""
        order = self._order
        for target in targets:
            for _, given in row.cells(target):
                number: float | None = None
                if given.kind == "date" and (days := days_of(given, self._lexicon)):
                    number = days[0].year + (days[0].timetuple().tm_yday - 1) / 366
                elif cell := self._measure.cell(given):
                    number = convert(float(cell.value), cell.unit or target.unit, order.unit or target.unit)
                if number is not None and order.best == "nearest":
                    return abs(number - (order.target or 0))
                return number if number is None or order.best == "lowest" else -number
        return None


def _asked_size(finder: ColumnFinder, adjective: str, area: Target | None) -> Target | None:
    """The "largest" towns are so by population, if that is the only number which is asked of them."""
    columns = finder.layout.columns
    numbers = [each for each in finder.asked.values() if columns[each.keys[0]].type in ("number", "money", "area")]
    sizes = [each for each in numbers if not _is_ordinal(finder, each) and not each.is_doubt]
    is_vague = fold(adjective).endswith("est") and not (area and area.by == "user")
    return (
        sizes[0]
        if is_vague and len(sizes) == 1 and (area is None or "population" in finder.labels.groups(sizes[0].label))
        else None
    )


def _is_ordinal(finder: ColumnFinder, target: Target) -> bool:
    return "rate" in finder.labels.groups(target.label) or finder.labels.is_generic(target.label)


def orders_of(brief: Brief) -> list[Order]:
    """Those that the user asked for; or else the main number's, best first."""
    if asked := [each for each in brief.preferences if isinstance(each, Order)]:
        return asked
    merits = [field for field in _BEST_IS_HIGHEST if any(column.field == field for column in brief.columns)]
    orders = [Order(field=field, best="highest" if _BEST_IS_HIGHEST[field] else "lowest") for field in merits[:1]]
    match next((each for each in brief.criteria if isinstance(each, Range | Period)), None):
        case Range(attribute=attribute, field=field, unit=unit, high=high) if field not in merits[:1]:
            orders.append(
                Order(attribute=attribute, field=field, unit=unit, best="highest" if high is None else "lowest")
            )
        case Period(attribute=attribute, field=field):
            orders.append(Order(attribute=attribute, field=field or "date", best="lowest"))
    return orders


def sort_key(misses: int, values: Sequence[float | None], name: str) -> str:
    """A text that sorts as these do, so that the database can order the rows."""
    numbers = "".join(_MISSING if value is None else _sortable(value) for value in values)
    return f"{min(misses, 9)}{numbers}{fold(name)[:_NAME_CHARS]}"


def _sortable(number: float) -> str:
    """A float's bits sort as its value does once a negative one is inverted and any other has its sign bit set."""
    (bits,) = struct.unpack(">Q", struct.pack(">d", number + 0.0))
    return f"{bits ^ (2**64 - 1 if bits >> 63 else 1 << 63):016x}"[:12]
