"""What each person sets for themselves: their time zone and their mail."""

from bot.agents.profiles import mail_account_of, notice_address_of
from bot.agents.roles import Role
from bot.clock import find_zone
from bot.conversation.commands.admin.secrets import MAIL, invite
from bot.conversation.intents import Intent
from bot.conversation.turn import Refusal, Turn
from bot.messages import Receipt
from bot.web.mail import is_mail_address, parse_account

_USAGE = "Send /mail to set your account, /mail off to delete it, or /mail notices ADDRESS (or off)."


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
                notices = notice_address_of(store, user) or "nowhere"
                turn.say(f"I send your e-mail as {parse_account(account).sender}. Notices go to {notices}. {_USAGE}")
            invite(turn, MAIL)
        case ["off" | "delete"]:
            for each in store.people.linked(user):
                each.mail_account = None
            turn.say("Your mail account is deleted.")
        case ["notices", "off"]:
            for each in store.people.linked(user):
                each.notice_address = None
            turn.say("You get no more e-mail notices.")
        case ["notices", address] if is_mail_address(address):
            if turn.person.role < Role.MEMBER or not turn.settings.smtp:
                raise Refusal("Notices are for members, and need the operator to set SPADEWORK_SMTP.")
            store.people.account(user).notice_address = address
            turn.say(f"When a step mentions you, I'll also write to {address}.")
        case words:
            turn.receipt = Receipt(erase=len(words) > 2 or "://" in intent.argument)
            raise Refusal(f"{_USAGE} I ask for the password in private; if that message held it, change it.")
