"""The built-in tools of an Agent step. A tool's fields are its arguments, and the model reads its docstring."""

import asyncio
import json
from functools import partial
from typing import ClassVar, Literal, get_args
from urllib.parse import unquote

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt

from bot.agents.credits import Payer
from bot.agents.roles import author_of
from bot.extraction.html.outline import links_of
from bot.extraction.reader import scene_of
from bot.flows.agent_tools.exposure import note_links, note_reading
from bot.flows.agent_tools.faults import ToolRefused
from bot.flows.agent_tools.programs import ProgramSpec, run_program
from bot.flows.agent_tools.workspace import Workspace, note_files
from bot.flows.step_kind import Context
from bot.language.lexicon import Lexicon
from bot.notebook.cards import read_cards
from bot.notebook.progress import progress_of, tally
from bot.notebook.statuses import ResultStatus
from bot.tasks.messages.reports import topic_of
from bot.tasks.search.billing import search_toll
from bot.web.addresses import site_of
from bot.web.fetcher import Fetched, FetchFailed
from bot.web.search import SearchUnavailable, SpendingRefused
from storage.store import Store

Profile = Literal["read-only", "workspace-write", "full"]
PROFILES: tuple[Profile, ...] = get_args(Profile)  # each includes those before it

RESULT_CHARS = 20_000
_CARDS, _SEARCHES, _LINKS, _PAGE_CHARS = 20, 25, 200, 500_000


