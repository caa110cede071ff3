"""Checks capabilities by itself: the web while work depends on it, and tools every week. No check asks anyone."""

import random
from collections.abc import Awaitable, Callable
from functools import partial

from bot.agents.roles import Role, author_of
from bot.flows.capabilities import TOOL_SECONDS, WEB_SECONDS
from bot.flows.graph import OPEN, RunStatus, ScheduleStatus, Step
from bot.flows.schedules import goal_of
from bot.flows.step_kind import digest
from bot.language.requests.sources import open_request
from bot.tasks.sign_ins import access_to
from bot.tasks.tools import Tools
from bot.web.access import SiteAccess
from bot.web.addresses import site_of
from bot.web.fetcher import FetchCause, FetchFailed
from bot.web.mail import MailError, operators_account, parse_account
from storage.store import Store
from storage.tables import Probe, Run, Schedule

_SITES_TRIED = 3

Check = Callable[[], Awaitable[str | None]]  # gives what is wrong, "" if nothing is, or None if it can't tell


def site_probe(agent_id: int, url: str) -> str:
    return f"site {agent_id} {digest(url)}"  # an address can be too long for an index


async def recheck(tools: Tools) -> None:
    """Run the checks that are due."""
    for name, check in (await tools.database.read(partial(_due, tools))).items():
        if (fault := await check()) is not None:
            await tools.database.write(partial(note_probe, name=name, fault=fault))


def note_probe(store: Store, name: str, fault: str = "") -> None:
    store.put(Probe(name=name, works=not fault, detail=fault, at=store.now))


def _due(tools: Tools, store: Store) -> dict[str, Check]:
    weekly: dict[str, Check] = {"browser": partial(_browser, tools)}
    if tools.settings.smtp:
        weekly["notices"] = partial(_mail, tools, None)
    for account in store.people.with_mail():
        weekly[f"mail {account.user}"] = partial(
            _mail, tools, tools.secret_store.decrypt(account.mail_account or "") or ""
        )
    often: dict[str, Check] = {}
    sites: list[Check] = []
    for work, step in _coming_steps(store):
        if step.kind == "news":
            url = step.settings["url"]
            sites.append(partial(_site, tools, url, _access(tools, store, work, url)))
            weekly[site_probe(work.agent_id, url)], often["web"] = sites[-1], partial(_web, sites)
        if step.kind == "task" and not open_request(step.settings["request"], tools.lexicon)[1].only:
            often["search"] = tools.search.outage
    probes = store.agents.probes()
    return {
        name: check
        for checks, seconds in ((weekly, TOOL_SECONDS), (often, WEB_SECONDS))
        for name, check in checks.items()
        if name not in probes or store.now - probes[name].at >= seconds
    }


def _access(tools: Tools, store: Store, work: Schedule | Run, url: str) -> SiteAccess | None:
    """The agent's sign-ins are for its members, in a check as in a run."""
    author = author_of(store, tools.settings, work)
    return access_to(store, tools.secret_store, work.agent_id, site_of(url)) if author.role >= Role.MEMBER else None


def _coming_steps(store: Store) -> list[tuple[Schedule | Run, Step]]:
    """Without those of saved flows, whose settings are templates."""
    schedules = store.runs.schedules([ScheduleStatus.ACTIVE, ScheduleStatus.PROPOSED])
    waiting = [
        each for each in schedules if each.status == ScheduleStatus.ACTIVE or store.now - each.created_at < WEB_SECONDS
    ]
    steps: list[tuple[Schedule | Run, Step]] = [(each, step) for each in waiting for step in goal_of(each).steps]
    for run in store.runs.with_status(RunStatus.ACTIVE):
        if run.saved_by is None:
            rows = store.runs.level(run.id, None, 0)
            steps += [(run, Step.model_validate(row.step)) for row in rows if row.status in OPEN]
    return steps


async def _web(sites: list[Check]) -> str:
    """One site that answers will do. Another is tried each time, so that none is asked all day."""
    for site in random.sample(sites, min(len(sites), _SITES_TRIED)):
        if not await site():
            return ""
    return "None of the sites that I tried could be read. Check the network."


async def _site(tools: Tools, url: str, access: SiteAccess | None) -> str | None:
    fetched = await tools.fetcher.fetch(url, access)
    if not isinstance(fetched, FetchFailed):
        return ""
    advice = f" An admin can give me access with /access {site_of(url)} cookie." * (fetched.cause is FetchCause.LOGIN)
    if fetched.cause is FetchCause.LATER:
        return None
    return f"{fetched.detail[0].upper()}{fetched.detail[1:].rstrip('.')}.{advice}"


async def _browser(tools: Tools) -> str:
    return tools.browser.missing or ""


async def _mail(tools: Tools, stored: str | None) -> str:
    """With nothing `stored`, the operator's account."""
    try:
        account = operators_account(tools.settings) if stored is None else parse_account(stored)
        if account:
            await tools.mailer.check(account)
    except MailError as fault:
        return str(fault)
    return ""
