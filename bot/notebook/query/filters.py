"""Tests a view's rows by the checks that judge a task's. Each is bound to the column that the question named."""

from collections.abc import Callable, Mapping
from functools import cache

from bot.criteria.checks import CheckNode, Compiler
from bot.criteria.layouts import Target
from bot.criteria.places import ADDRESS_KEYS, PlaceCheck
from bot.criteria.rows import Row as JudgedRow
from bot.criteria.values import PhraseCheck
from bot.extraction.page import Cell, Record
from bot.language.criteria import AnyOf, Criterion, Feature, FreeText, Not, Place, Range, tests_in
from bot.language.gazetteer import Level
from bot.language.pages.fields import field_label
from bot.language.places import Area
from bot.language.quantities.units import convert, convert_rate, dimension_of_unit
from bot.notebook.export.layout import Heading
from bot.notebook.query.columns import ColumnSelection, Row
from bot.notebook.query.views import RATE, BadView
from storage.queries.notebook.views import Bound

RowTest = Callable[[Row], bool | None]  # None: the card doesn't tell

_CITY_WITH_DISTRICTS = 500_000
_NO_DIGITS = str.maketrans("", "", "0123456789")


def test_of(criterion: Criterion, selection: ColumnSelection, compiler: Compiler, *, is_needed: bool = True) -> RowTest:
    """Raises `BadView`. Only a limit that every row `is_needed` to meet may be left to the database."""
    if isinstance(criterion, Not):
        inner = test_of(criterion.criterion, selection, compiler, is_needed=False)
        return lambda row: None if (holds := inner(row)) is None else not holds
    if isinstance(criterion, AnyOf):
        options = [test_of(each, selection, compiler, is_needed=False) for each in criterion.options]
        return lambda row: (
            True if True in (all_of := {each(row) for each in options}) else None if None in all_of else False
        )
    node = compiler.node(criterion)
    if isinstance(node.check, PlaceCheck):
        return _place_test(node, node.check.area, selection)
    name = "" if isinstance(criterion, Feature | FreeText | Place) else criterion.field or criterion.attribute
    if isinstance(criterion, Range) and name == RATE and {"price", "area"} <= selection.columns.headings.keys():
        return _rate_test(node, criterion, selection)
    if not name:
        words, holds = selection.words(), cache(lambda text: _holds(node, Record({}, text), {}))
        return lambda row: holds(words(row))
    heading = selection.columns.heading(name)
    if isinstance(criterion, Range) and not heading.shape.is_text:
        _bound(criterion, heading, selection, is_needed=is_needed)
    return _cell_test(node, heading, selection.cell(heading))


def is_slow(criterion: Criterion) -> bool:
    return any(isinstance(test, Place) for test in tests_in(criterion))


def ratio(selection: ColumnSelection, top: Heading, bottom: Heading) -> Callable[[Row], float | None]:
    above, below = selection.number(top), selection.number(bottom)
    return lambda row: None if (number := above(row)) is None or not (divisor := below(row)) else number / divisor


def _holds(node: CheckNode, record: Record, bound: Mapping[str, tuple[Target, ...]]) -> bool | None:
    return node.test(lambda check: check.test(JudgedRow(record), bound.get(check.name, ()))).holds


def _cell_test(node: CheckNode, heading: Heading, read: Callable[[Row], Cell | None]) -> RowTest:
    field, target = (
        heading.field,
        Target(keys=(heading.field,), label=heading.header, by="user", unit=heading.shape.unit),
    )
    bound = {
        check.name: (check.in_column(target) if isinstance(check, PhraseCheck) else target,) for check in node.checks()
    }
    holds = cache(lambda cell: _holds(node, Record({field: cell} if cell else {}), bound))
    return lambda row: holds(read(row))


def _bound(limit: Range, heading: Heading, selection: ColumnSelection, *, is_needed: bool) -> None:
    """Have the database drop the rows that clearly fail. One in another currency is for the rows in that currency."""
    _, unit, per = heading.shape
    if limit.unit and unit and dimension_of_unit(limit.unit) != dimension_of_unit(unit):
        name = field_label(heading.field[:40])
        raise BadView(f"I can't compare {name} with a limit in {limit.unit[:20]}. Give a number in that column's unit.")
    factor = convert(1, limit.unit or unit, unit)
    factor = factor and convert_rate(factor, limit.per or per, per)
    if factor and is_needed:
        # A little wider, since the check has the last word at the edge.
        low, high = (
            None if end is None else end * factor + side * abs(end * factor) * 1e-9
            for end, side in ((limit.low, -1), (limit.high, 1))
        )
        selection.bounds.append(Bound(heading.field, unit, per, low, high))


def _rate_test(node: CheckNode, limit: Range, selection: ColumnSelection) -> RowTest:
    price, area = selection.columns.heading("price"), selection.columns.heading("area")
    unit = limit.unit or price.shape.unit
    rate = ratio(selection, Heading(price.header, price.field, price.shape._replace(unit=unit)), area)

    def read(row: Row) -> Cell | None:
        return None if (number := rate(row)) is None else Cell(number, "", unit, area.shape.unit)

    return _cell_test(node, Heading(field_label(RATE), RATE, price.shape._replace(unit=unit)), read)


def _place_test(node: CheckNode, area: Area, selection: ColumnSelection) -> RowTest:
    headings = selection.columns.headings
    keys = [key for key in ADDRESS_KEYS if key in headings] or [selection.columns.heading("location").field]
    readers = [selection.text(selection.columns.heading(key)) for key in keys]
    # An address in a town names it, so one that doesn't is elsewhere. That does not hold for a region or a city.
    is_wide = area.reach or area.takes_remote
    is_wide = is_wide or any(
        each.level is not Level.TOWN or each.population >= _CITY_WITH_DISTRICTS for each in area.spots
    )
    bound = {node.name: (Target(keys=tuple(keys), label="location", by="hint" if is_wide else "values"),)}

    @cache
    def holds(texts: tuple[str | None, ...]) -> bool | None:
        cells = {key: Cell(text, text) for key, text in zip(keys, texts, strict=True) if text}
        return _holds(node, Record(cells), bound)

    keeps_digits = any(map(str.isdigit, node.name)) and not area.reach  # a postcode
    return lambda row: holds(
        tuple(
            text if keeps_digits or not text else text.translate(_NO_DIGITS) for read in readers for text in [read(row)]
        )
    )
