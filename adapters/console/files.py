"""Local files as attachments."""

import asyncio
from pathlib import Path

from adapters.common import check_size
from bot.delivery.ports import Rejected
from bot.messages import Attachment


def attachment(path: Path) -> Attachment:
    """Raises `Rejected` unless the path is a regular file: reading a pipe or a device might never end."""
    try:
        if not path.is_file():
            raise Rejected(f"There is no file at {path}. Check the path.")
        size = path.stat().st_size
    except OSError as error:
        raise _unreadable(path, error) from None

    def read(max_bytes: int) -> bytes:
        try:
            with path.open("rb") as file:
                content = file.read(max_bytes + 1)
        except OSError as error:
            raise _unreadable(path, error) from None
        check_size(len(content), max_bytes)
        return content

    return Attachment(path.name, size, lambda max_bytes: asyncio.to_thread(read, max_bytes))


def _unreadable(path: Path, error: OSError) -> Rejected:
    return Rejected(f"{path.name} can't be read ({error.strerror}). Check its path and permissions.")
