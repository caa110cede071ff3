"""The one thread that writes, and the order in which it takes its work."""

import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")

# Ordinary writes come in runs, such as a message and then its reply's delivery. Bulk work leaves room for the next.
_FOLLOW_UP_SECONDS = 0.05
_LONGEST_YIELD = 0.5  # seconds after which bulk work gets a turn all the same


class _Work(NamedTuple):
    run: Callable[[], Any]
    future: Future[Any]
    submitted_at: float

    def perform(self) -> None:
        if self.future.set_running_or_notify_cancel():
            try:
                self.future.set_result(self.run())
            except BaseException as error:
                self.future.set_exception(error)


class WriterQueue:
    """Bulk work yields to the rest, so that a short write waits only for the transaction under way."""

    def __init__(self) -> None:
        self._ordinary: deque[_Work] = deque()
        self._bulk: deque[_Work] = deque()
        self._changed = threading.Condition()
        self._is_closing = False
        self._thread = threading.Thread(target=self._run, name="database-writer", daemon=True)
        self._thread.start()

    def submit(self, work: Callable[[], T], *, is_bulk: bool = False) -> Future[T]:
        future: Future[T] = Future()
        with self._changed:
            if self._is_closing:
                raise RuntimeError("the database is closed")
            (self._bulk if is_bulk else self._ordinary).append(_Work(work, future, time.monotonic()))
            self._changed.notify()
        return future

    @property
    def is_awaited(self) -> bool:
        """Whether other work waits for the bulk work under way, which should then end early."""
        return bool(self._ordinary)

    def close(self) -> None:
        """Waits for the work that was submitted."""
        with self._changed:
            self._is_closing = True
            self._changed.notify()
        self._thread.join()

    def _run(self) -> None:
        bulk_from = bulk_ended = 0.0
        while queue := self._next_queue(bulk_from, bulk_ended):
            queue.popleft().perform()
            if queue is self._bulk:
                bulk_from, bulk_ended = 0, time.monotonic()
            elif self._bulk:
                bulk_from = time.monotonic() + _FOLLOW_UP_SECONDS

    def _next_queue(self, bulk_from: float, bulk_ended: float) -> deque[_Work] | None:
        with self._changed:
            self._changed.wait_for(lambda: self._ordinary or self._bulk or self._is_closing)
            if self._bulk and time.monotonic() >= max(self._bulk[0].submitted_at, bulk_ended) + _LONGEST_YIELD:
                return self._bulk
            self._changed.wait_for(lambda: self._ordinary or self._is_closing, bulk_from - time.monotonic())
            return self._ordinary or self._bulk or None
