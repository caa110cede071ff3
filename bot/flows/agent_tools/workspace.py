"""An agent's folder of files. Every path is checked after its links are followed."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from bot.flows.agent_tools.faults import ToolRefused
from bot.flows.step_kind import Context
from bot.settings import Settings
from bot.wording import shorten

MAX_FILES = 10_000
MAX_DEPTH = 20
_FILES_NOTED = 100

Listing = dict[str, tuple[int, int]]  # each file's size and time of change, by its name in the workspace


class Workspace:
    def __init__(self, settings: Settings, agent_id: int) -> None:
        self.root = (settings.home / "workspaces" / str(agent_id)).resolve()
        self._most_bytes, self._room = settings.step_bytes, settings.workspace_bytes

    def path(self, name: str) -> Path:
        with _explained(name):
            path = (self.root / name).resolve()
        if not path.is_relative_to(self.root):
            raise ToolRefused(
                f"“{shorten(name, 80)}” is outside the workspace. Give a path inside it, such as notes/a.txt."
            )
        if len(path.relative_to(self.root).parts) > MAX_DEPTH:
            raise ToolRefused(f"Folders nest at most {MAX_DEPTH} deep. Give a shorter path.")
        return path

    def folder(self, name: str) -> Path:
        """Made if need be."""
        path = self.path(name)
        with _explained(name):
            path.mkdir(parents=True, exist_ok=True)
        return path

    def listing(self, folder: str = "") -> Listing:
        """Plain files only: a link is neither listed nor followed."""
        found: Listing = {}
        for parent, _, names in os.walk(self.path(folder)):
            for path in (Path(parent, name) for name in names):
                with suppress(OSError):
                    if stat.S_ISREG((facts := path.lstat()).st_mode):
                        found[self._name_of(path)] = facts.st_size, facts.st_mtime_ns
        return dict(sorted(found.items()))

    def changed_since(self, before: Listing, folder: str = "") -> list[str]:
        return [name for name, facts in self.listing(folder).items() if before.get(name) != facts]

    def read(self, name: str) -> str:
        path = self.path(name)
        with _explained(name):
            if not path.is_file():  # nor a pipe, which would block
                raise ToolRefused(f"There is no file “{shorten(name, 80)}” in the workspace.")
            if path.stat().st_size > self._most_bytes:
                raise ToolRefused(f"The file is larger than {self._most_bytes:,} bytes.")
            content = path.read_bytes()
        try:
            return content.decode()
        except UnicodeError:
            raise ToolRefused("The file is not UTF-8 text.") from None

    def write(self, name: str, text: str) -> str:
        """All of it or nothing. Returns the file's name in the workspace."""
        path, content = self.path(name), text.encode(errors="replace")
        others = [size for other, (size, _) in self.listing().items() if other != self._name_of(path)]
        if len(content) > self._most_bytes:
            raise ToolRefused(f"A file may have at most {self._most_bytes:,} bytes.")
        if sum(others) + len(content) > self._room or len(others) >= MAX_FILES:
            raise ToolRefused("The workspace is full. The operator can empty it, or raise SPADEWORK_WORKSPACE_BYTES.")
        with _explained(name):
            if path == self.root or path.is_dir():
                raise ToolRefused("That is a folder. Give a file's name.")
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = path.with_name(f".{uuid4().hex}")
            try:
                draft.write_bytes(content)
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)
        return self._name_of(path)

    def _name_of(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix().encode(errors="replace").decode()


def note_files(context: Context, names: list[str]) -> None:
    context.files[:] = list(dict.fromkeys([*context.files, *names]))[:_FILES_NOTED]


@contextmanager
def _explained(name: str) -> Iterator[None]:
    """The system's own message would show where the workspace is."""
    try:
        yield
    except (OSError, ValueError, RuntimeError) as error:  # the last is a circle of links
        cause = error.strerror if isinstance(error, OSError) else "it is no valid path"
        raise ToolRefused(f"“{shorten(name, 80)}” can't be used: {cause}.") from None
