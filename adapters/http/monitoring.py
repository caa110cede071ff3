"""Health and Prometheus metrics. They hold only counts."""

from collections.abc import Iterable, Iterator, Mapping

from aiohttp import web
from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Histogram,
    Metric,
    ProcessCollector,
    generate_latest,
)
from prometheus_client.core import GaugeMetricFamily

from adapters.http.shapes import Health, RequestRefused
from adapters.http.tasks import answer
from adapters.wiring import Bot
from bot.flows.graph import RunStatus, ScheduleStatus, StepStatus
from bot.tasks.state import Status
from storage.errors import StorageError
from storage.queries.agents import FIRST_AGENT
from storage.queries.upkeep import Census

_CHAT_PLATFORMS = ("slack", "telegram", "discord", "console")


class Monitor:
    def __init__(self, bot: Bot) -> None:
        self._database, self._watchdog = bot.database, bot.watchdog
        self._census: Census | None = None
        self._registry = CollectorRegistry()
        self._registry.register(self)
        ProcessCollector(registry=self._registry)
        self.request_seconds = Histogram(
            "spadework_http_request_seconds", "Time to answer", ["route", "status"], registry=self._registry
        )

    async def health(self, request: web.Request) -> web.Response:
        await self._database.read_short(lambda store: store.agents.count_cards(FIRST_AGENT))
        if self._watchdog.lack_of_room:
            raise RequestRefused(503, "unavailable", "The disk is nearly full, so tasks wait. Free some space.")
        return answer(Health(status="ok"))

    async def metrics(self, request: web.Request) -> web.Response:
        try:
            self._census = await self._database.read(
                lambda store: store.upkeep.census(store.now, begun=StepStatus.RUNNING)
            )
        except StorageError:
            self._census = None
        return web.Response(body=generate_latest(self._registry), headers={"Content-Type": CONTENT_TYPE_LATEST})

    def collect(self) -> Iterator[Metric]:
        census = self._census
        yield GaugeMetricFamily("spadework_database_up", "Whether the database answers", int(census is not None))
        if census is None:
            return
        yield _by("status", "spadework_tasks", "Tasks", census.tasks, Status)
        yield _by("status", "spadework_runs", "Plans and runs that are kept", census.runs, RunStatus)
        yield _by("status", "spadework_schedules", "Schedules", census.schedules, ScheduleStatus)
        yield _by("platform", "spadework_unsent_messages", "Waiting in the outbox", census.unsent, _CHAT_PLATFORMS)
        yield GaugeMetricFamily("spadework_cards", "Cards in all notebooks", census.cards)
        yield GaugeMetricFamily("spadework_open_problems", "What an admin should know", census.open_problems)
        yield GaugeMetricFamily("spadework_spent_dollars", "On models and paid search, ever", census.dollars)
        yield GaugeMetricFamily("spadework_overdue_seconds", "Of the most overdue timer", census.longest_overdue)


def _by(label: str, name: str, meaning: str, counts: Mapping[str, int], values: Iterable[str]) -> Metric:
    family = GaugeMetricFamily(name, meaning, labels=[label])
    for value in values:
        family.add_metric([str(value)], counts.get(value, 0))
    return family
