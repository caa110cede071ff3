"""The terminal as a place to deliver to: for people, or as JSON lines for programs."""

import asyncio
import json
import re
import shutil
import time
from abc import ABC, abstractmethod
from itertools import count
from pathlib import Path

from rich.console import Console
from rich.text import Text

from bot.delivery.ports import Rejected
from bot.messages import Address, Reply

PLATFORM = "console"
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # page text must not steer the terminal


def printable(text: str) -> str:
    return _CONTROL.sub("", text)


def rendered(reply: Reply) -> Text:
    return Text.assemble(*((printable(span.text), "bold" if span.bold else "") for span in reply.spans))


class ConsoleOutlet(ABC):
    platform = PLATFORM
    max_file_bytes = 1 << 40
    files_apart = False
    edit_gap = 0.0

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @abstractmethod
    def show(self, to: Address, message_id: str, reply: Reply, *, edited: bool = False) -> None: ...

    def post_gap(self, to: Address) -> float:
        return 0

    def fits(self, reply: Reply) -> bool:
        return True

    async def send(self, to: Address, reply: Reply, key: str, *, again: bool) -> str:
        files = await asyncio.to_thread(lambda: tuple(map(self._keep, reply.files))) if reply.files else ()
        self.show(to, key, Reply(reply.spans, reply.buttons, files))
        return key

    async def edit(self, to: Address, message_id: str, reply: Reply) -> None:
        self.show(to, message_id, reply, edited=True)

    async def direct_address(self, user: str) -> Address:
        return Address(PLATFORM, user.removeprefix(f"{PLATFORM}:"))

    def _keep(self, file: Path) -> Path:
        """A copy that outlasts the delivery, and overwrites nothing."""
        names = (file.name if number == 1 else f"{file.stem}-{number}{file.suffix}" for number in count(1))
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            copy = next(path for name in names if not (path := self._folder / name).exists())
            return shutil.copyfile(file, copy).resolve()
        except OSError as error:
            raise Rejected(f"{self._folder} can't be written to ({error.strerror})") from error


class JsonLines(ConsoleOutlet):
    def show(self, to: Address, message_id: str, reply: Reply, *, edited: bool = False) -> None:
        labels, files = [button.label for button in reply.buttons], list(map(str, reply.files))
        line = {"id": message_id, "chat": to.chat, "text": reply.text, "buttons": labels, "files": files}
        print(json.dumps(line), flush=True)


class Terminal(ConsoleOutlet):
    """A terminal can't edit what has scrolled by, so an edit shows as one dim line now and then."""

    def __init__(self, folder: Path, console: Console, *, talking: bool) -> None:
        super().__init__(folder)
        self._console, self._talking = console, talking
        self._quiet_until = 0.0

    def show(self, to: Address, message_id: str, reply: Reply, *, edited: bool = False) -> None:
        if edited:
            if self._talking and time.monotonic() > self._quiet_until:
                self._quiet_until = time.monotonic() + 15
                self._console.print(Text(printable(" | ".join(reply.text.splitlines()[:3])), "dim"))
            return
        self._console.print(rendered(reply))
        if reply.buttons and self._talking:
            self._console.print(
                Text("Type: " + " | ".join(printable(button.label) for button in reply.buttons), "cyan")
            )
        for file in reply.files:
            self._console.print(Text(f"Saved: {file}", "green"), soft_wrap=True)
        self._console.print()
