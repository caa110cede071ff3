"""Letting people in: pairing, linked accounts, enabled spaces, admins and visitors."""

import re

from bot.agents import codes
from bot.agents.roles import Role, accounts_of, is_admin, note_membership
from bot.conversation.command import Command, Effect
from bot.conversation.slash import HelpTopic, SlashArguments, slash
from bot.conversation.turn import Refusal, Turn, private_line
from bot.messages import verbatim
from storage.tables import Space

_USER = re.compile(r"(?:slack|telegram|discord|console):[\w.-]{1,64}")
_ADMINS_USAGE = "Send /admins add USER or /admins remove USER. Mention the user, or give their /whoami id."


class AdminCommand(Command, abstract=True):
    role = Role.ADMIN


class WhoAmI(Command):
    """Show the speaker's id, role and agent."""

    effect = Effect.SHOWS

    def run(self, turn: Turn) -> None:
        linked = sorted(turn.person.accounts - {turn.origin.user})
        also = f" Linked accounts: {', '.join(linked)}." if linked else ""
        role = turn.person.role.name.lower()
        turn.say(f"You are {turn.origin.user}, role {role}. This chat talks to agent {turn.agent.name}.{also}")


class Pair(Command):
    """Become an admin with the pairing code."""

    role = Role.STRANGER

    code: str = ""

    def run(self, turn: Turn) -> None:
        if turn.person.role is Role.ADMIN and not self.code:
            raise Refusal("You are an admin already.")
        if _redeem(turn, codes.Purpose.PAIR, self.code) is None:
            raise Refusal(
                "That is not the pairing code, or it was used. `spadework serve` prints it while I have no admin."
            )
        turn.store.people.account(turn.origin.user).admin = True
        turn.say(
            "You are now an admin. Send /enable in a workspace, server or group to let its people in, or try /help."
        )


class Link(Command):
    """Link the speaker's accounts on two platforms. With no code, issue one."""

    role = Role.STRANGER

    code: str = ""

    def run(self, turn: Turn) -> None:
        user, people = turn.origin.user, turn.store.people
        if not self.code and turn.person.role is not Role.STRANGER:
            if not turn.origin.direct:
                raise Refusal("A link code lets its holder act as you, so ask for it in a direct message.")
            code = codes.issue(turn.store, codes.Purpose.LINK, user)
            command = verbatim(f"/link {code}\nIn Slack: /spadework link {code}")  # it is typed on another platform
            turn.say("Within ten minutes, send me this from your other account, and show it to nobody:\n", command)
        elif (owner := _redeem(turn, codes.Purpose.LINK, self.code)) is None:
            raise Refusal("That link code is wrong or has run out. Send /link from your other account for a new one.")
        elif turn.person.role is Role.ADMIN and not is_admin(turn.store, turn.settings, owner):
            # Else anyone could become an admin by talking one into sending a code.
            raise Refusal("That would make the other account an admin. Ask for the code here, and send it from there.")
        else:
            person = people.account(owner).person
            for account in [people.account(user), *people.linked(user)]:
                account.person = person
            turn.say(f"Linked: {', '.join(sorted(accounts_of(turn.store, user)))} now share their role and tasks.")


class Unlink(Command):
    """Part this account from the speaker's others."""

    role = Role.STRANGER

    def run(self, turn: Turn) -> None:
        people, user = turn.store.people, turn.origin.user
        others = [account for account in people.linked(user) if account.user != user]
        if turn.person.role is Role.STRANGER and not others:
            raise Refusal(private_line(user))
        for account in others:
            account.person = others[0].user
        people.account(user).person = user
        turn.say("This account is now linked to no other.")


class EnableSpace(AdminCommand):
    """Let this workspace, server or group use the bot, or stop it."""

    enabled: bool

    def run(self, turn: Turn) -> None:
        if not (name := turn.origin.space):
            raise Refusal(
                "This chat belongs to no workspace, server or group. Send that command inside the one you mean."
            )
        if self.enabled:
            turn.store.put(Space(name=name))
            note_membership(turn.store, turn.origin)
            turn.say("Enabled. The people of this workspace, server or group can now set tasks and see the notebook.")
            return
        if space := turn.store.people.space(name):
            turn.store.delete(space)
        turn.say("Disabled. Only admins can use me here now. Running tasks go on.")


