"""One HTTP request and its answer, within limits of time and size."""

import asyncio
import zlib
from contextlib import aclosing
from dataclasses import dataclass
from email.message import Message
from importlib.metadata import version

import httpx

from bot.extraction.documents import DOCUMENT_TYPES, document_type
from bot.settings import Settings
from bot.web.addresses import parts_of
from bot.web.cookies import DomainCookies
from bot.web.guard import AddressRefusedError, UnknownHostError
from bot.web.outcomes import FetchCause, FetchFailed
from bot.web.request import Request
from bot.web.robots import PRODUCT

HTML_TYPES = ("text/html", "application/xhtml+xml", "")

_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32
_INFLATED = {"gzip", "x-gzip", "deflate"}
_NOT_ASKED_FOR = {"br", "zstd", "compress"}


@dataclass(frozen=True, slots=True)
class HttpResponse:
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
    """The connection to one site. It follows no redirect.

    Requests go straight to the transport: `httpx.AsyncClient` would log each address, and has only one cookie jar.
    """

    def __init__(
        self, settings: Settings, agent: bytes, transport: httpx.AsyncBaseTransport, cookies: DomainCookies
    ) -> None:
        self._seconds, self._transport, self._cookies = settings.fetch_timeout, transport, cookies
        self._headers = [(b"User-Agent", agent), (b"Accept", b"text/html,*/*;q=0.5"), (b"Accept-Encoding", b"gzip")]

    async def send(self, request: Request) -> HttpResponse | FetchFailed:
        try:
            async with asyncio.timeout(self._seconds):
                return await self._exchange(request)
        except AddressRefusedError:
            return FetchFailed(
                FetchCause.PRIVATE, "a private address; an operator can allow it with SPADEWORK_ALLOW_NETWORKS"
            )
        except UnknownHostError:
            return FetchFailed(FetchCause.DOWN, "the site's name was not found")
        except (TimeoutError, httpx.TimeoutException):
            return FetchFailed(FetchCause.DOWN, f"no answer in {self._seconds:g} s")
        except (zlib.error, httpx.DecodingError):
            return FetchFailed(FetchCause.UNUSABLE, "compressed in a way that can't be read")
        except httpx.ConnectError as error:
            untrusted = "CERTIFICATE_VERIFY_FAILED" in str(error)
            return FetchFailed(FetchCause.DOWN, "its certificate is not valid" if untrusted else "could not connect")
        except (httpx.TransportError, OSError):
            return FetchFailed(FetchCause.DOWN, "the connection broke")
        except (httpx.InvalidURL, UnicodeError):
            return FetchFailed(FetchCause.UNUSABLE, "a malformed address or header")

    async def close(self) -> None:
        await self._transport.aclose()

    async def _exchange(self, request: Request) -> HttpResponse | FetchFailed:
        outgoing = self._outgoing(request)
        async with aclosing(await self._transport.handle_async_request(outgoing)) as response:
            self._cookies.take_from(response, outgoing, request)
            body = b""
            if response.is_success or request.error_body:
                kind = media_type(request.url, response.headers)
                if request.readable_only and kind not in HTML_TYPES and kind not in DOCUMENT_TYPES:
                    return FetchFailed(FetchCause.UNUSABLE, f"not a web page ({kind[:60]})")
                body = await _read_body(response, request.max_bytes)
            return HttpResponse(request.url, response.status_code, response.headers, body)

    def _outgoing(self, request: Request) -> httpx.Request:
        if (parts := parts_of(request.url)) is None:
            raise httpx.InvalidURL(request.url)
        given = list(request.headers)
        if request.sign_in:
            given.append((request.sign_in.header_name, request.sign_in.header_value))
        headers = httpx.Headers(self._headers, encoding="utf-8")
        for name, value in given:
            is_further_cookie = name.lower() == "cookie" and name in headers
            headers[name] = f"{headers[name]}; {value}" if is_further_cookie else value
        outgoing = httpx.Request(request.method, parts.url, headers=headers, content=request.body)
        self._cookies.add_to(outgoing, request)
        return outgoing


async def _read_body(response: httpx.Response, max_bytes: int) -> bytes:
    """Inflates here, a bounded piece at a time, because httpx inflates each chunk whole."""
    named = [name.lower() for name in response.headers.get_list("content-encoding", split_commas=True)]
    codings = [name for name in named if name in _INFLATED | _NOT_ASKED_FOR]
    if len(codings) > 1 or _NOT_ASKED_FOR.intersection(codings):
        raise httpx.DecodingError("unsupported content coding")
    inflater = zlib.decompressobj(_GZIP_OR_ZLIB) if codings else None
    body = bytearray()
    async for chunk in response.aiter_raw():
        room = max_bytes + 1 - len(body)
        body += inflater.decompress(chunk, room) if inflater else chunk[:room]
        if len(body) > max_bytes or (inflater and inflater.unused_data):
            break
    return bytes(body)
