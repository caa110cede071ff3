"""An admin's settings for agents, and their problems."""

import re
from typing import Literal

from bot.clock import find_zone, local_time
from bot.conversation.command import Command, Effect
from bot.conversation.commands.admin.access import AdminCommand
from bot.conversation.slash import HelpTopic, SlashArguments, slash
from bot.conversation.turn import Refusal, Turn
from bot.messages import bold, verbatim
from bot.wording import counted
from storage.tables import ChatAgent, ProblemChat, StoredAgent

UNKNOWN_ZONE = "I don't know that time zone. Name it like Europe/Madrid or America/New_York."
_AGENT_NAME = re.compile(r"[\w-]{1,40}")
_USAGE = "Send /agent new NAME or /agent use NAME. A name is one word of up to 40 characters."
_PROBLEMS_SHOWN = 20


class ListAgents(AdminCommand):
    """List the agents."""

    effect = Effect.SHOWS

    def run(self, turn: Turn) -> None:
        names = ", ".join(each.name for each in turn.store.agents.all())
        turn.say(f"This chat talks to agent {turn.agent.name}. All agents: {names}.")


class NewAgent(AdminCommand):
    """Make an agent, with an empty notebook."""

    name: str

    def run(self, turn: Turn) -> None:
        name = _checked(self.name)
        if turn.store.agents.named(name):
            raise Refusal(f"There is already an agent {name}. Send /agent use {name} to talk to it here.")
        turn.store.add(StoredAgent(name=name))
        turn.say(f"Agent {name} is made, with an empty notebook. Send /agent use {name} in each chat that is its.")


class UseAgent(AdminCommand):
    """Have this chat talk to another agent."""

    name: str

    def run(self, turn: Turn) -> None:
        name, address = _checked(self.name), turn.origin.address
        if (chosen := turn.store.agents.named(name)) is None:
            raise Refusal(f"There is no agent {name}. /agent lists them, and /agent new {name} makes it.")
        turn.store.put(ChatAgent(platform=address.platform, chat=address.chat, agent_id=chosen.id))
        turn.say(f"This chat now talks to agent {name}.")


class SetAgentZone(AdminCommand):
    """Set or show the agent's time zone."""

    zone: str = ""

    def run(self, turn: Turn) -> None:
        if self.zone:
            if (found := find_zone(self.zone)) is None:
                raise Refusal(UNKNOWN_ZONE)
            turn.agent.timezone = found
        zone = turn.agent.timezone or turn.settings.timezone
        now = local_time(turn.store.now, zone)
        turn.say(f"Agent {turn.agent.name} uses the time zone {zone or now.tzname()}, where it is {now:%H:%M}.")


class SetInstructions(AdminCommand):
    """Set or show the agent's standing instructions. "Off" clears them."""

    text: str = ""

    def run(self, turn: Turn) -> None:
        if text := self.text.strip():
            turn.agent.instructions = "" if text.lower() in ("off", "none", "clear") else text
        if turn.agent.instructions:
            turn.say(bold(f"Standing instructions of agent {turn.agent.name}: "), verbatim(turn.agent.instructions))
        else:
            turn.say(f"Agent {turn.agent.name} has no standing instructions. Set them with /instructions TEXT.")


class ListProblems(AdminCommand):
    """List the open problems, and perhaps say where new ones go."""

    where: Literal["", "here", "off"] = ""

    def run(self, turn: Turn) -> None:
        if self.where:
            turn.store.agents.forget_problem_chat()
        if self.where == "here":
            turn.store.add(ProblemChat(**vars(turn.origin.address), chosen_by=turn.origin.user))
        note = {"": "", "here": "I'll post new problems here. ", "off": "I'll post new problems nowhere. "}[self.where]
        listed = turn.store.agents.open_problems(turn.agent.id)
        zone = turn.agent.timezone or turn.settings.timezone
        lines = [f"\n{local_time(each.opened_at, zone):%d %b %H:%M}: {each.text}" for each in listed[-_PROBLEMS_SHOWN:]]
        turn.say(note, bold(f"{counted(len(listed), 'open problem')}." if listed else "No open problems."), *lines)


@slash("agent", HelpTopic.ADMIN, "List agents; 'new NAME' makes one, 'use NAME' picks this chat's", "change")
def _agent(line: SlashArguments) -> Command:
    match line.words:
        case []:
            return ListAgents()
        case ["new" | "create", name]:
            return NewAgent(name=name)
        case ["use", name]:
            return UseAgent(name=name)
    raise Refusal(_USAGE)


@slash("timezone", HelpTopic.ADMIN, "Set this agent's time zone", "zone")
def _timezone(line: SlashArguments) -> Command:
    return SetAgentZone(zone=line.text)


@slash("instructions", HelpTopic.ADMIN, "Set this agent's standing instructions", "text")
def _instructions(line: SlashArguments) -> Command:
    return SetInstructions(text=line.text)


@slash("problems", HelpTopic.ADMIN, "List open problems; 'here' sends new ones to this chat", "where")
def _problems(line: SlashArguments) -> Command:
    if line.words not in ([], ["here"], ["off"]):
        raise Refusal("Send /problems to list them, /problems here to hear of new ones in this chat, or /problems off.")
    return ListProblems.model_validate({"where": line.verb})


def _checked(name: str) -> str:
    if not _AGENT_NAME.fullmatch(name):
        raise Refusal(_USAGE)
    return name.lower()
