"""Deletes what is stored about a person. Any table with a column that names its owner takes part."""

import json
import re
from collections.abc import Callable, Collection
from typing import Any

from sqlalchemy import Select, Text, and_, bindparam, cast, delete, exists, func, or_, select, update
from sqlalchemy.sql.schema import CallableColumnDefault, Column, ScalarElementColumnDefault

from storage.queries.agents import AgentQueries
from storage.queries.base import Queries
from storage.queries.cascades import delete_dependants, delete_rows
from storage.queries.research import ResearchQueries
from storage.tables import (
    Charge,
    Json,
    Judgement,
    Mark,
    Outgoing,
    Probe,
    Problem,
    Received,
    Remark,
    Run,
    SavedFlow,
    Sighting,
    Site,
    Source,
    Table,
    Task,
    WrongGuess,
)
from storage.tables.searches import CachedSearch
from storage.tables.upkeep import Erasure

_OWNER_COLUMNS = ("author", "user", "owner", "requester", "chosen_by")
_NOBODY = "deleted"
_WORK = re.compile(r"\b(?:task|plan|run|schedule) [0-9]+")
# The inbox and the guesses hold no text, and keep limits that erasing oneself must not reset.
_NOT_AT_ONCE = (Task.__table__, Received.__table__, WrongGuess.__table__, Erasure.__table__)
_KEPT_OF_A_TASK = ("id", "agent_id", "status", "seq", "attempt", "created_at")


