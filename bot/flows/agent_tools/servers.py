"""A connection to one of the operator's MCP servers. The only module that imports the MCP SDK, which takes a second."""

import asyncio
import json
import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import httpx2
from mcp import Client, StdioServerParameters, stdio_client, types
from mcp.client.streamable_http import streamable_http_client

from bot.flows.agent_tools.faults import ServerFault
from bot.flows.agent_tools.texts import without_secrets
from bot.settings import McpServer
from storage.tables import Json

START_SECONDS = 60
_MOST_PAGES = 20  # of a list of tools
_SHORTEST_SECRET = 8  # a shorter value is more likely a switch, such as "true"


@dataclass(frozen=True)
class ServerTool:
    """A tool, as its server lists it."""

    name: str
    about: str
    schema: Json
    only_reads: bool


class McpConnection:
    """Lives in a task of its own, since the SDK cancels whichever task holds it when its transport fails."""

    def __init__(self, name: str, server: McpServer) -> None:
        self.tools: list[ServerTool] = []
        self._name, self._server = name, server
        self._client: Client | None = None
        self._settled, self._closing = asyncio.Event(), asyncio.Event()
        self._wants_login = False
        values = [value.get_secret_value() for value in (*server.env.values(), *server.headers.values())]
        forms = {form for value in values for form in (value, value.rpartition(" ")[2])}  # without "Bearer"
        self._secrets = [form for form in forms if len(form) >= _SHORTEST_SECRET]

    async def __aenter__(self) -> Self:
        """Raises `ServerFault`."""
        self._holder = asyncio.create_task(self._hold())
        try:
            async with asyncio.timeout(START_SECONDS):
                await self._settled.wait()
        except TimeoutError:
            pass
        finally:
            if self._client is None:
                self._holder.cancel()
                await asyncio.gather(self._holder, return_exceptions=True)
        if self._client is None:
            raise self._fault("could not be started or reached")
        return self

    async def __aexit__(self, *exception: object) -> None:
        self._closing.set()
        await asyncio.gather(self._holder, return_exceptions=True)

    async def call(self, tool: str, arguments: Json) -> tuple[str, bool]:
        """What the tool said, and whether that is an error. Raises `ServerFault`."""
        assert self._client
        try:
            result = await self._client.call_tool(tool, arguments)
        except Exception:  # the SDK passes on whatever its transports raise, which may quote a key
            raise self._fault(f"failed in {tool}, which may or may not have taken effect") from None
        text = "\n".join(map(_text_of, result.content)) or json.dumps(result.structured_content, ensure_ascii=False)
        return without_secrets(text, self._secrets), result.is_error

    async def _hold(self) -> None:
        try:
            async with self._connected() as client:
                cursor = None
                for _ in range(_MOST_PAGES):
                    page = await client.list_tools(cursor=cursor)
                    self.tools += map(self._listed, page.tools)
                    if not (cursor := page.next_cursor):
                        break
                self._client = client
                self._settled.set()
                await self._closing.wait()
        finally:
            self._settled.set()

    @asynccontextmanager
    async def _connected(self) -> AsyncIterator[Client]:
        server = self._server
        async with AsyncExitStack() as stack:
            if server.url:
                http = httpx2.AsyncClient(
                    headers={name: value.get_secret_value() for name, value in server.headers.items()},
                    timeout=httpx2.Timeout(START_SECONDS, read=None),  # the step has a deadline
                    event_hooks={"response": [self._note_status]},
                )
                transport = streamable_http_client(server.url, http_client=await stack.enter_async_context(http))
            else:  # the SDK adds only PATH, HOME and the like to this environment
                env = {name: value.get_secret_value() for name, value in server.env.items()}
                launch = StdioServerParameters(command=server.command, args=list(server.args), env=env)
                transport = stdio_client(launch, stack.enter_context(Path(os.devnull).open("w")))  # noqa: ASYNC230, SIM115
            yield await stack.enter_async_context(Client(transport))

    async def _note_status(self, response: httpx2.Response) -> None:
        self._wants_login |= response.status_code == 401

    def _listed(self, tool: types.Tool) -> ServerTool:
        only_reads = tool.name in self._server.read_only or bool(tool.annotations and tool.annotations.read_only_hint)
        return ServerTool(tool.name, tool.description or "", tool.input_schema, only_reads)

    def _fault(self, what: str) -> ServerFault:
        what = "needs a login" if self._wants_login else what
        advice = "The operator can check its entry in SPADEWORK_MCP_SERVERS."
        return ServerFault(f"The MCP server {self._name} {what}. {advice}", wants_login=self._wants_login)


def _text_of(part: types.ContentBlock) -> str:
    if isinstance(part, types.EmbeddedResource) and isinstance(part.resource, types.TextResourceContents):
        return part.resource.text
    if isinstance(part, types.ResourceLink):
        return f"{part.name} {part.uri}"
    return part.text if isinstance(part, types.TextContent) else f"[{part.type} left out]"
