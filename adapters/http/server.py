"""Listens, and does for every request what they share: the token, the rate limit, refusals and the log."""

import logging
import math
import time
from collections import Counter
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager
from functools import partial
from ipaddress import ip_address

from aiohttp import web
from aiohttp.typedefs import Handler

from adapters.configuration import StartError
from adapters.http.monitoring import Monitor
from adapters.http.openapi import document
from adapters.http.program import unauthorised
from adapters.http.routes import Route, monitoring_routes, task_routes
from adapters.http.shapes import RequestRefused
from adapters.http.tasks import TaskHandlers, answer, secret_in
from adapters.wiring import Bot
from bot.agents import programs
from bot.tasks.lifecycle import NoSlot
from storage.errors import StorageError
from storage.store import Store

log = logging.getLogger(__name__)

_MINUTE = 60
_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Real-IP")
_NO_SLOT = "No slot is free for a task that no admin set. Wait for a task to finish, or cancel one of yours."


@asynccontextmanager
async def listening(bot: Bot, *, api: bool) -> AsyncIterator[str]:
    """Gives the server's address. Without `api`, it has only health and metrics."""
    host, port = bot.settings.http_host, bot.settings.http_port
    # A compressed body could be far larger than the limit.
    runner = web.AppRunner(application(bot, api=api), access_log=None, shutdown_timeout=2, auto_decompress=False)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except (OSError, UnicodeError) as error:
            advice = "Choose another SPADEWORK_HTTP_PORT or SPADEWORK_HTTP_HOST."
            raise StartError(f"Can't listen on {host}, port {port}: {error}. {advice}") from None
        url = f"http://{f'[{host}]' if ':' in host else host}:{runner.addresses[0][1]}"
        log.info("%s at %s", "The HTTP API is" if api else "Health and metrics are", url)
        yield url
    finally:
        await runner.cleanup()


def application(bot: Bot, *, api: bool) -> web.Application:
    async def describe(request: web.Request) -> web.Response:
        return web.json_response(document(routes))

    monitor = Monitor(bot)
    routes = [
        *(task_routes(TaskHandlers(bot)) if api else []),
        *monitoring_routes(monitor, on_loopback=_is_loopback(bot.settings.http_host)),
        Route(
            "openapi", "GET", "/openapi.json", "Get this document", describe, ("application/json",), needs_token=False
        ),
    ]
    gate = _Gate(bot, monitor, {route.name: route for route in routes})
    app = web.Application(middlewares=[gate.handle], client_max_size=bot.settings.http_max_bytes)
    for route in routes:
        path = route.path.replace("{id}", "{id:[0-9]{1,9}}")
        app.router.add_route(route.method, path, route.handler, name=route.name)
    return app


class _Gate:
    def __init__(self, bot: Bot, monitor: Monitor, routes: dict[str, Route]) -> None:
        self._bot, self._monitor, self._routes = bot, monitor, routes
        self._requests: Counter[Hashable] = Counter()
        self._counted_since = -math.inf

    @web.middleware
    async def handle(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        started, route, user = time.monotonic(), self._routes.get(request.match_info.route.name or ""), None
        name = route.name if route else "unknown"  # a path could hold anything, even a token
        # A proxy on this machine would open what only loopback may read to all who reach the proxy.
        is_relayed = name == "metrics" and any(header in request.headers for header in _PROXY_HEADERS)
        needs_token = is_relayed or bool(route and route.needs_token)
        try:
            if needs_token:
                user = await self._bot.database.read_short(partial(_user, secret_in(request)))
            # Behind a proxy all share one address, so those without a token must not use up the others' share.
            self._count(user or (request.remote, name))
            if needs_token and not user:
                raise unauthorised()
            response = await handler(request)
        except ConnectionError:
            response = web.Response(status=499)  # the client has gone
        except Exception as error:
            refused = _refusal(error)
            response = answer(refused.fault, refused.status, refused.headers)
        seconds = time.monotonic() - started
        self._monitor.request_seconds.labels(name, response.status).observe(seconds)
        facts = {"route": name, "status": response.status, "user": user, "seconds": round(seconds, 3)}
        level = logging.INFO if needs_token and name != "metrics" and response.status != 429 else logging.DEBUG
        log.log(level, "%s by %s: %d", name, user or "nobody known", response.status, extra={"facts": facts})
        return response

    def _count(self, client: Hashable) -> None:
        now, limit = self._bot.tools.clock(), self._bot.settings.http_requests_per_minute
        if not 0 <= now - self._counted_since < _MINUTE:
            self._requests, self._counted_since = Counter(), now
        self._requests[client] += 1
        if self._requests[client] > limit:
            wait = math.ceil(self._counted_since + _MINUTE - now)
            message = f"That is more than {limit} requests in a minute. Wait {wait} s."
            raise RequestRefused(429, "too_many_requests", message, {"Retry-After": str(wait)})


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _user(secret: str, store: Store) -> str | None:
    token = programs.token_for(store, secret)
    return programs.user_of(token) if token else None


def _refusal(error: Exception) -> RequestRefused:
    match error:
        case RequestRefused():
            return error
        case NoSlot():
            return RequestRefused(409, "no_slot", _NO_SLOT)
        case web.HTTPMethodNotAllowed():
            allowed = error.headers["Allow"]
            return RequestRefused(405, "wrong_method", f"That address takes {allowed}.", {"Allow": allowed})
        case web.HTTPNotFound():
            return RequestRefused(404, "not_found", "There is no such address. /openapi.json lists them.")
        case StorageError():
            log.warning("%s", error)
            return RequestRefused(
                503, "unavailable", "The database can't be used just now. Try later.", {"Retry-After": "5"}
            )
    log.error("Could not answer a request", exc_info=error)
    return RequestRefused(500, "our_fault", "Something went wrong on my side. Try again; the bot's log has the cause.")
