"""What each person sets for themselves: their time zone and their mail."""

from bot.agents import codes
from bot.agents.profiles import mail_account_of, notice_address_of, set_notice_address
from bot.agents.roles import Role
from bot.clock import find_zone
from bot.conversation.command import Command, Effect
from bot.conversation.commands.admin.agents import UNKNOWN_ZONE
from bot.conversation.commands.admin.secrets import MAIL, invite
from bot.conversation.recent_work import active_plans, own_schedules
from bot.conversation.situation import Situation, WorkType
from bot.conversation.slash import HelpTopic, SlashArguments, slash
from bot.conversation.turn import Refusal, Turn
from bot.flows.execution.deferred_work import verify_address
from bot.messages import Button
from bot.web.mail import is_mail_address, parse_account

_USAGE = "Send /mail to set your account, /mail off to delete it, or /mail notices ADDRESS (or off)."
_TOO_MANY = "That is too many codes for now. Try again in an hour."


class SetOwnZone(Command):
    """Set or show the speaker's time zone."""

    zone: str = ""

    def run(self, turn: Turn) -> None:
        zone, undo, account = None, tuple[Button, ...](), turn.store.people.account(turn.origin.user)
        if self.zone:
            if (zone := find_zone(self.zone)) is None:
                raise Refusal(UNKNOWN_ZONE)
            undo = turn.undoable("the change of your time zone", SetOwnZone(zone=turn.zone))
            account.told_zone = zone
        note = ""
        if zone not in (None, turn.zone):
            note = " Your Slack profile says so, and that comes first; change it there."
        elif zone and (active_plans(turn) or own_schedules(turn)):
            note = " Plans and schedules that are already set keep their times."
        turn.say(f"Your time zone is {turn.zone}, where it is {turn.local_now:%H:%M}.{note}", buttons=undo)


class TellPlace(Command):
    """Just after a time was set, "I'm in Lisbon" is about the time zone."""

    place: str

    def fits(self, situation: Situation) -> bool:
        is_timed = situation.is_about(WorkType.PLAN) or situation.is_about(WorkType.SCHEDULE)
        return is_timed and find_zone(self.place) is not None

    def run(self, turn: Turn) -> None:
        turn.run(SetOwnZone(zone=self.place))


class ShowTime(Command):
    """Tell the speaker's date and time."""

    effect = Effect.SHOWS

    def run(self, turn: Turn) -> None:
        now = turn.local_now
        turn.say(f"It is {now:%H:%M} on {now:%A} {now.day} {now:%B %Y}, in {turn.zone}.")


class SetUpMail(Command):
    """Ask in private for the account that the speaker's e-mail goes from."""

    def run(self, turn: Turn) -> None:
        if account := mail_account_of(turn.store, turn.secret_store, turn.origin.user):
            turn.say(f"I send your e-mail as {parse_account(account).sender}. Notices go to {_notices(turn)}. {_USAGE}")
        invite(turn, MAIL)


class DeleteMailAccount(Command):
    """Delete the speaker's mail account."""

    def run(self, turn: Turn) -> None:
        for each in turn.store.people.linked(turn.origin.user):
            each.mail_account = None
        turn.say("Your mail account is deleted.")


class SendNoticesTo(Command):
    """Set the address that is told when a step mentions the speaker, or "off". With neither, show it."""

    address: str = ""

    def run(self, turn: Turn) -> None:
        if not self.address:
            hint = "Send /mail notices ADDRESS for a new code, or /mail notices off."
            turn.say(f"Notices go to {_notices(turn)}. {hint}")
        elif self.address == "off":
            set_notice_address(turn.store, turn.origin.user, None)
            turn.say("You get no more e-mail notices.")
        elif is_mail_address(self.address):
            _send_code(turn, self.address)
        else:
            raise Refusal(_USAGE)


class VerifyNotices(Command):
    """Take the code that was mailed to the address for notices."""

    code: str

    def run(self, turn: Turn) -> None:
        _verify(turn, self.code)


@slash("myzone", HelpTopic.YOU, "Show or set your own time zone", "zone")
def _myzone(line: SlashArguments) -> Command:
    return SetOwnZone(zone=line.text)


@slash("mail", HelpTopic.YOU, "Set the account that your e-mail goes from, or 'notices ADDRESS'", "change")
def _mail(line: SlashArguments) -> Command:
    match line.text.split():
        case []:
            return SetUpMail()
        case ["off" | "delete"]:
            return DeleteMailAccount()
        case ["notices"] | ["notices", _] if "://" not in line.text:
            return SendNoticesTo(address=line.rest)
        case ["verify", code]:
            return VerifyNotices(code=code)
    advice = "I ask for the password in private; if that message held it, change it."
    raise Refusal(f"{_USAGE} {advice}", erase=len(line.words) > 2 or "://" in line.text)


def _notices(turn: Turn) -> str:
    if waiting := notice_address_of(turn.store, turn.origin.user, verified=False):
        return f"nowhere until you verify {waiting}"
    return notice_address_of(turn.store, turn.origin.user) or "nowhere"


def _send_code(turn: Turn, address: str) -> None:
    if turn.person.role < Role.MEMBER or not turn.settings.smtp:
        raise Refusal("Notices are for members, and need the operator to set SPADEWORK_SMTP.")
    try:
        codes.count_try(turn.store, turn.origin.user)
    except codes.TooManyGuesses:
        raise Refusal(_TOO_MANY) from None
    set_notice_address(turn.store, turn.origin.user, address)
    verify_address(turn.store, turn.settings, turn.origin, turn.agent, address)
    turn.say(f"I am mailing a code to {address}. Send me /mail verify CODE within an hour, and notices will go there.")


def _verify(turn: Turn, code: str) -> None:
    account = turn.store.people.account(turn.origin.user)
    try:
        owner = codes.redeem(turn.store, codes.Purpose.NOTICES, account.user, code, about=account.notice_address or "")
    except codes.TooManyGuesses:
        raise Refusal(_TOO_MANY) from None
    if owner != account.user:
        raise Refusal("That code is wrong, or has run out. /mail notices ADDRESS gets you a new one.")
    account.notice_verified = True
    turn.say(f"When a step mentions you, I'll also write to {account.notice_address}.")
