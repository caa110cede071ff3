"""One HTTP request and its answer, within limits of time and size."""

import asyncio
import ssl
import zlib
from collections import OrderedDict
from contextlib import aclosing
from dataclasses import dataclass
from email.message import Message
from functools import partial
from importlib.metadata import version

import httpcore
import httpx

from bot.extraction.documents import DOCUMENT_TYPES, document_type
from bot.settings import Settings
from bot.web.access import SiteAccess
from bot.web.addresses import parts_of
from bot.web.guard import AddressRefusedError, UnknownHostError
from bot.web.outcomes import Cause, Failed
from bot.web.request import Request
from bot.web.robots import PRODUCT

HTML_TYPES = ("text/html", "application/xhtml+xml", "")
KEEP_ALIVE = 4  # seconds; many servers hang up at 5, and a request sent just then is lost
MAX_COOKIES = 100
MAX_JARS = 32

_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32
_INFLATED = {"gzip", "x-gzip", "deflate"}
_NOT_ASKED_FOR = {"br", "zstd", "compress"}


@dataclass(frozen=True, slots=True)
class Answer:
    url: str
    status: int
    headers: httpx.Headers
    body: bytes  # of a success only, unless asked for; one byte over the limit if there was more


def user_agent(settings: Settings) -> bytes:
    contact = f" (+{' '.join(settings.contact.split())})" if settings.contact else ""
    return f"{PRODUCT}/{version('spadework')}{contact}".encode()


def media_type(url: str, headers: httpx.Headers) -> str:
    """A document's type in its one spelling; for anything else, the type that the server states."""
    content_type: str = headers.get("content-type", "")
    stated = content_type.replace(",", ";").partition(";")[0].strip().lower()
    name = ""
    if disposition := headers.get("content-disposition"):
        message = Message()
        message["content-disposition"] = disposition
        name = message.get_filename("")
    return document_type(stated, url, name) or stated


class SiteClient:
    """The connection to one site, and its cookies, kept apart for each sign-in. Follows no redirect.

    It takes one request at a time, so it speaks to httpcore directly: httpx and a pool would double a request's cost.
    """

    def __init__(
        self, settings: Settings, agent: bytes, tls: ssl.SSLContext, network: httpcore.AsyncNetworkBackend
    ) -> None:
        self._seconds = settings.fetch_timeout
        self._connect = partial(
            httpcore.AsyncHTTPConnection, ssl_context=tls, network_backend=network, keepalive_expiry=KEEP_ALIVE
        )
        self._connection: httpcore.AsyncHTTPConnection | None = None
        self._headers = [(b"User-Agent", agent), (b"Accept", b"text/html,*/*;q=0.5"), (b"Accept-Encoding", b"gzip")]
        self._jars: OrderedDict[tuple[SiteAccess | None, bool], httpx.Cookies] = OrderedDict()

    async def send(self, request: Request) -> Answer | Failed:
        try:
            async with asyncio.timeout(self._seconds):
                return await self._exchange(request)
        except AddressRefusedError:
            return Failed(Cause.PRIVATE, "a private address; an operator can allow it with SPADEWORK_ALLOW_NETWORKS")
        except UnknownHostError:
            return Failed(Cause.DOWN, "the site's name was not found")
        except (TimeoutError, httpcore.TimeoutException):
            return Failed(Cause.DOWN, f"no answer in {self._seconds:g} s")
        except (zlib.error, httpx.DecodingError):
            return Failed(Cause.UNUSABLE, "compressed in a way that can't be read")
        except httpcore.ConnectError as error:
            untrusted = "CERTIFICATE_VERIFY_FAILED" in str(error)
            return Failed(Cause.DOWN, "its certificate is not valid" if untrusted else "could not connect")
        except (httpcore.NetworkError, httpcore.ProtocolError, OSError):
            return Failed(Cause.DOWN, "the connection broke")
        except (httpx.InvalidURL, UnicodeError):
            return Failed(Cause.UNUSABLE, "a malformed address or header")

    async def close(self) -> None:
        if connection := self._connection:
            self._connection = None
            await connection.aclose()

    async def _exchange(self, request: Request) -> Answer | Failed:
        # What a sign-in earned is as secret as the sign-in, so it goes only where that goes.
        owner = request.access, request.sign_in is not None
        outgoing = self._outgoing(request, self._jars.get(owner))
        connection = await self._connection_to(outgoing.url.origin)
        async with aclosing(await connection.handle_async_request(outgoing)) as response:
            headers, body = httpx.Headers(response.headers), b""
            if "set-cookie" in headers:
                asked = httpx.Request(request.method, request.url)
                self._jar(owner).extract_cookies(httpx.Response(response.status, headers=headers, request=asked))
            if httpx.codes.is_success(response.status) or request.error_body:
                kind = media_type(request.url, headers)
                if request.readable_only and kind not in HTML_TYPES and kind not in DOCUMENT_TYPES:
                    return Failed(Cause.UNUSABLE, f"not a web page ({kind[:60]})")
                body = await _read_body(response, headers, request.max_bytes)
            return Answer(request.url, response.status, headers, body)

    async def _connection_to(self, origin: httpcore.Origin) -> httpcore.AsyncHTTPConnection:
        """One that a cancelled request left busy is not available, and so is replaced."""
        held = self._connection
        if held and held.is_available() and held.can_handle_request(origin) and not held.has_expired():
            return held
        await self.close()
        self._connection = self._connect(origin)
        return self._connection

    def _jar(self, owner: tuple[SiteAccess | None, bool]) -> httpx.Cookies:
        jar = self._jars.setdefault(owner, httpx.Cookies())
        self._jars.move_to_end(owner)
        if len(self._jars) > MAX_JARS:
            self._jars.popitem(last=False)
        return jar

    def _outgoing(self, request: Request, jar: httpx.Cookies | None) -> httpcore.Request:
        if (parts := parts_of(request.url)) is None:
            raise httpx.InvalidURL(request.url)
        url = httpcore.URL(scheme=parts.scheme, host=parts.host.strip("[]"), port=parts.number, target=parts.target)
        headers = [(b"Host", f"{parts.host}{parts.port}".encode()), *self._headers]
        if jar or request.sign_in or request.headers or request.body or request.method != "GET":
            headers = _completed(headers, request, jar)
        return httpcore.Request(request.method, url, headers=headers, content=request.body or None)


