"""What a sheet's cell may hold, and how that is written as text."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal

MAX_DIGITS = 15  # Excel's precision

_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Url(str):
    """Text that a workbook shows as a clickable link."""

    __slots__ = ()


Value = str | float | int | date | None


@dataclass(frozen=True)
class Sheet:
    """The rows are read once. A time is written as its own zone's clock shows it, since Excel knows no zones."""

    name: str
    headers: Sequence[str]
    rows: Iterable[Sequence[Value]]


def legal(text: str) -> str:
    """Without what XML can't hold."""
    return text if text.isprintable() else _ILLEGAL.sub(_stand_in, text)


def as_text(value: float | date) -> str:
    if isinstance(value, datetime):
        return value.replace(tzinfo=None).isoformat(" ", "seconds")
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, int):
        return str(value)
    # Rounding to Excel's precision drops the noise of unit conversion; adding zero drops the sign of -0.0.
    return f"{Decimal(f'{value + 0.0:.{MAX_DIGITS}g}'):f}" if math.isfinite(value) else ""


def _stand_in(found: re.Match[str]) -> str:
    return " " if found[0].isspace() else "\ufffd" if found[0] > " " else ""
