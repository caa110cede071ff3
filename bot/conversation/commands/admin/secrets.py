"""Takes a key or password in private. Its text goes straight to the vault, and into no other row."""

import re

from bot.agents.allow_list import allow_list_of
from bot.agents.roles import Role
from bot.conversation.commands.admin.allow_list import site_named
from bot.conversation.intents import Intent
from bot.conversation.turn import Asked, Refusal, Turn
from bot.messages import Button, Form, Receipt
from bot.tasks import sign_ins
from bot.web.mail import ACCOUNT_FORM, MailError, parse_account
from storage.tables import SignIn

_NAME = re.compile(r"[a-z][a-z0-9_.-]{0,39}")
_NAME_RULE = "A secret's name is one word of up to 40 letters, digits and dashes, as in: /secret shop-key"
MAIL = "own:mail"  # the speaker's own, and not the agent's
_SIGN_IN_FORMS = {"cookie": "name=value; name=value", "basic": "user:password"}


def secret(turn: Turn, intent: Intent) -> None:
    stored = {name: row for name, row in turn.store.agents.secrets(turn.agent.id).items() if _NAME.fullmatch(name)}
    allowed = allow_list_of(turn.agent)
    match intent.argument.lower().replace(",", " ").split():
        case []:
            names = "; ".join(f"{name} ({_hosts_of(turn, name)})" for name in stored) or "none"
            turn.say(f"Secrets of agent {turn.agent.name}: {names}. Add one with /secret NAME for HOST.")
        case ["delete" | "remove", name] if name in stored:
            turn.store.delete(stored[name])
            allowed.secrets.pop(name, None)
            allowed.save(turn.agent)
            turn.say(f"Secret {name} is deleted.")
        case ["delete" | "remove", *_]:
            raise Refusal("There is no secret of that name. /secret lists them.")
        case [name]:
            invite(turn, name)
        case [name, "for", *hosts] if _NAME.fullmatch(name) and hosts and all(map(_is_host, hosts)):
            allowed.secrets[name] = sorted(set(map(site_named, hosts)))
            allowed.save(turn.agent)
            if name in stored:
                turn.say(f"Secret {name} is now {_hosts_of(turn, name)}.")
            else:
                invite(turn, name)
        case _:
            turn.receipt = Receipt(erase=True)
            raise Refusal(
                "Send only the name, and I'll ask for the value in private. I stored nothing. If that message held "
                "a secret and can still be seen, delete it and change the secret."
            )


def invite(turn: Turn, name: str) -> None:
    buttons = (Button("Enter secret", f"/form secret {name}"),)
    replacing = "; it replaces the stored value" * (name in turn.store.agents.secrets(turn.agent.id))
    text = f"Press the button to enter, in private, {_wanted(turn, name)}{replacing}."
    if turn.origin.direct:  # people paste it without pressing, and it must not be taken for a request then
        text += " Or else your next message here is the value; say cancel if not."
        turn.ask(Asked.SECRET, name, text, buttons=buttons)
    else:
        turn.say(text, buttons=buttons)


def open_form(turn: Turn, name: str) -> None:
    _require_rights(turn, name)
    wanted, sign_in = _wanted(turn, name), _sign_in(turn, name)
    if turn.can_show_form:
        label = _SIGN_IN_FORMS[sign_in.kind] if sign_in else "host:port address password" if name == MAIL else name
        turn.receipt = Receipt(Form(f"/secret {name}", "Store a secret", label, "It is never shown again"))
    elif turn.origin.direct:
        turn.ask(Asked.SECRET, name, f"Send {wanted} as your next message, or say cancel. I'll delete it at once.")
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
    turn.vault.keep(turn.store, turn.agent.id, name, value.strip())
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
    turn.store.people.account(turn.origin.user).mail_account = turn.vault.encrypt(value.strip())
    if probe := turn.store.agents.probes().get(f"mail {turn.origin.user}"):
        turn.store.delete(probe)
    turn.say(f"Your mail account is stored, encrypted. Your e-mail will go from {sender}.{tidy}")


def _require_rights(turn: Turn, name: str) -> None:
    if turn.person.role < (Role.VISITOR if name == MAIL else Role.ADMIN):
        raise Refusal("Only an admin can store a secret.")
