"""How long a task waits for web search to come back."""

from bot.settings import Settings
from bot.tasks.search.pagination import Outage, SearchState
from bot.tasks.state import TERMINAL_PLATFORM
from bot.web.search import SearchBlocked, SearchFault, SpendingRefused
from storage.tables import Task

_SHORTEST_WAIT, _LONGEST_WAIT = 60, 900


def note_outage(task: Task, settings: Settings, fault: SearchFault | None, *, is_idle: bool) -> float | None:
    """Store how a pass's searching ended. Returns the seconds until the next try, or None if waiting is of no use.

    Only the waits of a task that `is_idle`, with nothing left to read, use up its patience.
    """
    state = SearchState.of(task)
    waited = state.outage.waited if state.outage else 0
    wait = None
    if fault and _may_pass(task, fault) and waited < settings.search_patience:
        wait = min(max(waited, _SHORTEST_WAIT), _LONGEST_WAIT)
        state.outage = Outage(reason=str(fault), waited=waited + wait if is_idle else waited)
    else:
        state.outage = None
    state.save(task)
    return wait


def outage_note(task: Task) -> str:
    """For the progress message."""
    outage = SearchState.of(task).outage
    return f"Web search is not answering, and I will try it again by myself. {outage.reason}" if outage else ""


def _may_pass(task: Task, fault: SearchFault) -> bool:
    """Someone at a terminal would rather hear at once of a fault that they may have to mend."""
    if task.platform == TERMINAL_PLATFORM:
        return isinstance(fault, SearchBlocked)
    return not isinstance(fault, SpendingRefused)
