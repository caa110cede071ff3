"""`spadework chat`: the conversation in the terminal."""

from rich.console import Console
from rich.text import Text

from adapters.cli.shutdown import stop_signal, until
from adapters.console.outlet import JsonLines, Terminal
from adapters.console.session import converse
from adapters.wiring import running_bot
from bot.settings import Settings
from bot.tasks.state import Status

_GREETING = 'Tell me what to look for, or type "help". "/send PATH" sends a file. Type "quit" to leave.\n'


async def chat(settings: Settings, console: Console, *, as_json: bool) -> None:
    folder = settings.home / "exports"
    with stop_signal() as stop:
        async with running_bot(settings) as bot:
            if not as_json:
                console.print(Text(_GREETING, "dim"))
            outlet = JsonLines(folder) if as_json else Terminal(folder, console, talking=True)
            await until(stop, converse(bot, outlet, as_json=as_json))
            running = await bot.database.read(lambda store: store.tasks.with_status(Status.RUNNING))
            if running and not as_json:
                console.print("Unfinished work is saved, and goes on when Spadework next runs.")
