"""`spadework flow`: checks a flow file, or runs it once without saving it."""

import asyncio
import sys
from functools import partial
from pathlib import Path

from rich.console import Console
from rich.prompt import Confirm
from rich.text import Text

from adapters.cli.shutdown import stop_signal, until
from adapters.configuration import StartError
from adapters.console.outlet import Terminal, printable
from adapters.console.session import origin_of
from adapters.wiring import Bot, running_bot
from bot.agents.profiles import zone_of
from bot.conversation.commands.uploads.files import MAX_FLOW_BYTES
from bot.delivery.dispatcher import Dispatcher
from bot.flows.editor.picture import outline
from bot.flows.editor.validation import rights_faults, setup_faults
from bot.flows.execution import approvals, runs
from bot.flows.execution.trace import trace_of
from bot.flows.files import FlowError, read_flow
from bot.flows.graph import Flow, RunCause, RunStatus
from bot.flows.step_kind import APPROVAL
from bot.language.credentials import credential_fault
from bot.settings import Settings
from storage.queries.agents import FIRST_AGENT
from storage.store import Store

_LOOK_SECONDS = 0.1


def check(settings: Settings, file: Path, console: Console) -> None:
    flow = _read(settings, file)
    if faults := setup_faults(flow, has_model=bool(settings.model)):
        raise StartError(printable("\n".join(map(str, faults))))
    console.print(Text(printable(f"{flow.name} is valid.\n{outline(flow)}")), soft_wrap=True)


async def run(settings: Settings, file: Path, text: str, console: Console) -> int:
    """Returns the exit code."""
    flow = _read(settings, file)
    with stop_signal() as stop:
        async with (
            running_bot(settings) as bot,
            bot.delivering(Terminal(Path.cwd(), console, talking=False)) as dispatcher,
        ):
            run_id = await bot.database.write(partial(_start, settings, flow, text))
            await until(stop, _attend(bot, dispatcher, run_id))
            is_done, trace = await bot.database.write(partial(_conclude, settings, run_id))
            await dispatcher.drained()
    console.print(Text(printable(trace)), soft_wrap=True)
    return 0 if is_done else 1


def _read(settings: Settings, file: Path) -> Flow:
    try:
        if file.stat().st_size > MAX_FLOW_BYTES:
            raise StartError(f"A flow file has up to {MAX_FLOW_BYTES:,} bytes. Make {file} smaller.")
        if fault := credential_fault(text := file.read_text(encoding="utf-8-sig")):
            raise StartError(f"{file}: {fault}")
        flow = read_flow(text)
    except OSError as error:
        raise StartError(f"Can't read {file}: {error.strerror}. Name a flow's YAML file.") from None
    except UnicodeError:
        raise StartError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
    except FlowError as error:
        raise StartError(printable(f"{file}: {error}")) from None
    if faults := rights_faults(flow, settings, is_admin=True):
        raise StartError(printable("\n".join(map(str, faults))))
    return flow


def _start(settings: Settings, flow: Flow, text: str, store: Store) -> int:
    origin = origin_of()
    zone = zone_of(store, settings, origin.user, store.agents.get(FIRST_AGENT))
    inputs = {"text": text} if text else {}
    started = runs.new_run(store, origin, FIRST_AGENT, RunCause.MANUAL, flow, zone, saved_by=origin.user, inputs=inputs)
    runs.start(store, settings, started)
    return started.id


async def _attend(bot: Bot, dispatcher: Dispatcher, run_id: int) -> None:
    """Until the run ends. With nobody at the terminal, every approval is refused."""

    def look(store: Store) -> tuple[bool, list[int]]:
        asking = [row.id for row in store.runs.steps(run_id) if row.waits_for == APPROVAL]
        return store.runs.locked(run_id).status == RunStatus.ACTIVE, asking

    def answer(step_id: int, approved: bool, store: Store) -> None:
        if (row := store.runs.step(step_id)) and row.waits_for == APPROVAL:
            approvals.decide(store, row, approved=approved, by_author=True)

    while (seen := await bot.database.read(look))[0]:
        for step_id in seen[1]:
            await dispatcher.drained()
            name = await bot.database.read(partial(_step_name, step_id))
            approved = sys.stdin.isatty() and Confirm.ask(f"Approve step {name}?", default=False)
            await bot.database.write(partial(answer, step_id, approved))
        await asyncio.sleep(_LOOK_SECONDS)


def _step_name(step_id: int, store: Store) -> str:
    row = store.runs.step(step_id)
    return str(row.step["id"]) if row else ""


def _conclude(settings: Settings, run_id: int, store: Store) -> tuple[bool, str]:
    ended = store.runs.locked(run_id)
    if ended.status == RunStatus.ACTIVE:
        runs.end(store, settings, ended, RunStatus.CANCELLED)
    return ended.status == RunStatus.DONE, trace_of(store, ended)[0]
