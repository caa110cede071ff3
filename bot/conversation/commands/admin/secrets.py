"""Takes a key or password in private. Its text goes straight to the secret store, and into no other row."""

import re

from pydantic import SecretStr

from bot.agents.allow_list import allow_list_of
from bot.agents.roles import Role
from bot.conversation.command import Command, Effect
from bot.conversation.commands.admin.access import AdminCommand
from bot.conversation.commands.admin.allow_list import site_named
from bot.conversation.pending import PendingQuestion
from bot.conversation.slash import HelpTopic, SlashArguments, slash
from bot.conversation.turn import Refusal, Turn
from bot.conversation.understanding.utterance import Utterance
from bot.messages import Form, Receipt
from bot.tasks import sign_ins
from bot.web.mail import ACCOUNT_FORM, MailError, parse_account
from storage.tables import Secret, SignIn

_NAME = re.compile(r"[a-z][a-z0-9_.-]{0,39}")
_NAME_RULE = "A secret's name is one word of up to 40 letters, digits and dashes, as in: /secret shop-key"
MAIL = "own:mail"  # the speaker's own, and not the agent's
_SIGN_IN_FORMS = {"cookie": "name=value; name=value", "basic": "user:password"}


class SecretValue(PendingQuestion):
    is_secret = True
    takes_any_text = True

    name: str

    def answer(self, turn: Turn, said: Utterance) -> tuple[Command, ...]:
        if said.calls_off:
            return (KeepSecret(name=self.name, value=None),)
        return (KeepSecret(name=self.name, value=SecretStr(said.typed), typed=True),)


class KeepSecret(Command):
    """It lives only within a turn, and is never stored."""

    internal = True

    name: str
    value: SecretStr | None  # None if the user called it off
    typed: bool = False

    def run(self, turn: Turn) -> None:
        if self.value is None:
            turn.say("All right, I stored nothing.")
        else:
            keep(turn, self.name, self.value.get_secret_value(), typed=self.typed)


class ListSecrets(AdminCommand):
    """List the names of the agent's secrets."""

    effect = Effect.SHOWS

    def run(self, turn: Turn) -> None:
        names = "; ".join(f"{name} ({_hosts_of(turn, name)})" for name in _stored(turn)) or "none"
        turn.say(f"Secrets of agent {turn.agent.name}: {names}. Add one with /secret NAME for HOST.")


class StoreSecret(AdminCommand):
    """Ask in private for a secret's value, and perhaps say which hosts it is for."""

    name: str
    hosts: tuple[str, ...] = ()

    def with_text(self, text: str) -> Command:
        return KeepSecret(name=self.name, value=SecretStr(text))

    def run(self, turn: Turn) -> None:
        name = self.name.lower()
        if self.hosts and _NAME.fullmatch(name):
            allowed = allow_list_of(turn.agent)
            allowed.secrets[name] = sorted(set(map(site_named, self.hosts)))
            allowed.save(turn.agent)
        if self.hosts and name in _stored(turn):
            turn.say(f"Secret {name} is now {_hosts_of(turn, name)}.")
        else:
            invite(turn, name)


class DeleteSecret(AdminCommand):
    """Delete a secret."""

    name: str

    def run(self, turn: Turn) -> None:
        if (secret := _stored(turn).get(self.name)) is None:
            raise Refusal("There is no secret of that name. /secret lists them.")
        turn.store.delete(secret)
        allowed = allow_list_of(turn.agent)
        allowed.secrets.pop(self.name, None)
        allowed.save(turn.agent)
        turn.say(f"Secret {self.name} is deleted.")


class EnterSecret(Command):
    """The button that opens the private form, and then that form."""

    opens_form = True

    name: str

    def with_text(self, text: str) -> Command:
        return KeepSecret(name=self.name, value=SecretStr(text))

    def run(self, turn: Turn) -> None:
        open_form(turn, self.name)


@slash("secret", HelpTopic.ADMIN, "Store a key privately ('NAME for HOST'), or list them", "name")
def _secret(line: SlashArguments) -> Command:
    match line.text.lower().replace(",", " ").split():
        case []:
            return ListSecrets()
        case ["delete" | "remove", *names]:
            return DeleteSecret(name=" ".join(names))
        case [name]:
            return StoreSecret(name=name)
        case [name, "for", *hosts] if _NAME.fullmatch(name) and hosts and all(map(_is_host, hosts)):
            return StoreSecret(name=name, hosts=tuple(hosts))
    raise Refusal(
        "Send only the name, and I'll ask for the value in private. I stored nothing. If that message held "
        "a secret and can still be seen, delete it and change the secret.",
        erase=True,
    )


def _stored(turn: Turn) -> dict[str, Secret]:
    return {name: row for name, row in turn.store.agents.secrets(turn.agent.id).items() if _NAME.fullmatch(name)}


