"""An admin's settings for agents, and their problems."""

import re

from bot.clock import find_zone, local_time
from bot.conversation.intents import Intent
from bot.conversation.turn import Refusal, Turn
from bot.messages import bold
from bot.wording import counted
from storage.tables import Agent, ChatAgent, ProblemChat

_AGENT_NAME = re.compile(r"[\w-]{1,40}")
_PROBLEMS_SHOWN = 20


def agent(turn: Turn, intent: Intent) -> None:
    agents, address = turn.store.agents, turn.origin.address
    match intent.argument.lower().split():
        case []:
            names = ", ".join(each.name for each in agents.all())
            turn.say(f"This chat talks to agent {turn.agent.name}. All agents: {names}.")
        case ["new" | "create", name] if _AGENT_NAME.fullmatch(name):
            if agents.named(name):
                raise Refusal(f"There is already an agent {name}. Send /agent use {name} to talk to it here.")
            turn.store.add(Agent(name=name))
            turn.say(f"Agent {name} is made, with an empty notebook. Send /agent use {name} in each chat that is its.")
        case ["use", name] if _AGENT_NAME.fullmatch(name):
            if (chosen := agents.named(name)) is None:
                raise Refusal(f"There is no agent {name}. /agent lists them, and /agent new {name} makes it.")
            turn.store.put(ChatAgent(platform=address.platform, chat=address.chat, agent_id=chosen.id))
            turn.say(f"This chat now talks to agent {name}.")
        case _:
            raise Refusal("Send /agent new NAME or /agent use NAME. A name is one word of up to 40 characters.")


def timezone(turn: Turn, intent: Intent) -> None:
    if intent.argument:
        if (zone := find_zone(intent.argument)) is None:
            raise Refusal("I don't know that time zone. Name it like Europe/Madrid or America/New_York.")
        turn.agent.timezone = zone
    zone = turn.agent.timezone or turn.settings.timezone
    now = local_time(turn.store.now, zone)
    turn.say(f"Agent {turn.agent.name} uses the time zone {zone or now.tzname()}, where it is {now:%H:%M}.")


def instructions(turn: Turn, intent: Intent) -> None:
    if text := intent.argument.strip():
        turn.agent.instructions = "" if text.lower() in ("off", "none", "clear") else text
    if turn.agent.instructions:
        turn.say(bold(f"Standing instructions of agent {turn.agent.name}: "), turn.agent.instructions)
    else:
        turn.say(f"Agent {turn.agent.name} has no standing instructions. Set them with /instructions TEXT.")


def problems(turn: Turn, intent: Intent) -> None:
    where = intent.argument.strip().lower() if intent.explicit else ""
    if where not in ("", "here", "off"):
        raise Refusal("Send /problems to list them, /problems here to hear of new ones in this chat, or /problems off.")
    if where:
        turn.store.agents.forget_problem_chat()
    if where == "here":
        turn.store.add(ProblemChat(**vars(turn.origin.address), chosen_by=turn.origin.user))
    note = {"": "", "here": "I'll post new problems here. ", "off": "I'll post new problems nowhere. "}[where]
    listed = turn.store.agents.open_problems(turn.agent.id)
    zone = turn.agent.timezone or turn.settings.timezone
    lines = [f"\n{local_time(each.opened_at, zone):%d %b %H:%M}: {each.text}" for each in listed[-_PROBLEMS_SHOWN:]]
    turn.say(note, bold(f"{counted(len(listed), 'open problem')}."), *lines)
