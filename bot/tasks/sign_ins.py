"""An agent's access to sites that ask for a sign-in: handing it to a crawl, and noting whether it works."""

from enum import StrEnum
from typing import Literal, cast

from bot.agents.problems import close_problem, open_problem
from bot.agents.secrets import SecretStore
from bot.notebook.statuses import SourceStatus
from bot.tasks.coverage import CoverageGap, gaps_of
from bot.tasks.sources import restart
from bot.tasks.state import Status
from bot.web.access import SiteAccess, parse_access
from storage.store import Store
from storage.tables import SignIn, Task

VERIFIED_SECONDS = 15 * 60
SECRET_PREFIX = "site:"  # no name that an admin can type has a colon


class SignInStanding(StrEnum):
    NO_VALUE = "no value entered yet"
    FAILED = "login needed"
    VERIFIED = "verified"
    UNVERIFIED = "not verified"


def secret_name(sign_in: SignIn) -> str:
    return f"{SECRET_PREFIX}{sign_in.id}"


def access_of(sign_in: SignIn, secret: str) -> SiteAccess:
    """Raises ValueError, with a message for the admin."""
    return parse_access(sign_in.address, cast(Literal["cookie", "basic"], sign_in.kind), secret)


def access_for(store: Store, secret_store: SecretStore, task: Task, site: str) -> SiteAccess | None:
    return access_to(store, secret_store, task.agent_id, site) if task.may_sign_in else None


def access_to(store: Store, secret_store: SecretStore, agent_id: int, site: str) -> SiteAccess | None:
    sign_in = store.agents.sign_ins(agent_id).get(site)
    stored = sign_in and store.agents.secrets(agent_id).get(secret_name(sign_in))
    secret = stored and secret_store.reveal(stored)
    return access_of(sign_in, secret) if sign_in and secret else None


def standing_of(store: Store, sign_in: SignIn) -> SignInStanding:
    if secret_name(sign_in) not in store.agents.secrets(sign_in.agent_id):
        return SignInStanding.NO_VALUE
    if sign_in.failed:
        return SignInStanding.FAILED
    is_fresh = sign_in.verified_at and store.now - sign_in.verified_at < VERIFIED_SECONDS
    return SignInStanding.VERIFIED if is_fresh else SignInStanding.UNVERIFIED


def note_outcome(store: Store, task: Task, site: str, *, worked: bool) -> None:
    if (sign_in := store.agents.sign_ins(task.agent_id).get(site)) is None:
        return
    if worked:
        clear_failure(store, sign_in)
        sign_in.verified_at = store.now
    else:
        sign_in.failed, sign_in.verified_at = True, None
        text = f"The sign-in for {site} does not work. Send /access {sign_in.address} {sign_in.kind} to renew it."
        open_problem(store, _cause(sign_in), text, task.agent_id)


def renew(store: Store, sign_in: SignIn) -> None:
    """After a new value was stored."""
    clear_failure(store, sign_in)
    sign_in.verified_at = None
    for task in store.tasks.of_agent(sign_in.agent_id):
        if task.status == Status.RUNNING:
            retry_sources(store, store.tasks.locked(task.id))


def clear_failure(store: Store, sign_in: SignIn) -> None:
    if sign_in.failed:
        sign_in.failed = False
        close_problem(store, _cause(sign_in))


def retry_sources(store: Store, task: Task) -> None:
    """Read again the sources that asked for a sign-in, where there now is one that has not failed."""
    secrets = store.agents.secrets(task.agent_id)
    for site, sign_in in store.agents.sign_ins(task.agent_id).items() if task.may_sign_in else ():
        source = store.sources.find(task.id, site)
        is_shut = source and (
            source.status in (SourceStatus.LOGIN_NEEDED, SourceStatus.UNREADABLE)
            or CoverageGap.FAILED_PAGE in gaps_of(source)
        )
        if source and is_shut and not sign_in.failed and secret_name(sign_in) in secrets:
            restart(store, source)
            task.round += 1  # else the pages that it had read would seem to hold nothing new


def _cause(sign_in: SignIn) -> str:
    return f"sign-in {sign_in.id} fails"
