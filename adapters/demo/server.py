"""Serves made-up sites, each on its own port of 127.0.0.1."""

import asyncio
import json
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from urllib.parse import parse_qsl, urlsplit

HOST = "127.0.0.1"
HITS_PER_PAGE = 8


@dataclass(frozen=True)
class DemoRequest:
    site: str  # host and port
    path: str  # with its query
    time: float  # time.monotonic() on arrival


@dataclass(frozen=True)
class DemoResponse:
    status: HTTPStatus
    text: str = ""
    media_type: str = "text/html"

    def encode(self) -> bytes:
        body = self.text.encode()
        return (
            f"HTTP/1.1 {self.status.value} {self.status.phrase}\r\n"
            f"Content-Type: {self.media_type}; charset=utf-8\r\nContent-Length: {len(body)}\r\n\r\n"
        ).encode() + body


Handler = Callable[[str, dict[str, str]], DemoResponse]  # takes the path and the query
NOT_FOUND = DemoResponse(HTTPStatus.NOT_FOUND, "<h1>Not found</h1>")
UNAVAILABLE = DemoResponse(HTTPStatus.SERVICE_UNAVAILABLE, "<h1>Service unavailable</h1>")


def results_page(hits: list[dict[str, str]], query: dict[str, str], size: int = HITS_PER_PAGE) -> DemoResponse:
    """As SearXNG answers."""
    first = (int(query.get("pageno", 1)) - 1) * size
    answer = {"results": hits[first : first + size], "unresponsive_engines": []}
    return DemoResponse(HTTPStatus.OK, json.dumps(answer), "application/json")


class LoopbackWeb:
    network = f"{HOST}/32"  # what the fetcher must be allowed to reach

    def __init__(self, latency: float) -> None:
        self.requests: list[DemoRequest] = []
        self.latency = latency
        self._servers: list[asyncio.Server] = []
        self._connections: set[asyncio.Task[None]] = set()

    async def __aexit__(self, *exception: object) -> None:
        for server in self._servers:
            server.close()
        for connection in self._connections:
            connection.cancel()
        await asyncio.gather(*self._connections, return_exceptions=True)

    async def _serve(self, handler: Handler) -> str:
        def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            connection = asyncio.create_task(self._talk(handler, reader, writer))
            self._connections.add(connection)
            connection.add_done_callback(self._connections.discard)
            connection.add_done_callback(lambda _: writer.close())

        server = await asyncio.start_server(accept, HOST, 0)
        self._servers.append(server)
        return f"http://{HOST}:{server.sockets[0].getsockname()[1]}"

    async def _talk(self, handler: Handler, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        site = f"{HOST}:{writer.get_extra_info('sockname')[1]}"
        with suppress(asyncio.IncompleteReadError, asyncio.LimitOverrunError, ConnectionError, ValueError):
            while True:
                _, target, _ = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1").split(" ", 2)
                self.requests.append(DemoRequest(site, target, time.monotonic()))
                await asyncio.sleep(self.latency)
                address = urlsplit(target)
                writer.write(handler(address.path, dict(parse_qsl(address.query))).encode())
                await writer.drain()
