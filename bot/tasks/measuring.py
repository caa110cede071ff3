"""Whether a cell's number meets a criterion. Pure."""

import re
from dataclasses import replace
from itertools import pairwise

from bot.extraction.page import Cell
from bot.language.criteria import Range
from bot.language.fields import dimension_of, field_label, implied_unit
from bot.language.lexicon import Lexicon, fold
from bot.language.quantities.amounts import find_quantities
from bot.language.quantities.units import convert, convert_rate, dimension_of_unit, format_quantity, unit_label
from bot.tasks.subjects import Finding

_QUOTED_CHARS = 60
_PAY_SPREAD = 8  # pay this many times from the limit is for another period
_TWO_NUMBERS = re.compile(r"\d\D*[\s–—-]\D*\d")


def measure(criterion: Range, cell: Cell | None, lexicon: Lexicon) -> Finding:
    name = field_label(criterion.field)
    if cell is None:
        return Finding(None, f"no {name} is given")
    if isinstance(cell.value, str):
        # The reader leaves "21.5 %" as text where no word file says that the field is a number.
        found = [] if dimension_of(criterion.field) else find_quantities(cell.value, lexicon)
        if len(found) != 1:
            return Finding(None, f"{name} is not a number: “{cell.value[:_QUOTED_CHARS]}”")
        return _compared(criterion, found[0].value, replace(cell, unit=found[0].unit, per=found[0].per))
    number, cell = cell.value, cell if cell.unit else replace(cell, unit=implied_unit(criterion.field))
    finding = _compared(criterion, number, cell)
    if finding.holds is False and criterion.low is not None and (top := _top_of_range(cell, lexicon)):
        ends = (
            (number, criterion.model_copy(update={"low": None})),
            (top, criterion.model_copy(update={"high": None})),
        )
        if all(_compared(bound, end, cell).holds for end, bound in ends):
            span = f"{format_quantity(number, '')} to {format_quantity(top, cell.unit, cell.per)}"
            return Finding(None, f"{name} is a range, {span}, and only a part of it fits")
    return finding


def _top_of_range(cell: Cell, lexicon: Lexicon) -> float | None:
    """A cell holds the lower end of "55 - 217 m²"."""
    for low, high in pairwise(find_quantities(cell.text, lexicon) if _TWO_NUMBERS.search(cell.text) else ()):
        is_linked = fold(cell.text[low.end : high.start]) in map(fold, lexicon.words("request", "to"))
        if is_linked and low.value == cell.value and low.unit == high.unit and low.value < high.value:
            return high.value
    return None


def _compared(criterion: Range, number: float, cell: Cell) -> Finding:
    name, value = field_label(criterion.field), _in_terms_of(criterion, number, cell)
    unit, per = criterion.unit or cell.unit, criterion.per
    if value is None:
        shown = format_quantity(number, cell.unit, cell.per)
        limit = format_quantity(criterion.low or criterion.high or 0, unit, per)
        if cell.unit is None and unit is not None:
            return Finding(None, f"{name} {shown} has no unit, so it may not be in {unit_label(unit)}")
        return Finding(None, f"{name} {shown} can't be compared with {limit}")
    stated = f"{name} {format_quantity(value, unit, per)}"
    low, high = criterion.low, criterion.high
    if low is not None and (value < low or (value == low and not criterion.low_inclusive)):
        return Finding(False, f"{stated} is {'under' if value < low else 'not over'} {format_quantity(low, unit, per)}")
    if high is not None and (value > high or (value == high and not criterion.high_inclusive)):
        return Finding(
            False, f"{stated} is {'over' if value > high else 'not under'} {format_quantity(high, unit, per)}"
        )
    return Finding(True, stated)


def _in_terms_of(criterion: Range, number: float, cell: Cell) -> float | None:
    """A limit with no unit or period is in the page's own."""
    value = number if criterion.unit is None else convert(number, cell.unit, criterion.unit)
    if value is None or (cell.per and criterion.per):
        return value and convert_rate(value, cell.per, criterion.per)
    if criterion.field == "price" and dimension_of_unit(cell.per) == "area":
        return None
    if criterion.field == "salary" and (cell.per or criterion.per):
        return _pay(value, cell.per, criterion)
    return value


def _pay(value: float, per: str | None, criterion: Range) -> float | None:
    """Pay that states no period is by the year or by the other side's period, and its size tells which."""
    limit = criterion.low or criterion.high
    if not limit or value <= 0:
        return value
    as_yearly = convert_rate(value, per or "year", criterion.per or "year")
    readings = [
        reading for reading in (value, as_yearly) if reading and 1 / _PAY_SPREAD < reading / limit < _PAY_SPREAD
    ]
    return min(readings, key=lambda reading: max(reading / limit, limit / reading), default=None)
