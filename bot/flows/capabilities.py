"""What the bot can do just now, from its settings and its last checks."""

from dataclasses import dataclass, field
from enum import StrEnum

from bot.agents.credits import MODEL
from bot.model.client import PROBLEM as MODEL_PROBLEM
from bot.model.pricing import is_free
from bot.settings import Settings
from bot.tasks.sign_ins import SignInStanding, standing_of
from bot.web.browser.chromium import why_missing
from bot.web.search import service_names
from storage.store import Store
from storage.tables import Probe, StoredAgent

WEB_SECONDS, TOOL_SECONDS = 15 * 60, 7 * 86_400
_UNCHECKED = "Not checked yet; I do that by myself when work depends on it."


class State(StrEnum):
    READY = "ready"
    NEEDS_SETUP = "needs setup"
    TO_CHECK = "to check"


@dataclass(frozen=True)
class Capability:
    name: str
    state: State
    detail: str


@dataclass
class StoredCapabilities:
    """What the database says. Before there is one, it says nothing."""

    now: float
    probes: dict[str, Probe] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)
    may_spend: bool = False
    model_answered_at: float | None = None
    mail_user: str | None = None  # the account of this person that has one
    sign_ins: dict[str, SignInStanding] = field(default_factory=dict)
    flows: list[str] = field(default_factory=list)


def known_to(store: Store, agent: StoredAgent, user: str, *, is_member: bool = True) -> StoredCapabilities:
    sign_ins = store.agents.sign_ins(agent.id) if is_member else {}
    return StoredCapabilities(
        now=store.now,
        probes=store.agents.probes(),
        problems={problem.cause: problem.text for problem in store.agents.open_problems(agent.id)},
        may_spend=agent.may_spend,
        model_answered_at=next((charge.at for charge in store.charges.latest(agent.id, MODEL, 1)), None),
        mail_user=next((each.user for each in store.people.linked(user) if each.mail_account), None),
        sign_ins={site: standing_of(store, sign_in) for site, sign_in in sign_ins.items()},
        flows=[flow.name for flow in store.runs.flows(agent.id)] if is_member else [],
    )


def capabilities(settings: Settings, known: StoredCapabilities) -> list[Capability]:
    missing = why_missing(settings)
    tokens = {"slack": settings.slack_bot_token, "telegram": settings.telegram_token, "discord": settings.discord_token}
    site_states = {SignInStanding.VERIFIED: State.READY, SignInStanding.UNVERIFIED: State.TO_CHECK}
    return [
        probed(known, "web", "web", WEB_SECONDS, "I read public pages and files, as robots.txt allows."),
        probed(known, "search", "search", WEB_SECONDS, f"Through {', '.join(service_names(settings))}."),
        Capability("browser", State.NEEDS_SETUP, missing)
        if missing
        else probed(known, "browser", "browser", TOOL_SECONDS, "For pages that need JavaScript."),
        *(
            Capability(
                f"sign-in for {site}",
                site_states.get(standing, State.NEEDS_SETUP),
                f"{standing.capitalize()}. See /access.",
            )
            for site, standing in known.sign_ins.items()
        ),
        _model(settings, known),
        probed(known, "mail", f"mail {known.mail_user}", TOOL_SECONDS, "From your own account.")
        if known.mail_user
        else Capability("mail", State.NEEDS_SETUP, "Send me /mail to set your own account."),
        probed(known, "mail notices", "notices", TOOL_SECONDS, "Ask for them with /mail notices ADDRESS.")
        if settings.smtp
        else Capability("mail notices", State.NEEDS_SETUP, "The operator can set SPADEWORK_SMTP."),
        *(
            _platform(name, known) if token else Capability(name, State.NEEDS_SETUP, "The operator has set no token.")
            for name, token in tokens.items()
        ),
        *(
            Capability(f"MCP server {name}", State.TO_CHECK, "For Agent steps. I never start it just to check.")
            for name in settings.mcp_servers
        ),
        *(Capability(f"flow {name}", State.READY, "See /flows.") for name in known.flows),
    ]


def probed(known: StoredCapabilities, name: str, probe_name: str, seconds: float, about: str) -> Capability:
    if (probe := known.probes.get(probe_name)) is None:
        return Capability(name, State.TO_CHECK, f"{about} {_UNCHECKED}".strip())
    if not probe.works:
        return Capability(name, State.NEEDS_SETUP, probe.detail)
    # The next check comes a little after its time.
    if known.now - probe.at > 1.2 * seconds:
        return Capability(name, State.TO_CHECK, f"{about} It worked when last checked.".strip())
    return Capability(name, State.READY, about)


def _model(settings: Settings, known: StoredCapabilities) -> Capability:
    if not settings.model:
        return Capability("model", State.NEEDS_SETUP, "None is needed. The operator can set SPADEWORK_MODEL.")
    if not (known.may_spend or is_free(settings)):
        return Capability(
            "model", State.NEEDS_SETUP, f"{settings.model} costs money. An admin can send /credits allow."
        )
    if problem := known.problems.get(MODEL_PROBLEM):
        return Capability("model", State.NEEDS_SETUP, problem)
    if known.model_answered_at and known.now - known.model_answered_at < TOOL_SECONDS:
        return Capability("model", State.READY, f"{settings.model}.")
    return Capability("model", State.TO_CHECK, f"{settings.model}. Its next call will tell; I make none just to check.")


def _platform(name: str, known: StoredCapabilities) -> Capability:
    if problem := next(
        (
            text
            for cause, text in known.problems.items()
            if cause in (f"{name} is not connected", f"{name} refuses to post")
        ),
        None,
    ):
        return Capability(name, State.NEEDS_SETUP, problem)
    if name in known.probes:
        return Capability(name, State.READY, "It was connected at the last start.")
    return Capability(name, State.TO_CHECK, "It has a token; `spadework serve` connects it.")