def _completed(
    headers: list[tuple[bytes, bytes]], request: Request, jar: httpx.Cookies | None
) -> list[tuple[bytes, bytes]]:
    """With the cookies, the sign-in, the body's length and the caller's own."""
    if jar and len(jar) > MAX_COOKIES:
        jar.clear()
    outgoing = httpx.Request(request.method, request.url, headers=headers, content=request.body, cookies=jar)
    given = [(request.sign_in.header_name, request.sign_in.header_value)] if request.sign_in else []
    cookies = [outgoing.headers.get("cookie", "")]
    for name, value in (*request.headers, *given):
        if name.lower() == "cookie":
            cookies.append(value)
        else:
            outgoing.headers[name] = value
    if joined := _joined(cookies):
        outgoing.headers["Cookie"] = joined
    return outgoing.headers.raw


def _joined(cookie_headers: list[str]) -> str:
    """The first header to name a cookie wins, so that a session which the site renewed replaces the given one."""
    kept: list[str] = []
    for header in cookie_headers:
        named = {pair.partition("=")[0] for pair in kept}
        kept += [pair for pair in map(str.strip, header.split(";")) if pair and pair.partition("=")[0] not in named]
    return "; ".join(kept)


async def _read_body(response: httpcore.Response, headers: httpx.Headers, max_bytes: int) -> bytes:
    """Inflates here, a bounded piece at a time, because httpx inflates each chunk whole."""
    named = [name.lower() for name in headers.get_list("content-encoding", split_commas=True)]
    codings = [name for name in named if name in _INFLATED | _NOT_ASKED_FOR]
    if len(codings) > 1 or _NOT_ASKED_FOR.intersection(codings):
        raise httpx.DecodingError("unsupported content coding")
    inflater = zlib.decompressobj(_GZIP_OR_ZLIB) if codings else None
    body = bytearray()
    async for chunk in response.aiter_stream():
        room = max_bytes + 1 - len(body)
        body += inflater.decompress(chunk, room) if inflater else chunk[:room]
        if len(body) > max_bytes or (inflater and inflater.unused_data):
            break
    return bytes(body)
