"""Keeps what a run has read from any host that no admin allowed. It may go back to the one host that it came from."""

from collections.abc import Collection, Iterable, Sequence

from bot.flows.step_kind import MOST_SHOWN, Ask, Context, StepFailed, StepGap
from bot.web.addresses import request_url, site_of


def unallowed(hosts: Iterable[str], read_from: Collection[str], allowed: Collection[str]) -> list[str]:
    """Those of `hosts` that must not get data from `read_from` unasked."""
    return sorted({host for host in hosts if host and host not in allowed and set(read_from) - {host}})


def question(hosts: Sequence[str], shown: str, refused: StepGap | StepFailed) -> Ask | StepFailed:
    """For an admin, about sending what is `shown` to these hosts."""
    allowing = f"/allow host {hosts[0]}"
    if len(shown) > MOST_SHOWN:
        return StepFailed(f"It is too long to show for approval. Send less, or have an admin send {allowing}.")
    why = f"This may take data that the run has read to {', '.join(hosts)}, which no admin has allowed ({allowing})."
    return Ask(f"{why}\n{shown}", refused, for_admin=True)


def hold(context: Context, hosts: Iterable[str], shown: str) -> Ask | StepFailed | None:
    """What a step must return in place of reaching these hosts. Once an admin agrees, `context.is_cleared`."""
    barred = unallowed(hosts, context.provenance.hosts, context.allow_list.hosts)
    if context.is_cleared or not barred:
        return None
    held = question(barred, shown, StepGap(f"nothing was sent to {', '.join(barred)}."))
    if isinstance(held, Ask) and context.is_approved(held.text):
        context.memo["cleared"] = True
        return None
    return held


def hold_reading(context: Context, url: str, shown: str) -> Ask | StepFailed | None:
    """For a step that sends nothing but this address. A link that the run's search found holds no data of the run's."""
    return None if request_url(url) in context.provenance.links else hold(context, [site_of(url)], shown)
