"""CSV files, with whichever separator they were saved."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import chardet

from bot.extraction.documents.grid import (
    MAX_CELL_CHARS,
    SPARE_ROWS,
    Bounds,
    Grid,
    Lines,
    UnreadableDocument,
    entry,
    grid_of,
    too_many_rows,
)

_SEPARATORS = "\t;|,"  # a tie goes to the first, because commas also stand in numbers
_DECLARED = re.compile(r'"?sep=([^\w"\r\n])"?[\r\n]+', re.IGNORECASE)
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')  # how exports keep Excel from dropping leading zeros
_FENCE = re.compile(r"\A```\w*(?=[\r\n])|(?<=[\r\n])```\s*\Z")  # around text that was copied from a chat
_SAMPLE_ROWS = 200


def read_grids(data: bytes, max_rows: int) -> list[Grid]:
    return [grid_of(read_lines(decoded(data)[0], Bounds(max_rows)))]


def decoded(data: bytes) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    encoding = chardet.detect(data, max_bytes=len(data))["encoding"]
    if encoding is None:
        raise UnreadableDocument("the file is not text in any encoding that I know")
    return data.decode(encoding, "replace").lstrip("\ufeff"), encoding


def read_lines(text: str, bounds: Bounds) -> Lines:
    text = _FENCE.sub("", text.replace("\0", ""))
    declared = _DECLARED.match(text)
    text = text[declared.end() if declared else 0 :].rstrip("\x1a")
    separator = declared[1] if declared else max(_SEPARATORS, key=lambda mark: _regularity(text, mark))
    lines: Lines = {}
    for number, values in enumerate(_rows(text, separator), 1):
        if "".join(values).strip():
            shown = (
                kept[1] if (kept := _KEPT_AS_TEXT.fullmatch(value)) else value for value in values[: bounds.columns]
            )
            lines[number] = list(map(entry, shown))
            if len(lines) > bounds.rows + SPARE_ROWS:
                raise too_many_rows(bounds.rows)
    return lines


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    # A quote that is never closed takes every later line with it, and this last one too.
    end = "\0end"
    reader = csv.reader(io.StringIO(f"{text}\n{end}", newline=""), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for values in reader:
            if values == [end]:
                return
            if values and values[-1].endswith(end):
                break
            yield values
            line = reader.line_num + 1
    except csv.Error:
        pass
    raise UnreadableDocument(
        f"line {line} has a quote that is never closed, or a cell of over {MAX_CELL_CHARS:,} characters"
    )


def _regularity(text: str, separator: str) -> int:
    """How many of the first rows it cuts into the same number of cells. csv.Sniffer is misled by titles."""
    widths: Counter[int] = Counter()
    try:
        for values in islice(filter(None, _rows(text[:200_000], separator)), _SAMPLE_ROWS):
            widths[len(values)] += len(values) > 1
    except UnreadableDocument:
        pass  # the sample may end inside a quote
    # Rows that leave out their last empty cells count too, for less.
    return max(widths.values(), default=0) + 2 * widths.total()
