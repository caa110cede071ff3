"""Who a user is, and what that lets them do."""

from dataclasses import dataclass
from enum import IntEnum

from bot.messages import Origin
from bot.outbox import origin_of
from bot.settings import Settings
from storage.store import Store
from storage.tables import Authored, Membership, Run, Schedule, StoredAgent, Task

TERMINAL_USER = "console:me"
# Platforms don't always say that someone left, so membership that isn't seen again lapses.
_MEMBERSHIP_SECONDS = 30 * 24 * 3600


Work = Task | Authored


class Role(IntEnum):
    STRANGER = 0
    VISITOR = 1
    MEMBER = 2
    ADMIN = 3


@dataclass(frozen=True)
class Person:
    accounts: frozenset[str]
    role: Role

    def owns(self, work: Work) -> bool:
        return work.author in self.accounts

    def may_see(self, work: Work) -> bool:
        return self.role >= Role.MEMBER or self.may_manage(work)

    def may_manage(self, work: Work) -> bool:
        return self.role is Role.ADMIN or (self.role >= Role.VISITOR and self.owns(work))


def accounts_of(store: Store, user: str) -> frozenset[str]:
    return frozenset([user, *(account.user for account in store.people.linked(user))])


def is_admin(store: Store, settings: Settings, user: str) -> bool:
    return not accounts_of(store, user).isdisjoint([TERMINAL_USER, *settings.owners, *store.people.admins()])


def identify(
    store: Store, settings: Settings, origin: Origin, agent: StoredAgent, *, is_present: bool = True
) -> Person:
    """Decided afresh for every message, press and run. Work that runs by itself outlasts its author's silence."""
    accounts = accounts_of(store, origin.user)
    if is_admin(store, settings, origin.user):
        role = Role.ADMIN
    elif _is_member(store, origin, accounts, store.now - _MEMBERSHIP_SECONDS if is_present else 0):
        role = Role.MEMBER
    else:
        role = Role.VISITOR if agent.open_to_visitors else Role.STRANGER
    return Person(accounts, role)


def author_of(store: Store, settings: Settings, work: Run | Schedule) -> Person:
    """With the rights that they have now."""
    return identify(store, settings, origin_of(work), store.agents.get(work.agent_id), is_present=False)


def note_membership(store: Store, origin: Origin) -> None:
    """Remember who speaks in an enabled space, since direct messages don't say where a user belongs."""
    if store.people.space(origin.space):
        store.put(Membership(user=origin.user, space=origin.space, seen_at=store.now))


def _is_member(store: Store, origin: Origin, accounts: frozenset[str], seen_since: float) -> bool:
    if origin.address.platform == "console" or store.people.space(origin.space):
        return True
    # In a group that no admin enabled, a member's rights would show the notebook to outsiders.
    return origin.direct and store.people.in_enabled_space(accounts, seen_since)