class ListAdmins(AdminCommand):
    """List the admins."""

    effect = Effect.SHOWS

    def run(self, turn: Turn) -> None:
        admins = sorted({*turn.settings.owners, *turn.store.people.admins()})
        turn.say(f"Admins: {', '.join(admins) or 'only whoever uses the terminal'}.")


class SetAdmin(AdminCommand):
    """Make someone an admin, or no longer one."""

    user: str
    is_admin: bool

    def run(self, turn: Turn) -> None:
        people, owners, user = turn.store.people, turn.settings.owners, self.user
        if not _USER.fullmatch(user):
            raise Refusal(_ADMINS_USAGE)
        if self.is_admin:
            people.account(user).admin = True
        else:
            accounts = accounts_of(turn.store, user)
            if not accounts.isdisjoint(owners):
                raise Refusal(f"{user} is named in SPADEWORK_OWNERS, which only the operator can change.")
            if user in turn.person.accounts and accounts >= {*owners, *people.admins()}:
                raise Refusal("You are the last admin. Add another one first.")
            for account in people.linked(user):
                account.admin = False
        ListAdmins().run(turn)


class SetVisitors(AdminCommand):
    """Open this agent to anyone, or close it. With neither, say which it is."""

    welcome: bool | None = None

    def run(self, turn: Turn) -> None:
        if self.welcome is not None:
            turn.agent.open_to_visitors = self.welcome
        welcoming = "open to visitors: anyone can set tasks, and sees only their own"
        turn.say(f"Agent {turn.agent.name} is {welcoming if turn.agent.open_to_visitors else 'closed to visitors'}.")


@slash("whoami", HelpTopic.YOU, "Show your id, role and agent")
def _whoami(line: SlashArguments) -> Command:
    return WhoAmI()


@slash("pair", HelpTopic.YOU, "Become an admin with the pairing code", "code")
def _pair(line: SlashArguments) -> Command:
    return Pair(code=line.text)


@slash("link", HelpTopic.YOU, "Link your accounts on different platforms", "code")
def _link(line: SlashArguments) -> Command:
    return Unlink() if line.words == ["off"] else Link(code=line.text)


@slash("enable", HelpTopic.ADMIN, "Let this workspace, server or group use me")
def _enable(line: SlashArguments) -> Command:
    return EnableSpace(enabled=True)


@slash("disable", HelpTopic.ADMIN, "Stop this workspace, server or group from using me")
def _disable(line: SlashArguments) -> Command:
    return EnableSpace(enabled=False)


@slash("admins", HelpTopic.ADMIN, "List admins, or add or remove one", "change")
def _admins(line: SlashArguments) -> Command:
    if line.verb not in ("", "add", "remove"):
        raise Refusal(_ADMINS_USAGE)
    return SetAdmin(user=line.rest, is_admin=line.verb == "add") if line.verb else ListAdmins()


@slash("visitors", HelpTopic.ADMIN, "Open this agent to anyone (on), or close it (off)", "setting")
def _visitors(line: SlashArguments) -> Command:
    if line.words not in ([], ["on"], ["off"]):
        raise Refusal("Send /visitors on or /visitors off.")
    return SetVisitors(welcome=line.verb == "on" if line.verb else None)


def _redeem(turn: Turn, purpose: codes.Purpose, guess: str) -> str | None:
    if not guess:
        is_stranger = turn.person.role is Role.STRANGER
        raise Refusal(private_line(turn.origin.user) if is_stranger else "Send the code after the command: /pair CODE")
    try:
        return codes.redeem(turn.store, purpose, turn.origin.user, guess)
    except codes.TooManyGuesses:
        raise Refusal("There were too many wrong codes. Try again in an hour.") from None
