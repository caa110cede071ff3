"""When a task pauses itself, and what its user can do about it."""

from dataclasses import dataclass

from bot.settings import Settings
from storage.tables import Task


@dataclass(frozen=True)
class Stop:
    reason: str
    advice: str


def search_is_down(outage: str) -> Stop:
    return Stop(
        f"Web search is down, so there may be sites that I haven't found. {outage}",
        "Continue when search is back, or name the sites to read.",
    )


def notebook_is_full(settings: Settings) -> Stop:
    return Stop(
        f"The notebook is full ({settings.max_cards:,} cards).",
        "Delete old cards with /prune, or have the operator raise SPADEWORK_MAX_CARDS. Then continue.",
    )


def reason_to_pause(task: Task, settings: Settings) -> Stop | None:
    if task.failed_passes >= settings.max_failed_passes:
        return Stop(
            f"{task.failed_passes} passes in a row failed.",
            "The bot's log has the cause. Continue once it is mended.",
        )
    if task.idle_passes >= settings.max_idle_passes:
        return Stop(
            f"{task.idle_passes} passes in a row brought no progress.",
            "Continue to try again, or change the criteria.",
        )
    if task.passes_since_continue >= settings.max_passes:
        return Stop(
            f"It has run {task.passes_since_continue} passes without a break.",
            "Look at the file, and continue if you want more.",
        )
    return None
