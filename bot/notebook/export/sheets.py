"""Rows to a CSV file or an Excel workbook. No text, whatever it holds, becomes a formula or breaks the file."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from uuid import uuid4

from bot.notebook.export.cell_values import Sheet, Url, Value, as_text, legal

__all__ = ["Sheet", "Url", "Value", "write_csv", "write_workbook"]

_FORMULA_START = re.compile(r"\s*[=+\-@]")
_HARMLESS = re.compile(r"-+|-\d+(?:\.\d+)?")


def write_csv(path: Path, sheet: Sheet) -> None:
    # Excel reads UTF-8 only after a byte order mark.
    with _replacing(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        rows: Iterable[Sequence[Value]] = chain([sheet.headers], sheet.rows)
        csv.writer(file).writerows(map(_csv_field, row) for row in rows)


def write_workbook(path: Path, sheets: Iterable[Sheet]) -> None:
    """Rows beyond Excel's limit go on in a further sheet, and links beyond its limit stay as text."""
    from bot.notebook.export.workbook import save_workbook

    with _replacing(path) as draft:
        save_workbook(draft, sheets)


@contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    """A reader of `path` sees the old file or the whole new one."""
    draft = path.with_name(f".{uuid4().hex}.part")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _csv_field(value: Value) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        text = legal(value)
        return f"'{text}" if _FORMULA_START.match(text) and not _HARMLESS.fullmatch(text) else text
    return as_text(value)
