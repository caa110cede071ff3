"""Programs, which hold a token for the HTTP API and have a visitor's rights with one agent."""

import hashlib
import re
import secrets

from bot.clock import local_time
from storage.store import Store
from storage.tables.upkeep import ApiToken

PLATFORM = "http"  # has no dispatcher: a program asks for its task's progress
TOKEN = re.compile(r"spw_[0-9a-f]{64}")
NAME = re.compile(r"[a-z][a-z0-9_.-]{0,39}")


def user_of(token: ApiToken) -> str:
    """A new token of the same name is the same user, so changing a token loses no task."""
    return f"{PLATFORM}:{token.name}"


def issue(store: Store, name: str, agent_id: int) -> str:
    """Only its digest is stored. A token is random and long, so a fast hash will do."""
    secret = f"spw_{secrets.token_hex(32)}"
    store.add(ApiToken(name=name, agent_id=agent_id, digest=_digest(secret), created_at=store.now))
    return secret


def token_for(store: Store, secret: str) -> ApiToken | None:
    return store.people.token(_digest(secret)) if TOKEN.fullmatch(secret) else None


def describe_tokens(store: Store, zone: str | None) -> list[str]:
    return [
        f"{name}: agent {store.agents.get(token.agent_id).name}, made {local_time(token.created_at, zone):%d %b %Y}"
        for name, token in store.people.tokens().items()
    ]


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