class Tool(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    name: ClassVar[str]
    profile: ClassVar[Profile] = "read-only"
    reads: ClassVar[bool] = True  # its result may hold more than the model gave it
    reaches_hosts: ClassVar[bool] = False  # that its arguments choose

    async def use(self, context: Context) -> str:
        """Called outside any transaction. Raises `ToolRefused`."""
        raise NotImplementedError


class Paged(Tool):
    offset: NonNegativeInt = Field(0, description="The character to start from.")

    def part_of(self, text: str) -> str:
        end = self.offset + RESULT_CHARS
        return text[self.offset : end] + f"\n[Cut. Go on with offset {end}.]" * (len(text) > end)


class ListFiles(Paged):
    """List the files in the workspace, or under one folder of it."""

    name = "list_files"

    folder: str = ""

    async def use(self, context: Context) -> str:
        listing = await asyncio.to_thread(_workspace(context).listing, self.folder)
        return self.part_of("\n".join(f"{name} ({size} bytes)" for name, (size, _) in listing.items())) or "No files."


class ReadFile(Paged):
    """Read a text file in the workspace."""

    name = "read_file"

    path: str

    async def use(self, context: Context) -> str:
        return self.part_of(await asyncio.to_thread(_workspace(context).read, self.path))


class WriteFile(Tool):
    """Create a text file in the workspace, or replace one."""

    name = "write_file"
    reads = False
    profile = "workspace-write"

    path: str
    text: str

    async def use(self, context: Context) -> str:
        written = await asyncio.to_thread(_workspace(context).write, self.path, self.text)
        note_files(context, [written])
        return f"Wrote {written}."


class EditFile(Tool):
    """Replace the one place where `old` stands in a workspace file. With no `old`, add `new` at the file's end."""

    name = "edit_file"
    profile = "workspace-write"

    path: str
    old: str = ""
    new: str

    async def use(self, context: Context) -> str:
        text = await asyncio.to_thread(_workspace(context).read, self.path)
        if self.old and (count := text.count(self.old)) != 1:
            raise ToolRefused(f"The old text stands in the file {count} times, and must stand there once.")
        edited = text.replace(self.old, self.new) if self.old else text + self.new
        return await WriteFile(path=self.path, text=edited).use(context)


class ListTasks(Paged):
    """List the searches (tasks) in the notebook, newest first, with their numbers and counts of results."""

    name = "list_tasks"

    async def use(self, context: Context) -> str:
        def read(store: Store) -> str:
            tasks = filter(
                author_of(store, context.tools.settings, context.run).may_see,
                store.tasks.of_agent(context.run.agent_id),
            )
            return "\n".join(
                f"{task.id}: {topic_of(task)} ({task.status}; {tally(progress_of(store, task).results)})"
                for task in sorted(tasks, key=lambda task: -task.id)
            )

        return self.part_of(await context.tools.database.read(read)) or "No tasks."


class ReadNotebook(Tool):
    """Read a task's results, 20 at a time, the matching ones first."""

    name = "read_notebook"

    task: int = Field(ge=1, lt=2**31)
    skip: int = Field(0, ge=0, lt=2**31, description="How many results to leave out at the start.")

    async def use(self, context: Context) -> str:
        return await context.tools.database.read(partial(self._read, context))

    def _read(self, context: Context, store: Store) -> str:
        task = store.tasks.get(self.task)
        if not (
            task
            and task.agent_id == context.run.agent_id
            and author_of(store, context.tools.settings, context.run).may_see(task)
        ):
            raise ToolRefused(f"There is no task {self.task} in the notebook.")
        ranks = sorted(status.rank for status in ResultStatus)
        keys = store.results.card_keys(task.agent_id, [task.id], ranks, self.skip, _CARDS)
        results = [
            {"status": card.status, "reason": card.reason, "link": card.links[0]}
            | {"fields": {name: cell["text"] for name, cell in card.cells.items() if name != "link"}}
            for card in read_cards(store, task.agent_id, [task.id], keys)
        ]
        note_links(context, (str(result["link"]) for result in results))
        return json.dumps({"counts": tally(progress_of(store, task).results), "results": results}, ensure_ascii=False)


class SearchWeb(Tool):
    """Search the web. Gives each hit's title, address and snippet."""

    name = "search_web"

    query: str = Field(min_length=1, max_length=400)

    async def use(self, context: Context) -> str:
        made = context.memo["searches"] = context.memo.get("searches", 0) + 1
        if made > _SEARCHES:  # each may cost money
            raise ToolRefused(f"A step makes at most {_SEARCHES} searches. Work with what you have.")
        try:
            toll = partial(search_toll, context.tools.billing, Payer(context.run.agent_id), "agent step")
            hits = await context.tools.search.page(self.query, None, 1, toll=toll)
        except (SearchUnavailable, SpendingRefused) as fault:
            raise ToolRefused(f"No search was made. {fault}") from None
        note_links(context, (hit.url for hit in hits))
        return "\n\n".join(f"{hit.title}\n{hit.url}\n{hit.snippet}" for hit in hits)[:RESULT_CHARS] or "No hits."


class ReadPage(Paged):
    """Read a web page, or a PDF, CSV or XLSX file on the web. Gives its visible text and then its links."""

    name = "read_page"
    reads = False  # it notes by itself which host it read
    reaches_hosts = True

    url: str

    async def use(self, context: Context) -> str:
        fetched = await self._get(context)
        page = await context.tools.converter.page(fetched) if isinstance(fetched, Fetched) else fetched
        if isinstance(page, FetchFailed):
            raise ToolRefused(f"The page was not read: {page.detail.rstrip('.')}.")
        text, links = await context.tools.off_loop(partial(_text_of, page, context.tools.lexicon))
        note_reading(context, {site_of(self.url), site_of(page.url)})
        # A page may repeat an address that the model put in its own.
        note_links(
            context,
            (link for link in links if site_of(link) == site_of(self.url) or site_of(link) not in unquote(self.url)),
        )
        return self.part_of(text)

    async def _get(self, context: Context) -> Fetched | FetchFailed:
        return await context.tools.fetcher.fetch(self.url)


class Browse(ReadPage):
    """Open a web page in a browser, which runs its JavaScript. Gives its visible text and then its links."""

    name = "browse"
    profile = "full"

    async def _get(self, context: Context) -> Fetched | FetchFailed:
        return await context.tools.browser.render(self.url)


class RunCommand(Tool):
    """Run a shell command in the workspace. Gives what it printed."""

    name = "run_command"
    reaches_hosts = True
    profile = "full"

    command: str

    async def use(self, context: Context) -> str:
        settings, workspace = context.tools.settings, _workspace(context)
        program = ProgramSpec(self.command, "shell", settings.script_seconds, workspace.folder(""))
        before = await asyncio.to_thread(workspace.listing)
        ended = await run_program(settings, program)
        note_files(context, await asyncio.to_thread(workspace.changed_since, before))
        printed = (ended.output + ended.errors)[-RESULT_CHARS:]
        return f"The command {ended.fault(program, settings) or 'ended well'}.\n{printed}"


BUILT_IN: dict[str, type[Tool]] = {
    tool.name: tool
    for tool in (
        *(ListFiles, ReadFile, ListTasks, ReadNotebook, SearchWeb, ReadPage),
        *(WriteFile, EditFile, Browse, RunCommand),
    )
}


def tools_of(profile: Profile) -> list[str]:
    return [name for name, tool in BUILT_IN.items() if PROFILES.index(tool.profile) <= PROFILES.index(profile)]


def _workspace(context: Context) -> Workspace:
    return Workspace(context.tools.settings, context.run.agent_id)


def _text_of(page: Fetched, lexicon: Lexicon) -> tuple[str, list[str]]:
    """With the addresses of the links that it lists."""
    scene = scene_of(page.text, page.url, lexicon)
    text = scene.document.text_between(0, len(scene.document.pieces), _PAGE_CHARS)
    found = links_of(scene)
    links = [link for link in found if link.in_content][:_LINKS]
    shown = {link.url for link in links}
    menu = list({link.url: link for link in found if link.text and link.url not in shown}.values())[:_LINKS]
    lines = [scene.document.title, text]
    for heading, part in (("Navigation:", menu), ("Links:", links)):
        lines += ["", heading, *(f"{link.text} {link.url}" for link in part)] if part else []
    return "\n".join(lines), [link.url for link in (*menu, *links)]
