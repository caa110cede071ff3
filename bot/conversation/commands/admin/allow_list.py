"""The hosts and chats that an admin lets flows send to without asking."""

import re

from bot.agents.allow_list import AllowedChat, allow_list_of
from bot.conversation.intents import Intent
from bot.conversation.turn import Refusal, Turn
from bot.web.addresses import site_of

_NAME = re.compile(r"[\w-]{1,40}")
_USAGE = "Send /allow chat NAME in the chat that you mean, /allow host api.example.com, or /allow remove NAME."


def allow(turn: Turn, intent: Intent) -> None:
    allowed = allow_list_of(turn.agent)
    hosts, names = set(allowed.hosts).union(*allowed.secrets.values()), [chat.name for chat in allowed.chats]
    match intent.argument.lower().split():
        case []:
            pass
        case ["chat", name] if _NAME.fullmatch(name):
            others = [chat for chat in allowed.chats if chat.name != name]
            allowed.chats = [*others, AllowedChat(name=name, **vars(turn.origin.address))]
        case ["host", host] if site := site_named(host):
            allowed.hosts = sorted({*allowed.hosts, site})
        case ["remove", name] if site_named(name) in hosts or name in names:
            allowed.remove_host(site_named(name))
            allowed.chats = [chat for chat in allowed.chats if chat.name != name]
        case _:
            raise Refusal(_USAGE)
    allowed.save(turn.agent)
    named = ", ".join(f"{chat.name} ({chat.platform})" for chat in allowed.chats)
    turn.say(
        f"Flows of agent {turn.agent.name} may post to: {named or 'no other chat'}.",
        f" Allowed hosts: {', '.join(allowed.hosts) or 'none'}.",
    )


def site_named(host: str) -> str:
    return site_of(host if "://" in host else f"https://{host}")
