"""The process that reads pages while some pass has many sites in hand. Its methods block, so call them off the loop."""

import logging
import pickle
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen

from bot.extraction.page import Page
from bot.extraction.profiles.memory import SiteMemory
from bot.language.brief import Brief
from bot.tasks.listings import reader_child
from bot.tasks.listings.reader_child import Unread
from bot.web.children import keyless_environment

log = logging.getLogger(__name__)


class ReaderFault(Exception):
    """With the traceback from the other process."""


class ReaderProcess:
    """Shared by all passes, and used from the one thread that reads pages."""

    def __init__(self) -> None:
        self._child: Popen[bytes] | None = None
        self._holders = 0

    def hold(self, words: Path) -> None:
        self._holders += 1
        if self._child is None:
            command = [sys.executable, "-P", "-c", f"from {reader_child.__name__} import main; main()", str(words)]
            self._child = Popen(
                command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=keyless_environment(), start_new_session=True
            )

    def release(self) -> None:
        self._holders -= 1
        if not self._holders:
            self._end()

    def read(self, brief: Brief, pages: Sequence[Unread]) -> Iterator[tuple[Page, SiteMemory] | ReaderFault]:
        """Gives each answer while the next is made. Ends early if the process is gone. Must be read to its end."""
        child = self._child
        if not (child and child.stdin and child.stdout):
            return
        try:
            child.stdin.write(pickle.dumps((brief, pages)))
            child.stdin.flush()
            for unread in pages:
                answer = pickle.load(child.stdout)
                yield ReaderFault(answer) if isinstance(answer, str) else (answer[0], answer[1] or unread.memory)
        except (OSError, EOFError, pickle.UnpicklingError):
            log.warning("The process that reads pages has ended, so they are read in this one.")
            self._end()

    def _end(self) -> None:
        if child := self._child:
            self._child = None
            with suppress(BrokenPipeError), child:
                child.kill()
