"""Agents, their secrets and their problems."""

from sqlalchemy import bindparam, delete, or_, select, update

from storage.queries.base import Queries
from storage.tables import ChatAgent, Probe, Problem, ProblemChat, Secret, SignIn, StoredAgent

FIRST_AGENT = 1  # made by the first migration; a chat talks to it until an admin picks another

# These are on every page's path, and building a statement costs more than running it.
_THAT = StoredAgent.id == bindparam("agent")
_CARD_COUNT = select(StoredAgent.card_count).where(_THAT)
_ADD_CARDS = update(StoredAgent).where(_THAT).values(card_count=StoredAgent.card_count + bindparam("added"))
_SIGN_INS = select(SignIn).where(SignIn.agent_id == bindparam("agent")).order_by(SignIn.site)


class AgentQueries(Queries):
    def get(self, agent_id: int) -> StoredAgent:
        return self._session.get_one(StoredAgent, agent_id)

    def locked(self, agent_id: int) -> StoredAgent:
        """An agent that nobody else can change, or spend for, until this transaction ends."""
        return self._session.get_one(StoredAgent, agent_id, with_for_update=True)

    def all(self) -> list[StoredAgent]:
        return list(self._session.scalars(select(StoredAgent).order_by(StoredAgent.id)))

    def named(self, name: str) -> StoredAgent | None:
        return self._session.scalar(select(StoredAgent).where(StoredAgent.name == name))

    def of_chat(self, platform: str, chat: str) -> StoredAgent:
        choice = self._session.get(ChatAgent, (platform, chat))
        return self.get(choice.agent_id if choice else FIRST_AGENT)

    def count_cards(self, agent_id: int, added: int = 0) -> int:
        """The size of the notebook, after noting that cards were added."""
        connection = self._session.connection()
        if added:
            connection.execute(_ADD_CARDS, {"agent": agent_id, "added": added})
        return connection.execute(_CARD_COUNT, {"agent": agent_id}).scalar_one()

    def secrets(self, agent_id: int) -> dict[str, Secret]:
        query = select(Secret).where(Secret.agent_id == agent_id).order_by(Secret.name)
        return {secret.name: secret for secret in self._session.scalars(query)}

    def sign_ins(self, agent_id: int) -> dict[str, SignIn]:
        return {sign_in.site: sign_in for sign_in in self._session.scalars(_SIGN_INS, {"agent": agent_id})}

    def probes(self) -> dict[str, Probe]:
        return {probe.name: probe for probe in self._session.scalars(select(Probe))}

    def open_problem(self, cause: str) -> Problem | None:
        return self._session.scalar(select(Problem).where(Problem.open_cause == cause))

    def open_problems(self, agent_id: int) -> list[Problem]:
        """This agent's, and those of the whole bot."""
        query = select(Problem).where(Problem.open_cause.is_not(None)).order_by(Problem.id)
        return list(self._session.scalars(query.where(or_(Problem.agent_id == agent_id, Problem.agent_id.is_(None)))))

    def problem_chat(self) -> ProblemChat | None:
        return self._session.scalar(select(ProblemChat))

    def forget_problem_chat(self) -> None:
        self._session.execute(delete(ProblemChat))
