"""What an agent may spend, and what it has. A call is paid for before it is made, so no cap can be overrun."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from bot.clock import local_time
from bot.settings import Settings
from bot.wording import counted
from storage.queries.charges import Total
from storage.store import Store
from storage.tables import Charge, StoredAgent

MODEL = "model"  # the service; a paid search goes by its own name
_RECENT_CALLS = 5
_ROUNDING = 1e-9


class Cost(NamedTuple):
    tokens: int
    dollars: float | None  # None where the price is unknown


class Caps(NamedTuple):
    task: float
    month: float
    task_tokens: float
    month_tokens: float


@dataclass(frozen=True)
class Payer:
    agent_id: int
    task_id: int | None = None


class NoConsent(Exception):
    """No admin has allowed this agent to spend money."""


class CapReached(Exception):
    def __init__(self, reason: str, advice: str) -> None:
        super().__init__(f"{reason} {advice}")
        self.reason, self.advice = reason, advice


def caps_of(settings: Settings, agent: StoredAgent) -> Caps:
    caps = Caps(settings.task_cap, settings.month_cap, settings.task_token_cap, settings.month_token_cap)
    return caps._replace(**agent.caps)


def reserve(
    store: Store, settings: Settings, payer: Payer, service: str, purpose: str, most: Cost, *, is_free: bool = False
) -> int:
    """Store a charge for the `most` that a call can cost, and return its id. Raises `NoConsent` or `CapReached`."""
    agent = store.agents.locked(payer.agent_id)
    if not (is_free or agent.may_spend):
        raise NoConsent
    # A service may bill more than was foreseen, as for a prompt of its own.
    for last in store.charges.latest(agent.id, service, _RECENT_CALLS) if service == MODEL else ():
        most = Cost(max(most.tokens, last.tokens), most.dollars and max(most.dollars, last.dollars or 0))
    caps = caps_of(settings, agent)
    _check("month", month_of(store, settings, agent).values(), most, caps.month, caps.month_tokens)
    if payer.task_id is not None:
        _check("task", store.charges.of_task(payer.task_id).values(), most, caps.task, caps.task_tokens)
    charge = Charge(**vars(payer), **most._asdict(), service=service, purpose=purpose, at=store.now)
    store.add(charge)
    return charge.id


def settle(store: Store, charge_id: int, cost: Cost | None) -> None:
    """With no cost, the call was refused or never arrived."""
    charge = store.charges.get(charge_id)
    if cost is None:
        store.delete(charge)
    else:
        charge.tokens, charge.dollars, charge.settled = cost.tokens, cost.dollars, True


def month_of(store: Store, settings: Settings, agent: StoredAgent) -> dict[str, Total]:
    now = local_time(store.now, agent.timezone or settings.timezone)
    return store.charges.of_agent(agent.id, now.replace(day=1, hour=0, minute=0, second=0).timestamp())


def dollars(amount: float) -> str:
    return f"${amount:,.4f}" if 0 < amount < 0.1 and round(amount, 2) != round(amount, 4) else f"${amount:,.2f}"


def describe_cost(totals: dict[str, Total]) -> str:
    if not totals:
        return "nothing"
    parts = [
        f"{counted(total.calls, 'model call')} with {counted(total.tokens, 'token')}"
        if service == MODEL
        else counted(total.calls, f"{service} search", f"{service} searches")
        for service, total in totals.items()
    ]
    money = sum(total.dollars for total in totals.values())
    bound = "at most " if any(total.unsettled for total in totals.values()) else ""
    if not any(total.unpriced_tokens for total in totals.values()):
        return f"{bound}{dollars(money)}, for {' and '.join(parts)}"
    known = f"; the rest came to {dollars(money)}" if money else ""
    return f"{bound}{' and '.join(parts)} (the model has no known price{known})"


def _check(scope: str, totals: Iterable[Total], most: Cost, cap: float, token_cap: float) -> None:
    if most.dollars is None:
        over = sum(total.unpriced_tokens for total in totals) + most.tokens > token_cap
        limit, command = counted(int(token_cap), "token"), f"/credits {scope} NUMBER tokens"
    else:
        over = most.dollars > 0 and sum(total.dollars for total in totals) + most.dollars > cap + _ROUNDING
        limit, command = dollars(cap), f"/credits {scope} DOLLARS"
    if over:
        whose = "a task" if scope == "task" else "this agent's month"
        raise CapReached(
            f"The next call could pass the cap of {limit} for {whose}.", f"An admin can raise it with {command}."
        )
