"""The work that an agent puts off for itself."""

from bot.agents.profiles import zone_of
from bot.flows.execution import runs
from bot.flows.graph import Flow, RunCause, Step
from bot.messages import Origin
from bot.outbox import address_of
from bot.settings import Settings
from bot.tasks import sources
from bot.wording import counted
from storage.store import Store
from storage.tables import StoredAgent, Task


def retry_dead_sites(settings: Settings, store: Store, task: Task) -> None:
    """Once for a task that has finished in a chat."""
    if task.has_retried or task.awaited_by is not None or not (down := sources.down(store, task)):
        return
    task.has_retried = True
    step = Step(id="1", kind="retry_sites", at=store.now + settings.site_retry_seconds, settings={"task": task.id})
    flow = Flow(name=f"try {counted(len(down), 'dead site')} of task {task.id} again", steps=(step,))
    zone = zone_of(store, settings, task.author, store.agents.get(task.agent_id))
    origin = Origin("", address_of(task), task.author)
    runs.start(store, settings, runs.new_run(store, origin, task.agent_id, RunCause.AGENT, flow, zone))


def verify_address(store: Store, settings: Settings, origin: Origin, agent: StoredAgent, address: str) -> None:
    """Mail can't be sent inside the transaction that asks for it."""
    step = Step(id="1", kind="verify_address", settings={"address": address})
    flow, zone = Flow(name="verify a notice address", steps=(step,)), zone_of(store, settings, origin.user, agent)
    runs.start(store, settings, runs.new_run(store, origin, agent.id, RunCause.AGENT, flow, zone))
