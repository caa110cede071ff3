"""What users type in cells, and what spreadsheet programs make of an export's cells without being asked."""

import math
import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import date, timedelta
from statistics import median

from bot.extraction.documents.grid import EMPTY, GridEntry
from bot.extraction.documents.uploads import UploadedTable, text_of
from bot.extraction.page import Cell
from bot.language.brief import Column
from bot.language.lexicon import Lexicon, fold
from bot.language.pages.fields import dimension_of
from bot.language.phrases import plain_words
from bot.language.quantities.amounts import find_quantities
from bot.language.quantities.numerals import numeral_value
from bot.language.requests.columns.additions import addition_words, as_added
from bot.language.requests.columns.names import FOUNDING, column_named
from bot.wording import shorten

_AMOUNT = re.compile(r"([-−]?)([^\d+-]{0,6}?)\s?([-−]?)(\d(?:[\d.,' ’]{0,24}\d)?|[.,]\d+)\s?([^\d.,:/-]\D{0,14}[23]?)?")
_CODE = re.compile(r"0\d.*|\d{16,}|\d+(?: \d+)+")
_GROUPED = re.compile(r"\d{1,3}(?:[.,'’ ]\d{3})+")
_DAY_NUMBER = re.compile(r"[2-6]\d{4}")  # a date that has lost its format
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d+)?[eE]\+\d+")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MOMENT = re.compile(rf"(?:\d{{1,4}}(?:st|nd|rd|th)?(?!\d)|(?:{'|'.join(_MONTHS)})[a-z]*+|[ap]m|[-/.,: t]){{3,16}}")
_TRUTHS = ({"yes", "true"}, {"no", "false"})
_RESERVED = ("key", "status", "reason", "other", "tasks")
_DAY_ZERO = date(1899, 12, 30)
_NO_NUMBER = ("nan", "n/a", "na", "null", "none", "-", "–")
HEADER_CHARS = 80
_FAR = 30  # two readings of "1.250" are a thousand times apart, so at most one is this near to another value


def readings(cell: GridEntry, mark: str | None, lexicon: Lexicon) -> list[Cell]:
    """As a number, with any unit. There are two for "1.250", unless the decimal `mark` is known."""
    found = _AMOUNT.fullmatch(cell.text.removeprefix("'"))
    if not found:
        return []
    sign, before, inner_sign, digits, after = found.groups("")
    digits, scale, unit, per = "0" * (digits[0] in ".,") + digits, -1.0 if sign or inner_sign else 1.0, None, None
    if after.strip() == "%":
        unit = "%"
    elif before or after:
        probe = f"{before}1 {after}".strip()
        quantity = next(iter(find_quantities(probe, lexicon)), None)
        if quantity is None or quantity.end - quantity.start < len(probe.rstrip(".")):
            return []
        scale, unit, per = scale * quantity.value, quantity.unit, quantity.per
    values = {numeral_value(digits, each) for each in ("." if cell.is_number else mark or ".,")}
    return [Cell(value * scale, text_of(cell), unit, per) for value in sorted(v for v in values if v is not None)]


def without_filler(cell: GridEntry) -> GridEntry:
    """In a column of numbers, "NaN" and "n/a" say that there is none."""
    return EMPTY if cell.text.lower() in _NO_NUMBER else cell


def likelier(two: Sequence[Cell], known: Collection[float]) -> list[Cell]:
    """Those of a cell's readings that are of the size of the column's other values, if just one is."""
    usual = abs(median(known)) if known else 0
    near = [each for each in two if usual / _FAR < abs(float(each.value)) < usual * _FAR]
    return near if len(near) == 1 else list(two)


def is_same_number(cell: GridEntry, typed: float, shown: float) -> bool:
    """A workbook that is saved as CSV keeps only the decimals that it shows."""
    decimals = re.search(r"[.,](\d{2,6})\D*$", cell.text)
    is_rounded = decimals and not cell.is_number and math.isclose(round(shown, len(decimals[1])), typed)
    return bool(is_rounded) or math.isclose(typed, shown, rel_tol=1e-12) or _is_shortened(cell, shown)


