"""Makes an export fit a platform's file limit: whole, zipped, or as parts that each open on their own."""

import math
import shutil
from collections.abc import Sequence
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from bot.notebook.export.files import CardExport


def pack(export: CardExport, format: str, folder: Path, max_bytes: int) -> None:
    """Fill a new folder, which appears only once it is complete. Its files sort in order."""
    draft = folder.with_suffix(".draft")
    parts = 1
    while True:
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        largest = 0
        for number, keys in enumerate(_divided(export.keys, parts), 1):
            part = f"-part-{number:0{len(str(parts))}}-of-{parts}" if parts > 1 else ""
            path = draft / f"{export.name}{part}.{format}"
            export.write(path, keys)
            largest = max(largest, _zipped_if_large(path, max_bytes).stat().st_size)
        if largest <= max_bytes or parts >= len(export.keys):
            draft.replace(folder)
            return
        parts = min(len(export.keys), math.ceil(1.2 * parts * largest / max_bytes))


def _divided(keys: Sequence[str], parts: int) -> list[Sequence[str]]:
    return [keys[len(keys) * part // parts : len(keys) * (part + 1) // parts] for part in range(parts)]


def _zipped_if_large(path: Path, max_bytes: int) -> Path:
    if path.stat().st_size <= max_bytes or path.suffix == ".xlsx":  # a workbook is a zip file already
        return path
    zipped = path.with_suffix(".zip")
    with ZipFile(zipped, "w", ZIP_DEFLATED) as archive:
        archive.write(path, path.name)
    path.unlink()
    return zipped
