"""Tests a limit on a number."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from bot.criteria.columns import ColumnFinder
from bot.criteria.layouts import NOT_NUMBERS, TIMES, TITLE, ColumnProfile, Target, year_in
from bot.criteria.rows import CheckResult, Row, agreed, quoted
from bot.criteria.words import Phrase, WordRules
from bot.extraction.page import Cell
from bot.language.criteria import Order, Range
from bot.language.lexicon import Lexicon, fold
from bot.language.pages.fields import field_label, implied_unit
from bot.language.phrases import plain_words
from bot.language.quantities.amounts import find_quantities
from bot.language.quantities.clocks import elapsed_minutes
from bot.language.quantities.units import (
    convert,
    convert_rate,
    dimension_of_unit,
    format_quantity,
    unit_label,
    units_like,
)

_PAY_SPREAD = 8  # pay this many times from the limit is for another period
_TWO_NUMBERS = re.compile(r"\d\D*[\s–—-]\D*\d")
_BARE = re.compile(r"[\d.,]+")
_RARE_UNITS = ("yd", "yd2")
_MAIN_SUMS = ("price", "salary", "funding")
_SIDE_SUMS = frozenset({"old_price", "price_per_area", "deposit", "fees", "bonus", "instalment", "shipping", "tax"})
_HAS_NUMBERS = 0.3  # share of a column's rows
_COUNTED_CHARS = 30  # after a number, for the thing that it counts


class Measure:
    """The number that a limit or an order is about."""

    def __init__(self, wanted: Range | Order, grammar: WordRules) -> None:
        self._wanted, self._lexicon = wanted, grammar.lexicon
        self.phrase = Phrase(wanted.attribute, grammar)
        self._may_be_elapsed = isinstance(wanted, Order) or dimension_of_unit(wanted.unit) == "time"
        self.name = wanted.attribute or field_label(wanted.field) or ("sum" if self._is_money else "number")

    @property
    def _is_money(self) -> bool:
        return dimension_of_unit(self._wanted.unit) == "money"

    def bind(self, finder: ColumnFinder) -> Target | None:
        attribute, field, unit = self._wanted.attribute, self._wanted.field, self._wanted.unit
        if target := finder.corrected(attribute, self.name):
            return target
        if target := finder.by_label(attribute or field_label(field), field, self._may_answer, unit):
            return target
        columns = finder.layout.columns
        counting = [
            key
            for key, column in columns.items()
            if (hits := column.hits.get(attribute)) and hits.bits == self.phrase.all and key != TITLE
            if self._may_answer(column) and column.is_short and 2 * hits.rows > column.rows
        ]
        if counting:  # "3 acts"
            return finder.target(counting, "values", is_doubt=len(counting) > 1)
        if not attribute and (self._is_money or not (unit or field)):
            sums = [key for key in _MAIN_SUMS if key in columns and self._may_answer(columns[key])]
            if sums:
                return finder.target(sums[:1], "type")
        if dimension_of_unit(unit) == "time" and "length" in finder.labels.groups(attribute):
            attribute = "duration"  # "shorter than 4 minutes"
        target = finder.by_type(attribute, field, self._has_type, unit) if unit or not attribute else None
        if target is None and (dimension := dimension_of_unit(unit)) == "frequency":  # its unit often goes unsaid
            return finder.by_label(dimension, "", self._may_answer)
        return None if target and not _SIDE_SUMS.isdisjoint(target.keys) else target

    def cell(self, cell: Cell) -> Cell | None:
        """With a number as its value. A text counts if it has one number, or one that counts the attribute."""
        if cell.kind == "date":
            return replace(cell, value=float(str(cell.value)[:4]), end=None)
        if not isinstance(cell.value, str):
            return cell if cell.unit else replace(cell, unit=implied_unit(self._wanted.field))
        if self._may_be_elapsed and (elapsed := next(elapsed_minutes(cell.value[:_COUNTED_CHARS]), None)):
            return replace(cell, value=elapsed[0], unit="minute")
        found = find_quantities(cell.value, self._lexicon)
        if not found and self._denies_any(cell):
            return replace(cell, value=0.0, unit=self._wanted.unit)
        if len(found) > 1:
            found = [each for each in found if self._counts_attribute(cell.value[each.end :])]
        return replace(cell, value=found[0].value, unit=found[0].unit, per=found[0].per) if len(found) == 1 else None

    def in_words(self, row: Row) -> Iterator[Cell]:
        """Where the row's own words count the attribute: "a hospital with 400 beds"."""
        for text in (row.title, row.record.text) if self.phrase.words else ():
            for each in find_quantities(text, self._lexicon) if self.phrase.bits(text) == self.phrase.all else ():
                if not each.unit and self._counts_attribute(text[each.end :]):
                    yield Cell(each.value, text[each.start : each.end + _COUNTED_CHARS], label=self.name, weak=True)

    def _denies_any(self, cell: Cell) -> bool:
        """As "None" and "No parking" do, in a column that counts the spaces."""
        first, *rest = plain_words(cell.text) or [""]
        return first in self.phrase.grammar.no and set(rest) <= set(plain_words(cell.label))

    def _counts_attribute(self, following: str) -> bool:
        words = plain_words(following[:_COUNTED_CHARS])[: len(self.phrase.words)]
        return bool(words) and self.phrase.bits(" ".join(words)) == self.phrase.all

    def _may_answer(self, column: ColumnProfile) -> bool:
        unit = self._wanted.unit
        if unit == "%" and column.type == "number" and not _may_be_shares(column):
            return False
        if unit and column.unit and dimension_of_unit(unit) != dimension_of_unit(column.unit):
            return _names_unit(column.label, unit)
        takes_dates = not unit and (isinstance(self._wanted, Order) or "year" in self._wanted.field)
        return column.share(NOT_NUMBERS - {"date"} if takes_dates else NOT_NUMBERS) <= 1 - _HAS_NUMBERS

    def _has_type(self, column: ColumnProfile) -> bool:
        unit = self._wanted.unit
        if unit is None:
            return column.type not in NOT_NUMBERS | TIMES | {"text with a number"}
        if self._is_money and column.type == "money":
            return True
        if self._may_be_elapsed and column.is_mostly(lambda sample: any(elapsed_minutes(sample))):
            return True
        return convert(1, column.unit, unit) is not None or _names_unit(column.label, unit)


