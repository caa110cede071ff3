"""What work has cost, an admin's consent to spend, and the caps."""

import re

from bot.agents.credits import caps_of, describe_cost, dollars, month_of
from bot.agents.roles import Role
from bot.conversation.commands.tasks.choice import named_by, numbered_task
from bot.conversation.intents import Intent
from bot.conversation.turn import Refusal, Turn
from bot.language.quantities.amounts import find_quantities
from bot.messages import Button, bold
from bot.model.pricing import costs_money, is_free
from bot.tasks import lifecycle
from bot.tasks.reports import name_of
from bot.tasks.state import UNFINISHED

ALLOW = Button("Allow spending", "/credits allow")
_TASKS_SHOWN = 5
_LARGEST_CAP = 1e12
_CAP = re.compile(r"(task|month)\s+(\$?\s*[\d.,]+\s*[a-z$]*?(?: dollars?| usd)?)(\s*tokens?)?")
_USAGE = "Send /credits allow, /credits stop, /credits task 2.50 or /credits month 5,000,000 tokens."


def cost(turn: Turn, intent: Intent) -> None:
    own = turn.own_tasks()
    named = [numbered_task(turn, intent.task, manage=False)] if intent.task else named_by(intent.about, own)
    lines = [
        f"{name_of(task)} has cost {describe_cost(turn.store.charges.of_task(task.id))}."
        for task in (named or own)[-_TASKS_SHOWN:]
    ]
    if turn.person.role >= Role.MEMBER:
        lines.append(_month(turn))
    turn.say("\n".join(lines) or "You have no tasks, so nothing has been spent for you.")


def credits(turn: Turn, intent: Intent) -> None:
    change, agent = intent.argument.strip().lower(), turn.agent
    if change in ("allow", "on"):
        _allow(turn)
    elif change in ("stop", "off"):
        agent.may_spend = False
    elif change:
        agent.caps = agent.caps | _cap(turn, change)
    caps = caps_of(turn.settings, agent)
    lines = [
        f" {'may' if agent.may_spend else 'may not'} spend money. Model: {turn.settings.model or 'none'}.",
        f"Caps: {dollars(caps.task)} a task and {dollars(caps.month)} a month. Where the price is unknown: "
        f"{caps.task_tokens:,.0f} and {caps.month_tokens:,.0f} tokens.",
        _month(turn),
    ]
    buttons = (Button("Stop spending", "/credits stop") if agent.may_spend else ALLOW,)
    turn.say(bold(f"Agent {agent.name}"), "\n".join(lines), buttons=buttons)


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


def _cap(turn: Turn, change: str) -> dict[str, float]:
    said = _CAP.fullmatch(change)
    amounts = find_quantities(said[2], turn.lexicon, "en") if said else []
    if not said or len(amounts) != 1 or amounts[0].unit not in (None, "$", "USD") or amounts[0].value > _LARGEST_CAP:
        raise Refusal(f"I can't tell what to change; caps are in dollars or tokens. {_USAGE}")
    return {f"{said[1]}_tokens" if said[3] else said[1]: amounts[0].value}


def _month(turn: Turn) -> str:
    spent = describe_cost(month_of(turn.store, turn.settings, turn.agent))
    return f"This month, agent {turn.agent.name} has spent {spent}."
