"""Gives an agent access to a site that asks for a sign-in."""

from typing import Literal

from bot.conversation.command import Command, Effect
from bot.conversation.commands.admin.access import AdminCommand
from bot.conversation.commands.admin.secrets import invite
from bot.conversation.slash import HelpTopic, SlashArguments, slash
from bot.conversation.turn import Refusal, Turn
from bot.tasks.sign_ins import clear_failure, secret_name, standing_of
from bot.web.addresses import origin_of, site_of
from bot.wording import counted
from storage.tables import SignIn

_USAGE = "Send /access SITE cookie, /access SITE basic (a user and password), or /access SITE off."


class ListSignIns(AdminCommand):
    """List the sites that the agent can sign in to."""

    effect = Effect.SHOWS

    def run(self, turn: Turn) -> None:
        sign_ins = turn.store.agents.sign_ins(turn.agent.id)
        lines = [f"\n{site} ({each.kind}): {standing_of(turn.store, each)}" for site, each in sign_ins.items()]
        sites = counted(len(lines), "site") if lines else "no site"
        turn.say(f"Agent {turn.agent.name} has access to {sites}.", *lines, f"\n{_USAGE}")


class SetSignIn(AdminCommand):
    """Ask in private for a site's cookie or password, or delete it."""

    address: str
    kind: Literal["cookie", "basic", "off"]

    def run(self, turn: Turn) -> None:
        site = _site(self.address)
        sign_in = turn.store.agents.sign_ins(turn.agent.id).get(site)
        if self.kind == "off":
            if sign_in is None:
                raise Refusal("I have no access to that site. /access lists them.")
            _forget(turn, sign_in)
            turn.say(f"My access to {sign_in.site} is deleted.")
            return
        address = origin_of(self.address) if "://" in self.address else self.address.partition("/")[0]
        if sign_in is None or (sign_in.address, sign_in.kind) != (address, self.kind):
            if sign_in:
                _forget(turn, sign_in)
            turn.store.add(sign_in := SignIn(agent_id=turn.agent.id, site=site, address=address, kind=self.kind))
        invite(turn, secret_name(sign_in))


@slash("access", HelpTopic.ADMIN, "Give me a cookie or password for one site, or list those", "site")
def _access(line: SlashArguments) -> Command:
    match line.words:
        case []:
            return ListSignIns()
        case [address, "cookie" | "basic" | "off" as kind] if "@" not in address:
            return SetSignIn.model_validate({"address": address, "kind": kind})
        case [address] if "@" not in address:
            raise Refusal(_USAGE)
    raise Refusal(f"{_USAGE} I'll ask for the value in private. If that message held it, change it.", erase=True)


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
