"""Notices a full disk or a database outage, and tells the admins, if need be without the database."""

import logging
import shutil
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from bot.agents.problems import close_problem, open_problem
from bot.clock import Clock, local_time
from bot.delivery.ports import DeliveryError, Outlet
from bot.messages import Address, bold, reply
from bot.outbox import address_of
from bot.settings import Settings
from storage.database import Database
from storage.errors import StorageError
from storage.store import Store
from storage.tables import new_key

log = logging.getLogger(__name__)

_NO_ROOM, _OUTAGE = "the disk is full", "the database was out"
_WORTH_TELLING = 30  # seconds of outage; a restart of the database takes less
_STAYS_OPEN = 600  # so that every process, and a database that comes and goes, make one problem of it


@dataclass
class _Outage:
    since: float
    fault: str
    told: bool = False
    key: str = field(default_factory=new_key)


class Watchdog:
    def __init__(self, settings: Settings, clock: Clock, database: Database) -> None:
        self._settings, self._clock, self._database = settings, clock, database
        self.outlets: dict[str, Outlet] = {}  # those that are connected
        self._outage: _Outage | None = None
        self._problem_chat: Address | None = None  # as last read

    @property
    def fault(self) -> str:
        """Why work has stopped, or nothing."""
        return self._database.fault or self.lack_of_room

    @property
    def lack_of_room(self) -> str:
        if shutil.disk_usage(self._settings.home).free >= self._settings.min_free_bytes:
            return ""
        return (
            f"The disk of SPADEWORK_HOME has under {self._settings.min_free_bytes / 1e6:,.0f} MB left, so tasks wait. "
            "Nothing is lost. Free some space, and they go on by themselves."
        )

    async def look(self) -> None:
        no_room = self.lack_of_room
        try:
            if self._note_outage() is not None or await self._database.read(partial(self._is_out_of_date, no_room)):
                await self._database.write(partial(self._update_problems, no_room))
        except StorageError:
            if outage := self._note_outage():
                await self._tell_directly(outage)
            return
        if self._outage:
            log.warning("The database is back, and work goes on.")
            self._outage, self._database.fault = None, ""

    def _note_outage(self) -> _Outage | None:
        if self._database.fault and not self._outage:
            log.error("%s Work waits until it is back.", self._database.fault)
            self._outage = _Outage(self._clock(), self._database.fault)
        return self._outage

    def _is_out_of_date(self, no_room: str, store: Store) -> bool:
        chat = store.agents.problem_chat()
        self._problem_chat = address_of(chat) if chat else None
        return bool(no_room) != bool(store.agents.open_problem(_NO_ROOM)) or _is_old_news(store)

    def _update_problems(self, no_room: str, store: Store) -> None:
        if no_room:
            open_problem(store, _NO_ROOM, no_room)
        else:
            close_problem(store, _NO_ROOM)
        if _is_old_news(store):
            close_problem(store, _OUTAGE)
        if outage := self._outage:
            start, end = (f"{local_time(at, self._settings.timezone):%H:%M:%S}" for at in (outage.since, store.now))
            open_problem(store, _OUTAGE, f"Work stood still from {start} to {end}, and has gone on. {outage.fault}")

    async def _tell_directly(self, outage: _Outage) -> None:
        chat = self._problem_chat
        if outage.told or self._clock() - outage.since < _WORTH_TELLING or not chat:
            return
        if outlet := self.outlets.get(chat.platform):
            notice = reply(bold("Problem: "), f"{outage.fault} Until then I can't answer, and all work waits.")
            with suppress(DeliveryError):
                await outlet.send(chat, notice, outage.key, again=True)
                outage.told = True


def _is_old_news(store: Store) -> bool:
    problem = store.agents.open_problem(_OUTAGE)
    return problem is not None and store.now - problem.opened_at > _STAYS_OPEN