class NumberCheck:
    def __init__(self, limit: Range, name: str, grammar: WordRules) -> None:
        self.name, self._limit, self._lexicon = name, limit, grammar.lexicon
        self._measure = Measure(limit, grammar)
        self.about = self._measure.name
        self.year = str(year_in(limit.attribute) or "")  # of "population 2010"
        self.phrases = [self._measure.phrase] if limit.attribute else []

    def bind(self, finder: ColumnFinder) -> tuple[Target, ...]:
        target = self._measure.bind(finder)
        if target and target.unit is None and target.by == "label" and not target.is_doubt:
            is_told = finder.layout.is_named and _only_unit_fits(self._limit, finder.layout.columns[target.keys[0]])
            target = target.model_copy(update={"unit": self._limit.unit}) if is_told else target
        return (target,) if target else ()

    def test(self, row: Row, targets: tuple[Target, ...]) -> CheckResult:
        for target in targets:
            if findings := [self._of_cell(key, cell, target) for key, cell in row.cells(target)]:
                return agreed(findings, target)
        stated = {cell.value: cell for cell in self._measure.in_words(row)}
        if len(stated) == 1:
            cell = stated.popitem()[1]
            return _compared(self._limit, self._measure.name, cell)._replace(quote=cell)
        return CheckResult(None, f"no {targets[0].label.lower() if targets else self._measure.name} is given")

    def _of_cell(self, key: str, given: Cell, target: Target) -> CheckResult:
        name, limit, cell = given.label.lower() or field_label(key), self._limit, self._measure.cell(given)
        if cell is None:
            return CheckResult(None, f"{name} is not a number: “{quoted(str(given.value))}”", key)
        if limit.unit is None and target.unit:
            limit = limit.model_copy(update={"unit": target.unit})
            cell = cell if cell.unit else replace(cell, unit=target.unit)
        elif target.unit and cell.unit is None and target.unit == limit.unit and _BARE.fullmatch(given.text):
            cell = replace(cell, unit=target.unit)
        elif (
            limit.unit
            and convert(1, cell.unit, limit.unit) is None
            and _names_unit(
                given.label if cell.unit and "/" not in limit.unit else f"{given.label} {given.text}", limit.unit
            )
        ):
            cell = replace(cell, unit=limit.unit)
        finding = _compared(limit, name, cell, key)
        if finding.holds is False and limit.low is not None and (top := _top_of_range(cell, self._lexicon)):
            ends = (
                (cell, limit.model_copy(update={"low": None})),
                (replace(cell, value=top), limit.model_copy(update={"high": None})),
            )
            if all(_compared(bound, name, end).holds for end, bound in ends):
                span = f"{format_quantity(float(cell.value), '')} to {format_quantity(top, cell.unit, cell.per)}"
                if key == "funding":  # what one can get
                    return CheckResult(True, f"{name} {span}", key)
                return CheckResult(None, f"{name} is a range, {span}, and only a part of it fits", key)
        return finding


