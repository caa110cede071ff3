"""What each person sets for themselves: their time zone and their mail."""

from bot.agents import codes
from bot.agents.profiles import mail_account_of, notice_address_of, set_notice_address
from bot.agents.roles import Role
from bot.clock import find_zone
from bot.conversation.commands.admin.secrets import MAIL, invite
from bot.conversation.intents import Intent
from bot.conversation.turn import Refusal, Turn
from bot.flows.postponing import verify_address
from bot.messages import Receipt
from bot.web.mail import is_mail_address, parse_account

_USAGE = "Send /mail to set your account, /mail off to delete it, or /mail notices ADDRESS (or off)."
_TOO_MANY = "That is too many codes for now. Try again in an hour."


def my_zone(turn: Turn, intent: Intent) -> None:
    zone = None
    if intent.argument:
        if (zone := find_zone(intent.argument)) is None:
            raise Refusal("I don't know that time zone. Name it like Europe/Madrid or America/New_York.")
        turn.store.people.account(turn.origin.user).told_zone = zone
    overruled = " Your Slack profile says so, and that comes first; change it there." * (zone not in (None, turn.zone))
    kept = " Plans and schedules that are already set keep their times." * bool(zone and not overruled)
    turn.say(f"Your time zone is {turn.zone}, where it is {turn.local_now:%H:%M}.{overruled}{kept}")


def mail(turn: Turn, intent: Intent) -> None:
    store, user = turn.store, turn.origin.user
    match intent.argument.split():
        case []:
            if account := mail_account_of(store, turn.vault, user):
                notices = _notices(turn)
                turn.say(f"I send your e-mail as {parse_account(account).sender}. Notices go to {notices}. {_USAGE}")
            invite(turn, MAIL)
        case ["off" | "delete"]:
            for each in store.people.linked(user):
                each.mail_account = None
            turn.say("Your mail account is deleted.")
        case ["notices", "off"]:
            set_notice_address(store, user, None)
            turn.say("You get no more e-mail notices.")
        case ["notices"]:
            turn.say(
                f"Notices go to {_notices(turn)}. Send /mail notices ADDRESS for a new code, or /mail notices off."
            )
        case ["notices", address] if is_mail_address(address):
            _send_code(turn, address)
        case ["verify", code]:
            _verify(turn, code)
        case words:
            turn.receipt = Receipt(erase=len(words) > 2 or "://" in intent.argument)
            raise Refusal(f"{_USAGE} I ask for the password in private; if that message held it, change it.")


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
