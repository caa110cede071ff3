"""`spadework token`: the HTTP API's tokens. It works beside a running bot, which sees each change at once."""

import asyncio
import sys
import time
from collections.abc import Callable
from contextlib import closing
from typing import TypeVar

from adapters.configuration import StartError, make_home
from adapters.wiring import url_of
from bot.agents import programs
from bot.settings import Settings
from storage.database import Database
from storage.queries.agents import FIRST_AGENT
from storage.store import Store

T = TypeVar("T")


def make(settings: Settings, name: str, agent_name: str) -> None:
    name = name.lower()
    if not programs.NAME.fullmatch(name):
        raise StartError("Name the program with one word of up to 40 letters, digits and dashes, such as crm.")

    def issue(store: Store) -> tuple[str, str]:
        agent = store.agents.named(agent_name.lower()) if agent_name else store.agents.get(FIRST_AGENT)
        if agent is None:
            raise StartError(f"There is no such agent. Name one of: {', '.join(a.name for a in store.agents.all())}.")
        if name in store.people.tokens():
            raise StartError(f"Token {name} exists. To change it, first run: spadework token revoke {name}")
        return programs.issue(store, name, agent.id), agent.name

    secret, agent = _commit(settings, issue)
    off = " The API is off until you set SPADEWORK_HTTP_PORT." * (settings.http_port is None)
    print(f"Token {name}, for agent {agent}. It is shown only this once.{off}", file=sys.stderr)
    print(secret)


def show(settings: Settings) -> None:
    lines = _commit(settings, lambda store: programs.describe_tokens(store, settings.timezone))
    print("\n".join(lines) or "There are no tokens. Make one with: spadework token new NAME")


def revoke(settings: Settings, name: str) -> None:
    def delete(store: Store) -> None:
        if (token := store.people.tokens().get(name.lower())) is None:
            raise StartError("There is no token of that name. `spadework token list` shows them.")
        store.delete(token)

    _commit(settings, delete)
    print(f"Token {name.lower()} is revoked. Its tasks stay.")


def _commit(settings: Settings, work: Callable[[Store], T]) -> T:
    make_home(settings.home)
    with closing(Database(url_of(settings), time.time)) as database:
        database.migrate()
        return asyncio.run(database.write(work))