def _only_unit_fits(limit: Range, column: ColumnProfile) -> bool:
    """Whether a column that names no unit is in the limit's: in no other would the limit lie among its values."""
    numbers = [float(each) for each in column.samples if each.replace(".", "", 1).isdecimal()]
    bound = limit.high if limit.low is None else limit.low
    if column.type not in ("number", "year") or not numbers or not bound:
        return False
    readings = {
        unit: convert(bound, limit.unit, unit) or 0 for unit in units_like(limit.unit) if unit not in _RARE_UNITS
    }
    return [unit for unit, each in readings.items() if min(numbers) <= each <= max(numbers)] == [limit.unit]


def _may_be_shares(column: ColumnProfile) -> bool:
    """A count in the thousands is not what "over 10% of the votes" is on."""
    return "%" in column.label or not any(each.partition(".")[0][3:].isdigit() for each in column.samples)


def _names_unit(text: str, unit: str) -> bool:
    """For a unit that no word file knows, or knows only without its suffix: "Density (g/cm³)", "Output (MWe)"."""
    is_telling = len(unit) > 1 or not unit.isalpha()
    parts = re.findall(r"\d+|[^\W\d]+|\S", fold(unit))
    spelling = " ?".join("(?:/|per)" if part == "/" else re.escape(part) for part in parts)
    return is_telling and re.search(rf"(?<![^\W\d]){spelling}\w?(?!\w)", fold(text)) is not None


def _top_of_range(cell: Cell, lexicon: Lexicon) -> float | None:
    """A cell holds the lower end of "55 - 217 m²"."""
    if cell.end is not None and not isinstance(cell.end, str):
        return cell.end
    for low, high in pairwise(find_quantities(cell.text, lexicon) if _TWO_NUMBERS.search(cell.text) else ()):
        is_linked = fold(cell.text[low.end : high.start]) in map(fold, lexicon.words("criteria", "to"))
        if is_linked and low.value == cell.value and low.unit == high.unit and low.value < high.value:
            return high.value
    return None


def _compared(limit: Range, name: str, cell: Cell, key: str | None = None) -> CheckResult:
    number = float(cell.value)
    value = _in_terms_of(limit, number, cell, key)
    unit, per = limit.unit or cell.unit, limit.per
    if value is None:
        shown = format_quantity(number, cell.unit, cell.per)
        if cell.unit is None and unit is not None:
            return CheckResult(None, f"{name} {shown} has no unit, so it may not be in {unit_label(unit)}", key)
        bound = format_quantity(limit.low or limit.high or 0, unit, per)
        return CheckResult(None, f"{name} {shown} can't be compared with {bound}", key)
    stated = f"{name} {format_quantity(value, unit, per)}"
    low, high = limit.low, limit.high
    if low is not None and (value < low or (value == low and not limit.low_inclusive)):
        return CheckResult(
            False, f"{stated} is {'under' if value < low else 'not over'} {format_quantity(low, unit, per)}", key
        )
    if high is not None and (value > high or (value == high and not limit.high_inclusive)):
        return CheckResult(
            False, f"{stated} is {'over' if value > high else 'not under'} {format_quantity(high, unit, per)}", key
        )
    return CheckResult(True, stated, key)


def _in_terms_of(limit: Range, number: float, cell: Cell, key: str | None) -> float | None:
    """A limit with no period is in the page's own."""
    if key == "price" and number == 0 and cell.unit is None:  # "Free", in any currency
        return 0
    value = number if limit.unit is None else convert(number, cell.unit, limit.unit)
    if value is None or (cell.per and limit.per):
        return value and convert_rate(value, cell.per, limit.per)
    if key == "price" and dimension_of_unit(cell.per) == "area":
        return None
    if key == "salary" and (cell.per or limit.per):
        return _pay(value, cell.per, limit)
    return value


def _pay(value: float, per: str | None, limit: Range) -> float | None:
    """Pay that states no period is by the year or by the other side's period, and its size tells which."""
    bound = limit.low or limit.high
    if not bound or value <= 0:
        return value
    as_yearly = convert_rate(value, per or "year", limit.per or "year")
    readings = [each for each in (value, as_yearly) if each and 1 / _PAY_SPREAD < each / bound < _PAY_SPREAD]
    return min(readings, key=lambda reading: max(reading / bound, bound / reading), default=None)
