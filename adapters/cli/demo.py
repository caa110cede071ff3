"""`spadework demo`: two jobs on little webs that live in this process."""

import asyncio
from ipaddress import ip_network
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.console import Console
from rich.text import Text

from adapters.cli.progress_bar import watch
from adapters.cli.shutdown import stop_signal, until
from adapters.console.outlet import Terminal
from adapters.console.session import origin_of
from adapters.demo.bakeries import BakeryWeb
from adapters.demo.web import DemoWeb
from adapters.wiring import running_bot
from bot.messages import Message
from bot.settings import Settings
from bot.tasks.state import Status

_TASK = 1  # the first in a new home


async def demo(console: Console) -> int:
    """Returns the exit code."""
    with stop_signal() as stop:
        done = await _show(DemoWeb(latency=0.05), "offers from the lists of made-up agencies", stop, console)
        done = done and await _show(BakeryWeb(latency=0.05), "made-up bakeries from their own sites", stop, console)
    if done:
        console.print(Text('Next, try the real web: spadework find "YOUR REQUEST" --out list.xlsx', "dim"))
    return 0 if done else 1


async def _show(web: DemoWeb | BakeryWeb, what: str, stop: asyncio.Event, console: Console) -> bool:
    """One job, in a home of its own. Returns whether it finished with no problem."""
    with TemporaryDirectory(prefix="spadework-demo-", ignore_cleanup_errors=True) as home:
        async with web, running_bot(_settings(Path(home), web)) as bot:
            console.print(Text(f"This job gathers {what}, all on this machine.\n", "dim"))
            console.print(Text.assemble(("You: ", "bold"), web.request, "\n"))
            async with bot.delivering(Terminal(Path.cwd(), console, talking=False)) as dispatcher:
                await bot.engine.receive(Message(origin_of(), web.request))
                await dispatcher.drained()
                await until(stop, watch(bot.database, _TASK, console))
                await dispatcher.drained()
            return await bot.database.read(
                lambda store: (
                    store.tasks.existing(_TASK).status == Status.FINISHED
                    and not store.agents.open_problems(store.tasks.existing(_TASK).agent_id)
                )
            )


def _settings(home: Path, web: DemoWeb | BakeryWeb) -> Settings:
    """Made without the environment, so that the demo can't touch a real database or service."""
    return Settings.model_construct(
        home=home,
        searxng_url=web.search_url,
        allow_networks=(ip_network(web.network),),
        search_delay=0,
        site_delay=0.3,
        retry_pause=1,
        pass_pause=0,
    )
