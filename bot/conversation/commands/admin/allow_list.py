"""The hosts and chats that an admin lets flows send to without asking."""

import re

from bot.conversation.intents import Intent
from bot.conversation.turn import Refusal, Turn
from bot.web.addresses import site_of

_NAME = re.compile(r"[\w-]{1,40}")
_USAGE = "Send /allow chat NAME in the chat that you mean, /allow host api.example.com, or /allow remove NAME."


def allow(turn: Turn, intent: Intent) -> None:
    hosts, chats = list(turn.agent.allowed.get("hosts", [])), list(turn.agent.allowed.get("chats", []))
    match intent.argument.lower().split():
        case []:
            pass
        case ["chat", name] if _NAME.fullmatch(name):
            chats = [*(chat for chat in chats if chat["name"] != name), vars(turn.origin.address) | {"name": name}]
        case ["host", host] if site := _site(host):
            hosts = sorted({*hosts, site})
        case ["remove", name] if _site(name) in hosts or any(chat["name"] == name for chat in chats):
            hosts = [host for host in hosts if host != _site(name)]
            chats = [chat for chat in chats if chat["name"] != name]
        case _:
            raise Refusal(_USAGE)
    turn.agent.allowed = {"hosts": hosts, "chats": chats}
    named = ", ".join(f"{chat['name']} ({chat['platform']})" for chat in chats)
    turn.say(
        f"Flows of agent {turn.agent.name} may post to: {named or 'no other chat'}.",
        f" Allowed hosts: {', '.join(hosts) or 'none'}.",
    )


def _site(host: str) -> str:
    return site_of(host if "://" in host else f"https://{host}")
