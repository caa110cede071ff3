"""A flow step's exchange with a model, as plain data that can wait in the database."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from bot.agents.credits import CapReached, Caps, Cost, dollars
from bot.settings import Settings
from bot.wording import counted


@dataclass(frozen=True)
class Offer:
    """A tool, as the model is told of it."""

    name: str
    about: str
    schema: dict[str, Any]


@dataclass(frozen=True)
class DialogueSetup:
    """What stays the same from turn to turn."""

    purpose: str
    settings: Settings  # with the step's own model
    caps: Caps
    instructions: str
    most_tokens: int
    tools: Sequence[Offer] = ()


class Call(BaseModel):
    id: str
    name: str
    arguments: str  # JSON, if the model kept to the form


@dataclass(frozen=True)
class ModelReply:
    text: str
    calls: list[Call]
    is_cut: bool  # at the limit of tokens


class Dialogue(BaseModel):
    prompt: str
    history: list[Any] = []  # pydantic-ai's messages
    results: list[tuple[Call, str]] = []  # which the model has yet to see
    requests: int = 0
    tokens: int = 0
    dollars: float = 0
    last: Cost = Cost(0, 0)

    def size(self, role: DialogueSetup) -> int:
        """No fewer bytes than the next request has."""
        return len(f"{role.instructions}{role.tools}{self.history or self.prompt}{self.results}".encode())

    def check_room(self, role: DialogueSetup, most: Cost) -> None:
        """A run has no task, so each step is held to a task's cap. Raises `CapReached`."""
        # The history only grows, so the next request costs about what the last did, at least.
        most = Cost(max(most.tokens, self.last.tokens), most.dollars and max(most.dollars, self.last.dollars or 0))
        if most.dollars is None:
            is_over, limit = self.tokens + most.tokens > role.caps.task_tokens, "NUMBER tokens"
            cap = counted(int(role.caps.task_tokens), "token")
        else:
            is_over, limit = most.dollars > 0 and self.dollars + most.dollars > role.caps.task, "DOLLARS"
            cap = dollars(role.caps.task)
        if is_over:
            advice = f"An admin can raise it with /credits task {limit}."
            raise CapReached(f"The next call could pass the cap of {cap} for a step.", advice)

    def count(self, cost: Cost) -> None:
        self.requests, self.last = self.requests + 1, cost
        self.tokens += cost.tokens
        self.dollars += cost.dollars or 0
