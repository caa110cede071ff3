"""What work has cost, an admin's consent to spend, and the caps."""

import re
from typing import Literal

from bot.agents.credits import caps_of, describe_cost, dollars, month_of
from bot.agents.roles import Role
from bot.conversation.command import Command, Effect
from bot.conversation.commands.admin.access import AdminCommand
from bot.conversation.commands.tasks.choice import TaskCommand, numbered_task
from bot.conversation.slash import HelpTopic, SlashArguments, slash
from bot.conversation.turn import Refusal, Turn
from bot.language.quantities.amounts import find_quantities
from bot.messages import bold
from bot.model.pricing import costs_money, is_free
from bot.tasks import lifecycle
from bot.tasks.messages.reports import name_of
from bot.tasks.state import UNFINISHED

_TASKS_SHOWN = 5
_LARGEST_CAP = 1e12
_CAP = re.compile(r"(\$?\s*[\d.,]+\s*[a-z$]*?(?: dollars?| usd)?)(\s*tokens?)?")
_USAGE = "Send /credits allow, /credits stop, /credits task 2.50 or /credits month 5,000,000 tokens."


class ShowCost(TaskCommand):
    """Say what the model and paid searches have cost."""

    effect = Effect.SHOWS
    title = "Show the cost"

    def run(self, turn: Turn) -> None:
        tasks = [numbered_task(turn, self.task, manage=False)] if self.task else turn.own_tasks()
        lines = [
            f"{name_of(task)} has cost {describe_cost(turn.store.charges.of_task(task.id))}."
            for task in tasks[-_TASKS_SHOWN:]
        ]
        if turn.person.role >= Role.MEMBER:
            lines.append(_month(turn))
        turn.say("\n".join(lines) or "You have no tasks, so nothing has been spent for you.")


class Credits(AdminCommand):
    """Allow or stop spending, and show the caps."""

    allow: bool | None = None

    def run(self, turn: Turn) -> None:
        agent = turn.agent
        if self.allow:
            _allow(turn)
        elif self.allow is not None:
            agent.may_spend = False
        caps = caps_of(turn.settings, agent)
        lines = [
            f" {'may' if agent.may_spend else 'may not'} spend money. Model: {turn.settings.model or 'none'}.",
            f"Caps: {dollars(caps.task)} a task and {dollars(caps.month)} a month. Where the price is unknown: "
            f"{caps.task_tokens:,.0f} and {caps.month_tokens:,.0f} tokens.",
            _month(turn),
        ]
        buttons = (Credits(allow=False).button("Stop spending") if agent.may_spend else ALLOW,)
        turn.say(bold(f"Agent {agent.name}"), "\n".join(lines), buttons=buttons)


class SetCap(AdminCommand):
    """Set the most that a task or a month may cost."""

    period: Literal["task", "month"]
    amount: str  # "2.50", or "5,000,000 tokens"

    def run(self, turn: Turn) -> None:
        turn.agent.caps = turn.agent.caps | _cap(turn, self.period, self.amount)
        turn.run(Credits())


ALLOW = Credits(allow=True).button("Allow spending")


@slash("cost", HelpTopic.TASKS, "Show what the model and paid searches have cost", numbers="task")
def _cost(line: SlashArguments) -> Command:
    return ShowCost(task=line.number)


@slash("credits", HelpTopic.ADMIN, "Allow or stop spending, or set a cap: 'task 2', 'month 50'", "change")
def _credits(line: SlashArguments) -> Command:
    match line.words:
        case []:
            return Credits()
        case ["allow" | "on" | "stop" | "off" as word]:
            return Credits(allow=word in ("allow", "on"))
        case ["task" | "month" as period, *_]:
            return SetCap.model_validate({"period": period, "amount": line.rest})
    raise Refusal(f"I can't tell what to change. {_USAGE}")


def consent_wanted(turn: Turn) -> str:
    """What to tell someone whose work could use a service that no admin has agreed to pay for. Else empty."""
    if turn.agent.may_spend or not costs_money(turn.settings):
        return ""
    caps = caps_of(turn.settings, turn.agent)
    service = "the model" if turn.settings.model and not is_free(turn.settings) else "paid search"
    limits = f"at most {dollars(caps.task)} a task and {dollars(caps.month)} a month"
    return f"I work without {service} until an admin allows spending ({limits})."


def _allow(turn: Turn) -> None:
    turn.agent.may_spend, was_allowed = True, turn.agent.may_spend
    if not was_allowed and turn.settings.model and not is_free(turn.settings):
        for task in turn.store.tasks.of_agent(turn.agent.id):
            if task.status in UNFINISHED:
                lifecycle.read_again(turn.store, turn.store.tasks.locked(task.id))


def _cap(turn: Turn, period: str, amount: str) -> dict[str, float]:
    said = _CAP.fullmatch(amount.strip().lower())
    amounts = find_quantities(said[1], turn.lexicon, "en") if said else []
    if not said or len(amounts) != 1 or amounts[0].unit not in (None, "$", "USD") or amounts[0].value > _LARGEST_CAP:
        raise Refusal(f"I can't tell what to change; caps are in dollars or tokens. {_USAGE}")
    return {f"{period}_tokens" if said[2] else period: amounts[0].value}


def _month(turn: Turn) -> str:
    spent = describe_cost(month_of(turn.store, turn.settings, turn.agent))
    return f"This month, agent {turn.agent.name} has spent {spent}."