class ErasureQueries(Queries):
    def work_of(self, users: Collection[str], table: type[Any]) -> list[Any]:
        """With every agent."""
        return list(self._session.scalars(select(table).where(table.author.in_(users)).order_by(table.id)))

    def erase(self, users: Collection[str], now: float, *, works: Collection[str], empty_brief: Json) -> None:
        """Their tasks must have ended. `works` names those and their other work, as in "task 3"."""
        self._session.flush()
        self._erase_tasks(users, empty_brief)
        self._erase_mentions(_naming(users, works), now)
        for table in reversed(Table.metadata.sorted_tables):
            owners = [table.c[name].in_(users) for name in _OWNER_COLUMNS if name in table.c]
            if owners and table not in _NOT_AT_ONCE:
                delete_rows(self._session, table, or_(*owners))
        # A site's check doesn't say whose work it was for, and is made again where it is still needed.
        probes = or_(Probe.name.in_([f"mail {user}" for user in users]), Probe.name.startswith("site "))
        self._session.execute(delete(Probe).where(probes))
        self._session.execute(delete(CachedSearch))  # nor does a search
        self._session.expire_all()
        for user in users:
            self._unsign(user)
            self._session.merge(Erasure(user=user, at=now))

    def complete_erasures(self, begun_before: float) -> bool:
        """Delete what had to outlast an erasure: its own conversation. Returns whether any was waiting."""
        erasures = self._session.scalars(select(Erasure).where(Erasure.at < begun_before)).all()
        for erasure in erasures:
            user, at = erasure.user, erasure.at
            self._session.execute(delete(Outgoing).where(Outgoing.requester == user, Outgoing.created_at <= at))
            for table in (Received, Remark, WrongGuess):
                self._session.execute(delete(table).where(table.user == user, table.at <= at))
            self._session.delete(erasure)
        if erasures:
            self._erase_mentions(_naming([each.user for each in erasures]), max(each.at for each in erasures))
        return bool(erasures)

    def knows(self, user: str) -> bool:
        named = (
            exists().where(table.c[name] == user)
            for table in Table.metadata.sorted_tables
            for name in _OWNER_COLUMNS
            if name in table.c
        )
        return bool(self._session.scalar(select(or_(*named))))

    def _erase_tasks(self, users: Collection[str], empty_brief: Json) -> None:
        """An empty row stays: it fences off a pass that still runs, and its charges count against the month's cap."""
        theirs = Task.author.in_(users)
        agent_ids = self._session.scalars(select(Task.agent_id).where(theirs).distinct()).all()
        before = {agent_id: self._count_cards(agent_id) for agent_id in agent_ids}
        delete_dependants(self._session, Task.__table__, theirs, spared=[Charge.__table__])
        columns = (column for column in Task.__table__.c if column.name not in _KEPT_OF_A_TASK)
        emptied = {column.name: _empty(column) for column in columns if isinstance(column, Column)}
        self._session.execute(update(Task).where(theirs).values(emptied | {"brief": empty_brief}))
        for agent_id in agent_ids:
            self._erase_unused_cards(agent_id)
            AgentQueries(self._session).count_cards(agent_id, self._count_cards(agent_id) - before[agent_id])

    def _erase_unused_cards(self, agent_id: int) -> None:
        execute, tasks = self._session.execute, select(Task.id).where(Task.agent_id == agent_id)
        sightings, sites = Sighting.agent_id == agent_id, Site.agent_id == agent_id
        judged = exists().where(Judgement.task_id.in_(tasks), Judgement.sighting_key == Sighting.key)
        delete_rows(self._session, Sighting.__table__, and_(sightings, ~judged))
        is_seen = exists().where(sightings, Sighting.key == Mark.sighting_key)
        execute(delete(Mark).where(Mark.agent_id == agent_id, ~is_seen).execution_options(synchronize_session=False))
        is_read = exists().where(Source.task_id.in_(tasks), Source.site == Site.name)
        delete_rows(self._session, Site.__table__, and_(sites, Site.banned.is_(False), ~is_read))

    def _count_cards(self, agent_id: int) -> int:
        results = select(func.count(Sighting.card_key.distinct())).where(Sighting.agent_id == agent_id)
        sources = select(func.count()).where(Site.agent_id == agent_id)
        findings = ResearchQueries(self._session).count_of_agent(agent_id)
        return findings + sum(self._session.execute(query).scalar_one() for query in (results, sources))

    def _unsign(self, user: str) -> None:
        """What an admin changed in the work of others stays, without their name."""
        for saved in (SavedFlow, Run):
            self._session.execute(update(saved).where(saved.saved_by == user).values(saved_by=_NOBODY))
        signature = json.dumps(user)
        signed = select(Judgement).where(cast(Judgement.edits, Text).contains(signature, autoescape=True))
        for judgement in self._session.scalars(signed).all():
            judgement.edits = json.loads(json.dumps(judgement.edits).replace(signature, json.dumps(_NOBODY)))

    def _erase_mentions(self, is_mention: Callable[[str], bool], until: float) -> None:
        """From problems, chats' history, and the copies of sent messages."""
        sent = select(Outgoing.id, Outgoing.content).where(Outgoing.pending.is_(False))
        texts: dict[type[Problem | Remark | Outgoing], Select[Any, Any]] = {
            Problem: select(Problem.id, Problem.text).where(Problem.opened_at <= until),
            Remark: select(Remark.id, Remark.text).where(Remark.at <= until),
            Outgoing: sent.where(Outgoing.created_at <= until),
        }
        for table, query in texts.items():
            rows = self._session.execute(query.execution_options(yield_per=1000))
            if found := [{"that": row_id} for row_id, held in rows if is_mention(_plain(held))]:
                self._session.connection().execute(delete(table).where(table.id == bindparam("that")), found)


def _naming(users: Collection[str], works: Collection[str] = ()) -> Callable[[str], bool]:
    """Tells a text that names one of these users, their private chat, or such work as "task 3"."""
    ids = (re.escape(user).replace(":", "(?::| chat )", 1) for user in users)
    named = re.compile(rf"(?:{'|'.join(ids)})(?!\w)")
    return lambda text: bool(named.search(text)) or any(work in works for work in _WORK.findall(text.lower()))


def _plain(held: str | Json) -> str:
    return held if isinstance(held, str) else " ".join(f"{text} {user}" for text, _, user, *_ in held["spans"])


def _empty(column: Column[Any]) -> object:
    if isinstance(column.default, ScalarElementColumnDefault):
        return column.default.arg
    if column.nullable:
        return None
    return {} if isinstance(column.default, CallableColumnDefault) else column.type.python_type()