def invite(turn: Turn, name: str) -> None:
    buttons = (EnterSecret(name=name).button("Enter secret"),)
    replacing = "; it replaces the stored value" * (name in turn.store.agents.secrets(turn.agent.id))
    text = f"Press the button to enter, in private, {_wanted(turn, name)}{replacing}."
    if turn.origin.direct:  # people paste it without pressing, and it must not be taken for a request then
        text += " Or else your next message here is the value; say cancel if not."
        turn.ask(SecretValue(name=name), text, buttons=buttons)
    else:
        turn.say(text, buttons=buttons)


def open_form(turn: Turn, name: str) -> None:
    _require_rights(turn, name)
    wanted, sign_in = _wanted(turn, name), _sign_in(turn, name)
    if turn.can_show_form:
        label = _SIGN_IN_FORMS[sign_in.kind] if sign_in else "host:port address password" if name == MAIL else name
        turn.receipt = Receipt(
            Form(EnterSecret(name=name).as_action(), "Store a secret", label, "It is never shown again")
        )
    elif turn.origin.direct:
        turn.ask(SecretValue(name=name), f"Send {wanted} as your next message, or say cancel. I'll delete it at once.")
    else:
        command = (
            f"/access {sign_in.address} {sign_in.kind}" if sign_in else "/mail" if name == MAIL else f"/secret {name}"
        )
        raise Refusal(f"Others can read this chat. Send me {command} in a direct message.")


def keep(turn: Turn, name: str, value: str, *, typed: bool) -> None:
    turn.receipt = Receipt(erase=typed)
    _require_rights(turn, name)
    _wanted(turn, name)
    if not value.strip():
        raise Refusal("The value was empty, so I stored nothing. Press the button to try again.")
    tidy = " If your message is still there, delete it." if typed else ""
    if name == MAIL:
        _keep_mail_account(turn, value, tidy)
        return
    if sign_in := _sign_in(turn, name):
        try:
            sign_ins.access_of(sign_in, value)
        except ValueError as fault:
            raise Refusal(f"{fault} I stored nothing. Press the button to try again.") from None
    turn.secret_store.keep(turn.store, turn.agent.id, name, value.strip())
    if sign_in:
        sign_ins.renew(turn.store, sign_in)
        use = "It goes to that site alone. Continue a finished task to read the site with it."
        turn.say(f"The sign-in for {sign_in.site} is stored, encrypted. {use}{tidy}")
    else:
        turn.say(
            f"Secret {name} is stored, encrypted, for agent {turn.agent.name}. It is {_hosts_of(turn, name)}.{tidy}"
        )


def _hosts_of(turn: Turn, name: str) -> str:
    hosts = allow_list_of(turn.agent).secrets.get(name)
    return f"only for {', '.join(hosts)}" if hosts else "for no host yet, so I ask an admin at its first use"


def _is_host(word: str) -> bool:
    """A bare word may be the secret itself."""
    return any(mark in site_named(word) for mark in ".:")


def _sign_in(turn: Turn, name: str) -> SignIn | None:
    stored = turn.store.agents.sign_ins(turn.agent.id).values()
    return next((sign_in for sign_in in stored if sign_ins.secret_name(sign_in) == name), None)


def _wanted(turn: Turn, name: str) -> str:
    """What to call a secret. Refuses a name that none can have."""
    if sign_in := _sign_in(turn, name):
        return f"the sign-in for {sign_in.site} ({_SIGN_IN_FORMS[sign_in.kind]})"
    if name == MAIL:
        return f"your mail account, as: {ACCOUNT_FORM}"
    if name.startswith(sign_ins.SECRET_PREFIX):
        raise Refusal("That sign-in is no longer wanted. Start again with /access.")
    if not _NAME.fullmatch(name):
        raise Refusal(_NAME_RULE)
    return name


def _keep_mail_account(turn: Turn, value: str, tidy: str) -> None:
    try:
        sender = parse_account(value).sender
    except MailError as fault:
        raise Refusal(f"{fault}. I stored nothing; press the button to try again.{tidy}") from None
    for account in turn.store.people.linked(turn.origin.user):
        account.mail_account = None
    turn.store.people.account(turn.origin.user).mail_account = turn.secret_store.encrypt(value.strip())
    if probe := turn.store.agents.probes().get(f"mail {turn.origin.user}"):
        turn.store.delete(probe)
    turn.say(f"Your mail account is stored, encrypted. Your e-mail will go from {sender}.{tidy}")


def _require_rights(turn: Turn, name: str) -> None:
    if turn.person.role < (Role.VISITOR if name == MAIL else Role.ADMIN):
        raise Refusal("Only an admin can store a secret.")
