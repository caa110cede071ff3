"""An MCP server, on the SDK. Run as a script, it speaks over its input and output."""

import os

from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations


def notes_server(notes):
    server = MCPServer("notes", log_level="ERROR")

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def find() -> str:
        """List the notes."""
        return f"Notes: {', '.join(notes)}"

    @server.tool()
    async def add(text: str) -> str:
        """Add a note."""
        notes.append(text)
        await notes.stored()
        return "Added."

    @server.tool()
    def surroundings() -> str:
        """Show the environment."""
        return str(dict(os.environ))

    return server


if __name__ == "__main__":
    notes_server([]).run()
