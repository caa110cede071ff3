"""One process's dealings with the others on PostgreSQL: heartbeats, leases and turns at sites.

Each is a single statement that commits by itself and takes no write lock. So a frozen process can't hold one open,
and the others can always get at it.
"""

import asyncio
import os
import secrets
import socket
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from sqlalchemy import URL, text

from storage.database import outages
from storage.postgres import postgres_engine

_NOW = "extract(epoch FROM now())::float8"
_JOIN = f"""
    INSERT INTO workers (name, role, seal, patience, beat_at) VALUES (:me, :role, :seal, :patience, {_NOW})
    ON CONFLICT DO NOTHING"""
_BEAT = f"UPDATE workers SET beat_at = {_NOW} WHERE name = :me RETURNING name"
_SESSIONS = "FROM pg_stat_activity WHERE application_name = name AND usename = current_user"
# Silence counts only while the database could be reached. A killed process has closed its connections, and is waited
# for less long than one that may only be slow. Ending a frozen one's sessions undoes its writes and frees its locks.
_DISMISS = f"""
    WITH dead AS (
        DELETE FROM workers
        WHERE name <> :me
        AND least({_NOW} - beat_at, extract(epoch FROM now() - pg_postmaster_start_time()), :in_touch)
            > CASE WHEN EXISTS (SELECT {_SESSIONS}) THEN patience ELSE least(patience / 2, 10) END
        RETURNING name),
    ended AS (UPDATE turns SET worker = NULL, ended_at = {_NOW} WHERE worker IN (SELECT name FROM dead))
    SELECT name, (SELECT count(pg_terminate_backend(pid)) {_SESSIONS}) FROM dead"""
_OTHERS = f"SELECT name, role, seal FROM workers WHERE name <> :me AND EXISTS (SELECT {_SESSIONS})"
_LEASE = """
    INSERT INTO leases (duty, worker) SELECT :duty, name FROM workers WHERE name = :me FOR KEY SHARE
    ON CONFLICT (duty) DO UPDATE SET worker = leases.worker RETURNING worker"""
_CRAWL_DELAY = "coalesce(CAST(:crawl_delay AS float8), turns.crawl_delay)"
_GAP = f"greatest(:delay, {_CRAWL_DELAY})"
_FREE_AT = f"greatest(turns.ended_at + {_GAP}, turns.held_until)"
# Its own turn, still open, is one that this process could not give back.
_IS_FREE = f"turns.worker = :me OR {_FREE_AT} <= {_NOW}"
_TAKE_TURN = f"""
    INSERT INTO turns (site, worker, ended_at, held_until, crawl_delay)
    VALUES (:site, :me, {_NOW} + :longest, 0, CAST(:crawl_delay AS float8))
    ON CONFLICT (site) DO UPDATE SET
        worker = CASE WHEN {_IS_FREE} THEN excluded.worker ELSE turns.worker END,
        ended_at = CASE WHEN {_IS_FREE} THEN excluded.ended_at ELSE turns.ended_at END,
        crawl_delay = {_CRAWL_DELAY}
    RETURNING worker, {_GAP}, {_FREE_AT} - {_NOW}"""
_END_TURN = f"""
    UPDATE turns SET worker = nullif(worker, :me), held_until = greatest(held_until, {_NOW} + :hold),
        ended_at = CASE WHEN worker <> :me THEN ended_at ELSE {_NOW} END
    WHERE site = :site"""
_FORGET_TURNS = f"DELETE FROM turns WHERE greatest(ended_at + coalesce(crawl_delay, 0), held_until) < {_NOW} - 86400"
_SHORTEST_WAIT = 0.05


class WorkerRegistry:
    def __init__(self, url: URL, longest_request: float) -> None:
        # PostgreSQL keeps 63 bytes of a connection's name.
        host = socket.gethostname().encode("ascii", "ignore").decode()[:30]
        self.name = f"spadework-{host}-{os.getpid()}-{secrets.token_hex(3)}"
        self._longest_request = longest_request
        self._engine = postgres_engine(url, self.name, isolation_level="AUTOCOMMIT")
        # Two threads, so that a heartbeat never waits behind the turns at a hundred sites.
        self._own_affairs, self._turns = ThreadPoolExecutor(1, "roster"), ThreadPoolExecutor(1, "turns")

    async def join(self, role: str, seal: str, patience: float) -> None:
        await self._run(self._own_affairs, _JOIN, role=role, seal=seal, patience=patience)

    async def leave(self) -> None:
        await self._run(self._own_affairs, "DELETE FROM workers WHERE name = :me")

    async def beat(self) -> bool:
        """Returns whether this process is still on the registry."""
        return bool(await self._run(self._own_affairs, _BEAT))

    async def names(self) -> set[str]:
        return {row.name for row in await self._run(self._own_affairs, "SELECT name FROM workers")}

    async def others(self) -> Sequence[Any]:
        """The name, role and seal of those that are connected."""
        return await self._run(self._own_affairs, _OTHERS)

    async def dismiss_the_dead(self, in_touch: float) -> list[str]:
        """`in_touch` is for how many seconds this process has had the database without a break."""
        return [row.name for row in await self._run(self._own_affairs, _DISMISS, in_touch=in_touch)]

    async def lease(self, duty: str) -> str | None:
        """Take a duty if it is free. Returns who has it."""
        return next((row.worker for row in await self._run(self._own_affairs, _LEASE, duty=duty)), None)

    async def release(self, duty: str) -> None:
        await self._run(self._own_affairs, "DELETE FROM leases WHERE duty = :duty AND worker = :me", duty=duty)

    async def take_turn(self, site: str, delay: float, crawl_delay: float | None) -> float:
        asked = {"site": site, "delay": delay, "crawl_delay": crawl_delay, "longest": self._longest_request}
        worker, gap, wait = (await self._run(self._turns, _TAKE_TURN, **asked))[0]
        if worker == self.name:
            return 0
        # Another's request will most likely end long before it has to.
        return float(max(min(gap, wait) if worker else wait, _SHORTEST_WAIT))

    async def end_turn(self, site: str, hold: float) -> None:
        await self._run(self._turns, _END_TURN, site=site, hold=hold)

    async def forget_old_turns(self) -> None:
        await self._run(self._turns, _FORGET_TURNS)

    def close(self) -> None:
        self._own_affairs.shutdown()
        self._turns.shutdown()
        self._engine.dispose()

    async def _run(self, thread: ThreadPoolExecutor, statement: str, **values: object) -> Sequence[Any]:
        def execute() -> Sequence[Any]:
            with outages(), self._engine.connect() as connection:
                result = connection.execute(text(statement), values | {"me": self.name})
                return result.all() if result.returns_rows else ()

        return await asyncio.get_running_loop().run_in_executor(thread, execute)
