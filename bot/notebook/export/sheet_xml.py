"""Writes a worksheet's rows and links as XML, and splices them into the workbook that openpyxl made around them.

openpyxl builds several objects for each cell and keeps every link in memory, which is five times slower.
"""

import shutil
from collections.abc import Sequence
from html import escape
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006/relationships"
_COMPRESSION = 3  # the default of 6 takes twice as long


def text_cell(place: str, text: str, style: int) -> str:
    escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace("\r", "&#13;")
    kept = ' xml:space="preserve"' if text != text.strip() else ""
    return f'<c r="{place}" s="{style}" t="inlineStr"><is><t{kept}>{escaped}</t></is></c>'


def number_cell(place: str, number: float, style: int) -> str:
    return f'<c r="{place}" s="{style}"><v>{number:.16g}</v></c>'


class Body:
    """What goes under one worksheet's header. It waits in temporary files."""

    def __init__(self) -> None:
        self._rows, self._links, self._targets = (TemporaryFile() for _ in range(3))  # noqa: SIM115
        self.links = 0

    def close(self) -> None:
        for file in (self._rows, self._links, self._targets):
            file.close()

    def add_row(self, number: int, cells: str, points: float | None = None) -> None:
        height = f' ht="{points}" customHeight="1"' if points else ""
        self._rows.write(f'<row r="{number}"{height}>{cells}</row>'.encode())

    def add_link(self, place: str, target: str) -> None:
        self.links += 1
        self._links.write(f'<hyperlink ref="{place}" r:id="rId{self.links}"/>'.encode())
        relation = f'Id="rId{self.links}" Type="{_RELATIONS}/hyperlink" Target="{escape(target)}" TargetMode="External"'
        self._targets.write(f"<Relationship {relation}/>".encode())

    def write(self, book: ZipFile, name: str, frame: bytes) -> None:
        """`frame` is the worksheet as openpyxl wrote it."""
        rows_at, links_at = frame.index(b"</sheetData>"), frame.index(b"<pageMargins")
        with book.open(name, "w") as part:
            _copy(part, frame[:rows_at], self._rows, frame[rows_at:links_at])
            if self.links:
                _copy(part, f'<hyperlinks xmlns:r="{_RELATIONS}">'.encode(), self._links, b"</hyperlinks>")
            part.write(frame[links_at:])
        if self.links:
            folder, _, file = name.rpartition("/")
            with book.open(f"{folder}/_rels/{file}.rels", "w") as part:
                _copy(part, f'<Relationships xmlns="{_PACKAGE}">'.encode(), self._targets, b"</Relationships>")


def splice(frames: IO[bytes], bodies: Sequence[Body], path: Path) -> None:
    """`frames` is a workbook with a worksheet for each body, in order."""
    by_name = {f"xl/worksheets/sheet{number}.xml": body for number, body in enumerate(bodies, 1)}
    with ZipFile(frames) as source, ZipFile(path, "w", ZIP_DEFLATED, compresslevel=_COMPRESSION) as book:
        for name in source.namelist():
            if name in by_name:
                by_name[name].write(book, name, source.read(name))
            else:
                book.writestr(name, source.read(name))


def _copy(part: IO[bytes], before: bytes, middle: IO[bytes], after: bytes) -> None:
    part.write(before)
    middle.seek(0)
    shutil.copyfileobj(middle, part)
    part.write(after)
