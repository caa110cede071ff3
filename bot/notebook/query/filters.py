"""Turns a view's filters into tests of rows."""

import operator
import re
from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime
from functools import cache

from dateutil import parser

from bot.language.fields import field_label
from bot.language.gazetteer import Level
from bot.language.lexicon import Lexicon, fold
from bot.language.places import Area, Where
from bot.language.quantities.amounts import Quantity, find_quantities
from bot.language.quantities.units import convert, convert_rate, dimension_of_unit
from bot.notebook.export.layout import Heading, Shape
from bot.notebook.query.columns import Row, Selection
from bot.notebook.query.views import BadView, Filter
from storage.views import WORDS, Bound

Test = Callable[[Row], bool | None]  # None: the card doesn't tell

_ORDERS: dict[str, Callable[..., bool]] = {
    "under": operator.lt,
    "at_most": operator.le,
    "before": operator.lt,
    "over": operator.gt,
    "at_least": operator.ge,
    "after": operator.gt,
    "equals": operator.eq,
    "contains": operator.eq,
    "lacks": operator.ne,
}
_UPPER, _LOWER = ("under", "at_most", "before", "equals"), ("over", "at_least", "after", "equals")
_YEAR_FIRST = re.compile(r"\d{4}-\d\d-\d\d")
_DATE_CHARS = 60
# A date that lacks a part comes out differently under these two.
_FILLINGS = (datetime(2000, 1, 1), datetime(2004, 3, 2))  # noqa: DTZ001
_CITY_WITH_DISTRICTS = 500_000
_NO_DIGITS = str.maketrans("", "", "0123456789")


def test_of(wanted: Filter, selection: Selection) -> Test:
    """Raises `BadView`."""
    columns = selection.columns
    if wanted.field == "price_per_area" and wanted.test in _ORDERS and {"price", "area"} <= columns.headings.keys():
        return _rate_test(wanted, selection)
    heading = columns.heading(wanted.field)
    if wanted.test in _ORDERS and not heading.shape.is_text:
        return _number_test(wanted, heading, selection)
    read = selection.text(heading)
    if wanted.test in ("given", "missing"):
        return lambda row: (read(row) is not None) == (wanted.test == "given")
    holds = cache(_text_test(wanted, columns.lexicon))
    if heading.field == WORDS and (added := [selection.text(each) for each in columns.added_texts()]):
        return lambda row: holds(" ".join(each(row) or "" for each in (read, *added)))
    return lambda row: None if (text := read(row)) is None else holds(text)


def ratio(selection: Selection, top: Heading, bottom: Heading) -> Callable[[Row], float | None]:
    above, below = selection.number(top), selection.number(bottom)
    return lambda row: None if (number := above(row)) is None or not (divisor := below(row)) else number / divisor


def days_in(text: str) -> set[date]:
    """Each day that a text may mean: two for 03/04/2027, and none unless it is a whole date."""
    try:
        if year_first := _YEAR_FIRST.search(text):
            return {date.fromisoformat(year_first[0])}
        days = [
            {
                parser.parse(text[:_DATE_CHARS], default=filling, dayfirst=order, fuzzy=True, ignoretz=True).date()
                for filling in _FILLINGS
            }
            for order in (False, True)
        ]
    except (ValueError, ArithmeticError):
        return set()
    return set().union(*days) if all(len(each) == 1 for each in days) else set()


def _number_test(wanted: Filter, heading: Heading, selection: Selection) -> Test:
    limit, shape = _limit(wanted, heading.shape, selection.columns.lexicon)
    low, high = (limit if wanted.test in side else None for side in (_LOWER, _UPPER))
    if (low, high) != (None, None):
        selection.bounds.append(Bound(heading.field, shape.unit, shape.per, low, high))
    return _compared(selection.number(replace(heading, shape=shape)), wanted, limit)