def is_same_text(cell: GridEntry, shown: str) -> bool:
    typed = text_of(cell)
    if typed == shown:
        return True
    typed, shown = _plain(typed), _plain(shown)
    if typed in (shown, _plain(shown.encode(errors="replace").decode("cp1252", "replace"))):
        return True
    if any({typed.lower(), shown.lower()} <= words for words in _TRUTHS):
        return True
    if re.fullmatch(r"\+?\d{1,30}(?:\.\d+)?", shown):  # "08001" becomes 8001, and a barcode 8.41E+12
        typed = re.sub(r"\D", "", typed) if shown.isdigit() and _GROUPED.fullmatch(typed) else typed
        is_equal = re.fullmatch(r"\d{1,30}(?:[.,]\d+)?", typed) and _digits(typed) == _digits(shown)
        return bool(is_equal) or _is_shortened(cell, float(shown))
    if len(typed) == len(shown) and all(
        a == b or (a in "?\ufffd" and b > "~") for a, b in zip(typed, shown, strict=True)
    ):
        return True  # saved in a code page that lacks these letters
    mine, theirs = _moment(_as_date(typed)), _moment(shown)
    # A program spells a date its own way, and adds the year or the day that it lacks.
    return bool(theirs) and (mine == theirs or (len(theirs) == 2 and len(mine) == 3 and {*theirs} <= {*mine}))


def own_column(
    sent: UploadedTable, at: int, taken: Collection[Column], lexicon: Lexicon, field: str | None = None
) -> tuple[Column, dict[int, Cell]]:
    """A column that the user made, with its cells by row. It holds numbers only if all of them are beyond doubt."""
    name = shorten(sent.headers[at], HEADER_CHARS) or f"column {at + 1}"
    name = f"my {name}" if fold(name) in _RESERVED else name
    names = {fold(each.name) for each in taken}
    name = next(each for n in range(1, len(taken) + 2) if fold(each := f"{name} {n}" if n > 1 else name) not in names)
    column, is_known = column_named(name, lexicon)
    column = as_added(column.model_copy(update={"field": field}) if field else column, lexicon)
    typed = {number: row[at] for number, row in sent.rows.items() if text_of(row[at])}
    is_dated = not addition_words(lexicon).sets["dated"].isdisjoint(plain_words(name))
    if is_dated and all(_DAY_NUMBER.fullmatch(cell.text) for cell in typed.values()):
        typed = {number: GridEntry(_as_date(cell.text)) for number, cell in typed.items()}
    is_text = field or (is_known and not dimension_of(column.field) and column.field != FOUNDING)
    numbers = None if is_text and typed else _numbers(typed, sent, at, column, lexicon)
    if numbers is None:
        own = f"{fold(name)} as typed" if dimension_of(column.field) else column.field
        column = Column(name=name, field=own, filling=column.filling)
    while column.field in {each.field for each in taken}:
        own = fold(name) if column.field != fold(name) and fold(name) not in column.field else f"{column.field} again"
        column = column.model_copy(update={"name": name, "field": own})
    return column, numbers or {number: text_cell(cell) for number, cell in typed.items()}


def text_cell(cell: GridEntry) -> Cell:
    return Cell(text_of(cell), text_of(cell), link=cell.link if is_web_address(cell.link) else None)


def is_web_address(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def _numbers(
    typed: dict[int, GridEntry], sent: UploadedTable, at: int, column: Column, lexicon: Lexicon
) -> dict[int, Cell] | None:
    numbers = {}
    for number, cell in typed.items():
        is_code = _CODE.fullmatch(cell.text) or _SCIENTIFIC.fullmatch(text_of(cell))
        found = [] if is_code and not dimension_of(column.field) else readings(cell, None, lexicon)
        found = readings(cell, sent.decimal_mark(at), lexicon) if len(found) > 1 else found
        if len(found) != 1:
            return None
        numbers[number] = found[0] if found[0].unit else replace(found[0], unit=column.unit, per=column.per)
    return numbers if len({(cell.unit, cell.per) for cell in numbers.values()}) <= 1 else None


def _is_shortened(cell: GridEntry, shown: float) -> bool:
    return bool(_SCIENTIFIC.fullmatch(text_of(cell))) and math.isclose(float(cell.text), shown, rel_tol=0.005)


def _as_date(text: str) -> str:
    return str(_DAY_ZERO + timedelta(int(text))) if _DAY_NUMBER.fullmatch(text) else text


def _digits(number: str) -> str:
    """A spreadsheet program keeps fifteen of them."""
    whole, _, part = number.lstrip("+0").replace(",", ".").partition(".")
    return f"{whole[:15].ljust(len(whole), '0')}.{part.rstrip('0')}"


def _plain(text: str) -> str:
    return "".join(filter(str.isprintable, " ".join(unicodedata.normalize("NFKC", text).split())))


def _moment(text: str) -> list[int]:
    """The numbers of a date or a time, in no order and with no century."""
    if len(text) > 40 or not _MOMENT.fullmatch(text.lower()):
        return []
    parts = re.findall(rf"\d+|{'|'.join(_MONTHS)}", text.lower())
    numbers = sorted(filter(None, (int(each) % 100 if each.isdigit() else _MONTHS.index(each) + 1 for each in parts)))
    return numbers if len(parts) > 1 and not re.fullmatch(r"\d+(?: \d+)+|[\d,]+(?:\.\d+)?", text) else []
