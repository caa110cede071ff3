"""A queue for work that costs less in batches. The most urgent is taken first."""

import asyncio
import heapq
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count
from typing import Generic, TypeVar

J = TypeVar("J")
R = TypeVar("R")


@dataclass(order=True, slots=True)
class QueueEntry(Generic[J, R]):
    turn: tuple[int, int]
    job: J = field(compare=False)
    weight: int = field(compare=False)
    answer: asyncio.Future[R] = field(compare=False)

    def settle(self, outcome: R | Exception) -> None:
        if self.answer.cancelled():
            return
        if isinstance(outcome, Exception):
            self.answer.set_exception(outcome)
        else:
            self.answer.set_result(outcome)


class Batches(Generic[J, R]):
    def __init__(self) -> None:
        self._waiting: list[QueueEntry[J, R]] = []
        self._numbers = count()
        self._arrival = asyncio.Event()
        self.weight = 0

    def __len__(self) -> int:
        return len(self._waiting)

    async def ask(self, job: J, *, priority: int, weight: int = 1) -> R:
        """The lowest priority goes first."""
        answer: asyncio.Future[R] = asyncio.get_running_loop().create_future()
        self.put([QueueEntry((priority, next(self._numbers)), job, weight, answer)])
        self._arrival.set()
        return await answer

    def put(self, orders: Iterable[QueueEntry[J, R]]) -> None:
        """One that was taken before keeps its turn."""
        for order in orders:
            heapq.heappush(self._waiting, order)
            self.weight += order.weight

    async def arrival(self) -> None:
        self._arrival.clear()
        await self._arrival.wait()

    def take(self, weight: int) -> list[QueueEntry[J, R]]:
        """Orders until they reach this weight, but none whose caller has gone."""
        taken = []
        while self._waiting and weight > 0:
            order = heapq.heappop(self._waiting)
            self.weight -= order.weight
            if not order.answer.cancelled():
                taken.append(order)
                weight -= order.weight
        return taken