def _rate_test(wanted: Filter, selection: Selection) -> Test:
    price, area = selection.columns.heading("price"), selection.columns.heading("area")
    limit, shape = _limit(wanted, Shape(False, price.shape.unit, area.shape.unit), selection.columns.lexicon)
    price = replace(price, shape=price.shape._replace(unit=shape.unit))
    return _compared(ratio(selection, price, area), wanted, limit)


def _compared(read: Callable[[Row], float | None], wanted: Filter, limit: float) -> Test:
    compare = _ORDERS[wanted.test]
    return lambda row: None if (number := read(row)) is None else compare(number, limit)


def _limit(wanted: Filter, shape: Shape, lexicon: Lexicon) -> tuple[float, Shape]:
    """The limit in the column's unit. One in another currency is for the rows in that currency."""
    if said := _quantity(wanted.value, lexicon):
        number = convert(said.value, said.unit, shape.unit) if said.unit else said.value
        if number is None and said.dimension == (dimension_of_unit(shape.unit) or said.dimension):
            number, shape = said.value, shape._replace(unit=said.unit)
        if number is not None and said.per and shape.per:
            number = convert_rate(number, said.per, shape.per)
        if number is not None:
            return number, shape._replace(per=shape.per or said.per)
    name = field_label(wanted.field[:40])
    raise BadView(f"I can't compare {name} with “{wanted.value[:40]}”. Give a number in that column's unit.")


def _quantity(text: str, lexicon: Lexicon) -> Quantity | None:
    return next(iter(find_quantities(text, lexicon, "en")), None)


def _text_test(wanted: Filter, lexicon: Lexicon) -> Callable[[str], bool | None]:
    if wanted.test in ("in", "outside"):
        is_in = _place_test(wanted.value, lexicon)
        return lambda text: None if (found := is_in(text)) is None else found == (wanted.test == "in")
    if wanted.test in ("contains", "equals", "lacks"):
        pattern = _starting_a_word(fold(wanted.value).split(" or "))
        return lambda text: (pattern.search(fold(text)) is None) == (wanted.test == "lacks")
    compare = _ORDERS[wanted.test]
    if len(days := days_in(wanted.value)) == 1:
        return lambda text: _agreed({compare(day, *days) for day in days_in(text)})
    if days or (limit := _quantity(wanted.value, lexicon)) is None:
        raise BadView(f"I can't compare {wanted.field[:40]} with “{wanted.value[:40]}”. Give a date like 2027-03-31.")

    def holds(text: str) -> bool | None:
        stated = find_quantities(text, lexicon)
        numbers = [convert(each.value, each.unit, limit.unit or each.unit) for each in stated]
        return _agreed({compare(number, limit.value) for number in numbers if number is not None})

    return holds


def _agreed(answers: set[bool]) -> bool | None:
    return answers.pop() if len(answers) == 1 else None


def _starting_a_word(choices: list[str], ending: str = "") -> re.Pattern[str]:
    """Looking back only after the word lets the search skip to its first letter."""
    return re.compile("|".join(f"{word}(?<![a-z0-9]{word}){ending}" for word in map(re.escape, choices)))


def _place_test(place: str, lexicon: Lexicon) -> Callable[[str], bool | None]:
    area = Area(place, lexicon)
    spelled = _starting_a_word([*fold(place).split(" or "), *(name.key for name in area.names)], "(?![a-z])")
    # An address in a town names it, so the slower gazetteer is needed only for those that do.
    is_wide = area.reach or area.takes_remote
    is_wide = is_wide or any(
        spot.level is not Level.TOWN or spot.population >= _CITY_WITH_DISTRICTS for spot in area.spots
    )

    def is_in(address: str) -> bool | None:
        is_spelled = spelled.search(fold(address)) is not None
        if not area.spots or not (is_spelled or is_wide):
            return is_spelled
        where = area.of_address(address.translate(_NO_DIGITS))
        return None if where is Where.UNKNOWN else where is Where.INSIDE

    return is_in
