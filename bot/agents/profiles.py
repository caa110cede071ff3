"""What a person has set for themselves. Linked accounts share it."""

from tzlocal import get_localzone_name

from bot.agents.secrets import SecretStore
from bot.messages import Origin
from bot.settings import Settings
from storage.store import Store
from storage.tables import Account, StoredAgent


def note_profile(store: Store, origin: Origin) -> None:
    if origin.zone:
        store.people.account(origin.user).profile_zone = origin.zone


def zone_of(store: Store, settings: Settings, user: str, agent: StoredAgent) -> str:
    accounts = _accounts(store, user)
    zones = [*(each.profile_zone for each in accounts), *(each.told_zone for each in accounts)]
    return next(filter(None, zones), None) or agent.timezone or settings.timezone or get_localzone_name() or "UTC"


def mail_account_of(store: Store, secret_store: SecretStore, user: str) -> str | None:
    stored = next((each.mail_account for each in _accounts(store, user) if each.mail_account), None)
    return stored and secret_store.decrypt(stored)


def notice_address_of(store: Store, user: str, *, verified: bool = True) -> str | None:
    accounts = (each for each in _accounts(store, user) if each.notice_verified == verified)
    return next((each.notice_address for each in accounts if each.notice_address), None)


def set_notice_address(store: Store, user: str, address: str | None) -> None:
    """It gets no notice until it is verified."""
    for account in store.people.linked(user):
        account.notice_address, account.notice_verified = None, False
    store.people.account(user).notice_address = address


def _accounts(store: Store, user: str) -> list[Account]:
    return sorted(store.people.linked(user), key=lambda account: account.user != user)
