"""Makes a cell of a value that a model copied. Code reads the number or the date, from the page's own words."""

import re
from enum import StrEnum
from typing import NamedTuple

from bot.extraction.page import Cell
from bot.language.lexicon import Lexicon
from bot.language.pages.dates import find_dates
from bot.language.quantities.amounts import find_quantities
from bot.model.quotes import QUOTE_CHARS, Quotable, Span

_AROUND = 30  # characters on each side of a value, where its unit or its "million" may stand
_MOST_OF_IT = 0.7  # of a value's characters, for it to be a date or a number and not a text that has one
_YEAR = re.compile(r"(?<!\d)(?:1\d|20)\d\d(?!\d)")
_EMAIL = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_RANGE_SIGN_CHARS = 5  # " to ", " – ", " bis "


class ValueType(StrEnum):
    """Of the answer to a question. A model is shown these words."""

    VERDICT = "yes or no"
    ANY = "a value"
    TEXT = "a text"
    NUMBER = "a number with its unit"
    DATE = "a date or a year"
    YEAR = "a year"


class ValueQuestion(NamedTuple):
    words: str
    form: ValueType


def cell_of(form: ValueType, value: str, text: str, quote: Span, lexicon: Lexicon, language: str | None) -> Cell | None:
    """None unless the value stands within that span of the text, and has the form."""
    quoted = text[quote[0] : quote[1]]
    inside = next(Quotable(quoted).spans(value), None)
    if inside is None or inside[1] - inside[0] > QUOTE_CHARS:
        return None
    written, first = quoted[inside[0] : inside[1]], max(min(inside[1] - QUOTE_CHARS, inside[0]), 0)
    evidence = quoted[first : first + QUOTE_CHARS]
    offset = max(quote[0] + inside[0] - _AROUND, text.rfind("\n", 0, quote[0] + inside[0]) + 1)
    span = quote[0] + inside[0] - offset, quote[0] + inside[1] - offset
    around = text[offset : offset + span[1] + _AROUND]
    least = _MOST_OF_IT * len(written) if form is ValueType.ANY else 1
    if form in (ValueType.ANY, ValueType.DATE):
        for found in find_dates(around, lexicon):
            if _overlap(found.at, span) >= least:
                return Cell(found.start, evidence, kind="date", end=found.end)
    if form in (ValueType.DATE, ValueType.YEAR):
        year = _YEAR.search(written)
        return year and Cell(float(year[0]), evidence)
    if form in (ValueType.ANY, ValueType.NUMBER):
        numbers = [
            each for each in find_quantities(around, lexicon, language) if _overlap((each.start, each.end), span)
        ]
        is_range = len(numbers) == 2 and numbers[1].start - numbers[0].end <= _RANGE_SIGN_CHARS
        is_range = is_range and numbers[0].unit == numbers[1].unit and numbers[0].value < numbers[1].value
        if (len(numbers) == 1 or is_range) and _overlap((numbers[0].start, numbers[-1].end), span) >= least:
            low = numbers[0]
            return Cell(low.value, evidence, low.unit, low.per, end=numbers[1].value if is_range else None)
        if form is ValueType.NUMBER:
            return None
    return Cell(" ".join(written.split()), evidence, kind="email" if _EMAIL.fullmatch(written) else None)


def _overlap(one: Span, other: Span) -> int:
    return max(min(one[1], other[1]) - max(one[0], other[0]), 0)
