"""`spadework find`: one task to its end."""

import hashlib
import os
import sys
from functools import partial
from pathlib import Path

from rich.console import Console
from rich.prompt import Confirm
from rich.text import Text

from adapters.cli.progress_bar import watch
from adapters.cli.shutdown import stop_signal, until
from adapters.configuration import StartError
from adapters.console.outlet import printable, rendered
from adapters.wiring import Bot, running_bot
from bot.agents.credits import caps_of, dollars
from bot.agents.roles import TERMINAL_USER
from bot.conversation.commands.help import REQUEST_EXAMPLE
from bot.conversation.interpretation.requests import brief_for
from bot.language.brief import Brief
from bot.language.credentials import credential_fault
from bot.language.lexicon import fold
from bot.language.requests.parser import NoSubject, describe
from bot.messages import Address, Reply, reply
from bot.model.pricing import costs_money
from bot.notebook.export.files import FORMATS, CardExport
from bot.notebook.progress import progress_of, tally
from bot.outbox import address_of
from bot.settings import Settings
from bot.tasks import lifecycle
from bot.tasks.messages.reports import cost_line, name_of
from bot.tasks.messages.summaries import summary
from bot.tasks.state import TERMINAL_PLATFORM, Status, brief_of
from storage.queries.agents import FIRST_AGENT
from storage.store import Store
from storage.tables import StoredAgent, Task

_STOPPED, _INTERRUPTED = 1, 130


async def find(settings: Settings, request: str, out: Path, console: Console, *, allow_spending: bool = False) -> int:
    """Returns the exit code."""
    _check_target(out)
    if len(request) > settings.max_message_chars:
        raise StartError(f"That request is over {settings.max_message_chars:,} characters long. Shorten it.")
    if fault := credential_fault(request):
        raise StartError(fault)
    address = Address(TERMINAL_PLATFORM, hashlib.sha256(fold(request).encode()).hexdigest()[:16])
    with stop_signal() as stop:
        async with running_bot(settings) as bot:
            agent = await _consenting_agent(bot, console, allowed=allow_spending)
            brief = await _brief(bot, request, agent)
            task, resumed = await bot.database.write(partial(_take_up, bot, address, request, brief))
            lines = [f"Task {task.id} {'goes on' if resumed else 'has started'}."]
            lines += [f"{label}: {text}" for label, text in describe(brief_of(task))]
            console.print(Text(printable("\n".join(lines))))
            await until(stop, watch(bot.database, task.id, console))
            code, ending = await bot.database.write(partial(_conclude, settings, task.id))
            console.print(rendered(ending))
            for problem in await bot.database.read(lambda store: store.agents.open_problems(FIRST_AGENT)):
                if problem.opened_at >= task.created_at:
                    console.print(Text(printable(f"Problem: {problem.text}"), "yellow"))
            await bot.database.read(partial(_write, settings, task, out))
            await bot.database.write(partial(_empty_outbox, address))
    console.print(Text(f"Saved{' what there is so far' if code else ''}: {out}", "green"), soft_wrap=True)
    return code


def _check_target(out: Path) -> None:
    if out.suffix.lower().lstrip(".") not in FORMATS:
        raise StartError(
            f"I can write .xlsx or .csv, so end the name after --out in one of those, not in '{out.suffix}'."
        )
    if out.is_dir() or not out.parent.is_dir() or not os.access(out.parent, os.W_OK):
        raise StartError(f"I can't write {out}. Name a file in a folder that exists and that you may write to.")


async def _consenting_agent(bot: Bot, console: Console, *, allowed: bool) -> StoredAgent:
    agent = await bot.database.read(lambda store: store.agents.get(FIRST_AGENT))
    if agent.may_spend or not costs_money(bot.settings):
        return agent
    caps = caps_of(bot.settings, agent)
    limits = f"up to {dollars(caps.task)} a task and {dollars(caps.month)} a month"
    if not allowed and console.is_terminal and sys.stdin.isatty():
        allowed = Confirm.ask(f"May I spend {limits} on the model and paid search, now and later?", default=False)
    if not allowed:
        console.print(f"Working without anything that costs money. --allow-spending allows {limits}.")
        return agent

    def allow(store: Store) -> StoredAgent:
        agent = store.agents.locked(FIRST_AGENT)
        agent.may_spend = True
        return agent

    return await bot.database.write(allow)


async def _brief(bot: Bot, request: str, agent: StoredAgent) -> Brief:
    try:
        return await brief_for(request, agent, bot.tools)
    except NoSubject:
        raise StartError(f'I can\'t tell what to look for. Try a request like "{REQUEST_EXAMPLE}"') from None


def _take_up(bot: Bot, address: Address, request: str, brief: Brief, store: Store) -> tuple[Task, bool]:
    tasks = [task for task in store.tasks.of_agent(FIRST_AGENT) if task.platform == TERMINAL_PLATFORM]
    for task in tasks:
        if task.status == Status.RUNNING and address_of(task) != address:  # left by a killed find; nobody waits for it
            lifecycle.pause(store, task)
    last = next((task for task in reversed(tasks) if address_of(task) == address), None)
    if last and last.status == Status.PAUSED:
        lifecycle.resume(store, bot.settings, last)
    unwritten = store.chats.pending(address.platform, address.chat)
    if last and (last.status == Status.RUNNING or (last.status == Status.FINISHED and unwritten)):
        return last, True
    try:
        task = lifecycle.start(
            store,
            bot.settings,
            bot.tools.lexicon,
            agent_id=FIRST_AGENT,
            author=TERMINAL_USER,
            address=address,
            request=request,
            brief=brief,
            may_sign_in=True,
        )
    except lifecycle.NoSlot as refused:
        holders = "; ".join(f"{name_of(holder)}, {holder.status}" for holder in refused.holders)
        advice = "Repeat one of those requests to finish it, or run `spadework chat` and send /cancel with its number."
        raise StartError(f"Every slot for unfinished tasks is held: {holders}. {advice}") from None
    return task, False


def _conclude(settings: Settings, task_id: int, store: Store) -> tuple[int, Reply]:
    task = store.tasks.locked(task_id)
    if task.status == Status.FINISHED:
        return 0, summary(store, settings, task)
    interrupted = task.status == Status.RUNNING
    if interrupted:
        lifecycle.pause(store, task)
    why = "It was interrupted." if interrupted else task.stop_reason
    results = tally(progress_of(store, task).results)
    lines = [f"{name_of(task)} stopped. {why}", f"Results so far: {results}", cost_line(store, task)]
    return _INTERRUPTED if interrupted else _STOPPED, reply("\n".join([*lines, "Repeat this command to go on."]))


def _write(settings: Settings, task: Task, out: Path, store: Store) -> None:
    try:
        CardExport(store, settings, task.agent_id, [task.id]).write(out)
    except OSError as error:
        raise StartError(
            f"I can't write {out}: {error.strerror}. Mend that and repeat the command; nothing is lost."
        ) from None


def _empty_outbox(address: Address, store: Store) -> None:
    for outgoing in store.chats.pending(address.platform, address.chat):
        outgoing.pending = False
