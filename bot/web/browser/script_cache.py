"""The scripts that a site's pages share, so that only its first page waits for them."""

import time
from collections import OrderedDict
from dataclasses import replace

from bot.web.client import HttpResponse
from bot.web.request import Request

LIFETIME = 900
MAX_BYTES = 50_000_000
MAX_SCRIPTS = 2000


class ScriptCache:
    """Kept apart for each sign-in. The oldest go first."""

    def __init__(self) -> None:
        self._kept: OrderedDict[Request, tuple[float, HttpResponse]] = OrderedDict()
        self._bytes = 0

    def get(self, request: Request) -> HttpResponse | None:
        expires_at, answer = self._kept.get(replace(request, headers=()), (0, None))
        return answer if time.monotonic() < expires_at else None

    def put(self, request: Request, answer: HttpResponse) -> None:
        control = answer.headers.get("cache-control", "").lower()
        if answer.status != 200 or "no-store" in control or "no-cache" in control or "set-cookie" in answer.headers:
            return
        key = replace(request, headers=())
        if replaced := self._kept.pop(key, None):
            self._bytes -= len(replaced[1].body)
        self._kept[key] = time.monotonic() + LIFETIME, answer
        self._bytes += len(answer.body)
        while self._bytes > MAX_BYTES or len(self._kept) > MAX_SCRIPTS:
            self._bytes -= len(self._kept.popitem(last=False)[1][1].body)
