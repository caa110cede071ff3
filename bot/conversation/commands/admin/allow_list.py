"""The hosts and chats that an admin lets flows send to without asking."""

import re
from typing import Literal

from bot.agents.allow_list import AllowedChat, allow_list_of
from bot.conversation.command import Command
from bot.conversation.commands.admin.access import AdminCommand
from bot.conversation.slash import HelpTopic, SlashArguments, slash
from bot.conversation.turn import Refusal, Turn
from bot.web.addresses import site_of

_NAME = re.compile(r"[\w-]{1,40}")
_USAGE = "Send /allow chat NAME in the chat that you mean, /allow host api.example.com, or /allow remove NAME."


class Allow(AdminCommand):
    """Let flows send to this chat, under a name, or to a host; or take one off the list. With neither, show it."""

    action: Literal["", "chat", "host", "remove"] = ""
    name: str = ""

    def run(self, turn: Turn) -> None:
        allowed, name = allow_list_of(turn.agent), self.name
        hosts, names = set(allowed.hosts).union(*allowed.secrets.values()), [chat.name for chat in allowed.chats]
        if self.action == "chat" and _NAME.fullmatch(name):
            others = [chat for chat in allowed.chats if chat.name != name]
            allowed.chats = [*others, AllowedChat(name=name, **vars(turn.origin.address))]
        elif self.action == "host" and (site := site_named(name)):
            allowed.hosts = sorted({*allowed.hosts, site})
        elif self.action == "remove" and (site_named(name) in hosts or name in names):
            allowed.remove_host(site_named(name))
            allowed.chats = [chat for chat in allowed.chats if chat.name != name]
        elif self.action:
            raise Refusal(_USAGE)
        allowed.save(turn.agent)
        named = ", ".join(f"{chat.name} ({chat.platform})" for chat in allowed.chats)
        turn.say(
            f"Flows of agent {turn.agent.name} may post to: {named or 'no other chat'}.",
            f" Allowed hosts: {', '.join(allowed.hosts) or 'none'}.",
        )


@slash("allow", HelpTopic.ADMIN, "Let flows send to this chat ('chat NAME') or to a 'host HOST'", "change")
def _allow(line: SlashArguments) -> Command:
    match line.words:
        case []:
            return Allow()
        case ["chat" | "host" | "remove" as action, name]:
            return Allow.model_validate({"action": action, "name": name})
    raise Refusal(_USAGE)


def site_named(host: str) -> str:
    return site_of(host if "://" in host else f"https://{host}")
