"""Reads the settings for a command, and keeps their secrets out of the log."""

import json
import logging
import re
import stat
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from pydantic import ValidationError

from bot.language.credentials import HIDDEN, without_credentials
from bot.settings import Settings

_SHORTEST_SECRET = 4
_PRIVATE_FOLDERS = ("exports", "files", "workspaces")
_API_TOKEN = "spw_[0-9a-f]+"  # even a part of one


class StartError(Exception):
    """A command can't run. The message names the cause and the next step."""


def load_settings() -> Settings:
    try:
        return Settings(_env_file=".env", _env_file_encoding="utf-8-sig")
    except ValidationError as error:
        faults = (
            f"SPADEWORK_{str(fault['loc'][0]).upper()}: {fault['msg'].removeprefix('Value error, ').rstrip('.')}."
            for fault in error.errors()
        )
        raise StartError(f"{' '.join(faults)} Mend that in the environment or in .env.") from None
    except (UnicodeError, OSError):
        raise StartError("Can't read .env. Save it as UTF-8 text that this user may read.") from None


def make_home(home: Path) -> None:
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise StartError(f"Can't use {home}: {error.strerror}. Set SPADEWORK_HOME to a folder of yours.") from None
    make_private(home / name for name in _PRIVATE_FOLDERS)


def make_private(paths: Iterable[Path]) -> None:
    """For what an earlier version made. The home itself may be a folder that holds other things too."""
    for path in paths:
        with suppress(OSError):  # it is missing, or its file system has no such rights
            if (mode := stat.S_IMODE(path.stat().st_mode)) & 0o077:
                path.chmod(mode & ~0o077)


def start_logging(settings: Settings, level: int) -> None:
    """Only our own loggers go below warnings: those of the SDKs print addresses that hold tokens."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Redacting(settings))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(settings.log_format == "json")
    for package in ("adapters", "bot", "storage"):
        logging.getLogger(package).setLevel(level)


class _Redacting(logging.Formatter):
    def __init__(self, settings: Settings) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._as_json = settings.log_format == "json"
        longest_first = sorted(settings.secret_values(_SHORTEST_SECRET), key=len, reverse=True)
        self._secret = re.compile("|".join([_API_TOKEN, *map(re.escape, longest_first)]))

    def format(self, record: logging.LogRecord) -> str:
        if not self._as_json:
            return self._redacted(super().format(record))
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": self._redacted(record.getMessage()),  # before JSON's escapes can disguise a secret
        }
        if record.exc_info:
            entry["exception"] = self._redacted(self.formatException(record.exc_info))
        return json.dumps(entry | getattr(record, "facts", {}))

    def _redacted(self, text: str) -> str:
        return without_credentials(self._secret.sub(HIDDEN, text))
