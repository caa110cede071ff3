"""The tools that one Agent step may use, whether built in or on an MCP server. It has no others."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from pydantic import ValidationError

from bot.flows.agent_tools.faults import ServerFault, ToolRefused
from bot.flows.agent_tools.tools import BUILT_IN, RESULT_CHARS, Tool
from bot.flows.step_kind import Context, digest
from bot.model.dialogue import Offer
from bot.settings import McpServer
from bot.wording import shorten
from storage.tables import Json

if TYPE_CHECKING:
    from bot.flows.agent_tools.servers import McpConnection, ServerTool

ALL = "*"
_CALLABLE_NAME = re.compile(r"[\w-]{1,64}", re.ASCII)  # what every provider accepts


@dataclass(frozen=True)
class AllowedTool:
    name: str  # as in an allowlist
    offer: Offer
    use: Callable[[Json], Awaitable[str]]  # raises `ToolRefused` or `ServerFault`
    needs_approval: bool = False
    reads: bool = True
    reaches_hosts: bool = True


async def open_toolset(context: Context, allowlist: Sequence[str], stack: AsyncExitStack) -> dict[str, AllowedTool]:
    """By the name that the model calls. Starts only the servers on the allowlist. Raises `ServerFault`."""
    toolset = [_built_in(context, BUILT_IN[name]) for name in allowlist if name in BUILT_IN]
    for name, server in context.tools.settings.mcp_servers.items():
        if wanted := {entry.partition(".")[2] for entry in allowlist if entry.startswith(f"{name}.")}:
            connection = await stack.enter_async_context(await asyncio.to_thread(_connection, name, server))
            has = [tool.name for tool in connection.tools]
            if missing := sorted(wanted - {ALL, *has}):
                choices = shorten(", ".join(has), 300) or "none"
                raise ServerFault(f"The MCP server {name} has no tool “{missing[0]}”. Its tools are: {choices}.")
            toolset += [_remote(name, connection, tool) for tool in connection.tools if wanted & {ALL, tool.name}]
    return {usable.offer.name: usable for usable in toolset}


def _connection(name: str, server: McpServer) -> "McpConnection":
    from bot.flows.agent_tools.servers import McpConnection

    return McpConnection(name, server)


def _built_in(context: Context, tool: type[Tool]) -> AllowedTool:
    async def use(arguments: Json) -> str:
        try:
            call = tool.model_validate(arguments)
        except ValidationError as invalid:
            wrong = (f"{'.'.join(map(str, error['loc']))}: {error['msg']}" for error in invalid.errors())
            raise ToolRefused(f"Its arguments are wrong. {shorten('; '.join(wrong), 300)}.") from None
        return await call.use(context)

    schema = tool.model_json_schema()
    return AllowedTool(
        tool.name,
        Offer(tool.name, schema.pop("description"), schema),
        use,
        reads=tool.reads,
        reaches_hosts=tool.reaches_hosts,
    )


def _remote(server: str, connection: "McpConnection", tool: "ServerTool") -> AllowedTool:
    name, called = f"{server}.{tool.name}", f"{server}__{tool.name}"
    if not _CALLABLE_NAME.fullmatch(called):
        called = f"{re.sub(r'[^A-Za-z0-9]', '_', called)[:47]}_{digest(name)}"
    use = partial(_call, connection, tool.name)
    return AllowedTool(name, Offer(called, tool.about, tool.schema), use, needs_approval=not tool.only_reads)


async def _call(connection: "McpConnection", tool: str, arguments: Json) -> str:
    text, is_error = await connection.call(tool, arguments)
    if is_error:
        raise ToolRefused(text[:RESULT_CHARS])
    return text[:RESULT_CHARS] + "\n[Cut.]" * (len(text) > RESULT_CHARS)
