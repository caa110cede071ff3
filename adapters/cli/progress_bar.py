"""A progress bar for one task."""

import asyncio

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from bot.notebook.progress import progress_of, tally
from bot.notebook.statuses import SourceStatus
from bot.tasks.search.outages import outage_note
from bot.tasks.state import Status
from storage.database import Database
from storage.store import Store

_LOOK_SECONDS = 0.2
_COUNT_SECONDS = 1
_LINE_SECONDS = 10  # where there is no terminal to draw on


async def watch(database: Database, task_id: int, console: Console) -> None:
    """Until the task no longer runs."""

    def count(store: Store) -> tuple[int, int, str, str]:
        task = store.tasks.existing(task_id)
        progress = progress_of(store, task)
        sources = sum(progress.sources.values())
        done = sources - progress.sources[SourceStatus.NOT_CHECKED]
        return done, sources, f"{done:,} of {sources:,} sources; {tally(progress.results)}", outage_note(task)

    columns = (BarColumn(20), TextColumn("{task.description}"), TimeElapsedColumn())
    now = asyncio.get_running_loop().time
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal, refresh_per_second=2
    ) as bar:
        line, due, told = bar.add_task("Searching", total=None), now(), ""
        while await database.read(lambda store: store.tasks.existing(task_id).status) == Status.RUNNING:
            if now() >= due:
                done, sources, text, outage = await database.read(count)
                if outage and outage != told:
                    console.print(told := outage, markup=False, highlight=False)
                bar.update(line, completed=done, total=sources or None, description=text)
                if not console.is_terminal and sources:
                    console.print(text, markup=False, highlight=False)
                due = now() + (_COUNT_SECONDS if console.is_terminal or not sources else _LINE_SECONDS)
            await asyncio.sleep(_LOOK_SECONDS)
