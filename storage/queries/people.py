"""Accounts, the spaces that they belong to, one-time codes, and programs' tokens."""

from collections.abc import Collection

from sqlalchemy import delete, func, select

from storage.queries.base import Queries
from storage.tables import Account, Membership, OneTimeCode, Space, WrongGuess
from storage.tables.upkeep import ApiToken, IdempotencyKey


class PeopleQueries(Queries):
    def account(self, user: str) -> Account:
        """A user's account, made if it is new."""
        self._insert_new(Account, [{"user": user, "person": user}])
        return self._session.get_one(Account, user)

    def linked(self, user: str) -> list[Account]:
        """Every stored account of the person behind this one."""
        person = select(Account.person).where(Account.user == user).scalar_subquery()
        return list(self._session.scalars(select(Account).where(Account.person == person).order_by(Account.user)))

    def with_mail(self) -> list[Account]:
        return list(self._session.scalars(select(Account).where(Account.mail_account.is_not(None))))

    def admins(self) -> list[str]:
        return list(self._session.scalars(select(Account.user).where(Account.admin).order_by(Account.user)))

    def space(self, name: str) -> Space | None:
        return self._session.get(Space, name)

    def in_enabled_space(self, users: Collection[str], since: float) -> bool:
        query = select(Membership.user).join(Space, Space.name == Membership.space)
        return self._session.scalar(query.where(Membership.user.in_(users), Membership.seen_at > since)) is not None

    def leave(self, user: str, space: str) -> None:
        self._session.execute(delete(Membership).where(Membership.user == user, Membership.space == space))

    def code(self, purpose: str, digest: str, now: float) -> OneTimeCode | None:
        query = select(OneTimeCode).where(
            OneTimeCode.purpose == purpose, OneTimeCode.digest == digest, OneTimeCode.expires_at > now
        )
        return self._session.scalar(query.with_for_update())

    def wrong_guesses(self, since: float, user: str | None = None) -> int:
        query = select(func.count()).where(WrongGuess.at > since)
        return self._session.execute(query if user is None else query.where(WrongGuess.user == user)).scalar_one()

    def tokens(self) -> dict[str, ApiToken]:
        return {token.name: token for token in self._session.scalars(select(ApiToken).order_by(ApiToken.name))}

    def token(self, digest: str) -> ApiToken | None:
        return self._session.scalar(select(ApiToken).where(ApiToken.digest == digest))

    def idempotency_key(self, agent_id: int, author: str, key: str) -> IdempotencyKey | None:
        return self._session.get(IdempotencyKey, (agent_id, author, key))
