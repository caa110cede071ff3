"""Letting people in: pairing, linked accounts, enabled spaces, admins and visitors."""

import re

from bot.agents import codes
from bot.agents.roles import Role, accounts_of, is_admin, note_membership
from bot.conversation.intents import Intent
from bot.conversation.turn import Refusal, Turn
from storage.tables import Space

_USER = re.compile(r"(?:slack|telegram|discord|console):[\w.-]{1,64}")


def whoami(turn: Turn, intent: Intent) -> None:
    linked = sorted(turn.person.accounts - {turn.origin.user})
    also = f" Linked accounts: {', '.join(linked)}." if linked else ""
    role = turn.person.role.name.lower()
    turn.say(f"You are {turn.origin.user}, role {role}. This chat talks to agent {turn.agent.name}.{also}")


def pair(turn: Turn, intent: Intent) -> None:
    if turn.person.role is Role.ADMIN and not intent.argument:
        raise Refusal("You are an admin already.")
    if _redeem(turn, codes.Purpose.PAIR, intent.argument) is None:
        raise Refusal(
            "That is not the pairing code, or it was used. `spadework serve` prints it while I have no admin."
        )
    turn.store.people.account(turn.origin.user).admin = True
    turn.say("You are now an admin. Send /enable in a workspace, server or group to let its people in, or try /help.")


def link(turn: Turn, intent: Intent) -> None:
    user, people = turn.origin.user, turn.store.people
    if intent.argument.strip().lower() == "off":
        _unlink(turn)
    elif not intent.argument:
        if not turn.origin.direct:
            raise Refusal("A link code lets its holder act as you, so ask for it in a direct message.")
        code = codes.issue(turn.store, codes.Purpose.LINK, user)
        turn.say(f"Within ten minutes, send me this from your other account, and show it to nobody:\n/link {code}")
    elif (owner := _redeem(turn, codes.Purpose.LINK, intent.argument)) is None:
        raise Refusal("That link code is wrong or has run out. Send /link from your other account for a new one.")
    elif turn.person.role is Role.ADMIN and not is_admin(turn.store, turn.settings, owner):
        # Else anyone could become an admin by talking one into sending a code.
        raise Refusal("That would make the other account an admin. Ask for the code here, and send it from there.")
    else:
        person = people.account(owner).person
        for account in [people.account(user), *people.linked(user)]:
            account.person = person
        turn.say(f"Linked: {', '.join(sorted(accounts_of(turn.store, user)))} now share their role and tasks.")


def enable(turn: Turn, intent: Intent) -> None:
    turn.store.put(Space(name=_space(turn)))
    note_membership(turn.store, turn.origin)
    turn.say("Enabled. The people of this workspace, server or group can now set tasks and see the notebook.")


def disable(turn: Turn, intent: Intent) -> None:
    if space := turn.store.people.space(_space(turn)):
        turn.store.delete(space)
    turn.say("Disabled. Only admins can use me here now. Running tasks go on.")


def admins(turn: Turn, intent: Intent) -> None:
    people, owners = turn.store.people, turn.settings.owners
    match intent.argument.split():
        case []:
            pass
        case [verb, user] if verb.lower() == "add" and _USER.fullmatch(user):
            people.account(user).admin = True
        case [verb, user] if verb.lower() == "remove" and _USER.fullmatch(user):
            accounts = accounts_of(turn.store, user)
            if not accounts.isdisjoint(owners):
                raise Refusal(f"{user} is named in SPADEWORK_OWNERS, which only the operator can change.")
            if user in turn.person.accounts and accounts >= {*owners, *people.admins()}:
                raise Refusal("You are the last admin. Add another one first.")
            for account in people.linked(user):
                account.admin = False
        case _:
            raise Refusal("Send /admins add USER or /admins remove USER. Mention the user, or give their /whoami id.")
    turn.say(f"Admins: {', '.join(sorted({*owners, *people.admins()})) or 'only whoever uses the terminal'}.")


def visitors(turn: Turn, intent: Intent) -> None:
    setting = intent.argument.strip().lower()
    if setting not in ("", "on", "off"):
        raise Refusal("Send /visitors on or /visitors off.")
    if setting:
        turn.agent.open_to_visitors = setting == "on"
    state = (
        "open to visitors: anyone can set tasks, and sees only their own"
        if turn.agent.open_to_visitors
        else "closed to visitors"
    )
    turn.say(f"Agent {turn.agent.name} is {state}.")


def _redeem(turn: Turn, purpose: codes.Purpose, guess: str) -> str | None:
    if not guess:
        raise Refusal("Send the code after the command: /pair CODE")
    try:
        return codes.redeem(turn.store, purpose, turn.origin.user, guess)
    except codes.TooManyGuesses:
        raise Refusal("There were too many wrong codes. Try again in an hour.") from None


def _unlink(turn: Turn) -> None:
    others = [account for account in turn.store.people.linked(turn.origin.user) if account.user != turn.origin.user]
    for account in others:
        account.person = others[0].user
    turn.store.people.account(turn.origin.user).person = turn.origin.user
    turn.say("This account is now linked to no other.")


def _space(turn: Turn) -> str:
    if not turn.origin.space:
        raise Refusal("This chat belongs to no workspace, server or group. Send that command inside the one you mean.")
    return turn.origin.space
