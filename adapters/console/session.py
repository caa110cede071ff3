"""Reads what is typed or piped in, and hands it to the engine."""

import asyncio
import re
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from pydantic import BaseModel, Field, ValidationError

from adapters.console.files import attachment
from adapters.console.outlet import PLATFORM, ConsoleOutlet
from adapters.wiring import Bot
from bot.agents.roles import TERMINAL_USER
from bot.delivery.ports import Rejected
from bot.messages import Address, Message, Origin, Press, reply
from bot.outbox import reply_of
from storage.errors import StorageError

_ME = TERMINAL_USER.removeprefix(f"{PLATFORM}:")
_PRESSABLE_MESSAGES = 500
_LOOK_SECONDS = 0.1
_SEND = re.compile(r"""/send\s+(?:"([^"]+)"|'([^']+)'|((?:\\ |\S)+))(?:\s+(.*))?""", re.IGNORECASE)
_LINE_FORM = (
    'Send one JSON object a line, like {"user": "me", "chat": "general", "text": "help"}, or "press" for "text".'
)


class InputLine(BaseModel, coerce_numbers_to_str=True):
    user: str = Field(default=_ME, pattern=r"^[\w.:-]{1,64}$")
    chat: str = Field(default="", max_length=200)
    text: str | None = None
    press: str | None = None
    reply_to: str | None = Field(default=None, max_length=200)
    files: list[Path] = Field(default=[], max_length=10)


def origin_of(user: str = _ME, chat: str = "") -> Origin:
    """A chat that bears a user's name is that user's direct messages."""
    user = user.removeprefix(f"{PLATFORM}:")
    chat = chat or user
    return Origin(uuid4().hex, Address(PLATFORM, chat), f"{PLATFORM}:{user}", user, direct=chat == user)


async def converse(bot: Bot, outlet: ConsoleOutlet, *, as_json: bool) -> None:
    """Until the input ends. Each line's answer is delivered before the next is read."""
    async with bot.delivering(outlet) as dispatcher:
        async for text in _input_lines():
            if not as_json and re.fullmatch("/?(quit|exit)", text, re.IGNORECASE):
                break
            try:
                await _take(bot, outlet, InputLine.model_validate_json(text) if as_json else _typed(text))
                while await bot.database.read(lambda store: bool(store.chats.pending_messages())):  # noqa: ASYNC110
                    await asyncio.sleep(_LOOK_SECONDS)
                await dispatcher.drained()
            except ValidationError as error:
                fault = error.errors()[0]
                _complain(outlet, origin_of(), f"{': '.join([*map(str, fault['loc']), fault['msg']])}. {_LINE_FORM}")
            except StorageError as error:
                _complain(outlet, origin_of(), f"{error} Then send that again.")
        await dispatcher.drained()


def _typed(text: str) -> InputLine:
    """With /send PATH WORDS, a line sends a file with these words. A path with spaces is quoted."""
    if not (sent := _SEND.fullmatch(text)):
        return InputLine(text=text)
    path = sent[1] or sent[2] or sent[3].replace("\\ ", " ")
    return InputLine(text=sent[4] or "", files=[Path(path).expanduser() if path.startswith("~/") else Path(path)])


async def _take(bot: Bot, outlet: ConsoleOutlet, line: InputLine) -> None:
    origin = origin_of(line.user, line.chat)
    if line.press is not None:
        latest = await bot.database.read_short(lambda store: store.chats.latest(origin.address, _PRESSABLE_MESSAGES))
        buttons = (button for outgoing in latest for button in reply_of(outgoing).buttons)
        if button := next((each for each in buttons if each.label.casefold() == line.press.casefold()), None):
            await bot.engine.receive(Press(origin, button.action))
        else:
            _complain(outlet, origin, "This chat has no button with that label. Send help to see what I can do.")
    elif line.text is not None or line.files:
        try:
            files = await asyncio.to_thread(lambda: tuple(map(attachment, line.files)))
        except Rejected as error:
            _complain(outlet, origin, str(error))
        else:
            await bot.engine.receive(Message(origin, line.text or "", reply_to=line.reply_to or "", files=files))
    else:
        _complain(outlet, origin, _LINE_FORM)


def _complain(outlet: ConsoleOutlet, origin: Origin, text: str) -> None:
    outlet.show(origin.address, origin.delivery, reply(text))


async def _input_lines() -> AsyncIterator[str]:
    """Read on a daemon thread, since a blocked read can't be cancelled and must not hold up the exit."""
    loop = asyncio.get_running_loop()
    lines: asyncio.Queue[str | None] = asyncio.Queue()
    room = threading.Semaphore()  # so that a long input is not read far ahead

    def pump() -> None:
        # A file of its own: at exit, Python aborts if a daemon thread holds the lock of sys.stdin.
        with (
            suppress(RuntimeError),
            open(sys.stdin.fileno(), encoding="utf-8-sig", errors="replace", closefd=False) as file,
        ):
            for line in file:
                room.acquire()
                loop.call_soon_threadsafe(lines.put_nowait, line)
            loop.call_soon_threadsafe(lines.put_nowait, None)

    threading.Thread(target=pump, daemon=True).start()
    while (line := await lines.get()) is not None:
        room.release()
        if line.strip():
            yield line.strip()
