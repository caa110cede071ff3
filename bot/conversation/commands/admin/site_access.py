"""Gives an agent access to a site that asks for a sign-in."""

from bot.conversation.commands.admin.secrets import invite
from bot.conversation.intents import Intent
from bot.conversation.turn import Refusal, Turn
from bot.messages import Receipt
from bot.tasks.sign_ins import clear_failure, secret_name, standing_of
from bot.web.addresses import origin_of, site_of
from bot.wording import counted
from storage.tables import SignIn

_USAGE = "Send /access SITE cookie, /access SITE basic (a user and password), or /access SITE off."


def access(turn: Turn, intent: Intent) -> None:
    sign_ins = turn.store.agents.sign_ins(turn.agent.id)
    match intent.argument.lower().split():
        case []:
            lines = [f"\n{site} ({each.kind}): {standing_of(turn.store, each)}" for site, each in sign_ins.items()]
            turn.say(f"Agent {turn.agent.name} has access to {counted(len(lines), 'site')}.", *lines, f"\n{_USAGE}")
        case [address, "off"]:
            if (sign_in := sign_ins.get(_site(address))) is None:
                raise Refusal("I have no access to that site. /access lists them.")
            _forget(turn, sign_in)
            turn.say(f"My access to {sign_in.site} is deleted.")
        case [address, "cookie" | "basic" as kind] if "@" not in address:
            site = _site(address)
            address = origin_of(address) if "://" in address else address.partition("/")[0]
            sign_in = sign_ins.get(site)
            if sign_in is None or (sign_in.address, sign_in.kind) != (address, kind):
                if sign_in:
                    _forget(turn, sign_in)
                turn.store.add(sign_in := SignIn(agent_id=turn.agent.id, site=site, address=address, kind=kind))
            invite(turn, secret_name(sign_in))
        case [address] if "@" not in address:
            raise Refusal(_USAGE)
        case _:
            turn.receipt = Receipt(erase=True)
            raise Refusal(f"{_USAGE} I'll ask for the value in private. If that message held it, change it.")


def _site(address: str) -> str:
    if site := site_of(address if "://" in address else f"https://{address}"):
        return site
    raise Refusal("Name the site by its host or address, such as example.com.")


def _forget(turn: Turn, sign_in: SignIn) -> None:
    if secret := turn.store.agents.secrets(turn.agent.id).get(secret_name(sign_in)):
        turn.store.delete(secret)
    clear_failure(turn.store, sign_in)
    turn.store.delete(sign_in)
    turn.store.flush()
