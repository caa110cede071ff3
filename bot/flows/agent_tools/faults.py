"""Why a tool gave no result. Each message is safe to show."""


class ToolRefused(Exception):
    """A tool did not do as asked. A model is told why, and may go on."""


class ServerFault(Exception):
    """An MCP server can't be used, which ends the step."""

    def __init__(self, message: str, *, wants_login: bool = False) -> None:
        super().__init__(message)
        self.wants_login = wants_login
