"""What calls to models and paid searches have cost."""

from typing import NamedTuple

from sqlalchemy import ColumnElement, case, func, select

from storage.queries.base import Queries
from storage.tables import Charge


class Total(NamedTuple):
    calls: int
    tokens: int
    dollars: float
    unpriced_tokens: int
    unsettled: int  # calls that count at their most, since they are under way or never reported their cost


class ChargeQueries(Queries):
    def get(self, charge_id: int) -> Charge:
        return self._session.get_one(Charge, charge_id)

    def of_task(self, task_id: int) -> dict[str, Total]:
        """By service, as is the next."""
        return self._totals(Charge.task_id == task_id)

    def of_agent(self, agent_id: int, since: float) -> dict[str, Total]:
        return self._totals(Charge.agent_id == agent_id, Charge.at >= since)

    def latest(self, agent_id: int, service: str, count: int) -> list[Charge]:
        """The newest settled ones."""
        query = select(Charge).filter_by(agent_id=agent_id, service=service, settled=True)
        return list(self._session.scalars(query.order_by(Charge.at.desc(), Charge.id.desc()).limit(count)))

    def _totals(self, *which: ColumnElement[bool]) -> dict[str, Total]:
        query = select(
            Charge.service,
            func.count(),
            func.sum(Charge.tokens),
            func.coalesce(func.sum(Charge.dollars), 0.0),
            func.sum(case((Charge.dollars.is_(None), Charge.tokens), else_=0)),
            func.sum(case((Charge.settled, 0), else_=1)),
        )
        rows = self._session.execute(query.where(*which).group_by(Charge.service).order_by(Charge.service))
        return {row[0]: Total._make(row[1:]) for row in rows}
